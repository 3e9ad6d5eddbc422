// Indexing and storing, with metamethods and with a cache at each site that has a constant key.
//
// The rt_try_ functions never raise or run Lua code. They follow __index and __newindex tables,
// and fail, having changed nothing, only where a function, an error or a lack of memory is due.
#ifndef NEAP_ACCESS_H
#define NEAP_ACCESS_H

#include "metatable.h"

// Where tables of some shapes keep a key. That of a read or a store never holds the name of an
// event, so that every store to one is seen by the runtime. All but the key starts zeroed.
typedef struct FieldCache {
    const void *sign; // those shapes have it at signs[sign_index]
    uint16_t sign_index, slot;
    uint32_t entry; // where a dictionary last had the key
    String *key;
    Shape *parent, *child; // one becomes the other by gaining the key in that slot; or NULL
} FieldCache;

RT_INLINE bool rt_field_cache_fits(const FieldCache *cache, const Table *table) {
    return table->shape->signs[cache->sign_index] == cache->sign;
}

// Where tables of one shape and metatable find a key that they inherit. It holds a place rather
// than a value, so replacing a method or bumping a counter in a class leaves it right. Every table
// on the way is TABLE_WATCHED, and a change to one that could matter empties all method caches.
typedef struct MethodCache {
    const Shape *shape;
    const void *metatable; // or, with its low bit set, the __index of a metatable that has one object
    const Payload *place;  // in a slot or an Entry
    String *key;
    struct MethodCache *next_filled;
    const Shape *own_shape; // which has the key itself
    uint32_t own_slot;
    uint32_t misses;
} MethodCache;

// What a method cache holds as the shape of strings.
extern const Shape rt_string_shape;

RT_RUNS_LUA Owned rt_get(Borrowed object, Borrowed key);
RT_RUNS_LUA Owned rt_get_field(Borrowed object, FieldCache *cache);
RT_RUNS_LUA Owned rt_get_method(Borrowed object, MethodCache *cache);
RT_RUNS_LUA void rt_set(Borrowed object, Borrowed key, Borrowed value);
RT_RUNS_LUA void rt_set_field(Borrowed object, FieldCache *cache, Borrowed value);

// Whether the cache can be made to fit.
bool rt_refill_field_cache(Table *table, FieldCache *cache);

// The whole of each operation, out of line.
Borrowed rt_try_get_field_slowly(Table *table, FieldCache *cache);
Borrowed rt_try_get_method_slowly(Borrowed object, MethodCache *cache);
RT_PURE Borrowed rt_try_get_int_slowly(Table *table, int64_t key);
Borrowed rt_try_get_slowly(Table *table, Borrowed key);
Borrowed rt_try_get_string(Table *table, String *key);
RT_WRITES bool rt_try_set_field_slowly(Table *table, FieldCache *cache, Borrowed value);
RT_WRITES bool rt_try_set_string(Table *table, String *key, Borrowed value);
RT_WRITES bool rt_try_set_int_slowly(Table *table, int64_t key, Borrowed value);
RT_WRITES bool rt_try_set(Table *table, Borrowed key, Borrowed value);

RT_INLINE Borrowed rt_try_get_field(Table *table, FieldCache *cache) {
    if (RT_LIKELY(rt_field_cache_fits(cache, table))) {
        Value value = rt_load(&table->slots[cache->slot]);
        if (RT_LIKELY(value.tag != TAG_NIL) || table->metatable == NULL) return value;
    }
    return rt_try_get_field_slowly(table, cache);
}

RT_INLINE Borrowed rt_cached_method(const MethodCache *cache) {
    return rt_tagged(((const uint8_t *)cache->place)[offsetof(Entry, value_tag)], cache->place->integer);
}

RT_INLINE bool rt_method_cache_fits(const MethodCache *cache, Borrowed object) {
    return object.tag == TAG_TABLE
               ? object.as.table->shape == cache->shape && object.as.table->metatable == cache->metatable
               : object.tag == TAG_STRING && cache->shape == &rt_string_shape;
}

// What a method cache knows a metatable by that one object has, as in
// `setmetatable(object, { __index = Class })`: its class, if that is a table, and otherwise itself.
RT_INLINE const void *rt_class_identity(const Table *metatable) {
    if (RT_UNLIKELY(metatable->shape->after_index == 0)) return metatable;
    const Value *handler = &metatable->slots[metatable->shape->after_index - 1];
    return RT_LIKELY(handler->tag == TAG_TABLE) ? (const void *)((const char *)handler->as.table + 1)
                                                : metatable;
}

