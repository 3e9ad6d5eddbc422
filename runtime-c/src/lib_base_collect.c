// collectgarbage.
#include "collector.h"
#include "control.h"
#include "libraries.h"

static int optional_int(Arguments args, int position) { return (int)rt_optional_integer(args, position, 0); }

// PUC Lua keeps a percentage as a byte that counts fours.
static int percentage(Arguments args, int position) {
    return (uint8_t)(optional_int(args, position) / 4) * 4;
}

static Owned switch_collector_mode(bool is_generational) {
    bool was_generational = rt->control->is_generational;
    rt->control->is_generational = is_generational;
    return rt_c_text_value(was_generational ? "generational" : "incremental");
}

static int set_step_multiplier(int multiplier) {
    int previous = rt->control->step_multiplier;
    rt->control->step_multiplier = multiplier;
    return previous;
}

RT_BUILTIN(base, collectgarbage) {
    enum { STOP, RESTART, COLLECT, COUNT, STEP, SETPAUSE, SETSTEPMUL, ISRUNNING, GENERATIONAL, INCREMENTAL };
    static const char *const options[] = {"stop",         "restart",     "collect",    "count",
                                          "step",         "setpause",    "setstepmul", "isrunning",
                                          "generational", "incremental", NULL};
    int option = rt_check_option(args, 1, "collect", options);
    if (rt_is_finalizing()) return rt_nil();
    switch (option) {
    case COLLECT:
        rt_collect();
        rt_trim_stacks(false);
        return rt_int(0);
    case COUNT: return rt_float((double)rt_heap_bytes() / 1024);
    case STEP: return rt_bool(rt_collect_step(optional_int(args, 2)));
    case SETPAUSE: return rt_int(rt_set_collector_pause(percentage(args, 2)));
    case SETSTEPMUL: return rt_int(set_step_multiplier(percentage(args, 2)));
    case ISRUNNING: return rt_bool(rt_collector_is_running());
    case GENERATIONAL: return switch_collector_mode(true);
    case INCREMENTAL:
        if (optional_int(args, 2) != 0) rt_set_collector_pause(percentage(args, 2));
        if (optional_int(args, 3) != 0) set_step_multiplier(percentage(args, 3));
        return switch_collector_mode(false);
    default: rt_set_collector_running(option == RESTART); return rt_int(0);
    }
}
