/* Hits are found in parallel, and taken here one by one, so two in the same tick never kill twice. */
#include "simulation/combat.h"

#include "simulation/enemies.h"
#include "simulation/player.h"
#include "simulation/simulation.h"
#include "simulation/swords.h"

/* To the nearest point, and never none. */
static int32_t points_of(float damage)
{
    return keel_float_to_int32(keel_maxf(damage + 0.5f, 1));
}

KEEL_SYSTEM(wound_enemies, (event_reader, Hit, hits), (lookup_write, Health, healths),
            (lookup, Enemy, enemies), (lookup, Empowered, empowered), (lookup, Position, positions),
            (resource, Tuning, tuning), (read, Run, run), (event_writer, Wound, wounds),
            (event_writer, Death, deaths), (commands, commands))
{
    KEEL_EVENTS(Hit, hit, hits) {
        Enemy enemy;
        Health health;
        vec3s position;
        if (!keel_read(enemies, hit->victim, Enemy, &enemy) ||
            !keel_read(healths, hit->victim, Health, &health) ||
            !find_position(positions, hit->victim, &position) || health.left == 0)
            continue;

        int32_t damage =
            points_of(hit->damage * (keel_lookup_has(empowered, hit->victim) ? tuning->aura.wounds : 1));
        bool fatal = damage >= health.left;
        keel_write(healths, hit->victim, Health, fatal ? 0 : health.left - damage, health.full, run->ticks);
        keel_send(wounds, Wound, hit->victim, damage, position, hit->cause, hit->element, hit->critical,
                  fatal);
        if (fatal) {
            keel_send(deaths, Death, hit->victim, enemy.kind, position, hit->element);
            keel_cmd_despawn(commands, hit->victim);
        }
    }
}

static bool in_grace(Health health, const Tuning *tuning, const Run *run)
{
    return health.wounded_tick && run->ticks - health.wounded_tick < (uint64_t)tuning->player.grace_ticks;
}

/* Of a tick's hits, only the worst counts. */
KEEL_SYSTEM(wound_player, (event_reader, Hit, hits), (lookup_write, Health, healths), (read, Player, player),
            (mode, Stance, stance), (resource, Tuning, tuning), (read, Run, run),
            (event_writer, Wound, wounds))
{
    float worst = 0;
    KEEL_EVENTS(Hit, hit, hits) {
        if (hit->victim == player->entity)
            worst = keel_maxf(worst, hit->damage);
    }
    Health health;
    if (worst == 0 || stance->current == STANCE_FUSION ||
        !keel_read(healths, player->entity, Health, &health) || in_grace(health, tuning, run))
        return;

    int32_t damage = points_of(worst);
    int32_t left = most_of(health.left - damage, tuning->player.unkillable ? 1 : 0);
    keel_write(healths, player->entity, Health, left, health.full, run->ticks);
    keel_send(wounds, Wound, player->entity, damage, player->position, CAUSE_ENEMY, .fatal = left == 0);
}

KEEL_SYSTEM(heal_player, (event_reader, Healing, healings), (lookup_write, Health, healths),
            (read, Player, player))
{
    KEEL_EVENTS(Healing, healing, healings) {
        Health health;
        if (keel_read(healths, player->entity, Health, &health))
            keel_write_field(healths, player->entity, Health, left,
                             health.left + least_of(healing->points, health.full - health.left));
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, STAGE_RESOLVE, wound_enemies, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, heal_player, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, wound_player, .sets = WHILE_PLAYING);
}

const keel_module combat_module = {
    .name = "combat", .install = install, .needs = "flow, player, swords, enemies"};
