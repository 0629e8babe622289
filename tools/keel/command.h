/* What the keel command needs of each kind of file that it reads. A kind is a file_kind, listed in main.c. */
#ifndef KEEL_TOOL_COMMAND_H
#define KEEL_TOOL_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

/* As diff(1) has them. */
typedef enum status {
    STATUS_FINE,
    STATUS_DIFFERENT,
    STATUS_TROUBLE,
} status;

/* A whole file, in memory. */
typedef struct input {
    const char *path;
    unsigned char *data;
    size_t size;
    bool seekable; /* so it can be opened and read again, which a pipe cannot */
} input;

enum {
    MAGIC_SIZE = 8
};

/* Results go to stdout, and the reason for STATUS_TROUBLE to stderr. */
typedef struct file_kind {
    const char *name;
    const char *magic; /* the MAGIC_SIZE bytes that such a file begins with; NULL for JSON */
    size_t largest;    /* reading stops soon after so many bytes, which the kind will refuse */
    status (*info)(const input *file);
    status (*dump)(const input *file);
    status (*diff)(const input *first, const input *second);
} file_kind;

extern const file_kind save_kind;
extern const file_kind replay_kind;
extern const file_kind scene_kind;

/* Prints a line to stderr under the command's name. Returns STATUS_TROUBLE. */
status complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints text that came from a file, with '?' for anything that would command the terminal. */
void print_plain(const char *text);

#endif
