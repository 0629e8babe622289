/* What most tests start from: a few components, and a world whose errors and memory are watched. */
#ifndef TESTS_WORLD_FIXTURE_H
#define TESTS_WORLD_FIXTURE_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/world.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* More rows than any chunk holds. */
enum {
    SEVERAL_CHUNKS = 20000
};

/* Every Owned that was made and is not yet destroyed has a block of its own, so they can be counted. */
typedef struct ledger {
    long live;
    long copies;
    long failing_copy; /* the value of `copies` at which the hook refuses. 0: never */
} ledger;

ledger *owned_ledger(void);
extern const keel_hooks owned_hooks;

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Velocity, (float, x), (float, y));
KEEL_COMPONENT(Health, (int32_t, points), (int32_t, most), defaults(80, 100));
KEEL_COMPONENT(Body, (double, mass), (int8_t, layer), struct_layout);
KEEL_COMPONENT(Shield, (int32_t, strength), toggleable);
KEEL_COMPONENT(Target, (keel_entity, entity));
KEEL_COMPONENT(Owned, (int32_t, number, pointer), (int32_t, label), hooks(&owned_hooks));
KEEL_TAG(Frozen);
KEEL_TAG(Visible, toggleable);

KEEL_QUERY(Positions, (read, Position, position));
KEEL_QUERY(Healths, (read, Health, health));
KEEL_QUERY(Healing, (write, Health, health));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity), (without, Frozen));

/* A new number for an Owned to own. */
int32_t *own(int32_t number);
int32_t number_of(const keel_world *world, keel_entity entity);
int32_t points_of(const keel_world *world, keel_entity entity);

/* Spawns entities whose Health has the points 0, 1, 2 and so on. */
void spawn_numbered(keel_world *world, size_t count, keel_entity *spawned);

/* The entity's printed form, after its handle. Valid until the next call. */
const char *described(const keel_world *world, keel_entity entity);

typedef struct fixture {
    error_log errors;
    test_heap heap;
    keel_world *world;
} fixture;

/* Another world with the fixture's heap and error log, for the test to destroy. */
keel_world *fixture_world(fixture *test, keel_world_desc desc);

/* Afterwards, it checks that no error went unexpected, and that no lock, block or Owned is left. */
void fixture_run(void (*body)(fixture *test, keel_world *world));

#define WORLD_TEST(suite, name)                                       \
    static void suite##_##name(fixture *test, keel_world *world);     \
    Test(suite, name)                                                 \
    {                                                                 \
        fixture_run(suite##_##name);                                  \
    }                                                                 \
    static void suite##_##name(__attribute__((unused)) fixture *test, \
                               __attribute__((unused)) keel_world *world)

uint64_t fixture_expect_refusal(fixture *test);
bool fixture_was_refused(fixture *test, uint64_t hash, bool succeeded, keel_error_code code,
                         const char *const *fragments);

/* The call fails with one error, of that code and with these fragments, and the world's hash stays. */
#define assert_refused(call, code, ...)                                                         \
    do {                                                                                        \
        uint64_t hash_before = fixture_expect_refusal(test);                                    \
        bool succeeded = (call);                                                                \
        cr_assert(fixture_was_refused(test, hash_before, succeeded, KEEL_ERROR_##code,          \
                                      ERROR_FRAGMENTS(__VA_ARGS__)),                            \
                  "expected %s to change nothing, with %s and %s", #call, #code, #__VA_ARGS__); \
    } while (0)

/* The query yields these entities, in this order. */
#define assert_yields(query, ...) \
    cr_assert(yields(query, (const keel_entity[]){__VA_ARGS__, KEEL_NULL_ENTITY}))
bool yields(keel_query *query, const keel_entity *expected);

#endif
