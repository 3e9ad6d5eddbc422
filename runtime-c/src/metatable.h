// Types, metatables and metamethods.
#ifndef NEAP_METATABLE_H
#define NEAP_METATABLE_H

#include "table.h"

#define RT_EVENT_BIT(event) (1u << (event))

Type rt_type(Borrowed value);

// What `type` gives; rt->type_names has the same as strings.
const char *rt_type_name(Borrowed value);

// The same, unless the metatable of a table or userdata has a string as its __name.
const char *rt_display_type_name(Borrowed value);

// Borrowed, or NULL.
Table *rt_get_metatable(Borrowed value);

// Ignores __metatable. NULL removes the metatable. Registers a finalizer if there is a __gc.
RT_WRITES void rt_set_metatable(Borrowed value, Table *metatable);

// Nil if there is none. The metatable may be NULL.
Borrowed rt_metamethod(Borrowed value, Event event);
Borrowed rt_metatable_field(Table *metatable, Event event);

// False only if the table has no such metamethod. For the events up to EVENT_METATABLE.
RT_INLINE bool rt_may_have(const Table *table, Event event) {
    return table->metatable != NULL && (table->metatable->events & RT_EVENT_BIT(event)) != 0;
}

RT_INLINE bool rt_may_have_pairs(Table *table) { return rt_may_have(table, EVENT_PAIRS); }

// Whether indexing, storing and `#` are all raw.
RT_INLINE bool rt_is_plain(const Table *table) {
    unsigned events = RT_EVENT_BIT(EVENT_INDEX) | RT_EVENT_BIT(EVENT_NEWINDEX) | RT_EVENT_BIT(EVENT_LEN);
    return table->metatable == NULL || (table->metatable->events & events) == 0;
}

// Gives a table its first metatable, unless the collector or a cache has to know.
RT_WRITES RT_INLINE bool rt_try_set_metatable(Table *table, Table *metatable) {
    unsigned events = metatable->events | metatable->shape->events;
    if (RT_UNLIKELY(table->metatable != NULL || (table->header.extra & TABLE_WATCHED) ||
                    (events & (RT_EVENT_BIT(EVENT_GC) | RT_EVENT_BIT(EVENT_MODE)))))
        return false;
    metatable->events = (uint8_t)events;
    rt_retain_object(metatable);
    table->metatable = metatable;
    return true;
}

#endif
