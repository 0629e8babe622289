/* Lists and strings on their way into a world and out of it. Most tests run on both layouts, which have the
 * same struct. */
#include "bag.h"
#include "fixture.h"

#define EACH_LAYOUT(type) \
    for (const keel_type *type = KEEL_TYPE(Bag); type; type = type == KEEL_TYPE(Bag) ? KEEL_TYPE(Sack) : NULL)
#define FULL KEEL_VALUE(Bag, FULL_BAG).data

static Bag bag_of(const keel_world *world, keel_entity entity, const keel_type *type)
{
    Bag bag = {0};
    cr_assert(keel_entity_get(world, entity, type, &bag));
    return bag;
}

static const char *text_of(const keel_world *world, keel_entity entity, const keel_type *type)
{
    Bag bag = bag_of(world, entity, type);
    return formatted(type, &bag);
}

static keel_entity spawn_full(keel_world *world, const keel_type *type)
{
    return keel_entity_spawn(world, &(keel_value){type, FULL, 0}, 1);
}

WORLD_TEST(list, storing_copies_the_callers_memory_at_every_depth)
{
    char name[] = "wand";
    int32_t charges[] = {3, 1};
    Item items[] = {{KEEL_STRING(name), KEEL_SLICE(Counts, charges, 2), 0}};
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Bag, KEEL_STRING(name), KEEL_SLICE(Items, items, 1)));
    name[0] = 'h';
    charges[0] = 0;
    items[0].maker = entity;
    cr_assert_str_eq(described(world, entity),
                     "Bag{owner: \"wand\", items: [{name: \"wand\", charges: [3, 1], maker: null}], "
                     "pockets: [[], []], gold: 0}");
}

WORLD_TEST(list, every_call_that_stores_one_value_takes_them)
{
    EACH_LAYOUT(type)
    {
        keel_entity entity = spawn_full(world, type);
        cr_assert_str_eq(text_of(world, entity, type), FULL_TEXT);
        cr_assert(keel_entity_set(world, entity, type, NULL));
        cr_assert_str_eq(text_of(world, entity, type), EMPTY_TEXT);
        cr_assert_str_eq(bag_of(world, entity, type).owner.text, "");
        cr_assert(keel_entity_write(world, entity, type, KEEL_WHOLE, FULL));
        cr_assert_str_eq(text_of(world, entity, type), FULL_TEXT);
        cr_assert(keel_entity_write(world, entity, type, KEEL_WHOLE, NULL));
        cr_assert_str_eq(text_of(world, entity, type), EMPTY_TEXT);

        cr_assert(keel_entity_remove(world, entity, type) && keel_entity_add(world, entity, type));
        cr_assert_str_eq(text_of(world, entity, type), EMPTY_TEXT);
        cr_assert(keel_entity_remove(world, entity, type) && keel_entity_set(world, entity, type, FULL));
        cr_assert(keel_add(world, entity, Frozen) && keel_despawn(world, keel_clone(world, entity)));
        cr_assert_str_eq(text_of(world, entity, type), FULL_TEXT);
    }
}

WORLD_TEST(list, a_field_is_stored_and_lent_alone)
{
    EACH_LAYOUT(type)
    {
        keel_entity entity = keel_spawn(world);
        Counts pockets[] = {KEEL_ITEMS(Counts, 1), KEEL_ITEMS(Counts, 2, 3)};
        cr_assert(keel_entity_set_field(world, entity, type, KEEL_FIELD(Bag, owner), &KEEL_STRING("Al")));
        cr_assert(keel_entity_set_field(world, entity, type, KEEL_FIELD(Bag, pockets), pockets));
        cr_assert(keel_entity_write(world, entity, type, KEEL_FIELD(Bag, owner), &KEEL_STRING("Bo")));
        cr_assert(keel_entity_set_field(world, entity, type, KEEL_FIELD(Bag, gold), &(int32_t){6}));
        cr_assert_str_eq(text_of(world, entity, type),
                         "{owner: \"Bo\", items: [], pockets: [[1], [2, 3]], gold: 6}");

        cr_assert(keel_entity_get_field(world, entity, type, KEEL_FIELD(Bag, pockets), pockets));
        cr_assert(pockets[1].count == 2 && pockets[1].items[1] == 3);
        assert_refused(keel_push(&pockets[1], Counts, 4), ARGUMENT, "this Counts", "only lent");
    }
}

