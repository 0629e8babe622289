/* Checking a Tuning, by walking its reflection; and making one for a crowd. */
#include "simulation/tuning.h"

#include <keel/game/math.h>

#include <stdio.h>
#include <string.h>

enum {
    PATH_CAPACITY = 96
};

typedef struct Limits {
    const char *ending; /* of the paths of the values that it is for */
    double least, most;
} Limits;

/* The first that fits applies. They keep divisions, loops and the counts of entities sound. */
static const Limits LIMITS[] = {
    {".health", 1, 1e6},
    {".threat", 1, 1e6},
    {".first_cost", 1, 1e6},
    {".spirit", 1, 1e6},
    {"player.mana", 1, 1e6},
    {"player.stamina", 1, 1e6},
    {".largest", 1, 100},
    {".reserve_share", 0, 1},
    {".at_first", 0, 1e4},
    {".at_most", 0, 1e4},
    {".most_enemies", 0, 1e5},
    {".summons", 0, 1e3},
    {".bolts", 0, 1e3},
    {"_rank", 0, 100},
    {".interval_seconds", 0.001, 1e6},
    {".round_seconds", 0.001, 1e6},
    {"player.speed", 0.01, 1e3},
    {"scatter.speed", 0.01, 1e4},
    {"focus.speed", 0.01, 1e4},
    {"formation.speed", 0.01, 1e4},
    {"speed", 0, 1e3},
    {"radius", 0.01, 1e3},
    {".range", 0.01, 1e3},
    {".speed_growth", 0, 1},
    {"", 0, 1e6},
};

typedef struct Checker {
    const char *source;
    const keel_error_handler *on_error;
} Checker;

static bool ends_with(const char *text, const char *ending)
{
    return strlen(text) >= strlen(ending) && strcmp(text + strlen(text) - strlen(ending), ending) == 0;
}

static bool check_number(const Checker *checker, const char *path, double value)
{
    const Limits *limits = LIMITS;
    while (!ends_with(path, limits->ending))
        limits++;
    return (value >= (float)limits->least && value <= limits->most) ||
           keel_error_report(checker->on_error, KEEL_ERROR_FORMAT,
                             "%s: %s is %.7g; give a number from %.7g to %.7g", checker->source, path, value,
                             limits->least, limits->most);
}

static bool check_text(const Checker *checker, const char *path, const char *text, size_t capacity)
{
    return (text[0] && memchr(text, 0, capacity)) ||
           keel_error_report(checker->on_error, KEEL_ERROR_FORMAT, "%s: %s must have from 1 to %zu bytes",
                             checker->source, path, capacity - 1);
}

static bool check_fields(const Checker *checker, const char *outer, const keel_type *type, const void *value)
{
    bool sound = true;
    for (const keel_field *field = type->fields; sound && field < type->fields + type->field_count; field++) {
        char path[PATH_CAPACITY];
        snprintf(path, sizeof path, "%s%s%s", outer, outer[0] ? "." : "", field->name);
        const void *member = (const char *)value + field->offset;
        if (field->type->kind == KEEL_KIND_STRUCT)
            sound = check_fields(checker, path, field->type, member);
        else if (field->type->kind == KEEL_KIND_FLOAT)
            sound = check_number(checker, path, *(const float *)member);
        else if (field->type->kind == KEEL_KIND_INT32)
            sound = check_number(checker, path, *(const int32_t *)member);
        else if (field->type->kind == KEEL_KIND_TEXT)
            sound = check_text(checker, path, member, field->count);
    }
    return sound;
}

static bool check_order(const Checker *checker, const char *lesser, double less, const char *greater,
                        double more)
{
    return less <= more || keel_error_report(checker->on_error, KEEL_ERROR_FORMAT,
                                             "%s: %s is %.7g, but cannot exceed %s, which is %.7g",
                                             checker->source, lesser, less, greater, more);
}

#define IN_ORDER(lesser, greater) check_order(&checker, #lesser, tuning->lesser, #greater, tuning->greater)

bool check_tuning(const Tuning *tuning, const char *source, const keel_error_handler *on_error)
{
    const Checker checker = {source, on_error};
    const WaveTuning *waves = &tuning->waves;
    bool sound = check_fields(&checker, "", KEEL_TYPE(TuningFile), tuning) &&
                 IN_ORDER(swords.at_first, swords.at_most) &&
                 IN_ORDER(swords.least_damage, swords.most_damage) &&
                 IN_ORDER(focus.least_mana, player.mana) && IN_ORDER(formation.least_mana, player.mana) &&
                 IN_ORDER(fusion.least_stamina, player.stamina) &&
                 check_order(&checker, "waves.arrival_distance + arrival_depth",
                             waves->arrival_distance + waves->arrival_depth, "waves.leaving_distance",
                             waves->leaving_distance);

    for (UpgradeKind kind = 0; sound && kind < UPGRADE_KINDS; kind++) {
        const UpgradeTuning *upgrade = upgrade_tuning(tuning, kind);
        char path[PATH_CAPACITY];
        snprintf(path, sizeof path, "upgrades.%s.first_rank", KEEL_TYPE(UpgradesTuning)->fields[kind].name);
        sound = check_order(&checker, path, upgrade->first_rank, "its last_rank", upgrade->last_rank);
    }
    return sound;
}

void crowd_tuning(Tuning *tuning, int32_t enemies, int32_t swords)
{
    const float room_for_each = 1; /* square metres */
    const float never = 1e6f;
    const int32_t toughness = 4; /* so that the swords do not clear the ground that they can reach */

    tuning->player.unkillable = true;
    tuning->swords.at_first = tuning->swords.at_most = swords;
    tuning->swords.reserve_share = 0;
    tuning->boss.arrival_seconds = never;

    WaveTuning *waves = &tuning->waves;
    const float field_radius = sqrtf((float)enemies * room_for_each / GLM_PIf);
    *waves = (WaveTuning){.interval_seconds = 1.0f / 60,
                          .first_threat = never,
                          .most_enemies = enemies,
                          .arrival_distance = 3,
                          .arrival_depth = field_radius,
                          .leaving_distance = 2 * field_radius + waves->leaving_distance};

    EnemyTuning *breeds[] = {&tuning->enemies.bat, &tuning->enemies.puppet, &tuning->enemies.golem,
                             &tuning->enemies.wraith};
    for (size_t i = 0; i < sizeof breeds / sizeof breeds[0]; i++) {
        breeds[i]->health *= toughness;
        breeds[i]->experience = 0;
        breeds[i]->healing = 0;
        breeds[i]->first_wave = 1;
    }
}
