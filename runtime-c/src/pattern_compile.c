// Turns the text of a pattern into steps.
#include "pattern.h"

#include <stdio.h>
#include <string.h>

#define BITS(low, high) ((UINT64_MAX >> (63 - (high) % 64)) & (UINT64_MAX << (low) % 64))
#define DIGITS BITS('0', '9')
#define LETTERS (BITS('A', 'Z') | BITS('a', 'z'))

// The classes of the C locale, by letter, as the words for bytes 0-63 and 64-127.
static const uint64_t classes[26][2] = {
    ['a' - 'a'] = {0, LETTERS},
    ['c' - 'a'] = {BITS(0, 31), BITS(127, 127)},
    ['d' - 'a'] = {DIGITS, 0},
    ['g' - 'a'] = {BITS('!', '?'), BITS('@', '~')},
    ['l' - 'a'] = {0, BITS('a', 'z')},
    ['p' - 'a'] = {BITS('!', '?') & ~DIGITS, BITS('@', '~') & ~LETTERS},
    ['s' - 'a'] = {BITS('\t', '\r') | BITS(' ', ' '), 0},
    ['u' - 'a'] = {0, BITS('A', 'Z')},
    ['w' - 'a'] = {DIGITS, LETTERS},
    ['x' - 'a'] = {DIGITS, BITS('A', 'F') | BITS('a', 'f')},
    ['z' - 'a'] = {BITS(0, 0), 0},
};

typedef struct Reader {
    const unsigned char *next, *stop;
    Pattern *pattern;
} Reader;

static void add_byte(ByteSet *set, unsigned byte) { set->words[byte >> 6] |= UINT64_C(1) << (byte & 63); }

static void add_all(ByteSet *set, const ByteSet *more) {
    for (int i = 0; i < 4; i++) set->words[i] |= more->words[i];
}

static void invert(ByteSet *set) {
    for (int i = 0; i < 4; i++) set->words[i] = ~set->words[i];
}

// Adds what "%" and then `byte` stands for.
static void add_escape(ByteSet *set, unsigned byte) {
    unsigned letter = (byte | 0x20) - 'a';
    if (letter >= 26 || (classes[letter][0] | classes[letter][1]) == 0) {
        add_byte(set, byte);
        return;
    }
    ByteSet members = {{classes[letter][0], classes[letter][1], 0, 0}};
    if (byte < 'a') invert(&members);
    add_all(set, &members);
}

static StepKind problem(Reader *reader, const char *message) {
    strcpy(reader->pattern->problem, message);
    return STEP_PROBLEM;
}

// Reads what follows a '['. The first member may be a ']'.
static StepKind read_brackets(Reader *reader, ByteSet *set, StepKind kind) {
    const unsigned char *member = reader->next;
    bool is_inverted = member < reader->stop && *member == '^';
    member += is_inverted;
    const unsigned char *close = member;
    while (close < reader->stop && (close == member || *close != ']')) close += *close == '%' ? 2 : 1;
    if (close >= reader->stop) return problem(reader, "malformed pattern (missing ']')");

    while (member < close) {
        if (*member == '%') {
            add_escape(set, member[1]);
            member += 2;
        } else if (member + 2 < close && member[1] == '-') {
            for (unsigned byte = member[0]; byte <= member[2]; byte++) add_byte(set, byte);
            member += 3;
        } else {
            add_byte(set, *member++);
        }
    }
    if (is_inverted) invert(set);
    reader->next = close + 1;
    return kind;
}

static bool accept(Reader *reader, unsigned char byte) {
    if (reader->next == reader->stop || *reader->next != byte) return false;
    reader->next++;
    return true;
}

static StepKind read_open(Reader *reader, Step *step) {
    Pattern *pattern = reader->pattern;
    if (pattern->capture_count == PATTERN_MAX_CAPTURES) return problem(reader, "too many captures");
    step->operand = (uint8_t)pattern->capture_count++;
    uint32_t *group = accept(reader, ')') ? &pattern->position_captures : &pattern->open_captures;
    *group |= UINT32_C(1) << step->operand;
    return STEP_OPEN;
}

static StepKind read_close(Reader *reader, Step *step) {
    uint32_t *open = &reader->pattern->open_captures;
    if (*open == 0) return problem(reader, "invalid pattern capture");
    while (*open >> step->operand > 1) step->operand++;
    *open &= ~(UINT32_C(1) << step->operand);
    return STEP_CLOSE;
}

