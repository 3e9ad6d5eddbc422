// The limit of the C stack, and safepoints.
//
// Stacks grow down. A function that may recurse compares the stack pointer with
// rt->stack_limit on entry, and continues on a further segment if it is past it.
// Past a passed test there are 8 KiB for generated code and 56 KiB for builtins
// and the C library. A safepoint is requested by making that same test fail.
//
// Suspended coroutines share stacks (see stack_pool.h), so nothing outside a
// coroutine may point into its C stack while another coroutine can run.
#ifndef NEAP_STACK_H
#define NEAP_STACK_H

#include "state.h"

RT_INLINE uintptr_t rt_stack_pointer(void) {
    uintptr_t pointer;
    RT_READ_STACK_POINTER(pointer);
    return pointer;
}

RT_INLINE bool rt_stack_is_low(size_t frame_bytes) {
    return rt_stack_pointer() - frame_bytes < rt->stack_limit;
}

RT_INLINE bool rt_safepoint_is_due(void) { return rt->stack_limit == UINTPTR_MAX; }

// Runs what the heap asked for: a collection, finalizers, an out-of-memory error.
RT_RUNS_LUA void rt_safepoint(void);

// Runs a requested safepoint, then run(context) with `frame_bytes` of stack to
// spare. Raises "stack overflow" when the coroutine may have no more.
RT_RUNS_LUA void rt_with_stack(size_t frame_bytes, void (*run)(void *), void *context);

// The same for self->code.
RT_RUNS_LUA Results rt_call_with_stack(size_t frame_bytes, Closure *self, int count, const Value *args);

#endif
