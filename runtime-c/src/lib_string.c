// The string library's simple functions, and the metatable of strings.
#include "intrinsics.h"
#include "libraries.h"

RT_BUILTIN(string, len) { return rt_int((int64_t)rt_check_string(args, 1)->length); }

RT_INLINE bool has_string_and_position(Arguments args) {
    return rt_argument_is(args, 2, TAG_INT) && args.items[0].tag == TAG_STRING;
}

RT_INLINE Results plain_sub(Arguments args) {
    if (!has_string_and_position(args) || !rt_argument_is(args, 3, TAG_INT)) return rt_failure();
    return rt_try_string_sub(args.items[0].as.string, args.items[1].as.integer, args.items[2].as.integer);
}

RT_INLINE Results one_byte(Arguments args) {
    if (args.count != 2 || !has_string_and_position(args)) return rt_failure();
    Value byte = rt_string_byte(args.items[0].as.string, args.items[1].as.integer);
    return byte.tag == TAG_INT ? byte : rt_failure();
}

RT_QUICK_BUILTIN(string, sub, plain_sub) {
    String *text = rt_check_string(args, 1);
    size_t start = rt_start_offset(rt_check_integer(args, 2), text->length);
    size_t stop = rt_stop_offset(rt_optional_integer(args, 3, -1), text->length);
    return rt_text_value(text->bytes + start, start < stop ? stop - start : 0);
}

RT_QUICK_BUILTIN(string, byte, one_byte) {
    String *text = rt_check_string(args, 1);
    int64_t first = rt_optional_integer(args, 2, 1);
    size_t start = rt_start_offset(first, text->length);
    size_t stop = rt_stop_offset(rt_optional_integer(args, 3, first), text->length);
    if (start >= stop) return rt_no_results();
    const unsigned char *bytes = (const unsigned char *)text->bytes + start;
    size_t count = stop - start;
    if (count == 1) return rt_int(bytes[0]);
    if (count >= RT_MAX_RESULTS) rt_error("stack overflow (string slice too long)");
    Pack *pack = rt_reserve_pack((int64_t)count);
    for (size_t i = 0; i < count; i++) rt_put(&pack->items[i], rt_int(bytes[i]));
    return rt_pack_results(pack);
}

RT_BUILTIN(string, char) {
    for (int i = 1; i <= args.count; i++)
        if ((uint64_t)rt_check_integer(args, i) > 255) rt_argument_error(i, "value out of range");
    Draft draft;
    char *bytes = rt_draft_start(&draft, (size_t)args.count);
    for (int i = 1; i <= args.count; i++) bytes[i - 1] = (char)rt_check_integer(args, i);
    return rt_draft_finish(&draft);
}

// Changes the case of the 26 letters from `first` on, eight bytes at a time.
static Owned flip_case(const String *text, unsigned char first) {
    const uint64_t ones = UINT64_MAX / 255;
    Draft draft;
    size_t length = text->length, i = 0;
    char *bytes = rt_draft_start(&draft, length);
    for (uint64_t word; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, text->bytes + i, sizeof word);
        uint64_t low = word & ones * 0x7f; // adding carries into the top bit of each byte past a bound
        uint64_t letters = (low + ones * (0x80u - first)) & ~(low + ones * (0x80u - first - 26)) & ~word;
        word ^= (letters & ones * 0x80) >> 2;
        memcpy(bytes + i, &word, sizeof word);
    }
    for (; i < length; i++) bytes[i] = text->bytes[i] ^ ((unsigned char)(text->bytes[i] - first) < 26) << 5;
    return rt_draft_finish(&draft);
}

RT_BUILTIN(string, lower) { return flip_case(rt_check_string(args, 1), 'A'); }
RT_BUILTIN(string, upper) { return flip_case(rt_check_string(args, 1), 'a'); }

RT_BUILTIN(string, reverse) {
    String *text = rt_check_string(args, 1);
    Draft draft;
    char *bytes = rt_draft_start(&draft, text->length);
    for (const char *from = text->bytes + text->length; from > text->bytes;) *bytes++ = *--from;
    return rt_draft_finish(&draft);
}

