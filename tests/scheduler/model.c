/* Seeded random schedules, played on every executor against a naive model. Systems mix plain memory in ways
 * that do not commute, so a missing edge shows as a wrong value, or as a race under ThreadSanitizer. */
#include "support.h"

#include <stdlib.h>

enum {
    SEEDS = 60,
    RUNS = 8,
    SYSTEMS = 40,
    SETS = 4,
    KEYS = 12,
    MOST_ACCESS = 3,
    NONE = -1,
};

typedef struct model_state {
    uint64_t cells[KEYS];
    uint64_t seen[SYSTEMS];
} model_state;

typedef struct model_system {
    struct model *owner;
    int index;
    int level; /* constraints only lead to higher levels, which rules out cycles */
    int set;   /* a set holds systems of one level: its own number */
    int after;
    int before;
    int after_set;
    keel_access access[MOST_ACCESS];
    size_t access_count;
    bool exclusive;
    bool calling_thread;
    bool conditional;
    bool enabled;
} model_system;

typedef struct model {
    model_system systems[SYSTEMS];
    bool set_follows_previous[SETS];
    bool precedes[SYSTEMS][SYSTEMS]; /* by a chain of constraints */
    int order[SYSTEMS];
    model_state state;
    pthread_t caller;
    atomic_bool strayed; /* a calling-thread system ran elsewhere */
    bool slow;
} model;

static uint64_t mix(uint64_t state, uint64_t value)
{
    state = (state ^ value) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return state ^ state >> 29;
}

static int draw(uint64_t *random, int bound)
{
    *random = mix(*random, 0);
    return (int)((*random >> 20) % (uint64_t)bound);
}

static int draw_neighbour(const model *plan, uint64_t *random, int level, int direction)
{
    int other = draw(random, SYSTEMS);
    return draw(random, 2) == 0 && (plan->systems[other].level - level) * direction > 0 ? other : NONE;
}

static void invent(model *plan, uint64_t random)
{
    for (int set = 1; set < SETS; set++)
        plan->set_follows_previous[set] = draw(&random, 3) == 0;
    for (int i = 0; i < SYSTEMS; i++)
        plan->systems[i] = (model_system){.owner = plan, .index = i, .level = draw(&random, SETS)};
    for (int i = 0; i < SYSTEMS; i++) {
        model_system *system = &plan->systems[i];
        system->set = draw(&random, 3) == 0 ? system->level : NONE;
        system->after = draw_neighbour(plan, &random, system->level, -1);
        system->before = draw_neighbour(plan, &random, system->level, 1);
        system->after_set = system->level > 0 && draw(&random, 5) == 0 ? draw(&random, system->level) : NONE;
        system->access_count = (size_t)draw(&random, MOST_ACCESS + 1);
        for (size_t j = 0; j < system->access_count; j++) {
            system->access[j].key = (uint64_t)draw(&random, KEYS);
            system->access[j].writes = draw(&random, 3) == 0;
        }
        system->exclusive = draw(&random, 25) == 0;
        system->calling_thread = draw(&random, 8) == 0;
        system->conditional = system->access_count > 0 && draw(&random, 4) == 0;
        system->enabled = draw(&random, 10) != 0;
    }
}

static bool set_leads_to(const model *plan, int set, int later_set)
{
    while (later_set > set && plan->set_follows_previous[later_set])
        later_set--;
    return set != NONE && later_set == set;
}

static bool is_constrained(const model *plan, const model_system *first, const model_system *second)
{
    return second->after == first->index || first->before == second->index ||
           set_leads_to(plan, first->set, second->after_set) ||
           (first->set != second->set && set_leads_to(plan, first->set, second->set));
}

/* The order as the header words it: the earliest system goes next, after those that it needs, chosen
 * alike. */
static void find_order(model *plan)
{
    for (int a = 0; a < SYSTEMS; a++) {
        for (int b = 0; b < SYSTEMS; b++)
            plan->precedes[a][b] = is_constrained(plan, &plan->systems[a], &plan->systems[b]);
    }
    for (int via = 0; via < SYSTEMS; via++) {
        for (int pair = 0; pair < SYSTEMS * SYSTEMS; pair++) {
            int a = pair / SYSTEMS;
            int b = pair % SYSTEMS;
            plan->precedes[a][b] |= plan->precedes[a][via] && plan->precedes[via][b];
        }
    }
    bool placed[SYSTEMS] = {false};
    for (int position = 0; position < SYSTEMS; position++) {
        int next = NONE;
        for (int candidate = 0; candidate < SYSTEMS; candidate++) {
            if (!placed[candidate] && (next == NONE || plan->precedes[candidate][next])) {
                next = candidate;
                candidate = NONE;
            }
        }
        placed[next] = true;
        plan->order[position] = next;
    }
}

static bool holds_in(const model_state *state, const model_system *system)
{
    return !system->conditional || state->cells[system->access[0].key] % 3 != 0;
}

static void apply(model_state *state, const model_system *system)
{
    uint64_t seen = mix(state->seen[system->index], (uint64_t)system->index);
    for (int other = 0; other < SYSTEMS; other++) {
        if (system->exclusive || system->owner->precedes[other][system->index])
            seen = mix(seen, state->seen[other]);
    }
    for (size_t i = 0; i < system->access_count; i++) {
        uint64_t *cell = &state->cells[system->access[i].key];
        seen = mix(seen, *cell);
        if (system->access[i].writes)
            *cell = seen;
    }
    for (size_t key = 0; system->exclusive && key < KEYS; key++)
        state->cells[key] = mix(state->cells[key], seen);
    state->seen[system->index] = seen;
}

