/* Bad bodies, bad queries and bad set-ups. */
#include "scene.h"

TestSuite(misuse, .fini = tear_down);

static keel_spatial_hit hits[4];

Test(misuse, unsound_bodies_are_reported_once_a_rebuild_and_left_out)
{
    build_index(1, 3);
    start();
    keel_entity sound = place(0, 0, 0, .radius = 1, .contacts = 1);
    place(NAN, 0, 0, .radius = 1, .contacts = 1);
    place(0, -INFINITY, 0, .radius = 1);
    place(0, 0, 1e18f, .offset = {{0, 0, 1e18f}});
    place(0, 0, 0, .radius = -1);
    place(0, 0, 0, .radius = INFINITY);
    place(0, 0, 0, .half_size = {{1, NAN, 1}});
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, KEEL_SPATIAL, "entity 1v1 is left out", "6 in all", "nan");
    cr_assert_eq(keel_overlap(keel_game_spatial(game), hits, 4, .radius = INFINITY), 1);
    cr_assert_eq(hits[0].entity, sound);
}

#define expect_refusal(query, ...)                               \
    do {                                                         \
        cr_assert_eq(query, 0);                                  \
        assert_error(&errors, KEEL_ERROR_ARGUMENT, __VA_ARGS__); \
    } while (0)

Test(misuse, a_bad_query_names_its_fault_and_finds_nothing)
{
    build_index(1, 3);
    start();
    place(0, 0, 0, .radius = 1);
    run_ticks(1);
    const keel_spatial *spatial = keel_game_spatial(game);
    expect_refusal(keel_overlap(spatial, hits, 4, .centre = {{0, NAN, 0}}), "overlap", "`centre`", "nan");
    expect_refusal(keel_overlap(spatial, hits, 4, .radius = -1), "`radius` has -1");
    expect_refusal(keel_overlap(spatial, hits, 4, .half_size = {{0, 0, NAN}}), "`half_size`");
    expect_refusal(keel_nearest(spatial, hits, 4, .point = {{2e18f}}), "nearest", "within 1e+18");
    expect_refusal(keel_nearest(spatial, hits, 4, .range = NAN), "`range`");
    expect_refusal(keel_sweep(spatial, hits, 4, .from = {{NAN}}), "swept", "`from`");
    expect_refusal(keel_sweep(spatial, hits, 4, .to = {{INFINITY}}), "`to`", "inf");
    expect_refusal(keel_sweep(spatial, hits, 4, .radius = -INFINITY), "`radius`");
    expect_refusal(keel_sweep(spatial, NULL, 4, .radius = 1), "`hits` is NULL");
    expect_refusal(keel_spatial_nearest(spatial, NULL, hits, 4), "the desc is NULL");
    expect_refusal(keel_spatial_visit(spatial, &(keel_overlap_desc){0}, NULL, NULL), "`visit` is NULL");
    expect_refusal(keel_spatial_contacts(spatial, 0, NULL), "`count` is NULL");
    cr_assert_eq(keel_nearest(spatial, NULL, 0, .range = 1), 0);
}

KEEL_SYSTEM(ask_badly, (batch, Living, batch), (spatial, spatial))
{
    keel_spatial_hit hit;
    KEEL_ROWS(i, batch)
        if (batch.health.points[i] % 20000 == 1)
            keel_overlap(spatial, &hit, 1, .radius = (float)-batch.health.points[i]);
}

Test(misuse, errors_from_parallel_batches_come_in_order_under_the_systems_name)
{
    build_index(4, 2);
    keel_add_system(builder, KEEL_UPDATE, ask_badly);
    start();
    spawn_living(60000);
    run_ticks(1);
    cr_assert_eq(errors.count, 3);
    const char *const radii[] = {"-1;", "-20001;", "-40001;"};
    for (size_t at = 0; at < 3; at++)
        cr_assert(errors.items[at].code == KEEL_ERROR_ARGUMENT &&
                  strstr(errors.items[at].message, "ask_badly") &&
                  strstr(errors.items[at].message, radii[at]));
    error_log_clear(&errors);
}

