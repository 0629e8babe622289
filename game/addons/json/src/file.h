/* Where text comes from and goes to. */
#ifndef KJ_FILE_H
#define KJ_FILE_H

#include "write/output.h"

/* Stops soon after KEEL_JSON_MAX_SIZE bytes. Its messages do not name the file. */
bool kj_file_read(const char *path, const keel_allocator *allocator, buffer *contents,
                  const keel_error_handler *on_error);

/* A save in progress. The caller sets the first three. */
typedef struct destination {
    const char *path;
    keel_bytes *bytes;
    const keel_error_handler *on_error;
    keel_error_handler naming; /* passes errors on with "cannot save <path>: " */
} destination;

/* An output that reports under the destination's name, and has failed already if there is nowhere to write.
 */
output kj_save_begin(destination *to, const keel_allocator *allocator);
/* Delivers the text unless the output has failed, and releases it. */
bool kj_save_end(const destination *to, output *out);

#endif
