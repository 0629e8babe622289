/* Kills, orbs, levels and offers. */
#include "field.h"

static void gain_level(field *field)
{
    Progress *progress = keel_edit_state(field->game, Progress);
    progress->experience = progress->level_cost;
    play(field, 2);
}

static void kill_at(field *field, EnemyKind kind, float x)
{
    strike(field, add_enemy(field, kind, x, 0), DUMMY_HEALTH, ELEMENT_NONE);
    play(field, 1);
}

Test(kills, count_once_when_two_hits_make_one_together)
{
    field *field = open_tuned(calm_tuning(0));
    const keel_entity golem = add_enemy(field, ENEMY_GOLEM, 15, 0);
    strike(field, golem, DUMMY_HEALTH, ELEMENT_NONE);
    strike(field, golem, DUMMY_HEALTH, ELEMENT_NONE);
    play(field, 1);
    cr_assert_not(keel_alive(field->world, golem));
    cr_assert_eq(state_of(field, Progress)->kills, 1);
    cr_assert_eq(state_of(field, Progress)->score, 10 * (uint64_t)field->tuning.enemies.golem.threat);
    cr_assert_eq(count_of(field, Orb), 1);
    close_field(field);
}

Test(orbs, lie_until_the_player_comes_near_or_they_fade)
{
    field *field = open_tuned(calm_tuning(0));
    kill_at(field, ENEMY_GOLEM, 8);
    kill_at(field, ENEMY_GOLEM, -8);
    play(field, 2 * SECOND);
    cr_assert_eq(state_of(field, Progress)->experience, 0);

    press(field, .walk_to_cursor = true, .cursor = {{8.1f - field->tuning.orbs.attraction, 0, 0}});
    play(field, 2 * SECOND);
    cr_assert_eq(count_of(field, Orb), 1);
    play(field, (int)(field->tuning.orbs.seconds - 5) * SECOND);
    play_until(field, SECOND + 2, count_of(field, Orb) == 0);
    cr_assert_eq(state_of(field, Progress)->experience, field->tuning.enemies.golem.experience);
    close_field(field);
}

Test(orbs, of_a_wraith_also_heal_but_never_past_full)
{
    Tuning tuning = calm_tuning(0);
    tuning.levels.first_cost = 1000;
    field *field = open_tuned(tuning);
    strike(field, player_of(field), (float)tuning.enemies.wraith.healing + 2, ELEMENT_NONE);
    kill_at(field, ENEMY_WRAITH, 2);
    play(field, SECOND);
    cr_assert_eq(harm_to(field, player_of(field)), 2);
    kill_at(field, ENEMY_WRAITH, 2);
    play(field, SECOND);
    cr_assert_eq(harm_to(field, player_of(field)), 0);
    close_field(field);
}

Test(levels, stop_play_until_an_offer_is_taken)
{
    field *field = open_tuned(standard_tuning());
    gain_level(field);
    const uint64_t hash = keel_world_hash(field->world);
    press(field, .choice = 4, .pause = true, .confirm = true, .move = {{1, 0, 0}});
    press(field, .choice = -1);
    play(field, 2 * SECOND);
    cr_assert_eq(mode_of(field, Phase), PHASE_CHOOSING);
    cr_assert_eq(keel_world_hash(field->world), hash);

    const Offers offers = *state_of(field, Offers);
    press(field, .choice = 2);
    cr_assert_eq(mode_of(field, Phase), PHASE_PLAYING);
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
        cr_assert_eq(state_of(field, Upgrades)->ranks[kind], kind == offers.kinds[1]);
    close_field(field);
}

Test(levels, that_come_together_each_get_a_choice_and_cost_more)
{
    field *field = open_tuned(calm_tuning(7));
    const LevelTuning levels = field->tuning.levels;
    COUNT_EVENTS(field, UpgradeTaken, takings);
    keel_edit_state(field->game, Progress)->experience = 2 * levels.first_cost + levels.cost_growth + 3;
    keel_set_input(field->game, Controls, .choice = 1);
    play(field, 10);
    cr_assert_eq(takings, 2);
    cr_assert_eq(state_of(field, Progress)->level, 3);
    cr_assert_eq(state_of(field, Progress)->experience, 3);
    close_field(field);
}

Test(levels, offer_three_that_differ_until_every_upgrade_is_at_its_last_rank_with_81_swords)
{
    field *field = open_tuned(calm_tuning(7));
    for (gain_level(field); mode_of(field, Phase) == PHASE_CHOOSING; gain_level(field)) {
        int32_t open = 0;
        for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
            open += state_of(field, Upgrades)->ranks[kind] < upgrade_tuning(&field->tuning, kind)->last_rank;
        const Offers *offers = state_of(field, Offers);
        cr_assert_eq(offers->count, open < 3 ? open : 3);
        for (int32_t i = 0; i < offers->count; i++) {
            for (int32_t j = 0; j < i; j++)
                cr_assert_neq(offers->kinds[i], offers->kinds[j]);
        }
        press(field, .choice = offers->count);
    }
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
        cr_assert_eq(state_of(field, Upgrades)->ranks[kind], upgrade_tuning(&field->tuning, kind)->last_rank);
    cr_assert_eq(mode_of(field, Phase), PHASE_PLAYING);
    cr_assert_eq(count_of(field, Sword), 81);
    cr_assert_eq(
        keel_links_sources(keel_game_links(field->game, KEEL_TYPE(keel_parent)), player_of(field)).count, 81);
    close_field(field);
}
