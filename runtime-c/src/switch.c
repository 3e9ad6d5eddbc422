// See switch.h.
#include "switch.h"

#include <stdlib.h>
#include <string.h>

#include "levels.h"
#include "text.h"

static Value run_body(Value arguments);

RT_INLINE void suspend_running(Closure *self) {
    Coroutine *running = rt->running;
    running->switch_frame.caller = rt->frame;
    running->switch_frame.closure = self;
    running->tail_budget = rt->tail_budget;
}

// A fresh coroutine has no context yet.
RT_INLINE Value jump_to_running(Value value, Context *save, Continuation then) {
    Coroutine *target = rt->running;
    rt_note_segment(target->segment);
    if (RT_LIKELY(target->context != NULL)) return rt_context_switch(value, save, target->context, then);
    rt_note_frames_dead(target->home, target->home);
    return rt_context_call(value, save, target->home, run_body);
}

static Value evict_and_jump(Value value) {
    Context abandoned;
    rt_occupy_home(rt->running);
    return jump_to_running(value, &abandoned, rt->control->after_eviction);
}

// The home may be the very stack that is being left, so the copying runs on a third.
static RT_NOINLINE Value jump_by_eviction(Value value, Context *save, Continuation then) {
    Segment *scratch = rt->control->stacks.scratch;
    rt->control->after_eviction = then;
    rt_note_frames_dead(scratch, scratch);
    rt_note_segment(scratch);
    return rt_context_call(value, save, scratch, evict_and_jump);
}

RT_INLINE Value switch_to(Coroutine *target, Value value, Continuation then) {
    Context *save = &rt->running->context;
    rt->running = target;
    rt->frame = target->switch_frame.caller;
    rt->tail_budget = target->tail_budget;
    rt_set_stack_limit(target->stack_limit);
    if (RT_UNLIKELY(rt_is_evicted(target))) return jump_by_eviction(value, save, then);
    return jump_to_running(value, save, then);
}

RT_INLINE Value switch_to_resumer(CoroutineStatus status, Value value, Continuation then) {
    Coroutine *running = rt->running;
    running->status = status;
    return switch_to(running->resumer, value, then);
}

RT_INLINE Value enter_coroutine(Value value, Closure *self, Coroutine *coroutine, Continuation then) {
    Coroutine *running = rt->running;
    RT_ASSERT(coroutine->status != COROUTINE_ACTIVE && coroutine->home != NULL);
    suspend_running(self);
    coroutine->status = COROUTINE_ACTIVE;
    coroutine->resumer = running;
    coroutine->outer_nesting = running->nesting + running->outer_nesting + 1;
    return switch_to(coroutine, value, then);
}

const char *rt_resume_problem(Coroutine *coroutine) {
    if (coroutine->status == COROUTINE_ACTIVE) return "cannot resume non-suspended coroutine";
    if (!rt_is_resumable(coroutine)) return "cannot resume dead coroutine";
    if (rt_nesting_is_full()) return "C stack overflow";
    if (coroutine->home == NULL && !rt_assign_home(coroutine)) return rt->control->out_of_memory->bytes;
    return NULL;
}

Results rt_resume_as(Results arguments, Closure *self, Coroutine *coroutine, Resumption resumption) {
    coroutine->resumed_by = resumption;
    return enter_coroutine(arguments, self, coroutine, NULL);
}

Status rt_resume(Coroutine *coroutine, Results arguments, Results *outcome) {
    const char *problem = rt_resume_problem(coroutine);
    if (problem != NULL) {
        rt_release(arguments);
        *outcome = rt_string(rt_new_short_string(problem, strlen(problem)));
        return STATUS_ERROR;
    }
    *outcome = rt_resume_as(arguments, NULL, coroutine, RESUMED_BY_C);
    if (coroutine->status == COROUTINE_FAILED) return (Status)coroutine->failure;
    return coroutine->status == COROUTINE_SUSPENDED ? STATUS_YIELD : STATUS_OK;
}

