// The C API's states: making and closing them, and their settings.
#include <stdlib.h>

#include "capi.h"
#include "collector.h"
#include "control.h"
#include "file.h"

LUA_API const char lua_ident[];
const char lua_ident[] = "Neap, compatible with " LUA_RELEASE;

static void *allocate_from_system(RT_UNUSED void *data, void *block, RT_UNUSED size_t old_size,
                                  size_t new_size) {
    if (new_size != 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static Results close_foreign_file(lua_CFunction close, Borrowed file) {
    return rt_call(rt_api_function(close), 1, &file);
}

static void panic(Owned error) {
    lua_State *state = rt_api_state(rt->running);
    rt_hold(error);
    if (rt->c_api->panic != NULL) rt->c_api->panic(state);
}

void rt_open_c_api(void) {
    if (rt->c_api != NULL) return;
    Userdata *owner = rt_new_library_state("neap.c_api", sizeof(CApi), API_VALUES);
    for (int i = 0; i < API_STRING_METATABLE; i++)
        owner->values[i] = rt_table(rt_new_table(NULL, i == API_GLOBALS ? rt->globals->slot_room : 0, 0));
    rt->c_api = owner->bytes;
    *rt->c_api = (CApi){.owner = owner, .registry = rt_table(rt->registry), .allocate = allocate_from_system};
    ((Files *)rt->files->bytes)->close_foreign = close_foreign_file;
    rt_api_keep_standard_libraries();
}

#ifdef RT_MANY_STATES

extern const Program rt_program;

static Results open_hidden_libraries(RT_UNUSED void *context) {
    rt_open_libraries();
    rt_open_c_api();
    rt_api_hide_standard_libraries();
    return rt_nil();
}

lua_State *lua_newstate(lua_Alloc allocate, void *data) {
    Runtime *runtime = calloc(1, sizeof(Runtime));
    if (runtime == NULL) return NULL;
    rt = runtime;
    rt_start(&rt_program);
    lua_State *state = rt_api_state(rt->running);
    Value error;
    if (rt_protect(open_hidden_libraries, NULL, rt_nil(), &error) != STATUS_OK) {
        rt_release(error);
        lua_close(state);
        return NULL;
    }
    rt_drop_to(0);
    lua_setallocf(state, allocate, data);
    lua_setwarnf(state, NULL, NULL);
    return state;
}

#else

// An executable has the one state that runs its program.
lua_State *lua_newstate(RT_UNUSED lua_Alloc allocate, RT_UNUSED void *data) { return NULL; }

#endif

lua_State *luaL_newstate(void) {
    lua_State *state = lua_newstate(allocate_from_system, NULL);
    if (state != NULL) lua_setwarnf(state, rt_print_warning, NULL);
    return state;
}

void lua_close(lua_State *state) {
    rt_api_enter(state);
    if (!rt_finish()) abort(); // a checked build has reported a leak
#ifdef RT_MANY_STATES
    free(rt);
    rt = NULL;
#endif
}

lua_Number lua_version(RT_UNUSED lua_State *state) { return LUA_VERSION_NUM; }

// As in PUC Lua, it changes nothing.
int lua_setcstacklimit(RT_UNUSED lua_State *state, RT_UNUSED unsigned int limit) { return RT_MAX_NESTING; }

lua_CFunction lua_atpanic(lua_State *state, lua_CFunction function) {
    rt_api_enter(state);
    lua_CFunction previous = rt->c_api->panic;
    rt->c_api->panic = function;
    rt->control->panic = panic;
    return previous;
}

lua_Alloc lua_getallocf(lua_State *state, void **data) {
    rt_api_enter(state);
    if (data != NULL) *data = rt->c_api->allocator_data;
    return rt->c_api->allocate;
}

void lua_setallocf(lua_State *state, lua_Alloc allocate, void *data) {
    rt_api_enter(state);
    rt->c_api->allocate = allocate;
    rt->c_api->allocator_data = data;
}

void lua_setwarnf(lua_State *state, lua_WarnFunction warn, void *data) {
    rt_api_enter(state);
    rt->control->warn = warn;
    rt->control->warn_context = data;
}

void lua_warning(lua_State *state, const char *message, int continues) {
    rt_api_enter(state);
    rt_warn(message, continues);
}

// Does what collectgarbage does with an option and its numbers, and gives its result as an int.
static int collect_garbage(const char *option, int count, va_list numbers) {
    Value args[4] = {rt_string(rt_constant(option))};
    for (int i = 1; i <= count; i++) args[i] = rt_int(va_arg(numbers, int));
    Value function = rt_api_standard("collectgarbage");
    Value result = rt_first(rt_call(function, 1 + count, args));
    if (result.tag == TAG_INT) return (int)result.as.integer;
    if (result.tag != TAG_STRING) return rt_is_truthy(result);
    int mode = strcmp(result.as.string->bytes, "generational") == 0 ? LUA_GCGEN : LUA_GCINC;
    rt_release(result);
    return mode;
}

int lua_gc(lua_State *state, int what, ...) {
    static const struct {
        const char *name;
        int number_count;
    } options[] = {
        [LUA_GCSTOP] = {"stop", 0},           [LUA_GCRESTART] = {"restart", 0},
        [LUA_GCCOLLECT] = {"collect", 0},     [LUA_GCSTEP] = {"step", 1},
        [LUA_GCSETPAUSE] = {"setpause", 1},   [LUA_GCSETSTEPMUL] = {"setstepmul", 1},
        [LUA_GCISRUNNING] = {"isrunning", 0}, [LUA_GCGEN] = {"generational", 2},
        [LUA_GCINC] = {"incremental", 3},
    };
    rt_api_enter(state);
    if (rt_is_finalizing()) return -1;
    if (what == LUA_GCCOUNT) return (int)(rt_heap_bytes() / 1024);
    if (what == LUA_GCCOUNTB) return (int)(rt_heap_bytes() % 1024);
    if (what < 0 || what > LUA_GCINC || options[what].name == NULL) return -1;
    rt_api_free_lingering();
    va_list numbers;
    va_start(numbers, what);
    int result = collect_garbage(options[what].name, options[what].number_count, numbers);
    va_end(numbers);
    return result;
}
