/* Timings and traces. Only lower bounds on time are checked, which hold however busy the machine is. */
#include "support.h"

#include <stdlib.h>

#if HAVE_JSON_C
#include <json.h>
#endif

enum {
    PAUSE_MICROSECONDS = 200
};

static fixture test;

TestSuite(profile, .timeout = 120);

static void take_a_while(void *const *arguments, void *context)
{
    (void)arguments;
    (void)context;
    pause_for(PAUSE_MICROSECONDS);
}

static keel_system_info run_and_look(size_t index)
{
    keel_system_info info;
    cr_assert(keel_scheduler_run(test.scheduler, test.stage));
    cr_assert(keel_scheduler_system_at(test.scheduler, index, &info));
    return info;
}

static bool never(void *context)
{
    (void)context;
    return false;
}

Test(profile, timings_count_the_runs_made_while_they_are_on)
{
    for (executor_kind kind = SERIAL; kind < EXECUTOR_KINDS; kind++) {
        test_host host;
        keel_executor *executor = host_open(&host, kind, (keel_executor_desc){.threads = 2, .eager = true});
        fixture_open(&test, (keel_scheduler_desc){.executor = executor});
        ADD(&test, "slow", .run = take_a_while);
        ADD(&test, "skipped", .condition = {never, NULL});
        PREPARE(&test);
        cr_assert_eq(run_and_look(0).runs, 0);

        cr_assert(keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.timings = true}));
        keel_system_info first = run_and_look(0);
        keel_system_info second = run_and_look(0);
        cr_assert_eq(second.runs, 2);
        cr_assert_geq(second.last_ns, PAUSE_MICROSECONDS * UINT64_C(1000));
        cr_assert_eq(second.total_ns, first.last_ns + second.last_ns);
        cr_assert_eq(run_and_look(1).runs, 0);

        cr_assert(keel_scheduler_profile(test.scheduler, NULL));
        cr_assert_eq(run_and_look(0).runs, 3);
        cr_assert(keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.timings = true}));
        cr_assert_eq(run_and_look(0).runs, 1);
        fixture_close(&test);
        host_close(&host);
    }
}

Test(profile, a_trace_that_was_not_kept_cannot_be_printed)
{
    fixture_open(&test, (keel_scheduler_desc){0});
    PREPARE(&test);
    cr_assert_not(keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.trace_length = SIZE_MAX}));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_MEMORY, "keel_scheduler_profile: out of memory");
    cr_assert_not(keel_scheduler_print_trace(test.scheduler, stdout));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_LIFECYCLE, "no trace is kept");
    fixture_close(&test);
}

#if HAVE_JSON_C

static json_object *parse_trace(void)
{
    FILE *file = tmpfile();
    cr_assert(keel_scheduler_print_trace(test.scheduler, file));
    char *text = read_back(file);
    json_tokener *parser = json_tokener_new();
    json_tokener_set_flags(parser, JSON_TOKENER_STRICT);
    json_object *trace = json_tokener_parse_ex(parser, text, -1);
    cr_assert_not_null(trace, "not JSON: %s", text);
    cr_assert_null(strchr(text, '\t'), "json-c accepts raw control characters, but JSON does not");
    json_tokener_free(parser);
    free(text);
    return trace;
}

static size_t event_count(const json_object *trace)
{
    return json_object_array_length(json_object_object_get(trace, "traceEvents"));
}

static json_object *field(const json_object *trace, size_t event, const char *name)
{
    const json_object *events = json_object_object_get(trace, "traceEvents");
    json_object *value = json_object_object_get(json_object_array_get_idx(events, event), name);
    cr_assert_not_null(value, "event %zu has no %s", event, name);
    return value;
}

Test(profile, a_trace_is_json_and_holds_the_latest_runs)
{
    const char *awkward = "a \"quoted\"\tback\\slash";
    fixture_open(&test, (keel_scheduler_desc){0});
    ADD(&test, awkward, .run = take_a_while);
    ADD(&test, "plain");
    cr_assert(keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.trace_length = 3}));
    PREPARE(&test);
    json_object *trace = parse_trace();
    cr_assert_eq(event_count(trace), 0);
    json_object_put(trace);

    for (uint64_t runs = 1; runs <= 4; runs++)
        cr_assert_eq(run_and_look(0).runs, runs);
    trace = parse_trace();
    cr_assert_eq(event_count(trace), 3);
    cr_assert_str_eq(json_object_get_string(field(trace, 0, "name")), "plain");
    cr_assert_str_eq(json_object_get_string(field(trace, 1, "name")), awkward);
    cr_assert_str_eq(json_object_get_string(field(trace, 1, "cat")), "main");
    cr_assert_str_eq(json_object_get_string(field(trace, 1, "ph")), "X");
    cr_assert_geq(json_object_get_double(field(trace, 1, "dur")), PAUSE_MICROSECONDS);
    cr_assert_geq(json_object_get_double(field(trace, 2, "ts")),
                  json_object_get_double(field(trace, 1, "ts")) + PAUSE_MICROSECONDS);
    json_object_put(trace);
    fixture_close(&test);
}

static void meet_in_pairs(void *const *arguments, void *arrived)
{
    (void)arguments;
    meet(arrived, 2);
}

Test(profile, systems_that_overlap_are_on_different_rows_of_a_trace)
{
    atomic_uint arrived = 0;
    keel_executor *executor = keel_executor_create(&(keel_executor_desc){.threads = 2, .eager = true});
    fixture_open(&test, (keel_scheduler_desc){.executor = executor});
    ADD(&test, "a", .run = meet_in_pairs, .context = &arrived, .calling_thread = true);
    ADD(&test, "b", .run = meet_in_pairs, .context = &arrived);
    PREPARE(&test);
    cr_assert(keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.trace_length = 2}));
    cr_assert(keel_scheduler_run(test.scheduler, test.stage));
    json_object *trace = parse_trace();
    cr_assert_eq(json_object_get_int(field(trace, 0, "tid")), 1);
    cr_assert_eq(json_object_get_int(field(trace, 1, "tid")), 2);
    json_object_put(trace);
    fixture_close(&test);
    keel_executor_destroy(executor);
}

#else

Test(profile, a_trace_is_json_and_holds_the_latest_runs)
{
    cr_skip_test("json-c is not installed");
}

#endif
