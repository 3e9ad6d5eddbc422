// The C API's access to tables, metatables and full userdata.
#include "capi.h"

RT_INLINE int push_typed(ValueStack *stack, Owned value) {
    rt_push_value(stack, value);
    return (int)rt_type(value);
}

// Puts a value in place of the key at the top.
RT_INLINE int replace_key(ValueStack *stack, Owned value) {
    rt_replace(&stack->values[stack->count - 1], value);
    return (int)rt_type(value);
}

RT_INLINE Borrowed from_top(const ValueStack *stack, uint32_t depth) {
    return rt_load(&stack->values[stack->count - depth]);
}

void lua_createtable(lua_State *state, int item_count, int entry_count) {
    ValueStack *stack = rt_api_enter(state);
    rt_api_push_new(stack, rt_table(rt_new_sized_table(entry_count > 0 ? entry_count : 0,
                                                       item_count > 0 ? item_count : 0)));
}

int lua_gettable(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    return replace_key(stack, rt_get(rt_api_value(stack, index), from_top(stack, 1)));
}

static int get_named(ValueStack *stack, Borrowed object, const char *name) {
    String *key = rt_api_name(name);
    Value value = object.tag == TAG_TABLE ? rt_try_get_string(object.as.table, key) : rt_failure();
    if (RT_LIKELY(value.tag != TAG_FAILURE)) return push_typed(stack, rt_retain(value));
    rt_push_value(stack, rt_retain(rt_string(key)));
    return replace_key(stack, rt_get(object, rt_string(key)));
}

int lua_getfield(lua_State *state, int index, const char *key) {
    ValueStack *stack = rt_api_enter(state);
    return get_named(stack, rt_api_value(stack, index), key);
}

int lua_getglobal(lua_State *state, const char *name) {
    ValueStack *stack = rt_api_enter(state);
    return get_named(stack, rt_table(rt->globals), name);
}

int lua_geti(lua_State *state, int index, lua_Integer key) {
    ValueStack *stack = rt_api_enter(state);
    return push_typed(stack, rt_get(rt_api_value(stack, index), rt_int(key)));
}

int lua_rawget(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    return replace_key(stack, rt_retain(rt_raw_get(rt_api_table(stack, index), from_top(stack, 1))));
}

int lua_rawgeti(lua_State *state, int index, lua_Integer key) {
    ValueStack *stack = rt_api_enter(state);
    return push_typed(stack, rt_retain(rt_raw_get_int(rt_api_table(stack, index), key)));
}

int lua_rawgetp(lua_State *state, int index, const void *key) {
    ValueStack *stack = rt_api_enter(state);
    Value value = rt_raw_get(rt_api_table(stack, index), rt_pointer(TAG_LIGHT_USERDATA, key));
    return push_typed(stack, rt_retain(value));
}

void lua_settable(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    rt_set(rt_api_value(stack, index), from_top(stack, 2), from_top(stack, 1));
    rt_api_drop(stack, 2);
}

static void set_named(ValueStack *stack, Borrowed object, const char *name) {
    Value key = rt_string(rt_api_name(name));
    rt_push_value(stack, rt_retain(key));
    rt_set(object, key, from_top(stack, 2));
    rt_api_drop(stack, 2);
}

void lua_setfield(lua_State *state, int index, const char *key) {
    ValueStack *stack = rt_api_enter(state);
    set_named(stack, rt_api_value(stack, index), key);
}

void lua_setglobal(lua_State *state, const char *name) {
    ValueStack *stack = rt_api_enter(state);
    set_named(stack, rt_table(rt->globals), name);
}

void lua_seti(lua_State *state, int index, lua_Integer key) {
    ValueStack *stack = rt_api_enter(state);
    rt_set(rt_api_value(stack, index), rt_int(key), from_top(stack, 1));
    rt_api_drop(stack, 1);
}

void lua_rawset(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    rt_raw_set(rt_api_table(stack, index), from_top(stack, 2), from_top(stack, 1));
    rt_api_drop(stack, 2);
}

void lua_rawseti(lua_State *state, int index, lua_Integer key) {
    ValueStack *stack = rt_api_enter(state);
    rt_raw_set_int(rt_api_table(stack, index), key, from_top(stack, 1));
    rt_api_drop(stack, 1);
}

void lua_rawsetp(lua_State *state, int index, const void *key) {
    ValueStack *stack = rt_api_enter(state);
    rt_raw_set(rt_api_table(stack, index), rt_pointer(TAG_LIGHT_USERDATA, key), from_top(stack, 1));
    rt_api_drop(stack, 1);
}

int lua_next(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    Table *table = rt_api_table(stack, index);
    int64_t position = rt_table_position_after(table, from_top(stack, 1));
    if (position < 0) rt_operation_error("invalid key to 'next'");
    Value key, value;
    if (rt_table_next(table, position, &key, &value) < 0) {
        rt_api_drop(stack, 1);
        return false;
    }
    rt_replace(&stack->values[stack->count - 1], rt_retain(key));
    rt_push_value(stack, rt_retain(value));
    return true;
}

int lua_getmetatable(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    Table *metatable = rt_get_metatable(rt_api_value(stack, index));
    if (metatable != NULL) rt_push_value(stack, rt_retain(rt_table(metatable)));
    return metatable != NULL;
}

int lua_setmetatable(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    Table *metatable = from_top(stack, 1).tag == TAG_NIL ? NULL : rt_api_table(stack, -1);
    rt_set_metatable(rt_api_value(stack, index), metatable);
    rt_api_drop(stack, 1);
    return true;
}

void *lua_newuserdatauv(lua_State *state, size_t size, int value_count) {
    ValueStack *stack = rt_api_enter(state);
    Userdata *userdata = rt_new_userdata(size, value_count);
    rt_api_push_new(stack, rt_userdata(userdata));
    return userdata->bytes;
}

// NULL if there is no such value.
static Value *user_value(const ValueStack *stack, int index, int number) {
    Value owner = rt_api_value(stack, index);
    bool exists = owner.tag == TAG_USERDATA && number >= 1 && number <= owner.as.userdata->value_count;
    return exists ? &owner.as.userdata->values[number - 1] : NULL;
}

int lua_getiuservalue(lua_State *state, int index, int number) {
    ValueStack *stack = rt_api_enter(state);
    const Value *slot = user_value(stack, index, number);
    if (slot != NULL) return push_typed(stack, rt_retain(rt_load(slot)));
    rt_push_value(stack, rt_nil());
    return LUA_TNONE;
}

int lua_setiuservalue(lua_State *state, int index, int number) {
    ValueStack *stack = rt_api_enter(state);
    Value *slot = user_value(stack, index, number);
    if (slot != NULL) rt_replace(slot, rt_retain(from_top(stack, 1)));
    rt_api_drop(stack, 1);
    return slot != NULL;
}
