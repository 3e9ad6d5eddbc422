// What happens when memory runs out.
//
// Code that cannot raise must not see an allocation fail. So the heap holds a reserve, which it frees to let
// that allocation succeed, and the next safepoint raises instead. It is taken again once there is room.
#include <stdio.h>
#include <stdlib.h>

#include "collector.h"
#include "error.h"
#include "heap_internal.h"

#define RESERVE_SIZE ((size_t)2 << 20) // never touched, so it costs only address space

void rt_give_up(void) {
    fputs("lua: not enough memory\n", stderr);
    exit(EXIT_FAILURE);
}

void rt_take_reserve(Heap *heap) { heap->reserve = malloc(RESERVE_SIZE); }

static size_t footprint(const Heap *heap) { return heap->chunk_bytes + heap->other_bytes; }

void rt_note_failure(Heap *heap) {
    heap->has_failed = true;
    rt_request_safepoint();
}

static void note_full(Heap *heap) {
    heap->bytes_when_full = rt_heap_bytes();
    heap->footprint_when_full = footprint(heap);
    rt->memory_ran_out = true;
    rt_note_failure(heap);
    rt_set_credit(0);
}

void rt_draw_on_reserve(void) {
    Heap *heap = rt->heap;
    if (heap->reserve == NULL) rt_give_up();
    free(heap->reserve);
    heap->reserve = NULL;
    note_full(heap);
}

static bool has_much_been_freed(const Heap *heap) {
    return rt_heap_bytes() + 2 * RESERVE_SIZE + heap->bytes_when_full / 16 < heap->bytes_when_full;
}

// While the reserve is out, each part of it that the program uses up is another error.
void rt_recover_memory(void) {
    Heap *heap = rt->heap;
    if (heap->reserve == NULL && footprint(heap) > heap->footprint_when_full + RESERVE_SIZE / 8)
        note_full(heap);
    bool must_raise = rt->memory_ran_out;
    rt->memory_ran_out = false;
    if (heap->has_failed) {
        heap->has_failed = false;
        rt_collect();
    }
    if (heap->reserve == NULL && has_much_been_freed(heap)) {
        must_raise = false;
        heap->bytes_when_full = rt_heap_bytes();
        rt_trim_pages();
        rt_take_reserve(heap);
    }
    if (!must_raise) return;
    rt_note_failure(heap); // so that what the error drops is collected at once
    rt_out_of_memory();
}