RT_BUILTIN(string, rep) {
    String *text = rt_check_string(args, 1);
    int64_t count = rt_check_integer(args, 2);
    String *separator = rt_argument_is_nil(args, 3) ? rt->empty_string : rt_check_string(args, 3);
    size_t period = text->length + separator->length;
    if (count <= 0 || period == 0) return rt_retain(rt_string(rt->empty_string));
    if (count > RT_MAX_REPEATED || period > RT_MAX_REPEATED || period * (uint64_t)count > RT_MAX_REPEATED)
        rt_error("resulting string too large");
    size_t length = period * (size_t)count - separator->length;
    Draft draft;
    char *bytes = rt_draft_start(&draft, length);
    if (period == 1 && text->length == 1) {
        memset(bytes, text->bytes[0], length);
    } else {
        memcpy(bytes, text->bytes, text->length);
        if (count > 1) memcpy(bytes + text->length, separator->bytes, separator->length);
        for (size_t done = period; done < length; done *= 2)
            memcpy(bytes + done, bytes, done < length - done ? done : length - done);
    }
    return rt_draft_finish(&draft);
}

RT_BUILTIN(string, dump) {
    rt_check_function(args, 1);
    rt_error("unable to dump given function (Neap has no binary chunks)");
}

// Arithmetic on strings that hold numerals. Failing that, the second operand's metamethod has its turn.
static Results arithmetic(Arguments args, Event event, Owned (*operate)(Borrowed, Borrowed)) {
    Value operands[2] = {rt_argument(args, 1), rt_argument(args, 2)};
    Value left = rt_to_number(operands[0]), right = rt_to_number(operands[1]);
    if (left.tag != TAG_NIL && right.tag != TAG_NIL) return operate(left, right);
    Value handler = operands[1].tag == TAG_STRING ? rt_nil() : rt_metamethod(operands[1], event);
    if (handler.tag == TAG_NIL)
        rt_error("attempt to %s a '%s' with a '%s'", rt->event_names[event]->bytes + strlen("__"),
                 rt_type_name(operands[0]), rt_type_name(operands[1]));
    return rt_first(rt_call(rt_hold(rt_retain(handler)), 2, operands));
}

static Owned negate(Borrowed number, RT_UNUSED Borrowed again) { return rt_unm(number); }

RT_BUILTIN(strings, __add) { return arithmetic(args, EVENT_ADD, rt_add); }
RT_BUILTIN(strings, __sub) { return arithmetic(args, EVENT_SUB, rt_sub); }
RT_BUILTIN(strings, __mul) { return arithmetic(args, EVENT_MUL, rt_mul); }
RT_BUILTIN(strings, __mod) { return arithmetic(args, EVENT_MOD, rt_mod); }
RT_BUILTIN(strings, __pow) { return arithmetic(args, EVENT_POW, rt_pow); }
RT_BUILTIN(strings, __div) { return arithmetic(args, EVENT_DIV, rt_div); }
RT_BUILTIN(strings, __idiv) { return arithmetic(args, EVENT_IDIV, rt_idiv); }
RT_BUILTIN(strings, __unm) { return arithmetic(args, EVENT_UNM, negate); }

static const LibraryEntry functions[] = {
    RT_ENTRY(string, byte),   RT_ENTRY(string, char),    RT_ENTRY(string, dump),
    RT_ENTRY(string, find),   RT_ENTRY(string, format),  RT_ENTRY(string, gmatch),
    RT_ENTRY(string, gsub),   RT_ENTRY(string, len),     RT_ENTRY(string, lower),
    RT_ENTRY(string, match),  RT_ENTRY(string, pack),    RT_ENTRY(string, packsize),
    RT_ENTRY(string, rep),    RT_ENTRY(string, reverse), RT_ENTRY(string, sub),
    RT_ENTRY(string, unpack), RT_ENTRY(string, upper),   {NULL, NULL},
};

static const LibraryEntry metamethods[] = {
    RT_ENTRY(strings, __add),  RT_ENTRY(strings, __sub), RT_ENTRY(strings, __mul),
    RT_ENTRY(strings, __mod),  RT_ENTRY(strings, __pow), RT_ENTRY(strings, __div),
    RT_ENTRY(strings, __idiv), RT_ENTRY(strings, __unm), {NULL, NULL},
};

void rt_open_string(void) {
    Table *library = rt_open_library("string", functions);
    Table *metatable = rt_new_sized_table(9, 0);
    rt_set_functions(metatable, metamethods);
    rt_raw_set_name(metatable, "__index", rt_table(library));
    rt_set_metatable(rt_string(rt->empty_string), metatable);
    rt_release_object(metatable);
}
