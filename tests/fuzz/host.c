// Hands each of libFuzzer's inputs to the function in targets.lua that NEAP_FUZZ_TARGET names.
// Any Lua error that the function lets through is a failure.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "libtargets.h"

static lua_State *state; // with the function on its stack

// The checked build reports any object that is left.
static void close_state(void) { lua_close(state); }

static void open_state(void) {
    state = luaL_newstate();
    luaL_openlibs(state);
    lua_getglobal(state, "require");
    lua_pushliteral(state, "targets");
    lua_call(state, 1, 1);
    lua_getfield(state, -1, getenv("NEAP_FUZZ_TARGET"));
    atexit(close_state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (state == NULL) open_state();
    lua_pushvalue(state, -1);
    lua_pushlstring(state, (const char *)data, size);
    if (lua_pcall(state, 1, 0, 0) == LUA_OK) return 0;
    fprintf(stderr, "%s\n", lua_tostring(state, -1));
    abort();
}
