/* Lists and strings in saves, and what happens when their types have changed. */
#include "../world/bag.h"
#include "sample.h"

enum {
    WIDE = 256
};

KEEL_STRUCT(Rune, (bool, lit), (int32_t, scratch, transient), (triple, at));
KEEL_LIST(Runes, Rune);
KEEL_LIST(Grid, Counts);
KEEL_COMPONENT(Scroll, (Names, cached, transient), (Runes, runes), (Grid, grid), (char, seal, array(4)));
KEEL_COMPONENT(Memo, (Names, cached, transient), (int32_t, uses));

SAVE_TEST(list, a_round_trip_keeps_all_but_what_is_transient)
{
    static keel_entity many[SEVERAL_CHUNKS];
    keel_spawn_many(test->saved, many, LENGTH(many), KEEL_VALUE(Bag, FULL_BAG), KEEL_DEFAULT(Sack));
    keel_set(test->saved, many[SEVERAL_CHUNKS - 1], Sack, FULL_BAG);
    Names names = KEEL_ITEMS(Names, KEEL_STRING("gone"));
    Runes runes = KEEL_ITEMS(Runes, {true, 7, {1, 2, 3}});
    Grid grid = KEEL_ITEMS(Grid, {.count = 0}, KEEL_ITEMS(Counts, 4));
    keel_entity entity =
        keel_spawn(test->saved, KEEL_VALUE(Memo, names, 2), KEEL_VALUE(Scroll, names, runes, grid, "wax"));
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Bag), KEEL_TYPE(Sack), KEEL_TYPE(Scroll), KEEL_TYPE(Memo))));
    assert_same_worlds(test->saved, test->loaded);
    assert_loaded(test, many[SEVERAL_CHUNKS - 1], "Bag" FULL_TEXT " Sack" FULL_TEXT);
    assert_loaded(
        test, entity,
        "Memo{cached: [], uses: 2} Scroll{cached: [], runes: [{lit: true, scratch: 0, at: [1, 2, 3]}], "
        "grid: [[], [4]], seal: \"wax\"}");
    cr_assert(
        keel_push(first_items(keel_query_create(test->loaded, KEEL_TYPE(Packing))), Items, .maker = entity));
}

SAVE_TEST(list, a_tool_loads_them_from_the_files_own_types_and_saves_the_same_bytes)
{
    keel_entity entity = keel_spawn(test->saved, KEEL_VALUE(Bag, FULL_BAG));
    cr_assert(CARRY_OVER(test, .unknown = KEEL_UNKNOWN_KEEP));
    keel_bytes again = {0};
    cr_assert(keel_world_save_bytes(test->loaded, &again));
    cr_assert(again.size == test->bytes.size && memcmp(again.data, test->bytes.data, again.size) == 0);
    keel_bytes_destroy(&again);
    keel_bytes_destroy(&test->bytes);
    assert_loaded(test, entity, "Bag" FULL_TEXT);
}

KEEL_LIST(Doubles, double);
KEEL_STRUCT(NewItem, named("Item"), (int8_t, weight), (Doubles, charges), (keel_string, title),
            (keel_entity, maker), aligned(WIDE));
KEEL_LIST(NewItems, NewItem);
KEEL_COMPONENT(NewBag, named("Bag"), (NewItems, items), (Doubles, pockets, array(3)), (keel_string, owner),
               (Names, tags), (int32_t, gold));
#define RETITLED TYPES(KEEL_TYPE(NewBag)), RENAMES({"Item.name", "Item.title"})

SAVE_TEST(list, items_follow_the_rules_of_fields)
{
    keel_entity entity = keel_spawn(test->saved, KEEL_VALUE(Bag, FULL_BAG));
    cr_assert_not(CARRY_OVER(test, TYPES(KEEL_TYPE(NewBag))));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "Bag.items.items.name", "the program lacks");
    cr_assert(CARRY_OVER(test, RETITLED));
    assert_loaded(
        test, entity,
        "Bag{items: [{weight: 0, charges: [3, 1], title: \"wand\", maker: null}, {weight: 0, charges: "
        "[], title: \"\", maker: null}], pockets: [[7], [8, 9], []], owner: \"Ada\", tags: [], gold: 20}");
}