WORLD_TEST(list, a_lent_value_can_be_stored_anywhere_its_own_entity_included)
{
    EACH_LAYOUT(type)
    {
        keel_entity entities[] = {spawn_full(world, type), keel_spawn(world)};
        keel_entity entity = entities[0];
        Bag bag = bag_of(world, entity, type);
        cr_assert(keel_entity_set(world, entity, type, &bag));
        bag = bag_of(world, entity, type);
        cr_assert(keel_entity_write(world, entity, type, KEEL_WHOLE, &bag));
        bag = bag_of(world, entity, type);
        cr_assert(keel_entity_set_field(world, entity, type, KEEL_FIELD(Bag, items), &bag.items));
        bag = bag_of(world, entity, type);
        const keel_edit edits[] = {{KEEL_EDIT_REMOVE, 0, type, NULL}, {KEEL_EDIT_SET, 0, type, &bag}};
        cr_assert(keel_entity_apply(world, entity, edits, LENGTH(edits)));
        bag = bag_of(world, entity, type);
        cr_assert(keel_entities_set(world, entities, 2, (keel_value){type, &bag, 0}));
        cr_assert_str_eq(text_of(world, entities[0], type), FULL_TEXT);
        cr_assert_str_eq(text_of(world, entities[1], type), FULL_TEXT);
    }
}

WORLD_TEST(list, edits_have_the_result_of_making_them_in_order)
{
    EACH_LAYOUT(type)
    {
        keel_entity entity = spawn_full(world, type);
        const keel_edit edits[] = {
            {KEEL_EDIT_SET_FIELD, KEEL_FIELD(Bag, owner), type, &KEEL_STRING("lost")},
            {KEEL_EDIT_SET, 0, type, FULL},
            {KEEL_EDIT_REMOVE, 0, type, NULL},
            {KEEL_EDIT_SET_FIELD, KEEL_FIELD(Bag, owner), type, &KEEL_STRING("early")},
            {KEEL_EDIT_ADD, 0, KEEL_TYPE(Owned), NULL},
            {KEEL_EDIT_SET_FIELD, KEEL_FIELD(Bag, owner), type, &KEEL_STRING("late")},
        };
        cr_assert(keel_entity_apply(world, entity, edits, 1));
        Bag bag = bag_of(world, entity, type);
        cr_assert(strcmp(bag.owner.text, "lost") == 0 && bag.items.count == 2 && bag.gold == 20);
        cr_assert(keel_entity_apply(world, entity, edits, 2));
        cr_assert_str_eq(text_of(world, entity, type), FULL_TEXT);
        cr_assert(keel_entity_apply(world, entity, edits, LENGTH(edits)));
        cr_assert_str_eq(text_of(world, entity, type),
                         "{owner: \"late\", items: [], pockets: [[], []], gold: 5}");
        cr_assert(keel_entity_apply(world, entity, edits, 3) && !keel_entity_has(world, entity, type));
    }
}

WORLD_TEST(list, an_edit_may_take_its_values_from_the_items_that_it_frees)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Bag, FULL_BAG), KEEL_DEFAULT(Health));
    const int32_t *pocket = bag_of(world, entity, KEEL_TYPE(Bag)).pockets[1].items;
    const keel_edit edits[] = {{KEEL_EDIT_SET, 0, KEEL_TYPE(Shield), &pocket[0]},
                               {KEEL_EDIT_SET_FIELD, KEEL_FIELD(Health, most), KEEL_TYPE(Health), &pocket[1]},
                               {KEEL_EDIT_ADD, 0, KEEL_TYPE(Frozen), NULL},
                               {KEEL_EDIT_REMOVE, 0, KEEL_TYPE(Bag), NULL}};
    cr_assert(keel_entity_apply(world, entity, edits, LENGTH(edits)));
    cr_assert_str_eq(described(world, entity), "Frozen Health{points: 80, most: 9} Shield{strength: 8}");
}

