/* Reading a whole file. */
#ifndef KIT_FILE_H
#define KIT_FILE_H

#include <stddef.h>

/* The bytes, then a zero that `size` does not count. Free them. NULL on failure, as for more than 64 MiB, and
 * errno says why. */
unsigned char *kit_read_file(const char *path, size_t *size);

#endif
