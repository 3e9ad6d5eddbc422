// The out-of-line halves of intrinsics.h.
#include "intrinsics.h"

Owned rt_try_string_sub(String *string, int64_t first, int64_t last) {
    int64_t length = (int64_t)string->length;
    if (first < 0) first = first < -length ? 1 : length + first + 1;
    if (first == 0) first = 1;
    if (last < 0) last = last < -length ? 0 : length + last + 1;
    if (last > length) last = length;
    if (first > last) return rt_retain(rt_string(rt->empty_string));
    if (first == last) return rt_retain(rt_string(rt_character((unsigned char)string->bytes[first - 1])));
    String *piece = rt_try_new_string(string->bytes + first - 1, (size_t)(last - first + 1));
    return piece != NULL ? rt_string(piece) : rt_failure();
}

Borrowed rt_try_get_metatable(Borrowed value) {
    Table *metatable = rt_get_metatable(value);
    if (metatable == NULL) return rt_nil();
    return rt_metatable_field(metatable, EVENT_METATABLE).tag == TAG_NIL ? rt_table(metatable) : rt_failure();
}
