// The io library and the methods of files.
//
// An ordinary file closes as soon as its last reference goes, and the standard files
// never do, so neither needs a finalizer. A pipe has one, since closing it waits.
#include <errno.h>

#include "file.h"

#define MAX_LINE_FORMATS 250

// The values of rt->files.
enum { FILE_METATABLE, DEFAULT_INPUT, DEFAULT_OUTPUT, FILES_VALUES };

typedef enum { ORIGIN_STANDARD, ORIGIN_FILE, ORIGIN_PIPE } Origin;

typedef struct OwnStream {
    Stream stream;
    Origin origin;
} OwnStream;

// Its address in Stream.close marks an open OwnStream.
static int own_stream_mark(RT_UNUSED struct lua_State *state) { return 0; }

static Stream *stream_of(Borrowed file) { return file.as.userdata->bytes; }

static void dispose_file(void *bytes) {
    Stream *stream = bytes;
    if (stream->close) fclose(stream->file);
}

// Holds a new, closed file.
static Borrowed new_file(Origin origin) {
    Userdata *userdata = rt_new_userdata(sizeof(OwnStream), 0);
    *(OwnStream *)userdata->bytes = (OwnStream){{NULL, NULL}, origin};
    Value metatable = rt->files->values[FILE_METATABLE];
    if (origin == ORIGIN_PIPE)
        rt_set_metatable(rt_userdata(userdata), metatable.as.table);
    else
        userdata->metatable = rt_retain(metatable).as.table;
    if (origin == ORIGIN_FILE) userdata->dispose = dispose_file;
    return rt_hold(rt_userdata(userdata));
}

// Returns whether `opened` is a file.
static bool attach(Borrowed file, FILE *opened) {
    if (opened) *stream_of(file) = (Stream){opened, own_stream_mark};
    return opened != NULL;
}

static bool is_file(Borrowed value) {
    return value.tag == TAG_USERDATA &&
           value.as.userdata->metatable == rt->files->values[FILE_METATABLE].as.table;
}

static Stream *check_stream(Arguments args) {
    if (!is_file(rt_argument(args, 1))) rt_argument_type_error(args, 1, "FILE*");
    return stream_of(args.items[0]);
}

static FILE *check_open(Arguments args) {
    Stream *stream = check_stream(args);
    if (!stream->close) rt_error("attempt to use a closed file");
    return stream->file;
}

static FILE *default_file(int which) {
    Stream *stream = stream_of(rt->files->values[which]);
    if (!stream->close) rt_error("default %s file is closed", which == DEFAULT_INPUT ? "input" : "output");
    return stream->file;
}

static Results close_file(Borrowed file) {
    OwnStream *own = (OwnStream *)stream_of(file);
    int (*close)(struct lua_State *) = own->stream.close;
    if (close == own_stream_mark && own->origin == ORIGIN_STANDARD)
        return rt_results2(rt_nil(), rt_c_text_value("cannot close standard file"));
    own->stream.close = NULL;
    if (close != own_stream_mark) return ((Files *)rt->files->bytes)->close_foreign(close, file);
    if (own->origin == ORIGIN_PIPE) return rt_process_result(pclose(own->stream.file));
    return rt_file_result(fclose(own->stream.file) == 0, NULL);
}

static Borrowed open_or_raise(const char *name, const char *mode) {
    Value file = new_file(ORIGIN_FILE);
    if (!attach(file, fopen(name, mode))) rt_error("cannot open file '%s' (%s)", name, strerror(errno));
    return file;
}

static bool is_valid_mode(const char *mode) {
    if (*mode != 'r' && *mode != 'w' && *mode != 'a') return false;
    mode += 1 + (mode[1] == '+');
    return mode[strspn(mode, "b")] == 0;
}

RT_BUILTIN(io, open) {
    const char *name = rt_check_string(args, 1)->bytes, *mode = rt_optional_text(args, 2, "r");
    if (!is_valid_mode(mode)) rt_argument_error(2, "invalid mode");
    Value file = new_file(ORIGIN_FILE);
    if (!attach(file, fopen(name, mode))) return rt_file_result(false, name);
    // C leaves the first position of such a file open. This is glibc's.
    if (mode[0] == 'a' && mode[1] != '+') fseeko(stream_of(file)->file, 0, SEEK_END);
    return rt_unhold();
}

RT_BUILTIN(io, popen) {
    const char *command = rt_check_string(args, 1)->bytes, *mode = rt_optional_text(args, 2, "r");
    if (strcmp(mode, "r") != 0 && strcmp(mode, "w") != 0) rt_argument_error(2, "invalid mode");
    Value file = new_file(ORIGIN_PIPE);
    fflush(NULL);
    return attach(file, popen(command, mode)) ? rt_unhold() : rt_file_result(false, command);
}

