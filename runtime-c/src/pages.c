// Pages of small blocks.
//
// Freeing a block only pushes it on the list of its class. When the heap is about to grow although
// much of it is on those lists, some blocks are sorted back into their pages, and a page that
// turns out to be wholly free can serve any class.
#include <stdlib.h>
#include <sys/mman.h>

#include "heap_internal.h"

#define SMALLEST_CHUNK ((size_t)256 << 10)
#define LARGEST_CHUNK ((size_t)2 << 20)
#define SYSTEM_PAGE_SIZE 4096 // where it is larger, some advice is refused
#define SORT_BATCH 2048       // blocks; more than a page holds
#define LEAST_SLACK ((size_t)64 << 10)
#define MOST_SLACK ((size_t)1 << 20)

static Page *page_of(void *block) { return (Page *)((uintptr_t)block & ~(uintptr_t)(RT_PAGE_SIZE - 1)); }

static void link_page(Page **list, Page *page) {
    page->previous = NULL;
    page->next = *list;
    if (*list != NULL) (*list)->previous = page;
    *list = page;
}

static void unlink_page(Page **list, Page *page) {
    if (page->next != NULL) page->next->previous = page->previous;
    *(page->previous != NULL ? &page->previous->next : list) = page->next;
}

// Returns what is left of the budget.
static size_t sort_class(Heap *heap, unsigned size_class, size_t budget) {
    FreeBlock *block = rt->free_blocks[size_class];
    for (; block != NULL && budget > 0; budget--) {
        FreeBlock *next = block->next;
        Page *page = page_of(block);
        if (page->sorted_count++ == 0) link_page(&heap->sorted_pages[size_class], page);
        block->next = page->sorted;
        page->sorted = block;
        heap->page_bytes -= rt_class_size(size_class);
        if (page->sorted_count == page->block_count) {
            unlink_page(&heap->sorted_pages[size_class], page);
            page->size_class = 0;
            link_page(&heap->empty_pages, page);
        }
        block = next;
    }
    rt->free_blocks[size_class] = block;
    return budget;
}

static void sort_blocks(Heap *heap, size_t budget) {
    for (unsigned tried = 0; tried < RT_CLASS_COUNT; tried++) {
        budget = sort_class(heap, heap->class_to_sort, budget);
        if (budget == 0) return;
        heap->class_to_sort = (heap->class_to_sort + 1) % RT_CLASS_COUNT;
    }
}

void rt_sort_blocks(size_t bytes) {
    if (bytes > 0) sort_blocks(rt->heap, bytes / (4 * RT_GRAIN));
}

static bool has_much_unsorted(const Heap *heap) {
    size_t in_use = rt_heap_bytes() - heap->other_bytes;
    return heap->page_bytes > in_use + in_use / 32 + LEAST_SLACK + heap->slack;
}

void rt_prefer_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t offset = (uintptr_t)block % SYSTEM_PAGE_SIZE;
    madvise((char *)block - offset, size + offset, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}

