/* Rollback in a real game: flying-sword's simulation, with as many enemies as the scene has entities. */
#include "keel_scene.h"

#include "data/load_tuning.h"
#include "simulation/autoplay.h"
#include "simulation/controls.h"
#include "simulation/enemies.h"
#include "simulation/simulation.h"

#include <keel/modules/history.h>

enum {
    ROLLBACK_TICKS = 8,
    GATHERING_TICKS = 600, /* in which the crowd closes in on the player */
    MISSING_PERCENT = 2,   /* of the enemies, just killed and not yet replaced */
};

KEEL_QUERY(Enemies, (with, Enemy));

struct bench_trial {
    Tuning tuning;
    keel_game *game;
    keel_snapshot *start, *end; /* of the ticks that are played again */
    uint64_t start_hash, end_hash;
    Controls controls[ROLLBACK_TICKS];
};

static void check_crowd(const bench_trial *trial, size_t enemies)
{
    keel_query *query = keel_query_create(keel_game_world(trial->game), KEEL_TYPE(Enemies));
    if (keel_query_count(query) < enemies - enemies * MISSING_PERCENT / 100)
        bench_fail("rollback: the game has too few enemies");
    keel_query_destroy(query);
}

static void play_tick(keel_game *game)
{
    autoplay(game);
    keel_game_update(game);
}

static bench_trial *create(const bench_scene *scene, bool with_history)
{
    const keel_error_handler on_error = {.report = fail_on_error};
    bench_trial *trial = bench_allocate(1, sizeof *trial);
    load_tuning(&trial->tuning, NULL, &on_error);
    crowd_tuning(&trial->tuning, (int32_t)scene->count, trial->tuning.swords.at_most);
    trial->start = keel_snapshot_create(&(keel_snapshot_desc){.on_error = on_error});
    trial->end = keel_snapshot_create(&(keel_snapshot_desc){.on_error = on_error});

    keel_builder *builder = keel_builder_create(&(keel_game_desc){.threads = 1, .on_error = on_error});
    keel_add_module(builder, keel_core_module);
    keel_borrow_resource(builder, Tuning, &trial->tuning);
    keel_add_module(builder, simulation_module);
    if (with_history) {
        keel_add_resource(builder, keel_history_config, .ticks = ROLLBACK_TICKS, .predicts = true);
        keel_add_module(builder, keel_history_module);
    }
    keel_game *game = trial->game = keel_builder_finish(builder);
    keel_game_start(game);

    while (keel_game_tick(game) < GATHERING_TICKS) {
        play_tick(game);
        if (with_history)
            keel_history_confirm(game, keel_game_tick(game));
    }
    keel_game_capture(game, trial->start);
    trial->start_hash = keel_game_hash(game);
    for (size_t tick = 0; tick < ROLLBACK_TICKS; tick++) {
        check_crowd(trial, scene->count);
        play_tick(game);
        trial->controls[tick] = *keel_state(game, Controls);
    }
    trial->end_hash = keel_game_hash(game);
    return trial;
}

static void destroy(bench_trial *trial)
{
    keel_snapshot_destroy(trial->start);
    keel_snapshot_destroy(trial->end);
    keel_game_destroy(trial->game);
    bench_release(trial);
}

static bench_trial *create_with_history(const bench_scene *scene)
{
    return create(scene, true);
}

/* Nothing is on offer, so a choice forces a rollback that must end as the first run did. */
static void roll_back(bench_trial *trial)
{
    uint32_t ticks = 0;
    trial->controls[0].choice++;
    keel_correct_input_from(trial->game, GATHERING_TICKS + 1, Controls, &trial->controls[0]);
    keel_history_resimulate(trial->game, &ticks);
    if (ticks != ROLLBACK_TICKS)
        bench_fail("rollback: the history did not play every tick again");
}

static void verify_rollback(bench_trial *trial)
{
    if (keel_game_hash(trial->game) != trial->end_hash)
        bench_fail("rollback: the ticks gave another hash when played again");
}

static bench_trial *create_at_start(const bench_scene *scene)
{
    bench_trial *trial = create(scene, false);
    keel_game_restore(trial->game, trial->start);
    return trial;
}

static void play_again(bench_trial *trial)
{
    for (size_t tick = 0; tick < ROLLBACK_TICKS; tick++) {
        keel_set_input_from(trial->game, Controls, &trial->controls[tick]);
        keel_game_update(trial->game);
    }
}

static void capture_and_restore(bench_trial *trial)
{
    keel_game_capture(trial->game, trial->end);
    keel_game_restore(trial->game, trial->start);
}

static void verify_copies(bench_trial *trial)
{
    if (keel_snapshot_hash(trial->end) != trial->end_hash || keel_game_hash(trial->game) != trial->start_hash)
        bench_fail("rollback/copies: the capture or the restore has another hash than the first run");
}

static const bench_entry entries[] = {
    {JOB_ROLLBACK, .create = create_with_history, .run = roll_back, .verify = verify_rollback},
    {JOB_ROLLBACK_COPIES, .create = create_at_start, .prepare = play_again, .run = capture_and_restore,
     .verify = verify_copies},
    {.job = JOB_NONE},
};

const bench_subject subject_keel_rollback = {.name = "keel", .entries = entries, .destroy = destroy};
