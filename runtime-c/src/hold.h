// The value stack, which owns references for hand-written C.
//
// Compiled functions list what they own in their frames; C code holds it here
// instead. Each coroutine has its own stack. An error drops what was held since
// its protected call began, and a builtin's return drops what the builtin held.
#ifndef NEAP_HOLD_H
#define NEAP_HOLD_H

#include "coroutine.h"
#include "state.h"

// A position in the value stack. Unlike a pointer, it survives growth.
typedef uint32_t HoldMark;

// Makes room for `more` values, unless memory has run out.
bool rt_reserve_held(ValueStack *stack, size_t more);
RT_RUNS_LUA void rt_push_value_slow(ValueStack *stack, Owned value);

// Out of memory, it releases the value and raises.
RT_INLINE void rt_push_value(ValueStack *stack, Owned value) {
    if (RT_LIKELY(stack->count < stack->capacity))
        rt_put(&stack->values[stack->count++], value);
    else
        rt_push_value_slow(stack, value);
}

RT_INLINE Owned rt_pop_value(ValueStack *stack) {
    RT_ASSERT(stack->count > 0);
    return rt_load(&stack->values[--stack->count]);
}

// The position of the next value to be held.
RT_INLINE HoldMark rt_hold_mark(void) { return rt->running->held.count; }

// The slot at a position. The pointer is valid until more is held or Lua code runs.
RT_INLINE Value *rt_held(HoldMark position) {
    RT_ASSERT(position < rt_hold_mark());
    return &rt->running->held.values[position];
}

// Takes over a value for the running coroutine, and lends it back.
RT_INLINE Borrowed rt_hold(Owned value) {
    rt_push_value(&rt->running->held, value);
    return value;
}

// Takes back the value that was held last.
RT_INLINE Owned rt_unhold(void) { return rt_pop_value(&rt->running->held); }

// Releases everything held at `mark` and after.
void rt_drop_to(HoldMark mark);

#endif
