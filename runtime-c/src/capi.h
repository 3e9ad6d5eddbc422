// What the files that implement Lua's C API share.
//
// A lua_State is a coroutine's value stack (hold.h), which owns every value that C code
// can name, so an error or a return frees them. Index 1 is at the stack's `base`. An
// operand stays on the stack until its operation is over, since that may raise. The
// stack moves when it grows, so no pointer into it is kept across a push or a call.
//
// Only programs that may meet foreign C link these files.
#ifndef NEAP_CAPI_H
#define NEAP_CAPI_H

#include <string.h>

#include "lauxlib.h"
#include "libraries.h"

// Foreign code never tests the stack's limit, so it starts with this much more than a builtin.
#define RT_FOREIGN_STACK_BYTES ((size_t)192 << 10)

#define RT_NAME_CACHE_SIZE 128
#define RT_LINGERING_OBJECTS 16

// The values that CApi.owner owns.
enum {
    API_FUNCTIONS, // a table of each C function's CFunction
    API_LIBRARIES, // a table of loaded shared objects by path
    API_GLOBALS,   // a copy of the globals as they were opened
    API_STRING_METATABLE,
    API_NAMES,
    API_LINGERING = API_NAMES + RT_NAME_CACHE_SIZE,
    API_VALUES = API_LINGERING + RT_LINGERING_OBJECTS,
};

typedef struct CApi {
    Userdata *owner; // holds these bytes, and lives in the registry
    Borrowed registry;
    size_t lingering; // objects that have been set aside since a C function last returned
    lua_CFunction panic;
    lua_Alloc allocate;
    void *allocator_data;
} CApi;

// Sets up rt->c_api, unless that is done.
void rt_open_c_api(void);

// Every entry point starts with this, since a thread may use any number of states in turn.
RT_INLINE ValueStack *rt_api_enter(lua_State *state) {
    ValueStack *stack = (ValueStack *)state;
#ifdef RT_MANY_STATES
    if (RT_UNLIKELY(rt != stack->runtime)) rt = stack->runtime;
#endif
    return stack;
}

RT_INLINE lua_State *rt_api_state(Coroutine *thread) {
#ifdef RT_MANY_STATES
    thread->held.runtime = rt;
#endif
    return (lua_State *)&thread->held;
}

RT_INLINE Coroutine *rt_api_thread(ValueStack *stack) {
    return (Coroutine *)((char *)stack - offsetof(Coroutine, held));
}

// A nil that stands for an index with no value.
extern const Value rt_api_none;

const Value *rt_api_pseudo_slot(int index);

RT_INLINE const Value *rt_api_slot(const ValueStack *stack, int index) {
    if (index > 0) {
        uint32_t position = stack->base + (uint32_t)index;
        return RT_LIKELY(position <= stack->count) ? &stack->values[position - 1] : &rt_api_none;
    }
    if (RT_LIKELY(index > LUA_REGISTRYINDEX)) return stack->values + stack->count + index;
    return rt_api_pseudo_slot(index);
}

RT_INLINE Borrowed rt_api_value(const ValueStack *stack, int index) {
    return rt_load(rt_api_slot(stack, index));
}

// The table at an index. Anything else raises, where PUC Lua would crash.
RT_INLINE Table *rt_api_table(const ValueStack *stack, int index) {
    Value value = rt_api_value(stack, index);
    if (RT_UNLIKELY(value.tag != TAG_TABLE)) rt_error("C API: table expected, got %s", rt_type_name(value));
    return value.as.table;
}

// Pushes a new object, whose allocation may have made a collection due.
RT_INLINE void rt_api_push_new(ValueStack *stack, Owned value) {
    rt_push_value(stack, value);
    if (RT_UNLIKELY(rt_safepoint_is_due())) rt_safepoint();
}

// Pushes `wanted` of the settled results, or all for LUA_MULTRET.
RT_RUNS_LUA void rt_api_push_results(ValueStack *stack, Results results, int wanted);

// Releases the values from a position, which is not above the top, up.
RT_INLINE void rt_api_truncate(ValueStack *stack, uint32_t position) {
    const Value *first = stack->values + position, *end = stack->values + stack->count;
    stack->count = position;
    while (end > first) rt_release(rt_load(--end));
}

RT_INLINE void rt_api_drop(ValueStack *stack, int count) {
    while (count-- > 0) rt_release(rt_pop_value(stack));
}

// Closes the running C function's to-be-closed slots from a position up.
RT_RUNS_LUA void rt_api_close_slots(ValueStack *stack, uint32_t position);

// Under a tracing collector, C code gets away with using a string, userdata or thread just after
// dropping its last reference, and real modules do. So the last few linger until a C function returns.
void rt_api_linger(Owned value);
void rt_api_free_lingering(void);

// The string for a name such as a field's. It is lent until the next name is asked for.
RT_INLINE String *rt_api_name(const char *text) {
    uintptr_t address = (uintptr_t)text;
    Value *cached = &rt->c_api->owner->values[API_NAMES + (address ^ address >> 7) % RT_NAME_CACHE_SIZE];
    if (RT_UNLIKELY(cached->tag == TAG_NIL || strcmp(cached->as.string->bytes, text) != 0))
        rt_replace(cached, rt_c_text_value(text));
    return cached->as.string;
}

// A C function with no upvalues, as a value that is never counted.
RT_RUNS_LUA Scalar rt_api_function(lua_CFunction function);

// Leaves the running C function for good. It yields `yielded` values from the top of the stack,
// unless that is negative, and goes on in `next` or, without one, returns what it is resumed with.
RT_NORETURN void rt_api_continue(int yielded, lua_KFunction next, int status, lua_KContext context);

// A running C function forbids yields, except through its own continuations.
RT_INLINE bool rt_api_may_yield(ValueStack *stack) {
    const Coroutine *thread = rt_api_thread(stack);
    return thread->unyieldable == (thread == rt->running) && thread != rt_main_thread();
}

// See capi_libraries.c.
RT_RUNS_LUA void rt_api_keep_standard_libraries(void);
RT_RUNS_LUA void rt_api_hide_standard_libraries(void);

// A standard global, whatever Lua code has done to it since.
RT_INLINE Borrowed rt_api_standard(const char *name) {
    return rt_named_field(rt->c_api->owner->values[API_GLOBALS].as.table, name);
}

#endif
