/* The history, the sync test and the replay recorder in one game. */
#include "fixture.h"

#include <keel/modules/replay.h>

#include <unistd.h>

TestSuite(recording, .fini = tear_down);

static uint64_t play_back(const char *path)
{
    assemble(&rules);
    start();
    keel_replay *replay = keel_replay_load(path, NULL);
    cr_assert(replay && keel_replay_seek(replay, game, 0, NULL));
    while (keel_replay_feed(replay, game))
        keel_game_update(game);
    assert_no_error(&errors);
    cr_assert_eq(keel_replay_playback(replay), KEEL_PLAYBACK_ENDED);
    keel_replay_destroy(replay);
    return keel_game_hash(game);
}

Test(recording, has_the_final_timeline_in_any_order_of_the_three_modules)
{
    const keel_module *modules[] = {&keel_history_module, &keel_sync_test_module, &keel_replay_module};
    char path[] = "/tmp/keel-history-XXXXXX";
    cr_assert_eq(close(mkstemp(path)), 0);
    for (int order = 0; order < 6; order++) {
        int first = order % 3;
        int step = 1 + (order / 3);
        assemble(&rules, modules[first], modules[(first + step) % 3], modules[(first + (2 * step)) % 3]);
        keel_add_resource(builder, keel_history_config, .predicts = true);
        start();
        cr_assert(keel_recording_start(game, path, NULL));
        play("12345");
        correct(2, 0);
        cr_assert(keel_history_resimulate(game, NULL) && keel_history_seek(game, 3));
        play("78");
        assert_range(0, 5, 0);
        cr_assert_gt(keel_sync_test_count(game), 0);
        cr_assert(keel_recording_stop(game));
        cr_assert_eq(play_back(path), straight_hash("10378"));
    }
    unlink(path);
}
