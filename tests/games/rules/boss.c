/* The boss's arrival, its three attacks, and victory. */
#include "field.h"

/* The boss stands still, well away, and begins with that attack. */
static field *open_fight(Tuning tuning, BossAttack attack)
{
    field *field = open_tuned(tuning);
    const keel_entity boss = add_enemy(field, ENEMY_BOSS, 12, 0);
    make_dummy(field, boss);
    keel_set(field->world, boss, Boss, .attack = attack);
    return field;
}

static int wind_up_ticks(const field *field)
{
    return (int)(field->tuning.boss.wind_up_seconds * SECOND);
}

Test(boss, arrives_on_time_and_the_waves_thin_out)
{
    Tuning tuning = calm_tuning(0);
    tuning.boss.arrival_seconds = 1.5f;
    tuning.waves.first_threat = 10;
    tuning.waves.boss_threat = 0.5f;
    tuning.enemies.puppet.frequency = 0;
    field *field = open_tuned(tuning);
    COUNT_EVENTS(field, BossArrived, arrivals);
    play(field, 88);
    cr_assert_eq(state_of(field, BossFight)->boss, KEEL_NULL_ENTITY);
    play(field, 3);
    cr_assert_eq(health_of(field, state_of(field, BossFight)->boss), tuning.enemies.boss.health);

    play(field, SECOND);
    cr_assert_eq(arrivals, 1);
    cr_assert_eq(count_of(field, Enemy), 10 + 10 + 1 + 5);
    close_field(field);
}

Test(boss, summons_a_ring_of_enemies_as_far_as_there_is_room)
{
    for (int32_t room = 5; room <= 500; room *= 100) {
        Tuning tuning = calm_tuning(0);
        tuning.waves.most_enemies = 1 + room;
        field *field = open_fight(tuning, BOSS_SUMMON);
        play(field, wind_up_ticks(field) - 1);
        cr_assert_eq(count_of(field, Enemy), 1);
        play(field, 4);

        const entity_list servants = list_of(field, SummonedBy);
        cr_assert_eq(servants.count, (size_t)(room == 5 ? 5 : tuning.boss.summons));
        for (size_t i = 0; i < servants.count; i++)
            cr_assert_lt(distance_between(field, servants.items[i], state_of(field, BossFight)->boss), 4);
        close_field(field);
    }
}

Test(boss, looses_bolts_of_which_one_is_aimed_and_the_rest_fade)
{
    Tuning tuning = calm_tuning(0);
    tuning.boss.rest_seconds = 100;
    field *field = open_fight(tuning, BOSS_VOLLEY);
    play_until(field, 2 * SECOND, count_of(field, Bolt) == (size_t)tuning.boss.bolts);
    play_until(field, 2 * SECOND, harm_to(field, player_of(field)) > 0);
    cr_assert_eq(count_of(field, Bolt), (size_t)tuning.boss.bolts - 1);
    play_until(field, 5 * SECOND, count_of(field, Bolt) == 0);
    cr_assert_eq(harm_to(field, player_of(field)), tuning.boss.bolt_damage);
    close_field(field);
}

Test(boss, slams_where_the_player_was_with_time_to_walk_away)
{
    for (int dodges = 0; dodges < 2; dodges++) {
        field *field = open_fight(calm_tuning(0), BOSS_SLAM);
        COUNT_EVENTS(field, BossAttacked, attacks);
        play(field, SECOND / 4);
        keel_set_input(field->game, Controls, .move = {{0, 0, (float)dodges}});
        play_until(field, 2 * SECOND, attacks == 1);
        cr_assert_eq(harm_to(field, player_of(field)), dodges ? 0 : field->tuning.boss.slam_damage);
        close_field(field);
    }
}

Test(boss, rests_half_as_long_below_half_health)
{
    for (int enraged = 0; enraged < 2; enraged++) {
        field *field = open_fight(calm_tuning(0), BOSS_SLAM);
        COUNT_EVENTS(field, BossWoundUp, wind_ups);
        strike(field, state_of(field, BossFight)->boss, DUMMY_HEALTH * 0.5f + (float)enraged, ELEMENT_NONE);
        play_until(field, 5 * SECOND, wind_ups == 2);
        assert_near(state_of(field, Run)->ticks,
                    wind_up_ticks(field) + field->tuning.boss.rest_seconds * SECOND / (1 + enraged), 4);
        close_field(field);
    }
}

Test(boss, takes_what_it_summoned_with_it_and_its_death_is_victory_even_for_the_dying)
{
    Tuning tuning = calm_tuning(0);
    tuning.boss.rest_seconds = 0;
    field *field = open_fight(tuning, BOSS_SUMMON);
    const keel_entity bystander = add_dummy(field, -20, 0);
    play_until(field, 3 * SECOND, count_of(field, Bolt) > 0);
    cr_assert_gt(count_of(field, Enemy), 2);

    strike(field, state_of(field, BossFight)->boss, DUMMY_HEALTH, ELEMENT_NONE);
    strike(field, player_of(field), DUMMY_HEALTH, ELEMENT_NONE);
    play(field, 2);
    cr_assert_eq(health_of(field, player_of(field)), 0);
    cr_assert_eq(mode_of(field, Phase), PHASE_VICTORY);
    cr_assert(count_of(field, Bolt) == 0 && count_of(field, Enemy) == 1 &&
              keel_alive(field->world, bystander));
    cr_assert_eq(state_of(field, BossFight)->boss, KEEL_NULL_ENTITY);

    press(field, .confirm = true);
    cr_assert_eq(mode_of(field, Phase), PHASE_PLAYING);
    close_field(field);
}
