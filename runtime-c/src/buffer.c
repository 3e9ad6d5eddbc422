// See buffer.h. A long text is built in the string that it becomes.
#include "buffer.h"

#include <stdio.h>

static void resize(Buffer *buffer, size_t capacity) {
    Value *slot = rt_held(buffer->slot);
    String *string = buffer->bytes == buffer->initial ? rt_try_new_long_string(capacity)
                                                      : rt_try_resize_string(slot->as.string, capacity);
    if (string == NULL) rt_out_of_memory();
    if (buffer->bytes == buffer->initial) memcpy(string->bytes, buffer->initial, buffer->length);
    rt_put(slot, rt_string(string));
    buffer->bytes = string->bytes;
    buffer->capacity = capacity;
}

void rt_buffer_grow(Buffer *buffer, size_t more) {
    if (more > RT_MAX_STRING - buffer->length) rt_error("buffer too large");
    size_t needed = buffer->length + more, ample = buffer->capacity + buffer->capacity / 2;
    resize(buffer, needed > ample ? needed : ample);
}

void rt_buffer_add_list(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t room = buffer->capacity - buffer->length;
    int length = vsnprintf(buffer->bytes + buffer->length, room, format, again);
    va_end(again);
    if (length < 0) rt_out_of_memory();
    size_t size = (size_t)length + 1;
    if (size > room) vsnprintf(rt_buffer_reserve(buffer, size), size, format, arguments);
    buffer->length += (size_t)length;
}

void rt_buffer_add_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    rt_buffer_add_list(buffer, format, arguments);
    va_end(arguments);
}

OwnedString rt_buffer_finish(Buffer *buffer) {
    String *string;
    if (buffer->length <= sizeof buffer->initial) {
        string = rt_new_string(buffer->bytes, buffer->length);
    } else {
        resize(buffer, buffer->length);
        string = rt_retain(rt_load(rt_held(buffer->slot))).as.string;
    }
    rt_drop_to(buffer->slot);
    return string;
}
