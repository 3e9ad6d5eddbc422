// Lua patterns, compiled to a list of steps and matched by backtracking.
//
// A pattern has no alternation, so its captures are numbered and paired when it is
// compiled. Compiling never fails: a malformed part becomes a step that reports its
// problem if a match gets that far, which is when PUC Lua notices it. Nothing here
// allocates, raises or runs Lua code.
#ifndef NEAP_PATTERN_H
#define NEAP_PATTERN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PATTERN_MAX_CAPTURES 32
#define PATTERN_MAX_DEPTH 200 // repetitions and capture marks that one match may pass

typedef struct ByteSet {
    uint64_t words[4];
} ByteSet;

static inline bool byte_set_has(const ByteSet *set, unsigned char byte) {
    return (set->words[byte >> 6] >> (byte & 63)) & 1;
}

typedef enum {
    STEP_ONE,      // a byte of the set
    STEP_PLUS,     // set+
    STEP_STAR,     // set*
    STEP_OPTIONAL, // set?
    STEP_LAZY,     // set-
    STEP_OPEN,     // ( or ()
    STEP_CLOSE,    // )
    STEP_BALANCED, // %bxy, where the set holds x
    STEP_FRONTIER, // %f[set]
    STEP_REPEAT,   // %1
    STEP_AT_END,   // $
    STEP_PROBLEM,
    STEP_DONE,
} StepKind;

typedef struct Step {
    ByteSet set;
    ByteSet follow;  // the rest can match only at one of these bytes; the subject's end counts as a NUL
    uint8_t kind;    // a StepKind
    uint8_t operand; // a capture's index from 0, or the closing byte of %b
    uint8_t opener;  // the opening byte of %b
    bool is_full;    // the set holds every byte
    bool is_final;   // a repetition that cannot help the rest to match by giving bytes back
} Step;

typedef struct Pattern {
    ByteSet first;  // like Step.follow, for the whole pattern
    int only_first; // that set's only byte, or -1
    int capture_count;
    uint32_t position_captures; // bit i: capture i is "()"
    uint32_t open_captures;     // bit i: capture i is never closed
    bool is_anchored;
    char problem[48]; // the message of the STEP_PROBLEM
    Step steps[];
} Pattern;

typedef struct Span {
    const char *start, *stop;
} Span;

// A place to go back to.
typedef struct Choice {
    const Step *step;
    const char *position, *least;
    int depth;
} Choice;

// The result of a match, and its working space.
typedef struct Match {
    Span whole;
    const char *problem; // after a failure: NULL, or the error to raise
    Span captures[PATTERN_MAX_CAPTURES];
    Choice choices[PATTERN_MAX_DEPTH];
} Match;

// The bytes that the compiled form of a pattern of this length may need.
static inline size_t rt_pattern_size(size_t length) { return sizeof(Pattern) + (length + 1) * sizeof(Step); }

// A leading '^' is an ordinary byte unless `may_anchor`.
void rt_pattern_compile(Pattern *pattern, const char *text, size_t length, bool may_anchor);

// Finds the first match in `subject` that starts at or after `from` and does not stop at
// `not_at`, which may be NULL. The byte at subject.stop must be a NUL.
bool rt_pattern_search(const Pattern *pattern, Span subject, const char *from, const char *not_at,
                       Match *match);

#endif
