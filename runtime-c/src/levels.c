// See levels.h.
#include "levels.h"

#include <string.h>

#include "control.h"
#include "metatable.h"

static Name name_of(const char *text) { return (Name){text, (int)strlen(text)}; }

// The newline after a name, which may have others between its quotes.
static const char *end_of_name(const char *text) {
    const char *mark = strpbrk(text, "'\n");
    if (mark == NULL || *mark == '\n') return mark;
    return strstr(mark + 1, "'\n") + 1;
}

static Name site_name(const Level *level, int operand) {
    const char *text = level->frame->map->text + level->site->names;
    for (const char *end; (end = end_of_name(text)) != NULL; text = end + 1)
        if (operand-- == 0) return (Name){text, (int)(end - text)};
    return name_of("");
}

Name rt_unquoted(Name name) {
    const char *quote = memchr(name.text, '\'', (size_t)name.length);
    return quote ? (Name){quote + 1, (int)(name.text + name.length - quote) - 2} : name;
}

// What the frames between two levels say of the call from one to the other.
typedef struct Gap {
    const char *event;
    bool is_tail_call;
    bool keeps_caller; // a tail call to a builtin leaves its caller on the stack
} Gap;

static void enter_frame(Level *level, const Frame *address) {
    Frame *frame = level->frame = address ? rt_locate(level->coroutine, address) : NULL;
    bool has_site = frame != NULL && frame->map != NULL && frame->site != RT_NO_SITE;
    level->site = has_site ? &frame->map->sites[frame->site] : NULL;
}

static void step_out(Level *level) {
    if (level->site != NULL && level->site->inlined_at != 0)
        level->site = &level->frame->map->sites[level->site->inlined_at - 1];
    else
        enter_frame(level, level->frame->caller);
}

static void describe_site(Level *level) {
    const CodeMap *map = level->frame->map;
    level->function = map->functions[level->site->function];
    level->line = rt_is_lua_function(level->function) ? (int)level->site->line : -1;
    bool is_recorded = map->records_closure && level->site->inlined_at == 0;
    level->closure = is_recorded ? level->frame->closure : NULL;
}

static void describe_builtin(Level *level) {
    level->closure = level->frame->closure;
    level->function = level->closure->info;
    level->line = -1;
}

// Moves outwards, if need be, to a place that is a level.
static bool settle(Level *level, Gap *gap) {
    while (level->frame != NULL) {
        const Frame *frame = level->frame;
        if (level->site != NULL) {
            if (level->site->kind != SITE_TAIL_CALL || gap->keeps_caller || gap->event != NULL) {
                describe_site(level);
                return true;
            }
            gap->is_tail_call = true;
        } else if (frame->site == FRAME_BUILTIN && frame->closure != NULL) {
            describe_builtin(level);
            return true;
        } else if (frame->site == FRAME_TRAMPOLINE) {
            gap->is_tail_call = true;
            gap->keeps_caller = false;
        } else if (frame->site == FRAME_METAMETHOD) {
            gap->event = ((const RuntimeFrame *)frame)->event;
        } else if (frame->site == FRAME_UNWINDING) {
            enter_frame(level, ((const RuntimeFrame *)frame)->floor);
            continue;
        }
        step_out(level);
    }
    return false;
}

static bool first_level(const Coroutine *coroutine, Level *level, Gap *gap) {
    *gap = (Gap){.keeps_caller = true};
    level->coroutine = coroutine;
    enter_frame(level, coroutine == rt->running ? rt->frame : &coroutine->switch_frame);
    return settle(level, gap);
}

static bool next_level(Level *level, Gap *gap) {
    *gap = (Gap){.keeps_caller = !rt_is_lua_function(level->function)};
    step_out(level);
    return settle(level, gap);
}

bool rt_next_level(Level *level) {
    Gap gap;
    return next_level(level, &gap);
}

bool rt_find_level(const Coroutine *coroutine, int64_t depth, Level *level) {
    Gap gap;
    bool is_found = depth >= 0 && first_level(coroutine, level, &gap);
    while (is_found && depth-- > 0) is_found = next_level(level, &gap);
    return is_found;
}

// `caller` is NULL at the bottom of the stack.
static CallName name_in_caller(const Level *caller, Gap gap) {
    CallName call = {name_of(""), name_of(""), gap.is_tail_call};
    bool is_finalizer = gap.event != NULL && strcmp(gap.event, "__gc") == 0;
    bool has_code = caller != NULL && rt_is_lua_function(caller->function);
    if (gap.is_tail_call || !(has_code || is_finalizer)) return call;
    if (gap.event != NULL) {
        call.kind = name_of("metamethod");
        call.name = name_of(gap.event);
    } else if (caller->site->kind == SITE_CALL || caller->site->kind == SITE_TAIL_CALL) {
        Name full = site_name(caller, 0);
        call.name = rt_unquoted(full);
        if (call.name.text != full.text) call.kind = (Name){full.text, (int)(call.name.text - full.text) - 2};
    }
    return call;
}

CallName rt_call_name(const Level *level) {
    Level caller = *level;
    Gap gap;
    bool has_caller = next_level(&caller, &gap);
    return name_in_caller(has_caller ? &caller : NULL, gap);
}

void rt_call_error(Borrowed callee) {
    Level level;
    Gap gap;
    bool has_caller = first_level(rt->running, &level, &gap);
    CallName call = name_in_caller(has_caller ? &level : NULL, gap);
    const char *type = rt_display_type_name(callee);
    if (call.kind.length == 0) rt_operation_error("attempt to call a %s value", type);
    rt_operation_error("attempt to call a %s value (%.*s '%.*s')", type, call.kind.length, call.kind.text,
                       call.name.length, call.name.text);
}

Name rt_operand_name(int operand) {
    Level level;
    bool has_names = operand >= 0 && rt_find_level(rt->running, 0, &level) && level.line >= 0;
    return has_names ? site_name(&level, operand) : name_of("");
}
