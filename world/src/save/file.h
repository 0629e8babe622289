/* Reading and replacing whole files, and naming the file in whatever goes wrong meanwhile. */
#ifndef KW_FILE_H
#define KW_FILE_H

#include "base/support.h"

#include <stdio.h>

/* A call that has a file, or bytes, for its object. */
typedef struct file_call {
    const char *verb;
    const char *path; /* NULL for bytes */
    keel_error_handler on_error;
} file_call;

/* Reports "<opening><verb> <path>: <message>". */
void kw_file_report(const file_call *call, const char *opening, const keel_error *error);

/* A handler that does so with "cannot ". It lasts as long as `call`. */
keel_error_handler kw_file_errors(file_call *call);

/* Appends from `file` until it ends or `bytes` has `limit` of them. Memory follows what has been read, not
 * the limit. Both report failure. */
FILE *kw_file_open(const char *path, const keel_error_handler *on_error);
bool kw_file_read(FILE *file, keel_bytes *bytes, size_t limit, const keel_error_handler *on_error);

#endif
