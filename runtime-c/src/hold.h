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
RT_RUNS_LUA void rt_hold_slow(Owned value);

// The position of the next value to be held.
RT_INLINE HoldMark rt_hold_mark(void) { return rt->running->held.count; }

// The slot at a position. The pointer is valid until more is held or Lua code runs.
RT_INLINE Value *rt_held(HoldMark position) { return &rt->running->held.values[position]; }

// Takes over a value and lends it back. Out of memory, it releases it and raises.
RT_INLINE Borrowed rt_hold(Owned value) {
    ValueStack *stack = &rt->running->held;
    if (RT_LIKELY(stack->count < stack->capacity))
        rt_put(&stack->values[stack->count++], value);
    else
        rt_hold_slow(value);
    return value;
}

// Takes back the value that was held last.
RT_INLINE Owned rt_unhold(void) {
    ValueStack *stack = &rt->running->held;
    return rt_load(&stack->values[--stack->count]);
}

// Releases everything held at `mark` and after.
void rt_drop_to(HoldMark mark);

#endif
