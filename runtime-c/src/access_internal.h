// What indexing and storing share: the misses of field caches. Generated code never sees it.
#ifndef NEAP_ACCESS_INTERNAL_H
#define NEAP_ACCESS_INTERNAL_H

#include "table_internal.h"

#define RT_MAX_CHAIN 2000 // of __index or __newindex

RT_INLINE void rt_remember_slot(FieldCache *cache, Shape *shape, uint32_t slot) {
    cache->sign_index = (uint16_t)(slot < RT_SIGNED_SLOTS ? slot + 1 : 0);
    cache->sign = shape->signs[cache->sign_index];
    cache->slot = (uint16_t)slot;
    cache->parent = slot + 1 == shape->count ? shape->parent : NULL;
    cache->child = shape;
}

RT_INLINE void rt_fill_field_cache(FieldCache *cache, Shape *shape, uint32_t slot) {
    if (RT_LIKELY(!(cache->key->header.extra & STRING_EVENT))) rt_remember_slot(cache, shape, slot);
}

// The slot of the cache's key, or NULL if the table's shape has none. It fills the cache.
RT_INLINE Value *rt_find_field_slot(Table *table, FieldCache *cache) {
    Shape *shape = table->shape;
    uint32_t slot = rt_shape_find(shape, cache->key);
    if (slot >= shape->count) return NULL;
    rt_fill_field_cache(cache, shape, slot);
    return &table->slots[slot];
}

// Likewise for an entry, which may be dead. It may miss a long key.
RT_INLINE Entry *rt_find_field_entry(Dictionary *dictionary, FieldCache *cache) {
    if (RT_LIKELY(cache->entry < dictionary->count)) {
        Entry *entry = &dictionary->entries[cache->entry];
        if (entry->key.string == cache->key && entry->key_tag == TAG_STRING) return entry;
    }
    Entry *entry = rt_find_identical(dictionary, rt_string(cache->key));
    if (entry != NULL) cache->entry = (uint32_t)(entry - dictionary->entries);
    return entry;
}

RT_INLINE Entry *rt_int_entry(Table *table, int64_t key) {
    return rt_is_dictionary(table) ? rt_find_int_entry(table->dictionary, key) : NULL;
}

// Whether one value that is not nil takes the place of another, which concerns no metamethod.
RT_INLINE bool rt_is_overwritten(const Entry *entry, Borrowed value) {
    return entry != NULL && entry->value_tag != TAG_NIL && value.tag != TAG_NIL;
}

// The __index of a metatable, which may be NULL; or nil.
RT_INLINE Borrowed rt_index_handler(Table *metatable) {
    if (metatable == NULL || !(metatable->events & RT_EVENT_BIT(EVENT_INDEX))) return rt_nil();
    uint8_t after_index = metatable->shape->after_index;
    return RT_LIKELY(after_index != 0) ? rt_load(&metatable->slots[after_index - 1])
                                       : rt_metatable_field(metatable, EVENT_INDEX);
}

// What an object that lacks a key inherits through its metatable, or failure.
Borrowed rt_inherit(Table *metatable, Borrowed key);

// The same for a constant, by way of the shared caches.
Borrowed rt_inherit_constant(Table *metatable, String *key);

// What a dictionary has or inherits under a constant, or failure.
Borrowed rt_get_dictionary_field(Table *table, String *key);

// Calls a handler on an object of a chain, which, unlike the first, only the heap keeps alive.
RT_RUNS_LUA Results rt_call_handler(const char *event, Borrowed handler, int count, const Value *args,
                                    bool is_first);

#endif
