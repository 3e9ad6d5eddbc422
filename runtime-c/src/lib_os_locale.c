// os.setlocale. Neap always runs in the C locale, or in C.UTF-8, which Lua can tell from it only by name.
#include <stdlib.h>

#include "buffer.h"
#include "control.h"
#include "libraries.h"

// In the order in which the GNU C library lists them.
static const char *const categories[RT_LOCALE_CATEGORIES] = {
    "LC_CTYPE", "LC_NUMERIC", "LC_TIME",    "LC_COLLATE",   "LC_MONETARY",    "LC_MESSAGES",
    "LC_PAPER", "LC_NAME",    "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
};

// Control.locales has indices of these.
static const char *const names[] = {"C", "C.UTF-8", "C.utf8"};

static bool is_named(const char *text, size_t length, const char *name) {
    return length == strlen(name) && memcmp(text, name, length) == 0;
}

// -1 if there is no such locale.
static int locale_named(const char *text, size_t length) {
    for (int i = 0; i < (int)(sizeof names / sizeof *names); i++)
        if (is_named(text, length, names[i])) return i;
    return is_named(text, length, "POSIX") ? 0 : -1;
}

// Where the environment asks for another locale, that is C.
static int locale_of_environment(const char *category) {
    const char *variables[] = {"LC_ALL", category, "LANG"}, *name = NULL;
    for (int i = 0; i < 3 && (name == NULL || *name == '\0'); i++) name = getenv(variables[i]);
    int locale = name != NULL ? locale_named(name, strlen(name)) : 0;
    return locale > 0 ? locale : 0;
}

static int requested_locale(const char *request, const char *category, bool may_be_list) {
    if (*request == '\0') return locale_of_environment(category);
    const char *item = may_be_list ? strstr(request, category) : NULL;
    if (item == NULL || item[strlen(category)] != '=') return locale_named(request, strlen(request));
    item += strlen(category) + 1;
    return locale_named(item, strcspn(item, ";"));
}

static Owned list_locales(const uint8_t *locales) {
    Buffer list;
    rt_buffer_init(&list);
    for (int i = 0; i < RT_LOCALE_CATEGORIES; i++)
        rt_buffer_add_format(&list, "%s%s=%s", i > 0 ? ";" : "", categories[i], names[locales[i]]);
    return rt_string(rt_buffer_finish(&list));
}

RT_BUILTIN(os, setlocale) {
    static const char *const options[] = {"all", "ctype", "numeric", "time", "collate", "monetary", NULL};
    const char *request = rt_optional_text(args, 1, NULL);
    int option = rt_check_option(args, 2, "all", options);
    int first = option > 0 ? option - 1 : 0, end = option > 0 ? option : RT_LOCALE_CATEGORIES;
    uint8_t locales[RT_LOCALE_CATEGORIES];
    memcpy(locales, rt->control->locales, sizeof locales);
    bool is_mixed = false;
    for (int i = first; i < end; i++) {
        int locale = request != NULL ? requested_locale(request, categories[i], option == 0) : locales[i];
        if (locale < 0) return rt_nil();
        locales[i] = (uint8_t)locale;
        is_mixed |= locale != locales[first];
    }
    memcpy(rt->control->locales, locales, sizeof locales);
    return is_mixed ? list_locales(locales) : rt_c_text_value(names[locales[first]]);
}
