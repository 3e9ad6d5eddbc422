// Reports on the heap: statistics, and in a checked build the objects that leaked.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "heap_internal.h"

void rt_print_statistics(void) {
#if defined(RT_CHECKED) || defined(RT_STATS)
    const Statistics *objects = &rt->statistics;
    if (getenv("NEAP_STATS") == NULL) return;
    fprintf(stderr,
            "neap: objects: %" PRIu64 " on the stack, %" PRIu64 " on the heap, %" PRIu64
            " freed by counts, %" PRIu64 " freed by the collector\n",
            objects->on_stack, objects->allocated, objects->freed - objects->collected, objects->collected);
#endif
#ifdef RT_CHECKED
    fprintf(stderr, "neap: allocations: %" PRIu64 "\n", rt->heap->allocations);
#endif
}

#ifdef RT_CHECKED

#define LEAKS_SHOWN 20

// A copy of a chunk's name, since a loaded chunk may be freed before what it allocated.
typedef struct SourceName {
    struct SourceName *next;
    char text[64];
} SourceName;

static const char *keep_source(const char *source) {
    if (*source == '@' || *source == '=') source++;
    size_t length = strnlen(source, 4096), room = sizeof((SourceName *)0)->text - 1;
    if (length > room) source += length - room;
    // Only the latest few are searched, so that a program that loads many chunks stays linear.
    SourceName *name = rt->heap->sources;
    for (int tried = 0; name != NULL && tried < 256; name = name->next, tried++)
        if (strncmp(name->text, source, room) == 0) return name->text;
    name = rt_system_memory(sizeof(SourceName));
    memcpy(name->text, source, length < room ? length : room);
    name->next = rt->heap->sources;
    rt->heap->sources = name;
    return name->text;
}

void rt_note_origin(Large *large) {
    large->source = NULL;
    large->line = 0;
    const Frame *frame = rt->frame;
    for (int tried = 0; frame != NULL && tried < 8; frame = frame->caller, tried++) {
        if (frame->map == NULL || frame->site == RT_NO_SITE || frame->map->functions == NULL) continue;
        const Site *site = &frame->map->sites[frame->site];
        const FunctionInfo *function = frame->map->functions[site->function];
        if (function->kind > FUNCTION_MAIN_CHUNK) continue;
        large->source = keep_source(function->source);
        large->line = site->line;
        return;
    }
}

static void report_leak(Large *large) {
    static const char *const kinds[] = {
        [KIND_STRING] = "string",          [KIND_TABLE] = "table",
        [KIND_USERDATA] = "userdata",      [KIND_COROUTINE] = "coroutine",
        [KIND_CELL] = "captured variable", [KIND_PACK] = "list of results",
        [KIND_FUNCTION] = "function",
    };
    const Object *object = rt_large_object(large);
    fprintf(stderr, "neap: leak: %s", kinds[object->kind]);
    if (object->kind == KIND_STRING) fprintf(stderr, " \"%.40s\"", ((const String *)object)->bytes);
    fprintf(stderr, " with count %" PRIu32, object->count);
    if (large->source != NULL) fprintf(stderr, ", allocated at %s:%" PRIu32, large->source, large->line);
    fputc('\n', stderr);
}

bool rt_report_leaks(void) {
    Heap *heap = rt->heap;
    size_t leaks = 0;
    for (Large *large = heap->large.next; large != &heap->large; large = large->next)
        if (leaks++ < LEAKS_SHOWN) report_leak(large);
    if (leaks > 0)
        fprintf(stderr, "neap: leak: %zu objects are alive at exit\n", leaks);
    else if (rt_heap_bytes() != 0)
        fprintf(stderr, "neap: leak: %zd bytes outside objects are in use at exit\n",
                (ptrdiff_t)rt_heap_bytes());
    for (SourceName *name = heap->sources, *next; name != NULL; name = next) {
        next = name->next;
        free(name);
    }
    return leaks == 0 && rt_heap_bytes() == 0;
}

#endif
