// string.find, match, gmatch and gsub.
#define _GNU_SOURCE // memmem
#include "buffer.h"
#include "libraries.h"
#include "pattern_cache.h"

static bool is_plain(const String *text) {
    static const bool is_special[256] = {['^'] = 1, ['$'] = 1, ['*'] = 1, ['+'] = 1, ['?'] = 1,
                                         ['.'] = 1, ['('] = 1, ['['] = 1, ['%'] = 1, ['-'] = 1};
    for (size_t i = 0; i < text->length; i++)
        if (is_special[(unsigned char)text->bytes[i]]) return false;
    return true;
}

// A successful match.
typedef struct Found {
    const Pattern *pattern;
    const Match *match;
    const char *subject;
} Found;

RT_INLINE bool search(Found *found, const Pattern *pattern, const String *subject, const char *from,
                      const char *not_at) {
    Match *match = &rt_pattern_cache()->match;
    *found = (Found){pattern, match, subject->bytes};
    if (rt_pattern_search(pattern, (Span){subject->bytes, subject->bytes + subject->length}, from, not_at,
                          match))
        return true;
    if (match->problem) rt_error("%s", match->problem);
    return false;
}

RT_INLINE bool is_position(const Found *found, int index) {
    return found->pattern->position_captures >> index & 1;
}

// Capture 0 of a pattern that has none is the whole match.
RT_INLINE Span capture_span(const Found *found, int index) {
    if (found->pattern->open_captures >> index & 1) rt_error("unfinished capture");
    if (index < found->pattern->capture_count) return found->match->captures[index];
    if (index > 0) rt_error("invalid capture index %%%d", index + 1);
    return found->match->whole;
}

RT_INLINE Owned capture(const Found *found, int index) {
    Span span = capture_span(found, index);
    if (is_position(found, index)) return rt_int(span.start - found->subject + 1);
    return rt_text_value(span.start, (size_t)(span.stop - span.start));
}

static void hold_captures(const Found *found, int count) {
    for (int i = 0; i < count; i++) rt_hold(capture(found, i));
}

RT_INLINE Results captures(const Found *found) {
    if (found->pattern->capture_count <= 1) return capture(found, 0);
    HoldMark mark = rt_hold_mark();
    hold_captures(found, found->pattern->capture_count);
    return rt_held_results(mark);
}

// The offset that argument 3 says to start at, which is past the end if it is.
RT_INLINE size_t initial_offset(Arguments args, const String *subject) {
    int64_t index = rt_optional_integer(args, 3, 1);
    return index > 0 ? (size_t)index - 1 : rt_start_offset(index, subject->length);
}

// Skips with memchr to the byte of the text that failed to match last, which soon is a rare one.
// Where even that stops too often, memmem keeps the time linear.
static const char *find_bytes(const char *from, size_t room, const char *text, size_t length) {
    enum { COST_OF_A_STOP = 16, FREE_COST = 8 * COST_OF_A_STOP };
    if (length == 0) return from;
    if (length > room) return NULL;
    const char *at = from, *stop = from + (room - length) + 1;
    for (size_t sought = 0, cost = 0; cost <= FREE_COST + (size_t)(at - from); at++) {
        const char *found = memchr(at + sought, text[sought], (size_t)(stop - at));
        if (!found) return NULL;
        at = found - sought;
        sought = 0;
        while (sought < length && at[sought] == text[sought]) sought++;
        if (sought == length) return at;
        cost += COST_OF_A_STOP + sought;
    }
    return memmem(at, room - (size_t)(at - from), text, length);
}

static Results find_plain(const String *subject, const String *text, size_t offset) {
    const char *at = find_bytes(subject->bytes + offset, subject->length - offset, text->bytes, text->length);
    if (!at) return rt_nil();
    return rt_results2(rt_int(at - subject->bytes + 1), rt_int(at - subject->bytes + (int64_t)text->length));
}

RT_BUILTIN(string, find) {
    String *subject = rt_check_string(args, 1), *text = rt_check_string(args, 2);
    size_t offset = initial_offset(args, subject);
    if (offset > subject->length) return rt_nil();
    if (rt_is_truthy(rt_argument(args, 4)) || is_plain(text)) return find_plain(subject, text, offset);
    Found found;
    if (!search(&found, rt_pattern_of(text, true), subject, subject->bytes + offset, NULL)) return rt_nil();
    Value first = rt_int(found.match->whole.start - subject->bytes + 1);
    Value last = rt_int(found.match->whole.stop - subject->bytes);
    if (found.pattern->capture_count == 0) return rt_results2(first, last);
    HoldMark mark = rt_hold_mark();
    rt_hold(first);
    rt_hold(last);
    hold_captures(&found, found.pattern->capture_count);
    return rt_held_results(mark);
}

RT_BUILTIN(string, match) {
    String *subject = rt_check_string(args, 1), *text = rt_check_string(args, 2);
    size_t offset = initial_offset(args, subject);
    Found found;
    if (offset > subject->length ||
        !search(&found, rt_pattern_of(text, true), subject, subject->bytes + offset, NULL))
        return rt_nil();
    return captures(&found);
}

