// The evaluator: register code for functions that are compiled at run time.
//
// lualib/eval compiles source, eval_assemble.c turns its lists into a Prototype, and eval_run.c
// runs that as an ordinary function. Registers are the slots of a Frame and always own their
// values; each instruction has a Site. So errors, tracebacks, coroutines and the collector treat
// loaded code just as they treat compiled code.
#ifndef NEAP_EVAL_H
#define NEAP_EVAL_H

#include "access.h"
#include "package.h"
#include "userdata.h"

// What the compiler gives for an operand, and what an Instruction holds for it.
typedef enum {
    OPERAND_N, // a number, unchanged
    OPERAND_R, // a register, or if negative a constant; held as an offset in bytes
    OPERAND_U, // an upvalue, unchanged
    OPERAND_L, // a label; held as the index of an instruction
    OPERAND_F, // a string; held as the index of its FieldCache
    OPERAND_M, // a string; held as the index of its MethodCache
} OperandKind;

// X(name, the kinds of a, b and c, the kind of its site). Below, `a` stands for the value of
// that operand, a[1] for the next register, and "more" for the values that the mode names.
// clang-format off
#define EVAL_OPS(X)                                                                                          \
    X(MOVE, R, R, N, OPERATOR)              /* a = b */                                                      \
    X(BOX, R, N, N, OPERATOR)               /* a = a new cell that holds a */                                \
    X(GET_CELL, R, R, N, OPERATOR)          /* a = what the cell b holds */                                  \
    X(SET_CELL, R, R, N, OPERATOR)          /* the cell a holds b */                                         \
    X(GET_UPVALUE, R, U, N, OPERATOR)       /* a = b */                                                      \
    X(SET_UPVALUE, U, R, N, OPERATOR)       /* a = b */                                                      \
    X(CLOSURE, R, R, N, OPERATOR)           /* a = a closure of the prototype b; its captures follow */      \
    X(CAPTURE_LOCAL, R, N, N, OPERATOR)     /* the cell a is the next upvalue */                             \
    X(CAPTURE_UPVALUE, U, N, N, OPERATOR)   /* likewise */                                                   \
    X(GET, R, R, R, OPERATOR)               /* a = b[c] */                                                   \
    X(GET_FIELD, R, R, F, OPERATOR)         /* a = b.c */                                                    \
    X(GET_UPVALUE_FIELD, R, U, F, OPERATOR) /* a = b.c */                                                    \
    X(METHOD, R, R, M, OPERATOR)            /* a, a[1] = b.c, b */                                           \
    X(SET, R, R, R, OPERATOR)               /* a[b] = c */                                                   \
    X(SET_FIELD, R, R, F, OPERATOR)         /* a.c = b */                                                    \
    X(NEW_TABLE, R, N, N, OPERATOR)         /* a = {}, with room for b keys and c items */                   \
    X(INIT, R, R, R, OPERATOR)              /* SET in a constructor */                                       \
    X(INIT_FIELD, R, R, F, OPERATOR)        /* SET_FIELD in a constructor */                                 \
    X(ITEMS, R, N, N, OPERATOR)             /* the items of a, from c on, are a[1] to a[b], and more */      \
    X(ADD, R, R, R, OPERATOR)               /* a = b + c, and so on */                                       \
    X(SUB, R, R, R, OPERATOR)                                                                                \
    X(MUL, R, R, R, OPERATOR)                                                                                \
    X(DIV, R, R, R, OPERATOR)                                                                                \
    X(IDIV, R, R, R, OPERATOR)                                                                               \
    X(MOD, R, R, R, OPERATOR)                                                                                \
    X(POW, R, R, R, OPERATOR)                                                                                \
    X(BAND, R, R, R, OPERATOR)                                                                               \
    X(BOR, R, R, R, OPERATOR)                                                                                \
    X(BXOR, R, R, R, OPERATOR)                                                                               \
    X(SHL, R, R, R, OPERATOR)                                                                                \
    X(SHR, R, R, R, OPERATOR)                                                                                \
    X(UNM, R, R, N, OPERATOR)               /* a = -b, and so on */                                          \
    X(BNOT, R, R, N, OPERATOR)                                                                               \
    X(NOT, R, R, N, OPERATOR)                                                                                \
    X(LEN, R, R, N, OPERATOR)                                                                                \
    X(CONCAT, R, R, N, OPERATOR)            /* a = the c registers from b on, joined */                      \
    X(JUMP, L, N, N, OPERATOR)              /* go forward to a */                                            \
    X(LOOP, L, R, N, SAFEPOINT)             /* go back to a; registers from b on are dead */                 \
    X(TEST, L, R, N, OPERATOR)              /* go to a if the truth of b is as the mode says */              \
    X(EQ, L, R, R, OPERATOR)                /* likewise for b == c, and so on */                             \
    X(LT, L, R, R, OPERATOR)                                                                                 \
    X(LE, L, R, R, OPERATOR)                                                                                 \
    X(FOR_PREPARE, L, R, N, OPERATOR)       /* start `for b[3] = b, b[1], b[2]`, or go to a */               \
    X(FOR_STEP, L, R, N, SAFEPOINT)         /* go back to a if that loop goes on */                          \
    X(ITERATE_PREPARE, R, N, N, OPERATOR)   /* notice `next` in the loop state a, a[1], a[2] */              \
    X(ITERATE, L, R, N, CALL)               /* c values from b[4] on = b(b[1], b[2]); at nil go to a */      \
    X(CALL, R, N, N, CALL)                  /* c values from a on = a(a[1] to a[b], more) */                 \
    X(TAIL_CALL, R, N, N, TAIL_CALL)        /* return a(a[1] to a[b], more) */                               \
    X(RETURN, R, N, N, OPERATOR)            /* return b values from a on, and more */                        \
    X(RETURN_ONE, R, N, N, OPERATOR)        /* return a */                                                   \
    X(VARARG, R, N, N, OPERATOR)            /* b values from a on = ... */                                   \
    X(MARK_CLOSE, R, N, N, OPERATOR)        /* a is to be closed */                                          \
    X(CLOSE, R, N, N, OPERATOR)             /* close a */
