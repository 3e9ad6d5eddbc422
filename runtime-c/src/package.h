// What the package library takes from optional parts of the runtime.
//
// It names neither the evaluator nor the C API, or every program would link them. Each installs itself here
// when it is among Program.features, and one that is absent gives an error when it is first needed.
#ifndef NEAP_PACKAGE_H
#define NEAP_PACKAGE_H

#include "builtin.h"

// Registry keys that the C API fills in. The first is a function like package.loadlib;
// the second is a table from the symbols of linked openers, less "luaopen_", to the openers.
#define RT_LOADLIB_KEY "neap.loadlib"
#define RT_LINKED_MODULES_KEY "neap.linked"

#define RT_OWN_PREFIX "neap:" // of the names of Neap's own modules

// The start of the evaluator's state (see eval.h), which is all that `load` knows of it.
typedef struct Evaluator {
    // Gives the chunk's closure, whose _ENV is the globals, or else a message.
    Owned (*compile)(String *source, String *chunk_name);
} Evaluator;

// The chunk of a module in the Program, or NULL.
const FunctionInfo *rt_bundled_module(const char *name);

#endif
