// Runs the instructions of eval.h.
#include "eval_steps.h"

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
