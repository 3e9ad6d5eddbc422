// Access to the lists that the table library works on, which may be any value with the
// right metamethods.
#ifndef NEAP_LIB_TABLE_H
#define NEAP_LIB_TABLE_H

#include "libraries.h"

enum {
    LIST_READ = RT_EVENT_BIT(EVENT_INDEX),
    LIST_WRITE = RT_EVENT_BIT(EVENT_NEWINDEX),
    LIST_LENGTH = RT_EVENT_BIT(EVENT_LEN),
};

void rt_check_list_metamethods(Arguments args, int position, unsigned needs);
RT_RUNS_LUA int64_t rt_list_length_slowly(Borrowed list);

RT_INLINE Borrowed rt_check_list(Arguments args, int position, unsigned needs) {
    if (RT_UNLIKELY(!rt_argument_is(args, position, TAG_TABLE)))
        rt_check_list_metamethods(args, position, needs);
    return rt_load(&args.items[position - 1]);
}

// Whether its items may be read and moved directly.
RT_INLINE bool rt_list_is_plain(Borrowed list) { return list.tag == TAG_TABLE && rt_is_plain(list.as.table); }

RT_INLINE int64_t rt_list_length(Borrowed list) {
    int64_t length = list.tag == TAG_TABLE ? rt_try_length(list.as.table) : -1;
    return RT_LIKELY(length >= 0) ? length : rt_list_length_slowly(list);
}

RT_INLINE Owned rt_list_get(Borrowed list, int64_t index) {
    Value value = list.tag == TAG_TABLE ? rt_try_get_int(list.as.table, index) : rt_failure();
    return RT_LIKELY(value.tag != TAG_FAILURE) ? rt_retain(value) : rt_get(list, rt_int(index));
}

RT_INLINE void rt_list_set(Borrowed list, int64_t index, Borrowed value) {
    if (RT_UNLIKELY(list.tag != TAG_TABLE || !rt_try_set_int(list.as.table, index, value)))
        rt_set(list, rt_int(index), value);
}

#endif