// Reads what follows a '%'.
static StepKind read_escape(Reader *reader, Step *step) {
    if (reader->next == reader->stop) return problem(reader, "malformed pattern (ends with '%')");
    unsigned byte = *reader->next++;
    if (byte == 'b') {
        if (reader->stop - reader->next < 2)
            return problem(reader, "malformed pattern (missing arguments to '%b')");
        step->opener = *reader->next++;
        step->operand = *reader->next++;
        add_byte(&step->set, step->opener);
        return STEP_BALANCED;
    }
    if (byte == 'f') {
        if (!accept(reader, '[')) return problem(reader, "missing '[' after '%f' in pattern");
        return read_brackets(reader, &step->set, STEP_FRONTIER);
    }
    if (byte >= '0' && byte <= '9') {
        Pattern *pattern = reader->pattern;
        int index = (int)byte - '1';
        if (index < 0 || index >= pattern->capture_count || (pattern->open_captures >> index & 1)) {
            snprintf(pattern->problem, sizeof pattern->problem, "invalid capture index %%%c", byte);
            return STEP_PROBLEM;
        }
        step->operand = (uint8_t)index;
        return STEP_REPEAT;
    }
    add_escape(&step->set, byte);
    return STEP_ONE;
}

static StepKind read_item(Reader *reader, Step *step) {
    if (reader->next == reader->stop) return STEP_DONE;
    unsigned byte = *reader->next++;
    if (byte == '$' && reader->next == reader->stop) return STEP_AT_END;
    switch (byte) {
    case '(': return read_open(reader, step);
    case ')': return read_close(reader, step);
    case '%': return read_escape(reader, step);
    case '[': return read_brackets(reader, &step->set, STEP_ONE);
    case '.':
        invert(&step->set);
        step->is_full = true;
        return STEP_ONE;
    default: add_byte(&step->set, byte); return STEP_ONE;
    }
}

static StepKind read_step(Reader *reader, Step *step) {
    StepKind kind = read_item(reader, step);
    if (kind != STEP_ONE) return kind;
    if (accept(reader, '+')) return STEP_PLUS;
    if (accept(reader, '*')) return STEP_STAR;
    if (accept(reader, '?')) return STEP_OPTIONAL;
    return accept(reader, '-') ? STEP_LAZY : STEP_ONE;
}

static bool overlap(const ByteSet *a, const ByteSet *b) {
    uint64_t common = 0;
    for (int i = 0; i < 4; i++) common |= a->words[i] & b->words[i];
    return common != 0;
}

static int only_member(const ByteSet *set) {
    int member = -1;
    for (int i = 0; i < 4; i++) {
        uint64_t word = set->words[i];
        if (word == 0) continue;
        if (member >= 0 || (word & (word - 1)) != 0) return -1;
        for (member = i * 64; word > 1; word >>= 1) member++;
    }
    return member;
}

// Walks back from the last step, noting what each repetition can know about the rest.
static void look_ahead(Pattern *pattern, size_t count) {
    static const ByteSet any = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}}, end = {{1, 0, 0, 0}};
    ByteSet follow = any;
    bool shorter_is_useless = false; // the rest always matches, or only at the subject's end
    bool always_matches = false;
    while (count-- > 0) {
        Step *step = &pattern->steps[count];
        step->follow = follow;
        step->is_final = shorter_is_useless || !overlap(&follow, &step->set);
        switch ((StepKind)step->kind) {
        case STEP_OPEN:
        case STEP_CLOSE: break;
        case STEP_ONE:
        case STEP_PLUS:
        case STEP_BALANCED:
        case STEP_FRONTIER:
            follow = step->set;
            shorter_is_useless = always_matches = false;
            break;
        case STEP_STAR:
        case STEP_OPTIONAL:
        case STEP_LAZY:
            add_all(&follow, &step->set);
            shorter_is_useless = always_matches;
            break;
        case STEP_REPEAT:
        case STEP_AT_END:
        case STEP_PROBLEM:
        case STEP_DONE:
            follow = step->kind == STEP_AT_END ? end : any;
            always_matches = step->kind == STEP_DONE;
            shorter_is_useless = always_matches || step->kind == STEP_AT_END;
            break;
        }
    }
    pattern->first = follow;
    pattern->only_first = pattern->is_anchored ? -1 : only_member(&follow);
}

void rt_pattern_compile(Pattern *pattern, const char *text, size_t length, bool may_anchor) {
    Reader reader = {(const unsigned char *)text, (const unsigned char *)text + length, pattern};
    memset(pattern, 0, sizeof *pattern);
    pattern->is_anchored = may_anchor && accept(&reader, '^');
    size_t count = 0;
    StepKind kind;
    do {
        Step *step = memset(&pattern->steps[count++], 0, sizeof *step);
        kind = read_step(&reader, step);
        step->kind = (uint8_t)kind;
    } while (kind != STEP_DONE && kind != STEP_PROBLEM);
    look_ahead(pattern, count);
}
