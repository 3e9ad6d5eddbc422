// The tree of shapes.
#include <stdlib.h>
#include <string.h>

#include "heap_internal.h"
#include "table_internal.h"

// How many shapes running code may add. Tables that would need more become dictionaries.
#define SHAPES_FOR_SITES 32768
#define SHAPES_FOR_COMPUTED_KEYS 4096

// Shapes are never freed one by one, so they come from slabs.
#define SLAB_SIZE 16384

typedef struct ShapeTree {
    Shape **buckets; // by parent and last key
    size_t bucket_count, count;
    size_t made[KEY_COMPUTED + 1];
    void **slab; // starts with a link to the one before
    size_t slab_used;
} ShapeTree;

static const uint8_t no_places[1] = {RT_NO_SLOT};
const Shape rt_dictionary_shape = {.places = (uint8_t *)no_places};
const Shape rt_string_shape = {.places = (uint8_t *)no_places};

static void *take_from_slab(ShapeTree *tree, size_t size) {
    if (tree->slab == NULL || tree->slab_used + size > SLAB_SIZE) {
        void **slab = rt_system_memory(SLAB_SIZE);
        *slab = tree->slab;
        tree->slab = slab;
        tree->slab_used = sizeof *slab;
    }
    tree->slab_used += size;
    return (char *)tree->slab + tree->slab_used - size;
}

static Shape **bucket_of(const ShapeTree *tree, const Shape *parent, const String *key) {
    uint64_t hash = ((uintptr_t)parent * RT_HASH_MULTIPLIER >> 32) + key->hash;
    return &tree->buckets[hash & (tree->bucket_count - 1)];
}

static String *last_key(const Shape *shape) { return shape->keys[shape->count - 1]; }

static void index_shape(ShapeTree *tree, Shape *shape) {
    Shape **bucket = bucket_of(tree, shape->parent, last_key(shape));
    shape->next = *bucket;
    *bucket = shape;
}

static void grow_index(ShapeTree *tree) {
    Shape **old = tree->buckets;
    size_t old_count = tree->bucket_count;
    tree->bucket_count = old_count == 0 ? 256 : 2 * old_count;
    tree->buckets = rt_system_memory(tree->bucket_count * sizeof(Shape *));
    for (size_t i = 0; i < old_count; i++) {
        for (Shape *shape = old[i], *next; shape != NULL; shape = next) {
            next = shape->next;
            index_shape(tree, shape);
        }
    }
    free(old);
}

static void place_key(Shape *shape, uint8_t slot, String *key) {
    uint32_t place = key->hash;
    while (shape->places[place & shape->mask] != RT_NO_SLOT) place++;
    shape->places[place & shape->mask] = slot;
    shape->keys[slot] = key;
}

// There are this many places for each key that fits, so that most searches end at the first.
#define PLACES_PER_KEY 8

static Shape *new_shape(ShapeTree *tree, Shape *parent, String *key) {
    Shape *shape = take_from_slab(tree, sizeof(Shape));
    shape->parent = parent;
    shape->count = parent->count + 1;
    shape->events = parent->events | rt_event_bit_of(key);
    if (!parent->is_extended && shape->count <= (parent->mask + 1) / PLACES_PER_KEY) {
        parent->is_extended = true;
        shape->keys = parent->keys;
        shape->places = parent->places;
        shape->mask = parent->mask;
    } else {
        size_t room = rt_power_of_two_from(4, shape->count);
        shape->keys = take_from_slab(tree, room * sizeof(String *));
        shape->places =
            memset(take_from_slab(tree, room * PLACES_PER_KEY), RT_NO_SLOT, room * PLACES_PER_KEY);
        shape->mask = (uint32_t)room * PLACES_PER_KEY - 1;
        for (uint8_t slot = 0; slot < parent->count; slot++) place_key(shape, slot, parent->keys[slot]);
    }
    place_key(shape, parent->count, key);
    for (Shape *above = shape; above != NULL && above->deepest < shape->count; above = above->parent)
        above->deepest = shape->count;
    if (++tree->count > tree->bucket_count) grow_index(tree);
    index_shape(tree, shape);
    return shape;
}

Shape *rt_shape_with(Shape *parent, String *key, KeyOrigin origin) {
    Shape *shape = parent->latest_child;
    if (shape != NULL && last_key(shape) == key) return shape;
    ShapeTree *tree = rt->shapes;
    shape = *bucket_of(tree, parent, key);
    while (shape != NULL && (shape->parent != parent || last_key(shape) != key)) shape = shape->next;
    if (shape == NULL) {
        if (parent->count == RT_MAX_SHAPE_KEYS) return NULL;
        if (origin != KEY_FROM_UNIT &&
            tree->made[origin] == (origin == KEY_FROM_SITE ? SHAPES_FOR_SITES : SHAPES_FOR_COMPUTED_KEYS))
            return NULL;
        tree->made[origin]++;
        shape = new_shape(tree, parent, key);
    }
    parent->latest_child = shape;
    return shape;
}

void rt_open_shapes(void) {
    rt->shapes = rt_system_memory(sizeof(ShapeTree));
    grow_index(rt->shapes);
    rt->empty_shape = take_from_slab(rt->shapes, sizeof(Shape));
    rt->empty_shape->places = (uint8_t *)no_places;
}

void rt_close_shapes(void) {
    for (void **slab = rt->shapes->slab, **previous; slab != NULL; slab = previous) {
        previous = *slab;
        free(slab);
    }
    free(rt->shapes->buckets);
    free(rt->shapes);
}
