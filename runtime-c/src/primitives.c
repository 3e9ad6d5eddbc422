// The out-of-line halves of primitives.h.
#include "primitives.h"

#include "hold.h"

OwnedTable rt_new_table_cold(Shape *shape, int slot_room, int item_room) {
    return rt_new_table(shape, slot_room, item_room);
}

Cell *rt_new_cell_cold(Owned value) { return rt_new_cell(value); }

Closure *rt_new_closure_cold(const FunctionInfo *info, Thunk code, int capture_count) {
    return rt_new_closure(info, code, capture_count);
}

void rt_poll(void) {
    if (rt_safepoint_is_due()) rt_safepoint();
}

void rt_call_for_effect(Borrowed callee, int count, const Value *args) {
    rt_discard(rt_invoke(callee, count, args));
}

Owned rt_call_for_value(Borrowed callee, int count, const Value *args) {
    return rt_first(rt_invoke(callee, count, args));
}

Results rt_results_of(size_t count, const Value *values) {
    Pack *pack = rt_new_pack((int64_t)count);
    for (size_t i = 0; i < count; i++) rt_put(&pack->items[i], rt_load(&values[i]));
    return rt_pack_results(pack);
}

Results rt_call_deeper(size_t frame_bytes, Closure *self, int count, const Value *args, int more_count,
                       const Value *more, Results owned) {
    HoldMark mark = rt_hold_mark();
    if (rt_is_counted(owned)) rt_hold(owned);
    Results all;
    if (more_count > 0) {
        all = rt_hold(rt_results(count, args, more_count, more));
        count = rt_results_count(&all);
        args = rt_results_items(&all);
    }
    Results results = rt_call_with_stack(frame_bytes, self, count, args);
    rt_drop_to(mark);
    return results;
}
