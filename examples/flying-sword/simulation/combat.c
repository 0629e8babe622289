/* Hits are found in parallel, and taken here one by one, so two in the same tick never kill twice. */
#include "simulation/combat.h"

#include "simulation/motion.h"
#include "simulation/player.h"
#include "simulation/simulation.h"
#include "simulation/tuning.h"

static bool in_grace(Health health, const Tuning *tuning, uint64_t tick)
{
    return health.wounded_tick && tick - health.wounded_tick < (uint64_t)tuning->player.grace_ticks;
}

KEEL_SYSTEM(take_hits, (event_reader, Hit, hits), (lookup_write, Health, healths),
            (lookup, Position, positions), (read, Player, player), (resource, Tuning, tuning), (time, time),
            (event_writer, Wound, wounds), (event_writer, Death, deaths), (commands, commands))
{
    KEEL_EVENTS(Hit, hit, hits) {
        Health health;
        Position at;
        if (!keel_read(healths, hit->victim, Health, &health) ||
            !keel_read(positions, hit->victim, Position, &at))
            continue;
        bool is_player = hit->victim == player->entity;
        if (health.left == 0 || (is_player && in_grace(health, tuning, time->tick)))
            continue;

        vec3s position = {{at.x, at.y, at.z}};
        int32_t left = health.left > hit->damage ? health.left - hit->damage : 0;
        keel_write(healths, hit->victim, Health, left, time->tick);
        keel_send(wounds, Wound, hit->victim, hit->damage, position);
        if (left > 0)
            continue;

        keel_send(deaths, Death, hit->victim, position);
        if (!is_player)
            keel_cmd_despawn(commands, hit->victim);
    }
}

static void install(keel_builder *builder)
{
    keel_add_component(builder, Health);
    keel_add_system(builder, STAGE_RESOLVE, take_hits);
}

const keel_module combat_module = {"combat", install, "player"};
