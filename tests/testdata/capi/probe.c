// A module that lets Lua drive the C API. probe.run("pushinteger 1; rotate 1 2", ...) makes those
// calls on a stack of its other arguments, and returns the stack. What a call returns is pushed.
// "on INDEX" makes later calls on the thread there, and "back" ends that.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lauxlib.h"
#include "lualib.h"

typedef struct Command {
    const char *rest; // the commands after this one
    char name[32], text[64];
    int numbers[3];
} Command;

static const char *parse(const char *script, Command *command) {
    size_t length = strcspn(script, ";");
    char line[128];
    snprintf(line, sizeof line, "%.*s", (int)length, script);
    *command = (Command){.rest = script + length + (script[length] == ';')};
    int count = 0;
    snprintf(command->name, sizeof command->name, "%s", strtok(line, " \n"));
    for (char *word, *end; (word = strtok(NULL, " \n")) != NULL;) {
        int number = (int)strtol(word, &end, 10);
        if (word[0] == '^') number = lua_upvalueindex(atoi(word + 1));
        if (strcmp(word, "R") == 0) number = LUA_REGISTRYINDEX;
        if (*end == '\0' || word[0] == '^' || number == LUA_REGISTRYINDEX)
            command->numbers[count++] = number;
        else
            snprintf(command->text, sizeof command->text, "%s", word);
    }
    return command->rest;
}

static int follow(lua_State *own, const char *script);

static int continuation(lua_State *state, int status, lua_KContext rest) {
    lua_pushfstring(state, "continued with %d", status);
    return follow(state, (const char *)rest);
}

// Scripts are constants of the Lua code, so they outlive the call.
static int run(lua_State *state) {
    const char *script = luaL_checkstring(state, 1);
    lua_remove(state, 1);
    return follow(state, script);
}

static int close_stream(lua_State *state) {
    luaL_Stream *stream = luaL_checkudata(state, 1, LUA_FILEHANDLE);
    fclose(stream->f);
    lua_pushliteral(state, "closed by the module");
    return 1;
}

static void push_stream(lua_State *state) {
    luaL_Stream *stream = lua_newuserdatauv(state, sizeof *stream, 0);
    *stream = (luaL_Stream){tmpfile(), close_stream};
    luaL_setmetatable(state, LUA_FILEHANDLE);
}

static void push_repeated(lua_State *state, int index, int times) {
    luaL_Buffer buffer;
    luaL_buffinit(state, &buffer);
    for (int i = 0; i < times; i++) {
        luaL_addchar(&buffer, '<');
        luaL_tolstring(state, index, NULL);
        luaL_addvalue(&buffer);
        memcpy(luaL_prepbuffsize(&buffer, 2000), ">>", 2);
        luaL_addsize(&buffer, 2);
        luaL_buffsub(&buffer, 1);
        luaL_addstring(&buffer, ",");
    }
    luaL_pushresult(&buffer);
}

static void push_description(lua_State *state, const lua_Debug *info) {
    lua_pushfstring(state, "%s %s:%d (%d-%d) %s '%s' %d %d %d", info->what, info->short_src, info->currentline,
                    info->linedefined, info->lastlinedefined, info->namewhat, info->name, info->nparams,
                    info->isvararg, info->istailcall);
}

static const char *read_words(lua_State *state, void *data, size_t *size) {
    const char **text = data, *word = *text;
    if (*word == '!') luaL_error(state, "the reader failed");
    *text += *size = strlen(word) < 3 ? strlen(word) : 3;
    return word;
}

#define DO(word, ...) else if (strcmp(command.name, #word) == 0) { __VA_ARGS__; }
#define INTEGER(word, ...) DO(word, lua_pushinteger(own, (lua_Integer)(__VA_ARGS__)))
#define TEXT(word, ...) DO(word, lua_pushstring(own, __VA_ARGS__))

