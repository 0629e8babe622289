/* What parameters imply: which systems conflict, when batches run in order, and how errors get home. */
#include "fixture.h"

#include <pthread.h>

enum {
    BATCHES = 12,
};

typedef struct Plain Plain;
typedef struct Scorer Scorer;
typedef struct Agent Agent;
typedef struct Doctor Doctor;
typedef struct Sentry Sentry;
KEEL_SERVICE(Plain);
KEEL_SERVICE(Scorer);
KEEL_SERVICE(Agent);
KEEL_SERVICE(Doctor);
KEEL_SERVICE(Sentry);

KEEL_QUERY(Hurt, (changed, Health));
KEEL_QUERY(Living, (with, Health));
KEEL_QUERY(MaybeHealing, (optional_write, Health, health));

KEEL_SERVICE_INIT(scorer_init, Scorer, self, (write, Score, score))
{
    return true;
}

KEEL_SERVICE_INIT(agent_init, Agent, self, (service, Scorer, scorer))
{
    return true;
}

KEEL_SERVICE_INIT(doctor_init, Doctor, self, (lookup, Health, healths))
{
    return true;
}

KEEL_SERVICE_INIT(sentry_init, Sentry, self, (query, Hurt, hurt))
{
    return true;
}

static void open_builder(void)
{
    keel_builder *builder = builder_on(2);
    keel_add_module(builder, keel_commands_module);
    keel_add_resource(builder, Config);
    keel_add_state(builder, Score);
    keel_add_service(builder, Plain, .size = 1);
    keel_add_service(builder, Scorer, .size = 1, .init = KEEL_FUNCTION(scorer_init));
    keel_add_service(builder, Agent, .size = 1, .init = KEEL_FUNCTION(agent_init));
    keel_add_service(builder, Doctor, .size = 1, .init = KEEL_FUNCTION(doctor_init));
    keel_add_service(builder, Sentry, .size = 1, .init = KEEL_FUNCTION(sentry_init));
}

/* clang-format off */
#define TYPED(kind, T) {#kind, #kind "_" #T, KEEL_TYPE(T), NULL, NULL}
#define QUERIED(kind, Q) {#kind, #kind "_" #Q, NULL, KEEL_TYPE(Q), NULL}
#define BARE(kind) {#kind, #kind, NULL, NULL, NULL}
/* clang-format on */

typedef struct pairing {
    keel_parameter parameters[2];
    bool excludes;
} pairing;

static const keel_call *lanes[BATCHES];

static bool record_lane(keel_call *call, void *const *arguments)
{
    (void)arguments;
    lanes[keel_call_batch(call)] = call;
    return true;
}

static void count_pair(const keel_ambiguity *pair, void *context)
{
    (void)pair;
    ++*(int *)context;
}

static bool has_conflict(void)
{
    int pairs = 0;
    cr_assert(keel_scheduler_ambiguities(keel_game_scheduler(finish()), count_pair, &pairs));
    return pairs > 0;
}

GAME_TEST(access, systems_conflict_only_where_one_writes_what_the_other_touches)
{
    static const pairing pairings[] = {
        {{QUERIED(query, Healths), QUERIED(batch, Healths)}, false},
        {{QUERIED(query, Healths), QUERIED(batch, Healing)}, true},
        {{QUERIED(query, Healths), QUERIED(query, MaybeHealing)}, true},
        {{QUERIED(query, Placing), QUERIED(batch, Healing)}, false},
        {{QUERIED(query, Living), QUERIED(batch, Healing)}, false},
        {{QUERIED(query, Hurt), QUERIED(batch, Healing)}, true},
        {{TYPED(lookup, Health), TYPED(lookup, Health)}, false},
        {{TYPED(lookup, Health), QUERIED(batch, Healing)}, true},
        {{TYPED(lookup_write, Health), QUERIED(batch, Healths)}, true},
        {{TYPED(watch, Health), TYPED(watch, Health)}, false},
        {{TYPED(watch, Health), TYPED(lookup_write, Health)}, true},
        {{TYPED(watch, Health), BARE(commands)}, true},
        {{TYPED(resource, Config), TYPED(resource, Config)}, false},
        {{TYPED(read, Score), TYPED(read, Score)}, false},
        {{TYPED(read, Score), TYPED(write, Score)}, true},
        {{TYPED(local, Score), TYPED(local, Score)}, false},
        {{TYPED(service, Plain), TYPED(service, Plain)}, false},
        {{TYPED(service, Plain), TYPED(service_write, Plain)}, true},
        {{TYPED(service, Scorer), TYPED(read, Score)}, true},
        {{TYPED(service, Agent), TYPED(read, Score)}, true},
        {{TYPED(service, Doctor), QUERIED(batch, Healths)}, false},
        {{TYPED(service, Doctor), QUERIED(batch, Healing)}, true},
        {{TYPED(service, Sentry), TYPED(service, Sentry)}, true},
        {{BARE(commands), BARE(commands)}, true},
        {{BARE(commands), QUERIED(batch, Healing)}, false},
        {{BARE(world_read), BARE(world_read)}, false},
        {{BARE(world_read), TYPED(write, Score)}, false},
        {{BARE(world_read), QUERIED(batch, Placing)}, true},
        {{BARE(world_read), BARE(commands)}, true},
        {{BARE(world), BARE(call)}, true},
        {{BARE(game), BARE(call)}, true},
    };
    for (const pairing *pair = pairings; pair < pairings + LENGTH(pairings); pair++) {
        open_builder();
        keel_function first = {"first", KEEL_FUNCTION_SYSTEM, record_lane, &pair->parameters[0], 1};
        keel_function second = {"second", KEEL_FUNCTION_SYSTEM, record_lane, &pair->parameters[1], 1};
        keel_builder_add_system(test.builder, KEEL_UPDATE, &first, NULL);
        keel_builder_add_system(test.builder, KEEL_UPDATE, &second, NULL);
        cr_assert_eq(has_conflict(), pair->excludes, "%s and %s", pair->parameters[0].name,
                     pair->parameters[1].name);
        fixture_end();
    }
}

