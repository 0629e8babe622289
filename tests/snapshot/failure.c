/* Failing each allocation and each copy hook of a capture or a restore in turn: one error, no leak, and both
 * the world and the snapshot as they were. */
#include "fixture.h"

KEEL_COMPONENT(Cargo, (keel_byte, bytes, array(8000), transient));

enum {
    CARRIERS = 140, /* which take three chunks */
    FILLERS = 600,  /* and two pages of the index */
};

typedef enum call {
    CAPTURE_FIRST,
    CAPTURE_AGAIN,
    CAPTURE_ELSEWHERE,
    RESTORE_IN_PLACE,
    RESTORE_ELSEWHERE,
    CALLS,
} call;

typedef struct scene {
    keel_world *world;
    keel_snapshot *snapshot;
    Owned keepsakes[2];
    keel_section_desc sections[2];
} scene;

static void write_keepsake(const void *owner, keel_section *section)
{
    keel_write_record(section, "keepsake", Owned, (const Owned *)owner, 1);
}

static bool read_keepsake(void *owner, keel_section *section)
{
    const Owned *stored = keel_read_record(section, "keepsake", Owned, NULL);
    Owned copy;
    if (!stored || !keel_value_copy(KEEL_TYPE(Owned), &copy, stored, NULL))
        return false;
    keel_value_destroy(KEEL_TYPE(Owned), owner);
    *(Owned *)owner = copy;
    return true;
}

/* Each era has a table, names, a watch and numbers of its own. */
static void begin_era(scene *scene, int32_t era)
{
    keel_world *world = scene->world;
    keel_value mark = era == 1 ? KEEL_DEFAULT(Frozen) : KEEL_DEFAULT(Shield);
    keel_world_clear(world);
    for (int32_t index = 0; index < CARRIERS; index++) {
        keel_entity entity =
            keel_spawn(world, KEEL_VALUE(Owned, own((100 * era) + index)), KEEL_DEFAULT(Cargo), mark);
        keel_entity_set_name(world, entity, index < 5 ? "carrier" : NULL);
    }
    keel_spawn(world, KEEL_VALUE(Owned, own(era)));
    spawn_numbered(world, (size_t)era * FILLERS, NULL);
    keel_changes changes;
    keel_watch_poll(keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Health), era == 1 ? "a" : "b"}),
                    &changes);
    keel_world_trim(world);
    scene->keepsakes[0].label = scene->keepsakes[1].label = era;
}

static void set_scene(fixture *test, scene *scene, call call)
{
    scene->world = fixture_world(test, (keel_world_desc){0});
    scene->snapshot = fixture_snapshot(test);
    for (int32_t index = 0; index < 2; index++) {
        scene->keepsakes[index] = (Owned){own(index), 0};
        scene->sections[index] = (keel_section_desc){index ? "second" : "first", write_keepsake,
                                                     read_keepsake, &scene->keepsakes[index]};
    }
    bool restoring = call >= RESTORE_IN_PLACE;
    begin_era(scene, restoring ? 2 : 1);
    if (call != CAPTURE_FIRST)
        cr_assert(keel_world_capture_with(scene->world, scene->snapshot, scene->sections, 2));
    if (call == CAPTURE_ELSEWHERE || call == RESTORE_ELSEWHERE) {
        keel_world_destroy(scene->world);
        scene->world = fixture_world(test, (keel_world_desc){0});
    }
    begin_era(scene, restoring ? 1 : 2);
}

static void strike_scene(scene *scene)
{
    keel_world_destroy(scene->world);
    keel_snapshot_destroy(scene->snapshot);
    keel_value_destroy(KEEL_TYPE(Owned), &scene->keepsakes[0]);
    keel_value_destroy(KEEL_TYPE(Owned), &scene->keepsakes[1]);
}

/* The hash leaves out what an Owned points to. */
static uint64_t with_numbers(uint64_t hash, const keel_world *world)
{
    static keel_entity entities[1 + CARRIERS + (2 * FILLERS)];
    size_t count = keel_world_entities(world, entities, LENGTH(entities));
    for (size_t index = 0; index < count; index++)
        if (keel_has(world, entities[index], Owned))
            hash = keel_hash_number(hash, (uint64_t)number_of(world, entities[index]));
    return hash;
}

static uint64_t live_state(const scene *scene)
{
    return with_numbers(keel_world_hash_with(scene->world, scene->sections, 2), scene->world);
}

static uint64_t kept_state(const scene *scene)
{
    return with_numbers(keel_snapshot_hash(scene->snapshot), keel_snapshot_world(scene->snapshot));
}

static bool make_call(scene *scene, call call)
{
    return (call >= RESTORE_IN_PLACE ? keel_world_restore_with : keel_world_capture_with)(
        scene->world, scene->snapshot, scene->sections, 2);
}

/* Returns whether the call got as far as the nth allocation, or copy. */
static bool fail_step(fixture *test, call call, bool of_memory, long nth)
{
    scene scene;
    set_scene(test, &scene, call);
    uint64_t live = live_state(&scene);
    uint64_t kept = kept_state(&scene);
    long owned = owned_ledger()->live;
    if (of_memory)
        test_heap_fail_from(&test->heap, (size_t)nth);
    else
        owned_ledger()->failing_copy = owned_ledger()->copies + nth;

    bool succeeded = make_call(&scene, call);
    bool reached =
        of_memory ? test_heap_recover(&test->heap) : owned_ledger()->copies >= owned_ledger()->failing_copy;
    owned_ledger()->failing_copy = 0;
    cr_assert_neq(succeeded, reached, "call %d, step %ld", call, nth);
    if (reached) {
        if (of_memory)
            assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
        else if (strstr(test->errors.items[0].message, "refused"))
            assert_error(&test->errors, KEEL_ERROR_CALLBACK, "cannot restore the section");
        else
            assert_error(&test->errors, KEEL_ERROR_CALLBACK, "the copy hook of Owned failed");
        cr_assert(live_state(&scene) == live && kept_state(&scene) == kept, "call %d, step %ld", call, nth);
        cr_assert(owned_ledger()->live == owned && !keel_world_locked(scene.world));

        /* What the failure left behind must not mislead a later call, in either direction. */
        if (nth % 2 && call != CAPTURE_FIRST)
            call = call >= RESTORE_IN_PLACE ? CAPTURE_AGAIN : RESTORE_IN_PLACE;
        cr_assert(make_call(&scene, call));
    }
    uint64_t expected = call >= RESTORE_IN_PLACE ? kept : live;
    cr_assert(live_state(&scene) == expected && kept_state(&scene) == expected, "call %d, step %ld", call,
              nth);
    strike_scene(&scene);
    return reached;
}

static void fail_each_step(fixture *test, bool of_memory)
{
    for (call call = 0; call < CALLS; call++) {
        long nth = 1;
        while (fail_step(test, call, of_memory, nth))
            nth++;
        cr_assert_gt(nth, 10, "call %d", call);
    }
}

WORLD_TEST(failure, of_each_allocation_changes_nothing)
{
    fail_each_step(test, true);
}

WORLD_TEST(failure, of_each_copy_hook_changes_nothing)
{
    fail_each_step(test, false);
}

WORLD_TEST(failure, to_create_a_snapshot_is_reported)
{
    test_heap_fail_at(&test->heap, 1);
    assert_refused(fixture_snapshot(test), MEMORY, "out of memory creating a snapshot");
}
