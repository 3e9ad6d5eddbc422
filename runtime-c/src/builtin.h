// How a library function is written in C.
//
//     RT_BUILTIN(string, len) {
//         return rt_int((int64_t)rt_check_string(args, 1)->length);
//     }
//     static const LibraryEntry functions[] = {RT_ENTRY(string, len), {NULL, NULL}};
//     void rt_open_string(void) { rt_open_library("string", functions); }
//
// The body receives `Arguments args`, borrowed for the whole call, and returns owned
// Results: one value, rt_no_results(), rt_results2(), rt_results()... Anything that it
// owns while something may raise goes on the value stack (hold.h), which its return
// clears. It calls Lua with rt_call; a yield from there is an error.
#ifndef NEAP_BUILTIN_H
#define NEAP_BUILTIN_H

#include "call.h"
#include "hold.h"
#include "library.h"

typedef struct Arguments {
    const Value *items;
    int count;
} Arguments;

// What a Frame without a map is for, which its `site` says.
typedef enum {
    FRAME_BUILTIN, // a level of the stack, unless `closure`, its function, is NULL
    FRAME_OWNER,   // the rest are no levels, and each is a RuntimeFrame (see control.h)
    FRAME_TRAMPOLINE,
    FRAME_METAMETHOD,
    FRAME_UNWINDING,
} FrameKind;

extern const Closure rt_builtin_base_pcall, rt_builtin_base_xpcall;

// Whether a frame, which may be NULL, is that of pcall or xpcall.
RT_INLINE bool rt_is_pcall_frame(const Frame *frame) {
    return frame != NULL && frame->map == NULL && frame->site == FRAME_BUILTIN &&
           (frame->closure == &rt_builtin_base_pcall || frame->closure == &rt_builtin_base_xpcall);
}

RT_INLINE void rt_enter_builtin(Frame *frame, Closure *self) {
    rt_enter(frame, NULL);
    frame->closure = self;
    frame->site = FRAME_BUILTIN;
}

RT_INLINE Results rt_run_builtin(Results (*body)(Arguments), Closure *self, int count, const Value *items) {
    Coroutine *running = rt->running;
    HoldMark mark = running->held.count;
    Frame frame;
    rt_enter_builtin(&frame, self);
    running->unyieldable++;
    Results results = body((Arguments){items, count});
    running->unyieldable--;
    rt_leave(&frame);
    if (running->held.count != mark) rt_drop_to(mark);
    return results;
}

// The same out of line, for a Thunk whose usual path needs no frame.
Results rt_run_builtin_cold(Results (*body)(Arguments), Closure *self, int count, const Value *items);

#define RT_BUILTIN_INFO(thunk, upvalues)                                                                     \
    {                                                                                                        \
        .code = thunk, .source = "=[C]", .line = -1, .last_line = -1, .kind = FUNCTION_BUILTIN,              \
        .capture_count = upvalues, .is_vararg = true                                                         \
    }

// Defines `static const FunctionInfo <name>_info` for closures with that many
// upvalues (see rt_new_builtin), and starts the definition of their body.
#define RT_BUILTIN_CLOSURE(name, upvalues)                                                                   \
    static inline Results name##_body(Arguments args);                                                       \
    static Results name##_thunk(Closure *self, int count, const Value *items) {                              \
        return rt_run_builtin(name##_body, self, count, items);                                              \
    }                                                                                                        \
    static const FunctionInfo name##_info = RT_BUILTIN_INFO(name##_thunk, upvalues);                         \
    static inline Results name##_body(RT_UNUSED Arguments args)

// Defines `const Closure rt_builtin_<library>_<name>` around a Thunk that does its own
// bookkeeping: one that has a path with no frame, or lets its callee yield.
#define RT_BUILTIN_THUNK(library, name, thunk)                                                               \
    static const FunctionInfo library##_##name##_info = RT_BUILTIN_INFO(thunk, 0);                           \
    const Closure rt_builtin_##library##_##name = {.code = thunk, .info = &library##_##name##_info}

