/* What the recorder and the reader share. docs/formats.md describes the file. */
#ifndef KG_REPLAY_FORMAT_H
#define KG_REPLAY_FORMAT_H

#include "support/array.h"
#include "support/module.h"

#include <keel/modules/replay.h>

enum {
    MAGIC_SIZE = sizeof KEEL_REPLAY_MAGIC - 1,
    PREAMBLE_SIZE = MAGIC_SIZE + 4,
    TAG_SIZE = 4,
    CHECKSUM_SIZE = 4,
    /* A block's head has its own checksum, so that a damaged length is not taken for a file cut short. */
    BLOCK_HEAD_SIZE = TAG_SIZE + 8 + CHECKSUM_SIZE,
    HAS_HASH = 1, /* flags of a tick */
    IS_EDIT = 1,  /* flags of a keyframe */
};

#define TAG_HEAD "HEAD"
#define TAG_KEYFRAME "KEYF"
#define TAG_TICK "TICK"
#define TAG_END "END "

/* Appends to a buffer. After a failure it ignores the rest. */
typedef struct encoder {
    buffer bytes;
    const keel_allocator *allocator;
    bool failed;
} encoder;

void kg_encode_bytes(encoder *encoder, const void *bytes, size_t size);
void kg_encode_number(encoder *encoder, uint64_t number, size_t size);

static inline void store_number(unsigned char *bytes, uint64_t number, size_t size)
{
    for (size_t at = 0; at < size; at++)
        bytes[at] = (unsigned char)(number >> (8 * at));
}

static inline uint64_t load_number(const unsigned char *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t at = 0; at < size; at++)
        number |= (uint64_t)bytes[at] << (8 * at);
    return number;
}

/* An input is stored as its scalars in order, without transient fields. Its shape is text that lists them. */
void kg_encode_input(encoder *encoder, const keel_type *type, const void *value);
void kg_decode_input(const unsigned char *bytes, const keel_type *type, void *value);
size_t kg_input_size(const keel_type *type);
void kg_encode_shape(encoder *encoder, const keel_type *type);

#endif
