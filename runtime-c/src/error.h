// Raising and catching errors.
//
// An error is handled where it is raised, while every frame is still intact: the
// message handler runs; then, frame by frame, pending variables are closed and
// owned slots released; then control jumps to the protected call. So C code needs
// no check after a call, but whatever it owns across one must be on the value
// stack (rt_hold in hold.h).
#ifndef NEAP_ERROR_H
#define NEAP_ERROR_H

#include "value.h"

// The numbers are those of Lua's C API.
typedef enum {
    STATUS_OK = 0,
    STATUS_YIELD = 1,
    STATUS_ERROR = 2,
    STATUS_SYNTAX_ERROR = 3,
    STATUS_OUT_OF_MEMORY = 4,
    STATUS_HANDLER_ERROR = 5,
} Status;

RT_NORETURN RT_COLD void rt_throw(Owned error);

// Raises a printf-style message after a position: that of the running Lua
// function or, in a library function, that of its caller.
RT_NORETURN RT_COLD void rt_error(const char *format, ...);

// The same for errors of Lua's operations (indexing, comparing...), which have a
// position only when a Lua function is running.
RT_NORETURN RT_COLD void rt_operation_error(const char *format, ...);

// "attempt to <action> a <type> value (local 'x')". `operand` counts from 0 in the
// names of the current site; -1 gives no name.
RT_NORETURN RT_COLD void rt_operand_error(const char *action, Borrowed value, int operand);

RT_NORETURN RT_COLD void rt_out_of_memory(void);

// Text that need not end in NUL; print it with "%.*s".
typedef struct Name {
    const char *text;
    int length;
} Name;

// Such as "local 'x'". Empty if it has no name, or a C function is running.
Name rt_operand_name(int operand);

// Formats as printf does.
RT_RUNS_LUA OwnedString rt_format(const char *format, ...);

// Calls a function and catches its errors. On failure *outcome is the error, after
// `handler` (nil for none) has seen it; otherwise it is the results.
Status rt_protected_call(Borrowed callee, int count, const Value *args, Borrowed handler, Results *outcome);

// The same for C code.
Status rt_protect(Results (*run)(void *), void *context, Borrowed handler, Results *outcome);

// Calls a __gc metamethod. It cannot yield, and its error becomes a warning.
void rt_call_finalizer(Borrowed finalizer, Borrowed object);

// Emits a piece of a warning; `continues` says that more pieces follow.
void rt_warn(const char *text, bool continues);

// To-be-closed variables. Both do nothing for nil and false. The variable's name
// is the first operand name of the current site.
RT_RUNS_LUA void rt_mark_close(Borrowed value);
RT_RUNS_LUA void rt_close(Borrowed value);

#endif
