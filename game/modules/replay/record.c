/* Recording. A restore only notes where the game is; the file is cut when something is next written, so going
 * back and forward again through history loses nothing. */
#ifndef _WIN32
#define _POSIX_C_SOURCE 200809L /* NOLINT: the standard way to ask for ftruncate and fseeko */
#endif

#include "format.h"

#include <keel/modules/sync_test.h>

#include <errno.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

enum {
    DEFAULT_KEYFRAME_INTERVAL = 600
};

/* One tick of the recording, or its starting state. */
typedef struct milestone {
    uint64_t end;  /* of its blocks, in the file */
    uint64_t hash; /* kept whether or not the file has it, to recognise the tick after a restore */
} milestone;

typedef struct keel_recorder {
    keel_game *game;
    FILE *file; /* NULL when it is not recording */
    buffer path;
    buffer note;
    uint32_t hash_interval;
    uint32_t keyframe_interval;

    uint64_t first_tick;
    uint64_t load_count;
    ARRAY(milestone) milestones; /* from first_tick on */
    uint64_t size;               /* of the file */

    encoder block;
    keel_snapshot *snapshot;
    keel_bytes save;
} keel_recorder;
KEEL_SERVICE(keel_recorder);

static const char *path_of(const keel_recorder *recorder)
{
    return (const char *)recorder->path.bytes;
}

/* Ends the recording, whole up to its last block. The game itself goes on. */
static bool give_up(keel_recorder *recorder, const char *cause)
{
    if (recorder->file)
        fclose(recorder->file);
    recorder->file = NULL;
    return GAME_FAIL(recorder->game, FILE, "cannot record to %s: %s", path_of(recorder), cause);
}

static bool cut_file(FILE *file, uint64_t size)
{
#ifdef _WIN32
    return _chsize_s(_fileno(file), (__int64)size) == 0 && _fseeki64(file, (__int64)size, SEEK_SET) == 0;
#else
    return ftruncate(fileno(file), (off_t)size) == 0 && fseeko(file, (off_t)size, SEEK_SET) == 0;
#endif
}

/* Drops what is recorded after that many milestones. */
static bool keep_only(keel_recorder *recorder, size_t count)
{
    uint64_t size = count ? recorder->milestones.items[count - 1].end : 0;
    recorder->milestones.count = count;
    if (size != recorder->size && !cut_file(recorder->file, size))
        return give_up(recorder, strerror(errno));
    recorder->size = size;
    return true;
}

static bool write_bytes(keel_recorder *recorder, const void *bytes, size_t size)
{
    if (fwrite(bytes, 1, size, recorder->file) != size || fflush(recorder->file) != 0)
        return give_up(recorder, strerror(errno));
    recorder->size += size;
    return true;
}

static encoder *begin_block(keel_recorder *recorder, const char *tag)
{
    encoder *block = &recorder->block;
    block->bytes.size = 0;
    block->failed = false;
    kg_encode_bytes(block, tag, TAG_SIZE);
    kg_encode_bytes(block, (unsigned char[BLOCK_HEAD_SIZE]){0}, BLOCK_HEAD_SIZE - TAG_SIZE);
    return block;
}

static bool end_block(keel_recorder *recorder)
{
    encoder *block = &recorder->block;
    if (!block->failed) {
        unsigned char *head = block->bytes.bytes;
        size_t size = block->bytes.size - BLOCK_HEAD_SIZE;
        size_t checked = BLOCK_HEAD_SIZE - CHECKSUM_SIZE;
        store_number(head + TAG_SIZE, size, checked - TAG_SIZE);
        store_number(head + checked, keel_checksum(0, head, checked), CHECKSUM_SIZE);
        kg_encode_number(block, keel_checksum(0, head + BLOCK_HEAD_SIZE, size), CHECKSUM_SIZE);
    }
    return block->failed ? give_up(recorder, "out of memory")
                         : write_bytes(recorder, block->bytes.bytes, block->bytes.size);
}

static milestone *latest(const keel_recorder *recorder)
{
    return &recorder->milestones.items[recorder->milestones.count - 1];
}

static bool add_milestone(keel_recorder *recorder, uint64_t hash)
{
    if (!array_reserve(keel_game_allocator(recorder->game), &recorder->milestones, 1))
        return give_up(recorder, "out of memory");
    array_append(&recorder->milestones, ((milestone){recorder->size, hash}));
    return true;
}

