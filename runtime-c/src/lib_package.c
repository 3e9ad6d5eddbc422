// The primitives on which lualib/package.lua builds the package library.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "file.h"
#include "package.h"

#define DEFAULT_PATH                                                                                         \
    "/usr/local/share/lua/5.4/?.lua;/usr/local/share/lua/5.4/?/init.lua;/usr/local/lib/lua/5.4/?.lua;"       \
    "/usr/local/lib/lua/5.4/?/init.lua;/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;./?.lua;"      \
    "./?/init.lua"

#if defined(__x86_64__) && defined(__linux__)
#define SYSTEM_CPATH "/usr/lib/x86_64-linux-gnu/lua/5.4/?.so;"
#elif defined(__aarch64__) && defined(__linux__)
#define SYSTEM_CPATH "/usr/lib/aarch64-linux-gnu/lua/5.4/?.so;"
#else
#define SYSTEM_CPATH ""
#endif

#define DEFAULT_CPATH                                                                                        \
    "/usr/local/lib/lua/5.4/?.so;" SYSTEM_CPATH                                                              \
    "/usr/lib/lua/5.4/?.so;/usr/local/lib/lua/5.4/loadall.so;./?.so"

const FunctionInfo *rt_bundled_module(const char *name) {
    const Program *program = rt->program;
    for (size_t i = 0; i < program->module_count; i++)
        if (strcmp(program->modules[i].name, name) == 0) return program->modules[i].chunk;
    return NULL;
}

RT_BUILTIN(host, type_name) { return rt_c_text_value(rt_display_type_name(rt_argument(args, 1))); }

static void close_source(void *bytes) {
    FILE *file = *(FILE **)bytes;
    if (file && file != stdin) fclose(file);
}

RT_BUILTIN(host, read_file) {
    const char *name = rt_optional_text(args, 1, NULL);
    Userdata *guard = rt_new_userdata(sizeof(FILE *), 0); // closes the file even if memory runs out
    rt_hold(rt_userdata(guard));
    FILE *file = *(FILE **)guard->bytes = name ? fopen(name, "rb") : stdin;
    guard->dispose = close_source;
    if (file) {
        rt_hold(rt_read_all(file));
        if (!ferror(file)) return rt_unhold();
    }
    String *message =
        rt_format("cannot %s %s: %s", file ? "read" : "open", name ? name : "stdin", strerror(errno));
    return rt_results2(rt_nil(), rt_string(message));
}

RT_BUILTIN(host, is_readable) {
    return rt_bool(faccessat(AT_FDCWD, rt_check_string(args, 1)->bytes, R_OK, AT_EACCESS) == 0);
}

RT_BUILTIN(host, bundled) {
    const char *name = rt_check_string(args, 1)->bytes;
    const FunctionInfo *chunk = rt_bundled_module(name);
    if (!chunk || strncmp(name, RT_OWN_PREFIX, strlen(RT_OWN_PREFIX)) == 0) return rt_nil();
    Value file = rt_c_text_value(chunk->source + 1);
    return rt_results2(rt_new_chunk(chunk), file);
}

RT_BUILTIN(host, built_in) {
    const char *name = rt_check_string(args, 1)->bytes;
    size_t length = strcspn(name, "-");
    Draft draft;
    char *symbol = rt_draft_start(&draft, length);
    for (size_t i = 0; i < length; i++) symbol[i] = name[i] == '.' ? '_' : name[i];
    Value key = rt_hold(rt_draft_finish(&draft));
    Value opener = rt_raw_get(rt_registry_table(RT_LINKED_MODULES_KEY), key);
    return opener.tag == TAG_NIL ? opener : rt_results2(rt_retain(opener), rt_c_text_value(":linked:"));
}

RT_BUILTIN(host, loadlib) {
    Value loadlib = rt_named_field(rt->registry, RT_LOADLIB_KEY);
    if (loadlib.tag != TAG_NIL) return rt_call(loadlib, args.count, args.items);
    Value message = rt_c_text_value("this program was built without support for loading C modules");
    return rt_results3(rt_nil(), message, rt_c_text_value("absent"));
}

static const LibraryEntry primitives[] = {
    RT_ENTRY(base, error),       RT_ENTRY(base, select),       RT_ENTRY(base, type),
    RT_ENTRY(base, load),        RT_ENTRY(string, find),       RT_ENTRY(string, sub),
    RT_ENTRY(os, getenv),        RT_ENTRY(host, type_name),    RT_ENTRY(host, read_file),
    RT_ENTRY(host, is_readable), RT_ENTRY(host, bundled),      RT_ENTRY(host, built_in),
    RT_ENTRY(host, loadlib),     RT_ENTRY(base, setmetatable), {NULL, NULL},
};

void rt_open_package(void) {
    static const char *const globals[] = {"package", "require", "loadfile", "dofile"};
    HoldMark mark = rt_hold_mark();
    Table *loaded = rt_registry_table("_LOADED");
    Value host = rt_hold(rt_table(rt_new_table(NULL, 20, 0)));
    rt_set_functions(host.as.table, primitives);
    rt_raw_set_name(host.as.table, "loaded", rt_table(loaded));
    rt_raw_set_name(host.as.table, "preload", rt_table(rt_registry_table("_PRELOAD")));
    rt_raw_set_name(host.as.table, "separator", rt_string(rt_character('/')));
    rt_set_named_field(host.as.table, "path", rt_c_text_value(DEFAULT_PATH));
    rt_set_named_field(host.as.table, "cpath", rt_c_text_value(DEFAULT_CPATH));

    Value chunk = rt_hold(rt_new_chunk(rt_bundled_module("neap:package")));
    const Value *values = rt_hold(rt_call(chunk, 1, &host)).as.pack->items;
    rt_raw_set_name(loaded, "package", values[0]);
    for (int i = 0; i < 4; i++) rt_raw_set_name(rt->globals, globals[i], values[i]);
    rt_raw_set_name(rt->globals, "load", rt_light(&rt_builtin_base_load));
    rt_drop_to(mark);
}
