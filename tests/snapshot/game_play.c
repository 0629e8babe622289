/* Random ticks, captures, restores and file round trips, among games on 1 to 8 threads. Whatever the way by
 * which a game came to a tick of a timeline, it must be as a straight run on one thread was there. */
#include "../support/dice.h"
#include "colony.h"

#include <unistd.h>

enum {
    STEPS = 250,
    TICKS = 64,
    TIMELINES = 4,
    GAMES = 3,
    RING = 5,
    MOST_THREADS = 8,
};

/* The last tick after which the host of each timeline does what that of the first does. */
static const uint64_t forks[TIMELINES] = {TICKS, 6, 20, 40};

typedef struct position {
    size_t timeline;
    uint64_t tick;
} position;

typedef struct player {
    keel_game *game;
    keel_executor *executor;
    position at;
} player;

typedef struct play {
    uint64_t seed;
    test_dice dice;
    test_heap heap;
    error_log errors;
    colony_view straight[TIMELINES][TICKS + 1];
    player players[GAMES];
    keel_snapshot *ring[RING];
    position captured[RING];
    keel_bytes bytes;
} play;

static uint32_t roll(play *play, uint32_t limit)
{
    return dice_below(&play->dice, limit);
}

static void check(const play *play, const player *player)
{
    assert_no_error(&play->errors);
    assert_colony_is(player->game, &play->straight[player->at.timeline][player->at.tick]);
}

static keel_game_desc watched(play *play, keel_game_desc desc)
{
    desc.allocator = test_heap_allocator(&play->heap);
    desc.on_error = error_log_handler(&play->errors);
    return desc;
}

static void run_tick(const play *play, player *player)
{
    cr_assert(error_log_explain(&play->errors, keel_game_update(player->game)));
    uint64_t tick = ++player->at.tick;
    size_t timeline = tick > forks[player->at.timeline] ? player->at.timeline : 0;
    colony_prepare(player->game, (((play->seed * TIMELINES) + timeline) * (TICKS + 1)) + tick);
}

static void run_straight(play *play, size_t timeline)
{
    player player = {colony_start(watched(play, (keel_game_desc){0}), play->seed), NULL, {timeline, 0}};
    colony_look(player.game, &play->straight[timeline][0]);
    while (player.at.tick < TICKS) {
        run_tick(play, &player);
        colony_look(player.game, &play->straight[timeline][player.at.tick]);
    }
    keel_game_destroy(player.game);

    const colony_view *end = &play->straight[timeline][TICKS];
    for (size_t source = 0; source < SOURCES; source++)
        cr_assert(end->tally.sums[source], "nothing came from source %zu", source);
    cr_assert(timeline == 0 || end->hash != play->straight[0][TICKS].hash);
}

static void dismiss(player *player)
{
    keel_game_destroy(player->game);
    keel_executor_destroy(player->executor);
}

static void seat(play *play, player *player, uint64_t seed)
{
    dismiss(player);
    uint32_t threads = 1 + roll(play, MOST_THREADS);
    player->executor =
        roll(play, 2) ? keel_executor_create(&(keel_executor_desc){.threads = threads, .eager = true}) : NULL;
    keel_game_desc desc = {.threads = player->executor ? 0 : threads, .executor = player->executor};
    player->game = colony_start(watched(play, desc), seed);
    player->at = (position){0, 0};
}

static void tick_some(play *play, player *player)
{
    size_t other = roll(play, TIMELINES);
    if (player->at.tick <= forks[player->at.timeline] && player->at.tick <= forks[other])
        player->at.timeline = other;
    for (uint32_t left = 1 + roll(play, 8); left > 0 && player->at.tick < TICKS; left--) {
        run_tick(play, player);
        if (roll(play, 3) == 0)
            cr_assert(keel_game_render(player->game));
        check(play, player);
    }
}

