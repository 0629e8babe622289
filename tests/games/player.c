/* Walking, being hurt, defeat and starting again. */
#include "arena.h"

static const float CLOSE = 1e-3f;

static arena *open_unarmed(void)
{
    Tuning tuning = unarmed_tuning();
    return arena_open((arena_desc){.tuning = &tuning});
}

static void lose(arena *arena)
{
    keel_set_field(arena->world, arena_player(arena), Health, left, 1);
    vec3s at = arena_position(arena, arena_player(arena));
    arena_add_enemy(arena, ENEMY_GOLEM, at.x + 1, at.z);
    arena_play(arena, SECOND);
    cr_assert_eq(keel_state(arena->game, Run)->phase, RUN_DEFEATED);
}

Test(player, walks_at_its_speed_however_hard_it_is_pushed)
{
    arena *arena = open_unarmed();
    keel_set_input(arena->game, Controls, .move = {{30, 99, -40}});
    arena_play(arena, SECOND);

    vec3s at = arena_position(arena, arena_player(arena));
    cr_assert_float_eq(at.x, 0.6f * arena->tuning.player.speed, CLOSE);
    cr_assert_float_eq(at.z, -0.8f * arena->tuning.player.speed, CLOSE);
    cr_assert_eq(at.y, arena->tuning.player.height);
    arena_close(arena);
}

Test(player, walks_to_a_click_and_stops_there)
{
    arena *arena = open_unarmed();
    keel_set_input(arena->game, Controls, .cursor = {{3, 0, 4}}, .walk_to_cursor = true);
    arena_play(arena, 1);
    keel_set_input(arena->game, Controls, .cursor = {{-9, 0, -9}});
    arena_play(arena, SECOND / 2 - 1);
    cr_assert_float_eq(arena_position(arena, arena_player(arena)).x, 1.5f, CLOSE);

    arena_play(arena, 2 * SECOND);
    cr_assert_float_eq(arena_position(arena, arena_player(arena)).x, 3, CLOSE);
    cr_assert_float_eq(arena_position(arena, arena_player(arena)).z, 4, CLOSE);
    arena_close(arena);
}

Test(player, gives_up_a_walk_when_moved)
{
    arena *arena = open_unarmed();
    keel_set_input(arena->game, Controls, .cursor = {{10, 0, 0}}, .walk_to_cursor = true);
    arena_play(arena, 1);
    keel_set_input(arena->game, Controls, .move = {{-1, 0, 0}});
    arena_play(arena, 1);
    keel_set_input(arena->game, Controls, .confirm = false);
    arena_play(arena, SECOND);

    cr_assert_float_eq(arena_position(arena, arena_player(arena)).x, 0, CLOSE);
    arena_close(arena);
}

Test(player, is_hurt_once_in_each_grace_however_many_touch_it)
{
    arena *arena = open_unarmed();
    const PlayerTuning player = arena->tuning.player;
    const int32_t damage = arena->tuning.enemies[ENEMY_PUPPET].damage;
    arena_add_enemy(arena, ENEMY_PUPPET, 0.7f, 0);
    arena_add_enemy(arena, ENEMY_PUPPET, -0.7f, 0);

    arena_play(arena, player.grace_ticks);
    cr_assert_eq(arena_health(arena, arena_player(arena)), player.health - damage);
    arena_play(arena, 1);
    cr_assert_eq(arena_health(arena, arena_player(arena)), player.health - 2 * damage);
    arena_close(arena);
}

Test(run, stands_still_after_a_defeat)
{
    arena *arena = arena_open((arena_desc){0});
    lose(arena);
    uint64_t world_hash = keel_world_hash(arena->world);
    int64_t survived_ns = keel_state(arena->game, Run)->survived_ns;

    keel_set_input(arena->game, Controls, .move = {{1, 0, 0}});
    arena_play(arena, 3 * SECOND);
    cr_assert_eq(keel_world_hash(arena->world), world_hash);
    cr_assert_eq(keel_state(arena->game, Run)->survived_ns, survived_ns);
    cr_assert_eq(keel_timers_count(keel_game_timers(arena->game)), 0);
    cr_assert_eq(arena_health(arena, arena_player(arena)), 0);
    arena_close(arena);
}

Test(run, begins_afresh_when_a_defeat_is_confirmed)
{
    arena *arena = arena_open((arena_desc){0});
    arena_autoplay(arena, 15 * SECOND);
    keel_set_input(arena->game, Controls, .confirm = false);
    lose(arena);
    keel_entity fallen = arena_player(arena);
    cr_assert_gt(keel_state(arena->game, Progress)->swords, arena->tuning.swords.at_first);

    keel_set_input(arena->game, Controls, .confirm = true);
    arena_play(arena, 1);
    cr_assert_eq(keel_state(arena->game, Run)->phase, RUN_PLAYING);
    cr_assert_eq(keel_state(arena->game, Progress)->score, 0);
    cr_assert_not(keel_alive(arena->world, fallen));
    cr_assert_eq(arena_health(arena, arena_player(arena)), arena->tuning.player.health);
    cr_assert_eq(keel_world_count(arena->world), 1 + (size_t)arena->tuning.swords.at_first);

    /* Confirm is still held, and means nothing during a run. */
    arena_play(arena, 2 * SECOND);
    cr_assert_eq(keel_state(arena->game, Run)->number, 2);
    cr_assert_eq(keel_state(arena->game, Waves)->number, 2);
    arena_close(arena);
}
