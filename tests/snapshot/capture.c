/* What a snapshot holds, where it can be restored, and when it is refused. */
#include "fixture.h"

KEEL_COMPONENT(Scratch, (int32_t, kept), (int32_t, cache, transient));
KEEL_COMPONENT(Wide, (int32_t, number), aligned(256), struct_layout);
KEEL_COMPONENT(OtherHealth, (double, points), named("Health"));
KEEL_QUERY(Wides, (read, Wide, wide));
KEEL_QUERY(Hurt, (read, Health, health), (changed, Health));

SNAPSHOT_TEST(capture, brings_back_values_toggles_names_and_row_order)
{
    keel_entity crowd[4];
    spawn_numbered(world, LENGTH(crowd), crowd);
    keel_despawn(world, crowd[0]);
    keel_entity ship = keel_spawn(world, KEEL_VALUE(Shield, 3), KEEL_VALUE(Scratch, 1, 2));
    keel_enable(world, ship, Shield, false);
    keel_entity_set_name(world, ship, "ship");
    keel_spawn(world, KEEL_DEFAULT(keel_hidden));
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    uint64_t hash = keel_world_hash(world);
    cr_assert(keel_world_capture(world, snapshot));
    cr_assert(keel_world_hash(world) == hash && keel_snapshot_hash(snapshot) == hash);

    keel_enable(world, ship, Shield, true);
    keel_set(world, ship, Scratch, 8, 9);
    keel_entity_set_name(world, ship, "wreck");
    keel_despawn(world, crowd[3]);
    cr_assert(keel_world_restore(world, snapshot));

    cr_assert_str_eq(described(world, ship), "\"ship\" Scratch{kept: 1, cache: 2} Shield(off){strength: 3}");
    cr_assert(keel_entity_find(world, "ship") == ship && !keel_entity_find(world, "wreck"));
    assert_yields(healths, crowd[3], crowd[1], crowd[2]);
    cr_assert(keel_world_count(world) == 4 && keel_world_hash(world) == hash);
}

SNAPSHOT_TEST(capture, gives_the_same_handles_afterwards_in_any_world)
{
    keel_entity crowd[6];
    spawn_numbered(world, LENGTH(crowd), crowd);
    keel_despawn_many(world, ((keel_entity[]){crowd[4], crowd[1], crowd[2], crowd[5]}), 4);
    keel_entity reserved = keel_entity_reserve(world);
    cr_assert(keel_world_capture(world, snapshot));

    keel_entity first[5];
    spawn_numbered(world, LENGTH(first), first);
    cr_assert(keel_entity_unreserve(world, reserved));
    keel_world *other = fixture_world(test, (keel_world_desc){0});
    spawn_numbered(other, SEVERAL_CHUNKS, NULL);
    for (keel_world **each = (keel_world *[]){world, other, NULL}; *each; each++) {
        keel_entity again[LENGTH(first)];
        cr_assert(keel_world_restore(*each, snapshot));
        cr_assert(!keel_alive(*each, first[0]) && keel_entity_reserved(*each, reserved));
        spawn_numbered(*each, LENGTH(again), again);
        cr_assert_arr_eq(again, first, sizeof first);
    }
    keel_world_destroy(other);
}

SNAPSHOT_TEST(capture, undoes_new_types_and_tables_any_number_of_times)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Position, 1, 2));
    cr_assert(keel_world_capture(world, snapshot));
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    keel_query *positions = keel_query_create(world, KEEL_TYPE(Positions));
    for (int round = 0; round < 4; round++) {
        keel_add(world, entity, Health);
        keel_spawn_many(world, NULL, SEVERAL_CHUNKS, KEEL_DEFAULT(Owned), KEEL_DEFAULT(Health));
        if (round >= 2)
            keel_world_trim(world);
        cr_assert(keel_world_restore(world, snapshot) && keel_world_restore(world, snapshot));
        cr_assert_str_eq(described(world, entity), "Position{x: 1, y: 2}");
        assert_yields(positions, entity);
        cr_assert(keel_query_count(healths) == 0 && owned_ledger()->live == 0);
    }
}

SNAPSHOT_TEST(capture, of_an_empty_world_empties_another)
{
    cr_assert(keel_world_capture(world, snapshot));
    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_entity entity = keel_spawn(other, KEEL_DEFAULT(Owned));
    keel_entity_set_name(other, entity, "gone");
    cr_assert(keel_world_restore(other, snapshot));
    cr_assert(!keel_alive(other, entity) && !keel_entity_find(other, "gone") && !keel_world_count(other));
    cr_assert_eq(keel_world_hash(other), keel_world_hash(world));
    keel_world_destroy(other);
}

