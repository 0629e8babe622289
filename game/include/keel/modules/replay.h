/* Replays: a starting state, each tick's inputs and periodic hashes, with keyframes for seeking.
 *
 *   keel_replay *replay = keel_replay_load("run.replay", NULL);
 *   if (keel_replay_seek(replay, game, keel_replay_describe(replay).first_tick, NULL))
 *       while (keel_replay_feed(replay, game))
 *           keel_game_update(game);
 *
 * Recording needs the module; playing does not. Every call is for the host, between ticks. */
#ifndef KEEL_MODULES_REPLAY_H
#define KEEL_MODULES_REPLAY_H

#include <keel/game.h>

/* "keel.replay" */
KEEL_API const keel_module keel_replay_module;

typedef struct keel_recording_desc {
    /* Optional text that is kept in the file, for what playback needs to build the same game: resources are
     * not state, so a replay does not hold them. */
    const char *note;
    uint32_t hash_interval;     /* ticks between the hashes that the file holds. 0: 1 */
    uint32_t keyframe_interval; /* 0: 600 */
} keel_recording_desc;

/* Records from the present state into a new file at `path`. Each tick reaches the file as it ends, so a crash
 * loses at most one. When the game goes back to a recorded tick, the recording is cut there. When it loads a
 * save, or is restored to a tick outside the recording, the recording starts again. If the file cannot be
 * written, that is reported and the recording stops, whole up to there. A file that is there is replaced.
 * Unlike a plain tick, a recorded one takes memory: 16 bytes, until the game is destroyed. */
KEEL_API bool keel_recording_start(keel_game *game, const char *path, const keel_recording_desc *desc);

/* Marks the file complete and closes it. Stopping the game does this too. */
KEEL_API bool keel_recording_stop(keel_game *game);
/* False, with no report, without the module. */
KEEL_API bool keel_recording_active(const keel_game *game);
/* The tick of the starting state: going back further starts the recording again. 0 with no recording. */
KEEL_API uint64_t keel_recording_first_tick(const keel_game *game);

/* Call this after changing the game by any means but an input. It records the new state, which playback jumps
 * to. With no recording it does nothing. */
KEEL_API bool keel_recording_note_edit(keel_game *game);

/* A replay file, read into memory. It needs no game until it is played. */
typedef struct keel_replay keel_replay;

typedef struct keel_replay_desc {
    keel_allocator allocator;
    keel_error_handler on_error;
} keel_replay_desc;

/* Refuses a file that is corrupt, foreign or too new, or that has no whole tick. One that was only cut short
 * loads, up to its last whole tick, and is not `complete`. The replay is the caller's. */
KEEL_API keel_replay *keel_replay_load(const char *path, const keel_replay_desc *desc);
/* Before or after the game that played it. NULL is ignored. */
KEEL_API void keel_replay_destroy(keel_replay *replay);

typedef struct keel_replay_info {
    uint32_t version;    /* of the format */
    const char *note;    /* "" if it has none */
    uint64_t first_tick; /* of the starting state; inputs begin with the tick after */
    uint64_t last_tick;
    bool complete; /* the recording was stopped, and not cut short */
    size_t input_count;
    size_t keyframe_count;
} keel_replay_info;

/* Here and below, pointers live as long as the replay. */
KEEL_API keel_replay_info keel_replay_describe(const keel_replay *replay);

/* Loads the nearest keyframe into a running game, and plays on to the end of `tick`. False, with a report, if
 * the game cannot take the replay, or differs from it on the way. What `desc` points to must last until
 * playback is over, since edits are loaded with it too. */
KEEL_API bool keel_replay_seek(keel_replay *replay, keel_game *game, uint64_t tick,
                               const keel_load_desc *desc);

/* Checks the game against the recorded hash, if its tick has one, and sets the inputs for the next. Returns
 * false when playback is over, and keel_replay_playback says why. With keel_game_advance, call it from
 * `before_tick`. */
KEEL_API bool keel_replay_feed(keel_replay *replay, keel_game *game);

typedef enum keel_playback {
    KEEL_PLAYBACK_RUNNING,
    KEEL_PLAYBACK_ENDED,   /* at the last tick, and every hash on the way agreed */
    KEEL_PLAYBACK_DIFFERS, /* at the game's present tick, which is reported as KEEL_ERROR_DESYNC */
    KEEL_PLAYBACK_FAILED,  /* some other error was reported */
} keel_playback;

/* As of the latest seek or feed. */
KEEL_API keel_playback keel_replay_playback(const keel_replay *replay);

/* How a replay file begins, and the format that is written. Every earlier one can be read. */
#define KEEL_REPLAY_MAGIC "\x89KEELR\r\n"
#define KEEL_REPLAY_VERSION 1

/* For tools: the hash after that tick. This and the calls below return false or NULL, with no report, where
 * the replay has no such thing. */
KEEL_API bool keel_replay_get_hash(const keel_replay *replay, uint64_t tick, uint64_t *hash);
/* The name of a recorded input's type. */
KEEL_API const char *keel_replay_input_at(const keel_replay *replay, size_t index);
/* The value that a tick latched. Transient fields get their defaults. Another shape than the recorded one is
 * an error. */
KEEL_API bool keel_replay_get_input(const keel_replay *replay, uint64_t tick, const keel_type *input,
                                    void *out);

typedef struct keel_keyframe {
    uint64_t tick;
    bool is_edit;     /* playback jumps to it */
    const void *save; /* a save file's bytes */
    size_t size;
} keel_keyframe;

/* Lists the keyframes by tick, from the starting state. */
KEEL_API bool keel_replay_keyframe_at(const keel_replay *replay, size_t index, keel_keyframe *keyframe);

#endif