KEEL_LIST(Bytes, int8_t);
KEEL_COMPONENT(Tally, (Counts, counts), (keel_string, name), (char, motto, array(4)));
KEEL_COMPONENT(NewTally, named("Tally"), (Bytes, counts), (char, name, array(8)), (keel_string, motto));

SAVE_TEST(list, text_becomes_a_string_and_what_does_not_fit_is_a_loss_that_leaves_it_empty)
{
    keel_entity entity = keel_spawn(
        test->saved, KEEL_VALUE(Tally, KEEL_ITEMS(Counts, 1, 300), KEEL_STRING("Ada"), {'f', 'u', 'l', 'l'}));
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(NewTally)), .unknown = KEEL_UNKNOWN_DROP));
    assert_error_among(&test->errors, KEEL_ERROR_TYPE, "Tally.counts.items is int32 in the file and int8");
    assert_error_among(&test->errors, KEEL_ERROR_TYPE, "Tally.name is string in the file and text[8]");
    cr_assert_eq(test->errors.count, 2);
    error_log_clear(&test->errors);
    assert_loaded(test, entity, "Tally{counts: [], name: \"\", motto: \"full\"}");
}

static const void *old_field(const keel_type *type, const void *value, const char *name)
{
    return (const char *)value + keel_type_find_field(type, name)->offset;
}

static bool migrate_item(void *value, const keel_type *old_type, const void *old, void *context)
{
    (void)context;
    cr_assert_eq((uintptr_t)value % WIDE, 0);
    NewItem *item = value;
    item->title = *(const keel_string *)old_field(old_type, old, "name");
    item->weight = (int8_t)item->charges.count;
    return true;
}

static bool migrate_bag(void *value, const keel_type *old_type, const void *old, void *context)
{
    NewBag *bag = value;
    bag->tags = KEEL_SLICE(Names, (const keel_string *)old_field(old_type, old, "owner"), 1);
    bag->owner = bag->items.items[0].title;
    return !context;
}

SAVE_TEST(list, migrations_run_for_items_and_may_assign_views)
{
    keel_entity entity = keel_spawn(test->saved, KEEL_VALUE(Bag, FULL_BAG));
    keel_migration migrations[] = {{"Item", migrate_item, NULL}, {"Bag", migrate_bag, "refuse"}};
    const keel_load_desc desc = {TYPES(KEEL_TYPE(NewBag)), .migrations = migrations, .migration_count = 2};
    cr_assert_not(carry_over(test, &desc));
    assert_error(&test->errors, KEEL_ERROR_CALLBACK, "migration of Bag");
    migrations[1].context = NULL;
    cr_assert(carry_over(test, &desc));
    assert_loaded(
        test, entity,
        "Bag{items: [{weight: 2, charges: [3, 1], title: \"wand\", maker: null}, {weight: 0, charges: [], "
        "title: \"\", maker: null}], pockets: [[7], [8, 9], []], owner: \"wand\", tags: [\"Ada\"], gold: "
        "20}");
}

SAVE_TEST(list, a_converting_load_that_runs_out_of_memory_changes_nothing)
{
    keel_spawn_many(test->saved, NULL, 2, KEEL_VALUE(Bag, FULL_BAG));
    keel_spawn(test->loaded, KEEL_VALUE(NewBag, .owner = KEEL_STRING("Bo")));
    uint64_t hash = keel_world_hash(test->loaded);
    cr_assert(keel_world_save_bytes(test->saved, &test->bytes));
    size_t nth = 1;
    for (test_heap_fail_at(&test->heap, nth); !keel_world_load_bytes(
             test->loaded, test->bytes.data, test->bytes.size, &(keel_load_desc){RETITLED});
         test_heap_fail_at(&test->heap, ++nth)) {
        assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
        cr_assert_eq(keel_world_hash(test->loaded), hash);
    }
    test_heap_recover(&test->heap);
    cr_assert(nth > 30 && keel_world_count(test->loaded) == 2);
}
