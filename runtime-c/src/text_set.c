// The set of interned strings, and the hash of a string.
//
// A bucket is one cache line: seven strings, and a word with a byte of each one's hash, which are
// compared all at once. The word's last byte counts the strings that found the bucket full and went
// on to the next, so removal leaves no tombstone. The idea is that of Bronson and Shi's F14 tables.
#include <string.h>

#include "heap_internal.h"
#include "text.h"

#define CACHE_LINE 64
#define PLACES 7
#define USUAL_LOAD 4 // strings to a bucket before the set grows
#define FIRST_BUCKETS 256

#define EACH_TAG ((uint64_t)0x0001010101010101)
#define TAKEN (EACH_TAG << 7) // the bit that every tag has
#define ONE_PASSER ((uint64_t)1 << 56)
#define MOST_PASSERS (255 * ONE_PASSER) // from where they are no longer counted

typedef struct StringBucket {
    uint64_t tags;
    String *strings[PLACES];
} StringBucket;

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

// Two words that hold all of up to 16 bytes. Lengths vary too much for branches on them to be predicted, so
// it has few.
typedef struct Words {
    uint64_t head, tail;
} Words;

RT_INLINE Words read_words(const char *bytes, size_t length) {
    if (RT_OFTEN(length >= 4)) {
        size_t inner = length / 8 * 4, last = length - 4;
        return (Words){read4(bytes) | read4(bytes + inner) << 32,
                       read4(bytes + last - inner) | read4(bytes + last) << 32};
    }
    if (length == 0) return (Words){0, 0};
    const uint8_t *few = (const uint8_t *)bytes;
    return (Words){few[0] | (uint64_t)few[length / 2] << 8, few[length - 1]};
}

// Folds the two halves of a product together, as Wang Yi's wyhash does.
RT_INLINE uint64_t mix(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
    unsigned __int128 product = (unsigned __int128)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    return a * b ^
           ((a >> 32) * (b >> 32) + ((a >> 32) * (uint32_t)b >> 32) + ((b >> 32) * (uint32_t)a >> 32));
#endif
}

// Its top bit is set. The seed is an address, so that it differs between runs; nothing visible depends on it.
RT_INLINE uint32_t hash_bytes(const char *bytes, size_t length) {
    uint64_t seed = (uintptr_t)rt->heap * 0x9e3779b97f4a7c15u, hash = (seed + length) * 0xd6e8feb86659fd93u;
    Words last;
    if (RT_OFTEN(length <= 16)) {
        last = read_words(bytes, length);
    } else {
        for (size_t i = 0; i + 16 < length; i += 16)
            hash = mix(read8(bytes + i) ^ seed, read8(bytes + i + 8) ^ hash);
        last = (Words){read8(bytes + length - 16), read8(bytes + length - 8)};
    }
    hash = mix(last.head ^ seed, last.tail ^ hash);
    return (uint32_t)(hash ^ hash >> 32) | 0x80000000u;
}

uint32_t rt_string_hash(String *string) {
    if (string->hash == 0) string->hash = hash_bytes(string->bytes, string->length);
    return string->hash;
}

// Faster than memcmp for the lengths of most short strings.
RT_INLINE bool same_bytes(const char *a, const char *b, size_t length) {
    if (RT_OFTEN(length <= 16)) {
        Words first = read_words(a, length), second = read_words(b, length);
        return ((first.head ^ second.head) | (first.tail ^ second.tail)) == 0;
    }
    for (size_t i = 0; i + 8 < length; i += 8)
        if (read8(a + i) != read8(b + i)) return false;
    return read8(a + length - 8) == read8(b + length - 8);
}

// A set of places has the TAKEN bit of each. This one may have a few too many.
RT_INLINE uint64_t places_like(const StringBucket *bucket, uint32_t hash) {
    uint64_t differences = bucket->tags ^ (hash >> 24) * EACH_TAG;
    return (differences - EACH_TAG) & ~differences & bucket->tags & TAKEN;
}

RT_INLINE unsigned first_place(uint64_t places) {
#if defined(__GNUC__) && !defined(__TINYC__)
    return (unsigned)__builtin_ctzll(places) / 8;
#else
    return (unsigned)(((places & (0 - places)) >> 7) * 0x0001020304050607u >> 56);
#endif
}

RT_INLINE void insert(StringSet *set, String *string, uint32_t hash) {
    for (uint32_t index = hash;; index++) {
        StringBucket *bucket = &set->buckets[index & set->mask];
        uint64_t empty = ~bucket->tags & TAKEN;
        if (RT_LIKELY(empty != 0)) {
            unsigned place = first_place(empty);
            bucket->tags |= (uint64_t)(hash >> 24) << 8 * place;
            bucket->strings[place] = string;
            return;
        }
        if (bucket->tags < MOST_PASSERS) bucket->tags += ONE_PASSER;
    }
}