/* The present state, as part of the latest milestone. */
static bool write_keyframe(keel_recorder *recorder, bool is_edit)
{
    keel_game *game = recorder->game;
    if (!keel_game_capture(game, recorder->snapshot) ||
        !keel_snapshot_save_bytes(recorder->snapshot, &recorder->save))
        return give_up(recorder, "the game could not be saved");

    uint64_t hash = keel_game_hash(game);
    encoder *block = begin_block(recorder, TAG_KEYFRAME);
    kg_encode_number(block, keel_game_tick(game), 8);
    kg_encode_number(block, is_edit ? IS_EDIT : 0, 1);
    kg_encode_number(block, hash, 8);
    kg_encode_bytes(block, recorder->save.data, recorder->save.size);
    if (!end_block(recorder))
        return false;
    *latest(recorder) = (milestone){recorder->size, hash};
    return true;
}

static bool next_input(const keel_game *game, size_t *index, keel_data_info *input)
{
    while (keel_game_data_at(game, (*index)++, input))
        if (input->role == KEEL_DATA_INPUT)
            return true;
    return false;
}

static bool write_head(keel_recorder *recorder)
{
    unsigned char preamble[PREAMBLE_SIZE] = KEEL_REPLAY_MAGIC;
    store_number(preamble + MAGIC_SIZE, KEEL_REPLAY_VERSION, PREAMBLE_SIZE - MAGIC_SIZE);

    encoder *block = begin_block(recorder, TAG_HEAD);
    kg_encode_bytes(block, recorder->note.bytes, recorder->note.size);
    keel_data_info input;
    for (size_t index = 0; next_input(recorder->game, &index, &input);) {
        kg_encode_bytes(block, input.type->name, strlen(input.type->name) + 1);
        kg_encode_shape(block, input.type);
        kg_encode_number(block, kg_input_size(input.type), 4);
    }
    return write_bytes(recorder, preamble, sizeof preamble) && end_block(recorder);
}

static bool start_afresh(keel_recorder *recorder)
{
    recorder->first_tick = keel_game_tick(recorder->game);
    recorder->load_count = keel_game_load_count(recorder->game);
    return keep_only(recorder, 0) && write_head(recorder) && add_milestone(recorder, 0) &&
           write_keyframe(recorder, false);
}

/* The number of milestones up to and including the game's tick, or 0 if that is outside the recording. */
static size_t milestones_so_far(const keel_recorder *recorder)
{
    uint64_t tick = keel_game_tick(recorder->game);
    bool inside = tick >= recorder->first_tick && tick - recorder->first_tick < recorder->milestones.count;
    return inside ? (size_t)(tick - recorder->first_tick) + 1 : 0;
}

static bool is_following(const keel_recorder *recorder)
{
    return recorder->file && !keel_sync_test_checking(recorder->game);
}

/* Another service may have run this tick again already, from its own after_tick; then it is written
 * afresh. */
static void after_tick(void *service)
{
    keel_recorder *recorder = service;
    keel_game *game = recorder->game;
    uint64_t ticks = keel_game_tick(game) - recorder->first_tick;
    if (!is_following(recorder) || !ticks || ticks > recorder->milestones.count ||
        !keep_only(recorder, (size_t)ticks))
        return;

    bool has_hash = ticks % recorder->hash_interval == 0;
    uint64_t hash = keel_game_hash(game);
    encoder *block = begin_block(recorder, TAG_TICK);
    kg_encode_number(block, keel_game_tick(game), 8);
    kg_encode_number(block, has_hash ? HAS_HASH : 0, 1);
    if (has_hash)
        kg_encode_number(block, hash, 8);
    keel_data_info input;
    for (size_t index = 0; next_input(game, &index, &input);)
        kg_encode_input(block, input.type, input.value);

    if (end_block(recorder) && add_milestone(recorder, hash) && ticks % recorder->keyframe_interval == 0)
        write_keyframe(recorder, false);
}

static bool write_edit(keel_recorder *recorder)
{
    size_t count = milestones_so_far(recorder);
    return count > 1 ? keep_only(recorder, count) && write_keyframe(recorder, true) : start_afresh(recorder);
}

static void restored(void *service)
{
    keel_recorder *recorder = service;
    if (!is_following(recorder))
        return;
    size_t count = milestones_so_far(recorder);
    if (!count || recorder->load_count != keel_game_load_count(recorder->game)) {
        start_afresh(recorder);
        return;
    }
    /* The same tick of another timeline is as good as an edit. */
    const milestone *recorded = &recorder->milestones.items[count - 1];
    if (recorded->hash != keel_game_hash(recorder->game))
        write_edit(recorder);
}

