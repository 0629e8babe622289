/* What most tests start from: a few types, a journal, and a builder whose errors and memory are watched. */
#ifndef TESTS_GAME_FIXTURE_H
#define TESTS_GAME_FIXTURE_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/game.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

extern const keel_hooks owned_hooks;

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Health, (int32_t, points), (int32_t, most), defaults(80, 100));
KEEL_COMPONENT(Shield, (int32_t, strength), toggleable);
KEEL_COMPONENT(Target, (keel_entity, entity));
KEEL_COMPONENT(Owned, (int32_t, number, pointer), (int32_t, label), hooks(&owned_hooks));
KEEL_TAG(Frozen);

KEEL_QUERY(Healths, (read, Health, health));
KEEL_QUERY(Healing, (write, Health, health));
KEEL_QUERY(Placing, (write, Position, position));

KEEL_STRUCT(Config, (int32_t, speed), defaults(3));
KEEL_STATE(Score, (int32_t, points), (int32_t, lives), defaults(0, 3));
KEEL_STATE(Pad, (int32_t, stick));
KEEL_STRUCT(Word, (char, text, array(16)));

/* One for each test, since each runs in a process of its own. */
typedef struct fixture {
    error_log errors;
    test_heap heap;
    keel_executor *executor;
    keel_builder *builder;
    keel_game *game;
    keel_world *world;
    atomic_long owned; /* values that were made and are not yet destroyed */
    bool copies_fail;
} fixture;

extern fixture test;

/* Ends the builder or game before it, and opens one with the fixture's heap and error log. */
keel_builder *builder_with(keel_game_desc desc);
/* The same, on an executor that shares even the smallest work. */
keel_builder *builder_on(uint32_t threads);

/* Each asserts that it worked. `start` finishes the builder first, if that is still open. */
keel_game *finish(void);
keel_game *start(void);
void tick(int count);
void flush(void);

/* For where it may fail. */
keel_game *try_finish(void);

/* Destroys what is open, and checks that no error went unexpected and that no block or Owned is left. */
void fixture_end(void);

#define GAME_TEST(suite, name)                         \
    static void suite##_##name(keel_builder *builder); \
    Test(suite, name)                                  \
    {                                                  \
        suite##_##name(builder_on(1));                 \
        fixture_end();                                 \
    }                                                  \
    static void suite##_##name(__attribute__((unused)) keel_builder *builder)

/* The call fails with one error, of that code and with these fragments. */
#define assert_fails(call, code, ...)                               \
    do {                                                            \
        assert_no_error(&test.errors);                              \
        cr_assert_not(call, "expected %s to fail", #call);          \
        assert_error(&test.errors, KEEL_ERROR_##code, __VA_ARGS__); \
    } while (0)

/* The same, and the game's hash stays. */
#define assert_refused(call, code, ...)                                                     \
    do {                                                                                    \
        uint64_t hash_before = keel_game_hash(test.game);                                   \
        assert_fails(call, code, __VA_ARGS__);                                              \
        cr_assert_eq(keel_game_hash(test.game), hash_before, "%s changed the game", #call); \
    } while (0)

#define assert_reported(code, ...) assert_error(&test.errors, KEEL_ERROR_##code, __VA_ARGS__)
#define assert_among(code, ...) assert_error_among(&test.errors, KEEL_ERROR_##code, __VA_ARGS__)

/* There were this many errors. Clears the log. */
void assert_error_count(size_t count);

/* The journal is words, with spaces between. For one thread at a time. Asserting on it empties it. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
void assert_notes(const char *expected);

/* From elsewhere.c. `say` notes its Word, and `above` asks whether the Score is above its Config's speed. */
KEEL_EXTERN(say);
KEEL_EXTERN(above);
#define add_speaker(stage, word, ...) \
    keel_add_system(test.builder, stage, say, .name = word, .data = KEEL_VALUE(Word, word), __VA_ARGS__)
#define add_plain_speaker(stage, word) add_speaker(stage, word, .disabled = false)

/* Notes each notice of the game's world, as +Added, =Set, -Removing or despawning. */
void note_notices(void);

/* A value with a block of its own. */
Owned owned(int32_t number);
void disown(Owned value);

/* The entity's printed form, after its handle; or "dead". */
void assert_entity(keel_entity entity, const char *expected);

/* Spawns entities whose Health has the points 0, 1, 2 and so on, each in a batch of its own. */
void spawn_batches(size_t count, keel_entity *spawned);

#endif