KEEL_SYSTEM(raise, (write, Score, score))
{
    score->points++;
}

GAME_TEST(access, what_a_condition_reads_counts_as_its_systems)
{
    open_builder();
    keel_add_system(test.builder, KEEL_UPDATE, raise);
    add_speaker(KEEL_UPDATE, "high", .when = KEEL_FUNCTION(above));
    cr_assert(has_conflict());
}

static bool runs_in_order(const pairing *pair, bool calling_thread)
{
    open_builder();
    keel_function function = {"subject", KEEL_FUNCTION_SYSTEM, record_lane, pair->parameters, 2};
    keel_builder_add_system(test.builder, KEEL_UPDATE, &function,
                            &(keel_system_desc){.calling_thread = calling_thread});
    start();
    spawn_batches(BATCHES, NULL);
    lanes[BATCHES - 1] = NULL;
    tick(1);
    cr_assert(lanes[BATCHES - 1]);
    bool one_lane = lanes[0] == lanes[BATCHES - 1];
    fixture_end();
    return one_lane;
}

GAME_TEST(access, batches_run_in_parallel_unless_they_could_affect_each_other)
{
    static const pairing pairings[] = {
        {{QUERIED(batch, Healing), TYPED(resource, Config)}, false},
        {{QUERIED(batch, Healing), TYPED(read, Score)}, false},
        {{QUERIED(batch, Healing), TYPED(service, Plain)}, false},
        {{QUERIED(batch, Healing), TYPED(lookup, Position)}, false},
        {{QUERIED(batch, Healing), QUERIED(query, Living)}, false},
        {{QUERIED(batch, Healing), BARE(commands)}, false},
        {{QUERIED(batch, Healths), TYPED(lookup, Health)}, false},
        {{QUERIED(batch, Healths), QUERIED(query, Healths)}, false},
        {{QUERIED(batch, Healths), BARE(world_read)}, false},
        {{QUERIED(batch, Hurt), BARE(call)}, false},
        {{QUERIED(batch, Healths), TYPED(write, Score)}, true},
        {{QUERIED(batch, Healths), TYPED(local, Score)}, true},
        {{QUERIED(batch, Healths), TYPED(service_write, Plain)}, true},
        {{QUERIED(batch, Healths), TYPED(service, Agent)}, true},
        {{QUERIED(batch, Healths), TYPED(service, Sentry)}, true},
        {{QUERIED(batch, Healths), TYPED(lookup_write, Position)}, true},
        {{QUERIED(batch, Healths), TYPED(watch, Position)}, true},
        {{QUERIED(batch, Healths), QUERIED(query, Placing)}, true},
        {{QUERIED(batch, Healths), QUERIED(query, Hurt)}, true},
        {{QUERIED(batch, Healths), BARE(world)}, true},
        {{QUERIED(batch, Healing), TYPED(lookup, Health)}, true},
        {{QUERIED(query, Healths), QUERIED(batch, Healing)}, true},
        {{QUERIED(batch, Healing), TYPED(service, Doctor)}, true},
        {{QUERIED(batch, Healing), BARE(world_read)}, true},
    };
    for (const pairing *pair = pairings; pair < pairings + LENGTH(pairings); pair++)
        cr_assert_eq(runs_in_order(pair, false), pair->excludes, "%s with %s", pair->parameters[0].name,
                     pair->parameters[1].name);
    cr_assert(runs_in_order(&pairings[0], true));
}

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

GAME_TEST(access, errors_reach_the_handler_on_the_calling_thread_in_serial_order)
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
        for (int round = 0; round < 20; round++) {
            tick(1);
            assert_notes("a: 0 a: 4 a: 8 b: if b: 0 b: 4 b: 8 c: 0 c: 4 c: 8  Critic: no decree: alone "
                         "d: 0 d: 4 d: 8");
        }
    }
}

KEEL_SYSTEM(stray, (call, call))
{
    keel_game_hash(keel_call_game(call));
}

GAME_TEST(access, an_error_raised_behind_the_parameters_backs_still_arrives)
{
    keel_add_system(builder_on(4), KEEL_UPDATE, stray);
    start();
    tick(1);
    assert_reported(LOCKED, "cannot hash the game while systems are running");
}
