// Coroutines as objects: making them, and what they own.
#include "control.h"

// Stacks do not count as heap, so walking a deep one at each collection would take quadratic time.
#define HINTED_FRAMES 1024

RT_INLINE void make_empty(Coroutine *coroutine, CoroutineStatus status) {
    coroutine->status = status;
    coroutine->failure = STATUS_OK;
    coroutine->unyieldable = coroutine->nesting = 0;
    coroutine->tail_budget = RT_TAIL_BUDGET;
    coroutine->catcher = NULL;
    coroutine->payload = rt_nil();
    coroutine->switch_frame = (Frame){.site = FRAME_BUILTIN};
    coroutine->held = (ValueStack){.runtime = coroutine->held.runtime};
}

// Field by field, since compilers clear a block of this size with a slow string instruction.
Coroutine *rt_new_coroutine(Owned function) {
    Coroutine *coroutine = rt_new_object(KIND_COROUTINE, sizeof(Coroutine), 0);
    coroutine->held.runtime = NULL;
    make_empty(coroutine, COROUTINE_FRESH);
    coroutine->has_yielded = false;
    coroutine->outer_nesting = 0;
    coroutine->evicted_size = coroutine->evicted_capacity = 0;
    coroutine->resumer = NULL;
    coroutine->home = coroutine->segment = NULL;
    coroutine->evicted = NULL;
    coroutine->pending_close = NULL;
    coroutine->extra_space = rt->running != NULL ? rt_main_thread()->extra_space : NULL;
    rt_put(&coroutine->payload, function);
    return coroutine;
}

Coroutine *rt_main_thread(void) { return rt->control->main; }

static void visit_frames(const Coroutine *coroutine, size_t most, Visitor visit, void *context) {
    Frame *frame = coroutine == rt->running ? rt->frame : coroutine->switch_frame.caller;
    for (; frame != NULL && most-- > 0; frame = frame->caller) {
        frame = rt_locate(coroutine, frame);
        rt_visit_frame(frame, visit, context);
    }
}

void rt_coroutine_traverse(Coroutine *coroutine, Visitor visit, void *context) {
    visit(coroutine->payload, context);
    for (uint32_t i = 0; i < coroutine->held.count; i++) visit(rt_load(&coroutine->held.values[i]), context);
    for (const PendingClose *pending = coroutine->pending_close; pending; pending = pending->previous)
        visit(pending->value, context);
    if (coroutine->status != COROUTINE_ACTIVE) visit_frames(coroutine, SIZE_MAX, visit, context);
}

void rt_visit_stacks(Visitor visit, void *context) {
    for (Coroutine *active = rt->running; active != NULL; active = active->resumer) {
        rt_coroutine_traverse(active, visit, context);
        visit_frames(active, HINTED_FRAMES, visit, context);
    }
}

void rt_coroutine_clear(Coroutine *coroutine, Visitor release, void *context) {
    rt_coroutine_traverse(coroutine, release, context);
    while (coroutine->pending_close != NULL) rt_pop_pending_close(coroutine);
    rt_release_stack(coroutine);
    ValueStack *held = &coroutine->held;
    if (held->values != NULL) rt_free(held->values, held->capacity * sizeof(Value));
    make_empty(coroutine, COROUTINE_DEAD);
}