enum { GMATCH_SUBJECT, GMATCH_PATTERN, GMATCH_OFFSET, GMATCH_HAS_MATCHED, GMATCH_UPVALUES };

RT_BUILTIN_CLOSURE(gmatch_step, GMATCH_UPVALUES) {
    Value *state = rt_upvalues();
    String *subject = state[GMATCH_SUBJECT].as.string;
    size_t offset = (size_t)state[GMATCH_OFFSET].as.integer;
    if (offset > subject->length) return rt_no_results();
    const char *from = subject->bytes + offset;
    Found found;
    if (!search(&found, rt_pattern_of(state[GMATCH_PATTERN].as.string, false), subject, from,
                state[GMATCH_HAS_MATCHED].tag == TAG_TRUE ? from : NULL))
        return rt_no_results();
    state[GMATCH_OFFSET].as.integer = found.match->whole.stop - subject->bytes;
    state[GMATCH_HAS_MATCHED].tag = TAG_TRUE;
    return captures(&found);
}

RT_BUILTIN(string, gmatch) {
    String *subject = rt_check_string(args, 1), *text = rt_check_string(args, 2);
    Value state[4] = {rt_string(subject), rt_string(text), rt_int((int64_t)initial_offset(args, subject)),
                      rt_bool(false)};
    return rt_new_builtin(&gmatch_step_info, state);
}

RT_INLINE void add_span(Buffer *buffer, Span span) {
    rt_buffer_add(buffer, span.start, (size_t)(span.stop - span.start));
}

// Adds a replacement string in which '%' refers to captures.
static void expand(Buffer *buffer, const Found *found, const String *template) {
    const char *next = template->bytes, *stop = next + template->length;
    while (next < stop) {
        char byte = *next++;
        if (byte != '%' || (byte = *next++) == '%') {
            rt_buffer_add_char(buffer, byte);
        } else if (byte == '0') {
            add_span(buffer, found->match->whole);
        } else if (byte < '1' || byte > '9') {
            rt_error("invalid use of '%%' in replacement string");
        } else if (is_position(found, byte - '1')) {
            rt_buffer_add_number(buffer, capture(found, byte - '1'));
        } else {
            add_span(buffer, capture_span(found, byte - '1'));
        }
    }
}

// Asks a table or function for the replacement. Returns false if it wants none.
static bool add_computed(Buffer *buffer, const Found *found, Borrowed source) {
    HoldMark mark = rt_hold_mark();
    Value keys[PATTERN_MAX_CAPTURES];
    int count = source.tag == TAG_TABLE ? 1 : found->pattern->capture_count, made = 0;
    do rt_put(&keys[made], rt_hold(capture(found, made)));
    while (++made < count);
    Value value =
        rt_hold(source.tag == TAG_TABLE ? rt_get(source, keys[0]) : rt_first(rt_call(source, made, keys)));
    if (value.tag == TAG_STRING)
        rt_buffer_add(buffer, value.as.string->bytes, value.as.string->length);
    else if (rt_is_number(value))
        rt_buffer_add_number(buffer, value);
    else if (rt_is_truthy(value))
        rt_error("invalid replacement value (a %s)", rt_type_name(value));
    while (rt_hold_mark() > mark) rt_release(rt_unhold());
    return rt_is_truthy(value);
}

RT_BUILTIN(string, gsub) {
    String *subject = rt_check_string(args, 1), *text = rt_check_string(args, 2);
    Value source = rt_argument(args, 3);
    int64_t limit = rt_optional_integer(args, 4, INT64_MAX);
    String *template = source.tag == TAG_STRING || rt_is_number(source) ? rt_check_string(args, 3) : NULL;
    if (!template && source.tag != TAG_TABLE && !rt_is_function(source))
        rt_argument_type_error(args, 3, "string/function/table");
    bool is_literal = template && !memchr(template->bytes, '%', template->length);

    Buffer buffer;
    rt_buffer_init(&buffer);
    const Pattern *pattern = rt_pattern_of(text, true);
    if (pattern->is_anchored && limit > 1) limit = 1;
    const char *copied = subject->bytes; // the buffer has the result up to here
    const char *last_stop = NULL;
    bool is_changed = false;
    int64_t count = 0;
    for (Found found; count < limit; count++) {
        if (!search(&found, pattern, subject, last_stop ? last_stop : subject->bytes, last_stop)) break;
        Span whole = found.match->whole;
        last_stop = whole.stop;
        add_span(&buffer, (Span){copied, whole.start});
        bool is_replaced = true;
        if (is_literal) {
            rt_buffer_add(&buffer, template->bytes, template->length);
        } else if (template) {
            expand(&buffer, &found, template);
        } else {
            is_replaced = add_computed(&buffer, &found, source);
            pattern = rt_pattern_of(text, true);
        }
        copied = is_replaced ? whole.stop : whole.start;
        is_changed |= is_replaced;
    }
    if (!is_changed) return rt_results2(rt_retain(rt_string(subject)), rt_int(count));
    add_span(&buffer, (Span){copied, subject->bytes + subject->length});
    return rt_results2(rt_string(rt_buffer_finish(&buffer)), rt_int(count));
}
