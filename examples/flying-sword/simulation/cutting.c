/* What a sword does to the enemies in its way, in any attack. Its whole path through the tick is swept, so it
 * misses none however fast it flies. */
#include "simulation/swords.h"

#include "simulation/progression.h"
#include "simulation/simulation.h"

#include <keel/modules/spatial.h>

enum {
    MOST_MET = 32 /* by one sword in one tick */
};

KEEL_QUERY(Blades, (write, Sword, sword), (without, Reserve), (write, Touching, touching),
           (optional_write, Hunting, hunting), (read, Previous, previous), (read, Position, position));

static bool was_touching(const Touching *touching, keel_entity enemy)
{
    for (size_t i = 0; i < MOST_TOUCHED; i++) {
        if (touching->enemies[i] == enemy)
            return true;
    }
    return false;
}

/* The last that it met are those that it may still be in. */
static Touching touching_after(const keel_spatial_hit *met, size_t count)
{
    Touching touching = {0};
    for (size_t i = 0; i < count && i < MOST_TOUCHED; i++)
        touching.enemies[i] = met[count - 1 - i].entity;
    return touching;
}

static Hit roll_hit(keel_random *random, const SwordTuning *swords, const Upgrades *upgrades, float might)
{
    const float rolled = keel_random_range(random, swords->least_damage, swords->most_damage);
    const bool critical = keel_random_chance(random, upgrades->bonuses[UPGRADE_INSIGHT]);
    const float damage = upgraded(rolled, upgrades, UPGRADE_EDGE) * might;
    return (Hit){.damage = critical ? damage * swords->critical_might : damage, .critical = critical};
}

/* It writes only its own rows and events, and its random numbers follow from the entity, so its batches run
 * in parallel. */
KEEL_SYSTEM(cut, (batch, Blades, batch), (spatial, spatial), (read, Arsenal, arsenal),
            (resource, Tuning, tuning), (read, Upgrades, upgrades), (entity_random, "cuts", chance),
            (event_writer, Hit, hits))
{
    const bool hunting = batch.hunting.target != NULL;
    const float attack_might = hunting ? 1 : arsenal->might;
    const float growth = tuning->metal.growth * upgrades->bonuses[UPGRADE_METAL];
    KEEL_ROWS(i, batch) {
        keel_spatial_hit met[MOST_MET];
        size_t count = 0;
        if (hunting ? batch.hunting.seconds[i] >= LEAP_SECONDS : attack_might > 0)
            count = keel_sweep(spatial, met, MOST_MET, .from = VECTOR_AT(batch.previous, i),
                               .to = VECTOR_AT(batch.position, i),
                               .radius = tuning->swords.radius * batch.sword.size[i]);

        keel_random random = count > 0 ? keel_random_for(chance, batch.entities[i]) : (keel_random){0};
        for (size_t n = 0; n < count && (!hunting || batch.hunting.cuts_left[i] > 0); n++) {
            /* A hunter that has reached its target needs another, whether or not it can cut this one. */
            if (hunting && met[n].entity == batch.hunting.target[i])
                batch.hunting.target[i] = KEEL_NULL_ENTITY;
            if (was_touching(&batch.touching[i], met[n].entity))
                continue;
            const float vigour = batch.sword.spirit[i] > 0 ? 1 : tuning->swords.drained_might;
            const Hit hit =
                roll_hit(&random, &tuning->swords, upgrades, attack_might * vigour * batch.sword.size[i]);
            keel_send(hits, Hit, met[n].entity, hit.damage, CAUSE_SWORD, batch.sword.element[i],
                      hit.critical);

            batch.sword.spirit[i] = keel_maxf(batch.sword.spirit[i] - 1, 0);
            if (batch.sword.element[i] == ELEMENT_METAL)
                batch.sword.size[i] = keel_minf(batch.sword.size[i] + growth, tuning->metal.largest);
            if (hunting) {
                batch.hunting.cuts_left[i]--;
                batch.hunting.seconds[i] = LEAP_SECONDS;
            }
        }
        batch.touching[i] = touching_after(met, count);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, STAGE_STRIKE, cut, .sets = WHILE_PLAYING);
}

const keel_module cutting_module = {
    .name = "cutting", .install = install, .needs = "swords, combat, keel.spatial"};
