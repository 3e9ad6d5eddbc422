// Passing control between coroutines.
//
// The side that leaves does all the work, down to shaping the results that the other side's call
// returns. So `yield`, `resume` and a wrapped coroutine each end in one jump, straight to the Lua
// code that waits on the other stack.
#ifndef NEAP_SWITCH_H
#define NEAP_SWITCH_H

#include "control.h"

// What the resumer expects back.
typedef enum {
    RESUMED_BY_C,      // results or the error, as they are
    RESUMED_BY_RESUME, // a boolean, then those
    RESUMED_BY_WRAP,   // results; or the error raised, with the coroutine as the callee's first capture
} Resumption;

// Each does what its namesake in coroutine.h does, as a call of `self`, which may be NULL.
// The resume requires rt_prepare_resume, and the yield a coroutine that may yield and
// values that are already as its resumer expects them.
Results rt_resume_as(Results arguments, Closure *self, Coroutine *coroutine, Resumption resumption);
Results rt_yield_as(Results values, Closure *self);

// Why a coroutine cannot be resumed now; or NULL, and then it has a stack.
const char *rt_resume_problem(Coroutine *coroutine);

RT_INLINE bool rt_nesting_is_full(void) {
    return rt->running->nesting + rt->running->outer_nesting >= RT_MAX_NESTING - 1;
}

RT_INLINE bool rt_prepare_resume(Coroutine *coroutine) {
    return RT_LIKELY(coroutine->status == COROUTINE_SUSPENDED && !rt_nesting_is_full()) ||
           rt_resume_problem(coroutine) == NULL;
}

#endif
