// string.format. Integers, strings and most floats are written without the C library.
#include <math.h>
#include <stdio.h>

#include "arithmetic.h"
#include "buffer.h"
#include "libraries.h"

enum { FLAG_LEFT = 1, FLAG_PLUS = 2, FLAG_SPACE = 4, FLAG_ALTERNATE = 8, FLAG_ZERO = 16, HAS_PRECISION = 32 };

#define LONGEST_CONVERSION 21 // after the '%'
#define LONGEST_FLOAT 420     // "%99.99f" of the largest float

// One conversion, such as "%-5.2f".
typedef struct Conversion {
    const char *text; // after the '%'
    int length;
    int flags, width, precision;
    char letter;
    bool is_well_formed;
} Conversion;

RT_INLINE bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static int flag_of(char byte) {
    switch (byte) {
    case '-': return FLAG_LEFT;
    case '+': return FLAG_PLUS;
    case ' ': return FLAG_SPACE;
    case '#': return FLAG_ALTERNATE;
    case '0': return FLAG_ZERO;
    default: return 0;
    }
}

static int read_two_digits(const char **next) {
    int number = 0;
    for (int i = 0; i < 2 && is_digit(**next); i++) number = number * 10 + *(*next)++ - '0';
    return number;
}

RT_INLINE Conversion read_conversion(const char *text) {
    Conversion conversion = {.text = text, .length = 1, .letter = *text, .is_well_formed = true};
    if (*text > '9') return conversion;
    const char *next = text;
    for (int flag; (flag = flag_of(*next)) != 0; next++) conversion.flags |= flag;
    conversion.width = read_two_digits(&next);
    if (*next == '.') {
        next++;
        conversion.flags |= HAS_PRECISION;
        conversion.precision = read_two_digits(&next);
    }
    for (; flag_of(*next) || is_digit(*next) || *next == '.'; next++) conversion.is_well_formed = false;
    if (next - text >= LONGEST_CONVERSION) rt_error("invalid format (too long)");
    conversion.length = (int)(next - text) + 1;
    conversion.letter = *next;
    return conversion;
}

RT_INLINE void allow(const Conversion *conversion, int flags) {
    if (!conversion->is_well_formed || (conversion->flags & ~flags))
        rt_error("invalid conversion specification: '%%%.*s'", conversion->length, conversion->text);
}

// A prefix is a sign, "0x" or nothing.
RT_INLINE size_t prefix_length(const char *prefix) {
    return prefix[0] == '\0' ? 0 : prefix[1] == '\0' ? 1 : 2;
}

// Adds a prefix, zeros and a body, with spaces on one side up to the width.
static void add_padded(Buffer *buffer, const Conversion *conversion, const char *prefix, int zeros,
                       const char *body, size_t length) {
    size_t used = prefix_length(prefix) + (size_t)zeros + length;
    size_t spaces = (size_t)conversion->width > used ? (size_t)conversion->width - used : 0;
    char *out = rt_buffer_reserve(buffer, used + spaces);
    buffer->length += used + spaces;
    if (spaces > 0) {
        memset(out, ' ', used + spaces);
        if (!(conversion->flags & FLAG_LEFT)) out += spaces;
    }
    while (*prefix) *out++ = *prefix++;
    if (zeros > 0) memset(out, '0', (size_t)zeros);
    rt_copy_bytes(out + zeros, body, length);
}

static const char *sign_of(const Conversion *conversion, bool is_negative) {
    if (is_negative) return "-";
    return conversion->flags & FLAG_PLUS ? "+" : conversion->flags & FLAG_SPACE ? " " : "";
}

// How many zeros fill the width, if the conversion asks for them.
static int filling_zeros(const Conversion *conversion, const char *prefix, int length) {
    if ((conversion->flags & (FLAG_ZERO | FLAG_LEFT)) != FLAG_ZERO) return 0;
    int zeros = conversion->width - (int)prefix_length(prefix) - length;
    return zeros > 0 ? zeros : 0;
}

// Writes digits that end at `stop`, none for zero, and returns where they start.
RT_INLINE char *write_digits(char *stop, uint64_t number, unsigned base, const char *alphabet) {
    for (; number != 0; number /= base) *--stop = alphabet[number % base];
    return stop;
}

