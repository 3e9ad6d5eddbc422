// What tables inherit through __index, and the method caches that remember it.
#include <stdlib.h>

#include "access_internal.h"
#include "heap_internal.h"

#define FEWEST_SHARED_CACHES 256
#define MOST_SHARED_CACHES 4096
#define MISSES_PER_REFILL 16
#define PRIVATE_LOOKUPS_PER_WATCH 2048

// The place of a key that no table of a chain has.
static const Value nowhere;

static void make_shared_caches(uint32_t count) {
    rt->shared_methods = rt_system_memory(count * sizeof(MethodCache));
    rt->shared_mask = count - 1;
    rt->shared_conflicts = 0;
}

void rt_open_method_caches(void) { make_shared_caches(FEWEST_SHARED_CACHES); }

void rt_empty_method_caches(void) {
    for (MethodCache *cache = rt->filled_methods; cache != NULL; cache = cache->next_filled)
        cache->shape = NULL;
    rt->filled_methods = NULL;
}

RT_INLINE void fill_method_cache(MethodCache *cache, const Shape *shape, const void *metatable,
                                 const Payload *place) {
    if (cache->shape == NULL) {
        cache->next_filled = rt->filled_methods;
        rt->filled_methods = cache;
    }
    cache->shape = shape;
    cache->metatable = metatable;
    cache->place = place;
}

// The shape of dictionaries stands for any object whose own keys have been searched.
RT_INLINE MethodCache *shared_cache(const Shape *shape, const void *metatable, const String *key) {
    uintptr_t mixed = ((uintptr_t)metatable ^ 2 * (uintptr_t)shape) / RT_GRAIN + key->hash;
    return &rt->shared_methods[mixed & rt->shared_mask];
}

RT_INLINE bool holds(const MethodCache *cache, const Shape *shape, const void *metatable, const String *key) {
    return cache->shape == shape && cache->metatable == metatable && cache->key == key;
}

// A metatable that only one object has, as in `setmetatable(object, { __index = Class })`, may soon die
// with it and empty every cache. So it is seldom watched.
RT_INLINE bool is_private(const Table *metatable) {
    return metatable->header.count == 1 && !(metatable->header.extra & TABLE_WATCHED);
}

// What caches know a metatable by. Private ones with the same __index table are all alike.
RT_INLINE const void *identity(const Table *metatable) {
    return is_private(metatable) ? rt_class_identity(metatable) : metatable;
}

RT_NOINLINE Borrowed rt_inherit(Table *metatable, Borrowed key) {
    for (int step = 0; step < RT_MAX_CHAIN; step++) {
        Value handler = rt_index_handler(metatable);
        if (handler.tag != TAG_TABLE) return handler.tag == TAG_NIL ? handler : rt_failure();
        Value value = rt_raw_get(handler.as.table, key);
        if (value.tag != TAG_NIL) return value;
        metatable = handler.as.table->metatable;
    }
    return rt_failure();
}

// Where a table keeps the value of a short string, or NULL if that is nil.
static const Payload *place_of(Table *table, String *key) {
    if (rt_is_dictionary(table)) {
        const Entry *entry = rt_find_identical(table->dictionary, rt_string(key));
        return entry != NULL && entry->value_tag != TAG_NIL ? &entry->value : NULL;
    }
    uint32_t slot = rt_shape_find(table->shape, key);
    return slot < table->shape->count && table->slots[slot].tag != TAG_NIL ? &table->slots[slot].as : NULL;
}

// Watches a chain that rt_inherit has just followed to its end, from the first __index on, and returns the
// key's place in it.
static const Payload *watch_chain(Table *metatable, String *key) {
    key->header.extra |= STRING_WATCHED;
    for (Value handler; (handler = rt_index_handler(metatable)).tag != TAG_NIL;) {
        handler.as.table->header.extra |= TABLE_WATCHED;
        const Payload *place = place_of(handler.as.table, key);
        if (place != NULL) return place;
        metatable = handler.as.table->metatable;
        if (metatable != NULL) metatable->header.extra |= TABLE_WATCHED;
    }
    return &nowhere.as;
}

// The shared caches grow once they have pushed each other out as often as there are of them.
static void note_conflict(void) {
    if (++rt->shared_conflicts <= rt->shared_mask || rt->shared_mask + 1 == MOST_SHARED_CACHES) return;
    rt_empty_method_caches();
    free(rt->shared_methods);
    make_shared_caches(4 * (rt->shared_mask + 1));
}

