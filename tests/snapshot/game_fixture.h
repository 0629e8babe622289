/* A heap, an error log, a game and a snapshot for each test of one file. */
#ifndef TESTS_SNAPSHOT_GAME_FIXTURE_H
#define TESTS_SNAPSHOT_GAME_FIXTURE_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/game.h>

static error_log errors;
static test_heap heap;
static keel_game *game;
static keel_snapshot *snapshot;

static inline keel_game_desc watched_game(void)
{
    return (keel_game_desc){.allocator = test_heap_allocator(&heap), .on_error = error_log_handler(&errors)};
}

static inline keel_builder *new_builder(void)
{
    keel_game_desc desc = watched_game();
    return keel_builder_create(&desc);
}

static inline keel_snapshot *new_snapshot(void)
{
    return keel_snapshot_create(
        &(keel_snapshot_desc){test_heap_allocator(&heap), error_log_handler(&errors)});
}

static inline keel_game *start_game(keel_builder *builder)
{
    keel_game *started = keel_builder_finish(builder);
    assert_no_error(&errors);
    cr_assert(keel_game_start(started));
    return started;
}

#define GAME_TEST(suite, name)           \
    static void suite##_##name(void);    \
    Test(suite, name)                    \
    {                                    \
        snapshot = new_snapshot();       \
        suite##_##name();                \
        keel_game_destroy(game);         \
        keel_snapshot_destroy(snapshot); \
        assert_no_error(&errors);        \
        assert_heap_empty(&heap);        \
    }                                    \
    static void suite##_##name(void)

#endif
