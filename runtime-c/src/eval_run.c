// Runs the instructions of eval.h.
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

RT_INLINE Results execute(const Activation *run, Frame *frame, Closure *self) {
    const Prototype *prototype = (const Prototype *)self->info;
    const Instruction *code = prototype->code;
    for (uint32_t next = 0;;) {
        const Instruction *in = &code[next];
        frame->site = next++;
        switch ((Op)in->op) {
        case OP_MOVE: store(run, in->a, rt_retain(value(run, in->b))); break;
        case OP_BOX: rt_put(place(run, in->a), rt_cell(rt_new_cell(rt_load(place(run, in->a))))); break;
        case OP_GET_CELL: store(run, in->a, rt_retain(rt_load(&place(run, in->b)->as.cell->value))); break;
        case OP_SET_CELL: rt_replace(&place(run, in->a)->as.cell->value, rt_retain(value(run, in->b))); break;
        case OP_GET_UPVALUE: store(run, in->a, rt_retain(rt_load(upvalue(self, in->b)))); break;
        case OP_SET_UPVALUE: rt_replace(upvalue(self, in->a), rt_retain(value(run, in->b))); break;
        case OP_CLOSURE: next += make_closure(run, in, self); break;
        case OP_CAPTURE_LOCAL:
        case OP_CAPTURE_UPVALUE: break;
        case OP_GET: store(run, in->a, get(value(run, in->b), value(run, in->c))); break;
        case OP_GET_FIELD: store(run, in->a, get_field(value(run, in->b), &prototype->fields[in->c])); break;
        case OP_GET_UPVALUE_FIELD:
            store(run, in->a, get_field(rt_load(upvalue(self, in->b)), &prototype->fields[in->c]));
            break;
        case OP_METHOD: get_method(place(run, in->a), value(run, in->b), &prototype->methods[in->c]); break;
        case OP_SET: set(value(run, in->a), value(run, in->b), value(run, in->c)); break;
        case OP_SET_FIELD:
            set_field(value(run, in->a), &prototype->fields[in->c], value(run, in->b), false);
            break;
        case OP_NEW_TABLE: store(run, in->a, rt_table(rt_new_sized_table(in->b, in->c))); break;
        case OP_INIT: rt_init_field(place(run, in->a)->as.table, value(run, in->b), value(run, in->c)); break;
        case OP_INIT_FIELD:
            set_field(*place(run, in->a), &prototype->fields[in->c], value(run, in->b), true);
            break;
        case OP_ITEMS: add_items(run, in); break;
        case OP_ADD: arithmetic(run, in, rt_int_add, rt_float_add, rt_add); break;
        case OP_SUB: arithmetic(run, in, rt_int_sub, rt_float_sub, rt_sub); break;
        case OP_MUL: arithmetic(run, in, rt_int_mul, rt_float_mul, rt_mul); break;
        case OP_DIV: arithmetic(run, in, NULL, rt_float_div, rt_div); break;
        case OP_IDIV: arithmetic(run, in, rt_int_idiv, NULL, rt_idiv); break;
        case OP_MOD: arithmetic(run, in, rt_int_mod, NULL, rt_mod); break;
        case OP_POW: arithmetic(run, in, NULL, NULL, rt_pow); break;
        case OP_BAND: arithmetic(run, in, rt_int_band, NULL, rt_band); break;
        case OP_BOR: arithmetic(run, in, rt_int_bor, NULL, rt_bor); break;
        case OP_BXOR: arithmetic(run, in, rt_int_bxor, NULL, rt_bxor); break;
        case OP_SHL: arithmetic(run, in, rt_int_shl, NULL, rt_shl); break;
        case OP_SHR: arithmetic(run, in, rt_int_shr, NULL, rt_shr); break;
        case OP_UNM: store(run, in->a, rt_unm(value(run, in->b))); break;
        case OP_BNOT: store(run, in->a, rt_bnot(value(run, in->b))); break;
        case OP_NOT: store(run, in->a, rt_bool(!rt_is_truthy(value(run, in->b)))); break;
        case OP_LEN: store(run, in->a, rt_len(value(run, in->b))); break;
        case OP_CONCAT: store(run, in->a, rt_concat(in->c, place(run, in->b))); break;
        case OP_LOOP: safepoint(run, place(run, in->b)); goto jump;
        case OP_JUMP:
        jump:
            next = (uint32_t)in->a;
            break;
        case OP_TEST:
            if (rt_is_truthy(value(run, in->b)) == in->mode) goto jump;
            break;
        case OP_EQ:
            if (equal(value(run, in->b), value(run, in->c)) == in->mode) goto jump;
            break;
        case OP_LT:
            if (less(value(run, in->b), value(run, in->c), false) == in->mode) goto jump;
            break;
        case OP_LE:
            if (less(value(run, in->b), value(run, in->c), true) == in->mode) goto jump;
            break;
        case OP_FOR_PREPARE:
            if (!prepare_loop(place(run, in->b))) goto jump;
            break;
        case OP_FOR_STEP:
            if (!step_loop(place(run, in->b))) break;
            safepoint(run, place(run, in->b) + 4);
            goto jump;
        case OP_ITERATE_PREPARE: prepare_iteration(place(run, in->a)); break;
        case OP_ITERATE:
            if (!iterate(place(run, in->b), in->c)) goto jump;
            break;
        case OP_CALL: take(place(run, in->a), in->c, call(run, in, false)); break;
        case OP_TAIL_CALL: return call(run, in, true);
        case OP_RETURN: {
            Span rest = more(run, in->mode, place(run, in->a) + in->b);
            return rt_results(in->b, place(run, in->a), rest.count, rest.items);
        }
        case OP_RETURN_ONE: return rt_retain(value(run, in->a));
        case OP_VARARG: copy_padded(place(run, in->a), in->b, run->varargs, run->vararg_count); break;
        case OP_MARK_CLOSE: rt_mark_close(*place(run, in->a)); break;
        case OP_CLOSE: rt_close(*place(run, in->a)); break;
        }
    }
}

