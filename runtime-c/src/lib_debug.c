// The debug library. What compiled code does not keep (locals, hooks) is an error to ask for.
#include <stdio.h>

#include "levels.h"
#include "libraries.h"

// Takes the optional first argument. *shift is how many positions that moves the others.
static Coroutine *optional_coroutine(Arguments args, int *shift) {
    *shift = rt_argument_is(args, 1, TAG_COROUTINE);
    return *shift ? args.items[0].as.coroutine : rt->running;
}

RT_BUILTIN(debug, traceback) {
    int shift;
    const Coroutine *coroutine = optional_coroutine(args, &shift);
    Value message = rt_argument(args, shift + 1);
    if (message.tag != TAG_NIL && message.tag != TAG_STRING && !rt_is_number(message))
        return rt_retain(message);
    int64_t depth = rt_optional_integer(args, shift + 2, coroutine == rt->running);
    return rt_string(rt_traceback(coroutine, rt_optional_string(args, shift + 1), depth));
}

RT_BUILTIN(debug, getregistry) { return rt_retain(rt_table(rt->registry)); }

RT_BUILTIN(debug, getmetatable) {
    Table *metatable = rt_get_metatable(rt_check_any(args, 1));
    return metatable ? rt_retain(rt_table(metatable)) : rt_nil();
}

void rt_open_debug(void) {
    static const LibraryEntry functions[] = {RT_ENTRY(debug, traceback),
                                             RT_ENTRY(debug, getregistry),
                                             RT_ENTRY(debug, getmetatable),
                                             {NULL, NULL}};
    rt_open_library("debug", functions);
}
