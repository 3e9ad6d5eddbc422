#!/bin/sh
# A project's CI step. It needs neap, a C compiler, valgrind and lua5.4.
set -e

# Each test runs from its own folder, so the project's modules need an absolute path.
export LUA_PATH="$PWD/?.lua;;"

# Without --must-succeed, an assert that fails alike in every mode would pass.
neap check --must-succeed --against lua5.4 --junit report.xml tests