// Aligned so that it can be one huge page.
static char *map_largest_chunk(void) {
    size_t size = LARGEST_CHUNK;
    char *mapped = mmap(NULL, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return NULL;
    size_t before = size - (uintptr_t)mapped % size;
    munmap(mapped, before);
    if (before < size) munmap(mapped + before + size, size - before);
    rt_prefer_huge_pages(mapped + before, size);
    return mapped + before;
}

// A small chunk can reuse what malloc has freed. glibc's aligned_alloc leaves gaps that it cannot fill again.
static Chunk new_chunk(size_t size) {
    char *block = size == LARGEST_CHUNK ? map_largest_chunk() : malloc(size + RT_PAGE_SIZE);
    if (block == NULL) return (Chunk){0};
    char *start = block + (0 - (uintptr_t)block) % RT_PAGE_SIZE;
    return (Chunk){block, start, start, start + size};
}

static void free_chunk(Chunk *chunk) {
    if ((size_t)(chunk->end - chunk->start) == LARGEST_CHUNK)
        munmap(chunk->block, LARGEST_CHUNK);
    else
        free(chunk->block);
    *chunk = (Chunk){0};
}

static bool add_chunk(Heap *heap, size_t size) {
    size_t index = 0;
    while (index < heap->chunk_count && heap->chunks[index].start != NULL) index++;
    if (index == heap->chunk_count) {
        Chunk *chunks = realloc(heap->chunks, (index + 1) * sizeof(Chunk));
        if (chunks == NULL) return false;
        heap->chunks = chunks;
        heap->chunks[heap->chunk_count++] = (Chunk){0};
    }
    heap->chunks[index] = new_chunk(size);
    if (heap->chunks[index].start == NULL) return false;
    heap->newest_chunk = index;
    heap->chunk_bytes += size;
    return true;
}

// Each chunk from malloc loses a page to alignment, and a huge page is in memory whole.
static size_t next_chunk_size(const Heap *heap) {
    if (heap->reserve == NULL || heap->chunk_bytes < 2 * SMALLEST_CHUNK) return SMALLEST_CHUNK;
    return heap->chunk_bytes < 4 * LARGEST_CHUNK ? LARGEST_CHUNK / 2 : LARGEST_CHUNK;
}

static Page *take_empty_page(Heap *heap) {
    if (heap->empty_pages == NULL && has_much_unsorted(heap)) {
        sort_blocks(heap, SORT_BATCH);
        // Classes that keep taking pages from each other are worth some more memory.
        if (heap->slack < MOST_SLACK) heap->slack += RT_PAGE_SIZE / 2;
    }
    Page *page = heap->empty_pages;
    if (page != NULL) {
        unlink_page(&heap->empty_pages, page);
        return page;
    }
    if (heap->chunk_count == 0 ||
        heap->chunks[heap->newest_chunk].used == heap->chunks[heap->newest_chunk].end) {
        if (!add_chunk(heap, next_chunk_size(heap)))
            while (!add_chunk(heap, SMALLEST_CHUNK)) rt_draw_on_reserve();
    }
    Chunk *chunk = &heap->chunks[heap->newest_chunk];
    page = (Page *)chunk->used;
    chunk->used += RT_PAGE_SIZE;
    return page;
}

static FreeBlock *carve_page(Heap *heap, unsigned size_class) {
    size_t size = rt_class_size(size_class);
    Page *page = take_empty_page(heap);
    *page = (Page){.age = heap->age,
                   .size_class = (uint8_t)size_class,
                   .block_count = (uint16_t)((RT_PAGE_SIZE - sizeof(Page)) / size)};
    heap->page_bytes += page->block_count * size;
    char *first = (char *)(page + 1), *last = first + (page->block_count - 1) * size;
    for (char *block = first; block < last; block += size)
        *(FreeBlock *)block = (FreeBlock){.next = (FreeBlock *)(block + size)};
    *(FreeBlock *)last = (FreeBlock){.next = NULL};
    return (FreeBlock *)first;
}

FreeBlock *rt_refill(unsigned size_class) {
    if (rt->credit < 0) rt_consult_collector();
    if (rt->free_blocks[size_class] != NULL) return rt->free_blocks[size_class];
    Heap *heap = rt->heap;
    Page *page = heap->sorted_pages[size_class];
    if (page == NULL) return carve_page(heap, size_class);
    unlink_page(&heap->sorted_pages[size_class], page);
    FreeBlock *blocks = page->sorted;
    heap->page_bytes += page->sorted_count * rt_class_size(size_class);
    page->sorted = NULL;
    page->sorted_count = 0;
    return blocks;
}

static bool is_empty_chunk(const Chunk *chunk) {
    for (char *page = chunk->start; page != chunk->used; page += RT_PAGE_SIZE)
        if (((Page *)page)->size_class != 0) return false;
    return true;
}

void rt_trim_pages(void) {
    Heap *heap = rt->heap;
    if (has_much_unsorted(heap)) sort_blocks(heap, SIZE_MAX);
    if (heap->empty_pages == NULL) return;
    for (Chunk *chunk = heap->chunks; chunk < heap->chunks + heap->chunk_count; chunk++) {
        if (!is_empty_chunk(chunk)) continue;
        for (char *page = chunk->start; page != chunk->used; page += RT_PAGE_SIZE)
            unlink_page(&heap->empty_pages, (Page *)page);
        heap->chunk_bytes -= (size_t)(chunk->end - chunk->start);
        free_chunk(chunk);
    }
}

void rt_free_pages(void) {
    for (size_t i = 0; i < rt->heap->chunk_count; i++) free_chunk(&rt->heap->chunks[i]);
    free(rt->heap->chunks);
}

void rt_start_walk(void) {
    rt->heap->walk_chunk = rt->heap->walk_offset = 0;
    rt->heap->walk_large = rt->heap->large.next;
}

bool rt_next_run(BlockRun *run) {
    Heap *heap = rt->heap;
    for (; heap->walk_chunk < heap->chunk_count; heap->walk_chunk++, heap->walk_offset = 0) {
        const Chunk *chunk = &heap->chunks[heap->walk_chunk];
        while (heap->walk_offset < (size_t)(chunk->used - chunk->start)) {
            Page *page = (Page *)(chunk->start + heap->walk_offset);
            heap->walk_offset += RT_PAGE_SIZE;
            if (page->size_class == 0 || page->size_class > RT_LAST_CLASS || page->age == heap->age) continue;
            run->stride = rt_class_size(page->size_class);
            run->start = (char *)(page + 1);
            run->end = run->start + page->block_count * run->stride;
            return true;
        }
    }
    if (heap->walk_large == &heap->large) return false;
    Object *object = rt_large_object(heap->walk_large);
    heap->walk_large = heap->walk_large->next;
    run->stride = sizeof(Object);
    run->start = (char *)object;
    run->end = run->start + (object->kind == KIND_STRING ? 0 : run->stride);
    return true;
}
