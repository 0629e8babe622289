/* Builds a scene's game, runs it to its end, and notes its hashes on the way. */
#include "play.h"

#include <keel/modules/replay.h>
#include <keel/modules/sync_test.h>

#include <stdio.h>

enum {
    SEED = 1,
    HASH_INTERVAL = 10,
};

typedef struct run {
    const scene *scene;
    outcome *outcome;
    keel_executor *executor; /* or the game has its own */
    keel_game *game;
    keel_replay *replay; /* that gives the inputs, if any */
    bool failed;
    char save_path[FILENAME_MAX];
    char replay_path[FILENAME_MAX];
} run;

static void report(const keel_error *error, void *context)
{
    run *run = context;
    fprintf(stderr, "%s: %s\n", run->scene->name, error->message);
    run->failed = true;
}

static bool begin(run *run, play_desc desc)
{
    *run->outcome = (outcome){0};
    if (desc.folder) {
        snprintf(run->save_path, FILENAME_MAX, "%s/%s.save", desc.folder, run->scene->name);
        snprintf(run->replay_path, FILENAME_MAX, "%s/%s.replay", desc.folder, run->scene->name);
    }
    keel_game_desc game_desc = {.threads = desc.threads, .on_error = {report, run}};
    /* A game's own pool keeps small work to one thread. An eager one shares all of it. */
    if (desc.threads && desc.threads % 2 == 0) {
        run->executor = keel_executor_create(&(keel_executor_desc){.threads = desc.threads, .eager = true});
        if (!run->executor)
            return false;
        game_desc = (keel_game_desc){.executor = run->executor, .on_error = {report, run}};
    }
    keel_builder *builder = keel_builder_create(&game_desc);
    if (!builder)
        return false;
    if (desc.sync_test)
        keel_add_module(builder, keel_sync_test_module);
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, keel_replay_module);
    keel_add_resource(builder, keel_random_config, .seed = SEED);
    run->scene->install(builder);
    run->game = keel_builder_finish(builder);
    return run->game && keel_game_start(run->game);
}

uint64_t checkpoint_tick(const scene *scene, int checkpoint)
{
    return scene->ticks * (uint64_t)(checkpoint + 1) / CHECKPOINTS;
}

static bool play_to(run *run, uint64_t last_tick)
{
    keel_game *game = run->game;
    while (!run->failed && keel_game_tick(game) < last_tick) {
        if (!run->replay)
            run->scene->before_tick(game);
        if ((run->replay && !keel_replay_feed(run->replay, game)) || !keel_game_update(game))
            return false;
        for (int checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
            if (keel_game_tick(game) == checkpoint_tick(run->scene, checkpoint))
                run->outcome->hashes[checkpoint] = keel_game_hash(game);
        }
    }
    return !run->failed;
}

static bool finish(run *run, bool going_well)
{
    bool played = going_well && play_to(run, run->scene->ticks);
    if (played && !run->scene->is_fulfilled(run->game))
        report(&(keel_error){.message = "it no longer covers all that it is meant to"}, run);
    keel_game_destroy(run->game);
    keel_executor_destroy(run->executor);
    keel_replay_destroy(run->replay);
    return played && !run->failed;
}

static bool write_files(run *run)
{
    return keel_recording_start(run->game, run->replay_path,
                                &(keel_recording_desc){.hash_interval = HASH_INTERVAL}) &&
           play_to(run, run->scene->ticks / 2) && keel_game_save(run->game, run->save_path);
}

bool play_from_start(const scene *scene, play_desc desc, outcome *outcome)
{
    run run = {.scene = scene, .outcome = outcome};
    return finish(&run, begin(&run, desc) && (!desc.folder || write_files(&run)));
}

bool play_from_save(const scene *scene, play_desc desc, outcome *outcome)
{
    run run = {.scene = scene, .outcome = outcome};
    return finish(&run, begin(&run, desc) && keel_game_load(run.game, run.save_path, NULL));
}

bool play_replay(const scene *scene, play_desc desc, outcome *outcome)
{
    run run = {.scene = scene, .outcome = outcome};
    if (begin(&run, desc))
        run.replay = keel_replay_load(run.replay_path, &(keel_replay_desc){.on_error = {report, &run}});
    return finish(&run, run.replay && keel_replay_seek(run.replay, run.game, 0, NULL));
}
