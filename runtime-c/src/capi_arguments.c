// The auxiliary library's checks of arguments, and its errors.
#include "capi.h"

int luaL_error(lua_State *state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    luaL_where(state, 1);
    lua_pushvfstring(state, format, arguments);
    va_end(arguments);
    lua_concat(state, 2);
    return lua_error(state);
}

int luaL_argerror(lua_State *state, int position, const char *message) {
    rt_api_enter(state);
    rt_argument_error(position, "%s", message != NULL ? message : "(null)");
}

static RT_NORETURN RT_COLD void type_error(lua_State *state, int position, const char *expected) {
    const Value *slot = rt_api_slot(rt_api_enter(state), position);
    const char *found = slot == &rt_api_none              ? "no value"
                        : slot->tag == TAG_LIGHT_USERDATA ? "light userdata"
                                                          : rt_display_type_name(*slot);
    rt_argument_error(position, "%s expected, got %s", expected, found);
}

int luaL_typeerror(lua_State *state, int position, const char *expected) {
    type_error(state, position, expected);
}

void luaL_checkstack(lua_State *state, int count, const char *message) {
    if (!lua_checkstack(state, count))
        luaL_error(state, message != NULL ? "stack overflow (%s)" : "stack overflow", message);
}

void luaL_checkany(lua_State *state, int position) {
    if (rt_api_slot(rt_api_enter(state), position) == &rt_api_none)
        rt_argument_error(position, "value expected");
}

void luaL_checktype(lua_State *state, int position, int type) {
    if (lua_type(state, position) != type) type_error(state, position, lua_typename(state, type));
}

static RT_NOINLINE Scalar convert_number(lua_State *state, int position) {
    Value number = rt_to_number(rt_api_value(rt_api_enter(state), position));
    if (number.tag == TAG_NIL) type_error(state, position, "number");
    return number;
}

static RT_NOINLINE lua_Integer convert_integer(lua_State *state, int position) {
    int64_t integer;
    if (!rt_to_integer(convert_number(state, position), &integer))
        rt_argument_error(position, "number has no integer representation");
    return integer;
}

lua_Integer luaL_checkinteger(lua_State *state, int position) {
    Value value = rt_api_value(rt_api_enter(state), position);
    return RT_LIKELY(value.tag == TAG_INT) ? value.as.integer : convert_integer(state, position);
}

lua_Number luaL_checknumber(lua_State *state, int position) {
    Value value = rt_api_value(rt_api_enter(state), position);
    if (RT_UNLIKELY(!rt_is_number(value))) value = convert_number(state, position);
    return value.tag == TAG_FLOAT ? value.as.number : (lua_Number)value.as.integer;
}

const char *luaL_checklstring(lua_State *state, int position, size_t *length) {
    const char *bytes = lua_tolstring(state, position, length);
    if (RT_UNLIKELY(bytes == NULL)) type_error(state, position, "string");
    return bytes;
}

RT_INLINE bool is_absent(lua_State *state, int position) {
    return rt_api_slot(rt_api_enter(state), position)->tag == TAG_NIL;
}

lua_Integer luaL_optinteger(lua_State *state, int position, lua_Integer absent) {
    return is_absent(state, position) ? absent : luaL_checkinteger(state, position);
}

lua_Number luaL_optnumber(lua_State *state, int position, lua_Number absent) {
    return is_absent(state, position) ? absent : luaL_checknumber(state, position);
}

const char *luaL_optlstring(lua_State *state, int position, const char *absent, size_t *length) {
    if (!is_absent(state, position)) return luaL_checklstring(state, position, length);
    if (length != NULL) *length = absent != NULL ? strlen(absent) : 0;
    return absent;
}

int luaL_checkoption(lua_State *state, int position, const char *absent, const char *const options[]) {
    const char *given =
        absent != NULL && is_absent(state, position) ? absent : luaL_checkstring(state, position);
    int option = 0;
    while (options[option] != NULL && strcmp(options[option], given) != 0) option++;
    if (options[option] == NULL) rt_argument_error(position, "invalid option '%s'", given);
    return option;
}

void *luaL_testudata(lua_State *state, int index, const char *name) {
    Value value = rt_api_value(rt_api_enter(state), index);
    if (value.tag != TAG_USERDATA) return NULL;
    Value wanted = rt_raw_get_string(rt->registry, rt_api_name(name));
    bool matches = wanted.tag == TAG_TABLE && wanted.as.table == value.as.userdata->metatable;
    return matches ? value.as.userdata->bytes : NULL;
}

void *luaL_checkudata(lua_State *state, int position, const char *name) {
    void *bytes = luaL_testudata(state, position, name);
    if (RT_UNLIKELY(bytes == NULL)) type_error(state, position, name);
    return bytes;
}
