/* The command line that the sample games share, and flags of a game's own. */
#ifndef KIT_FLAGS_H
#define KIT_FLAGS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    KIT_MOST_OWN_FLAGS = 16
};

typedef enum kit_flag_kind {
    KIT_FLAG_SWITCH,
    KIT_FLAG_NUMBER,
    KIT_FLAG_FILE,
} kit_flag_kind;

typedef struct kit_flag {
    const char *name; /* "--stress" */
    kit_flag_kind kind;
    const char *help;
    uint64_t lowest, highest; /* of a number. A highest of 0: no limit */
} kit_flag;

typedef struct kit_flag_value {
    bool given;
    uint64_t number;
    const char *file; /* it points into the arguments, or is NULL */
} kit_flag_value;

typedef struct kit_flags {
    bool headless;
    bool autoplay;
    bool sync_test;
    bool help;
    bool inspect;
    uint16_t inspect_port; /* 0: any that is free */
    uint64_t ticks;        /* 0: no limit */
    uint64_t seed;
    uint64_t threads; /* 0: one per processor */

    /* These point into the arguments, or are NULL. No two name the same file. */
    const char *screenshot;
    const char *record;
    const char *replay;
    const char *save_file;

    kit_flag_value own[KIT_MOST_OWN_FLAGS]; /* in the order of the game's list */
} kit_flags;

/* Takes main's arguments, with values as `--seed 7` or `--seed=7`. On a mistake it prints a line that names
 * it to stderr, after the program's name, and returns false. `own` ends with a flag that has no name, or is
 * NULL. */
bool kit_flags_parse(kit_flags *flags, const char *program, const kit_flag *own, int count,
                     char *const *arguments);

/* A line for each flag. */
void kit_flags_describe(FILE *file, const kit_flag *own);

#endif
