// Strings, and their conversion to and from numbers.
//
// A string of at most RT_MAX_SHORT_STRING bytes is interned, so two of them are equal only
// if they are one object. A constant is a string that lives until the state closes.
#ifndef NEAP_TEXT_H
#define NEAP_TEXT_H

#include "heap.h"

// Bits of a string's header.extra.
enum {
    STRING_CONSTANT = 1,
    STRING_EVENT = 2,   // names an event that has a bit in Table.events
    STRING_WATCHED = 4, // an event, or a name that a method cache has held
    STRING_RESIZED = 8,
};

#define RT_MAX_STRING ((size_t)INT64_MAX / 2)

// The first two can raise only if the string is long.
RT_RUNS_LUA OwnedString rt_new_string(const char *bytes, size_t length);
RT_RUNS_LUA OwnedString rt_new_c_string(const char *text);
RT_ALLOCATES OwnedString rt_new_short_string(const char *bytes, size_t length);
RT_ALLOCATES OwnedString rt_try_new_string(const char *bytes, size_t length);

// For a length above RT_MAX_SHORT_STRING. The caller fills in the bytes; the NUL is there.
RT_RUNS_LUA OwnedString rt_new_long_string(size_t length);
RT_ALLOCATES OwnedString rt_try_new_long_string(size_t length);

// Gives a long string that nothing else refers to another length above RT_MAX_SHORT_STRING,
// in amortised constant time. It may move. On failure the result is NULL, and the string stays.
RT_ALLOCATES OwnedString rt_try_resize_string(String *string, size_t length);

// A borrowed constant, for names that the runtime itself knows. Only constants give a table a shape.
RT_ALLOCATES String *rt_constant(const char *text);
RT_ALLOCATES String *rt_constant_bytes(const char *bytes, size_t length);

// A borrowed string of one byte.
RT_INLINE String *rt_character(unsigned char byte) { return rt->characters[byte]; }

RT_INLINE bool rt_is_short(const String *string) { return string->length <= RT_MAX_SHORT_STRING; }

// Faster than memcpy where lengths are mostly small.
RT_INLINE void rt_copy_bytes(char *to, const char *from, size_t length) {
    if (length > 16) {
        RT_COPY(to, from, length);
    } else if (length >= 8) {
        RT_COPY(to, from, 8);
        RT_COPY(to + length - 8, from + length - 8, 8);
    } else if (length >= 4) {
        RT_COPY(to, from, 4);
        RT_COPY(to + length - 4, from + length - 4, 4);
    } else if (length > 0) {
        to[0] = from[0];
        to[length / 2] = from[length / 2];
        to[length - 1] = from[length - 1];
    }
}

uint32_t rt_string_hash(String *string);
bool rt_long_strings_equal(const String *a, const String *b);

RT_INLINE bool rt_strings_equal(const String *a, const String *b) {
    return a == b || (!rt_is_short(a) && rt_long_strings_equal(a, b));
}

// By the order of bytes.
bool rt_string_lt(String *a, String *b);
bool rt_string_le(String *a, String *b);

#define RT_NUMBER_TEXT_SIZE 32

// Each writes what tostring gives, with a NUL, and returns its length.
size_t rt_format_int(char text[RT_NUMBER_TEXT_SIZE], int64_t integer);
size_t rt_format_float(char text[RT_NUMBER_TEXT_SIZE], double number);
size_t rt_format_number(char text[RT_NUMBER_TEXT_SIZE], Scalar number);

RT_ALLOCATES OwnedString rt_number_to_string(Scalar number);

// The number that the text is a numeral for, spaces around it allowed, or nil. text[length] must be NUL.
Scalar rt_parse_number(const char *text, size_t length);

// A number as it is, a string converted, or nil.
Scalar rt_to_number(Borrowed value);

// Whether the value is a number, or a string for one, that an integer equals.
bool rt_to_integer(Borrowed value, int64_t *integer);

#endif
