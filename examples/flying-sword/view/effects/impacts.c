/* What each of the simulation's events looks like. A reader in RENDER gets every event once, however many
 * ticks a frame has run. */
#include "simulation/attacks.h"
#include "simulation/boss.h"
#include "simulation/elements.h"
#include "simulation/enemies.h"
#include "simulation/orbs.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "view/effects/effects.h"

enum {
    MOST_CUTS = 3, /* that are shown, of those in a frame */
    MOST_ARCS = 4,
};

/* In pixels. */
static const float SMALL_SHAKE = 3;
static const float SHAKE = 6;
static const float GREAT_SHAKE = 11;

static const struct {
    kit_color color;
    int shards;
    float metres;
} REMAINS[ENEMY_KINDS] = {
    [ENEMY_BAT] = {ORCHID, 4, 0.09f},    [ENEMY_PUPPET] = {WOOD, 6, 0.1f}, [ENEMY_GOLEM] = {STONE, 12, 0.2f},
    [ENEMY_WRAITH] = {CURSE, 14, 0.13f}, [ENEMY_BOSS] = {GOLD, 60, 0.25f},
};

static Effect effect_of(Look look, vec3s position, kit_color color, float metres, float seconds)
{
    return (Effect){.look = look, .position = position, .color = color, .metres = metres, .seconds = seconds};
}

KEEL_SYSTEM(show_wounds, (event_reader, Wound, wounds), (service_write, Effects, effects),
            (service_write, Camera, camera), (service, Clock, clock))
{
    int cuts = 0;
    KEEL_EVENTS(Wound, wound, wounds) {
        const kit_color color = element_color(wound->element);
        if (wound->cause == CAUSE_ENEMY) {
            start_burst(effects, effect_of(LOOK_SPARK, wound->position, CINNABAR, 0.25f, 0.4f), 10, 7);
            camera_shake(camera, clock, SHAKE);
        } else if (wound->cause == CAUSE_SWORD && cuts++ < MOST_CUTS) {
            start_effect(effects,
                         effect_of(LOOK_SLASH, wound->position, color, wound->critical ? 1.2f : 0.7f, 0.16f));
            start_burst(effects, effect_of(LOOK_SPARK, wound->position, color, 0.15f, 0.3f), 3, 6);
            if (wound->element == ELEMENT_FROST)
                start_effect(effects,
                             effect_of(LOOK_WAVE, wound->position, WITH_ALPHA(ICE, 0x70), 1.3f, 0.3f));
        }
    }
}

KEEL_SYSTEM(show_deaths, (event_reader, Death, deaths), (service_write, Effects, effects),
            (service_write, Camera, camera), (service, Clock, clock))
{
    KEEL_EVENTS(Death, death, deaths) {
        const kit_color color = REMAINS[death->kind].color;
        const float metres = REMAINS[death->kind].metres;
        start_burst(effects, effect_of(LOOK_SHARD, death->position, color, metres, 0.55f),
                    REMAINS[death->kind].shards, 5);
        start_burst(effects, effect_of(LOOK_FLASH, death->position, color, 8 * metres, 0.2f), 1, 0);
        if (death->kind >= ENEMY_WRAITH) {
            start_effect(effects, effect_of(LOOK_WAVE, death->position, color, 25 * metres, 0.5f));
            start_effect(effects, effect_of(LOOK_PILLAR, death->position, color, 30 * metres, 0.5f));
            camera_shake(camera, clock, SMALL_SHAKE);
        }
    }
}

KEEL_SYSTEM(show_elements, (event_reader, Arc, arcs), (event_reader, Explosion, explosions),
            (service_write, Effects, effects))
{
    int shown = 0;
    KEEL_EVENTS(Arc, arc, arcs) {
        if (shown++ < MOST_ARCS)
            start_effect(effects, (Effect){LOOK_LIGHTNING, arc->from, VIOLET, .seconds = 0.16f,
                                           .vector = glms_vec3_sub(arc->to, arc->from)});
    }
    KEEL_EVENTS(Explosion, explosion, explosions) {
        start_effect(effects, effect_of(LOOK_BLAST, explosion->position, FLAME, explosion->radius, 0.35f));
        start_burst(effects, effect_of(LOOK_SPARK, explosion->position, EMBER, 0.17f, 0.4f), 5, 7);
    }
}

