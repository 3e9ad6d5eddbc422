// The table library, but for sort. Each function has the effect of the stores that the
// manual describes, and moves items directly where no metamethod could tell.
#include "lib_table.h"
#include "buffer.h"
#include "intrinsics.h"

void rt_check_list_metamethods(Arguments args, int position, unsigned needs) {
    Table *metatable = position <= args.count ? rt_get_metatable(args.items[position - 1]) : NULL;
    for (Event event = EVENT_INDEX; event <= EVENT_LEN; event++)
        if ((needs & RT_EVENT_BIT(event)) && rt_metatable_field(metatable, event).tag == TAG_NIL)
            rt_argument_type_error(args, position, "table");
}

int64_t rt_list_length_slowly(Borrowed list) {
    Value value = rt_len(list);
    int64_t length;
    bool is_integer = rt_to_integer(value, &length);
    rt_release(value);
    if (!is_integer) rt_error("object length is not an integer");
    return length;
}

static void copy_item(Borrowed source, int64_t from, Borrowed target, int64_t to) {
    rt_list_set(target, to, rt_hold(rt_list_get(source, from)));
    rt_release(rt_unhold());
}

// Moves the items from `index` to `last` up by one, and leaves a stale item at `index`.
static void open_gap(Borrowed list, int64_t index, int64_t last) {
    copy_item(list, last, list, last + 1);
    if (rt_list_is_plain(list) && index >= 1 && rt_table_length(list.as.table) > last) {
        Value *items = rt_table_items(list.as.table);
        Value overwritten = items[last - 1];
        memmove(&items[index], &items[index - 1], (size_t)(last - index) * sizeof(Value));
        rt_retain(items[index - 1]);
        rt_release(overwritten);
        return;
    }
    for (; last > index; last--) copy_item(list, last - 1, list, last);
}

RT_INLINE Results append_plainly(Arguments args) {
    bool is_appended = args.count == 2 && args.items[0].tag == TAG_TABLE &&
                       rt_try_table_insert(args.items[0].as.table, rt_load(&args.items[1]));
    return is_appended ? rt_no_results() : rt_failure();
}

RT_QUICK_BUILTIN(table, insert, append_plainly) {
    Value list = rt_check_list(args, 1, LIST_READ | LIST_WRITE | LIST_LENGTH);
    int64_t length = rt_list_length(list), end = rt_int_add(length, 1), index = end;
    if (args.count == 3) {
        index = rt_check_integer(args, 2);
        if ((uint64_t)index - 1 >= (uint64_t)end) rt_argument_error(2, "position out of bounds");
        if (index < end) open_gap(list, index, length);
    } else if (args.count != 2) {
        rt_error("wrong number of arguments to 'insert'");
    }
    rt_list_set(list, index, rt_argument(args, args.count));
    return rt_no_results();
}

RT_BUILTIN(table, remove) {
    Value list = rt_check_list(args, 1, LIST_READ | LIST_WRITE | LIST_LENGTH);
    int64_t length = rt_list_length(list), index = rt_optional_integer(args, 2, length);
    if (index != length && (uint64_t)index - 1 > (uint64_t)length)
        rt_argument_error(2, "position out of bounds");
    if (rt_list_is_plain(list) && length == rt_table_length(list.as.table) &&
        (uint64_t)index - 1 < (uint64_t)length) {
        Value *items = rt_table_items(list.as.table);
        Value removed = rt_load(&items[index - 1]);
        if (index < length)
            memmove(&items[index - 1], &items[index], (size_t)(length - index) * sizeof(Value));
        rt_table_set_length(list.as.table, (int)(length - 1));
        return removed;
    }
    rt_hold(rt_list_get(list, index));
    for (; index < length; index++) copy_item(list, index + 1, list, index);
    rt_list_set(list, index, rt_nil());
    return rt_unhold();
}

RT_INLINE void move_item(Borrowed source, int64_t from, Borrowed target, int64_t to) {
    if (source.tag == TAG_TABLE && target.tag == TAG_TABLE) {
        Value item = rt_try_get_int(source.as.table, from);
        if (item.tag != TAG_FAILURE && rt_try_set_int(target.as.table, to, item)) return;
    }
    copy_item(source, from, target, to);
}

