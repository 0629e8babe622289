/* An answer's JSON. Whether a member needs a comma shows in the last byte written. */
#include "writer.h"

#include <keel/addons/json.h>

#include <inttypes.h>

#define LARGEST_EXACT_DOUBLE (UINT64_C(1) << 53)

enum {
    NUMBER_CAPACITY = 24
};

void ki_put(writer *out, const void *bytes, size_t size)
{
    out->failed = out->failed || !buffer_reserve(NULL, &out->text, size, 1);
    if (!out->failed && size)
        memcpy(buffer_append(&out->text, size, 1), bytes, size);
}

static void put_text(writer *out, const char *text)
{
    ki_put(out, text, strlen(text));
}

static void begin_member(writer *out, const char *key)
{
    unsigned char last = out->text.size ? out->text.bytes[out->text.size - 1] : '[';
    if (last != '[' && last != '{')
        put_text(out, ",");
    if (key) {
        put_text(out, "\"");
        put_text(out, key);
        put_text(out, "\":");
    }
}

static void put_member(writer *out, const char *key, const char *json)
{
    begin_member(out, key);
    put_text(out, json);
}

void ki_open(writer *out, const char *key, char bracket)
{
    begin_member(out, key);
    ki_put(out, &bracket, 1);
}

void ki_close(writer *out, char bracket)
{
    ki_put(out, &bracket, 1);
}

static void ignore_error(const keel_error *error, void *context)
{
    (void)error;
    (void)context;
}

/* The caller releases the bytes. */
static keel_bytes spell(writer *out, const keel_type *type, const void *value)
{
    keel_bytes json = {0};
    keel_json_value_desc desc = {.bytes = &json, .on_error = {ignore_error, NULL}};
    out->failed = out->failed || !keel_json_save_value(type, value, NULL, &desc);
    while (json.size && json.data[json.size - 1] == '\n')
        json.size--;
    return json;
}

void ki_json(writer *out, const char *key, const keel_type *type, const void *value)
{
    keel_bytes json = spell(out, type, value);
    begin_member(out, key);
    ki_put(out, json.data, json.size);
    keel_bytes_destroy(&json);
}

static size_t plain_length(const char *text)
{
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~' && text[length] != '"' && text[length] != '\\')
        length++;
    return length;
}

static void put_latin_1(writer *out, const char *text)
{
    put_text(out, "\"");
    for (size_t plain; text[plain = plain_length(text)]; text += plain + 1) {
        char escape[NUMBER_CAPACITY];
        snprintf(escape, sizeof escape, "\\u%04x", (unsigned char)text[plain]);
        ki_put(out, text, plain);
        put_text(out, escape);
    }
    put_text(out, text);
    put_text(out, "\"");
}

void ki_text(writer *out, const char *key, const char *text)
{
    if (!text) {
        put_member(out, key, "null");
        return;
    }
    begin_member(out, key);
    keel_bytes json = {0};
    if (text[plain_length(text)])
        json = spell(out, KEEL_TYPE(keel_string), &(keel_string){.text = text});
    /* libkeel-json makes an object of text that is not UTF-8. */
    if (json.size && json.data[0] == '"')
        ki_put(out, json.data, json.size);
    else
        put_latin_1(out, text);
    keel_bytes_destroy(&json);
}

static void put_integer(writer *out, const char *key, bool negative, uint64_t magnitude)
{
    const char *quote = magnitude < LARGEST_EXACT_DOUBLE ? "" : "\"";
    char text[NUMBER_CAPACITY];
    snprintf(text, sizeof text, "%s%s%" PRIu64 "%s", quote, negative ? "-" : "", magnitude, quote);
    put_member(out, key, text);
}

void ki_unsigned(writer *out, const char *key, uint64_t number)
{
    put_integer(out, key, false, number);
}

void ki_signed(writer *out, const char *key, int64_t number)
{
    put_integer(out, key, number < 0, number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

void ki_bool(writer *out, const char *key, bool truth)
{
    put_member(out, key, truth ? "true" : "false");
}

void ki_flag(writer *out, const char *key, bool truth)
{
    if (truth)
        ki_bool(out, key, true);
}

void ki_handle(writer *out, const char *key, keel_entity entity)
{
    char text[NUMBER_CAPACITY];
    snprintf(text, sizeof text, KEEL_ENTITY_FORMAT, KEEL_ENTITY_PARTS(entity));
    ki_text(out, key, entity ? text : NULL);
}

void ki_names(writer *out, const char *key, const keel_type *const *types, size_t count)
{
    ki_open(out, key, '[');
    for (size_t index = 0; index < count; index++)
        ki_text(out, NULL, types[index]->name);
    ki_close(out, ']');
}
