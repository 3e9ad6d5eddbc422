// Indexing: the misses of field caches, and the calls of __index functions.
//
// Each entry point settles the common cases without a call, and leaves the rest to a tail call.
#include "access_internal.h"
#include "call.h"
#include "hold.h"

static RT_NOINLINE Borrowed find_dictionary_field(Table *table, FieldCache *cache) {
    const Entry *entry = rt_find_field_entry(table->dictionary, cache);
    if (entry != NULL && entry->value_tag != TAG_NIL) return rt_entry_value(entry);
    if (RT_UNLIKELY(!rt_is_short(cache->key))) return rt_get_dictionary_field(table, cache->key);
    return rt_may_have(table, EVENT_INDEX) ? rt_inherit_constant(table->metatable, cache->key) : rt_nil();
}

// The value in a slot, or nil, as it is for any dictionary.
RT_INLINE Borrowed find_slot_value(Table *table, FieldCache *cache) {
    const Value *slot = rt_find_field_slot(table, cache);
    return slot != NULL ? rt_load(slot) : rt_nil();
}

bool rt_refill_field_cache(Table *table, FieldCache *cache) {
    return rt_find_field_slot(table, cache) != NULL && rt_field_cache_fits(cache, table);
}

Borrowed rt_try_get_field_slowly(Table *table, FieldCache *cache) {
    if (RT_UNLIKELY(rt_is_dictionary(table))) return find_dictionary_field(table, cache);
    Value value = find_slot_value(table, cache);
    if (value.tag != TAG_NIL || !rt_may_have(table, EVENT_INDEX)) return value;
    return rt_inherit_constant(table->metatable, cache->key);
}

static RT_NOINLINE Borrowed get_unusual_key(Table *table, Borrowed key) {
    Value value = rt_raw_get(table, key);
    return value.tag != TAG_NIL || !rt_may_have(table, EVENT_INDEX) ? value
                                                                    : rt_inherit(table->metatable, key);
}

Borrowed rt_try_get_string(Table *table, String *key) {
    Value value = rt_raw_get_short(table, key); // finds no long string, unless by luck
    if (RT_LIKELY(value.tag != TAG_NIL)) return value;
    if (RT_UNLIKELY(!rt_is_short(key))) return get_unusual_key(table, rt_string(key));
    return rt_may_have(table, EVENT_INDEX) ? rt_inherit(table->metatable, rt_string(key)) : value;
}

Borrowed rt_try_get_slowly(Table *table, Borrowed key) {
    if (key.tag == TAG_STRING) return rt_try_get_string(table, key.as.string);
    if (RT_UNLIKELY(key.tag == TAG_FLOAT)) return get_unusual_key(table, key);
    Value value = rt_nil();
    if (key.tag == TAG_INT && (uint64_t)key.as.integer - 1 < table->length)
        value = rt_load(&table->items[key.as.integer - 1]);
    else if (rt_is_dictionary(table))
        value = rt_value_of_identical(table->dictionary, key);
    return value.tag != TAG_NIL || !rt_may_have(table, EVENT_INDEX) ? value
                                                                    : rt_inherit(table->metatable, key);
}

Borrowed rt_try_get_int_slowly(Table *table, int64_t key) {
    if (RT_UNLIKELY((uint64_t)key - 1 < table->length)) return rt_try_get_slowly(table, rt_int(key));
    const Entry *entry = rt_int_entry(table, key);
    if (entry != NULL) return rt_entry_value(entry);
    return rt_may_have(table, EVENT_INDEX) ? rt_try_get_slowly(table, rt_int(key)) : rt_nil();
}

Results rt_call_handler(const char *event, Borrowed handler, int count, const Value *args, bool is_first) {
    if (is_first) return rt_call_metamethod(event, handler, count, args);
    rt_hold(rt_retain(args[0]));
    Results results = rt_call_metamethod(event, handler, count, args);
    rt_release(rt_unhold());
    return results;
}

