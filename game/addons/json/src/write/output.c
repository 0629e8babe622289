#include "output.h"

#include <inttypes.h>

enum {
    INTEGER_CAPACITY = 24
};

static const char hex_digits[] = "0123456789abcdef";

static void put(output *out, const char *text, size_t size)
{
    if (out->failed || out->silent || !size)
        return;
    if (out->stream)
        (void)fwrite(text, 1, size, out->stream); /* the stream remembers a failure */
    else if (size > KEEL_JSON_MAX_SIZE - out->text.size)
        (void)OUTPUT_FAIL(out, LIMIT, "the text would be over %u MiB, and could not be loaded again",
                          KEEL_JSON_MAX_SIZE >> 20);
    else if (!buffer_reserve(out->allocator, &out->text, size + 1, 1)) /* and a closing zero */
        (void)OUTPUT_FAIL(out, MEMORY, "out of memory");
    else
        memcpy(buffer_append(&out->text, size, 1), text, size);
}

static void put_text(output *out, const char *text)
{
    put(out, text, strlen(text));
}

static void put_hex(output *out, unsigned char byte)
{
    put(out, (const char[]){hex_digits[byte >> 4], hex_digits[byte & 0xf]}, 2);
}

static void break_line(output *out)
{
    put_text(out, "\n");
    for (unsigned level = 0; level < out->depth; level++)
        put_text(out, "  ");
}

static void begin_member(output *out)
{
    if (!out->after_key && out->depth) {
        if (out->has_members)
            put_text(out, ",");
        if (out->depth <= out->lined_depth)
            break_line(out);
        else if (out->has_members)
            put_text(out, " ");
    }
    out->after_key = false;
    out->has_members = true;
}

void kj_open(output *out, char bracket, layout layout)
{
    if (out->depth == KEEL_JSON_MAX_DEPTH)
        (void)OUTPUT_FAIL(out, LIMIT,
                          "the text would be nested more than %d deep, and could not be loaded again; each "
                          "generation of children takes two levels",
                          KEEL_JSON_MAX_DEPTH);
    begin_member(out);
    put(out, &bracket, 1);
    out->lined_depth += layout == LAYOUT_LINES && out->lined_depth == out->depth;
    out->depth++;
    out->has_members = false;
}

void kj_close(output *out, char bracket)
{
    bool lined = out->depth-- == out->lined_depth;
    out->lined_depth -= lined;
    if (lined && out->has_members)
        break_line(out);
    put(out, &bracket, 1);
    out->has_members = true;
    if (!out->depth)
        put_text(out, "\n");
}

static void put_escaped(output *out, const char *text, size_t size)
{
    size_t plain = 0;
    for (size_t at = 0; at < size;) {
        unsigned char byte = (unsigned char)text[at];
        size_t length = character_length(text + at, size - at);
        if (length > 1 || (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\')) {
            at += length;
            continue;
        }
        put(out, text + plain, at - plain);
        plain = ++at;
        if (byte == '"' || byte == '\\' || byte == '\n') {
            put_text(out, byte == '"' ? "\\\"" : byte == '\\' ? "\\\\" : "\\n");
        } else {
            put_text(out, "\\u00");
            put_hex(out, byte);
        }
    }
    put(out, text + plain, size - plain);
}

static void write_key(output *out, const char *key, bool escaped)
{
    if (!out->stream && !is_utf8(key))
        (void)OUTPUT_FAIL(out, FORMAT, "the name %s is not UTF-8, and so cannot be a key; rename it", key);
    begin_member(out);
    put(out, (const char[]){'"', ESCAPE}, escaped ? 2 : 1);
    put_escaped(out, key, strlen(key));
    put_text(out, "\": ");
    out->after_key = true;
}

void kj_key(output *out, const char *key)
{
    write_key(out, key, false);
}

void kj_escaped_key(output *out, const char *key, bool looks_like_keyword)
{
    write_key(out, key, looks_like_keyword || key[0] == ESCAPE);
}

void kj_text(output *out, const char *text, size_t size)
{
    const char *end = memchr(text, 0, size);
    size = end ? (size_t)(end - text) : size;
    if (utf8_span(text, size) < size) {
        kj_open(out, '{', LAYOUT_INLINE);
        kj_key(out, "hex");
        kj_hex(out, text, size);
        kj_close(out, '}');
        return;
    }
    begin_member(out);
    put_text(out, "\"");
    put_escaped(out, text, size);
    put_text(out, "\"");
}

void kj_string(output *out, const char *text)
{
    kj_text(out, text, strlen(text));
}

void kj_hex(output *out, const void *bytes, size_t size)
{
    begin_member(out);
    put_text(out, "\"");
    for (size_t at = 0; at < size && !out->failed; at++)
        put_hex(out, ((const unsigned char *)bytes)[at]);
    put_text(out, "\"");
}

void kj_signed(output *out, int64_t number)
{
    char text[INTEGER_CAPACITY];
    snprintf(text, sizeof text, "%" PRId64, number);
    kj_raw(out, text);
}

void kj_unsigned(output *out, uint64_t number)
{
    char text[INTEGER_CAPACITY];
    snprintf(text, sizeof text, "%" PRIu64, number);
    kj_raw(out, text);
}

void kj_bool(output *out, bool value)
{
    kj_raw(out, value ? "true" : "false");
}

void kj_raw(output *out, const char *text)
{
    begin_member(out);
    put_text(out, text);
}
