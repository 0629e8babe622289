/* libworld's fixture, with an empty snapshot on the same heap and error log. */
#ifndef TESTS_SNAPSHOT_FIXTURE_H
#define TESTS_SNAPSHOT_FIXTURE_H

#include "../world/fixture.h"

/* For the test to destroy. */
static inline keel_snapshot *fixture_snapshot(fixture *test)
{
    return keel_snapshot_create(
        &(keel_snapshot_desc){test_heap_allocator(&test->heap), error_log_handler(&test->errors)});
}

#define SNAPSHOT_TEST(suite, name)                                                                \
    static void suite##_##name##_with(fixture *test, keel_world *world, keel_snapshot *snapshot); \
    WORLD_TEST(suite, name)                                                                       \
    {                                                                                             \
        keel_snapshot *snapshot = fixture_snapshot(test);                                         \
        suite##_##name##_with(test, world, snapshot);                                             \
        keel_snapshot_destroy(snapshot);                                                          \
    }                                                                                             \
    static void suite##_##name##_with(__attribute__((unused)) fixture *test, keel_world *world,   \
                                      keel_snapshot *snapshot)

/* Hooks for Owned that keep a balance of their own, in the long that is their context. */
static inline bool copy_on_account(void *to, const void *from, void *context)
{
    ++*(long *)context;
    return owned_hooks.copy(to, from, NULL);
}

static inline void destroy_on_account(void *value, void *context)
{
    --*(long *)context;
    owned_hooks.destroy(value, NULL);
}

typedef struct account {
    long balance;
    keel_hooks hooks;
    keel_type type; /* Owned, with those hooks */
} account;

static inline void open_account(account *account)
{
    account->balance = 0;
    account->hooks =
        (keel_hooks){.copy = copy_on_account, .destroy = destroy_on_account, .context = &account->balance};
    account->type = *KEEL_TYPE(Owned);
    account->type.hooks = &account->hooks;
}

#endif
