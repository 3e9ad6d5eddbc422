// The C API's threads, which are coroutines.
//
// What a suspended or failed coroutine holds for itself lies below its stack's base, so that
// C code sees only what it yielded or raised.
#include "capi.h"
#include "switch.h"

// A thread that has ended runs whatever function is pushed on it next.
static void make_fresh(Coroutine *thread) {
    thread->status = COROUTINE_FRESH;
    thread->context = NULL;
}

lua_State *lua_newthread(lua_State *state) {
    ValueStack *stack = rt_api_enter(state);
    Coroutine *thread = rt_new_coroutine(rt_nil());
    rt_api_push_new(stack, rt_coroutine(thread));
    return rt_api_state(thread);
}

lua_State *lua_tothread(lua_State *state, int index) {
    Value value = rt_api_value(rt_api_enter(state), index);
    if (value.tag != TAG_COROUTINE) return NULL;
    Coroutine *thread = value.as.coroutine;
    if (thread->status == COROUTINE_FRESH && thread->payload.tag != TAG_NIL) {
        rt_push_value(&thread->held, rt_retain(thread->payload));
        rt_replace(&thread->payload, rt_nil());
    }
    // Lua code may have resumed it since lua_resume set the base.
    if (thread->held.base > thread->held.count) thread->held.base = thread->held.count;
    return rt_api_state(thread);
}

int lua_pushthread(lua_State *state) {
    ValueStack *stack = rt_api_enter(state);
    rt_push_value(stack, rt_retain(rt_coroutine(rt_api_thread(stack))));
    return rt_api_thread(stack) == rt_main_thread();
}

int lua_status(lua_State *state) {
    const Coroutine *thread = rt_api_thread(rt_api_enter(state));
    if (thread->status == COROUTINE_FAILED) return thread->failure;
    return thread->status == COROUTINE_SUSPENDED ? LUA_YIELD : LUA_OK;
}

int lua_resume(lua_State *state, RT_UNUSED lua_State *from, int count, int *result_count) {
    ValueStack *stack = rt_api_enter(state);
    Coroutine *thread = rt_api_thread(stack);
    Results arguments = rt_take_results(stack, (uint32_t)count), outcome;
    if (thread->status == COROUTINE_DEAD && stack->count > 0) make_fresh(thread);
    bool runs = rt_resume_problem(thread) == NULL;
    if (runs) stack->base = 0;
    rt_retain_object(thread); // it may drop the last other reference to itself
    Status status = rt_resume(thread, arguments, &outcome);
    if (runs) stack->base = status == STATUS_OK ? 0 : stack->count;
    *result_count = rt_results_count(&outcome);
    rt_api_push_results(stack, outcome, *result_count);
    rt_api_linger(rt_coroutine(thread));
    return (int)status;
}

int lua_yieldk(lua_State *state, int count, lua_KContext context, lua_KFunction next) {
    ValueStack *stack = rt_api_enter(state);
    if (stack != &rt->running->held) rt_error("C API: only the running thread can yield");
    // The running C function makes rt_yield raise, with the right message.
    if (!rt_api_may_yield(stack)) rt_yield(rt_no_results());
    rt_api_continue(count, next, LUA_YIELD, context);
}

int lua_isyieldable(lua_State *state) { return rt_api_may_yield(rt_api_enter(state)); }

int lua_closethread(lua_State *state, RT_UNUSED lua_State *from) {
    ValueStack *stack = rt_api_enter(state);
    Coroutine *thread = rt_api_thread(stack);
    if (thread->status == COROUTINE_ACTIVE) {
        lua_settop(state, 0);
        return LUA_OK;
    }
    Value error;
    Status status = rt_close_coroutine(thread, &error);
    if (status == STATUS_OK)
        make_fresh(thread);
    else
        rt_push_value(stack, error);
    return (int)status;
}

int lua_resetthread(lua_State *state) { return lua_closethread(state, NULL); }