// Returns the arguments, writable, if they are registers that loaded code filled for this very
// call, made directly or through pcall. Nothing reads those again, so the callee may empty them.
RT_INLINE Value *spent_arguments(const Closure *callee, const Value *args) {
    Frame *frame = rt->frame;
    if (rt_is_pcall_frame(frame)) {
        callee = frame->closure;
        frame = frame->caller;
    }
    const Instruction *in = rt_running_instruction(frame);
    if (in == NULL || (in->op != OP_CALL && in->op != OP_TAIL_CALL)) return NULL;
    Value *called = (Value *)((char *)rt_frame_slots(frame) + in->a);
    uintptr_t index = ((uintptr_t)args - (uintptr_t)(called + 1)) / sizeof(Value);
    bool is_spent = index <= (uintptr_t)in->b && rt_is_function(*called) && called->as.closure == callee;
    return is_spent ? called + 1 + index : NULL;
}

// The unit in which a frame and its registers are set aside.
typedef union FramePart {
    Frame frame;
    Value registers[2];
} FramePart;

Results rt_run_prototype(Closure *self, int count, const Value *args) {
    const Prototype *prototype = (const Prototype *)self->info;
    size_t part_count = 1 + ((size_t)prototype->register_count + 1) / 2;
    if (RT_UNLIKELY(rt_stack_is_low(part_count * sizeof(FramePart))))
        return rt_call_with_stack(part_count * sizeof(FramePart), self, count, args);
    FramePart parts[part_count];
    Frame *frame = &parts[0].frame;
    Value *registers = rt_frame_slots(frame), *end = registers + prototype->register_count, *slot = registers;
    int named = count < prototype->info.parameter_count ? count : prototype->info.parameter_count;
    Value *spent = named > 0 ? spent_arguments(self, args) : NULL;
    for (int i = 0; i < named; i++) {
        Value argument = rt_load(args++);
        rt_put(slot++, spent != NULL ? argument : rt_retain(argument));
        if (spent != NULL) rt_put(spent++, rt_nil());
    }
    while (slot < end) rt_put(slot++, rt_nil());
    frame->closure = self;
    rt_enter(frame, &prototype->map);
    Results results =
        execute(&(Activation){registers, end, prototype->constants, args, count - named}, frame, self);
    rt_leave(frame);
    for (slot = registers; slot < end; slot++) rt_release(rt_load(slot));
    return results;
}
