// The stack as Lua code sees it: a list of levels, the innermost first.
//
// A frame is any number of levels. A compiled one is a level for its own function and for each
// that is inlined at its site, less those that are in a tail call. The runtime's own are none.
#ifndef NEAP_LEVELS_H
#define NEAP_LEVELS_H

#include "coroutine.h"

typedef struct Level {
    const Coroutine *coroutine;
    Frame *frame;     // readable where it is, even if the coroutine is evicted
    const Site *site; // NULL in a builtin
    const FunctionInfo *function;
    Closure *closure; // NULL if the frame does not record it
    int line;         // -1 unless it shows as Lua code
} Level;

// How a level's function came to be called.
typedef struct CallName {
    Name kind; // "global", "local", "method", "field", "upvalue", "metamethod"...; empty if unknown
    Name name;
    bool is_tail_call;
} CallName;

// Finds the level that many below the innermost, if there is one.
bool rt_find_level(const Coroutine *coroutine, int64_t depth, Level *level);

// Moves to the level that called this one, and reports whether there is any.
bool rt_next_level(Level *level);

CallName rt_call_name(const Level *level);

// Whether it shows as a Lua function, rather than as [C].
static inline bool rt_is_lua_function(const FunctionInfo *function) {
    return function->kind <= FUNCTION_MAIN_CHUNK;
}

// The part of "local 'x'" between the quotes; all of it if there are none.
Name rt_unquoted(Name name);

#define RT_SHORT_SOURCE_SIZE 60

// How messages show a chunk's name.
void rt_short_source(char text[RT_SHORT_SOURCE_SIZE], const char *source);

// Puts "file:line: " for a level of the running coroutine, if it has a line, before a message.
RT_RUNS_LUA OwnedString rt_with_position(int64_t depth, OwnedString message);

// The name by which a loaded module offers a level's function, such as "string.rep"; or NULL.
RT_RUNS_LUA OwnedString rt_public_name(const Level *level);

// `message`, which may be NULL, and the levels from `depth` on.
RT_RUNS_LUA OwnedString rt_traceback(const Coroutine *coroutine, const String *message, int64_t depth);

// "attempt to call a nil value (global 'f')"
RT_NORETURN RT_COLD void rt_call_error(Borrowed callee);

#endif
