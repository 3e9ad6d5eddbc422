// The coroutine library. Its switching functions link a frame only to raise an error.
#include "libraries.h"
#include "switch.h"

static Coroutine *check_coroutine(Arguments args) {
    if (!rt_argument_is(args, 1, TAG_COROUTINE)) rt_argument_type_error(args, 1, "thread");
    return args.items[0].as.coroutine;
}

RT_BUILTIN(coroutine, create) {
    return rt_coroutine(rt_new_coroutine(rt_retain(rt_check_function(args, 1))));
}

static Results refuse_resume(Arguments args) {
    return rt_results2(rt_bool(false), rt_c_text_value(rt_resume_problem(check_coroutine(args))));
}

static Results resume(Closure *self, int count, const Value *items) {
    if (RT_UNLIKELY(count == 0 || items[0].tag != TAG_COROUTINE || !rt_prepare_resume(items[0].as.coroutine)))
        return rt_run_builtin_cold(refuse_resume, self, count, items);
    return rt_resume_as(rt_retain_all(count - 1, items + 1), self, items[0].as.coroutine, RESUMED_BY_RESUME);
}
RT_BUILTIN_THUNK(coroutine, resume, resume);

static Results refuse_wrapped(RT_UNUSED Arguments args) {
    rt_error("%s", rt_resume_problem(rt_upvalues()->as.coroutine));
}

static Results resume_wrapped(Closure *self, int count, const Value *items) {
    Coroutine *coroutine = rt_captures(self)->as.coroutine;
    if (RT_UNLIKELY(!rt_prepare_resume(coroutine)))
        return rt_run_builtin_cold(refuse_wrapped, self, count, items);
    return rt_resume_as(rt_retain_all(count, items), self, coroutine, RESUMED_BY_WRAP);
}

RT_BUILTIN(coroutine, wrap) {
    static const FunctionInfo info = RT_BUILTIN_INFO(resume_wrapped, 1);
    Coroutine *coroutine = rt_new_coroutine(rt_retain(rt_check_function(args, 1)));
    Closure *wrapper = rt_new_closure(&info, resume_wrapped, 1);
    rt_put(rt_captures(wrapper), rt_coroutine(coroutine));
    return rt_function(wrapper);
}

static Results refuse_yield(RT_UNUSED Arguments args) { return rt_yield(rt_no_results()); }

static Results yield(Closure *self, int count, const Value *items) {
    if (RT_UNLIKELY(rt->running->unyieldable > 0))
        return rt_run_builtin_cold(refuse_yield, self, count, items);
    if (rt->running->resumed_by != RESUMED_BY_RESUME) return rt_yield_as(rt_retain_all(count, items), self);
    if (count <= 1) return rt_yield_as(rt_prepend(true, rt_retain_all(count, items)), self);
    static const Value success = {.tag = TAG_TRUE};
    return rt_yield_as(rt_results(1, &success, count, items), self);
}
RT_BUILTIN_THUNK(coroutine, yield, yield);

static Activity activity_of(const Coroutine *coroutine) {
    if (coroutine == rt->running) return ACTIVITY_RUNNING;
    if (coroutine->status == COROUTINE_ACTIVE) return ACTIVITY_NORMAL;
    return rt_is_resumable(coroutine) ? ACTIVITY_SUSPENDED : ACTIVITY_DEAD;
}

RT_INLINE Results status_of_first(Arguments args) {
    if (!rt_argument_is(args, 1, TAG_COROUTINE)) return rt_failure();
    return rt_retain(rt_string(rt->control->activity_names[activity_of(args.items[0].as.coroutine)]));
}

RT_QUICK_BUILTIN(coroutine, status, status_of_first) { rt_argument_type_error(args, 1, "thread"); }

RT_BUILTIN(coroutine, isyieldable) {
    const Coroutine *coroutine = args.count == 0 ? rt->running : check_coroutine(args);
    int own_call = coroutine == rt->running;
    return rt_bool(coroutine->unyieldable == own_call);
}

RT_BUILTIN(coroutine, running) {
    return rt_results2(rt_retain(rt_coroutine(rt->running)), rt_bool(rt->running == rt->control->main));
}

RT_BUILTIN(coroutine, close) {
    Coroutine *coroutine = check_coroutine(args);
    if (coroutine->status == COROUTINE_ACTIVE)
        rt_error("cannot close a %s coroutine", rt->control->activity_names[activity_of(coroutine)]->bytes);
    Value error;
    if (rt_close_coroutine(coroutine, &error) == STATUS_OK) return rt_bool(true);
    return rt_results2(rt_bool(false), error);
}

void rt_open_coroutine(void) {
    static const LibraryEntry functions[] = {
        RT_ENTRY(coroutine, create),      RT_ENTRY(coroutine, resume), RT_ENTRY(coroutine, running),
        RT_ENTRY(coroutine, status),      RT_ENTRY(coroutine, wrap),   RT_ENTRY(coroutine, yield),
        RT_ENTRY(coroutine, isyieldable), RT_ENTRY(coroutine, close),  {NULL, NULL},
    };
    static const char *const names[ACTIVITY_COUNT] = {[ACTIVITY_RUNNING] = "running",
                                                      [ACTIVITY_NORMAL] = "normal",
                                                      [ACTIVITY_SUSPENDED] = "suspended",
                                                      [ACTIVITY_DEAD] = "dead"};
    for (int i = 0; i < ACTIVITY_COUNT; i++) rt->control->activity_names[i] = rt_constant(names[i]);
    rt_open_library("coroutine", functions);
}
