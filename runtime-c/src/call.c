// See call.h.
#include "control.h"
#include "levels.h"
#include "metatable.h"

#define FEW 12 // values that fit in a fixed array
#define MANY 32

Pack *rt_reserve_pack(int64_t count) {
    if (count > RT_MAX_RESULTS) rt_operation_error("stack overflow");
    Pack *pack = count <= FEW ? rt_new_pack(count) : rt_try_new_pack(count);
    if (pack == NULL) rt_out_of_memory();
    return pack;
}

RT_INLINE Value *copy_values(Value *to, int count, const Value *values) {
    for (int i = 0; i < count; i++) rt_put(to++, rt_load(&values[i]));
    return to;
}

RT_INLINE Value *retain_values(Value *to, int count, const Value *values) {
    for (int i = 0; i < count; i++) rt_put(to++, rt_retain(rt_load(&values[i])));
    return to;
}

Results rt_results(int count, const Value *values, int more_count, const Value *more) {
    int total = count + more_count;
    if (total <= 1) return total == 0 ? rt_no_results() : rt_retain(rt_load(count == 1 ? values : more));
    Pack *pack = total <= FEW ? rt_new_pack(total) : rt_reserve_pack(total);
    retain_values(retain_values(pack->items, count, values), more_count, more);
    return rt_pack_results(pack);
}

Results rt_prepend_slow(bool truth, Results results) {
    Pack *old = results.as.pack;
    RuntimeFrame owner;
    rt_enter_runtime(&owner, FRAME_OWNER, results);
    Pack *pack = rt_reserve_pack(old->count + 1);
    rt_leave(&owner.frame);
    rt_put(&pack->items[0], rt_bool(truth));
    copy_values(pack->items + 1, (int)old->count, old->items);
    rt_free_pack(old);
    return rt_pack_results(pack);
}

// Builtins test no limit of their own, and may recurse through here alone.
RT_INLINE Results enter_function(Closure *function, int count, const Value *args) {
    if (RT_UNLIKELY(rt_stack_is_low(0))) return rt_call_with_stack(0, function, count, args);
    return function->code(function, count, args);
}

// Calls the first item of a pack, which it consumes, with the others.
static Results call_pack(FrameKind kind, Pack *pack) {
    RuntimeFrame owner;
    rt_enter_runtime(&owner, kind, rt_pack_results(pack));
    Results results = enter_function(pack->items[0].as.closure, (int)pack->count - 1, pack->items + 1);
    rt_leave_runtime(&owner);
    return results;
}

// The function that calling `callee` comes to, then its arguments: each object whose __call
// led there, `args` and `more`.
static Pack *pack_call(Borrowed callee, int count, const Value *args, int more_count, const Value *more) {
    int64_t chain = 1;
    for (Value link = callee; !rt_is_function(link) && chain <= RT_MAX_RESULTS; chain++) {
        Value next = rt_metamethod(link, EVENT_CALL);
        if (next.tag == TAG_NIL) rt_call_error(link);
        link = next;
    }
    Pack *pack = rt_reserve_pack(chain + count + more_count);
    retain_values(retain_values(pack->items + chain, count, args), more_count, more);
    while (--chain > 0) {
        rt_put(&pack->items[chain], rt_retain(callee));
        callee = rt_metamethod(callee, EVENT_CALL);
    }
    rt_put(&pack->items[0], rt_retain(callee));
    return pack;
}

static RT_NOINLINE Results call_object(Borrowed callee, int count, const Value *args) {
    Value handler = rt_metamethod(callee, EVENT_CALL);
    if (count >= FEW || !rt_is_function(handler))
        return rt_settle(call_pack(FRAME_OWNER, pack_call(callee, count, args, 0, NULL)));
    Value all[FEW];
    rt_put(&all[0], callee);
    copy_values(all + 1, count, args);
    RuntimeFrame owner;
    rt_enter_runtime(&owner, FRAME_OWNER, rt_retain(handler));
    Results results = rt_settle(enter_function(handler.as.closure, count + 1, all));
    rt_leave_runtime(&owner);
    return results;
}

RT_INLINE Results call_value(Borrowed callee, int count, const Value *args) {
    if (RT_UNLIKELY(!rt_is_function(callee))) return call_object(callee, count, args);
    return rt_settle(enter_function(callee.as.closure, count, args));
}

Results rt_call(Borrowed callee, int count, const Value *args) { return call_value(callee, count, args); }

Value rt_run_nested_call(Value pointer) {
    const Call *call = pointer.as.pointer;
    rt_nest();
    return call_value(rt_load(&call->callee), call->count, call->args);
}

Results rt_call_metamethod(const char *event, Borrowed handler, int count, const Value *args) {
    RuntimeFrame frame;
    frame.event = event;
    rt_enter_runtime(&frame, FRAME_METAMETHOD, rt_retain(handler));
    Results results = call_value(handler, count, args);
    rt_leave_runtime(&frame);
    return results;
}

typedef struct SpreadCall {
    Call call;
    int more_count;
    const Value *more;
    Results results;
} SpreadCall;

