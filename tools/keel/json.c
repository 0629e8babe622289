#include "json.h"

#include <inttypes.h>
#include <string.h>

enum {
    INDENT = 2
};

static void break_line(const json *out)
{
    printf("\n%*s", (int)out->depth * INDENT, "");
}

static void begin_member(json *out)
{
    if (!out->after_key && out->depth) {
        if (out->has_members)
            putchar(',');
        if (out->depth <= out->lined_depth)
            break_line(out);
        else if (out->has_members)
            putchar(' ');
    }
    out->after_key = false;
    out->has_members = true;
}

void json_open(json *out, char bracket, json_layout layout)
{
    begin_member(out);
    putchar(bracket);
    out->lined_depth += layout == JSON_LINES && out->lined_depth == out->depth;
    out->depth++;
    out->has_members = false;
}

void json_close(json *out, char bracket)
{
    bool lined = out->depth-- == out->lined_depth;
    out->lined_depth -= lined;
    if (lined && out->has_members)
        break_line(out);
    putchar(bracket);
    out->has_members = true;
    if (!out->depth)
        putchar('\n');
}

void json_key(json *out, const char *key)
{
    json_string(out, key);
    fputs(": ", stdout);
    out->after_key = true;
}

/* Of the character of two to four bytes that starts here, or 0 if none does. */
static size_t multibyte_length(const unsigned char *text, size_t size)
{
    static const uint32_t least_codes[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t length = text[0] >= 0xf8 ? 0 : text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : text[0] >= 0xc0 ? 2 : 0;
    if (!length || length > size)
        return 0;
    uint32_t code = text[0] & (0x7fu >> length);
    for (size_t at = 1; at < length; at++) {
        if ((text[at] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[at] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_codes[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void json_text(json *out, const char *text, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    begin_member(out);
    putchar('"');
    for (size_t at = 0, length = 0; at < size && bytes[at]; at += length ? length : 1) {
        length = multibyte_length(bytes + at, size - at);
        if (length)
            printf("%.*s", (int)length, text + at);
        else if (bytes[at] == '"' || bytes[at] == '\\')
            printf("\\%c", bytes[at]);
        else if (bytes[at] < ' ' || bytes[at] > '~')
            printf("\\u%04x", bytes[at]);
        else
            putchar(bytes[at]);
    }
    putchar('"');
}

void json_string(json *out, const char *text)
{
    json_text(out, text, strlen(text));
}

void json_hex(json *out, const void *bytes, size_t size)
{
    begin_member(out);
    putchar('"');
    for (size_t at = 0; at < size; at++)
        printf("%02x", ((const unsigned char *)bytes)[at]);
    putchar('"');
}

void json_signed(json *out, int64_t number)
{
    begin_member(out);
    printf("%" PRId64, number);
}

void json_unsigned(json *out, uint64_t number)
{
    begin_member(out);
    printf("%" PRIu64, number);
}

void json_bool(json *out, bool value)
{
    json_raw(out, value ? "true" : "false");
}

void json_raw(json *out, const char *text)
{
    begin_member(out);
    fputs(text, stdout);
}