RT_BUILTIN(io, tmpfile) {
    Value file = new_file(ORIGIN_FILE);
    return attach(file, tmpfile()) ? rt_unhold() : rt_file_result(false, NULL);
}

RT_BUILTIN(io, type) {
    Value value = rt_check_any(args, 1);
    return is_file(value) ? rt_c_text_value(stream_of(value)->close ? "file" : "closed file") : rt_nil();
}

static Results choose_default(Arguments args, int which, const char *mode) {
    Value choice = rt_argument(args, 1);
    if (choice.tag == TAG_STRING || rt_is_number(choice))
        choice = open_or_raise(rt_check_string(args, 1)->bytes, mode);
    else if (choice.tag != TAG_NIL)
        check_open(args);
    if (choice.tag != TAG_NIL) rt_replace(&rt->files->values[which], rt_retain(choice));
    return rt_retain(rt->files->values[which]);
}

RT_BUILTIN(io, input) { return choose_default(args, DEFAULT_INPUT, "r"); }
RT_BUILTIN(io, output) { return choose_default(args, DEFAULT_OUTPUT, "w"); }

RT_BUILTIN(file, close) {
    check_open(args);
    return close_file(args.items[0]);
}

RT_BUILTIN(io, close) {
    Value output = rt_hold(rt_retain(rt->files->values[DEFAULT_OUTPUT]));
    return file_close_body(args.count > 0 ? args : (Arguments){&output, 1});
}

RT_BUILTIN(file, __gc) {
    Stream *stream = check_stream(args);
    if (stream->close && stream->file) rt_discard(close_file(args.items[0]));
    return rt_no_results();
}

RT_BUILTIN(file, __tostring) {
    Stream *stream = check_stream(args);
    return stream->close ? rt_string(rt_format("file (%p)", (void *)stream->file))
                         : rt_c_text_value("file (closed)");
}

RT_BUILTIN(io, read) { return rt_read_file(default_file(DEFAULT_INPUT), args, 1); }
RT_BUILTIN(file, read) { return rt_read_file(check_open(args), args, 2); }

// Unlike tostring, a write adds no ".0" to a whole float.
static size_t format_for_write(char text[RT_NUMBER_TEXT_SIZE], Scalar number) {
    size_t length = rt_format_number(text, number);
    return length > 2 && memcmp(text + length - 2, ".0", 2) == 0 ? length - 2 : length;
}

RT_INLINE bool write_bytes(FILE *out, const char *bytes, size_t length) {
    if (length > 8) return fwrite(bytes, 1, length, out) == length;
    for (size_t i = 0; i < length; i++)
        if (putc_unlocked(bytes[i], out) == EOF) return false;
    return true;
}

static Results write_values(FILE *out, Borrowed file, Arguments args, int first) {
    bool succeeded = true;
    errno = 0;
    for (int position = first; position <= args.count; position++) {
        if (rt_is_number(rt_argument(args, position))) {
            char text[RT_NUMBER_TEXT_SIZE];
            succeeded =
                succeeded && write_bytes(out, text, format_for_write(text, rt_argument(args, position)));
        } else {
            String *text = rt_check_string(args, position);
            succeeded = succeeded && write_bytes(out, text->bytes, text->length);
        }
    }
    return succeeded ? rt_retain(file) : rt_transfer_failure();
}

RT_BUILTIN(io, write) {
    return write_values(default_file(DEFAULT_OUTPUT), rt->files->values[DEFAULT_OUTPUT], args, 1);
}
RT_BUILTIN(file, write) { return write_values(check_open(args), rt_argument(args, 1), args, 2); }

RT_BUILTIN(io, flush) { return rt_file_result(fflush(default_file(DEFAULT_OUTPUT)) == 0, NULL); }
RT_BUILTIN(file, flush) { return rt_file_result(fflush(check_open(args)) == 0, NULL); }

RT_BUILTIN(file, seek) {
    static const char *const names[] = {"set", "cur", "end", NULL};
    static const int origins[] = {SEEK_SET, SEEK_CUR, SEEK_END};
    FILE *file = check_open(args);
    int origin = origins[rt_check_option(args, 2, "cur", names)];
    if (fseeko(file, (off_t)rt_optional_integer(args, 3, 0), origin) != 0) return rt_file_result(false, NULL);
    return rt_int(ftello(file));
}

