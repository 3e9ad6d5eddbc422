// The basic functions, other than collectgarbage, `load` and its kin.
#include <ctype.h>
#include <stdio.h>

#include "control.h"
#include "intrinsics.h"
#include "levels.h"
#include "libraries.h"

static RT_NORETURN void raise_at(Borrowed error, int64_t level) {
    rt_retain(error);
    rt_throw(error.tag == TAG_STRING && level > 0 ? rt_string(rt_with_position(level, error.as.string))
                                                  : error);
}

RT_BUILTIN(base, error) { raise_at(rt_argument(args, 1), (int)rt_optional_integer(args, 2, 1)); }

RT_INLINE Results assert_holds(Arguments args) {
    return rt_is_truthy(rt_argument(args, 1)) ? rt_retain_all(args.count, args.items) : rt_failure();
}

RT_QUICK_BUILTIN(base, assert, assert_holds) {
    rt_check_any(args, 1);
    raise_at(args.count >= 2 ? args.items[1] : rt_string(rt_constant("assertion failed!")), 1);
}

RT_INLINE Results call_protected(Closure *self, Call *call, Borrowed handler) {
    Frame frame;
    Results outcome;
    rt_enter_builtin(&frame, self);
    Status status = rt_catch(rt_run_nested_call, call, handler, &outcome);
    rt_leave(&frame);
    return rt_prepend(status == STATUS_OK, rt_load(&outcome));
}

static Results refuse_pcall(Arguments args) { return rt_check_any(args, 1); }
static Results refuse_xpcall(Arguments args) { return rt_check_function(args, 2); }

static Results pcall(Closure *self, int count, const Value *items) {
    if (RT_UNLIKELY(count == 0)) return rt_run_builtin_cold(refuse_pcall, self, count, items);
    return call_protected(self, &(Call){rt_load(items), items + 1, count - 1}, rt_nil());
}
RT_BUILTIN_THUNK(base, pcall, pcall);

static Results xpcall(Closure *self, int count, const Value *items) {
    if (RT_UNLIKELY(count < 2 || !rt_is_function(items[1])))
        return rt_run_builtin_cold(refuse_xpcall, self, count, items);
    return call_protected(self, &(Call){rt_load(items), items + 2, count - 2}, rt_load(items + 1));
}
RT_BUILTIN_THUNK(base, xpcall, xpcall);

RT_INLINE Results select_from(Arguments args, int64_t index) {
    if (index < 0) index += args.count;
    if (index < 1) return rt_failure();
    return index < args.count ? rt_retain_all(args.count - (int)index, args.items + index) : rt_no_results();
}

RT_INLINE Results select_plainly(Arguments args) {
    Value index = rt_argument(args, 1);
    if (index.tag == TAG_STRING && index.as.string->bytes[0] == '#') return rt_int(args.count - 1);
    return index.tag == TAG_INT ? select_from(args, index.as.integer) : rt_failure();
}

RT_QUICK_BUILTIN(base, select, select_plainly) {
    Results results = select_from(args, rt_check_integer(args, 1));
    if (results.tag == TAG_FAILURE) rt_argument_error(1, "index out of range");
    return results;
}

RT_INLINE Results type_of_first(Arguments args) {
    return args.count > 0 ? rt_retain(rt_string(rt->type_names[rt_type(rt_load(args.items))])) : rt_failure();
}

RT_QUICK_BUILTIN(base, type, type_of_first) { return rt_check_any(args, 1); }

RT_INLINE Results number_text(Arguments args) {
    Value value = rt_argument(args, 1);
    if (!rt_is_number(value) || rt->metatables[TYPE_NUMBER] != NULL) return rt_failure();
    return rt_string(rt_number_to_string(value));
}

RT_QUICK_BUILTIN(base, tostring, number_text) { return rt_string(rt_display(rt_check_any(args, 1))); }

