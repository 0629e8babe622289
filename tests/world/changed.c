/* The `changed` term: it skips what is untouched, and never misses. */
#include "fixture.h"

KEEL_QUERY(Hurt, (read, Health, health), (changed, Health));
KEEL_QUERY(HurtOrMoved, (changed, Health), (changed, Position));
KEEL_QUERY(Clamping, (write, Health, health), (changed, Health), (optional_read, Visible, visible));

typedef struct scene {
    keel_query *hurt;
    keel_query *healing;
    keel_entity entities[SEVERAL_CHUNKS];
} scene;

/* Runs a whole loop. Returns its rows, or only those that are `wanted`, unless that is null. */
static size_t look_for(keel_query *query, keel_entity wanted)
{
    struct {
        keel_batch header;
        void *columns[4];
    } batch;
    size_t rows = 0;
    keel_iterator loop;
    cr_assert(keel_iterator_open(&loop, query, NULL));
    while (keel_iterator_next(&loop, &batch))
        KEEL_ROWS(row, batch.header)
            rows += !wanted || batch.header.entities[row] == wanted;
    keel_iterator_close(&loop);
    return rows;
}

static size_t look(keel_query *query)
{
    return look_for(query, KEEL_NULL_ENTITY);
}

static scene *settled_scene(keel_world *world)
{
    static scene only;
    keel_spawn_many(world, only.entities, SEVERAL_CHUNKS, KEEL_DEFAULT(Health), KEEL_DEFAULT(Position),
                    KEEL_DEFAULT(Visible));
    only.hurt = keel_query_create(world, KEEL_TYPE(Hurt));
    only.healing = keel_query_create(world, KEEL_TYPE(Healing));
    cr_assert_eq(look(only.hurt), SEVERAL_CHUNKS);
    cr_assert_eq(look(only.hurt), 0);
    return &only;
}

WORLD_TEST(changed, skips_other_chunks_other_components_and_reads)
{
    scene *scene = settled_scene(world);
    keel_set(world, scene->entities[0], Position, 1, 1);
    look(keel_query_create(world, KEEL_TYPE(Healths)));
    cr_assert_eq(keel_query_count(scene->healing), SEVERAL_CHUNKS);
    cr_assert_eq(look(scene->hurt), 0);

    keel_table_info table;
    cr_assert(keel_world_table_at(world, 0, &table));
    keel_set(world, scene->entities[0], Health, 1);
    cr_assert_eq(look(scene->hurt), table.chunk_rows);
}

WORLD_TEST(changed, sees_every_way_to_write)
{
    scene *scene = settled_scene(world);
    keel_entity entity = scene->entities[SEVERAL_CHUNKS / 2];
    const int32_t points = 1;
    const keel_edit edit = {KEEL_EDIT_SET_FIELD, 0, KEEL_TYPE(Health), &points};
    cr_assert(keel_set(world, entity, Health, 1) && look_for(scene->hurt, entity));
    cr_assert(keel_set_field(world, entity, Health, most, 1) && look_for(scene->hurt, entity));
    cr_assert(keel_entity_write(world, entity, KEEL_TYPE(Health), 0, &points) &&
              look_for(scene->hurt, entity));
    cr_assert(keel_entity_apply(world, entity, &edit, 1) && look_for(scene->hurt, entity));
    cr_assert(keel_set_many(world, &entity, 1, KEEL_DEFAULT(Health)) && look_for(scene->hurt, entity));
    cr_assert(look(scene->healing) && look_for(scene->hurt, entity));

    keel_batch_list *list = keel_batch_list_create(scene->healing);
    cr_assert(keel_batch_list_open(list, NULL));
    for (size_t index = 0; index < keel_batch_list_count(list); index++)
        cr_assert(keel_batch_list_get(list, index, &(Healing){0}));
    keel_batch_list_destroy(list);
    cr_assert(look_for(scene->hurt, entity));
}

WORLD_TEST(changed, follows_a_written_row_that_moves)
{
    scene *scene = settled_scene(world);
    keel_entity last = scene->entities[SEVERAL_CHUNKS - 1];
    keel_set(world, last, Health, 1);
    keel_despawn(world, scene->entities[0]);
    cr_assert(look_for(scene->hurt, last));

    keel_set(world, last, Health, 2);
    keel_add(world, last, Frozen);
    keel_world_trim(world);
    cr_assert(look_for(scene->hurt, last));
}

WORLD_TEST(changed, any_of_several_terms_will_do_and_each_query_has_its_own_memory)
{
    scene *scene = settled_scene(world);
    keel_entity entity = scene->entities[0];
    keel_query *either = keel_query_create(world, KEEL_TYPE(HurtOrMoved));
    cr_assert_eq(look(either), SEVERAL_CHUNKS);
    cr_assert(keel_set(world, entity, Position, 1) && look_for(either, entity));
    cr_assert(keel_set(world, entity, Health, 1) && look_for(either, entity));
    cr_assert(look(either) == 0 && look_for(scene->hurt, entity));
}

