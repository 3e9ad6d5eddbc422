// Storing: the misses of the caches, and the chains of __newindex.
#include "access_internal.h"
#include "call.h"

// The __newindex that a store to this table must go through, or nil.
static Borrowed store_handler(Table *table, Borrowed key) {
    if (!rt_may_have(table, EVENT_NEWINDEX) || rt_raw_get(table, key).tag != TAG_NIL) return rt_nil();
    return rt_metatable_field(table->metatable, EVENT_NEWINDEX);
}

static RT_NOINLINE bool try_set_through_tables(Table *table, Borrowed key, Borrowed value) {
    for (int step = 0; step < RT_MAX_CHAIN; step++) {
        Value handler = store_handler(table, key);
        if (handler.tag != TAG_TABLE) return handler.tag == TAG_NIL && rt_try_raw_set(table, key, value);
        table = handler.as.table;
    }
    return false;
}

static RT_NOINLINE bool overwrite(Value *slot, Borrowed value) {
    rt_replace(slot, rt_retain(value));
    return true;
}

RT_INLINE bool overwrite_live_entry(Entry *entry, Borrowed value) {
    Value previous = rt_entry_value(entry);
    rt_set_entry_value(entry, rt_retain(value));
    rt_release(previous);
    return true;
}

bool rt_try_set_string(Table *table, String *key, Borrowed value) {
    if (RT_UNLIKELY(!rt_is_short(key) || rt_may_have(table, EVENT_NEWINDEX)))
        return try_set_through_tables(table, rt_string(key), value);
    if (RT_UNLIKELY(key->header.extra & STRING_WATCHED))
        return rt_store_short(table, key, value, KEY_COMPUTED);
    if (rt_is_dictionary(table)) return rt_store_entry(table, rt_string(key), value);
    Value *slot = rt_likely_slot(table, key);
    return slot != NULL ? overwrite(slot, value) : rt_store_short(table, key, value, KEY_COMPUTED);
}

bool rt_try_set_int_slowly(Table *table, int64_t key, Borrowed value) {
    Entry *entry = key == 0 ? rt_int_entry(table, key) : NULL;
    if (rt_is_overwritten(entry, value)) return overwrite_live_entry(entry, value);
    if (RT_UNLIKELY(rt_may_have(table, EVENT_NEWINDEX)))
        return try_set_through_tables(table, rt_int(key), value);
    return rt_store_int(table, key, value);
}

bool rt_try_set(Table *table, Borrowed key, Borrowed value) {
    if (key.tag == TAG_STRING) return rt_try_set_string(table, key.as.string, value);
    if (key.tag == TAG_INT) return rt_try_set_int(table, key.as.integer, value);
    if (RT_UNLIKELY(rt_may_have(table, EVENT_NEWINDEX))) return try_set_through_tables(table, key, value);
    return rt_try_raw_set(table, key, value);
}

static RT_NOINLINE bool set_unusual_field(Table *table, FieldCache *cache, Borrowed value) {
    String *key = cache->key;
    if (rt_may_have(table, EVENT_NEWINDEX) || !rt_is_short(key))
        return try_set_through_tables(table, rt_string(key), value);
    const Shape *shape = table->shape;
    if (rt_is_dictionary(table) || value.tag == TAG_NIL || rt_shape_find(shape, key) < shape->count)
        return rt_store_short(table, key, value, KEY_FROM_SITE);
    // Adding a key releases nothing, so the table is still there afterwards.
    if (!rt_store_short(table, key, value, KEY_FROM_SITE)) return false;
    if (!rt_is_dictionary(table)) rt_fill_field_cache(cache, table->shape, shape->count);
    return true;
}

static RT_NOINLINE bool set_dictionary_field(Table *table, FieldCache *cache, Borrowed value) {
    Entry *entry = rt_find_field_entry(table->dictionary, cache);
    if (!rt_is_overwritten(entry, value) || (cache->key->header.extra & STRING_EVENT))
        return set_unusual_field(table, cache, value);
    return overwrite_live_entry(entry, value);
}

static RT_NOINLINE bool add_field(Table *table, FieldCache *cache, Borrowed value) {
    if (RT_UNLIKELY(rt_is_dictionary(table))) return set_dictionary_field(table, cache, value);
    if (RT_UNLIKELY(!rt_try_fill_slot(table) || (cache->key->header.extra & STRING_EVENT)))
        return set_unusual_field(table, cache, value);
    if (value.tag == TAG_NIL) return true;
    uint32_t slot = table->shape->count;
    Shape *child = rt_known_shape_with(table->shape, cache->key);
    if (child == NULL || (slot == table->slot_room && !rt_grow_slots(table, child)))
        return set_unusual_field(table, cache, value);
    rt_fill_field_cache(cache, child, slot);
    table->shape = child;
    rt_put(&table->slots[slot], rt_retain(value));
    return true;
}

bool rt_try_set_field_slowly(Table *table, FieldCache *cache, Borrowed value) {
    Value *slot = rt_find_field_slot(table, cache);
    if (slot == NULL) return add_field(table, cache, value);
    if (RT_UNLIKELY(!rt_field_cache_fits(cache, table) || (slot->tag == TAG_NIL && !rt_try_fill_slot(table))))
        return set_unusual_field(table, cache, value);
    return overwrite(slot, value);
}

static RT_NOINLINE void set_through_handlers(Borrowed object, Borrowed key, Borrowed value) {
    for (int step = 0; step < RT_MAX_CHAIN; step++) {
        Value handler = object.tag == TAG_TABLE ? store_handler(object.as.table, key)
                                                : rt_metamethod(object, EVENT_NEWINDEX);
        if (rt_is_function(handler)) {
            rt_discard(rt_call_handler("newindex", handler, 3, (Value[3]){object, key, value}, step == 0));
            return;
        }
        if (handler.tag == TAG_NIL) {
            if (object.tag != TAG_TABLE) rt_operand_error("index", object, step == 0 ? 0 : -1);
            rt_raw_set(object.as.table, key, value);
            return;
        }
        object = handler;
    }
    rt_operation_error("'__newindex' chain too long; possible loop");
}

void rt_set(Borrowed object, Borrowed key, Borrowed value) {
    if (RT_LIKELY(object.tag == TAG_TABLE) && rt_try_set(object.as.table, key, value)) return;
    set_through_handlers(object, key, value);
}

void rt_set_field(Borrowed object, FieldCache *cache, Borrowed value) {
    if (RT_LIKELY(object.tag == TAG_TABLE) && rt_try_set_field(object.as.table, cache, value)) return;
    set_through_handlers(object, rt_string(cache->key), value);
}
