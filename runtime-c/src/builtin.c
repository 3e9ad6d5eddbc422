// See builtin.h.
#include "builtin.h"

#include <string.h>

#include "metatable.h"
#include "text.h"
#include "userdata.h"

Results rt_run_builtin_cold(Results (*body)(Arguments), Closure *self, int count, const Value *items) {
    return rt_run_builtin(body, self, count, items);
}

Owned rt_new_builtin(const FunctionInfo *info, const Value *upvalues) {
    Closure *closure = rt_new_closure(info, info->code, info->capture_count);
    for (int i = 0; i < info->capture_count; i++)
        rt_put(&rt_captures(closure)[i], rt_retain(rt_load(&upvalues[i])));
    return rt_function(closure);
}

// Unlike the operators' errors, the library's go by the __name of any value.
static const char *declared_type(Borrowed value) {
    Value name = rt_metamethod(value, EVENT_NAME);
    return name.tag == TAG_STRING ? name.as.string->bytes : NULL;
}

void rt_argument_type_error(Arguments args, int position, const char *expected) {
    Value value = rt_argument(args, position);
    const char *found = position > args.count ? "no value" : declared_type(value);
    if (found == NULL) found = value.tag == TAG_LIGHT_USERDATA ? "light userdata" : rt_type_name(value);
    rt_argument_error(position, "%s expected, got %s", expected, found);
}

int64_t rt_convert_integer_argument(Arguments args, int position) {
    int64_t integer;
    Value value = rt_argument(args, position);
    if (rt_to_integer(value, &integer)) return integer;
    if (rt_to_number(value).tag == TAG_NIL) rt_argument_type_error(args, position, "number");
    rt_argument_error(position, "number has no integer representation");
}

double rt_convert_number_argument(Arguments args, int position) {
    Value number = rt_to_number(rt_argument(args, position));
    if (number.tag == TAG_NIL) rt_argument_type_error(args, position, "number");
    return number.tag == TAG_INT ? (double)number.as.integer : number.as.number;
}

String *rt_convert_string_argument(Arguments args, int position) {
    Value value = rt_argument(args, position);
    if (!rt_is_number(value)) rt_argument_type_error(args, position, "string");
    return rt_hold(rt_string(rt_number_to_string(value))).as.string;
}

int rt_check_option(Arguments args, int position, const char *absent, const char *const *options) {
    const char *name =
        absent ? rt_optional_text(args, position, absent) : rt_check_string(args, position)->bytes;
    for (int i = 0; options[i] != NULL; i++)
        if (strcmp(options[i], name) == 0) return i;
    rt_argument_error(position, "invalid option '%s'", name);
}

OwnedString rt_display(Borrowed value) {
    Value handler = rt_metamethod(value, EVENT_TOSTRING);
    if (handler.tag != TAG_NIL) {
        value = rt_first(rt_call_metamethod("tostring", handler, 1, &value));
        if (value.tag == TAG_STRING) return value.as.string;
        if (rt_is_number(value)) return rt_number_to_string(value);
        rt_release(value);
        rt_error("'__tostring' must return a string");
    }
    switch (value.tag) {
    case TAG_STRING: return rt_retain(value).as.string;
    case TAG_INT:
    case TAG_FLOAT: return rt_number_to_string(value);
    case TAG_NIL: return rt_new_c_string("nil");
    case TAG_FALSE: return rt_new_c_string("false");
    case TAG_TRUE: return rt_new_c_string("true");
    default: break;
    }
    const char *type = declared_type(value);
    void *address = value.tag == TAG_USERDATA ? value.as.userdata->bytes : value.as.pointer;
    return rt_format("%s: %p", type ? type : rt_type_name(value), address);
}
