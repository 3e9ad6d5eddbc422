// Making tables, raw reads and stores by any key, and traversal.
#include "arithmetic.h"
#include "error.h"
#include "heap_internal.h"
#include "table_internal.h"

#define MAX_HINTED_SLOTS 16

OwnedTable rt_new_wide_table(Shape *shape, int slot_room, int item_room) {
    Table *table = rt_new_object(KIND_TABLE, sizeof(Table), 0);
    *table = (Table){.header = table->header,
                     .shape = shape != NULL ? shape : rt->empty_shape,
                     .item_units = (uint8_t)item_room,
                     .slot_room = (uint8_t)slot_room};
    table->slots = table->items = (Value *)(table + 1);
    if (slot_room > 0) {
        table->slots = rt_allocate_small((size_t)slot_room * sizeof(Value));
        table->header.extra |= TABLE_OWNS_SLOTS;
    }
    if (item_room > 0) {
        table->items = rt_allocate_small((size_t)item_room * sizeof(Value));
        table->header.extra |= TABLE_OWNS_ITEMS;
    }
    return table;
}

static int clamp(int64_t count, int most) { return count < 0 ? 0 : count < most ? (int)count : most; }

OwnedTable rt_new_sized_table(int64_t entry_count, int64_t item_count) {
    return rt_new_table(NULL, clamp(entry_count, MAX_HINTED_SLOTS), clamp(item_count, RT_LEAST_ROOM));
}

void rt_free_table_storage(Table *table) {
    if (RT_UNLIKELY(table->header.extra & TABLE_IS_SAMPLE)) rt_measure_sample(table);
    rt_note_change(table);
    rt_free_items(table);
    if (table->header.extra & TABLE_OWNS_SLOTS) rt_free(table->slots, table->slot_room * sizeof(Value));
    if (rt_is_dictionary(table)) rt_free(table->dictionary, rt_dictionary_size(table->dictionary->capacity));
}

RT_INLINE Borrowed normal_key(Borrowed key) {
    return RT_LIKELY(key.tag != TAG_FLOAT) ? key : rt_number_key(key);
}

Borrowed rt_raw_get_beyond_list(Table *table, int64_t key) {
    return rt_is_dictionary(table) ? rt_value_of_identical(table->dictionary, rt_int(key)) : rt_nil();
}

Borrowed rt_raw_get_string(Table *table, String *key) {
    if (RT_LIKELY(rt_is_short(key))) return rt_raw_get_short(table, key);
    const Entry *entry = rt_is_dictionary(table) ? rt_find_entry(table->dictionary, rt_string(key)) : NULL;
    return entry != NULL ? rt_entry_value(entry) : rt_nil();
}

Borrowed rt_raw_get(Table *table, Borrowed key) {
    if (key.tag == TAG_STRING) return rt_raw_get_string(table, key.as.string);
    key = normal_key(key);
    if (key.tag == TAG_INT && (uint64_t)key.as.integer - 1 < table->length)
        return rt_load(&table->items[key.as.integer - 1]);
    return rt_is_dictionary(table) ? rt_value_of_identical(table->dictionary, key) : rt_nil();
}

Borrowed rt_raw_get_name(Table *table, const char *name) {
    return rt_raw_get_string(table, rt_constant(name));
}

// Tables with the same first keys tend to end up with the same number of them.
bool rt_grow_slots(Table *table, const Shape *shape) {
    size_t room = shape->count <= 4 ? 8 : 2 * (size_t)shape->count;
    if (room > shape->deepest) room = shape->deepest;
    Value *slots = rt_try_allocate(room * sizeof(Value));
    if (slots == NULL) return false;
    for (size_t i = 0; i < table->shape->count; i++) rt_put(&slots[i], rt_load(&table->slots[i]));
    if (table->header.extra & TABLE_OWNS_SLOTS) rt_free(table->slots, table->slot_room * sizeof(Value));
    table->header.extra |= TABLE_OWNS_SLOTS;
    table->slots = slots;
    table->slot_room = (uint8_t)room;
    rt_note_change(table);
    return true;
}

// Keeps what is known about metatables right, before a store to a key that a cache may depend on.
static RT_NOINLINE void note_watched_key(Table *table, String *key, Borrowed value) {
    if (key->header.extra & STRING_EVENT) table->events |= rt_event_bit_of(key);
    if (key == rt->event_names[EVENT_MODE]) rt_note_weak_table();
    if (!(table->header.extra & TABLE_WATCHED)) return;
    Value previous = rt_raw_get_short(table, key);
    if (previous.tag == value.tag && previous.as.integer == value.as.integer) return;
    if (previous.tag == TAG_NIL || key == rt->event_names[EVENT_INDEX]) rt_empty_method_caches();
}

