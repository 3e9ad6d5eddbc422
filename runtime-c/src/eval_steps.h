// What the evaluator's instructions do, for the loop of eval_run.c alone.
//
// Each register owns its value, so a store releases the one before, and an operand stays alive while an
// operation on it raises or runs Lua code. The loop has set the frame's site before any of this runs.
#ifndef NEAP_EVAL_STEPS_H
#define NEAP_EVAL_STEPS_H

#include "arithmetic.h"
#include "builtin.h"
#include "eval.h"
#include "operators.h"

// A call in progress. Only inline functions see it, so that it stays in the processor's registers.
typedef struct Activation {
    Value *registers, *end;
    const Value *constants;
    const Value *varargs; // the caller keeps them alive
    int vararg_count;
} Activation;

typedef struct Span {
    const Value *items;
    int count;
} Span;

RT_INLINE Value *place(const Activation *run, int32_t offset) {
    return (Value *)((char *)run->registers + offset);
}

RT_INLINE Borrowed value(const Activation *run, int32_t offset) {
    return rt_load((const Value *)((const char *)(offset < 0 ? run->constants : run->registers) + offset));
}

RT_INLINE void store(const Activation *run, int32_t offset, Owned result) {
    rt_replace(place(run, offset), result);
}

RT_INLINE Value *upvalue(Closure *self, int32_t index) { return &rt_captures(self)[index].as.cell->value; }

// Dead registers are cleared before a collection can happen, so that they keep nothing alive.
RT_INLINE void clear(Value *from, const Value *end) {
    for (; from < end; from++)
        if (rt_is_counted(*from)) rt_replace(from, rt_nil());
}

// The values that an instruction's mode adds to those in the registers before `next`.
RT_INLINE Span more(const Activation *run, Mode mode, const Value *next) {
    if (mode == MODE_RESULTS) return (Span){rt_results_items(next), rt_results_count(next)};
    return (Span){run->varargs, mode == MODE_VARARGS ? run->vararg_count : 0};
}

static RT_NOINLINE void take_several(Value *first, int count, Results results) {
    results = rt_settle(results);
    clear(first, first + count);
    rt_take(results, count, first);
}

RT_INLINE void take(Value *first, int count, Results results) {
    if (count == 1)
        rt_replace(first, rt_first(results));
    else if (count == 0)
        rt_discard(results);
    else if (count == EVAL_ALL_RESULTS)
        rt_replace(first, rt_settle(results));
    else
        take_several(first, count, results);
}

RT_INLINE Results call(const Activation *run, const Instruction *in, bool is_tail) {
    Value *callee = place(run, in->a), *next = callee + 1 + in->b;
    clear(next + (in->mode == MODE_RESULTS), run->end);
    if (is_tail) clear(run->registers, callee);
    if (RT_LIKELY(in->mode == 0))
        return is_tail ? rt_tail_call(*callee, in->b, callee + 1) : rt_invoke(*callee, in->b, callee + 1);
    Span rest = more(run, in->mode, next);
    return (is_tail ? rt_tail_call_spread : rt_invoke_spread)(*callee, in->b, callee + 1, rest.count,
                                                              rest.items);
}

RT_INLINE Owned get(Borrowed object, Borrowed key) {
    Value found = RT_LIKELY(object.tag == TAG_TABLE) ? rt_try_get(object.as.table, key) : rt_failure();
    return RT_LIKELY(found.tag != TAG_FAILURE) ? rt_retain(found) : rt_get(object, key);
}

// The object may be borrowed from a cell, which a metamethod could change.
static RT_NOINLINE Owned get_field_slowly(Borrowed object, FieldCache *cache) {
    Value found = rt_get_field(rt_hold(rt_retain(object)), cache);
    rt_release(rt_unhold());
    return found;
}

RT_INLINE Owned get_field(Borrowed object, FieldCache *cache) {
    Value found =
        RT_LIKELY(object.tag == TAG_TABLE) ? rt_try_get_field(object.as.table, cache) : rt_failure();
    return RT_LIKELY(found.tag != TAG_FAILURE) ? rt_retain(found) : get_field_slowly(object, cache);
}

RT_INLINE void get_method(Value *target, Borrowed object, MethodCache *cache) {
    Value method = rt_try_get_method(object, cache);
    method = RT_LIKELY(method.tag != TAG_FAILURE) ? rt_retain(method) : rt_get_method(object, cache);
    rt_replace(target + 1, rt_retain(object));
    rt_replace(target, method);
}

RT_INLINE void set(Borrowed object, Borrowed key, Borrowed item) {
    if (object.tag != TAG_TABLE || key.tag != TAG_INT ||
        !rt_try_set_int(object.as.table, key.as.integer, item))
        rt_set(object, key, item);
}

RT_INLINE void set_field(Borrowed object, FieldCache *cache, Borrowed item, bool is_constructor) {
    if (RT_LIKELY(object.tag == TAG_TABLE && !(is_constructor && item.tag == TAG_NIL)) &&
        RT_LIKELY(rt_try_set_field(object.as.table, cache, item)))
        return;
    if (is_constructor)
        rt_init_field(object.as.table, rt_string(cache->key), item);
    else
        rt_set_field(object, cache, item);
}

RT_INLINE void add_items(const Activation *run, const Instruction *in) {
    Value *table = place(run, in->a);
    rt_init_items(table->as.table, in->c, in->b, table + 1);
    Span rest = more(run, in->mode, table + 1 + in->b);
    if (rest.count > 0) rt_init_items(table->as.table, (int64_t)in->c + in->b, rest.count, rest.items);
}

