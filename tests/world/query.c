/* What queries match, and what their batches hold. */
#include "fixture.h"

KEEL_QUERY(Either, (any_of, Position, Body), (any_of, Frozen, Visible), (with, Health));
KEEL_QUERY(Maybe, (read, Health, health), (optional_write, Position, position), (optional_read, Body, body),
           (optional_read, Frozen, frozen));
KEEL_QUERY(HiddenHealths, (read, Health, health), (with, keel_hidden));
KEEL_QUERY(AllHealths, (read, Health, health), (optional_read, keel_hidden, hidden));
KEEL_QUERY(HealthsByAnotherName, (read, Health, life));

#define CREATE(...)                                                         \
    keel_query_create(                                                      \
        world, &(keel_query_type){"Made", (const keel_term[]){__VA_ARGS__}, \
                                  sizeof((const keel_term[]){__VA_ARGS__}) / sizeof(keel_term), NULL})
#define TERM(kind, T)                  \
    {                                  \
        KEEL_TERM_##kind, KEEL_TYPE(T) \
    }

WORLD_TEST(query, follows_tables_as_they_come_and_go)
{
    keel_query *moving = keel_query_create(world, KEEL_TYPE(Moving));
    cr_assert_eq(keel_query_count(moving), 0);
    keel_entity ship = keel_spawn(world, KEEL_DEFAULT(Position));
    cr_assert_eq(keel_query_count(moving), 0);
    keel_add(world, ship, Velocity);
    assert_yields(moving, ship);
    keel_add(world, ship, Frozen);
    cr_assert_eq(keel_query_count(moving), 0);
    keel_world_trim(world);
    keel_remove(world, ship, Frozen);
    assert_yields(moving, ship);
}

WORLD_TEST(query, writes_reach_every_row_of_every_chunk)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    spawn_numbered(world, SEVERAL_CHUNKS, entities);
    size_t batches = 0;
    KEEL_BATCHES(Healing, batch, keel_query_create(world, KEEL_TYPE(Healing))) {
        batches++;
        KEEL_SIMD_ROWS(row, batch)
            batch.health.points[row] *= 2;
    }
    cr_assert_gt(batches, 1);
    for (int32_t index = 0; index < SEVERAL_CHUNKS; index++)
        cr_assert_eq(points_of(world, entities[index]), 2 * index);
}

WORLD_TEST(query, needs_one_of_each_group_of_alternatives)
{
    keel_entity first = keel_spawn(world, KEEL_DEFAULT(Body), KEEL_DEFAULT(Frozen), KEEL_DEFAULT(Health));
    keel_entity second =
        keel_spawn(world, KEEL_DEFAULT(Position), KEEL_DEFAULT(Visible), KEEL_DEFAULT(Health));
    keel_spawn(world, KEEL_DEFAULT(Position), KEEL_DEFAULT(Body), KEEL_DEFAULT(Health));
    keel_spawn(world, KEEL_DEFAULT(Frozen), KEEL_DEFAULT(Visible), KEEL_DEFAULT(Health));
    keel_spawn(world, KEEL_DEFAULT(Position), KEEL_DEFAULT(Frozen));
    assert_yields(keel_query_create(world, KEEL_TYPE(Either)), first, second);
}

WORLD_TEST(query, an_optional_view_is_null_where_the_component_is_missing)
{
    keel_spawn(world, KEEL_DEFAULT(Health));
    keel_spawn(world, KEEL_DEFAULT(Health), KEEL_VALUE(Position, 1, 2), KEEL_DEFAULT(Frozen));
    keel_spawn(world, KEEL_DEFAULT(Health), KEEL_VALUE(Body, 3, 4));
    size_t batches = 0;
    KEEL_BATCHES(Maybe, batch, keel_query_create(world, KEEL_TYPE(Maybe))) {
        keel_entity entity = batch.entities[0];
        cr_assert_eq(batch.frozen != NULL, keel_has(world, entity, Frozen));
        cr_assert(keel_has(world, entity, Position) ? batch.position.y[0] == 2
                                                    : !batch.position.x && !batch.position.y);
        cr_assert(keel_has(world, entity, Body) ? batch.body[0].layer == 4 : !batch.body);
        batches++;
    }
    cr_assert_eq(batches, 3);
}

