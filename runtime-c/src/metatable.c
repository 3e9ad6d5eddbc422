#include "heap_internal.h"
#include "table_internal.h"
#include "userdata.h"

Type rt_type(Borrowed value) {
    static const uint8_t types[TAG_FUNCTION + 1] = {
        [TAG_FALSE] = TYPE_BOOLEAN,
        [TAG_TRUE] = TYPE_BOOLEAN,
        [TAG_LIGHT_USERDATA] = TYPE_LIGHT_USERDATA,
        [TAG_INT] = TYPE_NUMBER,
        [TAG_FLOAT] = TYPE_NUMBER,
        [TAG_LIGHT_FUNCTION] = TYPE_FUNCTION,
        [TAG_STRING] = TYPE_STRING,
        [TAG_TABLE] = TYPE_TABLE,
        [TAG_USERDATA] = TYPE_USERDATA,
        [TAG_COROUTINE] = TYPE_THREAD,
        [TAG_FUNCTION] = TYPE_FUNCTION,
    };
    return (Type)types[value.tag];
}

const char *rt_type_name(Borrowed value) { return rt->type_names[rt_type(value)]->bytes; }

const char *rt_display_type_name(Borrowed value) {
    Value name =
        value.tag == TAG_TABLE || value.tag == TAG_USERDATA ? rt_metamethod(value, EVENT_NAME) : rt_nil();
    return name.tag == TAG_STRING ? name.as.string->bytes : rt_type_name(value);
}

RT_INLINE Table **metatable_slot(Borrowed value) {
    if (value.tag == TAG_TABLE) return &value.as.table->metatable;
    return value.tag == TAG_USERDATA ? &value.as.userdata->metatable : &rt->metatables[rt_type(value)];
}

Table *rt_get_metatable(Borrowed value) { return *metatable_slot(value); }

void rt_set_metatable(Borrowed value, Table *metatable) {
    Table **slot = metatable_slot(value), *previous = *slot;
    if (metatable != NULL) {
        rt_retain_object(metatable);
        metatable->events |= metatable->shape->events;
        bool is_object = value.tag == TAG_TABLE || value.tag == TAG_USERDATA;
        if (is_object && rt_metatable_field(metatable, EVENT_GC).tag != TAG_NIL)
            rt_register_finalizer(value.as.object);
        if (metatable->events & RT_EVENT_BIT(EVENT_MODE)) rt_note_weak_table();
    }
    if (metatable != previous) {
        if (value.tag == TAG_TABLE) rt_note_change(value.as.table);
        if (value.tag == TAG_STRING) rt_empty_method_caches();
    }
    *slot = metatable;
    if (previous != NULL) rt_release_object(previous);
}

Borrowed rt_metatable_field(Table *metatable, Event event) {
    return metatable != NULL ? rt_raw_get_short(metatable, rt->event_names[event]) : rt_nil();
}

Borrowed rt_metamethod(Borrowed value, Event event) {
    return rt_metatable_field(*metatable_slot(value), event);
}

uint8_t rt_event_bit_of(const String *key) {
    for (Event event = 0; event <= EVENT_METATABLE; event++)
        if (rt->event_names[event] == key) return (uint8_t)RT_EVENT_BIT(event);
    return 0;
}
