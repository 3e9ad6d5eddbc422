// C modules in shared objects. A static program leaves this file out.
#include <dlfcn.h>

#include "capi.h"
#include "package.h"

#define UNDEFINED_API_SYMBOL "undefined symbol: lua"

// A library stays loaded until the state has closed, and so outlives every finalizer in it.
static void close_library(void *bytes) { dlclose(*(void **)bytes); }

// NULL if it cannot be loaded.
static void *open_library(String *path, bool is_global) {
    Table *libraries = rt->c_api->owner->values[API_LIBRARIES].as.table;
    Value known = rt_raw_get_string(libraries, path);
    if (known.tag != TAG_NIL) return *(void **)known.as.userdata->bytes;
    Userdata *library = rt_hold(rt_userdata(rt_new_userdata(sizeof(void *), 0))).as.userdata;
    void *handle = dlopen(path->bytes, RTLD_NOW | (is_global ? RTLD_GLOBAL : RTLD_LOCAL));
    if (handle == NULL) return NULL;
    *(void **)library->bytes = handle;
    library->dispose = close_library;
    rt_raw_set_string(libraries, path, rt_userdata(library));
    return handle;
}

static Results failure(const char *stage) {
    const char *problem = dlerror();
    if (problem == NULL) problem = "unknown error";
    bool is_other_version =
        strstr(problem, UNDEFINED_API_SYMBOL "_") || strstr(problem, UNDEFINED_API_SYMBOL "L_");
    String *message = rt_format(
        "%s%s", problem, is_other_version ? " (it was built for another version of Lua than 5.4)" : "");
    return rt_results3(rt_nil(), rt_string(message), rt_c_text_value(stage));
}

typedef struct Opening {
    String *path;
    bool is_global;
    void *handle;
} Opening;

static void run_opening(void *context) {
    Opening *opening = context;
    opening->handle = open_library(opening->path, opening->is_global);
}

RT_BUILTIN(c_api, loadlib) {
    const char *symbol = rt_check_string(args, 2)->bytes;
    Opening opening = {rt_check_string(args, 1), symbol[0] == '*', NULL};
    rt_with_stack(RT_FOREIGN_STACK_BYTES, run_opening, &opening); // a library's constructors are foreign code
    if (opening.handle == NULL) return failure("open");
    if (opening.is_global) return rt_bool(true);
    lua_CFunction function = (lua_CFunction)dlsym(opening.handle, symbol);
    return function != NULL ? rt_api_function(function) : failure("init");
}

void rt_feature_c_modules(void) {
    rt_open_c_api();
    rt_set_named_field(rt->registry, RT_LOADLIB_KEY, rt_light(&rt_builtin_c_api_loadlib));
}
