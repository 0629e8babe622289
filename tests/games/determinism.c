/* The same seed and controls give the same game, whatever runs it and whoever watches. */
#include "arena.h"

enum {
    CROWD = 5000,
    SWARM = 3000,
    CROWDED_TICKS = 90,
    FEWEST_BATCHES = 3,
};

KEEL_QUERY(AllEnemies, (with, Enemy));
KEEL_QUERY(AllSwords, (with, Sword));

static size_t count_enemy_batches(arena *arena)
{
    size_t batches = 0;
    KEEL_BATCHES(AllEnemies, batch, keel_query_create(arena->world, KEEL_TYPE(AllEnemies)))
        batches++;
    return batches;
}

static size_t count_sword_batches(arena *arena)
{
    size_t batches = 0;
    KEEL_BATCHES(AllSwords, batch, keel_query_create(arena->world, KEEL_TYPE(AllSwords)))
        batches++;
    return batches;
}

static uint64_t play_crowded(keel_executor *executor)
{
    Tuning tuning = standard_tuning;
    tuning.swords.at_first = SWARM;
    tuning.swords.range = 20;
    tuning.waves.first_threat = 2 * CROWD;
    tuning.waves.most_enemies = CROWD;
    tuning.waves.arrival_distance = 30;
    arena *arena = arena_open((arena_desc){.tuning = &tuning, .executor = executor});
    for (int i = 0; i < CROWD / 2; i++) {
        vec3s at = glms_vec3_scale(ground_direction((float)i), 2 + (float)i / 100);
        arena_add_enemy(arena, (EnemyKind)(i % ENEMY_KINDS), at.x, at.z);
    }
    arena_autoplay(arena, CROWDED_TICKS);

    cr_assert_geq(count_enemy_batches(arena), FEWEST_BATCHES);
    cr_assert_geq(count_sword_batches(arena), FEWEST_BATCHES);
    cr_assert_gt(keel_state(arena->game, Progress)->kills, 100);
    uint64_t hash = keel_game_hash(arena->game);
    arena_close(arena);
    return hash;
}

static uint64_t play_half_a_minute(keel_executor *executor)
{
    arena *arena = arena_open((arena_desc){.seed = 1, .executor = executor});
    arena_autoplay(arena, 30 * SECOND);
    cr_assert_gt(keel_state(arena->game, Progress)->score, 0);
    uint64_t hash = keel_game_hash(arena->game);
    arena_close(arena);
    return hash;
}

static void assert_same_on_any_threads(uint64_t (*play)(keel_executor *executor))
{
    uint64_t alone = play(NULL);
    for (uint32_t threads = 2; threads <= 4; threads *= 2) {
        keel_executor *executor =
            keel_executor_create(&(keel_executor_desc){.threads = threads, .eager = true});
        cr_assert_not_null(executor);
        cr_assert_eq(play(executor), alone, "%u threads differ from one", threads);
        keel_executor_destroy(executor);
    }
}

Test(determinism, ordinary_play_is_the_same_when_every_system_is_shared)
{
    assert_same_on_any_threads(play_half_a_minute);
}

Test(determinism, a_crowd_of_many_batches_is_the_same_when_they_overlap)
{
    assert_same_on_any_threads(play_crowded);
}

Test(determinism, the_controls_alone_repeat_what_autoplay_did)
{
    arena *original = arena_open((arena_desc){.seed = 5});
    arena *copy = arena_open((arena_desc){.seed = 5});
    for (int tick = 0; tick < 20 * SECOND; tick++) {
        arena_autoplay(original, 1);
        keel_set_input_from(copy->game, Controls, keel_state(original->game, Controls));
        arena_play(copy, 1);
    }

    cr_assert_gt(glms_vec3_norm(ground_offset(arena_position(copy, arena_player(copy)), glms_vec3_zero())),
                 1);
    cr_assert_eq(keel_game_hash(copy->game), keel_game_hash(original->game));
    arena_close(original);
    arena_close(copy);
}

Test(determinism, drawing_at_any_rate_changes_nothing)
{
    arena *unseen = arena_open((arena_desc){0});
    arena *seen = arena_open((arena_desc){.with_view = true});
    for (int tick = 0; tick < 15 * SECOND; tick++) {
        arena_autoplay(unseen, 1);
        arena_autoplay(seen, 1);
        for (int frame = 0; frame < tick % 3; frame++)
            keel_game_render(seen->game);
    }

    cr_assert_gt(keel_state(seen->game, Progress)->kills, 0);
    cr_assert_eq(keel_game_hash(seen->game), keel_game_hash(unseen->game));
    arena_close(unseen);
    arena_close(seen);
}
