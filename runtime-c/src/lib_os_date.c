// os.time and os.date.
#include <limits.h>
#include <time.h>

#include "buffer.h"
#include "libraries.h"

#define REQUIRED (-1)
#define READ_FIELDS 6 // os.time ignores the rest

// A field of a date table is a member of struct tm plus `base`.
static const struct DateField {
    const char *name;
    size_t member;
    int base, absent;
} date_fields[] = {
    {"year", offsetof(struct tm, tm_year), 1900, REQUIRED},
    {"month", offsetof(struct tm, tm_mon), 1, REQUIRED},
    {"day", offsetof(struct tm, tm_mday), 0, REQUIRED},
    {"hour", offsetof(struct tm, tm_hour), 0, 12},
    {"min", offsetof(struct tm, tm_min), 0, 0},
    {"sec", offsetof(struct tm, tm_sec), 0, 0},
    {"yday", offsetof(struct tm, tm_yday), 1, 0},
    {"wday", offsetof(struct tm, tm_wday), 1, 0},
};

static int *member(struct tm *date, const struct DateField *field) {
    return (int *)((char *)date + field->member);
}

static void store_date(Borrowed table, struct tm *date) {
    for (size_t i = 0; i < sizeof date_fields / sizeof *date_fields; i++) {
        const struct DateField *field = &date_fields[i];
        rt_set(table, rt_string(rt_constant(field->name)),
               rt_int((int64_t)*member(date, field) + field->base));
    }
    if (date->tm_isdst >= 0) rt_set(table, rt_string(rt_constant("isdst")), rt_bool(date->tm_isdst));
}

static int load_date_field(Borrowed table, const struct DateField *field) {
    Value value = rt_hold(rt_get(table, rt_string(rt_constant(field->name))));
    if (value.tag == TAG_NIL) {
        if (field->absent == REQUIRED) rt_error("field '%s' missing in date table", field->name);
        return field->absent;
    }
    int64_t integer;
    if (!rt_to_integer(value, &integer)) rt_error("field '%s' is not an integer", field->name);
    if (integer > (int64_t)INT_MAX + field->base || integer < (int64_t)INT_MIN + field->base)
        rt_error("field '%s' is out-of-bound", field->name);
    return (int)(integer - field->base);
}

RT_BUILTIN(os, time) {
    if (rt_argument_is_nil(args, 1)) return rt_int(time(NULL));
    Value table = rt_table(rt_check_table(args, 1));
    struct tm date = {0};
    for (int i = 0; i < READ_FIELDS; i++)
        *member(&date, &date_fields[i]) = load_date_field(table, &date_fields[i]);
    Value is_summer = rt_hold(rt_get(table, rt_string(rt_constant("isdst"))));
    date.tm_isdst = is_summer.tag == TAG_NIL ? -1 : rt_is_truthy(is_summer);
    time_t moment = mktime(&date);
    store_date(table, &date);
    if (moment == -1) rt_error("time result cannot be represented in this installation");
    return rt_int(moment);
}

// The length of the C99 strftime conversion that follows a '%'.
static size_t conversion_length(const char *text) {
    bool is_modified = *text == 'E' || *text == 'O';
    const char *letters = *text == 'E'   ? "cCxXyY"
                          : *text == 'O' ? "deHImMSuUVwWy"
                                         : "aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%";
    if (!text[is_modified] || !strchr(letters, text[is_modified]))
        rt_argument_error(1, "invalid conversion specifier '%%%s'", text);
    return 1 + is_modified;
}

static Owned format_date(const char *next, const char *stop, const struct tm *date) {
    enum { LONGEST = 250 };
    Buffer buffer;
    rt_buffer_init(&buffer);
    while (next < stop) {
        if (*next != '%') {
            rt_buffer_add_char(&buffer, *next++);
            continue;
        }
        char conversion[4] = "";
        size_t length = 1 + conversion_length(next + 1);
        memcpy(conversion, next, length);
        next += length;
        char *out = rt_buffer_reserve(&buffer, LONGEST);
        buffer.length += strftime(out, LONGEST, conversion, date);
    }
    return rt_string(rt_buffer_finish(&buffer));
}

RT_BUILTIN(os, date) {
    String *format = rt_argument_is_nil(args, 1) ? rt_constant("%c") : rt_check_string(args, 1);
    time_t moment = rt_argument_is_nil(args, 2) ? time(NULL) : (time_t)rt_check_integer(args, 2);
    bool is_universal = format->bytes[0] == '!';
    const char *text = format->bytes + is_universal;
    struct tm date;
    if (!(is_universal ? gmtime_r(&moment, &date) : localtime_r(&moment, &date)))
        rt_error("date result cannot be represented in this installation");
    if (strcmp(text, "*t") != 0) return format_date(text, format->bytes + format->length, &date);
    store_date(rt_hold(rt_table(rt_new_sized_table(9, 0))), &date);
    return rt_unhold();
}
