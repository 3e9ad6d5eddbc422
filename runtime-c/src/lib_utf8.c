// The utf8 library. "Lax" decoding takes surrogates and codes up to 2^31 too.
#include "buffer.h"
#include "libraries.h"

#define LAST_CODE 0x7fffffff
#define INVALID "invalid UTF-8 code"

RT_INLINE bool continues(char byte) { return (byte & 0xc0) == 0x80; }

size_t rt_encode_utf8(char bytes[6], uint32_t code) {
    if (code < 0x80) {
        bytes[0] = (char)code;
        return 1;
    }
    size_t length = 2;
    while (length < 6 && code >> (5 * length + 1) != 0) length++;
    for (size_t i = length - 1; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(0xff00u >> length | code);
    return length;
}

// Returns the length of the sequence, or 0 if it is invalid.
RT_INLINE int decode(const char *bytes, bool is_lax, uint32_t *code) {
    unsigned char lead = (unsigned char)bytes[0];
    *code = lead;
    if (lead < 0x80) return 1;
    if (lead < 0xc2 || lead > 0xfd) return 0;
    int length = 2;
    while (lead << length & 0x80) length++;
    uint32_t bits = lead & 0x7f >> length;
    for (int i = 1; i < length; i++) {
        if (!continues(bytes[i])) return 0;
        bits = bits << 6 | (bytes[i] & 0x3f);
    }
    if (bits >> (5 * length - 4) == 0) return 0; // it has a shorter form
    *code = bits;
    return is_lax || (bits <= 0x10ffff && bits >> 11 != 0xd800 >> 11) ? length : 0;
}

// An index from 1, given one that may count from the end.
static int64_t index_argument(Arguments args, int position, int64_t absent, const String *text) {
    int64_t index = rt_optional_integer(args, position, absent), length = (int64_t)text->length;
    return index >= 0 ? index : index < -length ? 0 : length + index + 1;
}

RT_BUILTIN(utf8, char) {
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (int i = 1; i <= args.count; i++) {
        uint64_t code = (uint64_t)rt_check_integer(args, i);
        if (code > LAST_CODE) rt_argument_error(i, "value out of range");
        char *out = rt_buffer_reserve(&buffer, 6);
        buffer.length += rt_encode_utf8(out, (uint32_t)code);
    }
    return rt_string(rt_buffer_finish(&buffer));
}

RT_BUILTIN(utf8, len) {
    String *text = rt_check_string(args, 1);
    int64_t offset = index_argument(args, 2, 1, text) - 1, stop = index_argument(args, 3, -1, text);
    bool is_lax = rt_is_truthy(rt_argument(args, 4));
    if ((uint64_t)offset > text->length) rt_argument_error(2, "initial position out of bounds");
    if (stop > (int64_t)text->length) rt_argument_error(3, "final position out of bounds");
    int64_t count = 0;
    for (uint32_t code; offset < stop; count++) {
        int length = decode(text->bytes + offset, is_lax, &code);
        if (length == 0) return rt_results2(rt_nil(), rt_int(offset + 1));
        offset += length;
    }
    return rt_int(count);
}

RT_BUILTIN(utf8, codepoint) {
    String *text = rt_check_string(args, 1);
    int64_t first = index_argument(args, 2, 1, text), last = index_argument(args, 3, first, text);
    bool is_lax = rt_is_truthy(rt_argument(args, 4));
    if (first < 1) rt_argument_error(2, "out of bounds");
    if (last > (int64_t)text->length) rt_argument_error(3, "out of bounds");
    if (last - first >= RT_MAX_RESULTS) rt_error("stack overflow (string slice too long)");
    HoldMark mark = rt_hold_mark();
    for (uint32_t code; first <= last;) {
        int length = decode(text->bytes + first - 1, is_lax, &code);
        if (length == 0) rt_error(INVALID);
        rt_hold(rt_int(code));
        first += length;
    }
    return rt_held_results(mark);
}

RT_BUILTIN(utf8, offset) {
    String *text = rt_check_string(args, 1);
    int64_t count = rt_check_integer(args, 2), length = (int64_t)text->length;
    int64_t offset = index_argument(args, 3, count >= 0 ? 1 : length + 1, text) - 1;
    if (offset < 0 || offset > length) rt_argument_error(3, "position out of bounds");
    if (count == 0) {
        while (offset > 0 && continues(text->bytes[offset])) offset--;
    } else if (continues(text->bytes[offset])) {
        rt_error("initial position is a continuation byte");
    }
    while (count < 0 && offset > 0) count += --offset == 0 || !continues(text->bytes[offset]);
    for (uint64_t word; count > 8 && offset + 8 < length; offset += 8) { // counts eight bytes at once
        const uint64_t ones = UINT64_MAX / 255;
        memcpy(&word, text->bytes + offset + 1, sizeof word);
        count -= (int64_t)(((~word >> 7 | word >> 6) & ones) * ones >> 56);
    }
    while (count > 1 && offset < length) count -= !continues(text->bytes[++offset]);
    return count == 0 || count == 1 ? rt_int(offset + 1) : rt_nil();
}

RT_INLINE Results next_code(Arguments args, bool is_lax) {
    String *text = rt_check_string(args, 1);
    int64_t previous = 0;
    if (rt_argument_is(args, 2, TAG_INT))
        previous = args.items[1].as.integer;
    else if (!rt_to_integer(rt_argument(args, 2), &previous))
        previous = 0;
    uint64_t offset = (uint64_t)previous;
    while (offset < text->length && continues(text->bytes[offset])) offset++;
    if (offset >= text->length) return rt_no_results();
    uint32_t code;
    int length = decode(text->bytes + offset, is_lax, &code);
    if (length == 0 || continues(text->bytes[offset + (size_t)length])) rt_error(INVALID);
    return rt_results2(rt_int((int64_t)offset + 1), rt_int(code));
}

RT_BUILTIN(utf8, strict_step) { return next_code(args, false); }
RT_BUILTIN(utf8, lax_step) { return next_code(args, true); }

RT_BUILTIN(utf8, codes) {
    String *text = rt_check_string(args, 1);
    if (continues(text->bytes[0])) rt_argument_error(1, INVALID);
    bool is_lax = rt_is_truthy(rt_argument(args, 2));
    return rt_results3(rt_light(is_lax ? &rt_builtin_utf8_lax_step : &rt_builtin_utf8_strict_step),
                       rt_retain(rt_string(text)), rt_int(0));
}

static const LibraryEntry functions[] = {
    RT_ENTRY(utf8, char), RT_ENTRY(utf8, codepoint), RT_ENTRY(utf8, codes),
    RT_ENTRY(utf8, len),  RT_ENTRY(utf8, offset),    {NULL, NULL},
};

void rt_open_utf8(void) {
    static const char pattern[] = "[\0-\x7F\xC2-\xFD][\x80-\xBF]*";
    Table *library = rt_open_library("utf8", functions);
    rt_set_named_field(library, "charpattern", rt_text_value(pattern, sizeof pattern - 1));
}
