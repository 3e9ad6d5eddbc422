// Making, interning, comparing and freeing strings.
#include "text.h"

#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "heap_internal.h"

#define FIRST_SET_SIZE 1024

static size_t string_size(size_t length) { return offsetof(String, bytes) + length + 1; }

RT_INLINE uint64_t read8(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

RT_INLINE uint64_t read4(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

RT_INLINE uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ (hash >> 32);
}

// Never 0. The seed is an address, so that it differs between runs; nothing visible depends on it.
RT_INLINE uint32_t hash_bytes(const char *bytes, size_t length) {
    uint64_t hash = (uintptr_t)rt->heap + (length << 56), last = 0;
    if (length >= 8) {
        for (size_t i = 0; i + 8 < length; i += 8) hash = mix(hash, read8(bytes + i));
        last = read8(bytes + length - 8);
    } else if (length >= 4) {
        last = read4(bytes) | read4(bytes + length - 4) << 32;
    } else if (length > 0) {
        last = (uint64_t)(uint8_t)bytes[0] | (uint64_t)(uint8_t)bytes[length / 2] << 8 |
               (uint64_t)(uint8_t)bytes[length - 1] << 16;
    }
    return (uint32_t)((mix(hash, last) * 0xd6e8feb86659fd93u) >> 32) | 0x80000000u;
}

// Faster than memcmp for the lengths of most short strings.
RT_INLINE bool same_bytes(const char *a, const char *b, size_t length) {
    if (length >= 8) {
        for (size_t i = 0; i + 8 < length; i += 8)
            if (read8(a + i) != read8(b + i)) return false;
        return read8(a + length - 8) == read8(b + length - 8);
    }
    if (length >= 4) return read4(a) == read4(b) && read4(a + length - 4) == read4(b + length - 4);
    return length == 0 || (a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1]);
}

static size_t set_bytes(size_t size) { return size * (sizeof(String *) + sizeof(uint32_t)); }

static bool resize_set(size_t size) {
    StringSet old = rt->strings;
    String **strings = size > 0x80000000u ? NULL : rt_try_allocate(set_bytes(size));
    if (strings == NULL) return false;
    uint32_t *hashes = memset(strings + size, 0, size * sizeof(uint32_t)), mask = (uint32_t)size - 1;
    for (size_t i = 0; old.strings != NULL && i <= old.mask; i++) {
        if (old.hashes[i] == 0) continue;
        uint32_t place = old.hashes[i] & mask;
        while (hashes[place] != 0) place = (place + 1) & mask;
        hashes[place] = old.hashes[i];
        strings[place] = old.strings[i];
    }
    rt_free(old.strings, set_bytes((size_t)old.mask + 1));
    rt->strings = (StringSet){hashes, strings, mask, old.count};
    return true;
}

// A set that cannot grow still has room for what is made before the safepoint raises.
static RT_NOINLINE void grow_set(void) {
    size_t size = (size_t)rt->strings.mask + 1;
    if (resize_set(2 * size)) return;
    rt->memory_ran_out = true;
    rt_request_safepoint();
    if (rt->strings.count >= size - size / 16) rt_draw_on_reserve();
}

void rt_shrink_strings(void) {
    size_t size = (size_t)rt->strings.mask + 1, fitting = size;
    while (fitting > FIRST_SET_SIZE && rt->strings.count < fitting / 8) fitting /= 2;
    if (fitting < size) resize_set(fitting);
}

RT_INLINE OwnedString intern(const char *bytes, size_t length) {
    StringSet *set = &rt->strings;
    uint32_t hash = hash_bytes(bytes, length), place = hash & set->mask;
    for (; set->hashes[place] != 0; place = (place + 1) & set->mask) {
        if (set->hashes[place] != hash) continue;
        String *string = set->strings[place];
        if (string->length == length && same_bytes(string->bytes, bytes, length)) {
            rt_retain_object(string);
            return string;
        }
    }
    String *string = rt_new_object(KIND_STRING, string_size(length), 0);
    string->length = length;
    string->hash = hash;
    rt_copy_bytes(string->bytes, bytes, length);
    string->bytes[length] = '\0';
    set->hashes[place] = hash;
    set->strings[place] = string;
    if (RT_UNLIKELY(++set->count > set->mask / 8 * 5)) grow_set();
    return string;
}

// Closes the gap by moving later strings back, so that the set needs no tombstones.
RT_INLINE void forget(const String *string) {
    uint32_t *hashes = rt->strings.hashes, mask = rt->strings.mask, hash = string->hash, gap = hash & mask;
    String **strings = rt->strings.strings;
    while (hashes[gap] != hash || strings[gap] != string) gap = (gap + 1) & mask;
    for (uint32_t place = (gap + 1) & mask; hashes[place] != 0; place = (place + 1) & mask) {
        if (((place - hashes[place]) & mask) < ((place - gap) & mask)) continue;
        hashes[gap] = hashes[place];
        strings[gap] = strings[place];
        gap = place;
    }
    hashes[gap] = 0;
    rt->strings.count--;
}