WORLD_TEST(list, bulk_calls_give_each_entity_its_own)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    const Bag full = {FULL_BAG};
    cr_assert(
        keel_spawn_many(world, entities, LENGTH(entities), KEEL_VALUE_FROM(Bag, &full), KEEL_DEFAULT(Sack)));
    Bag bags[2];
    cr_assert_eq(keel_get_many(world, entities, 2, Bag, bags, NULL), 2);
    cr_assert_neq(bags[0].items.items[0].name.text, bags[1].items.items[0].name.text);
    assert_refused(keel_string_set(&bags[1].owner, "Bo"), ARGUMENT, "only lent");

    /* The two change places, each through a view of what the call replaces. */
    bags[0].owner = KEEL_STRING("first");
    keel_entity swapped[] = {entities[1], entities[0]};
    cr_assert(keel_set_many(world, swapped, 2, KEEL_ARRAY(Bag, bags)));
    cr_assert_str_eq(text_of(world, entities[0], KEEL_TYPE(Bag)), FULL_TEXT);
    cr_assert_str_eq(bag_of(world, entities[1], KEEL_TYPE(Bag)).owner.text, "first");

    keel_entity twice[] = {entities[0], entities[0]};
    cr_assert(keel_remove_many(world, twice, 2, Bag) && keel_add_many(world, twice, 2, Bag));
    cr_assert_str_eq(text_of(world, entities[0], KEEL_TYPE(Bag)), EMPTY_TEXT);
    cr_assert(keel_spawn_many(world, NULL, 0, KEEL_VALUE_FROM(Bag, &full)));
    cr_assert(keel_despawn_many(world, entities + 1, 100));
    cr_assert_str_eq(text_of(world, entities[SEVERAL_CHUNKS - 1], KEEL_TYPE(Bag)), FULL_TEXT);
    cr_assert(keel_world_clear(world));
}

WORLD_TEST(list, calls_by_query_store_and_lend_them)
{
    keel_query *bags = keel_query_create(world, KEEL_TYPE(Bags));
    keel_entity entities[3];
    cr_assert(keel_spawn_many(world, entities, 3, KEEL_DEFAULT(Bag)));
    cr_assert(keel_set_all(bags, KEEL_VALUE(Bag, FULL_BAG)) && keel_add_all(bags, Sack));
    Bag lent[3];
    cr_assert_eq(keel_get_all(bags, Bag, lent, 3), 3);
    cr_assert_str_eq(formatted(KEEL_TYPE(Bag), &lent[2]), FULL_TEXT);
    assert_refused(keel_erase(&lent[2].items, Items, 0, 1), ARGUMENT, "this Items", "only lent");
    cr_assert_str_eq(text_of(world, entities[2], KEEL_TYPE(Sack)), EMPTY_TEXT);
    cr_assert(keel_remove_all(bags, Sack) && keel_despawn_all(bags) && keel_world_count(world) == 0);
}

WORLD_TEST(list, copies_have_their_entities_remapped_and_outlive_the_source)
{
    EACH_LAYOUT(type)
    {
        keel_world *source = fixture_world(test, (keel_world_desc){0});
        keel_entity outsider = keel_spawn(source);
        keel_entity pair[] = {keel_spawn(source), keel_spawn(source)};
        Bag bag = {.items = KEEL_ITEMS(Items, {.maker = pair[1]}, {.maker = outsider}, {.maker = pair[0]})};
        cr_assert(keel_entity_set(source, pair[0], type, &bag));

        keel_entity clone = keel_clone(source, pair[0]);
        const Item *items = bag_of(source, clone, type).items.items;
        cr_assert(items[0].maker == pair[1] && items[1].maker == outsider && items[2].maker == clone);
        cr_assert_eq(bag_of(source, pair[0], type).items.items[2].maker, pair[0]);

        keel_entity copies[2];
        cr_assert(keel_entities_copy(world, source, pair, 2, copies));
        keel_world_destroy(source);
        items = bag_of(world, copies[0], type).items.items;
        cr_assert(items[0].maker == copies[1] && !items[1].maker && items[2].maker == copies[0]);
    }
}

