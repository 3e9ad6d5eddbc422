// Builds a constant table from the stream of bytes that DataTag describes.
#include "hold.h"
#include "table.h"

typedef struct DataReader {
    const uint8_t *at;
    String *const *strings;
} DataReader;

static uint64_t read_count(DataReader *reader) {
    uint64_t count = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *reader->at++;
        count |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return count;
    }
}

static Borrowed read_table(DataReader *reader);

// A table that it reads is left on the value stack.
static Borrowed read_value(DataReader *reader) {
    uint64_t bits = 0;
    switch ((DataTag)*reader->at++) {
    case DATA_FALSE: return rt_bool(false);
    case DATA_TRUE: return rt_bool(true);
    case DATA_INT: bits = read_count(reader); return rt_int((int64_t)((bits >> 1) ^ (0 - (bits & 1))));
    case DATA_FLOAT:
        for (unsigned shift = 0; shift < 64; shift += 8) bits |= (uint64_t)*reader->at++ << shift;
        return rt_tagged(TAG_FLOAT, (int64_t)bits);
    case DATA_STRING: return rt_string(reader->strings[read_count(reader)]);
    case DATA_TABLE: return read_table(reader);
    default: return rt_nil();
    }
}

// The compiler's limit on nesting bounds the recursion.
static Borrowed read_table(DataReader *reader) {
    int64_t field_count = (int64_t)read_count(reader), item_count = (int64_t)read_count(reader);
    Table *table = rt_new_sized_table(field_count, item_count);
    rt_hold(rt_table(table));
    HoldMark mark = rt_hold_mark();
    for (int64_t i = 0; i < field_count; i++) {
        Value key = read_value(reader);
        rt_init_field(table, key, read_value(reader));
        rt_drop_to(mark);
    }
    for (int64_t index = 1; index <= item_count; index++) {
        Value item = read_value(reader);
        rt_init_items(table, index, 1, &item);
        rt_drop_to(mark);
    }
    return rt_table(table);
}

OwnedTable rt_data_table(const uint8_t *data, String *const *strings) {
    read_value(&(DataReader){data, strings});
    return rt_unhold().as.table;
}
