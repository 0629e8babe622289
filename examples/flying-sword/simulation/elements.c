/* Elements answer the wounds that swords make. The hits that they send in turn are taken in the next tick.
 * Metal changes the sword itself, and so its growth is in cutting.c. */
#include "simulation/elements.h"

#include "simulation/progression.h"
#include "simulation/simulation.h"
#include "simulation/swords.h"

#include <keel/modules/reaction.h>
#include <keel/modules/spatial.h>

enum {
    ELEMENTS = 4,
    LONGEST_CHAIN = 16, /* enemies, with the one that was cut */
};

static const float SHRINKING = 0.5f; /* of a sword's size, in a second */

KEEL_QUERY(Swords, (write, Sword, sword), (optional_read, Reserve, reserve));
KEEL_QUERY(Burning, (write, Marked, marked));
KEEL_QUERY(Thawing, (write, Chilled, chilled));

KEEL_SYSTEM(imbue_swords, (batch, Swords, batch), (read, Upgrades, upgrades), (time, time))
{
    KEEL_ROWS(i, batch) {
        /* Both enums list the four in the same order. */
        const uint32_t which = (uint32_t)batch.sword.slot[i] % ELEMENTS;
        const bool imbued = !batch.reserve && upgrades->ranks[UPGRADE_LIGHTNING + which] > 0;
        batch.sword.element[i] = imbued ? (Element)(ELEMENT_LIGHTNING + which) : ELEMENT_NONE;
        batch.sword.size[i] = keel_maxf(batch.sword.size[i] - SHRINKING * time->step_seconds, 1);
    }
}

static bool is_cut_by(const Wound *wound, Element element)
{
    return wound->cause == CAUSE_SWORD && wound->element == element;
}

/* ---- Lightning ---- */

/* Adds the nearest enemy that is not in the chain yet. False if there is none in range of its end. */
static bool extend_chain(const keel_spatial *spatial, keel_spatial_hit *chain, size_t length, float range)
{
    keel_spatial_hit near[LONGEST_CHAIN];
    size_t count = keel_nearest(spatial, near, length + 1, .point = chain[length - 1].centre, .range = range);
    for (size_t candidate = 0; candidate < count; candidate++) {
        size_t link = 0;
        while (link < length && chain[link].entity != near[candidate].entity)
            link++;
        if (link == length) {
            chain[length] = near[candidate];
            return true;
        }
    }
    return false;
}

KEEL_SYSTEM(chain_lightning, (event_reader, Wound, wounds), (spatial, spatial), (resource, Tuning, tuning),
            (read, Upgrades, upgrades), (event_writer, Hit, hits), (event_writer, Arc, arcs))
{
    const LightningTuning *lightning = &tuning->lightning;
    const size_t jumps =
        (size_t)least_of(lightning->jumps + upgrades->ranks[UPGRADE_LIGHTNING], LONGEST_CHAIN - 1);
    const float damage = lightning->damage * upgrades->bonuses[UPGRADE_LIGHTNING];
    KEEL_EVENTS(Wound, wound, wounds) {
        if (!is_cut_by(wound, ELEMENT_LIGHTNING))
            continue;
        keel_spatial_hit chain[LONGEST_CHAIN] = {{.entity = wound->victim, .centre = wound->position}};
        for (size_t end = 1; end <= jumps && extend_chain(spatial, chain, end, lightning->range); end++) {
            keel_send(arcs, Arc, chain[end - 1].centre, chain[end].centre);
            keel_send(hits, Hit, chain[end].entity, damage, CAUSE_ELEMENT, ELEMENT_LIGHTNING, false);
        }
    }
}

/* ---- Fire ---- */

typedef struct Blast {
    keel_event_writer *hits;
    keel_event_writer *explosions;
    float radius;
    float damage;
} Blast;

static Blast blast_of(const Tuning *tuning, const Upgrades *upgrades, keel_event_writer *hits,
                      keel_event_writer *explosions)
{
    return (Blast){hits, explosions, tuning->fire.radius,
                   tuning->fire.damage * upgrades->bonuses[UPGRADE_FIRE]};
}

