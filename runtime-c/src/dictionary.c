// Entries in insertion order, found through chained buckets.
//
// A short string is hashed by its address, like any other object. A dead entry stays in its
// chain, so that `next` can find it, until something is added to that chain.
#include <string.h>

#include "heap_internal.h"
#include "table_internal.h"

#define MARK_THAT_DROPS_NAMES 128
#define MAX_CAPACITY ((size_t)1 << 31)

static bool is_long_string(Borrowed key) { return key.tag == TAG_STRING && !rt_is_short(key.as.string); }

RT_INLINE uint64_t hash_key(Borrowed key) {
    return RT_UNLIKELY(is_long_string(key)) ? rt_string_hash(key.as.string) : (uint64_t)key.as.integer;
}

static uint8_t dead_tag(uint64_t tag) { return (uint8_t)(KEY_DEAD | (tag & ~(uint64_t)TAG_COUNTED)); }

static RT_NOINLINE Entry *find_long_string(Dictionary *dictionary, String *key) {
    uint32_t hash = rt_string_hash(key);
    for (uint32_t link = *rt_bucket(dictionary, hash); link != 0; link = dictionary->entries[link - 1].next) {
        Entry *entry = &dictionary->entries[link - 1];
        if (entry->key_tag == TAG_STRING && entry->key.string->hash == hash &&
            rt_strings_equal(key, entry->key.string))
            return entry;
    }
    return NULL;
}

RT_INLINE Entry *find(Dictionary *dictionary, Borrowed key) {
    return RT_UNLIKELY(is_long_string(key)) ? find_long_string(dictionary, key.as.string)
                                            : rt_find_identical(dictionary, key);
}

Entry *rt_find_entry(Dictionary *dictionary, Borrowed key) { return find(dictionary, key); }

Entry *rt_find_dead_entry(Dictionary *dictionary, Borrowed key) {
    for (uint32_t link = *rt_bucket(dictionary, hash_key(key)); link != 0;
         link = dictionary->entries[link - 1].next) {
        Entry *entry = &dictionary->entries[link - 1];
        if (entry->key_tag == dead_tag(key.tag) && entry->key.integer == key.as.integer) return entry;
    }
    return NULL;
}

static bool has_index(const Entry *entry) { return entry->key_tag == TAG_INT && entry->key.integer > 0; }

// Links the entries that have a key.
static void rebuild_buckets(Table *table) {
    Dictionary *dictionary = table->dictionary;
    bool has_indexes = false;
    memset(dictionary->entries + dictionary->capacity, 0, dictionary->capacity * (2 * sizeof(uint32_t)));
    for (uint32_t i = 0; i < dictionary->count; i++) {
        Entry *entry = &dictionary->entries[i];
        if (entry->key_tag & KEY_DEAD) continue;
        uint32_t *bucket = rt_bucket(dictionary, hash_key(rt_entry_key(entry)));
        entry->next = *bucket;
        *bucket = i + 1;
        has_indexes |= has_index(entry);
    }
    dictionary->first_live = 0;
    if (!has_indexes) table->header.extra &= (uint8_t)~TABLE_HAS_INDEXES;
    rt_note_change(table);
}

static void set_capacity(Dictionary *dictionary, size_t capacity) {
    dictionary->capacity = (uint32_t)capacity;
    for (dictionary->bits = 1; (size_t)1 << dictionary->bits < 2 * capacity;) dictionary->bits++;
}

// Rebuilds the buckets even if it fails.
static bool resize(Table *table, size_t capacity) {
    Dictionary *dictionary = table->dictionary;
    if (capacity > MAX_CAPACITY)
        dictionary = NULL;
    else if (capacity != dictionary->capacity)
        dictionary =
            rt_try_resize(dictionary, rt_dictionary_size(dictionary->capacity), rt_dictionary_size(capacity));
    if (dictionary != NULL) {
        set_capacity(dictionary, capacity);
        table->dictionary = dictionary;
    }
    rebuild_buckets(table);
    return dictionary != NULL;
}

// A shape never drops an entry, so the model's mark follows from its count.
bool rt_make_dictionary(Table *table) {
    const Shape *shape = table->shape;
    size_t capacity = rt_power_of_two_from(4, shape->count + (shape->count < RT_LEAST_MARK));
    Dictionary *dictionary = rt_try_allocate(rt_dictionary_size(capacity));
    if (dictionary == NULL) return false;
    set_capacity(dictionary, capacity);
    dictionary->count = shape->count;
    for (size_t i = 0; i < shape->count; i++) {
        Entry *entry = &dictionary->entries[i];
        rt_set_entry_value(entry, table->slots[i]);
        entry->key.string = shape->keys[i];
        entry->key_tag = TAG_STRING;
        rt_retain_object(shape->keys[i]);
    }
    if (table->header.extra & TABLE_OWNS_SLOTS) rt_free(table->slots, table->slot_room * sizeof(Value));
    table->header.extra = (uint8_t)((table->header.extra & ~TABLE_OWNS_SLOTS) | TABLE_IS_DICTIONARY);
    table->events |= shape->events;
    table->shape = (Shape *)&rt_dictionary_shape;
    table->dictionary = dictionary;
    rebuild_buckets(table);
    return true;
}

static Owned erase(Entry *entry) {
    Value value = rt_entry_value(entry);
    rt_set_entry_value(entry, rt_nil());
    entry->key_tag = KEY_DEAD;
    entry->key.integer = 0;
    return value;
}

Owned rt_take_entry(Table *table, int64_t key) {
    Entry *entry = rt_find_identical(table->dictionary, rt_int(key));
    if (entry == NULL) entry = rt_find_dead_entry(table->dictionary, rt_int(key));
    return entry != NULL ? erase(entry) : rt_nil();
}

