// Shapes: which constant keys a table has, in which order.
//
// Shapes form a tree in which a child has one more key than its parent. They live until the
// state closes, so a cache may remember one without a count, and their number is bounded.
#ifndef NEAP_SHAPE_H
#define NEAP_SHAPE_H

#include "text.h"

#define RT_MAX_SHAPE_KEYS 128
#define RT_NO_SLOT 255
#define RT_SIGNED_SLOTS 11

struct Shape {
    // What a field cache knows it by: itself, then its first keys, then NULL. So one cache serves all
    // shapes that have its key in the same early slot, as a class and its subclasses do.
    const void *signs[1 + RT_SIGNED_SLOTS];
    // Both may be shared with descendants, whose keys lie beyond `count`.
    String **keys;
    uint8_t *places; // slots by hash, with linear probing; RT_NO_SLOT where empty
    uint32_t mask;
    uint8_t count;
    uint8_t events;      // bit i: Event i is among the keys
    uint8_t deepest;     // the greatest count among its descendants and itself
    bool is_extended;    // a child has added to `keys`
    uint8_t after_index; // one more than the slot of __index, or 0
    Shape *parent;
    const String *last_key;
    Shape *next; // in its bucket of the tree's index
};

// The shape of every table that keeps its entries in a Dictionary. It has no keys, and no field cache holds
// it.
extern const Shape rt_dictionary_shape;

// The slot of a key, which may be any string. It is below shape->count only if the key is there.
RT_INLINE uint32_t rt_shape_find(const Shape *shape, const String *key) {
    for (uint32_t place = key->hash;; place++) {
        uint32_t slot = shape->places[place & shape->mask];
        if (slot == RT_NO_SLOT || shape->keys[slot] == key) return slot;
    }
}

#endif