static int follow(lua_State *own, const char *script) {
    static const char *const options[] = {"first", "second", NULL};
    static const luaL_Reg functions[] = {{"run", run}, {"later", NULL}, {NULL, NULL}};
    lua_State *L = own;
    while (*script != '\0') {
        Command command;
        script = parse(script, &command);
        int a = command.numbers[0], b = command.numbers[1], c = command.numbers[2], out = 0;
        const char *text = command.text;
        lua_KContext rest = (lua_KContext)script;
        lua_Debug info;
        luaL_checkstack(own, 10, NULL);
        // clang-format off
        if (strcmp(command.name, "return") == 0) return a;
        DO(on, L = lua_tothread(own, a))
        DO(back, L = own)
        DO(give, lua_xmove(own, L, a))
        DO(take, lua_xmove(L, own, a))

        INTEGER(gettop, lua_gettop(L))
        INTEGER(absindex, lua_absindex(L, a))
        INTEGER(checkstack, lua_checkstack(L, a))
        DO(settop, lua_checkstack(L, abs(a)); lua_settop(L, a))
        DO(pop, lua_pop(L, a))
        DO(pushvalue, lua_pushvalue(L, a))
        DO(copy, lua_copy(L, a, b))
        DO(rotate, lua_rotate(L, a, b))
        DO(replace, lua_replace(L, a))
        DO(toclose, lua_toclose(L, a))
        DO(closeslot, lua_closeslot(L, a))
        DO(popandread, const char *bytes = lua_tostring(L, -1); lua_pop(L, 1); lua_pushinteger(L, bytes[0]))

        TEXT(type, luaL_typename(L, a))
        DO(is, lua_pushfstring(L, "%d%d%d%d%d%d", lua_isnumber(L, a), lua_isinteger(L, a), lua_isstring(L, a),
                               lua_iscfunction(L, a), lua_isuserdata(L, a), lua_toboolean(L, a)))
        DO(tointeger, lua_pushinteger(L, lua_tointegerx(L, a, &out)); lua_pushboolean(L, out))
        DO(tonumber, lua_pushnumber(L, lua_tonumberx(L, a, &out)); lua_pushboolean(L, out))
        TEXT(tostring, lua_tostring(L, a))
        DO(topointer, lua_pushlightuserdata(L, (void *)lua_topointer(L, a)))
        INTEGER(isrun, lua_tocfunction(L, a) == run)
        DO(pushinteger, lua_pushinteger(L, a))
        DO(pushnil, lua_pushnil(L))
        DO(pushstring, lua_pushstring(L, text))
        DO(pushrun, lua_pushcclosure(L, run, a))
        DO(format, lua_pushfstring(L, "%s %s %d %I %f %f %c %U %%", text, (char *)NULL, a, LUA_MININTEGER, 1.5, 2.0, 'x', 0x20acL))
        DO(badformat, lua_pushfstring(L, "%x", a))
        INTEGER(stringtonumber, lua_stringtonumber(L, lua_tostring(L, a)))

        DO(createtable, lua_createtable(L, a, b))
        INTEGER(gettable, lua_gettable(L, a))
        INTEGER(getfield, lua_getfield(L, a, text))
        INTEGER(geti, lua_geti(L, a, b))
        INTEGER(getglobal, lua_getglobal(L, text))
        INTEGER(rawget, lua_rawget(L, a))
        INTEGER(rawgeti, lua_rawgeti(L, a, b))
        INTEGER(rawgetp, lua_rawgetp(L, a, options))
        DO(settable, lua_settable(L, a))
        DO(setfield, lua_setfield(L, a, text))
        DO(seti, lua_seti(L, a, b))
        DO(setglobal, lua_setglobal(L, text))
        DO(rawset, lua_rawset(L, a))
        DO(rawseti, lua_rawseti(L, a, b))
        DO(rawsetp, lua_rawsetp(L, a, options))
        INTEGER(next, lua_next(L, a))
        INTEGER(getmetatable, lua_getmetatable(L, a))
        DO(setmetatable, lua_setmetatable(L, a))
        DO(newuserdata, memset(lua_newuserdatauv(L, (size_t)a, b), 1, (size_t)a))
        INTEGER(getuservalue, lua_getiuservalue(L, a, b))
        INTEGER(setuservalue, lua_setiuservalue(L, a, b))

        DO(arith, lua_arith(L, a))
        INTEGER(compare, lua_compare(L, a, b, c))
        INTEGER(rawequal, lua_rawequal(L, a, b))
        DO(concat, lua_concat(L, a))
        DO(len, lua_len(L, a))
        INTEGER(rawlen, lua_rawlen(L, a))

        DO(call, lua_call(L, a, b))
        INTEGER(pcall, lua_pcall(L, a, b, c))
        DO(callk, lua_callk(L, a, b, rest, continuation))
        INTEGER(pcallk, lua_pcallk(L, a, b, c, rest, continuation))
        DO(error, lua_error(L))
        DO(yield, lua_yield(L, a))
        DO(yieldk, lua_yieldk(L, a, rest, continuation))
        INTEGER(isyieldable, lua_isyieldable(L))
        DO(newthread, lua_newthread(L))
        INTEGER(pushthread, lua_pushthread(L))
        INTEGER(status, lua_status(L))
        INTEGER(resetthread, lua_resetthread(L))
        DO(resume, int status = lua_resume(L, own, a, &out); lua_pushinteger(own, status); lua_xmove(L, own, status > LUA_YIELD ? 1 : out))
        DO(lend, int local = a; lua_pushlightuserdata(L, &local); lua_call(L, 1, 1))
        INTEGER(peek, *(int *)lua_touserdata(L, a))
        DO(setextra, *(intptr_t *)lua_getextraspace(L) = a)
        INTEGER(getextra, *(intptr_t *)lua_getextraspace(L))
        INTEGER(gc, lua_gc(L, a, b, 0, 0))
        DO(warning, lua_warning(L, text, a))
        INTEGER(load, lua_load(L, read_words, &(const char *){lua_tostring(L, a)}, "=words", *text ? text : NULL))
        INTEGER(loadstring, luaL_loadstring(L, lua_tostring(L, a)))
        INTEGER(loadfile, luaL_loadfile(L, lua_tostring(L, a)))

        DO(level, if (lua_getstack(L, a, &info) && lua_getinfo(L, "Slnut", &info)) push_description(own, &info))
        DO(levelfunction, lua_getstack(L, a, &info); lua_getinfo(L, "f", &info))
        DO(describe, lua_getinfo(L, ">Slnut", &info); push_description(own, &info))
        TEXT(getupvalue, lua_getupvalue(L, a, b))
        TEXT(setupvalue, lua_setupvalue(L, a, b))
        DO(upvalueid, lua_pushlightuserdata(L, lua_upvalueid(L, a, b)))
        DO(upvaluejoin, lua_upvaluejoin(L, a, 1, b, 1))
        DO(where, luaL_where(L, a))
        DO(traceback, luaL_traceback(own, L, text, a))

        DO(fail, luaL_error(L, "%s %d", text, a))
        DO(checkany, luaL_checkany(L, a))
        DO(checktype, luaL_checktype(L, a, b))
        INTEGER(checkinteger, luaL_checkinteger(L, a))
        DO(checknumber, lua_pushnumber(L, luaL_checknumber(L, a)))
        TEXT(checkstring, luaL_checkstring(L, a))
        INTEGER(checkoption, luaL_checkoption(L, a, *text ? text : NULL, options))
        DO(optional, lua_pushfstring(L, "%I %f %s", luaL_optinteger(L, 1, 7), luaL_optnumber(L, 2, 0.5), luaL_optstring(L, 3, "none")))
        DO(needstack, luaL_checkstack(L, a, text))
        DO(checkversion, luaL_checkversion_(L, a, (size_t)b))
        INTEGER(newtype, luaL_newmetatable(L, text))
        DO(settype, luaL_setmetatable(L, text))
        INTEGER(testudata, luaL_testudata(L, a, text) != NULL)
        DO(checkudata, luaL_checkudata(L, a, text))
        INTEGER(getmetafield, luaL_getmetafield(L, a, text))
        INTEGER(callmeta, luaL_callmeta(L, a, text))
        INTEGER(length, luaL_len(L, a))
        DO(display, luaL_tolstring(L, a, NULL))
        INTEGER(ref, luaL_ref(L, a))
        DO(unref, luaL_unref(L, a, b))
        DO(setfuncs, luaL_setfuncs(L, functions, a))
        INTEGER(getsubtable, luaL_getsubtable(L, a, text))
        DO(requiremath, luaL_requiref(L, text, luaopen_math, a))
        DO(fileresult, errno = a; luaL_fileresult(L, a == 0, text))
        DO(execresult, errno = 0; luaL_execresult(L, a))
        DO(stream, push_stream(L))
        DO(repeat, push_repeated(L, a, b))
        DO(gsub, luaL_gsub(L, lua_tostring(L, 1), lua_tostring(L, 2), lua_tostring(L, 3)))
        else luaL_error(own, "no command '%s'", command.name);
        // clang-format on
    }
    return lua_gettop(own);
}

int luaopen_probe(lua_State *state) {
    static const luaL_Reg functions[] = {{"run", run}, {NULL, NULL}};
    luaL_newlib(state, functions);
    return 1;
}
