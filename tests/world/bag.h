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

/* Nested literals would read better, but take clang-tidy minutes when they are used this often. */
static const int32_t bag_numbers[] = {3, 1, 7, 8, 9};
static const Item bag_items[] = {
    {.name.text = "wand", .charges = {.items = (int32_t *)bag_numbers, .count = 2}}, {.maker = 0}};
static const Bag full_bag = {
    .owner.text = "Ada",
    .items = {.items = (Item *)bag_items, .count = 2},
    .pockets = {{.items = (int32_t *)bag_numbers + 2, .count = 1},
                {.items = (int32_t *)bag_numbers + 3, .count = 2}},
    .gold = 20,
};
#define FULL_BAG full_bag.owner, full_bag.items, {full_bag.pockets[0], full_bag.pockets[1]}, full_bag.gold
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
