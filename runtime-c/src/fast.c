// The out-of-line halves of fast.h.
#include "fast.h"

#include "access_internal.h"

Scalar rt_try_order_slowly(Borrowed a, Borrowed b, bool or_equal) {
    if (a.tag == TAG_STRING && b.tag == TAG_STRING)
        return rt_bool(or_equal ? rt_text_le(a.as.string, b.as.string)
                                : rt_text_lt(a.as.string, b.as.string));
    if (!rt_is_number(a) || !rt_is_number(b)) return rt_failure();
    return rt_bool(or_equal ? rt_number_le(a, b) : rt_number_lt(a, b));
}

Scalar rt_try_equal_slowly(Borrowed a, Borrowed b) { return rt_try_eq(a, b); }

Borrowed rt_handler_slowly(Table *metatable, FieldCache *cache) {
    uint32_t slot = rt_shape_find(metatable->shape, cache->key);
    if (slot < metatable->shape->count) rt_remember_slot(cache, metatable->shape, slot);
    return rt_raw_get_string(metatable, cache->key);
}

Borrowed rt_try_inherit_slowly(Table *metatable, MethodCache *cache) {
    Table heir = {.shape = rt->empty_shape, .metatable = metatable};
    return rt_try_get_method_slowly(rt_table(&heir), cache);
}

// rt_try_put for an entry, which may be NULL.
RT_INLINE bool try_put_entry(Entry *entry, Scalar value) {
    if (!rt_is_overwritten(entry, value) || (entry->value_tag & TAG_COUNTED)) return false;
    rt_set_entry_value(entry, value);
    return true;
}

// With __newindex a store may go to another table, and drop a reference there.
bool rt_try_put_field_slowly(Table *table, FieldCache *cache, Scalar value) {
    if (rt_is_dictionary(table) && !(cache->key->header.extra & STRING_EVENT) &&
        try_put_entry(rt_find_field_entry(table->dictionary, cache), value))
        return true;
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
    Entry *entry = rt_int_entry(table, key);
    if (try_put_entry(entry, value)) return true;
    // What was read through __index has to stay valid too.
    bool may_have_value = entry != NULL || table->metatable != NULL || (uint64_t)key - 1 < table->length;
    if (may_have_value && rt_is_counted(rt_try_get_slowly(table, rt_int(key)))) return false;
    return !rt_may_have(table, EVENT_NEWINDEX) && rt_store_int(table, key, value);
}
