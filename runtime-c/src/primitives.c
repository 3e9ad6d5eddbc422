// The out-of-line halves of primitives.h.
#include "primitives.h"

#include "access_internal.h"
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

Scalar rt_try_order_slowly(Borrowed a, Borrowed b, bool or_equal) {
    if (a.tag == TAG_STRING && b.tag == TAG_STRING)
        return rt_bool(or_equal ? rt_text_le(a.as.string, b.as.string)
                                : rt_text_lt(a.as.string, b.as.string));
    if (!rt_is_number(a) || !rt_is_number(b)) return rt_failure();
    return rt_bool(or_equal ? rt_number_le(a, b) : rt_number_lt(a, b));
}

Scalar rt_try_equal_slowly(Borrowed a, Borrowed b) { return rt_try_eq(a, b); }

RT_INLINE Entry *int_entry(Table *table, int64_t key) {
    return rt_is_dictionary(table) ? rt_find_int_entry(table->dictionary, key) : NULL;
}

Borrowed rt_try_get_item_slowly(Table *table, int64_t key) {
    if (RT_UNLIKELY((uint64_t)key - 1 < table->length)) return rt_try_get_slowly(table, rt_int(key));
    const Entry *entry = int_entry(table, key);
    if (entry != NULL) return rt_entry_value(entry);
    return rt_may_have(table, EVENT_INDEX) ? rt_try_get_slowly(table, rt_int(key)) : rt_nil();
}

Borrowed rt_handler_slowly(Table *metatable, FieldCache *cache) {
    uint32_t slot = rt_shape_find(metatable->shape, cache->key);
    if (slot < metatable->shape->count) rt_remember_slot(cache, metatable->shape, slot);
    return rt_raw_get_string(metatable, cache->key);
}

Borrowed rt_try_inherit_slowly(Table *metatable, MethodCache *cache) {
    Table heir = {.shape = rt->empty_shape, .metatable = metatable};
    return rt_try_get_method_slowly(rt_table(&heir), cache);
}

RT_INLINE bool holds_scalar(const Entry *entry) {
    return entry != NULL && entry->value_tag != TAG_NIL && !(entry->value_tag & TAG_COUNTED);
}

// With __newindex a store may go to another table, and drop a reference there.
bool rt_try_put_field_slowly(Table *table, FieldCache *cache, Scalar value) {
    if (rt_is_dictionary(table) && !(cache->key->header.extra & STRING_EVENT)) {
        Entry *entry = rt_find_field_entry(table->dictionary, cache);
        if (holds_scalar(entry) && value.tag != TAG_NIL) {
            rt_set_entry_value(entry, value);
            return true;
        }
    }
    Value *slot = table->shape == cache->parent ? NULL : rt_find_field_slot(table, cache);
    if (slot != NULL && rt_field_cache_fits(cache, table) && rt_try_put(slot, value)) return true;
    if (RT_UNLIKELY(rt_may_have(table, EVENT_NEWINDEX))) return false;
    if (slot != NULL && rt_is_counted(*slot)) return false;
    if (rt_is_dictionary(table) && rt_is_counted(rt_raw_get_string(table, cache->key))) return false;
    return rt_try_set_field(table, cache, value);
}

bool rt_try_put_int_slowly(Table *table, int64_t key, Scalar value) {
    if ((uint64_t)key - 1 == table->length && table->metatable == NULL && rt_try_append(table, value))
        return true;
    Entry *entry = int_entry(table, key);
    if (holds_scalar(entry) && value.tag != TAG_NIL) {
        rt_set_entry_value(entry, value);
        return true;
    }
    // What was read through __index has to stay valid too.
    bool may_have_value = entry != NULL || table->metatable != NULL || (uint64_t)key - 1 < table->length;
    if (may_have_value && rt_is_counted(rt_try_get_slowly(table, rt_int(key)))) return false;
    return !rt_may_have(table, EVENT_NEWINDEX) && rt_store_int(table, key, value);
}