/* One step of a story that uses every way to store, on the entities of `pair`. */
static bool take_step(keel_world *world, keel_entity *pair, int step)
{
    const keel_edit edits[] = {{KEEL_EDIT_SET, 0, KEEL_TYPE(Bag), FULL},
                               {KEEL_EDIT_ADD, 0, KEEL_TYPE(Owned), NULL},
                               {KEEL_EDIT_SET_FIELD, 0, KEEL_TYPE(Sack), &KEEL_STRING("Cy")}};
    switch (step) {
    case 0:
        return keel_spawn_many(world, pair, 2, KEEL_VALUE(Bag, FULL_BAG), KEEL_VALUE(Sack, FULL_BAG));
    case 1:
        return keel_spawn(world, KEEL_VALUE(Bag, FULL_BAG), KEEL_VALUE(Sack, FULL_BAG));
    case 2:
        return keel_set(world, pair[0], Sack, FULL_BAG);
    case 3:
        return keel_set_field(world, pair[0], Bag, pockets, KEEL_ITEMS(Counts, 1), KEEL_ITEMS(Counts, 2));
    case 4:
        return keel_entity_write(world, pair[0], KEEL_TYPE(Bag), KEEL_WHOLE, FULL);
    case 5:
        return keel_entity_apply(world, pair[1], edits, LENGTH(edits));
    case 6:
        return keel_set_many(world, pair, 2, KEEL_VALUE(Bag, FULL_BAG));
    default:
        return keel_entities_copy(world, world, pair, 2, NULL);
    }
}

WORLD_TEST(list, running_out_of_memory_anywhere_changes_nothing)
{
    keel_entity pair[2];
    for (int step = 0; step < 8; step++) {
        uint64_t hash = keel_world_hash(world);
        size_t nth = 1;
        for (test_heap_fail_at(&test->heap, nth); !take_step(world, pair, step);) {
            cr_assert(test_heap_recover(&test->heap) && keel_world_hash(world) == hash, "step %d", step);
            assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
            cr_assert(keel_world_trim(world));
            test_heap_fail_at(&test->heap, ++nth);
        }
        test_heap_recover(&test->heap);
        cr_assert_gt(nth, 2, "step %d", step);
    }
}

KEEL_COMPONENT(Notes, (Names, kept), (Names, cached, transient), (Counts, secret, hidden));

static uint64_t hash_of(const keel_value value)
{
    return keel_hash_values(0, value.type, value.data, 1);
}

Test(list, the_hash_covers_contents_and_their_boundaries_and_nothing_else)
{
    Counts zero = KEEL_ITEMS(Counts, 0), one = KEEL_ITEMS(Counts, 1), two = KEEL_ITEMS(Counts, 2);
    Counts rising = KEEL_ITEMS(Counts, 1, 2), falling = KEEL_ITEMS(Counts, 2, 1);
    Names together = KEEL_ITEMS(Names, KEEL_STRING("ab"), KEEL_STRING(""));
    Names apart = KEEL_ITEMS(Names, KEEL_STRING("a"), KEEL_STRING("b"));
    const uint64_t hashes[] = {
        hash_of(KEEL_VALUE(Bag, .gold = 0)),
        hash_of(KEEL_VALUE(Bag, .pockets = {zero})),
        hash_of(KEEL_VALUE(Bag, .pockets = {rising})),
        hash_of(KEEL_VALUE(Bag, .pockets = {falling})),
        hash_of(KEEL_VALUE(Bag, .pockets = {one, two})),
        hash_of(KEEL_VALUE(Notes, together)),
        hash_of(KEEL_VALUE(Notes, apart)),
    };
    for (size_t index = 0; index < LENGTH(hashes); index++)
        for (size_t earlier = 0; earlier < index; earlier++)
            cr_assert_neq(hashes[index], hashes[earlier], "%zu and %zu", earlier, index);

    cr_assert_eq(hash_of(KEEL_VALUE(Bag, KEEL_STRING(""))), hashes[0]);
    cr_assert_eq(hash_of(KEEL_VALUE(Notes, .cached = apart)), hash_of(KEEL_VALUE(Notes, .cached = {0})));
}

WORLD_TEST(list, printing_escapes_strings_and_leaves_out_hidden_lists)
{
    Notes notes = {KEEL_ITEMS(Names, KEEL_STRING("a\"\n")), .secret = KEEL_ITEMS(Counts, 1)};
    keel_entity entity = keel_spawn(world, KEEL_VALUE_FROM(Notes, &notes));
    cr_assert_str_eq(described(world, entity), "Notes{kept: [\"a\\\"\\x0a\"], cached: []}");
}

