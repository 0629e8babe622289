/* A small game that uses every module, with constant churn: citizens walk, touch, age, die and are replaced,
 * carts come from a timer, and day follows night. Its systems are defined for any values that a file may
 * bring. The fuzzers use it too, so it needs nothing of Criterion. */
#ifndef TESTS_ROBUSTNESS_TOWN_H
#define TESTS_ROBUSTNESS_TOWN_H

#include <keel/game.h>
#include <keel/modules/asset.h>
#include <keel/modules/history.h>
#include <keel/modules/mode.h>
#include <keel/modules/prefab.h>
#include <keel/modules/spatial.h>
#include <keel/modules/transform.h>

#include <stdatomic.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum {
    LIFESPAN = 12, /* in ticks, as is a day with its night */
};

extern const keel_hooks deed_hooks;
extern atomic_long live_deeds;

KEEL_ENUM(Mood, CALM, ANGRY, (ASLEEP, -1));
KEEL_STRUCT(Entry, (keel_string, text), (keel_entity, about));
KEEL_LIST(Entries, Entry);

KEEL_COMPONENT(Place, (float, x), (float, y));
KEEL_COMPONENT(Pace, (float, x), (float, y), struct_layout);
KEEL_COMPONENT(Age, (uint16_t, ticks), (uint8_t, district));
KEEL_COMPONENT(Health, (uint32_t, points), (Mood, mood), (bool, well), toggleable, defaults(10, CALM, true));
KEEL_COMPONENT(Sight, (keel_entity, nearest), (char, label, array(6)), (double, noise, transient));
KEEL_COMPONENT(Diary, (keel_string, title), (Entries, entries));
KEEL_COMPONENT(Deed, (uint8_t, plot, pointer), hooks(&deed_hooks));
KEEL_TAG(North);
KEEL_TAG(East);
KEEL_RELATION(Follows, Followers);

KEEL_MODE(Light, DAY, NIGHT);
KEEL_STATE(Wind, (int8_t, push), (float, gust, array(2)), (bool, still));
KEEL_STATE(Census, (uint64_t, births), (uint64_t, bells), (uint64_t, contacts), (uint64_t, gifts),
           (uint64_t, nights), (uint64_t, deaths), (uint64_t, recoveries), (keel_entity, youngest));
KEEL_EVENT(Birth, (keel_entity, child));
KEEL_EVENT(Bell, (uint32_t, strokes));
KEEL_COMMAND(Gift, (keel_entity, to), (uint32_t, points));
KEEL_STRUCT(Song, (uint32_t, notes));

typedef struct town_plan {
    uint32_t population;
    bool owning;      /* newcomers have lists, names and hooks, which take memory each time */
    bool regular;     /* each generation walks as the last did, so no later tick needs more than an earlier */
    uint32_t history; /* ticks that it keeps. 0: no history module */
    bool predicts;
    bool sync_test;
    uint32_t ticks_per_second;
    /* Optional. Called on the thread of each batch and each ordinary system, as it begins. */
    void (*jostle)(const char *system, void *context);
    void *context;
} town_plan;

enum {
    TOWN_COMPONENT_COUNT = 12
};

/* Those that a program may store itself. */
extern const keel_type *const town_components[TOWN_COMPONENT_COUNT];

/* The caller owns it. */
Deed new_deed(uint8_t plot);

/* A running game, or NULL with a report. */
keel_game *open_town(keel_game_desc desc, town_plan plan);

/* Ticks, each with an input that follows from its number, and with a frame. */
bool play_town(keel_game *game, uint32_t ticks);

#endif
