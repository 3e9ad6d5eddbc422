// `load`.
#include "buffer.h"
#include "libraries.h"
#include "package.h"

#define BINARY_MARK '\33'
#define LOAD_PREFIX RT_OWN_PREFIX "load"

// Joins what a reader function gives.
static Results read_pieces(void *reader) {
    Buffer buffer;
    rt_buffer_init(&buffer);
    for (HoldMark mark = rt_hold_mark();; rt_drop_to(mark)) {
        Value piece = rt_hold(rt_first(rt_call(*(Value *)reader, 0, NULL)));
        if (rt_is_number(piece)) piece = rt_hold(rt_string(rt_number_to_string(piece)));
        if (piece.tag != TAG_STRING && piece.tag != TAG_NIL) rt_error("reader function must return a string");
        if (piece.tag == TAG_NIL || piece.as.string->length == 0) return rt_string(rt_buffer_finish(&buffer));
        rt_buffer_add(&buffer, piece.as.string->bytes, piece.as.string->length);
    }
}

// The chunk that was compiled ahead of time from this text and name, or NULL. Its module is
// named "neap:load<number>:<text>".
static const FunctionInfo *constant_chunk(const String *source, const String *name) {
    const BundledModule *module = rt->program->modules;
    for (size_t left = rt->program->module_count; left > 0; left--, module++) {
        if (strncmp(module->name, LOAD_PREFIX, strlen(LOAD_PREFIX)) != 0) continue;
        const char *text = strchr(module->name + strlen(LOAD_PREFIX), ':');
        if (text && strcmp(++text, source->bytes) == 0 && strlen(text) == source->length &&
            strcmp(module->chunk->source, name->bytes) == 0)
            return module->chunk;
    }
    return NULL;
}

// Gives a closure or a message.
static Owned load_text(String *source, String *name, const char *mode, bool has_environment) {
    bool is_binary = source->bytes[0] == BINARY_MARK;
    if (!strchr(mode, is_binary ? 'b' : 't'))
        return rt_string(
            rt_format("attempt to load a %s chunk (mode is '%s')", is_binary ? "binary" : "text", mode));
    if (is_binary) {
        const char *shown = name->bytes + (name->bytes[0] == '@' || name->bytes[0] == '=');
        return rt_string(rt_format("%s: bad binary format (precompiled chunks are not supported)",
                                   *shown == BINARY_MARK ? "binary string" : shown));
    }
    const FunctionInfo *compiled = has_environment ? NULL : constant_chunk(source, name);
    if (compiled) return rt_new_chunk(compiled);
    if (!rt->evaluator)
        rt_error("cannot load code at run time: this program was built without the evaluator (--no-eval)");
    return rt->evaluator->compile(source, name);
}

RT_BUILTIN(base, load) {
    Value source = rt_argument(args, 1);
    const char *mode = rt_optional_text(args, 3, "bt");
    String *name = rt_optional_string(args, 2);
    if (source.tag == TAG_STRING || rt_is_number(source)) {
        source = rt_string(rt_check_string(args, 1));
        if (!name) name = source.as.string;
    } else {
        Value reader = rt_check_function(args, 1);
        if (rt_protect(read_pieces, &reader, rt_nil(), &source) != STATUS_OK)
            return rt_results2(rt_nil(), source);
        rt_hold(source);
        if (!name) name = rt_constant("=(load)");
    }
    Value chunk = load_text(source.as.string, name, mode, args.count >= 4);
    if (!rt_is_function(chunk)) return rt_results2(rt_nil(), chunk);
    if (args.count >= 4)
        rt_replace(&rt_captures(chunk.as.closure)[0].as.cell->value, rt_retain(args.items[3]));
    return chunk;
}
