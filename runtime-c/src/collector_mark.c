// Phase 1 of a collection: marking what the roots reach.
//
//   mark(object): unless it is proven: prove it, and mark each object that it refers to strongly
//
// The recursion is a list of grey objects here. The program runs between steps, so the list holds counts.
#include "collector_internal.h"

#define WIDE 256 // a table with more items or entries is scanned this many at a time
#define OBJECT_WORK 8

// An object that does not fit in the list is left to the trials.
RT_INLINE void mark(Value reference, void *context) {
    Collector *collector = context;
    if (!rt_is_container(reference) || rt_is_proven(collector, reference.as.object)) return;
    rt_prefetch_body(reference.as.object);
    if (rt_list_object(&collector->grey, reference.as.object)) rt_prove(collector, reference.as.object);
}

static void mark_table(Collector *collector, Table *table) {
    if (table != NULL) mark(rt_table(table), collector);
}

static void mark_roots(Collector *collector) {
    mark_table(collector, rt->globals);
    mark_table(collector, rt->registry);
    for (int type = 0; type < TYPE_COUNT; type++) mark_table(collector, rt->metatables[type]);
    rt_visit_values(rt->program->statics, rt->program->static_count, mark, collector);
    rt_visit_stacks(mark, collector);
}

void rt_start_marking(Collector *collector) {
    collector->has_rescanned_roots = false;
    mark_roots(collector);
}

static bool is_wide(const Object *object) {
    const Table *table = (const Table *)object;
    return object->kind == KIND_TABLE &&
           (table->length > WIDE || (rt_is_dictionary(table) && table->dictionary->count > WIDE));
}

static void scan_part(Collector *collector) {
    Table *table = collector->scanning;
    unsigned weakness = rt_weakness(&table->header);
    int64_t position = collector->scanned;
    if (position < table->length) {
        size_t count = table->length - position < WIDE ? (size_t)(table->length - position) : WIDE;
        if (!(weakness & WEAK_VALUES)) rt_visit_values(table->items + position, count, mark, collector);
        collector->scanned += (int64_t)count;
        return;
    }
    Value key, value;
    for (int left = WIDE; left > 0 && (position = rt_table_next_entry(table, position, &key, &value)) >= 0;
         left--) {
        if (!(weakness & WEAK_KEYS)) mark(key, collector);
        if (!(weakness & WEAK_VALUES) && (!rt_is_container(key) || rt_is_proven(collector, key.as.object)))
            mark(value, collector);
    }
    collector->scanned = position;
    if (position >= 0) return;
    collector->scanning = NULL;
    rt_release_object(table);
}

// Takes over the list's count. Returns the work done.
RT_INLINE int64_t scan(Collector *collector, Object *object) {
    int64_t work = OBJECT_WORK;
    if (RT_UNLIKELY(rt_weakness(object) != 0 ? rt_list_object(&collector->weak, object) : is_wide(object))) {
        mark_table(collector, ((Table *)object)->metatable);
        if (rt_push_object(&collector->wide, object)) return work;
    }
    if (object->count > 1) {
        if (object->kind == KIND_TABLE) work += ((Table *)object)->length + ((Table *)object)->slot_room;
        rt_visit_references(object, mark, collector);
    }
    rt_release_object(object);
    return work;
}

bool rt_mark_some(Collector *collector, int64_t *budget) {
    while (*budget > 0) {
        if (RT_LIKELY(collector->grey.count > 0)) {
            *budget -= scan(collector, collector->grey.objects[--collector->grey.count]);
        } else if (collector->scanning != NULL) {
            scan_part(collector);
            *budget -= WIDE;
        } else if (collector->wide.count > 0) {
            collector->scanning = (Table *)collector->wide.objects[--collector->wide.count];
            collector->scanned = 0;
        } else if (!collector->has_rescanned_roots) {
            collector->has_rescanned_roots = true;
            mark_roots(collector);
        } else {
            return true;
        }
    }
    return false;
}