WORLD_TEST(changed, stays_due_after_a_break_or_a_count)
{
    scene *scene = settled_scene(world);
    cr_assert_eq(keel_query_count(scene->hurt), SEVERAL_CHUNKS);
    look(scene->healing);
    KEEL_BATCHES(Hurt, batch, scene->hurt)
        break;
    cr_assert_eq(keel_query_count(scene->hurt), SEVERAL_CHUNKS);
    cr_assert_eq(look(scene->hurt), SEVERAL_CHUNKS);
}

WORLD_TEST(changed, stays_due_when_a_batch_list_fails_to_open)
{
    scene *scene = settled_scene(world);
    keel_batch_list *list = keel_batch_list_create(scene->hurt);
    look(scene->healing);
    test_heap_fail_at(&test->heap, 1);
    assert_refused(keel_batch_list_open(list, NULL), MEMORY, "Hurt");
    cr_assert_eq(look(scene->hurt), SEVERAL_CHUNKS);
    keel_batch_list_destroy(list);
}

WORLD_TEST(changed, a_loops_own_writes_are_news_to_others_alone)
{
    scene *scene = settled_scene(world);
    keel_query *clamping = keel_query_create(world, KEEL_TYPE(Clamping));
    cr_assert_eq(look(clamping), SEVERAL_CHUNKS);
    cr_assert_eq(look(clamping), 0);
    cr_assert_eq(look(scene->hurt), SEVERAL_CHUNKS);
}

WORLD_TEST(changed, sees_a_set_made_behind_its_own_loop)
{
    scene *scene = settled_scene(world);
    keel_entity first = scene->entities[0];
    keel_query *clamping = keel_query_create(world, KEEL_TYPE(Clamping));
    /* Splits the first chunk into three batches. */
    keel_enable(world, scene->entities[1], Visible, false);
    KEEL_BATCHES(Clamping, batch, clamping)
        if (batch.entities[0] == scene->entities[1])
            keel_set(world, first, Health, 1);
    cr_assert(look_for(clamping, first));
}

WORLD_TEST(changed, sees_a_write_made_after_it_looked_from_inside_the_writer)
{
    scene *scene = settled_scene(world);
    keel_entity previous = KEEL_NULL_ENTITY;
    KEEL_BATCHES(Healing, batch, scene->healing) {
        cr_assert(look_for(scene->hurt, previous));
        batch.health.points[0] = 1;
        previous = batch.entities[0];
    }
    cr_assert(look_for(scene->hurt, previous));

    keel_batch_list *list = keel_batch_list_create(scene->healing);
    Healing batch;
    cr_assert(keel_batch_list_open(list, NULL) && keel_batch_list_get(list, 0, &batch) && look(scene->hurt));
    batch.health.points[0] = 2;
    keel_batch_list_destroy(list);
    cr_assert(look_for(scene->hurt, scene->entities[0]));
}

WORLD_TEST(changed, sees_a_write_through_a_pointer_kept_from_an_earlier_batch)
{
    scene *scene = settled_scene(world);
    int32_t *first = NULL;
    KEEL_BATCHES(Healing, batch, scene->healing) {
        first = first ? first : batch.health.points;
        look(scene->hurt);
        ++*first;
    }
    cr_assert(look_for(scene->hurt, scene->entities[0]));
}

KEEL_QUERY(Touched, (read, Health, health), (changed, Health));

static size_t count_touched(keel_query *touched)
{
    size_t rows = 0;
    KEEL_BATCHES(Touched, batch, touched)
        rows += batch.count;
    return rows;
}

WORLD_TEST(changed, a_batch_list_stamps_only_the_chunks_of_the_batches_that_are_got)
{
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    keel_query *touched = keel_query_create(world, KEEL_TYPE(Touched));
    keel_batch_list *list = keel_batch_list_create(keel_query_create(world, KEEL_TYPE(Healing)));
    cr_assert_eq(count_touched(touched), SEVERAL_CHUNKS);

    Healing batch;
    keel_table_info table;
    cr_assert(keel_world_table_at(world, 0, &table));
    cr_assert(keel_batch_list_open(list, NULL) && keel_batch_list_get(list, 1, &batch));
    cr_assert_eq(count_touched(touched), table.chunk_rows);
    /* It may have been written after that look. */
    keel_batch_list_close(list);
    cr_assert_eq(count_touched(touched), table.chunk_rows);

    cr_assert(keel_batch_list_open(list, NULL) && count_touched(touched) == 0);
    keel_batch_list_destroy(list);
    cr_assert_eq(count_touched(touched), 0);
}
