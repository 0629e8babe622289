/* A small game whose every tick depends on its input, and a scratch file to record it to. */
#ifndef TESTS_REPLAY_FIXTURE_H
#define TESTS_REPLAY_FIXTURE_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/modules/replay.h>

KEEL_STRUCT(Aim, (float, x), (double, y));
KEEL_STATE(Pad, (int8_t, push), (bool, fire), (Aim, aims, array(2)), (uint16_t, scratch, transient),
           (char, word, array(4)));
KEEL_STATE(Tally, (int64_t, total));
KEEL_COMPONENT(Shot, (int32_t, range));

typedef struct game_options {
    uint64_t seed;
    uint64_t faulty_tick; /* at which the rules differ; 0 for never */
    uint32_t threads;
    const keel_module *extra;
    keel_allocator allocator;
} game_options;
KEEL_RESOURCE(game_options);

extern error_log errors;
extern char path[64];

/* For Criterion's .init and .fini. */
void make_scratch_file(void);
void remove_scratch_file(void);

keel_game *start_game(game_options options);

/* The input of one tick in one of many scripts. */
Pad scripted(uint64_t tick, int script);
void play(keel_game *game, int ticks, int script);

/* Records that many ticks of script 0 to `path`, and returns the last hash. */
uint64_t record(int ticks, keel_recording_desc desc);

keel_replay *open_replay(void);
/* Plays a replay from its start to wherever playback stops. */
void play_back(keel_replay *replay, keel_game *game);
/* Asserts that `path` plays to its end on a new game, with this tick and hash. */
void assert_plays_to(uint64_t tick, uint64_t hash);

/* The caller frees the bytes. */
unsigned char *read_scratch(size_t *size);
void write_scratch(const void *bytes, size_t size);

#endif
