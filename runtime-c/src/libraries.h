// What the standard libraries share, beyond the rules of builtin.h.
//
// A library's own state is a userdata in the registry, so closing the Lua state frees it with the rest. A
// long string is made in place, by a Draft if its length is known and otherwise by a Buffer.
#ifndef NEAP_LIBRARIES_H
#define NEAP_LIBRARIES_H

#include <string.h>

#include "builtin.h"
#include "operators.h"
#include "userdata.h"

// The longest string that string.rep and string.packsize deal in.
#define RT_MAX_REPEATED INT32_MAX

// Turn an index that may count from the end into an offset from 0 to `length`: that
// of the byte itself, and that of the byte after it.
RT_INLINE size_t rt_start_offset(int64_t index, size_t length) {
    if (index > 0) return (uint64_t)index > length ? length : (size_t)index - 1;
    return index == 0 || index < -(int64_t)length ? 0 : length + (size_t)index;
}

RT_INLINE size_t rt_stop_offset(int64_t index, size_t length) {
    if (index >= 0) return (uint64_t)index > length ? length : (size_t)index;
    return index < -(int64_t)length ? 0 : length + (size_t)index + 1;
}

RT_INLINE Owned rt_text_value(const char *bytes, size_t length) {
    if (length == 1) return rt_retain(rt_string(rt_character((unsigned char)*bytes)));
    return rt_string(rt_new_string(bytes, length));
}

RT_INLINE Owned rt_c_text_value(const char *text) { return rt_string(rt_new_c_string(text)); }

// A string whose length is known before its bytes are. Nothing may raise between
// starting and finishing it.
typedef struct Draft {
    String *string; // NULL if it is short
    size_t length;
    char short_bytes[RT_MAX_SHORT_STRING];
} Draft;

// Returns where the bytes go.
RT_INLINE char *rt_draft_start(Draft *draft, size_t length) {
    draft->length = length;
    draft->string = length > RT_MAX_SHORT_STRING ? rt_new_long_string(length) : NULL;
    return draft->string ? draft->string->bytes : draft->short_bytes;
}

RT_INLINE Owned rt_draft_finish(Draft *draft) {
    return draft->string ? rt_string(draft->string) : rt_text_value(draft->short_bytes, draft->length);
}

// Takes the values at the top of a stack as results.
RT_INLINE Results rt_take_results(ValueStack *stack, uint32_t count) {
    if (count <= 1) return count == 1 ? rt_load(&stack->values[--stack->count]) : rt_no_results();
    Pack *pack = count <= 8 ? rt_new_pack(count) : rt_reserve_pack(count);
    stack->count -= count;
    for (uint32_t i = 0; i < count; i++) rt_put(&pack->items[i], rt_load(&stack->values[stack->count + i]));
    return rt_pack_results(pack);
}

// Takes everything held since `mark` as results.
static inline Results rt_held_results(HoldMark mark) {
    return rt_take_results(&rt->running->held, rt_hold_mark() - mark);
}

// A userdata of zeroed bytes that lives in the registry until the state closes.
static inline Userdata *rt_new_library_state(const char *name, size_t size, int value_count) {
    Userdata *state = rt_new_userdata(size, value_count);
    memset(state->bytes, 0, size);
    rt_set_named_field(rt->registry, name, rt_userdata(state));
    return state;
}

// What io and os return: true, or else nil, a message from errno after `name` (if any), and errno.
Results rt_file_result(bool succeeded, const char *name);

// The same for a status from system() or pclose().
Results rt_process_result(int status);

// Writes what "%.<precision><letter>" gives, less any sign and the NUL, in at most 24 bytes. Returns the
// length, or 0 for a case that is left to the C library.
size_t rt_try_format_magnitude(char *text, double number, char letter, int precision);

// Writes the UTF-8 form of a code below 2^31, and returns its length.
size_t rt_encode_utf8(char bytes[6], uint32_t code);

// The functions that a file other than their own names.
extern const Closure rt_builtin_base_collectgarbage, rt_builtin_base_load, rt_builtin_os_date,
    rt_builtin_os_getenv, rt_builtin_os_setlocale, rt_builtin_os_time, rt_builtin_string_byte,
    rt_builtin_string_char, rt_builtin_string_find, rt_builtin_string_format, rt_builtin_string_gmatch,
    rt_builtin_string_gsub, rt_builtin_string_len, rt_builtin_string_match, rt_builtin_string_pack,
    rt_builtin_string_packsize, rt_builtin_string_sub, rt_builtin_string_unpack, rt_builtin_table_sort;

#endif
