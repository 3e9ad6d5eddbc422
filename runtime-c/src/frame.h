// Frame records: the one mechanism behind errors, tracebacks and coroutines.
//
// A compiled function links a Frame before it does anything that may raise, yield
// or run Lua code, and notes there which Site it has reached. Value slots follow
// the Frame in memory, and the Site says which of them hold an owned reference.
// That is enough to unwind without a leak, to describe the stack, and to show a
// suspended coroutine to the collector.
#ifndef NEAP_FRAME_H
#define NEAP_FRAME_H

#include "value.h"

// What a site is doing, which names a function that it calls.
typedef enum {
    SITE_CALL,      // the first operand's name is the callee's
    SITE_TAIL_CALL, // the function has logically returned: it is no level of the stack
    SITE_SAFEPOINT,
    SITE_OPERATOR, // anything else: a callee is a metamethod
} SiteKind;

typedef struct Site {
    uint32_t line;
    uint32_t function; // index in CodeMap.functions
    // One more than the index of the call site that this function was inlined at,
    // which is the next level of the stack; 0 if it was not inlined.
    uint32_t inlined_at;
    // Offset in CodeMap.text of the operands' names, such as "local 'x'". Each
    // ends in a newline and may be empty; a NUL ends the list.
    uint32_t names;
    // Offset in CodeMap.owned of a count of words, then that many words in which
    // bit i % 32 of word i / 32 says that slot i is owned.
    uint32_t owned;
    uint8_t kind; // a SiteKind
    // Bit i says that slot i is an argument which the function only releases after the call.
    // The callee may take that reference, and leave nil.
    uint16_t spent;
} Site;

typedef struct CodeMap {
    const Site *sites;
    const FunctionInfo *const *functions;
    const char *text;
    const uint32_t *owned;
    bool records_closure; // whether frames set Frame.closure
} CodeMap;

typedef struct Frame {
    struct Frame *caller;
    const CodeMap *map; // NULL in the frame of a function written in C
    Closure *closure;
    uint32_t site; // index in CodeMap.sites
} Frame;

#define RT_NO_SITE UINT32_MAX

static inline Value *rt_frame_slots(Frame *frame) { return (Value *)(frame + 1); }

#endif
