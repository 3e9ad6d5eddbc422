// Lua's operators on numbers. None raises: callers rule out an integer division
// by zero, or use the rt_try_ forms.
//
// rt_int_ and rt_float_ take unboxed operands. rt_number_ takes values that are
// known to be numbers, of either kind.
#ifndef NEAP_ARITHMETIC_H
#define NEAP_ARITHMETIC_H

#include "value.h"

// Declared here because <math.h> would slow the compilation of every unit.
double floor(double);
double ceil(double);
double fabs(double);
double fmod(double, double);
double pow(double, double);
double sqrt(double);
double sin(double);
double cos(double);
double exp(double);
double log(double);

#define RT_TWO_TO_63 9223372036854775808.0

RT_INLINE int64_t rt_int_add(int64_t a, int64_t b) { return (int64_t)((uint64_t)a + (uint64_t)b); }
RT_INLINE int64_t rt_int_sub(int64_t a, int64_t b) { return (int64_t)((uint64_t)a - (uint64_t)b); }
RT_INLINE int64_t rt_int_mul(int64_t a, int64_t b) { return (int64_t)((uint64_t)a * (uint64_t)b); }
RT_INLINE int64_t rt_int_unm(int64_t a) { return (int64_t)(0 - (uint64_t)a); }
RT_INLINE int64_t rt_int_band(int64_t a, int64_t b) { return a & b; }
RT_INLINE int64_t rt_int_bor(int64_t a, int64_t b) { return a | b; }
RT_INLINE int64_t rt_int_bxor(int64_t a, int64_t b) { return a ^ b; }
RT_INLINE int64_t rt_int_bnot(int64_t a) { return ~a; }
RT_INLINE bool rt_int_eq(int64_t a, int64_t b) { return a == b; }
RT_INLINE bool rt_int_lt(int64_t a, int64_t b) { return a < b; }
RT_INLINE bool rt_int_le(int64_t a, int64_t b) { return a <= b; }

