/* From text to a tree. json-c is fed one token at a time, and says what each means. Given the whole text it
 * would tell no places, keep the last of two equal keys and clamp integers, so the brackets and commas
 * between the tokens, and the comments, are followed here. */
#include "document.h"

#include <json.h>

enum {
    LONGEST_NUMBER = 1100, /* a double can be spelled exactly in fewer */
    ESCAPE_LENGTH = sizeof "\\u0000" - 1,
};

typedef struct scanner {
    document *doc;
    const char *at;
    json_tokener *tokener;
    roster keys; /* of the object that has just ended */
} scanner;

#define SYNTAX(scan, place, within, ...) \
    REFUSE_AT((scan)->doc, (size_t)((place) - (scan)->doc->text), within, FORMAT, __VA_ARGS__)

static uint32_t offset(const scanner *scan)
{
    return (uint32_t)(scan->at - scan->doc->text);
}

static bool at_end(const scanner *scan)
{
    return offset(scan) == scan->doc->size;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t word_length(const char *text)
{
    return strcspn(text, " \t\r\n,:[]{}\"/");
}

static bool unexpected(const scanner *scan, const node *within, const char *expected)
{
    const char *at = scan->at;
    if (at_end(scan) && within && within->kind >= NODE_ARRAY)
        return SYNTAX(scan, at, within, "the text ends before the '%c' on line %zu is closed",
                      scan->doc->text[within->at], kj_line_of(scan->doc, within->at));
    if (at_end(scan))
        return SYNTAX(scan, at, within, "expected %s, but the text ends", expected);
    if (*at == '\'' || starts_with(at, "\u201c") || starts_with(at, "\u201d") || starts_with(at, "\u2018"))
        return SYNTAX(scan, at, within, "expected %s; strings go in plain double quotes (\")", expected);
    if ((unsigned char)*at < ' ' || !character_length(at, scan->doc->size - offset(scan)))
        return SYNTAX(scan, at, within, "expected %s, but found the byte 0x%02x", expected,
                      (unsigned char)*at);
    size_t length = word_length(at);
    return SYNTAX(scan, at, within, "expected %s, but found '%.*s'", expected,
                  length > 40 ? 40
                  : length    ? (int)length
                              : 1,
                  at);
}

/* No-break and ideographic spaces come with pasted text, and with keyboards for other scripts. */
static bool skip_space(scanner *scan, const node *within)
{
    for (;;) {
        const char *at = scan->at += strspn(scan->at, " \t\r\n");
        if (*at != '/' && (unsigned char)*at < 0x80)
            return true;
        if (starts_with(at, "\u00a0") || starts_with(at, "\u3000")) {
            scan->at += character_length(at, strlen("\u3000"));
        } else if (starts_with(at, "//")) {
            scan->at += strcspn(at, "\r\n");
        } else if (starts_with(at, "/*")) {
            for (scan->at += 2; !starts_with(scan->at, "*/"); scan->at++)
                if (at_end(scan))
                    return SYNTAX(scan, at, within, "this comment is never closed");
            scan->at += 2;
        } else {
            return true;
        }
    }
}

/* NULL for null, or if json-c refuses the token or any of it is left over. */
static json_object *parse_token(const scanner *scan, const char *token, size_t length, size_t fed)
{
    json_tokener_reset(scan->tokener);
    json_object *object = json_tokener_parse_ex(scan->tokener, token, (int)fed);
    if (json_tokener_get_parse_end(scan->tokener) == length)
        return object;
    json_object_put(object);
    return NULL;
}

/* 1 for the first half of a surrogate pair, 2 for the second, or 0. */
static int surrogate_half(const char *escape)
{
    if (!starts_with(escape, "\\u") || (escape[2] | ' ') != 'd' || !escape[3])
        return 0;
    return strchr("89abAB", escape[3]) ? 1 : strchr("cdefCDEF", escape[3]) ? 2 : 0;
}

/* Refuses the escapes that json-c would quietly turn into something else. Returns how much to pass over. */
static size_t check_escape(const scanner *scan, const char *escape, const node *within)
{
    if (escape[1] && strchr("\"\\/bfnrt", escape[1]))
        return 2;
    size_t digits = 0;
    while (escape[1] == 'u' && digits < 4 && escape[2 + digits] &&
           strchr("0123456789abcdefABCDEF", escape[2 + digits]))
        digits++;
    if (digits < 4)
        return SYNTAX(scan, escape, within, "this is not an escape; write a backslash itself as \\\\");
    if (starts_with(escape, "\\u0000"))
        return SYNTAX(scan, escape, within, "text cannot hold \\u0000");
    if (surrogate_half(escape) == 1 && surrogate_half(escape + ESCAPE_LENGTH) == 2)
        return ESCAPE_LENGTH + 2;
    return surrogate_half(escape) ? SYNTAX(scan, escape, within, "%.6s is only half of a character", escape)
                                  : ESCAPE_LENGTH;
}

/* Moves past the closing quote. */
static bool delimit_string(scanner *scan, const node *within, bool *has_escapes)
{
    const char *at = scan->at + 1;
    for (size_t length = 0; *at != '"'; at += length) {
        if (*at == '\n' || *at == '\r' || !*at)
            return SYNTAX(scan, scan->at, within, "this string is not closed on its line");
        *has_escapes |= *at == '\\';
        length = *at == '\\' ? check_escape(scan, at, within)
                             : character_length(at, scan->doc->size - (size_t)(at - scan->doc->text));
        if (!length)
            return *at != '\\' &&
                   SYNTAX(scan, at, within, "the byte 0x%02x is not UTF-8; save the file as UTF-8",
                          (unsigned char)*at);
    }
    scan->at = at + 1;
    return true;
}

static bool scan_string(scanner *scan, const node *within, const char **text, uint32_t *size)
{
    const char *token = scan->at;
    bool has_escapes = false;
    if (!delimit_string(scan, within, &has_escapes))
        return false;

    size_t length = (size_t)(scan->at - token);
    json_object *object = has_escapes ? parse_token(scan, token, length, length) : NULL;
    if (has_escapes && !object)
        return SYNTAX(scan, token, within, "json-c cannot read this string: %s",
                      json_tokener_error_desc(json_tokener_get_error(scan->tokener)));
    *size = (uint32_t)(object ? (size_t)json_object_get_string_len(object) : length - 2);
    char *copy = kj_arena_take(&scan->doc->nodes, *size + 1, 1);
    if (copy)
        *text = memcpy(copy, object ? json_object_get_string(object) : token + 1, *size);
    json_object_put(object);
    return copy || OUT_OF_MEMORY(scan->doc);
}

/* A number, true, false or null. It is out of line to keep its buffer off the stack of deep nesting. */
__attribute__((noinline)) static bool scan_word(scanner *scan, node *value)
{
    const char *word = scan->at;
    size_t length = word_length(word);
    if (length > LONGEST_NUMBER)
        return REFUSE(scan->doc, value, LIMIT, "a number may have at most %d characters", LONGEST_NUMBER);
    const char *digits = word + (*word == '-');
    size_t digit_count = strspn(digits, "0123456789");
    if (digits[0] == '0' && digit_count > 1)
        return SYNTAX(scan, word, value, "a number cannot start with a needless 0");

    /* With an exponent, an integer is neither clamped nor robbed of the sign of its zero. */
    char token[LONGEST_NUMBER + sizeof "e0"];
    bool is_integer = digit_count && digits + digit_count == word + length;
    memcpy(token, word, length);
    memcpy(token + length, is_integer ? "e0" : "\0\0", sizeof "e0");
    json_object *object = parse_token(scan, token, strlen(token), strlen(token) + 1);
    if (json_object_is_type(object, json_type_double)) {
        value->kind = NODE_NUMBER;
        value->real = json_object_get_double(object);
    } else if (json_object_is_type(object, json_type_boolean)) {
        value->kind = NODE_BOOL;
        value->truth = json_object_get_boolean(object);
    }
    json_object_put(object);
    if (value->kind == NODE_NULL && !same_text(token, "null"))
        return unexpected(scan, value,
                          *word && strchr("+-.0123456789", *word)
                              ? "a number such as 12, -0.5 or 1e6"
                              : "a value (a number, a string in double quotes, true, false, null, [ or {)");
    value->count = (uint32_t)length;
    scan->at += length;
    return true;
}

static bool check_keys(scanner *scan, const node *object)
{
    roster *keys = &scan->keys;
    keys->count = 0;
    MEMBERS(member, object)
        if (!kj_enrol(scan->doc, keys, member->key, member->key_at, member))
            return false;
    kj_roster_sort(keys);
    for (size_t index = 1; index < keys->count; index++) {
        const node *earlier = keys->items[index - 1].item;
        const node *later = keys->items[index].item;
        if (same_text(earlier->key, later->key))
            return REFUSE_KEY(scan->doc, later, DUPLICATE,
                              "the key " QUOTED " is repeated; it is also on line %zu", later->key,
                              kj_line_of(scan->doc, earlier->key_at));
    }
    return true;
}

static bool scan_key(scanner *scan, node *member)
{
    uint32_t size = 0;
    member->key_at = offset(scan);
    if (*scan->at != '"')
        return unexpected(scan, member->parent, "a key in double quotes");
    if (!scan_string(scan, member->parent, &member->key, &size) || !skip_space(scan, member))
        return false;
    if (*scan->at != ':')
        return unexpected(scan, member, "':'");
    scan->at++;
    return skip_space(scan, member);
}

static bool scan_value(scanner *scan, node *value, unsigned depth);

static bool scan_members(scanner *scan, node *container, unsigned depth)
{
    bool is_object = *scan->at++ == '{';
    char closing = is_object ? '}' : ']';
    container->kind = is_object ? NODE_OBJECT : NODE_ARRAY;
    if (depth == KEEL_JSON_MAX_DEPTH)
        return REFUSE(scan->doc, container, LIMIT, "it is nested deeper than the limit, %d",
                      KEEL_JSON_MAX_DEPTH);

    for (node **tail = &container->first; skip_space(scan, container); tail = &(*tail)->next) {
        if (*scan->at == closing) {
            scan->at++;
            return !is_object || check_keys(scan, container);
        }
        if (at_end(scan))
            return unexpected(scan, container, "a member");
        node *member = *tail = kj_arena_take(&scan->doc->nodes, sizeof(node), _Alignof(node));
        if (!member)
            return OUT_OF_MEMORY(scan->doc);
        member->parent = container;
        container->count++;
        if ((is_object && !scan_key(scan, member)) || !scan_value(scan, member, depth + 1) ||
            !skip_space(scan, container))
            return false;
        if (*scan->at != ',' && *scan->at != closing)
            return unexpected(scan, container, is_object ? "',' or '}'" : "',' or ']'");
        scan->at += *scan->at == ',';
    }
    return false;
}

static bool scan_value(scanner *scan, node *value, unsigned depth)
{
    value->at = offset(scan);
    if (*scan->at == '{' || *scan->at == '[')
        return scan_members(scan, value, depth);
    if (*scan->at != '"')
        return scan_word(scan, value);
    value->kind = NODE_STRING;
    return scan_string(scan, value, &value->text, &value->count);
}

static bool scan_whole(scanner *scan, node *root)
{
    if (!skip_space(scan, NULL))
        return false;
    if (at_end(scan))
        return SYNTAX(scan, scan->at, NULL, "it is empty");
    return scan_value(scan, root, 0) && skip_space(scan, NULL) &&
           (at_end(scan) || unexpected(scan, NULL, "nothing after the end"));
}

bool kj_scan(document *doc)
{
    node *root = kj_arena_take(&doc->nodes, sizeof(node), _Alignof(node));
    scanner scan = {.doc = doc, .at = doc->text, .tokener = root ? json_tokener_new() : NULL};
    if (!scan.tokener)
        return OUT_OF_MEMORY(doc);
    json_tokener_set_flags(scan.tokener, JSON_TOKENER_STRICT);
    doc->root = root;
    bool ok = scan_whole(&scan, root);
    json_tokener_free(scan.tokener);
    array_release(&doc->allocator, &scan.keys);
    return ok;
}
