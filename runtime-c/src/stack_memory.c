// See stack_memory.h.
#include "stack_memory.h"

#include <stdint.h>
#include <sys/mman.h>

// Valgrind's client requests: a sequence of instructions that does nothing on a real processor.
enum {
    VALGRIND_REGISTER_STACK = 0x1501,
    VALGRIND_FORGET_STACK = 0x1502,
    VALGRIND_MAKE_WRITABLE = 0x4d430001
};

static uintptr_t ask_valgrind(uintptr_t request, uintptr_t first, uintptr_t second) {
    volatile uintptr_t words[6] = {request, first, second, 0, 0, 0};
#if defined(RT_HAS_ASSEMBLY) && defined(__x86_64__)
    uintptr_t answer = 0;
    __asm__ volatile(
        "rolq $3, %%rdi\n rolq $13, %%rdi\n rolq $61, %%rdi\n rolq $51, %%rdi\n xchgq %%rbx, %%rbx"
        : "+d"(answer)
        : "a"(words)
        : "cc", "memory");
    return answer;
#elif defined(RT_HAS_ASSEMBLY)
    register uintptr_t answer __asm__("x3") = 0;
    register volatile uintptr_t *arguments __asm__("x4") = words;
    __asm__ volatile("ror x12, x12, #3\n ror x12, x12, #13\n ror x12, x12, #51\n ror x12, x12, #61\n"
                     "orr x10, x10, x10"
                     : "+r"(answer)
                     : "r"(arguments)
                     : "cc", "memory");
    return answer;
#else
    return words[3];
#endif
}

bool rt_map_stack(StackMemory *memory, size_t size) {
    char *guard = mmap(NULL, RT_STACK_GRAIN + size, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (guard == MAP_FAILED) return false;
    char *bottom = guard + RT_STACK_GRAIN;
    if (mprotect(bottom, size, PROT_READ | PROT_WRITE) != 0) {
        munmap(guard, RT_STACK_GRAIN + size);
        return false;
    }
    memory->bottom = bottom;
    memory->size = size;
    memory->valgrind_id =
        (unsigned)ask_valgrind(VALGRIND_REGISTER_STACK, (uintptr_t)bottom, (uintptr_t)bottom + size);
    return true;
}

void rt_unmap_stack(StackMemory memory) {
    ask_valgrind(VALGRIND_FORGET_STACK, memory.valgrind_id, 0);
    rt_note_stack_unframed(memory.bottom, memory.size);
    munmap(memory.bottom - RT_STACK_GRAIN, RT_STACK_GRAIN + memory.size);
}

void rt_note_stack_overwrite(const StackMemory *memory, void *start, size_t size) {
    enum { RED_ZONE = 128 }; // below the stack pointer, where a function may write at once
    if (memory->valgrind_id != 0)
        ask_valgrind(VALGRIND_MAKE_WRITABLE, (uintptr_t)start - RED_ZONE, size + RED_ZONE);
}

#ifdef RT_ADDRESS_SANITIZER

void __asan_unpoison_memory_region(void const volatile *start, size_t size);
void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t size);
void __sanitizer_finish_switch_fiber(void *fake_stack, const void **old_bottom, size_t *old_size);

// Frames must be on the stack that they seem to be on, to be copied with it.
const char *__asan_default_options(void) {
    return "detect_stack_use_after_return=0:allocator_may_return_null=1";
}

void rt_note_stack_unframed(void *start, size_t size) { __asan_unpoison_memory_region(start, size); }

void rt_note_stack_change(const StackMemory *memory) {
    static _Thread_local StackMemory own;
    const StackMemory *target = memory ? memory : &own;
    if (!target->bottom) return;
    void *fake_stack;
    const void *old_bottom;
    size_t old_size;
    __sanitizer_start_switch_fiber(&fake_stack, target->bottom, target->size);
    __sanitizer_finish_switch_fiber(fake_stack, &old_bottom, &old_size);
    if (!own.bottom) own = (StackMemory){(char *)old_bottom, old_size, 0};
}

#endif
