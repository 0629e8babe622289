/* Failing each allocation in turn: one error, no leak, and the world as it was. */
#include "fixture.h"

enum {
    CROWD = 600,
    CALLS = 20,
};

typedef struct scene {
    keel_world *world;
    keel_query *healths;
    keel_entity crowd[CROWD];
    keel_entity reserved;
    size_t notices;
} scene;

KEEL_COMPONENT(Cargo, (keel_byte, bytes, array(500), transient));

static void count_notice(const keel_notice *notice, void *context)
{
    (void)notice;
    ((scene *)context)->notices++;
}

static void name_target(const keel_world *world, keel_entity entity, keel_dependants *list, void *context)
{
    (void)context;
    Target target;
    if (keel_get(world, entity, Target, &target))
        keel_dependants_add(list, target.entity);
}

/* A chain of dependants in a world with no room to spare, not even in its index. */
static void set_scene(fixture *test, scene *scene)
{
    keel_world *world = scene->world = fixture_world(test, (keel_world_desc){0});
    scene->healths = keel_query_create(world, KEEL_TYPE(Healths));
    keel_query_create(world, KEEL_TYPE(Healing));
    keel_listener_create(
        world, &(keel_listener_desc){.notice = count_notice, .dependants = name_target, .context = scene});
    for (size_t index = 0; index < CROWD; index++)
        scene->crowd[index] =
            keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Owned),
                       KEEL_VALUE(Target, index ? scene->crowd[index - 1] : KEEL_NULL_ENTITY));
    for (size_t index = 0; index < 8; index++)
        keel_entity_set_name(world, scene->crowd[index], "named");
    do
        scene->reserved = keel_entity_reserve(world);
    while (keel_index(scene->reserved) < 1023);
    keel_world_trim(world);
    scene->notices = 0;
}

static bool open_a_list(keel_query *query)
{
    keel_batch_list *list = keel_batch_list_create(query);
    bool opened = list && keel_batch_list_open(list, NULL);
    keel_batch_list_destroy(list);
    return opened;
}

static bool make_call(scene *scene, int call)
{
    keel_world *world = scene->world;
    keel_entity entity = scene->crowd[CROWD / 2];
    const keel_edit edits[] = {{KEEL_EDIT_SET, 0, KEEL_TYPE(Owned), NULL},
                               {KEEL_EDIT_ADD, 0, KEEL_TYPE(Shield), NULL}};
    switch (call) {
    case 0:
        return keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Owned), KEEL_DEFAULT(Body));
    case 1:
        return keel_spawn_many(world, NULL, CROWD, KEEL_DEFAULT(Cargo), KEEL_DEFAULT(Owned));
    case 2:
        return keel_set(world, entity, Body, 1);
    case 3:
        return keel_set_field(world, entity, Body, mass, 1);
    case 4:
        return keel_remove(world, entity, Owned);
    case 5:
        return keel_entity_apply(world, entity, edits, LENGTH(edits));
    case 6:
        return keel_entity_reserve(world);
    case 7:
        return keel_entity_spawn_reserved(world, scene->reserved, edits, LENGTH(edits));
    case 8:
        return keel_entity_set_name(world, entity, "renamed");
    case 9:
        return keel_despawn(world, entity);
    case 10:
        return keel_despawn_all(scene->healths);
    case 11:
        return keel_add_all(scene->healths, Cargo);
    case 12:
        return keel_set_all(scene->healths, KEEL_DEFAULT(Owned));
    case 13:
        return keel_remove_all(scene->healths, Owned);
    case 14:
        return keel_entities_copy(world, world, scene->crowd, CROWD, NULL);
    case 15:
        return keel_query_create(world, &(keel_query_type){0});
    case 16:
        return keel_query_create(world, KEEL_TYPE(Moving));
    case 17:
        return keel_listener_create(
            world,
            &(keel_listener_desc){.component = KEEL_TYPE(Body), .notice = count_notice, .context = scene});
    case 18:
        return keel_world_register(world, KEEL_TYPE(Body));
    default:
        return open_a_list(scene->healths);
    }
}

/* Returns whether the call got as far as that allocation. */
static bool fail_allocation(fixture *test, int call, size_t nth, uint64_t hash_after)
{
    static scene scene;
    set_scene(test, &scene);
    uint64_t hash = keel_world_hash(scene.world);
    test_heap_fail_from(&test->heap, nth);
    bool succeeded = make_call(&scene, call);
    bool refused = test_heap_recover(&test->heap);
    cr_assert_neq(succeeded, refused, "call %d, allocation %zu", call, nth);

    if (refused) {
        assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
        cr_assert_eq(keel_world_hash(scene.world), hash, "call %d, allocation %zu", call, nth);
        cr_assert(scene.notices == 0 && owned_ledger()->live == CROWD);
        cr_assert(make_call(&scene, call));
    }
    cr_assert_eq(keel_world_hash(scene.world), hash_after, "call %d, allocation %zu", call, nth);
    keel_world_destroy(scene.world);
    return refused;
}

WORLD_TEST(out_of_memory, each_call_fails_cleanly_and_can_be_made_again)
{
    static scene untroubled;
    for (int call = 0; call < CALLS; call++) {
        set_scene(test, &untroubled);
        cr_assert(make_call(&untroubled, call));
        uint64_t hash_after = keel_world_hash(untroubled.world);
        keel_world_destroy(untroubled.world);

        size_t nth = 1;
        while (fail_allocation(test, call, nth, hash_after))
            nth++;
        cr_assert_gt(nth, 1, "call %d allocates nothing", call);
    }
}

WORLD_TEST(out_of_memory, creating_a_world_and_copying_into_it_fail_cleanly)
{
    keel_entity original = keel_spawn(world, KEEL_DEFAULT(Owned), KEEL_DEFAULT(Shield));
    keel_entity_set_name(world, original, "original");
    size_t blocks = test->heap.blocks;
    bool copied = false;
    for (size_t nth = 1; !copied; nth++) {
        test_heap_fail_at(&test->heap, nth);
        keel_world *fresh = fixture_world(test, (keel_world_desc){0});
        copied = fresh && keel_entities_copy(fresh, world, &original, 1, NULL);
        cr_assert_neq(copied, test_heap_recover(&test->heap));
        if (!copied)
            assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
        cr_assert_eq(keel_world_count(fresh), copied);
        keel_world_destroy(fresh);
        cr_assert_eq(test->heap.blocks, blocks);
    }
}

WORLD_TEST(out_of_memory, despawning_and_trimming_need_none)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    spawn_numbered(world, SEVERAL_CHUNKS, entities);
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    test_heap_fail_from(&test->heap, 1);
    cr_assert(keel_despawn_many(world, entities + 1, SEVERAL_CHUNKS - 1));
    uint64_t hash = keel_world_hash(world);
    cr_assert(keel_world_trim(world) && keel_world_hash(world) == hash);
    assert_yields(healths, entities[0]);
}