// Reads the captures that follow the instruction, and returns how many there were.
RT_INLINE uint32_t make_closure(const Activation *run, const Instruction *in, Closure *self) {
    Closure *closure = rt_instantiate(value(run, in->b).as.userdata);
    uint32_t count = closure->info->capture_count;
    for (uint32_t i = 0; i < count; i++) {
        const Instruction *capture = in + 1 + i;
        Value *cell =
            capture->op == OP_CAPTURE_LOCAL ? place(run, capture->a) : &rt_captures(self)[capture->a];
        rt_put(&rt_captures(closure)[i], rt_retain(rt_load(cell)));
    }
    store(run, in->a, rt_function(closure));
    return count;
}

// `on_ints` or `on_floats` may be NULL, which leaves those operands to `general`.
RT_INLINE void arithmetic(const Activation *run, const Instruction *in, int64_t (*on_ints)(int64_t, int64_t),
                          double (*on_floats)(double, double), Owned (*general)(Borrowed, Borrowed)) {
    Value b = value(run, in->b), c = value(run, in->c);
    bool divides = in->op == OP_IDIV || in->op == OP_MOD;
    if (on_ints != NULL && rt_both_int(b, c) && !(divides && c.as.integer == 0))
        store(run, in->a, rt_int(on_ints(b.as.integer, c.as.integer)));
    else if (on_floats != NULL && RT_LIKELY(rt_is_number(b) && rt_is_number(c)))
        store(run, in->a, rt_float(on_floats(rt_to_float(b), rt_to_float(c))));
    else
        store(run, in->a, general(b, c));
}

RT_INLINE bool equal(Borrowed b, Borrowed c) {
    Value result = rt_try_eq(b, c);
    return RT_LIKELY(result.tag != TAG_FAILURE) ? result.tag == TAG_TRUE : rt_eq(b, c);
}

RT_INLINE bool less(Borrowed b, Borrowed c, bool or_equal) {
    if (rt_both_int(b, c)) return or_equal ? b.as.integer <= c.as.integer : b.as.integer < c.as.integer;
    if (b.tag == TAG_FLOAT && c.tag == TAG_FLOAT)
        return or_equal ? b.as.number <= c.as.number : b.as.number < c.as.number;
    return or_equal ? rt_le(b, c) : rt_lt(b, c);
}

RT_INLINE void safepoint(const Activation *run, Value *first_dead) {
    if (RT_LIKELY(!rt_safepoint_is_due())) return;
    clear(first_dead, run->end);
    rt_safepoint();
}

static RT_NOINLINE bool prepare_loop(Value *loop) {
    Value numbers[3] = {loop[0], loop[1], loop[2]};
    bool runs = rt_for_prepare(numbers);
    for (int i = 0; i < 4; i++) rt_replace(&loop[i], numbers[i % 3]);
    return runs;
}

RT_INLINE bool step_loop(Value *loop) {
    if (!rt_number_for_continues(loop[0], loop[1], loop[2])) return false;
    if (RT_LIKELY(loop[0].tag == TAG_INT))
        loop[0].as.integer = rt_int_add(loop[0].as.integer, loop[2].as.integer);
    else
        loop[0].as.number += loop[2].as.number;
    rt_replace(&loop[3], rt_load(&loop[0]));
    return true;
}

RT_INLINE bool is_builtin(Borrowed function, const Closure *builtin) {
    return function.tag == TAG_LIGHT_FUNCTION && function.as.closure == builtin;
}

// A loop over `next` has failure as its iterator, and a position as its control value.
RT_INLINE void prepare_iteration(Value *state) {
    if (!is_builtin(state[0], &rt_builtin_base_next) || state[1].tag != TAG_TABLE || state[2].tag != TAG_NIL)
        return;
    rt_put(&state[0], rt_failure());
    rt_put(&state[2], rt_int(0));
}

// There are always registers for two variables.
RT_INLINE bool iterate(Value *state, int count) {
    Value *variables = state + 4, key, item = rt_failure();
    if (state[0].tag == TAG_FAILURE) {
        state[2].as.integer = rt_table_next(state[1].as.table, state[2].as.integer, &key, &item);
        if (state[2].as.integer < 0) return false;
    } else {
        key = rt_int(rt_int_add(state[2].as.integer, 1));
        if (is_builtin(state[0], &rt_builtin_base_ipairs_step) && state[1].tag == TAG_TABLE &&
            state[2].tag == TAG_INT)
            item = rt_try_get_int(state[1].as.table, key.as.integer);
        if (item.tag == TAG_FAILURE) {
            take(variables, count, rt_invoke(state[0], 2, state + 1));
            rt_replace(&state[2], rt_retain(rt_load(variables)));
            return variables->tag != TAG_NIL;
        }
        if (item.tag == TAG_NIL) return false;
        state[2].as = key.as;
    }
    rt_replace(&variables[0], rt_retain(key));
    rt_replace(&variables[1], rt_retain(item));
    for (int i = 2; i < count; i++) rt_replace(&variables[i], rt_nil());
    return true;
}

RT_INLINE void copy_padded(Value *to, int wanted, const Value *values, int count) {
    for (int i = 0; i < wanted; i++)
        rt_replace(&to[i], i < count ? rt_retain(rt_load(&values[i])) : rt_nil());
}

#endif