static void call_gathered(void *context) {
    SpreadCall *spread = context;
    int total = spread->call.count + spread->more_count;
    Value all[total];
    copy_values(copy_values(all, spread->call.count, spread->call.args), spread->more_count, spread->more);
    spread->results = rt_invoke(spread->call.callee, total, all);
}

// Long lists go on the stack too, so that a runaway recursion with them overflows it early.
Results rt_invoke_spread(Borrowed callee, int count, const Value *args, int more_count, const Value *more) {
    int total = count + more_count;
    if (count == 0 && total <= MANY) return rt_invoke(callee, more_count, more);
    if (total <= FEW) {
        Value all[FEW];
        copy_values(copy_values(all, count, args), more_count, more);
        return rt_invoke(callee, total, all);
    }
    if (total > RT_MAX_RESULTS) rt_operation_error("stack overflow");
    SpreadCall spread = {.call = {callee, args, count}, .more_count = more_count, .more = more};
    rt_with_stack((size_t)total * sizeof(Value), call_gathered, &spread);
    return spread.results;
}

// A builtin is called at once, since its errors blame the function that called it.
static Results defer_call(Borrowed callee, int count, const Value *args, int more_count, const Value *more) {
    if (rt_is_function(callee) && callee.as.closure->info->kind == FUNCTION_BUILTIN)
        return rt_invoke_spread(callee, count, args, more_count, more);
    Pack *pack = pack_call(callee, count, args, more_count, more);
    if (pack->items[0].as.closure->info->kind == FUNCTION_BUILTIN) return call_pack(FRAME_OWNER, pack);
    return rt_pointer(TAG_TAIL_CALL, pack);
}

Results rt_tail_call_slow(Borrowed callee, int count, const Value *args) {
    return defer_call(callee, count, args, 0, NULL);
}

Results rt_tail_call_spread(Borrowed callee, int count, const Value *args, int more_count,
                            const Value *more) {
    if (!rt_is_function(callee) || rt->tail_budget <= 0)
        return defer_call(callee, count, args, more_count, more);
    rt->tail_budget--;
    Results results = rt_invoke_spread(callee, count, args, more_count, more);
    rt->tail_budget++;
    return results;
}

// The compiled frame that made the current call, perhaps through pcall, and its spent slots.
static unsigned spent_slots(Value **slots) {
    Frame *frame = rt->frame;
    if (rt_is_pcall_frame(frame)) frame = frame->caller;
    if (frame == NULL || frame->map == NULL) return 0;
    *slots = rt_frame_slots(frame);
    return frame->map->sites[frame->site].spent;
}

Owned rt_adopt(Borrowed argument) {
    if (!rt_is_counted(argument)) return argument;
    Value *slot = NULL;
    for (unsigned spent = spent_slots(&slot); spent != 0; spent >>= 1, slot++) {
        if ((spent & 1) && slot->tag == argument.tag && slot->as.object == argument.as.object) {
            rt_put(slot, rt_nil());
            return argument;
        }
    }
    return rt_retain(argument);
}

// The function that was given them has returned, and its tail calls may go on for ever.
static void release_spent_arguments(void) {
    if (rt->frame == NULL || rt->frame->map == NULL) return;
    Value *slot = NULL;
    for (unsigned spent = spent_slots(&slot); spent != 0; spent >>= 1, slot++)
        if (spent & 1) rt_replace(slot, rt_nil());
}

// Outer tail calls may have spent the budget, so it starts afresh here. On a deep stack it does not,
// or recursion through chains of tail calls would overflow early.
Results rt_run_tail_calls(Results pending) {
    release_spent_arguments();
    int budget = rt->tail_budget;
    const Segment *segment = rt->running->segment;
    if (segment == NULL || segment->rank <= RT_MAIN_RANK) rt->tail_budget = RT_TAIL_BUDGET;
    do pending = call_pack(FRAME_TRAMPOLINE, pending.as.pack);
    while (pending.tag == TAG_TAIL_CALL);
    rt->tail_budget = budget;
    return pending;
}

RT_INLINE void take(Results results, int count, Value *out) {
    results = rt_settle(results);
    int taken = 0;
    if (results.tag == TAG_PACK) {
        Pack *pack = results.as.pack;
        taken = pack->count < count ? (int)pack->count : count;
        copy_values(out, taken, pack->items);
        for (int64_t i = taken; i < pack->count; i++) rt_release(rt_load(&pack->items[i]));
        rt_free_pack(pack);
    } else if (count == 0) {
        rt_release(results);
    } else if (results.tag != TAG_NO_RESULTS) {
        rt_put(&out[taken++], results);
    }
    while (taken < count) rt_put(&out[taken++], rt_nil());
}

Owned rt_first_slow(Results results) {
    if (results.tag == TAG_NO_RESULTS) return rt_nil();
    Value first;
    take(results, 1, &first);
    return first;
}

void rt_take_slow(Results results, int count, Value *out) { take(results, count, out); }
