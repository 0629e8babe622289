/* The autopilot adds up urges: away from danger, the nearest most of all, and towards orbs. It remembers
 * nothing, so it can take over at any tick. */
#include "simulation/autoplay.h"

#include "simulation/attacks.h"
#include "simulation/boss.h"
#include "simulation/controls.h"
#include "simulation/enemies.h"
#include "simulation/orbs.h"
#include "simulation/player.h"
#include "simulation/progression.h"

enum {
    ENDING_TICKS = 240, /* for which it may look at a victory or a defeat */
    HABIT_SECONDS = 20, /* for which it saves its mana for one attack, before it favours the other */
    MOBBED = 3,         /* enemies that are close, which it dashes out of */
    CROWDED = 6,        /* enemies that are near, which are worth a formation */
};

/* Each urge is given for a distance of one metre. */
static const float FEAR = 6;
static const float BOLT_FEAR = 3;
static const float GREED = 1.2f;
static const float DODGE = 4;
static const float CLOSEST = 0.3f; /* that anything is taken to be */
static const float CLOSE = 1.6f;
static const float NEAR = 7;
static const float WIDE_BERTH = 1.2f; /* beyond the edge of a charge or a slam */

/* From the most wanted. */
static const UpgradeKind TASTE[UPGRADE_KINDS] = {
    UPGRADE_FIRE,     UPGRADE_LIGHTNING, UPGRADE_EDGE,    UPGRADE_SWORDS,  UPGRADE_METAL,     UPGRADE_RENEWAL,
    UPGRADE_VITALITY, UPGRADE_FROST,     UPGRADE_HASTE,   UPGRADE_INSIGHT, UPGRADE_LODESTONE, UPGRADE_MANA,
    UPGRADE_STRIDE,   UPGRADE_SPIRIT,    UPGRADE_STAMINA, UPGRADE_REACH};

KEEL_QUERY(Threats, (with, Enemy), (read, keel_collider, body), (read, Position, position),
           (optional_read, Charge, charge), (optional_read, Boss, boss));
KEEL_QUERY(Bolts, (with, Bolt), (read, Position, position));
KEEL_QUERY(Orbs, (with, Orb), (read, Position, position));
KEEL_QUERY(Swords, (read, Sword, sword), (without, Reserve));

typedef struct Autopilot {
    keel_query *threats, *bolts, *orbs, *swords;
    const Player *player;
    const Tuning *tuning;
} Autopilot;
KEEL_SERVICE(Autopilot);

KEEL_SERVICE_INIT(init_autopilot, Autopilot, pilot, (query, Threats, threats), (query, Bolts, bolts),
                  (query, Orbs, orbs), (query, Swords, swords), (read, Player, player),
                  (resource, Tuning, tuning))
{
    *pilot = (Autopilot){threats, bolts, orbs, swords, player, tuning};
    return true;
}

typedef struct Survey {
    vec3s urge;
    int32_t close, near;
    vec3s prey; /* the nearest elite or, with none, the nearest enemy */
    bool has_prey;
} Survey;

/* It falls with the cube of the gap between the player and a body of that radius. */
static vec3s flee(vec3s away, float radius, float fear)
{
    const float distance = glms_vec3_norm(away) + TINY;
    const float gap = keel_maxf(distance - radius, CLOSEST);
    return glms_vec3_scale(away, fear / (distance * gap * gap * gap));
}

static vec3s dodge_charge(const Tuning *tuning, const Charge *charge, vec3s away)
{
    const bool coming = charge->step == CHARGE_WINDING_UP || charge->step == CHARGE_RUSHING;
    const float aside = glms_vec3_dot(away, sideways(charge->direction));
    if (!coming || glms_vec3_dot(away, charge->direction) < 0 ||
        fabsf(aside) > tuning->enemies.golem.radius + WIDE_BERTH)
        return glms_vec3_zero();
    return glms_vec3_scale(sideways(charge->direction), aside < 0 ? -DODGE : DODGE);
}

static vec3s dodge_slam(const Autopilot *pilot, vec3s aim)
{
    const vec3s away = ground_offset(aim, pilot->player->position);
    if (glms_vec3_norm(away) > pilot->tuning->boss.slam_radius + WIDE_BERTH)
        return glms_vec3_zero();
    return glms_vec3_scale(direction_or(away, pilot->player->facing), DODGE);
}

