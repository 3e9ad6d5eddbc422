// The list part of a table.
//
// The model's room is not stored: the space for items is only ever grown to hold the list, and no
// further than the next power of two, so the room follows from the space.
#include <string.h>

#include "error.h"
#include "heap_internal.h"
#include "table_internal.h"

void rt_free_items(Table *table) {
    if (table->header.extra & TABLE_OWNS_ITEMS) rt_free(table->items, rt_item_room(table) * sizeof(Value));
}

// Gives the list space for at least `room` items, to eight significant bits.
static bool resize_items(Table *table, size_t room) {
    unsigned shift = 0;
    for (; room > UINT8_MAX; shift++) room = (room + 1) / 2;
    size_t size = (room << shift) * sizeof(Value), old_size = rt_item_room(table) * sizeof(Value);
    Value *items;
    if ((table->header.extra & TABLE_OWNS_ITEMS) && old_size > RT_MAX_SMALL) {
        if ((items = rt_try_resize(table->items, old_size, size)) == NULL) return false;
    } else {
        if ((items = rt_try_allocate(size)) == NULL) return false;
        for (uint32_t i = 0; i < table->length; i++) rt_put(&items[i], rt_load(&table->items[i]));
        rt_free_items(table);
    }
    table->items = items;
    table->item_units = (uint8_t)room;
    table->item_shift = (uint8_t)shift;
    table->header.extra |= TABLE_OWNS_ITEMS;
    return true;
}

bool rt_reserve_items(Table *table, int64_t length) {
    if (length <= rt_item_room(table)) return true;
    return length <= RT_MAX_LIST && resize_items(table, rt_power_of_two_from(4, (size_t)length));
}

// How many live entries have the keys from `key` up.
static int64_t entries_from(Table *table, int64_t key) {
    int64_t count = 0;
    while (rt_find_identical(table->dictionary, rt_int(key + count)) != NULL) count++;
    return count;
}

// Appends a value, and the entries that then follow the list.
static bool append(Table *table, Borrowed value) {
    int64_t key = (int64_t)table->length + 1, last = key;
    bool has_indexes = table->header.extra & TABLE_HAS_INDEXES;
    if (has_indexes) last += entries_from(table, key + 1);
    if (!rt_reserve_items(table, last)) return false;
    if (has_indexes) // also erases a dead entry for `key`, which would mislead `next`
        for (int64_t next = key; next <= last; next++) table->items[next - 1] = rt_take_entry(table, next);
    rt_put(&table->items[key - 1], rt_retain(value));
    table->length = (uint32_t)last;
    return true;
}

static bool is_full_but_sparse(const Table *table) {
    uint32_t length = table->length, filled = 0;
    if (length < RT_LEAST_ROOM || length != rt_item_room(table) || (length & (length - 1)) != 0) return false;
    for (uint32_t i = 0; i < length && filled <= length / 4; i++) filled += table->items[i].tag != TAG_NIL;
    return filled <= length / 4;
}

// Cuts the list before its first hole, and stores the later items again. Once it has begun there
// is no way back, so a lack of memory falls on the reserve.
static RT_NOINLINE bool cut_list(Table *table) {
    if (!rt_is_dictionary(table) && !rt_make_dictionary(table)) return false;
    Table old = *table;
    table->length = 0;
    table->item_units = 0;
    table->header.extra &= (uint8_t)~TABLE_OWNS_ITEMS;
    for (int64_t key = 1; key <= old.length; key++) {
        Value item = old.items[key - 1];
        if (item.tag == TAG_NIL) continue;
        while (!rt_store_int_without_cut(table, key, item)) rt_draw_on_reserve();
        rt_release(item);
    }
    rt_free_items(&old);
    return true;
}

RT_INLINE bool store_int(Table *table, int64_t key, Borrowed value, bool may_cut) {
    uint64_t index = (uint64_t)key - 1;
    if (index < table->length) {
        Value previous = rt_load(&table->items[index]);
        rt_put(&table->items[index], rt_retain(value));
        if (value.tag == TAG_NIL)
            while (table->length > 0 && table->items[table->length - 1].tag == TAG_NIL) table->length--;
        rt_release(previous);
        return true;
    }
    if (index == table->length) {
        if (value.tag == TAG_NIL) return true;
        if (may_cut && RT_UNLIKELY(is_full_but_sparse(table)))
            return cut_list(table) && rt_store_int_without_cut(table, key, value);
        return append(table, value);
    }
    if (!rt_is_dictionary(table)) {
        if (value.tag == TAG_NIL) return true;
        if (!rt_make_dictionary(table)) return false;
    }
    return rt_store_entry(table, rt_int(key), value);
}

bool rt_store_int(Table *table, int64_t key, Borrowed value) { return store_int(table, key, value, true); }

bool rt_store_int_without_cut(Table *table, int64_t key, Borrowed value) {
    return store_int(table, key, value, false);
}

void rt_init_items(Table *table, int64_t first_index, int count, const Value *items) {
    int filled = count;
    while (filled > 0 && items[filled - 1].tag == TAG_NIL) filled--;
    if (first_index == 1 && table->length == 0 && !rt_is_dictionary(table) &&
        filled <= (int64_t)rt_item_room(table)) {
        for (int i = 0; i < filled; i++) rt_put(&table->items[i], rt_retain(rt_load(&items[i])));
        table->length = (uint32_t)filled;
        return;
    }
    // The nils at the end come first, so that no entry with such a key can follow the list.
    for (int i = count - 1; i >= filled; i--) rt_store_int(table, first_index + i, rt_nil());
    if (filled == 0) return;
    int64_t last = first_index + filled - 1;
    bool has_indexes = table->header.extra & TABLE_HAS_INDEXES;
    if (last > table->length) {
        int64_t length = last + (has_indexes ? entries_from(table, last + 1) : 0);
        bool is_first = table->length == 0 && length > rt_item_room(table) && length <= RT_MAX_LIST;
        if (!(is_first ? resize_items(table, (size_t)length) : rt_reserve_items(table, length)))
            rt_out_of_memory();
        for (int64_t key = (int64_t)table->length + 1; key <= length; key++)
            rt_put(&table->items[key - 1], has_indexes ? rt_take_entry(table, key) : rt_nil());
        table->length = (uint32_t)length;
    }
    for (int i = 0; i < filled; i++)
        rt_replace(&table->items[first_index - 1 + i], rt_retain(rt_load(&items[i])));
}
