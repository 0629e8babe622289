/* Providers: turning parameters into arguments, and refusing them. */
#include "support.h"

static fixture test;
static int cells[2];
static int resolutions;

/* A parameter is a word that says what to do with it. */
static bool resolve(keel_resolver *resolver, const void *parameter, void **argument, void *context)
{
    const char *word = parameter;
    resolutions++;
    if (strcmp(word, "refuse") == 0)
        return keel_resolver_fail(resolver, keel_resolver_system(resolver));
    if (strcmp(word, "refuse silently") == 0)
        return false;
    if (strcmp(word, "refuse, but return true") == 0)
        return !keel_resolver_fail(resolver, "no such thing");
    if (strcmp(word, "destroy") == 0) {
        keel_scheduler_destroy(test.scheduler);
        return true;
    }
    size_t cell = strcmp(word, "target") == 0;
    char name[NAME_CAPACITY];
    snprintf(name, sizeof name, "cell %zu", cell);
    *argument = (int *)context + cell;
    return keel_resolver_access(resolver, (keel_access){cell, cell == 1, name});
}

static void set_up(void)
{
    fixture_open(&test, (keel_scheduler_desc){.provider = {resolve, cells}});
}

static void tear_down(void)
{
    fixture_close(&test);
}

static void accumulate(void *const *arguments, void *context)
{
    (void)context;
    *(int *)arguments[1] += *(const int *)arguments[0];
}

FIXTURE_TEST(parameters, are_resolved_once_and_passed_in_order)
{
    const void *parameters[] = {"source", "target"};
    ADD(&test, "add", .run = accumulate, .parameters = parameters, .parameter_count = 2);
    parameters[0] = "refuse";
    cr_assert_eq(resolutions, 0);
    PREPARE(&test);
    cells[0] = 7;
    cr_assert(keel_scheduler_run(test.scheduler, test.stage));
    cr_assert(keel_scheduler_run(test.scheduler, test.stage));
    cr_assert_eq(cells[1], 14);
    cr_assert_eq(resolutions, 2);
}

static void keep_pair(const keel_ambiguity *pair, void *kept)
{
    *(keel_ambiguity *)kept = *pair;
}

FIXTURE_TEST(parameters, their_access_counts_as_the_systems_own)
{
    const void *parameters[] = {"target"};
    ADD(&test, "writer", .parameters = parameters, .parameter_count = 1);
    ADD(&test, "reader", READS(1, NULL));
    PREPARE(&test);
    keel_ambiguity pair = {"", "", ""};
    cr_assert(keel_scheduler_ambiguities(test.scheduler, keep_pair, &pair));
    cr_assert_str_eq(pair.first, "writer");
    cr_assert_str_eq(pair.key, "cell 1");
}

FIXTURE_TEST(parameters, every_refusal_is_reported_once)
{
    const void *first[] = {"source", "refuse", "refuse silently"};
    const void *second[] = {"refuse"};
    ADD(&test, "a", .parameters = first, .parameter_count = 3);
    ADD(&test, "b", .parameters = second, .parameter_count = 1);
    cr_assert_not(keel_scheduler_prepare(test.scheduler));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_PARAMETER, "system 'a', parameter 2: a");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_PARAMETER, "parameter 3: the provider refused it");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_PARAMETER, "system 'b', parameter 1: b");
}

FIXTURE_TEST(parameters, a_refusal_stands_whatever_the_provider_returns)
{
    const void *parameters[] = {"refuse, but return true"};
    ADD(&test, "a", .parameters = parameters, .parameter_count = 1);
    cr_assert_not(keel_scheduler_prepare(test.scheduler));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_PARAMETER, "no such thing");
}

FIXTURE_TEST(parameters, a_provider_cannot_destroy_its_scheduler)
{
    const void *parameters[] = {"destroy"};
    ADD(&test, "a", .parameters = parameters, .parameter_count = 1);
    PREPARE(&test);
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                 "refused while the scheduler is being prepared");
    cr_assert_str_eq(run_trail(&test, test.stage), "a");
}
