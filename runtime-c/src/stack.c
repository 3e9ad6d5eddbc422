// Safepoints, moving on to a further segment of stack, and stack overflow.
#include "collector.h"
#include "segment_call.h"

#define ENTRY_BYTES 1024 // for the calls between a test here and the test that is made again
#define PUC_SLOTS 1000000
#define MOST_BYTES_PER_SLOT 2048

void rt_safepoint(void) {
    rt->stack_limit = rt->running->stack_limit;
    rt_collector_safepoint();
}

bool rt_recurses_through_c(void) {
    int count = 0;
    const Frame *frame = rt->frame;
    for (int left = 10 * RT_MAX_NESTING; left > 0 && frame != NULL; left--, frame = frame->caller)
        count += frame->map == NULL && (frame->site == FRAME_BUILTIN || frame->site == FRAME_METAMETHOD);
    return count >= RT_MAX_NESTING;
}

// The least that PUC Lua's stack would hold for a frame: a function and its parameters.
static size_t slots_of(const Frame *frame) {
    if (frame->map == NULL || frame->site == RT_NO_SITE) return 0;
    const Site *site = &frame->map->sites[frame->site];
    if (site->kind == SITE_TAIL_CALL) return 0;
    const StackPool *pool = &rt->control->stacks;
    size_t slots = pool->loaded_slots != NULL ? pool->loaded_slots(frame) : 0;
    return slots > 0 ? slots : 1 + (size_t)frame->map->functions[site->function]->parameter_count;
}

// Huge frames get no more, since a runaway recursion of them would fill memory first.
bool rt_deserves_more_stack(void) {
    size_t slots = 0, bytes = 0;
    for (const Frame *frame = rt->frame; frame != NULL && slots < PUC_SLOTS; frame = frame->caller)
        slots += slots_of(frame);
    for (const Segment *segment = rt->running->segment; segment != NULL; segment = segment->previous)
        bytes += segment->memory.size;
    return slots < PUC_SLOTS && bytes <= slots * MOST_BYTES_PER_SLOT;
}

Value rt_raise_overflow(RT_UNUSED Value unused) {
    rt_operation_error(rt_recurses_through_c() ? "C stack overflow" : "stack overflow");
}

RT_INLINE Value run_with_stack(size_t frame_bytes, Continuation run, void *context) {
    if (rt_safepoint_is_due()) rt_safepoint();
    Value pointer = rt_pointer(TAG_LIGHT_USERDATA, context);
    frame_bytes += ENTRY_BYTES;
    if (rt_stack_pointer() - frame_bytes >= rt->running->stack_limit) return run(pointer);
    return rt_run_on_segment(rt_push_segment(frame_bytes), run, pointer);
}

typedef struct Task {
    void (*run)(void *);
    void *context;
} Task;

static Value run_task(Value pointer) {
    const Task *task = pointer.as.pointer;
    task->run(task->context);
    return pointer;
}

void rt_with_stack(size_t frame_bytes, void (*run)(void *), void *context) {
    run_with_stack(frame_bytes, run_task, &(Task){run, context});
}

Results rt_call_with_stack(size_t frame_bytes, Closure *self, int count, const Value *args) {
    return run_with_stack(frame_bytes, rt_call_thunk, &(ThunkCall){self, count, args});
}
