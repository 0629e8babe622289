/* Writes a file's bytes as a C header: embed INPUT OUTPUT [NAME]
 *
 * For data/tuning.json, the header defines
 *
 *   static const unsigned char tuning_json[]   the bytes and then a zero, so that text is a string
 *   enum { tuning_json_size }                  without that zero
 *
 * NAME stands in for "tuning_json". Include the header in one source file only. */
#include <ctype.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BYTES_PER_LINE = 24,
    EXIT_USAGE = 2,
};

static const char *base_name(const char *path)
{
    const char *name = path;
    for (; *path; path++) {
        if (*path == '/' || *path == '\\')
            name = path + 1;
    }
    return name;
}

static void write_identifier(FILE *output, const char *name)
{
    if (isdigit((unsigned char)*name))
        fputs("file_", output);
    for (; *name; name++)
        fputc(isalnum((unsigned char)*name) ? *name : '_', output);
}

static void write_header(FILE *output, FILE *input, const char *name)
{
    fputs("/* Written by embed. */\nstatic const unsigned char ", output);
    write_identifier(output, name);
    fputs("[] = {", output);
    unsigned long size = 0;
    for (int byte = fgetc(input); byte != EOF; byte = fgetc(input))
        fprintf(output, "%s%d,", size++ % BYTES_PER_LINE ? "" : "\n", byte);
    fputs("\n0};\nenum { ", output);
    write_identifier(output, name);
    fprintf(output, "_size = %lu };\n", size);
}

static bool fail(const char *doing, const char *path)
{
    fprintf(stderr, "embed: cannot %s '%s': %s\n", doing, path, strerror(errno));
    return false;
}

static bool embed(const char *input_path, const char *output_path, const char *name)
{
    FILE *input = fopen(input_path, "rb");
    if (!input)
        return fail("read", input_path);
    FILE *output = fopen(output_path, "w");
    bool worked = output || fail("write", output_path);
    if (output) {
        write_header(output, input, name);
        worked = !ferror(input) || fail("read", input_path);
        bool written = !ferror(output);
        if (fclose(output) != 0 || !written)
            worked = fail("write", output_path);
    }
    fclose(input);
    return worked;
}

int main(int count, char **arguments)
{
    if (count != 3 && count != 4) {
        fputs("Usage: embed INPUT OUTPUT [NAME]\n", stderr);
        return EXIT_USAGE;
    }
    const char *name = count == 4 ? arguments[3] : base_name(arguments[1]);
    return embed(arguments[1], arguments[2], name) ? EXIT_SUCCESS : EXIT_FAILURE;
}
