// Running a function on a further segment of stack. It is inline because every call of foreign C from
// a coroutine does it.
#ifndef NEAP_SEGMENT_CALL_H
#define NEAP_SEGMENT_CALL_H

#include "control.h"

// NULL if there is none of that rank.
RT_INLINE Segment *rt_take_spare(unsigned rank) {
    Segment **spare = &rt->control->stacks.spares[rank], *segment = *spare;
    *spare = NULL;
    return segment;
}

// PUC Lua has a separate limit and message for recursion through builtins and metamethods.
bool rt_recurses_through_c(void);

// Whether the running coroutine, which has had a segment of each rank, is still not as deep as PUC Lua goes.
bool rt_deserves_more_stack(void);

// Raises "stack overflow".
Value rt_raise_overflow(Value unused);

// Adds a segment with `frame_bytes` to spare to the running coroutine's chain, or else the reserve.
RT_INLINE RT_RUNS_LUA Segment *rt_push_segment(size_t frame_bytes) {
    Coroutine *running = rt->running;
    unsigned rank = running->segment != NULL ? running->segment->rank + 1u : RT_MAIN_RANK;
    while (rank < RT_RESERVE_RANK && rt_rank_size(rank) < frame_bytes + 2 * RT_HEADROOM) rank++;
    Segment *segment = running->segment != NULL && rank < RT_RESERVE_RANK ? rt_take_spare(rank) : NULL;
    if (RT_UNLIKELY(segment == NULL)) segment = rt_find_segment(rank);
    segment->previous = running->segment;
    rt_use_segment(running, segment);
    return segment;
}

// Returns run(argument) from the segment just pushed, and pops that. A switch to segment->caller
// returns from here too.
RT_INLINE RT_RUNS_LUA Value rt_run_on_segment(Segment *segment, Continuation run, Value argument) {
    if (RT_UNLIKELY(segment->rank == RT_RESERVE_RANK)) run = rt_raise_overflow;
    Segment **spare = &rt->control->stacks.spares[segment->rank];
    rt_note_frames_dead(segment, segment);
    rt_note_segment(segment);
    Value result = rt_context_call(argument, &segment->caller, segment, run);
    rt_note_segment(segment->previous);
    if (RT_UNLIKELY(*spare != NULL || segment->is_counted || segment->previous == NULL)) {
        rt_return_to_segment(segment->previous);
    } else {
        *spare = segment;
        rt_use_segment(rt->running, segment->previous);
    }
    return result;
}

#endif