// `b` is not zero.
RT_INLINE int64_t rt_int_idiv(int64_t a, int64_t b) {
    if (RT_LIKELY(a >= 0 && b > 0)) return (int64_t)((uint64_t)a / (uint64_t)b);
    if (b == -1) return rt_int_unm(a);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

// `b` is not zero.
RT_INLINE int64_t rt_int_mod(int64_t a, int64_t b) {
    if (RT_LIKELY(a >= 0 && b > 0)) return (int64_t)((uint64_t)a % (uint64_t)b);
    if (b == -1) return 0;
    int64_t rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// Rounds down, as floor division by a power of two does.
RT_INLINE int64_t rt_int_shift_signed(int64_t a, int64_t bits) { return a >> bits; }

RT_INLINE int64_t rt_int_shl(int64_t a, int64_t bits) {
    if (RT_LIKELY((uint64_t)bits < 64)) return (int64_t)((uint64_t)a << bits);
    return bits < 0 && bits > -64 ? (int64_t)((uint64_t)a >> -bits) : 0;
}

RT_INLINE int64_t rt_int_shr(int64_t a, int64_t bits) {
    if (RT_LIKELY((uint64_t)bits < 64)) return (int64_t)((uint64_t)a >> bits);
    return bits < 0 && bits > -64 ? (int64_t)((uint64_t)a << -bits) : 0;
}

RT_INLINE double rt_float_add(double a, double b) { return a + b; }
RT_INLINE double rt_float_sub(double a, double b) { return a - b; }
RT_INLINE double rt_float_mul(double a, double b) { return a * b; }
RT_INLINE double rt_float_div(double a, double b) { return a / b; }
RT_INLINE double rt_float_unm(double a) { return -a; }
RT_INLINE bool rt_float_eq(double a, double b) { return a == b; }
RT_INLINE bool rt_float_lt(double a, double b) { return a < b; }
RT_INLINE bool rt_float_le(double a, double b) { return a <= b; }

// Whether a float lies in the range of the integers, so that a cast is defined.
RT_INLINE bool rt_float_fits(double a) { return a >= -RT_TWO_TO_63 && a < RT_TWO_TO_63; }

// `a` fits.
RT_INLINE int64_t rt_float_round_down(double a) {
    int64_t truncated = (int64_t)a;
    if (RT_OFTEN(a >= 0)) return truncated;
    return truncated - ((double)truncated > a);
}

// `a` fits.
RT_INLINE int64_t rt_float_round_up(double a) {
    int64_t truncated = (int64_t)a;
    return truncated + ((double)truncated < a);
}

// The next three settle the cases that are exact in plain arithmetic, which the C library is slow at.

RT_INLINE double rt_float_idiv(double a, double b) {
    double quotient = a / b;
    return quotient > 0 && quotient < RT_TWO_TO_63 ? (double)(int64_t)quotient : floor(quotient);
}

static inline double rt_float_mod(double a, double b) {
    if (a > 0 && a < RT_TWO_TO_63 && b > 0) {
        if (a < b) return a;
        uint64_t whole = (uint64_t)(int64_t)a, divisor = (uint64_t)(int64_t)b;
        if ((double)(int64_t)divisor == b)
            return (double)(int64_t)(whole % divisor) + (a - (double)(int64_t)whole);
    }
    double rest = fmod(a, b);
    return (rest > 0 && b < 0) || (rest < 0 && b > 0) ? rest + b : rest;
}

RT_INLINE double rt_float_pow(double a, double b) {
    if (b == 2) return a * a;
    if (a == 2 && b >= 0 && b < 63 && (double)(int)b == b) return (double)((int64_t)1 << (int)b);
    return pow(a, b);
}

RT_INLINE double rt_to_float(Scalar a) { return a.tag == TAG_FLOAT ? a.as.number : (double)a.as.integer; }
RT_INLINE bool rt_both_int(Borrowed a, Borrowed b) { return a.tag == TAG_INT && b.tag == TAG_INT; }

RT_INLINE Scalar rt_number_add(Scalar a, Scalar b) {
    if (rt_both_int(a, b)) return rt_int(rt_int_add(a.as.integer, b.as.integer));
    return rt_float(rt_to_float(a) + rt_to_float(b));
}

RT_INLINE Scalar rt_number_sub(Scalar a, Scalar b) {
    if (rt_both_int(a, b)) return rt_int(rt_int_sub(a.as.integer, b.as.integer));
    return rt_float(rt_to_float(a) - rt_to_float(b));
}

RT_INLINE Scalar rt_number_mul(Scalar a, Scalar b) {
    if (rt_both_int(a, b)) return rt_int(rt_int_mul(a.as.integer, b.as.integer));
    return rt_float(rt_to_float(a) * rt_to_float(b));
}

// `b` is not zero if both are integers.
RT_INLINE Scalar rt_number_idiv(Scalar a, Scalar b) {
    if (rt_both_int(a, b)) return rt_int(rt_int_idiv(a.as.integer, b.as.integer));
    return rt_float(rt_float_idiv(rt_to_float(a), rt_to_float(b)));
}

// `b` is not zero if both are integers.
RT_INLINE Scalar rt_number_mod(Scalar a, Scalar b) {
    if (rt_both_int(a, b)) return rt_int(rt_int_mod(a.as.integer, b.as.integer));
    return rt_float(rt_float_mod(rt_to_float(a), rt_to_float(b)));
}

RT_INLINE Scalar rt_number_unm(Scalar a) {
    return a.tag == TAG_INT ? rt_int(rt_int_unm(a.as.integer)) : rt_float(-a.as.number);
}

// Whether dividing by a value cannot raise, once it is known to be a number.
RT_INLINE bool rt_is_divisor(Borrowed b) { return b.tag != TAG_INT || b.as.integer != 0; }

// Integers and floats compare exactly: the float is rounded to an integer, in the
// direction that keeps the answer.
static inline bool rt_int_float_lt(int64_t a, double b) {
    return rt_float_fits(b) ? a < rt_float_round_up(b) : b > 0;
}
static inline bool rt_int_float_le(int64_t a, double b) {
    return rt_float_fits(b) ? a <= rt_float_round_down(b) : b > 0;
}
static inline bool rt_float_int_lt(double a, int64_t b) {
    return rt_float_fits(a) ? rt_float_round_down(a) < b : a < 0;
}
static inline bool rt_float_int_le(double a, int64_t b) {
    return rt_float_fits(a) ? rt_float_round_up(a) <= b : a < 0;
}

// Whether a number converts to a float without rounding.
RT_INLINE bool rt_is_exact(Scalar a) {
    return a.tag == TAG_FLOAT || (uint64_t)a.as.integer + (1ull << 53) <= (1ull << 54);
}

RT_INLINE bool rt_number_lt(Scalar a, Scalar b) {
    if (rt_both_int(a, b)) return a.as.integer < b.as.integer;
    if (RT_LIKELY(rt_is_exact(a) && rt_is_exact(b))) return rt_to_float(a) < rt_to_float(b);
    return a.tag == TAG_INT ? rt_int_float_lt(a.as.integer, b.as.number)
                            : rt_float_int_lt(a.as.number, b.as.integer);
}

RT_INLINE bool rt_number_le(Scalar a, Scalar b) {
    if (rt_both_int(a, b)) return a.as.integer <= b.as.integer;
    if (RT_LIKELY(rt_is_exact(a) && rt_is_exact(b))) return rt_to_float(a) <= rt_to_float(b);
    return a.tag == TAG_INT ? rt_int_float_le(a.as.integer, b.as.number)
                            : rt_float_int_le(a.as.number, b.as.integer);
}

// The integer that a value is or equals, or failure. Strings do not convert.
RT_INLINE Scalar rt_try_integer(Borrowed a) {
    if (RT_OFTEN(a.tag == TAG_INT)) return a;
    if (a.tag != TAG_FLOAT || !rt_float_fits(a.as.number)) return rt_failure();
    int64_t truncated = (int64_t)a.as.number;
    return (double)truncated == a.as.number ? rt_int(truncated) : rt_failure();
}

// The key that a table keeps a number under.
RT_INLINE Scalar rt_number_key(Scalar a) {
    Value integer = rt_try_integer(a);
    return integer.tag == TAG_INT ? integer : a;
}

// A numeric for's tests, before its first and each later round. `step` is not zero.
RT_INLINE bool rt_int_for_runs(int64_t index, int64_t limit, int64_t step) {
    return step > 0 ? index <= limit : index >= limit;
}

// Compares the distance left with the step, since adding the step may overflow. Flipping all
// bits reverses the order, so a loop that counts down needs no branch of its own.
RT_INLINE bool rt_int_for_continues(int64_t index, int64_t limit, int64_t step) {
    uint64_t flip = step < 0 ? UINT64_MAX : 0;
    return ((uint64_t)limit ^ flip) - ((uint64_t)index ^ flip) >= ((uint64_t)step ^ flip) - flip;
}

RT_INLINE bool rt_number_for_continues(Scalar index, Scalar limit, Scalar step) {
    if (index.tag == TAG_INT)
        return rt_int_for_continues(index.as.integer, limit.as.integer, step.as.integer);
    double stride = rt_to_float(step), next = index.as.number + stride;
    return stride > 0 ? next <= limit.as.number : next >= limit.as.number;
}

#endif
