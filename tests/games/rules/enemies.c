/* Waves, chasing, keeping apart, the golem's charge and the wraith's aura. */
#include "field.h"

#include <strings.h>

static Enemy enemy_of(const field *field, keel_entity entity)
{
    Enemy enemy = {0};
    keel_get(field->world, entity, Enemy, &enemy);
    return enemy;
}

static int32_t total_threat(const field *field)
{
    const entity_list enemies = list_of(field, Enemy);
    int32_t threat = 0;
    for (size_t i = 0; i < enemies.count; i++)
        threat += enemy_tuning(&field->tuning, enemy_of(field, enemies.items[i]).kind)->threat;
    return threat;
}

static Tuning waves_of(float first_threat)
{
    Tuning tuning = calm_tuning(0);
    tuning.waves.first_threat = first_threat;
    return tuning;
}

Test(waves, each_spends_more_threat_than_the_last_and_a_surge_far_more)
{
    Tuning tuning = waves_of(10);
    tuning.waves.threat_growth = 5;
    tuning.waves.surge_every = 3;
    tuning.waves.surge_threat = 4;
    field *field = open_tuned(tuning);
    COUNT_EVENTS(field, Surge, surges);

    play(field, SECOND - 2);
    cr_assert_eq(total_threat(field), 10);
    play(field, SECOND);
    cr_assert_eq(total_threat(field), 10 + 15);
    play(field, SECOND);
    cr_assert_eq(total_threat(field), 10 + 15 + 4 * 20);
    cr_assert_eq(surges, 1);
    close_field(field);
}

Test(waves, bring_tougher_and_faster_enemies_each_time)
{
    Tuning tuning = waves_of(1); /* one bat */
    tuning.waves.health_growth = 0.5f;
    tuning.waves.speed_growth = 0.25f;
    field *field = open_tuned(tuning);
    play(field, 2 * SECOND + 2);

    const entity_list bats = list_of(field, Enemy);
    cr_assert_eq(bats.count, 3);
    cr_assert_eq(health_of(field, bats.items[0]), tuning.enemies.bat.health);
    cr_assert_eq(health_of(field, bats.items[2]), 2 * tuning.enemies.bat.health);
    cr_assert_eq(enemy_of(field, bats.items[2]).speed, 1.5f * tuning.enemies.bat.speed);
    close_field(field);
}

Test(waves, arrive_far_off_stop_at_1000_and_hold_the_strong_kinds_back_at_first)
{
    field *field = open_tuned(waves_of(5000));
    play_until(field, 2, count_of(field, Enemy) > 0);
    const entity_list enemies = list_of(field, Enemy);
    size_t counts[ENEMY_KINDS] = {0};
    float nearest = INFINITY;
    for (size_t i = 0; i < enemies.count; i++) {
        counts[enemy_of(field, enemies.items[i]).kind]++;
        nearest = fminf(nearest, distance_between(field, enemies.items[i], player_of(field)));
    }
    assert_near(nearest, field->tuning.waves.arrival_distance, 0.1);
    cr_assert(counts[ENEMY_BAT] > 0 && counts[ENEMY_PUPPET] > 0);
    cr_assert_eq(counts[ENEMY_BAT] + counts[ENEMY_PUPPET], 1000);

    play(field, SECOND + 2);
    cr_assert_eq(count_of(field, Enemy), 1000);
    close_field(field);
}

Test(enemies, are_found_in_the_tuning_by_their_kind)
{
    const Tuning tuning = standard_tuning();
    cr_assert_eq(KEEL_TYPE(EnemiesTuning)->field_count, ENEMY_KINDS);
    for (EnemyKind kind = 0; kind < ENEMY_KINDS; kind++)
        cr_assert_eq(
            strcasecmp(KEEL_TYPE(EnemyKind)->enumerators[kind].name + strlen("ENEMY_"), enemy_prefab(kind)),
            0);
    cr_assert_eq(enemy_tuning(&tuning, ENEMY_WRAITH), &tuning.enemies.wraith);
}

Test(enemies, chase_at_their_own_speed_and_hurt_by_touch)
{
    for (EnemyKind kind = 0; kind < ENEMY_KINDS; kind++) {
        Tuning tuning = calm_tuning(0);
        tuning.charge.range = 0.01f;
        tuning.boss.rest_seconds = 100;
        field *field = open_tuned(tuning);
        const EnemyTuning *breed = enemy_tuning(&tuning, kind);
        const keel_entity enemy = add_enemy(field, kind, 3, 4);
        play(field, SECOND / 2);
        assert_near(distance_between(field, enemy, player_of(field)), 5 - breed->speed / 2, 0.01);

        play_until(field, 3 * SECOND, harm_to(field, player_of(field)) > 0);
        cr_assert_eq(harm_to(field, player_of(field)), breed->damage);
        play(field, SECOND / 2);
        cr_assert_gt(distance_between(field, enemy, player_of(field)), breed->radius);
        cr_assert_eq(position_of(field, enemy).y, breed->height);
        close_field(field);
    }
}

