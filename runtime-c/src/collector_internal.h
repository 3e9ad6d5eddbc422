// What the phases of a collection share.
//
// A collection has three phases. Only the last must run in one piece.
//
//  1. Marking follows references from the known roots. The program runs in between with no
//     barrier, so marking may miss live objects. It only spares the rest from phase 2.
//  2. Trials take the unmarked objects a batch at a time, with all unmarked objects that they
//     reach, and subtract the references among them. What no remaining count keeps alive is
//     garbage. That holds for any set of objects, which is why nothing depends on the roots.
//  3. A last trial also discounts weak references and the list of finalizers.
#ifndef NEAP_COLLECTOR_INTERNAL_H
#define NEAP_COLLECTOR_INTERNAL_H

#include "references.h"

// Bits of Object.marks.
enum {
    MARK_EPOCH = 3,      // the latest collection to visit the object; 0 if none has
    MARK_SUSPECT = 4,    // it survived a trial, perhaps through garbage that had not been tried yet
    MARK_MEMBER = 8,     // of the trial in progress
    MARK_DOOMED = 16,    // a member that nothing is known to keep alive
    MARK_FINALIZER = 32, // it is in the list of finalizers
};

enum { WEAK_KEYS = 1, WEAK_VALUES = 2 };

typedef enum { PHASE_IDLE, PHASE_MARKING, PHASE_TRYING } Phase;

typedef struct Collector {
    Phase phase;
    uint8_t epoch;

    // Each of these holds a count on its objects.
    ObjectList grey;       // marked, but not yet scanned
    ObjectList wide;       // likewise, tables that are scanned a part at a time
    ObjectList weak;       // the weak tables met so far
    ObjectList finalizers; // oldest first
    ObjectList due;        // whose finalizers are to be called, the last first; never short of room
    Table *scanning;       // a wide table, or NULL
    int64_t scanned;       // how far, as a position
    bool has_rescanned_roots;

    ObjectList members, stack; // of the trial in progress; `stack` has room for every member
    ObjectList orphans;        // not members, but held by nothing else
    bool has_lost_orphans;     // memory ran out, so every member must survive
    size_t retried;            // suspects among the members

    // Pacing.
    size_t threshold, finalizer_threshold;
    uint64_t allocated_at_end, allocated_at_step;
    size_t bytes_at_start, collected_bytes; // of the latest collection
    unsigned fruitless;                     // collections in a row that cleared and finalized nothing
    int pause;
    bool has_weak_tables, is_step_due, is_running, is_finalizing, is_closing;
#ifdef RT_CHECKED
    int64_t stress; // NEAP_STRESS: 1 collects at every safepoint, and more takes a step of that much work
    int64_t stress_steps;
#endif
} Collector;

RT_INLINE bool rt_is_container(Value value) { return rt_is_counted(value) && value.tag != TAG_STRING; }

RT_INLINE bool rt_is_proven(const Collector *collector, const Object *object) {
    return (object->marks & (MARK_EPOCH | MARK_SUSPECT)) == collector->epoch;
}

RT_INLINE void rt_prove(const Collector *collector, Object *object) {
    object->marks = (object->marks & MARK_FINALIZER) | collector->epoch;
}

// For an object that is about to be scanned.
RT_INLINE void rt_prefetch_body(const Object *object) {
#if defined(__GNUC__) && !defined(__TINYC__)
    __builtin_prefetch((const char *)object + 64);
    __builtin_prefetch((const char *)object + 128);
#else
    (void)object;
#endif
}

// Adds an object to a list that holds counts, if there is memory.
RT_INLINE bool rt_list_object(ObjectList *list, Object *object) {
    if (!rt_push_object(list, object)) return false;
    object->count++;
    return true;
}

void rt_release_list(ObjectList *list);

unsigned rt_read_weakness(const Table *table);

RT_INLINE unsigned rt_weakness(const Object *object) {
    const Table *table = (const Table *)object;
    return object->kind == KIND_TABLE && RT_UNLIKELY(rt_may_have(table, EVENT_MODE)) ? rt_read_weakness(table)
                                                                                     : 0;
}

// Work is measured in references looked at. These spend the budget, and return whether their phase is over.
void rt_start_marking(Collector *collector);
bool rt_mark_some(Collector *collector, int64_t *budget);
bool rt_try_some(Collector *collector, int64_t *budget);

// The steps of a trial. The first adds an object that is no member yet, and fails if memory ran out.
bool rt_add_member(Collector *collector, Object *object);
void rt_subtract_members(Collector *collector); // adds what they reach, too
size_t rt_run_trial(Collector *collector);      // subtracts, frees the garbage, and returns the number tried

// Phase 3. Returns whether it cleared an entry or found a finalizer due.
bool rt_settle_weak_references(Collector *collector);

#endif
