/* The order of iteration and the edges of batches follow from the present state alone. */
#include "fixture.h"

enum {
    MOST_BATCHES = 64
};

typedef struct outline {
    size_t count;
    keel_entity firsts[MOST_BATCHES];
    size_t sizes[MOST_BATCHES];
} outline;

static outline outline_of(keel_query *healths)
{
    outline found = {0};
    KEEL_BATCHES(Healths, batch, healths) {
        cr_assert_lt(found.count, MOST_BATCHES);
        found.firsts[found.count] = batch.entities[0];
        found.sizes[found.count++] = batch.count;
    }
    return found;
}

WORLD_TEST(order, tables_come_by_their_components_names)
{
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    keel_entity velocity = keel_spawn(world, KEEL_DEFAULT(Velocity), KEEL_DEFAULT(Health));
    keel_entity plain = keel_spawn(world, KEEL_DEFAULT(Health));
    assert_yields(healths, plain, velocity);
    keel_entity frozen = keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Frozen));
    keel_entity both =
        keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Velocity), KEEL_DEFAULT(Position));
    keel_entity body = keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Body));
    assert_yields(healths, body, frozen, plain, both, velocity);

    keel_entity listed[2] = {0};
    cr_assert(keel_world_entities(world, listed, 1) == 5 && listed[0] == body && !listed[1]);
}

WORLD_TEST(order, components_come_by_name_however_they_are_given)
{
    enum {
        COUNT = 26,
        STEP = 7
    };
    keel_value values[COUNT];
    for (size_t index = 0; index < COUNT; index++) {
        const char name[] = {(char)('z' - (index * STEP % COUNT)), '\0'};
        values[index] =
            (keel_value){.type = keel_world_register(world, &(keel_type){.name = name, .alignment = 1})};
    }
    keel_entity entity = keel_entity_spawn(world, values + 1, COUNT - 1);
    cr_assert(keel_entity_add(world, entity, values[0].type) && keel_add(world, entity, Frozen));
    cr_assert_str_eq(described(world, entity), "Frozen a b c d e f g h i j k l m n o p q r s t u v w x y z");
}

WORLD_TEST(order, the_last_row_fills_a_gap)
{
    keel_entity entities[4];
    spawn_numbered(world, LENGTH(entities), entities);
    keel_despawn(world, entities[1]);
    assert_yields(keel_query_create(world, KEEL_TYPE(Healths)), entities[0], entities[3], entities[2]);
}

WORLD_TEST(order, owes_nothing_to_history)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    keel_spawn_many(world, NULL, SEVERAL_CHUNKS, KEEL_DEFAULT(Health), KEEL_DEFAULT(Position));
    keel_spawn_many(world, NULL, SEVERAL_CHUNKS, KEEL_DEFAULT(Health), KEEL_DEFAULT(Body));
    outline direct = outline_of(keel_query_create(world, KEEL_TYPE(Healths)));

    /* The same state, by way of other tables, another order of types, an early query and trims. */
    keel_world *winding = keel_world_create(NULL);
    keel_world_register(winding, KEEL_TYPE(Body));
    keel_query *early = keel_query_create(winding, KEEL_TYPE(Healths));
    keel_spawn_many(winding, entities, SEVERAL_CHUNKS, KEEL_DEFAULT(Frozen), KEEL_DEFAULT(Health));
    for (size_t index = 0; index < SEVERAL_CHUNKS; index++) {
        keel_spawn(winding, KEEL_DEFAULT(Body), KEEL_DEFAULT(Health));
        keel_add(winding, entities[index], Position);
        keel_remove(winding, entities[index], Frozen);
        if (index % 700 == 0)
            cr_assert(keel_query_count(early) && keel_world_trim(winding));
    }
    outline indirect = outline_of(early);
    cr_assert_gt(direct.count, 2);
    cr_assert_arr_eq(&direct, &indirect, sizeof direct);
    cr_assert_eq(keel_world_hash(world), keel_world_hash(winding));
    keel_world_destroy(winding);
}

KEEL_COMPONENT(Tight, (int8_t, small), (keel_byte, rest, array(110)), (uint64_t, wide));
KEEL_COMPONENT(Padded, (int8_t, small), (keel_byte, rest, array(110)), (void, wide, pointer), aligned(256),
               struct_layout);

WORLD_TEST(order, chunks_hold_as_many_rows_whatever_the_padding_or_pointer_size)
{
    keel_spawn(world, KEEL_DEFAULT(Tight));
    keel_spawn(world, KEEL_DEFAULT(Padded));
    keel_table_info tight;
    keel_table_info padded;
    cr_assert(keel_world_table_at(world, 0, &tight) && keel_world_table_at(world, 1, &padded));
    cr_assert_eq(tight.chunk_rows, padded.chunk_rows);
}
