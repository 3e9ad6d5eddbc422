// Warnings, and finalizers, whose errors become warnings.
#include <stdio.h>
#include <string.h>

#include "control.h"

void rt_print_warning(RT_UNUSED void *context, const char *text, int continues) {
    Control *control = rt->control;
    if (!control->is_inside_warning && !continues && text[0] == '@') {
        if (strcmp(text, "@on") == 0) control->shows_warnings = true;
        if (strcmp(text, "@off") == 0) control->shows_warnings = false;
    } else if (control->shows_warnings) {
        fprintf(stderr, "%s%s%s", control->is_inside_warning ? "" : "Lua warning: ", text,
                continues ? "" : "\n");
        control->is_inside_warning = continues;
    }
}

void rt_warn(const char *text, bool continues) {
    Control *control = rt->control;
    if (control->warn != NULL) control->warn(control->warn_context, text, continues);
}

static Results run_finalizer(void *context) {
    const Value *call = context;
    return rt_call_metamethod("__gc", call[0], 1, &call[1]);
}

void rt_call_finalizer(Borrowed finalizer, Borrowed object) {
    Value outcome;
    rt->running->unyieldable++;
    Status status = rt_protect(run_finalizer, (Value[2]){finalizer, object}, rt_nil(), &outcome);
    rt->running->unyieldable--;
    if (status != STATUS_OK) {
        rt_warn("error in __gc (", true);
        rt_warn(outcome.tag == TAG_STRING ? outcome.as.string->bytes : "error object is not a string", true);
        rt_warn(")", false);
    }
    rt_release(outcome);
}
