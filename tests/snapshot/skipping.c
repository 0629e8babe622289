/* Unwritten chunks are skipped, which the calls of a copy hook show, and written ones never are. */
#include "fixture.h"

enum {
    OWNERS = 3 * 8192,
    RING = 4,
};

typedef struct crowd {
    keel_entity owners[OWNERS];
    long chunk_rows;
} crowd;

/* One table of several full chunks. */
static const crowd *gather(keel_world *world)
{
    static crowd crowd;
    keel_table_info table;
    cr_assert(keel_spawn_many(world, crowd.owners, OWNERS, KEEL_DEFAULT(Owned), KEEL_DEFAULT(Health)));
    cr_assert(keel_world_table_at(world, 0, &table) && OWNERS % table.chunk_rows == 0);
    crowd.chunk_rows = (long)table.chunk_rows;
    return &crowd;
}

#define assert_copies(call, expected)                                                          \
    do {                                                                                       \
        owned_ledger()->copies = 0;                                                            \
        cr_assert(call);                                                                       \
        cr_assert_eq(owned_ledger()->copies, expected, "it made %ld", owned_ledger()->copies); \
        cr_assert_eq(keel_snapshot_hash(snapshot), keel_world_hash(world));                    \
    } while (0)

SNAPSHOT_TEST(skipping, copies_only_the_written_chunks_of_the_written_component)
{
    const crowd *crowd = gather(world);
    assert_copies(keel_world_capture(world, snapshot), OWNERS);
    assert_copies(keel_world_capture(world, snapshot), 0);
    assert_copies(keel_world_restore(world, snapshot), 0);

    keel_set_field(world, crowd->owners[0], Owned, label, 1);
    keel_set_field(world, crowd->owners[crowd->chunk_rows - 1], Owned, label, 1);
    assert_copies(keel_world_capture(world, snapshot), crowd->chunk_rows);
    keel_set_field(world, crowd->owners[crowd->chunk_rows - 1], Owned, label, 2);
    keel_set_field(world, crowd->owners[crowd->chunk_rows], Owned, label, 2);
    assert_copies(keel_world_restore(world, snapshot), 2 * crowd->chunk_rows);
    assert_copies(keel_world_restore(world, snapshot), 0);

    keel_query *healing = keel_query_create(world, KEEL_TYPE(Healing));
    KEEL_BATCHES(Healing, batch, healing)
        batch.health.points[0]++;
    assert_copies(keel_world_capture(world, snapshot), 0);
    KEEL_BATCHES(Healing, batch, healing)
        batch.health.points[0]++;
    assert_copies(keel_world_restore(world, snapshot), 0);
}

SNAPSHOT_TEST(skipping, a_despawn_costs_its_own_chunk_and_the_last)
{
    const crowd *crowd = gather(world);
    cr_assert(keel_world_capture(world, snapshot));
    keel_despawn(world, crowd->owners[0]);
    assert_copies(keel_world_restore(world, snapshot), 2 * crowd->chunk_rows);
    keel_despawn(world, crowd->owners[OWNERS - 1]);
    assert_copies(keel_world_capture(world, snapshot), crowd->chunk_rows - 1);
}

SNAPSHOT_TEST(skipping, trims_names_and_other_tables_cost_no_chunk)
{
    const crowd *crowd = gather(world);
    cr_assert(keel_world_capture(world, snapshot));
    for (int restoring = 0; restoring < 2; restoring++) {
        keel_entity_set_name(world, crowd->owners[restoring], "named");
        keel_spawn_many(world, NULL, SEVERAL_CHUNKS, KEEL_DEFAULT(Position));
        keel_world_trim(world);
        assert_copies((restoring ? keel_world_restore : keel_world_capture)(world, snapshot), 0);
    }
}

WORLD_TEST(skipping, each_snapshot_of_a_ring_keeps_its_own_account)
{
    const crowd *crowd = gather(world);
    keel_snapshot *ring[RING];
    for (int32_t index = 0; index < RING; index++) {
        ring[index] = fixture_snapshot(test);
        keel_set_field(world, crowd->owners[0], Owned, label, index);
        cr_assert(keel_world_capture(world, ring[index]));
    }
    for (const int32_t *index = (int32_t[]){1, 3, 0, 2, 0, -1}; *index >= 0; index++) {
        keel_snapshot *snapshot = ring[*index];
        int32_t label = -1;
        assert_copies(keel_world_restore(world, snapshot), crowd->chunk_rows);
        cr_assert(keel_get_field(world, crowd->owners[0], Owned, label, &label) && label == *index);
    }
    for (size_t index = 0; index < RING; index++)
        keel_snapshot_destroy(ring[index]);
}

