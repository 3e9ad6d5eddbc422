// Calls from C into Lua, errors, and to-be-closed slots.
//
// A call runs in the running coroutine, whichever thread's stack its operands are on.
#include "capi.h"
#include "control.h"

#define FEW_ARGUMENTS 8

// Lends the arguments at the top of the stack from a place that does not move: `few`, or a
// pack that takes their place.
RT_INLINE const Value *pin_arguments(ValueStack *stack, int count, Value few[FEW_ARGUMENTS]) {
    if (RT_UNLIKELY(count > FEW_ARGUMENTS)) {
        Results pack = rt_take_results(stack, (uint32_t)count);
        rt_push_value(stack, pack);
        return pack.as.pack->items;
    }
    const Value *args = stack->values + stack->count - count;
    for (int i = 0; i < count; i++) rt_put(&few[i], rt_load(&args[i]));
    return few;
}

static Value run_call(Value pointer) {
    const Call *call = pointer.as.pointer;
    return rt_settle(rt_invoke(rt_load(&call->callee), call->count, call->args));
}

// Lua code would leave a host's own stack at its first test of the limit. It is quicker to start it on
// the main thread's first segment, which opening the state has mapped.
RT_INLINE Segment *leave_host(Coroutine *main) {
    Segment *first = rt->control->stacks.first;
    rt_use_segment(main, first);
    rt_note_frames_dead(first, first);
    rt_note_segment(first);
    return first;
}

RT_INLINE void return_to_host(Coroutine *main) {
    rt_note_segment(NULL);
    rt_use_segment(main, NULL);
}

RT_INLINE Results call_unprotected(Borrowed callee, int count, const Value *args) {
    Coroutine *running = rt->running;
    if (running->segment != NULL || !rt_is_function(callee)) return rt_settle(rt_invoke(callee, count, args));
    Results results = rt_call_on_stack(callee.as.closure, count, args, leave_host(running));
    return_to_host(running);
    return rt_settle(results);
}

RT_INLINE Status call_protected(Call *call, Borrowed handler, Results *outcome) {
    Coroutine *running = rt->running;
    if (running->segment != NULL) return rt_catch(rt_run_nested_call, call, handler, outcome);
    Catcher catcher;
    rt_start_catching(running, &catcher, handler);
    Value pointer = rt_pointer(TAG_LIGHT_USERDATA, call);
    rt_put(outcome, rt_context_call(pointer, &catcher.context, leave_host(running), run_call));
    if (RT_LIKELY(catcher.status == STATUS_OK)) return_to_host(running);
    return rt_stop_catching(running, &catcher);
}

// Calls the function below the arguments, and leaves its results or its error in place of them all.
RT_INLINE Status call(ValueStack *stack, int count, int wanted, bool is_protected, Borrowed handler) {
    uint32_t base = stack->base, position = stack->count - (uint32_t)count - 1;
    Value callee = rt_load(&stack->values[position]), few[FEW_ARGUMENTS];
    const Value *args = pin_arguments(stack, count, few);
    Results results;
    Status status = STATUS_OK;
    if (is_protected)
        status = call_protected(&(Call){callee, args, count}, handler, &results);
    else
        results = call_unprotected(callee, count, args);
    stack->base = base;
    rt_api_truncate(stack, position);
    if (status != STATUS_OK || (wanted == 1 && results.tag < TAG_NOT_ONE))
        rt_push_value(stack, results);
    else if (wanted != 0 || rt_is_counted(results))
        rt_api_push_results(stack, results, wanted);
    return status;
}

RT_INLINE bool may_continue(ValueStack *stack, lua_KFunction next) {
    return next != NULL && stack == &rt->running->held && rt_api_may_yield(stack);
}

// Returns only if the callee neither yields nor fails.
static RT_NOINLINE void call_yieldably(int count, int wanted, bool is_protected, Borrowed handler,
                                       lua_KContext context, lua_KFunction next) {
    Coroutine *running = rt->running;
    bool had_yielded = running->has_yielded;
    running->has_yielded = false;
    running->unyieldable--;
    Status status = call(&running->held, count, wanted, is_protected, handler);
    running->unyieldable++;
    if (status == STATUS_OK && running->has_yielded) status = STATUS_YIELD;
    running->has_yielded |= had_yielded;
    if (status != STATUS_OK) rt_api_continue(-1, next, (int)status, context);
}

void lua_callk(lua_State *state, int count, int wanted, lua_KContext context, lua_KFunction next) {
    ValueStack *stack = rt_api_enter(state);
    if (RT_UNLIKELY(may_continue(stack, next)))
        call_yieldably(count, wanted, false, rt_nil(), context, next);
    else
        call(stack, count, wanted, false, rt_nil());
}

int lua_pcallk(lua_State *state, int count, int wanted, int handler, lua_KContext context,
               lua_KFunction next) {
    ValueStack *stack = rt_api_enter(state);
    Value handle = handler == 0 ? rt_nil() : rt_api_value(stack, handler);
    if (RT_LIKELY(!may_continue(stack, next))) return (int)call(stack, count, wanted, true, handle);
    call_yieldably(count, wanted, true, handle, context, next);
    return LUA_OK;
}

int lua_error(lua_State *state) { rt_throw(rt_pop_value(rt_api_enter(state))); }

void lua_toclose(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    if (stack != &rt->running->held) rt_error("C API: only the running thread can have a to-be-closed slot");
    const Value *slot = rt_api_slot(stack, index);
    if (!rt_is_truthy(*slot)) return;
    uint32_t position = (uint32_t)(slot - stack->values);
    if (rt_metamethod(*slot, EVENT_CLOSE).tag == TAG_NIL)
        rt_operation_error("variable '(C temporary)' got a non-closable value");
    rt_mark_close(rt_load(slot));
    rt->running->pending_close->slot = position;
}

void rt_api_close_slots(ValueStack *stack, uint32_t position) {
    if (stack != &rt->running->held) return;
    for (const PendingClose *latest; (latest = rt->running->pending_close) != NULL &&
                                     latest->frame == rt->frame && latest->slot >= position;)
        rt_close(latest->value);
}

void lua_closeslot(lua_State *state, int index) {
    ValueStack *stack = rt_api_enter(state);
    uint32_t position = (uint32_t)(rt_api_slot(stack, index) - stack->values);
    rt_api_close_slots(stack, position);
    rt_replace(&stack->values[position], rt_nil());
}
