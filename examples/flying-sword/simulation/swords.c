/* Forging swords as the player earns them, keeping time in a stance, and resting the drained. */
#include "simulation/swords.h"

#include "simulation/player.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"

enum {
    MOST_SWAPS = 8, /* in a tick */
    RESERVES_PER_ARC = 9,
};

/* The reserves stand upright, in arcs over the player's back. */
static const float ARC_BEHIND = 0.6f;
static const float ARC_RADIUS = 0.8f;
static const float ARC_SPACING = 0.25f;
static const float ARC_STEP = 0.3f; /* radians from one to the next */
static const float RESERVE_SPEED = 30;

KEEL_QUERY(Resting, (with, Reserve), (write, Sword, sword), (read, Position, position),
           (write, Velocity, velocity));
KEEL_QUERY(Reserves, (with, Reserve), (read, Sword, sword));
KEEL_QUERY(Relievable, (without, Reserve), (without, Hunting), (read, Sword, sword),
           (read, Position, position));

KEEL_SYSTEM(define_swords, (game, game))
{
    keel_define_prefab(game, "sword", KEEL_VALUE(Sword, .heading = UPWARDS, .size = 1),
                       KEEL_DEFAULT(Touching), MOVABLE);
    keel_define_variant(game, "reserve", "sword", KEEL_DEFAULT(Reserve));
}

KEEL_SYSTEM(reset_arsenal, (write, Arsenal, arsenal))
{
    *arsenal = (Arsenal){0};
}

/* As the player's child, it needs nothing more to end with the run. */
static void forge(keel_commands *commands, const char *prefab, const Player *player, int32_t slot,
                  float spirit)
{
    keel_entity sword =
        keel_cmd_instantiate(commands, prefab, PLACED_AT(player->position),
                             KEEL_WITH_FIELD(Sword, slot, slot), KEEL_WITH_FIELD(Sword, spirit, spirit));
    keel_cmd_set_parent(commands, sword, player->entity);
}

KEEL_SYSTEM(forge_swords, (write, Arsenal, arsenal), (read, Progress, progress), (read, Upgrades, upgrades),
            (read, Player, player), (resource, Tuning, tuning), (commands, commands))
{
    const SwordTuning *swords = &tuning->swords;
    const float earned = (float)swords->at_first + (float)swords->each_level * (float)(progress->level - 1) +
                         upgrades->bonuses[UPGRADE_SWORDS];
    const int32_t fighting = least_of(keel_float_to_int32(earned), swords->at_most);
    const int32_t reserves = keel_float_to_int32(ceilf((float)fighting * swords->reserve_share));

    arsenal->full_spirit = upgraded(swords->spirit, upgrades, UPGRADE_SPIRIT);
    for (; arsenal->swords < fighting; arsenal->swords++)
        forge(commands, "sword", player, arsenal->swords, arsenal->full_spirit);
    for (; arsenal->reserves < reserves; arsenal->reserves++)
        forge(commands, "reserve", player, arsenal->reserves, arsenal->full_spirit);
}

/* The attack's own enter system comes after this, and may give the swords some might. */
KEEL_SYSTEM(take_stance, (write, Arsenal, arsenal), (mode, Stance, stance), (read, Player, player),
            (event_writer, StanceTaken, takings))
{
    arsenal->seconds = 0;
    arsenal->might = 0;
    keel_send(takings, StanceTaken, (Stance)stance->current, player->position);
}

KEEL_SYSTEM(time_stance, (write, Arsenal, arsenal), (time, time))
{
    arsenal->seconds += time->step_seconds;
}

KEEL_SYSTEM(rest_reserves, (batch, Resting, batch), (read, Arsenal, arsenal), (read, Player, player),
            (resource, Tuning, tuning), (time, time))
{
    const float step = time->step_seconds;
    const vec3s back = add_scaled(player->position, player->facing, -ARC_BEHIND);
    KEEL_ROWS(i, batch) {
        const int32_t arc = batch.sword.slot[i] / RESERVES_PER_ARC;
        const float angle = ARC_STEP * from_the_middle(batch.sword.slot[i] % RESERVES_PER_ARC);
        const vec3s outwards = add_scaled(glms_vec3_scale(UPWARDS, keel_cosf(angle)),
                                          sideways(player->facing), keel_sinf(angle));
        const vec3s place = add_scaled(back, outwards, ARC_RADIUS + ARC_SPACING * (float)arc);

        SET_VECTOR_AT(batch.velocity, i,
                      velocity_to(VECTOR_AT(batch.position, i), place, RESERVE_SPEED, step));
        batch.sword.heading[i] = outwards;
        batch.sword.spirit[i] =
            keel_minf(batch.sword.spirit[i] + tuning->swords.spirit_recovery * step, arsenal->full_spirit);
    }
}

typedef struct Relief {
    keel_entity sword;
    int32_t slot;
} Relief;

static size_t find_rested(keel_query *reserves, float full_spirit, Relief rested[MOST_SWAPS])
{
    size_t count = 0;
    KEEL_BATCHES(Reserves, batch, reserves) {
        KEEL_ROWS(i, batch) {
            if (count < MOST_SWAPS && batch.sword.spirit[i] >= full_spirit)
                rested[count++] = (Relief){batch.entities[i], batch.sword.slot[i]};
        }
    }
    return count;
}

KEEL_SYSTEM(swap_drained, (query, Relievable, fighting), (query, Reserves, reserves),
            (read, Arsenal, arsenal), (event_writer, SwordsSwapped, swaps), (commands, commands))
{
    Relief rested[MOST_SWAPS];
    size_t left = find_rested(reserves, arsenal->full_spirit, rested);
    KEEL_BATCHES(Relievable, batch, fighting) {
        KEEL_ROWS(i, batch) {
            if (left == 0 || batch.sword.spirit[i] > 0)
                continue;
            const Relief relief = rested[--left];
            const keel_entity drained = batch.entities[i];
            keel_cmd_remove(commands, relief.sword, Reserve);
            keel_cmd_set_field(commands, relief.sword, Sword, slot, batch.sword.slot[i]);

            /* It may have been launched in this very tick. Its commands merge, and the last word wins. */
            keel_cmd_remove(commands, drained, Hunting);
            keel_cmd_remove(commands, drained, Returning);
            keel_cmd_add(commands, drained, Reserve);
            keel_cmd_set_field(commands, drained, Sword, slot, relief.slot);
            keel_send(swaps, SwordsSwapped, drained, relief.sword, VECTOR_AT(batch.position, i));
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_mode(builder, Stance, STANCE_SCATTER, .within = KEEL_IN_MODE(Screen, SCREEN_RUN));
    keel_add_state(builder, Arsenal);

    keel_add_system(builder, KEEL_STARTUP, define_swords);
    keel_add_system(builder, ON_NEW_RUN, reset_arsenal);
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_SCATTER), take_stance, .name = "take_scatter");
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_FOCUS), take_stance, .name = "take_focus");
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_FORMATION), take_stance, .name = "take_formation");
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_FUSION), take_stance, .name = "take_fusion");
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_RECALL), take_stance, .name = "take_recall");

    keel_add_system(builder, STAGE_SENSE, forge_swords, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, time_stance, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, rest_reserves, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, swap_drained,
                    .sets = WHILE_PLAYING ", " KEEL_NOT_IN_MODE(Stance, STANCE_FOCUS));
}

const keel_module swords_module = {
    .name = "swords", .install = install, .needs = "flow, motion, player, progression"};