WORLD_TEST(list, a_value_outside_any_world_is_copied_lent_and_destroyed)
{
    const keel_heap *heap = keel_world_heap(world);
    size_t blocks = test->heap.blocks;
    Bag bag = {FULL_BAG};
    Bag stored;
    cr_assert(keel_value_copy(KEEL_TYPE(Bag), &bag, &bag, heap) &&
              keel_value_store(KEEL_TYPE(Bag), &stored, &bag, heap));
    keel_value_destroy(KEEL_TYPE(Bag), &bag);

    Bag lent = stored;
    keel_value_lend(KEEL_TYPE(Bag), &lent);
    keel_value_destroy(KEEL_TYPE(Bag), &lent);
    cr_assert_str_eq(formatted(KEEL_TYPE(Bag), &stored), FULL_TEXT);
    keel_value_destroy(KEEL_TYPE(Bag), &stored);

    test_heap_fail_at(&test->heap, 4);
    cr_assert_not(keel_value_store(KEEL_TYPE(Bag), &stored, FULL, heap));
    cr_assert(test_heap_recover(&test->heap) && test->heap.blocks == blocks);
    assert_refused(keel_value_report_uncopied(KEEL_TYPE(Bag), FULL, &heap->on_error), MEMORY,
                   "strings of Bag");
    assert_refused(keel_value_report_uncopied(KEEL_TYPE(Owned), NULL, &heap->on_error), CALLBACK,
                   "hook of Owned");

    Owned given = {own(4), 0};
    Owned taken;
    cr_assert(keel_value_store(KEEL_TYPE(Owned), &taken, &given, heap) && taken.number == given.number);
    keel_value_destroy(KEEL_TYPE(Owned), &taken);
}

KEEL_COMPONENT(Hooked, (Counts, counts), hooks(&owned_hooks));
KEEL_COMPONENT(Huge, (Counts, counts), (keel_byte, rest, array(KEEL_MAX_HOOKED_SIZE)));
KEEL_COMPONENT(Titled, (keel_string, title), defaults({.text = "Sir"}));
KEEL_COMPONENT(Knight, (Titled, titled));
KEEL_LIST(OwnedItems, Owned);
KEEL_COMPONENT(Hoard, (OwnedItems, items));
KEEL_LIST(Pointers, keel_pointer);
KEEL_COMPONENT(Handles, (Pointers, pointers));

WORLD_TEST(list, a_type_that_breaks_the_rules_is_explained)
{
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Hooked)), TYPE, "Hooked", "both hooks and lists");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Huge)), TYPE, "Huge", "4096 bytes");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Titled)), TYPE, "Titled", "default must be empty");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Knight)), TYPE, "Titled", "default must be empty");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Hoard)), TYPE, "OwnedItems", "have hooks");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Handles)), TYPE, "Pointers", "nothing that can be hashed");
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Counts)), TYPE, "Counts", "not a struct");
}

WORLD_TEST(list, one_made_at_run_time_is_known_by_the_shape_of_its_items)
{
    keel_type list = {.name = "Anything",
                      .kind = KEEL_KIND_LIST,
                      .size = sizeof(keel_list),
                      .alignment = _Alignof(keel_list)};
    keel_field fields[] = {{.name = "name", .type = keel_type_builtin("string")},
                           {.name = "rolls", .type = &list}};
    keel_type dice = {.name = "Dice"};
    keel_type_lay_out(&dice, fields, LENGTH(fields));
    assert_refused(keel_world_register(world, &dice), TYPE, "needs an `element`");
    list.element = &dice;
    assert_refused(keel_world_register(world, &dice), TYPE, "contains itself");

    list.element = keel_type_builtin("int32");
    struct {
        keel_string name;
        keel_list rolls;
    } value = {KEEL_STRING("d6"), {.items = (int32_t[]){4, 2}, .count = 2}};
    keel_entity entity = keel_entity_spawn(world, &(keel_value){&dice, &value, 0}, 1);
    cr_assert_str_eq(described(world, entity), "Dice{name: \"d6\", rolls: [4, 2]}");
    cr_assert(keel_type_has_lists(&dice) && !keel_type_has_lists(KEEL_TYPE(Owned)));

    list.element = keel_type_builtin("float");
    assert_refused(keel_world_register(world, &dice), TYPE, "Dice");
}
