// What the compiler emits to describe a program to the runtime.
#ifndef NEAP_PROGRAM_H
#define NEAP_PROGRAM_H

#include "value.h"

// Describes the constants and caches of one generated C file. They live in a
// block of `data_size` zeroed bytes that holds, in this order and without gaps:
//
//   String *strings[string_count];
//   Shape *shapes[shape_count];
//   FieldCache fields[field_count];
//   MethodCache methods[method_count];
//   TableSite tables[];
//
// Equal strings are one object across all units, long ones too.
typedef struct Unit {
    void *data; // NULL under RT_MANY_STATES, where each state allocates its own
    size_t data_size;
    const char *string_bytes; // all strings, back to back
    const uint32_t *string_lengths;
    const uint32_t *shape_keys;  // for each shape a count, then that many string indexes
    const uint32_t *field_keys;  // the string index of each cache's key
    const uint32_t *method_keys; // likewise
    uint32_t string_count, shape_count, field_count, method_count;
} Unit;

typedef struct BundledModule {
    const char *name;
    const FunctionInfo *chunk; // has no capture, or one: the cell of _ENV
} BundledModule;

typedef struct Program {
    const Unit *const *units;
    size_t unit_count;
    // Neap's own Lua code is bundled too, under names that start with "neap:".
    const BundledModule *modules;
    size_t module_count;
    const FunctionInfo *main; // NULL in a library
    Value *statics;           // owned; variables of the main chunk that closures share
    size_t static_count;
    // The openers of the standard libraries and then of optional parts of the
    // runtime, ending in NULL. A part that is not listed is not linked.
    void (*const *features)(void);
} Program;

// Runs the program as `lua` runs a script, and returns its exit status.
int rt_main(const Program *program, int argc, char **argv);

// A constant table is a stream of bytes. Numbers in it are unsigned LEB128.
typedef enum {
    DATA_NIL,
    DATA_FALSE,
    DATA_TRUE,
    DATA_INT,    // then the zigzag-coded integer
    DATA_FLOAT,  // then its 8 bytes, least significant first
    DATA_STRING, // then an index in the unit's strings
    DATA_TABLE,  // then the counts of fields and items, each key and value, and each item
} DataTag;

#endif
