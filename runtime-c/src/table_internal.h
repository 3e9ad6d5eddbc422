// What the parts of the table implementation share. Generated code never sees it.
//
// Functions that return a bool fail only for lack of memory, and then leave the content as it was.
#ifndef NEAP_TABLE_INTERNAL_H
#define NEAP_TABLE_INTERNAL_H

#include "access.h"

#define RT_LEAST_MARK 8
#define RT_LEAST_ROOM 64
#define RT_HASH_MULTIPLIER 0x9e3779b97f4a7c15u

RT_INLINE size_t rt_power_of_two_from(size_t least, size_t count) {
    while (least < count) least *= 2;
    return least;
}

// Where a key comes from. Computed keys can make far more shapes than a program has sites, so they are
// allowed fewer.
typedef enum { KEY_FROM_UNIT, KEY_FROM_SITE, KEY_COMPUTED } KeyOrigin;

RT_INLINE Shape **rt_shape_bucket(const Shape *parent, const String *key) {
    uint64_t hash = ((uintptr_t)parent * RT_HASH_MULTIPLIER >> 32) + key->hash;
    return &rt->shape_buckets[hash & rt->shape_mask];
}

void rt_open_shapes(void);
void rt_close_shapes(void);

// The shape with one more key, which is a short constant, or NULL if the table should become a dictionary.
Shape *rt_shape_with(Shape *parent, String *key, KeyOrigin origin);

// The same if that shape exists already, and otherwise NULL.
RT_INLINE Shape *rt_known_shape_with(const Shape *parent, const String *key) {
    Shape *shape = *rt_shape_bucket(parent, key);
    while (shape != NULL && (shape->parent != parent || shape->last_key != key)) shape = shape->next;
    return shape;
}

// Makes room for the slots of a shape that the table is about to take.
bool rt_grow_slots(Table *table, const Shape *shape);

// The bit of Table.events for a key, or 0.
uint8_t rt_event_bit_of(const String *key);

void rt_open_method_caches(void);
void rt_empty_method_caches(void);

RT_INLINE void rt_note_change(const Table *table) {
    if (RT_UNLIKELY(table->header.extra & TABLE_WATCHED)) rt_empty_method_caches();
}

RT_INLINE bool rt_is_dictionary(const Table *table) { return table->header.extra & TABLE_IS_DICTIONARY; }
RT_INLINE Borrowed rt_entry_key(const Entry *entry) { return rt_tagged(entry->key_tag, entry->key.integer); }
RT_INLINE Borrowed rt_entry_value(const Entry *entry) {
    return rt_tagged(entry->value_tag, entry->value.integer);
}

RT_INLINE void rt_set_entry_value(Entry *entry, Owned value) {
    entry->value = value.as;
    entry->value_tag = (uint8_t)value.tag;
}

RT_INLINE size_t rt_dictionary_size(size_t capacity) {
    return sizeof(Dictionary) + capacity * (sizeof(Entry) + 2 * sizeof(uint32_t));
}

// Nearby hashes get nearby buckets, so consecutive integers neither collide nor miss the processor's cache.
RT_INLINE uint32_t *rt_bucket(Dictionary *dictionary, uint64_t hash) {
    hash += ((hash >> dictionary->bits) * RT_HASH_MULTIPLIER) >> (64 - dictionary->bits);
    return (uint32_t *)(dictionary->entries + dictionary->capacity) +
           (hash & (2 * (uint64_t)dictionary->capacity - 1));
}

RT_INLINE Entry *rt_find_in_chain(Dictionary *dictionary, uint32_t link, Borrowed key) {
    while (link != 0) {
        Entry *entry = &dictionary->entries[link - 1];
        if (RT_LIKELY(entry->key.integer == key.as.integer && entry->key_tag == key.tag)) return entry;
        link = entry->next;
    }
    return NULL;
}

// For a key that is equal only to itself: not a long string, nor a float that an integer equals.
RT_INLINE Entry *rt_find_identical(Dictionary *dictionary, Borrowed key) {
    return rt_find_in_chain(dictionary, *rt_bucket(dictionary, (uint64_t)key.as.integer), key);
}

// For a key outside the list. An array that starts at 0 has that key as its first entry.
RT_INLINE Entry *rt_find_int_entry(Dictionary *dictionary, int64_t key) {
    Entry *first = dictionary->entries;
    if (key == 0 && dictionary->count > 0 && first->key_tag == TAG_INT && first->key.integer == 0)
        return first;
    return rt_find_identical(dictionary, rt_int(key));
}

RT_INLINE Borrowed rt_value_of_identical(Dictionary *dictionary, Borrowed key) {
    const Entry *entry = rt_find_identical(dictionary, key);
    return entry != NULL ? rt_entry_value(entry) : rt_nil();
}

// A raw read with a short string.
RT_INLINE Borrowed rt_raw_get_short(Table *table, String *key) {
    if (rt_is_dictionary(table)) return rt_value_of_identical(table->dictionary, rt_string(key));
    uint32_t slot = rt_shape_find(table->shape, key);
    return slot < table->shape->count ? rt_load(&table->slots[slot]) : rt_nil();
}

// From here on, a float key has been made an integer if it equals one.
Entry *rt_find_entry(Dictionary *dictionary, Borrowed key);
Entry *rt_find_dead_entry(Dictionary *dictionary, Borrowed key);
bool rt_make_dictionary(Table *table);

// Stores to a key outside the list, other than the one just after it, in a dictionary.
bool rt_store_entry(Table *table, Borrowed key, Borrowed value);

// Takes the value of an integer key's entry for the list, and leaves no trace of the key.
Owned rt_take_entry(Table *table, int64_t key);

// Makes room for a list of this length, but never beyond the model's room for it.
bool rt_reserve_items(Table *table, int64_t length);
bool rt_store_int(Table *table, int64_t key, Borrowed value);

// For the stores that tidying makes or starts over.
bool rt_store_int_without_cut(Table *table, int64_t key, Borrowed value);

// Stores to a short string key.
bool rt_store_short(Table *table, String *key, Borrowed value, KeyOrigin origin);

// Tells a sample's site how large it has become.
void rt_measure_sample(Table *table);

void rt_free_items(Table *table);
void rt_free_table_storage(Table *table);

#endif
