// The forms of Lua's operations that the fast copy of a function uses.
//
// None raises or runs Lua code. One named rt_try_ either does its whole job or, having changed
// nothing, gives failure or false; generated code then goes on in the general copy.
#ifndef NEAP_FAST_H
#define NEAP_FAST_H

#include "primitives.h"

// Comparisons and lengths of operands whose types could not be guessed.

RT_PURE Scalar rt_try_order_slowly(Borrowed a, Borrowed b, bool or_equal);

RT_INLINE Scalar rt_try_lt(Borrowed a, Borrowed b) {
    if (RT_OFTEN(rt_both_int(a, b))) return rt_bool(a.as.integer < b.as.integer);
    if (a.tag == TAG_FLOAT && b.tag == TAG_FLOAT) return rt_bool(a.as.number < b.as.number);
    return rt_try_order_slowly(a, b, false);
}

RT_INLINE Scalar rt_try_le(Borrowed a, Borrowed b) {
    if (RT_OFTEN(rt_both_int(a, b))) return rt_bool(a.as.integer <= b.as.integer);
    if (a.tag == TAG_FLOAT && b.tag == TAG_FLOAT) return rt_bool(a.as.number <= b.as.number);
    return rt_try_order_slowly(a, b, true);
}

RT_PURE Scalar rt_try_equal_slowly(Borrowed a, Borrowed b);

// For operands that are likely to be integers.
RT_INLINE Scalar rt_try_equal_ints(Borrowed a, Borrowed b) {
    return RT_LIKELY(rt_both_int(a, b)) ? rt_bool(a.as.integer == b.as.integer) : rt_try_equal_slowly(a, b);
}

RT_INLINE Scalar rt_try_equal(Borrowed a, Borrowed b) {
    if (a.tag == b.tag && a.tag != TAG_FLOAT) {
        if (a.as.integer == b.as.integer) return rt_bool(true);
        if (!rt_is_counted(a) || (a.tag == TAG_STRING && rt_is_short(a.as.string))) return rt_bool(false);
    }
    return rt_try_equal_slowly(a, b);
}

RT_INLINE Scalar rt_try_len(Borrowed value) {
    if (value.tag == TAG_TABLE)
        return RT_UNLIKELY(rt_may_have(value.as.table, EVENT_LEN)) ? rt_failure()
                                                                   : rt_int(value.as.table->length);
    return value.tag == TAG_STRING ? rt_int((int64_t)value.as.string->length) : rt_failure();
}

// Reads.

// A slot that the table's shape has. A nil says nothing of what the table inherits.
RT_INLINE Borrowed rt_slot(Table *table, int64_t slot) { return rt_load(&table->slots[slot]); }

RT_INLINE Borrowed rt_try_get_slot(Table *table, int64_t slot) {
    Value value = rt_slot(table, slot);
    if (value.tag == TAG_NIL && RT_UNLIKELY(table->metatable != NULL))
        return rt_try_get_string(table, table->shape->keys[slot]);
    return value;
}

// For a caller that treats nil as failure.
RT_INLINE Borrowed rt_try_get_present_item(Table *table, int64_t key) {
    if (RT_LIKELY((uint64_t)key - 1 < table->length)) return rt_load(&table->items[key - 1]);
    return rt_try_get_int_slowly(table, key);
}

// A computed key. It settles only the first probe of a shape, where most searches end.
RT_INLINE Borrowed rt_try_get_named(Table *table, String *key) {
    const Value *slot = rt_likely_slot(table, key);
    if (slot != NULL && RT_LIKELY(slot->tag != TAG_NIL)) return rt_load(slot);
    return rt_try_get_string(table, key);
}

// Metamethods, or nil.

Borrowed rt_handler_slowly(Table *metatable, FieldCache *cache);

RT_INLINE Borrowed rt_handler_in(Table *metatable, FieldCache *cache) {
    if (RT_LIKELY(rt_field_cache_fits(cache, metatable))) return rt_load(&metatable->slots[cache->slot]);
    return rt_handler_slowly(metatable, cache);
}

RT_INLINE Borrowed rt_handler(Borrowed value, FieldCache *cache) {
    if (RT_UNLIKELY(value.tag != TAG_TABLE || value.as.table->metatable == NULL)) return rt_nil();
    return rt_handler_in(value.as.table->metatable, cache);
}