// Defines `const Closure rt_builtin_<library>_<name>`, and starts the definition of its body.
#define RT_BUILTIN(library, name)                                                                            \
    static inline Results library##_##name##_body(Arguments args);                                           \
    static Results library##_##name##_thunk(Closure *self, int count, const Value *items) {                  \
        return rt_run_builtin(library##_##name##_body, self, count, items);                                  \
    }                                                                                                        \
    RT_BUILTIN_THUNK(library, name, library##_##name##_thunk);                                               \
    static inline Results library##_##name##_body(RT_UNUSED Arguments args)

// The same for a function that tries quick(args) first, which needs no frame since it cannot raise or run
// Lua code. The body runs only if that gives failure.
#define RT_QUICK_BUILTIN(library, name, quick)                                                               \
    static Results library##_##name##_body(Arguments args);                                                  \
    static Results library##_##name##_thunk(Closure *self, int count, const Value *items) {                  \
        Results results = quick((Arguments){items, count});                                                  \
        if (RT_LIKELY(results.tag != TAG_FAILURE)) return results;                                           \
        return rt_run_builtin_cold(library##_##name##_body, self, count, items);                             \
    }                                                                                                        \
    RT_BUILTIN_THUNK(library, name, library##_##name##_thunk);                                               \
    static Results library##_##name##_body(Arguments args)

// Makes a closure of an RT_BUILTIN_CLOSURE, retaining info->capture_count upvalues.
Owned rt_new_builtin(const FunctionInfo *info, const Value *upvalues);

// The running builtin's upvalues.
RT_INLINE Value *rt_upvalues(void) { return rt_captures(rt->frame->closure); }

// Arguments. Positions count from 1, as in the messages.

// "bad argument #1 to 'name' (<printf-style message>)"
RT_NORETURN RT_COLD void rt_argument_error(int position, const char *format, ...);
// "... (<expected> expected, got <type>)"
RT_NORETURN RT_COLD void rt_argument_type_error(Arguments args, int position, const char *expected);

int64_t rt_convert_integer_argument(Arguments args, int position);
double rt_convert_number_argument(Arguments args, int position);
String *rt_convert_string_argument(Arguments args, int position);

// Nil if it is absent.
RT_INLINE Borrowed rt_argument(Arguments args, int position) {
    return position <= args.count ? rt_load(&args.items[position - 1]) : rt_nil();
}

RT_INLINE bool rt_argument_is(Arguments args, int position, Tag tag) {
    return position <= args.count && args.items[position - 1].tag == tag;
}

// Whether it is absent or nil.
RT_INLINE bool rt_argument_is_nil(Arguments args, int position) {
    return position > args.count || args.items[position - 1].tag == TAG_NIL;
}

RT_INLINE Borrowed rt_check_any(Arguments args, int position) {
    if (RT_UNLIKELY(position > args.count)) rt_argument_error(position, "value expected");
    return rt_load(&args.items[position - 1]);
}

RT_INLINE int64_t rt_check_integer(Arguments args, int position) {
    if (RT_LIKELY(rt_argument_is(args, position, TAG_INT))) return args.items[position - 1].as.integer;
    return rt_convert_integer_argument(args, position);
}

RT_INLINE double rt_check_number(Arguments args, int position) {
    if (rt_argument_is(args, position, TAG_FLOAT)) return args.items[position - 1].as.number;
    if (rt_argument_is(args, position, TAG_INT)) return (double)args.items[position - 1].as.integer;
    return rt_convert_number_argument(args, position);
}

// A number is converted to a string, which is held.
RT_INLINE String *rt_check_string(Arguments args, int position) {
    if (RT_LIKELY(rt_argument_is(args, position, TAG_STRING))) return args.items[position - 1].as.string;
    return rt_convert_string_argument(args, position);
}

RT_INLINE Table *rt_check_table(Arguments args, int position) {
    if (RT_UNLIKELY(!rt_argument_is(args, position, TAG_TABLE)))
        rt_argument_type_error(args, position, "table");
    return args.items[position - 1].as.table;
}

// NULL for nil, which must be given.
RT_INLINE Table *rt_check_metatable(Arguments args, int position) {
    if (!rt_argument_is(args, position, TAG_NIL) && !rt_argument_is(args, position, TAG_TABLE))
        rt_argument_type_error(args, position, "nil or table");
    return args.items[position - 1].as.table;
}

RT_INLINE Borrowed rt_check_function(Arguments args, int position) {
    Value value = rt_argument(args, position);
    if (RT_UNLIKELY(!rt_is_function(value))) rt_argument_type_error(args, position, "function");
    return value;
}

RT_INLINE int64_t rt_optional_integer(Arguments args, int position, int64_t absent) {
    return rt_argument_is_nil(args, position) ? absent : rt_check_integer(args, position);
}

RT_INLINE double rt_optional_number(Arguments args, int position, double absent) {
    return rt_argument_is_nil(args, position) ? absent : rt_check_number(args, position);
}

// NULL if it is absent or nil.
RT_INLINE String *rt_optional_string(Arguments args, int position) {
    return rt_argument_is_nil(args, position) ? NULL : rt_check_string(args, position);
}

RT_INLINE const char *rt_optional_text(Arguments args, int position, const char *absent) {
    return rt_argument_is_nil(args, position) ? absent : rt_check_string(args, position)->bytes;
}

// The index of a string among `options`, which end in NULL. With a NULL `absent` it is required.
int rt_check_option(Arguments args, int position, const char *absent, const char *const *options);

// What `tostring` gives, by way of __tostring and __name.
RT_RUNS_LUA OwnedString rt_display(Borrowed value);

#endif
