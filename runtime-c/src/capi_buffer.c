// The auxiliary library's buffers.
//
// A buffer takes one slot of the stack. Once its text outgrows the luaL_Buffer, that slot
// owns a long string that nothing else refers to, which in the end is cut to length.
#include "capi.h"

void luaL_buffinit(lua_State *state, luaL_Buffer *buffer) {
    buffer->b = buffer->init.b;
    buffer->size = sizeof buffer->init.b;
    buffer->n = 0;
    buffer->L = state;
    lua_pushlightuserdata(state, buffer);
}

// Makes the slot at `index` a string of exactly `size` bytes that starts with the text.
static RT_NOINLINE void resize(luaL_Buffer *buffer, size_t size, int index) {
    Value *slot = (Value *)rt_api_slot(rt_api_enter(buffer->L), index);
    bool is_inline = buffer->b == buffer->init.b;
    if (!is_inline && (slot->tag != TAG_STRING || slot->as.string->bytes != buffer->b))
        rt_error("C API: a luaL_Buffer was used with other values above it on the stack");
    String *string = is_inline ? rt_try_new_long_string(size) : rt_try_resize_string(slot->as.string, size);
    if (string == NULL) rt_out_of_memory();
    if (is_inline) memcpy(string->bytes, buffer->b, buffer->n);
    // Some modules push over the buffer's slot, and PUC Lua then takes that value's place.
    if (is_inline && rt_is_counted(*slot)) rt_api_linger(rt_load(slot));
    rt_put(slot, rt_string(string));
    buffer->b = string->bytes;
    buffer->size = size;
}

RT_INLINE char *reserve(luaL_Buffer *buffer, size_t more, int index) {
    if (RT_UNLIKELY(more > buffer->size - buffer->n)) {
        if (more > RT_MAX_STRING - buffer->n) luaL_error(buffer->L, "buffer too large");
        size_t needed = buffer->n + more, ample = buffer->size + buffer->size / 2;
        resize(buffer, needed > ample ? needed : ample, index);
    }
    return buffer->b + buffer->n;
}

RT_INLINE void append(luaL_Buffer *buffer, const char *bytes, size_t length, int index) {
    rt_copy_bytes(reserve(buffer, length, index), bytes, length);
    buffer->n += length;
}

char *luaL_prepbuffsize(luaL_Buffer *buffer, size_t size) { return reserve(buffer, size, -1); }

char *luaL_buffinitsize(lua_State *state, luaL_Buffer *buffer, size_t size) {
    luaL_buffinit(state, buffer);
    return luaL_prepbuffsize(buffer, size);
}

void luaL_addlstring(luaL_Buffer *buffer, const char *bytes, size_t length) {
    append(buffer, bytes, length, -1);
}

void luaL_addstring(luaL_Buffer *buffer, const char *text) { luaL_addlstring(buffer, text, strlen(text)); }

void luaL_addvalue(luaL_Buffer *buffer) {
    size_t length;
    const char *bytes = lua_tolstring(buffer->L, -1, &length);
    append(buffer, bytes, length, -2);
    rt_api_drop(rt_api_enter(buffer->L), 1);
}

void luaL_pushresult(luaL_Buffer *buffer) {
    ValueStack *stack = rt_api_enter(buffer->L);
    if (buffer->b != buffer->init.b && buffer->n > LUAL_BUFFERSIZE)
        resize(buffer, buffer->n, -1);
    else
        rt_replace(&stack->values[stack->count - 1], rt_text_value(buffer->b, buffer->n));
    if (rt_safepoint_is_due()) rt_safepoint();
}

void luaL_pushresultsize(luaL_Buffer *buffer, size_t size) {
    buffer->n += size;
    luaL_pushresult(buffer);
}

void luaL_addgsub(luaL_Buffer *buffer, const char *text, const char *old, const char *replacement) {
    size_t old_length = strlen(old);
    for (const char *found; old_length > 0 && (found = strstr(text, old)) != NULL;
         text = found + old_length) {
        luaL_addlstring(buffer, text, (size_t)(found - text));
        luaL_addstring(buffer, replacement);
    }
    luaL_addstring(buffer, text);
}

const char *luaL_gsub(lua_State *state, const char *text, const char *old, const char *replacement) {
    luaL_Buffer buffer;
    luaL_buffinit(state, &buffer);
    luaL_addgsub(&buffer, text, old, replacement);
    luaL_pushresult(&buffer);
    return lua_tostring(state, -1);
}
