/* The fixture of the games' tests. */
#include "arena.h"

#include "data/load_tuning.h"
#include "kit/canvas.h"
#include "kit/notice.h"
#include "kit/rewind.h"
#include "simulation/autoplay.h"
#include "simulation/simulation.h"
#include "view/camera.h"
#include "view/view.h"

#include <stdlib.h>

enum {
    DUMMY_HEALTH = 1000000
};

Tuning standard_tuning(void)
{
    Tuning tuning;
    cr_assert(load_tuning(&tuning, NULL, NULL));
    return tuning;
}

Tuning calm_tuning(void)
{
    Tuning tuning = standard_tuning();
    tuning.waves.most_enemies = 0;
    return tuning;
}

Tuning unarmed_tuning(void)
{
    Tuning tuning = calm_tuning();
    tuning.swords.at_first = 0;
    return tuning;
}

arena *arena_open(arena_desc desc)
{
    arena *arena = calloc(1, sizeof *arena);
    cr_assert_not_null(arena);
    arena->tuning = desc.tuning ? *desc.tuning : standard_tuning();

    keel_builder *builder = keel_builder_create(
        &(keel_game_desc){.executor = desc.executor, .on_error = error_log_handler(&arena->errors)});
    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, keel_random_config, .seed = desc.seed);
    keel_borrow_resource(builder, Tuning, &arena->tuning);
    keel_add_module(builder, simulation_module);
    if (desc.with_view) {
        keel_add_resource(builder, kit_screen, .width = SCREEN_WIDTH, .height = SCREEN_HEIGHT);
        keel_add_module(builder, kit_canvas_module);
        keel_add_module(builder, view_module);
        keel_add_module(builder, kit_notice_module);
        keel_add_module(builder, kit_rewind_module);
    }
    arena->game = keel_builder_finish(builder);
    assert_no_error(&arena->errors);
    cr_assert(keel_game_start(arena->game));
    arena->world = keel_game_world(arena->game);
    keel_request_mode(keel_game_modes(arena->game), Screen, SCREEN_RUN);
    arena_play(arena, 1);
    return arena;
}

void arena_close(arena *arena)
{
    keel_game_destroy(arena->game);
    assert_no_error(&arena->errors);
    free(arena);
}

void arena_play(arena *arena, int ticks)
{
    bool played = true;
    for (int tick = 0; played && tick < ticks; tick++)
        played = keel_game_update(arena->game);
    if (!played || arena->errors.count > 0) {
        assert_no_error(&arena->errors);
        cr_assert_fail("a tick failed");
    }
}

void arena_autoplay(arena *arena, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        autoplay(arena->game);
        arena_play(arena, 1);
    }
}

keel_entity arena_add_enemy(arena *arena, EnemyKind kind, float x, float z)
{
    keel_entity enemy =
        spawn_enemy(keel_game_commands(arena->game), &arena->tuning, kind, 1, (vec3s){{x, 0, z}});
    cr_assert(keel_game_flush(arena->game));
    return enemy;
}

keel_entity arena_add_dummy(arena *arena, float x, float z)
{
    keel_entity dummy = arena_add_enemy(arena, ENEMY_PUPPET, x, z);
    cr_assert(keel_set_field(arena->world, dummy, Enemy, speed, 0));
    cr_assert(keel_set_field(arena->world, dummy, Health, left, DUMMY_HEALTH));
    return dummy;
}

keel_entity arena_player(const arena *arena)
{
    return keel_state(arena->game, Player)->entity;
}

vec3s arena_position(const arena *arena, keel_entity entity)
{
    Position at = {0};
    cr_assert(keel_get(arena->world, entity, Position, &at));
    return (vec3s){{at.x, at.y, at.z}};
}

float arena_distance(const arena *arena, keel_entity one, keel_entity other)
{
    return glms_vec3_norm(ground_offset(arena_position(arena, one), arena_position(arena, other)));
}

int32_t arena_health(const arena *arena, keel_entity entity)
{
    Health health = {0};
    cr_assert(keel_get(arena->world, entity, Health, &health));
    return health.left;
}

entity_list arena_list_with(const arena *arena, const keel_type *component)
{
    keel_term term = {KEEL_TERM_WITH, component};
    keel_query *query =
        keel_query_create(arena->world, &(keel_query_type){.name = "list", .terms = &term, .term_count = 1});
    entity_list list = {0};
    list.count = keel_query_entities(query, list.items, MOST_LISTED);
    keel_query_destroy(query);
    cr_assert_leq(list.count, MOST_LISTED);
    return list;
}