static Survey survey_enemies(const Autopilot *pilot)
{
    Survey survey = {0};
    float least = INFINITY;
    KEEL_BATCHES(Threats, batch, pilot->threats) {
        KEEL_ROWS(i, batch) {
            const vec3s position = VECTOR_AT(batch.position, i);
            const vec3s away = ground_offset(position, pilot->player->position);
            const float gap = glms_vec3_norm(away) - batch.body.radius[i];
            if (batch.boss.aim && batch.boss.winding_up[i] && batch.boss.attack[i] == BOSS_SLAM)
                survey.urge = glms_vec3_add(survey.urge, dodge_slam(pilot, batch.boss.aim[i]));
            if (gap > pilot->tuning->focus.range / 2)
                continue;

            survey.urge = glms_vec3_add(survey.urge, flee(away, batch.body.radius[i], FEAR));
            if (batch.charge)
                survey.urge = glms_vec3_add(survey.urge, dodge_charge(pilot->tuning, &batch.charge[i], away));
            survey.close += gap < CLOSE;
            survey.near += gap < NEAR;

            const float rank = batch.body.layers[i] == ELITE_ENEMIES ? gap - pilot->tuning->focus.range : gap;
            if (rank < least) {
                least = rank;
                survey.prey = position;
                survey.has_prey = true;
            }
        }
    }
    return survey;
}

static vec3s flee_bolts(const Autopilot *pilot)
{
    vec3s urge = glms_vec3_zero();
    KEEL_BATCHES(Bolts, batch, pilot->bolts) {
        KEEL_ROWS(i, batch) {
            const vec3s away = ground_offset(VECTOR_AT(batch.position, i), pilot->player->position);
            urge = glms_vec3_add(urge, flee(away, pilot->tuning->boss.bolt_radius, BOLT_FEAR));
        }
    }
    return urge;
}

static vec3s seek_orbs(const Autopilot *pilot)
{
    vec3s pull = glms_vec3_zero();
    KEEL_BATCHES(Orbs, batch, pilot->orbs) {
        KEEL_ROWS(i, batch)
            pull = glms_vec3_add(
                pull, flee(ground_offset(pilot->player->position, VECTOR_AT(batch.position, i)), 0, 1));
    }
    return glms_vec3_scale_as(pull, GREED);
}

static bool many_are_drained(const Autopilot *pilot)
{
    size_t drained = 0;
    KEEL_BATCHES(Swords, batch, pilot->swords) {
        KEEL_ROWS(i, batch)
            drained += batch.sword.spirit[i] == 0;
    }
    return 10 * drained > keel_query_count(pilot->swords);
}

static Controls fight(const keel_game *game, const Autopilot *pilot)
{
    const Survey survey = survey_enemies(pilot);
    const Player *player = pilot->player;
    const PlayerTuning *full = &pilot->tuning->player;
    const int32_t stance = keel_mode_of(game, Stance)->current;
    const int64_t habit = keel_state(game, Run)->elapsed_ns / (HABIT_SECONDS * KEEL_SECOND);
    const bool favours_focus = habit % 2 == 0 || keel_state(game, BossFight)->boss;
    const Pattern pattern = habit % 4 == 1 ? PATTERN_OCTAGON : PATTERN_LOTUS;

    /* A stance shows only a tick after it was asked for, and a second press would end a formation. */
    const Controls *last = keel_state(game, Controls);
    const bool is_free = stance == STANCE_SCATTER && !last->formation && !last->focus && !last->recall;

    return (Controls){
        .move = glms_vec3_add(glms_vec3_add(survey.urge, flee_bolts(pilot)), seek_orbs(pilot)),
        .cursor = at_height(survey.prey, 0),
        .fusion = last->fusion ? survey.near > MOBBED && player->stamina > full->stamina / 10
                               : survey.close >= MOBBED && player->stamina > full->stamina / 2,
        .focus = is_free && favours_focus && survey.has_prey && player->mana >= full->mana,
        .formation = is_free && !favours_focus && survey.near >= CROWDED && player->mana > full->mana / 2,
        .next_pattern = is_free && keel_state(game, Formation)->pattern != pattern,
        .recall = is_free && pilot->tuning->swords.reserve_share > 0 && many_are_drained(pilot),
    };
}

static int32_t choose(const Offers *offers)
{
    for (size_t wanted = 0; wanted < UPGRADE_KINDS; wanted++) {
        for (int32_t offer = 0; offer < offers->count; offer++) {
            if (offers->kinds[offer] == TASTE[wanted])
                return offer + 1;
        }
    }
    return 0;
}

static Controls decide(const keel_game *game)
{
    switch (keel_mode_of(game, Phase)->current) {
    case PHASE_PLAYING:
        return fight(game, keel_service(game, Autopilot));
    case PHASE_CHOOSING:
        return (Controls){.choice = choose(keel_state(game, Offers))};
    case PHASE_VICTORY:
    case PHASE_DEFEAT:
        return (Controls){.confirm = keel_game_tick(game) % ENDING_TICKS == 0};
    default:
        return (Controls){.confirm = true};
    }
}

void autoplay(keel_game *game)
{
    const Controls controls = decide(game);
    keel_set_input_from(game, Controls, &controls);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Autopilot, .size = sizeof(Autopilot), .init = KEEL_FUNCTION(init_autopilot));
}

const keel_module autoplay_module = {.name = "autoplay", .install = install, .needs = "player"};
