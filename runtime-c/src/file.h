// Files of the io library.
//
// A file is a userdata with the registry's "FILE*" metatable whose bytes start with a
// Stream, so C modules can use Neap's files and make their own.
#ifndef NEAP_FILE_H
#define NEAP_FILE_H

#include <errno.h>
#include <stdio.h>

#include "libraries.h"

struct lua_State;

// The layout of luaL_Stream.
typedef struct Stream {
    FILE *file;
    int (*close)(struct lua_State *); // NULL once the file is closed
} Stream;

// The bytes of rt->files.
typedef struct Files {
    // Set by the C API: calls the `close` of a file that a C module made.
    Results (*close_foreign)(int (*close)(struct lua_State *), Borrowed file);
    char *line; // getline's buffer, kept from one read to the next
    size_t line_room;
} Files;

// Frees the buffer in a Files.
void rt_free_line(void *bytes);

// What a read or write that began with errno clear gives when it fails. Where the file's mode forbids it,
// musl names no cause.
static inline Results rt_transfer_failure(void) {
    if (errno == 0) errno = EBADF;
    return rt_file_result(false, NULL);
}

// Reads by the formats in arguments `first` and up, as file:read does.
Results rt_read_file(FILE *file, Arguments args, int first);

// The rest of a file as a string. The caller checks ferror.
Owned rt_read_all(FILE *file);

#endif
