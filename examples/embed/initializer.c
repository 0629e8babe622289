/* Rewrites JSON as a C initialiser: initializer INPUT OUTPUT
 *
 *   {"speed": 5, "path": [1, 2]}    becomes    {.speed= 5, .path= {1, 2}}
 *
 * So data can be built into a program that has no JSON reader. The two languages are close enough for this to
 * need no parser: the C compiler checks the names and the syntax, and reports against the input's lines. */
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_INPUT = 16 * 1024 * 1024,
    EXIT_USAGE = 2,
};

/* From a string's opening quote to its closing one, or to the end of the text. */
static const char *end_of_string(const char *text)
{
    for (text++; *text && *text != '"'; text++)
        text += text[0] == '\\' && text[1];
    return text;
}

static void write_string(FILE *output, const char *text, const char *end)
{
    for (; text < end; text++) {
        if (*text == '\\' && text[1] == '/')
            continue; /* C has no such escape */
        if (*text == '\\' || *text == '?')
            fputc('\\', output); /* two bare question marks could begin a trigraph */
        text += *text == '\\' && text + 1 < end;
        fputc(*text, output);
    }
}

static void write_initializer(FILE *output, const char *text)
{
    while (*text) {
        if (*text != '"') {
            fputc(*text == '[' ? '{' : *text == ']' ? '}' : *text == ':' ? '=' : *text, output);
            text++;
            continue;
        }
        const char *end = end_of_string(text);
        const char *next = end + (*end == '"');
        if (next[strspn(next, " \t\r\n")] == ':')
            fprintf(output, ".%.*s", (int)(end - text - 1), text + 1);
        else
            write_string(output, text, next);
        text = next;
    }
}

static bool fail(const char *doing, const char *path)
{
    fprintf(stderr, "initializer: cannot %s '%s': %s\n", doing, path, strerror(errno));
    return false;
}

static bool read_text(const char *path, char text[LARGEST_INPUT + 1])
{
    FILE *input = fopen(path, "rb");
    if (!input)
        return fail("read", path);
    bool fits = fread(text, 1, LARGEST_INPUT + 1, input) <= LARGEST_INPUT;
    if (!fits)
        errno = EFBIG;
    bool worked = (fits && !ferror(input)) || fail("read", path);
    fclose(input);
    return worked;
}

static bool convert(const char *input_path, const char *output_path)
{
    static char text[LARGEST_INPUT + 1];
    if (!read_text(input_path, text))
        return false;
    FILE *output = fopen(output_path, "w");
    if (!output)
        return fail("write", output_path);
    /* JSON does not say which of its numbers are floats. */
    fputs("/* NOLINTBEGIN(bugprone-narrowing-conversions) */\n#line 1 \"", output);
    for (const char *letter = input_path; *letter; letter++)
        fputc(*letter == '\\' ? '/' : *letter, output);
    fputs("\"\n", output);
    write_initializer(output, text);
    fputs("\n/* NOLINTEND(bugprone-narrowing-conversions) */\n", output);
    bool written = !ferror(output);
    return (fclose(output) == 0 && written) || fail("write", output_path);
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fputs("Usage: initializer INPUT OUTPUT\n", stderr);
        return EXIT_USAGE;
    }
    return convert(arguments[1], arguments[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
