// Operations of the IR that only generated code needs, whether it is fast or general.
//
// The compiler reads what each borrows, consumes and may do from its declaration.
#ifndef NEAP_PRIMITIVES_H
#define NEAP_PRIMITIVES_H

#include "arithmetic.h"
#include "call.h"
#include "operators.h"

// Valid for as long as the state.
typedef Table *LastingTable;
typedef String *LastingString;

RT_INLINE LastingTable rt_globals(void) { return rt->globals; }

// rt_is_number in a form whose first test also settles the conversion to a float that follows.
RT_INLINE bool rt_is_float_or_int(Borrowed value) {
    if (RT_OFTEN(value.tag == TAG_FLOAT)) return true;
    return value.tag == TAG_INT;
}

// Equality where one side is a short string or a function, so that it is identity.
RT_INLINE bool rt_is_same(Borrowed a, Borrowed b) { return a.as.integer == b.as.integer && a.tag == b.tag; }

RT_INLINE bool rt_is_closure_of(Borrowed value, const FunctionInfo *info) {
    return rt_is_function(value) && value.as.closure->info == info;
}

RT_INLINE bool rt_text_lt(String *a, String *b) {
    unsigned char first = (unsigned char)a->bytes[0], other = (unsigned char)b->bytes[0];
    return first != other ? first < other : a != b && rt_string_lt(a, b);
}

RT_INLINE bool rt_text_le(String *a, String *b) { return !rt_text_lt(b, a); }

RT_INLINE int64_t rt_string_length(String *string) { return (int64_t)string->length; }

static inline RT_RUNS_LUA bool rt_prepare_loop(Borrowed start, Borrowed limit, Borrowed step, Scalar *first,
                                               Scalar *last, Scalar *stride) {
    Value loop[3] = {start, limit, step};
    bool runs = rt_for_prepare(loop);
    *first = loop[0];
    *last = loop[1];
    *stride = loop[2];
    return runs;
}

// Value number `index`, from 0, of a list, or nil.
RT_INLINE Borrowed rt_nth(int64_t index, int count, const Value *values) {
    return RT_OFTEN(index < count) ? rt_load(&values[index]) : rt_nil();
}

// Counts a byte as allocated and freed, so that a loop which waits for the collector ends.
RT_ALLOCATES RT_INLINE void rt_pace(void) {
    rt->freed_bytes++;
    if (RT_UNLIKELY(--rt->credit < 0)) rt_count_bytes(0);
}

// Stores to a variable whose tag never changes.
RT_INLINE void rt_put_integer(Value *variable, int64_t integer) { variable->as.integer = integer; }
RT_INLINE void rt_put_number(Value *variable, double number) { variable->as.number = number; }

// What a stack cell is in a context.
RT_INLINE Value rt_slot_pointer(Value *slot) { return rt_pointer(TAG_LIGHT_USERDATA, slot); }

RT_INLINE Closure *rt_stack_closure(Closure *closure, const FunctionInfo *info, Thunk code) {
    rt_note_stack_object();
    closure->code = code;
    closure->info = info;
    return closure;
}

// Compact twins of inline functions, for code that runs rarely.
RT_ALLOCATES OwnedTable rt_new_table_cold(Shape *shape, int slot_room, int item_room);
RT_ALLOCATES Cell *rt_new_cell_cold(Owned value);
RT_ALLOCATES Closure *rt_new_closure_cold(const FunctionInfo *info, Thunk code, int capture_count);
RT_RUNS_LUA void rt_poll(void); // runs a safepoint, if one is due
RT_RUNS_LUA void rt_call_for_effect(Borrowed callee, int count, const Value *args);
RT_RUNS_LUA Owned rt_call_for_value(Borrowed callee, int count, const Value *args);

// Moves a few values, at least two, into a pack.
RT_ALLOCATES Results rt_results_of(size_t count, const Value *values);

// Retains a value, then settled results, as results.
RT_RUNS_LUA RT_INLINE Results rt_results_after(Borrowed first, Borrowed rest) {
    if (rest.tag < TAG_NOT_ONE) return rt_results2(rt_retain(first), rt_retain(rest));
    Value lists[2] = {first, rest};
    return rt_results(1, lists, rt_results_count(&lists[1]), rt_results_items(&lists[1]));
}

// rt_call_with_stack for arguments in two parts. `owned` has those that the caller was handed.
RT_RUNS_LUA Results rt_call_deeper(size_t frame_bytes, Closure *self, int count, const Value *args,
                                   int more_count, const Value *more, Results owned);

#endif
