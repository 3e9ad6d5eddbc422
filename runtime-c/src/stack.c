// Safepoints, moving on to a further segment of stack, and stack overflow.
#include "collector.h"
#include "control.h"

#define ENTRY_BYTES 1024 // for the calls between a test here and the test that is made again

void rt_safepoint(void) {
    rt->stack_limit = rt->running->stack_limit;
    rt_collector_safepoint();
}

typedef struct Task {
    void (*run)(void *);
    void *context;
} Task;

static Value run_task(Value pointer) {
    const Task *task = pointer.as.pointer;
    task->run(task->context);
    rt_note_segment(rt->running->segment->previous);
    return pointer;
}

static void run_on_new_segment(unsigned rank, void (*run)(void *), void *context) {
    Task task = {run, context};
    Segment *segment = rt_push_segment(rank);
    rt_note_stack_unframed(segment->memory.bottom, (size_t)((char *)segment - segment->memory.bottom));
    rt_note_segment(segment);
    rt_context_call(rt_pointer(TAG_LIGHT_USERDATA, &task), &segment->caller, segment, run_task);
    rt_return_to_segment(segment->previous);
}

// PUC Lua has a separate limit and message for recursion through builtins and metamethods.
static bool recurses_through_c(void) {
    int count = 0;
    const Frame *frame = rt->frame;
    for (int left = 10 * RT_MAX_NESTING; left > 0 && frame != NULL; left--, frame = frame->caller)
        count += frame->map == NULL && (frame->site == FRAME_BUILTIN || frame->site == FRAME_METAMETHOD);
    return count >= RT_MAX_NESTING;
}

static void raise_overflow(RT_UNUSED void *context) {
    rt_operation_error(recurses_through_c() ? "C stack overflow" : "stack overflow");
}

void rt_with_stack(size_t frame_bytes, void (*run)(void *), void *context) {
    if (rt_safepoint_is_due()) rt_safepoint();
    const Segment *last = rt->running->segment;
    frame_bytes += ENTRY_BYTES;
    if (rt_stack_pointer() - frame_bytes >= rt->running->stack_limit) {
        run(context);
        return;
    }
    unsigned rank = last != NULL ? last->rank + 1u : RT_MAIN_RANK;
    if (rank > RT_RESERVE_RANK) rt_handler_error();
    while (rank < RT_RESERVE_RANK && rt_rank_size(rank) < frame_bytes + 2 * RT_HEADROOM) rank++;
    run_on_new_segment(rank, rank == RT_RESERVE_RANK ? raise_overflow : run, context);
}

typedef struct ThunkCall {
    Closure *self;
    int count;
    const Value *args;
    Results results;
} ThunkCall;

static void call_thunk(void *context) {
    ThunkCall *call = context;
    call->results = call->self->code(call->self, call->count, call->args);
}

Results rt_call_with_stack(size_t frame_bytes, Closure *self, int count, const Value *args) {
    ThunkCall call = {.self = self, .count = count, .args = args};
    rt_with_stack(frame_bytes, call_thunk, &call);
    return call.results;
}
