/* Scores, levels and offers. An upgrade does nothing here but raise a number: each feature reads its own. */
#include "simulation/progression.h"

#include "simulation/combat.h"
#include "simulation/controls.h"
#include "simulation/flow.h"
#include "simulation/orbs.h"
#include "simulation/simulation.h"

enum {
    SCORE_PER_THREAT = 10
};

static int32_t add_saturating(int32_t sum, int32_t more)
{
    return sum + least_of(more, INT32_MAX - sum);
}

static void set_rank(Upgrades *upgrades, const Tuning *tuning, UpgradeKind kind, int32_t rank)
{
    upgrades->ranks[kind] = rank;
    upgrades->bonuses[kind] = upgrade_tuning(tuning, kind)->bonus * (float)rank;
}

KEEL_SYSTEM(reset_progress, (write, Progress, progress), (write, Upgrades, upgrades),
            (resource, Tuning, tuning))
{
    uint64_t best = best_score_yet(progress);
    *progress = (Progress){.best_score = best, .level = 1, .level_cost = tuning->levels.first_cost};
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
        set_rank(upgrades, tuning, kind, upgrade_tuning(tuning, kind)->first_rank);
}

KEEL_SYSTEM(count_gains, (event_reader, Death, deaths), (event_reader, PickedUp, pick_ups),
            (write, Progress, progress), (resource, Tuning, tuning))
{
    KEEL_EVENTS(Death, death, deaths) {
        progress->kills++;
        progress->score += (uint64_t)enemy_tuning(tuning, death->kind)->threat * SCORE_PER_THREAT;
    }
    KEEL_EVENTS(PickedUp, orb, pick_ups) {
        if (orb->kind == ORB_EXPERIENCE)
            progress->experience = add_saturating(progress->experience, orb->points);
    }
}

static Offers draw_offers(keel_random *random, const Tuning *tuning, const Upgrades *upgrades)
{
    float weights[UPGRADE_KINDS];
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++) {
        const UpgradeTuning *upgrade = upgrade_tuning(tuning, kind);
        weights[kind] = upgrades->ranks[kind] < upgrade->last_rank ? upgrade->frequency : 0;
    }

    Offers offers = {0};
    while (offers.count < MOST_OFFERS) {
        size_t kind = keel_random_weighted(random, weights, UPGRADE_KINDS);
        if (kind == UPGRADE_KINDS)
            break;
        offers.kinds[offers.count++] = (UpgradeKind)kind;
        weights[kind] = 0;
    }
    return offers;
}

/* One level in a tick, so that each gets its own choice. */
KEEL_SYSTEM(gain_level, (write, Progress, progress), (write, Offers, offers), (read, Upgrades, upgrades),
            (resource, Tuning, tuning), (random, "offers", random), (event_writer, LevelGained, levels),
            (modes, modes))
{
    if (progress->experience < progress->level_cost)
        return;
    progress->experience -= progress->level_cost;
    progress->level_cost = add_saturating(progress->level_cost, tuning->levels.cost_growth);
    progress->level++;
    keel_send(levels, LevelGained, progress->level);

    *offers = draw_offers(random, tuning, upgrades);
    if (offers->count > 0)
        keel_request_mode(modes, Phase, PHASE_CHOOSING);
}

KEEL_SYSTEM(take_offer, (read, Controls, controls), (read, Offers, offers), (write, Upgrades, upgrades),
            (resource, Tuning, tuning), (event_writer, UpgradeTaken, takings), (modes, modes))
{
    if (controls->choice < 1 || controls->choice > offers->count)
        return;
    UpgradeKind kind = offers->kinds[controls->choice - 1];
    set_rank(upgrades, tuning, kind, upgrades->ranks[kind] + 1);
    keel_send(takings, UpgradeTaken, kind, upgrades->ranks[kind]);
    keel_request_mode(modes, Phase, PHASE_PLAYING);
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Progress);
    keel_add_state(builder, Upgrades);
    keel_add_state(builder, Offers);

    keel_add_system(builder, ON_NEW_RUN, reset_progress);
    keel_add_system(builder, STAGE_SENSE, take_offer, .sets = KEEL_IN_MODE(Phase, PHASE_CHOOSING));
    keel_add_system(builder, STAGE_RESOLVE, count_gains, .after = "wound_enemies", .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, gain_level, .sets = WHILE_PLAYING);
}

const keel_module progression_module = {
    .name = "progression", .install = install, .needs = "flow, combat, orbs"};