WORLD_TEST(query, passes_over_hidden_entities_unless_it_names_the_tag)
{
    keel_entity shown = keel_spawn(world, KEEL_DEFAULT(Health));
    keel_entity hidden = keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(keel_hidden));
    assert_yields(keel_query_create(world, KEEL_TYPE(Healths)), shown);
    assert_yields(keel_query_create(world, &(keel_query_type){0}), shown);
    assert_yields(keel_query_create(world, KEEL_TYPE(HiddenHealths)), hidden);
    assert_yields(keel_query_create(world, KEEL_TYPE(AllHealths)), shown, hidden);
    cr_assert(keel_world_count(world) == 1 && keel_world_entities(world, NULL, 0) == 2);
    keel_remove(world, hidden, keel_hidden);
    cr_assert_eq(keel_world_count(world), 2);
}

WORLD_TEST(query, a_binding_hides_an_entity_with_a_tag_of_its_own_making)
{
    const keel_type hidden = {.name = "keel.hidden", .alignment = 1};
    keel_entity shown = keel_spawn(world, KEEL_DEFAULT(Health));
    cr_assert(keel_entity_add(world, keel_clone(world, shown), &hidden));
    assert_yields(keel_query_create(world, KEEL_TYPE(Healths)), shown);
    cr_assert_eq(keel_world_count(world), 1);
}

WORLD_TEST(query, the_batch_type_must_have_its_terms)
{
    keel_spawn(world, KEEL_DEFAULT(Health));
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    KEEL_BATCHES(Healing, batch, healths)
        cr_assert_fail("a loop that failed to open yields nothing");
    assert_error(&test->errors, KEEL_ERROR_TYPE, "query Healths", "batches of Healing");

    int32_t points = 0;
    KEEL_BATCHES(HealthsByAnotherName, batch, healths)
        points = batch.life.points[0];
    cr_assert_eq(points, 80);
}

WORLD_TEST(query, can_have_an_error_handler_of_its_own)
{
    static error_log own_errors;
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    keel_query_set_error_handler(healths, error_log_handler(&own_errors));
    keel_iterator loop;
    cr_assert_not(keel_iterator_open(&loop, healths, KEEL_TYPE(Moving)));
    assert_error(&own_errors, KEEL_ERROR_TYPE, "Healths", "Moving");
    cr_assert_not(keel_query_get(healths, KEEL_TYPE(Body), NULL, 0));
    assert_error(&own_errors, KEEL_ERROR_ABSENT, "Body");
}

WORLD_TEST(query, made_at_run_time_gives_columns_by_position)
{
    keel_spawn(world, KEEL_VALUE(Health, 1, 2), KEEL_VALUE(Body, 3, 4));
    keel_query *query =
        CREATE(TERM(WITHOUT, Frozen), TERM(WRITE, Health), TERM(OPTIONAL_READ, Target), TERM(READ, Body));
    struct {
        keel_batch header;
        void *columns[4];
    } batch;
    cr_assert_eq(keel_query_batch_size(query), sizeof batch);

    keel_iterator loop;
    cr_assert(keel_iterator_open(&loop, query, NULL) && keel_iterator_next(&loop, &batch));
    cr_assert_eq(*(int32_t *)keel_batch_column(&batch.header, 1), 2);
    cr_assert_null(keel_batch_column(&batch.header, 2));
    cr_assert_eq(((const Body *)keel_batch_column(&batch.header, 3))->layer, 4);
    keel_iterator_close(&loop);
}

WORLD_TEST(query, senseless_terms_are_refused)
{
    assert_refused(CREATE(TERM(READ, Health), TERM(WRITE, Health)), ARGUMENT, "Made", "Health", "twice");
    assert_refused(CREATE(TERM(READ, Health), TERM(WITHOUT, Health)), ARGUMENT, "Health", "excluded");
    assert_refused(CREATE(TERM(WRITE, Frozen)), ARGUMENT, "Frozen is a tag");
    assert_refused(CREATE(TERM(WITH, Health), TERM(OR, Frozen)), ARGUMENT, "Frozen", "no `any_of`");
    assert_refused(CREATE({KEEL_TERM_OR + 1, KEEL_TYPE(Health)}), ARGUMENT, "no known kind");
    assert_refused(CREATE({KEEL_TERM_READ, NULL}), ARGUMENT, "type is NULL");
    assert_refused(keel_query_create(world, NULL), ARGUMENT, "type is NULL");
    assert_refused(keel_query_create(world, &(keel_query_type){.term_count = 1}), ARGUMENT, "no terms");
    assert_refused(keel_query_create(world, &(keel_query_type){.term_count = KEEL_MAX_TERMS + 1}), LIMIT,
                   "128");
}