KEEL_SYSTEM(show_attacks, (event_reader, StanceTaken, takings), (event_reader, FocusReleased, releases),
            (service_write, Effects, effects), (service_write, Camera, camera), (service, Clock, clock))
{
    KEEL_EVENTS(StanceTaken, taken, takings) {
        if (taken->stance == STANCE_FORMATION || taken->stance == STANCE_FUSION)
            start_effect(effects, effect_of(LOOK_WAVE, taken->position, GOLD, 4, 0.4f));
    }
    KEEL_EVENTS(FocusReleased, release, releases) {
        start_effect(effects, effect_of(LOOK_WAVE, release->origin, JADE, 3.5f, 0.4f));
        camera_shake(camera, clock, SHAKE);
    }
}

KEEL_SYSTEM(show_threats, (event_reader, ChargeStepped, steps), (event_reader, BossArrived, arrivals),
            (event_reader, BossAttacked, attacks), (event_reader, Summoned, summonings),
            (resource, Tuning, tuning), (service_write, Effects, effects), (service_write, Camera, camera),
            (service, Clock, clock))
{
    KEEL_EVENTS(ChargeStepped, step, steps) {
        if (step->step == CHARGE_RUSHING || step->step == CHARGE_RESTING)
            start_burst(effects, effect_of(LOOK_SHARD, at_height(step->position, 0), ASH, 0.1f, 0.5f), 8, 5);
    }
    KEEL_EVENTS(Summoned, summoned, summonings)
        start_effect(effects,
                     effect_of(LOOK_PILLAR, summoned->position, WITH_ALPHA(ORCHID, 0x90), 2.2f, 0.6f));
    KEEL_EVENTS(BossAttacked, attack, attacks) {
        if (attack->attack != BOSS_SLAM)
            continue;
        start_effect(effects,
                     effect_of(LOOK_WAVE, attack->aim, EMBER, 1.2f * tuning->boss.slam_radius, 0.6f));
        start_effect(effects, effect_of(LOOK_PILLAR, attack->aim, CINNABAR, 8, 0.45f));
        start_burst(effects, effect_of(LOOK_SHARD, attack->aim, ASH, 0.18f, 0.8f), 40, 8);
        camera_shake(camera, clock, GREAT_SHAKE);
    }
    if (keel_event_count(arrivals) > 0)
        camera_shake(camera, clock, GREAT_SHAKE);
}

KEEL_SYSTEM(show_gains, (event_reader, PickedUp, pick_ups), (event_reader, LevelGained, levels),
            (read, Player, player), (service_write, Effects, effects))
{
    KEEL_EVENTS(PickedUp, orb, pick_ups) {
        const bool heals = orb->kind == ORB_HEALTH;
        start_burst(effects, effect_of(LOOK_MOTE, player->position, heals ? BLOSSOM : LEAF, 0.16f, 0.45f),
                    heals ? 14 : 1, 2.5f);
    }
    if (keel_event_count(levels) > 0) {
        start_effect(effects, effect_of(LOOK_WAVE, player->position, GOLD, 6, 0.7f));
        start_effect(effects, effect_of(LOOK_PILLAR, player->position, GOLD, 6, 0.7f));
        start_burst(effects, effect_of(LOOK_MOTE, player->position, GOLD, 0.25f, 0.9f), 24, 4);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, show_wounds, .sets = "impacts");
    keel_add_system(builder, KEEL_RENDER, show_deaths, .sets = "impacts");
    keel_add_system(builder, KEEL_RENDER, show_elements, .sets = "impacts");
    keel_add_system(builder, KEEL_RENDER, show_attacks, .sets = "impacts");
    keel_add_system(builder, KEEL_RENDER, show_threats, .sets = "impacts");
    keel_add_system(builder, KEEL_RENDER, show_gains, .sets = "impacts");
}

const keel_module impacts_module = {.name = "view.impacts", .install = install, .needs = "view.effects"};
