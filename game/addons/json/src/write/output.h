/* Writing JSON as it comes, with no tree in memory. The keel command builds output.c and write_value.c into
 * itself for its dumps of saves and replays, so these two need nothing else of the add-on, nor json-c. */
#ifndef KJ_OUTPUT_H
#define KJ_OUTPUT_H

#include "common.h"

typedef struct output output;

/* Starts as zero, but for what the caller chooses. After the first failure it writes nothing more. */
struct output {
    FILE *stream; /* NULL: into `text`, and only what could be read again */
    bool silent;  /* a rehearsal, which writes nothing */
    const keel_allocator *allocator;
    const keel_error_handler *on_error;
    void (*write_entity)(output *out, keel_entity entity); /* for entity fields. NULL: kj_handle */
    void *context;
    const keel_assets *assets; /* gives the keys of handles. May be NULL */

    buffer text;
    unsigned depth;
    unsigned lined_depth; /* containers down to this one have a line for each member */
    bool has_members;
    bool after_key;
    bool failed;
};

typedef enum layout {
    LAYOUT_LINES,
    LAYOUT_INLINE, /* and so is all that it holds */
} layout;

/* Reports, unless something has failed already. Is false. */
#define OUTPUT_FAIL(out, code, ...)                                                               \
    ((void)((out)->failed || keel_error_report((out)->on_error, KEEL_ERROR_##code, __VA_ARGS__)), \
     (out)->failed = true, false)

/* `bracket` is one of {}[]. */
void kj_open(output *out, char bracket, layout layout);
void kj_close(output *out, char bracket);

/* On a stream, a byte of a key that is not UTF-8 is taken for Latin-1. */
void kj_key(output *out, const char *key);
void kj_escaped_key(output *out, const char *key, bool looks_like_keyword);

/* Text that is not UTF-8 is written as {"hex": "..."}. The second stops early at a zero. */
void kj_string(output *out, const char *text);
void kj_text(output *out, const char *text, size_t size);
void kj_hex(output *out, const void *bytes, size_t size);
void kj_signed(output *out, int64_t number);
void kj_unsigned(output *out, uint64_t number);
void kj_bool(output *out, bool value);
/* Anything that is JSON already. */
void kj_raw(output *out, const char *text);

/* write_value.c */
void kj_handle(output *out, keel_entity entity);
/* With LAYOUT_LINES, structs and lists of them have a line for each member. */
void kj_value(output *out, const keel_type *type, const void *value, layout layout);
/* An array; but chars and bytes make one string. */
void kj_values(output *out, const keel_type *type, const void *values, size_t count);

#endif
