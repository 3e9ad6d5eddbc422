// Arithmetic, comparison, length, and the start of a numeric `for`.
//
// Strings become numbers only through the metamethods of the string library, as in PUC Lua.
#include "operators.h"

#include <string.h>

#include "arithmetic.h"
#include "call.h"

Owned rt_call_binary_event(Event event, Borrowed a, Borrowed b) {
    Value handler = rt_metamethod(a, event);
    if (handler.tag == TAG_NIL) handler = rt_metamethod(b, event);
    if (handler.tag == TAG_NIL) return rt_failure();
    const char *name = rt->event_names[event]->bytes + strlen("__");
    return rt_first(rt_call_metamethod(name, handler, 2, (Value[2]){a, b}));
}

static RT_NOINLINE Owned arithmetic_event(Event event, Borrowed a, Borrowed b) {
    Value result = rt_call_binary_event(event, a, b);
    if (result.tag != TAG_FAILURE) return result;
    int culprit = rt_is_number(a);
    rt_operand_error("perform arithmetic on", culprit ? b : a, culprit);
}

static RT_NOINLINE Owned bitwise_event(Event event, Borrowed a, Borrowed b) {
    Value result = rt_call_binary_event(event, a, b);
    if (result.tag != TAG_FAILURE) return result;
    int culprit = rt_is_number(a);
    if (!culprit || !rt_is_number(b))
        rt_operand_error("perform bitwise operation on", culprit ? b : a, culprit);
    Name name = rt_operand_name(rt_try_integer(a).tag == TAG_INT);
    if (name.length == 0) rt_operation_error("number has no integer representation");
    rt_operation_error("number (%.*s) has no integer representation", name.length, name.text);
}

RT_INLINE bool are_numbers(Borrowed a, Borrowed b) { return RT_LIKELY(rt_is_number(a) && rt_is_number(b)); }

Owned rt_add(Borrowed a, Borrowed b) {
    return are_numbers(a, b) ? rt_number_add(a, b) : arithmetic_event(EVENT_ADD, a, b);
}
Owned rt_sub(Borrowed a, Borrowed b) {
    return are_numbers(a, b) ? rt_number_sub(a, b) : arithmetic_event(EVENT_SUB, a, b);
}
Owned rt_mul(Borrowed a, Borrowed b) {
    return are_numbers(a, b) ? rt_number_mul(a, b) : arithmetic_event(EVENT_MUL, a, b);
}

Owned rt_div(Borrowed a, Borrowed b) {
    return are_numbers(a, b) ? rt_float(rt_to_float(a) / rt_to_float(b)) : arithmetic_event(EVENT_DIV, a, b);
}

Owned rt_pow(Borrowed a, Borrowed b) {
    return are_numbers(a, b) ? rt_float(rt_float_pow(rt_to_float(a), rt_to_float(b)))
                             : arithmetic_event(EVENT_POW, a, b);
}

Owned rt_idiv(Borrowed a, Borrowed b) {
    if (a.tag == TAG_INT && !rt_is_divisor(b)) rt_operation_error("attempt to divide by zero");
    return are_numbers(a, b) ? rt_number_idiv(a, b) : arithmetic_event(EVENT_IDIV, a, b);
}

Owned rt_mod(Borrowed a, Borrowed b) {
    if (a.tag == TAG_INT && !rt_is_divisor(b)) rt_operation_error("attempt to perform 'n%%0'");
    return are_numbers(a, b) ? rt_number_mod(a, b) : arithmetic_event(EVENT_MOD, a, b);
}

Owned rt_unm(Borrowed a) { return rt_is_number(a) ? rt_number_unm(a) : arithmetic_event(EVENT_UNM, a, a); }

RT_INLINE Owned bitwise(Event event, int64_t (*operation)(int64_t, int64_t), Borrowed a, Borrowed b) {
    Value left = rt_try_integer(a), right = rt_try_integer(b);
    return rt_both_int(left, right) ? rt_int(operation(left.as.integer, right.as.integer))
                                    : bitwise_event(event, a, b);
}

Owned rt_band(Borrowed a, Borrowed b) { return bitwise(EVENT_BAND, rt_int_band, a, b); }
Owned rt_bor(Borrowed a, Borrowed b) { return bitwise(EVENT_BOR, rt_int_bor, a, b); }
Owned rt_bxor(Borrowed a, Borrowed b) { return bitwise(EVENT_BXOR, rt_int_bxor, a, b); }
Owned rt_shl(Borrowed a, Borrowed b) { return bitwise(EVENT_SHL, rt_int_shl, a, b); }
Owned rt_shr(Borrowed a, Borrowed b) { return bitwise(EVENT_SHR, rt_int_shr, a, b); }

