// The C API's operators.
#include "capi.h"

void lua_arith(lua_State *state, int operation) {
    static Owned (*const binary[])(Borrowed, Borrowed) = {
        [LUA_OPADD] = rt_add, [LUA_OPSUB] = rt_sub,   [LUA_OPMUL] = rt_mul,   [LUA_OPMOD] = rt_mod,
        [LUA_OPPOW] = rt_pow, [LUA_OPDIV] = rt_div,   [LUA_OPIDIV] = rt_idiv, [LUA_OPBAND] = rt_band,
        [LUA_OPBOR] = rt_bor, [LUA_OPBXOR] = rt_bxor, [LUA_OPSHL] = rt_shl,   [LUA_OPSHR] = rt_shr,
    };
    ValueStack *stack = rt_api_enter(state);
    Value last = rt_api_value(stack, -1), result;
    if (operation == LUA_OPUNM || operation == LUA_OPBNOT) {
        result = operation == LUA_OPUNM ? rt_unm(last) : rt_bnot(last);
    } else {
        result = binary[operation](rt_api_value(stack, -2), last);
        rt_api_drop(stack, 1);
    }
    rt_replace(&stack->values[stack->count - 1], result);
}

int lua_compare(lua_State *state, int first, int second, int comparison) {
    const ValueStack *stack = rt_api_enter(state);
    const Value *a = rt_api_slot(stack, first), *b = rt_api_slot(stack, second);
    if (a == &rt_api_none || b == &rt_api_none) return false;
    return (comparison == LUA_OPEQ ? rt_eq : comparison == LUA_OPLT ? rt_lt : rt_le)(rt_load(a), rt_load(b));
}

int lua_rawequal(lua_State *state, int first, int second) {
    const ValueStack *stack = rt_api_enter(state);
    const Value *a = rt_api_slot(stack, first), *b = rt_api_slot(stack, second);
    return a != &rt_api_none && b != &rt_api_none && rt_raw_equal(rt_load(a), rt_load(b));
}

void lua_concat(lua_State *state, int count) {
    ValueStack *stack = rt_api_enter(state);
    if (count == 0) rt_push_value(stack, rt_retain(rt_string(rt->empty_string)));
    if (count <= 1) return;
    // Unlike the stack, a pack stays where it is while __concat runs.
    const Pack *operands = rt_hold(rt_take_results(stack, (uint32_t)count)).as.pack;
    Value result = rt_concat(count, operands->items);
    rt_release(rt_unhold());
    rt_api_push_new(stack, result);
}

void lua_len(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    rt_push_value(stack, rt_len(rt_api_value(stack, index)));
}

lua_Unsigned lua_rawlen(lua_State *state, int index) {
    Value value = rt_api_value(rt_api_enter(state), index);
    switch (value.tag) {
    case TAG_STRING: return value.as.string->length;
    case TAG_TABLE: return (lua_Unsigned)rt_table_length(value.as.table);
    case TAG_USERDATA: return value.as.userdata->size;
    default: return 0;
    }
}
