/* Changing stored lists and strings in place. */
#include "../support/dice.h"
#include "bag.h"
#include "fixture.h"

#include <criterion/redirect.h>

enum {
    MODEL_CAPACITY = 64,
    MODEL_STEPS = 4000,
    WIDE = 256,
};

/* An empty stored value, in the world's heap. */
#define STORED(T, name) \
    T name;             \
    cr_assert(keel_value_copy(KEEL_TYPE(T), &(name), NULL, keel_world_heap(world)))

WORLD_TEST(splice, a_write_term_changes_items_and_lengths)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Bag, FULL_BAG));
    KEEL_BATCHES(Packing, batch, keel_query_create(world, KEEL_TYPE(Packing))) {
        Counts *pockets = batch.bag.pockets[0];
        Items *items = &batch.bag.items[0];
        pockets[0].items[0]++;
        cr_assert(keel_push(&pockets[0], Counts, 9) && keel_insert(&pockets[0], Counts, 0, 7));
        cr_assert(keel_erase(&pockets[1], Counts, 0, KEEL_END) && keel_erase(items, Items, 0, 1));
        cr_assert(keel_list_splice(KEEL_TYPE(Items), items, KEEL_END, 0, NULL, 1));
        cr_assert(keel_string_set(&items->items[1].name, "rope") && keel_string_set(batch.bag.owner, NULL));
        cr_assert(keel_assign(&items->items[1].charges, Counts, pockets[0].items, 2));
    }
    cr_assert_str_eq(described(world, entity),
                     "Bag{owner: \"\", items: [{name: \"\", charges: [], maker: null}, {name: \"rope\", "
                     "charges: [7, 8], maker: null}], pockets: [[7, 8, 9], []], gold: 20}");
}

WORLD_TEST(splice, a_string_may_be_set_from_its_own_text_and_survives_a_failure)
{
    STORED(keel_string, string);
    cr_assert(keel_string_set(&string, "long sword") && keel_string_set(&string, string.text + 5));
    test_heap_fail_at(&test->heap, 1);
    assert_refused(keel_string_set(&string, "two-handed sword"), MEMORY, "a string of 17 bytes");
    cr_assert_str_eq(string.text, "sword");
    keel_value_destroy(KEEL_TYPE(keel_string), &string);
}

WORLD_TEST(splice, room_doubles_and_is_kept_so_steady_use_allocates_nothing)
{
    STORED(Counts, counts);
    size_t requests = test->heap.requests;
    for (int round = 0; round < 3; round++) {
        for (int32_t number = 0; number < 1024; number++)
            cr_assert(keel_insert(&counts, Counts, counts.count / 2, number));
        cr_assert(keel_erase(&counts, Counts, 0, KEEL_END));
    }
    cr_assert_eq(test->heap.requests - requests, 11);
    keel_value_destroy(KEEL_TYPE(Counts), &counts);
}

KEEL_STRUCT(Wide, (int32_t, number), (keel_string, name), aligned(WIDE));
KEEL_LIST(Wides, Wide);
KEEL_COMPONENT(Shelf, (Wides, wides), aligned(WIDE));

WORLD_TEST(splice, items_are_aligned)
{
    STORED(Shelf, shelf);
    for (int32_t number = 0; number < 5; number++)
        cr_assert(keel_push(&shelf.wides, Wides, number, KEEL_STRING("w")) &&
                  (uintptr_t)shelf.wides.items % WIDE == 0);
    Shelf lent;
    cr_assert(
        keel_get(world, keel_clone(world, keel_spawn(world, KEEL_VALUE_FROM(Shelf, &shelf))), Shelf, &lent));
    cr_assert((uintptr_t)lent.wides.items % WIDE == 0 && lent.wides.items[4].number == 4);
    keel_value_destroy(KEEL_TYPE(Shelf), &shelf);
}

WORLD_TEST(splice, misuse_is_explained_to_the_lists_owner)
{
    keel_spawn(world, KEEL_VALUE(Bag, FULL_BAG));
    Items *items = first_items(keel_query_create(world, KEEL_TYPE(Packing)));
    assert_refused(keel_insert(items, Items, 3, .maker = 0), ARGUMENT, "at item 3", "it has 2 items");
    assert_refused(keel_erase(items, Items, 3, KEEL_END), ARGUMENT, "at item 3", "it has 2 items");
    assert_refused(keel_erase(items, Items, 1, 2), ARGUMENT, "remove that many", "it has 2 items");
    assert_refused(keel_list_splice(KEEL_TYPE(Items), items, 0, 0, NULL, KEEL_MAX_LENGTH - 1), LIMIT,
                   "limit");
    assert_refused(keel_list_splice(KEEL_TYPE(Items), items, 0, 0, NULL, SIZE_MAX), LIMIT, "limit");
    assert_refused(keel_list_splice(KEEL_TYPE(Item), items, 0, 0, NULL, 1), ARGUMENT,
                   "not one from KEEL_LIST");
    assert_refused(keel_list_splice(NULL, items, 0, 0, NULL, 1), ARGUMENT, "not one from KEEL_LIST");
}

