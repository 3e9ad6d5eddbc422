// Mapping stacks, and telling valgrind and AddressSanitizer what happens to them.
//
// Neither checker can follow a change of stack, or frames that are copied or abandoned, unless it is told.
// Nothing here raises or touches the Lua state.
#ifndef NEAP_STACK_MEMORY_H
#define NEAP_STACK_MEMORY_H

#include <stdbool.h>

#include "platform.h"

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
