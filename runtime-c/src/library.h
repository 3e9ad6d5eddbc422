// The standard libraries, the registry, and the life of a program.
//
// A library function is a Closure in static storage, which all states share and none counts. Only a library
// whose opener is among Program.features is linked. What installs something may raise "not enough memory".
#ifndef NEAP_LIBRARY_H
#define NEAP_LIBRARY_H

#include "program.h"

// A list of these ends in {NULL, NULL}.
typedef struct LibraryEntry {
    const char *name;
    const Closure *function;
} LibraryEntry;

#define RT_ENTRY(library, name)                                                                              \
    { #name, &rt_builtin_##library##_##name }

// Raw access to a field with a C name. Setting consumes the value, and may raise
// "not enough memory".
Borrowed rt_named_field(Table *table, const char *name);
void rt_set_named_field(Table *table, const char *name, Owned value);

void rt_set_functions(Table *table, const LibraryEntry *entries);

// Makes a table of functions that is a global and a loaded module, and lends it.
Table *rt_open_library(const char *name, const LibraryEntry *entries);

// Lends the table of that name in rt->registry, such as "_LOADED", making it if need be.
Table *rt_registry_table(const char *name);

// The closure of a main chunk, whose _ENV is the globals.
Owned rt_new_chunk(const FunctionInfo *chunk);

// The life of a state around a zeroed *rt, as rt_main leads it. rt_start never raises.
void rt_start(const Program *program);
RT_RUNS_LUA void rt_open_libraries(void); // those in Program.features
// Closes the main thread's pending variables, runs finalizers and frees everything.
// Returns false if a checked build found a leak.
bool rt_finish(void);

// Ends the process as os.exit does. With `close`, pending variables of the main
// thread are closed and finalizers run first.
RT_NORETURN void rt_exit(int status, bool close);

void rt_open_base(void);
void rt_open_coroutine(void);
void rt_open_debug(void);
void rt_open_io(void);
void rt_open_math(void);
void rt_open_os(void);
void rt_open_package(void); // runs Lua code, so it comes last
void rt_open_string(void);
void rt_open_table(void);
void rt_open_utf8(void);

// The base functions that the optimiser and other libraries know by identity.
extern const Closure rt_builtin_base_assert, rt_builtin_base_error, rt_builtin_base_getmetatable,
    rt_builtin_base_ipairs, rt_builtin_base_ipairs_step, rt_builtin_base_next, rt_builtin_base_pairs,
    rt_builtin_base_pcall, rt_builtin_base_rawequal, rt_builtin_base_rawget, rt_builtin_base_rawlen,
    rt_builtin_base_rawset, rt_builtin_base_select, rt_builtin_base_setmetatable, rt_builtin_base_tonumber,
    rt_builtin_base_tostring, rt_builtin_base_type, rt_builtin_base_xpcall;

#endif
