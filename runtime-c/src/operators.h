// Lua's operators on any values, with metamethods and errors.
//
// These are the general paths, right for any operands; arithmetic.h has those for known types. An error names
// its operand from the current site, so the caller's frame must be up to date.
#ifndef NEAP_OPERATORS_H
#define NEAP_OPERATORS_H

#include "access.h"

RT_RUNS_LUA Owned rt_add(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_sub(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_mul(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_div(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_idiv(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_mod(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_pow(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_band(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_bor(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_bxor(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_shl(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_shr(Borrowed a, Borrowed b);
RT_RUNS_LUA Owned rt_unm(Borrowed a);
RT_RUNS_LUA Owned rt_bnot(Borrowed a);
RT_RUNS_LUA Owned rt_len(Borrowed a);
RT_RUNS_LUA bool rt_eq(Borrowed a, Borrowed b);
RT_RUNS_LUA bool rt_lt(Borrowed a, Borrowed b);
RT_RUNS_LUA bool rt_le(Borrowed a, Borrowed b);

RT_RUNS_LUA Owned rt_concat(int count, const Value *values);

// Appends in place if nothing else refers to `first`, which is released on an error too.
RT_RUNS_LUA Owned rt_concat_onto(Owned first, int count, const Value *rest);

// Turns the start, limit and step of a numeric `for`, which are borrowed, into three integers
// or three floats. Returns whether the loop runs at all.
RT_RUNS_LUA bool rt_for_prepare(Value *loop);

// Calls the metamethod of the first operand that has one, or gives failure.
RT_RUNS_LUA Owned rt_call_binary_event(Event event, Borrowed a, Borrowed b);

// For two numbers, at least one of them a float.
bool rt_floats_equal(Scalar a, Scalar b);

RT_INLINE bool rt_raw_equal(Borrowed a, Borrowed b) {
    if (a.tag != b.tag) return (a.tag ^ b.tag) == 1 && rt_is_number(a) && rt_floats_equal(a, b);
    if (a.tag == TAG_FLOAT) return a.as.number == b.as.number;
    if (a.as.integer == b.as.integer) return true;
    return a.tag == TAG_STRING && RT_UNLIKELY(!rt_is_short(b.as.string)) &&
           rt_long_strings_equal(a.as.string, b.as.string);
}

// A boolean, or failure if __eq may be due.
RT_INLINE Scalar rt_try_eq(Borrowed a, Borrowed b) {
    if (a.tag == b.tag && a.as.integer != b.as.integer) {
        if (a.tag == TAG_USERDATA) return rt_failure();
        if (a.tag == TAG_TABLE &&
            RT_UNLIKELY(rt_may_have(a.as.table, EVENT_EQ) || rt_may_have(b.as.table, EVENT_EQ)))
            return rt_failure();
    }
    return rt_bool(rt_raw_equal(a, b));
}

#endif
