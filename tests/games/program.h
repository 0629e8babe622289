/* Running flying-sword as a user would, in an empty folder. */
#ifndef TESTS_GAMES_PROGRAM_H
#define TESTS_GAMES_PROGRAM_H

#include "kit/host.h"

#include <criterion/criterion.h>

enum {
    TEXT_CAPACITY = 4096,
    USAGE_STATUS = 2,
};

typedef struct outcome {
    int status;
    char text[TEXT_CAPACITY]; /* stderr, then stdout */
} outcome;

typedef struct summary {
    uint64_t ticks, entities, score, hash;
} summary;

/* A suite's init and fini. The folder also stands for the user's own, and there is no display. */
void enter_folder(void);
void leave_folder(void);

outcome run(const char *flags);
/* The same for a game that a test has changed, in this process. */
outcome run_game(const kit_host_desc *game, const char *flags);

/* Both check that the status is 0. */
summary summary_of(const outcome *result);
summary play(const char *flags);

void assert_outcome(outcome result, int status, const char *fragment);

void write_file(const char *path, const char *text);
long size_of_file(const char *path);

#endif