Test(misuse, the_index_must_be_added_once)
{
    build(keel_core_module);
    start();
    cr_assert_null(keel_game_spatial(game));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_add_spatial");

    build(keel_core_module);
    keel_add_system(builder, KEEL_UPDATE, ask_badly);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "ask_badly", "no module provides `spatial`",
                 "call keel_add_spatial");

    build_index(1, 2);
    keel_add_spatial(builder, KEEL_TYPE(Position));
    finish_fails();
    assert_error_among(&errors, KEEL_ERROR_DUPLICATE, "called 2 times", "keel_spatial_rebuild");
    error_log_clear(&errors);
}

Test(misuse, render_cannot_change_the_index)
{
    build_index(1, 2);
    keel_add_system(builder, KEEL_RENDER, keel_spatial_clear);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_ACCESS, "the spatial index", "RENDER");
}

KEEL_SYSTEM(go_around, (call, call))
{
    note(keel_game_spatial(game) ? "given" : "refused");
}

Test(misuse, an_ordinary_system_cannot_take_the_hosts_handle)
{
    build_index(1, 2);
    keel_add_system(builder, KEEL_UPDATE, go_around);
    start();
    run_ticks(1);
    assert_trace("refused");
    assert_error(&errors, KEEL_ERROR_LOCKED, "the host's spatial index");
}

Test(misuse, a_snapshot_in_three_dimensions_does_not_fit_two)
{
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    build_index(1, 3);
    start();
    place(1, 2, 3, .radius = 1);
    run_ticks(1);
    cr_assert(keel_game_capture(game, snapshot));

    build_index(1, 2);
    start();
    place(7, 0, 0, .radius = 1);
    run_ticks(1);
    cr_assert_not(keel_game_restore(game, snapshot));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "three dimensions");
    cr_assert_eq(keel_overlap(keel_game_spatial(game), hits, 4, .centre = {{7}}), 1);
    keel_snapshot_destroy(snapshot);
}

/* A store under the module's name, which writes what a damaged file might hold. */
KEEL_STRUCT(StoredBody, (keel_entity, entity), (vec3s, centre), (float, radius), (vec3s, half_size),
            (uint32_t, layers), named("keel.spatial_body"));
typedef struct keel_spatial_index {
    StoredBody body;
    keel_contact contacts[2];
} keel_spatial_index;
KEEL_SERVICE(keel_spatial_index);

static void write_damage(const void *service, keel_section *section)
{
    const keel_spatial_index *damage = service;
    keel_write_record(section, "bodies", StoredBody, &damage->body, 1);
    keel_write_record(section, "contacts", keel_contact, &damage->contacts[0], 2);
}

static bool read_nothing(void *service, keel_section *section)
{
    (void)service;
    return section;
}

static void expect_damage_refused(keel_spatial_index damage, const char *cause)
{
    keel_bytes bytes = {0};
    builder = keel_builder_create(NULL);
    keel_add_service(builder, keel_spatial_index, .instance = &damage, .store = {write_damage, read_nothing});
    keel_game *forger = keel_builder_finish(builder);
    cr_assert(keel_game_start(forger) && keel_game_save_bytes(forger, &bytes));
    keel_game_destroy(forger);

    build_index(1, 3);
    start();
    cr_assert_not(keel_game_load_bytes(game, bytes.data, bytes.size, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, cause);
    keel_bytes_destroy(&bytes);
}

Test(misuse, a_save_with_unsound_bodies_or_contacts_is_refused)
{
    expect_damage_refused((keel_spatial_index){.body = {.entity = 1, .radius = NAN, .layers = 1}},
                          "body 0 is malformed");
    expect_damage_refused((keel_spatial_index){{.entity = 1, .layers = 1}, {{2, 1}, {1, 2}}},
                          "contact 1 is out of order");
}
