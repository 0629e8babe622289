/* Orbiting, scattering, striking and returning; spirit, and the reserves. */
#include "field.h"

static field *open_settled(Tuning tuning)
{
    field *field = open_tuned(tuning);
    play(field, SECOND);
    return field;
}

/* The sword will fly about that far within the next tick. */
static void hurl(field *field, keel_entity sword, keel_entity target, vec3s from, vec3s to)
{
    const vec3s velocity = glms_vec3_scale(glms_vec3_sub(to, from), SECOND);
    keel_set(field->world, sword, Hunting, .target = target, .seconds = LEAP_SECONDS, .cuts_left = 1);
    keel_set(field->world, sword, Position, from.x, from.y, from.z);
    keel_set(field->world, sword, Velocity, velocity.x, velocity.y, velocity.z);
}

Test(scatter, swords_circle_the_player_evenly_while_no_enemy_is_in_range)
{
    field *field = open_settled(calm_tuning(7));
    add_dummy(field, field->tuning.scatter.range + 2.5f, 0);
    COUNT_EVENTS(field, SwordLaunched, launches);
    const vec3s before = position_of(field, sword_in_slot(field, 0));
    play(field, SECOND);
    cr_assert_gt(glms_vec3_distance(before, position_of(field, sword_in_slot(field, 0))), 1);

    const float side = distance_between(field, sword_in_slot(field, 0), sword_in_slot(field, 1));
    cr_assert_gt(side, 1);
    for (int32_t slot = 0; slot < 7; slot++)
        assert_near(distance_between(field, sword_in_slot(field, slot), sword_in_slot(field, (slot + 1) % 7)),
                    side, 0.01);
    cr_assert_eq(launches, 0);
    close_field(field);
}

Test(scatter, swords_leave_one_after_another)
{
    field *field = open_settled(calm_tuning(7));
    add_dummy(field, 5, 0);
    COUNT_EVENTS(field, SwordLaunched, launches);
    const int round = (int)(field->tuning.scatter.round_seconds * SECOND);
    for (int tick = 1; tick <= round; tick++) {
        play(field, 1);
        assert_near(launches, 7.0 * tick / round, 1);
    }
    close_field(field);
}

Test(scatter, a_sword_arcs_through_the_air_strikes_once_and_comes_home)
{
    field *field = open_settled(calm_tuning(1));
    const keel_entity sword = sword_in_slot(field, 0);
    const keel_entity dummy = add_dummy(field, 5.5f, 0);

    float highest = 0;
    for (int tick = 0; tick < 3 * SECOND && harm_to(field, dummy) == 0; tick++) {
        play(field, 1);
        highest = fmaxf(highest, position_of(field, sword).y);
    }
    cr_assert_gt(highest, 1.7f);
    cr_assert_lt(distance_between(field, sword, dummy), 1);

    play(field, 1);
    cr_assert(keel_has(field->world, sword, Returning));
    play_until(field, SECOND, !keel_has(field->world, sword, Returning));
    cr_assert_lt(distance_between(field, sword, player_of(field)), 3);
    cr_assert_eq(harm_to(field, dummy), CUT);
    close_field(field);
}

Test(scatter, swords_pass_over_nearer_enemies_for_an_elite)
{
    field *field = open_settled(calm_tuning(7));
    const keel_entity puppet = add_dummy(field, -3, 0);
    const keel_entity wraith = add_enemy(field, ENEMY_WRAITH, 5, 0);
    make_dummy(field, wraith);
    for (int tick = 0; tick < 2 * SECOND; tick++) {
        play(field, 1);
        const entity_list hunters = list_of(field, Hunting);
        for (size_t i = 0; i < hunters.count; i++) {
            keel_entity target = 0;
            keel_get_field(field->world, hunters.items[i], Hunting, target, &target);
            cr_assert_neq(target, puppet);
        }
    }
    cr_assert_geq(harm_to(field, wraith), 7 * CUT);
    close_field(field);
}

Test(scatter, a_sword_hits_the_first_enemy_on_its_path_however_fast_it_flies)
{
    field *field = open_settled(calm_tuning(1));
    const keel_entity beside = add_dummy(field, 14, 1);
    const keel_entity second = add_dummy(field, 20, 0);
    const keel_entity first = add_dummy(field, 17, 0);
    const keel_entity behind = add_dummy(field, 10, 0);
    hurl(field, sword_in_slot(field, 0), second, (vec3s){{11, 0.7f, 0}}, (vec3s){{31, 0.7f, 0}});
    play(field, 1);

    cr_assert_gt(position_of(field, sword_in_slot(field, 0)).x, 21);
    cr_assert_eq(harm_to(field, first), CUT);
    cr_assert_eq(harm_to(field, second) + harm_to(field, beside) + harm_to(field, behind), 0);
    close_field(field);
}

