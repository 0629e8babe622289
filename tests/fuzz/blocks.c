#include "blocks.h"

#include <keel/modules/replay.h>

#include <stdlib.h>
#include <string.h>

#define MARKER "\n==\n"

enum {
    MARKER_SIZE = sizeof MARKER - 1,
    TAG_SIZE = 4,
    U32 = 4,
    U64 = 8,
    PREAMBLE_SIZE = KEEL_SAVE_MAGIC_SIZE + U32,
    SAVE_HEADER_SIZE = PREAMBLE_SIZE + U64,
    KEYFRAME_HEAD_SIZE = U64 + 1 + U64,
};

static void append(blob *blob, const void *bytes, size_t size)
{
    if (!size)
        return;
    uint8_t *data = realloc(blob->data, blob->size + size);
    AUDIT(data);
    memcpy(data + blob->size, bytes, size);
    blob->data = data;
    blob->size += size;
}

static void store_number(uint8_t *bytes, uint64_t number, size_t size)
{
    for (size_t at = 0; at < size; at++)
        bytes[at] = (uint8_t)(number >> (8 * at));
}

static void append_number(blob *blob, uint64_t number, size_t size)
{
    uint8_t bytes[U64];
    store_number(bytes, number, size);
    append(blob, bytes, size);
}

static void append_checksum(blob *blob, size_t from)
{
    append_number(blob, keel_checksum(0, blob->data + from, blob->size - from), U32);
}

static void mend_save(uint8_t *save, size_t size)
{
    store_number(save + PREAMBLE_SIZE, size, U64);
    store_number(save + size - U32, keel_checksum(0, save, size - U32), U32);
}

static void append_block(blob *file, file_kind kind, const uint8_t *tag, size_t size)
{
    size_t head = file->size;
    append(file, tag, TAG_SIZE);
    append_number(file, size, U64);
    if (kind == REPLAY_FILE)
        append_checksum(file, head);
    size_t contents = file->size;
    append(file, tag + TAG_SIZE, size);
    if (kind != REPLAY_FILE)
        return;
    if (memcmp(tag, "KEYF", TAG_SIZE) == 0 && size >= KEYFRAME_HEAD_SIZE + SAVE_HEADER_SIZE + U32)
        mend_save(file->data + contents + KEYFRAME_HEAD_SIZE, size - KEYFRAME_HEAD_SIZE);
    append_checksum(file, contents);
}

blob frame_blocks(file_kind kind, fuzz_input input)
{
    blob file = {0};
    append(&file, kind == SAVE_FILE ? KEEL_SAVE_MAGIC : KEEL_REPLAY_MAGIC, KEEL_SAVE_MAGIC_SIZE);
    append_number(&file, 1, U32);
    if (kind == SAVE_FILE)
        append_number(&file, 0, U64);

    while (input.size) {
        const uint8_t *marker = memmem(input.data, input.size, MARKER, MARKER_SIZE);
        size_t size = marker ? (size_t)(marker - input.data) : input.size;
        if (size >= TAG_SIZE)
            append_block(&file, kind, input.data, size - TAG_SIZE);
        size += marker ? MARKER_SIZE : 0;
        input = (fuzz_input){input.data + size, input.size - size};
    }

    if (kind == SAVE_FILE) {
        append_number(&file, 0, U32);
        mend_save(file.data, file.size);
    }
    return file;
}

blob unframe_blocks(file_kind kind, const keel_bytes *file)
{
    const size_t checksum_size = kind == REPLAY_FILE ? U32 : 0;
    blob input = {0};
    for (size_t at = kind == SAVE_FILE ? SAVE_HEADER_SIZE : PREAMBLE_SIZE; file->size - at > U32;) {
        size_t size = 0;
        for (size_t byte = 0; byte < U32; byte++)
            size |= (size_t)file->data[at + TAG_SIZE + byte] << (8 * byte);
        append(&input, file->data + at, TAG_SIZE);
        at += TAG_SIZE + U64 + checksum_size;
        append(&input, file->data + at, size);
        append(&input, MARKER, MARKER_SIZE);
        at += size + checksum_size;
    }

    blob again = frame_blocks(kind, (fuzz_input){input.data, input.size});
    AUDIT(again.size == file->size && memcmp(again.data, file->data, file->size) == 0);
    free(again.data);
    return input;
}
