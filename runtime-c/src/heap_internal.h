// What the heap, the collector and the objects' own code share. Generated code never sees it.
//
// Small blocks are carved from aligned pages, one size class to a page, and pages from chunks.
// A large object follows a Large record. The collector finds objects by walking both.
#ifndef NEAP_HEAP_INTERNAL_H
#define NEAP_HEAP_INTERNAL_H

#include "heap.h"

#define RT_PAGE_SIZE ((size_t)4096)

typedef struct Page {
    struct Page *next, *previous; // among the empty pages, or those of its class with sorted blocks
    FreeBlock *sorted;            // free blocks that were taken off their class's list
    uint32_t age;                 // the heap's, when it was carved
    uint16_t sorted_count, block_count;
    uint8_t size_class; // 0 while the page is empty
} Page;

// Its pages from `start` to `used` have a Page header. All NULL once it has been given back.
typedef struct Chunk {
    char *block, *start, *used, *end;
} Chunk;

typedef struct Large {
    _Alignas(16) struct Large *next;
    struct Large *previous;
    size_t size; // of the object
#ifdef RT_CHECKED
    const char *source;
    uint32_t line;
#endif
} Large;

typedef struct Heap {
    uint64_t granted;   // all credit ever given, so that granted - rt->credit was allocated
    size_t other_bytes; // in use outside pages
    size_t page_bytes;  // in the blocks of pages that have a class, less the sorted ones

    Chunk *chunks;
    size_t chunk_count, newest_chunk, chunk_bytes;
    Page *empty_pages;
    Page *sorted_pages[RT_CLASS_COUNT];
    unsigned class_to_sort;
    size_t slack; // more bytes that may lie free before sorting is worth while

    Large large; // heads a ring of the large objects

    uint32_t age; // how many collections have started

    // Where the collector's walk has got to.
    size_t walk_chunk, walk_offset;
    Large *walk_large;

    void *reserve;
    size_t bytes_when_full, footprint_when_full; // when memory last ran out
    bool has_failed;                             // the system has refused memory since the last safepoint

#ifdef RT_CHECKED
    uint64_t allocations, failing_allocation; // counted from 1
    struct SourceName *sources;
#endif
} Heap;

RT_INLINE Large *rt_large_of(Object *object) { return (Large *)object - 1; }
RT_INLINE Object *rt_large_object(Large *large) { return (Object *)(large + 1); }
RT_INLINE uint64_t rt_allocated_bytes(void) { return rt->heap->granted - (uint64_t)rt->credit; }

void rt_open_heap(void);
void rt_close_heap(void);
void rt_set_credit(int64_t credit);

// Prints "not enough memory", and exits.
RT_NORETURN RT_COLD void rt_give_up(void);

void rt_take_reserve(Heap *heap);
void rt_note_failure(Heap *heap); // makes the next safepoint collect

// Gives up the reserve so that a failed allocation can be tried again, or exits if it is gone.
RT_COLD void rt_draw_on_reserve(void);

// For a safepoint. If memory has been short it collects, and raises unless that has made room.
RT_RUNS_LUA void rt_recover_memory(void);

// Zeroed memory from the C library, not counted, with the reserve to fall back on.
void *rt_system_memory(size_t size);

// Like rt_try_allocate, for the object of a long string. It may move.
Object *rt_try_resize_large_object(Object *object, size_t size);

bool rt_reserve_objects(ObjectList *list, size_t capacity);

// False if memory ran out.
RT_INLINE bool rt_push_object(ObjectList *list, Object *object) {
    if (RT_UNLIKELY(list->count == list->capacity) && !rt_reserve_objects(list, list->count + 1))
        return false;
    list->objects[list->count++] = object;
    return true;
}

// Returns about so many bytes of free blocks to their pages, so that objects that are made together
// will lie together again.
void rt_sort_blocks(size_t bytes);

// Advises the system that all of a block is about to be used.
void rt_prefer_huge_pages(void *block, size_t size);

// Gives wholly free chunks back to the system. Takes time in proportion to the free blocks.
void rt_trim_pages(void);
void rt_free_pages(void);

// Blocks that may be containers, as opposed to strings. Those whose count is zero are free.
typedef struct BlockRun {
    char *start, *end;
    size_t stride;
} BlockRun;

// A walk meets every container that lives from the heap's last change of age to the walk's end. It may
// be paused between runs.
void rt_start_walk(void);
bool rt_next_run(BlockRun *run);

// Called when the credit is used up, to set more.
void rt_consult_collector(void);
void rt_open_collector(void);
void rt_close_collector(void);

// Tells the collector of an object's new metatable, or of a metatable's new __mode.
void rt_register_finalizer(Object *object);
void rt_note_weak_table(void);

RT_INLINE size_t rt_string_size(size_t length) { return offsetof(String, bytes) + length + 1; }

// The one string in the set with these bytes, whatever their length.
RT_ALLOCATES OwnedString rt_intern(const char *bytes, size_t length);

void rt_open_strings(void);
void rt_free_string(String *string);
void rt_shrink_strings(void);
void rt_close_strings(void);

// Checks and reports; see checked.c.
void rt_print_statistics(void);
#ifdef RT_CHECKED
void rt_note_origin(Large *large);
bool rt_report_leaks(void);
#endif

#endif
