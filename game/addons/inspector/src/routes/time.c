/* Where the game is in time, moving it, and taking a copy of it. */
#include "inspector.h"

#include <keel/modules/replay.h>

enum {
    FORMAT = 1 /* of the routes and their answers. Additions leave it as it is */
};

bool ki_get_status(request *request)
{
    const keel_game *game = request->game;
    const keel_inspector_config *config = &request->inspector->config;
    keel_history_info history = keel_history_describe(game);
    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_unsigned(out, "format", FORMAT);
    ki_text(out, "title", config->title);
    ki_unsigned(out, "tick", keel_game_tick(game));
    ki_signed(out, "step_ns", keel_time_of_tick(keel_game_time(game), 1));
    ki_unsigned(out, "entities", keel_world_count(keel_game_world(game)));
    ki_bool(out, "paused", keel_game_paused(game));
    ki_bool(out, "recording", keel_recording_active(game));
    ki_bool(out, "read_only", config->read_only);
    ki_unsigned(out, "oldest", history.oldest);
    ki_unsigned(out, "newest", history.newest);
    ki_unsigned(out, "history_bytes", history.bytes);
    ki_bool(out, "history_optional", request->inspector->history_optional);
    ki_close(out, '}');
    return true;
}

bool ki_get_hash(request *request)
{
    char hash[sizeof "0123456789abcdef"];
    snprintf(hash, sizeof hash, "%016" PRIx64, keel_game_hash(request->game));
    ki_open(&request->out, NULL, '{');
    ki_unsigned(&request->out, "tick", keel_game_tick(request->game));
    ki_text(&request->out, "hash", hash);
    ki_close(&request->out, '}');
    return true;
}

/* It goes through a snapshot of its own, so that a game which cannot be saved is the request's error. */
bool ki_get_save(request *request)
{
    keel_snapshot *snapshot =
        keel_snapshot_create(&(keel_snapshot_desc){.on_error = ki_refusing_handler(request)});
    keel_bytes bytes = {0};
    bool saved = snapshot &&
                 (keel_game_capture(request->game, snapshot) || GAME_FAILED(request, "capture the game")) &&
                 keel_snapshot_save_bytes(snapshot, &bytes);
    keel_snapshot_destroy(snapshot);
    if (saved) {
        request->content_type = "application/octet-stream";
        ki_attach(request, "save");
        ki_put(&request->out, bytes.data, bytes.size);
    }
    keel_bytes_destroy(&bytes);
    return saved;
}

bool ki_has_history(const keel_game *game)
{
    return keel_history_describe(game).bytes > 0;
}

bool ki_put_history(request *request)
{
    bool kept = false;
    if (!ki_switch(request, &kept))
        return false;
    if (!kept && request->inspector->history_borrowed)
        return REFUSE(request, CONFLICT, "the history is the game's own, and cannot be switched off");
    if (!keel_history_set_awake(request->game, kept))
        return GAME_FAILED(request, "start the history");
    request->inspector->history_optional |= !kept;
    return ki_get_status(request);
}

const keel_snapshot *ki_moment(request *request, const char *name)
{
    uint64_t tick = 0;
    if (!ki_number(request, name, &tick))
        return NULL;
    const keel_snapshot *snapshot = keel_history_snapshot(request->game, tick);
    keel_history_info history = keel_history_describe(request->game);
    if (!history.bytes)
        ki_refuse(request, STATUS_GONE, "no history is being kept; switch it on first");
    else if (!snapshot)
        ki_refuse(request, STATUS_GONE,
                  "tick %" PRIu64 " is not in the history, which holds ticks %" PRIu64 " to %" PRIu64, tick,
                  history.oldest, history.newest);
    return snapshot;
}

bool ki_post_pause(request *request)
{
    keel_game_set_paused(request->game, true);
    return ki_get_status(request);
}

bool ki_post_resume(request *request)
{
    keel_game_set_paused(request->game, false);
    return ki_get_status(request);
}

/* The host runs the tick, in its next frame, so that it sets the inputs as it would for any other. */
bool ki_post_step(request *request)
{
    keel_game_set_paused(request->game, true);
    keel_game_single_step(request->game);
    return ki_get_status(request);
}

bool ki_post_seek(request *request)
{
    uint64_t tick = 0;
    if (!ki_moment(request, "tick") || !ki_number(request, "tick", &tick))
        return false;
    uint64_t recorded_from = keel_recording_first_tick(request->game);
    if (tick < recorded_from)
        return REFUSE(request, CONFLICT,
                      "going back to tick %" PRIu64
                      " would erase the recording, which starts at tick %" PRIu64,
                      tick, recorded_from);
    if (!keel_history_seek(request->game, tick))
        return GAME_FAILED(request, "go to that tick");
    /* Resuming drops the steps that were asked for and have not run, which would replace the later ticks. */
    keel_game_set_paused(request->game, false);
    return ki_post_pause(request);
}
