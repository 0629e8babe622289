/* Components with lists and strings in every position, and one full value of them. */
#ifndef TESTS_WORLD_BAG_H
#define TESTS_WORLD_BAG_H

#include <keel/world.h>

KEEL_LIST(Counts, int32_t);
KEEL_LIST(Names, keel_string);
KEEL_STRUCT(Item, (keel_string, name), (Counts, charges), (keel_entity, maker));
KEEL_LIST(Items, Item);

#define BAG_FIELDS (keel_string, owner), (Items, items), (Counts, pockets, array(2)), (int32_t, gold)
KEEL_COMPONENT(Bag, BAG_FIELDS, defaults(.gold = 5));
KEEL_COMPONENT(Sack, BAG_FIELDS, defaults(.gold = 5), struct_layout);

KEEL_QUERY(Bags, (read, Bag, bag));
KEEL_QUERY(Packing, (write, Bag, bag));

#define FULL_BAG                                                                                          \
    KEEL_STRING("Ada"), KEEL_ITEMS(Items, {KEEL_STRING("wand"), KEEL_ITEMS(Counts, 3, 1)}, {.maker = 0}), \
        {KEEL_ITEMS(Counts, 7), KEEL_ITEMS(Counts, 8, 9)}, 20
#define FULL_TEXT                                                                                         \
    "{owner: \"Ada\", items: [{name: \"wand\", charges: [3, 1], maker: null}, {name: \"\", charges: [], " \
    "maker: null}], pockets: [[7], [8, 9]], gold: 20}"
#define EMPTY_TEXT "{owner: \"\", items: [], pockets: [[], []], gold: 5}"

/* Valid until the next call. */
static inline const char *formatted(const keel_type *type, const void *value)
{
    static char text[1024];
    keel_value_format(type, value, text, sizeof text);
    return text;
}

/* The stored list in the first row of a Packing query. */
static inline Items *first_items(keel_query *packing)
{
    KEEL_BATCHES(Packing, batch, packing)
        return batch.bag.items;
    return NULL;
}

#endif
