// Moving between stacks, which depends on the processor.
//
// A Context is a place where execution was left and can go on. It points into the
// stack that it belongs to, and nothing more than RT_CONTEXT_SLACK bytes below it
// is in use.
#ifndef NEAP_CONTEXT_H
#define NEAP_CONTEXT_H

#include "stack_memory.h"
#include "value.h"

typedef void *Context;
typedef Value (*Continuation)(Value value);

typedef struct ThunkCall {
    Closure *self;
    int count;
    const Value *args;
} ThunkCall;

// The Continuation that makes one.
static inline Results rt_call_thunk(Value pointer) {
    const ThunkCall *call = pointer.as.pointer;
    return call->self->code(call->self, call->count, call->args);
}

#ifdef RT_HAS_ASSEMBLY
#define RT_CONTEXT_SLACK 0
#else
#define RT_CONTEXT_SLACK 512
#endif

// Saves the caller in *save and returns run(value), unless something switches to
// *save first. With a `stack_top`, which is 16-byte aligned, `run` uses that stack.
Value rt_context_call(Value value, Context *save, void *stack_top, Continuation run);

// Calls a function on another stack. It is cheaper, since it saves nothing to switch back to.
Results rt_call_on_stack(Closure *self, int count, const Value *args, void *stack_top);

// Saves the caller in *save. The call that saved `target` then returns `value`, or
// then(value) if `then` is not NULL.
Value rt_context_switch(Value value, Context *save, Context target, Continuation then);

#endif
