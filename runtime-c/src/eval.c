// Starts the evaluator's compiler, and gives it what lualib/eval/compiler.lua lists.
#include "eval.h"

#include "control.h"
#include "levels.h"
#include "libraries.h"

// A cache needs a key that is a constant, and constants are never freed. So loaded code may
// make only so many; after that it reads new names without a cache.
#define MAX_NEW_CONSTANTS 16384

typedef struct EvaluatorState {
    Evaluator evaluator;
    Userdata *owner; // its value is a compiler that is not running, or nil
    int new_constants;
} EvaluatorState;

RT_BUILTIN(host, is_field_name) {
    EvaluatorState *state = (EvaluatorState *)rt->evaluator;
    String *key = rt_check_string(args, 1);
    if (!rt_is_short(key)) return rt_bool(false);
    if (key->header.extra & STRING_CONSTANT) return rt_bool(true);
    if (state->new_constants == MAX_NEW_CONSTANTS) return rt_bool(false);
    state->new_constants++;
    rt_constant_bytes(key->bytes, key->length);
    return rt_bool(true);
}

RT_BUILTIN(host, short_source) {
    char text[RT_SHORT_SOURCE_SIZE];
    rt_short_source(text, rt_check_string(args, 1)->bytes);
    return rt_c_text_value(text);
}

static const LibraryEntry primitives[] = {
    RT_ENTRY(host, short_source), RT_ENTRY(host, is_field_name), RT_ENTRY(host, assemble), {NULL, NULL}};

// Leaves other values on the value stack.
static Owned new_compiler(void) {
    Table *tables[3];
    for (int i = 0; i < 3; i++) tables[i] = rt_hold(rt_table(rt_new_sized_table(0, 0))).as.table;
    rt_set_functions(tables[0], primitives);
    rt_export_ops(tables[1], tables[2]);
    rt_raw_set_name(tables[0], "ops", rt_table(tables[1]));
    rt_raw_set_name(tables[0], "modes", rt_table(tables[2]));
    Value host = rt_table(tables[0]);
    return rt_first(rt_call(rt_hold(rt_new_chunk(rt_bundled_module("neap:eval"))), 1, &host));
}

// A finalizer may load code while the compiler is running, and then gets another.
static Owned compile(String *source, String *chunk_name) {
    Value *idle = ((EvaluatorState *)rt->evaluator)->owner->values;
    HoldMark mark = rt_hold_mark();
    Value compiler = rt_hold(idle->tag != TAG_NIL ? rt_retain(*idle) : new_compiler());
    rt_replace(idle, rt_nil());
    Value result = rt_first(rt_call(compiler, 2, (Value[2]){rt_string(source), rt_string(chunk_name)}));
    rt_replace(idle, rt_retain(compiler));
    rt_drop_to(mark);
    if (result.tag != TAG_USERDATA) return result;
    Closure *chunk = rt_instantiate(result.as.userdata);
    rt_put(rt_captures(chunk), rt_cell(rt_new_cell(rt_retain(rt_table(rt->globals)))));
    rt_release(result);
    return rt_function(chunk);
}

// A loaded function keeps all its registers while it calls, where PUC Lua keeps only those below the callee.
static size_t loaded_slots(const Frame *frame) {
    const Instruction *in = rt_running_instruction(frame);
    return in == NULL ? 0 : 1 + (in->op == OP_CALL ? (size_t)in->a / sizeof(Value) : 0);
}

void rt_feature_eval(void) {
    rt->control->stacks.loaded_slots = loaded_slots;
    Userdata *owner = rt_new_library_state("neap.evaluator", sizeof(EvaluatorState), 1);
    EvaluatorState *state = owner->bytes;
    *state = (EvaluatorState){.evaluator = {compile}, .owner = owner};
    rt->evaluator = &state->evaluator;
}
