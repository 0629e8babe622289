/* Reading a file, and telling two apart. */
#include "kit/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    FIRST_CAPACITY = 64 * 1024,
    LARGEST_FILE = 64 * 1024 * 1024,
};

/* Until the end instead of asking for the size, so a pipe will do. Returns an errno, or 0. */
static int read_all(FILE *file, unsigned char **bytes, size_t *size)
{
    for (size_t capacity = FIRST_CAPACITY; capacity <= LARGEST_FILE; capacity *= 2) {
        unsigned char *larger = realloc(*bytes, capacity + 1);
        if (!larger)
            return ENOMEM;
        *bytes = larger;
        *size += fread(larger + *size, 1, capacity + 1 - *size, file);
        if (ferror(file))
            return errno ? errno : EIO;
        if (*size <= capacity) {
            larger[*size] = 0;
            return 0;
        }
    }
    return EFBIG;
}

unsigned char *kit_read_file(const char *path, size_t *size)
{
    *size = 0;
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    unsigned char *bytes = NULL;
    int error = read_all(file, &bytes, size);
    (void)fclose(file);
    if (!error)
        return bytes;
    free(bytes);
    errno = error;
    return NULL;
}

#ifndef _WIN32
static bool is_same_node(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Fills in the path's folder, and returns its last part. */
static const char *split_path(const char *path, char folder[FILENAME_MAX])
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    (void)snprintf(folder, FILENAME_MAX, "%.*s.", (int)(name - path), path);
    return name;
}
#endif

/* A file is known by its number or, if it does not exist yet, by its folder's. Windows has no numbers. */
bool kit_is_same_file(const char *one, const char *other)
{
    char first[FILENAME_MAX];
    char second[FILENAME_MAX];
#ifdef _WIN32
    return _fullpath(first, one, sizeof first) && _fullpath(second, other, sizeof second) &&
           _stricmp(first, second) == 0;
#else
    bool same_name = strcmp(split_path(one, first), split_path(other, second)) == 0;
    return strcmp(one, other) == 0 || is_same_node(one, other) || (same_name && is_same_node(first, second));
#endif
}
