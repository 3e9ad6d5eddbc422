// The debug library. What compiled code does not keep (locals, hooks) is an error to ask for.
#include <stdio.h>

#include "control.h"
#include "debug.h"
#include "libraries.h"

RT_BUILTIN(debug, traceback) {
    int shift;
    const Coroutine *coroutine = rt_optional_coroutine(args, &shift);
    Value message = rt_argument(args, shift + 1);
    if (message.tag != TAG_NIL && message.tag != TAG_STRING && !rt_is_number(message))
        return rt_retain(message);
    int depth = (int)rt_optional_integer(args, shift + 2, coroutine == rt->running);
    return rt_string(rt_traceback(coroutine, rt_optional_string(args, shift + 1), depth));
}

RT_BUILTIN(debug, getregistry) { return rt_retain(rt_table(rt->registry)); }

RT_BUILTIN(debug, getmetatable) {
    Table *metatable = rt_get_metatable(rt_check_any(args, 1));
    return metatable ? rt_retain(rt_table(metatable)) : rt_nil();
}

RT_BUILTIN(debug, setmetatable) {
    Table *metatable = rt_check_metatable(args, 2);
    rt_set_metatable(args.items[0], metatable);
    return rt_retain(args.items[0]);
}

static Value *user_value(Userdata *userdata, int64_t index) {
    return index >= 1 && index <= userdata->value_count ? &userdata->values[index - 1] : NULL;
}

RT_BUILTIN(debug, getuservalue) {
    int64_t index = rt_optional_integer(args, 2, 1);
    if (!rt_argument_is(args, 1, TAG_USERDATA)) return rt_nil();
    const Value *slot = user_value(args.items[0].as.userdata, index);
    return slot ? rt_results2(rt_retain(*slot), rt_bool(true)) : rt_nil();
}

RT_BUILTIN(debug, setuservalue) {
    int64_t index = rt_optional_integer(args, 3, 1);
    if (!rt_argument_is(args, 1, TAG_USERDATA)) rt_argument_type_error(args, 1, "userdata");
    Value value = rt_check_any(args, 2), *slot = user_value(args.items[0].as.userdata, index);
    if (slot == NULL) return rt_nil();
    rt_replace(slot, rt_retain(value));
    return rt_retain(args.items[0]);
}

Value *rt_find_upvalue(Closure *closure, int64_t index, const char **name) {
    const FunctionInfo *function = closure->info;
    if (!rt_keeps_upvalues(function))
        rt_error("the upvalues of this compiled function are not available: "
                 "the program's source does not name debug.getupvalue or its kin");
    if (index < 1 || index > rt_upvalue_count(function)) return NULL;
    Value *capture = &rt_captures(closure)[index - 1];
    *name = "";
    if (function->kind == FUNCTION_BUILTIN) return capture;
    for (*name = function->upvalue_names; --index > 0;) *name += strlen(*name) + 1;
    return &capture->as.cell->value;
}

void rt_join_upvalue(Closure *closure, int64_t index, Closure *other, int64_t other_index) {
    rt_replace(&rt_captures(closure)[index - 1], rt_retain(rt_captures(other)[other_index - 1]));
}

// The arguments at `position` and after it are a function and an index.
static Value *check_upvalue(Arguments args, int position, const char **name) {
    int64_t index = rt_check_integer(args, position + 1);
    return rt_find_upvalue(rt_check_function(args, position).as.closure, index, name);
}

RT_BUILTIN(debug, getupvalue) {
    const char *name;
    const Value *slot = check_upvalue(args, 1, &name);
    if (slot == NULL) return rt_no_results();
    Value text = rt_c_text_value(name);
    return rt_results2(text, rt_retain(*slot));
}

RT_BUILTIN(debug, setupvalue) {
    const char *name;
    Value value = rt_check_any(args, 3), *slot = check_upvalue(args, 1, &name);
    if (slot == NULL) return rt_no_results();
    rt_replace(slot, rt_retain(value));
    return rt_c_text_value(name);
}

