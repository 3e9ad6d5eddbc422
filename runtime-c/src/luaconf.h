// The types and sizes of Lua's C API. They are those of a default 64-bit build of
// Lua 5.4 and cannot be configured, so that its modules work unchanged.
#ifndef NEAP_LUACONF_H
#define NEAP_LUACONF_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(__TINYC__)
#define LUA_API extern __attribute__((visibility("default")))
#else
#define LUA_API extern
#endif
#define LUALIB_API LUA_API
#define LUAMOD_API LUA_API

#define LUA_NUMBER double
#define LUA_NUMBER_FRMLEN ""
#define LUA_NUMBER_FMT "%.14g"
#define LUAI_UACNUMBER LUA_NUMBER

#define LUA_INTEGER long long
#define LUA_UNSIGNED unsigned long long
#define LUA_INTEGER_FRMLEN "ll"
#define LUA_INTEGER_FMT "%lld"
#define LUAI_UACINT LUA_INTEGER
#define LUA_MAXINTEGER LLONG_MAX
#define LUA_MININTEGER LLONG_MIN
#define LUA_MAXUNSIGNED ULLONG_MAX

#define LUA_KCONTEXT intptr_t

// Whether a float with an integral value fits an integer; if so it is stored.
#define lua_numbertointeger(number, integer)                                                                 \
    ((number) >= -0x1p63 && (number) < 0x1p63 && (*(integer) = (LUA_INTEGER)(number), 1))

#define LUAI_MAXSTACK 1000000
#define LUA_EXTRASPACE (sizeof(void *))
#define LUA_IDSIZE 60
#define LUAL_BUFFERSIZE ((int)(128 * sizeof(void *)))

#define LUA_DIRSEP "/"
#define LUA_PATH_SEP ";"
#define LUA_PATH_MARK "?"

#endif
