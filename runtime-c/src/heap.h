// Memory: objects, and the raw blocks that they own.
//
// A small block comes from the free list of its size class, which folds to a constant
// where the size is one. Anything larger, and everything in a checked build, is a malloc
// block of its own. Allocation never collects; it only asks for a safepoint.
//
// Nothing here raises. When memory runs out the rt_try_ functions return NULL. The rest fall back
// on a reserve and leave the raising to the next safepoint, so they suit a few kilobytes at most.
#ifndef NEAP_HEAP_H
#define NEAP_HEAP_H

#include "state.h"

#if defined(RT_CHECKED) || defined(RT_STATS)
#define RT_TALLY(fate) (rt->statistics.fate++)
#else
#define RT_TALLY(fate) ((void)0)
#endif

#ifdef RT_CHECKED
#define RT_IS_SMALL(size) ((void)(size), false)
#else
#define RT_IS_SMALL(size) ((size) <= RT_MAX_SMALL)
#endif

// Its count is zero, which tells it from an object.
typedef struct FreeBlock {
    Object header;
    struct FreeBlock *next;
} FreeBlock;

// Raw memory, counted as part of the heap and aligned to RT_GRAIN. It is freed and resized
// with the size that it was asked for. Resizing takes NULL with size 0; on failure the block stays.
RT_ALLOCATES void *rt_allocate_small(size_t size);
RT_ALLOCATES void *rt_try_allocate(size_t size);
RT_ALLOCATES void *rt_try_resize(void *block, size_t size, size_t new_size);
void rt_free(void *block, size_t size);

// Counts memory that was obtained elsewhere, such as a stack; negative when it is given back.
void rt_count_bytes(int64_t size);

size_t rt_heap_bytes(void); // in use

// The slow halves of what follows.
RT_ALLOCATES FreeBlock *rt_refill(unsigned size_class);
RT_ALLOCATES Object *rt_new_large_object(ObjectKind kind, size_t size);
void rt_free_large_object(Object *object);

// An object of any size with a count of 1, aligned for any type if it is large.
RT_ALLOCATES Object *rt_try_new_object(ObjectKind kind, size_t size);

RT_INLINE unsigned rt_size_class(size_t size, bool is_container) {
    unsigned grains = size < sizeof(FreeBlock) ? 2 : (unsigned)(size + RT_GRAIN - 1) / RT_GRAIN;
    return is_container ? grains : grains + RT_LAST_CLASS;
}

RT_INLINE size_t rt_class_size(unsigned size_class) {
    return (size_t)(size_class > RT_LAST_CLASS ? size_class - RT_LAST_CLASS : size_class) * RT_GRAIN;
}

RT_INLINE void *rt_take_block(unsigned size_class, size_t size) {
    FreeBlock *block = rt->free_blocks[size_class];
    rt->credit -= (int64_t)size;
    if (RT_UNLIKELY(rt->credit < 0) || RT_UNLIKELY(block == NULL)) block = rt_refill(size_class);
    RT_COPY(&rt->free_blocks[size_class], &block->next, sizeof(FreeBlock *));
    return block;
}

RT_INLINE void rt_give_block(void *memory, unsigned size_class, size_t size) {
    // The block changes type here, which only a copy of bytes tells the C compiler.
    RT_COPY(&((FreeBlock *)memory)->next, &rt->free_blocks[size_class], sizeof(FreeBlock *));
    rt->free_blocks[size_class] = (FreeBlock *)memory;
    rt->freed_bytes += size;
}

// The result has a count of 1. Whatever the collector looks at must be set before the next safepoint.
RT_INLINE void *rt_new_object(ObjectKind kind, size_t size, uint8_t extra) {
    Object *object;
    if (RT_IS_SMALL(size)) {
        unsigned size_class = rt_size_class(size, kind != KIND_STRING);
        object = (Object *)rt_take_block(size_class, rt_class_size(size_class));
        Object header = {1, (uint8_t)kind, (uint8_t)size_class, 0, extra};
        RT_COPY(object, &header, sizeof header);
        RT_TALLY(allocated);
    } else {
        object = rt_new_large_object(kind, size);
        object->extra = extra;
    }
    return object;
}

// Frees the memory of an object, other than a string, whose count is zero.
RT_INLINE void rt_free_object(Object *object) {
    unsigned size_class = object->size_class;
    if (RT_LIKELY(size_class != 0)) {
        RT_TALLY(freed);
        rt_give_block(object, size_class, (size_t)size_class * RT_GRAIN);
    } else {
        rt_free_large_object(object);
    }
}

// Twins of rt_retain and rt_release for code that should be compact.
void rt_retain_cold(Borrowed value);
void rt_release_cold(Owned value);

// The captures are not initialised. Their number is kept in header.extra, so `info` is not
// read when the closure is freed, and may belong to one of the captures.
RT_ALLOCATES RT_INLINE Closure *rt_new_closure(const FunctionInfo *info, Thunk code, int capture_count) {
    size_t size = sizeof(Closure) + (size_t)capture_count * sizeof(Value);
    Closure *closure = (Closure *)rt_new_object(KIND_FUNCTION, size, (uint8_t)capture_count);
    closure->code = code;
    closure->info = info;
    return closure;
}

RT_ALLOCATES RT_INLINE Cell *rt_new_cell(Owned value) {
    Cell *cell = (Cell *)rt_new_object(KIND_CELL, sizeof(Cell), 0);
    rt_put(&cell->value, value);
    return cell;
}

// The items are not initialised. More than 255 of them call for rt_try_new_pack.
RT_ALLOCATES RT_INLINE Pack *rt_new_pack(int64_t count) {
    Pack *pack = (Pack *)rt_new_object(KIND_PACK, sizeof(Pack) + (size_t)count * sizeof(Value), 0);
    pack->count = count;
    return pack;
}

RT_ALLOCATES Pack *rt_try_new_pack(int64_t count);

// Frees a pack whose items were moved out.
RT_INLINE void rt_free_pack(Pack *pack) {
    pack->header.count = 0;
    rt_free_object(&pack->header);
}

RT_INLINE void rt_note_stack_object(void) { RT_TALLY(on_stack); }

#endif
