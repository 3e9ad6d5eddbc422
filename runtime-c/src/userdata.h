// Full userdata: a block of bytes for C code, with a metatable and any number of user values.
//
// All of it is one allocation: this header, the values, then the bytes. The collector sees the values, and
// never the bytes, so those must own no reference.
#ifndef NEAP_USERDATA_H
#define NEAP_USERDATA_H

#include "heap.h"

struct Userdata {
    Object header;
    Table *metatable; // owned; set with rt_set_metatable
    void *bytes;      // aligned for any type; never moves
    size_t size;
    // If set, called on `bytes` just before they are freed. It must not raise, allocate or run Lua code.
    void (*dispose)(void *bytes);
    int value_count;
    Value values[]; // owned; nil at first
};

// The result is owned, and its bytes are not initialised.
RT_RUNS_LUA Userdata *rt_new_userdata(size_t size, int value_count);

RT_INLINE Value rt_userdata(Userdata *userdata) { return rt_pointer(TAG_USERDATA, userdata); }

#endif
