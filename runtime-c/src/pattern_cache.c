// See pattern_cache.h.
#include "pattern_cache.h"

#include <stdlib.h>

#include "libraries.h"

#define LONGEST_KEPT 256

static void free_patterns(void *bytes) {
    PatternCache *cache = bytes;
    for (int i = 0; i <= RT_LONG_PATTERN_PLACE; i++) free(cache->places[i].pattern);
}

static void open_cache(void) {
    rt->patterns = rt_new_library_state("neap.patterns", sizeof(PatternCache), RT_LONG_PATTERN_PLACE + 1);
    rt->patterns->dispose = free_patterns;
}

const Pattern *rt_cache_pattern(size_t place, String *text, bool may_anchor) {
    if (rt->patterns == NULL) open_cache();
    CachedPattern *cached = &rt_pattern_cache()->places[place];
    Value *key = &rt->patterns->values[place];
    if (text->length > LONGEST_KEPT) {
        cached = &rt_pattern_cache()->places[RT_LONG_PATTERN_PLACE];
        key = &rt->patterns->values[RT_LONG_PATTERN_PLACE];
        if (rt_holds_pattern(RT_LONG_PATTERN_PLACE, text, may_anchor)) return cached->pattern;
    } else {
        CachedPattern older = cached[1];
        Value older_key = key[1];
        cached[1] = cached[0], key[1] = key[0];
        cached[0] = older, key[0] = older_key;
    }
    rt_replace(key, rt_nil());
    size_t size = rt_pattern_size(text->length);
    if (size > cached->size || text->length > LONGEST_KEPT) {
        free(cached->pattern);
        cached->pattern = malloc(size);
        cached->size = cached->pattern ? size : 0;
        if (!cached->pattern) rt_out_of_memory();
    }
    rt_pattern_compile(cached->pattern, text->bytes, text->length, may_anchor);
    cached->may_anchor = may_anchor;
    rt_put(key, rt_retain(rt_string(text)));
    return cached->pattern;
}
