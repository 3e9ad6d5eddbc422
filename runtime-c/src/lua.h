// Lua 5.4's C API, as section 4 of its reference manual describes it.
//
// Constants, layouts and calling conventions equal PUC Lua's, so code compiled against
// either set of headers links with Neap's runtime.
#ifndef NEAP_LUA_H
#define NEAP_LUA_H

#include <stdarg.h>

#include "luaconf.h"

#ifdef __cplusplus
extern "C" {
#endif

#define LUA_VERSION_MAJOR "5"
#define LUA_VERSION_MINOR "4"
#define LUA_VERSION_RELEASE "8"
#define LUA_VERSION_NUM 504
#define LUA_VERSION_RELEASE_NUM 50408
#define LUA_VERSION "Lua 5.4"
#define LUA_RELEASE "Lua 5.4.8"
#define LUA_SIGNATURE "\033Lua"

typedef struct lua_State lua_State;
typedef LUA_NUMBER lua_Number;
typedef LUA_INTEGER lua_Integer;
typedef LUA_UNSIGNED lua_Unsigned;
typedef LUA_KCONTEXT lua_KContext;

typedef int (*lua_CFunction)(lua_State *state);
typedef int (*lua_KFunction)(lua_State *state, int status, lua_KContext context);
typedef const char *(*lua_Reader)(lua_State *state, void *data, size_t *size);
typedef int (*lua_Writer)(lua_State *state, const void *bytes, size_t size, void *data);
typedef void *(*lua_Alloc)(void *data, void *block, size_t old_size, size_t new_size);
typedef void (*lua_WarnFunction)(void *data, const char *message, int continues);

// States.

LUA_API lua_State *lua_newstate(lua_Alloc allocate, void *data);
LUA_API void lua_close(lua_State *state);
LUA_API lua_Number lua_version(lua_State *state);
LUA_API lua_CFunction lua_atpanic(lua_State *state, lua_CFunction panic);
LUA_API lua_Alloc lua_getallocf(lua_State *state, void **data);
LUA_API void lua_setallocf(lua_State *state, lua_Alloc allocate, void *data);
LUA_API void lua_setwarnf(lua_State *state, lua_WarnFunction warn, void *data);
LUA_API void lua_warning(lua_State *state, const char *message, int continues);
LUA_API int lua_setcstacklimit(lua_State *state, unsigned int limit);

#define lua_getextraspace(state) ((void *)((char *)(state)-LUA_EXTRASPACE))

// The collector.

#define LUA_GCSTOP 0
#define LUA_GCRESTART 1
#define LUA_GCCOLLECT 2
#define LUA_GCCOUNT 3
#define LUA_GCCOUNTB 4
#define LUA_GCSTEP 5
#define LUA_GCSETPAUSE 6
#define LUA_GCSETSTEPMUL 7
#define LUA_GCISRUNNING 9
#define LUA_GCGEN 10
#define LUA_GCINC 11

LUA_API int lua_gc(lua_State *state, int what, ...);

// The stack, and the indices that lie outside it.

#define LUA_MINSTACK 20
#define LUA_REGISTRYINDEX (-LUAI_MAXSTACK - 1000)
#define LUA_RIDX_MAINTHREAD 1
#define LUA_RIDX_GLOBALS 2
#define LUA_RIDX_LAST LUA_RIDX_GLOBALS
#define lua_upvalueindex(number) (LUA_REGISTRYINDEX - (number))

LUA_API int lua_absindex(lua_State *state, int index);
LUA_API int lua_gettop(lua_State *state);
LUA_API void lua_settop(lua_State *state, int index);
LUA_API int lua_checkstack(lua_State *state, int count);
LUA_API void lua_pushvalue(lua_State *state, int index);
LUA_API void lua_copy(lua_State *state, int from, int to);
LUA_API void lua_rotate(lua_State *state, int index, int count);
LUA_API void lua_xmove(lua_State *from, lua_State *to, int count);
LUA_API void lua_toclose(lua_State *state, int index);
LUA_API void lua_closeslot(lua_State *state, int index);

#define lua_pop(state, count) lua_settop(state, -1 - (count))
#define lua_insert(state, index) lua_rotate(state, index, 1)
#define lua_remove(state, index) (lua_rotate(state, index, -1), lua_pop(state, 1))
#define lua_replace(state, index) (lua_copy(state, -1, index), lua_pop(state, 1))

// Types.

#define LUA_TNONE (-1)
#define LUA_TNIL 0
#define LUA_TBOOLEAN 1
#define LUA_TLIGHTUSERDATA 2
#define LUA_TNUMBER 3
#define LUA_TSTRING 4
#define LUA_TTABLE 5
#define LUA_TFUNCTION 6
#define LUA_TUSERDATA 7
#define LUA_TTHREAD 8
#define LUA_NUMTYPES 9
#define LUA_NUMTAGS LUA_NUMTYPES

LUA_API int lua_type(lua_State *state, int index);
LUA_API const char *lua_typename(lua_State *state, int type);
LUA_API int lua_iscfunction(lua_State *state, int index);
LUA_API int lua_isinteger(lua_State *state, int index);
LUA_API int lua_isnumber(lua_State *state, int index);
LUA_API int lua_isstring(lua_State *state, int index);
LUA_API int lua_isuserdata(lua_State *state, int index);

#define lua_isboolean(state, index) (lua_type(state, index) == LUA_TBOOLEAN)
#define lua_isfunction(state, index) (lua_type(state, index) == LUA_TFUNCTION)
#define lua_islightuserdata(state, index) (lua_type(state, index) == LUA_TLIGHTUSERDATA)
#define lua_isnil(state, index) (lua_type(state, index) == LUA_TNIL)
#define lua_isnone(state, index) (lua_type(state, index) == LUA_TNONE)
#define lua_isnoneornil(state, index) (lua_type(state, index) < LUA_TBOOLEAN)
#define lua_istable(state, index) (lua_type(state, index) == LUA_TTABLE)
#define lua_isthread(state, index) (lua_type(state, index) == LUA_TTHREAD)

// From Lua to C.

LUA_API int lua_toboolean(lua_State *state, int index);
LUA_API lua_CFunction lua_tocfunction(lua_State *state, int index);
LUA_API lua_Integer lua_tointegerx(lua_State *state, int index, int *is_number);
LUA_API const char *lua_tolstring(lua_State *state, int index, size_t *length);
LUA_API lua_Number lua_tonumberx(lua_State *state, int index, int *is_number);
LUA_API const void *lua_topointer(lua_State *state, int index);
LUA_API lua_State *lua_tothread(lua_State *state, int index);
LUA_API void *lua_touserdata(lua_State *state, int index);

#define lua_tointeger(state, index) lua_tointegerx(state, index, NULL)
#define lua_tonumber(state, index) lua_tonumberx(state, index, NULL)
#define lua_tostring(state, index) lua_tolstring(state, index, NULL)

// From C to Lua.

LUA_API void lua_pushboolean(lua_State *state, int truth);
LUA_API void lua_pushcclosure(lua_State *state, lua_CFunction function, int upvalue_count);
LUA_API const char *lua_pushfstring(lua_State *state, const char *format, ...);
LUA_API void lua_pushinteger(lua_State *state, lua_Integer integer);
LUA_API void lua_pushlightuserdata(lua_State *state, void *pointer);
LUA_API const char *lua_pushlstring(lua_State *state, const char *bytes, size_t length);
LUA_API void lua_pushnil(lua_State *state);
LUA_API void lua_pushnumber(lua_State *state, lua_Number number);
LUA_API const char *lua_pushstring(lua_State *state, const char *text);
LUA_API int lua_pushthread(lua_State *state);
LUA_API const char *lua_pushvfstring(lua_State *state, const char *format, va_list arguments);
LUA_API size_t lua_stringtonumber(lua_State *state, const char *text);

#define lua_pushcfunction(state, function) lua_pushcclosure(state, function, 0)
#define lua_pushglobaltable(state) ((void)lua_rawgeti(state, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS))
#define lua_pushliteral(state, text) lua_pushstring(state, "" text)

// Tables.

LUA_API void lua_createtable(lua_State *state, int item_count, int entry_count);
LUA_API int lua_getfield(lua_State *state, int index, const char *key);
LUA_API int lua_getglobal(lua_State *state, const char *name);
LUA_API int lua_geti(lua_State *state, int index, lua_Integer key);
LUA_API int lua_gettable(lua_State *state, int index);
LUA_API void lua_setfield(lua_State *state, int index, const char *key);
LUA_API void lua_setglobal(lua_State *state, const char *name);
LUA_API void lua_seti(lua_State *state, int index, lua_Integer key);
LUA_API void lua_settable(lua_State *state, int index);
LUA_API int lua_rawget(lua_State *state, int index);
LUA_API int lua_rawgeti(lua_State *state, int index, lua_Integer key);
LUA_API int lua_rawgetp(lua_State *state, int index, const void *key);
LUA_API void lua_rawset(lua_State *state, int index);
LUA_API void lua_rawseti(lua_State *state, int index, lua_Integer key);
LUA_API void lua_rawsetp(lua_State *state, int index, const void *key);
LUA_API int lua_next(lua_State *state, int index);
LUA_API int lua_getmetatable(lua_State *state, int index);
LUA_API int lua_setmetatable(lua_State *state, int index);

#define lua_newtable(state) lua_createtable(state, 0, 0)
#define lua_register(state, name, function) (lua_pushcfunction(state, function), lua_setglobal(state, name))

// Full userdata.

LUA_API void *lua_newuserdatauv(lua_State *state, size_t size, int value_count);
LUA_API int lua_getiuservalue(lua_State *state, int index, int number);
LUA_API int lua_setiuservalue(lua_State *state, int index, int number);

#define lua_newuserdata(state, size) lua_newuserdatauv(state, size, 1)
#define lua_getuservalue(state, index) lua_getiuservalue(state, index, 1)
#define lua_setuservalue(state, index) lua_setiuservalue(state, index, 1)

// Operators.

#define LUA_OPADD 0
#define LUA_OPSUB 1
#define LUA_OPMUL 2
#define LUA_OPMOD 3
#define LUA_OPPOW 4
#define LUA_OPDIV 5
#define LUA_OPIDIV 6
#define LUA_OPBAND 7
#define LUA_OPBOR 8
#define LUA_OPBXOR 9
#define LUA_OPSHL 10
#define LUA_OPSHR 11
#define LUA_OPUNM 12
#define LUA_OPBNOT 13

#define LUA_OPEQ 0
#define LUA_OPLT 1
#define LUA_OPLE 2

LUA_API void lua_arith(lua_State *state, int operation);
LUA_API int lua_compare(lua_State *state, int first, int second, int comparison);
LUA_API void lua_concat(lua_State *state, int count);
LUA_API void lua_len(lua_State *state, int index);
LUA_API int lua_rawequal(lua_State *state, int first, int second);
LUA_API lua_Unsigned lua_rawlen(lua_State *state, int index);

// Calls, errors and chunks.

#define LUA_MULTRET (-1)

#define LUA_OK 0
#define LUA_YIELD 1
#define LUA_ERRRUN 2
#define LUA_ERRSYNTAX 3
#define LUA_ERRMEM 4
#define LUA_ERRERR 5

LUA_API void lua_callk(lua_State *state, int count, int wanted, lua_KContext context, lua_KFunction next);
LUA_API int lua_pcallk(lua_State *state, int count, int wanted, int handler, lua_KContext context,
                       lua_KFunction next);
LUA_API int lua_error(lua_State *state);
LUA_API int lua_load(lua_State *state, lua_Reader read, void *data, const char *name, const char *mode);
LUA_API int lua_dump(lua_State *state, lua_Writer write, void *data, int strip);

#define lua_call(state, count, wanted) lua_callk(state, count, wanted, 0, NULL)
#define lua_pcall(state, count, wanted, handler) lua_pcallk(state, count, wanted, handler, 0, NULL)

// Threads.

LUA_API lua_State *lua_newthread(lua_State *state);
LUA_API int lua_resume(lua_State *state, lua_State *from, int count, int *result_count);
LUA_API int lua_yieldk(lua_State *state, int count, lua_KContext context, lua_KFunction next);
LUA_API int lua_isyieldable(lua_State *state);
LUA_API int lua_status(lua_State *state);
LUA_API int lua_closethread(lua_State *state, lua_State *from);
LUA_API int lua_resetthread(lua_State *state);

#define lua_yield(state, count) lua_yieldk(state, count, 0, NULL)

// The debug interface.

#define LUA_HOOKCALL 0
#define LUA_HOOKRET 1
#define LUA_HOOKLINE 2
#define LUA_HOOKCOUNT 3
#define LUA_HOOKTAILCALL 4

#define LUA_MASKCALL 1
#define LUA_MASKRET 2
#define LUA_MASKLINE 4
#define LUA_MASKCOUNT 8

typedef struct lua_Debug {
    int event;
    const char *name, *namewhat, *what, *source;
    size_t srclen;
    int currentline, linedefined, lastlinedefined;
    unsigned char nups, nparams;
    char isvararg, istailcall;
    unsigned short ftransfer, ntransfer;
    char short_src[LUA_IDSIZE];
    intptr_t private_level;
} lua_Debug;

typedef void (*lua_Hook)(lua_State *state, lua_Debug *record);

LUA_API int lua_getstack(lua_State *state, int level, lua_Debug *record);
LUA_API int lua_getinfo(lua_State *state, const char *what, lua_Debug *record);
LUA_API const char *lua_getlocal(lua_State *state, const lua_Debug *record, int number);
LUA_API const char *lua_setlocal(lua_State *state, const lua_Debug *record, int number);
LUA_API const char *lua_getupvalue(lua_State *state, int index, int number);
LUA_API const char *lua_setupvalue(lua_State *state, int index, int number);
LUA_API void *lua_upvalueid(lua_State *state, int index, int number);
LUA_API void lua_upvaluejoin(lua_State *state, int index, int number, int other_index, int other_number);
LUA_API void lua_sethook(lua_State *state, lua_Hook hook, int mask, int count);
LUA_API lua_Hook lua_gethook(lua_State *state);
LUA_API int lua_gethookcount(lua_State *state);
LUA_API int lua_gethookmask(lua_State *state);

#ifdef __cplusplus
}
#endif

#endif