static Scalar parse_in_base(const String *text, int base) {
    static const char spaces[] = " \f\n\r\t\v";
    const char *at = text->bytes + strspn(text->bytes, spaces);
    bool is_negative = *at == '-';
    at += is_negative || *at == '+';
    uint64_t number = 0;
    const char *first = at;
    for (; isalnum((unsigned char)*at); at++) {
        int digit = isdigit((unsigned char)*at) ? *at - '0' : toupper((unsigned char)*at) - 'A' + 10;
        if (digit >= base) return rt_nil();
        number = number * (uint64_t)base + (uint64_t)digit;
    }
    if (at == first || at + strspn(at, spaces) != text->bytes + text->length) return rt_nil();
    return rt_int((int64_t)(is_negative ? 0 - number : number));
}

RT_INLINE Results plain_number(Arguments args) {
    return args.count > 0 && rt_argument_is_nil(args, 2) ? rt_to_number(rt_load(args.items)) : rt_failure();
}

RT_QUICK_BUILTIN(base, tonumber, plain_number) {
    rt_check_any(args, 1);
    int64_t base = rt_check_integer(args, 2);
    if (!rt_argument_is(args, 1, TAG_STRING)) rt_argument_type_error(args, 1, "string");
    if (base < 2 || base > 36) rt_argument_error(2, "base out of range");
    return parse_in_base(args.items[0].as.string, (int)base);
}

RT_BUILTIN(base, print) {
    for (int i = 0; i < args.count; i++) {
        String *text = rt_display(args.items[i]);
        if (i > 0) putchar('\t');
        fwrite(text->bytes, 1, text->length, stdout);
        rt_release_object(text);
    }
    putchar('\n');
    fflush(stdout);
    return rt_no_results();
}

RT_BUILTIN(base, warn) {
    for (int position = 1; position == 1 || position <= args.count; position++)
        rt_check_string(args, position);
    for (int position = 1; position <= args.count; position++)
        rt_warn(rt_check_string(args, position)->bytes, position < args.count);
    return rt_no_results();
}

RT_INLINE Results metatable_of_first(Arguments args) {
    return args.count > 0 ? rt_retain(rt_try_get_metatable(rt_load(args.items))) : rt_failure();
}

RT_QUICK_BUILTIN(base, getmetatable, metatable_of_first) {
    return rt_retain(rt_metamethod(rt_check_any(args, 1), EVENT_METATABLE));
}

RT_INLINE Results set_first_metatable(Arguments args) {
    bool is_set = rt_argument_is(args, 2, TAG_TABLE) && args.items[0].tag == TAG_TABLE &&
                  rt_try_set_metatable(args.items[0].as.table, args.items[1].as.table);
    return is_set ? rt_retain(rt_load(args.items)) : rt_failure();
}

RT_QUICK_BUILTIN(base, setmetatable, set_first_metatable) {
    Table *table = rt_check_table(args, 1), *metatable = rt_check_metatable(args, 2);
    if (rt_metatable_field(table->metatable, EVENT_METATABLE).tag != TAG_NIL)
        rt_error("cannot change a protected metatable");
    rt_set_metatable(rt_table(table), metatable);
    return rt_retain(rt_table(table));
}

RT_BUILTIN(base, rawequal) {
    Value first = rt_check_any(args, 1);
    return rt_bool(rt_raw_equal(first, rt_check_any(args, 2)));
}

RT_BUILTIN(base, rawlen) {
    if (rt_argument_is(args, 1, TAG_STRING)) return rt_int((int64_t)args.items[0].as.string->length);
    if (!rt_argument_is(args, 1, TAG_TABLE)) rt_argument_type_error(args, 1, "table or string");
    return rt_int(rt_table_length(args.items[0].as.table));
}

RT_BUILTIN(base, rawget) {
    Table *table = rt_check_table(args, 1);
    return rt_retain(rt_raw_get(table, rt_check_any(args, 2)));
}

RT_BUILTIN(base, rawset) {
    Table *table = rt_check_table(args, 1);
    Value key = rt_check_any(args, 2);
    rt_raw_set(table, key, rt_check_any(args, 3));
    return rt_retain(rt_table(table));
}

