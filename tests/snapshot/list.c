/* Lists and strings in snapshots, watches and diffs. */
#include "../world/bag.h"
#include "../world/fixture.h"

static keel_snapshot *create_snapshot(fixture *test)
{
    return keel_snapshot_create(
        &(keel_snapshot_desc){test_heap_allocator(&test->heap), error_log_handler(&test->errors)});
}

WORLD_TEST(list, a_snapshot_sees_changes_in_place_and_restores_any_number_of_times)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Bag, FULL_BAG), KEEL_VALUE(Sack, FULL_BAG));
    keel_query *packing = keel_query_create(world, KEEL_TYPE(Packing));
    keel_snapshot *snapshot = create_snapshot(test);
    cr_assert(keel_world_capture(world, snapshot));
    for (int round = 0; round < 3; round++) {
        Items *items = first_items(packing);
        items->items[0].charges.items[0]++;
        cr_assert(keel_push(items, Items, KEEL_STRING("rope")));
        cr_assert(round != 1 || keel_despawn(world, entity));
        cr_assert(keel_world_restore(world, snapshot));
        cr_assert_str_eq(described(world, entity), "Bag" FULL_TEXT " Sack" FULL_TEXT);
    }

    first_items(packing)->items[0].charges.items[0] = 99;
    cr_assert_neq(keel_snapshot_hash(snapshot), keel_world_hash(world));
    cr_assert(keel_world_capture(world, snapshot));
    cr_assert_eq(keel_snapshot_hash(snapshot), keel_world_hash(world));
    keel_snapshot_destroy(snapshot);
}

static void write_bag(const void *bag, keel_section *section)
{
    keel_write_record(section, "bag", Bag, (const Bag *)bag, 1);
}

static bool check_bag(void *owner, keel_section *section)
{
    (void)owner;
    const Bag *bag = keel_read_record(section, "bag", Bag, NULL);
    return bag && strcmp(formatted(KEEL_TYPE(Bag), bag), FULL_TEXT) == 0;
}

WORLD_TEST(list, a_snapshot_outlives_its_world_and_a_restored_world_outlives_the_snapshot)
{
    keel_world *first = fixture_world(test, (keel_world_desc){0});
    keel_entity entity = keel_spawn(first, KEEL_VALUE(Bag, FULL_BAG));
    Bag lent;
    const keel_section_desc section = {"spare", write_bag, check_bag, &lent};
    keel_snapshot *snapshot = create_snapshot(test);
    cr_assert(keel_get(first, entity, Bag, &lent) && keel_world_capture_with(first, snapshot, &section, 1));
    keel_world_destroy(first);

    lent = (Bag){0};
    cr_assert(keel_world_restore_with(world, snapshot, &section, 1));
    keel_snapshot_destroy(snapshot);
    cr_assert_str_eq(described(world, entity), "Bag" FULL_TEXT);
    cr_assert(
        keel_push(first_items(keel_query_create(world, KEEL_TYPE(Packing))), Items, KEEL_STRING("rope")));
}

WORLD_TEST(list, a_capture_or_restore_that_runs_out_of_memory_changes_nothing)
{
    Bag bag = {FULL_BAG};
    const keel_section_desc section = {"spare", write_bag, check_bag, &bag};
    keel_snapshot *snapshot = create_snapshot(test);
    keel_spawn(world, KEEL_VALUE(Sack, FULL_BAG));
    cr_assert(keel_world_capture_with(world, snapshot, &section, 1));

    for (int restoring = 0; restoring < 2; restoring++) {
        cr_assert(keel_spawn_many(world, NULL, 2, KEEL_VALUE_FROM(Bag, &bag)));
        uint64_t hashes[] = {keel_world_hash(world), keel_snapshot_hash(snapshot)};
        size_t nth = 1;
        for (test_heap_fail_at(&test->heap, nth);
             !(restoring ? keel_world_restore_with : keel_world_capture_with)(world, snapshot, &section, 1);
             test_heap_fail_at(&test->heap, ++nth)) {
            assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
            cr_assert(keel_world_hash(world) == hashes[0] && keel_snapshot_hash(snapshot) == hashes[1]);
        }
        test_heap_recover(&test->heap);
        cr_assert(nth > 10 && !keel_world_diff(world, keel_snapshot_world(snapshot), NULL));
    }
    keel_snapshot_destroy(snapshot);
}

WORLD_TEST(list, a_watch_reports_other_contents_and_not_other_memory)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Bag, FULL_BAG));
    keel_query *packing = keel_query_create(world, KEEL_TYPE(Packing));
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Bag), "bags"});
    keel_changes changes;
    cr_assert(keel_watch_poll(watch, &changes) && changes.gained_count == 1);

    Items *items = first_items(packing);
    cr_assert(keel_push(items, Items, KEEL_STRING("rope")) && keel_erase(items, Items, 2, 1));
    cr_assert(keel_watch_poll(watch, &changes) && changes.changed_count == 0);
    first_items(packing)->items[0].charges.items[1]++;
    cr_assert(keel_watch_poll(watch, &changes) && changes.changed_count == 1 && changes.changed[0] == entity);
}

static void assert_differs(fixture *test, keel_value a, keel_value b, const char *text)
{
    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_entity entity = keel_entity_spawn(other, &b, 1);
    cr_assert(keel_entity_set(test->world, entity, a.type, a.data));
    keel_difference difference;
    cr_assert(keel_world_diff(test->world, other, &difference));
    cr_assert(strstr(difference.text, text), "%s", difference.text);
    cr_assert(keel_entity_remove(test->world, entity, a.type));
    keel_world_destroy(other);
}

WORLD_TEST(list, a_diff_gives_the_path_into_them)
{
    keel_spawn(world);
    assert_differs(test, KEEL_VALUE(Bag, KEEL_STRING("Ada")), KEEL_VALUE(Bag, KEEL_STRING("Bo")),
                   "Bag.owner is \"Ada\" in the first and \"Bo\" in the second");
    assert_differs(test, KEEL_VALUE(Sack, .pockets[1] = KEEL_ITEMS(Counts, 1)),
                   KEEL_VALUE(Sack, .pockets[1] = KEEL_ITEMS(Counts, 1, 2)),
                   "Sack.pockets[1] has 1 items in the first and 2 in the second");
    Item first[2] = {[1].charges = KEEL_ITEMS(Counts, 4, 5)};
    Item second[2] = {[1].charges = KEEL_ITEMS(Counts, 4, 6)};
    assert_differs(test, KEEL_VALUE(Bag, .items = KEEL_SLICE(Items, first, 2)),
                   KEEL_VALUE(Bag, .items = KEEL_SLICE(Items, second, 2)),
                   "Bag.items[1].charges[1] is 5 in the first and 6 in the second");
}
