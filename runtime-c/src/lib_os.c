// The os library, but for dates and locales.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "libraries.h"

Results rt_file_result(bool succeeded, const char *name) {
    if (succeeded) return rt_bool(true);
    int code = errno;
    const char *cause = code != 0 ? strerror(code) : "(no extra info)";
    return rt_results3(rt_nil(), rt_string(rt_format("%s%s%s", name ? name : "", name ? ": " : "", cause)),
                       rt_int(code));
}

Results rt_process_result(int status) {
    if (status == -1) return rt_file_result(false, NULL);
    if (WIFSIGNALED(status))
        return rt_results3(rt_nil(), rt_c_text_value("signal"), rt_int(WTERMSIG(status)));
    int code = WEXITSTATUS(status);
    return rt_results3(code == 0 ? rt_bool(true) : rt_nil(), rt_c_text_value("exit"), rt_int(code));
}

RT_BUILTIN(os, execute) {
    const char *command = rt_optional_text(args, 1, NULL);
    int status = system(command);
    return command ? rt_process_result(status) : rt_bool(status != 0);
}

RT_BUILTIN(os, exit) {
    int status = rt_argument_is(args, 1, TAG_TRUE)    ? EXIT_SUCCESS
                 : rt_argument_is(args, 1, TAG_FALSE) ? EXIT_FAILURE
                                                      : (int)rt_optional_integer(args, 1, EXIT_SUCCESS);
    rt_exit(status, rt_is_truthy(rt_argument(args, 2)));
}

RT_BUILTIN(os, getenv) {
    const char *value = getenv(rt_check_string(args, 1)->bytes);
    return value ? rt_c_text_value(value) : rt_nil();
}

RT_BUILTIN(os, remove) {
    const char *name = rt_check_string(args, 1)->bytes;
    return rt_file_result(remove(name) == 0, name);
}

RT_BUILTIN(os, rename) {
    const char *name = rt_check_string(args, 1)->bytes;
    return rt_file_result(rename(name, rt_check_string(args, 2)->bytes) == 0, NULL);
}

RT_BUILTIN(os, tmpname) {
    char name[] = "/tmp/lua_XXXXXX";
    int descriptor = mkstemp(name);
    if (descriptor < 0) rt_error("unable to generate a unique filename");
    close(descriptor);
    return rt_c_text_value(name);
}

RT_BUILTIN(os, clock) { return rt_float((double)clock() / CLOCKS_PER_SEC); }

RT_BUILTIN(os, difftime) {
    time_t later = (time_t)rt_check_integer(args, 1);
    return rt_float(difftime(later, (time_t)rt_check_integer(args, 2)));
}

static const LibraryEntry functions[] = {
    RT_ENTRY(os, clock),     RT_ENTRY(os, date),   RT_ENTRY(os, difftime), RT_ENTRY(os, execute),
    RT_ENTRY(os, exit),      RT_ENTRY(os, getenv), RT_ENTRY(os, remove),   RT_ENTRY(os, rename),
    RT_ENTRY(os, setlocale), RT_ENTRY(os, time),   RT_ENTRY(os, tmpname),  {NULL, NULL},
};

void rt_open_os(void) { rt_open_library("os", functions); }
