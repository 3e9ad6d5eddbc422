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

// The order function may change the list, so the items in hand are owned by a pack. Any two that are
// compared lie side by side there, as its arguments.
typedef enum { HAND_LEFT, HAND_PIVOT, HAND_RIGHT } Hand;

typedef struct Sort {
    Value list;
    Closure *order; // NULL for `<`
    Value *hands;
} Sort;

RT_INLINE void pick_up(const Sort *sort, Hand hand, int64_t index) {
    rt_replace(&sort->hands[hand], rt_list_get(sort->list, index));
}

// Where the list has the very item that is in a hand; NULL if that is not plain to see.
RT_INLINE Value *place_of(const Sort *sort, Hand hand, int64_t index) {
    if (sort->list.tag != TAG_TABLE || index > rt_table_length(sort->list.as.table) || index < 1) return NULL;
    Value *place = &rt_table_items(sort->list.as.table)[index - 1], item = rt_load(&sort->hands[hand]);
    return place->tag == item.tag && place->as.integer == item.as.integer && item.tag != TAG_NIL ? place
                                                                                                 : NULL;
}

// Puts two items down, each at the index that the other was picked up from.
RT_INLINE void swap(const Sort *sort, Hand hand, int64_t index, Hand other_hand, int64_t other_index) {
    Value item = rt_load(&sort->hands[hand]), other = rt_load(&sort->hands[other_hand]);
    Value *place = place_of(sort, hand, index), *other_place = place_of(sort, other_hand, other_index);
    if (RT_LIKELY(place != NULL && other_place != NULL)) {
        rt_put(place, other);
        rt_put(other_place, item);
    } else {
        rt_set(sort->list, rt_int(index), other);
        rt_set(sort->list, rt_int(other_index), item);
    }
}

// Whether the item in a hand is less than that in the next.
RT_INLINE bool is_less(const Sort *sort, Hand hand) {
    Closure *order = sort->order;
    const Value *pair = &sort->hands[hand];
    if (order == NULL) return rt_lt(rt_load(&pair[0]), rt_load(&pair[1]));
    Results answer =
        RT_UNLIKELY(rt_stack_is_low(0)) ? rt_call_with_stack(0, order, 2, pair) : order->code(order, 2, pair);
    if (RT_UNLIKELY(answer.tag >= TAG_COUNTED)) rt_release(answer = rt_first(answer));
    return rt_is_truthy(answer);
}

// Swaps two items if the later is less. Returns whether it did.
static bool order_pair(const Sort *sort, int64_t earlier, int64_t later) {
    pick_up(sort, HAND_PIVOT, earlier);
    pick_up(sort, HAND_LEFT, later);
    if (!is_less(sort, HAND_LEFT)) return false;
    swap(sort, HAND_PIVOT, earlier, HAND_LEFT, later);
    return true;
}

// Splits the items between `low` and `high` around the one at `middle`, and returns where that ends up.
static int64_t split(const Sort *sort, int64_t low, int64_t middle, int64_t high) {
    pick_up(sort, HAND_PIVOT, middle);
    pick_up(sort, HAND_LEFT, high - 1);
    swap(sort, HAND_PIVOT, middle, HAND_LEFT, high - 1);
    for (int64_t up = low, down = high - 1;;) {
        while (pick_up(sort, HAND_LEFT, ++up), is_less(sort, HAND_LEFT))
            if (up == high - 1) rt_error("invalid order function for sorting");
        while (pick_up(sort, HAND_RIGHT, --down), is_less(sort, HAND_PIVOT))
            if (down < up) rt_error("invalid order function for sorting");
        if (down < up) {
            swap(sort, HAND_PIVOT, high - 1, HAND_LEFT, up);
            return up;
        }
        swap(sort, HAND_LEFT, up, HAND_RIGHT, down);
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
    Closure *order = rt_argument_is_nil(args, 2) ? NULL : rt_check_function(args, 2).as.closure;
    if (order == NULL && list.tag == TAG_TABLE && length <= rt_table_length(list.as.table) &&
        try_sort_by_keys(rt_table_items(list.as.table), (size_t)length))
        return rt_no_results();
    Pack *hands = rt_hold(rt_results3(rt_nil(), rt_nil(), rt_nil())).as.pack;
    quicksort(&(Sort){list, order, hands->items}, 1, length, 0);
    return rt_no_results();
}
