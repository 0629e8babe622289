/* Two RENDER systems that print, and the terminal's raw mode. */
#include "terminal.h"

#include "rules.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#define ENTER_SCREEN "\033[?1049h\033[?25l\033[2J"
#define LEAVE_SCREEN "\033[?25h\033[?1049l"
#define HOME "\033[H"
#define END_LINE "\033[K\n"

enum {
    ARROW_UP = 'A', /* each arrow is an escape sequence, ending in its letter */
    ARROW_DOWN = 'B',
};

static struct termios usual_mode;
static bool reads_keys;
static volatile sig_atomic_t interrupted;

KEEL_SERVICE(duel_terminal);
KEEL_QUERY(SeenShots, (read, Shot, shot));

/* A predicted hit may turn out to have missed, so only confirmed ones are announced. */
KEEL_SYSTEM(announce, (confirmed_reader, Hit, hits), (service_write, duel_terminal, terminal))
{
    KEEL_EVENTS(Hit, hit, hits) {
        snprintf(terminal->news, sizeof terminal->news, "tick %u: player %d hits", (unsigned)hit->tick,
                 hit->shooter + 1);
        if (!terminal->draws)
            puts(terminal->news);
        fflush(stdout);
    }
}

KEEL_SYSTEM(draw, (query, SeenShots, shots), (read, Match, match), (time, time),
            (service, duel_terminal, terminal))
{
    if (!terminal->draws)
        return;
    char arena[ARENA_ROWS][ARENA_COLUMNS];
    memset(arena, ' ', sizeof arena);
    KEEL_BATCHES(SeenShots, batch, shots)
        KEEL_ROWS(i, batch)
            arena[batch.shot.row[i]][batch.shot.column[i]] = batch.shot.shooter[i] ? '<' : '>';
    for (int32_t player = 0; player < PLAYERS; player++)
        arena[match->fighters[player].row][fighter_column(player)] = player ? '2' : '1';

    const duel_session *session = terminal->session;
    printf(HOME "%d : %d   You are %d. W and S move, space fires, Q leaves." END_LINE,
           match->fighters[0].hits, match->fighters[1].hits, session->player + 1);
    for (int row = 0; row < ARENA_ROWS; row++)
        printf("|%.*s|" END_LINE, ARENA_COLUMNS, arena[row]);
    printf("tick %u of %u, %u predicted, %u rollbacks" END_LINE "%s" END_LINE, (unsigned)time->tick,
           (unsigned)session->length, (unsigned)time->tick - session->confirmed, (unsigned)session->rollbacks,
           terminal->news);
    fflush(stdout);
}

void terminal_add_view(keel_builder *builder, duel_terminal *terminal)
{
    keel_add_service(builder, duel_terminal, .instance = terminal);
    keel_add_system(builder, KEEL_RENDER, announce);
    keel_add_system(builder, KEEL_RENDER, draw);
}

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

void terminal_open(duel_terminal *terminal)
{
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    terminal->draws = isatty(STDOUT_FILENO);
    if (terminal->draws)
        fputs(ENTER_SCREEN, stdout);

    /* A job in the background would be stopped for touching the terminal's mode. */
    reads_keys = tcgetpgrp(STDIN_FILENO) == getpgrp() && tcgetattr(STDIN_FILENO, &usual_mode) == 0;
    if (!reads_keys)
        return;
    struct termios mode = usual_mode;
    mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    mode.c_cc[VMIN] = mode.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

void terminal_read_keys(duel_terminal *terminal)
{
    terminal->quits |= interrupted;
    for (char key = 0; reads_keys && read(STDIN_FILENO, &key, 1) == 1;) {
        if (key == 'w' || key == 'W' || key == ARROW_UP)
            terminal->buttons |= BUTTON_UP;
        if (key == 's' || key == 'S' || key == ARROW_DOWN)
            terminal->buttons |= BUTTON_DOWN;
        if (key == ' ')
            terminal->buttons |= BUTTON_FIRE;
        terminal->quits |= key == 'q' || key == 'Q';
    }
}

void terminal_close(const duel_terminal *terminal)
{
    if (reads_keys)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual_mode);
    if (terminal->draws)
        fputs(LEAVE_SCREEN, stdout);
    fflush(stdout);
}
