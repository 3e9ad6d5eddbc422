// Raw memory, large objects, and the count of bytes.
#include <stdlib.h>
#include <string.h>

#include "heap_internal.h"

#define HUGE_BLOCK ((size_t)4 << 20)
#define MAX_BLOCK ((size_t)PTRDIFF_MAX / 2)

void rt_open_heap(void) {
    Heap *heap = rt->heap = calloc(1, sizeof(Heap));
    if (heap == NULL) rt_give_up();
    heap->large.next = heap->large.previous = heap->walk_large = &heap->large;
    rt_take_reserve(heap);
    if (!rt_reserve_objects(&rt->deferred, 1)) rt_give_up();
#ifdef RT_CHECKED
    const char *ordinal = getenv("NEAP_FAIL_ALLOCATION");
    if (ordinal != NULL) heap->failing_allocation = strtoull(ordinal, NULL, 10);
#endif
}

void rt_close_heap(void) {
#ifndef RT_CHECKED
    for (Large *large = rt->heap->large.next, *next; large != &rt->heap->large; large = next) {
        next = large->next;
        free(large);
    }
#endif
    rt_free_pages();
    free(rt->deferred.objects);
    free(rt->heap->reserve);
    free(rt->heap);
}

void *rt_system_memory(size_t size) {
    void *memory;
    while ((memory = calloc(1, size)) == NULL) rt_draw_on_reserve();
    return memory;
}

bool rt_reserve_objects(ObjectList *list, size_t capacity) {
    if (capacity <= list->capacity) return true;
    capacity += capacity / 2 + 64;
    Object **objects = realloc(list->objects, capacity * sizeof(Object *));
    if (objects == NULL) return false;
    list->objects = objects;
    list->capacity = capacity;
    return true;
}

size_t rt_heap_bytes(void) { return (size_t)(rt_allocated_bytes() - rt->freed_bytes); }

void rt_set_credit(int64_t credit) {
    rt->heap->granted += (uint64_t)credit - (uint64_t)rt->credit;
    rt->credit = credit;
}

void rt_count_bytes(int64_t size) {
    rt->heap->other_bytes += (size_t)size;
    if (size < 0)
        rt->freed_bytes += (uint64_t)-size;
    else if ((rt->credit -= size) < 0)
        rt_consult_collector();
}

static void *resize_outside_pages(void *block, size_t size, size_t new_size) {
    if (new_size > MAX_BLOCK) return NULL;
#ifdef RT_CHECKED
    if (++rt->heap->allocations == rt->heap->failing_allocation) return NULL;
#endif
    size_t asked = new_size > 0 ? new_size : 1;
    void *moved = block == NULL ? malloc(asked) : realloc(block, asked);
    if (moved == NULL) {
        rt_trim_pages();
        moved = realloc(block, asked);
    }
    if (moved == NULL) {
        rt_note_failure(rt->heap);
        return NULL;
    }
    if (new_size >= HUGE_BLOCK) rt_prefer_huge_pages(moved, new_size);
    rt_count_bytes((int64_t)new_size - (int64_t)size);
    return moved;
}

static void free_outside_pages(void *block, size_t size) {
#ifdef RT_CHECKED
    memset(block, 0xdb, size);
    __asm__ volatile("" : : "r"(block) : "memory"); // or the compiler drops the poison
#endif
    free(block);
    rt_count_bytes(-(int64_t)size);
}

void *rt_try_allocate(size_t size) {
    if (!RT_IS_SMALL(size)) return resize_outside_pages(NULL, 0, size);
    unsigned size_class = rt_size_class(size, false);
    return rt_take_block(size_class, rt_class_size(size_class));
}

void *rt_allocate_small(size_t size) {
    void *block;
    while ((block = rt_try_allocate(size)) == NULL) rt_draw_on_reserve();
    return block;
}

void rt_free(void *block, size_t size) {
    if (block == NULL) return;
    if (RT_IS_SMALL(size)) {
        unsigned size_class = rt_size_class(size, false);
        rt_give_block(block, size_class, rt_class_size(size_class));
    } else {
        free_outside_pages(block, size);
    }
}

void *rt_try_resize(void *block, size_t size, size_t new_size) {
    if (!RT_IS_SMALL(size) && !RT_IS_SMALL(new_size)) return resize_outside_pages(block, size, new_size);
    void *moved = rt_try_allocate(new_size);
    if (moved == NULL || block == NULL) return moved;
    memcpy(moved, block, size < new_size ? size : new_size);
    rt_free(block, size);
    return moved;
}

static Object *link_large(Large *large, size_t size) {
    large->size = size;
    large->previous->next = large->next->previous = large;
    return rt_large_object(large);
}

Object *rt_try_new_object(ObjectKind kind, size_t size) {
    if (RT_IS_SMALL(size)) return rt_new_object(kind, size, 0);
    Large *large = size > MAX_BLOCK ? NULL : resize_outside_pages(NULL, 0, sizeof(Large) + size);
    if (large == NULL) return NULL;
    large->previous = &rt->heap->large;
    large->next = rt->heap->large.next;
#ifdef RT_CHECKED
    rt_note_origin(large);
#endif
    RT_TALLY(allocated);
    Object *object = link_large(large, size);
    *object = (Object){.count = 1, .kind = (uint8_t)kind};
    return object;
}

Object *rt_new_large_object(ObjectKind kind, size_t size) {
    Object *object;
    while ((object = rt_try_new_object(kind, size)) == NULL) rt_draw_on_reserve();
    return object;
}

static void step_walk_past(Large *large) {
    if (rt->heap->walk_large == large) rt->heap->walk_large = large->next;
}

Object *rt_try_resize_large_object(Object *object, size_t size) {
    Large *large = rt_large_of(object);
    step_walk_past(large);
    large = resize_outside_pages(large, sizeof(Large) + large->size, sizeof(Large) + size);
    return large == NULL ? NULL : link_large(large, size);
}

void rt_free_large_object(Object *object) {
    Large *large = rt_large_of(object);
    step_walk_past(large);
    large->previous->next = large->next;
    large->next->previous = large->previous;
    RT_TALLY(freed);
    free_outside_pages(large, sizeof(Large) + large->size);
}

Pack *rt_try_new_pack(int64_t count) {
    if ((uint64_t)count > MAX_BLOCK / sizeof(Value)) return NULL;
    Pack *pack = (Pack *)rt_try_new_object(KIND_PACK, sizeof(Pack) + (size_t)count * sizeof(Value));
    if (pack != NULL) pack->count = count;
    return pack;
}

void rt_retain_cold(Borrowed value) { rt_retain(value); }
void rt_release_cold(Owned value) { rt_release(value); }
