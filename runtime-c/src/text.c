// Making and comparing strings.
#include "text.h"

#include <string.h>

#include "error.h"
#include "heap_internal.h"

OwnedString rt_new_short_string(const char *bytes, size_t length) {
    if (length != 1) return rt_intern(bytes, length);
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
    return set_length((String *)rt_try_new_object(KIND_STRING, rt_string_size(length)), length);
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
    RT_ASSERT(string->header.count == 1 && !rt_is_short(string));
    if (length > RT_MAX_STRING) return NULL;
    Object *object = &string->header;
    size_t size = rt_string_size(length);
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
    String *string = rt_intern(bytes, length);
    if (string->header.extra & STRING_CONSTANT) string->header.count--;
    string->header.extra |= STRING_CONSTANT;
    return string;
}

String *rt_constant(const char *text) { return rt_constant_bytes(text, strlen(text)); }

bool rt_long_strings_equal(const String *a, const String *b) {
    return a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0;
}

bool rt_string_lt(String *a, String *b) {
    // The NUL of an empty string sorts first, as the string should.
    if (a->bytes[0] != b->bytes[0]) return (uint8_t)a->bytes[0] < (uint8_t)b->bytes[0];
    if (a == b) return false;
    int order = memcmp(a->bytes, b->bytes, a->length < b->length ? a->length : b->length);
    return order != 0 ? order < 0 : a->length < b->length;
}

bool rt_string_le(String *a, String *b) { return !rt_string_lt(b, a); }
