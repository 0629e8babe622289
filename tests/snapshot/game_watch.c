/* Watches as parameters of systems. */
#include "game_fixture.h"

KEEL_COMPONENT(Health, (int32_t, points));

/* Lost, gained and changed, as the digits of one number. */
KEEL_SYSTEM(look, (watch, Health, watch), (call, call))
{
    keel_changes changes;
    keel_watch_poll(watch, &changes);
    *(size_t *)keel_call_context(call) =
        (100 * changes.lost_count) + (10 * changes.gained_count) + changes.changed_count;
}

KEEL_CONDITION(has_news, (watch, Health, watch))
{
    keel_changes changes;
    return keel_watch_poll(watch, &changes) && changes.gained_count;
}

KEEL_SYSTEM(look_at_a_number, (watch, float, watch))
{
    (void)watch;
}

static size_t seen[3];

static keel_game *start_watchers(void)
{
    keel_builder *builder = new_builder();
    keel_add_system(builder, KEEL_UPDATE, look, .context = &seen[0]);
    keel_add_system(builder, KEEL_UPDATE, look, .name = "rarely", .context = &seen[1]);
    keel_add_system(builder, KEEL_RENDER, look, .name = "draw", .context = &seen[2]);
    return start_game(builder);
}

GAME_TEST(game_watch, tells_each_system_once_however_rarely_it_runs)
{
    game = start_watchers();
    keel_world *world = keel_game_world(game);
    keel_entity first = keel_spawn(world, KEEL_VALUE(Health, 1));
    keel_entity second = keel_spawn(world, KEEL_VALUE(Health, 2));
    cr_assert(keel_game_update(game) && seen[0] == 20 && seen[1] == 20);
    keel_game_enable(game, "rarely", false);
    keel_set(world, first, Health, 5);
    cr_assert(keel_game_update(game) && seen[0] == 1);
    keel_despawn(world, second);
    cr_assert(keel_game_update(game) && seen[0] == 100);
    keel_game_enable(game, "rarely", true);
    cr_assert(keel_game_update(game) && seen[0] == 0 && seen[1] == 101);
}

GAME_TEST(game_watch, is_rewound_in_a_tick_and_outside_the_state_in_render)
{
    game = start_watchers();
    keel_world *world = keel_game_world(game);
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1));
    uint64_t hash = keel_world_hash(world);
    cr_assert(keel_game_render(game) && seen[2] == 10 && keel_world_hash(world) == hash);
    cr_assert(keel_game_update(game) && keel_world_hash(world) != hash);

    keel_set(world, entity, Health, 2);
    cr_assert(keel_game_capture(game, snapshot));
    keel_spawn(world, KEEL_DEFAULT(Health));
    cr_assert(keel_game_update(game) && keel_game_render(game) && seen[0] == 11 && seen[2] == 11);
    cr_assert(keel_game_restore(game, snapshot));
    cr_assert(keel_game_update(game) && keel_game_render(game) && seen[0] == 1 && seen[2] == 100);

    keel_game *other = start_watchers();
    cr_assert(keel_game_restore(other, snapshot));
    cr_assert(keel_game_update(other) && keel_game_render(other) && seen[0] == 1 && seen[2] == 10);
    keel_game_destroy(other);
}

GAME_TEST(game_watch, is_refused_to_a_condition_and_for_what_is_no_component)
{
    keel_builder *builder = new_builder();
    keel_add_system(builder, KEEL_UPDATE, look_at_a_number, .when = KEEL_FUNCTION(has_news));
    cr_assert_null(keel_builder_finish(builder));
    assert_error_among(&errors, KEEL_ERROR_ACCESS, "has_news", "a condition may only read");
    assert_error_among(&errors, KEEL_ERROR_TYPE, "look_at_a_number", "float cannot be a component");
    error_log_clear(&errors);
}
