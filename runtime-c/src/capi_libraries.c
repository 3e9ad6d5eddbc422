// The openers of the standard libraries, and of linked C modules.
//
// Neap's own Lua code needs the libraries whatever a host opens. So every state makes them all and
// keeps them aside; a host's state then hides them, and an opener only brings one back.
#include "capi.h"
#include "lualib.h"
#include "package.h"

static const luaL_Reg libraries[] = {
    {LUA_GNAME, luaopen_base},
    {LUA_LOADLIBNAME, luaopen_package},
    {LUA_COLIBNAME, luaopen_coroutine},
    {LUA_TABLIBNAME, luaopen_table},
    {LUA_IOLIBNAME, luaopen_io},
    {LUA_OSLIBNAME, luaopen_os},
    {LUA_STRLIBNAME, luaopen_string},
    {LUA_MATHLIBNAME, luaopen_math},
    {LUA_UTF8LIBNAME, luaopen_utf8},
    {LUA_DBLIBNAME, luaopen_debug},
    {NULL, NULL},
};

static void empty(Table *table) {
    Value key, value;
    for (int64_t position = 0; (position = rt_table_next(table, position, &key, &value)) >= 0;)
        rt_raw_set(table, key, rt_nil());
}

void rt_api_keep_standard_libraries(void) {
    Value *kept = rt->c_api->owner->values, key, value;
    for (int64_t position = 0; (position = rt_table_next(rt->globals, position, &key, &value)) >= 0;)
        rt_raw_set(kept[API_GLOBALS].as.table, key, value);
    kept[API_STRING_METATABLE] = rt_retain(rt_table(rt->metatables[TYPE_STRING]));
}

void rt_api_hide_standard_libraries(void) {
    empty(rt->globals);
    empty(rt_registry_table(LUA_LOADED_TABLE));
    rt_set_metatable(rt_string(rt->empty_string), NULL);
}

static int push_library(lua_State *state, const char *name) {
    ValueStack *stack = rt_api_enter(state);
    rt_push_value(stack, rt_retain(rt_api_standard(name)));
    return 1;
}

int luaopen_base(lua_State *state) {
    push_library(state, LUA_GNAME);
    Table *first_globals = rt->c_api->owner->values[API_GLOBALS].as.table;
    Value key, value;
    for (int64_t position = 0; (position = rt_table_next(first_globals, position, &key, &value)) >= 0;) {
        bool is_library = value.tag == TAG_TABLE && value.as.table != rt->globals;
        if (!is_library && strcmp(key.as.string->bytes, "require") != 0) rt_raw_set(rt->globals, key, value);
    }
    return 1;
}

int luaopen_package(lua_State *state) {
    push_library(state, "require");
    lua_setglobal(state, "require");
    return push_library(state, LUA_LOADLIBNAME);
}

int luaopen_string(lua_State *state) {
    rt_api_enter(state);
    rt_set_metatable(rt_string(rt->empty_string), rt->c_api->owner->values[API_STRING_METATABLE].as.table);
    return push_library(state, LUA_STRLIBNAME);
}

int luaopen_coroutine(lua_State *state) { return push_library(state, LUA_COLIBNAME); }
int luaopen_debug(lua_State *state) { return push_library(state, LUA_DBLIBNAME); }
int luaopen_io(lua_State *state) { return push_library(state, LUA_IOLIBNAME); }
int luaopen_math(lua_State *state) { return push_library(state, LUA_MATHLIBNAME); }
int luaopen_os(lua_State *state) { return push_library(state, LUA_OSLIBNAME); }
int luaopen_table(lua_State *state) { return push_library(state, LUA_TABLIBNAME); }
int luaopen_utf8(lua_State *state) { return push_library(state, LUA_UTF8LIBNAME); }

void luaL_openlibs(lua_State *state) {
    for (const luaL_Reg *library = libraries; library->name != NULL; library++) {
        luaL_requiref(state, library->name, library->func, true);
        lua_pop(state, 1);
    }
}

// Called by generated code for each opener that --link found.
void rt_link_module(const char *symbol, lua_CFunction open) {
    rt_open_c_api();
    Table *linked = rt_registry_table(RT_LINKED_MODULES_KEY);
    rt_set_named_field(linked, symbol + strlen("luaopen_"), rt_api_function(open));
}
