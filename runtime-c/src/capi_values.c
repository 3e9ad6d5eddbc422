// The C API's conversions between Lua's values and C's.
#include "buffer.h"
#include "capi.h"

RT_INLINE Borrowed value_at(lua_State *state, int index) { return rt_api_value(rt_api_enter(state), index); }

int lua_type(lua_State *state, int index) {
    const Value *slot = rt_api_slot(rt_api_enter(state), index);
    return slot == &rt_api_none ? LUA_TNONE : (int)rt_type(rt_load(slot));
}

const char *lua_typename(lua_State *state, int type) {
    rt_api_enter(state);
    return type == LUA_TNONE ? "no value" : rt->type_names[type]->bytes;
}

int lua_isinteger(lua_State *state, int index) { return value_at(state, index).tag == TAG_INT; }
int lua_isnumber(lua_State *state, int index) { return rt_to_number(value_at(state, index)).tag != TAG_NIL; }

int lua_isstring(lua_State *state, int index) {
    Value value = value_at(state, index);
    return value.tag == TAG_STRING || rt_is_number(value);
}

int lua_isuserdata(lua_State *state, int index) {
    uint64_t tag = value_at(state, index).tag;
    return tag == TAG_USERDATA || tag == TAG_LIGHT_USERDATA;
}

int lua_toboolean(lua_State *state, int index) { return rt_is_truthy(value_at(state, index)); }

static RT_NOINLINE lua_Integer convert_to_integer(Borrowed value, int *is_number) {
    int64_t integer = 0;
    bool converts = rt_to_integer(value, &integer);
    if (is_number != NULL) *is_number = converts;
    return converts ? integer : 0;
}

lua_Integer lua_tointegerx(lua_State *state, int index, int *is_number) {
    Value value = value_at(state, index);
    if (RT_UNLIKELY(value.tag != TAG_INT)) return convert_to_integer(value, is_number);
    if (is_number != NULL) *is_number = true;
    return value.as.integer;
}

lua_Number lua_tonumberx(lua_State *state, int index, int *is_number) {
    Value value = value_at(state, index);
    if (RT_UNLIKELY(!rt_is_number(value))) value = rt_to_number(value);
    if (is_number != NULL) *is_number = value.tag != TAG_NIL;
    return value.tag == TAG_FLOAT ? value.as.number : (lua_Number)value.as.integer;
}

const char *lua_tolstring(lua_State *state, int index, size_t *length) {
    Value *slot = (Value *)rt_api_slot(rt_api_enter(state), index);
    if (RT_UNLIKELY(slot->tag != TAG_STRING)) {
        if (!rt_is_number(*slot)) {
            if (length != NULL) *length = 0;
            return NULL;
        }
        rt_put(slot, rt_string(rt_number_to_string(rt_load(slot))));
    }
    if (length != NULL) *length = slot->as.string->length;
    return slot->as.string->bytes;
}

void *lua_touserdata(lua_State *state, int index) {
    Value value = value_at(state, index);
    if (value.tag == TAG_USERDATA) return value.as.userdata->bytes;
    return value.tag == TAG_LIGHT_USERDATA ? value.as.pointer : NULL;
}

const void *lua_topointer(lua_State *state, int index) {
    Value value = value_at(state, index);
    if (value.tag == TAG_USERDATA) return value.as.userdata->bytes;
    return rt_is_number(value) ? NULL : value.as.pointer;
}

void lua_pushnil(lua_State *state) { rt_push_value(rt_api_enter(state), rt_nil()); }
void lua_pushboolean(lua_State *state, int truth) { rt_push_value(rt_api_enter(state), rt_bool(truth != 0)); }
void lua_pushinteger(lua_State *state, lua_Integer integer) {
    rt_push_value(rt_api_enter(state), rt_int(integer));
}
void lua_pushnumber(lua_State *state, lua_Number number) {
    rt_push_value(rt_api_enter(state), rt_float(number));
}

void lua_pushlightuserdata(lua_State *state, void *pointer) {
    rt_push_value(rt_api_enter(state), rt_pointer(TAG_LIGHT_USERDATA, pointer));
}

const char *lua_pushlstring(lua_State *state, const char *bytes, size_t length) {
    ValueStack *stack = rt_api_enter(state);
    Value string = rt_text_value(length == 0 ? "" : bytes, length);
    rt_api_push_new(stack, string);
    return string.as.string->bytes;
}

const char *lua_pushstring(lua_State *state, const char *text) {
    if (text != NULL) return lua_pushlstring(state, text, strlen(text));
    lua_pushnil(state);
    return NULL;
}

size_t lua_stringtonumber(lua_State *state, const char *text) {
    ValueStack *stack = rt_api_enter(state);
    size_t length = strlen(text);
    Value number = rt_parse_number(text, length);
    if (number.tag == TAG_NIL) return 0;
    rt_push_value(stack, number);
    return length + 1;
}

static void add_number(Buffer *buffer, Scalar number) {
    buffer->length += rt_format_number(rt_buffer_reserve(buffer, RT_NUMBER_TEXT_SIZE), number);
}

const char *lua_pushvfstring(lua_State *state, const char *format, va_list arguments) {
    ValueStack *stack = rt_api_enter(state);
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (const char *mark; (mark = strchr(format, '%')) != NULL; format = mark + 2) {
        rt_buffer_add(&buffer, format, (size_t)(mark - format));
        switch (mark[1]) {
        case '%': rt_buffer_add_char(&buffer, '%'); break;
        case 'c': rt_buffer_add_char(&buffer, (char)va_arg(arguments, int)); break;
        case 'd': add_number(&buffer, rt_int(va_arg(arguments, int))); break;
        case 'I': add_number(&buffer, rt_int(va_arg(arguments, lua_Integer))); break;
        case 'f': add_number(&buffer, rt_float(va_arg(arguments, lua_Number))); break;
        case 'p': rt_buffer_add_format(&buffer, "%p", va_arg(arguments, void *)); break;
        case 'U':
            buffer.length += rt_encode_utf8(rt_buffer_reserve(&buffer, 6), (uint32_t)va_arg(arguments, long));
            break;
        case 's': {
            const char *text = va_arg(arguments, const char *);
            rt_buffer_add_text(&buffer, text != NULL ? text : "(null)");
            break;
        }
        default: rt_operation_error("invalid option '%%%c' to 'lua_pushfstring'", mark[1]);
        }
    }
    rt_buffer_add_text(&buffer, format);
    String *string = rt_buffer_finish(&buffer);
    rt_api_push_new(stack, rt_string(string));
    return string->bytes;
}

const char *lua_pushfstring(lua_State *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = lua_pushvfstring(state, format, arguments);
    va_end(arguments);
    return text;
}