// For objects that are likely to have a metatable each.
RT_INLINE Borrowed rt_try_get_method_by_class(Borrowed object, MethodCache *cache) {
    if (RT_LIKELY(object.tag == TAG_TABLE && object.as.table->shape == cache->shape)) {
        const Table *metatable = object.as.table->metatable;
        if (RT_LIKELY(metatable != NULL &&
                      (rt_class_identity(metatable) == cache->metatable || metatable == cache->metatable))) {
            Value method = rt_cached_method(cache);
            if (RT_LIKELY(method.tag != TAG_NIL)) return method;
        }
    }
    return rt_try_get_method_slowly(object, cache);
}

RT_INLINE Borrowed rt_try_get_method(Borrowed object, MethodCache *cache) {
    if (RT_LIKELY(rt_method_cache_fits(cache, object))) {
        Value method = rt_cached_method(cache);
        if (RT_LIKELY(method.tag != TAG_NIL)) return method;
    }
    return rt_try_get_method_slowly(object, cache);
}

RT_INLINE Borrowed rt_try_get_int(Table *table, int64_t key) {
    if (RT_LIKELY((uint64_t)key - 1 < table->length)) {
        Value value = rt_load(&table->items[key - 1]);
        if (value.tag == TAG_FAILURE) RT_UNREACHABLE();
        if (RT_LIKELY(value.tag != TAG_NIL)) return value;
    } else if (key > 0 && table->metatable == NULL && !(table->header.extra & TABLE_HAS_INDEXES)) {
        return rt_nil();
    }
    return rt_try_get_int_slowly(table, key);
}

RT_INLINE Borrowed rt_try_get(Table *table, Borrowed key) {
    if (key.tag == TAG_INT && RT_LIKELY((uint64_t)key.as.integer - 1 < table->length)) {
        Value value = rt_load(&table->items[key.as.integer - 1]);
        if (RT_LIKELY(value.tag != TAG_NIL)) return value;
    }
    return rt_try_get_slowly(table, key);
}

// Whether a nil slot may be filled directly.
RT_INLINE bool rt_try_fill_slot(Table *table) {
    return !(table->header.extra & TABLE_WATCHED) && !rt_may_have(table, EVENT_NEWINDEX);
}

RT_WRITES RT_INLINE bool rt_try_set_field(Table *table, FieldCache *cache, Borrowed value) {
    if (RT_LIKELY(rt_field_cache_fits(cache, table))) {
        Value *slot = &table->slots[cache->slot];
        if (RT_LIKELY(slot->tag != TAG_NIL) || rt_try_fill_slot(table)) {
            rt_replace(slot, rt_retain(value));
            return true;
        }
    } else if (table->shape == cache->parent && cache->slot < table->slot_room && value.tag != TAG_NIL &&
               rt_try_fill_slot(table)) {
        table->shape = cache->child;
        rt_put(&table->slots[cache->slot], rt_retain(value));
        return true;
    }
    return rt_try_set_field_slowly(table, cache, value);
}

// Appends a value that is not nil, ignoring the metatable, if that takes no more than a store.
RT_WRITES RT_INLINE bool rt_try_append(Table *table, Borrowed value) {
    uint32_t length = table->length;
    if (RT_UNLIKELY(length == rt_item_room(table) || (table->header.extra & TABLE_HAS_INDEXES))) return false;
    table->length = length + 1;
    rt_put(&table->items[length], rt_retain(value));
    return true;
}

RT_WRITES RT_INLINE bool rt_try_set_int(Table *table, int64_t key, Borrowed value) {
    uint64_t index = (uint64_t)key - 1;
    if (RT_LIKELY(value.tag != TAG_NIL)) {
        if (RT_LIKELY(index < table->length)) {
            Value *item = &table->items[index];
            if (RT_LIKELY(item->tag != TAG_NIL)) {
                rt_replace(item, rt_retain(value));
                return true;
            }
        } else if (index == table->length && !rt_may_have(table, EVENT_NEWINDEX) &&
                   rt_try_append(table, value)) {
            return true;
        }
    }
    return rt_try_set_int_slowly(table, key, value);
}

// -1 if __len may be due.
RT_INLINE int64_t rt_try_length(Table *table) {
    return RT_UNLIKELY(rt_may_have(table, EVENT_LEN)) ? -1 : (int64_t)table->length;
}

#endif
