// debug.getinfo.
//
// Where the compiler has erased a level's closure or a function's upvalues, the result lacks
// `func` or `nups`, and reading that field raises. So the default options work on any level.
#include "debug.h"
#include "libraries.h"

const char *rt_function_kind(const FunctionInfo *function) {
    if (!rt_is_lua_function(function)) return "C";
    return function->kind == FUNCTION_MAIN_CHUNK ? "main" : "Lua";
}

// Its upvalue is the set of the erased fields.
RT_BUILTIN_CLOSURE(refuse_erased, 1) {
    Value key = rt_argument(args, 2);
    if (rt_raw_get(rt_upvalues()->as.table, key).tag != TAG_TRUE) return rt_nil();
    rt_error("field '%s' of debug.getinfo is not available for this compiled function", key.as.string->bytes);
}

static void erase_field(Table *info, const char *name) {
    if (info->metatable == NULL) {
        Value erased = rt_hold(rt_table(rt_new_table(NULL, 0, 0)));
        Table *metatable = rt_hold(rt_table(rt_new_table(NULL, 0, 0))).as.table;
        rt_set_named_field(metatable, "__index", rt_new_builtin(&refuse_erased_info, &erased));
        rt_set_metatable(rt_table(info), metatable);
    }
    Value erased = *rt_captures(rt_metatable_field(info->metatable, EVENT_INDEX).as.closure);
    rt_raw_set_name(erased.as.table, name, rt_bool(true));
}

static void add_source(Table *info, const FunctionInfo *function) {
    bool is_lua = rt_is_lua_function(function);
    char short_source[RT_SHORT_SOURCE_SIZE];
    rt_short_source(short_source, rt_function_source(function));
    rt_set_named_field(info, "source", rt_c_text_value(rt_function_source(function)));
    rt_set_named_field(info, "short_src", rt_c_text_value(short_source));
    rt_raw_set_name(info, "linedefined", rt_int(is_lua ? function->line : -1));
    rt_raw_set_name(info, "lastlinedefined", rt_int(is_lua ? function->last_line : -1));
    rt_set_named_field(info, "what", rt_c_text_value(rt_function_kind(function)));
}

static void add_signature(Table *info, const FunctionInfo *function) {
    bool is_lua = rt_is_lua_function(function);
    if (rt_keeps_upvalues(function))
        rt_raw_set_name(info, "nups", rt_int(rt_upvalue_count(function)));
    else
        erase_field(info, "nups");
    rt_raw_set_name(info, "nparams", rt_int(is_lua ? function->parameter_count : 0));
    rt_raw_set_name(info, "isvararg", rt_bool(!is_lua || function->is_vararg));
}

static void add_name(Table *info, CallName call) {
    if (call.kind.length > 0)
        rt_set_named_field(info, "name", rt_text_value(call.name.text, (size_t)call.name.length));
    rt_set_named_field(info, "namewhat", rt_text_value(call.kind.text, (size_t)call.kind.length));
}

RT_BUILTIN(debug, getinfo) {
    int shift;
    const Coroutine *coroutine = rt_optional_coroutine(args, &shift);
    const char *options = rt_optional_text(args, shift + 2, "flnSrtu");
    if (options[0] == '>') rt_argument_error(shift + 2, "invalid option '>'");
    Level level;
    CallName call = {.kind = {"", 0}};
    Value subject = rt_argument(args, shift + 1);
    if (rt_is_function(subject))
        level = (Level){.function = subject.as.closure->info, .closure = subject.as.closure, .line = -1};
    else if (rt_find_level(coroutine, (int)rt_check_integer(args, shift + 1), &level))
        call = rt_call_name(&level);
    else
        return rt_nil();
    if (options[strspn(options, "flnSrtuL")] != '\0') rt_argument_error(shift + 2, "invalid option");

    Table *info = rt_hold(rt_table(rt_new_sized_table(16, 0))).as.table;
    if (strchr(options, 'S')) add_source(info, level.function);
    if (strchr(options, 'l')) rt_raw_set_name(info, "currentline", rt_int(level.line));
    if (strchr(options, 'u')) add_signature(info, level.function);
    if (strchr(options, 'n')) add_name(info, call);
    if (strchr(options, 'r')) {
        rt_raw_set_name(info, "ftransfer", rt_int(0));
        rt_raw_set_name(info, "ntransfer", rt_int(0));
    }
    if (strchr(options, 't')) rt_raw_set_name(info, "istailcall", rt_bool(call.is_tail_call));
    if (strchr(options, 'L') && rt_is_lua_function(level.function)) erase_field(info, "activelines");
    if (strchr(options, 'f') && level.closure == NULL) erase_field(info, "func");
    if (strchr(options, 'f') && level.closure != NULL)
        rt_raw_set_name(info, "func", rt_closure_value(level.closure));
    return rt_retain(rt_table(info));
}