Owned rt_bnot(Borrowed a) {
    Value integer = rt_try_integer(a);
    return integer.tag == TAG_INT ? rt_int(~integer.as.integer) : bitwise_event(EVENT_BNOT, a, a);
}

Owned rt_len(Borrowed a) {
    if (a.tag == TAG_STRING) return rt_int((int64_t)a.as.string->length);
    if (a.tag != TAG_TABLE || rt_may_have(a.as.table, EVENT_LEN)) {
        Value result = rt_call_binary_event(EVENT_LEN, a, a);
        if (result.tag != TAG_FAILURE) return result;
        if (a.tag != TAG_TABLE) rt_operand_error("get length of", a, 0);
    }
    return rt_int(a.as.table->length);
}

bool rt_floats_equal(Scalar a, Scalar b) { return rt_number_le(a, b) && rt_number_le(b, a); }

static bool consume_truth(Owned value) {
    rt_release(value);
    return rt_is_truthy(value);
}

bool rt_eq(Borrowed a, Borrowed b) {
    Value result = rt_try_eq(a, b);
    if (RT_LIKELY(result.tag != TAG_FAILURE)) return result.tag == TAG_TRUE;
    result = rt_call_binary_event(EVENT_EQ, a, b);
    return result.tag != TAG_FAILURE && consume_truth(result);
}

static RT_NOINLINE bool order_event(Event event, Borrowed a, Borrowed b) {
    Value result = rt_call_binary_event(event, a, b);
    if (result.tag != TAG_FAILURE) return consume_truth(result);
    // The usual build of PUC Lua keeps this from Lua 5.3.
    if (event == EVENT_LE && (result = rt_call_binary_event(EVENT_LT, b, a)).tag != TAG_FAILURE)
        return !consume_truth(result);
    const char *left = rt_display_type_name(a), *right = rt_display_type_name(b);
    if (strcmp(left, right) == 0) rt_operation_error("attempt to compare two %s values", left);
    rt_operation_error("attempt to compare %s with %s", left, right);
}

bool rt_lt(Borrowed a, Borrowed b) {
    if (are_numbers(a, b)) return rt_number_lt(a, b);
    if (a.tag == TAG_STRING && b.tag == TAG_STRING) return rt_string_lt(a.as.string, b.as.string);
    return order_event(EVENT_LT, a, b);
}

bool rt_le(Borrowed a, Borrowed b) {
    if (are_numbers(a, b)) return rt_number_le(a, b);
    if (a.tag == TAG_STRING && b.tag == TAG_STRING) return rt_string_le(a.as.string, b.as.string);
    return order_event(EVENT_LE, a, b);
}

static Scalar loop_number(Borrowed value, const char *role) {
    Value number = rt_to_number(value);
    if (number.tag == TAG_NIL)
        rt_operation_error("bad 'for' %s (number expected, got %s)", role, rt_display_type_name(value));
    return number;
}

static bool prepare_int_loop(Value *loop) {
    int64_t start = loop[0].as.integer, step = loop[2].as.integer;
    if (step == 0) rt_operation_error("'for' step is zero");
    Value limit = loop_number(loop[1], "limit");
    bool is_reachable = true;
    if (limit.tag == TAG_FLOAT) {
        double bound = limit.as.number;
        if (rt_float_fits(bound)) {
            limit = rt_int(step > 0 ? rt_float_round_down(bound) : rt_float_round_up(bound));
        } else { // NaN counts as far below
            limit = rt_int(bound > 0 ? INT64_MAX : INT64_MIN);
            is_reachable = (bound > 0) == (step > 0);
        }
    }
    loop[1] = limit;
    return is_reachable && rt_int_for_runs(start, limit.as.integer, step);
}

bool rt_for_prepare(Value *loop) {
    if (rt_both_int(loop[0], loop[2])) return prepare_int_loop(loop);
    double limit = rt_to_float(loop_number(loop[1], "limit"));
    double step = rt_to_float(loop_number(loop[2], "step"));
    double start = rt_to_float(loop_number(loop[0], "initial value"));
    if (step == 0) rt_operation_error("'for' step is zero");
    loop[0] = rt_float(start);
    loop[1] = rt_float(limit);
    loop[2] = rt_float(step);
    return !(step > 0 ? limit < start : start < limit);
}