// The largest key that would leave the list more than half full, or 0. Spoils the buckets.
//
// Every key up to twice the length qualifies, and none that lies more than twice the number of
// entries beyond that. Those in between are sorted by marking them in the buckets' memory.
static int64_t densest_length(Table *table) {
    Dictionary *dictionary = table->dictionary;
    int64_t sure = 2 * (int64_t)table->length, span = 2 * (int64_t)dictionary->count;
    uint8_t *is_present = memset(dictionary->entries + dictionary->capacity, 0, (size_t)span);
    int64_t filled = table->length, best = 0, last = 0;
    for (const Entry *entry = dictionary->entries; entry < dictionary->entries + dictionary->count; entry++) {
        int64_t key = entry->key.integer;
        if (!has_index(entry) || key >= sure + span || key > RT_MAX_LIST) continue;
        if (key <= sure) {
            filled++;
            if (key > best) best = key;
        } else {
            is_present[key - sure] = true;
            if (key > last) last = key;
        }
    }
    for (int64_t key = sure + 1; key <= last; key++)
        if (is_present[key - sure] && 2 * ++filled > key) best = key;
    return best;
}

static bool extend_list(Table *table) {
    int64_t length = densest_length(table);
    if (length == 0) return true;
    if (!rt_reserve_items(table, length)) return false;
    for (int64_t i = table->length; i < length; i++) table->items[i] = rt_nil();
    table->length = (uint32_t)length;
    Dictionary *dictionary = table->dictionary;
    for (Entry *entry = dictionary->entries; entry < dictionary->entries + dictionary->count; entry++) {
        int64_t key = entry->key.integer;
        if (has_index(entry) && key <= length) table->items[key - 1] = erase(entry);
    }
    return true;
}

static void drop_dead_entries(Dictionary *dictionary) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < dictionary->count; i++) {
        const Entry *entry = &dictionary->entries[i];
        if (entry->value_tag != TAG_NIL ||
            (entry->key_tag == TAG_STRING && dictionary->capacity < MARK_THAT_DROPS_NAMES))
            dictionary->entries[kept++] = *entry;
        else
            rt_release(rt_entry_key(entry));
    }
    dictionary->count = kept;
}

static RT_NOINLINE bool tidy_and_store(Table *table, Borrowed key, Borrowed value) {
    Dictionary *dictionary = table->dictionary;
    size_t capacity = RT_LEAST_MARK;
    if (dictionary->capacity >= RT_LEAST_MARK) {
        if ((table->header.extra & TABLE_HAS_INDEXES) && !extend_list(table)) {
            rebuild_buckets(table);
            return false;
        }
        drop_dead_entries(dictionary);
        capacity = rt_power_of_two_from(RT_LEAST_MARK, (size_t)dictionary->count * 3 / 2 + 1);
    }
    if (!resize(table, capacity)) return false;
    return key.tag == TAG_INT ? rt_store_int_without_cut(table, key.as.integer, value)
                              : rt_store_entry(table, key, value);
}

static RT_NOINLINE bool add_entry(Table *table, Borrowed key, Borrowed value, uint32_t *bucket) {
    Dictionary *dictionary = table->dictionary;
    if (value.tag == TAG_NIL) return true;
    if (RT_UNLIKELY(dictionary->count == dictionary->capacity)) return tidy_and_store(table, key, value);
    for (uint32_t *link = bucket; *link != 0;) {
        Entry *other = &dictionary->entries[*link - 1];
        if (other->key_tag & KEY_DEAD)
            *link = other->next;
        else
            link = &other->next;
    }
    Entry *entry = &dictionary->entries[dictionary->count++];
    rt_set_entry_value(entry, rt_retain(value));
    entry->key = rt_retain(key).as;
    entry->key_tag = (uint8_t)key.tag;
    entry->next = *bucket;
    *bucket = dictionary->count;
    if (key.tag == TAG_INT && key.as.integer > 0) table->header.extra |= TABLE_HAS_INDEXES;
    return true;
}

static RT_NOINLINE bool release_both(Owned first, Owned second) {
    rt_release(first);
    rt_release(second);
    return true;
}

RT_INLINE bool overwrite_entry(Dictionary *dictionary, Entry *entry, Borrowed value) {
    Value previous = rt_entry_value(entry), key = rt_entry_key(entry), dropped_key = rt_nil();
    rt_set_entry_value(entry, rt_retain(value));
    if (previous.tag == TAG_NIL) {
        uint32_t index = (uint32_t)(entry - dictionary->entries);
        if (index < dictionary->first_live) dictionary->first_live = index;
    } else if (value.tag == TAG_NIL && (key.tag != TAG_STRING || !rt_is_short(key.as.string))) {
        entry->key_tag = dead_tag(key.tag);
        dropped_key = key;
    }
    return !((previous.tag | dropped_key.tag) & TAG_COUNTED) || release_both(dropped_key, previous);
}

static RT_NOINLINE bool store_long_string(Table *table, Borrowed key, Borrowed value) {
    Entry *entry = find_long_string(table->dictionary, key.as.string);
    return entry != NULL ? overwrite_entry(table->dictionary, entry, value)
                         : add_entry(table, key, value, rt_bucket(table->dictionary, hash_key(key)));
}

bool rt_store_entry(Table *table, Borrowed key, Borrowed value) {
    if (RT_UNLIKELY(is_long_string(key))) return store_long_string(table, key, value);
    uint32_t *bucket = rt_bucket(table->dictionary, (uint64_t)key.as.integer);
    Entry *entry = rt_find_in_chain(table->dictionary, *bucket, key);
    return entry != NULL ? overwrite_entry(table->dictionary, entry, value)
                         : add_entry(table, key, value, bucket);
}