// Inherits a constant key, and remembers where from in the shared cache.
static RT_NOINLINE Borrowed inherit_and_cache(const Shape *shape, Table *metatable, String *key) {
    Value value = rt_inherit(metatable, rt_string(key));
    if (value.tag == TAG_FAILURE || !rt_is_short(key)) return value;
    const void *known_as = identity(metatable);
    if (known_as == metatable) {
        if (is_private(metatable) && ++rt->private_lookups % PRIVATE_LOOKUPS_PER_WATCH != 0) return value;
        metatable->header.extra |= TABLE_WATCHED;
    }
    const MethodCache *occupant = shared_cache(shape, known_as, key);
    if (occupant->shape != NULL && !holds(occupant, shape, known_as, key)) note_conflict();
    MethodCache *cache = shared_cache(shape, known_as, key);
    fill_method_cache(cache, shape, known_as, watch_chain(metatable, key));
    cache->key = key;
    return value;
}

RT_NOINLINE Borrowed rt_inherit_constant(Table *metatable, String *key) {
    const void *known_as = identity(metatable);
    const MethodCache *cache = shared_cache(&rt_dictionary_shape, known_as, key);
    if (holds(cache, &rt_dictionary_shape, known_as, key)) {
        Value value = rt_cached_method(cache);
        if (value.tag != TAG_NIL || cache->place == &nowhere.as) return value;
    }
    return inherit_and_cache(&rt_dictionary_shape, metatable, key);
}

RT_NOINLINE Borrowed rt_get_dictionary_field(Table *table, String *key) {
    Value value = RT_LIKELY(rt_is_short(key)) ? rt_value_of_identical(table->dictionary, rt_string(key))
                                              : rt_raw_get_string(table, key);
    return value.tag != TAG_NIL || !rt_may_have(table, EVENT_INDEX)
               ? value
               : rt_inherit_constant(table->metatable, key);
}

// For a shape that is known to lack the key.
static RT_NOINLINE Borrowed inherit_method(const Shape *shape, Table *metatable, MethodCache *cache) {
    Value method = inherit_and_cache(shape, metatable, cache->key);
    const void *known_as = identity(metatable);
    const MethodCache *shared = shared_cache(shape, known_as, cache->key);
    if (method.tag != TAG_NIL && holds(shared, shape, known_as, cache->key))
        fill_method_cache(cache, shape, known_as, shared->place);
    return method;
}

static RT_NOINLINE Borrowed find_method(Borrowed object, MethodCache *cache) {
    if (object.tag != TAG_TABLE) {
        Table *metatable = rt_get_metatable(object);
        if (metatable == NULL) return rt_failure();
        // A cache that holds strings is hit without a look at their metatable.
        if (object.tag == TAG_STRING) metatable->header.extra |= TABLE_WATCHED;
        Value method = object.tag == TAG_STRING ? inherit_method(&rt_string_shape, metatable, cache)
                                                : rt_inherit_constant(metatable, cache->key);
        return method.tag != TAG_NIL ? method : rt_failure(); // there may be no __index, which is an error
    }
    Table *table = object.as.table;
    uint32_t slot = rt_shape_find(table->shape, cache->key);
    bool has_slot = slot < table->shape->count;
    if (has_slot && table->slots[slot].tag != TAG_NIL) {
        cache->own_shape = table->shape;
        cache->own_slot = slot;
        return rt_load(&table->slots[slot]);
    }
    if (!rt_may_have(table, EVENT_INDEX)) return rt_nil();
    return has_slot ? rt_inherit_constant(table->metatable, cache->key)
                    : inherit_method(table->shape, table->metatable, cache);
}

// A site that sees several classes seldom changes its own cache, and serves the others from the shared ones.
Borrowed rt_try_get_method_slowly(Borrowed object, MethodCache *cache) {
    if (RT_UNLIKELY(object.tag != TAG_TABLE)) {
        Value method = rt_method_cache_fits(cache, object) ? rt_cached_method(cache) : rt_nil();
        return method.tag != TAG_NIL ? method : find_method(object, cache);
    }
    Table *table = object.as.table;
    const Shape *shape = table->shape;
    if (shape == cache->own_shape && RT_LIKELY(table->slots[cache->own_slot].tag != TAG_NIL))
        return rt_load(&table->slots[cache->own_slot]);
    if (RT_UNLIKELY(rt_is_dictionary(table))) return rt_get_dictionary_field(table, cache->key);
    if (RT_UNLIKELY(table->metatable == NULL)) return find_method(object, cache);
    const void *known_as = identity(table->metatable);
    const MethodCache *found = cache;
    if (cache->shape != shape || cache->metatable != known_as) {
        found = shared_cache(shape, known_as, cache->key);
        if (RT_UNLIKELY(!holds(found, shape, known_as, cache->key))) return find_method(object, cache);
        if (RT_UNLIKELY(++cache->misses % MISSES_PER_REFILL == 0))
            fill_method_cache(cache, shape, known_as, found->place);
    } else if (RT_UNLIKELY(++rt->private_lookups % PRIVATE_LOOKUPS_PER_WATCH == 0)) {
        // An object that is called very often earns a cache that any generated code can hit.
        table->metatable->header.extra |= TABLE_WATCHED;
    }
    Value method = rt_cached_method(found);
    return RT_LIKELY(method.tag != TAG_NIL) ? method : find_method(object, cache);
}
