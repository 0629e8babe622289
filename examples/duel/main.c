/* duel: a game for two processes, with rollback. Read rules.c for the game and rollback.c for the netcode.
 *
 *   duel --delay 100 --loss 10
 *   duel --delay 100 --loss 10 --join 127.0.0.1 --autoplay
 *
 * It exits with 2 for a bad command line, and with 1 if the match could not be played to an agreed end. */
#include "rules.h"
#include "terminal.h"

#include <keel/modules/history.h>

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FRAME_MS = 16,
    SECOND_MS = 1000,
    BAD_COMMAND_LINE = 2,
};

typedef struct duel {
    duel_options options;
    duel_link link;
    duel_session session;
    duel_terminal terminal;
    uint32_t heard_ms; /* when the latest packet came */
} duel;

static keel_game *start_game(duel_terminal *terminal)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, duel_rules);
    keel_add_module(builder, keel_history_module);
    keel_add_resource(builder, keel_history_config, .ticks = MAX_PREDICTED, .predicts = true);
    terminal_add_view(builder, terminal);

    keel_game *game = keel_builder_finish(builder);
    if (game && keel_game_start(game))
        return game;
    keel_game_destroy(game);
    return NULL;
}

static bool before_tick(keel_game *game, void *context)
{
    duel *duel = context;
    uint8_t buttons =
        duel->options.autoplay ? autoplay_buttons(game, duel->session.player) : duel->terminal.buttons;
    duel->terminal.buttons = 0;
    return session_prepare_tick(&duel->session, buttons);
}

/* Takes packets until the frame that began then is over, and then those that are already waiting. */
static void listen_for_a_frame(duel *duel, uint32_t began_ms)
{
    for (bool more = true; more && duel->link.peer;) {
        bool has_time = enet_time_get() - began_ms < FRAME_MS;
        duel_packet packet;
        bool heard = link_receive(&duel->link, &packet, has_time);
        if (heard) {
            session_read(&duel->session, &packet);
            duel->heard_ms = enet_time_get();
        }
        more = has_time || heard;
    }
}

/* Returns why the match ended early, or NULL. */
static const char *play(duel *duel)
{
    duel_session *session = &duel->session;
    const keel_advance_desc advance = {before_tick, duel};
    duel->heard_ms = enet_time_get();
    for (uint32_t frame_ms = enet_time_get();;) {
        listen_for_a_frame(duel, frame_ms);
        terminal_read_keys(&duel->terminal);
        session_settle(session);

        uint32_t elapsed_ms = enet_time_get() - frame_ms;
        frame_ms += elapsed_ms;
        if (!keel_game_advance(session->game, elapsed_ms * KEEL_MILLISECOND, &advance))
            return "the game cannot go on";
        duel_packet packet = session_write(session);
        link_send(&duel->link, &packet);

        if (session->problem[0])
            return session->problem;
        if (session->agreed == session->length)
            return NULL;
        if (duel->terminal.quits)
            return "you left the match";
        if (!duel->link.peer)
            return "the other player left";
        if (enet_time_get() - duel->heard_ms > duel->options.timeout_seconds * SECOND_MS)
            return "the other player has gone silent for longer than --timeout";
    }
}

static void print_result(const duel_session *session)
{
    const Fighter *fighters = keel_state(session->game, Match)->fighters;
    printf("player %d rolled back %" PRIu32 " times, over %" PRIu32 " ticks\n", session->player + 1,
           session->rollbacks, session->resimulated);
    printf("score %d : %d, confirmed tick %" PRIu32 ", hash %016" PRIx64 "\n", fighters[0].hits,
           fighters[1].hits, session->confirmed, session->hashes[session->confirmed % RING]);
}

static bool meet_and_play(duel *duel)
{
    if (!link_open(&duel->link, &duel->options)) {
        link_close(&duel->link, NULL);
        return false;
    }
    terminal_open(&duel->terminal);
    const char *problem = play(duel);
    terminal_close(&duel->terminal);

    /* With this the other side can finish too, or see the same problem. */
    duel_packet last = session_write(&duel->session);
    link_close(&duel->link, &last);
    if (problem)
        return complain("%s", problem);
    print_result(&duel->session);
    return true;
}

int main(int count, char **arguments)
{
    static duel duel;
    if (!options_parse(&duel.options, count, arguments))
        return BAD_COMMAND_LINE;
    if (duel.options.help) {
        options_print_help();
        return 0;
    }
    if (!duel.options.autoplay && !isatty(STDIN_FILENO)) {
        complain("playing needs a terminal; give --autoplay to let a script play");
        return BAD_COMMAND_LINE;
    }

    duel.terminal.session = &duel.session;
    duel.session.player = duel.options.join != NULL;
    duel.session.length = duel.options.ticks;
    duel.session.game = start_game(&duel.terminal);
    bool played = duel.session.game && meet_and_play(&duel);
    keel_game_destroy(duel.session.game);
    return played ? 0 : 1;
}
