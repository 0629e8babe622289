/* The replay reader. A file is refused with a message, or describes itself consistently and then plays to its
 * end or says why not. */
#include "blocks.h"

#include <keel/modules/replay.h>

#include <stdlib.h>
#include <string.h>

/* An input's first byte. */
enum {
    PLAY = 1,
    AS_IT_IS = 2,   /* the input is the file itself */
    SEEK_SHIFT = 2, /* the other bits choose where to start */
};

static void read_everything(const keel_replay *replay)
{
    keel_replay_info info = keel_replay_describe(replay);
    AUDIT(info.note && info.first_tick < info.last_tick && info.version == KEEL_REPLAY_VERSION);
    AUDIT(keel_replay_get_hash(replay, info.first_tick, NULL));
    for (size_t index = 0; index <= info.input_count; index++)
        AUDIT((keel_replay_input_at(replay, index) != NULL) == (index < info.input_count));

    size_t count = 0;
    uint64_t previous = info.first_tick;
    for (keel_keyframe keyframe; keel_replay_keyframe_at(replay, count, &keyframe); count++) {
        AUDIT(keyframe.tick >= previous && keyframe.tick <= info.last_tick);
        AUDIT(keyframe.size >= KEEL_SAVE_MAGIC_SIZE || !keel_save_version(keyframe.save, keyframe.size));
        previous = keyframe.tick;
    }
    AUDIT(count && count == info.keyframe_count);

    for (uint64_t tick = info.last_tick; tick > info.first_tick; tick--) {
        Wind wind = {0};
        if (keel_replay_get_input(replay, tick, KEEL_TYPE(Wind), &wind))
            AUDIT(*(const uint8_t *)&wind.still <= 1);
    }
}

static void play(keel_replay *replay, ledger *ledger, uint8_t start)
{
    size_t errors = ledger->errors;
    ledger->errors = 0;
    keel_game *game = open_small_town(ledger, 0);
    keel_replay_info info = keel_replay_describe(replay);
    uint64_t tick = info.first_tick + (start % (info.last_tick - info.first_tick));
    if (keel_replay_seek(replay, game, tick, NULL)) {
        AUDIT(keel_game_tick(game) == tick);
        for (uint64_t left = info.last_tick - tick; keel_replay_feed(replay, game); left--)
            AUDIT(left && (keel_game_update(game) || ledger->refusals));
    }
    if (keel_replay_playback(replay) == KEEL_PLAYBACK_ENDED)
        AUDIT(keel_game_tick(game) == info.last_tick);
    else
        AUDIT(ledger->errors && keel_replay_playback(replay) != KEEL_PLAYBACK_RUNNING);
    audit_world(keel_game_world(game));
    keel_game_destroy(game);
    ledger->errors += errors;
}

static void run(fuzz_input input)
{
    uint8_t options = take_byte(&input);
    blob framed = frame_blocks(REPLAY_FILE, input);
    fuzz_input contents = options & AS_IT_IS ? input : (fuzz_input){framed.data, framed.size};
    /* Some file systems sync a file that is cut to nothing and written again. */
    (void)remove(scratch_path());
    FILE *file = fopen(scratch_path(), "wbx");
    AUDIT(file && fwrite(contents.data, 1, contents.size, file) == contents.size && fclose(file) == 0);
    free(framed.data);

    ledger ledger = {0};
    keel_replay *replay = keel_replay_load(
        scratch_path(), &(keel_replay_desc){ledger_allocator(&ledger), ledger_handler(&ledger)});
    AUDIT(ledger.errors == !replay);
    if (replay)
        read_everything(replay);
    if (replay && options & PLAY)
        play(replay, &ledger, options >> SEEK_SHIFT);
    keel_replay_destroy(replay);
    close_ledger(&ledger);
}

static void sow_recording(seed_sink *sink, void *context, keel_recording_desc desc, bool edited)
{
    ledger ledger = {0};
    keel_game *game = open_small_town(&ledger, 0);
    AUDIT(play_town(game, 1) && keel_recording_start(game, scratch_path(), &desc) && play_town(game, 3));
    AUDIT(!edited || (keel_spawn(keel_game_world(game)) && keel_recording_note_edit(game)));
    AUDIT(play_town(game, 2) && keel_recording_stop(game));
    keel_game_destroy(game);

    keel_bytes file = read_whole_file(scratch_path());
    blob blocks = unframe_blocks(REPLAY_FILE, &file);
    sow_with_options(sink, context, 0, blocks.data, blocks.size);
    sow_with_options(sink, context, PLAY, blocks.data, blocks.size);
    sow_with_options(sink, context, PLAY | (4 << SEEK_SHIFT), blocks.data, blocks.size);
    sow_with_options(sink, context, AS_IT_IS, file.data, file.size);
    free(blocks.data);
    keel_bytes_destroy(&file);
}

static void sow(seed_sink *sink, void *context)
{
    sow_recording(sink, context, (keel_recording_desc){.note = "town"}, false);
    sow_recording(sink, context, (keel_recording_desc){.hash_interval = 100}, true);
}

const fuzz_target replay_target = {"replay", run, sow};
