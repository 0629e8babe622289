/* Many entities at a time, by array and by query. */
#include "fixture.h"

KEEL_QUERY(Thawed, (read, Health, health), (optional_read, Position, position), (without, Frozen));

WORLD_TEST(bulk, spawning_equals_spawning_one_by_one)
{
    static Health healths[SEVERAL_CHUNKS];
    static Body bodies[SEVERAL_CHUNKS];
    static keel_entity spawned[SEVERAL_CHUNKS];
    for (int32_t index = 0; index < SEVERAL_CHUNKS; index++) {
        healths[index] = (Health){index, -index};
        bodies[index] = (Body){index, 1};
    }
    cr_assert(keel_spawn_many(world, spawned, SEVERAL_CHUNKS, KEEL_ARRAY(Health, healths),
                              KEEL_ARRAY(Body, bodies), KEEL_VALUE(Position, 1, 2), KEEL_DEFAULT(Visible)));

    keel_world *singly = fixture_world(test, (keel_world_desc){0});
    for (size_t index = 0; index < SEVERAL_CHUNKS; index++)
        cr_assert_eq(spawned[index], keel_spawn(singly, KEEL_VALUE_FROM(Health, &healths[index]),
                                                KEEL_VALUE_FROM(Body, &bodies[index]),
                                                KEEL_VALUE(Position, 1, 2), KEEL_DEFAULT(Visible)));
    cr_assert_eq(keel_world_hash(world), keel_world_hash(singly));
    keel_world_destroy(singly);
}

WORLD_TEST(bulk, a_stride_picks_values_out_of_larger_structs)
{
    const struct {
        char before;
        Health health;
    } records[] = {{'a', {1, 2}}, {'b', {3, 4}}};
    keel_entity spawned[LENGTH(records)];
    const keel_value value = {KEEL_TYPE(Health), &records[0].health, sizeof records[0]};
    cr_assert(keel_entities_spawn(world, spawned, LENGTH(records), &value, 1));
    cr_assert_str_eq(described(world, spawned[1]), "Health{points: 3, most: 4}");
}

WORLD_TEST(bulk, an_entity_may_be_listed_twice)
{
    keel_entity entity = keel_spawn(world);
    const keel_entity twice[] = {entity, entity};
    const Health healths[] = {{1, 1}, {2, 2}};
    cr_assert(keel_set_many(world, twice, 2, KEEL_ARRAY(Health, healths)));
    cr_assert_eq(points_of(world, entity), 2);
    cr_assert(keel_add_many(world, twice, 2, Owned));
    cr_assert_eq(owned_ledger()->live, 1);
    cr_assert(keel_remove_many(world, twice, 2, Owned));
    cr_assert_eq(owned_ledger()->live, 0);
    cr_assert(keel_despawn_many(world, twice, 2));
    cr_assert_eq(keel_world_count(world), 0);
}

WORLD_TEST(bulk, one_dead_entity_fails_the_whole_call)
{
    keel_entity entities[3];
    spawn_numbered(world, LENGTH(entities), entities);
    keel_despawn(world, entities[2]);
    assert_refused(keel_despawn_many(world, entities, 3), DEAD, "despawn entity 2v1");
    assert_refused(keel_set_many(world, entities, 3, KEEL_VALUE(Health, 9)), DEAD,
                   "set Health on entity 2v1");
    assert_refused(keel_add_many(world, entities, 3, Frozen), DEAD, "add Frozen to entity 2v1");
    assert_refused(keel_remove_many(world, entities, 3, Health), DEAD, "remove Health from entity 2v1");
}

WORLD_TEST(bulk, bad_arguments_are_refused)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    assert_refused(keel_spawn_many(world, NULL, 2, KEEL_DEFAULT(Health), KEEL_DEFAULT(Health)), ARGUMENT,
                   "Health is given twice");
    assert_refused(keel_spawn_many(world, NULL, KEEL_MAX_ENTITIES), LIMIT, "at most 2147418112");
    assert_refused(keel_spawn_many(world, NULL, SIZE_MAX), LIMIT, "at most");
    assert_refused(keel_entities_spawn(world, NULL, 2, NULL, 1), ARGUMENT, "`values` is NULL");
    assert_refused(keel_despawn_many(world, NULL, 1), ARGUMENT, "`entities` is NULL");
    assert_refused(keel_add_many(world, NULL, 1, Frozen), ARGUMENT, "add Frozen", "`entities` is NULL");
    assert_refused(keel_entities_add(world, &entity, 1, NULL), ARGUMENT, "type is NULL");
    assert_refused(keel_entities_remove(world, &entity, 1, NULL), ARGUMENT, "type is NULL");
    assert_refused(keel_entities_get(world, &entity, 1, KEEL_TYPE(Health), NULL, NULL), ARGUMENT,
                   "`out` is NULL");
}