Test(scatter, a_sword_misses_an_enemy_that_is_below_it)
{
    field *field = open_settled(calm_tuning(1));
    const keel_entity dummy = add_dummy(field, 17, 0);
    hurl(field, sword_in_slot(field, 0), dummy, (vec3s){{10, 2, 0}}, (vec3s){{30, 2, 0}});
    play(field, 1);
    cr_assert_gt(position_of(field, sword_in_slot(field, 0)).x, 18);
    cr_assert_eq(harm_to(field, dummy), 0);
    close_field(field);
}

Test(scatter, a_sword_whose_target_is_gone_takes_another_nearby_or_returns)
{
    field *field = open_settled(calm_tuning(2));
    const keel_entity gone = add_dummy(field, 20, 20);
    const keel_entity other = add_dummy(field, 15, 0);
    hurl(field, sword_in_slot(field, 0), gone, (vec3s){{15, 3, 0}}, (vec3s){{15, 3, 0}});
    hurl(field, sword_in_slot(field, 1), gone, (vec3s){{-15, 3, 0}}, (vec3s){{-15, 3, 0}});
    keel_despawn(field->world, gone);
    play(field, 1);

    Hunting hunting = {0};
    cr_assert(keel_get(field->world, sword_in_slot(field, 0), Hunting, &hunting));
    cr_assert_eq(hunting.target, other);
    cr_assert(keel_has(field->world, sword_in_slot(field, 1), Returning));
    close_field(field);
}

Test(spirit, a_drained_sword_with_no_reserve_fights_on_weakly)
{
    Tuning tuning = calm_tuning(1);
    tuning.swords.spirit = 2;
    field *field = open_settled(tuning);
    const keel_entity dummy = add_dummy(field, 4, 0);
    COUNT_EVENTS(field, Wound, wounds);
    play_until(field, 10 * SECOND, wounds == 3);
    cr_assert_eq(harm_to(field, dummy), 2 * CUT + CUT / 2);
    cr_assert_eq(sword_of(field, sword_in_slot(field, 0)).spirit, 0);
    close_field(field);
}

Test(spirit, a_drained_sword_swaps_with_a_reserve_only_once_that_has_rested)
{
    Tuning tuning = calm_tuning(1);
    tuning.swords.spirit = 1;
    tuning.swords.spirit_recovery = 0.2f;
    tuning.swords.reserve_share = 1;
    field *field = open_settled(tuning);
    const keel_entity first = sword_in_slot(field, 0);
    const keel_entity second = list_of(field, Reserve).items[0];
    add_dummy(field, 4, 0);
    COUNT_EVENTS(field, SwordsSwapped, swaps);

    play_until(field, 3 * SECOND, swaps == 1);
    cr_assert_eq(sword_in_slot(field, 0), second);
    cr_assert(keel_has(field->world, first, Reserve));

    play(field, 5 * SECOND - 2);
    cr_assert_eq(swaps, 1);
    cr_assert_eq(sword_of(field, second).spirit, 0);
    cr_assert_lt(distance_between(field, first, player_of(field)), 1);

    play_until(field, SECOND, swaps == 2);
    cr_assert_eq(sword_in_slot(field, 0), first);
    close_field(field);
}

Test(spirit, every_slot_has_one_sword_however_many_swap)
{
    Tuning tuning = hurried_tuning();
    tuning.swords.at_first = 40;
    field *field = open_tuned(tuning);
    COUNT_EVENTS(field, SwordsSwapped, swaps);
    play_by_itself(field, 15 * SECOND);
    cr_assert_gt(swaps, 50);

    const Arsenal *arsenal = state_of(field, Arsenal);
    cr_assert_eq(count_of(field, Sword), (size_t)(arsenal->swords + arsenal->reserves));
    cr_assert_eq(count_of(field, Reserve), (size_t)arsenal->reserves);
    for (int32_t slot = 0; slot < arsenal->swords; slot++)
        cr_assert(sword_in_slot(field, slot));
    close_field(field);
}
