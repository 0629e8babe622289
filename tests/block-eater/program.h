/* Running block-eater as a user would, in an empty folder. */
#ifndef TESTS_BLOCK_EATER_PROGRAM_H
#define TESTS_BLOCK_EATER_PROGRAM_H

#include <criterion/criterion.h>
#include <stdint.h>
#include <stdio.h>

enum {
    TEXT_CAPACITY = 4096
};

typedef struct outcome {
    int status;
    char text[TEXT_CAPACITY];    /* stderr and stdout */
    uint64_t ticks, score, hash; /* of the summary, if there is one */
} outcome;

/* A suite's init and fini. The folder also stands for the user's own, and there is no display. */
void enter_folder(void);
void leave_folder(void);

outcome read_outcome(FILE *output);
outcome run(const char *flags);
/* Checks that it succeeded, with a summary. */
outcome run_well(const char *flags);

#endif
