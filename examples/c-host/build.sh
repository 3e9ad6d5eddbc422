#!/bin/sh
# Compiles game.lua into libgame.a and libgame.h, and links the host against them.
# Any arguments, such as --checked, go to neap.
set -e

neap build --lib --no-eval "$@" game.lua
cc -O2 -pthread -o host host.c libgame.a -lm
