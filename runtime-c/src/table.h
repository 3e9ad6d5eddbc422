// Tables, which follow the model of docs/tables.md.
//
// The list is an array of items. The entries are either slots named by a Shape, or, once a key
// is not a short constant string or there are too many, a Dictionary. Both keep a dead entry's
// place, so an entry's index is its position in the order of traversal.
//
// The functions here ignore metatables, except that they keep caches right; see access.h for the rest.
// Keys and values are borrowed, and a table retains what it keeps.
#ifndef NEAP_TABLE_H
#define NEAP_TABLE_H

#include "shape.h"

// Bits of a table's header.extra.
enum {
    TABLE_OWNS_ITEMS = 1, // rather than having them in its own block
    TABLE_OWNS_SLOTS = 2,
    TABLE_IS_DICTIONARY = 4,
    TABLE_WATCHED = 8,      // a method cache may depend on which keys it has, and on where they are
    TABLE_HAS_INDEXES = 16, // some entry, perhaps dead, may have a positive integer key
    TABLE_IS_SAMPLE = 32,   // of a TableSite
};

// The tag of a dead entry's key, unless that is a short string. It holds no count, and only tells `next`
// where it was.
#define KEY_DEAD 0x40

// value_tag lies where a Value has the low byte of its tag, so a method cache can point at either.
typedef struct Entry {
    Payload value;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    uint32_t next;
    uint8_t unused[2], key_tag, value_tag;
#else
    uint8_t value_tag, key_tag;
    uint32_t next; // one more than the index of the next entry in this bucket, or 0
#endif
    Payload key;
} Entry;

// `capacity` entries are followed by twice as many buckets.
typedef struct Dictionary {
    uint32_t count;      // dead entries included
    uint32_t capacity;   // a power of two; the model's mark, or less than 8
    uint32_t first_live; // no entry before it is live
    uint32_t bits;       // log2 of the number of buckets
    Entry entries[];
} Dictionary;

struct Table {
    Object header;
    Shape *shape;
    union {
        Value *slots;
        Dictionary *dictionary;
    };
    Value *items;     // not initialised beyond `length`
    Table *metatable; // owned
    uint32_t length;
    uint8_t item_units, item_shift; // there is room for item_units << item_shift items
    uint8_t slot_room;
    uint8_t events; // in a metatable, bit i is clear only if it lacks Event i
};

#define RT_MAX_LIST ((int64_t)1 << 31)

RT_ALLOCATES OwnedTable rt_new_wide_table(Shape *shape, int slot_room, int item_room);

// A table with room for at most 128 slots and 64 items. A NULL shape has no keys; otherwise the
// caller puts a value, which may be nil, in each of its slots.
RT_ALLOCATES RT_INLINE OwnedTable rt_new_table(Shape *shape, int slot_room, int item_room) {
    size_t size = sizeof(Table) + (size_t)(slot_room + item_room) * sizeof(Value);
    if (size > RT_MAX_SMALL) return rt_new_wide_table(shape, slot_room, item_room);
    Table *table = (Table *)rt_new_object(KIND_TABLE, size, 0);
    table->shape = shape != NULL ? shape : rt->empty_shape;
    table->slots = (Value *)(table + 1);
    table->items = (Value *)(table + 1) + slot_room;
    table->metatable = NULL;
    table->length = 0;
    table->item_units = (uint8_t)item_room;
    table->item_shift = 0;
    table->slot_room = (uint8_t)slot_room;
    table->events = 0;
    return table;
}

// What a constructor has learnt of the sizes that its tables reach. It starts zeroed, and must last
// as long as its state.
typedef struct TableSite {
    Table *sample;
    uint32_t past_slots, past_items;
    int8_t countdown, interval; // between samples
    uint8_t usual_slots, usual_items;
    uint8_t slot_room, item_room;
} TableSite;

RT_ALLOCATES OwnedTable rt_new_sample_table(TableSite *site, Shape *shape, int slot_room, int item_room);

// Like rt_new_table, with more room if the site's tables usually grow. A site always asks for the same.
RT_ALLOCATES RT_INLINE OwnedTable rt_new_table_at(TableSite *site, Shape *shape, int slot_room,
                                                  int item_room) {
    if (RT_UNLIKELY(--site->countdown < 0)) return rt_new_sample_table(site, shape, slot_room, item_room);
    return rt_new_table(shape, site->slot_room, site->item_room);
}

