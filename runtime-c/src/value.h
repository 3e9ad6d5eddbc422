// Values, and the objects that every part of the runtime knows.
//
// A value is a payload and a tag. Values whose tag has TAG_COUNTED point to an
// object that starts with a count of the references to it. Whoever holds an
// owned reference gives it up exactly once: by releasing it, or by handing it to
// something that consumes it. A borrowed reference is valid only while someone
// else's owned one is.
#ifndef NEAP_VALUE_H
#define NEAP_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "platform.h"

typedef enum {
    TAG_NIL = 0, // nil and the booleans have a payload of zero
    TAG_FALSE = 1,
    TAG_TRUE = 2,
    TAG_LIGHT_USERDATA = 3,
    TAG_INT = 4,
    TAG_FLOAT = 5,
    TAG_LIGHT_FUNCTION = 6, // a Closure in static storage or on the stack
    TAG_FAILURE = 7,        // from an rt_try_ function: take the general path

    TAG_COUNTED = 0x10,
    TAG_STRING = TAG_COUNTED | 0,
    TAG_TABLE = TAG_COUNTED | 1,
    TAG_USERDATA = TAG_COUNTED | 2,
    TAG_COROUTINE = TAG_COUNTED | 3,
    TAG_CELL = TAG_COUNTED | 4,
    TAG_FUNCTION = TAG_COUNTED | TAG_LIGHT_FUNCTION,

    TAG_NOT_ONE = 0x20, // only in Results
    TAG_NO_RESULTS = TAG_NOT_ONE,
    TAG_PACK = TAG_NOT_ONE | TAG_COUNTED | 0,      // a Pack of two or more results
    TAG_TAIL_CALL = TAG_NOT_ONE | TAG_COUNTED | 1, // a Pack of a callee and its arguments
} Tag;

// The low four bits of the tag that refers to such an object, except for a Pack.
typedef enum {
    KIND_STRING,
    KIND_TABLE,
    KIND_USERDATA,
    KIND_COROUTINE,
    KIND_CELL,
    KIND_PACK,
    KIND_FUNCTION,
} ObjectKind;

typedef struct Object {
    uint32_t count;
    uint8_t kind;       // an ObjectKind
    uint8_t size_class; // belongs to the allocator
    uint8_t marks;      // belongs to the collector
    uint8_t extra;      // belongs to the kind of object
} Object;

typedef struct String String;
typedef struct Table Table;
typedef struct Shape Shape;
typedef struct Closure Closure;
typedef struct Cell Cell;
typedef struct Pack Pack;
typedef struct Userdata Userdata;
typedef struct Coroutine Coroutine;
typedef struct FunctionInfo FunctionInfo;

typedef union Payload {
    int64_t integer;
    double number;
    void *pointer;
    Object *object;
    String *string;
    Table *table;
    Closure *closure;
    Cell *cell;
    Pack *pack;
    Userdata *userdata;
    Coroutine *coroutine;
} Payload;

typedef struct Value {
    Payload as;
    uint64_t tag;
} Value;

// The compiler reads these names from each declaration that neap.h reaches. A plain
// object pointer is borrowed.
typedef Value Owned;    // a parameter that is consumed, or a result that the caller must give up
typedef Value Borrowed; // a result is valid until the heap next changes
typedef Value Scalar;   // never counted
typedef Table *OwnedTable;
typedef String *OwnedString;

// Any number of results, owned as one value: a plain value, TAG_NO_RESULTS or
// TAG_PACK. Only a Thunk's own result may also be TAG_TAIL_CALL.
typedef Value Results;

// The one signature of every callable function. The caller keeps `self` and the
// arguments alive until it returns.
typedef Results (*Thunk)(Closure *self, int count, const Value *args);

#define RT_MAX_SHORT_STRING 40

// Strings end in NUL and never move. Short ones are interned.
struct String {
    Object header;
    size_t length;
    uint32_t hash;
    char bytes[];
};

// The start of every context. `info->capture_count` Values follow it.
struct Closure {
    Object header;
    Thunk code;
    const FunctionInfo *info;
};

struct Cell {
    Object header;
    Value value;
};