static bool scorch(const keel_spatial_hit *enemy, void *context)
{
    const Blast *blast = context;
    return keel_send(blast->hits, Hit, enemy->entity, blast->damage, CAUSE_ELEMENT, ELEMENT_FIRE, false);
}

static void explode(const keel_spatial *spatial, Blast blast, vec3s position)
{
    keel_send(blast.explosions, Explosion, position, blast.radius);
    keel_spatial_visit(spatial, &(keel_overlap_desc){.centre = position, .radius = blast.radius}, scorch,
                       &blast);
}

/* An enemy that the cut has killed will never bear the mark, so it explodes at once. */
KEEL_SYSTEM(mark_with_fire, (event_reader, Wound, wounds), (lookup, Marked, marks), (spatial, spatial),
            (resource, Tuning, tuning), (read, Upgrades, upgrades), (event_writer, Hit, hits),
            (event_writer, Explosion, explosions), (commands, commands))
{
    KEEL_EVENTS(Wound, wound, wounds) {
        if (!is_cut_by(wound, ELEMENT_FIRE) || keel_lookup_has(marks, wound->victim))
            continue;
        if (wound->fatal)
            explode(spatial, blast_of(tuning, upgrades, hits, explosions), wound->position);
        else
            keel_cmd_set(commands, wound->victim, Marked, tuning->fire.fuse_seconds);
    }
}

KEEL_SYSTEM(burn_fuses, (batch, Burning, batch), (time, time), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        batch.marked.seconds[i] -= time->step_seconds;
        if (batch.marked.seconds[i] <= 0)
            keel_cmd_remove(commands, batch.entities[i], Marked);
    }
}

/* An observer, so that nothing that kills an enemy need know of marks. */
KEEL_SYSTEM(set_off_mark, (notice, notice), (lookup, Position, positions), (spatial, spatial),
            (resource, Tuning, tuning), (read, Upgrades, upgrades), (event_writer, Hit, hits),
            (event_writer, Explosion, explosions))
{
    vec3s position;
    if (find_position(positions, notice->entity, &position))
        explode(spatial, blast_of(tuning, upgrades, hits, explosions), position);
}

/* ---- Frost, whose slowing is in enemies.c ---- */

typedef struct Chill {
    keel_commands *commands;
    float seconds;
} Chill;

static bool chill(const keel_spatial_hit *enemy, void *context)
{
    const Chill *frost = context;
    return keel_cmd_set(frost->commands, enemy->entity, Chilled, frost->seconds);
}

KEEL_SYSTEM(spread_frost, (event_reader, Wound, wounds), (spatial, spatial), (resource, Tuning, tuning),
            (commands, commands))
{
    Chill frost = {commands, tuning->frost.seconds};
    KEEL_EVENTS(Wound, wound, wounds) {
        if (is_cut_by(wound, ELEMENT_FROST))
            keel_spatial_visit(
                spatial, &(keel_overlap_desc){.centre = wound->position, .radius = tuning->frost.radius},
                chill, &frost);
    }
}

KEEL_SYSTEM(thaw, (batch, Thawing, batch), (time, time), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        batch.chilled.seconds[i] -= time->step_seconds;
        if (batch.chilled.seconds[i] <= 0)
            keel_cmd_remove(commands, batch.entities[i], Chilled);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, STAGE_SENSE, imbue_swords, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, burn_fuses, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_SENSE, thaw, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, chain_lightning, .after = "wound_enemies", .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, mark_with_fire, .after = "wound_enemies", .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, spread_frost, .after = "wound_enemies", .sets = WHILE_PLAYING);
    keel_add_observer(builder, set_off_mark, KEEL_TYPE(Marked), KEEL_NOTICE_REMOVING,
                      {.sets = WHILE_PLAYING});
}

const keel_module elements_module = {
    .name = "elements", .install = install, .needs = "swords, combat, progression, keel.spatial"};
