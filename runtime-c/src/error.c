// The text of errors.
#include <stdarg.h>

#include "buffer.h"
#include "control.h"
#include "levels.h"
#include "metatable.h"
#include "text.h"

static OwnedString format_list(const char *format, va_list arguments) {
    Buffer buffer;
    rt_buffer_init(&buffer);
    rt_buffer_add_list(&buffer, format, arguments);
    return rt_buffer_finish(&buffer);
}

// Sets `string` to what the enclosing function's `format` and `...` describe.
#define FORMAT_ARGUMENTS(format, string)                                                                     \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        string = format_list(format, arguments);                                                             \
        va_end(arguments);                                                                                   \
    } while (0)

OwnedString rt_format(const char *format, ...) {
    String *string;
    FORMAT_ARGUMENTS(format, string);
    return string;
}

static char *append(char *end, const char *text, size_t length) {
    memcpy(end, text, length);
    end[length] = '\0';
    return end + length;
}

void rt_short_source(char text[RT_SHORT_SOURCE_SIZE], const char *source) {
    const size_t room = RT_SHORT_SOURCE_SIZE - 1, code_room = room - strlen("[string \"...\"]");
    if (*source == '=') {
        append(text, source + 1, strnlen(source + 1, room));
    } else if (*source == '@') {
        size_t length = strlen(++source);
        if (length <= room)
            append(text, source, length);
        else
            append(append(text, "...", 3), source + length - (room - 3), room - 3);
    } else {
        size_t length = 0;
        while (length < code_room && source[length] != '\0' && source[length] != '\n') length++;
        text = append(append(text, "[string \"", 9), source, length);
        if (length == code_room || source[length] != '\0') text = append(text, "...", 3);
        append(text, "\"]", 2);
    }
}

OwnedString rt_with_position(int64_t depth, OwnedString message) {
    Level level;
    if (!rt_find_level(rt->running, depth, &level) || level.line <= 0) return message;
    rt_hold(rt_string(message));
    Buffer buffer;
    rt_buffer_init(&buffer);
    char *end = buffer.bytes;
    rt_short_source(end, level.function->source);
    end = append(end + strlen(end), ":", 1);
    end = append(end + rt_format_int(end, level.line), ": ", 2);
    buffer.length = (size_t)(end - buffer.bytes);
    rt_buffer_add(&buffer, message->bytes, message->length);
    String *result = rt_buffer_finish(&buffer);
    rt_release(rt_unhold());
    return result;
}

void rt_error(const char *format, ...) {
    String *message;
    FORMAT_ARGUMENTS(format, message);
    Level level;
    bool is_in_library = rt_find_level(rt->running, 0, &level) && !rt_is_lua_function(level.function);
    rt_throw(rt_string(rt_with_position(is_in_library, message)));
}

void rt_operation_error(const char *format, ...) {
    String *message;
    FORMAT_ARGUMENTS(format, message);
    rt_throw(rt_string(rt_with_position(0, message)));
}

void rt_operand_error(const char *action, Borrowed value, int operand) {
    const char *type = rt_display_type_name(value);
    Name name = rt_operand_name(operand);
    if (name.length == 0) rt_operation_error("attempt to %s a %s value", action, type);
    rt_operation_error("attempt to %s a %s value (%.*s)", action, type, name.length, name.text);
}

void rt_argument_error(int position, const char *format, ...) {
    String *problem;
    FORMAT_ARGUMENTS(format, problem);
    rt_hold(rt_string(problem));
    Level level;
    if (!rt_find_level(rt->running, 0, &level)) rt_error("bad argument #%d (%s)", position, problem->bytes);
    CallName call = rt_call_name(&level);
    Name name = call.name;
    if (call.kind.length == 0) {
        String *known = rt_public_name(&level);
        if (known != NULL) rt_hold(rt_string(known));
        name = known ? (Name){known->bytes, (int)known->length} : (Name){"?", 1};
    } else if (strncmp(call.kind.text, "method", strlen("method")) == 0 && --position == 0) {
        rt_error("calling '%.*s' on bad self (%s)", name.length, name.text, problem->bytes);
    }
    rt_error("bad argument #%d to '%.*s' (%s)", position, name.length, name.text, problem->bytes);
}