static char *write_decimal(char *stop, uint64_t number) {
    return write_digits(stop, number, 10, "0123456789");
}

static void add_integer(Buffer *buffer, const Conversion *conversion, int64_t integer) {
    if (conversion->length == 1 && conversion->letter == 'd') {
        rt_buffer_add_number(buffer, rt_int(integer));
        return;
    }
    char digits[24], *stop = digits + sizeof digits, *start;
    const char *prefix = "";
    bool is_marked = conversion->flags & FLAG_ALTERNATE;
    int common = FLAG_LEFT | FLAG_ZERO | HAS_PRECISION;
    switch (conversion->letter) {
    case 'u':
        allow(conversion, common);
        start = write_decimal(stop, (uint64_t)integer);
        break;
    case 'o':
        allow(conversion, common | FLAG_ALTERNATE);
        start = write_digits(stop, (uint64_t)integer, 8, "01234567");
        if (is_marked) *--start = '0';
        break;
    case 'x':
    case 'X': {
        allow(conversion, common | FLAG_ALTERNATE);
        bool is_lower = conversion->letter == 'x';
        start = write_digits(stop, (uint64_t)integer, 16, is_lower ? "0123456789abcdef" : "0123456789ABCDEF");
        if (is_marked && integer != 0) prefix = is_lower ? "0x" : "0X";
        break;
    }
    default:
        allow(conversion, common | FLAG_PLUS | FLAG_SPACE);
        start = write_decimal(stop, (uint64_t)(integer < 0 ? rt_int_unm(integer) : integer));
        prefix = sign_of(conversion, integer < 0);
    }
    bool has_precision = conversion->flags & HAS_PRECISION;
    if (start == stop && !has_precision) *--start = '0';
    int length = (int)(stop - start);
    int zeros = has_precision ? conversion->precision - length : filling_zeros(conversion, prefix, length);
    add_padded(buffer, conversion, prefix, zeros > 0 ? zeros : 0, start, (size_t)length);
}

static void add_float(Buffer *buffer, const Conversion *conversion, double number) {
    allow(conversion, ~0);
    char digits[RT_NUMBER_TEXT_SIZE];
    int precision = conversion->flags & HAS_PRECISION ? conversion->precision : 6;
    size_t length = rt_try_format_magnitude(digits, number, conversion->letter, precision);
    if (length > 0 && !(conversion->flags & FLAG_ALTERNATE)) {
        const char *sign = sign_of(conversion, signbit(number));
        add_padded(buffer, conversion, sign, filling_zeros(conversion, sign, (int)length), digits, length);
        return;
    }
    char format[LONGEST_CONVERSION + 2] = "%";
    memcpy(format + 1, conversion->text, (size_t)conversion->length);
    char *out = rt_buffer_reserve(buffer, LONGEST_FLOAT);
    buffer->length +=
        (size_t)snprintf(out, LONGEST_FLOAT, format, isnan(number) ? copysign(number, -1) : number);
}

RT_INLINE bool is_shown_as_is(unsigned char byte) {
    return byte >= ' ' && byte != 127 && byte != '"' && byte != '\\';
}

static void add_quoted(Buffer *buffer, const String *text) {
    rt_buffer_add_char(buffer, '"');
    for (size_t i = 0, plain = 0;; plain = ++i) {
        while (is_shown_as_is((unsigned char)text->bytes[i])) i++; // stops at the final NUL
        rt_buffer_add(buffer, text->bytes + plain, i - plain);
        if (i == text->length) break;
        unsigned char byte = (unsigned char)text->bytes[i];
        char *start = rt_buffer_reserve(buffer, 4), *out = start;
        *out++ = '\\';
        if (byte != '"' && byte != '\\' && byte != '\n') {
            bool is_full = is_digit(text->bytes[i + 1]) || byte >= 100;
            if (is_full) *out++ = (char)('0' + byte / 100);
            if (is_full || byte >= 10) *out++ = (char)('0' + byte / 10 % 10);
            byte = '0' + byte % 10;
        }
        *out++ = (char)byte;
        buffer->length += (size_t)(out - start);
    }
    rt_buffer_add_char(buffer, '"');
}