WORLD_TEST(bulk, no_entities_is_no_change)
{
    uint64_t hash = keel_world_hash(world);
    cr_assert(keel_spawn_many(world, NULL, 0, KEEL_DEFAULT(Health), KEEL_DEFAULT(Owned)));
    cr_assert(keel_set_many(world, NULL, 0, KEEL_DEFAULT(Health)));
    cr_assert(keel_add_many(world, NULL, 0, Owned) && keel_remove_many(world, NULL, 0, Health));
    cr_assert(keel_despawn_many(world, NULL, 0) && keel_entities_copy(world, world, NULL, 0, NULL));
    cr_assert_eq(keel_world_hash(world), hash);
}

WORLD_TEST(bulk, getting_says_which_it_found)
{
    const keel_entity entities[] = {keel_spawn(world), keel_spawn(world, KEEL_VALUE(Health, 5)),
                                    KEEL_NULL_ENTITY};
    Health healths[] = {{-1, -1}, {-1, -1}, {-1, -1}};
    bool found[] = {true, false, true};
    cr_assert_eq(keel_get_many(world, entities, 3, Health, healths, found), 1);
    cr_assert(!found[0] && found[1] && !found[2]);
    cr_assert(healths[0].points == -1 && healths[1].points == 5 && healths[2].points == -1);
    cr_assert_eq(keel_get_many(world, entities, 3, Health, healths, NULL), 1);
}

WORLD_TEST(bulk, by_query_reaches_the_matches_alone)
{
    keel_entity frozen = keel_spawn(world, KEEL_VALUE(Health, 9), KEEL_DEFAULT(Frozen));
    keel_entity thawed[2];
    spawn_numbered(world, LENGTH(thawed), thawed);
    keel_query *query = keel_query_create(world, KEEL_TYPE(Thawed));

    const Shield shields[] = {{1}, {2}};
    cr_assert(keel_set_all(query, KEEL_ARRAY(Shield, shields)) && keel_add_all(query, Visible));
    cr_assert_str_eq(described(world, thawed[1]), "Health{points: 1, most: 0} Shield{strength: 2} Visible");
    cr_assert(keel_remove_all(query, Shield));
    cr_assert_str_eq(described(world, thawed[0]), "Health{points: 0, most: 0} Visible");
    cr_assert(keel_despawn_all(query));
    cr_assert_eq(keel_world_count(world), 1);
    cr_assert_str_eq(described(world, frozen), "Frozen Health{points: 9, most: 0}");
}

WORLD_TEST(bulk, reading_a_query_stops_at_the_capacity_and_counts_on)
{
    enum {
        CAPACITY = SEVERAL_CHUNKS - 7
    };
    static Health healths[CAPACITY + 1];
    static keel_entity entities[CAPACITY + 1];
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    keel_query *query = keel_query_create(world, KEEL_TYPE(Thawed));
    cr_assert_eq(keel_get_all(query, Health, healths, CAPACITY), SEVERAL_CHUNKS);
    cr_assert_eq(keel_query_entities(query, entities, CAPACITY), SEVERAL_CHUNKS);
    for (int32_t index = 0; index < CAPACITY; index++)
        cr_assert(healths[index].points == index && points_of(world, entities[index]) == index);
    cr_assert(healths[CAPACITY].points == 0 && entities[CAPACITY] == KEEL_NULL_ENTITY);

    Position position;
    assert_refused(keel_get_all(query, Position, &position, 1), ABSENT, "Position", "Thawed");
}

static void count_notice(const keel_notice *notice, void *context)
{
    *(size_t *)context += keel_world_entities(notice->world, NULL, 0) == SEVERAL_CHUNKS + 1;
}

WORLD_TEST(bulk, clearing_tells_of_every_entity_and_then_despawns_all_without_memory)
{
    keel_entity hidden = keel_spawn(world, KEEL_DEFAULT(Owned), KEEL_DEFAULT(keel_hidden));
    keel_entity reserved = keel_entity_reserve(world);
    keel_entity_set_name(world, hidden, "hidden");
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    size_t told = 0;
    keel_listener *listener = keel_listener_create(
        world, &(keel_listener_desc){.on = KEEL_NOTICE_DESPAWNING, .notice = count_notice, .context = &told});

    test_heap_fail_from(&test->heap, 1);
    cr_assert(keel_world_clear(world) && !test_heap_recover(&test->heap));
    cr_assert(told == SEVERAL_CHUNKS + 1 && owned_ledger()->live == 0 && keel_world_count(world) == 0);
    cr_assert(!keel_alive(world, hidden) && !keel_entity_find(world, "hidden") &&
              keel_entity_reserved(world, reserved));

    keel_listener_destroy(listener);
    keel_entity fresh = keel_spawn(world, KEEL_DEFAULT(Health));
    cr_assert_eq(keel_generation(fresh), 2);
    assert_yields(healths, fresh);
}
