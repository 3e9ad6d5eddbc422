// Installing libraries; see library.h.
#include "builtin.h"
#include "table.h"

#define OTHER_FIELDS 4 // the most that a library has beside its functions

Borrowed rt_named_field(Table *table, const char *name) { return rt_raw_get_name(table, name); }

void rt_set_named_field(Table *table, const char *name, Owned value) {
    rt_raw_set_name(table, name, rt_hold(value));
    rt_release(rt_unhold());
}

void rt_set_functions(Table *table, const LibraryEntry *entries) {
    for (; entries->name != NULL; entries++)
        rt_raw_set_name(table, entries->name, rt_light(entries->function));
}

Table *rt_registry_table(const char *name) {
    Value table = rt_named_field(rt->registry, name);
    if (table.tag == TAG_TABLE) return table.as.table;
    table = rt_table(rt_new_table(NULL, 12, 0)); // room for the standard libraries
    rt_set_named_field(rt->registry, name, table);
    return table.as.table;
}

Table *rt_open_library(const char *name, const LibraryEntry *entries) {
    int count = 0;
    while (entries[count].name != NULL) count++;
    Table *loaded = rt_registry_table("_LOADED"), *library = rt_new_table(NULL, count + OTHER_FIELDS, 0);
    rt_set_named_field(loaded, name, rt_table(library));
    rt_raw_set_name(rt->globals, name, rt_table(library));
    rt_set_functions(library, entries);
    return library;
}

Owned rt_new_chunk(const FunctionInfo *chunk) {
    Closure *closure = rt_new_closure(chunk, chunk->code, chunk->capture_count);
    if (chunk->capture_count > 0)
        rt_put(rt_captures(closure), rt_cell(rt_new_cell(rt_retain(rt_table(rt->globals)))));
    return rt_function(closure);
}
