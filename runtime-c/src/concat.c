// The `..` operator.
#include <string.h>

#include "error.h"
#include "hold.h"
#include "operators.h"

#define SCRATCH_SIZE 256

RT_INLINE bool is_text(Borrowed value) { return value.tag == TAG_STRING || rt_is_number(value); }

// A bound on the length of the values joined, exact if they are all strings, or SIZE_MAX if one is not text.
RT_INLINE size_t joined_bound(int count, const Value *values) {
    size_t bound = 0;
    for (int i = 0; i < count; i++) {
        if (RT_UNLIKELY(!is_text(values[i]))) return SIZE_MAX;
        bound += values[i].tag == TAG_STRING ? values[i].as.string->length : RT_NUMBER_TEXT_SIZE;
        if (RT_UNLIKELY(bound > RT_MAX_STRING)) bound = RT_MAX_STRING + 1;
    }
    return bound;
}

// Returns the end of what it wrote.
RT_INLINE char *write_all(char *to, int count, const Value *values) {
    for (int i = 0; i < count; i++) {
        if (values[i].tag == TAG_STRING) {
            const String *string = values[i].as.string;
            rt_copy_bytes(to, string->bytes, string->length);
            to += string->length;
        } else {
            to += rt_format_number(to, rt_load(&values[i]));
        }
    }
    return to;
}

// Ends a string that was made with the length of a bound. It keeps the few bytes to spare.
static OwnedString end_at(String *string, char *end) {
    *end = '\0';
    string->length = (size_t)(end - string->bytes);
    if (RT_LIKELY(!rt_is_short(string))) return string;
    String *interned = rt_new_short_string(string->bytes, string->length);
    string->length = RT_MAX_SHORT_STRING + 1;
    rt_release_object(string);
    return interned;
}

RT_INLINE Owned join(int count, const Value *values, size_t bound) {
    if (RT_LIKELY(bound <= SCRATCH_SIZE)) {
        char scratch[SCRATCH_SIZE];
        return rt_string(rt_new_string(scratch, (size_t)(write_all(scratch, count, values) - scratch)));
    }
    String *string = rt_new_long_string(bound);
    return rt_string(end_at(string, write_all(string->bytes, count, values)));
}

static Owned join_pair(Borrowed left, Borrowed right, int operand, bool is_last) {
    Value pair[2] = {left, right};
    size_t bound = joined_bound(2, pair);
    if (bound != SIZE_MAX) return join(2, pair, bound);
    Value result = rt_call_binary_event(EVENT_CONCAT, left, right);
    if (result.tag != TAG_FAILURE) return result;
    if (!is_text(left)) rt_operand_error("concatenate", left, operand);
    rt_operand_error("concatenate", right, is_last ? operand + 1 : -1);
}

// Joins from the right, a pair at a time, so that metamethods see what they would in PUC Lua.
static RT_NOINLINE Owned join_with_metamethods(Borrowed first, int count, const Value *rest) {
    HoldMark right = rt_hold_mark();
    rt_hold(rt_retain(rest[count - 1]));
    for (int i = count - 1; i >= 0; i--) {
        Value joined = join_pair(i > 0 ? rest[i - 1] : first, *rt_held(right), i, i == count - 1);
        rt_replace(rt_held(right), joined);
    }
    return rt_unhold();
}

Owned rt_concat(int count, const Value *values) {
    size_t bound = joined_bound(count, values);
    return RT_LIKELY(bound != SIZE_MAX) ? join(count, values, bound)
                                        : join_with_metamethods(values[0], count - 1, values + 1);
}

static bool can_grow(Borrowed first, int count, const Value *rest) {
    if (first.tag != TAG_STRING || first.as.object->count != 1 || rt_is_short(first.as.string)) return false;
    for (int i = 0; i < count; i++)
        if (rest[i].as.string == first.as.string) return false;
    return true;
}

Owned rt_concat_onto(Owned first, int count, const Value *rest) {
    size_t bound = joined_bound(count, rest), first_bound = joined_bound(1, &first);
    if (RT_UNLIKELY(bound == SIZE_MAX || first_bound == SIZE_MAX)) {
        Value result = join_with_metamethods(rt_hold(first), count, rest);
        rt_release(rt_unhold());
        return result;
    }
    String *string;
    if (can_grow(first, count, rest)) {
        string = rt_try_resize_string(first.as.string, first_bound + bound);
        if (string != NULL)
            return rt_string(end_at(string, write_all(string->bytes + first_bound, count, rest)));
    } else if (first_bound + bound <= SCRATCH_SIZE) {
        char scratch[SCRATCH_SIZE];
        string = rt_try_new_string(scratch,
                                   (size_t)(write_all(write_all(scratch, 1, &first), count, rest) - scratch));
    } else if ((string = rt_try_new_long_string(first_bound + bound)) != NULL) {
        string = end_at(string, write_all(write_all(string->bytes, 1, &first), count, rest));
    }
    rt_release(first);
    if (string == NULL) rt_out_of_memory();
    return rt_string(string);
}
