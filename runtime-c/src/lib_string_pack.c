// string.pack, unpack and packsize.
#include "buffer.h"
#include "libraries.h"

#define WIDEST_INTEGER 16
#define WORD 8 // the size of Lua's numbers, and the default for '!'

// Those from FIELD_PADDING on take and give no value.
typedef enum {
    FIELD_SIGNED,
    FIELD_UNSIGNED,
    FIELD_FLOAT,
    FIELD_FIXED_STRING,
    FIELD_COUNTED_STRING, // its size is that of the count
    FIELD_C_STRING,
    FIELD_PADDING,
    FIELD_ALIGNMENT,
    FIELD_SETTING,
} FieldKind;

typedef struct Field {
    FieldKind kind;
    size_t size;
    size_t gap; // padding before it
} Field;

typedef struct Layout {
    const char *next;
    bool is_little_endian;
    size_t max_alignment;
} Layout;

static bool machine_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const char *)&one;
}

static Layout start_layout(Arguments args) {
    return (Layout){rt_check_string(args, 1)->bytes, machine_is_little_endian(), 1};
}

RT_INLINE bool at_digit(const Layout *layout) { return *layout->next >= '0' && *layout->next <= '9'; }

static size_t read_number(Layout *layout) {
    size_t number = 0;
    while (at_digit(layout) && number <= (RT_MAX_REPEATED - 9) / 10)
        number = number * 10 + (size_t)(*layout->next++ - '0');
    return number;
}

RT_INLINE size_t read_width(Layout *layout, size_t absent) {
    if (!at_digit(layout)) return absent;
    size_t width = read_number(layout);
    if (width < 1 || width > WIDEST_INTEGER)
        rt_error("integral size (%zu) out of limits [1,%d]", width, WIDEST_INTEGER);
    return width;
}

static Field read_option(Layout *layout) {
    char letter = *layout->next++;
    FieldKind integer = letter >= 'a' ? FIELD_SIGNED : FIELD_UNSIGNED;
    switch (letter) {
    case 'b':
    case 'B': return (Field){integer, 1, 0};
    case 'h':
    case 'H': return (Field){integer, sizeof(short), 0};
    case 'i':
    case 'I': return (Field){integer, read_width(layout, sizeof(int)), 0};
    case 'l':
    case 'L': return (Field){integer, sizeof(long), 0};
    case 'j':
    case 'J': return (Field){integer, WORD, 0};
    case 'T': return (Field){FIELD_UNSIGNED, sizeof(size_t), 0};
    case 'f': return (Field){FIELD_FLOAT, sizeof(float), 0};
    case 'd':
    case 'n': return (Field){FIELD_FLOAT, sizeof(double), 0};
    case 's': return (Field){FIELD_COUNTED_STRING, read_width(layout, sizeof(size_t)), 0};
    case 'z': return (Field){FIELD_C_STRING, 0, 0};
    case 'x': return (Field){FIELD_PADDING, 1, 0};
    case 'X': return (Field){FIELD_ALIGNMENT, 0, 0};
    case 'c':
        if (!at_digit(layout)) rt_error("missing size for format option 'c'");
        return (Field){FIELD_FIXED_STRING, read_number(layout), 0};
    case '<': layout->is_little_endian = true; break;
    case '>': layout->is_little_endian = false; break;
    case '=': layout->is_little_endian = machine_is_little_endian(); break;
    case '!': layout->max_alignment = read_width(layout, WORD); break;
    case ' ': break;
    default: rt_error("invalid format option '%c'", letter);
    }
    return (Field){FIELD_SETTING, 0, 0};
}

// Reads the field that comes after `offset` bytes.
RT_INLINE Field read_field(Layout *layout, size_t offset) {
    Field field = read_option(layout), model = field;
    if (field.kind == FIELD_ALIGNMENT) {
        if (*layout->next) model = read_option(layout);
        if (model.size == 0 || model.kind == FIELD_FIXED_STRING)
            rt_argument_error(1, "invalid next option for option 'X'");
    }
    size_t alignment = model.size < layout->max_alignment ? model.size : layout->max_alignment;
    if (alignment > 1 && field.kind != FIELD_FIXED_STRING) {
        if (alignment & (alignment - 1)) rt_argument_error(1, "format asks for alignment not power of 2");
        field.gap = -offset & (alignment - 1);
    }
    return field;
}

// Where the byte of that significance lies in a field.
RT_INLINE size_t place(const Layout *layout, size_t size, size_t significance) {
    return layout->is_little_endian ? significance : size - 1 - significance;
}

static void add_zeros(Buffer *buffer, size_t count) {
    memset(rt_buffer_reserve(buffer, count), 0, count);
    buffer->length += count;
}

RT_INLINE void add_bits(Buffer *buffer, Layout layout, size_t size, uint64_t bits, bool is_negative) {
    char *out = rt_buffer_reserve(buffer, size);
    for (size_t i = 0; i < size; i++, bits >>= 8)
        out[place(&layout, size, i)] = i < WORD ? (char)bits : -is_negative;
    buffer->length += size;
}

RT_INLINE bool fits(uint64_t bits, size_t size) { return size >= WORD || bits >> 8 * size == 0; }

static uint64_t float_bits(double number, size_t size) {
    union {
        float narrow;
        uint32_t bits;
    } single = {(float)number};
    return size == sizeof(float) ? single.bits : (uint64_t)rt_float(number).as.integer;
}

