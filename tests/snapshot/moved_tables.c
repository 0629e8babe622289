/* A change by query hands whole chunks to another table without writing the entity index, which snapshots
 * and watches would otherwise learn it from. */
#include "fixture.h"

static keel_entity entities[SEVERAL_CHUNKS];

static void assert_numbered(const keel_world *world, bool placed)
{
    size_t right = 0;
    for (size_t index = 0; index < SEVERAL_CHUNKS; index++)
        right += points_of(world, entities[index]) == (int32_t)index &&
                 keel_has(world, entities[index], Position) == placed;
    cr_assert_eq(right, SEVERAL_CHUNKS);
}

SNAPSHOT_TEST(moved_tables, are_captured_and_restored_into_a_used_snapshot)
{
    spawn_numbered(world, SEVERAL_CHUNKS, entities);
    keel_query *all = keel_query_create(world, KEEL_TYPE(Healths));
    cr_assert(keel_world_register(world, KEEL_TYPE(Position)) && keel_world_capture(world, snapshot));
    cr_assert(keel_set_all(all, KEEL_VALUE(Position, 1, 2)));
    assert_numbered(world, true);
    cr_assert(keel_world_restore(world, snapshot));
    assert_numbered(world, false);

    cr_assert(keel_set_all(all, KEEL_VALUE(Position, 1, 2)) && keel_world_capture(world, snapshot));
    uint64_t hash = keel_world_hash(world);
    cr_assert(keel_remove_all(all, Position));
    assert_numbered(world, false);
    cr_assert(keel_world_restore(world, snapshot) && keel_world_hash(world) == hash);
    assert_numbered(world, true);

    keel_world *other = fixture_world(test, (keel_world_desc){0});
    cr_assert(keel_world_restore(other, snapshot));
    assert_numbered(other, true);
    keel_world_destroy(other);
}

WORLD_TEST(moved_tables, are_seen_by_a_watch)
{
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){.component = KEEL_TYPE(Health)});
    keel_changes changes;
    cr_assert(keel_watch_poll(watch, &changes) && changes.gained_count == SEVERAL_CHUNKS);
    cr_assert(keel_remove_all(keel_query_create(world, KEEL_TYPE(Healths)), Health));
    cr_assert(keel_watch_poll(watch, &changes) && changes.lost_count == SEVERAL_CHUNKS);
}

SNAPSHOT_TEST(moved_tables, are_seen_moving_back_by_a_watch_that_came_later)
{
    spawn_numbered(world, 3, NULL);
    cr_assert(keel_world_register(world, KEEL_TYPE(Position)) && keel_world_capture(world, snapshot));
    cr_assert(keel_add_all(keel_query_create(world, KEEL_TYPE(Healths)), Position));
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){.component = KEEL_TYPE(Position)});
    keel_changes changes;
    cr_assert(keel_watch_poll(watch, &changes) && changes.gained_count == 3);
    cr_assert(keel_world_restore(world, snapshot));
    cr_assert(keel_watch_poll(watch, &changes) && changes.lost_count == 3);
}
