/* Reading a whole file. */
#ifndef KIT_FILE_H
#define KIT_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* The bytes, then a zero that `size` does not count. Free them. NULL on failure, as for more than 64 MiB, and
 * errno says why. */
unsigned char *kit_read_file(const char *path, size_t *size);

/* Whether writing to one path would overwrite the other. Neither has to exist yet. */
bool kit_is_same_file(const char *one, const char *other);

#endif