RT_BUILTIN(table, move) {
    int64_t first = rt_check_integer(args, 2), last = rt_check_integer(args, 3),
            to = rt_check_integer(args, 4);
    bool is_within = rt_argument_is_nil(args, 5);
    Value source = rt_check_list(args, 1, LIST_READ),
          target = rt_check_list(args, is_within ? 1 : 5, LIST_WRITE);
    if (last < first) return rt_retain(target);
    if (first <= 0 && last >= INT64_MAX + first) rt_argument_error(3, "too many elements to move");
    int64_t span = last - first;
    if (to > INT64_MAX - span) rt_argument_error(4, "destination wrap around");
    if (to > first && to <= last && (is_within || rt_eq(source, target))) {
        for (int64_t i = span; i >= 0; i--) move_item(source, first + i, target, to + i);
    } else {
        for (int64_t i = 0; i <= span; i++) move_item(source, first + i, target, to + i);
    }
    return rt_retain(target);
}

RT_INLINE char *append(char *out, const String *piece) {
    rt_copy_bytes(out, piece->bytes, piece->length);
    return out + piece->length;
}

// Joins items straight into the result, or fails unless all are strings.
static Owned try_join(const Value *items, size_t count, const String *separator) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (items[i].tag != TAG_STRING) return rt_failure();
        length += items[i].as.string->length + separator->length;
        if (length > RT_MAX_STRING) rt_out_of_memory();
    }
    Draft draft;
    char *out = append(rt_draft_start(&draft, length - separator->length), items[0].as.string);
    for (size_t i = 1; i < count; i++) out = append(append(out, separator), items[i].as.string);
    return rt_draft_finish(&draft);
}

RT_BUILTIN(table, concat) {
    Value list = rt_check_list(args, 1, LIST_READ | LIST_LENGTH);
    int64_t length = rt_list_length(list);
    String *separator = rt_argument_is_nil(args, 2) ? rt->empty_string : rt_check_string(args, 2);
    int64_t first = rt_optional_integer(args, 3, 1), last = rt_optional_integer(args, 4, length);
    if (first > last) return rt_retain(rt_string(rt->empty_string));
    if (list.tag == TAG_TABLE && first >= 1 && last <= rt_table_length(list.as.table)) {
        Value joined =
            try_join(&rt_table_items(list.as.table)[first - 1], (size_t)(last - first + 1), separator);
        if (joined.tag != TAG_FAILURE) return joined;
    }
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (int64_t index = first;; index++) {
        Value item = rt_hold(rt_list_get(list, index));
        if (item.tag != TAG_STRING && !rt_is_number(item))
            rt_error("invalid value (%s) at index %lld in table for 'concat'", rt_type_name(item),
                     (long long)index);
        size_t room = item.tag == TAG_STRING ? item.as.string->length : RT_NUMBER_TEXT_SIZE;
        char *out = rt_buffer_reserve(&buffer, room + separator->length);
        out = item.tag == TAG_STRING ? append(out, item.as.string) : out + rt_format_number(out, item);
        rt_release(rt_unhold());
        buffer.length = (size_t)((index == last ? out : append(out, separator)) - buffer.bytes);
        if (index == last) return rt_string(rt_buffer_finish(&buffer));
    }
}

RT_BUILTIN(table, pack) {
    Value list =
        rt_hold(rt_table(args.count <= 8 ? rt_new_table(NULL, 1, 8) : rt_new_sized_table(1, args.count)));
    rt_init_items(list.as.table, 1, args.count, args.items);
    rt_raw_set_string(list.as.table, rt_character('n'), rt_int(args.count));
    return rt_unhold();
}

RT_BUILTIN(table, unpack) {
    Value list = rt_argument(args, 1);
    int64_t first = rt_optional_integer(args, 2, 1);
    int64_t last = rt_argument_is_nil(args, 3) ? rt_list_length(list) : rt_check_integer(args, 3);
    if (first > last) return rt_no_results();
    if ((uint64_t)last - (uint64_t)first >= RT_MAX_RESULTS - 1) rt_error("too many results to unpack");
    int count = (int)(last - first) + 1;
    if (rt_list_is_plain(list) && first >= 1 && last <= rt_table_length(list.as.table))
        return rt_results(count, &rt_table_items(list.as.table)[first - 1], 0, NULL);
    HoldMark mark = rt_hold_mark();
    for (int i = 0; i < count; i++) rt_hold(rt_list_get(list, first + i));
    return rt_held_results(mark);
}

static const LibraryEntry functions[] = {
    RT_ENTRY(table, concat), RT_ENTRY(table, insert), RT_ENTRY(table, move),   RT_ENTRY(table, pack),
    RT_ENTRY(table, remove), RT_ENTRY(table, sort),   RT_ENTRY(table, unpack), {NULL, NULL},
};

void rt_open_table(void) { rt_open_library("table", functions); }