RT_INLINE Results for_resumer(Results results) {
    return rt->running->resumed_by == RESUMED_BY_RESUME ? rt_prepend(true, results) : results;
}

Results rt_yield_as(Results values, Closure *self) {
    suspend_running(self);
    rt->running->has_yielded = true;
    return switch_to_resumer(COROUTINE_SUSPENDED, values, NULL);
}

Results rt_yield(Results values) {
    if (rt->running->unyieldable == 0) return rt_yield_as(for_resumer(values), NULL);
    rt_release(values);
    rt_operation_error(rt->running == rt->control->main ? "attempt to yield from outside a coroutine"
                                                        : "attempt to yield across a C-call boundary");
}

// The function is kept by a frame, since a failed coroutine's frames still point to it.
static Value run_body(Value arguments) {
    Coroutine *running = rt->running;
    RuntimeFrame function, owner;
    rt_enter_runtime(&function, FRAME_OWNER,
                     running->payload.tag != TAG_NIL ? running->payload : rt_unhold());
    running->payload = rt_nil();
    rt_enter_runtime(&owner, FRAME_OWNER, arguments);
    const Value *items = rt_results_items(&owner.owned);
    Results results = rt_settle(rt_invoke(rt_load(&function.owned), rt_results_count(&owner.owned), items));
    rt_leave_runtime(&owner);
    rt_leave_runtime(&function);
    results = for_resumer(results);
    suspend_running(NULL);
    rt_release_stack(running); // nothing else uses it before the switch
    return switch_to_resumer(COROUTINE_DEAD, results, NULL);
}

static Value raise_from_wrapper(Value error) {
    Frame frame;
    Closure *wrapper = rt->running->switch_frame.closure;
    rt_enter_builtin(&frame, wrapper);
    rt_release(error);
    Status status = rt_close_coroutine(rt_captures(wrapper)->as.coroutine, &error);
    if (status != STATUS_OUT_OF_MEMORY && error.tag == TAG_STRING)
        error = rt_string(rt_with_position(1, error.as.string));
    rt_throw(error);
}

void rt_fail_coroutine(Status status, Owned error) {
    Coroutine *running = rt->running;
    running->failure = (uint8_t)status;
    running->payload = rt_retain(error);
    if (running->resumed_by == RESUMED_BY_RESUME) error = rt_results2(rt_bool(false), error);
    suspend_running(NULL);
    switch_to_resumer(COROUTINE_FAILED, error,
                      running->resumed_by == RESUMED_BY_WRAP ? raise_from_wrapper : NULL);
    abort();
}

// Runs on top of the frames of the coroutine that is being closed.
static Value unwind_all(Value error) {
    Coroutine *running = rt->running;
    running->catcher = NULL;
    running->nesting = 0;
    running->outer_nesting--; // each __close counts itself
    running->unyieldable = 1;
    running->failure = (uint8_t)rt_unwind(NULL, (Status)running->failure, &error, rt_nil());
    suspend_running(NULL);
    return switch_to_resumer(COROUTINE_DEAD, error, NULL);
}

Status rt_close_coroutine(Coroutine *coroutine, Owned *error) {
    *error = rt_nil();
    if (coroutine->status == COROUTINE_FAILED) {
        *error = coroutine->payload;
        coroutine->payload = rt_nil();
    }
    if (coroutine->pending_close != NULL) *error = enter_coroutine(*error, NULL, coroutine, unwind_all);
    Status status = (Status)coroutine->failure;
    rt_coroutine_clear(coroutine, rt_release_visited, NULL);
    return status;
}

void rt_escape_to_main(Value value, Continuation then) {
    Coroutine *main = rt->control->main;
    if (rt->running == main) then(value);
    suspend_running(NULL);
    for (Coroutine *active = rt->running; active != main; active = active->resumer)
        active->status = COROUTINE_FAILED;
    switch_to(main, value, then);
    abort();
}
