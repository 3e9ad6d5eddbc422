// Compiled patterns, cached by the identity of their text.
//
// The cache owns each text, so no other string can take its address. There is one Match for the whole
// state, so both it and a Pattern are stale once Lua code has run.
#ifndef NEAP_PATTERN_CACHE_H
#define NEAP_PATTERN_CACHE_H

#include "pattern.h"
#include "userdata.h"

// The cache has pairs of places, the more recently compiled first, and a last place
// for patterns too long to keep many of.
#define RT_PATTERN_PAIR_BITS 7
#define RT_LONG_PATTERN_PLACE (2 << RT_PATTERN_PAIR_BITS)

typedef struct CachedPattern {
    Pattern *pattern;
    size_t size;
    bool may_anchor;
} CachedPattern;

// The bytes of rt->patterns, which is made when it is first needed. Its values are the texts.
typedef struct PatternCache {
    CachedPattern places[RT_LONG_PATTERN_PLACE + 1];
    Match match;
} PatternCache;

RT_INLINE PatternCache *rt_pattern_cache(void) { return rt->patterns->bytes; }

RT_INLINE bool rt_holds_pattern(size_t place, const String *text, bool may_anchor) {
    return rt->patterns->values[place].as.string == text &&
           rt_pattern_cache()->places[place].may_anchor == may_anchor;
}

// For a text that is not at either place of its pair, the first of which is given.
RT_RUNS_LUA const Pattern *rt_cache_pattern(size_t place, String *text, bool may_anchor);

// Raises only for lack of memory.
RT_INLINE RT_RUNS_LUA const Pattern *rt_pattern_of(String *text, bool may_anchor) {
    size_t place =
        2 * (size_t)((uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RT_PATTERN_PAIR_BITS));
    if (RT_LIKELY(rt->patterns != NULL)) {
        const CachedPattern *pair = &rt_pattern_cache()->places[place];
        if (RT_LIKELY(rt_holds_pattern(place, text, may_anchor))) return pair[0].pattern;
        if (rt_holds_pattern(place + 1, text, may_anchor)) return pair[1].pattern;
    }
    return rt_cache_pattern(place, text, may_anchor);
}

#endif
