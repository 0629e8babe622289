/* What parameters imply: which systems conflict, and when batches run in order. */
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

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static unsigned arrived;

/* Returns once another thread is here too, so work that does not overlap runs into the time limit. */
static void meet(void)
{
    pthread_mutex_lock(&lock);
    unsigned complete = (arrived++ / 2 + 1) * 2;
    pthread_cond_broadcast(&changed);
    while (arrived < complete)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

KEEL_SYSTEM(meet_by_batch, (batch, Healing, batch))
{
    meet();
    batch.health.points[0] += 10;
}

KEEL_SYSTEM(meet_once, (read, Score, score))
{
    meet();
}

Test(access, batches_and_systems_that_may_overlap_do, .timeout = 120)
{
    keel_builder *builder = builder_on(2);
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, meet_by_batch);
    keel_add_system(builder, KEEL_UPDATE_LAST, meet_once);
    keel_add_system(builder, KEEL_UPDATE_LAST, meet_once, .name = "again");
    start();
    keel_entity entities[2];
    spawn_batches(LENGTH(entities), entities);
    tick(2);
    assert_entity(entities[0], "Health{points: 20, most: 0} Tag000");
    assert_entity(entities[1], "Health{points: 21, most: 0} Tag001");
    fixture_end();
}
