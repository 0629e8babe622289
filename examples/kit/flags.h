/* The command line that the sample games share. */
#ifndef KIT_FLAGS_H
#define KIT_FLAGS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct kit_flags {
    bool headless;
    bool autoplay;
    bool sync_test;
    bool help;
    uint64_t ticks; /* 0: no limit */
    uint64_t seed;
    uint64_t threads; /* 0: one per processor */

    /* These point into the arguments, or are NULL. No two name the same file. */
    const char *screenshot;
    const char *record;
    const char *replay;
    const char *save_file;
} kit_flags;

/* Takes main's arguments, with values as `--seed 7` or `--seed=7`. On a mistake it prints a line that names
 * it to stderr, after the program's name, and returns false. */
bool kit_flags_parse(kit_flags *flags, const char *program, int count, char *const *arguments);

/* A line for each flag. */
void kit_flags_describe(FILE *file);

#endif
