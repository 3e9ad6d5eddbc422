// Lists in a tight loop: one in which no list can move or shrink, so that the compiler tests the
// range of its keys and takes the address of its items once, before the loop.
//
// Each function takes the table as well as the address, which keeps the table alive.
#ifndef NEAP_TIGHT_H
#define NEAP_TIGHT_H

#include "fast.h"

RT_INLINE bool rt_is_in_list(Table *table, int64_t key) {
    return RT_LIKELY((uint64_t)key - 1 < table->length);
}
RT_INLINE bool rt_is_likely_int(Borrowed value) { return RT_LIKELY(value.tag == TAG_INT); }
RT_INLINE bool rt_is_likely_float(Borrowed value) { return RT_LIKELY(value.tag == TAG_FLOAT); }

// Distances are unsigned.
RT_INLINE int64_t rt_shorter_distance(int64_t a, int64_t b) { return (uint64_t)a < (uint64_t)b ? a : b; }

RT_INLINE int64_t rt_items_address(Table *table) { return (int64_t)(intptr_t)table->items; }
RT_INLINE Value *rt_item_place(int64_t items, int64_t key) { return (Value *)(intptr_t)items + (key - 1); }

RT_INLINE Borrowed rt_item_at(RT_UNUSED Table *table, int64_t items, int64_t key) {
    return rt_load(rt_item_place(items, key));
}

// Whether an item is what indexing gives, with no look at __index.
RT_INLINE bool rt_is_final_item(Table *table, Borrowed item) {
    return RT_LIKELY(item.tag != TAG_NIL || table->metatable == NULL);
}

RT_STORES RT_INLINE bool rt_try_put_at(RT_UNUSED Table *table, int64_t items, int64_t key, Scalar value) {
    return RT_LIKELY(rt_try_put_alike(rt_item_place(items, key), value));
}

RT_WRITES RT_INLINE bool rt_try_set_at(RT_UNUSED Table *table, int64_t items, int64_t key, Borrowed value) {
    Value *item = rt_item_place(items, key);
    if (RT_UNLIKELY(value.tag == TAG_NIL || item->tag == TAG_NIL)) return false;
    rt_replace(item, rt_retain(value));
    return true;
}

// Adding a field may move the list, so this only overwrites one.
RT_STORES RT_INLINE bool rt_try_put_cached_field(Table *table, FieldCache *cache, Scalar value) {
    return (RT_LIKELY(rt_field_cache_fits(cache, table)) || rt_refill_field_cache(table, cache)) &&
           RT_LIKELY(rt_try_put_alike(&table->slots[cache->slot], value));
}

#endif
