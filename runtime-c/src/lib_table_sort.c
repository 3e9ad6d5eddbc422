// table.sort: the quicksort of docs/determinism.md where a program can see the
// comparisons, and a merge sort on integer keys where it cannot.
#include "lib_table.h"

// An item whose order is that of `key`, and among equal keys that of the string, if it is one.
typedef struct Keyed {
    Payload item;
    uint64_t key;
} Keyed;

#define TOP_BIT (UINT64_C(1) << 63)
#define SHORT_RUN 8

RT_INLINE bool precedes(const Keyed *a, const Keyed *b, bool are_strings) {
    if (are_strings && a->key == b->key) return rt_string_lt(a->item.string, b->item.string);
    return a->key < b->key;
}

// `spare` has room for half of the items.
static void merge_sort(Keyed *items, size_t count, Keyed *spare, bool are_strings) {
    if (count <= SHORT_RUN) {
        for (size_t i = 1, j; i < count; i++) {
            Keyed item = items[i];
            for (j = i; j > 0 && precedes(&item, &items[j - 1], are_strings); j--) items[j] = items[j - 1];
            items[j] = item;
        }
        return;
    }
    size_t half = count / 2;
    Keyed *left = spare, *left_end = spare + half, *right = items + half, *right_end = items + count;
    merge_sort(items, half, spare, are_strings);
    merge_sort(right, count - half, spare, are_strings);
    if (!precedes(right, right - 1, are_strings)) return;
    memcpy(left, items, half * sizeof(Keyed));
    while (left < left_end && right < right_end) {
        bool takes_right = precedes(right, left, are_strings); // no branch: it could not be predicted
        *items++ = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(items, left, (size_t)(left_end - left) * sizeof(Keyed));
}

static uint64_t key_of(Borrowed item) {
    uint64_t key = (uint64_t)item.as.integer;
    if (item.tag == TAG_INT) return key ^ TOP_BIT;
    if (item.tag == TAG_FLOAT) return key & TOP_BIT ? ~key : key ^ TOP_BIT;
    const String *text = item.as.string;
    for (size_t i = 0; i < sizeof key; i++)
        key = key << 8 | (i < text->length ? (unsigned char)text->bytes[i] : 0);
    return key;
}

// Sorts the list by `<` if that is a total order in which equal items are alike.
static bool try_sort_by_keys(Value *items, size_t count) {
    uint64_t tag = items[0].tag;
    if (tag != TAG_INT && tag != TAG_FLOAT && tag != TAG_STRING) return false;
    for (size_t i = 0; i < count; i++) {
        if (items[i].tag != tag) return false;
        if (tag == TAG_FLOAT &&
            (items[i].as.number != items[i].as.number || items[i].as.integer == INT64_MIN))
            return false;
    }
    size_t size = (count + count / 2) * sizeof(Keyed);
    Keyed *keyed = rt_try_allocate(size);
    if (!keyed) return false;
    for (size_t i = 0; i < count; i++) keyed[i] = (Keyed){items[i].as, key_of(items[i])};
    merge_sort(keyed, count, keyed + count, tag == TAG_STRING);
    for (size_t i = 0; i < count; i++) items[i].as = keyed[i].item;
    rt_free(keyed, size);
    return true;
}

// The order function may change the list, so the items in hand are owned by three held slots.
typedef enum { HAND_LEFT, HAND_RIGHT, HAND_PIVOT, HAND_COUNT } Hand;

typedef struct Sort {
    Value list, order;
    HoldMark hands;
} Sort;

RT_INLINE Borrowed pick_up(const Sort *sort, Hand hand, int64_t index) {
    Value item = rt_list_get(sort->list, index);
    rt_replace(rt_held(sort->hands + hand), item);
    return item;
}

static void put_down(const Sort *sort, int64_t index, Borrowed item, int64_t other_index, Borrowed other) {
    rt_list_set(sort->list, index, item);
    rt_list_set(sort->list, other_index, other);
}

RT_INLINE bool is_less(const Sort *sort, Borrowed a, Borrowed b) {
    if (sort->order.tag == TAG_NIL) return rt_lt(a, b);
    Value pair[2];
    rt_put(&pair[0], a);
    rt_put(&pair[1], b);
    Value answer = rt_first(rt_call(sort->order, 2, pair));
    rt_release(answer);
    return rt_is_truthy(answer);
}

// Swaps two items if the later is less. Returns whether it did.
static bool order_pair(const Sort *sort, int64_t earlier, int64_t later) {
    Value left = pick_up(sort, HAND_LEFT, earlier), right = pick_up(sort, HAND_RIGHT, later);
    if (!is_less(sort, right, left)) return false;
    put_down(sort, earlier, right, later, left);
    return true;
}

// Splits the items between `low` and `high` around the one at `middle`, and returns where that ends up.
static int64_t split(const Sort *sort, int64_t low, int64_t middle, int64_t high) {
    Value pivot = pick_up(sort, HAND_PIVOT, middle);
    put_down(sort, middle, pick_up(sort, HAND_LEFT, high - 1), high - 1, pivot);
    for (int64_t up = low, down = high - 1;;) {
        Value left, right;
        while (is_less(sort, left = pick_up(sort, HAND_LEFT, ++up), pivot))
            if (up == high - 1) rt_error("invalid order function for sorting");
        while (is_less(sort, pivot, right = pick_up(sort, HAND_RIGHT, --down)))
            if (down < up) rt_error("invalid order function for sorting");
        if (down < up) {
            put_down(sort, high - 1, left, up, pivot);
            return up;
        }
        put_down(sort, up, right, down, left);
    }
}

static void quicksort(const Sort *sort, int64_t low, int64_t high, uint32_t seed) {
    while (low < high) {
        order_pair(sort, low, high);
        if (high - low == 1) return;
        int64_t quarter = (high - low) / 4;
        int64_t middle =
            high - low >= 100 && seed != 0 ? low + quarter + seed % (2 * quarter) : (low + high) / 2;
        if (!order_pair(sort, low, middle)) order_pair(sort, middle, high);
        if (high - low == 2) return;
        middle = split(sort, low, middle, high);
        int64_t below = middle - low, above = high - middle;
        if (below < above) {
            quicksort(sort, low, middle - 1, seed);
            low = middle + 1;
        } else {
            quicksort(sort, middle + 1, high, seed);
            high = middle - 1;
        }
        if ((high - low) / 128 > (below < above ? below : above)) seed = seed * 1664525 + 1013904223;
    }
}

RT_BUILTIN(table, sort) {
    Value list = rt_check_list(args, 1, LIST_READ | LIST_WRITE | LIST_LENGTH);
    int64_t length = rt_list_length(list);
    if (length < 2) return rt_no_results();
    if (length >= INT32_MAX) rt_argument_error(1, "array too big");
    Sort sort = {list, rt_argument_is_nil(args, 2) ? rt_nil() : rt_check_function(args, 2), rt_hold_mark()};
    if (sort.order.tag == TAG_NIL && list.tag == TAG_TABLE && length <= rt_table_length(list.as.table) &&
        try_sort_by_keys(rt_table_items(list.as.table), (size_t)length))
        return rt_no_results();
    for (int hand = 0; hand < HAND_COUNT; hand++) rt_hold(rt_nil());
    quicksort(&sort, 1, length, 0);
    return rt_no_results();
}
