// When the collector runs, and the calling of finalizers.
//
// A collection starts when the bytes in use have grown enough. The mere volume of allocation
// starts one too: seldom, unless weak tables or finalizers exist and collections find work in them.
#include "collector.h"

#include <stdlib.h>

#include "collector_internal.h"
#include "error.h"
#include "hold.h"

#define LEAST_GROWTH ((size_t)256 << 10)
#define LEAST_FINALIZER_GROWTH 128 // they often stand for something scarcer than memory, such as open files
#define STRESS_STEPS 10000         // that NEAP_STRESS takes before it lets allocations pass
#define STEP_BYTES ((int64_t)16 << 10) // of allocation between the steps of a collection
#define LARGE_HEAP ((size_t)16 << 20)
#define MAX_FRUITLESS 7
#define LAST_EPOCH 3 // which no object has; the others alternate

// A heap that held many cycles may grow less, since its growth is probably garbage again.
static size_t allowed_growth(const Collector *collector, size_t live) {
    size_t growth = collector->pause > 100 ? live / 100 * (size_t)(collector->pause - 100) : 0;
    return collector->collected_bytes > growth / 3 ? growth / 5 * 3 : growth;
}

static void set_thresholds(Collector *collector) {
    size_t bytes = rt_heap_bytes(), survived = collector->bytes_at_start - collector->collected_bytes;
    size_t live = survived < bytes ? survived : bytes;
    size_t by_growth = live + allowed_growth(collector, live);
    size_t least = bytes + (bytes / 8 > LEAST_GROWTH ? bytes / 8 : LEAST_GROWTH);
    collector->threshold = by_growth > least ? by_growth : least;
    collector->finalizer_threshold = 2 * collector->finalizers.count + LEAST_FINALIZER_GROWTH + bytes / 1024;
    collector->allocated_at_end = rt_allocated_bytes();
}

// A small heap is collected briskly, since all of that makes no long pause. A large one is collected
// slowly, unless the program is outrunning the collector.
static int64_t work_per_byte(const Collector *collector) {
    size_t bytes = rt_heap_bytes();
    if (bytes > collector->threshold + collector->threshold / 2) return 8;
    return 1 + (int64_t)(LARGE_HEAP / (bytes + LARGE_HEAP / 8));
}

void rt_open_collector(void) {
    Collector *collector = rt->collector = rt_system_memory(sizeof(Collector));
    collector->epoch = 1;
    collector->pause = 200;
    collector->is_running = true;
#ifdef RT_CHECKED
    const char *work = getenv("NEAP_STRESS");
    if (work != NULL) collector->stress = strtoll(work, NULL, 10);
#endif
    set_thresholds(collector);
}

// The bytes that may be allocated before the next step is due.
static int64_t headroom(const Collector *collector) {
    int64_t since_step = (int64_t)(rt_allocated_bytes() - collector->allocated_at_step);
#ifdef RT_CHECKED
    // After every allocation; less often only in a long run or a large heap, so that tests end.
    if (collector->stress > 0) {
        int64_t excess = collector->stress_steps > STRESS_STEPS ? collector->stress_steps - STRESS_STEPS : 0;
        return excess / 16 + (int64_t)(rt_heap_bytes() >> 20 ? rt_heap_bytes() / 8 : 0) - since_step;
    }
#endif
    if (collector->phase != PHASE_IDLE) return STEP_BYTES - since_step;
    if (collector->finalizers.count > collector->finalizer_threshold) return -1;
    int64_t by_growth = (int64_t)collector->threshold - (int64_t)rt_heap_bytes();
    bool is_observed = collector->finalizers.count > 0 || collector->has_weak_tables;
    int64_t by_volume =
        (int64_t)((collector->threshold << (is_observed ? collector->fruitless : MAX_FRUITLESS)) -
                  (rt_allocated_bytes() - collector->allocated_at_end));
    return by_growth < by_volume ? by_growth : by_volume;
}

void rt_consult_collector(void) {
    Collector *collector = rt->collector;
    int64_t credit = collector->is_running ? headroom(collector) : 32 * STEP_BYTES;
    collector->is_step_due = credit < 0;
    if (rt->heap->reserve == NULL && credit > STEP_BYTES) credit = STEP_BYTES;
    if (collector->is_step_due || rt->heap->reserve == NULL) rt_request_safepoint();
    bool is_exact = false;
#ifdef RT_CHECKED
    is_exact = collector->stress > 0 && credit >= 0;
#endif
    rt_set_credit(is_exact || credit > STEP_BYTES / 2 ? credit : STEP_BYTES / 2);
}

void rt_release_list(ObjectList *list) {
    while (list->count > 0) rt_release_object(list->objects[--list->count]);
}

static void free_list(ObjectList *list) {
    free(list->objects);
    *list = (ObjectList){NULL, 0, 0};
}

static void end_collection(Collector *collector) {
    if (rt_settle_weak_references(collector))
        collector->fruitless = 0;
    else if (collector->fruitless < MAX_FRUITLESS)
        collector->fruitless++;
    collector->phase = PHASE_IDLE;
    if (collector->members.capacity * sizeof(Object *) > LEAST_GROWTH) {
        free_list(&collector->members);
        free_list(&collector->stack);
        free_list(&collector->orphans);
    }
    rt_shrink_strings();
    set_thresholds(collector);
}

