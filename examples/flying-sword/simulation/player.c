/* Spawning the player, walking, getting its strength back, and losing. */
#include "simulation/player.h"

#include "simulation/controls.h"
#include "simulation/progression.h"
#include "simulation/simulation.h"
#include "simulation/swords.h"

KEEL_QUERY(Living, (with, Cultivator), (write, Health, health));

KEEL_SYSTEM(define_player, (game, game), (resource, Tuning, tuning))
{
    keel_define_prefab(game, "cultivator", KEEL_DEFAULT(Cultivator), MOVABLE, ENDS_WITH_RUN,
                       KEEL_VALUE(Health, .left = tuning->player.health, .full = tuning->player.health));
}

KEEL_SYSTEM(spawn_player, (write, Player, player), (resource, Tuning, tuning), (commands, commands))
{
    const vec3s start = {{0, tuning->player.height, 0}};
    *player = (Player){
        .entity = keel_cmd_instantiate(commands, "cultivator", PLACED_AT(start)),
        .position = start,
        .facing = {{1, 0, 0}},
        .mana = tuning->player.mana,
        .stamina = tuning->player.stamina,
    };
}

KEEL_SYSTEM(locate_player, (write, Player, player), (lookup, Position, positions))
{
    find_position(positions, player->entity, &player->position);
}

KEEL_SYSTEM(walk, (write, Player, player), (lookup_write, Velocity, velocities), (read, Controls, controls),
            (resource, Tuning, tuning), (read, Upgrades, upgrades), (time, time))
{
    const float speed = upgraded(tuning->player.speed, upgrades, UPGRADE_STRIDE);
    const vec3s push = at_most(at_height(controls->move, 0), 1);
    if (controls->walk_to_cursor) {
        player->destination = at_height(controls->cursor, 0);
        player->has_destination = true;
    }
    if (glms_vec3_norm2(push) > 0)
        player->has_destination = false;

    vec3s velocity = glms_vec3_scale(push, speed);
    if (player->has_destination) {
        const vec3s feet = at_height(player->position, 0);
        velocity = velocity_to(feet, player->destination, speed, time->step_seconds);
        player->has_destination = glms_vec3_distance(feet, player->destination) > speed * time->step_seconds;
    }
    player->facing = direction_or(velocity, player->facing);
    keel_write(velocities, player->entity, Velocity, velocity.x, 0, velocity.z);
}

/* Neither comes back while an attack is draining it. */
KEEL_SYSTEM(recover, (write, Player, player), (mode, Stance, stance), (resource, Tuning, tuning),
            (read, Upgrades, upgrades), (time, time))
{
    const PlayerTuning *body = &tuning->player;
    const float mana = upgraded(body->mana_recovery, upgrades, UPGRADE_MANA) * time->step_seconds;
    const float stamina = upgraded(body->stamina_recovery, upgrades, UPGRADE_STAMINA) * time->step_seconds;
    if (stance->current != STANCE_FORMATION)
        player->mana = keel_minf(player->mana + mana, body->mana);
    if (stance->current != STANCE_FUSION)
        player->stamina = keel_minf(player->stamina + stamina, body->stamina);
}

KEEL_SYSTEM(grow_vitality, (batch, Living, batch), (resource, Tuning, tuning), (read, Upgrades, upgrades))
{
    const int32_t full =
        keel_float_to_int32((float)tuning->player.health + upgrades->bonuses[UPGRADE_VITALITY]);
    KEEL_ROWS(i, batch) {
        batch.health.left[i] += full - batch.health.full[i];
        batch.health.full[i] = full;
    }
}

/* Health is whole points, so one comes in each tick that takes the running total past another. */
KEEL_SYSTEM(renew_health, (read, Upgrades, upgrades), (read, Run, run), (time, time),
            (event_writer, Healing, healings))
{
    const float each_tick = upgrades->bonuses[UPGRADE_RENEWAL] * time->step_seconds;
    const float points = floorf(each_tick * (float)run->ticks) - floorf(each_tick * (float)(run->ticks - 1));
    if (points > 0)
        keel_send(healings, Healing, keel_float_to_int32(points));
}

KEEL_SYSTEM(lose_run, (event_reader, Wound, wounds), (read, Player, player), (modes, modes))
{
    KEEL_EVENTS(Wound, wound, wounds) {
        if (wound->fatal && wound->victim == player->entity)
            keel_request_mode(modes, Phase, PHASE_DEFEAT);
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Player);
    keel_add_system(builder, KEEL_STARTUP, define_player);
    keel_add_system(builder, ON_NEW_RUN, spawn_player);
    keel_add_system(builder, STAGE_SENSE, locate_player);
    keel_add_system(builder, STAGE_SENSE, recover, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, grow_vitality, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, renew_health, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, walk,
                    .sets = WHILE_PLAYING ", " KEEL_NOT_IN_MODE(Stance, STANCE_FUSION));

    /* The last request for a mode wins, and a defeat outranks a level. */
    keel_add_system(builder, STAGE_RESOLVE, lose_run, .after = "wound_player, gain_level",
                    .sets = WHILE_PLAYING);
}

const keel_module player_module = {
    .name = "player", .install = install, .needs = "flow, motion, combat, progression"};
