// Learning how large a constructor's tables become, so that later ones are made in one block.
//
// Now and then a site flags the table that it makes as its sample. The sample is measured when it
// dies, or when the site takes the next one.
#include "table_internal.h"

#define MOST_SLOTS 24
#define LONGEST_INTERVAL 127 // odd, so that samples do not fall in step with a loop

static TableSite **place_of(const Table *table) {
    return &rt->sampling_sites[(uintptr_t)table * RT_HASH_MULTIPLIER >> (64 - RT_SAMPLE_BITS)];
}

// Adds a size to the last four, which are the bytes of `history`, and returns the second largest. It
// keeps the `usual` size unless that is too small or far too large, since a change strands the old blocks.
static uint8_t usual_size(uint32_t *history, uint32_t size, uint8_t usual) {
    *history = *history << 8 | size;
    uint8_t largest = 0, second = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        uint8_t past = (uint8_t)(*history >> shift);
        if (past > second) second = past < largest ? past : largest;
        if (past > largest) largest = past;
    }
    return second > usual || 3 * largest < usual ? second : usual;
}

void rt_measure_sample(Table *table) {
    TableSite *site = *place_of(table);
    *place_of(table) = NULL;
    site->sample = NULL;
    table->header.extra &= (uint8_t)~TABLE_IS_SAMPLE;
    uint32_t slots = table->shape->count < MOST_SLOTS ? table->shape->count : MOST_SLOTS;
    uint32_t items = table->length < RT_LEAST_ROOM ? table->length : RT_LEAST_ROOM;
    site->usual_slots = usual_size(&site->past_slots, slots, site->usual_slots);
    site->usual_items = usual_size(&site->past_items, items, site->usual_items);
}

OwnedTable rt_new_sample_table(TableSite *site, Shape *shape, int slot_room, int item_room) {
    if (site->sample != NULL) rt_measure_sample(site->sample);
    site->slot_room = site->usual_slots > slot_room ? site->usual_slots : (uint8_t)slot_room;
    site->item_room = site->usual_items > item_room ? site->usual_items : (uint8_t)item_room;
    site->countdown = site->interval;
    site->interval += site->interval < LONGEST_INTERVAL - 1;
    Table *table = rt_new_table(shape, site->slot_room, site->item_room);
    TableSite **place = place_of(table);
    if (*place != NULL) rt_measure_sample((*place)->sample);
    *place = site;
    site->sample = table;
    table->header.extra |= TABLE_IS_SAMPLE;
    return table;
}
