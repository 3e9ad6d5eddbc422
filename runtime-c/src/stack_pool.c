// See stack_pool.h.
#include <string.h>

#include "segment_call.h"

#define CACHE_LINE 64
#define DEEP_RANK 3
#define LARGEST_RANK (RT_RESERVE_RANK - 1)

// `gap` bytes at the top stay unused.
static Segment *map_segment(unsigned rank, size_t gap) {
    StackMemory memory;
    if (!rt_map_stack(&memory, rt_rank_size(rank))) return NULL;
    Segment *segment = (Segment *)(memory.bottom + memory.size - gap) - 1;
    *segment = (Segment){.memory = memory, .rank = (uint8_t)rank};
    return segment;
}

// A segment that had to be mapped for a coroutine, which may become garbage, brings the next
// collection nearer. One that is reused does not, or calls across a boundary would.
static Segment *spare_or_new(unsigned rank) {
    Segment *segment = rt_take_spare(rank);
    if (segment != NULL || (segment = map_segment(rank, 0)) == NULL) return segment;
    segment->is_counted = rt->running->home != NULL;
    if (segment->is_counted) rt_count_bytes((int64_t)segment->memory.size);
    return segment;
}

// A spare settles it, so that calls back and forth across the boundary do not each walk the stack.
static bool may_have_another_largest(const StackPool *pool) {
    return !rt_recurses_through_c() && (pool->spares[LARGEST_RANK] != NULL || rt_deserves_more_stack());
}

// A deep stack maps the reserve in advance, so that recursion which runs out of address space, as in
// many nested coroutines, still ends in a stack overflow.
Segment *rt_find_segment(unsigned rank) {
    StackPool *pool = &rt->control->stacks;
    if (rank > RT_RESERVE_RANK) rt_handler_error();
    if (rank == RT_RESERVE_RANK && may_have_another_largest(pool)) rank = LARGEST_RANK;
    Segment *segment;
    if (rank == RT_MAIN_RANK && rt->running->segment == NULL) {
        segment = pool->first = pool->first != NULL ? pool->first : map_segment(rank, 0);
    } else {
        if (rank >= DEEP_RANK && pool->spares[RT_RESERVE_RANK] == NULL)
            pool->spares[RT_RESERVE_RANK] = map_segment(RT_RESERVE_RANK, 0);
        if ((segment = spare_or_new(rank)) == NULL) segment = rt_take_spare(RT_RESERVE_RANK);
    }
    if (segment == NULL) rt_out_of_memory();
    return segment;
}

static void pop_segments(Coroutine *coroutine, const Segment *last) {
    StackPool *pool = &rt->control->stacks;
    while (coroutine->segment != last) {
        Segment *segment = coroutine->segment;
        coroutine->segment = segment->previous;
        if (segment->is_counted) rt_count_bytes(-(int64_t)segment->memory.size);
        segment->is_counted = false;
        if (segment == pool->first) continue;
        if (pool->spares[segment->rank] == NULL)
            pool->spares[segment->rank] = segment;
        else
            rt_unmap_stack(segment->memory);
    }
}

void rt_return_to_segment(Segment *segment) {
    Coroutine *running = rt->running;
    bool has_overflowed = running->segment->rank == RT_RESERVE_RANK;
    pop_segments(running, segment);
    rt_use_segment(running, segment);
    if (has_overflowed) rt_trim_stacks(false);
}

// Homes start at different offsets, or their busy tops would compete for the same cache sets.
static Segment *new_home(StackPool *pool) {
    if (pool->home_count == RT_MAX_HOMES) return NULL;
    Segment *home = map_segment(0, (size_t)pool->home_count * 7 % 48 * CACHE_LINE);
    if (home != NULL) pool->homes[pool->home_count++] = home;
    return home;
}

