/* Only whole numbers and the Pads go into a tick, so both sides work out the same one. */
#include "rules.h"

enum {
    STEP_TICKS = 4,
    RELOAD_TICKS = 20,
    WHIM_TICKS = 12, /* how long a scripted player keeps to one idea */
};

KEEL_QUERY(Shots, (write, Shot, shot));

KEEL_SYSTEM(obey, (read, Pads, pads), (write, Match, match), (commands, commands))
{
    for (int32_t player = 0; player < PLAYERS; player++) {
        Fighter *fighter = &match->fighters[player];
        uint8_t buttons = pads->buttons[player];
        fighter->step_wait -= fighter->step_wait > 0;
        fighter->shot_wait -= fighter->shot_wait > 0;

        int32_t row = fighter->row + !!(buttons & BUTTON_DOWN) - !!(buttons & BUTTON_UP);
        if (!fighter->step_wait && row != fighter->row && row >= 0 && row < ARENA_ROWS) {
            fighter->row = row;
            fighter->step_wait = STEP_TICKS;
        }
        if (!fighter->shot_wait && (buttons & BUTTON_FIRE)) {
            keel_cmd_spawn(commands, KEEL_VALUE(Shot, fighter_column(player), fighter->row, player));
            fighter->shot_wait = RELOAD_TICKS;
        }
    }
}

KEEL_SYSTEM(fly, (batch, Shots, batch), (write, Match, match), (commands, commands),
            (event_writer, Hit, hits), (time, time))
{
    KEEL_ROWS(i, batch) {
        int32_t shooter = batch.shot.shooter[i];
        int32_t target = 1 - shooter;
        batch.shot.column[i] += target - shooter;
        if (batch.shot.column[i] != fighter_column(target))
            continue;
        keel_cmd_despawn(commands, batch.entities[i]);
        if (batch.shot.row[i] == match->fighters[target].row) {
            match->fighters[shooter].hits++;
            keel_send(hits, Hit, time->tick, shooter);
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_core_module);
    keel_add_input(builder, Pads);
    keel_add_state(builder, Match, .fighters = {{.row = ARENA_ROWS / 2}, {.row = ARENA_ROWS / 2}});
    keel_add_system(builder, KEEL_UPDATE, obey);
    keel_add_system(builder, KEEL_UPDATE, fly);
}

const keel_module duel_rules = {.name = "duel.rules", .install = install};

uint8_t autoplay_buttons(const keel_game *game, int32_t player)
{
    static const uint8_t whims[] = {BUTTON_UP, BUTTON_DOWN, BUTTON_FIRE, BUTTON_UP | BUTTON_FIRE,
                                    BUTTON_DOWN | BUTTON_FIRE};
    keel_random random =
        keel_random_from_seed((keel_game_tick(game) / WHIM_TICKS * PLAYERS) + (uint64_t)player);
    return whims[keel_random_below(&random, sizeof whims)];
}
