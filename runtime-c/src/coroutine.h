// Coroutines.
//
// A coroutine is a chain of frames on a C stack, with the state that goes with
// it. The main thread is one too. What the running coroutine changes most often
// (its frame, stack limit and tail budget) lives in the Runtime until it is left.
#ifndef NEAP_COROUTINE_H
#define NEAP_COROUTINE_H

#include "error.h"
#include "frame.h"

typedef enum {
    COROUTINE_FRESH,     // never resumed
    COROUTINE_SUSPENDED, // in a yield
    COROUTINE_ACTIVE,    // running, or waiting for one that it resumed
    COROUTINE_FAILED,    // dead, but keeps its frames and its error until it is closed
    COROUTINE_DEAD,
} CoroutineStatus;

// Owns the references of hand-written C. See hold.h.
typedef struct ValueStack {
    Value *values; // moves when it grows
    uint32_t count, capacity;
    uint32_t base;           // the C API's; a caught error restores it
    struct Runtime *runtime; // the C API's
} ValueStack;

struct Coroutine {
    Object header;
    uint8_t status;        // a CoroutineStatus
    uint8_t failure;       // the Status of a failed coroutine
    uint8_t resumed_by;    // a Resumption
    bool has_yielded;      // set by each yield; only the C API clears it
    int32_t unyieldable;   // how many C functions that forbid a yield are in progress
    int32_t nesting;       // its own protected calls and message handlers in progress
    int32_t outer_nesting; // those of its resumers, and the resumes themselves
    int32_t tail_budget;   // valid while not running, as are `context` and `switch_frame`
    uint32_t evicted_size, evicted_capacity;
    void *context;
    uintptr_t stack_limit; // the true limit, whether or not a safepoint is requested
    Coroutine *resumer;
    struct Segment *home;    // its first segment, which others may share; the main thread has none
    struct Segment *segment; // its last segment
    char *evicted;           // a copy of its part of `home`, while another uses that
    struct Catcher *catcher;
    struct PendingClose *pending_close;
    Value payload;      // the function of a fresh coroutine, or the error of a failed one
    Frame switch_frame; // its innermost frame: that of the yield or resume that it is in
    void *extra_space;  // the C API's, which must lie just before its lua_State...
    ValueStack held;    // ...which is this
};

static inline Value rt_coroutine(Coroutine *coroutine) { return rt_pointer(TAG_COROUTINE, coroutine); }

// The result is owned. With nil, its function is whatever it holds last when it is first resumed.
// A dead coroutine may be made fresh again.
RT_ALLOCATES Coroutine *rt_new_coroutine(Owned function);

Coroutine *rt_main_thread(void);

// Whether its status is "suspended".
static inline bool rt_is_resumable(const Coroutine *coroutine) {
    if (coroutine->status != COROUTINE_FRESH) return coroutine->status == COROUTINE_SUSPENDED;
    return coroutine->payload.tag != TAG_NIL || coroutine->held.count > 0;
}

// Runs a coroutine, which the caller keeps alive, until it yields (STATUS_YIELD), returns or fails.
// Consumes `arguments`. *outcome is its results or its error. Never raises.
Status rt_resume(Coroutine *coroutine, Results arguments, Results *outcome);

// Consumes `values`, and returns the arguments of the next resume. Raises where a yield is forbidden.
RT_RUNS_LUA Results rt_yield(Results values);

// Closes the pending variables of a coroutine that is not active, and leaves it dead with an empty
// value stack. *error is nil, or the owned error that it or a __close ended with. Never raises.
Status rt_close_coroutine(Coroutine *coroutine, Owned *error);

// Inlined where it is a constant. It may be given values that are not counted.
typedef void (*Visitor)(Value reference, void *context);

// For the collector: visits each owned reference, which may be a Pack. References
// in the frames of an active coroutine are left out, and so count as roots.
void rt_coroutine_traverse(Coroutine *coroutine, Visitor visit, void *context);

// Visits what the running coroutine and its resumers own, in their innermost frames too.
void rt_visit_stacks(Visitor visit, void *context);

// Makes a coroutine dead without running it: hands each reference that traversal
// would visit to `release`, and frees everything but the Coroutine's own block.
// May be called more than once.
void rt_coroutine_clear(Coroutine *coroutine, Visitor release, void *context);

#endif
