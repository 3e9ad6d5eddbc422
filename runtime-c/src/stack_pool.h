// The memory of C stacks.
//
// A coroutine starts on a small "home" segment, and chains ever larger ones as it goes deeper.
// There are few homes, however many coroutines there are: when all are taken, they are shared.
// A coroutine that is not running is then "evicted" by copying out the few hundred bytes that it
// uses, and copied back to the same addresses before it goes on.
#ifndef NEAP_STACK_POOL_H
#define NEAP_STACK_POOL_H

#include "context.h"
#include "coroutine.h"
#include "state.h"

#define RT_MAX_HOMES 256

// Each rank is twice the size of the one before, except for the last: the reserve in which a
// stack overflow is handled. Rank 0 is a home.
#ifdef RT_ADDRESS_SANITIZER
#define RT_RESERVE_RANK 12
#else
#define RT_RESERVE_RANK 11
#endif
#define RT_MAIN_RANK 6 // where the main thread starts

// It lies at the top of its own memory, and the stack starts just below it.
typedef struct Segment {
    _Alignas(16) StackMemory memory;
    struct Segment *previous; // in its coroutine's chain, or among the free homes
    Context caller;           // where the previous segment was left
    Coroutine *occupant;      // whose frames a home has now, if anyone's
    uint32_t users;           // how many coroutines have this home
    uint8_t rank;
    bool is_counted; // as part of the heap
} Segment;

typedef struct StackPool {
    Segment *free_homes;
    Segment *scratch; // where evictions run
    Segment *first;   // the main thread's, from when it first runs Lua code until the state closes
    uint32_t home_count, next_shared;
    Segment *spares[RT_RESERVE_RANK + 1];
    Segment *homes[RT_MAX_HOMES];
    // The slots of PUC Lua's stack that a loaded function's frame stands for, or 0 for another's. May be
    // NULL.
    size_t (*loaded_slots)(const Frame *frame);
} StackPool;

// What a passed test of the stack limit leaves; see stack.h.
#ifdef RT_ADDRESS_SANITIZER
#define RT_HEADROOM ((size_t)96 << 10)
#else
#define RT_HEADROOM ((size_t)64 << 10)
#endif

// On a stack that is not Neap's, whose size is unknown, every test fails.
RT_INLINE uintptr_t rt_segment_limit(const Segment *segment) {
    return segment ? (uintptr_t)segment->memory.bottom + RT_HEADROOM : UINTPTR_MAX - 1;
}

// Keeps a request for a safepoint.
RT_INLINE void rt_set_stack_limit(uintptr_t limit) {
    if (RT_LIKELY(rt->stack_limit != UINTPTR_MAX)) rt->stack_limit = limit;
}

RT_INLINE void rt_note_segment(const Segment *segment) {
    rt_note_stack_change(segment ? &segment->memory : NULL);
}

// Tells memory checkers that nothing below an address of a segment is in use.
RT_INLINE void rt_note_frames_dead(const Segment *segment, const void *end) {
    // The extent of the thread's own stack is unknown, and Lua code never runs on it.
    const char *start = segment ? segment->memory.bottom : (const char *)end - RT_HEADROOM;
    rt_note_stack_unframed((void *)start, (size_t)((const char *)end - start));
}

RT_INLINE size_t rt_rank_size(unsigned rank) {
    return rank == RT_RESERVE_RANK ? (size_t)16 << 20 : 2 * RT_STACK_GRAIN << rank;
}

// The running coroutine's next segment, where no spare of that rank settles it. It is the reserve if the
// coroutine may go no deeper. Raises if there is not even that.
RT_RUNS_LUA Segment *rt_find_segment(unsigned rank);

// Makes a segment the running coroutine's last.
RT_INLINE void rt_use_segment(Coroutine *running, Segment *segment) {
    running->segment = segment;
    running->stack_limit = rt_segment_limit(segment);
    rt_set_stack_limit(running->stack_limit);
}

// Gives back the segments that the running coroutine has left, by a return or a jump.
void rt_return_to_segment(Segment *segment);

// Gives a fresh coroutine a home, which another may occupy. Reports whether there was memory.
bool rt_assign_home(Coroutine *coroutine);

// Gives back all of a coroutine's stack.
void rt_release_stack(Coroutine *coroutine);

RT_INLINE bool rt_is_evicted(const Coroutine *coroutine) {
    return coroutine->home != NULL && coroutine->home->occupant != coroutine;
}

// Evicts the occupant of a coroutine's home, and puts its own frames back. Runs on another stack.
void rt_occupy_home(Coroutine *coroutine);

// Where what a coroutine has at an address, on its stack or not, can be read now.
RT_INLINE void *rt_locate(const Coroutine *coroutine, const void *address) {
    if (RT_LIKELY(!rt_is_evicted(coroutine))) return (void *)address;
    uintptr_t depth = (uintptr_t)coroutine->home - (uintptr_t)address;
    if (depth > coroutine->evicted_size) return (void *)address;
    return coroutine->evicted + coroutine->evicted_size - depth;
}

// Unmaps the segments that are only kept for reuse. The homes go too if `is_closing`.
void rt_trim_stacks(bool is_closing);

#endif
