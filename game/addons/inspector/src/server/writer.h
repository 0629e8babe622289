/* Writing an answer's JSON as it comes. Each call takes the member's key, which is NULL within an array. */
#ifndef KI_WRITER_H
#define KI_WRITER_H

#include "support/array.h"

/* Starts as zero. After running out of memory it writes nothing more. */
typedef struct writer {
    buffer text;
    bool failed;
} writer;

/* `bracket` is one of {}[]. */
void ki_open(writer *out, const char *key, char bracket);
void ki_close(writer *out, char bracket);

/* NULL is null. Text that is not UTF-8 is taken for Latin-1. */
void ki_text(writer *out, const char *key, const char *text);
/* An integer that a double cannot hold is written as a string. */
void ki_unsigned(writer *out, const char *key, uint64_t number);
void ki_signed(writer *out, const char *key, int64_t number);
void ki_bool(writer *out, const char *key, bool truth);
/* As ki_bool, but left out unless it is true. */
void ki_flag(writer *out, const char *key, bool truth);
/* "12v3", or null. */
void ki_handle(writer *out, const char *key, keel_entity entity);
/* A value as libkeel-json spells it. */
void ki_json(writer *out, const char *key, const keel_type *type, const void *value);
/* An array of the types' names. */
void ki_names(writer *out, const char *key, const keel_type *const *types, size_t count);

/* Bytes as they are. */
void ki_put(writer *out, const void *bytes, size_t size);

#endif
