// The life of a program: starting, running the main chunk, and every way of ending.
#include <stdio.h>
#include <stdlib.h>

#include "collector.h"
#include "control.h"
#include "heap_internal.h"
#include "levels.h"
#include "metatable.h"
#include "text.h"

#define LEAK_STATUS 70

// Where the C API finds these in the registry.
enum { REGISTRY_MAIN_THREAD = 1, REGISTRY_GLOBALS };

void rt_start(const Program *program) {
    rt_open_state(program);
    Control *control = rt->control = rt_system_memory(sizeof(Control));
    *control = (Control){
        .main = rt_new_coroutine(rt_nil()),
        .out_of_memory = rt_constant("not enough memory"),
        .handler_failed = rt_constant("error in error handling"),
        .warn = rt_print_warning,
        .is_generational = true,
        .step_multiplier = 100,
    };
    Coroutine *main = rt->running = control->main;
    main->status = COROUTINE_ACTIVE;
    main->unyieldable = 1;
    main->stack_limit = rt_segment_limit(NULL);
    rt_set_stack_limit(main->stack_limit);
    rt->tail_budget = RT_TAIL_BUDGET;
    // The collector holds a finalizer and its object outside any protected call.
    main->held.capacity = 32;
    main->held.values = rt_allocate_small(main->held.capacity * sizeof(Value));
}

void rt_open_libraries(void) {
    rt_raw_set_int(rt->registry, REGISTRY_MAIN_THREAD, rt_coroutine(rt->control->main));
    rt_raw_set_int(rt->registry, REGISTRY_GLOBALS, rt_table(rt->globals));
    for (void (*const *feature)(void) = rt->program->features; feature && *feature; feature++) (*feature)();
}

// Pops all the frames of the main thread, which is running.
static void unwind_main(void) {
    Coroutine *main = rt->running;
    Value error = rt_nil();
    main->catcher = NULL;
    main->nesting = 0;
    rt_unwind(NULL, STATUS_OK, &error, rt_nil());
    rt_release(error);
    rt_drop_to(0);
}

// The stack that this runs on stays mapped.
static bool free_everything(void) {
    Control *control = rt->control;
    Coroutine *main = control->main;
    if (main->segment != NULL) control->stacks.first = NULL;
    main->status = COROUTINE_DEAD;
    main->switch_frame.caller = NULL;
    rt->running = NULL;
    rt_release_object(main);
    bool is_clean = rt_close_state();
    rt_trim_stacks(true);
    free(control);
    return is_clean;
}

bool rt_finish(void) {
    unwind_main();
    rt_finalize_all();
    return free_everything();
}

static Value close_and_exit(Value status) { exit(rt_finish() ? (int)status.as.integer : LEAK_STATUS); }

// Accounts for every object without running any more Lua code.
static Value check_and_exit(Value status) {
    while (rt->running->pending_close != NULL) rt_release(rt_pop_pending_close(rt->running));
    unwind_main();
    exit(free_everything() ? (int)status.as.integer : LEAK_STATUS);
}

void rt_exit(int status, bool close) {
#if !defined(RT_CHECKED) && !defined(RT_STATS)
    if (!close) exit(status);
#endif
    rt_escape_to_main(rt_int(status), close ? close_and_exit : check_and_exit);
}

// The message handler of the main chunk.
RT_BUILTIN(host, describe_error) {
    Value error = rt_argument(args, 1), handler = rt_metamethod(error, EVENT_TOSTRING);
    if (error.tag == TAG_STRING || rt_is_number(error))
        return rt_string(rt_traceback(rt->running, rt_check_string(args, 1), 1));
    if (handler.tag != TAG_NIL) {
        Value text = rt_hold(rt_first(rt_call_metamethod("tostring", handler, 1, &error)));
        if (text.tag == TAG_STRING) return rt_unhold();
    }
    Value text = rt_hold(rt_string(rt_format("(error object is a %s value)", rt_type_name(error))));
    return rt_string(rt_traceback(rt->running, text.as.string, 1));
}

typedef struct CommandLine {
    int count;
    char **words;
} CommandLine;

// Stands for the interpreter, as the bottom level of the stack.
RT_BUILTIN(host, run) {
    const CommandLine *line = args.items[0].as.pointer;
    rt_open_libraries();
    Table *arg = rt_new_sized_table(1, line->count);
    rt_set_named_field(rt->globals, "arg", rt_table(arg));
    // The executable stands where `lua` would, and the script keeps its name.
    rt_raw_set_int(arg, 0, rt_hold(rt_string(rt_new_c_string(rt->program->main->source + 1))));
    for (int i = 0; i < line->count; i++)
        rt_raw_set_int(arg, i == 0 ? -1 : i, rt_hold(rt_string(rt_new_c_string(line->words[i]))));
    Value words = rt_hold(rt_results((int)arg->length, arg->items, 0, NULL));
    Value chunk = rt_hold(rt_new_chunk(rt->program->main)), outcome;
    Status status = rt_protected_call(chunk, rt_results_count(&words), rt_results_items(&words),
                                      rt_light(&rt_builtin_host_describe_error), &outcome);
    if (status != STATUS_OK) rt_throw(outcome);
    rt_release(outcome);
    return rt_nil();
}

int rt_main(const Program *program, int argc, char **argv) {
    rt_start(program);
    Value line = rt_pointer(TAG_LIGHT_USERDATA, &(CommandLine){argc, argv}), error;
    Status status = rt_protected_call(rt_light(&rt_builtin_host_run), 1, &line, rt_nil(), &error);
    if (status != STATUS_OK) {
        fflush(stdout);
        fprintf(stderr, "%s: %s\n", argc > 0 ? argv[0] : "lua",
                error.tag == TAG_STRING ? error.as.string->bytes : "(error object is not a string)");
    }
    rt_release(error);
    if (!rt_finish()) return LEAK_STATUS;
    return status == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
