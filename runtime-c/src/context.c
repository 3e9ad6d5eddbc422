// See context.h. There is assembly for x86-64 and AArch64; elsewhere new stacks are
// entered with makecontext, and old ones with _longjmp.

// A fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "context.h"

#ifdef __APPLE__
#define ASSEMBLY_FUNCTION(name)                                                                              \
    ".text\n.p2align 4\n.globl _" #name "\n.private_extern _" #name "\n_" #name ":\n"
#define ASSEMBLY_END ""
#else
#define ASSEMBLY_FUNCTION(name)                                                                              \
    ".pushsection .text\n.p2align 4\n.globl " #name "\n.hidden " #name "\n.type " #name                      \
    ", %function\n" #name ":\n"
#define ASSEMBLY_END ".popsection\n"
#endif

_Static_assert(offsetof(Closure, code) == 8, "rt_call_on_stack reads it there");

// clang-format off
#if defined(RT_HAS_ASSEMBLY) && defined(__x86_64__)

// The value is in rdi and rsi; then come rdx (save), rcx (stack or target) and r8 (function).
#define SAVE_CALLER                                                                                          \
    "pushq %rbp\n pushq %rbx\n pushq %r12\n pushq %r13\n pushq %r14\n pushq %r15\n movq %rsp, (%rdx)\n"

__asm__(ASSEMBLY_FUNCTION(rt_context_call)
        SAVE_CALLER
        "movq %rsp, %rbx\n"
        "testq %rcx, %rcx\n"
        "jnz 1f\n"
        "leaq -8(%rsp), %rcx\n"
        "1: movq %rcx, %rsp\n"
        "call *%r8\n"
        "leaq 32(%rbx), %rsp\n" // `run` kept r12 to r15
        "popq %rbx\n popq %rbp\n"
        "ret\n"
        ASSEMBLY_END);

__asm__(ASSEMBLY_FUNCTION(rt_call_on_stack)
        "pushq %rbp\n movq %rsp, %rbp\n movq %rcx, %rsp\n"
        "call *8(%rdi)\n"
        "leave\n ret\n"
        ASSEMBLY_END);

// It ends in a jump, which the processor learns to predict. A return is always
// predicted to go back to the stack that was just left.
__asm__(ASSEMBLY_FUNCTION(rt_context_switch)
        SAVE_CALLER
        "movq %rcx, %rsp\n"
        "popq %r15\n popq %r14\n popq %r13\n popq %r12\n popq %rbx\n popq %rbp\n"
        "testq %r8, %r8\n"
        "jnz 1f\n"
        "movq %rdi, %rax\n"
        "movq %rsi, %rdx\n"
        "popq %rcx\n"
        "notrack jmp *%rcx\n"
        "1: jmp *%r8\n"
        ASSEMBLY_END);

#elif defined(RT_HAS_ASSEMBLY)

// The value is in x0 and x1; then come x2 (save), x3 (stack or target) and x4 (function).
#define EACH_SAVED_PAIR(op)                                                                                  \
    op " x19, x20, [sp, #0]\n"  op " x21, x22, [sp, #16]\n" op " x23, x24, [sp, #32]\n"                      \
    op " x25, x26, [sp, #48]\n" op " x27, x28, [sp, #64]\n" op " x29, x30, [sp, #80]\n"                      \
    op " d8, d9, [sp, #96]\n"   op " d10, d11, [sp, #112]\n"                                                 \
    op " d12, d13, [sp, #128]\n" op " d14, d15, [sp, #144]\n"
#define SAVE_CALLER "sub sp, sp, #160\n" EACH_SAVED_PAIR("stp") "mov x9, sp\n str x9, [x2]\n"

__asm__(ASSEMBLY_FUNCTION(rt_context_call)
        SAVE_CALLER
        "mov x19, x9\n"
        "cbz x3, 1f\n"
        "mov sp, x3\n"
        "1: blr x4\n"
        "mov sp, x19\n"
        "ldr x19, [sp, #0]\n" // `run` kept the other registers
        "ldr x30, [sp, #88]\n"
        "add sp, sp, #160\n"
        "ret\n"
        ASSEMBLY_END);

__asm__(ASSEMBLY_FUNCTION(rt_call_on_stack)
        "stp x29, x30, [sp, #-16]!\n mov x29, sp\n mov sp, x3\n"
        "ldr x4, [x0, #8]\n blr x4\n"
        "mov sp, x29\n ldp x29, x30, [sp], #16\n ret\n"
        ASSEMBLY_END);

__asm__(ASSEMBLY_FUNCTION(rt_context_switch)
        SAVE_CALLER
        "mov sp, x3\n"
        EACH_SAVED_PAIR("ldp")
        "add sp, sp, #160\n"
        "cbnz x4, 1f\n"
        "ret\n"
        "1: mov x16, x4\n"
        "br x16\n"
        ASSEMBLY_END);
// clang-format on

#else

#include <setjmp.h>
#include <ucontext.h>

// What a Context points to: where to go on, and what to do there.
typedef struct Place {
    jmp_buf registers;
    volatile Value value;
    volatile Continuation then;
} Place;

static RT_NORETURN void go_to(Place *place, Value value, Continuation then) {
    place->value = value;
    place->then = then;
    _longjmp(place->registers, 1);
}

static Value arrive(Place *place) {
    Value value = rt_tagged(place->value.tag, place->value.as.integer);
    return place->then ? place->then(value) : value;
}

// makecontext passes only ints, so the pointer comes in two halves.
static void start(unsigned high, unsigned low) {
    Place *caller = (Place *)(uintptr_t)((uint64_t)high << 32 | low);
    go_to(caller, arrive(caller), NULL);
}

static RT_NOINLINE void enter_stack(Place *caller, char *stack_top) {
    ucontext_t fresh;
    uint64_t address = (uintptr_t)caller;
    getcontext(&fresh);
    fresh.uc_link = NULL;
    fresh.uc_stack.ss_size = RT_STACK_GRAIN;
    fresh.uc_stack.ss_sp = stack_top - RT_STACK_GRAIN;
    makecontext(&fresh, (void (*)(void))start, 2, (unsigned)(address >> 32), (unsigned)address);
    setcontext(&fresh);
}

Value rt_context_call(Value value, Context *save, void *stack_top, Continuation run) {
    Place place;
    place.value = value;
    place.then = run;
    *save = &place;
    if (_setjmp(place.registers) == 0 && stack_top) enter_stack(&place, stack_top);
    return arrive(&place);
}

Results rt_call_on_stack(Closure *self, int count, const Value *args, void *stack_top) {
    Context unused;
    return rt_context_call(rt_pointer(TAG_LIGHT_USERDATA, &(ThunkCall){self, count, args}), &unused,
                           stack_top, rt_call_thunk);
}

Value rt_context_switch(Value value, Context *save, Context target, Continuation then) {
    Place place;
    *save = &place;
    if (_setjmp(place.registers) == 0) go_to(target, value, then);
    return arrive(&place);
}

#endif
