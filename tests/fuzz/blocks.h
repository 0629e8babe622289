/* Getting past lengths and checksums. A fuzzer's input is a file's blocks, each just a tag and contents, with
 * a marker between them. It can then grow, shrink or swap them, and still have the reader look inside. */
#ifndef TESTS_FUZZ_BLOCKS_H
#define TESTS_FUZZ_BLOCKS_H

#include "fuzz.h"

typedef enum file_kind {
    SAVE_FILE,
    REPLAY_FILE,
} file_kind;

/* For the caller to free. It has no spare room, so ASan sees a read past its end. */
typedef struct blob {
    uint8_t *data;
    size_t size;
} blob;

/* From an input to a file, and from a sound file to an input. */
blob frame_blocks(file_kind kind, fuzz_input input);
blob unframe_blocks(file_kind kind, const keel_bytes *file);

#endif
