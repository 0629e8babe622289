/* It reads until the end instead of asking for the size, so a pipe will do. */
#include "kit/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FIRST_CAPACITY = 64 * 1024,
    LARGEST_FILE = 64 * 1024 * 1024,
};

/* Returns an errno, or 0. */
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
