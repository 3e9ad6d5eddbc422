// Tracebacks, and the names by which modules offer functions.
#include "buffer.h"
#include "builtin.h"
#include "debug.h"
#include "table.h"
#include "text.h"

// A long traceback shows only its two ends.
#define FIRST_LEVELS 10
#define LAST_LEVELS 11

static bool is_function_of(const Level *level, Borrowed value) {
    if (!rt_is_function(value)) return false;
    return level->closure ? value.as.closure == level->closure : value.as.closure->info == level->function;
}

static String *key_of_function(const Level *level, Table *table) {
    Value key, value;
    for (int64_t at = 0; (at = rt_table_next(table, at, &key, &value)) >= 0;)
        if (key.tag == TAG_STRING && is_function_of(level, value)) return key.as.string;
    return NULL;
}

OwnedString rt_public_name(const Level *level) {
    if (level->function->global_name != NULL) return rt_format("%s", level->function->global_name);
    Value loaded = rt_named_field(rt->registry, "_LOADED"), name, module;
    if (loaded.tag != TAG_TABLE) return NULL;
    for (int64_t at = 0; (at = rt_table_next(loaded.as.table, at, &name, &module)) >= 0;) {
        if (name.tag != TAG_STRING) continue;
        if (is_function_of(level, module)) return rt_retain(name).as.string;
        String *key = module.tag == TAG_TABLE ? key_of_function(level, module.as.table) : NULL;
        if (key == NULL) continue;
        if (strcmp(name.as.string->bytes, "_G") == 0) return rt_retain(rt_string(key)).as.string;
        return rt_format("%s.%s", name.as.string->bytes, key->bytes);
    }
    return NULL;
}

// Library code in Lua raises with `error`, where PUC Lua's needs no call.
static bool is_raising_for_library(Level level) {
    return level.closure == &rt_builtin_base_error && rt_next_level(&level) &&
           level.function->kind == FUNCTION_LIBRARY_LUA;
}

static void add_level(Buffer *text, const Level *level) {
    if (is_raising_for_library(*level)) return;
    const FunctionInfo *function = level->function;
    char source[RT_SHORT_SOURCE_SIZE];
    rt_short_source(source, rt_function_source(function));
    rt_buffer_add_format(text, "\n\t%s:", source);
    if (level->line > 0) rt_buffer_add_format(text, "%d:", level->line);

    CallName call = rt_call_name(level);
    String *known = rt_public_name(level);
    if (known != NULL) {
        rt_buffer_add_format(text, " in function '%s'", rt_hold(rt_string(known)).as.string->bytes);
        rt_release(rt_unhold());
    } else if (call.kind.length > 0) {
        rt_buffer_add_format(text, " in %.*s '%.*s'", call.kind.length, call.kind.text, call.name.length,
                             call.name.text);
    } else if (function->kind == FUNCTION_LUA) {
        rt_buffer_add_format(text, " in function <%s:%d>", source, (int)function->line);
    } else {
        rt_buffer_add_text(text, function->kind == FUNCTION_MAIN_CHUNK ? " in main chunk" : " in ?");
    }
    if (call.is_tail_call) rt_buffer_add_text(text, "\n\t(...tail calls...)");
}

static int count_levels(Level level) {
    int count = 1;
    while (rt_next_level(&level)) count++;
    return count;
}

OwnedString rt_traceback(const Coroutine *coroutine, const String *message, int64_t depth) {
    Buffer text;
    rt_buffer_init(&text);
    if (message != NULL) {
        rt_buffer_add(&text, message->bytes, message->length);
        rt_buffer_add_char(&text, '\n');
    }
    rt_buffer_add_text(&text, "stack traceback:");
    Level level;
    int count = rt_find_level(coroutine, depth, &level) ? count_levels(level) : 0;
    int skipped = count - FIRST_LEVELS - LAST_LEVELS;
    for (int i = 0; i < count; i++, rt_next_level(&level)) {
        if (skipped <= 1 || i < FIRST_LEVELS || i >= FIRST_LEVELS + skipped)
            add_level(&text, &level);
        else if (i == FIRST_LEVELS) // PUC Lua's count leaves out the level that this line replaces
            rt_buffer_add_format(&text, "\n\t...\t(skipping %d levels)", skipped - 1);
    }
    return rt_buffer_finish(&text);
}
