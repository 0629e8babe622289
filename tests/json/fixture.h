/* A game on a checking heap, in a folder of its own, with the types of version-1.json. */
#ifndef TESTS_JSON_FIXTURE_H
#define TESTS_JSON_FIXTURE_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/addons/json.h>
#include <keel/modules/prefab.h>

#include <limits.h>

#define SAMPLE SCENES_FOLDER "/version-1.json"
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
/* JSON with no escaped quotes. Spaces and line breaks in it become single spaces. */
#define JSON(...) #__VA_ARGS__

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Health, (int32_t, hp), (int32_t, armour), defaults(10, 1));
KEEL_COMPONENT(Aim, (keel_entity, at));
KEEL_COMPONENT(Shield, (uint8_t, strength), toggleable);
KEEL_TAG(Frozen);
KEEL_COMPONENT(Numbers, (int8_t, i8), (int16_t, i16), (int32_t, i32), (int64_t, i64), (uint8_t, u8),
               (uint16_t, u16), (uint32_t, u32), (uint64_t, u64), (float, f32), (double, f64));
KEEL_ENUM(Mood, CALM, ANGRY, (ASLEEP, -1));
KEEL_STRUCT(Slot, (bool, full), (uint16_t, count));
KEEL_LIST(Entities, keel_entity);
KEEL_STRUCT(Stop, (keel_string, label), (Entities, near), (float, weight), defaults(.weight = 1));
KEEL_LIST(Stops, Stop);
KEEL_LIST(Blob, keel_byte);
KEEL_COMPONENT(Kit, (char, label, array(8)), (keel_byte, key, array(3)), (Mood, mood), (vec3, path, array(2)),
               (Slot, slots, array(2)), (keel_string, title), (Stops, stops), (Blob, blob),
               (int32_t, cache, transient));
KEEL_LIST(Names, keel_string);
KEEL_STATE(Score, (int64_t, points), (keel_entity, leader), (Names, names));
KEEL_RELATION(Follows, Followers);

/* Both own a text on the heap. Only the first has hooks to save it. */
extern const keel_hooks story_hooks;
extern const keel_hooks cache_hooks;
KEEL_COMPONENT(Story, (char, text, pointer), hooks(&story_hooks));
KEEL_COMPONENT(Cache, (char, text, pointer), (int32_t, uses), hooks(&cache_hooks));
char *own(const char *text);
/* If positive, the copy hooks fail when it has counted down to zero. */
extern int copies_until_failure;

extern error_log errors;
extern test_heap heap;
extern keel_game *game;
extern keel_world *world;

void set_up(void);
/* Checks that nothing is left: no memory, no owned text and no unexpected error. */
void tear_down(void);
#define JSON_SUITE(name) TestSuite(name, .init = set_up, .fini = tear_down)

keel_game_desc game_desc(void);
/* With the prefab module and all of the types above. */
keel_builder *usual_builder(void);
/* Makes `game` and `world`, in place of the previous ones. */
void use(keel_builder *builder);

/* As "a.json". */
bool load(const char *text);
#define assert_loads(text) cr_assert(error_log_explain(&errors, load(text)))
/* One error, and the game as it was. */
#define assert_refused(text, code, ...)                        \
    do {                                                       \
        uint64_t before = keel_game_hash(game);                \
        cr_assert_not(load(text));                             \
        assert_error(&errors, KEEL_ERROR_##code, __VA_ARGS__); \
        cr_assert_eq(keel_game_hash(game), before);            \
    } while (0)

/* These texts last until the test ends. */
const char *saved(keel_json_save_desc desc);
#define saved_whole() saved((keel_json_save_desc){0})
const char *read_file(const char *path);
/* `count` times `format`, which is given the index and the index plus one, between the other two. */
const char *repeated(const char *start, const char *format, size_t count, const char *end);

void write_file(const char *path, const void *data, size_t size);
#define assert_contains(text, part) cr_assert(strstr(text, part), "no %s in:\n%s", part, text)

/* The entity at that path of names, which must exist. */
keel_entity at(const char *path);
keel_entity target_of(keel_entity source, const keel_type *relation);
#define GET(entity, T) (*(const T *)component_of(entity, KEEL_TYPE(T), &(T){0}))
void *component_of(keel_entity entity, const keel_type *type, void *room);

#endif