static double bits_float(uint64_t bits, size_t size) {
    union {
        uint32_t bits;
        float narrow;
    } single = {(uint32_t)bits};
    return size == sizeof(float) ? single.narrow : rt_int((int64_t)bits).as.number;
}

static void pack_string(Buffer *buffer, Layout layout, Field field, const String *text, int position) {
    if (field.kind == FIELD_COUNTED_STRING) {
        if (!fits(text->length, field.size))
            rt_argument_error(position, "string length does not fit in given size");
        add_bits(buffer, layout, field.size, text->length, false);
    } else if (field.kind == FIELD_FIXED_STRING && text->length > field.size) {
        rt_argument_error(position, "string longer than given size");
    } else if (field.kind == FIELD_C_STRING && strlen(text->bytes) != text->length) {
        rt_argument_error(position, "string contains zeros");
    }
    rt_buffer_add(buffer, text->bytes, text->length + (field.kind == FIELD_C_STRING));
    if (field.kind == FIELD_FIXED_STRING) add_zeros(buffer, field.size - text->length);
}

RT_BUILTIN(string, pack) {
    Layout layout = start_layout(args);
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (int position = 1; *layout.next;) {
        Field field = read_field(&layout, buffer.length);
        if (field.gap > 0) add_zeros(&buffer, field.gap);
        if (field.kind == FIELD_PADDING) rt_buffer_add_char(&buffer, 0);
        if (field.kind >= FIELD_PADDING) continue;
        if (++position > args.count) // PUC Lua words this as if a nil had been passed
            rt_argument_error(position, "%s expected, got nil",
                              field.kind <= FIELD_FLOAT ? "number" : "string");
        if (field.kind == FIELD_FLOAT) {
            add_bits(&buffer, layout, field.size, float_bits(rt_check_number(args, position), field.size),
                     false);
        } else if (field.kind > FIELD_FLOAT) {
            pack_string(&buffer, layout, field, rt_check_string(args, position), position);
        } else {
            int64_t integer = rt_check_integer(args, position);
            bool is_signed = field.kind == FIELD_SIGNED;
            uint64_t bias = is_signed && field.size < WORD ? UINT64_C(1) << (8 * field.size - 1) : 0;
            if (!fits((uint64_t)integer + bias, field.size))
                rt_argument_error(position, is_signed ? "integer overflow" : "unsigned overflow");
            add_bits(&buffer, layout, field.size, (uint64_t)integer, is_signed && integer < 0);
        }
    }
    return rt_string(rt_buffer_finish(&buffer));
}

RT_BUILTIN(string, packsize) {
    Layout layout = start_layout(args);
    size_t size = 0;
    while (*layout.next) {
        Field field = read_field(&layout, size);
        if (field.kind == FIELD_COUNTED_STRING || field.kind == FIELD_C_STRING)
            rt_argument_error(1, "variable-length format");
        size += field.gap + field.size;
        if (size > RT_MAX_REPEATED) rt_argument_error(1, "format result too large");
    }
    return rt_int((int64_t)size);
}

static uint64_t read_bits(Layout layout, Field field, const char *bytes) {
    bool is_signed = field.kind == FIELD_SIGNED;
    uint64_t bits = 0;
    for (size_t i = 0; i < field.size; i++) {
        unsigned char byte = (unsigned char)bytes[place(&layout, field.size, i)];
        if (i < WORD)
            bits |= (uint64_t)byte << 8 * i;
        else if (byte != (is_signed && bits >> 63 ? 0xff : 0))
            rt_error("%zu-byte integer does not fit into Lua Integer", field.size);
    }
    uint64_t sign = is_signed && field.size < WORD ? UINT64_C(1) << (8 * field.size - 1) : 0;
    return (bits ^ sign) - sign;
}

RT_BUILTIN(string, unpack) {
    Layout layout = start_layout(args);
    String *data = rt_check_string(args, 2);
    int64_t start = rt_optional_integer(args, 3, 1);
    if (start > (int64_t)data->length + 1) rt_argument_error(3, "initial position out of string");
    size_t offset = rt_start_offset(start, data->length);
    HoldMark mark = rt_hold_mark();
    while (*layout.next) {
        Field field = read_field(&layout, offset);
        if (field.gap + field.size > data->length - offset) rt_argument_error(2, "data string too short");
        const char *bytes = data->bytes + offset + field.gap;
        offset += field.gap + field.size;
        size_t rest = data->length - offset, length;
        switch (field.kind) {
        case FIELD_SIGNED:
        case FIELD_UNSIGNED: rt_hold(rt_int((int64_t)read_bits(layout, field, bytes))); break;
        case FIELD_FLOAT: rt_hold(rt_float(bits_float(read_bits(layout, field, bytes), field.size))); break;
        case FIELD_FIXED_STRING: rt_hold(rt_text_value(bytes, field.size)); break;
        case FIELD_COUNTED_STRING:
            length = read_bits(layout, field, bytes);
            if (length > rest) rt_argument_error(2, "data string too short");
            rt_hold(rt_text_value(bytes + field.size, length));
            offset += length;
            break;
        case FIELD_C_STRING:
            length = strlen(bytes);
            if (length == rest) rt_argument_error(2, "unfinished string for format 'z'");
            rt_hold(rt_text_value(bytes, length));
            offset += length + 1;
            break;
        default: break;
        }
    }
    rt_hold(rt_int((int64_t)offset + 1));
    return rt_held_results(mark);
}