RT_INLINE Results next_pair(Arguments args) {
    if (!rt_argument_is(args, 1, TAG_TABLE)) return rt_failure();
    Table *table = args.items[0].as.table;
    Value key = rt_argument(args, 2), value;
    int64_t position = rt_table_position_after(table, key);
    if (position < 0) return rt_failure();
    if (rt_table_next(table, position, &key, &value) < 0) return rt_nil();
    return rt_results2(rt_retain(key), rt_retain(value));
}

RT_QUICK_BUILTIN(base, next, next_pair) {
    rt_check_table(args, 1);
    rt_operation_error("invalid key to 'next'");
}

RT_INLINE Results plain_pairs(Arguments args) {
    if (!rt_argument_is(args, 1, TAG_TABLE) || rt_may_have_pairs(args.items[0].as.table)) return rt_failure();
    return rt_results3(rt_light(&rt_builtin_base_next), rt_retain(rt_load(args.items)), rt_nil());
}

RT_QUICK_BUILTIN(base, pairs, plain_pairs) {
    Value object = rt_check_any(args, 1), handler = rt_metamethod(object, EVENT_PAIRS), values[3];
    if (handler.tag == TAG_NIL)
        return rt_results3(rt_light(&rt_builtin_base_next), rt_retain(object), rt_nil());
    rt->running->unyieldable--; // __pairs may yield
    rt_take(rt_call_metamethod("pairs", handler, 1, &object), 3, values);
    rt->running->unyieldable++;
    return rt_results3(values[0], values[1], values[2]);
}

RT_INLINE Results next_item(Arguments args) {
    if (!rt_argument_is(args, 2, TAG_INT) || args.items[0].tag != TAG_TABLE) return rt_failure();
    int64_t index = (int64_t)((uint64_t)args.items[1].as.integer + 1);
    Value item = rt_try_get_int(args.items[0].as.table, index);
    return item.tag == TAG_NIL || item.tag == TAG_FAILURE ? item
                                                          : rt_results2(rt_int(index), rt_retain(item));
}

RT_QUICK_BUILTIN(base, ipairs_step, next_item) {
    Value index = rt_int((int64_t)((uint64_t)rt_check_integer(args, 2) + 1));
    Value item = rt_get(args.items[0], index);
    return item.tag == TAG_NIL ? item : rt_results2(index, item);
}

RT_INLINE Results start_items(Arguments args) {
    if (args.count == 0) return rt_failure();
    return rt_results3(rt_light(&rt_builtin_base_ipairs_step), rt_retain(rt_load(args.items)), rt_int(0));
}

RT_QUICK_BUILTIN(base, ipairs, start_items) { return rt_check_any(args, 1); }

void rt_open_base(void) {
    static const LibraryEntry functions[] = {
        RT_ENTRY(base, assert),       RT_ENTRY(base, collectgarbage), RT_ENTRY(base, error),
        RT_ENTRY(base, getmetatable), RT_ENTRY(base, ipairs),         RT_ENTRY(base, next),
        RT_ENTRY(base, pairs),        RT_ENTRY(base, pcall),          RT_ENTRY(base, print),
        RT_ENTRY(base, warn),         RT_ENTRY(base, rawequal),       RT_ENTRY(base, rawlen),
        RT_ENTRY(base, rawget),       RT_ENTRY(base, rawset),         RT_ENTRY(base, select),
        RT_ENTRY(base, setmetatable), RT_ENTRY(base, tonumber),       RT_ENTRY(base, tostring),
        RT_ENTRY(base, type),         RT_ENTRY(base, xpcall),         {NULL, NULL},
    };
    rt_set_functions(rt->globals, functions);
    rt_raw_set_name(rt->globals, "_G", rt_table(rt->globals));
    rt_raw_set_name(rt->globals, "_VERSION", rt_string(rt_constant("Lua 5.4")));
    rt_raw_set_name(rt_registry_table("_LOADED"), "_G", rt_table(rt->globals));
}