// %q: source text for the value.
static void add_literal(Buffer *buffer, Borrowed value, int position) {
    double number = value.as.number;
    switch (value.tag) {
    case TAG_STRING: add_quoted(buffer, value.as.string); break;
    case TAG_NIL: rt_buffer_add_text(buffer, "nil"); break;
    case TAG_FALSE: rt_buffer_add_text(buffer, "false"); break;
    case TAG_TRUE: rt_buffer_add_text(buffer, "true"); break;
    case TAG_INT:
        rt_buffer_add_format(buffer, value.as.integer == INT64_MIN ? "0x%llx" : "%lld",
                             (long long)value.as.integer);
        break;
    case TAG_FLOAT:
        if (isfinite(number))
            rt_buffer_add_format(buffer, "%a", number);
        else
            rt_buffer_add_text(buffer, isnan(number) ? "(0/0)" : number > 0 ? "1e9999" : "-1e9999");
        break;
    default: rt_argument_error(position, "value has no literal form");
    }
}

static void add_string(Buffer *buffer, const Conversion *conversion, Borrowed value, int position) {
    if (conversion->length == 1 && rt_is_number(value) && !rt->metatables[TYPE_NUMBER]) {
        rt_buffer_add_number(buffer, value);
        return;
    }
    String *text = rt_hold(rt_string(rt_display(value))).as.string;
    size_t length = text->length;
    if (conversion->length == 1) {
        rt_buffer_add(buffer, text->bytes, length);
    } else {
        if (memchr(text->bytes, 0, length)) rt_argument_error(position, "string contains zeros");
        allow(conversion, FLAG_LEFT | HAS_PRECISION);
        if ((conversion->flags & HAS_PRECISION) && length > (size_t)conversion->precision)
            length = (size_t)conversion->precision;
        add_padded(buffer, conversion, "", 0, text->bytes, length);
    }
    rt_release(rt_unhold());
}

static void add_address(Buffer *buffer, const Conversion *conversion, Borrowed value) {
    allow(conversion, FLAG_LEFT);
    void *address = value.tag == TAG_USERDATA ? value.as.userdata->bytes : value.as.pointer;
    char text[32] = "(null)";
    if (address && !rt_is_number(value)) snprintf(text, sizeof text, "%p", address);
    add_padded(buffer, conversion, "", 0, text, strlen(text));
}

RT_INLINE void add_conversion(Buffer *buffer, const Conversion *conversion, Arguments args, int position) {
    switch (conversion->letter) {
    case 'd':
    case 'i':
    case 'u':
    case 'o':
    case 'x':
    case 'X': add_integer(buffer, conversion, rt_check_integer(args, position)); break;
    case 'a':
    case 'A': allow(conversion, ~0); // fall through
    case 'e':
    case 'E':
    case 'f':
    case 'g':
    case 'G': add_float(buffer, conversion, rt_check_number(args, position)); break;
    case 's': add_string(buffer, conversion, rt_argument(args, position), position); break;
    case 'p': add_address(buffer, conversion, rt_argument(args, position)); break;
    case 'c': {
        allow(conversion, FLAG_LEFT);
        char byte = (char)rt_check_integer(args, position);
        add_padded(buffer, conversion, "", 0, &byte, 1);
        break;
    }
    case 'q':
        if (conversion->length > 1) rt_error("specifier '%%q' cannot have modifiers");
        add_literal(buffer, rt_argument(args, position), position);
        break;
    default: rt_error("invalid conversion '%%%.*s' to 'format'", conversion->length, conversion->text);
    }
}

RT_BUILTIN(string, format) {
    String *format = rt_check_string(args, 1);
    const char *next = format->bytes, *stop = next + format->length;
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (int position = 1; next < stop;) {
        char *start = rt_buffer_reserve(&buffer, (size_t)(stop - next)), *out = start;
        while (next < stop && *next != '%') *out++ = *next++;
        buffer.length += (size_t)(out - start);
        if (next++ == stop) break;
        if (*next == '%') {
            rt_buffer_add_char(&buffer, *next++);
            continue;
        }
        if (++position > args.count) rt_argument_error(position, "no value");
        Conversion conversion = read_conversion(next);
        add_conversion(&buffer, &conversion, args, position);
        next += conversion.length;
    }
    return rt_string(rt_buffer_finish(&buffer));
}