Test(splice, a_view_has_no_owner_so_misuse_is_printed, .init = cr_redirect_stderr)
{
    Counts view = KEEL_ITEMS(Counts, 1);
    cr_assert(!keel_push(&view, Counts, 2) && view.count == 1);
    cr_assert(!keel_list_splice(KEEL_TYPE(Counts), NULL, 0, 0, NULL, 1) && !keel_string_set(NULL, ""));
    (void)fflush(stderr);
    cr_assert_stderr_eq_str(
        "keel: cannot change this Counts: it is a view, not a stored one; change the stored "
        "one through a write term, or store a whole new value\n"
        "keel: cannot change a list: it is NULL\n"
        "keel: cannot change a string: it is NULL\n");
}

/* A plain array that a list of numbers and a list of structs must both follow. */
typedef struct model {
    int32_t numbers[MODEL_CAPACITY];
    size_t count;
} model;

static void assert_follows(const model *model, Counts counts, Items items)
{
    bool same = counts.count == model->count && items.count == model->count;
    for (size_t index = 0; same && index < model->count; index++) {
        int32_t number = model->numbers[index];
        const Item *item = &items.items[index];
        same = counts.items[index] == number && strtol(item->name.text, NULL, 10) == number &&
               item->charges.count == (number != 0) && (!number || item->charges.items[0] == number);
    }
    cr_assert(same);
}

/* Tries with each allocation failing in turn, until it works. */
static void splice_stubbornly(fixture *test, const keel_type *type, void *list, size_t at, size_t removed,
                              const void *items, size_t added)
{
    uint64_t hash = keel_hash_values(0, type, list, 1);
    for (size_t nth = 1;; nth++) {
        test_heap_fail_at(&test->heap, nth);
        bool ok = keel_list_splice(type, list, at, removed, items, added);
        cr_assert_neq(test_heap_recover(&test->heap), ok);
        if (ok)
            return;
        assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory adding to a", type->name);
        cr_assert_eq(keel_hash_values(0, type, list, 1), hash);
    }
}

WORLD_TEST(splice, random_splices_of_new_zeroed_and_own_items_follow_a_model)
{
    STORED(Counts, counts);
    STORED(Items, items);
    model model = {{0}, 0};
    test_dice dice = {5};
    for (int32_t step = 1; step <= MODEL_STEPS; step++) {
        uint32_t count = (uint32_t)model.count;
        uint32_t at = dice_below(&dice, count + 1);
        uint32_t removed = dice_one_in(&dice, 8) ? dice_below(&dice, count - at + 1) : 0;
        uint32_t from = dice_below(&dice, count + 1);
        uint32_t source = dice_below(&dice, 3);
        uint32_t added = source == 0 ? 1 : dice_below(&dice, source == 1 ? 3 : count - from + 1) % 5;
        added = count - removed + added > MODEL_CAPACITY ? 0 : added;

        char name[16];
        (void)snprintf(name, sizeof name, "%d", (int)step);
        Item fresh = {KEEL_STRING(name), KEEL_SLICE(Counts, &step, 1), 0};
        const int32_t *numbers[] = {&step, NULL, count ? counts.items + from : NULL};
        const Item *structs[] = {&fresh, NULL, count ? items.items + from : NULL};

        struct model before = model;
        for (uint32_t index = 0; index < added; index++)
            model.numbers[at + index] = numbers[source] ? numbers[source][index] : 0;
        memcpy(model.numbers + at + added, before.numbers + at + removed,
               (count - at - removed) * sizeof step);
        model.count = count - removed + added;

        splice_stubbornly(test, KEEL_TYPE(Counts), &counts, at, removed, numbers[source], added);
        splice_stubbornly(test, KEEL_TYPE(Items), &items, at, removed, structs[source], added);
        assert_follows(&model, counts, items);
    }
    keel_value_destroy(KEEL_TYPE(Counts), &counts);
    keel_value_destroy(KEEL_TYPE(Items), &items);
}
