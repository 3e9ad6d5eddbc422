// A host that does what only a host can, with the module tally.lua.
#include <setjmp.h>
#include <stdlib.h>

#include "lauxlib.h"
#include "lualib.h"

static void run(lua_State *state, const char *code) {
    if (luaL_dostring(state, code) != LUA_OK) printf("failed: ");
    for (int i = 1, top = lua_gettop(state); i <= top; i++) printf("%s ", luaL_tolstring(state, i, NULL));
    printf("\n");
    lua_settop(state, 0);
}

static void open_chosen_libraries(void) {
    lua_State *state = luaL_newstate();
    run(state, "return print, string, _G, require, 1 + 1");
    run(state, "return ('x'):upper()");
    luaL_requiref(state, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(state, LUA_STRLIBNAME, luaopen_string, 0);
    lua_settop(state, 0);
    run(state, "return type(print), string, io, require, load('return _G._VERSION')(), ('x'):upper()");
    lua_close(state);
}

static int run_in_other_state(lua_State *state) {
    run(lua_touserdata(state, lua_upvalueindex(1)), luaL_checkstring(state, 1));
    return 0;
}

static void interleave_states(void) {
    lua_State *first = luaL_newstate(), *second = luaL_newstate();
    luaL_openlibs(first);
    luaL_openlibs(second);
    lua_pushlightuserdata(first, second);
    lua_pushcclosure(first, run_in_other_state, 1);
    lua_setglobal(first, "other");
    run(first, "local add = require 'tally'; add(1); other 'return require [[tally]](10)'; return add(2)");
    run(first, "return coroutine.wrap(function() other 'error(\"there\", 0)' return {} ~= nil end)()");
    lua_close(second);
    run(first, "local function deep(n) return n > 0 and 1 + deep(n - 1) or 0 end return deep(20000)");
    run(first, "kept = setmetatable({}, {__gc = function() print 'finalized' end})");
    lua_close(first);
}

static int wait_frames(lua_State *state) { return lua_yield(state, 1); }

static void schedule_script(void) {
    lua_State *state = luaL_newstate(), *script = lua_newthread(state);
    luaL_openlibs(state);
    lua_register(state, "wait", wait_frames);
    for (int round = 0; round < 2; round++) {
        luaL_loadstring(script, "for i = 1, 3 do wait(i) end return 'done'");
        for (int count, status = LUA_YIELD; status == LUA_YIELD; lua_pop(script, count)) {
            status = lua_resume(script, NULL, 0, &count);
            printf("%d:%s ", status, lua_tostring(script, -1));
        }
    }
    printf("\n");
    luaL_loadstring(script, "local held = {} wait(held)");
    lua_resume(script, state, 0, &(int){0});
    lua_close(script);
}

static void print_warning(void *prefix, const char *message, int continues) {
    printf("%s%s%s", (const char *)prefix, message, continues ? "" : "\n");
}

static void *allocate(void *calls, void *block, size_t old_size, size_t new_size) {
    *(size_t *)calls += old_size != new_size;
    if (new_size != 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static jmp_buf after_panic;

static int panic(lua_State *state) {
    printf("panic: %s\n", lua_tostring(state, -1));
    longjmp(after_panic, 1);
}

static void use_settings(void) {
    static size_t calls;
    void *data;
    lua_State *state = lua_newstate(allocate, &calls);
    printf("allocator: %d\n", lua_getallocf(state, &data) == allocate && data == &calls);
    lua_warning(state, "unheard", 0);
    lua_setwarnf(state, print_warning, ">");
    luaL_openlibs(state);
    run(state, "warn('in ', 'pieces')");
    int before = lua_gc(state, LUA_GCCOUNT);
    for (int i = 0; i < 20000; i++) {
        lua_newuserdatauv(state, 1000, 1);
        lua_pushvalue(state, -1);
        lua_setiuservalue(state, -2, 1);
        lua_pop(state, 1);
    }
    printf("cycles are collected: %d\n", lua_gc(state, LUA_GCCOUNT) - before < 10000);
    lua_atpanic(state, panic);
    if (setjmp(after_panic) == 0) luaL_checkinteger(state, 1);
    lua_close(state);
}

int main(void) {
    open_chosen_libraries();
    interleave_states();
    schedule_script();
    use_settings();
    return 0;
}
