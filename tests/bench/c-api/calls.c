// The C side of the benchmarks of calls between Lua and C.
#include "lauxlib.h"

static int add(lua_State *state) {
    lua_pushinteger(state, luaL_checkinteger(state, 1) + luaL_checkinteger(state, 2));
    return 1;
}

// fold(step, count) returns step(...step(step(0, 1), 2)..., count).
static int fold(lua_State *state) {
    lua_Integer count = luaL_checkinteger(state, 2), total = 0;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_pushvalue(state, 1);
        lua_pushinteger(state, total);
        lua_pushinteger(state, i);
        lua_call(state, 2, 1);
        total = lua_tointeger(state, -1);
        lua_pop(state, 1);
    }
    lua_pushinteger(state, total);
    return 1;
}

static int new_counter(lua_State *state) {
    *(lua_Number *)lua_newuserdatauv(state, sizeof(lua_Number), 0) = 0;
    luaL_setmetatable(state, "Counter");
    return 1;
}

// counter:feed(sample) adds sample.weight, and returns the sum and whether it is large.
static int feed(lua_State *state) {
    lua_Number *sum = luaL_checkudata(state, 1, "Counter");
    lua_getfield(state, 2, "weight");
    *sum += luaL_checknumber(state, -1);
    lua_pushnumber(state, *sum);
    lua_pushboolean(state, *sum > 10);
    return 2;
}

int luaopen_calls(lua_State *state) {
    static const luaL_Reg functions[] = {
        {"add", add}, {"fold", fold}, {"counter", new_counter}, {"feed", feed}, {NULL, NULL}};
    luaL_newlib(state, functions);
    luaL_newmetatable(state, "Counter");
    lua_pushvalue(state, -2);
    lua_setfield(state, -2, "__index");
    lua_pop(state, 1);
    return 1;
}
