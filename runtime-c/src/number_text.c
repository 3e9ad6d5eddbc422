// Numbers as text, and text as numbers.
//
// The common cases are done here in a few multiplications, and only where that is sure to give
// what the C library would. The rest go to snprintf and strtod.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arithmetic.h"
#include "text.h"

#define PRECISION 14

// All exact.
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

#define DECADE(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
static const char digit_pairs[] = DECADE("0") DECADE("1") DECADE("2") DECADE("3") DECADE("4") DECADE("5")
    DECADE("6") DECADE("7") DECADE("8") DECADE("9");

// Writes the last `count` digits of a number.
static void write_digits(char *text, uint64_t number, size_t count) {
    for (; count >= 2; count -= 2, number /= 100) memcpy(text + count - 2, digit_pairs + number % 100 * 2, 2);
    if (count == 1) text[0] = (char)('0' + number % 10);
}

size_t rt_format_int(char text[RT_NUMBER_TEXT_SIZE], int64_t integer) {
    uint64_t magnitude = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    size_t sign = integer < 0, count = 1;
    for (uint64_t bound = 10; magnitude >= bound; bound *= 10) count++;
    text[0] = '-';
    write_digits(text + sign, magnitude, count);
    text[sign + count] = '\0';
    return sign + count;
}

// Formats a positive number that %.14g shows without an exponent. Returns 0 if it cannot be sure of the
// digits.
static size_t format_plain(char *text, double number) {
    if (!(number >= 1e-4 && number < 1e14)) return 0;
    size_t decimals = 0;
    while (decimals < PRECISION - 1 && number < powers_of_ten[PRECISION - 1 - decimals]) decimals++;
    while (number * powers_of_ten[decimals] < 1e13) decimals++;
    // The product is below 2^47, so rounding moved it by at most 2^-7.
    double scaled = number * powers_of_ten[decimals];
    uint64_t digits = (uint64_t)(int64_t)scaled;
    double fraction = scaled - (double)(int64_t)digits;
    if (fraction > 0.49 && fraction < 0.51) return 0;
    digits += fraction > 0.5;
    if (digits >= 100000000000000u || decimals > PRECISION + 3) return 0;

    size_t count = decimals >= PRECISION ? decimals + 1 : PRECISION, whole = count - decimals;
    write_digits(text + 1, digits, count);
    for (size_t i = 0; i < whole; i++) text[i] = text[i + 1];
    text[whole] = '.';
    if (decimals == 0) text[++count] = '0';
    while (count > whole + 1 && text[count] == '0') count--;
    text[count + 1] = '\0';
    return count + 1;
}

size_t rt_format_float(char text[RT_NUMBER_TEXT_SIZE], double number) {
    size_t sign = number < 0, length = format_plain(text + sign, sign ? -number : number);
    if (length > 0) {
        if (sign) text[0] = '-';
        return sign + length;
    }
    if (number != number) return strlen(strcpy(text, "-nan")); // whatever its sign, as on the VM
    length = (size_t)snprintf(text, RT_NUMBER_TEXT_SIZE, "%.14g", number);
    if (strspn(text, "-0123456789") < length) return length;
    strcpy(text + length, ".0");
    return length + 2;
}

size_t rt_format_number(char text[RT_NUMBER_TEXT_SIZE], Scalar number) {
    return number.tag == TAG_INT ? rt_format_int(text, number.as.integer)
                                 : rt_format_float(text, number.as.number);
}

OwnedString rt_number_to_string(Scalar number) {
    char text[RT_NUMBER_TEXT_SIZE];
    return rt_new_short_string(text, rt_format_number(text, number));
}

static bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static int hex_value(char byte) {
    if (is_digit(byte)) return byte - '0';
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'f' ? (byte | 0x20) - 'a' + 10 : -1;
}

static Scalar parse_float(const char *start, const char *end) {
    char *stop;
    double number = strtod(start, &stop);
    return stop == end ? rt_float(number) : rt_nil();
}

// In these two, `start` includes any sign, and `digits` is what follows it or the "0x".
static Scalar parse_hexadecimal(const char *start, const char *digits, const char *end) {
    uint64_t value = 0;
    const char *at = digits;
    for (; at < end && hex_value(*at) >= 0; at++) value = value * 16 + (uint64_t)hex_value(*at);
    if (at < end || at == digits) return parse_float(start, end);
    return rt_int((int64_t)(*start == '-' ? 0 - value : value));
}

static Scalar parse_decimal(const char *start, const char *digits, const char *end) {
    bool is_negative = *start == '-';
    uint64_t value = 0;
    const char *at = digits;
    while (*at == '0') at++;
    const char *significant = at;
    for (; is_digit(*at); at++) value = value * 10 + (uint64_t)(*at - '0');
    if (at == end && at - significant <= 19 && value <= (uint64_t)INT64_MAX + is_negative)
        return rt_int((int64_t)(is_negative ? 0 - value : value));
    if (*at != '.') return parse_float(start, end);
    const char *point = at++;
    for (; is_digit(*at); at++) value = value * 10 + (uint64_t)(*at - '0');
    if (at != end || at - digits < 2 || at - significant > 16) return parse_float(start, end);
    // Both operands are exact, so the quotient is correctly rounded.
    double number = (double)(int64_t)value / powers_of_ten[at - point - 1];
    return rt_float(is_negative ? -number : number);
}

Scalar rt_parse_number(const char *text, size_t length) {
    const char *end = text + length;
    while (is_space(*text)) text++;
    while (end > text && is_space(end[-1])) end--;
    const char *digits = text + (*text == '-' || *text == '+');
    if (!is_digit(*digits) && *digits != '.') return rt_nil();
    if (digits[0] == '0' && (digits[1] | 0x20) == 'x') return parse_hexadecimal(text, digits + 2, end);
    return parse_decimal(text, digits, end);
}

Scalar rt_to_number(Borrowed value) {
    if (rt_is_number(value)) return value;
    return value.tag == TAG_STRING ? rt_parse_number(value.as.string->bytes, value.as.string->length)
                                   : rt_nil();
}

bool rt_to_integer(Borrowed value, int64_t *integer) {
    Value result = rt_try_integer(rt_to_number(value));
    *integer = result.as.integer;
    return result.tag == TAG_INT;
}
