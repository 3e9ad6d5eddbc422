// Prints all that a compiled module takes from the headers, to compare Neap's with PUC Lua's.
#include "lauxlib.h"
#include "lualib.h"

#define NUMBER(name) printf("%s %lld\n", #name, (long long)(name));
#define TEXT(name) printf("%s %s\n", #name, name);
#define FIELD(type, name) printf("%s.%s %zu %zu\n", #type, #name, offsetof(type, name), sizeof((type *)0)->name);
#define TYPE(type) printf("%s %zu %zu\n", #type, sizeof(type), _Alignof(type));

int main(void) {
#include "constants.h" // the test lists every constant of Neap's headers
    NUMBER(lua_upvalueindex(3))
    TYPE(lua_Number) TYPE(lua_Integer) TYPE(lua_Unsigned) TYPE(lua_KContext)
    TYPE(luaL_Reg) FIELD(luaL_Reg, name) FIELD(luaL_Reg, func)
    TYPE(luaL_Stream) FIELD(luaL_Stream, f) FIELD(luaL_Stream, closef)
    TYPE(luaL_Buffer) FIELD(luaL_Buffer, b) FIELD(luaL_Buffer, size) FIELD(luaL_Buffer, n) FIELD(luaL_Buffer, L)
    FIELD(luaL_Buffer, init)
    TYPE(lua_Debug) FIELD(lua_Debug, event) FIELD(lua_Debug, name) FIELD(lua_Debug, namewhat)
    FIELD(lua_Debug, what) FIELD(lua_Debug, source) FIELD(lua_Debug, srclen) FIELD(lua_Debug, currentline)
    FIELD(lua_Debug, linedefined) FIELD(lua_Debug, lastlinedefined) FIELD(lua_Debug, nups)
    FIELD(lua_Debug, nparams) FIELD(lua_Debug, isvararg) FIELD(lua_Debug, istailcall)
    FIELD(lua_Debug, ftransfer) FIELD(lua_Debug, ntransfer) FIELD(lua_Debug, short_src)
    return 0;
}
