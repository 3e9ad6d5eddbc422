// Operations of the IR that only generated code needs.
//
// A function named rt_try_ either does its whole job or, having changed nothing, gives
// failure or false; generated code then goes on in a general copy of itself.
#ifndef NEAP_PRIMITIVES_H
#define NEAP_PRIMITIVES_H

#include "arithmetic.h"
#include "call.h"
#include "operators.h"

// Valid for as long as the state.
typedef Table *LastingTable;
typedef String *LastingString;

RT_INLINE LastingTable rt_globals(void) { return rt->globals; }

// Equality where one side is a short string or a function, so that it is identity.
RT_INLINE bool rt_is_same(Borrowed a, Borrowed b) { return a.as.integer == b.as.integer && a.tag == b.tag; }

RT_INLINE bool rt_is_closure_of(Borrowed value, const FunctionInfo *info) {
    return rt_is_function(value) && value.as.closure->info == info;
}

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
    return index < count ? rt_load(&values[index]) : rt_nil();
}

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
RT_RUNS_LUA void rt_call_for_effect(Borrowed callee, int count, const Value *args);
RT_RUNS_LUA Owned rt_call_for_value(Borrowed callee, int count, const Value *args);

// Moves a few values, at least two, into a pack.
RT_ALLOCATES Results rt_results_of(size_t count, const Value *values);

// rt_call_with_stack for arguments in two parts.
RT_RUNS_LUA Results rt_call_deeper(size_t frame_bytes, Closure *self, int count, const Value *args,
                                   int more_count, const Value *more);

// Reads that give what is stored, nil included, and leave metatables to the caller's test of the type.

RT_INLINE Borrowed rt_slot(Table *table, int64_t slot) { return rt_load(&table->slots[slot]); }

RT_INLINE bool rt_is_final(Table *table, Borrowed value) {
    return RT_LIKELY(value.tag != TAG_NIL) || !rt_may_have(table, EVENT_INDEX);
}

// Stores into a slot that the table's shape has.

RT_WRITES RT_INLINE bool rt_try_set_slot(Table *table, int64_t index, Borrowed value) {
    Value *slot = &table->slots[index];
    if (RT_UNLIKELY(slot->tag == TAG_NIL) && !rt_try_fill_slot(table)) return false;
    rt_replace(slot, rt_retain(value));
    return true;
}

// Stores of a number or a boolean over another, which need no release and so end no borrow.

RT_STORES RT_INLINE bool rt_try_put(Value *place, Scalar value) {
    if (RT_LIKELY(place->tag == value.tag)) {
        place->as = value.as;
        return true;
    }
    if (place->tag == TAG_NIL || rt_is_counted(*place)) return false;
    rt_put(place, value);
    return true;
}

RT_STORES RT_INLINE bool rt_try_put_slot(Table *table, int64_t slot, Scalar value) {
    return rt_try_put(&table->slots[slot], value);
}

RT_STORES bool rt_try_put_field_slowly(Table *table, FieldCache *cache, Scalar value);
RT_STORES bool rt_try_put_int_slowly(Table *table, int64_t key, Scalar value);

RT_STORES RT_INLINE bool rt_try_put_field(Table *table, FieldCache *cache, Scalar value) {
    if (RT_LIKELY(table->shape == cache->shape) && RT_LIKELY(rt_try_put(&table->slots[cache->slot], value)))
        return true;
    return rt_try_put_field_slowly(table, cache, value);
}

RT_STORES RT_INLINE bool rt_try_put_int(Table *table, int64_t key, Scalar value) {
    if (RT_LIKELY((uint64_t)key - 1 < table->length) && RT_LIKELY(rt_try_put(&table->items[key - 1], value)))
        return true;
    return rt_try_put_int_slowly(table, key, value);
}

#endif
