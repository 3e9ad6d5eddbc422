// Calls, their results, and tail calls.
//
// Every function is called through its Thunk, with arguments that the caller keeps
// alive. A tail call is an ordinary call while the coroutine's budget of them lasts,
// so most cost nothing; after that it returns the callee and arguments to the
// nearest caller that is not itself in a tail call, which "settles" them in a loop.
#ifndef NEAP_CALL_H
#define NEAP_CALL_H

#include "error.h"
#include "frame.h"
#include "heap.h"
#include "stack.h"

#define RT_TAIL_BUDGET 32
#define RT_MAX_RESULTS 1000000 // and arguments

RT_INLINE void rt_enter(Frame *frame, const CodeMap *map) {
    frame->caller = rt->frame;
    frame->map = map;
#ifdef RT_CHECKED
    frame->site = RT_NO_SITE; // the heap notes the line of each allocation
#endif
    rt->frame = frame;
}

RT_INLINE void rt_leave(Frame *frame) { rt->frame = frame->caller; }

// Calls any value. The results are settled.
RT_RUNS_LUA Results rt_call(Borrowed callee, int count, const Value *args);

// Calls the metamethod for `event` ("index", "add"...), which names it in errors and
// tracebacks. Keeps `handler` alive meanwhile, so it may be borrowed from the heap.
RT_RUNS_LUA Results rt_call_metamethod(const char *event, Borrowed handler, int count, const Value *args);

// The out-of-line parts of what follows.
RT_RUNS_LUA Results rt_run_tail_calls(Results pending);
RT_RUNS_LUA Owned rt_first_slow(Results results);
RT_RUNS_LUA void rt_take_slow(Results results, int count, Value *out);
RT_RUNS_LUA Results rt_tail_call_slow(Borrowed callee, int count, const Value *args);

// A reference of its own to an argument, for a function that assigns to the parameter. It takes
// the caller's if it can, or a loop that walks a lazy list would keep all of it through its head.
Owned rt_adopt(Borrowed argument);

// Like rt_call, but the results may be unsettled.
RT_INLINE RT_RUNS_LUA Results rt_invoke(Borrowed callee, int count, const Value *args) {
    if (RT_UNLIKELY(!rt_is_function(callee))) return rt_call(callee, count, args);
    return callee.as.closure->code(callee.as.closure, count, args);
}

RT_RUNS_LUA Results rt_invoke_spread(Borrowed callee, int count, const Value *args, int more_count,
                                     const Value *more);

RT_INLINE RT_RUNS_LUA Results rt_tail_call(Borrowed callee, int count, const Value *args) {
    if (RT_UNLIKELY(!rt_is_function(callee) || rt->tail_budget <= 0))
        return rt_tail_call_slow(callee, count, args);
    rt->tail_budget--;
    Results results = callee.as.closure->code(callee.as.closure, count, args);
    rt->tail_budget++;
    return results;
}

RT_RUNS_LUA Results rt_tail_call_spread(Borrowed callee, int count, const Value *args, int more_count,
                                        const Value *more);

RT_INLINE RT_RUNS_LUA Results rt_settle(Results results) {
    return RT_UNLIKELY(results.tag == TAG_TAIL_CALL) ? rt_run_tail_calls(results) : results;
}

// The next three settle, then consume, the results.
RT_INLINE RT_RUNS_LUA Owned rt_first(Results results) {
    return RT_UNLIKELY(results.tag >= TAG_NOT_ONE) ? rt_first_slow(results) : results;
}

RT_INLINE RT_RUNS_LUA void rt_discard(Results results) {
    if (RT_UNLIKELY(rt_is_counted(results))) rt_take_slow(results, 0, NULL);
}

// Stores exactly `count` owned values, padding with nil.
RT_INLINE RT_RUNS_LUA void rt_take(Results results, int count, Value *out) {
    if (results.tag == TAG_PACK && RT_LIKELY(results.as.pack->count == count)) {
        for (int i = 0; i < count; i++) rt_put(&out[i], rt_load(&results.as.pack->items[i]));
        rt_free_pack(results.as.pack);
    } else if (RT_LIKELY(results.tag < TAG_NOT_ONE) && count > 0) {
        rt_put(&out[0], results);
        for (int i = 1; i < count; i++) rt_put(&out[i], rt_nil());
    } else {
        rt_take_slow(results, count, out);
    }
}

// A borrowed view of settled results.
RT_INLINE int rt_results_count(const Results *results) {
    return results->tag == TAG_PACK ? (int)results->as.pack->count : results->tag != TAG_NO_RESULTS;
}

RT_INLINE const Value *rt_results_items(const Results *results) {
    return results->tag == TAG_PACK ? results->as.pack->items : results;
}

// Retains `values`, then `more`, as results. Raises only if they are very many.
RT_RUNS_LUA Results rt_results(int count, const Value *values, int more_count, const Value *more);

// A Pack whose items the caller must fill before anything can raise. Raises if there
// would be more than RT_MAX_RESULTS, or memory is short.
RT_RUNS_LUA Pack *rt_reserve_pack(int64_t count);

// A Pack of two or more items as results.
RT_INLINE Results rt_pack_results(Pack *pack) { return rt_pointer(TAG_PACK, pack); }

RT_INLINE RT_ALLOCATES Results rt_results2(Owned first, Owned second) {
    Pack *pack = rt_new_pack(2);
    rt_put(&pack->items[0], first);
    rt_put(&pack->items[1], second);
    return rt_pack_results(pack);
}

RT_INLINE RT_ALLOCATES Results rt_results3(Owned first, Owned second, Owned third) {
    Pack *pack = rt_new_pack(3);
    rt_put(&pack->items[0], first);
    rt_put(&pack->items[1], second);
    rt_put(&pack->items[2], third);
    return rt_pack_results(pack);
}

#endif
