// The C API's debug interface. What compiled code does not keep (locals, hooks) is an error to ask for.
#include "capi.h"
#include "debug.h"

void luaL_where(lua_State *state, int level) {
    ValueStack *stack = rt_api_enter(state);
    lua_Debug record;
    if (lua_getstack(state, level, &record) && lua_getinfo(state, "Sl", &record) && record.currentline > 0)
        lua_pushfstring(state, "%s:%d: ", record.short_src, record.currentline);
    else
        rt_push_value(stack, rt_retain(rt_string(rt->empty_string)));
}

void luaL_traceback(lua_State *state, lua_State *traced, const char *message, int level) {
    lua_pushstring(state, message);
    ValueStack *stack = rt_api_enter(state);
    String *text =
        rt_traceback(rt_api_thread((ValueStack *)traced), rt_api_value(stack, -1).as.string, level);
    rt_replace(&stack->values[stack->count - 1], rt_string(text));
}

int lua_getstack(lua_State *state, int level, lua_Debug *record) {
    Level found;
    record->private_level = level;
    return level >= 0 && rt_find_level(rt_api_thread(rt_api_enter(state)), level, &found);
}

// Pushes one field of what debug.getinfo says of a function or a level.
static void push_info_field(lua_State *state, Borrowed subject, char option, const char *field) {
    ValueStack *stack = rt_api_enter(state);
    Coroutine *thread = rt_api_thread(stack);
    if (subject.tag == TAG_INT && thread == rt->running) subject.as.integer++; // getinfo is a level itself
    Value args[3] = {rt_coroutine(thread), subject, rt_string(rt_character((unsigned char)option))};
    rt_push_value(stack, rt_first(rt_call(rt_light(&rt_builtin_debug_getinfo), 3, args)));
    lua_getfield(state, -1, field);
    lua_replace(state, -2);
}

static const char *lasting_text(Name name) {
    return rt_constant_bytes(name.text, (size_t)name.length)->bytes;
}

static void describe_call(lua_Debug *record, const Level *level, char option) {
    CallName call = level->frame != NULL ? rt_call_name(level) : (CallName){0};
    if (option == 't') {
        record->istailcall = call.is_tail_call;
    } else {
        record->namewhat = call.kind.length > 0 ? lasting_text(call.kind) : "";
        record->name = call.kind.length > 0 ? lasting_text(call.name) : NULL;
    }
}

// Reports whether the option is known.
static bool describe(lua_Debug *record, const Level *level, char option) {
    const FunctionInfo *function = level->function;
    bool is_lua = rt_is_lua_function(function);
    switch (option) {
    case 'S':
        record->source = rt_function_source(function);
        record->srclen = strlen(record->source);
        record->what = rt_function_kind(function);
        record->linedefined = is_lua ? function->line : -1;
        record->lastlinedefined = is_lua ? function->last_line : -1;
        rt_short_source(record->short_src, record->source);
        return true;
    case 'l': record->currentline = level->line; return true;
    case 'u':
        record->nups = (unsigned char)rt_upvalue_count(function);
        record->nparams = is_lua ? function->parameter_count : 0;
        record->isvararg = !is_lua || function->is_vararg;
        return true;
    case 'n':
    case 't': describe_call(record, level, option); return true;
    case 'r': record->ftransfer = record->ntransfer = 0; return true;
    default: return option == 'f' || option == 'L';
    }
}

int lua_getinfo(lua_State *state, const char *what, lua_Debug *record) {
    ValueStack *stack = rt_api_enter(state);
    bool is_given = *what == '>', is_valid = true;
    int top = lua_gettop(state);
    Value subject = is_given ? rt_api_value(stack, top) : rt_int(record->private_level);
    Level level = {.line = -1};
    if (is_given && rt_is_function(subject))
        level.function = subject.as.closure->info;
    else if (is_given || !rt_find_level(rt_api_thread(stack), record->private_level, &level))
        return false;
    for (const char *option = what + is_given; *option != '\0'; option++)
        is_valid &= describe(record, &level, *option);
    if (strchr(what, 'f') != NULL) push_info_field(state, subject, 'f', "func");
    if (strchr(what, 'L') != NULL) push_info_field(state, subject, 'L', "activelines");
    if (is_given) {
        lua_rotate(state, top, -1);
        // The record's source may belong to the function.
        if (subject.tag == TAG_FUNCTION) rt_api_linger(rt_retain(subject));
        rt_api_drop(stack, 1);
    }
    return is_valid;
}

// NULL, like *name, if there is none.
static Value *find_upvalue(lua_State *state, int index, int number, const char **name) {
    Value function = rt_api_value(rt_api_enter(state), index);
    Value *slot = rt_is_function(function) ? rt_find_upvalue(function.as.closure, number, name) : NULL;
    if (slot == NULL) *name = NULL;
    return slot;
}

const char *lua_getupvalue(lua_State *state, int index, int number) {
    const char *name;
    const Value *slot = find_upvalue(state, index, number, &name);
    if (slot != NULL) rt_push_value(rt_api_enter(state), rt_retain(rt_load(slot)));
    return name;
}

const char *lua_setupvalue(lua_State *state, int index, int number) {
    const char *name;
    Value *slot = find_upvalue(state, index, number, &name);
    if (slot != NULL) rt_replace(slot, rt_pop_value(rt_api_enter(state)));
    return name;
}

void *lua_upvalueid(lua_State *state, int index, int number) {
    const char *name;
    return find_upvalue(state, index, number, &name);
}

void lua_upvaluejoin(lua_State *state, int index, int number, int other_index, int other_number) {
    if (lua_iscfunction(state, index) || lua_upvalueid(state, index, number) == NULL ||
        lua_iscfunction(state, other_index) || lua_upvalueid(state, other_index, other_number) == NULL)
        rt_error("C API: lua_upvaluejoin needs two upvalues of Lua functions");
    const ValueStack *stack = rt_api_enter(state);
    rt_join_upvalue(rt_api_value(stack, index).as.closure, number,
                    rt_api_value(stack, other_index).as.closure, other_number);
}

static RT_NORETURN void refuse(lua_State *state, const char *function, const char *missing) {
    rt_api_enter(state);
    rt_error("%s is not supported: native code has no %s", function, missing);
}

const char *lua_getlocal(lua_State *state, RT_UNUSED const lua_Debug *record, RT_UNUSED int number) {
    refuse(state, "lua_getlocal", "record of its locals");
}

const char *lua_setlocal(lua_State *state, RT_UNUSED const lua_Debug *record, RT_UNUSED int number) {
    refuse(state, "lua_setlocal", "record of its locals");
}

void lua_sethook(lua_State *state, lua_Hook hook, int mask, RT_UNUSED int count) {
    if (hook != NULL && mask != 0) refuse(state, "lua_sethook", "hooks");
}

lua_Hook lua_gethook(RT_UNUSED lua_State *state) { return NULL; }
int lua_gethookcount(RT_UNUSED lua_State *state) { return 0; }
int lua_gethookmask(RT_UNUSED lua_State *state) { return 0; }
