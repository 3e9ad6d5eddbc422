// Runs a compiled pattern. Backtracking uses Match.choices, not the C stack.
#include "pattern.h"

#include <string.h>

#include "platform.h"

RT_INLINE bool takes(const Step *step, const char *at, const char *stop) {
    return at < stop && byte_set_has(&step->set, (unsigned char)*at);
}

RT_INLINE bool may_follow(const Step *step, const char *at) {
    return byte_set_has(&step->follow, (unsigned char)*at);
}

RT_INLINE const char *skip_members(const Step *step, const char *at, const char *stop) {
    if (step->is_full) return stop;
    while (takes(step, at, stop)) at++;
    return at;
}

static const char *skip_balanced(const Step *step, const char *at, const char *stop) {
    if (!takes(step, at, stop)) return NULL;
    for (size_t open = 1; ++at < stop;) {
        if ((unsigned char)*at == step->operand) {
            if (--open == 0) return at + 1;
        } else if ((unsigned char)*at == step->opener) {
            open++;
        }
    }
    return NULL;
}

static const char *skip_repeat(const Pattern *pattern, const Match *match, int index, Span rest) {
    if (pattern->position_captures >> index & 1) return NULL;
    Span earlier = match->captures[index];
    ptrdiff_t length = earlier.stop - earlier.start;
    bool is_same = rest.stop - rest.start >= length && memcmp(earlier.start, rest.start, (size_t)length) == 0;
    return is_same ? rest.start + length : NULL;
}

// Moves a choice on to its next position worth trying. Returns false if it has none.
RT_INLINE bool advance(Choice *choice, const char *stop) {
    const Step *step = choice->step;
    const char *at = choice->position;
    if (step->kind == STEP_LAZY) {
        do {
            if (!takes(step, at, stop)) return false;
        } while (!may_follow(step, ++at));
    } else {
        do {
            if (at == choice->least) return false;
        } while (!may_follow(step, --at));
    }
    choice->position = at;
    return true;
}

// Returns where a match from `at` stops, or NULL.
RT_INLINE const char *match_at(const Pattern *pattern, Span subject, const char *at, Match *match) {
    const Step *step = pattern->steps;
    const char *stop = subject.stop;
    Choice *top = match->choices;
    int depth = 1;
    for (;; step++) {
        const char *least = at;
        switch ((StepKind)step->kind) {
        case STEP_ONE:
            if (!takes(step, at++, stop)) goto fail;
            continue;
        case STEP_PLUS:
            if (!takes(step, at, stop)) goto fail;
            least = at + 1;
            at = skip_members(step, least, stop);
            if (!step->is_final) *top++ = (Choice){step, at, least, depth + 1};
            break;
        case STEP_STAR:
            if (!takes(step, at, stop)) continue;
            at = skip_members(step, at + 1, stop);
            if (!step->is_final) *top++ = (Choice){step, at, least, depth + 1};
            break;
        case STEP_OPTIONAL:
            if (!takes(step, at, stop)) continue;
            at++;
            if (!step->is_final) *top++ = (Choice){step, at, least, depth};
            break;
        case STEP_LAZY:
            if (!takes(step, at, stop)) continue;
            while (!may_follow(step, at))
                if (!takes(step, at++, stop)) goto fail;
            *top++ = (Choice){step, at, least, depth + 1};
            break;
        case STEP_OPEN: match->captures[step->operand].start = at; break;
        case STEP_CLOSE: match->captures[step->operand].stop = at; break;
        case STEP_BALANCED:
            if (!(at = skip_balanced(step, at, stop))) goto fail;
            continue;
        case STEP_FRONTIER:
            if (!byte_set_has(&step->set, (unsigned char)*at)) goto fail;
            if (byte_set_has(&step->set, at == subject.start ? 0 : (unsigned char)at[-1])) goto fail;
            continue;
        case STEP_REPEAT:
            if (!(at = skip_repeat(pattern, match, step->operand, (Span){at, stop}))) goto fail;
            continue;
        case STEP_AT_END: // the last step but for STEP_DONE
            if (at != stop) goto fail;
            return at;
        case STEP_PROBLEM: match->problem = pattern->problem; return NULL;
        case STEP_DONE: return at;
        }
        if (RT_LIKELY(++depth <= PATTERN_MAX_DEPTH)) continue;
        match->problem = "pattern too complex";
        return NULL;

    fail:
        while (top > match->choices && !advance(top - 1, stop)) top--;
        if (top == match->choices) return NULL;
        step = top[-1].step;
        at = top[-1].position;
        depth = top[-1].depth;
        if (step->kind == STEP_OPTIONAL) top--; // it has no third way, and no longer counts as depth
    }
}

// Returns the first position from `at` where a match could start, or else `stop`.
RT_INLINE const char *next_candidate(const Pattern *pattern, const char *at, const char *stop) {
    if (pattern->is_anchored || byte_set_has(&pattern->first, (unsigned char)*at)) return at;
    if (pattern->only_first >= 0) {
        const char *found = memchr(at, pattern->only_first, (size_t)(stop - at));
        return found ? found : stop;
    }
    while (at < stop && !byte_set_has(&pattern->first, (unsigned char)*at)) at++;
    return at;
}

bool rt_pattern_search(const Pattern *pattern, Span subject, const char *from, const char *not_at,
                       Match *match) {
    match->problem = NULL;
    for (;; from++) {
        from = next_candidate(pattern, from, subject.stop);
        const char *stop = match_at(pattern, subject, from, match);
        if (stop && stop != not_at) {
            match->whole = (Span){from, stop};
            return true;
        }
        if (match->problem || pattern->is_anchored || from == subject.stop) return false;
    }
}