// Follows the chain from an object that is no table, or lacks the key.
static RT_NOINLINE Owned get_through_handlers(Borrowed object, Borrowed key) {
    for (int step = 0; step < RT_MAX_CHAIN; step++) {
        Value handler =
            rt_index_handler(object.tag == TAG_TABLE ? object.as.table->metatable : rt_get_metatable(object));
        if (rt_is_function(handler))
            return rt_first(rt_call_handler("index", handler, 2, (Value[2]){object, key}, step == 0));
        if (handler.tag == TAG_NIL) {
            if (object.tag == TAG_TABLE) return handler;
            rt_operand_error("index", object, step == 0 ? 0 : -1);
        }
        object = handler;
        Value value = object.tag == TAG_TABLE ? rt_raw_get(object.as.table, key) : rt_nil();
        if (value.tag != TAG_NIL) return rt_retain(value);
    }
    rt_operation_error("'__index' chain too long; possible loop");
}

static RT_NOINLINE Owned get_generally(Borrowed object, Borrowed key) {
    Value value = object.tag == TAG_TABLE ? rt_try_get_slowly(object.as.table, key) : rt_failure();
    return RT_LIKELY(value.tag != TAG_FAILURE) ? rt_retain(value) : get_through_handlers(object, key);
}

Owned rt_get(Borrowed object, Borrowed key) {
    if (RT_UNLIKELY(object.tag != TAG_TABLE)) return get_generally(object, key);
    Table *table = object.as.table;
    Value value = rt_nil();
    if (key.tag == TAG_INT && RT_LIKELY((uint64_t)key.as.integer - 1 < table->length))
        value = rt_load(&table->items[key.as.integer - 1]);
    else if (RT_UNLIKELY(key.tag == TAG_FLOAT || (key.tag == TAG_STRING && !rt_is_short(key.as.string))))
        return get_generally(object, key);
    else if (rt_is_dictionary(table))
        value = rt_value_of_identical(table->dictionary, key);
    else if (key.tag == TAG_STRING)
        value = rt_raw_get_short(table, key.as.string);
    if (value.tag != TAG_NIL) return rt_retain(value);
    return rt_may_have(table, EVENT_INDEX) ? get_generally(object, key) : value;
}

// For an object that has no slot with a value for the key.
static RT_NOINLINE Owned get_field_elsewhere(Borrowed object, FieldCache *cache) {
    Value value = rt_failure();
    if (RT_LIKELY(object.tag == TAG_TABLE))
        value = rt_is_dictionary(object.as.table)
                    ? find_dictionary_field(object.as.table, cache)
                    : rt_inherit_constant(object.as.table->metatable, cache->key);
    return RT_LIKELY(value.tag != TAG_FAILURE) ? rt_retain(value)
                                               : get_through_handlers(object, rt_string(cache->key));
}

Owned rt_get_field(Borrowed object, FieldCache *cache) {
    if (RT_UNLIKELY(object.tag != TAG_TABLE)) return get_field_elsewhere(object, cache);
    Table *table = object.as.table;
    Value value = RT_LIKELY(rt_field_cache_fits(cache, table)) ? rt_load(&table->slots[cache->slot])
                                                               : find_slot_value(table, cache);
    if (value.tag != TAG_NIL) return rt_retain(value);
    return rt_is_dictionary(table) || rt_may_have(table, EVENT_INDEX) ? get_field_elsewhere(object, cache)
                                                                      : value;
}

static RT_NOINLINE Owned get_method_slowly(Borrowed object, MethodCache *cache) {
    Value value = rt_try_get_method_slowly(object, cache);
    return RT_LIKELY(value.tag != TAG_FAILURE) ? rt_retain(value)
                                               : get_through_handlers(object, rt_string(cache->key));
}

Owned rt_get_method(Borrowed object, MethodCache *cache) {
    Value method = rt_method_cache_fits(cache, object) ? rt_cached_method(cache) : rt_nil();
    return RT_LIKELY(method.tag != TAG_NIL) ? rt_retain(method) : get_method_slowly(object, cache);
}