// An empty table. The sizes are hints, which change nothing that a program can see.
RT_ALLOCATES OwnedTable rt_new_sized_table(int64_t entry_count, int64_t item_count);

RT_INLINE Value *rt_table_slots(Table *table) { return table->slots; }
RT_INLINE bool rt_has_shape(Table *table, Shape *shape) { return table->shape == shape; }

// The slot of a key, if that is where a search of the table's shape begins; otherwise NULL.
RT_INLINE Value *rt_likely_slot(Table *table, const String *key) {
    const Shape *shape = table->shape;
    uint32_t slot = shape->places[key->hash & shape->mask];
    return slot < shape->count && RT_LIKELY(shape->keys[slot] == key) ? &table->slots[slot] : NULL;
}

// Keys 1 to the length are items 0 and up. They may be read and overwritten directly, as long as the last is
// not left nil.
RT_INLINE Value *rt_table_items(Table *table) { return table->items; }
RT_INLINE int64_t rt_table_length(const Table *table) { return table->length; }
RT_INLINE uint32_t rt_item_room(const Table *table) {
    return (uint32_t)table->item_units << table->item_shift;
}

// Makes the first `count` items the list, less any nils at the end. Those beyond are forgotten, not released.
RT_INLINE void rt_table_set_length(Table *table, int count) {
    while (count > 0 && table->items[count - 1].tag == TAG_NIL) count--;
    table->length = (uint32_t)count;
}

// For constructors: a key and its value, and positional items from first_index on.
RT_RUNS_LUA void rt_init_field(Table *table, Borrowed key, Borrowed value);
RT_RUNS_LUA void rt_init_items(Table *table, int64_t first_index, int count, const Value *items);

Borrowed rt_raw_get(Table *table, Borrowed key);
Borrowed rt_raw_get_string(Table *table, String *key);
Borrowed rt_raw_get_beyond_list(Table *table, int64_t key);

RT_INLINE Borrowed rt_raw_get_int(Table *table, int64_t key) {
    if (RT_LIKELY((uint64_t)key - 1 < table->length)) return rt_load(&table->items[key - 1]);
    return rt_raw_get_beyond_list(table, key);
}

// False if the key is nil or NaN, or if memory ran out.
RT_WRITES bool rt_try_raw_set(Table *table, Borrowed key, Borrowed value);

RT_RUNS_LUA void rt_raw_set(Table *table, Borrowed key, Borrowed value);
RT_RUNS_LUA void rt_raw_set_int(Table *table, int64_t key, Borrowed value);
RT_RUNS_LUA void rt_raw_set_string(Table *table, String *key, Borrowed value);

// For keys that the runtime itself knows: `name` becomes a constant.
Borrowed rt_raw_get_name(Table *table, const char *name);
RT_RUNS_LUA void rt_raw_set_name(Table *table, const char *name, Borrowed value);

// A position in a traversal counts items from 0, and entries from here.
#define RT_FIRST_ENTRY ((int64_t)1 << 32)

int64_t rt_table_next_entry(Table *table, int64_t position, Value *key, Value *value);

// Finds the first key and value, both borrowed, at or after a position; 0 is the start. Returns the
// position after them, or -1. Positions stay valid while fields are cleared or overwritten.
RT_INLINE int64_t rt_table_next(Table *table, int64_t position, Value *key, Value *value) {
    if (position < table->length) {
        while (RT_UNLIKELY(table->items[position].tag == TAG_NIL)) position++;
        rt_put(key, rt_int(position + 1));
        rt_put(value, rt_load(&table->items[position]));
        return position + 1;
    }
    if (table->shape == rt->empty_shape) return -1;
    Value found_key, found_value; // so that the caller's may stay in registers
    position = rt_table_next_entry(table, position, &found_key, &found_value);
    if (position < 0) return -1;
    rt_put(key, rt_load(&found_key));
    rt_put(value, rt_load(&found_value));
    return position;
}

// The position after a key, where nil is before the first; -1 if the table never had it, as with 3.0 for 3.
int64_t rt_table_position_after(Table *table, Borrowed key);

#endif