static bool holds(void *context)
{
    const model_system *system = context;
    return holds_in(&system->owner->state, system);
}

static void run_system(void *const *arguments, void *context)
{
    (void)arguments;
    const model_system *system = context;
    model *plan = system->owner;
    if ((system->calling_thread || system->exclusive) && !pthread_equal(pthread_self(), plan->caller))
        plan->strayed = true;
    /* Gives other threads a chance to overtake. */
    if (system->index % 8 == 0)
        pause_for(plan->slow ? 100 : 1);
    apply(&plan->state, system);
}

static void add_system(fixture *test, model_system *system)
{
    char name[NAME_CAPACITY];
    char sets[NAME_CAPACITY] = "";
    char after[2 * NAME_CAPACITY];
    char before[NAME_CAPACITY];
    snprintf(name, sizeof name, "%d", system->index);
    snprintf(after, sizeof after, "%d?, set %d?", system->after, system->after_set);
    snprintf(before, sizeof before, "%d?", system->before);
    if (system->set != NONE)
        snprintf(sets, sizeof sets, "set %d", system->set);
    ADD(test, name, .run = run_system, .context = system, .access = system->access,
        .access_count = system->access_count, .sets = sets, .after = after, .before = before,
        .condition = {system->conditional ? holds : NULL, system}, .disabled = !system->enabled,
        .exclusive = system->exclusive, .calling_thread = system->calling_thread);
}

static void build(fixture *test, model *plan, keel_executor *executor, uint64_t seed)
{
    memset(plan, 0, sizeof *plan);
    plan->caller = pthread_self();
    invent(plan, seed);
    find_order(plan);
    fixture_open(test, (keel_scheduler_desc){.executor = executor});
    for (int set = 0; set < SETS; set++) {
        char name[NAME_CAPACITY];
        char previous[NAME_CAPACITY];
        snprintf(name, sizeof name, "set %d", set);
        snprintf(previous, sizeof previous, "set %d", set - 1);
        ADD_SET(test, name, .after = plan->set_follows_previous[set] ? previous : NULL);
    }
    for (int i = 0; i < SYSTEMS; i++)
        add_system(test, &plan->systems[i]);
    PREPARE(test);
}

static void play(executor_kind kind, bool eager)
{
    static fixture test;
    static model plan;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        test_host host;
        keel_executor_desc desc = {.threads = 2 + seed % 3, .eager = eager};
        build(&test, &plan, host_open(&host, kind, desc), seed);
        plan.slow = !eager;
        model_state expected = {0};
        for (int run = 0; run < RUNS; run++) {
            for (int position = 0; position < SYSTEMS; position++) {
                const model_system *system = &plan.systems[plan.order[position]];
                if (system->enabled && holds_in(&expected, system))
                    apply(&expected, system);
            }
            cr_assert(keel_scheduler_run(test.scheduler, test.stage) &&
                          memcmp(&plan.state, &expected, sizeof expected) == 0 && !plan.strayed,
                      "seed %u, run %d", seed, run);
        }
        fixture_close(&test);
        host_close(&host);
    }
}

TestSuite(model, .timeout = 300);

Test(model, the_serial_executor_gives_the_models_result)
{
    play(SERIAL, true);
}

Test(model, a_pool_gives_the_models_result)
{
    play(POOL, true);
}

Test(model, a_pool_that_begins_to_share_in_mid_run_gives_the_models_result)
{
    play(POOL, false);
}

Test(model, a_host_gives_the_models_result_however_it_runs_its_jobs)
{
    play(HOST_THREAD, true);
    play(HOST_INLINE, true);
    play(HOST_LATE, true);
}

static bool conflict(const model_system *first, const model_system *second)
{
    bool found = first->exclusive || second->exclusive;
    for (size_t i = 0; i < first->access_count; i++) {
        for (size_t j = 0; j < second->access_count; j++)
            found |= first->access[i].key == second->access[j].key &&
                     (first->access[i].writes || second->access[j].writes);
    }
    return found;
}

typedef struct pair_counts {
    int of[SYSTEMS][SYSTEMS];
} pair_counts;

static void count_pair(const keel_ambiguity *pair, void *context)
{
    pair_counts *counts = context;
    counts->of[strtol(pair->first, NULL, 10)][strtol(pair->second, NULL, 10)]++;
}

Test(model, the_order_and_the_ambiguities_are_the_models)
{
    static fixture test;
    static model plan;
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        build(&test, &plan, NULL, seed);
        pair_counts expected = {0};
        bool same_order = true;
        for (size_t position = 0; position < SYSTEMS; position++) {
            int first = plan.order[position];
            keel_system_info info;
            same_order &= keel_scheduler_system_at(test.scheduler, position, &info) &&
                          info.context == &plan.systems[first];
            for (size_t later = position + 1; later < SYSTEMS; later++) {
                int second = plan.order[later];
                expected.of[first][second] =
                    conflict(&plan.systems[first], &plan.systems[second]) && !plan.precedes[first][second];
            }
        }
        cr_assert(same_order, "seed %u", seed);
        pair_counts listed = {0};
        cr_assert(keel_scheduler_ambiguities(test.scheduler, count_pair, &listed));
        cr_assert_eq(memcmp(&listed, &expected, sizeof listed), 0, "seed %u", seed);
        fixture_close(&test);
    }
}
