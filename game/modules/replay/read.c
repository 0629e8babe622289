/* Reading a replay file. Every length is checked against the bytes that are there. */
#include "replay.h"

#include <errno.h>
#include <inttypes.h>

enum {
    READ_STEP = 1 << 16
};

#define REFUSE(replay, code, cause, ...)                                                           \
    keel_error_report(&(replay)->on_error, KEEL_ERROR_##code, "cannot load the replay %s: " cause, \
                      replay_path(replay), __VA_ARGS__)

static bool out_of_memory(const keel_replay *replay)
{
    return REFUSE(replay, MEMORY, "%s", "out of memory");
}

/* Stops early at a foreign file, which may be huge or endless. */
static bool read_file(keel_replay *replay)
{
    FILE *file = fopen(replay_path(replay), "rb");
    if (!file)
        return REFUSE(replay, FILE, "%s", strerror(errno));
    buffer *bytes = &replay->file;
    bool ok = true;
    for (size_t got = READ_STEP;
         ok && got == READ_STEP &&
         (!bytes->size || memcmp(bytes->bytes, KEEL_REPLAY_MAGIC, MAGIC_SIZE) == 0);) {
        ok = buffer_reserve(&replay->allocator, bytes, READ_STEP, 1) || out_of_memory(replay);
        got = ok ? fread(bytes->bytes + bytes->size, 1, READ_STEP, file) : 0;
        bytes->size += got;
    }
    ok = ok && (!ferror(file) || REFUSE(replay, FILE, "%s", strerror(errno)));
    fclose(file);
    return ok;
}

/* The part of a block's payload that is still to read. Reading past its end yields zeros and marks it bad. */
typedef struct cursor {
    const unsigned char *bytes;
    size_t left;
    bool bad;
} cursor;

static const unsigned char *take_bytes(cursor *cursor, size_t size)
{
    cursor->bad |= size > cursor->left;
    if (cursor->bad)
        return NULL;
    cursor->left -= size;
    cursor->bytes += size;
    return cursor->bytes - size;
}

static uint64_t take_number(cursor *cursor, size_t size)
{
    const unsigned char *bytes = take_bytes(cursor, size);
    return bytes ? load_number(bytes, size) : 0;
}

static const char *take_text(cursor *cursor)
{
    const unsigned char *end = memchr(cursor->bytes, 0, cursor->left);
    return (const char *)take_bytes(cursor, end ? (size_t)(end - cursor->bytes) + 1 : SIZE_MAX);
}

static bool read_head(keel_replay *replay, cursor *payload)
{
    payload->bad |= replay->info.note != NULL;
    replay->info.note = take_text(payload);
    while (payload->left && !payload->bad) {
        recorded_input input = {.name = take_text(payload), .offset = replay->inputs_size};
        input.shape = take_text(payload);
        input.size = (size_t)take_number(payload, 4);
        payload->bad |= input.size > KEEL_MAX_TYPE_SIZE || replay->inputs_size > SIZE_MAX / 2;
        if (!array_reserve(&replay->allocator, &replay->inputs, 1))
            return out_of_memory(replay);
        array_append(&replay->inputs, input);
        replay->inputs_size += input.size;
    }
    return true;
}

static bool add_tick(keel_replay *replay, uint64_t number, recorded_tick tick)
{
    if (!array_reserve(&replay->allocator, &replay->ticks, 1))
        return out_of_memory(replay);
    array_append(&replay->ticks, tick);
    replay->info.last_tick = number;
    return true;
}

static bool read_keyframe(keel_replay *replay, cursor *payload)
{
    recorded_keyframe frame = {.keyframe.tick = take_number(payload, 8)};
    frame.keyframe.is_edit = take_number(payload, 1) & IS_EDIT;
    frame.hash = take_number(payload, 8);
    frame.keyframe.size = payload->left;
    frame.keyframe.save = take_bytes(payload, payload->left);

    if (!replay->ticks.count) {
        replay->info.first_tick = frame.keyframe.tick;
        if (!add_tick(replay, frame.keyframe.tick, (recorded_tick){NULL, frame.hash, true}))
            return false;
    }
    payload->bad |= !replay->info.note || frame.keyframe.tick != replay->info.last_tick;
    if (!array_reserve(&replay->allocator, &replay->keyframes, 1))
        return out_of_memory(replay);
    array_append(&replay->keyframes, frame);
    return true;
}

static bool read_tick(keel_replay *replay, cursor *payload)
{
    uint64_t number = take_number(payload, 8);
    recorded_tick tick = {.has_hash = take_number(payload, 1) & HAS_HASH};
    tick.hash = tick.has_hash ? take_number(payload, 8) : 0;
    tick.inputs = take_bytes(payload, replay->inputs_size);
    payload->bad |= !replay->ticks.count || !number || number != replay->info.last_tick + 1;
    return add_tick(replay, number, tick);
}

/* Its hash closes the ticks since the last that had one. After an edit, that keyframe's has done so. */
static bool read_end(keel_replay *replay, cursor *payload)
{
    uint64_t tick = take_number(payload, 8);
    uint64_t hash = take_number(payload, 8);
    payload->bad |= !replay->ticks.count || tick != replay->info.last_tick;
    if (payload->bad)
        return true;

    const keel_keyframe *keyframe = &replay->keyframes.items[replay->keyframes.count - 1].keyframe;
    recorded_tick *last = &replay->ticks.items[replay->ticks.count - 1];
    if (!last->has_hash && !(keyframe->is_edit && keyframe->tick == tick))
        *last = (recorded_tick){last->inputs, hash, true};
    replay->info.complete = true;
    return true;
}