// Starts a collection if none is under way. Returns whether it ended.
static bool advance(Collector *collector, int64_t budget) {
    if (collector->phase == PHASE_IDLE) {
        collector->epoch = collector->epoch % 2 + 1;
        collector->phase = PHASE_MARKING;
        collector->collected_bytes = 0;
        collector->bytes_at_start = rt_heap_bytes();
        rt->heap->age++;
        rt_start_marking(collector);
    }
    if (collector->phase == PHASE_MARKING && rt_mark_some(collector, &budget)) {
        collector->phase = PHASE_TRYING;
        rt_start_walk();
    }
    if (collector->phase == PHASE_TRYING && rt_try_some(collector, &budget)) end_collection(collector);
    collector->allocated_at_step = rt_allocated_bytes();
    rt_consult_collector();
    return collector->phase == PHASE_IDLE;
}

static void call_due_finalizers(Collector *collector) {
    while (collector->due.count > 0) {
        Object *object = collector->due.objects[--collector->due.count];
        object->marks &= (uint8_t)~MARK_FINALIZER;
        HoldMark mark = rt_hold_mark();
        Value value = rt_hold(rt_pointer(TAG_COUNTED | object->kind, object));
        Value finalizer = rt_hold(rt_retain(rt_metamethod(value, EVENT_GC)));
        collector->is_finalizing = true;
        if (finalizer.tag != TAG_NIL) rt_call_finalizer(finalizer, value);
        collector->is_finalizing = false;
        rt_drop_to(mark);
    }
}

// Finalized objects would otherwise count as live, and each collection would come later than the last.
static bool run(Collector *collector, int64_t budget) {
    bool has_ended = advance(collector, budget);
    if (collector->due.count == 0) return has_ended;
    call_due_finalizers(collector);
    if (has_ended) set_thresholds(collector);
    rt_consult_collector();
    return has_ended;
}

void rt_collect(void) {
    Collector *collector = rt->collector;
    if (collector->is_finalizing) return;
    // A collection that is under way has marked objects that may have died since.
    if (collector->phase != PHASE_IDLE) run(collector, INT64_MAX);
    run(collector, INT64_MAX);
    rt_trim_pages();
}

bool rt_collect_step(int64_t kilobytes) {
    Collector *collector = rt->collector;
    if (collector->is_finalizing) return false;
    int64_t bytes = kilobytes <= 0 ? STEP_BYTES : (kilobytes < INT32_MAX ? kilobytes : INT32_MAX) * 1024;
    if (kilobytes > 0 && collector->phase == PHASE_IDLE &&
        collector->threshold > rt_heap_bytes() + (size_t)bytes) {
        collector->threshold -= (size_t)bytes;
        rt_consult_collector();
        return false;
    }
    return run(collector, bytes * work_per_byte(collector));
}

static int64_t work_due(Collector *collector) {
    int64_t bytes = (int64_t)(rt_allocated_bytes() - collector->allocated_at_step);
#ifdef RT_CHECKED
    if (collector->stress > 0) {
        collector->stress_steps++;
        return collector->stress == 1 ? INT64_MAX : collector->stress + bytes;
    }
#endif
    return (collector->phase == PHASE_IDLE || bytes < STEP_BYTES ? STEP_BYTES : bytes) *
           work_per_byte(collector);
}

void rt_collector_safepoint(void) {
    Collector *collector = rt->collector;
    rt_recover_memory();
    if (collector->is_step_due && !collector->is_finalizing) run(collector, work_due(collector));
}

void rt_register_finalizer(Object *object) {
    Collector *collector = rt->collector;
    if ((object->marks & MARK_FINALIZER) || collector->is_closing) return;
    while (!rt_reserve_objects(&collector->due, collector->due.count + collector->finalizers.count + 1) ||
           !rt_list_object(&collector->finalizers, object))
        rt_draw_on_reserve();
    object->marks |= MARK_FINALIZER;
    collector->fruitless = 0;
    if (collector->finalizers.count > collector->finalizer_threshold) rt_consult_collector();
}

void rt_note_weak_table(void) {
    rt->collector->has_weak_tables = true;
    rt->collector->fruitless = 0;
}

void rt_finalize_all(void) {
    Collector *collector = rt->collector;
    collector->is_closing = true;
    call_due_finalizers(collector);
    for (size_t i = 0; i < collector->finalizers.count; i++)
        collector->due.objects[collector->due.count++] = collector->finalizers.objects[i];
    collector->finalizers.count = 0;
    call_due_finalizers(collector);
}

void rt_close_collector(void) {
    Collector *collector = rt->collector;
    ObjectList *lists[] = {&collector->grey,  &collector->wide,   &collector->finalizers,
                           &collector->due,   &collector->weak,   &collector->members,
                           &collector->stack, &collector->orphans};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) rt_release_list(lists[i]);
    if (collector->scanning != NULL) rt_release_object(collector->scanning);
    collector->epoch = LAST_EPOCH;
    collector->retried = SIZE_MAX; // one trial for everything
    rt->heap->age++;
    rt_start_walk();
    rt_try_some(collector, &(int64_t){INT64_MAX});
    rt_release_list(&collector->weak);
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) free_list(lists[i]);
    free(collector);
}

bool rt_is_finalizing(void) { return rt->collector->is_finalizing; }
bool rt_collector_is_running(void) { return rt->collector->is_running; }

void rt_set_collector_running(bool is_running) {
    rt->collector->is_running = is_running;
    rt->collector->allocated_at_step = rt_allocated_bytes();
    rt_consult_collector();
}

int rt_set_collector_pause(int percent) {
    int previous = rt->collector->pause;
    rt->collector->pause = percent < 1000 ? percent : 1000;
    return previous;
}
