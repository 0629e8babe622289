/* The history, a replay and the sync test, on a game whose state is the sum of its inputs. Prints:
 *   holds ticks 0 to 4, confirmed 0, sum 10
 *   ran 3 ticks again, sum 18, confirmed 4
 *   back at tick 2, sum 11; an edit is held 1
 *   recording 1
 *   "level 1": ticks 0 to 4, complete 1, input Stick was 3 at tick 3
 *   first keyframe at 0 is a save 1
 *   sought sum 3, played to 110, ended 1, the hash agrees 1
 *   checked 2 ticks, checking 0, mismatch 0
 *   desync 1
 *   tick 3 differs after add, in Sum
 *   confirmed events: 0, then 1
 */
#include <keel/game.h>
#include <keel/modules/history.h>
#include <keel/modules/replay.h>
#include <keel/modules/sync_test.h>
#include <stdio.h>

KEEL_STATE(Stick, (int32_t, push));
KEEL_STATE(Sum, (int32_t, value));
KEEL_TAG(Added);

/* State that no snapshot sees, once it is set going. */
static int32_t leak;
static size_t confirmed_events;

KEEL_SYSTEM(add, (read, Stick, stick), (write, Sum, sum), (event_writer, Added, added))
{
    leak *= 2;
    sum->value += stick->push + leak;
    keel_send(added, Added);
}

KEEL_SYSTEM(announce, (confirmed_reader, Added, added))
{
    confirmed_events += keel_event_count(added);
}

static void print_error(const keel_error *error, void *context)
{
    (void)context;
    printf("desync %d\n", error->code == KEEL_ERROR_DESYNC);
}

static keel_game *start(const keel_module *module)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.on_error = {print_error, NULL}});
    keel_add_module(builder, keel_core_module);
    keel_builder_add_module(builder, module);
    keel_add_resource(builder, keel_history_config, .ticks = 16, .predicts = true);
    keel_add_input(builder, Stick);
    keel_add_state(builder, Sum);
    keel_add_system(builder, KEEL_UPDATE, add);
    keel_add_system(builder, KEEL_RENDER, announce);
    keel_game *game = keel_builder_finish(builder);
    keel_game_start(game);
    return game;
}

/* Each tick's input is its number. */
static void play(keel_game *game, int ticks)
{
    while (ticks-- > 0) {
        keel_set_input(game, Stick, (int32_t)keel_game_tick(game) + 1);
        keel_game_update(game);
    }
}

static int sum_of(const keel_game *game)
{
    return (int)keel_state(game, Sum)->value;
}

static void correct_the_past(keel_game *game)
{
    play(game, 4);
    keel_history_info span = keel_history_describe(game);
    printf("holds ticks %d to %d, confirmed %d, sum %d\n", (int)span.oldest, (int)span.newest,
           (int)span.confirmed, sum_of(game));

    uint32_t again = 0;
    keel_correct_input(game, 2, Stick, 10);
    keel_history_resimulate(game, &again);
    keel_history_confirm(game, 4);
    printf("ran %u ticks again, sum %d, confirmed %d\n", (unsigned)again, sum_of(game),
           (int)keel_history_describe(game).confirmed);

    keel_history_seek(game, 2);
    printf("back at tick %d, sum %d; ", (int)keel_game_tick(game), sum_of(game));
    keel_edit_state(game, Sum)->value = 0;
    keel_history_capture(game);
    printf("an edit is held %d\n",
           keel_snapshot_hash(keel_history_snapshot(game, 2)) == keel_game_hash(game));
}

static void record(keel_game *game)
{
    keel_recording_start(game, "run.replay",
                         &(keel_recording_desc){.note = "level 1", .keyframe_interval = 2});
    play(game, 3);
    keel_edit_state(game, Sum)->value += 100;
    keel_recording_note_edit(game);
    play(game, 1);
    printf("recording %d\n", keel_recording_active(game));
    keel_recording_stop(game);
}

static void play_back(keel_game *game)
{
    keel_replay *replay =
        keel_replay_load("run.replay", &(keel_replay_desc){.on_error = {print_error, NULL}});
    keel_replay_info info = keel_replay_describe(replay);
    Stick stick;
    keel_keyframe keyframe;
    if (keel_replay_get_input(replay, 3, KEEL_TYPE(Stick), &stick))
        printf("\"%s\": ticks %d to %d, complete %d, input %s was %d at tick 3\n", info.note,
               (int)info.first_tick, (int)info.last_tick, info.complete, keel_replay_input_at(replay, 0),
               (int)stick.push);
    if (keel_replay_keyframe_at(replay, 0, &keyframe))
        printf("first keyframe at %d is a save %d\n", (int)keyframe.tick,
               keel_save_version(keyframe.save, keyframe.size) != 0);

    keel_replay_seek(replay, game, 2, NULL);
    printf("sought sum %d, ", sum_of(game));
    while (keel_replay_feed(replay, game))
        keel_game_update(game);
    uint64_t hash;
    printf("played to %d, ended %d, the hash agrees %d\n", sum_of(game),
           keel_replay_playback(replay) == KEEL_PLAYBACK_ENDED,
           keel_replay_get_hash(replay, 4, &hash) && hash == keel_game_hash(game));
    keel_replay_destroy(replay);
}

static void find_a_leak(keel_game *game)
{
    play(game, 2);
    printf("checked %d ticks, checking %d, mismatch %d\n", (int)keel_sync_test_count(game),
           keel_sync_test_checking(game), keel_sync_test_mismatch(game) != NULL);
    leak = 1;
    play(game, 1);
    leak = 0;
    const keel_mismatch *mismatch = keel_sync_test_mismatch(game);
    if (mismatch)
        printf("tick %d differs after %s, in %s\n", (int)mismatch->tick, mismatch->system,
               mismatch->difference.component);
}

static void predict_without_a_history(keel_game *game)
{
    keel_game_predict_events(game);
    play(game, 2);
    keel_game_render(game);
    printf("confirmed events: %zu, ", confirmed_events);
    keel_game_confirm_events(game, 1);
    keel_game_render(game);
    printf("then %zu\n", confirmed_events);
}

static void with_module(const keel_module *module, void (*use)(keel_game *game))
{
    keel_game *game = start(module);
    use(game);
    keel_game_destroy(game);
}

int main(void)
{
    with_module(&keel_history_module, correct_the_past);
    with_module(&keel_replay_module, record);
    with_module(&keel_core_module, play_back);
    with_module(&keel_sync_test_module, find_a_leak);
    with_module(&keel_core_module, predict_without_a_history);
    return 0;
}