RT_INLINE void forget(const String *string) {
    rt->strings.count--;
    for (uint32_t index = string->hash;; index++) {
        StringBucket *bucket = &rt->strings.buckets[index & rt->strings.mask];
        for (uint64_t places = places_like(bucket, string->hash); places != 0; places &= places - 1) {
            unsigned place = first_place(places);
            if (RT_UNLIKELY(bucket->strings[place] != string)) continue;
            bucket->tags &= ~((uint64_t)0xff << 8 * place);
            return;
        }
        if (bucket->tags < MOST_PASSERS) bucket->tags -= ONE_PASSER;
    }
}

static size_t block_size(size_t bucket_count) { return bucket_count * sizeof(StringBucket) + CACHE_LINE; }

static bool resize(size_t bucket_count) {
    char *block = bucket_count > UINT32_MAX / 8 ? NULL : rt_try_allocate(block_size(bucket_count));
    if (block == NULL) return false;
    StringSet old = rt->strings;
    StringBucket *buckets = (StringBucket *)(block + (0 - (uintptr_t)block) % CACHE_LINE);
    StringSet set = {buckets, block, (uint32_t)bucket_count - 1, old.count};
    for (size_t i = 0; i < bucket_count; i++) buckets[i].tags = 0;
    for (size_t i = 0; old.buckets != NULL && i <= old.mask; i++) {
        for (uint64_t places = old.buckets[i].tags & TAKEN; places != 0; places &= places - 1) {
            String *string = old.buckets[i].strings[first_place(places)];
            insert(&set, string, string->hash);
        }
    }
    rt_free(old.block, block_size((size_t)old.mask + 1));
    rt->strings = set;
    return true;
}

// A set that cannot grow still has room for what is made before the safepoint raises.
static RT_NOINLINE void grow(void) {
    size_t bucket_count = (size_t)rt->strings.mask + 1;
    if (resize(2 * bucket_count)) return;
    rt->memory_ran_out = true;
    rt_request_safepoint();
    if (rt->strings.count >= bucket_count * (PLACES - 1)) rt_draw_on_reserve();
}

void rt_shrink_strings(void) {
    size_t bucket_count = (size_t)rt->strings.mask + 1, fitting = bucket_count;
    while (fitting > FIRST_BUCKETS && rt->strings.count < fitting / 2) fitting /= 2;
    if (fitting < bucket_count) resize(fitting);
}

static RT_NOINLINE OwnedString add_string(const char *bytes, size_t length, uint32_t hash) {
    String *string = rt_new_object(KIND_STRING, rt_string_size(length), 0);
    string->length = length;
    string->hash = hash;
    rt_copy_bytes(string->bytes, bytes, length);
    string->bytes[length] = '\0';
    insert(&rt->strings, string, hash);
    if (RT_UNLIKELY(++rt->strings.count / USUAL_LOAD > rt->strings.mask)) grow();
    return string;
}

OwnedString rt_intern(const char *bytes, size_t length) {
    uint32_t hash = hash_bytes(bytes, length);
    for (uint32_t index = hash;; index++) {
        const StringBucket *bucket = &rt->strings.buckets[index & rt->strings.mask];
        for (uint64_t places = places_like(bucket, hash); places != 0; places &= places - 1) {
            String *string = bucket->strings[first_place(places)];
            if (RT_LIKELY(string->length == length && same_bytes(string->bytes, bytes, length))) {
                rt_retain_object(string);
                return string;
            }
        }
        if (RT_LIKELY(bucket->tags < ONE_PASSER) || index - hash == rt->strings.mask)
            return add_string(bytes, length, hash);
    }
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

void rt_open_strings(void) {
    while (!resize(FIRST_BUCKETS)) rt_draw_on_reserve();
    rt->empty_string = rt_constant("");
    for (int byte = 0; byte < 256; byte++) rt->characters[byte] = rt_intern(&(char){(char)byte}, 1);
}

// Only a checked build has to account for each string.
void rt_close_strings(void) {
#ifdef RT_CHECKED
    for (int byte = 0; byte < 256; byte++) rt_release_object(rt->characters[byte]);
    for (size_t i = 0; i <= rt->strings.mask; i++) {
        const StringBucket *bucket = &rt->strings.buckets[i];
        for (uint64_t places = bucket->tags & TAKEN; places != 0; places &= places - 1) {
            String *string = bucket->strings[first_place(places)];
            if (string->header.extra & STRING_CONSTANT) rt_release_object(string);
        }
    }
#endif
    rt_free(rt->strings.block, block_size((size_t)rt->strings.mask + 1));
}
