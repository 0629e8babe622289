/* The command line. */
#ifndef DUEL_OPTIONS_H
#define DUEL_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_DELAY_MS = 1000
};

typedef struct duel_options {
    const char *join; /* NULL: be the host */
    const char *bind; /* NULL: the default */
    uint32_t port;
    uint32_t ticks;
    uint32_t delay_ms;
    uint32_t loss_percent;
    uint32_t timeout_seconds;
    bool autoplay;
    bool help;
} duel_options;

/* False, after saying why, for a bad command line. */
bool options_parse(duel_options *options, int count, char **arguments);
void options_print_help(void);

/* Prints a line to stderr, after the program's name. Returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
