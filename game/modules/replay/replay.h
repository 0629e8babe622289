/* A replay that has been read: the file's bytes, and where each tick and keyframe is in them. */
#ifndef KG_REPLAY_H
#define KG_REPLAY_H

#include "format.h"

typedef struct recorded_input {
    const char *name;
    const char *shape;
    size_t offset; /* among a tick's inputs */
    size_t size;
} recorded_input;

/* The starting state, or one tick. */
typedef struct recorded_tick {
    const unsigned char *inputs;
    uint64_t hash; /* before any edit */
    bool has_hash;
} recorded_tick;

typedef struct recorded_keyframe {
    keel_keyframe keyframe;
    uint64_t hash;
} recorded_keyframe;

struct keel_replay {
    buffer path;
    buffer file;
    keel_replay_info info;
    ARRAY(recorded_input) inputs;
    size_t inputs_size;
    ARRAY(recorded_tick) ticks; /* from first_tick on */
    ARRAY(recorded_keyframe) keyframes;

    keel_playback playback;
    const keel_game *game; /* these two as given to the latest seek */
    keel_load_desc load;
    uint64_t agreed_tick; /* the latest whose hash agreed */
    buffer value;
    keel_allocator allocator;
    keel_error_handler on_error;
};

static inline const char *replay_path(const keel_replay *replay)
{
    return (const char *)replay->path.bytes;
}

#endif
