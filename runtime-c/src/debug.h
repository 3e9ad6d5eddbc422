// What the debug library shares with the C API.
//
// Both show a function as PUC Lua would. Compiled code keeps its upvalues only where the compiler saw that
// the program may ask; any other request for them raises, rather than giving a wrong answer.
#ifndef NEAP_DEBUG_H
#define NEAP_DEBUG_H

#include "builtin.h"
#include "levels.h"

// Only a closure on the heap has a count.
static inline Borrowed rt_closure_value(Closure *closure) {
    return closure->header.count == 0 ? rt_light(closure) : rt_function(closure);
}

// Whether the compiler kept a function's upvalues as the source has them.
static inline bool rt_keeps_upvalues(const FunctionInfo *function) {
    return !rt_is_lua_function(function) || function->upvalue_names != NULL;
}

// Library code in Lua shows none.
static inline int rt_upvalue_count(const FunctionInfo *function) {
    return function->kind == FUNCTION_LIBRARY_LUA ? 0 : function->capture_count;
}

// The owning slot of upvalue `index`, counting from 1, or NULL if there is none. Its address
// identifies the variable. Raises if the function does not keep its upvalues.
RT_RUNS_LUA Value *rt_find_upvalue(Closure *closure, int64_t index, const char **name);

// Makes a Lua function's upvalue the same variable as another's. Both must exist.
void rt_join_upvalue(Closure *closure, int64_t index, Closure *other, int64_t other_index);

// "Lua", "main" or "C".
const char *rt_function_kind(const FunctionInfo *function);

// The chunk name that it shows.
static inline const char *rt_function_source(const FunctionInfo *function) {
    return rt_is_lua_function(function) ? function->source : "=[C]";
}

// Takes an optional coroutine as the first argument. *shift is how far that moves the others.
static inline Coroutine *rt_optional_coroutine(Arguments args, int *shift) {
    *shift = rt_argument_is(args, 1, TAG_COROUTINE);
    return *shift ? args.items[0].as.coroutine : rt->running;
}

extern const Closure rt_builtin_debug_getinfo;

#endif
