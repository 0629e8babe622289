/* Going back restores the whole simulation, so a game needs no code of its own to be rewound. */
#include "kit/rewind.h"

#include "kit/notice.h"

#include <keel/modules/history.h>

typedef struct kit_rewinder {
    int64_t owed_ns;
} kit_rewinder;
KEEL_SERVICE(kit_rewinder);

bool kit_rewind(keel_game *game, int64_t elapsed_ns)
{
    kit_rewinder *rewinder = keel_service(game, kit_rewinder);
    const keel_time *time = keel_game_time(game);
    rewinder->owed_ns += elapsed_ns;
    uint64_t ticks = (uint64_t)(rewinder->owed_ns / time->step_ns);
    rewinder->owed_ns %= time->step_ns;

    /* It stops a tick short: a recording that was cut back to its starting state could not be played. */
    uint64_t earliest = keel_history_describe(game).oldest + 1;
    uint64_t available = time->tick > earliest ? time->tick - earliest : 0;
    if (ticks > available)
        ticks = available;

    kit_notify(game, 0, "Rewinding: %.1f s left", (double)(available - ticks) * time->step_seconds);
    return ticks == 0 || keel_history_seek(game, time->tick - ticks);
}

static void install(keel_builder *builder)
{
    keel_add_resource(builder, keel_history_config, .ticks = KIT_REWIND_TICKS + 1);
    keel_add_module(builder, keel_history_module);
    keel_add_service(builder, kit_rewinder, .size = sizeof(kit_rewinder));
}

const keel_module kit_rewind_module = {
    .name = "kit.rewind", .install = install, .needs = "keel.time, kit.notice"};
