// The references that each kind of object owns, for destruction and for the collector.
//
// A visit meets each count that an object holds exactly once. One that it missed would leak, and one too many
// would free a live object. A visitor must not change the object that is being visited.
#ifndef NEAP_REFERENCES_H
#define NEAP_REFERENCES_H

#include "coroutine.h"
#include "heap_internal.h"
#include "table_internal.h"
#include "userdata.h"

RT_INLINE void rt_visit_values(const Value *values, size_t count, Visitor visit, void *context) {
    for (; count > 0; count--) visit(rt_load(values++), context);
}

RT_INLINE void rt_visit_table(Table *table, Visitor visit, void *context) {
    if (table->metatable != NULL) visit(rt_table(table->metatable), context);
    rt_visit_values(table->items, table->length, visit, context);
    if (RT_LIKELY(!rt_is_dictionary(table))) {
        rt_visit_values(table->slots, table->shape->count, visit, context);
        return;
    }
    const Entry *entry = table->dictionary->entries;
    for (const Entry *end = entry + table->dictionary->count; entry < end; entry++) {
        visit(rt_entry_key(entry), context);
        visit(rt_entry_value(entry), context);
    }
}

// Visits what an object other than a string or coroutine refers to.
RT_INLINE void rt_visit_fields(Object *object, Visitor visit, void *context) {
    if (RT_LIKELY(object->kind == KIND_TABLE)) {
        rt_visit_table((Table *)object, visit, context);
    } else if (object->kind == KIND_FUNCTION) {
        rt_visit_values(rt_captures((Closure *)object), object->extra, visit, context);
    } else if (object->kind == KIND_CELL) {
        visit(rt_load(&((Cell *)object)->value), context);
    } else if (object->kind == KIND_PACK) {
        rt_visit_values(((Pack *)object)->items, (size_t)((Pack *)object)->count, visit, context);
    } else {
        Userdata *userdata = (Userdata *)object;
        if (userdata->metatable != NULL) visit(rt_table(userdata->metatable), context);
        rt_visit_values(userdata->values, (size_t)userdata->value_count, visit, context);
    }
}

// The same for any object other than a string.
RT_INLINE void rt_visit_references(Object *object, Visitor visit, void *context) {
    if (RT_UNLIKELY(object->kind == KIND_COROUTINE))
        rt_coroutine_traverse((Coroutine *)object, visit, context);
    else
        rt_visit_fields(object, visit, context);
}

RT_INLINE void rt_free_table(Table *table) {
    if (table->header.extra != 0) rt_free_table_storage(table);
    rt_free_object(&table->header);
}

// Frees the memory of an object, other than a string, whose count is zero and whose references are gone.
RT_INLINE void rt_free_shell(Object *object) {
    if (object->kind == KIND_TABLE) {
        rt_free_table((Table *)object);
        return;
    }
    if (RT_UNLIKELY(object->kind == KIND_USERDATA) && ((Userdata *)object)->dispose != NULL)
        ((Userdata *)object)->dispose(((Userdata *)object)->bytes);
    rt_free_object(object);
}

#endif
