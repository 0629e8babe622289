/* Focus, formation, fusion and recall, and what they cost. */
#include "field.h"

/* Its swords never scatter, so every wound is the attack's. */
static field *open_passive(int32_t swords)
{
    Tuning tuning = calm_tuning(swords);
    tuning.scatter.round_seconds = 1e6f;
    field *field = open_tuned(tuning);
    play(field, SECOND);
    return field;
}

static Player *edit_player(field *field)
{
    return keel_edit_state(field->game, Player);
}

static float mana_each_tick(const field *field)
{
    return field->tuning.player.mana_recovery / SECOND;
}

static int32_t harm_by_focus(float mana)
{
    field *field = open_passive(1);
    const keel_entity dummy = add_dummy(field, 10, 0);
    edit_player(field)->mana = mana;
    press(field, .focus = true, .cursor = {{1, 0, 0}});
    play(field, SECOND);
    const int32_t harm = harm_to(field, dummy);
    close_field(field);
    return harm;
}

Test(focus, every_sword_pierces_every_enemy_in_line_with_the_cursor_once)
{
    field *field = open_passive(3);
    const keel_entity near = add_dummy(field, 3, -4);
    const keel_entity far = add_dummy(field, 12, -16);
    const keel_entity aside = add_dummy(field, 8, -6);
    const keel_entity behind = add_dummy(field, -3, 4);
    COUNT_EVENTS(field, FocusReleased, releases);

    press(field, .focus = true, .cursor = {{0.6f, 0, -0.8f}});
    cr_assert_eq(mode_of(field, Stance), STANCE_FOCUS);
    assert_near(state_of(field, Player)->mana, mana_each_tick(field), 1e-4);
    play_until(field, SECOND, mode_of(field, Stance) == STANCE_SCATTER);

    const float might = field->tuning.player.mana * field->tuning.focus.might_per_mana;
    assert_near(harm_to(field, near), 3 * CUT * might, 1.5);
    cr_assert_eq(harm_to(field, far), harm_to(field, near));
    cr_assert_eq(harm_to(field, aside) + harm_to(field, behind), 0);
    cr_assert_eq(releases, 1);

    play(field, SECOND);
    cr_assert_lt(distance_between(field, sword_in_slot(field, 0), player_of(field)), 2);
    close_field(field);
}

Test(focus, needs_25_mana_and_hits_harder_for_more)
{
    cr_assert_eq(harm_by_focus(24.8f), 0);
    cr_assert_gt(harm_by_focus(25), CUT);
    assert_near(harm_by_focus(100), 4 * harm_by_focus(25), 2);
}

Test(focus, calls_off_the_swords_that_were_hunting)
{
    field *field = open_tuned(calm_tuning(7));
    add_dummy(field, 5, 0);
    play_until(field, SECOND, count_of(field, Hunting) > 0 && count_of(field, Returning) > 0);
    press(field, .focus = true);
    cr_assert_eq(count_of(field, Hunting) + count_of(field, Returning), 0);
    close_field(field);
}

Test(stances, that_cannot_be_afforded_are_refused_once_and_cost_nothing)
{
    field *field = open_passive(1);
    COUNT_EVENTS(field, StanceRefused, refusals);
    edit_player(field)->mana = edit_player(field)->stamina = 5;
    press(field, .focus = true);
    press(field, .formation = true);
    keel_set_input(field->game, Controls, .fusion = true);
    play(field, 10);

    cr_assert_eq(refusals, 3);
    cr_assert_eq(mode_of(field, Stance), STANCE_SCATTER);
    cr_assert(state_of(field, Player)->mana > 5 && state_of(field, Player)->stamina > 5);
    close_field(field);
}

Test(stances, asked_for_together_charge_only_for_the_one_that_is_taken)
{
    field *field = open_passive(1);
    press(field, .focus = true, .fusion = true);
    cr_assert_eq(mode_of(field, Stance), STANCE_FUSION);
    cr_assert_eq(state_of(field, Player)->mana, field->tuning.player.mana);
    close_field(field);
}

Test(formation, the_octagon_is_a_wall_and_the_lotus_reaches_inside_and_out)
{
    field *field = open_passive(8);
    const FormationTuning shape = field->tuning.formation;
    press(field, .formation = true);
    play(field, SECOND / 2);
    const vec3s tip = formation_offset(&field->tuning, PATTERN_LOTUS, 0.1f);
    const vec3s heart = formation_offset(&field->tuning, PATTERN_LOTUS, 0.4f);
    assert_near(glms_vec3_norm(tip), shape.lotus_radius, 0.01);
    const keel_entity on_wall = add_dummy(field, 0, -shape.octagon_radius);
    const keel_entity outside = add_dummy(field, tip.x, tip.z);
    const keel_entity inside = add_dummy(field, heart.x, heart.z);

    /* One lap. */
    const float perimeter = 16 * shape.octagon_radius * sinf(GLM_PIf / 8);
    for (int tick = 0; tick < (int)(perimeter / shape.speed * SECOND); tick++) {
        play(field, 1);
        const float radius = distance_between(field, sword_in_slot(field, 3), player_of(field));
        cr_assert(radius < shape.octagon_radius + 0.01f &&
                  radius > shape.octagon_radius * cosf(GLM_PIf / 8) - 0.01f);
    }
    assert_near(harm_to(field, on_wall), 8 * CUT * shape.might, CUT * shape.might);
    cr_assert_eq(harm_to(field, outside) + harm_to(field, inside), 0);

    press(field, .next_pattern = true);
    cr_assert_eq(state_of(field, Formation)->pattern, PATTERN_LOTUS);
    play(field, 2 * SECOND);
    cr_assert(harm_to(field, outside) >= 3 * CUT && harm_to(field, inside) >= 3 * CUT);
    close_field(field);
}

