// Everything about stacks that depends on the platform: moving between them,
// mapping them, and telling memory checkers about both.
//
// A Context is a place where execution was left and can go on. It points into the
// stack that it belongs to, and nothing more than RT_CONTEXT_SLACK bytes below it
// is in use.
#ifndef NEAP_CONTEXT_H
#define NEAP_CONTEXT_H

#include "value.h"

typedef void *Context;
typedef Value (*Continuation)(Value value);

#ifdef RT_HAS_ASSEMBLY
#define RT_CONTEXT_SLACK 0
#else
#define RT_CONTEXT_SLACK 512
#endif

// Saves the caller in *save and returns run(value), unless something switches to
// *save first. With a `stack_top`, which is 16-byte aligned, `run` uses that stack.
Value rt_context_call(Value value, Context *save, void *stack_top, Continuation run);

// Saves the caller in *save. The call that saved `target` then returns `value`, or
// then(value) if `then` is not NULL.
Value rt_context_switch(Value value, Context *save, Context target, Continuation then);

typedef struct StackMemory {
    char *bottom; // the lowest usable byte; a guard lies below it
    size_t size;
    unsigned valgrind_id; // 0 without valgrind
} StackMemory;

// `size` is a multiple of RT_STACK_GRAIN. Reports whether there was memory.
#define RT_STACK_GRAIN ((size_t)64 << 10)
bool rt_map_stack(StackMemory *memory, size_t size);
void rt_unmap_stack(StackMemory memory);

// Tells memory checkers that part of a stack is about to be overwritten...
void rt_note_stack_overwrite(const StackMemory *memory, void *start, size_t size);

#ifdef RT_ADDRESS_SANITIZER
// ...or read as plain bytes, or that its frames have been abandoned.
void rt_note_stack_unframed(void *start, size_t size);
// Tells them which stack execution is about to move to. NULL is the thread's own.
void rt_note_stack_change(const StackMemory *memory);
#else
static inline void rt_note_stack_unframed(RT_UNUSED void *start, RT_UNUSED size_t size) {}
static inline void rt_note_stack_change(RT_UNUSED const StackMemory *memory) {}
#endif

#endif
