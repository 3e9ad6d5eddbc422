// The Adler-32 checksum, as an ordinary Lua 5.4 module.
#include <lauxlib.h>
#include <lua.h>

enum { MODULUS = 65521 };

static int checksum(lua_State *state) {
    size_t length;
    const char *text = luaL_checklstring(state, 1, &length);
    lua_Integer low = 1, high = 0;
    for (size_t i = 0; i < length; i++) {
        low = (low + (unsigned char)text[i]) % MODULUS;
        high = (high + low) % MODULUS;
    }
    lua_pushinteger(state, high << 16 | low);
    return 1;
}

int luaopen_textsum_adler(lua_State *state) {
    static const luaL_Reg functions[] = {{"checksum", checksum}, {NULL, NULL}};
    luaL_newlib(state, functions);
    return 1;
}
