// The out-of-line halves of intrinsics.h.
#include "intrinsics.h"

#include "libraries.h"

Owned rt_try_string_sub(String *string, int64_t first, int64_t last) {
    size_t start = rt_start_offset(first, string->length), stop = rt_stop_offset(last, string->length);
    if (start >= stop) return rt_retain(rt_string(rt->empty_string));
    if (stop - start == 1) return rt_retain(rt_string(rt_character((unsigned char)string->bytes[start])));
    String *piece = rt_try_new_string(string->bytes + start, stop - start);
    return piece != NULL ? rt_string(piece) : rt_failure();
}

Borrowed rt_try_get_metatable_slowly(Borrowed value) {
    Table *metatable = rt_get_metatable(value);
    if (metatable == NULL) return rt_nil();
    return rt_metatable_field(metatable, EVENT_METATABLE).tag == TAG_NIL ? rt_table(metatable) : rt_failure();
}

extern const Closure rt_builtin_base_next, rt_builtin_base_ipairs_step;

Owned rt_iterate(Borrowed iterator, Borrowed state, Borrowed control, Owned *second) {
    Value values[2];
    if (state.tag == TAG_TABLE && rt_is_same(iterator, rt_light(&rt_builtin_base_ipairs_step)) &&
        control.tag == TAG_INT) {
        int64_t index = rt_int_add(control.as.integer, 1);
        Value item = rt_try_get_int(state.as.table, index);
        if (item.tag != TAG_FAILURE) {
            rt_put(second, rt_retain(item));
            return rt_unless_nil(index, item);
        }
    } else if (state.tag == TAG_TABLE && rt_is_same(iterator, rt_light(&rt_builtin_base_next))) {
        int64_t cursor = rt_cursor_after(state, control);
        if (rt_is_cursor(cursor)) {
            rt_next(state.as.table, cursor, &values[0], &values[1]);
            rt_put(second, rt_retain(rt_load(&values[1])));
            return rt_retain(rt_load(&values[0]));
        }
    }
    rt_put(&values[0], state);
    rt_put(&values[1], control);
    rt_take(rt_invoke(iterator, 2, values), 2, values);
    rt_put(second, rt_load(&values[1]));
    return rt_load(&values[0]);
}