RT_INLINE bool rt_lacks_key(Borrowed value, Borrowed key) {
    return value.tag == TAG_TABLE && rt_raw_get(value.as.table, key).tag == TAG_NIL;
}

// Whether an operator goes on to the metamethod of its other operand.
RT_INLINE bool rt_is_plain_number(Borrowed value) {
    return rt_is_number(value) && rt->metatables[TYPE_NUMBER] == NULL;
}

// Tables that have not been allocated yet.

// Whether a metatable concerns neither the collector nor a cache. It makes its events current.
RT_INLINE bool rt_is_ordinary_metatable(Table *metatable) {
    unsigned events = metatable->events | metatable->shape->events;
    if (RT_UNLIKELY(events != metatable->events)) metatable->events = (uint8_t)events;
    return (events & (RT_EVENT_BIT(EVENT_GC) | RT_EVENT_BIT(EVENT_MODE))) == 0;
}

RT_INLINE bool rt_lacks_newindex(Table *metatable) {
    return !(metatable->events & RT_EVENT_BIT(EVENT_NEWINDEX));
}

// Completes a new table with an ordinary metatable.
RT_ALLOCATES RT_INLINE OwnedTable rt_with_metatable(OwnedTable table, OwnedTable metatable) {
    table->metatable = metatable;
    return table;
}

Borrowed rt_try_inherit_slowly(Table *metatable, MethodCache *cache);

// What a table with a metatable, and without the key, gives for it.
RT_INLINE Borrowed rt_try_inherit(Table *metatable, MethodCache *cache) {
    if (RT_LIKELY(cache->metatable == metatable && cache->shape == rt->empty_shape)) {
        Value method = rt_cached_method(cache);
        if (RT_LIKELY(method.tag != TAG_NIL)) return method;
    }
    return rt_try_inherit_slowly(metatable, cache);
}

// Stores into a slot that the table's shape has.

RT_WRITES RT_INLINE bool rt_try_set_slot(Table *table, int64_t index, Borrowed value) {
    Value *slot = &table->slots[index];
    if (RT_UNLIKELY(slot->tag == TAG_NIL) && !rt_try_fill_slot(table)) return false;
    rt_replace(slot, rt_retain(value));
    return true;
}

// Stores of a number or a boolean over another, which need no release and so end no borrow.

RT_STORES RT_INLINE bool rt_try_put_alike(Value *place, Scalar value) {
    if (value.tag <= TAG_TRUE && RT_LIKELY(place->tag - TAG_FALSE <= 1)) {
        place->tag = value.tag;
        return true;
    }
    if (RT_UNLIKELY(place->tag != value.tag)) return false;
    place->as = value.as;
    return true;
}

RT_STORES RT_INLINE bool rt_try_put(Value *place, Scalar value) {
    if (RT_LIKELY(rt_try_put_alike(place, value))) return true;
    if (place->tag == TAG_NIL || rt_is_counted(*place)) return false;
    rt_put(place, value);
    return true;
}

RT_STORES RT_INLINE bool rt_try_put_slot(Table *table, int64_t slot, Scalar value) {
    return rt_try_put(&table->slots[slot], value);
}

RT_STORES bool rt_try_put_field_slowly(Table *table, FieldCache *cache, Scalar value);
RT_STORES bool rt_try_put_int_slowly(Table *table, int64_t key, Scalar value);

RT_STORES RT_INLINE bool rt_try_put_field(Table *table, FieldCache *cache, Scalar value) {
    if (RT_LIKELY(rt_field_cache_fits(cache, table)) &&
        RT_LIKELY(rt_try_put(&table->slots[cache->slot], value)))
        return true;
    return rt_try_put_field_slowly(table, cache, value);
}

RT_STORES RT_INLINE bool rt_try_put_int(Table *table, int64_t key, Scalar value) {
    if (RT_LIKELY((uint64_t)key - 1 < table->length) && RT_LIKELY(rt_try_put(&table->items[key - 1], value)))
        return true;
    return rt_try_put_int_slowly(table, key, value);
}

RT_STORES RT_INLINE bool rt_try_put_or_append(Table *table, int64_t key, Scalar value) {
    if ((uint64_t)key - 1 == table->length && RT_LIKELY(table->metatable == NULL) &&
        RT_LIKELY(rt_try_append(table, value)))
        return true;
    return rt_try_put_int(table, key, value);
}

#endif
