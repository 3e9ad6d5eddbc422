// The usual cases of library functions, for generated code that has found the library's own
// function where it expected it. Every other case is left to that function, errors included.
#ifndef NEAP_INTRINSICS_H
#define NEAP_INTRINSICS_H

#include "fast.h"

RT_INLINE Scalar rt_try_math_floor(Scalar number) {
    if (number.tag == TAG_INT) return number;
    return RT_LIKELY(rt_float_fits(number.as.number)) ? rt_int(rt_float_round_down(number.as.number))
                                                      : rt_failure();
}

// math.floor(a / b). While `a` is exact as a float, rounding never takes the quotient up to an integer.
RT_INLINE Scalar rt_try_floor_of_quotient(int64_t a, int64_t b) {
    if (RT_LIKELY((uint64_t)a < (uint64_t)1 << 53 && b > 0))
        return rt_int((int64_t)((uint64_t)a / (uint64_t)b));
    return rt_try_math_floor(rt_float((double)a / (double)b));
}

RT_INLINE Scalar rt_try_math_ceil(Scalar number) {
    if (number.tag == TAG_INT) return number;
    return RT_LIKELY(rt_float_fits(number.as.number)) ? rt_int(rt_float_round_up(number.as.number))
                                                      : rt_failure();
}

RT_INLINE double rt_math_sqrt(double number) { return sqrt(number); }
RT_INLINE double rt_math_sin(double number) { return sin(number); }
RT_INLINE double rt_math_cos(double number) { return cos(number); }
RT_INLINE double rt_math_exp(double number) { return exp(number); }
RT_INLINE double rt_math_log(double number) { return log(number); }

RT_INLINE Scalar rt_number_abs(Scalar number) {
    if (number.tag == TAG_FLOAT) return rt_float(fabs(number.as.number));
    return rt_int(number.as.integer < 0 ? rt_int_unm(number.as.integer) : number.as.integer);
}

RT_INLINE Scalar rt_number_min(Scalar a, Scalar b) { return rt_number_lt(b, a) ? b : a; }
RT_INLINE Scalar rt_number_max(Scalar a, Scalar b) { return rt_number_lt(a, b) ? b : a; }

RT_STORES double rt_random_float(void);
RT_STORES int64_t rt_random_between(int64_t low, int64_t high); // low <= high

// The offset of a position that may count from the end. It is not below the length if there is no such byte.
RT_INLINE uint64_t rt_byte_offset(String *string, int64_t position) {
    return RT_LIKELY(position >= 0) ? (uint64_t)position - 1 : string->length + (uint64_t)position;
}

// An integer, or nil.
RT_INLINE Scalar rt_string_byte(String *string, int64_t position) {
    uint64_t offset = rt_byte_offset(string, position);
    return RT_LIKELY(offset < string->length) ? rt_int((unsigned char)string->bytes[offset]) : rt_nil();
}

// Whether the first `count` positions of a range, which does not count from the end, are within a string.
RT_INLINE bool rt_has_bytes(String *string, int64_t first, int64_t last, int64_t count) {
    return first >= 1 && last >= first && last - first >= count - 1 &&
           first - 1 <= (int64_t)string->length - count;
}

RT_INLINE int64_t rt_byte_within(String *string, int64_t position) {
    return (unsigned char)string->bytes[position - 1];
}

// string.sub from a position to the same.
RT_INLINE LastingString rt_string_at(String *string, int64_t position) {
    uint64_t offset = rt_byte_offset(string, position);
    return RT_LIKELY(offset < string->length) ? rt_character((unsigned char)string->bytes[offset])
                                              : rt->empty_string;
}

RT_INLINE Scalar rt_try_string_char(int64_t byte) {
    return (uint64_t)byte <= 255 ? rt_string(rt_character((unsigned char)byte)) : rt_failure();
}

RT_ALLOCATES Owned rt_try_string_sub(String *string, int64_t first, int64_t last);

RT_WRITES RT_INLINE bool rt_try_table_insert(Table *table, Borrowed value) {
    if (RT_UNLIKELY(!rt_is_plain(table))) return false;
    if (RT_LIKELY(value.tag != TAG_NIL) && RT_LIKELY(rt_try_append(table, value))) return true;
    return rt_try_set(table, rt_int((int64_t)table->length + 1), value);
}

RT_INLINE bool rt_can_pop(Table *table) {
    return rt_is_plain(table) && (table->length > 0 || table->shape == rt->empty_shape);
}

// Takes the last item, if there is one.
RT_WRITES RT_INLINE Owned rt_pop(Table *table) {
    if (table->length == 0) return rt_nil();
    Value last = rt_load(&table->items[table->length - 1]);
    rt_table_set_length(table, (int)table->length - 1);
    return last;
}

RT_INLINE LastingString rt_name_of_type(Borrowed value) { return rt->type_names[rt_type(value)]; }

Borrowed rt_try_get_metatable_slowly(Borrowed value);

RT_INLINE Borrowed rt_try_get_metatable(Borrowed value) {
    if (RT_UNLIKELY(value.tag != TAG_TABLE || rt_may_have(value.as.table, EVENT_METATABLE)))
        return rt_try_get_metatable_slowly(value);
    return value.as.table->metatable != NULL ? rt_table(value.as.table->metatable) : rt_nil();
}

RT_INLINE bool rt_lacks_pairs(Table *table) { return !rt_may_have_pairs(table); }

// Where a traversal goes on after a key: a position as in rt_table_next, or -1 for none.
RT_INLINE int64_t rt_cursor_after(Borrowed table, Borrowed key) {
    if (key.tag == TAG_NIL) return 0;
    return table.tag == TAG_TABLE ? rt_table_position_after(table.as.table, key) : -1;
}

RT_INLINE bool rt_is_cursor(int64_t cursor) { return cursor >= 0; }

// Gives the next cursor, key and value. The key is nil at the end.
RT_INLINE int64_t rt_next(Table *table, int64_t cursor, Borrowed *key, Borrowed *value) {
    rt_put(key, rt_nil());
    rt_put(value, rt_nil());
    return rt_table_next(table, cursor, key, value);
}

// A generic for's call, for its first two results. It takes a short cut for next and ipairs.
RT_RUNS_LUA Owned rt_iterate(Borrowed iterator, Borrowed state, Borrowed control, Owned *second);

RT_INLINE Scalar rt_unless_nil(int64_t index, Borrowed item) {
    return item.tag == TAG_NIL ? rt_nil() : rt_int(index);
}

RT_INLINE int64_t rt_count(int count, RT_UNUSED const Value *values) { return count; }

RT_INLINE bool rt_is_list_position(int64_t position) { return position >= 1 && position <= INT32_MAX; }

#endif
