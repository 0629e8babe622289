/* The screens, and the player's walking and wounds. */
#include "field.h"

static const double CLOSE = 1e-3;

static void lose(field *field)
{
    strike(field, player_of(field), 1e6f, ELEMENT_NONE);
    play(field, 2);
    cr_assert_eq(mode_of(field, Phase), PHASE_DEFEAT);
}

Test(flow, the_title_waits_empty_until_it_is_confirmed)
{
    field *field = open_field((field_desc){.at_title = true});
    press(field, .pause = true, .focus = true, .choice = 1, .leave = true);
    play(field, SECOND);
    cr_assert_eq(mode_of(field, Screen), SCREEN_TITLE);
    cr_assert_eq(keel_world_count(field->world), 0);

    press(field, .confirm = true);
    cr_assert_eq(mode_of(field, Phase), PHASE_PLAYING);
    cr_assert_eq(state_of(field, Arsenal)->swords, 7);
    cr_assert_eq(count_of(field, Sword), 7 + count_of(field, Reserve));
    close_field(field);
}

Test(flow, a_pause_of_any_length_leaves_the_battle_as_it_would_have_been)
{
    /* Swords draw their luck by the game's tick, which a pause does not stop. */
    Tuning tuning = standard_tuning();
    tuning.swords.at_first = 0;
    tuning.boss.arrival_seconds = 4;
    field *paused = open_tuned(tuning);
    field *straight = open_tuned(tuning);
    play(paused, 100);
    press(paused, .pause = true);
    play(paused, 10 * SECOND + 7);
    cr_assert_eq(mode_of(paused, Phase), PHASE_PAUSED);
    press(paused, .pause = true);
    play(paused, 200);

    play(straight, 302);
    cr_assert_eq(state_of(paused, Run)->ticks, state_of(straight, Run)->ticks);
    cr_assert_eq(count_of(paused, Boss), 1);
    cr_assert_eq(keel_world_hash(paused->world), keel_world_hash(straight->world));
    close_field(paused);
    close_field(straight);
}

Test(flow, everything_stands_still_after_a_defeat)
{
    field *field = open_tuned(standard_tuning());
    play(field, 8 * SECOND);
    lose(field);
    const uint64_t hash = keel_world_hash(field->world);
    const int64_t elapsed_ns = state_of(field, Run)->elapsed_ns;

    keel_set_input(field->game, Controls, .move = {{1, 0, 0}}, .fusion = true, .pause = true);
    play(field, 3 * SECOND);
    cr_assert_eq(keel_world_hash(field->world), hash);
    cr_assert_eq(state_of(field, Run)->elapsed_ns, elapsed_ns);
    cr_assert_eq(health_of(field, player_of(field)), 0);
    close_field(field);
}

Test(flow, a_new_run_keeps_only_the_best_score)
{
    field *field = open_tuned(standard_tuning());
    play_by_itself(field, 30 * SECOND);
    press(field, .choice = 1);
    lose(field);
    const keel_entity fallen = player_of(field);
    const Progress before = *state_of(field, Progress);
    cr_assert(before.level > 1 && before.score > 0);

    press(field, .confirm = true);
    const Progress *after = state_of(field, Progress);
    cr_assert_eq(mode_of(field, Phase), PHASE_PLAYING);
    cr_assert_eq(state_of(field, Run)->number, 2);
    cr_assert(after->level == 1 && after->score == 0 && after->best_score == before.score);
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
        cr_assert_eq(state_of(field, Upgrades)->ranks[kind], 0);
    cr_assert_not(keel_alive(field->world, fallen));
    cr_assert_eq(harm_to(field, player_of(field)), 0);
    cr_assert_eq(count_of(field, Sword) - count_of(field, Reserve), 7);
    cr_assert_eq(count_of(field, Orb), 0);
    cr_assert_eq(state_of(field, Waves)->number, 0);
    cr_assert_eq(keel_timers_count(keel_game_timers(field->game)), 2);
    close_field(field);
}

Test(flow, leaving_a_pause_for_the_title_ends_every_entity_and_timer)
{
    field *field = open_tuned(hurried_tuning());
    while (count_of(field, Bolt) == 0 || mode_of(field, Phase) != PHASE_PLAYING)
        play_by_itself(field, 1);
    press(field, .choice = 1, .leave = true);
    cr_assert_eq(mode_of(field, Screen), SCREEN_RUN, "a run must be paused to be left");

    press(field, .pause = true);
    press(field, .leave = true);
    cr_assert_eq(mode_of(field, Screen), SCREEN_TITLE);
    cr_assert_eq(keel_world_count(field->world), 0);
    cr_assert_eq(keel_timers_count(keel_game_timers(field->game)), 0);
    cr_assert_eq(state_of(field, BossFight)->boss, KEEL_NULL_ENTITY);
    close_field(field);
}

Test(player, walks_at_its_speed_however_hard_it_is_pushed)
{
    field *field = open_tuned(calm_tuning(0));
    keel_set_input(field->game, Controls, .move = {{30, 99, -40}});
    play(field, SECOND);

    const vec3s at = position_of(field, player_of(field));
    assert_near(at.x, 0.6f * field->tuning.player.speed, CLOSE);
    assert_near(at.z, -0.8f * field->tuning.player.speed, CLOSE);
    cr_assert_eq(at.y, field->tuning.player.height);
    close_field(field);
}

Test(player, walks_to_a_click_and_stops_there_unless_it_is_moved)
{
    field *field = open_tuned(calm_tuning(0));
    press(field, .cursor = {{3, 0, 4}}, .walk_to_cursor = true);
    play(field, 2 * SECOND);
    assert_near(position_of(field, player_of(field)).x, 3, CLOSE);
    assert_near(position_of(field, player_of(field)).z, 4, CLOSE);

    press(field, .cursor = {{13, 0, 4}}, .walk_to_cursor = true);
    press(field, .move = {{-1, 0, 0}});
    play(field, SECOND);
    assert_near(position_of(field, player_of(field)).x, 3 + field->tuning.player.speed / SECOND, CLOSE);
    close_field(field);
}

Test(player, takes_only_the_worst_touch_once_in_each_grace)
{
    field *field = open_tuned(calm_tuning(0));
    const int32_t damage = field->tuning.enemies.puppet.damage;
    add_enemy(field, ENEMY_BAT, 0, 0.7f);
    add_enemy(field, ENEMY_PUPPET, 0.7f, 0);
    add_enemy(field, ENEMY_PUPPET, -0.7f, 0);

    play(field, field->tuning.player.grace_ticks);
    cr_assert_eq(harm_to(field, player_of(field)), damage);
    play(field, 1);
    cr_assert_eq(harm_to(field, player_of(field)), 2 * damage);
    close_field(field);
}

Test(player, who_falls_in_the_tick_of_a_level_is_defeated)
{
    field *field = open_tuned(calm_tuning(0));
    keel_edit_state(field->game, Progress)->experience = field->tuning.levels.first_cost;
    lose(field);
    cr_assert_eq(state_of(field, Progress)->level, 2);
    close_field(field);
}