Test(formation, drains_mana_until_it_is_toggled_or_there_is_none)
{
    field *field = open_passive(7);
    const float drain = field->tuning.formation.mana_drain;
    press(field, .formation = true);
    play(field, SECOND - 1);
    assert_near(state_of(field, Player)->mana, 100 - drain, 0.01);
    press(field, .formation = true);
    cr_assert_eq(mode_of(field, Stance), STANCE_SCATTER);

    edit_player(field)->mana = 2 * drain;
    press(field, .formation = true);
    play(field, 2 * SECOND - 3);
    cr_assert_eq(mode_of(field, Stance), STANCE_FORMATION);
    play_until(field, 6, mode_of(field, Stance) == STANCE_SCATTER);
    play(field, SECOND);
    assert_near(state_of(field, Player)->mana, field->tuning.player.mana_recovery, 2 * mana_each_tick(field));
    close_field(field);
}

Test(fusion, dashes_unhurt_through_enemies_behind_a_cone_of_swords)
{
    field *field = open_passive(7);
    const keel_entity dummy = add_dummy(field, 0, 8);
    keel_set_input(field->game, Controls, .fusion = true, .cursor = {{0, 0, 99}});
    play(field, 1 + SECOND);

    const vec3s at = position_of(field, player_of(field));
    assert_near(at.z, field->tuning.fusion.speed, 0.01);
    assert_near(state_of(field, Player)->stamina, 100 - field->tuning.fusion.stamina_drain, 0.01);
    cr_assert_geq(harm_to(field, dummy), CUT * field->tuning.fusion.might);
    cr_assert_eq(harm_to(field, player_of(field)), 0);
    for (int32_t slot = 0; slot < 7; slot++)
        cr_assert_geq(position_of(field, sword_in_slot(field, slot)).z, at.z - 0.01f);

    press(field, .fusion = false);
    cr_assert_eq(mode_of(field, Stance), STANCE_SCATTER);
    close_field(field);
}

Test(fusion, turns_at_a_limited_rate_and_ends_with_the_stamina)
{
    field *field = open_passive(7);
    keel_set_input(field->game, Controls, .fusion = true, .move = {{1, 0, 0}});
    play(field, 2);
    keel_set_input(field->game, Controls, .fusion = true, .move = {{0, 0, -1}});
    play(field, 10);
    assert_near(state_of(field, Player)->facing.z, -sinf(field->tuning.fusion.turn_speed * 10 / SECOND),
                1e-3);
    play(field, SECOND / 2);
    assert_near(state_of(field, Player)->facing.z, -1, 1e-3);

    play_until(field, 2 * SECOND, mode_of(field, Stance) == STANCE_SCATTER);
    cr_assert_lt(state_of(field, Player)->stamina, 1);
    play(field, SECOND);
    cr_assert_eq(mode_of(field, Stance), STANCE_SCATTER);
    close_field(field);
}

Test(recall, brings_the_swords_cutting_to_a_fan_behind_the_player_where_they_recover)
{
    field *field = open_passive(7);
    press(field, .move = {{0, 0, 1}});
    const keel_entity sword = sword_in_slot(field, 0);
    const keel_entity dummy = add_dummy(field, 0, 8);
    keel_set(field->world, sword, Position, 0, CUTTING_HEIGHT, 14);
    keel_set_field(field->world, sword, Sword, spirit, 2);

    press(field, .recall = true);
    play(field, SECOND - 1);
    cr_assert_eq(harm_to(field, dummy), CUT * field->tuning.recall.might);
    assert_near(sword_of(field, sword).spirit, 2 - 1 + field->tuning.recall.spirit_recovery, 0.01);
    for (int32_t slot = 0; slot < 7; slot++) {
        cr_assert_lt(position_of(field, sword_in_slot(field, slot)).z, -1);
        cr_assert_gt(
            distance_between(field, sword_in_slot(field, slot), sword_in_slot(field, (slot + 1) % 7)), 0.2f);
    }
    play_until(field, SECOND, mode_of(field, Stance) == STANCE_SCATTER);
    close_field(field);
}
