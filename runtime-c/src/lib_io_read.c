// The formats of file:read. Each reader gives nil when it finds nothing.
#include <errno.h>
#include <stdlib.h>

#include "buffer.h"
#include "file.h"

#define LONGEST_NUMERAL 200
#define FIRST_PIECE ((size_t)1 << 16)

void rt_free_line(void *bytes) {
    Files *files = bytes;
    free(files->line);
    files->line = NULL;
    files->line_room = 0;
}

static Owned read_line(FILE *file, bool keeps_end) {
    Files *files = rt->files->bytes;
    ssize_t length = getline(&files->line, &files->line_room, file);
    const char *line = files->line;
    bool lacks_memory = length < 0 && errno == ENOMEM;
    String *text = NULL;
    if (length > 0) {
        text = rt_try_new_string(line, (size_t)length - (!keeps_end && line[length - 1] == '\n'));
        lacks_memory = !text;
    }
    if (files->line_room > FIRST_PIECE) rt_free_line(files);
    if (lacks_memory) rt_out_of_memory();
    return text ? rt_string(text) : rt_nil();
}

// Reads in growing pieces, so that a huge count costs only as much as the file has.
static Owned read_up_to(FILE *file, size_t count) {
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (size_t piece = buffer.capacity; count > 0; piece = buffer.length + FIRST_PIECE) {
        if (piece > count) piece = count;
        size_t got = fread(rt_buffer_reserve(&buffer, piece), 1, piece, file);
        buffer.length += got;
        count -= got;
        if (got < piece) break;
    }
    return rt_string(rt_buffer_finish(&buffer));
}

Owned rt_read_all(FILE *file) { return read_up_to(file, SIZE_MAX); }

// A count of zero tests for the end of the file.
static Owned read_count(FILE *file, size_t count) {
    int byte = getc(file);
    if (byte == EOF) return rt_nil();
    if (count == 1) return rt_retain(rt_string(rt_character((unsigned char)byte)));
    ungetc(byte, file);
    return read_up_to(file, count);
}

typedef struct Numeral {
    FILE *file;
    int next; // read, but not yet accepted
    size_t length;
    char text[LONGEST_NUMERAL + 1];
} Numeral;

static bool take(Numeral *numeral) {
    if (numeral->length == LONGEST_NUMERAL) {
        numeral->text[0] = '?'; // no longer a numeral
        return false;
    }
    numeral->text[numeral->length++] = (char)numeral->next;
    numeral->next = getc_unlocked(numeral->file);
    return true;
}

static bool take_either(Numeral *numeral, char one, char other) {
    return (numeral->next == one || numeral->next == other) && take(numeral);
}

// Returns whether there were any.
static bool take_digits(Numeral *numeral, bool is_hexadecimal) {
    size_t before = numeral->length;
    while (((unsigned)numeral->next - '0' < 10 ||
            (is_hexadecimal && (unsigned)(numeral->next | 0x20) - 'a' < 6)) &&
           take(numeral)) {
    }
    return numeral->length > before;
}

// Consumes the longest text that could start a numeral, whether or not it is one.
static Scalar read_number(FILE *file) {
    Numeral numeral;
    numeral.file = file;
    numeral.length = 0;
    do numeral.next = getc_unlocked(file);
    while (numeral.next == ' ' || (numeral.next >= '\t' && numeral.next <= '\r'));
    take_either(&numeral, '-', '+');
    bool has_digits = take_either(&numeral, '0', '0');
    bool is_hexadecimal = has_digits && take_either(&numeral, 'x', 'X');
    has_digits = take_digits(&numeral, is_hexadecimal) || (has_digits && !is_hexadecimal);
    if (take_either(&numeral, '.', '.')) has_digits |= take_digits(&numeral, is_hexadecimal);
    if (has_digits && (is_hexadecimal ? take_either(&numeral, 'p', 'P') : take_either(&numeral, 'e', 'E'))) {
        take_either(&numeral, '-', '+');
        take_digits(&numeral, false);
    }
    ungetc(numeral.next, file);
    numeral.text[numeral.length] = 0;
    return rt_parse_number(numeral.text, numeral.length);
}

static Owned read_format(FILE *file, Arguments args, int position) {
    if (position > args.count) return read_line(file, false);
    if (rt_is_number(rt_argument(args, position)))
        return read_count(file, (size_t)rt_check_integer(args, position));
    const char *format = rt_check_string(args, position)->bytes;
    switch (format[*format == '*']) {
    case 'l': return read_line(file, false);
    case 'L': return read_line(file, true);
    case 'n': return read_number(file);
    case 'a': return rt_read_all(file);
    default: rt_argument_error(position, "invalid format");
    }
}

Results rt_read_file(FILE *file, Arguments args, int first) {
    clearerr(file);
    errno = 0;
    HoldMark mark = rt_hold_mark();
    int position = first;
    while (rt_hold(read_format(file, args, position)).tag != TAG_NIL && position < args.count) position++;
    return ferror(file) ? rt_transfer_failure() : rt_held_results(mark);
}