Test(enemies, that_flank_come_round_from_the_side)
{
    field *field = open_tuned(calm_tuning(0));
    const keel_entity bat = add_enemy(field, ENEMY_BAT, 15, 0);
    keel_set_field(field->world, bat, Enemy, flank, field->tuning.enemies.bat.flanking);
    play_until(field, 6 * SECOND, harm_to(field, player_of(field)) > 0);
    cr_assert_gt(fabsf(position_of(field, bat).z), fabsf(position_of(field, bat).x));
    close_field(field);
}

static float least_spacing(const field *field)
{
    const entity_list enemies = list_of(field, Enemy);
    float least = INFINITY;
    for (size_t i = 0; i < enemies.count; i++) {
        for (size_t j = 0; j < i; j++)
            least = fminf(least, distance_between(field, enemies.items[i], enemies.items[j]));
    }
    return least;
}

Test(enemies, that_start_on_one_spot_come_apart_and_do_not_crush_together_at_the_player)
{
    Tuning tuning = calm_tuning(0);
    tuning.player.unkillable = true;
    field *field = open_tuned(tuning);
    for (int i = 0; i < 100; i++)
        add_enemy(field, ENEMY_PUPPET, 15, 5);
    play(field, 15 * SECOND);
    cr_assert_eq(health_of(field, player_of(field)), 1);
    cr_assert_gt(least_spacing(field), 1.5f * tuning.enemies.puppet.radius);
    close_field(field);
}

Test(enemies, left_far_behind_arrive_again_ahead)
{
    field *field = open_tuned(calm_tuning(0));
    const WaveTuning waves = field->tuning.waves;
    const keel_entity near = add_dummy(field, 0, waves.leaving_distance - 1);
    const keel_entity far = add_dummy(field, waves.leaving_distance + 1, 0);
    play(field, 1);
    cr_assert_eq(position_of(field, near).z, waves.leaving_distance - 1);
    assert_near(position_of(field, far).x, -waves.arrival_distance, 1e-3);
    close_field(field);
}

static ChargeStep step_of(const field *field, keel_entity golem)
{
    Charge charge = {0};
    keel_get(field->world, golem, Charge, &charge);
    return charge.step;
}

Test(golem, stands_to_wind_up_and_charges_where_the_player_was)
{
    for (int dodges = 0; dodges < 2; dodges++) {
        field *field = open_tuned(calm_tuning(0));
        const ChargeTuning charge = field->tuning.charge;
        const keel_entity golem = add_enemy(field, ENEMY_GOLEM, charge.range + 1, 0);
        COUNT_EVENTS(field, ChargeStepped, steps);
        play_until(field, SECOND, step_of(field, golem) == CHARGE_WINDING_UP);
        const float start = position_of(field, golem).x;
        assert_near(start, charge.range, 0.05);

        keel_set_input(field->game, Controls, .move = {{0, 0, (float)dodges}});
        play(field, (int)(charge.wind_up_seconds * SECOND) - 1);
        cr_assert_eq(position_of(field, golem).x, start);

        play_until(field, SECOND, step_of(field, golem) == CHARGE_RESTING);
        assert_near(start - position_of(field, golem).x, charge.speed * charge.seconds, 0.3);
        cr_assert_eq(position_of(field, golem).z, 0);
        cr_assert_eq(harm_to(field, player_of(field)), dodges ? 0 : field->tuning.enemies.golem.damage);
        play_until(field, 2 * SECOND, step_of(field, golem) == CHARGE_STALKING);
        cr_assert_eq(steps, 4);
        close_field(field);
    }
}

Test(wraith, makes_its_neighbours_faster_fiercer_and_tougher_until_it_dies)
{
    field *field = open_tuned(calm_tuning(0));
    const AuraTuning aura = field->tuning.aura;
    const EnemyTuning breed = field->tuning.enemies.puppet;
    const keel_entity wraith = add_enemy(field, ENEMY_WRAITH, 0, 3);
    make_dummy(field, wraith);
    const keel_entity puppet = add_enemy(field, ENEMY_PUPPET, 4, 0);
    const keel_entity apart = add_dummy(field, 0, 4 + aura.radius);
    play(field, 1);
    cr_assert_eq(count_of(field, Empowered), 1);

    const float start = position_of(field, puppet).x;
    strike(field, puppet, CUT, ELEMENT_NONE);
    strike(field, apart, CUT, ELEMENT_NONE);
    play(field, SECOND / 2);
    assert_near(start - position_of(field, puppet).x, breed.speed * aura.speed / 2, 0.01);
    assert_near(harm_to(field, puppet), CUT * aura.wounds, 0.5);
    cr_assert_eq(harm_to(field, apart), CUT);
    play_until(field, SECOND, harm_to(field, player_of(field)) > 0);
    assert_near(harm_to(field, player_of(field)), breed.damage * aura.damage, 0.5);

    play(field, SECOND);
    cr_assert(keel_has(field->world, puppet, Empowered));
    keel_despawn(field->world, wraith);
    play_until(field, 2 * SECOND, count_of(field, Empowered) == 0);
    close_field(field);
}
