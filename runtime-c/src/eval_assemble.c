// Turns the compiler's lists into a Prototype: one pass measures, and one fills a single block.
#include <string.h>

#include "eval.h"
#include "table_internal.h"

typedef struct Format {
    uint8_t operands[3]; // OperandKinds
    uint8_t site;        // a SiteKind
} Format;

#define OP_FORMAT(name, a, b, c, site) {{OPERAND_##a, OPERAND_##b, OPERAND_##c}, SITE_##site},
static const Format formats[] = {EVAL_OPS(OP_FORMAT)};

#define OP_NAME(name, a, b, c, site) #name "\0"
#define MODE_SHIFT 8
#define LINE_SHIFT 16

void rt_export_ops(Table *ops, Table *modes) {
    int64_t op = 0;
    for (const char *name = EVAL_OPS(OP_NAME); *name; name += strlen(name) + 1)
        rt_raw_set_name(ops, name, rt_int(op++));
    rt_raw_set_name(modes, "IF_TRUE", rt_int(MODE_IF_TRUE << MODE_SHIFT));
    rt_raw_set_name(modes, "RESULTS", rt_int(MODE_RESULTS << MODE_SHIFT));
    rt_raw_set_name(modes, "VARARGS", rt_int(MODE_VARARGS << MODE_SHIFT));
}

// How much of each part there is, or has been filled.
typedef struct Sizes {
    size_t registers, fields, methods, text;
} Sizes;

// Adds a name and the byte that ends it to the text, unless that is NULL. A NUL within it becomes
// a space.
RT_INLINE void add_name(char *text, Sizes *sizes, Borrowed name, char end) {
    size_t length = name.tag == TAG_STRING ? name.as.string->length : 0;
    if (text != NULL) {
        char *out = text + sizes->text;
        for (size_t i = 0; i < length; i++) {
            char byte = name.as.string->bytes[i];
            out[i] = byte == '\0' ? ' ' : byte;
        }
        out[length] = end;
    }
    sizes->text += length + 1;
}

// Adds an instruction's names, and returns their offset. The text starts with an empty list.
RT_INLINE uint32_t add_names(char *text, Sizes *sizes, const Value *words) {
    const Value *names = words + 4;
    size_t start = sizes->text, count = rt_is_truthy(names[1]) ? 2 : rt_is_truthy(names[0]);
    if (count == 0) return 0;
    if (names[0].tag == TAG_TABLE) {
        count = names[0].as.table->length;
        names = names[0].as.table->items;
    }
    for (size_t i = 0; i < count; i++) add_name(text, sizes, names[i], '\n');
    add_name(text, sizes, rt_nil(), '\0');
    return (uint32_t)start;
}

// One more than the last register that an instruction writes without naming it.
static int64_t reach(Op op, const Value *words) {
    int64_t a = words[1].as.integer, b = words[2].as.integer, c = words[3].as.integer;
    switch (op) {
    case OP_METHOD: return a + 2;
    case OP_CALL: return a + c;
    case OP_VARARG: return a + b;
    case OP_FOR_PREPARE: return b + 4;
    case OP_ITERATE: return b + 4 + (c < 2 ? 2 : c);
    default: return 0;
    }
}

static void need_registers(Sizes *sizes, int64_t count) {
    if (count > (int64_t)sizes->registers) sizes->registers = (size_t)count;
}

static Sizes measure(const Table *code, const Table *upvalue_names, int64_t parameter_count) {
    Sizes sizes = {.registers = (size_t)parameter_count, .text = 1};
    for (const Value *words = code->items, *end = words + code->length; words < end; words += EVAL_WORDS) {
        Op op = (uint8_t)words[0].as.integer;
        for (int i = 0; i < 3; i++) {
            OperandKind kind = formats[op].operands[i];
            if (kind == OPERAND_R) need_registers(&sizes, words[1 + i].as.integer + 1);
            sizes.fields += kind == OPERAND_F;
            sizes.methods += kind == OPERAND_M;
        }
        need_registers(&sizes, reach(op, words));
        add_names(NULL, &sizes, words);
    }
    for (uint32_t i = 0; i < upvalue_names->length; i++)
        add_name(NULL, &sizes, upvalue_names->items[i], '\0');
    return sizes;
}

RT_INLINE int32_t encode(Prototype *prototype, Sizes *filled, const Table *labels, OperandKind kind,
                         Value word) {
    switch (kind) {
    case OPERAND_R: return (int32_t)(word.as.integer * (int64_t)sizeof(Value));
    case OPERAND_L: return (int32_t)labels->items[word.as.integer - 1].as.integer;
    case OPERAND_F:
        prototype->fields[filled->fields] = (FieldCache){.key = word.as.string};
        return (int32_t)filled->fields++;
    case OPERAND_M:
        prototype->methods[filled->methods] = (MethodCache){.key = word.as.string};
        return (int32_t)filled->methods++;
    default: return (int32_t)word.as.integer;
    }
}