SNAPSHOT_TEST(skipping, starts_over_with_each_world_that_it_meets)
{
    keel_world *first = fixture_world(test, (keel_world_desc){0});
    gather(first);
    cr_assert(keel_world_capture(first, snapshot));
    assert_copies(keel_world_restore(world, snapshot), OWNERS);
    assert_copies(keel_world_restore(world, snapshot), 0);
    assert_copies(keel_world_capture(world, snapshot), 0);
    assert_copies(keel_world_restore(first, snapshot), OWNERS);
    keel_world_destroy(first);
}

/* Hands out the same addresses again once everything has been given back. */
typedef struct arena {
    _Alignas(KEEL_MAX_ALIGNMENT) unsigned char bytes[1 << 16];
    size_t used;
    size_t blocks;
} arena;

static void *arena_allocate(size_t size, size_t alignment, void *context)
{
    arena *arena = context;
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    cr_assert_leq(start + size, sizeof arena->bytes);
    arena->used = start + size;
    arena->blocks++;
    return arena->bytes + start;
}

static void arena_release(void *block, size_t size, size_t alignment, void *context)
{
    (void)block;
    (void)size;
    (void)alignment;
    arena *arena = context;
    arena->used = --arena->blocks ? arena->used : 0;
}

WORLD_TEST(skipping, a_new_world_at_an_old_address_is_a_stranger)
{
    static arena arena;
    const keel_world_desc desc = {.allocator = {arena_allocate, arena_release, &arena}};
    keel_snapshot *snapshots[] = {fixture_snapshot(test), fixture_snapshot(test), fixture_snapshot(test)};
    keel_world *old = keel_world_create(&desc);
    uintptr_t address = (uintptr_t)old;
    keel_entity entity = keel_spawn(old, KEEL_VALUE(Health, 1));
    for (size_t index = 0; index < LENGTH(snapshots); index++)
        cr_assert(keel_world_capture(old, snapshots[index]));
    keel_snapshot_destroy(snapshots[1]);
    keel_world_destroy(old);

    keel_world *young = keel_world_create(&desc);
    cr_assert((uintptr_t)young == address && keel_spawn(young, KEEL_VALUE(Health, 2)) == entity);
    cr_assert(keel_world_capture(young, snapshots[0]) && keel_world_restore(young, snapshots[2]));
    cr_assert(points_of(keel_snapshot_world(snapshots[0]), entity) == 2 && points_of(young, entity) == 1);
    keel_world_destroy(young);
    keel_snapshot_destroy(snapshots[0]);
    keel_snapshot_destroy(snapshots[2]);
}

static void write_count(const void *owner, keel_section *section)
{
    keel_write_record(section, "count", int32_t, (const int32_t *)owner, 1);
}

static bool read_count(void *owner, keel_section *section)
{
    const int32_t *count = keel_read_record(section, "count", int32_t, NULL);
    *(int32_t *)owner = count ? *count : 0;
    return count;
}

WORLD_TEST(skipping, a_steady_ring_allocates_nothing)
{
    enum {
        WARM_ROUNDS = 6 * RING,
        SPARKS = 2500,
    };
    static keel_entity sparks[SPARKS];
    const crowd *crowd = gather(world);
    keel_entity_set_name(world, crowd->owners[1], "named");
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Position), "sparks"});
    int32_t round = 0;
    const keel_section_desc section = {"round", write_count, read_count, &round};
    keel_snapshot *ring[RING];
    for (size_t index = 0; index < RING; index++)
        ring[index] = fixture_snapshot(test);

    size_t requests = 0;
    for (int32_t next = 0; next < 2 * WARM_ROUNDS; round = ++next) {
        keel_changes changes;
        requests = next == WARM_ROUNDS ? test->heap.requests : requests;
        keel_set_field(world, crowd->owners[0], Owned, label, round);
        cr_assert(keel_spawn_many(world, sparks, SPARKS, KEEL_DEFAULT(Position)));
        cr_assert(keel_watch_poll(watch, &changes));
        if (next % 3 == 0)
            cr_assert(keel_despawn_many(world, sparks, SPARKS));
        cr_assert(keel_world_capture_with(world, ring[next % RING], &section, 1));
        cr_assert(keel_world_restore_with(world, ring[next >= RING ? (next + 1) % RING : 0], &section, 1));
        cr_assert(keel_world_restore_with(world, ring[next % RING], &section, 1) && round == next);
        if (next % 3 != 0)
            cr_assert(keel_despawn_many(world, sparks, SPARKS));
    }
    cr_assert_eq(test->heap.requests, requests);
    for (size_t index = 0; index < RING; index++)
        keel_snapshot_destroy(ring[index]);
}
