/* Looking into a replay, and playing it on a game. */
#include "replay.h"

#include <inttypes.h>

keel_replay_info keel_replay_describe(const keel_replay *replay)
{
    return replay ? replay->info : (keel_replay_info){.note = ""};
}

keel_playback keel_replay_playback(const keel_replay *replay)
{
    return replay ? replay->playback : KEEL_PLAYBACK_FAILED;
}

static const recorded_tick *tick_at(const keel_replay *replay, uint64_t tick)
{
    if (!replay || tick < replay->info.first_tick || tick > replay->info.last_tick)
        return NULL;
    return &replay->ticks.items[tick - replay->info.first_tick];
}

bool keel_replay_get_hash(const keel_replay *replay, uint64_t tick, uint64_t *hash)
{
    const recorded_tick *recorded = tick_at(replay, tick);
    if (recorded && recorded->has_hash && hash)
        *hash = recorded->hash;
    return recorded && recorded->has_hash;
}

const char *keel_replay_input_at(const keel_replay *replay, size_t index)
{
    return replay && index < replay->inputs.count ? replay->inputs.items[index].name : NULL;
}

bool keel_replay_keyframe_at(const keel_replay *replay, size_t index, keel_keyframe *keyframe)
{
    if (!replay || !keyframe || index >= replay->keyframes.count)
        return false;
    *keyframe = replay->keyframes.items[index].keyframe;
    return true;
}

static const recorded_input *input_named(const keel_replay *replay, const char *name)
{
    ARRAY_EACH(input, replay->inputs)
        if (strcmp(input->name, name) == 0)
            return input;
    return NULL;
}

/* Whether the type has the recorded shape. Reports to `on_error` if not. */
static bool check_shape(const keel_replay *replay, const recorded_input *input, const keel_type *type,
                        const keel_error_handler *on_error)
{
    encoder shape = {.allocator = &replay->allocator};
    kg_encode_shape(&shape, type);
    const char *text = (const char *)shape.bytes.bytes;
    bool same = !shape.failed && strcmp(text, input->shape) == 0 && kg_input_size(type) == input->size;
    if (shape.failed)
        keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory reading the replay %s",
                          replay_path(replay));
    else if (!same)
        keel_error_report(on_error, KEEL_ERROR_TYPE,
                          "the replay %s has the input %s as %s, but in this program it is %s",
                          replay_path(replay), input->name, input->shape, text);
    buffer_release(&replay->allocator, &shape.bytes);
    return same;
}

bool keel_replay_get_input(const keel_replay *replay, uint64_t tick, const keel_type *type, void *out)
{
    const recorded_tick *recorded = tick_at(replay, tick);
    if (!recorded || !recorded->inputs || !keel_type_check(type, &replay->on_error))
        return false;
    if (!out || type->hooks || keel_type_has_lists(type) || !type->size)
        return keel_error_report(&replay->on_error, KEEL_ERROR_ARGUMENT,
                                 "cannot read the input %s: it must be plain data, and `out` not NULL",
                                 type->name);
    const recorded_input *input = input_named(replay, type->name);
    if (!input || !check_shape(replay, input, type, &replay->on_error))
        return false;
    kg_decode_input(recorded->inputs + input->offset, type, out);
    return true;
}

static bool end_playback(keel_replay *replay, keel_playback why)
{
    replay->playback = why;
    return false;
}

/* The game must have exactly the recorded inputs, with room to decode each. */
static bool check_inputs(keel_replay *replay, const keel_game *game)
{
    const keel_error_handler *on_error = keel_game_error_handler(game);
    size_t matched = 0;
    keel_data_info datum;
    for (size_t index = 0; keel_game_data_at(game, index, &datum); index++) {
        const recorded_input *input = input_named(replay, datum.type->name);
        if (datum.role != KEEL_DATA_INPUT)
            continue;
        if (!input)
            return keel_error_report(on_error, KEEL_ERROR_NOT_FOUND,
                                     "the replay %s has no input %s; it is from another game",
                                     replay_path(replay), datum.type->name);
        if (!check_shape(replay, input, datum.type, on_error))
            return false;
        if (!buffer_reserve(&replay->allocator, &replay->value, datum.type->size, datum.type->alignment))
            return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory playing the replay %s",
                                     replay_path(replay));
        matched++;
    }
    return matched == replay->inputs.count ||
           keel_error_report(on_error, KEEL_ERROR_NOT_FOUND,
                             "the replay %s has %zu inputs and this game has %zu; it is from another game",
                             replay_path(replay), replay->inputs.count, matched);
}

static bool check_hash(keel_replay *replay, const keel_game *game, uint64_t recorded)
{
    uint64_t tick = keel_game_tick(game);
    uint64_t hash = keel_game_hash(game);
    if (hash == recorded) {
        replay->agreed_tick = tick;
        return true;
    }
    char since[64] = "";
    if (replay->agreed_tick + 1 < tick)
        snprintf(since, sizeof since, " (it last agreed at tick %" PRIu64 ")", replay->agreed_tick);
    keel_error_report(keel_game_error_handler(game), KEEL_ERROR_DESYNC,
                      "the game differs from the replay %s at tick %" PRIu64 "%s: its hash is %016" PRIx64
                      ", not %016" PRIx64,
                      replay_path(replay), tick, since, hash, recorded);
    return end_playback(replay, KEEL_PLAYBACK_DIFFERS);
}

