// What differs between C compilers and builds.
//
// Each hint has a plain C form for a compiler such as tcc, which changes only speed. Code that depends on the
// processor is here and in context.c and stack_memory.c.
#ifndef NEAP_PLATFORM_H
#define NEAP_PLATFORM_H

#include <stddef.h>

#if defined(__GNUC__) && !defined(__TINYC__)
// Plain __builtin_expect means 90%, which lets rare calls decide what stays in registers.
#define RT_LIKELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.995)
#define RT_UNLIKELY(condition) __builtin_expect_with_probability(!!(condition), 0, 0.995)
#define RT_OFTEN(condition) __builtin_expect(!!(condition), 1)
#define RT_PURE __attribute__((pure))
#define RT_INLINE static inline __attribute__((always_inline))
#define RT_NOINLINE __attribute__((noinline))
#define RT_COLD __attribute__((cold))
#define RT_NORETURN __attribute__((noreturn))
#define RT_UNUSED __attribute__((unused))
#define RT_COPY __builtin_memcpy
#define RT_UNREACHABLE() __builtin_unreachable()
#else
#define RT_LIKELY(condition) (condition)
#define RT_UNLIKELY(condition) (condition)
#define RT_INLINE static inline
#define RT_OFTEN(condition) (condition)
#define RT_PURE
#define RT_NOINLINE
#define RT_COLD
#define RT_NORETURN
#define RT_UNUSED
#define RT_COPY memcpy
#define RT_UNREACHABLE() for (;;)
void *memcpy(void *to, const void *from, size_t size);
#endif

// After a label: what follows is rare, so it is compiled for size.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__TINYC__)
#define RT_COLD_LABEL __attribute__((cold))
#else
#define RT_COLD_LABEL
#endif

// Whether to switch stacks with Neap's own assembly. -DRT_PORTABLE says not to.
#if defined(__GNUC__) && !defined(__TINYC__) && !defined(RT_PORTABLE) && !defined(_WIN32) &&                 \
    (defined(__x86_64__) || defined(__aarch64__))
#define RT_HAS_ASSEMBLY 1
#endif

#if defined(__SANITIZE_ADDRESS__)
#define RT_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define RT_ADDRESS_SANITIZER 1
#endif
#endif

// Stores an address near the top of the stack in a uintptr_t variable.
#if defined(RT_HAS_ASSEMBLY) && defined(__x86_64__)
#define RT_READ_STACK_POINTER(variable) __asm__("movq %%rsp, %0" : "=r"(variable))
#elif defined(RT_HAS_ASSEMBLY)
#define RT_READ_STACK_POINTER(variable) __asm__("mov %0, sp" : "=r"(variable))
#else
#define RT_READ_STACK_POINTER(variable) ((variable) = (uintptr_t) & (variable))
#endif

// An invariant, tested in a checked build by the function that could break it.
#ifdef RT_CHECKED
#include <assert.h>
#define RT_ASSERT assert
#else
#define RT_ASSERT(condition) ((void)0)
#endif

// The effects of a primitive, each including those before it. They mean nothing
// to a C compiler; the generator of the compiler's table of primitives defines
// them as attributes and reads them.
#ifndef RT_WRITES
#define RT_ALLOCATES // may allocate, so a loop around it needs a safepoint
#define RT_STORES    // may change objects, but drops no reference
#define RT_WRITES    // may drop references, which ends borrows from the heap
#define RT_RUNS_LUA  // may also raise, yield or run Lua code, so the caller's frame must be current
#endif

#endif
