// Phase 2 of a collection: trial deletion, after Christopher, "Reference count garbage collection" (1984).
//
//   for each member: for each object it refers to: count--
//   for each member with count > 0: rescue it
//   rescue(member): for each object it refers to: count++, and rescue it if it is a doomed member
//   free the doomed, and destroy any other object that is left with no count
//
// Garbage is read only once, since the subtraction has already released what it refers to.
#include "collector_internal.h"

#define MEMBER_WORK 16
#define LEAST_BATCH 256

static RT_NOINLINE bool make_room(Collector *collector) {
    size_t count = collector->members.count + 1;
    return rt_reserve_objects(&collector->stack, count) && rt_reserve_objects(&collector->members, count);
}

RT_INLINE bool add_member(Collector *collector, Object *object) {
    ObjectList *members = &collector->members;
    if (RT_UNLIKELY(members->count == members->capacity) && !make_room(collector)) return false;
    rt_prefetch_body(object);
    members->objects[members->count++] = object;
    collector->retried += (object->marks & MARK_EPOCH) == collector->epoch;
    object->marks |= MARK_MEMBER | MARK_DOOMED;
    return true;
}

bool rt_add_member(Collector *collector, Object *object) { return add_member(collector, object); }

RT_INLINE void subtract(Value reference, void *context) {
    if (!rt_is_counted(reference)) return;
    Collector *collector = context;
    Object *object = reference.as.object;
    RT_ASSERT(object->count > 0); // or it has fewer counts than references
    object->count--;
    if (object->marks & MARK_MEMBER) return;
    if (reference.tag != TAG_STRING && !rt_is_proven(collector, object) && add_member(collector, object))
        return;
    if (object->count == 0 && !rt_push_object(&collector->orphans, object))
        collector->has_lost_orphans = true;
}

void rt_subtract_members(Collector *collector) {
    collector->has_lost_orphans = false;
    for (size_t i = 0; i < collector->members.count; i++)
        rt_visit_references(collector->members.objects[i], subtract, collector);
}

RT_INLINE void rescue(Collector *collector, Object *object) {
    rt_prove(collector, object);
    object->marks |= MARK_SUSPECT;
    RT_ASSERT(collector->stack.count < collector->stack.capacity);
    collector->stack.objects[collector->stack.count++] = object;
}

RT_INLINE void restore(Value reference, void *context) {
    if (!rt_is_counted(reference)) return;
    reference.as.object->count++;
    if (reference.as.object->marks & MARK_DOOMED) rescue(context, reference.as.object);
}

static void rescue_survivors(Collector *collector) {
    for (size_t i = 0; i < collector->members.count; i++) {
        Object *member = collector->members.objects[i];
        if ((member->count == 0 && !collector->has_lost_orphans) || !(member->marks & MARK_DOOMED)) continue;
        for (rescue(collector, member); collector->stack.count > 0;) {
            Object *object = collector->stack.objects[--collector->stack.count];
            if (rt_weakness(object) != 0) rt_list_object(&collector->weak, object);
            rt_visit_references(object, restore, collector);
        }
    }
}

static void ignore(Value reference, void *context) { (void)reference, (void)context; }

static void free_doomed(ObjectList *members) {
    for (size_t i = 0; i < members->count; i++) {
        Object *member = members->objects[i];
        if (!(member->marks & MARK_DOOMED)) continue;
        if (RT_UNLIKELY(member->kind == KIND_COROUTINE))
            rt_coroutine_clear((Coroutine *)member, ignore, NULL);
        RT_TALLY(collected);
        rt_free_shell(member);
    }
    members->count = 0;
}

// Those that were restored are dropped first, since destroying the others may free them.
static void destroy_orphans(ObjectList *orphans) {
    size_t count = 0;
    for (size_t i = 0; i < orphans->count; i++)
        if (orphans->objects[i]->count == 0) orphans->objects[count++] = orphans->objects[i];
    orphans->count = 0;
    while (count > 0) rt_destroy(orphans->objects[--count]);
}

size_t rt_run_trial(Collector *collector) {
    uint64_t freed_before = rt->freed_bytes;
    rt_subtract_members(collector);
    size_t member_count = collector->members.count;
    rescue_survivors(collector);
    if (RT_UNLIKELY(collector->has_lost_orphans)) destroy_orphans(&collector->members);
    free_doomed(&collector->members);
    destroy_orphans(&collector->orphans);
    size_t freed = (size_t)(rt->freed_bytes - freed_before);
    collector->collected_bytes += freed;
    if (!collector->is_closing) rt_sort_blocks(freed);
    return member_count;
}

// Suspects are tried again with whatever reaches them. A batch is at least as large as the
// previous one's repeated work, so that the total stays linear.
bool rt_try_some(Collector *collector, int64_t *budget) {
    bool has_more = true;
    while (has_more && *budget > 0) {
        size_t batch = collector->retried > LEAST_BATCH ? collector->retried : LEAST_BATCH;
        BlockRun run;
        while (collector->members.count < batch && (*budget > 0 || batch > LEAST_BATCH) &&
               (has_more = rt_next_run(&run))) {
            for (char *block = run.start; block < run.end; block += run.stride, *budget -= 2) {
                Object *object = (Object *)block;
                if (object->count != 0 && (object->marks & MARK_EPOCH) != collector->epoch &&
                    !add_member(collector, object))
                    rt_prove(collector, object);
            }
        }
        collector->retried = 0;
        *budget -= (int64_t)rt_run_trial(collector) * MEMBER_WORK;
    }
    return !has_more;
}
