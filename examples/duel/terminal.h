/* The keys and the screen. Where the output is not a terminal, it gets a line for each hit instead. */
#ifndef DUEL_TERMINAL_H
#define DUEL_TERMINAL_H

#include "rollback.h"

typedef struct duel_terminal {
    const duel_session *session;
    bool draws;
    char news[64];   /* the latest hit that is certain */
    uint8_t buttons; /* pressed since a tick last took them */
    bool quits;
} duel_terminal;

/* The terminal must outlive the game. */
void terminal_add_view(keel_builder *builder, duel_terminal *terminal);

void terminal_open(duel_terminal *terminal);
void terminal_read_keys(duel_terminal *terminal);
void terminal_close(const duel_terminal *terminal);

#endif