/* The last keyframe at or before a tick of the replay. */
static const recorded_keyframe *keyframe_for(const keel_replay *replay, uint64_t tick)
{
    size_t low = 0;
    for (size_t high = replay->keyframes.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(replay->keyframes.items[middle].keyframe.tick <= tick ? &low : &high) = middle;
    }
    return &replay->keyframes.items[low];
}

static bool load_keyframe(keel_replay *replay, keel_game *game, const recorded_keyframe *frame)
{
    if (!keel_game_load_bytes(game, frame->keyframe.save, frame->keyframe.size, &replay->load)) {
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_FORMAT,
                          "cannot play the replay %s: its state at tick %" PRIu64
                          " does not load into this game",
                          replay_path(replay), frame->keyframe.tick);
        return end_playback(replay, KEEL_PLAYBACK_FAILED);
    }
    if (keel_game_tick(game) != frame->keyframe.tick) {
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_FORMAT,
                          "cannot play the replay %s: it is corrupt: its state for tick %" PRIu64
                          " is of tick %" PRIu64,
                          replay_path(replay), frame->keyframe.tick, keel_game_tick(game));
        return end_playback(replay, KEEL_PLAYBACK_FAILED);
    }
    replay->agreed_tick = frame->keyframe.tick;
    return check_hash(replay, game, frame->hash);
}

/* Checks the tick that the game has just run, and makes the jump if an edit followed it. */
static bool arrive(keel_replay *replay, keel_game *game, const recorded_tick *recorded)
{
    uint64_t tick = keel_game_tick(game);
    const recorded_keyframe *frame = keyframe_for(replay, tick);
    bool edited = frame->keyframe.tick == tick && frame->keyframe.is_edit;
    if (edited && keel_game_hash(game) == frame->hash)
        return check_hash(replay, game, frame->hash);
    return (!recorded->has_hash || check_hash(replay, game, recorded->hash)) &&
           (!edited || load_keyframe(replay, game, frame));
}

bool keel_replay_feed(keel_replay *replay, keel_game *game)
{
    if (!replay)
        return GAME_FAIL(game, ARGUMENT, "cannot play a replay: it is NULL");
    if (replay->playback == KEEL_PLAYBACK_DIFFERS)
        return false;
    if (!keel_game_check_idle(game, "play a replay"))
        return end_playback(replay, KEEL_PLAYBACK_FAILED);

    uint64_t tick = keel_game_tick(game);
    const recorded_tick *recorded = tick_at(replay, tick);
    if (replay->game != game || !recorded) {
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_LIFECYCLE,
                          "cannot play the replay %s: the game is not within it; call keel_replay_seek first",
                          replay_path(replay));
        return end_playback(replay, KEEL_PLAYBACK_FAILED);
    }
    if (!arrive(replay, game, recorded))
        return false;
    if (tick == replay->info.last_tick)
        return end_playback(replay, KEEL_PLAYBACK_ENDED);

    keel_data_info datum;
    for (size_t index = 0; keel_game_data_at(game, index, &datum); index++) {
        if (datum.role != KEEL_DATA_INPUT)
            continue;
        kg_decode_input(recorded[1].inputs + input_named(replay, datum.type->name)->offset, datum.type,
                        replay->value.bytes);
        keel_game_set_input(game, datum.type, replay->value.bytes);
    }
    replay->playback = KEEL_PLAYBACK_RUNNING;
    return true;
}

bool keel_replay_seek(keel_replay *replay, keel_game *game, uint64_t tick, const keel_load_desc *desc)
{
    if (!replay || !game)
        return GAME_FAIL(game, ARGUMENT, "cannot seek: the replay or the game is NULL");
    if (!tick_at(replay, tick))
        return GAME_FAIL(game, ARGUMENT,
                         "cannot seek to tick %" PRIu64 ": the replay %s runs from %" PRIu64 " to %" PRIu64,
                         tick, replay_path(replay), replay->info.first_tick, replay->info.last_tick);
    replay->game = NULL;
    replay->load = desc ? *desc : (keel_load_desc){0};
    if (!check_inputs(replay, game))
        return end_playback(replay, KEEL_PLAYBACK_FAILED);
    if (!load_keyframe(replay, game, keyframe_for(replay, tick)))
        return false;

    replay->game = game;
    replay->playback = KEEL_PLAYBACK_RUNNING;
    while (keel_replay_feed(replay, game) && keel_game_tick(game) < tick)
        if (!keel_game_update(game))
            return end_playback(replay, KEEL_PLAYBACK_FAILED);
    return replay->playback <= KEEL_PLAYBACK_ENDED;
}