// Sharing with an active coroutine would cost an eviction at each switch between the two.
static Segment *shared_home(StackPool *pool) {
    if (pool->scratch == NULL) pool->scratch = map_segment(0, 0);
    if (pool->scratch == NULL) return NULL;
    Segment *home = NULL;
    for (uint32_t tried = 0; tried < pool->home_count; tried++) {
        home = pool->homes[pool->next_shared++ % pool->home_count];
        if (home->occupant == NULL || home->occupant->status != COROUTINE_ACTIVE) break;
    }
    return home;
}

bool rt_assign_home(Coroutine *coroutine) {
    StackPool *pool = &rt->control->stacks;
    Segment *home = pool->free_homes;
    if (RT_LIKELY(home != NULL))
        pool->free_homes = home->previous;
    else if ((home = new_home(pool)) == NULL && (home = shared_home(pool)) == NULL)
        return false;
    home->users++;
    if (home->occupant == NULL) home->occupant = coroutine;
    coroutine->home = coroutine->segment = home;
    coroutine->context = NULL;
    coroutine->stack_limit = rt_segment_limit(home);
    return true;
}

void rt_release_stack(Coroutine *coroutine) {
    Segment *home = coroutine->home;
    if (home == NULL) return;
    if (RT_UNLIKELY(coroutine->segment != home)) pop_segments(coroutine, home);
    if (RT_UNLIKELY(coroutine->evicted != NULL)) {
        rt_free(coroutine->evicted, coroutine->evicted_capacity);
        coroutine->evicted = NULL;
        coroutine->evicted_size = coroutine->evicted_capacity = 0;
    }
    coroutine->home = coroutine->segment = NULL;
    if (home->occupant == coroutine) home->occupant = NULL;
    if (--home->users > 0) return;
    StackPool *pool = &rt->control->stacks;
    home->previous = pool->free_homes;
    pool->free_homes = home;
}

static size_t bytes_in_home(const Coroutine *coroutine) {
    const Segment *home = coroutine->home, *second = coroutine->segment;
    if (second == home) return (size_t)((char *)home - (char *)coroutine->context) + RT_CONTEXT_SLACK;
    while (second->previous != home) second = second->previous;
    return (size_t)((char *)home - (char *)second->caller) + RT_CONTEXT_SLACK;
}

static void evict(Coroutine *coroutine) {
    size_t size = bytes_in_home(coroutine);
    if (size > coroutine->evicted_capacity) {
        rt_free(coroutine->evicted, coroutine->evicted_capacity);
        coroutine->evicted = rt_allocate_small(size);
        coroutine->evicted_capacity = (uint32_t)size;
    }
    coroutine->evicted_size = (uint32_t)size;
    char *start = (char *)coroutine->home - size;
    rt_note_stack_unframed(start, size);
    memcpy(coroutine->evicted, start, size);
}

void rt_occupy_home(Coroutine *coroutine) {
    Segment *home = coroutine->home;
    if (home->occupant != NULL && home->occupant->context != NULL) evict(home->occupant);
    home->occupant = coroutine;
    char *start = (char *)home - coroutine->evicted_size;
    rt_note_frames_dead(home, home);
    rt_note_stack_overwrite(&home->memory, start, coroutine->evicted_size);
    if (coroutine->evicted != NULL) memcpy(start, coroutine->evicted, coroutine->evicted_size);
}

void rt_trim_stacks(bool is_closing) {
    StackPool *pool = &rt->control->stacks;
    for (unsigned rank = 1; rank <= RT_RESERVE_RANK; rank++) {
        if (pool->spares[rank] != NULL) rt_unmap_stack(pool->spares[rank]->memory);
        pool->spares[rank] = NULL;
    }
    if (!is_closing) return;
    while (pool->home_count > 0) rt_unmap_stack(pool->homes[--pool->home_count]->memory);
    if (pool->first != NULL) rt_unmap_stack(pool->first->memory);
    if (pool->scratch != NULL) rt_unmap_stack(pool->scratch->memory);
}
