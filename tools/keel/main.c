/* The keel command: arguments, and finding out what kind of file each one is. */
#include "command.h"

#include <keel/world.h>

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const file_kind *const kinds[] = {&save_kind, &replay_kind};

static const char help[] =
    "Usage: keel info FILE    what the file holds, in short\n"
    "       keel dump FILE    all that it holds, as JSON\n"
    "       keel diff A B     the first place where two differ\n"
    "       keel --version    the release of Keel\n"
    "       keel --help       this text\n"
    "\n"
    "Reads the saves, replays and scenes of Keel games, and needs none of their code.\n"
    "The exit status is 0 if all is well, 1 if A and B differ, and 2 on any error.\n";

status complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("keel: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return STATUS_TROUBLE;
}

void print_plain(const char *text)
{
    for (; *text; text++)
        putchar((unsigned char)*text < ' ' ? '?' : *text);
}

/* Reads on until the stream ends or the file has `capacity` bytes. */
static bool read_up_to(input *file, FILE *stream, size_t capacity)
{
    unsigned char *data = realloc(file->data, capacity);
    if (!data)
        return false;
    file->data = data;
    file->size += fread(data + file->size, 1, capacity - file->size, stream);
    return !ferror(stream);
}

/* In any encoding, after any byte-order mark and spaces. */
static bool may_be_json(const input *file)
{
    static const char passed_over[] = "\xef\xbb\xbf\xfe\xff \t\r\n";
    size_t at = 0;
    while (at < file->size && memchr(passed_over, file->data[at], sizeof passed_over))
        at++;
    return at == file->size || strchr("{[/", file->data[at]);
}

/* A file that ends within the magic is left for its kind to explain. */
static const file_kind *kind_of(const input *file)
{
    for (size_t index = 0; index < sizeof kinds / sizeof kinds[0]; index++)
        if (memcmp(file->data, kinds[index]->magic, file->size) == 0)
            return kinds[index];
    return may_be_json(file) ? &scene_kind : NULL;
}

/* NULL after a complaint. The caller frees the data either way. */
static const file_kind *read_input(input *file)
{
    FILE *stream = fopen(file->path, "rb");
    bool ok = stream && read_up_to(file, stream, MAGIC_SIZE);
    const file_kind *kind = ok ? kind_of(file) : NULL;
    while (ok && kind && !feof(stream) && file->size <= kind->largest)
        ok = file->size <= SIZE_MAX / 2 && read_up_to(file, stream, MAGIC_SIZE + 2 * file->size);

    if (!ok)
        complain("cannot read %s: %s", file->path, strerror(errno));
    else if (!kind)
        complain("cannot read %s: it is not one of Keel's files: a save, a replay, or a scene, which starts "
                 "with '{'",
                 file->path);
    file->seekable = stream && fseek(stream, 0, SEEK_SET) == 0;
    if (stream)
        fclose(stream);
    return ok ? kind : NULL;
}

static status show(const char *path, bool in_full)
{
    input file = {.path = path};
    const file_kind *kind = read_input(&file);
    status result = !kind ? STATUS_TROUBLE : in_full ? kind->dump(&file) : kind->info(&file);
    free(file.data);
    return result;
}

static status compare(const char *first_path, const char *second_path)
{
    input first = {.path = first_path};
    input second = {.path = second_path};
    const file_kind *kind = read_input(&first);
    const file_kind *other = read_input(&second);
    status result = STATUS_TROUBLE;
    if (kind && kind == other)
        result = kind->diff(&first, &second);
    else if (kind && other)
        complain("cannot compare %s, a %s, with %s, a %s", first_path, kind->name, second_path, other->name);
    free(first.data);
    free(second.data);
    return result;
}

static status print_version(void)
{
    unsigned version = keel_version();
    printf("keel %u.%u.%u\n", version / 10000, version / 100 % 100, version % 100);
    return STATUS_FINE;
}

static status run(int count, char **arguments)
{
    for (int index = 1; index < count; index++) {
        if (strcmp(arguments[index], "--help") == 0 || strcmp(arguments[index], "-h") == 0) {
            fputs(help, stdout);
            return STATUS_FINE;
        }
        if (strcmp(arguments[index], "--version") == 0)
            return print_version();
        if (arguments[index][0] == '-')
            return complain("there is no option %s; see keel --help", arguments[index]);
    }
    if (count < 2) {
        fputs(help, stderr);
        return STATUS_TROUBLE;
    }

    const char *command = arguments[1];
    bool dump = strcmp(command, "dump") == 0;
    if (dump || strcmp(command, "info") == 0)
        return count == 3 ? show(arguments[2], dump)
                          : complain("%s takes one file; see keel --help", command);
    if (strcmp(command, "diff") == 0)
        return count == 4 ? compare(arguments[2], arguments[3])
                          : complain("diff takes two files; see keel --help");
    return complain("there is no command \"%s\"; see keel --help", command);
}

int main(int count, char **arguments)
{
    status result = run(count, arguments);
    if (fflush(stdout) != 0 || ferror(stdout))
        result = complain("cannot write the output: %s", strerror(errno));
    return (int)result;
}
