#!/bin/sh
# Builds main.lua, its rocks and a C module into the static executable ./sum.
set -e

# Install the rocks into a tree. For a published rock: luarocks install --tree rocks NAME
(cd textsum && luarocks --lua-version 5.4 make --tree ../rocks >&2)

# Neap finds the tree's Lua modules through LUA_PATH. The tree has only a .so of a
# C module, so that comes from the rock's source, which "luarocks unpack NAME" fetches.
eval "$(luarocks --lua-version 5.4 path --tree rocks)"
neap build --static --link textsum/textsum/adler.c -o sum main.lua
