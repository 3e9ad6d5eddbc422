// Phase 3 of a collection: weak tables and finalizers, in the order that the Lua manual gives.
//
// Weak entries and the list of finalizers hold ordinary counts, so whatever they refer to has
// survived until now. This trial discounts them to find which members are held from outside, then
// puts every count back, so that entries can be cleared by ordinary stores.
//
//   doom each member that nothing outside holds
//   converge: reprieve what the others reach strongly, or through a weak key that is not doomed
//   if any with a finalizer is doomed: clear doomed weak values, make it due, reprieve it, and converge again
//   clear doomed weak keys and values, and leave what is still doomed to an ordinary trial
#include <string.h>

#include "collector_internal.h"

unsigned rt_read_weakness(const Table *table) {
    Value mode = rt_metatable_field(table->metatable, EVENT_MODE);
    if (mode.tag != TAG_STRING || !rt_is_short(mode.as.string)) return 0;
    const char *letters = mode.as.string->bytes;
    return (strchr(letters, 'k') != NULL ? WEAK_KEYS : 0) | (strchr(letters, 'v') != NULL ? WEAK_VALUES : 0);
}

static bool is_doomed(Value value) {
    return rt_is_container(value) && (value.as.object->marks & MARK_DOOMED);
}

static void enlist(Collector *collector, const ObjectList *list, bool even_if_proven) {
    for (size_t i = 0; i < list->count; i++) {
        Object *object = list->objects[i];
        if (!(object->marks & MARK_MEMBER) && (even_if_proven || !rt_is_proven(collector, object)))
            rt_add_member(collector, object);
    }
}

static void adjust_members(const ObjectList *list, int change) {
    for (size_t i = 0; i < list->count; i++)
        if (list->objects[i]->marks & MARK_MEMBER) list->objects[i]->count += (uint32_t)change;
}

RT_INLINE void restore(Value reference, void *context) {
    (void)context;
    rt_retain(reference);
}

static void reprieve_object(Collector *collector, Object *object) {
    object->marks &= (uint8_t)~MARK_DOOMED;
    RT_ASSERT(collector->stack.count < collector->stack.capacity);
    collector->stack.objects[collector->stack.count++] = object;
}

static void reprieve(Value reference, void *context) {
    if (is_doomed(reference)) reprieve_object(context, reference.as.object);
}

// Leaves those that are held from outside on the stack, and every member with one count to spare.
static void find_held_members(Collector *collector) {
    ObjectList *members = &collector->members;
    enlist(collector, &collector->weak, true);
    enlist(collector, &collector->finalizers, false);
    rt_subtract_members(collector);
    collector->orphans.count = 0;
    adjust_members(&collector->weak, -1);
    adjust_members(&collector->finalizers, -1);
    for (size_t i = 0; i < members->count; i++)
        if (members->objects[i]->count > 0 || rt_is_proven(collector, members->objects[i]))
            reprieve_object(collector, members->objects[i]);
    adjust_members(&collector->finalizers, 1);
    adjust_members(&collector->weak, 1);
    adjust_members(members, 1);
    for (size_t i = 0; i < members->count; i++) rt_visit_references(members->objects[i], restore, NULL);
}

// Moves the weak tables to the front of the members, and returns their number.
static size_t gather_weak_tables(ObjectList *members) {
    size_t count = 0;
    for (size_t i = 0; i < members->count; i++) {
        Object *member = members->objects[i];
        if (rt_weakness(member) == 0) continue;
        members->objects[i] = members->objects[count];
        members->objects[count++] = member;
    }
    return count;
}

// Follows the strong references of what is on the stack, but not the values of ephemerons.
static void spread(Collector *collector) {
    while (collector->stack.count > 0) {
        Object *object = collector->stack.objects[--collector->stack.count];
        unsigned weakness = rt_weakness(object);
        if (weakness == 0) {
            rt_visit_references(object, reprieve, collector);
            continue;
        }
        Table *table = (Table *)object;
        reprieve(rt_table(table->metatable), collector);
        if (weakness == WEAK_KEYS && !rt_is_dictionary(table)) rt_visit_table(table, reprieve, collector);
        if (weakness == WEAK_KEYS) rt_visit_values(table->items, table->length, reprieve, collector);
        for (uint32_t i = 0;
             weakness == WEAK_VALUES && rt_is_dictionary(table) && i < table->dictionary->count; i++)
            reprieve(rt_entry_key(&table->dictionary->entries[i]), collector);
    }
}

