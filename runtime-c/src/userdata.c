// See userdata.h.
#include "userdata.h"

#include "error.h"
#include "text.h"

#define ALIGNMENT ((uintptr_t)16) // enough for any type

Userdata *rt_new_userdata(size_t size, int value_count) {
    size_t offset = sizeof(Userdata) + (size_t)value_count * sizeof(Value);
    if (size > RT_MAX_STRING) rt_out_of_memory();
    Userdata *userdata = (Userdata *)rt_try_new_object(KIND_USERDATA, offset + ALIGNMENT - RT_GRAIN + size);
    if (userdata == NULL) rt_out_of_memory();
    char *bytes = (char *)userdata + offset;
    userdata->metatable = NULL;
    userdata->bytes = bytes + (-(uintptr_t)bytes & (ALIGNMENT - 1));
    userdata->size = size;
    userdata->dispose = NULL;
    userdata->value_count = value_count;
    for (int i = 0; i < value_count; i++) userdata->values[i] = rt_nil();
    return userdata;
}
