// The C API's stack: indices, and moving values about.
#include "capi.h"

const Value rt_api_none = {{0}, TAG_NIL};

const Value *rt_api_pseudo_slot(int index) {
    if (index == LUA_REGISTRYINDEX) return &rt->c_api->registry;
    Closure *running = rt->frame != NULL ? rt->frame->closure : NULL;
    int number = LUA_REGISTRYINDEX - index;
    return running != NULL && number <= running->header.extra ? &rt_captures(running)[number - 1]
                                                              : &rt_api_none;
}

void rt_api_push_results(ValueStack *stack, Results results, int wanted) {
    int count = wanted == LUA_MULTRET ? rt_results_count(&results) : wanted;
    if (RT_UNLIKELY((uint32_t)count > stack->capacity - stack->count) &&
        !rt_reserve_held(stack, (size_t)count)) {
        rt_release(results);
        rt_out_of_memory();
    }
    rt_take(results, count, stack->values + stack->count);
    stack->count += (uint32_t)count;
}

void rt_api_linger(Owned value) {
    CApi *api = rt->c_api;
    if (value.as.object->count > 1)
        rt_release(value);
    else
        rt_replace(&api->owner->values[API_LINGERING + api->lingering++ % RT_LINGERING_OBJECTS], value);
}

static RT_NOINLINE void destroy_popped(Value value) {
    if (value.tag == TAG_TABLE || value.tag == TAG_FUNCTION)
        rt_destroy(value.as.object);
    else
        rt_api_linger(rt_retain(value));
}

RT_INLINE void release_popped(Owned value) {
    if (rt_is_counted(value) && --value.as.object->count == 0) destroy_popped(value);
}

void rt_api_free_lingering(void) {
    CApi *api = rt->c_api;
    for (size_t i = 0; i < api->lingering && i < RT_LINGERING_OBJECTS; i++)
        rt_replace(&api->owner->values[API_LINGERING + i], rt_nil());
    api->lingering = 0;
}

int lua_gettop(lua_State *state) {
    const ValueStack *stack = rt_api_enter(state);
    return (int)(stack->count - stack->base);
}

int lua_absindex(lua_State *state, int index) {
    return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(state) + 1 + index;
}

void lua_settop(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    uint32_t top = (index >= 0 ? stack->base : stack->count + 1) + (uint32_t)index;
    if (RT_UNLIKELY(rt_api_thread(stack)->pending_close != NULL)) rt_api_close_slots(stack, top);
    while (stack->count > top) release_popped(rt_pop_value(stack));
    while (RT_UNLIKELY(stack->count < top)) rt_push_value(stack, rt_nil());
}

int lua_checkstack(lua_State *state, int count) {
    ValueStack *stack = rt_api_enter(state);
    if ((uint32_t)count <= stack->capacity - stack->count) return true;
    return (int64_t)stack->count + count <= LUAI_MAXSTACK && rt_reserve_held(stack, (size_t)count);
}

void lua_pushvalue(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    rt_push_value(stack, rt_retain(rt_api_value(stack, index)));
}

void lua_copy(lua_State *state, int from, int to) {
    const ValueStack *stack = rt_api_enter(state);
    Value *target = (Value *)rt_api_slot(stack, to);
    if (target == &rt_api_none || to == LUA_REGISTRYINDEX) rt_error("C API: cannot store at index %d", to);
    Value previous = rt_load(target);
    rt_put(target, rt_retain(rt_api_value(stack, from)));
    release_popped(previous);
}

RT_INLINE void reverse(Value *first, Value *end) {
    while (end - first > 1) {
        Value saved = rt_load(first);
        rt_put(first++, rt_load(--end));
        rt_put(end, saved);
    }
}

void lua_rotate(lua_State *state, int index, int count) {
    const ValueStack *stack = rt_api_enter(state);
    Value *first = (Value *)rt_api_slot(stack, index), *end = stack->values + stack->count;
    if (first == &rt_api_none) return;
    Value *middle = (count >= 0 ? end : first) - count;
    reverse(first, middle);
    reverse(middle, end);
    reverse(first, end);
}

void lua_xmove(lua_State *from, lua_State *to, int count) {
    ValueStack *source = rt_api_enter(from), *target = rt_api_enter(to);
    if (source == target) return;
    if (!rt_reserve_held(target, (size_t)count)) rt_out_of_memory();
    source->count -= (uint32_t)count;
    for (int i = 0; i < count; i++)
        rt_push_value(target, rt_load(&source->values[source->count + (uint32_t)i]));
}