static bool finish(keel_recorder *recorder)
{
    size_t count = milestones_so_far(recorder);
    if (count && !keep_only(recorder, count))
        return false;
    encoder *block = begin_block(recorder, TAG_END);
    kg_encode_number(block, recorder->first_tick + recorder->milestones.count - 1, 8);
    kg_encode_number(block, latest(recorder)->hash, 8);
    if (!end_block(recorder))
        return false;
    FILE *file = recorder->file;
    recorder->file = NULL;
    return fclose(file) == 0 || give_up(recorder, strerror(errno));
}

static keel_recorder *find_recorder(keel_game *game, const char *doing)
{
    if (!keel_game_check_idle(game, doing))
        return NULL;
    return require_service(game, KEEL_TYPE(keel_recorder), doing, "keel_replay_module");
}

static bool keep_text(const keel_allocator *allocator, buffer *kept, const char *text)
{
    size_t size = strlen(text) + 1;
    kept->size = 0;
    return buffer_reserve(allocator, kept, size, 1) && memcpy(buffer_append(kept, size, 1), text, size);
}

bool keel_recording_start(keel_game *game, const char *path, const keel_recording_desc *desc)
{
    keel_recorder *recorder = find_recorder(game, "start a recording");
    if (!recorder)
        return false;
    const keel_error_handler *on_error = keel_game_error_handler(game);
    if (recorder->file)
        return keel_error_report(on_error, KEEL_ERROR_LIFECYCLE,
                                 "cannot start a recording: the game is already being recorded to %s",
                                 path_of(recorder));
    if (!path || !path[0])
        return keel_error_report(on_error, KEEL_ERROR_ARGUMENT, "cannot start a recording: it needs a path");

    desc = desc ? desc : &(const keel_recording_desc){0};
    const keel_allocator *allocator = keel_game_allocator(game);
    if (!keep_text(allocator, &recorder->path, path) ||
        !keep_text(allocator, &recorder->note, desc->note ? desc->note : ""))
        return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory starting a recording");
    if (!recorder->snapshot)
        recorder->snapshot = create_game_snapshot(game);
    if (!recorder->snapshot)
        return false;

    recorder->hash_interval = desc->hash_interval ? desc->hash_interval : 1;
    recorder->keyframe_interval =
        desc->keyframe_interval ? desc->keyframe_interval : DEFAULT_KEYFRAME_INTERVAL;
    recorder->size = 0;
    recorder->file = fopen(path, "wb");
    return recorder->file ? start_afresh(recorder) : give_up(recorder, strerror(errno));
}

bool keel_recording_stop(keel_game *game)
{
    keel_recorder *recorder = find_recorder(game, "stop a recording");
    if (recorder && !recorder->file)
        return GAME_FAIL(game, LIFECYCLE, "cannot stop a recording: the game is not being recorded");
    return recorder && finish(recorder);
}

bool keel_recording_active(const keel_game *game)
{
    const keel_recorder *recorder = keel_service(game, keel_recorder);
    return recorder && recorder->file;
}

uint64_t keel_recording_first_tick(const keel_game *game)
{
    const keel_recorder *recorder = keel_service(game, keel_recorder);
    return recorder && recorder->file ? recorder->first_tick : 0;
}

bool keel_recording_note_edit(keel_game *game)
{
    if (!keel_recording_active(game))
        return true;
    keel_recorder *recorder = find_recorder(game, "record an edit");
    return recorder && write_edit(recorder);
}

KEEL_SERVICE_INIT(keel_recorder_init, keel_recorder, recorder, (call, call))
{
    recorder->game = keel_call_game(call);
    recorder->block.allocator = keel_game_allocator(recorder->game);
    return true;
}

static void stop(void *service)
{
    keel_recorder *recorder = service;
    if (recorder->file)
        finish(recorder);
}

static void dispose(void *service)
{
    keel_recorder *recorder = service;
    const keel_allocator *allocator = keel_game_allocator(recorder->game);
    keel_snapshot_destroy(recorder->snapshot);
    keel_bytes_destroy(&recorder->save);
    buffer_release(allocator, &recorder->block.bytes);
    buffer_release(allocator, &recorder->path);
    buffer_release(allocator, &recorder->note);
    array_release(allocator, &recorder->milestones);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, keel_recorder, .size = sizeof(keel_recorder),
                     .init = KEEL_FUNCTION(keel_recorder_init), .stop = stop, .dispose = dispose,
                     .after_tick = after_tick, .restored = restored);
}

const keel_module keel_replay_module = {.name = "keel.replay", .install = install};