void rt_free_string(String *string) {
    if (rt_is_short(string) || (string->header.extra & STRING_CONSTANT)) forget(string);
    unsigned size_class = string->header.size_class;
    if (size_class == 0) {
        rt_free_large_object(&string->header);
        return;
    }
    RT_TALLY(freed);
    rt_give_block(string, size_class, (size_t)(size_class - RT_LAST_CLASS) * RT_GRAIN);
}

OwnedString rt_new_short_string(const char *bytes, size_t length) {
    if (length != 1) return intern(bytes, length);
    String *character = rt_character((unsigned char)bytes[0]);
    rt_retain_object(character);
    return character;
}

static String *set_length(String *string, size_t length) {
    if (string == NULL) return NULL;
    string->length = length;
    string->hash = 0;
    string->bytes[length] = '\0';
    return string;
}

OwnedString rt_try_new_long_string(size_t length) {
    if (length > RT_MAX_STRING) return NULL;
    return set_length((String *)rt_try_new_object(KIND_STRING, string_size(length)), length);
}

OwnedString rt_new_long_string(size_t length) {
    String *string = rt_try_new_long_string(length);
    if (string == NULL) rt_out_of_memory();
    return string;
}

OwnedString rt_try_new_string(const char *bytes, size_t length) {
    if (length <= RT_MAX_SHORT_STRING) return rt_new_short_string(bytes, length);
    String *string = rt_try_new_long_string(length);
    if (string != NULL) memcpy(string->bytes, bytes, length);
    return string;
}

OwnedString rt_new_string(const char *bytes, size_t length) {
    if (RT_LIKELY(length <= RT_MAX_SHORT_STRING)) return rt_new_short_string(bytes, length);
    String *string = rt_new_long_string(length);
    memcpy(string->bytes, bytes, length);
    return string;
}

OwnedString rt_new_c_string(const char *text) { return rt_new_string(text, strlen(text)); }

OwnedString rt_try_resize_string(String *string, size_t length) {
    if (length > RT_MAX_STRING) return NULL;
    Object *object = &string->header;
    size_t size = string_size(length);
    size_t room = object->size_class != 0 ? rt_class_size(object->size_class) : rt_large_of(object)->size;
    if (size <= room && size >= room / 2) return set_length(string, length);
    // Spare room would be wasted on the many strings that are appended to only once.
    if (size > room && (object->extra & STRING_RESIZED)) size += size / 2;
    Object *moved;
    if (object->size_class == 0) {
        moved = rt_try_resize_large_object(object, size);
    } else if ((moved = rt_try_new_object(KIND_STRING, size)) != NULL) {
        memcpy(((String *)moved)->bytes, string->bytes, length < string->length ? length : string->length);
        rt_release_object(string);
    }
    if (moved != NULL) moved->extra = STRING_RESIZED;
    return set_length((String *)moved, length);
}

// Long constants are interned too, though only here, so that equal literals are one object.
String *rt_constant_bytes(const char *bytes, size_t length) {
    String *string = intern(bytes, length);
    if (string->header.extra & STRING_CONSTANT) string->header.count--;
    string->header.extra |= STRING_CONSTANT;
    return string;
}

String *rt_constant(const char *text) { return rt_constant_bytes(text, strlen(text)); }

uint32_t rt_string_hash(String *string) {
    if (string->hash == 0) string->hash = hash_bytes(string->bytes, string->length);
    return string->hash;
}

bool rt_long_strings_equal(const String *a, const String *b) {
    return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

bool rt_string_lt(String *a, String *b) {
    // The NUL of an empty string sorts first, as the string should.
    if (a->bytes[0] != b->bytes[0]) return (uint8_t)a->bytes[0] < (uint8_t)b->bytes[0];
    int order = memcmp(a->bytes, b->bytes, a->length < b->length ? a->length : b->length);
    return order != 0 ? order < 0 : a->length < b->length;
}

bool rt_string_le(String *a, String *b) { return !rt_string_lt(b, a); }

void rt_open_strings(void) {
    while (!resize_set(FIRST_SET_SIZE)) rt_draw_on_reserve();
    rt->empty_string = rt_constant("");
    for (int byte = 0; byte < 256; byte++) rt->characters[byte] = intern(&(char){(char)byte}, 1);
}

void rt_close_strings(void) {
    for (int byte = 0; byte < 256; byte++) rt_release_object(rt->characters[byte]);
    // Freeing a string moves others in the set, so the constants are first gathered.
    size_t count = 0;
    String **constants = rt_system_memory(rt->strings.count * sizeof(String *));
    for (size_t i = 0; i <= rt->strings.mask; i++)
        if (rt->strings.hashes[i] != 0 && (rt->strings.strings[i]->header.extra & STRING_CONSTANT))
            constants[count++] = rt->strings.strings[i];
    while (count > 0) rt_release_object(constants[--count]);
    free(constants);
    rt_free(rt->strings.strings, set_bytes((size_t)rt->strings.mask + 1));
}