static void capture_into(play *play, const player *player, size_t index)
{
    cr_assert(keel_game_capture(player->game, play->ring[index]));
    cr_assert_eq(keel_snapshot_hash(play->ring[index]), keel_game_hash(player->game));
    play->captured[index] = player->at;
}

static void capture(play *play, player *player)
{
    size_t index = roll(play, RING);
    capture_into(play, player, index);
    const keel_snapshot *other = play->ring[roll(play, RING)];
    cr_assert_eq(keel_snapshot_diff(play->ring[index], other, NULL),
                 keel_game_hash(player->game) != keel_snapshot_hash(other));
}

static void restore(play *play, player *player)
{
    size_t index = roll(play, RING);
    /* A snapshot brings its own seed. */
    if (roll(play, 6) == 0)
        seat(play, player, dice_next(&play->dice));
    cr_assert(error_log_explain(&play->errors, keel_game_restore(player->game, play->ring[index])));
    player->at = play->captured[index];
}

static void trim(play *play, player *player)
{
    (void)play;
    cr_assert(keel_world_trim(keel_game_world(player->game)));
}

/* Into the same game, another, or a new one. */
static void save_and_load(play *play, player *from)
{
    char path[64];
    (void)snprintf(path, sizeof path, "colony-%ld.keel", (long)getpid());
    bool in_memory = roll(play, 4);
    position saved = from->at;
    bool ok = in_memory ? keel_game_save_bytes(from->game, &play->bytes) : keel_game_save(from->game, path);
    check(play, from);

    player *to = &play->players[roll(play, GAMES)];
    if (roll(play, 3) == 0)
        seat(play, to, dice_next(&play->dice));
    ok = ok && (in_memory ? keel_game_load_bytes(to->game, play->bytes.data, play->bytes.size, NULL)
                          : keel_game_load(to->game, path, NULL));
    cr_assert(error_log_explain(&play->errors, (in_memory || remove(path) == 0) && ok));
    to->at = saved;
    check(play, to);
}

static void play_games(uint64_t seed)
{
    static void (*const moves[])(play *, player *) = {tick_some, tick_some, tick_some, tick_some,     capture,
                                                      capture,   restore,   restore,   save_and_load, trim};
    static play play;
    play.seed = seed;
    play.dice = (test_dice){seed};
    for (size_t timeline = 0; timeline < TIMELINES; timeline++)
        run_straight(&play, timeline);
    for (size_t index = 0; index < GAMES; index++)
        seat(&play, &play.players[index], seed);
    for (size_t index = 0; index < RING; index++) {
        play.ring[index] = keel_snapshot_create(
            &(keel_snapshot_desc){test_heap_allocator(&play.heap), error_log_handler(&play.errors)});
        capture_into(&play, &play.players[0], index);
    }

    player *player = play.players;
    for (size_t done = 0; done < STEPS; done++) {
        player = roll(&play, 10) == 0 ? &play.players[roll(&play, GAMES)] : player;
        (player->at.tick == TICKS ? restore : moves[roll(&play, sizeof moves / sizeof moves[0])])(&play,
                                                                                                  player);
        check(&play, player);
    }

    for (size_t index = 0; index < GAMES; index++)
        dismiss(&play.players[index]);
    for (size_t index = 0; index < RING; index++)
        keel_snapshot_destroy(play.ring[index]);
    keel_bytes_destroy(&play.bytes);
    assert_no_error(&play.errors);
    assert_heap_empty(&play.heap);
    cr_assert_eq(colony_live_notes(), 0);
}

#define PLAY_TEST(name, seed) \
    Test(game_play, name)     \
    {                         \
        play_games(seed);     \
    }

PLAY_TEST(matches_a_straight_run_from_one_seed, 1)
PLAY_TEST(matches_a_straight_run_from_another, 2)
PLAY_TEST(matches_a_straight_run_from_a_third, 3)
PLAY_TEST(matches_a_straight_run_from_a_fourth, 4)
