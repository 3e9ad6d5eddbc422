// What calls, errors, stacks and coroutines share. Generated code never sees it.
//
// Each coroutine has three chains, each the latest first: its frames, its Catchers and its PendingCloses.
// The last two name frames of the first, and leave their chain before that frame does. So an error can
// unwind the frames above the latest Catcher, and meet each variable that it must close on the way.
#ifndef NEAP_CONTROL_H
#define NEAP_CONTROL_H

#include "builtin.h"
#include "stack_pool.h"

// How deep protected calls, message handlers and resumes may nest, all together.
#define RT_MAX_NESTING 200

#define RT_LOCALE_CATEGORIES 12

// What coroutine.status tells apart.
typedef enum {
    ACTIVITY_RUNNING,
    ACTIVITY_NORMAL,
    ACTIVITY_SUSPENDED,
    ACTIVITY_DEAD,
    ACTIVITY_COUNT
} Activity;

typedef struct Control {
    Coroutine *main; // owned
    StackPool stacks;
    Continuation after_eviction;
    String *activity_names[ACTIVITY_COUNT];
    String *out_of_memory, *handler_failed; // constants, since raising them must not allocate

    // Where warnings go; NULL drops them.
    void (*warn)(void *context, const char *text, int continues);
    void *warn_context;
    bool shows_warnings, is_inside_warning;

    // Given an error that nothing catches, before the process aborts. May be NULL.
    void (*panic)(Owned error);

    // Settings that collectgarbage remembers, and that change nothing.
    bool is_generational;
    int step_multiplier;
    uint8_t locales[RT_LOCALE_CATEGORIES]; // and those of os.setlocale
} Control;

// A frame in which the runtime owns one value across a call.
typedef struct RuntimeFrame {
    Frame frame;
    Value owned; // slot 0
    union {
        const char *event; // FRAME_METAMETHOD
        Frame *floor;      // FRAME_UNWINDING: the frames above this one are no longer levels
    };
} RuntimeFrame;

RT_INLINE void rt_enter_runtime(RuntimeFrame *frame, FrameKind kind, Owned value) {
    rt_enter(&frame->frame, NULL);
    frame->frame.site = kind;
    rt_put(&frame->owned, value);
}

RT_INLINE void rt_leave_runtime(RuntimeFrame *frame) {
    rt_leave(&frame->frame);
    rt_release(rt_load(&frame->owned));
}

RT_INLINE void rt_release_visited(Owned reference, RT_UNUSED void *context) { rt_release(reference); }

// Visits each slot that a frame owns, counted or not.
RT_INLINE void rt_visit_frame(Frame *frame, Visitor visit, void *context) {
    const Value *slots = rt_frame_slots(frame);
    if (frame->map == NULL) {
        if (frame->site != FRAME_BUILTIN) visit(rt_load(slots), context);
        return;
    }
    const uint32_t *words = &frame->map->owned[frame->map->sites[frame->site].owned];
    for (uint32_t left = *words++; left > 0; left--, slots += 32) {
        const Value *slot = slots;
        for (uint32_t bits = *words++; bits != 0; bits >>= 1, slot++)
            if (bits & 1) visit(rt_load(slot), context);
    }
}

// A to-be-closed variable in scope.
typedef struct PendingClose {
    struct PendingClose *previous;
    const Frame *frame;
    Value value;   // owned
    uint32_t slot; // the C API's; 0 at first
} PendingClose;

// Takes the running or a dying coroutine's latest one off its list.
Owned rt_pop_pending_close(Coroutine *coroutine);

// A protected call in progress, with the state to go back to.
typedef struct Catcher {
    struct Catcher *previous;
    Context context;
    Frame *frame;
    Segment *segment;
    Value handler; // borrowed
    HoldMark held, held_base;
    int32_t unyieldable, nesting, tail_budget;
    Status status;
} Catcher;

// Raises "error in error handling", which no message handler sees.
RT_NORETURN void rt_handler_error(void);

// Counts one more level of nesting, which lasts until the protected call around it ends.
RT_INLINE RT_RUNS_LUA void rt_nest(void) {
    Coroutine *running = rt->running;
    int nesting = ++running->nesting + running->outer_nesting;
    if (RT_UNLIKELY(nesting >= RT_MAX_NESTING)) {
        // The levels just past the limit are for the message handler of this very error.
        if (nesting == RT_MAX_NESTING) rt_operation_error("C stack overflow");
        if (nesting >= RT_MAX_NESTING + RT_MAX_NESTING / 10) rt_handler_error();
    }
}

typedef struct Call {
    Value callee;
    const Value *args;
    int count;
} Call;

// Makes a settled Call, which `call` points to, one level of nesting deeper.
Value rt_run_nested_call(Value call);

// The two ends of a protected call. What runs between them saves catcher->context first.
RT_INLINE void rt_start_catching(Coroutine *running, Catcher *catcher, Borrowed handler) {
    catcher->previous = running->catcher;
    catcher->frame = rt->frame;
    catcher->segment = running->segment;
    rt_put(&catcher->handler, handler);
    catcher->held = running->held.count;
    catcher->held_base = running->held.base;
    catcher->unyieldable = running->unyieldable;
    catcher->nesting = running->nesting;
    catcher->tail_budget = rt->tail_budget;
    catcher->status = STATUS_OK;
    running->catcher = catcher;
}

RT_INLINE Status rt_stop_catching(Coroutine *running, const Catcher *catcher) {
    running->catcher = catcher->previous;
    running->nesting = catcher->nesting;
    if (RT_UNLIKELY(running->segment != catcher->segment)) rt_return_to_segment(catcher->segment);
    return catcher->status;
}

// Runs run(argument), and catches its errors as rt_protect does.
RT_INLINE Status rt_catch(Continuation run, void *argument, Borrowed handler, Results *outcome) {
    Coroutine *running = rt->running;
    Catcher catcher;
    rt_start_catching(running, &catcher, handler);
    rt_put(outcome, rt_context_call(rt_pointer(TAG_LIGHT_USERDATA, argument), &catcher.context, NULL, run));
    return rt_stop_catching(running, &catcher);
}

// Pops the running coroutine's frames down to `floor`. A __close is given *error, which is owned,
// and replaces it and the status if it fails.
Status rt_unwind(Frame *floor, Status status, Owned *error, Borrowed handler);

// Leaves the running coroutine, in which nothing catches this error, for its resumer.
RT_NORETURN void rt_fail_coroutine(Status status, Owned error);

// Abandons every active coroutine but the main thread, and goes on there with then(value).
RT_NORETURN void rt_escape_to_main(Value value, Continuation then);

// Consumes settled results, and gives them after a boolean.
RT_RUNS_LUA Results rt_prepend_slow(bool truth, Results results);

RT_INLINE RT_RUNS_LUA Results rt_prepend(bool truth, Results results) {
    if (results.tag < TAG_NOT_ONE) return rt_results2(rt_bool(truth), results);
    return results.tag == TAG_NO_RESULTS ? rt_bool(truth) : rt_prepend_slow(truth, results);
}

// rt_results, with the commonest counts inline.
RT_INLINE RT_RUNS_LUA Results rt_retain_all(int count, const Value *values) {
    if (count == 1) return rt_retain(rt_load(values));
    if (count == 0) return rt_no_results();
    if (count == 2) return rt_results2(rt_retain(rt_load(values)), rt_retain(rt_load(values + 1)));
    return rt_results(count, values, 0, NULL);
}

// The standard Control.warn: "@on" and "@off" control it, and it writes to standard error.
void rt_print_warning(void *context, const char *text, int continues);

#endif
