// Calls from Lua into a C function of the C API.
//
// A C function that yields, or whose callee has yielded, must not get control back: it
// goes on in its continuation. So where a yield is possible the function runs under a saved
// context, to which rt_api_continue jumps, and the yield itself happens out here.
#include <stdlib.h>

#include "capi.h"
#include "segment_call.h"

// What all closures of one C function and number of upvalues share. It lasts as long as the state.
typedef struct CFunction {
    FunctionInfo info;
    lua_CFunction function;
    Closure light; // the one value of a function with no upvalues
} CFunction;

typedef struct CFrame {
    Frame frame;
    Context *exit;
    // Set by rt_api_continue.
    int yielded, status;
    lua_KFunction next;
    lua_KContext context;
} CFrame;

static lua_CFunction function_of(const Closure *closure) {
    return ((const CFunction *)closure->info)->function;
}

static Value run_step(Value pointer) {
    const CFrame *frame = pointer.as.pointer;
    lua_State *state = rt_api_state(rt->running);
    int count = frame->next != NULL ? frame->next(state, frame->status, frame->context)
                                    : function_of(frame->frame.closure)(state);
    rt_api_enter(state);
    return rt_int(count < 0 ? INT_MAX : count); // a negative count is as wrong as a huge one
}

// Returns the number of results, or -1 if rt_api_continue ended the step.
RT_INLINE int run_step_with_exit(CFrame *frame) {
    if (RT_UNLIKELY(rt_safepoint_is_due())) rt_safepoint();
    Value pointer = rt_pointer(TAG_LIGHT_USERDATA, frame);
    if (rt_stack_pointer() - RT_FOREIGN_STACK_BYTES >= rt->running->stack_limit) {
        Context exit;
        frame->exit = &exit;
        return (int)rt_context_call(pointer, &exit, NULL, run_step).as.integer;
    }
    Segment *segment = rt_push_segment(RT_FOREIGN_STACK_BYTES);
    frame->exit = &segment->caller;
    return (int)rt_run_on_segment(segment, run_step, pointer).as.integer;
}

void rt_api_continue(int yielded, lua_KFunction next, int status, lua_KContext context) {
    CFrame *frame = (CFrame *)rt->frame;
    frame->yielded = yielded;
    frame->next = next;
    frame->status = status;
    frame->context = context;
    Context abandoned;
    rt_context_switch(rt_int(-1), &abandoned, *frame->exit, NULL);
    abort();
}

// Runs the continuations of a function that was left, and returns how many results they give.
// While it is suspended here, it holds no large segment.
static RT_NOINLINE int run_continuations(CFrame *frame, uint32_t base) {
    Coroutine *running = rt->running;
    ValueStack *stack = &running->held;
    int count = -1;
    while (count < 0) {
        if (frame->yielded >= 0) {
            running->unyieldable--;
            Results arguments = rt_yield(rt_take_results(stack, (uint32_t)frame->yielded));
            running->unyieldable++;
            stack->base = base;
            count = rt_results_count(&arguments);
            rt_api_push_results(stack, arguments, count);
        }
        if (frame->next != NULL) count = run_step_with_exit(frame);
    }
    return count;
}

static Results call_c_function(Closure *self, int count, const Value *args) {
    Coroutine *running = rt->running;
    ValueStack *stack = &running->held;
    uint32_t outer_base = stack->base, base = stack->count;
    if (RT_UNLIKELY((uint32_t)count > stack->capacity - base) && !rt_reserve_held(stack, (size_t)count))
        rt_out_of_memory();
    Value *slots = stack->values + base;
    for (int i = 0; i < count; i++) rt_put(&slots[i], rt_retain(rt_load(&args[i])));
    stack->base = base;
    stack->count = base + (uint32_t)count;

    CFrame frame;
    rt_enter_builtin(&frame.frame, self);
    if (RT_LIKELY(running->unyieldable++ != 0 && !rt_stack_is_low(RT_FOREIGN_STACK_BYTES))) {
        lua_State *state = rt_api_state(running);
        count = function_of(self)(state);
        rt_api_enter(state);
    } else {
        frame.next = NULL;
        count = run_step_with_exit(&frame);
        if (RT_UNLIKELY(count < 0)) count = run_continuations(&frame, base);
    }
    if (RT_UNLIKELY((uint32_t)count > stack->count - base))
        rt_error("C API: a function returned %d results from a stack of %d", count,
                 (int)(stack->count - base));
    running->unyieldable--;
    if (RT_UNLIKELY(running->pending_close != NULL)) rt_api_close_slots(stack, base);
    Results results = rt_take_results(stack, (uint32_t)count);
    rt_leave(&frame.frame);
    rt_api_truncate(stack, base);
    stack->base = outer_base;
    if (RT_UNLIKELY(rt->c_api->lingering != 0)) rt_api_free_lingering();
    return results;
}

static const CFunction *describe(lua_CFunction function, int upvalue_count) {
    Table *known = rt->c_api->owner->values[API_FUNCTIONS].as.table;
    // No code lies so high that its address reaches the top byte.
    Value key = rt_tagged(TAG_LIGHT_USERDATA, (int64_t)((uintptr_t)function | (uint64_t)upvalue_count << 56));
    Value found = rt_raw_get(known, key);
    if (RT_LIKELY(found.tag != TAG_NIL)) return found.as.userdata->bytes;
    Value block = rt_hold(rt_userdata(rt_new_userdata(sizeof(CFunction), 0)));
    CFunction *made = block.as.userdata->bytes;
    made->info = (FunctionInfo)RT_BUILTIN_INFO(call_c_function, (uint8_t)upvalue_count);
    made->function = function;
    made->light = (Closure){.code = call_c_function, .info = &made->info};
    rt_raw_set(known, key, block);
    rt_release(rt_unhold());
    return made;
}

Scalar rt_api_function(lua_CFunction function) { return rt_light(&describe(function, 0)->light); }

void lua_pushcclosure(lua_State *state, lua_CFunction function, int upvalue_count) {
    ValueStack *stack = rt_api_enter(state);
    if (upvalue_count == 0) {
        rt_push_value(stack, rt_api_function(function));
        return;
    }
    if (upvalue_count > UINT8_MAX) rt_error("C API: a closure has at most 255 upvalues");
    Closure *closure =
        rt_new_closure(&describe(function, upvalue_count)->info, call_c_function, upvalue_count);
    while (upvalue_count-- > 0) rt_put(&rt_captures(closure)[upvalue_count], rt_pop_value(stack));
    rt_api_push_new(stack, rt_function(closure));
}

int lua_iscfunction(lua_State *state, int index) {
    Value value = rt_api_value(rt_api_enter(state), index);
    if (!rt_is_function(value)) return false;
    return value.as.closure->info->kind == FUNCTION_BUILTIN ||
           value.as.closure->info->kind == FUNCTION_LIBRARY_LUA;
}

lua_CFunction lua_tocfunction(lua_State *state, int index) {
    Value value = rt_api_value(rt_api_enter(state), index);
    return rt_is_function(value) && value.as.closure->code == call_c_function ? function_of(value.as.closure)
                                                                              : NULL;
}
