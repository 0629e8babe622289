/* How the errors of systems get home: to the calling thread, in serial order, under their names. */
#include "fixture.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    BATCHES = 12,
    ROUNDS = 20,
};

static pthread_t caller;

static void note_error(const keel_error *error, void *context)
{
    (void)context;
    cr_assert(pthread_equal(pthread_self(), caller));
    note("%s", error->message + strlen("system "));
}

KEEL_SYSTEM(grumble, (batch, Healths, batch), (call, call))
{
    if (batch.health.points[0] % 4 == 0)
        keel_call_fail(call, KEEL_ERROR_LIMIT, "%d", (int)batch.health.points[0]);
}

KEEL_CONDITION(doubt, (call, call))
{
    return !keel_call_fail(call, KEEL_ERROR_LIMIT, "if");
}

typedef struct Critic {
    keel_call *call;
} Critic;
KEEL_SERVICE(Critic);

KEEL_SERVICE_INIT(critic_init, Critic, critic, (call, call))
{
    critic->call = call;
    return true;
}

KEEL_SYSTEM(decree, (game, game), (service, Critic, critic))
{
    keel_call_fail(critic->call, KEEL_ERROR_LIMIT, "no");
    keel_error_report(keel_game_error_handler(game), KEEL_ERROR_LIMIT, "alone");
}

GAME_TEST(errors, reach_the_handler_on_the_calling_thread_in_serial_order)
{
    caller = pthread_self();
    for (uint32_t threads = 1; threads <= 8; threads *= 2) {
        fixture_end();
        test.executor = keel_executor_create(&(keel_executor_desc){.threads = threads, .eager = true});
        builder = test.builder =
            keel_builder_create(&(keel_game_desc){.executor = test.executor, .on_error = {note_error, NULL}});
        keel_add_service(builder, Critic, .size = sizeof(Critic), .init = KEEL_FUNCTION(critic_init));
        keel_add_system(builder, KEEL_UPDATE_LAST, grumble, .name = "d");
        keel_add_system(builder, KEEL_UPDATE, grumble, .name = "b", .after = "a",
                        .when = KEEL_FUNCTION(doubt));
        keel_add_system(builder, KEEL_UPDATE, grumble, .name = "a");
        keel_add_system(builder, KEEL_UPDATE, grumble, .name = "c");
        keel_add_system(builder, KEEL_UPDATE, decree);
        start();
        spawn_batches(BATCHES, NULL);
        for (int round = 0; round < ROUNDS; round++) {
            tick(1);
            assert_notes("a: 0 a: 4 a: 8 b: if b: 0 b: 4 b: 8 c: 0 c: 4 c: 8  Critic: no decree: alone "
                         "d: 0 d: 4 d: 8");
        }
    }
}

KEEL_SYSTEM(meddle, (batch, Healths, batch), (service, Critic, critic), (query, Healths, query), (call, call))
{
    int points = batch.health.points[0];
    if (points == 1 || points == BATCHES - 2)
        keel_call_fail(critic->call, KEEL_ERROR_LIMIT, "%d", points);
    if (points == 3)
        keel_despawn(test.world, batch.entities[0]);
    if (points == 5)
        keel_call_fail(call, KEEL_ERROR_LIMIT, "%d", points);
    if (points == 7)
        KEEL_BATCHES(Placing, wrong, query)
            keel_call_fail(call, KEEL_ERROR_LIMIT, "the query took another type");
}

KEEL_SYSTEM(peep, (watch, Position, watch))
{
    keel_watch_poll(watch, NULL);
}

KEEL_SYSTEM(slip, (batch, Healths, batch))
{
    if (batch.health.points[0] == 2)
        keel_game_hash(test.game);
}

GAME_TEST(errors, from_a_service_a_watch_a_query_or_the_world_keep_their_place_on_any_threads)
{
    static const char *const expected[] = {
        "system peep: cannot poll", "service Critic: 1",       "system meddle: cannot despawn",
        "system meddle: 5",         "system meddle: ",         "service Critic: 10",
        "system slip: cannot hash", "system last: cannot poll"};
    for (uint32_t threads = 1; threads <= 4; threads *= 2) {
        builder = builder_on(threads);
        keel_add_service(builder, Critic, .size = sizeof(Critic), .init = KEEL_FUNCTION(critic_init));
        keel_add_system(builder, KEEL_UPDATE, peep);
        keel_add_system(builder, KEEL_UPDATE, meddle);
        keel_add_system(builder, KEEL_UPDATE, slip);
        keel_add_system(builder, KEEL_UPDATE, peep, .name = "last");
        start();
        spawn_batches(BATCHES, NULL);
        for (int round = 0; round < ROUNDS; round++) {
            tick(1);
            for (size_t index = 0; index < LENGTH(expected); index++) {
                const char *message = test.errors.items[index].message;
                cr_assert_eq(strstr(message, expected[index]), message, "on %u threads, error %zu is: %s",
                             (unsigned)threads, index, message);
            }
            assert_error_count(LENGTH(expected));
        }
    }
}

KEEL_CONDITION(pry)
{
    return !keel_game_hash(test.game);
}

GAME_TEST(errors, one_that_a_condition_causes_in_the_world_comes_before_its_systems)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        keel_add_system(builder_on(threads), KEEL_UPDATE, grumble, .when = KEEL_FUNCTION(pry));
        start();
        spawn_batches(1, NULL);
        tick(1);
        cr_assert(strstr(test.errors.items[0].message, "system grumble: cannot hash"));
        cr_assert_str_eq(test.errors.items[1].message, "system grumble: 0");
        assert_error_count(2);
    }
}

static void *hash_the_game(void *game)
{
    keel_game_hash(game);
    return NULL;
}

KEEL_SYSTEM(delegate, (call, call))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, hash_the_game, keel_call_game(call)) == 0)
        pthread_join(thread, NULL);
}

GAME_TEST(errors, one_from_a_thread_of_the_systems_own_still_arrives)
{
    keel_add_system(builder_on(4), KEEL_UPDATE, delegate);
    start();
    tick(1);
    assert_reported(LOCKED, "cannot hash the game while systems are running");
}

/* Set while the owner's job waits for a thread. */
static _Atomic(keel_call *) job;

KEEL_SYSTEM(job_owner, (call, call))
{
    atomic_store(&job, call);
    while (atomic_load(&job))
        sched_yield();
    keel_call_fail(call, KEEL_ERROR_LIMIT, "second");
}

KEEL_SYSTEM(job_runner)
{
    while (!atomic_load(&job))
        sched_yield();
    keel_call_fail(atomic_load(&job), KEEL_ERROR_LIMIT, "first");
    atomic_store(&job, NULL);
}

GAME_TEST(errors, stay_with_their_call_on_another_systems_thread)
{
    keel_add_system(builder_on(2), KEEL_UPDATE, job_owner);
    keel_add_system(test.builder, KEEL_UPDATE, job_runner);
    start();
    tick(1);
    cr_assert_str_eq(test.errors.items[0].message, "system job_owner: first");
    assert_error_count(2);
}
