/* A listener's say in what replaces the world. */
#include "fixture.h"

typedef struct gate {
    keel_world *world;
    size_t askings;
    size_t restores;
} gate;

static bool admit_a_few(const keel_world *incoming, void *context)
{
    gate *gate = context;
    gate->askings++;
    cr_assert(keel_world_locked(gate->world));
    return keel_world_count(incoming) < 3 ||
           keel_error_report(keel_world_error_handler(gate->world), KEEL_ERROR_FORMAT, "it is crowded");
}

static void count_restore(void *context)
{
    gate *gate = context;
    gate->restores += keel_world_locked(gate->world);
}

SNAPSHOT_TEST(admit, is_asked_about_files_and_other_worlds_but_not_about_a_rollback)
{
    gate gate = {world, 0, 0};
    cr_assert(keel_listener_create(
        world, &(keel_listener_desc){.admit = admit_a_few, .restored = count_restore, .context = &gate}));
    cr_assert(keel_spawn_many(world, NULL, 5) && keel_world_capture(world, snapshot));
    cr_assert(keel_world_restore(world, snapshot) && gate.askings == 0);

    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_bytes bytes = {0};
    cr_assert(keel_spawn_many(other, NULL, 3) && keel_world_capture(other, snapshot) &&
              keel_world_save_bytes(other, &bytes));
    assert_refused(keel_world_restore(world, snapshot), FORMAT, "it is crowded");
    assert_refused(keel_world_load_bytes(world, bytes.data, bytes.size, NULL), FORMAT,
                   "cannot load the bytes: it is crowded");

    cr_assert(keel_world_clear(other) && keel_world_capture(other, snapshot));
    cr_assert(keel_world_restore(world, snapshot) && keel_world_count(world) == 0 && gate.askings == 3);
    cr_assert_eq(gate.restores, 2);
    keel_bytes_destroy(&bytes);
    keel_world_destroy(other);
}
