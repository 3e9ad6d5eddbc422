// Phase 2 of a collection: trial deletion, after Christopher, "Reference count garbage collection" (1984).
//
//   for each member: for each member it refers to: count--
//   for each member with count > 0: rescue it
//   rescue(member): for each member it refers to: count++, and rescue it if still doomed
//   free the doomed
#include "collector_internal.h"

#define MEMBER_WORK 24

static RT_NOINLINE bool make_room(Collector *collector) {
    size_t count = collector->members.count + 1;
    collector->is_trial_full = collector->is_trial_full || !rt_reserve_objects(&collector->stack, count) ||
                               !rt_reserve_objects(&collector->members, count);
    return !collector->is_trial_full;
}

// Once one object has been refused all are, so a reference is subtracted exactly if both its ends are
// members.
RT_INLINE bool add_member(Collector *collector, Object *object) {
    ObjectList *members = &collector->members;
    if (RT_UNLIKELY(members->count == members->capacity) && !make_room(collector)) return false;
    members->objects[members->count++] = object;
    collector->retried += (object->marks & MARK_EPOCH) == collector->epoch;
    object->marks |= MARK_MEMBER | MARK_DOOMED;
    return true;
}

bool rt_add_member(Collector *collector, Object *object) { return add_member(collector, object); }

RT_INLINE void subtract(Value reference, void *context) {
    if (!rt_is_container(reference)) return;
    Object *object = reference.as.object;
    if ((object->marks & MARK_MEMBER) || (!rt_is_proven(context, object) && add_member(context, object)))
        object->count--;
}

void rt_subtract_members(Collector *collector) {
    for (size_t i = 0; i < collector->members.count; i++)
        rt_visit_references(collector->members.objects[i], false, subtract, collector);
}

// A survivor gets an extra count, so that it outlasts the release of the garbage's references.
RT_INLINE void rescue(Collector *collector, Object *object) {
    object->marks &= (uint8_t)~MARK_DOOMED;
    object->count++;
    collector->stack.objects[collector->stack.count++] = object;
}

RT_INLINE void restore(Value reference, void *context) {
    if (!rt_is_container(reference) || !(reference.as.object->marks & MARK_MEMBER)) return;
    reference.as.object->count++;
    if (reference.as.object->marks & MARK_DOOMED) rescue(context, reference.as.object);
}

static size_t rescue_survivors(Collector *collector) {
    size_t survivors = 0;
    for (size_t i = 0; i < collector->members.count; i++) {
        Object *member = collector->members.objects[i];
        if (member->count == 0 || !(member->marks & MARK_DOOMED)) continue;
        for (rescue(collector, member); collector->stack.count > 0; survivors++) {
            Object *object = collector->stack.objects[--collector->stack.count];
            if (rt_weakness(object) != 0) rt_list_object(&collector->weak, object);
            rt_visit_references(object, false, restore, collector);
        }
    }
    return survivors;
}

// References to members are already gone from their counts.
RT_INLINE void release_outsider(Value reference, void *context) {
    (void)context;
    if (rt_is_counted(reference) && !(reference.as.object->marks & MARK_MEMBER))
        rt_release_object(reference.as.object);
}

void rt_run_trial(Collector *collector) {
    rt_subtract_members(collector);
    Object **first = collector->members.objects;
    size_t count = collector->members.count;
    uint64_t freed_before = rt->freed_bytes;
    if (rescue_survivors(collector) < count)
        for (size_t i = 0; i < count; i++)
            if (first[i]->marks & MARK_DOOMED) rt_visit_references(first[i], true, release_outsider, NULL);
    for (size_t i = 0; i < count; i++) {
        Object *member = first[i];
        if (member->marks & MARK_DOOMED) {
            RT_TALLY(collected);
            rt_free_shell(member);
        } else {
            rt_prove(collector, member);
            member->marks |= MARK_SUSPECT;
            rt_release_object(member);
        }
    }
    collector->collected_bytes += (size_t)(rt->freed_bytes - freed_before);
    collector->members.count = 0;
    collector->is_trial_full = false;
}

#define LEAST_BATCH 1024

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
        *budget -= (int64_t)collector->members.count * MEMBER_WORK;
        rt_run_trial(collector);
    }
    return !has_more;
}
