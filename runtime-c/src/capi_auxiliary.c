// The auxiliary library's helpers for metatables, references and modules.
#include "capi.h"

// Freed references form a list, whose head lies at this key of their table. 0 ends it.
#define FREE_REFERENCES (LUA_RIDX_LAST + 1)

int luaL_newmetatable(lua_State *state, const char *name) {
    if (luaL_getmetatable(state, name) != LUA_TNIL) return false;
    ValueStack *stack = rt_api_enter(state);
    Table *metatable = rt_new_sized_table(2, 0);
    rt_replace(&stack->values[stack->count - 1], rt_table(metatable));
    Value key = rt_string(rt_api_name(name));
    rt_raw_set_string(metatable, rt->event_names[EVENT_NAME], key);
    rt_raw_set(rt->registry, key, rt_table(metatable));
    return true;
}

void luaL_setmetatable(lua_State *state, const char *name) {
    luaL_getmetatable(state, name);
    lua_setmetatable(state, -2);
}

int luaL_getmetafield(lua_State *state, int index, const char *name) {
    ValueStack *stack = rt_api_enter(state);
    Table *metatable = rt_get_metatable(rt_api_value(stack, index));
    Value field = metatable != NULL ? rt_raw_get_string(metatable, rt_api_name(name)) : rt_nil();
    if (field.tag != TAG_NIL) rt_push_value(stack, rt_retain(field));
    return (int)rt_type(field);
}

int luaL_callmeta(lua_State *state, int index, const char *name) {
    ValueStack *stack = rt_api_enter(state);
    Value object = rt_api_value(stack, index);
    if (luaL_getmetafield(state, index, name) == LUA_TNIL) return false;
    rt_push_value(stack, rt_retain(object));
    lua_call(state, 1, 1);
    return true;
}

lua_Integer luaL_len(lua_State *state, int index) {
    Value length = rt_len(rt_api_value(rt_api_enter(state), index));
    int64_t integer;
    bool is_integer = rt_to_integer(length, &integer);
    rt_release(length);
    if (!is_integer) rt_error("object length is not an integer");
    return integer;
}

const char *luaL_tolstring(lua_State *state, int index, size_t *length) {
    ValueStack *stack = rt_api_enter(state);
    rt_api_push_new(stack, rt_string(rt_display(rt_api_value(stack, index))));
    return lua_tolstring(state, -1, length);
}

int luaL_ref(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    Table *table = rt_api_table(stack, index);
    Value value = rt_api_value(stack, -1);
    int64_t reference = LUA_REFNIL;
    if (value.tag != TAG_NIL) {
        Value head = rt_raw_get_int(table, FREE_REFERENCES);
        if (head.tag == TAG_NIL) rt_raw_set_int(table, FREE_REFERENCES, rt_int(0));
        if (head.tag == TAG_INT && head.as.integer != 0) {
            reference = head.as.integer;
            rt_raw_set_int(table, FREE_REFERENCES, rt_raw_get_int(table, reference));
        } else {
            reference = rt_table_length(table) + 1;
        }
        rt_raw_set_int(table, reference, value);
    }
    rt_api_drop(stack, 1);
    return (int)reference;
}

void luaL_unref(lua_State *state, int index, int reference) {
    if (reference < 0) return;
    Table *table = rt_api_table(rt_api_enter(state), index);
    rt_raw_set_int(table, reference, rt_raw_get_int(table, FREE_REFERENCES));
    rt_raw_set_int(table, FREE_REFERENCES, rt_int(reference));
}

void luaL_setfuncs(lua_State *state, const luaL_Reg *functions, int upvalue_count) {
    int table = lua_absindex(state, -1 - upvalue_count);
    for (const luaL_Reg *entry = functions; entry->name != NULL; entry++) {
        if (entry->func != NULL) {
            for (int i = 1; i <= upvalue_count; i++) lua_pushvalue(state, table + i);
            lua_pushcclosure(state, entry->func, upvalue_count);
        } else {
            lua_pushboolean(state, false);
        }
        lua_setfield(state, table, entry->name);
    }
    lua_settop(state, table);
}

int luaL_getsubtable(lua_State *state, int index, const char *name) {
    int parent = lua_absindex(state, index);
    bool exists = lua_getfield(state, parent, name) == LUA_TTABLE;
    if (!exists) {
        lua_newtable(state);
        lua_copy(state, -1, -2);
        lua_setfield(state, parent, name);
    }
    return exists;
}

void luaL_requiref(lua_State *state, const char *name, lua_CFunction open, int is_global) {
    luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    int loaded = lua_gettop(state), module = loaded + 1;
    lua_getfield(state, loaded, name);
    if (!lua_toboolean(state, module)) {
        lua_pushcfunction(state, open);
        lua_pushstring(state, name);
        lua_call(state, 1, 1);
        lua_copy(state, -1, module);
        lua_setfield(state, loaded, name);
    }
    lua_copy(state, module, loaded);
    if (is_global) lua_setglobal(state, name);
    lua_settop(state, loaded);
}

void luaL_checkversion_(lua_State *state, lua_Number version, size_t number_sizes) {
    if (version != LUA_VERSION_NUM)
        luaL_error(state, "version mismatch: app. needs %f, Lua core provides %f", version,
                   lua_version(state));
    if (number_sizes != LUAL_NUMSIZES) luaL_error(state, "core and library have incompatible numeric types");
}

static int push_all(ValueStack *stack, Results results) {
    int count = rt_results_count(&results);
    rt_api_push_results(stack, results, count);
    return count;
}

int luaL_fileresult(lua_State *state, int succeeded, const char *name) {
    ValueStack *stack = rt_api_enter(state);
    return push_all(stack, rt_file_result(succeeded, name));
}

int luaL_execresult(lua_State *state, int status) {
    ValueStack *stack = rt_api_enter(state);
    return push_all(stack, rt_process_result(status));
}