static void count_notice(const keel_notice *notice, void *context)
{
    (void)notice;
    ++*(int *)context;
}

SNAPSHOT_TEST(capture, raises_no_notice)
{
    keel_entity early = keel_spawn(world, KEEL_DEFAULT(Health));
    cr_assert(keel_world_capture(world, snapshot));
    keel_despawn(world, early);
    keel_spawn(world, KEEL_DEFAULT(Position));
    int notices = 0;
    keel_listener *listener =
        keel_listener_create(world, &(keel_listener_desc){.notice = count_notice, .context = &notices});
    cr_assert(keel_world_restore(world, snapshot) && keel_world_capture(world, snapshot));
    cr_assert_eq(notices, 0);
    keel_set(world, early, Health, 1);
    cr_assert_eq(notices, 1);
    keel_listener_destroy(listener);
}

static size_t rows_of(keel_query *hurt)
{
    size_t rows = 0;
    KEEL_BATCHES(Hurt, batch, hurt)
        rows += batch.count;
    return rows;
}

/* Whatever the loop made of the change is undone, though the changed chunk itself is not written. */
SNAPSHOT_TEST(capture, leaves_a_change_due_that_was_due_then)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    keel_query *hurt = keel_query_create(world, KEEL_TYPE(Hurt));
    cr_assert_eq(rows_of(hurt), 1);
    keel_set(world, entity, Health, 5);
    cr_assert(keel_world_capture(world, snapshot));
    cr_assert_eq(rows_of(hurt), 1);
    cr_assert(keel_world_restore(world, snapshot));
    cr_assert_eq(rows_of(hurt), 1);
    cr_assert(keel_world_capture(world, snapshot));
    cr_assert_eq(rows_of(hurt), 0);
}

SNAPSHOT_TEST(capture, keeps_values_aligned)
{
    keel_spawn_many(world, NULL, 300, KEEL_VALUE(Wide, 7));
    cr_assert(keel_world_capture(world, snapshot));
    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_query *wides = keel_query_create(other, KEEL_TYPE(Wides));
    cr_assert(keel_world_restore(other, snapshot) && keel_query_count(wides) == 300);
    KEEL_BATCHES(Wides, batch, wides)
        cr_assert((uintptr_t)batch.wide % 256 == 0 && batch.wide[batch.count - 1].number == 7);
    keel_world_destroy(other);
}

SNAPSHOT_TEST(capture, owns_copies_of_first_middle_and_last_rows)
{
    static keel_entity owners[SEVERAL_CHUNKS];
    for (int32_t index = 0; index < SEVERAL_CHUNKS; index++)
        owners[index] = keel_spawn(world, KEEL_VALUE(Owned, own(index)));
    cr_assert(keel_world_capture(world, snapshot));
    for (const int32_t *row = (int32_t[]){0, SEVERAL_CHUNKS / 2, SEVERAL_CHUNKS - 1, -1}; *row >= 0; row++) {
        for (int change = 0; change < 3; change++) {
            cr_assert(change == 0   ? keel_despawn(world, owners[*row])
                      : change == 1 ? keel_add(world, owners[*row], Frozen)
                                    : keel_set(world, owners[*row], Owned, own(-1)));
            cr_assert(keel_world_restore(world, snapshot));
            cr_assert_eq(owned_ledger()->live, 2L * SEVERAL_CHUNKS);
            for (int32_t index = 0; index < SEVERAL_CHUNKS; index++)
                cr_assert_eq(number_of(world, owners[index]), index);
        }
    }
}

SNAPSHOT_TEST(capture, can_be_read_and_restored_after_its_world_is_gone)
{
    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_entity entity = keel_spawn(other, KEEL_VALUE(Owned, own(4)));
    cr_assert(keel_world_capture(other, snapshot));
    keel_world_destroy(other);
    cr_assert_eq(number_of(keel_snapshot_world(snapshot), entity), 4);
    cr_assert(keel_world_restore(world, snapshot));
    cr_assert_eq(number_of(world, entity), 4);
}

SNAPSHOT_TEST(capture, uses_the_hooks_of_the_world_that_it_is_from)
{
    account first;
    account second;
    open_account(&first);
    open_account(&second);
    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_entity_spawn(other, &(keel_value){&first.type, NULL, 0}, 1);
    keel_world_register(world, &second.type);
    cr_assert(keel_world_capture(other, snapshot) && keel_world_restore(world, snapshot));
    keel_world_destroy(other);
    cr_assert(first.balance == 1 && second.balance == 1);

    cr_assert(keel_world_capture(world, snapshot));
    cr_assert(first.balance == 0 && second.balance == 2);
    cr_assert(keel_world_clear(world) && keel_world_capture(world, snapshot));

    cr_assert(keel_world_rebind(world, &first.type) && keel_spawn(world, KEEL_DEFAULT(Owned)));
    cr_assert(keel_world_capture(world, snapshot));
    cr_assert(first.balance == 2 && second.balance == 0);
    cr_assert(keel_world_clear(world) && keel_world_capture(world, snapshot));
}

