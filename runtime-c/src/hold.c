// See hold.h.
#include "hold.h"

#include "heap.h"

#define LEAST_CAPACITY 8
#define MAX_CAPACITY ((size_t)1 << 26)

bool rt_reserve_held(ValueStack *stack, size_t more) {
    if (more <= stack->capacity - stack->count) return true;
    if (more > MAX_CAPACITY - stack->count) return false;
    size_t capacity = stack->capacity ? 2 * (size_t)stack->capacity : LEAST_CAPACITY;
    while (capacity < stack->count + more) capacity *= 2;
    Value *values = rt_try_resize(stack->values, stack->capacity * sizeof(Value), capacity * sizeof(Value));
    if (values == NULL) return false;
    stack->values = values;
    stack->capacity = (uint32_t)capacity;
    return true;
}

void rt_push_value_slow(ValueStack *stack, Owned value) {
    if (!rt_reserve_held(stack, 1)) {
        rt_release(value);
        rt_out_of_memory();
    }
    rt_put(&stack->values[stack->count++], value);
}

void rt_drop_to(HoldMark mark) {
    ValueStack *stack = &rt->running->held;
    while (stack->count > mark) rt_release(rt_pop_value(stack));
}