// Owns its items. Its own count is always 1.
struct Pack {
    Object header;
    int64_t count;
    Value items[];
};

typedef enum {
    FUNCTION_LUA,
    FUNCTION_MAIN_CHUNK,
    FUNCTION_LIBRARY_LUA, // Neap's library code in Lua, which shows as [C]
    FUNCTION_BUILTIN,
} FunctionKind;

// What all closures of one function share.
struct FunctionInfo {
    Thunk code;
    const char *source; // the chunk name, such as "@main.lua"
    // The captures' names, each ending in NUL, if every capture is a Cell in PUC
    // Lua's upvalue order. NULL where the compiler was free to erase them.
    const char *upvalue_names;
    int32_t line, last_line;
    uint8_t kind; // a FunctionKind
    uint8_t capture_count;
    uint8_t parameter_count;
    bool is_vararg;
    const char *global_name; // of the variable that holds it, if the compiler took that out of the globals
};

static inline Value rt_tagged(uint64_t tag, int64_t payload) {
    Value value;
    value.as.integer = payload;
    value.tag = tag;
    return value;
}

static inline Value rt_pointer(uint64_t tag, const void *pointer) {
    return rt_tagged(tag, (int64_t)(intptr_t)pointer);
}

static inline Value rt_nil(void) { return rt_tagged(TAG_NIL, 0); }
static inline Value rt_bool(bool truth) { return rt_tagged(TAG_FALSE + (uint64_t)truth, 0); }
static inline Value rt_int(int64_t integer) { return rt_tagged(TAG_INT, integer); }
static inline Value rt_string(String *string) { return rt_pointer(TAG_STRING, string); }
static inline Value rt_table(Table *table) { return rt_pointer(TAG_TABLE, table); }
static inline Value rt_function(Closure *closure) { return rt_pointer(TAG_FUNCTION, closure); }
static inline Value rt_light(const Closure *closure) { return rt_pointer(TAG_LIGHT_FUNCTION, closure); }
static inline Value rt_cell(Cell *cell) { return rt_pointer(TAG_CELL, cell); }
static inline Value rt_failure(void) { return rt_tagged(TAG_FAILURE, 0); }
static inline Results rt_no_results(void) { return rt_tagged(TAG_NO_RESULTS, 0); }

static inline Value rt_float(double number) {
    Value value;
    value.as.number = number;
    value.tag = TAG_FLOAT;
    return value;
}

static inline bool rt_is_truthy(Borrowed value) { return value.tag > TAG_FALSE; }
static inline bool rt_is_number(Borrowed value) { return (value.tag | 1) == TAG_FLOAT; }
static inline bool rt_is_function(Borrowed value) { return (value.tag | TAG_COUNTED) == TAG_FUNCTION; }
static inline bool rt_is_counted(Borrowed value) { return (value.tag & TAG_COUNTED) != 0; }

// Hot code moves values through these two, a word at a time: one 16-byte load of
// what two 8-byte stores just wrote stalls the processor.
static inline Value rt_load(const Value *slot) { return rt_tagged(slot->tag, slot->as.integer); }

static inline void rt_put(Value *slot, Value value) {
    slot->as.integer = value.as.integer;
    slot->tag = value.tag;
}

static inline Value *rt_captures(Closure *closure) { return (Value *)(closure + 1); }

// Frees an object whose count reached zero, and whatever only it held. Never
// runs Lua code, and uses bounded C stack.
void rt_destroy(Object *object);

static inline void rt_retain_object(void *object) { ((Object *)object)->count++; }

static inline void rt_release_object(void *object) {
    if (--((Object *)object)->count == 0) rt_destroy(object);
}

static inline Owned rt_retain(Borrowed value) {
    if (rt_is_counted(value)) value.as.object->count++;
    return value;
}

static inline void rt_release(Owned value) {
    if (rt_is_counted(value)) rt_release_object(value.as.object);
}

// Overwrites an owning slot. The release comes last, since the old value may
// hold the only reference to the slot's owner.
static inline void rt_replace(Value *slot, Owned value) {
    Value previous = rt_load(slot);
    rt_put(slot, value);
    rt_release(previous);
}

#endif
