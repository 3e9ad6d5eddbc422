// Throwing and catching errors, and to-be-closed variables.
#include <stdio.h>
#include <stdlib.h>

#include "control.h"
#include "levels.h"
#include "metatable.h"

Status rt_protected_call(Borrowed callee, int count, const Value *args, Borrowed handler, Results *outcome) {
    Call call = {callee, args, count};
    return rt_catch(rt_run_nested_call, &call, handler, outcome);
}

typedef struct Protected {
    Results (*run)(void *);
    void *context;
} Protected;

static Value run_protected(Value pointer) {
    const Protected *code = pointer.as.pointer;
    rt_nest();
    return code->run(code->context);
}

Status rt_protect(Results (*run)(void *), void *context, Borrowed handler, Results *outcome) {
    Protected code = {run, context};
    return rt_catch(run_protected, &code, handler, outcome);
}

void rt_mark_close(Borrowed value) {
    if (!rt_is_truthy(value)) return;
    if (rt_metamethod(value, EVENT_CLOSE).tag == TAG_NIL) {
        Name name = rt_unquoted(rt_operand_name(0));
        if (name.length == 0) name = (Name){"?", 1};
        rt_operation_error("variable '%.*s' got a non-closable value", name.length, name.text);
    }
    PendingClose *pending = rt_allocate_small(sizeof(PendingClose));
    *pending = (PendingClose){rt->running->pending_close, rt->frame, rt_retain(value), 0};
    rt->running->pending_close = pending;
}

Owned rt_pop_pending_close(Coroutine *coroutine) {
    PendingClose *pending = coroutine->pending_close;
    Value value = rt_load(&pending->value);
    coroutine->pending_close = pending->previous;
    rt_free(pending, sizeof(PendingClose));
    return value;
}

// Takes the value and the error.
static Results call_close(void *pair) {
    const Value *args = pair;
    rt_discard(rt_call_metamethod("close", rt_metamethod(rt_load(args), EVENT_CLOSE), 2, args));
    return rt_nil();
}

void rt_close(Borrowed value) {
    if (!rt_is_truthy(value)) return;
    rt_release(rt_pop_pending_close(rt->running));
    Value args[2] = {value, rt_nil()};
    call_close(args);
}

static Status close_while_unwinding(Frame *floor, Status status, Owned *error, Borrowed handler) {
    RuntimeFrame frame, owner;
    frame.floor = floor;
    rt_enter_runtime(&frame, FRAME_UNWINDING, *error);
    rt_enter_runtime(&owner, FRAME_OWNER, rt_pop_pending_close(rt->running));
    Value new_error;
    Status new_status = rt_protect(call_close, (Value[2]){owner.owned, *error}, handler, &new_error);
    rt_leave_runtime(&owner);
    rt_leave(&frame.frame);
    if (new_status == STATUS_OK) return status;
    rt_replace(error, new_error);
    return new_status;
}

Status rt_unwind(Frame *floor, Status status, Owned *error, Borrowed handler) {
    Coroutine *running = rt->running;
    for (Frame *frame = rt->frame; frame != floor; frame = rt->frame = frame->caller) {
        while (RT_UNLIKELY(running->pending_close != NULL) && running->pending_close->frame == frame)
            status = close_while_unwinding(floor, status, error, handler);
        rt_visit_frame(frame, rt_release_visited, NULL);
    }
    return status;
}

static RT_NORETURN RT_COLD void panic(Owned error) {
    if (rt->control->panic != NULL)
        rt->control->panic(error);
    else
        fprintf(stderr, "lua: unprotected error (%s)\n",
                error.tag == TAG_STRING ? error.as.string->bytes : "error object is not a string");
    abort();
}

static RT_NORETURN void jump(Status status, Owned error) {
    Coroutine *running = rt->running;
    Catcher *catcher = running->catcher;
    if (catcher == NULL && running->resumer == NULL) panic(error);
    if (catcher == NULL) rt_fail_coroutine(status, error);
    running->unyieldable = catcher->unyieldable;
    running->nesting = catcher->nesting;
    rt->tail_budget = catcher->tail_budget;
    catcher->status = rt_unwind(catcher->frame, status, &error, catcher->handler);
    if (running->held.count > catcher->held) rt_drop_to(catcher->held);
    running->held.base = catcher->held_base;
    Context abandoned;
    rt_note_frames_dead(catcher->segment, catcher->context);
    rt_note_segment(catcher->segment);
    rt_context_switch(error, &abandoned, catcher->context, NULL);
    abort();
}

// An error in the handler goes to the handler too, until the nesting runs out.
static Owned apply_handler(Borrowed handler, Owned error) {
    RuntimeFrame owner;
    rt_enter_runtime(&owner, FRAME_OWNER, error);
    rt->running->unyieldable++;
    Call call = {handler, &owner.owned, 1};
    error = rt_first(rt_run_nested_call(rt_pointer(TAG_LIGHT_USERDATA, &call)));
    rt_leave_runtime(&owner);
    return error;
}

void rt_throw(Owned error) {
    if (error.tag == TAG_STRING && error.as.string == rt->control->out_of_memory)
        jump(STATUS_OUT_OF_MEMORY, error);
    const Catcher *catcher = rt->running->catcher;
    if (catcher != NULL && catcher->handler.tag != TAG_NIL) error = apply_handler(catcher->handler, error);
    jump(STATUS_ERROR, error);
}

void rt_out_of_memory(void) { rt_throw(rt_retain(rt_string(rt->control->out_of_memory))); }

void rt_handler_error(void) { jump(STATUS_HANDLER_ERROR, rt_retain(rt_string(rt->control->handler_failed))); }