static bool read_payload(keel_replay *replay, const unsigned char *tag, cursor *payload)
{
    if (memcmp(tag, TAG_HEAD, TAG_SIZE) == 0)
        return read_head(replay, payload);
    if (memcmp(tag, TAG_KEYFRAME, TAG_SIZE) == 0)
        return read_keyframe(replay, payload);
    if (memcmp(tag, TAG_TICK, TAG_SIZE) == 0)
        return read_tick(replay, payload);
    payload->bad |= memcmp(tag, TAG_END, TAG_SIZE) != 0;
    return read_end(replay, payload);
}

/* Whether a check that failed for the bytes up to `end` is a cut: after a power failure, a file can end in
 * zeros where its last writes should be. */
static bool ends_in_zeros(const buffer *file, size_t end)
{
    for (size_t at = end - 1; at < file->size; at++)
        if (file->bytes[at])
            return false;
    return true;
}

static bool read_blocks(keel_replay *replay)
{
    const buffer *file = &replay->file;
    const size_t checked = BLOCK_HEAD_SIZE - CHECKSUM_SIZE;
    size_t at = PREAMBLE_SIZE;
    while (!replay->info.complete && file->size - at >= BLOCK_HEAD_SIZE) {
        const unsigned char *head = file->bytes + at;
        if (load_number(head + checked, CHECKSUM_SIZE) != keel_checksum(0, head, checked))
            return ends_in_zeros(file, at + BLOCK_HEAD_SIZE) ||
                   REFUSE(replay, FORMAT, "it is corrupt at byte %zu", at);

        uint64_t size = load_number(head + TAG_SIZE, checked - TAG_SIZE);
        size_t left = file->size - at - BLOCK_HEAD_SIZE;
        if (size > left || left - size < CHECKSUM_SIZE)
            return true;
        cursor payload = {head + BLOCK_HEAD_SIZE, (size_t)size, false};
        size_t end = at + BLOCK_HEAD_SIZE + payload.left + CHECKSUM_SIZE;
        if (load_number(payload.bytes + payload.left, CHECKSUM_SIZE) !=
            keel_checksum(0, payload.bytes, payload.left))
            return ends_in_zeros(file, end) ||
                   REFUSE(replay, FORMAT, "it is corrupt between bytes %zu and %zu", at, end);

        if (!read_payload(replay, head, &payload))
            return false;
        if (payload.bad || payload.left)
            return REFUSE(replay, FORMAT, "it is corrupt: the block at byte %zu is malformed or out of place",
                          at);
        at = end;
    }
    return !replay->info.complete || at == file->size ||
           REFUSE(replay, FORMAT, "it is corrupt: it goes on after its end, at byte %zu", at);
}

static bool parse(keel_replay *replay)
{
    const buffer *file = &replay->file;
    if (!file->size)
        return REFUSE(replay, FORMAT, "%s", "it is empty, so it has no whole tick");
    if (memcmp(file->bytes, KEEL_REPLAY_MAGIC, file->size < MAGIC_SIZE ? file->size : MAGIC_SIZE) != 0)
        return REFUSE(replay, FORMAT, "%s", "it is not a Keel replay");

    if (file->size >= PREAMBLE_SIZE) {
        replay->info.version = (uint32_t)load_number(file->bytes + MAGIC_SIZE, PREAMBLE_SIZE - MAGIC_SIZE);
        if (replay->info.version > KEEL_REPLAY_VERSION)
            return REFUSE(replay, FORMAT, "it has format version %" PRIu32 ", newer than this program's %d",
                          replay->info.version, KEEL_REPLAY_VERSION);
        if (!replay->info.version)
            return REFUSE(replay, FORMAT, "%s", "it is corrupt: its format version is 0");
        if (!read_blocks(replay))
            return false;
    }
    replay->info.input_count = replay->inputs.count;
    replay->info.keyframe_count = replay->keyframes.count;
    return replay->ticks.count > 1 || REFUSE(replay, FORMAT, "it has no whole tick%s",
                                             replay->info.complete ? "" : ": the recording was cut short");
}

keel_replay *keel_replay_load(const char *path, const keel_replay_desc *desc)
{
    desc = desc ? desc : &(const keel_replay_desc){0};
    if (!path) {
        keel_error_report(&desc->on_error, KEEL_ERROR_ARGUMENT, "cannot load a replay: the path is NULL");
        return NULL;
    }
    size_t size = strlen(path) + 1;
    keel_replay *replay = allocate(&desc->allocator, sizeof *replay, WORD_ALIGNMENT);
    if (replay)
        *replay = (keel_replay){.allocator = desc->allocator, .on_error = desc->on_error};

    if (!replay || !buffer_reserve(&desc->allocator, &replay->path, size, 1)) {
        keel_error_report(&desc->on_error, KEEL_ERROR_MEMORY, "cannot load the replay %s: out of memory",
                          path);
    } else {
        memcpy(replay->path.bytes, path, size);
        if (read_file(replay) && parse(replay))
            return replay;
    }
    keel_replay_destroy(replay);
    return NULL;
}

void keel_replay_destroy(keel_replay *replay)
{
    if (!replay)
        return;
    const keel_allocator allocator = replay->allocator;
    buffer_release(&allocator, &replay->path);
    buffer_release(&allocator, &replay->file);
    buffer_release(&allocator, &replay->value);
    array_release(&allocator, &replay->inputs);
    array_release(&allocator, &replay->ticks);
    array_release(&allocator, &replay->keyframes);
    keel_allocator_release(&allocator, replay, sizeof *replay, WORD_ALIGNMENT);
}
