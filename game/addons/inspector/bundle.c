/* Compiles the page into the library: bundle OUTPUT FILE...
 *
 * It writes the C source of ki_page_files (src/page.h), with each file under its path within page/. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER "page/"

enum {
    BYTES_PER_LINE = 24
};

static const char *name_of(const char *path)
{
    for (const char *folder; (folder = strstr(path, FOLDER));)
        path = folder + strlen(FOLDER);
    return path;
}

static bool write_bytes(FILE *output, const char *path, int number)
{
    FILE *input = fopen(path, "rb");
    if (!input)
        return false;
    fprintf(output, "static const unsigned char file_%d[] = {", number);
    size_t size = 0;
    for (int byte; (byte = fgetc(input)) != EOF;)
        fprintf(output, "%s%d,", size++ % BYTES_PER_LINE ? "" : "\n", byte);
    fputs("\n};\n", output);
    bool whole = !ferror(input);
    fclose(input);
    return whole;
}

static int fail(const char *path)
{
    perror(path);
    return EXIT_FAILURE;
}

int main(int count, char **arguments)
{
    FILE *output = count > 1 ? fopen(arguments[1], "w") : NULL;
    if (!output)
        return fail(count > 1 ? arguments[1] : "bundle needs an output");

    const char *unreadable = NULL;
    fputs("#include \"page.h\"\n", output);
    for (int number = 2; number < count && !unreadable; number++)
        unreadable = write_bytes(output, arguments[number], number) ? NULL : arguments[number];
    fputs("const page_file ki_page_files[] = {\n", output);
    for (int number = 2; number < count; number++)
        fprintf(output, "{\"%s\", file_%d, sizeof file_%d},\n", name_of(arguments[number]), number, number);
    fputs("{NULL, NULL, 0}};\n", output);

    bool written = !ferror(output);
    if (fclose(output) != 0 || !written)
        return fail(arguments[1]);
    return unreadable ? fail(unreadable) : EXIT_SUCCESS;
}
