// Times what only a host does. It links with Neap's archive of step.lua, or with PUC Lua.
#include <time.h>

#include "lauxlib.h"
#include "lualib.h"

#define ROUNDS 20

static void call(lua_State *state, int count) {
    for (int i = 0; i < count; i++) {
        lua_pushvalue(state, 1);
        lua_pushinteger(state, i);
        lua_call(state, 1, 1);
        lua_pop(state, 1);
    }
}

static void protected_call(lua_State *state, int count) {
    for (int i = 0; i < count; i++) {
        lua_pushvalue(state, 1);
        lua_pushinteger(state, i);
        lua_pcall(state, 1, 1, 0);
        lua_pop(state, 1);
    }
}

static void call_global(lua_State *state, int count) {
    for (int i = 0; i < count; i++) {
        lua_getglobal(state, "step");
        lua_pushinteger(state, i);
        lua_pcall(state, 1, 0, 0);
    }
}

static lua_State *open_state(void) {
    lua_State *state = luaL_newstate();
    luaL_openlibs(state);
    return state;
}

static void make_states(lua_State *unused, int count) {
    (void)unused;
    for (int i = 0; i < count; i++) lua_close(open_state());
}

static void report(const char *name, void (*work)(lua_State *, int), lua_State *state, int count) {
    clock_t least = 0;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        work(state, count);
        clock_t taken = clock() - start;
        if (round == 0 || taken < least) least = taken;
    }
    printf("%-30s %10.1f ns\n", name, 1e9 * (double)least / CLOCKS_PER_SEC / count);
}

int main(void) {
    lua_State *state = open_state();
    lua_getglobal(state, "require");
    lua_pushliteral(state, "step");
    lua_call(state, 1, 1);
    lua_pushvalue(state, 1);
    lua_setglobal(state, "step");
    report("lua_call", call, state, 1000000);
    report("lua_pcall", protected_call, state, 1000000);
    report("lua_getglobal and lua_pcall", call_global, state, 1000000);
    report("a state with its libraries", make_states, state, 500);
    lua_close(state);
}
