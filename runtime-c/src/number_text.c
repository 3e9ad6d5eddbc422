// Numbers as text, and text as numbers.
//
// The common cases are done here in a few multiplications, and only where that is sure to give
// what the C library would. The rest go to snprintf and strtod.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arithmetic.h"
#include "libraries.h"

#define PRECISION 14

// All exact.
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

#define DECADE(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
static const char digit_pairs[] = DECADE("0") DECADE("1") DECADE("2") DECADE("3") DECADE("4") DECADE("5")
    DECADE("6") DECADE("7") DECADE("8") DECADE("9");

// Writes the last `count` digits of a number, and returns the rest of it.
static uint64_t write_digits(char *text, uint64_t number, size_t count) {
    for (; count >= 2; count -= 2, number /= 100) memcpy(text + count - 2, digit_pairs + number % 100 * 2, 2);
    if (count == 0) return number;
    text[0] = (char)('0' + number % 10);
    return number / 10;
}

static size_t count_digits(uint64_t number) {
    size_t count = 1;
    for (uint64_t bound = 10; count < 20 && number >= bound; bound *= 10) count++;
    return count;
}

// Rounds a number's magnitude times 10^decimals to an integer, exactly, with ties going to even.
static bool try_scale(double number, int decimals, uint64_t *digits) {
#ifdef __SIZEOF_INT128__
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    int shift = 1075 - (int)(bits >> 52 & 0x7ff); // the number is its significand over 2^shift
    if (shift < 1 || decimals < 0 || decimals > 22) return false;
    unsigned __int128 scaled = (bits & (UINT64_MAX >> 12)) | UINT64_C(1) << 52, one = 1;
    scaled =
        scaled * (uint64_t)powers_of_ten[decimals / 2] * (uint64_t)powers_of_ten[decimals - decimals / 2];
    scaled = shift > 127 ? 0 : (scaled + (one << (shift - 1)) - 1 + (scaled >> shift & 1)) >> shift;
    *digits = (uint64_t)scaled;
    return scaled <= UINT64_MAX;
#else
    (void)number, (void)decimals, (void)digits;
    return false;
#endif
}

// Rounds a magnitude to so many significant digits, the first of which is worth 10^exponent.
static bool try_round(double number, int count, uint64_t *digits, int *exponent) {
    *digits = 0, *exponent = 0;
    if (number == 0) return true;
    int binary;
    if (!isfinite(frexp(number, &binary))) return false;
    for (*exponent = ((binary - 1) * 1233 >> 12); try_scale(number, count - 1 - *exponent, digits);
         ++*exponent)
        if (*digits < (uint64_t)powers_of_ten[count]) return *digits >= (uint64_t)powers_of_ten[count - 1];
    return false;
}

// Writes digits with a point before the last `decimals` of them.
static size_t write_fixed(char *text, uint64_t digits, size_t decimals) {
    size_t count = count_digits(digits), whole = count > decimals ? count - decimals : 1;
    text[whole] = '.';
    write_digits(text, write_digits(text + whole + 1, digits, decimals), whole);
    return whole + (decimals > 0) + decimals;
}

size_t rt_try_format_magnitude(char *text, double number, char letter, int precision) {
    uint64_t digits;
    int exponent, count = letter == 'e' ? precision + 1 : precision == 0 ? 1 : precision;
    if (count > 18) return 0;
    if (letter == 'f')
        return try_scale(number, precision, &digits) ? write_fixed(text, digits, (size_t)precision) : 0;
    if ((letter != 'e' && letter != 'g') || !try_round(number, count, &digits, &exponent)) return 0;
    bool has_exponent = letter == 'e' || exponent < -4 || exponent >= count;
    size_t decimals = (size_t)(count - 1 - (has_exponent ? 0 : exponent));
    size_t length = write_fixed(text, digits, decimals);
    if (letter == 'g' && decimals > 0) {
        while (text[length - 1] == '0') length--;
        length -= text[length - 1] == '.';
    }
    if (!has_exponent) return length;
    text[length++] = 'e';
    text[length++] = exponent < 0 ? '-' : '+';
    write_digits(text + length, (uint64_t)abs(exponent), 2);
    return length + 2;
}

size_t rt_format_int(char text[RT_NUMBER_TEXT_SIZE], int64_t integer) {
    uint64_t magnitude = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    size_t sign = integer < 0, count = count_digits(magnitude);
    text[0] = '-';
    write_digits(text + sign, magnitude, count);
    text[sign + count] = '\0';
    return sign + count;
}

size_t rt_format_float(char text[RT_NUMBER_TEXT_SIZE], double number) {
    if (number != number) return strlen(strcpy(text, "-nan")); // whatever its sign, as on the VM
    size_t sign = signbit(number) != 0, length = rt_try_format_magnitude(text + sign, number, 'g', PRECISION);
    if (length == 0) {
        length = (size_t)snprintf(text, RT_NUMBER_TEXT_SIZE, "%.*g", PRECISION, number);
    } else if (sign) {
        text[0] = '-';
        length++;
    }
    size_t whole = sign;
    while (whole < length && is_digit(text[whole])) whole++;
    if (whole == length) {
        text[length++] = '.';
        text[length++] = '0';
    }
    text[length] = '\0';
    return length;
}

size_t rt_format_number(char text[RT_NUMBER_TEXT_SIZE], Scalar number) {
    return number.tag == TAG_INT ? rt_format_int(text, number.as.integer)
                                 : rt_format_float(text, number.as.number);
}

OwnedString rt_number_to_string(Scalar number) {
    char text[RT_NUMBER_TEXT_SIZE];
    return rt_new_short_string(text, rt_format_number(text, number));
}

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
