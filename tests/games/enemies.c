/* Waves, chasing, keeping apart, and the grid that finds enemies. */
#include "arena.h"

#include "simulation/grid.h"

static arena *open_unarmed(void)
{
    Tuning tuning = unarmed_tuning();
    return arena_open((arena_desc){.tuning = &tuning});
}

static int32_t total_threat(const arena *arena)
{
    entity_list enemies = arena_list(arena, Enemy);
    int32_t threat = 0;
    for (size_t i = 0; i < enemies.count; i++) {
        EnemyKind kind = ENEMY_BAT;
        keel_get_field(arena->world, enemies.items[i], Enemy, kind, &kind);
        threat += arena->tuning.enemies[kind].threat;
    }
    return threat;
}

Test(waves, each_spends_more_threat_than_the_last)
{
    Tuning tuning = standard_tuning;
    tuning.waves.first_threat = 10;
    tuning.waves.threat_growth = 5;
    arena *arena = arena_open((arena_desc){.tuning = &tuning});

    arena_play(arena, 1);
    cr_assert_eq(total_threat(arena), 10);
    arena_play(arena, SECOND - 1);
    cr_assert_eq(total_threat(arena), 10);
    arena_play(arena, 1);
    cr_assert_eq(total_threat(arena), 10 + 15);
    arena_close(arena);
}

Test(waves, bring_tougher_and_faster_enemies_each_time)
{
    Tuning tuning = standard_tuning;
    tuning.waves.first_threat = 1; /* one bat */
    tuning.waves.health_growth = 0.5f;
    tuning.waves.speed_growth = 0.25f;
    arena *arena = arena_open((arena_desc){.tuning = &tuning});
    arena_play(arena, 2 * SECOND + 1);

    entity_list bats = arena_list(arena, Enemy);
    Enemy third = {0};
    cr_assert_eq(bats.count, 3);
    cr_assert(keel_get(arena->world, bats.items[2], Enemy, &third));
    cr_assert_eq(arena_health(arena, bats.items[0]), tuning.enemies[ENEMY_BAT].health);
    cr_assert_eq(arena_health(arena, bats.items[2]), 2 * tuning.enemies[ENEMY_BAT].health);
    cr_assert_eq(third.speed, 1.5f * tuning.enemies[ENEMY_BAT].speed);
    arena_close(arena);
}

Test(waves, stop_at_the_limit_and_hold_golems_back_at_first)
{
    Tuning tuning = standard_tuning;
    tuning.waves.first_threat = 1000;
    tuning.waves.most_enemies = 200;
    arena *arena = arena_open((arena_desc){.tuning = &tuning});
    arena_play(arena, 2 * SECOND);

    entity_list enemies = arena_list(arena, Enemy);
    size_t counts[ENEMY_KINDS] = {0};
    for (size_t i = 0; i < enemies.count; i++) {
        EnemyKind kind = ENEMY_GOLEM;
        keel_get_field(arena->world, enemies.items[i], Enemy, kind, &kind);
        counts[kind]++;
    }
    cr_assert_eq(enemies.count, 200);
    cr_assert(counts[ENEMY_BAT] > 0 && counts[ENEMY_PUPPET] > 0);
    cr_assert_eq(counts[ENEMY_GOLEM], 0);
    arena_close(arena);
}

Test(enemies, chase_at_their_own_speed_and_stop_at_the_player)
{
    for (EnemyKind kind = 0; kind < ENEMY_KINDS; kind++) {
        arena *arena = open_unarmed();
        const EnemyTuning breed = arena->tuning.enemies[kind];
        keel_entity enemy = arena_add_enemy(arena, kind, 3, 4);
        arena_play(arena, SECOND / 2);
        cr_assert_float_eq(arena_distance(arena, enemy, arena_player(arena)), 5 - breed.speed / 2, 0.01f);

        arena_play(arena, 3 * SECOND);
        cr_assert_gt(arena_distance(arena, enemy, arena_player(arena)), breed.radius);
        cr_assert_lt(arena_health(arena, arena_player(arena)), arena->tuning.player.health);
        cr_assert_eq(arena_position(arena, enemy).y, breed.height);
        arena_close(arena);
    }
}

Test(enemies, that_start_on_one_spot_come_apart)
{
    arena *arena = open_unarmed();
    for (int i = 0; i < 12; i++)
        arena_add_enemy(arena, ENEMY_PUPPET, 20, 5);
    arena_play(arena, 3 * SECOND);

    entity_list enemies = arena_list(arena, Enemy);
    cr_assert_eq(enemies.count, 12);
    for (size_t i = 0; i < enemies.count; i++) {
        for (size_t j = 0; j < i; j++)
            cr_assert_gt(arena_distance(arena, enemies.items[i], enemies.items[j]),
                         1.8f * arena->tuning.enemies[ENEMY_PUPPET].radius);
    }
    arena_close(arena);
}

Test(enemies, left_far_behind_go_without_scoring)
{
    arena *arena = open_unarmed();
    keel_entity near = arena_add_dummy(arena, arena->tuning.waves.leaving_distance - 1, 0);
    keel_entity far = arena_add_dummy(arena, arena->tuning.waves.leaving_distance + 1, 0);
    arena_play(arena, 1);

    cr_assert(keel_alive(arena->world, near));
    cr_assert_not(keel_alive(arena->world, far));
    cr_assert_eq(keel_state(arena->game, Progress)->score, 0);
    arena_close(arena);
}

Test(grid, finds_once_each_enemy_in_reach_even_beyond_its_edge)
{
    enum {
        ENEMIES = 600,
        SEARCHES = 300
    };
    const float extent = 70;
    Tuning tuning = unarmed_tuning();
    tuning.waves.leaving_distance = 2 * extent;
    arena *arena = arena_open((arena_desc){.tuning = &tuning});
    keel_random random = keel_random_from_seed(1);
    GridEntry placed[ENEMIES];
    for (size_t i = 0; i < ENEMIES; i++) {
        EnemyKind kind = (EnemyKind)(i % ENEMY_KINDS);
        float x = keel_random_range(&random, -extent, extent);
        float z = keel_random_range(&random, -extent, extent);
        placed[i] = (GridEntry){arena_add_enemy(arena, kind, x, z), {{x, 0, z}}, tuning.enemies[kind].radius};
    }
    arena_play(arena, 1);

    size_t total = 0;
    for (int i = 0; i < SEARCHES; i++) {
        vec3s point = glms_vec3_zero();
        point.x = keel_random_range(&random, -extent, extent);
        point.z = keel_random_range(&random, -extent, extent);
        float reach = keel_random_range(&random, 0, 10);

        size_t expected = 0;
        for (size_t j = 0; j < ENEMIES; j++)
            expected += glms_vec3_norm(ground_offset(point, placed[j].position)) < reach + placed[j].radius;
        size_t found = 0;
        GridSearch search = grid_search(keel_service(arena->game, Grid), point, reach);
        for (const GridEntry *enemy; (enemy = grid_next(&search));)
            found += glms_vec3_norm(ground_offset(point, enemy->position)) < reach + enemy->radius;
        cr_assert_eq(found, expected);
        total += found;
    }
    cr_assert_gt(total, SEARCHES);
    arena_close(arena);
}
