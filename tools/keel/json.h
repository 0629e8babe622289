/* Writing JSON to stdout as it comes, so that a dump takes no memory of its own. */
#ifndef KEEL_TOOL_JSON_H
#define KEEL_TOOL_JSON_H

#include <keel/world.h>

/* Starts as zero. */
typedef struct json {
    unsigned depth;
    unsigned lined_depth; /* containers down to this one have a line for each member */
    bool has_members;
    bool after_key;
} json;

typedef enum json_layout {
    JSON_LINES,
    JSON_INLINE, /* and so is all that it holds */
} json_layout;

/* `bracket` is one of {}[]. */
void json_open(json *out, char bracket, json_layout layout);
void json_close(json *out, char bracket);
void json_key(json *out, const char *key);

/* A byte that is not part of valid UTF-8 is taken for Latin-1. The second stops early at a zero. */
void json_string(json *out, const char *text);
void json_text(json *out, const char *text, size_t size);
void json_hex(json *out, const void *bytes, size_t size);
void json_signed(json *out, int64_t number);
void json_unsigned(json *out, uint64_t number);
void json_bool(json *out, bool value);
/* Anything that is JSON already. */
void json_raw(json *out, const char *text);

/* value.c. The last two are false, after a complaint, if memory runs out. */
void json_entity(json *out, keel_entity entity);
bool json_value(json *out, const keel_type *type, const void *value);
/* An array; but chars and bytes make one string. */
bool json_values(json *out, const keel_type *type, const void *values, size_t count);

#endif
