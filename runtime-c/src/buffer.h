// Builds a string piece by piece.
//
// A short text stays in the Buffer itself, so a Buffer must not be copied. A long one
// moves to an object on the value stack, where an error or the builtin's return
// frees it. Every function here may raise "not enough memory".
#ifndef NEAP_BUFFER_H
#define NEAP_BUFFER_H

#include <stdarg.h>
#include <string.h>

#include "hold.h"
#include "text.h"

typedef struct Buffer {
    char *bytes;
    size_t length, capacity;
    HoldMark slot;
    char initial[512];
} Buffer;

// Holds one slot, which must not be dropped while the buffer is in use.
static inline void rt_buffer_init(Buffer *buffer) {
    buffer->bytes = buffer->initial;
    buffer->length = 0;
    buffer->capacity = sizeof buffer->initial;
    buffer->slot = rt_hold_mark();
    rt_hold(rt_nil());
}

void rt_buffer_grow(Buffer *buffer, size_t more);

// Returns room for `more` bytes. The caller adds what it writes there to `length`.
static inline char *rt_buffer_reserve(Buffer *buffer, size_t more) {
    if (RT_UNLIKELY(more > buffer->capacity - buffer->length)) rt_buffer_grow(buffer, more);
    return buffer->bytes + buffer->length;
}

static inline void rt_buffer_add(Buffer *buffer, const char *bytes, size_t length) {
    rt_copy_bytes(rt_buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void rt_buffer_add_char(Buffer *buffer, char byte) {
    *rt_buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

static inline void rt_buffer_add_text(Buffer *buffer, const char *text) {
    rt_buffer_add(buffer, text, strlen(text));
}

// Adds what tostring gives.
static inline void rt_buffer_add_number(Buffer *buffer, Scalar number) {
    char *text = rt_buffer_reserve(buffer, RT_NUMBER_TEXT_SIZE);
    buffer->length += rt_format_number(text, number);
}

// Adds what printf would print.
void rt_buffer_add_format(Buffer *buffer, const char *format, ...);
void rt_buffer_add_list(Buffer *buffer, const char *format, va_list arguments);

// Makes the string, and drops the buffer's slot with everything held after it.
OwnedString rt_buffer_finish(Buffer *buffer);

#endif
