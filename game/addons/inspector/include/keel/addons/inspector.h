/* The inspector: a web page that looks inside the running game, edits it, and scrubs back through its
 * history. This is the library keel-inspector; docs/inspector.md has the page and its routes.
 *
 *   keel_add_module(builder, keel_inspector_module);
 *
 * keel_game_start then listens on 127.0.0.1 and prints the page's address, or fails if it cannot. Requests
 * are answered on the game's thread, after each tick and before each frame. Pausing and stepping are the time
 * module's, so they act on a host that calls keel_game_advance.
 *
 * The module adds nothing to the game's state, so hashes, saves and replays are the same without it. It has a
 * thread of its own for the network, and so takes its memory from the C library and not from the game. */
#ifndef KEEL_ADDONS_INSPECTOR_H
#define KEEL_ADDONS_INSPECTOR_H

#include <keel/game.h>

/* "keel.inspector". It adds the time module and a standby history, which keel_history_config can size. */
KEEL_API const keel_module keel_inspector_module;

/* An optional resource. */
typedef struct keel_inspector_config {
    uint16_t port;     /* 0: any that is free */
    const char *title; /* the game's name on the page. It must outlive the game */
    bool quiet;        /* do not print the address to stdout */
    bool read_only;    /* refuse edits. Time can still be paused, stepped and wound back */
    /* History and timings are kept from a request until this long after the latest, and through a pause.
     * 0: two minutes. */
    int64_t linger_ns;
} keel_inspector_config;
KEEL_OPAQUE(keel_inspector_config);

/* "http://127.0.0.1:PORT/TOKEN/", which is valid until the game stops. NULL, with no report, unless the game
 * is running and has the module. */
KEEL_API const char *keel_inspector_url(const keel_game *game);

#endif
