// Everything that one Lua state owns. The runtime has no other mutable data.
//
// What generated code touches is a direct member. The rest of a subsystem's state
// sits behind a pointer to a struct that only that subsystem knows.
#ifndef NEAP_STATE_H
#define NEAP_STATE_H

#include "frame.h"
#include "program.h"
#include "value.h"

// Small blocks come in multiples of the grain. Those that the collector must find
// have the classes up to RT_LAST_CLASS; strings and raw memory have as many again.
#define RT_GRAIN 8
#define RT_MAX_SMALL 512
#define RT_LAST_CLASS (RT_MAX_SMALL / RT_GRAIN)
#define RT_CLASS_COUNT (2 * RT_LAST_CLASS + 1)

#define RT_SAMPLE_BITS 8

// The keys that mean something in a metatable. Each of the first eight has a bit in Table.events.
typedef enum {
    EVENT_INDEX,
    EVENT_NEWINDEX,
    EVENT_GC,
    EVENT_MODE,
    EVENT_LEN,
    EVENT_EQ,
    EVENT_PAIRS,
    EVENT_METATABLE,
    EVENT_ADD,
    EVENT_SUB,
    EVENT_MUL,
    EVENT_MOD,
    EVENT_POW,
    EVENT_DIV,
    EVENT_IDIV,
    EVENT_BAND,
    EVENT_BOR,
    EVENT_BXOR,
    EVENT_SHL,
    EVENT_SHR,
    EVENT_UNM,
    EVENT_BNOT,
    EVENT_LT,
    EVENT_LE,
    EVENT_CONCAT,
    EVENT_CALL,
    EVENT_CLOSE,
    EVENT_TOSTRING,
    EVENT_NAME,
    EVENT_COUNT,
} Event;

// Numbered as in Lua's C API.
typedef enum {
    TYPE_NIL,
    TYPE_BOOLEAN,
    TYPE_LIGHT_USERDATA,
    TYPE_NUMBER,
    TYPE_STRING,
    TYPE_TABLE,
    TYPE_FUNCTION,
    TYPE_USERDATA,
    TYPE_THREAD,
    TYPE_COUNT,
} Type;

// The interned strings, which it holds no counts on.
typedef struct StringSet {
    struct StringBucket *buckets;
    void *block; // in which the buckets are aligned
    uint32_t mask, count;
} StringSet;

// Objects by their fate. Kept only under RT_CHECKED or RT_STATS.
typedef struct Statistics {
    uint64_t on_stack, allocated, freed, collected; // `freed` includes `collected`
} Statistics;

// A growable array in the C library's memory, for the heap's own bookkeeping.
typedef struct ObjectList {
    Object **objects;
    size_t count, capacity;
} ObjectList;

typedef struct Runtime {
    Frame *frame;
    uintptr_t stack_limit;
    int tail_budget;
    Coroutine *running;
    struct Control *control;
    Table *globals, *registry; // owned
    void **unit_data;          // by index in Program.units
    const Program *program;

    int64_t credit;       // bytes that may be allocated before the collector is consulted
    uint64_t freed_bytes; // ever
    struct FreeBlock *free_blocks[RT_CLASS_COUNT];
    ObjectList deferred; // dead objects that lay too deep to destroy by recursion
    struct Heap *heap;
    struct Collector *collector;
    bool memory_ran_out; // the reserve is in use, and the next safepoint must raise
    Statistics statistics;

    Shape *empty_shape;
    struct ShapeTree *shapes;
    Shape **shape_buckets; // all shapes, by parent and last key
    size_t shape_mask;
    struct MethodCache *shared_methods; // for sites that see many classes
    struct MethodCache *filled_methods; // every cache that is in use, as a list
    uint32_t shared_mask, shared_conflicts;
    uint32_t private_lookups;      // through metatables that have one object; wraps around
    Table *metatables[TYPE_COUNT]; // owned; of the types whose values share one

    struct TableSite *sampling_sites[1 << RT_SAMPLE_BITS]; // by the address of their sample

    StringSet strings;
    String *empty_string;
    String *characters[256];
    String *event_names[EVENT_COUNT];
    String *type_names[TYPE_COUNT];

    // The libraries' own state. The registry owns each userdata.
    uint64_t random[4];
    String *number_kinds[2]; // "integer" and "float"
    Userdata *patterns, *files;
    struct Evaluator *evaluator; // NULL in a program built without it
    struct CApi *c_api;          // likewise
} Runtime;

#ifdef RT_MANY_STATES
extern _Thread_local Runtime *rt;
#else
extern Runtime rt_runtime;
#define rt (&rt_runtime)
#endif

RT_INLINE void rt_request_safepoint(void) { rt->stack_limit = UINTPTR_MAX; }

// Sets up a zeroed *rt: the heap, the constants of the program's units, and empty
// tables for the globals and the registry. Never raises.
void rt_open_state(const Program *program);

// The reverse, once finalizers have run and every other part has released what it owns.
// A checked build collects once, and returns false after reporting any object that is left.
bool rt_close_state(void);

// Builds the table that `data` describes; see DataTag.
RT_RUNS_LUA OwnedTable rt_data_table(const uint8_t *data, String *const *strings);

#endif
