/* Neighbouring batch systems take turns on each batch of a large world, and nothing else can tell. */
#include "fixture.h"

enum {
    LARGE = 40000,
    SMALL = 12000
};

/* Which system had each batch. */
static char turns[1024];

static void take_turn(char system)
{
    size_t length = strlen(turns);
    cr_assert_lt(length + 1, sizeof turns);
    turns[length] = system;
}

KEEL_QUERY(Following, (write, Position, position), (read, Health, health));

KEEL_SYSTEM(grow, (batch, Healing, batch), (read, Score, score))
{
    take_turn('g');
    KEEL_ROWS(i, batch)
        batch.health.points[i] = batch.health.points[i] * 3 % 1009 + score->lives;
}

KEEL_SYSTEM(follow, (batch, Following, batch))
{
    take_turn('f');
    KEEL_ROWS(i, batch)
        batch.position.x[i] += (float)batch.health.points[i];
}

KEEL_SYSTEM(halve, (batch, Placing, batch))
{
    take_turn('h');
    KEEL_ROWS(i, batch)
        batch.position.x[i] /= 2;
}

/* Its result would differ if it ran before `grow` had reached the last row. */
KEEL_SYSTEM(envy, (batch, Placing, batch), (lookup, Health, healths), (data, Target, last))
{
    take_turn('e');
    int32_t points = 0;
    keel_read_field(healths, last->entity, Health, points, &points);
    KEEL_ROWS(i, batch)
        batch.position.y[i] += (float)points;
}

KEEL_CONDITION(on_odd_ticks, (time, time))
{
    return time->tick % 2;
}

static void start_with(int32_t count)
{
    start();
    for (int32_t number = 0; number < count; number++) {
        keel_entity entity = keel_spawn(test.world, KEEL_VALUE(Health, number));
        if (number % 3 != 1)
            keel_add(test.world, entity, Position);
        if (number % 3 == 2 && number + 3 < count)
            keel_remove(test.world, entity, Health);
    }
    memset(turns, 0, sizeof turns);
}

static void add_three(void)
{
    keel_builder *builder = builder_with((keel_game_desc){0});
    keel_add_module(builder, keel_time_module);
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, grow);
    keel_add_system(builder, KEEL_UPDATE, follow, .when = KEEL_FUNCTION(on_odd_ticks));
    keel_add_system(builder, KEEL_UPDATE, halve);
}

static bool took_turns(void)
{
    return strstr(turns, "gfhgfh");
}

/* Timing the systems keeps them apart. */
static uint64_t play(bool apart)
{
    add_three();
    start_with(LARGE);
    if (apart)
        keel_game_profile(test.game, &(keel_profile_desc){.timings = true});
    tick(3);
    cr_assert_eq(took_turns(), !apart);
    keel_game_enable(test.game, "halve", false);
    tick(2);
    keel_game_enable(test.game, "halve", true);
    keel_game_enable(test.game, "grow", false);
    tick(2);
    return keel_game_hash(test.game);
}

Test(fusion, gives_the_result_of_one_system_after_another)
{
    uint64_t together = play(false);
    size_t batches = strlen(turns);
    cr_assert_eq(play(true), together);
    cr_assert_eq(strlen(turns), batches);
    fixture_end();
}

Test(fusion, leaves_a_small_world_alone)
{
    add_three();
    start_with(SMALL);
    tick(1);
    cr_assert_str_eq(turns, "ggggffhhhh");
    fixture_end();
}

Test(fusion, stops_at_a_system_that_looks_beyond_its_rows)
{
    keel_builder *builder = builder_with((keel_game_desc){0});
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, grow);
    keel_add_system(builder, KEEL_UPDATE, envy,
                    .data = KEEL_VALUE(Target, (keel_entity)1 << 32 | (LARGE - 1)));
    start_with(LARGE);
    tick(1);
    cr_assert_not_null(strstr(turns, "ge"));
    cr_assert_null(strstr(turns, "eg"));
    fixture_end();
}

KEEL_QUERY(Moved, (changed, Position));

Test(fusion, stamps_what_it_writes)
{
    add_three();
    start_with(LARGE);
    keel_query *moved = keel_query_create(test.world, KEEL_TYPE(Moved));
    for (int round = 0; round < 2; round++) {
        size_t rows = 0;
        KEEL_BATCHES(Moved, batch, moved)
            rows += batch.count;
        cr_assert_eq(rows, keel_query_count(moved));
        tick(1);
    }
    cr_assert(took_turns());
    fixture_end();
}

static int times_asked;

KEEL_CONDITION(every_other_asking)
{
    return times_asked++ % 2;
}

Test(fusion, asks_each_condition_once_a_tick)
{
    keel_builder *builder = builder_with((keel_game_desc){0});
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, grow);
    keel_add_system(builder, KEEL_UPDATE, follow, .when = KEEL_FUNCTION(every_other_asking));
    keel_add_system(builder, KEEL_UPDATE, halve);
    start_with(LARGE);
    tick(1);
    cr_assert(times_asked == 1 && strstr(turns, "ghgh") && !strchr(turns, 'f'));
    tick(1);
    cr_assert(times_asked == 2 && took_turns());
    fixture_end();
}

KEEL_SYSTEM(meddle, (batch, Placing, batch))
{
    if (!test.errors.count)
        keel_despawn(test.world, batch.entities[0]);
}

KEEL_CONDITION(complain, (call, call))
{
    return keel_call_fail(call, KEEL_ERROR_CALLBACK, "not now");
}

Test(fusion, errors_keep_their_systems_and_their_order)
{
    keel_builder *builder = builder_with((keel_game_desc){0});
    keel_add_system(builder, KEEL_UPDATE, halve);
    keel_add_system(builder, KEEL_UPDATE, meddle);
    keel_add_system(builder, KEEL_UPDATE, follow, .when = KEEL_FUNCTION(complain));
    start_with(LARGE);
    tick(1);
    cr_assert_eq(test.errors.count, 2);
    cr_assert_not_null(strstr(test.errors.items[0].message, "system meddle: cannot despawn"));
    cr_assert_not_null(strstr(test.errors.items[1].message, "system follow: not now"));
    error_log_clear(&test.errors);
    fixture_end();
}

KEEL_LIST(Numbers, int32_t);
KEEL_COMPONENT(Sack, (Numbers, numbers));
KEEL_QUERY(Sacks, (write, Sack, sack));

KEEL_SYSTEM(rummage, (batch, Sacks, batch))
{
    keel_erase(&batch.sack.numbers[0], Numbers, 5, 1);
}

GAME_TEST(fusion, errors_of_lists_keep_their_order)
{
    keel_add_system(builder, KEEL_UPDATE, rummage, .name = "a");
    keel_add_system(builder, KEEL_UPDATE, rummage, .name = "b");
    start();
    keel_spawn_many(test.world, NULL, 16384, KEEL_DEFAULT(Sack));
    tick(1);
    cr_assert(strstr(test.errors.items[1].message, "system a:"));
    assert_error_count(16);
}
