// Coroutines.
//
// A coroutine is a chain of frames on a C stack, with the state that goes with
// it. The main thread is one too. What the running coroutine changes most often
// (its frame, stack limit and tail budget) lives in the Runtime until it is left.
#ifndef NEAP_COROUTINE_H
#define NEAP_COROUTINE_H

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
} ValueStack;

struct Coroutine {
    Object header;
    uint8_t status;      // a CoroutineStatus
    uint8_t failure;     // the Status of a failed coroutine
    uint8_t resumed_by;  // a Resumption
    bool is_overflowing; // a stack overflow is being handled, in reserved space
    int32_t unyieldable; // how many C functions that forbid a yield are in progress
    int32_t nesting;     // protected calls and resumes in progress, the resumers' included
    int32_t tail_budget; // valid while not running, as are `context` and `frame`
    void *context;
    Frame *frame;
    uintptr_t stack_limit; // the true limit, whether or not a safepoint is requested
    Coroutine *resumer;
    struct Segment *home;    // its first segment, which others may share
    struct Segment *segment; // its last segment
    char *evicted;           // a copy of its part of `home`, while another uses that
    size_t evicted_capacity;
    struct Catcher *catcher;
    struct PendingClose *pending_close;
    Value payload;      // the function of a fresh coroutine, or the error of a failed one
    Frame switch_frame; // the frame of the yield or resume that it is in
    void *extra_space;  // the C API's, which must lie just before its lua_State...
    ValueStack held;    // ...which is this
};

static inline Value rt_coroutine(Coroutine *coroutine) { return rt_pointer(TAG_COROUTINE, coroutine); }

// For the collector: visits each owned reference, which may be a Pack. References
// in the frames of an active coroutine are left out, and so count as roots.
void rt_coroutine_traverse(Coroutine *coroutine, void (*visit)(Value reference, void *context),
                           void *context);

// Makes a coroutine dead without running it: hands each reference that traversal
// would visit to `release`, and frees everything but the Coroutine's own block.
// May be called more than once.
void rt_coroutine_clear(Coroutine *coroutine, void (*release)(Owned reference, void *context), void *context);

#endif
