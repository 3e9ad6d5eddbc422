// Lua 5.4's auxiliary library, as section 5 of its reference manual describes it.
#ifndef NEAP_LAUXLIB_H
#define NEAP_LAUXLIB_H

#include <stdio.h>

#include "lua.h"

#ifdef __cplusplus
extern "C" {
#endif

// States, modules and chunks.

#define LUA_GNAME "_G"
#define LUA_LOADED_TABLE "_LOADED"
#define LUA_PRELOAD_TABLE "_PRELOAD"
#define LUA_ERRFILE 6
#define LUAL_NUMSIZES (16 * sizeof(lua_Integer) + sizeof(lua_Number))

typedef struct luaL_Reg {
    const char *name;
    lua_CFunction func;
} luaL_Reg;

LUALIB_API lua_State *luaL_newstate(void);
LUALIB_API void luaL_checkversion_(lua_State *state, lua_Number version, size_t number_sizes);
LUALIB_API void luaL_setfuncs(lua_State *state, const luaL_Reg *functions, int upvalue_count);
LUALIB_API void luaL_requiref(lua_State *state, const char *name, lua_CFunction open, int is_global);
LUALIB_API int luaL_getsubtable(lua_State *state, int index, const char *name);
LUALIB_API int luaL_loadbufferx(lua_State *state, const char *bytes, size_t size, const char *name,
                                const char *mode);
LUALIB_API int luaL_loadfilex(lua_State *state, const char *path, const char *mode);
LUALIB_API int luaL_loadstring(lua_State *state, const char *text);

#define luaL_checkversion(state) luaL_checkversion_(state, LUA_VERSION_NUM, LUAL_NUMSIZES)
#define luaL_newlibtable(state, list) lua_createtable(state, 0, (int)(sizeof(list) / sizeof(luaL_Reg)) - 1)
#define luaL_newlib(state, list)                                                                             \
    (luaL_checkversion(state), luaL_newlibtable(state, list), luaL_setfuncs(state, list, 0))
#define luaL_loadbuffer(state, bytes, size, name) luaL_loadbufferx(state, bytes, size, name, NULL)
#define luaL_loadfile(state, path) luaL_loadfilex(state, path, NULL)
#define luaL_dofile(state, path) (luaL_loadfile(state, path) || lua_pcall(state, 0, LUA_MULTRET, 0))
#define luaL_dostring(state, text) (luaL_loadstring(state, text) || lua_pcall(state, 0, LUA_MULTRET, 0))

// Arguments.

LUALIB_API void luaL_checkany(lua_State *state, int position);
LUALIB_API lua_Integer luaL_checkinteger(lua_State *state, int position);
LUALIB_API const char *luaL_checklstring(lua_State *state, int position, size_t *length);
LUALIB_API lua_Number luaL_checknumber(lua_State *state, int position);
LUALIB_API int luaL_checkoption(lua_State *state, int position, const char *absent,
                                const char *const options[]);
LUALIB_API void luaL_checktype(lua_State *state, int position, int type);
LUALIB_API lua_Integer luaL_optinteger(lua_State *state, int position, lua_Integer absent);
LUALIB_API const char *luaL_optlstring(lua_State *state, int position, const char *absent, size_t *length);
LUALIB_API lua_Number luaL_optnumber(lua_State *state, int position, lua_Number absent);

#define luaL_checkstring(state, position) luaL_checklstring(state, position, NULL)
#define luaL_optstring(state, position, absent) luaL_optlstring(state, position, absent, NULL)
#define luaL_opt(state, check, position, absent)                                                             \
    (lua_isnoneornil(state, position) ? (absent) : check(state, position))

// Errors.

LUALIB_API int luaL_error(lua_State *state, const char *format, ...);
LUALIB_API int luaL_argerror(lua_State *state, int position, const char *message);
LUALIB_API int luaL_typeerror(lua_State *state, int position, const char *expected);
LUALIB_API void luaL_checkstack(lua_State *state, int count, const char *message);
LUALIB_API void luaL_where(lua_State *state, int level);
LUALIB_API void luaL_traceback(lua_State *state, lua_State *traced, const char *message, int level);
LUALIB_API int luaL_fileresult(lua_State *state, int succeeded, const char *name);
LUALIB_API int luaL_execresult(lua_State *state, int status);

#define luaL_argcheck(state, condition, position, message)                                                   \
    ((void)((condition) || luaL_argerror(state, position, message)))
#define luaL_argexpected(state, condition, position, expected)                                               \
    ((void)((condition) || luaL_typeerror(state, position, expected)))
#define luaL_pushfail(state) lua_pushnil(state)

// Metatables, and types of userdata.

LUALIB_API int luaL_newmetatable(lua_State *state, const char *name);
LUALIB_API void luaL_setmetatable(lua_State *state, const char *name);
LUALIB_API void *luaL_testudata(lua_State *state, int index, const char *name);
LUALIB_API void *luaL_checkudata(lua_State *state, int position, const char *name);
LUALIB_API int luaL_getmetafield(lua_State *state, int index, const char *name);
LUALIB_API int luaL_callmeta(lua_State *state, int index, const char *name);
LUALIB_API lua_Integer luaL_len(lua_State *state, int index);
LUALIB_API const char *luaL_tolstring(lua_State *state, int index, size_t *length);

#define luaL_getmetatable(state, name) lua_getfield(state, LUA_REGISTRYINDEX, name)
#define luaL_typename(state, index) lua_typename(state, lua_type(state, index))
#define luaL_intop(op, a, b) ((lua_Integer)((lua_Unsigned)(a)op(lua_Unsigned)(b)))

// References.

#define LUA_REFNIL (-1)
#define LUA_NOREF (-2)

LUALIB_API int luaL_ref(lua_State *state, int index);
LUALIB_API void luaL_unref(lua_State *state, int index, int reference);

// Buffers.

typedef struct luaL_Buffer {
    char *b;
    size_t size, n; // its room and its length
    lua_State *L;
    union {
        lua_Number alignment;
        char b[LUAL_BUFFERSIZE];
    } init;
} luaL_Buffer;

LUALIB_API void luaL_buffinit(lua_State *state, luaL_Buffer *buffer);
LUALIB_API char *luaL_buffinitsize(lua_State *state, luaL_Buffer *buffer, size_t size);
LUALIB_API char *luaL_prepbuffsize(luaL_Buffer *buffer, size_t size);
LUALIB_API void luaL_addlstring(luaL_Buffer *buffer, const char *bytes, size_t length);
LUALIB_API void luaL_addstring(luaL_Buffer *buffer, const char *text);
LUALIB_API void luaL_addvalue(luaL_Buffer *buffer);
LUALIB_API void luaL_addgsub(luaL_Buffer *buffer, const char *text, const char *old, const char *replacement);
LUALIB_API void luaL_pushresult(luaL_Buffer *buffer);
LUALIB_API void luaL_pushresultsize(luaL_Buffer *buffer, size_t size);
LUALIB_API const char *luaL_gsub(lua_State *state, const char *text, const char *old,
                                 const char *replacement);

#define luaL_buffaddr(buffer) ((buffer)->b)
#define luaL_bufflen(buffer) ((buffer)->n)
#define luaL_addsize(buffer, count) ((buffer)->n += (count))
#define luaL_buffsub(buffer, count) ((buffer)->n -= (count))
#define luaL_prepbuffer(buffer) luaL_prepbuffsize(buffer, LUAL_BUFFERSIZE)
#define luaL_addchar(buffer, byte)                                                                           \
    ((buffer)->n == (buffer)->size ? (void)luaL_prepbuffsize(buffer, 1) : (void)0,                           \
     (buffer)->b[(buffer)->n++] = (byte))

// Files.

#define LUA_FILEHANDLE "FILE*"

typedef struct luaL_Stream {
    FILE *f;
    lua_CFunction closef; // NULL once it is closed
} luaL_Stream;

#ifdef __cplusplus
}
#endif

#endif
