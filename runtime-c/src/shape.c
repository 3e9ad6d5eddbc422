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
    size_t count;
    size_t made[KEY_COMPUTED + 1];
    void **slab; // starts with a link to the one before
    size_t slab_used;
} ShapeTree;

static const uint8_t no_places[1] = {RT_NO_SLOT};
const Shape rt_dictionary_shape = {.signs = {&rt_dictionary_shape}, .places = (uint8_t *)no_places};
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

static void index_shape(Shape *shape) {
    Shape **bucket = rt_shape_bucket(shape->parent, shape->last_key);
    shape->next = *bucket;
    *bucket = shape;
}

static void grow_index(void) {
    Shape **old = rt->shape_buckets;
    size_t old_count = old == NULL ? 0 : rt->shape_mask + 1, count = old == NULL ? 1024 : 2 * old_count;
    rt->shape_buckets = rt_system_memory(count * sizeof(Shape *));
    rt->shape_mask = count - 1;
    for (size_t i = 0; i < old_count; i++) {
        for (Shape *shape = old[i], *next; shape != NULL; shape = next) {
            next = shape->next;
            index_shape(shape);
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
    memcpy(shape->signs, parent->signs, sizeof shape->signs);
    shape->signs[0] = shape;
    if (parent->count < RT_SIGNED_SLOTS) shape->signs[1 + parent->count] = key;
    shape->parent = parent;
    shape->count = parent->count + 1;
    shape->last_key = key;
    shape->after_index = key == rt->event_names[EVENT_INDEX] ? shape->count : parent->after_index;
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
    if (++tree->count > rt->shape_mask / 2) grow_index();
    index_shape(shape);
    return shape;
}

Shape *rt_shape_with(Shape *parent, String *key, KeyOrigin origin) {
    Shape *shape = rt_known_shape_with(parent, key);
    if (shape != NULL || parent->count == RT_MAX_SHAPE_KEYS) return shape;
    ShapeTree *tree = rt->shapes;
    if (origin != KEY_FROM_UNIT &&
        tree->made[origin] == (origin == KEY_FROM_SITE ? SHAPES_FOR_SITES : SHAPES_FOR_COMPUTED_KEYS))
        return NULL;
    tree->made[origin]++;
    return new_shape(tree, parent, key);
}

void rt_open_shapes(void) {
    rt->shapes = rt_system_memory(sizeof(ShapeTree));
    grow_index();
    rt->empty_shape = take_from_slab(rt->shapes, sizeof(Shape));
    rt->empty_shape->signs[0] = rt->empty_shape;
    rt->empty_shape->places = (uint8_t *)no_places;
}

void rt_close_shapes(void) {
    for (void **slab = rt->shapes->slab, **previous; slab != NULL; slab = previous) {
        previous = *slab;
        free(slab);
    }
    free(rt->shape_buckets);
    free(rt->shapes);
}