// A method cache that is in use is on a list, which must not outlive it.
static void dispose_prototype(void *bytes) {
    const Prototype *prototype = bytes;
    for (uint32_t i = 0; i < prototype->method_count; i++)
        if (prototype->methods[i].shape != NULL) rt_empty_method_caches();
}

static size_t owned_words(size_t registers) { return 1 + (registers + 31) / 32; }

static void own_every_register(uint32_t *owned, size_t registers) {
    *owned++ = (uint32_t)owned_words(registers) - 1;
    for (; registers >= 32; registers -= 32) *owned++ = UINT32_MAX;
    if (registers > 0) *owned = (1u << registers) - 1;
}

static void fill(Prototype *prototype, Sizes sizes, const Table *code, const Table *labels,
                 const Table *upvalue_names) {
    size_t count = code->length / EVAL_WORDS;
    prototype->fields = (FieldCache *)(prototype + 1);
    prototype->methods = (MethodCache *)(prototype->fields + sizes.fields);
    Instruction *instructions = (Instruction *)(prototype->methods + sizes.methods);
    Site *sites = (Site *)(instructions + count);
    uint32_t *owned = (uint32_t *)(sites + count);
    char *text = (char *)(owned + owned_words(sizes.registers));

    Sizes filled = {0};
    add_name(text, &filled, rt_nil(), '\0');
    for (size_t at = 0; at < count; at++) {
        const Value *words = code->items + at * EVAL_WORDS;
        int64_t head = words[0].as.integer;
        const Format *format = &formats[(uint8_t)head];
        int32_t operands[3];
        for (int i = 0; i < 3; i++)
            operands[i] = encode(prototype, &filled, labels, format->operands[i], words[1 + i]);
        instructions[at] = (Instruction){(uint8_t)head, (uint8_t)(head >> MODE_SHIFT), operands[0],
                                         operands[1], operands[2]};
        sites[at] = (Site){.line = (uint32_t)(head >> LINE_SHIFT),
                           .names = add_names(text, &filled, words),
                           .kind = format->site};
    }
    prototype->info.upvalue_names = text + filled.text;
    for (uint32_t i = 0; i < upvalue_names->length; i++)
        add_name(text, &filled, upvalue_names->items[i], '\0');
    own_every_register(owned, sizes.registers);
    prototype->functions[0] = &prototype->info;
    prototype->map = (CodeMap){.sites = sites,
                               .functions = prototype->functions,
                               .text = text,
                               .owned = owned,
                               .records_closure = true};
    prototype->code = instructions;
    prototype->method_count = (uint32_t)sizes.methods;
    prototype->register_count = (int32_t)sizes.registers;
}

// assemble(words, constants, labels, upvalue_names, line, last_line, parameter_count, is_vararg, chunk_name)
RT_BUILTIN(host, assemble) {
    const Table *code = rt_check_table(args, 1), *constants = rt_check_table(args, 2);
    const Table *labels = rt_check_table(args, 3), *upvalue_names = rt_check_table(args, 4);
    int32_t line = (int32_t)rt_check_integer(args, 5), last_line = (int32_t)rt_check_integer(args, 6);
    int64_t parameter_count = rt_check_integer(args, 7);
    Value chunk_name = rt_string(rt_check_string(args, 9));

    Sizes sizes = measure(code, upvalue_names, parameter_count);
    if (constants->length > INT32_MAX / sizeof(Value) - 2 || sizes.text > UINT32_MAX) rt_out_of_memory();
    size_t size = sizeof(Prototype) + sizes.fields * sizeof(FieldCache) +
                  sizes.methods * sizeof(MethodCache) +
                  code->length / EVAL_WORDS * (sizeof(Instruction) + sizeof(Site)) +
                  owned_words(sizes.registers) * sizeof(uint32_t) + sizes.text;
    Userdata *userdata = rt_new_userdata(size, (int)constants->length + 2);
    Value *values = userdata->values;
    *values++ = rt_retain(chunk_name);
    for (uint32_t i = constants->length; i > 0; i--) *values++ = rt_retain(constants->items[i - 1]);

    Prototype *prototype = userdata->bytes;
    prototype->constants = values + 1;
    prototype->info = (FunctionInfo){.code = rt_run_prototype,
                                     .source = chunk_name.as.string->bytes,
                                     .line = line,
                                     .last_line = line == 0 ? 0 : last_line,
                                     .kind = line == 0 ? FUNCTION_MAIN_CHUNK : FUNCTION_LUA,
                                     .capture_count = (uint8_t)upvalue_names->length,
                                     .parameter_count = (uint8_t)parameter_count,
                                     .is_vararg = rt_is_truthy(rt_argument(args, 8))};
    fill(prototype, sizes, code, labels, upvalue_names);
    userdata->dispose = dispose_prototype;
    Value result = rt_hold(rt_userdata(userdata));
    if (!rt_holds_prototype(&prototype->info))
        rt_raw_set(rt_registry_table("neap.prototypes"), result, result);
    return rt_unhold();
}