RT_BUILTIN(file, setvbuf) {
    static const char *const names[] = {"no", "full", "line", NULL};
    static const int modes[] = {_IONBF, _IOFBF, _IOLBF};
    FILE *file = check_open(args);
    int mode = modes[rt_check_option(args, 2, NULL, names)];
    return rt_file_result(setvbuf(file, NULL, mode, (size_t)rt_optional_integer(args, 3, BUFSIZ)) == 0, NULL);
}

// Its upvalues are a userdata whose values are the file and the formats, and whether to close at the end.
RT_BUILTIN_CLOSURE(next_line, 2) {
    Userdata *request = rt_upvalues()[0].as.userdata;
    Value file = request->values[0];
    if (!stream_of(file)->close) rt_error("file is already closed");
    Results results =
        rt_read_file(stream_of(file)->file, (Arguments){request->values, request->value_count}, 2);
    const Value *values = rt_results_items(&results);
    if (values[0].tag != TAG_NIL) return results;
    if (rt_results_count(&results) > 1) {
        Value cause = rt_retain(values[1]);
        rt_discard(results);
        rt_error("%s", rt_hold(cause).as.string->bytes);
    }
    if (rt_is_truthy(rt_upvalues()[1])) rt_discard(close_file(file));
    return rt_no_results();
}

// The formats are arguments 2 and up.
static Owned line_iterator(Borrowed file, Arguments args, bool closes) {
    if (args.count - 1 > MAX_LINE_FORMATS) rt_argument_error(MAX_LINE_FORMATS + 2, "too many arguments");
    Userdata *request = rt_new_userdata(0, args.count > 1 ? args.count : 1);
    for (int i = 0; i < request->value_count; i++)
        request->values[i] = rt_retain(i == 0 ? file : args.items[i]);
    return rt_new_builtin(&next_line_info, (Value[2]){rt_hold(rt_userdata(request)), rt_bool(closes)});
}

RT_BUILTIN(file, lines) {
    check_open(args);
    return line_iterator(args.items[0], args, false);
}

RT_BUILTIN(io, lines) {
    if (rt_argument_is_nil(args, 1)) {
        Value input = rt->files->values[DEFAULT_INPUT];
        check_open((Arguments){&input, 1});
        return line_iterator(input, args, false);
    }
    Value file = open_or_raise(rt_check_string(args, 1)->bytes, "r");
    return rt_results(4, (Value[4]){rt_hold(line_iterator(file, args, true)), rt_nil(), rt_nil(), file}, 0,
                      NULL);
}

static const LibraryEntry functions[] = {
    RT_ENTRY(io, close),   RT_ENTRY(io, flush),  RT_ENTRY(io, input), RT_ENTRY(io, lines),
    RT_ENTRY(io, open),    RT_ENTRY(io, output), RT_ENTRY(io, popen), RT_ENTRY(io, read),
    RT_ENTRY(io, tmpfile), RT_ENTRY(io, type),   RT_ENTRY(io, write), {NULL, NULL},
};

static const LibraryEntry methods[] = {
    RT_ENTRY(file, close), RT_ENTRY(file, flush),   RT_ENTRY(file, lines), RT_ENTRY(file, read),
    RT_ENTRY(file, seek),  RT_ENTRY(file, setvbuf), RT_ENTRY(file, write), {NULL, NULL},
};

static const LibraryEntry metamethods[] = {
    RT_ENTRY(file, __gc),
    {"__close", &rt_builtin_file___gc},
    RT_ENTRY(file, __tostring),
    {NULL, NULL},
};

static Borrowed add_standard_file(Table *library, const char *name, FILE *standard) {
    Value file = new_file(ORIGIN_STANDARD);
    attach(file, standard);
    rt_set_named_field(library, name, rt_unhold());
    return file;
}

void rt_open_io(void) {
    Table *library = rt_open_library("io", functions), *metatable = rt_registry_table("FILE*");
    Table *index = rt_new_sized_table(8, 0);
    rt_set_named_field(metatable, "__index", rt_table(index));
    rt_set_functions(index, methods);
    rt_set_named_field(metatable, "__name", rt_c_text_value("FILE*"));
    rt_set_functions(metatable, metamethods);

    rt->files = rt_new_library_state("neap.files", sizeof(Files), FILES_VALUES);
    rt->files->dispose = rt_free_line;
    Value *values = rt->files->values;
    values[FILE_METATABLE] = rt_retain(rt_table(metatable));
    values[DEFAULT_INPUT] = rt_retain(add_standard_file(library, "stdin", stdin));
    values[DEFAULT_OUTPUT] = rt_retain(add_standard_file(library, "stdout", stdout));
    add_standard_file(library, "stderr", stderr);
}
