/* Messages that name the place of a mistake. */
#include "document.h"

#include <stdarg.h>

enum {
    MESSAGE_CAPACITY = 1024,
    PATH_CAPACITY = 200,
    STEP_CAPACITY = 64,
    LONGEST_FILE_SHOWN = 250,
};

typedef struct place {
    size_t line;
    size_t column; /* in characters */
} place;

static place place_of(const document *doc, size_t at)
{
    place place = {1, 1};
    for (const char *text = doc->text; text < doc->text + at; text++) {
        if (*text == '\n' || (*text == '\r' && text[1] != '\n'))
            place = (struct place){place.line + 1, 1};
        else
            place.column += (*text & 0xc0) != 0x80;
    }
    return place;
}

size_t kj_line_of(const document *doc, size_t at)
{
    return place_of(doc, at).line;
}

static size_t position_of(const node *member)
{
    size_t position = 0;
    for (const node *sibling = member->parent->first; sibling != member; sibling = sibling->next)
        position++;
    return position;
}

/* Such as entities[2].Health.hp. It is built from its end, which is the part to keep of a long one. */
static const char *path_of(const node *value, char room[PATH_CAPACITY])
{
    static const char dots[] = {'.', '.', '.'};
    char *start = room + PATH_CAPACITY - 1;
    *start = 0;
    for (; value && value->parent; value = value->parent) {
        char step[STEP_CAPACITY];
        if (value->key)
            snprintf(step, sizeof step, ".%s", value->key);
        else
            snprintf(step, sizeof step, "[%zu]", position_of(value));
        size_t length = strlen(step);
        if (length + sizeof dots > (size_t)(start - room))
            return memcpy(start + (*start == '.') - sizeof dots, dots, sizeof dots);
        start = memcpy(start - length, step, length);
    }
    return start + (*start == '.');
}

/* A file must not be able to command the terminal, and a name that was cut must not leave half a character.
 */
static void make_plain(char *text)
{
    for (size_t left = strlen(text), length = 0; left; text += length, left -= length) {
        length = character_length(text, left);
        bool is_control = (unsigned char)*text < ' ' || (length == 2 && memcmp(text, "\u00a0", 2) < 0);
        if (!length || is_control) {
            *text = '?';
            length = 1;
        }
    }
}

void kj_report(const document *doc, size_t at, const node *within, keel_error_code code, const char *format,
               ...)
{
    const char *file = doc->path && doc->path[0] ? doc->path : "<text>";
    size_t hidden = strlen(file) > LONGEST_FILE_SHOWN ? strlen(file) - LONGEST_FILE_SHOWN : 0;
    char message[MESSAGE_CAPACITY];
    int length = 0;
    if (at == NOWHERE) {
        length = snprintf(message, sizeof message, "cannot load %s%s: ", hidden ? "..." : "", file + hidden);
    } else {
        char room[PATH_CAPACITY];
        const char *path = path_of(within, room);
        place place = place_of(doc, at);
        length = snprintf(message, sizeof message, "%s%s:%zu:%zu: %s%s", hidden ? "..." : "", file + hidden,
                          place.line, place.column, path, path[0] ? ": " : "");
    }

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    va_end(arguments);
    make_plain(message);
    keel_error_report(&doc->on_error, code, "%s", message);
}

void kj_report_mismatch(const document *doc, const node *value, const char *expected)
{
    if (value->kind == NODE_STRING)
        (void)REFUSE(doc, value, TYPE, "expected %s, but found the string " QUOTED, expected, value->text);
    else if (value->kind >= NODE_ARRAY)
        (void)REFUSE(doc, value, TYPE, "expected %s, but found an %s", expected,
                     value->kind == NODE_ARRAY ? "array" : "object");
    else
        (void)REFUSE(doc, value, TYPE, "expected %s, but found %.*s", expected,
                     value->count < STEP_CAPACITY ? (int)value->count : STEP_CAPACITY, doc->text + value->at);
}