SNAPSHOT_TEST(capture, follows_a_world_that_means_something_else_by_a_name)
{
    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_spawn(other, KEEL_DEFAULT(Health));
    keel_spawn(world, KEEL_VALUE(OtherHealth, 0.5));
    cr_assert(keel_world_capture(world, snapshot) && keel_world_capture(other, snapshot));
    assert_refused(keel_world_restore(world, snapshot), TYPE, "Health is declared in two ways");

    /* With no entity that has it, the name is no obstacle. */
    cr_assert(keel_world_clear(other) && keel_world_capture(other, snapshot));
    cr_assert(keel_world_restore(world, snapshot));
    keel_entity entity = keel_spawn(world, KEEL_VALUE(OtherHealth, 1.5));
    cr_assert(keel_world_capture(world, snapshot));
    cr_assert_str_eq(described(keel_snapshot_world(snapshot), entity), "Health{points: 1.5}");
    keel_world_destroy(other);
}

WORLD_TEST(capture, size_is_what_it_holds_from_its_own_allocator)
{
    test_heap heap = {0};
    keel_snapshot *snapshot = keel_snapshot_create(&(keel_snapshot_desc){test_heap_allocator(&heap), {0}});
    cr_assert_eq(keel_snapshot_size(snapshot), heap.bytes);
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    size_t requests = test->heap.requests;
    cr_assert(keel_world_capture(world, snapshot));
    cr_assert(keel_snapshot_size(snapshot) == heap.bytes && heap.bytes > SEVERAL_CHUNKS * sizeof(Health));
    cr_assert_eq(test->heap.requests, requests);
    keel_snapshot_destroy(snapshot);
    assert_heap_empty(&heap);
}

SNAPSHOT_TEST(capture, an_empty_snapshot_has_nothing_to_give)
{
    assert_refused(keel_world_restore(world, snapshot), LIFECYCLE, "nothing has been captured");
    cr_assert(!keel_snapshot_world(snapshot) && !keel_snapshot_section_at(snapshot, 0));
    cr_assert(!keel_snapshot_world(NULL) && !keel_snapshot_section_at(NULL, 0));
    cr_assert(!keel_snapshot_hash(NULL) && !keel_snapshot_size(NULL));
    keel_snapshot_destroy(NULL);
}

SNAPSHOT_TEST(capture, needs_a_world_and_a_snapshot)
{
    assert_refused(keel_world_capture(world, NULL), ARGUMENT, "cannot capture", "NULL");
    assert_refused(keel_world_restore(world, NULL), ARGUMENT, "cannot restore", "NULL");
    assert_refused(keel_world_capture(NULL, snapshot), ARGUMENT, "cannot capture", "the world is NULL");
    assert_refused(keel_world_restore(NULL, snapshot), ARGUMENT, "cannot restore", "the world is NULL");
}

static void capture_and_restore(const keel_notice *notice, void *snapshot)
{
    cr_assert_not(keel_world_capture((keel_world *)notice->world, snapshot));
    cr_assert_not(keel_world_restore((keel_world *)notice->world, snapshot));
}

SNAPSHOT_TEST(capture, is_refused_in_a_loop_a_lock_and_a_callback)
{
    cr_assert(keel_world_capture(world, snapshot));
    uint64_t captured = keel_snapshot_hash(snapshot);
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    KEEL_BATCHES(Healths, batch, healths) {
        assert_refused(keel_world_capture(world, snapshot), LOCKED, "cannot capture", "a loop is open");
        assert_refused(keel_world_restore(world, snapshot), LOCKED, "cannot restore", "a loop is open");
    }
    keel_world_lock(world);
    assert_refused(keel_world_restore(world, snapshot), LOCKED, "systems are running");
    keel_world_unlock(world);

    keel_listener *listener = keel_listener_create(
        world, &(keel_listener_desc){.notice = capture_and_restore, .context = snapshot});
    keel_set(world, entity, Health, 1);
    keel_listener_destroy(listener);
    assert_error_among(&test->errors, KEEL_ERROR_LOCKED, "cannot capture", "inside a notice");
    assert_error_among(&test->errors, KEEL_ERROR_LOCKED, "cannot restore", "inside a notice");
    error_log_clear(&test->errors);
    cr_assert(keel_alive(world, entity) && keel_snapshot_hash(snapshot) == captured);
}
