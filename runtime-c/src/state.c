// Opening and closing a state, and the constants of its program.
#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "heap_internal.h"
#include "table_internal.h"

// Room for these spares a new state a block of each size on the way to them.
#define STANDARD_GLOBALS 40
#define STANDARD_REGISTRY_FIELDS 10

#ifdef RT_MANY_STATES
_Thread_local Runtime *rt;
#else
Runtime rt_runtime;
#endif

static void name_events_and_types(void) {
    static const char *const events[EVENT_COUNT] = {
        [EVENT_INDEX] = "__index",   [EVENT_NEWINDEX] = "__newindex",
        [EVENT_GC] = "__gc",         [EVENT_MODE] = "__mode",
        [EVENT_LEN] = "__len",       [EVENT_EQ] = "__eq",
        [EVENT_PAIRS] = "__pairs",   [EVENT_METATABLE] = "__metatable",
        [EVENT_ADD] = "__add",       [EVENT_SUB] = "__sub",
        [EVENT_MUL] = "__mul",       [EVENT_MOD] = "__mod",
        [EVENT_POW] = "__pow",       [EVENT_DIV] = "__div",
        [EVENT_IDIV] = "__idiv",     [EVENT_BAND] = "__band",
        [EVENT_BOR] = "__bor",       [EVENT_BXOR] = "__bxor",
        [EVENT_SHL] = "__shl",       [EVENT_SHR] = "__shr",
        [EVENT_UNM] = "__unm",       [EVENT_BNOT] = "__bnot",
        [EVENT_LT] = "__lt",         [EVENT_LE] = "__le",
        [EVENT_CONCAT] = "__concat", [EVENT_CALL] = "__call",
        [EVENT_CLOSE] = "__close",   [EVENT_TOSTRING] = "__tostring",
        [EVENT_NAME] = "__name",
    };
    static const char *const types[TYPE_COUNT] = {
        [TYPE_NIL] = "nil",           [TYPE_BOOLEAN] = "boolean",   [TYPE_LIGHT_USERDATA] = "userdata",
        [TYPE_NUMBER] = "number",     [TYPE_STRING] = "string",     [TYPE_TABLE] = "table",
        [TYPE_FUNCTION] = "function", [TYPE_USERDATA] = "userdata", [TYPE_THREAD] = "thread",
    };
    for (int event = 0; event < EVENT_COUNT; event++) {
        rt->event_names[event] = rt_constant(events[event]);
        if (event <= EVENT_METATABLE) rt->event_names[event]->header.extra |= STRING_EVENT | STRING_WATCHED;
    }
    for (int type = 0; type < TYPE_COUNT; type++) rt->type_names[type] = rt_constant(types[type]);
}

static void load_unit(const Unit *unit, void *data) {
    String **strings = data;
    Shape **shapes = (Shape **)(strings + unit->string_count);
    FieldCache *fields = (FieldCache *)(shapes + unit->shape_count);
    MethodCache *methods = (MethodCache *)(fields + unit->field_count);
    const char *bytes = unit->string_bytes;
    for (uint32_t i = 0; i < unit->string_count; bytes += unit->string_lengths[i++])
        strings[i] = rt_constant_bytes(bytes, unit->string_lengths[i]);
    const uint32_t *keys = unit->shape_keys;
    for (uint32_t i = 0; i < unit->shape_count; i++) {
        shapes[i] = rt->empty_shape;
        for (uint32_t left = *keys++; left > 0; left--)
            shapes[i] = rt_shape_with(shapes[i], strings[*keys++], KEY_FROM_UNIT);
    }
    for (uint32_t i = 0; i < unit->field_count; i++)
        fields[i] = (FieldCache){.key = strings[unit->field_keys[i]]};
    for (uint32_t i = 0; i < unit->method_count; i++)
        methods[i] = (MethodCache){.key = strings[unit->method_keys[i]]};
}

void rt_open_state(const Program *program) {
    rt->program = program;
    rt_open_heap();
    rt_open_collector();
    rt_open_strings();
    name_events_and_types();
    rt_open_shapes();
    rt_open_method_caches();
    rt->unit_data = rt_system_memory((program->unit_count + 1) * sizeof(void *));
    for (size_t i = 0; i < program->unit_count; i++) {
        const Unit *unit = program->units[i];
        rt->unit_data[i] = unit->data != NULL ? unit->data : rt_system_memory(unit->data_size + 1);
        load_unit(unit, rt->unit_data[i]);
    }
    rt->globals = rt_new_table(NULL, STANDARD_GLOBALS, 0);
    rt->registry = rt_new_table(NULL, STANDARD_REGISTRY_FIELDS, 2);
}

static void release_root(Table **root) {
    Table *table = *root;
    *root = NULL;
    if (table != NULL) rt_release_object(table);
}

bool rt_close_state(void) {
    const Program *program = rt->program;
    rt_print_statistics();
#if !defined(RT_CHECKED) && !defined(RT_MANY_STATES)
    return true; // the process is about to end
#endif
    for (size_t i = 0; i < program->static_count; i++) rt_replace(&program->statics[i], rt_nil());
    for (int type = 0; type < TYPE_COUNT; type++) release_root(&rt->metatables[type]);
    release_root(&rt->globals);
    release_root(&rt->registry);
    rt_close_collector();
    rt_close_strings();
    rt_close_shapes();
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i]->data == NULL) free(rt->unit_data[i]);
    free(rt->unit_data);
    free(rt->shared_methods);
    bool is_clean = true;
#ifdef RT_CHECKED
    is_clean = rt_report_leaks();
#endif
    rt_close_heap();
    return is_clean;
}