static bool spread_ephemerons(Collector *collector, const Dictionary *dictionary, bool is_backward) {
    bool has_spread = false;
    for (uint32_t i = 0; i < dictionary->count; i++) {
        const Entry *entry = &dictionary->entries[is_backward ? dictionary->count - 1 - i : i];
        if (!is_doomed(rt_entry_value(entry)) || is_doomed(rt_entry_key(entry))) continue;
        reprieve_object(collector, entry->value.object);
        spread(collector);
        has_spread = true;
    }
    return has_spread;
}

// Goes back and forth, so that a chain of ephemerons that was built in either order takes one round.
static void converge(Collector *collector, size_t weak_count) {
    spread(collector);
    for (bool has_spread = true, is_backward = false; has_spread; is_backward = !is_backward) {
        has_spread = false;
        for (size_t i = 0; i < weak_count; i++) {
            Table *table = (Table *)collector->members.objects[is_backward ? weak_count - 1 - i : i];
            if (!(table->header.marks & MARK_DOOMED) && rt_is_dictionary(table) &&
                rt_weakness(&table->header) == WEAK_KEYS)
                has_spread |= spread_ephemerons(collector, table->dictionary, is_backward);
        }
    }
}

static bool clear_entries(Collector *collector, size_t weak_count, unsigned which) {
    bool has_cleared = false;
    for (size_t i = 0; i < weak_count; i++) {
        Table *table = (Table *)collector->members.objects[i];
        unsigned weakness = table->header.marks & MARK_DOOMED ? 0 : rt_weakness(&table->header) & which;
        Value key, value;
        for (int64_t position = 0;
             weakness != 0 && (position = rt_table_next(table, position, &key, &value)) >= 0;)
            if (((weakness & WEAK_KEYS) && is_doomed(key)) || ((weakness & WEAK_VALUES) && is_doomed(value)))
                has_cleared |= rt_try_raw_set(table, key, rt_nil());
    }
    return has_cleared;
}

static void find_due_finalizers(Collector *collector) {
    ObjectList *finalizers = &collector->finalizers;
    size_t kept = 0;
    for (size_t i = 0; i < finalizers->count; i++) {
        Object *object = finalizers->objects[i];
        if (object->marks & MARK_DOOMED)
            collector->due.objects[collector->due.count++] = object;
        else
            finalizers->objects[kept++] = object;
    }
    finalizers->count = kept;
}

// Gives back the spare counts, and leaves the doomed to an ordinary trial.
static void dismiss_members(Collector *collector) {
    ObjectList *members = &collector->members;
    size_t doomed = 0;
    for (size_t i = 0; i < members->count; i++) {
        Object *member = members->objects[i];
        if (member->marks & MARK_DOOMED) {
            members->objects[doomed++] = member;
        } else {
            rt_prove(collector, member);
            rt_release_object(member);
        }
    }
    members->count = doomed;
    adjust_members(members, -1);
    rt_run_trial(collector);
}

bool rt_settle_weak_references(Collector *collector) {
    find_held_members(collector);
    size_t weak_count = gather_weak_tables(&collector->members), already_due = collector->due.count;
    collector->has_weak_tables = weak_count > 0;
    converge(collector, weak_count);
    find_due_finalizers(collector);
    bool is_fruitful = collector->due.count > already_due;
    if (is_fruitful) {
        clear_entries(collector, weak_count, WEAK_VALUES);
        for (size_t i = already_due; i < collector->due.count; i++)
            reprieve_object(collector, collector->due.objects[i]);
        converge(collector, weak_count);
    }
    is_fruitful |= clear_entries(collector, weak_count, WEAK_KEYS | WEAK_VALUES);
    rt_release_list(&collector->weak);
    dismiss_members(collector);
    rt_release_list(&collector->weak);
    return is_fruitful;
}