RT_BUILTIN(debug, upvalueid) {
    const char *name;
    const Value *slot = check_upvalue(args, 1, &name);
    return slot ? rt_pointer(TAG_LIGHT_USERDATA, slot) : rt_nil();
}

RT_BUILTIN(debug, upvaluejoin) {
    const char *name;
    for (int position = 1; position <= 3; position += 2)
        if (check_upvalue(args, position, &name) == NULL)
            rt_argument_error(position + 1, "invalid upvalue index");
    for (int position = 1; position <= 3; position += 2)
        if (!rt_is_lua_function(args.items[position - 1].as.closure->info))
            rt_argument_error(position, "Lua function expected");
    rt_join_upvalue(args.items[0].as.closure, rt_check_integer(args, 2), args.items[2].as.closure,
                    rt_check_integer(args, 4));
    return rt_no_results();
}

RT_BUILTIN(debug, gethook) { return rt_nil(); }

RT_BUILTIN(debug, sethook) {
    int shift;
    rt_optional_coroutine(args, &shift);
    if (rt_argument_is_nil(args, shift + 1)) return rt_no_results();
    const char *events = rt_check_string(args, shift + 2)->bytes;
    rt_check_function(args, shift + 1);
    if (strpbrk(events, "crl") != NULL)
        rt_argument_error(shift + 2, "call, return and line hooks are not available in Neap");
    if (rt_optional_integer(args, shift + 3, 0) > 0)
        rt_argument_error(shift + 3, "count hooks are not available in a compiled program");
    return rt_no_results();
}

static RT_NORETURN void refuse_locals(void) {
    rt_error("local variables are not available to the debug library in Neap");
}

RT_BUILTIN(debug, getlocal) { refuse_locals(); }
RT_BUILTIN(debug, setlocal) { refuse_locals(); }

RT_BUILTIN(debug, setcstacklimit) {
    rt_check_integer(args, 1);
    return rt_int(RT_MAX_NESTING);
}

extern const Closure rt_builtin_base_load;

static Results run_command(void *line) {
    Value source[2] = {rt_hold(rt_c_text_value(line)), rt_string(rt_constant("=(debug command)"))};
    Results loaded = rt_hold(rt_call(rt_light(&rt_builtin_base_load), 2, source));
    if (loaded.tag == TAG_PACK) rt_throw(rt_retain(loaded.as.pack->items[1]));
    return rt_call(loaded, 0, NULL);
}

RT_BUILTIN(debug, debug) {
    char line[250];
    for (HoldMark mark = rt_hold_mark();; rt_drop_to(mark)) {
        fputs("lua_debug> ", stderr);
        if (fgets(line, sizeof line, stdin) == NULL || strcmp(line, "cont\n") == 0) return rt_no_results();
        Results outcome;
        Status status = rt_protect(run_command, line, rt_nil(), &outcome);
        rt_hold(outcome);
        if (status != STATUS_OK)
            fprintf(stderr, "%s\n", rt_hold(rt_string(rt_display(outcome))).as.string->bytes);
    }
}

void rt_open_debug(void) {
    static const LibraryEntry functions[] = {
        RT_ENTRY(debug, debug),        RT_ENTRY(debug, getuservalue),   RT_ENTRY(debug, gethook),
        RT_ENTRY(debug, getinfo),      RT_ENTRY(debug, getlocal),       RT_ENTRY(debug, getregistry),
        RT_ENTRY(debug, getmetatable), RT_ENTRY(debug, getupvalue),     RT_ENTRY(debug, upvaluejoin),
        RT_ENTRY(debug, upvalueid),    RT_ENTRY(debug, setuservalue),   RT_ENTRY(debug, sethook),
        RT_ENTRY(debug, setlocal),     RT_ENTRY(debug, setmetatable),   RT_ENTRY(debug, setupvalue),
        RT_ENTRY(debug, traceback),    RT_ENTRY(debug, setcstacklimit), {NULL, NULL},
    };
    rt_open_library("debug", functions);
}
