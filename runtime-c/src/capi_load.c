// The C API's loading of chunks, by way of the standard `load` and `loadfile`.
#include "buffer.h"
#include "capi.h"

typedef struct Loading {
    lua_State *state;
    lua_Reader read;
    void *data;
    const char *name, *mode;
} Loading;

static Borrowed hold_text(const char *text) {
    return text != NULL ? rt_hold(rt_c_text_value(text)) : rt_nil();
}

// Drops what was held since `mark`.
static Results call_standard(const char *name, int count, const Value *args, HoldMark mark) {
    Results results = rt_call(rt_api_standard(name), count, args);
    rt_drop_to(mark);
    return results;
}

static Results load_pieces(void *context) {
    const Loading *loading = context;
    HoldMark mark = rt_hold_mark();
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (;;) {
        size_t size = 0;
        const char *piece = loading->read(loading->state, loading->data, &size);
        rt_api_enter(loading->state);
        if (piece == NULL || size == 0) break;
        rt_buffer_add(&buffer, piece, size);
    }
    Value source = rt_hold(rt_string(rt_buffer_finish(&buffer)));
    Value args[3] = {source, hold_text(loading->name != NULL ? loading->name : "?"),
                     hold_text(loading->mode)};
    return call_standard("load", 3, args, mark);
}

static Results load_file(void *context) {
    const Loading *loading = context;
    HoldMark mark = rt_hold_mark();
    return call_standard("loadfile", 2, (Value[2]){hold_text(loading->name), hold_text(loading->mode)}, mark);
}

// Pushes the chunk or the error that `load` gives.
static int push_loaded(Results (*load)(void *), Loading *loading) {
    ValueStack *stack = rt_api_enter(loading->state);
    Results results;
    Status status = rt_protect(load, loading, rt_nil(), &results);
    if (results.tag == TAG_PACK) {
        Value nil_and_message[2];
        rt_take(results, 2, nil_and_message);
        results = nil_and_message[1];
        status = STATUS_SYNTAX_ERROR;
    }
    rt_api_push_new(stack, results);
    return (int)status;
}

int lua_load(lua_State *state, lua_Reader read, void *data, const char *name, const char *mode) {
    return push_loaded(load_pieces, &(Loading){state, read, data, name, mode});
}

typedef struct Bytes {
    const char *start;
    size_t size;
} Bytes;

static const char *read_once(RT_UNUSED lua_State *state, void *data, size_t *size) {
    Bytes *bytes = data;
    *size = bytes->size;
    bytes->size = 0;
    return bytes->start;
}

int luaL_loadbufferx(lua_State *state, const char *bytes, size_t size, const char *name, const char *mode) {
    return lua_load(state, read_once, &(Bytes){bytes, size}, name, mode);
}

int luaL_loadstring(lua_State *state, const char *text) {
    return luaL_loadbuffer(state, text, strlen(text), text);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

int luaL_loadfilex(lua_State *state, const char *path, const char *mode) {
    int status = push_loaded(load_file, &(Loading){.state = state, .name = path, .mode = mode});
    if (status != LUA_ERRSYNTAX) return status;
    const char *message = lua_tostring(state, -1);
    return starts_with(message, "cannot open ") || starts_with(message, "cannot read ") ? LUA_ERRFILE
                                                                                        : status;
}

// Native code has no binary form.
int lua_dump(RT_UNUSED lua_State *state, RT_UNUSED lua_Writer write, RT_UNUSED void *data,
             RT_UNUSED int strip) {
    return 1;
}