bool rt_store_short(Table *table, String *key, Borrowed value, KeyOrigin origin) {
    if (RT_UNLIKELY(key->header.extra & STRING_WATCHED)) note_watched_key(table, key, value);
    if (rt_is_dictionary(table)) return rt_store_entry(table, rt_string(key), value);
    uint32_t slot = rt_shape_find(table->shape, key);
    if (slot < table->shape->count) {
        rt_replace(&table->slots[slot], rt_retain(value));
        return true;
    }
    if (value.tag == TAG_NIL) return true;
    Shape *shape = key->header.extra & STRING_CONSTANT ? rt_shape_with(table->shape, key, origin) : NULL;
    if (shape == NULL) return rt_make_dictionary(table) && rt_store_entry(table, rt_string(key), value);
    if (shape->count > table->slot_room && !rt_grow_slots(table, shape)) return false;
    table->shape = shape;
    rt_put(&table->slots[shape->count - 1], rt_retain(value));
    return true;
}

static bool is_nan(Borrowed key) { return key.tag == TAG_FLOAT && key.as.number != key.as.number; }

bool rt_try_raw_set(Table *table, Borrowed key, Borrowed value) {
    if (key.tag == TAG_STRING && rt_is_short(key.as.string))
        return rt_store_short(table, key.as.string, value, KEY_COMPUTED);
    key = normal_key(key);
    if (key.tag == TAG_INT) return rt_store_int(table, key.as.integer, value);
    if (key.tag == TAG_NIL || is_nan(key)) return false;
    if (!rt_is_dictionary(table)) {
        if (value.tag == TAG_NIL) return true;
        if (!rt_make_dictionary(table)) return false;
    }
    return rt_store_entry(table, key, value);
}

void rt_raw_set(Table *table, Borrowed key, Borrowed value) {
    if (RT_LIKELY(rt_try_raw_set(table, key, value))) return;
    if (key.tag == TAG_NIL) rt_operation_error("table index is nil");
    if (is_nan(key)) rt_operation_error("table index is NaN");
    rt_out_of_memory();
}

void rt_raw_set_int(Table *table, int64_t key, Borrowed value) {
    if (key == (int64_t)table->length + 1 && value.tag != TAG_NIL && rt_try_append(table, value)) return;
    if (!rt_store_int(table, key, value)) rt_out_of_memory();
}

void rt_raw_set_string(Table *table, String *key, Borrowed value) {
    rt_raw_set(table, rt_string(key), value);
}

void rt_raw_set_name(Table *table, const char *name, Borrowed value) {
    rt_raw_set(table, rt_string(rt_constant(name)), value);
}

void rt_init_field(Table *table, Borrowed key, Borrowed value) {
    if (value.tag == TAG_NIL && key.tag == TAG_STRING && rt_is_short(key.as.string))
        rt_raw_set(table, key, rt_bool(true)); // leaves a dead entry
    rt_raw_set(table, key, value);
}

RT_INLINE int64_t next_in_dictionary(Dictionary *dictionary, uint32_t index, Value *key, Value *value) {
    if (index <= dictionary->first_live) {
        index = dictionary->first_live;
        while (index < dictionary->count && dictionary->entries[index].value_tag == TAG_NIL) index++;
        dictionary->first_live = index;
    }
    for (; index < dictionary->count; index++) {
        const Entry *entry = &dictionary->entries[index];
        if (entry->value_tag == TAG_NIL) continue;
        rt_put(key, rt_entry_key(entry));
        rt_put(value, rt_entry_value(entry));
        return RT_FIRST_ENTRY + index + 1;
    }
    return -1;
}

int64_t rt_table_next_entry(Table *table, int64_t position, Value *key, Value *value) {
    uint32_t index = position < RT_FIRST_ENTRY ? 0 : (uint32_t)position;
    if (rt_is_dictionary(table)) return next_in_dictionary(table->dictionary, index, key, value);
    for (; index < table->shape->count; index++) {
        if (table->slots[index].tag == TAG_NIL) continue;
        rt_put(key, rt_string(table->shape->keys[index]));
        rt_put(value, rt_load(&table->slots[index]));
        return RT_FIRST_ENTRY + index + 1;
    }
    return -1;
}

int64_t rt_table_position_after(Table *table, Borrowed key) {
    if (key.tag == TAG_NIL) return 0;
    uint64_t index = key.tag == TAG_INT ? (uint64_t)key.as.integer - 1 : UINT64_MAX;
    if (index < table->length) return key.as.integer;
    if (rt_is_dictionary(table)) {
        const Entry *entry = rt_find_entry(table->dictionary, key);
        if (entry == NULL) entry = rt_find_dead_entry(table->dictionary, key);
        if (entry != NULL) return RT_FIRST_ENTRY + (entry - table->dictionary->entries) + 1;
    } else if (key.tag == TAG_STRING) {
        uint32_t slot = rt_shape_find(table->shape, key.as.string);
        if (slot < table->shape->count) return RT_FIRST_ENTRY + slot + 1;
    }
    // The list may have shrunk past the key during the traversal.
    return index < rt_item_room(table) ? RT_FIRST_ENTRY : -1;
}