// clang-format on

#define EVAL_OP_ENUMERATOR(name, a, b, c, site) OP_##name,
typedef enum { EVAL_OPS(EVAL_OP_ENUMERATOR) } Op;

#define EVAL_ALL_RESULTS (-1) // as the c of CALL: `a` takes the Results as they are

// Zero is the opposite of the first, and says that there are no more values.
typedef enum {
    MODE_IF_TRUE = 1,
    MODE_RESULTS, // the next register holds Results
    MODE_VARARGS,
} Mode;

// The compiler gives each instruction as six words: op + (mode << 8) + (line << 16), a, b, c,
// and two names of operands. A name may be false, and the first may be a list of names.
#define EVAL_WORDS 6

typedef struct Instruction {
    uint8_t op, mode;
    int32_t a, b, c;
} Instruction;

// The bytes of a userdata whose values are the constants, last first, so that constant -1,
// which is nil, lies just before `constants`. Each closure has the userdata as a capture after
// its upvalues, and the functions inside are among the constants.
typedef struct Prototype {
    FunctionInfo info;
    const FunctionInfo *functions[1];
    CodeMap map;
    const Instruction *code;
    const Value *constants;
    FieldCache *fields;
    MethodCache *methods;
    uint32_t method_count;
    int32_t register_count;
} Prototype;

extern const Closure rt_builtin_host_assemble;

// The compiler's `ops` and `modes`.
RT_RUNS_LUA void rt_export_ops(Table *ops, Table *modes);

// The Thunk of every loaded function.
Results rt_run_prototype(Closure *self, int count, const Value *args);

// What a frame, which may be NULL, is in the middle of; NULL unless it is a loaded function's.
RT_INLINE const Instruction *rt_running_instruction(const Frame *frame) {
    if (frame == NULL || frame->map == NULL || !frame->map->records_closure ||
        frame->map->functions[0]->code != rt_run_prototype)
        return NULL;
    return &((const Prototype *)frame->closure->info)->code[frame->site];
}

// A closure can have UINT8_MAX captures, so one with that many upvalues cannot hold its
// prototype, which the registry keeps instead.
RT_INLINE bool rt_holds_prototype(const FunctionInfo *info) { return info->capture_count < UINT8_MAX; }

// The caller fills in the upvalues.
RT_INLINE Closure *rt_instantiate(Userdata *prototype) {
    const FunctionInfo *info = prototype->bytes;
    Closure *closure = rt_new_closure(info, rt_run_prototype, info->capture_count + rt_holds_prototype(info));
    if (rt_holds_prototype(info))
        rt_put(&rt_captures(closure)[info->capture_count], rt_retain(rt_userdata(prototype)));
    return closure;
}

#endif
