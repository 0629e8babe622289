/* Listing systems and ambiguities, and printing the plan. */
#include "support.h"

#include <stdlib.h>

static fixture test;

static void set_up(void)
{
    fixture_open(&test, (keel_scheduler_desc){0});
}

static void tear_down(void)
{
    fixture_close(&test);
}

FIXTURE_TEST(inspect, systems_are_listed_by_stage_and_then_in_serial_order)
{
    int context = 0;
    keel_stage late = keel_scheduler_add_stage(test.scheduler, "late");
    ADD(&test, "x", .stage = late, .disabled = true, .run = do_nothing, .context = &context);
    ADD(&test, "b", .after = "a");
    ADD(&test, "a");
    PREPARE(&test);
    const char *expected[] = {"a", "b", "x"};
    keel_system_info info;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        cr_assert(keel_scheduler_system_at(test.scheduler, i, &info));
        cr_assert_str_eq(info.name, expected[i]);
        cr_assert_eq(info.enabled, i < 2);
    }
    cr_assert_eq(info.stage, late);
    cr_assert_str_eq(info.stage_name, "late");
    cr_assert_eq(info.context, &context);
    cr_assert_not(keel_scheduler_system_at(test.scheduler, COUNT_OF(expected), &info));
}

static void write_pair(const keel_ambiguity *pair, void *text)
{
    size_t length = strlen(text);
    snprintf((char *)text + length, TEXT_CAPACITY - length, "%s/%s:%s ", pair->first, pair->second,
             pair->key ? pair->key : "-");
}

static void expect_ambiguities(const char *expected)
{
    char text[TEXT_CAPACITY] = "";
    PREPARE(&test);
    cr_assert(keel_scheduler_ambiguities(test.scheduler, write_pair, text));
    cr_assert_str_eq(text, expected, "listed \"%s\"", text);
}

FIXTURE_TEST(inspect, conflicts_are_ambiguous_even_where_other_conflicts_separate_them)
{
    ADD(&test, "a", WRITES(1, NULL));
    ADD(&test, "b", READS(1, "one"));
    ADD(&test, "c", READS(1, NULL));
    ADD(&test, "d", WRITES(1, NULL));
    ADD(&test, "e", WRITES(2, NULL));
    ADD(&test, "f", WRITES(2, NULL));
    ADD(&test, "elsewhere", WRITES(1, NULL), .stage = keel_scheduler_add_stage(test.scheduler, "late"));
    expect_ambiguities("a/b:one a/c:one a/d:one b/d:one c/d:one e/f:- ");
}

FIXTURE_TEST(inspect, a_chain_of_constraints_settles_an_ambiguity)
{
    ADD(&test, "a", WRITES(1, "one"), .sets = "early");
    ADD(&test, "between", .after = "early");
    ADD(&test, "b", WRITES(1, "one"), .after = "between");
    ADD(&test, "alone", .exclusive = true, .after = "between");
    expect_ambiguities("b/alone:- ");
}

static void destroy_while_listing(const keel_ambiguity *pair, void *listed)
{
    (void)pair;
    keel_system_info info;
    *(bool *)listed = keel_scheduler_system_at(test.scheduler, 0, &info);
    keel_scheduler_destroy(test.scheduler);
}

FIXTURE_TEST(inspect, a_visitor_may_look_but_not_change)
{
    bool listed = false;
    ADD(&test, "a");
    ADD(&test, "b", .exclusive = true);
    PREPARE(&test);
    cr_assert(keel_scheduler_ambiguities(test.scheduler, destroy_while_listing, &listed));
    cr_assert(listed);
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_LIFECYCLE,
                 "refused while ambiguities or constraints are being listed");
    cr_assert_str_eq(run_trail(&test, test.stage), "a b");
}

static void expect_plan(keel_plan_format format, const char *expected)
{
    PREPARE(&test);
    FILE *file = tmpfile();
    cr_assert(keel_scheduler_print_plan(test.scheduler, format, file));
    char *text = read_back(file);
    cr_expect_str_eq(text, expected, "printed:\n%s", text);
    free(text);
}

static bool always(void *context)
{
    (void)context;
    return true;
}

FIXTURE_TEST(inspect, the_text_plan_says_what_each_system_waits_for_and_why)
{
    keel_scheduler_add_stage(test.scheduler, "empty");
    ADD(&test, "load", WRITES(1, "rows"), .sets = "input, unused");
    ADD(&test, "count", READS(1, NULL), .condition = {always, NULL});
    ADD(&test, "log", WRITES(7, NULL), .after = "input", .calling_thread = true);
    ADD(&test, "flush", READS(7, NULL), .disabled = true);
    ADD(&test, "swap", .exclusive = true);
    ADD(&test, "last");
    expect_plan(KEEL_PLAN_TEXT,
                "stage main\n"
                "  load\n"
                "  count [conditional] waits for load (rows)\n"
                "  end of input waits for load (order)\n"
                "  log [calling thread] waits for end of input (order)\n"
                "  flush [disabled] waits for log (key 7)\n"
                "  swap [exclusive] waits for load (exclusive), count (exclusive), log (exclusive), "
                "flush (exclusive)\n"
                "  last waits for swap (exclusive)\n"
                "stage empty\n");
}

FIXTURE_TEST(inspect, the_dot_plan_escapes_names_and_dashes_conflicts)
{
    ADD(&test, "say \"hi\"", WRITES(1, "a\\b"));
    ADD(&test, "read", READS(1, NULL));
    ADD(&test, "then", .after = "read");
    expect_plan(KEEL_PLAN_DOT, "digraph plan {\n"
                               "  subgraph cluster_1 {\n"
                               "    label=\"main\";\n"
                               "    n1_0 [label=\"say \\\"hi\\\"\", shape=box];\n"
                               "    n1_1 [label=\"read\", shape=box];\n"
                               "    n1_0 -> n1_1 [style=dashed, label=\"a\\\\b\"];\n"
                               "    n1_2 [label=\"then\", shape=box];\n"
                               "    n1_1 -> n1_2;\n"
                               "  }\n"
                               "}\n");
}

FIXTURE_TEST(inspect, missing_arguments_and_unwritable_files_are_reported)
{
    const keel_scheduler_error_code code = KEEL_SCHEDULER_ERROR_ARGUMENT;
    PREPARE(&test);
    cr_assert_not(keel_scheduler_system_at(test.scheduler, 0, NULL));
    expect_error(&test.errors, code, "`info` is NULL");
    cr_assert_not(keel_scheduler_ambiguities(test.scheduler, NULL, NULL));
    expect_error(&test.errors, code, "`visit` is NULL");
    cr_assert_not(keel_scheduler_print_plan(test.scheduler, KEEL_PLAN_TEXT, NULL));
    expect_error(&test.errors, code, "the file is NULL");
    cr_assert_not(keel_scheduler_print_plan(test.scheduler, KEEL_PLAN_DOT + 1, stdout));
    expect_error(&test.errors, code, "there is no format 2");

    char buffer[1] = "";
    FILE *read_only = fmemopen(buffer, sizeof buffer, "r");
    cr_assert_not(keel_scheduler_print_plan(test.scheduler, KEEL_PLAN_TEXT, read_only));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_FILE, "the file could not be written");
    fclose(read_only);
}

static void write_constraint(const keel_constraint *pair, void *text)
{
    write_pair(&(keel_ambiguity){pair->first, pair->second, NULL}, text);
}

FIXTURE_TEST(inspect, constraints_are_listed_through_sets_but_not_through_systems)
{
    ADD(&test, "a", .sets = "early", WRITES(1, NULL));
    ADD(&test, "b", .sets = "early", WRITES(1, NULL));
    ADD(&test, "c", .after = "early");
    ADD(&test, "d", .after = "c");
    PREPARE(&test);
    char text[TEXT_CAPACITY] = "";
    cr_assert(keel_scheduler_constraints(test.scheduler, write_constraint, text));
    cr_assert_str_eq(text, "a/c:- b/c:- c/d:- ", "listed \"%s\"", text);
}

FIXTURE_TEST(inspect, access_and_profiling_can_be_read_back)
{
    ADD(&test, "a", .exclusive = true);
    ADD(&test, "b", WRITES(7, "seven"));
    PREPARE(&test);
    keel_system_info info;
    cr_assert(keel_scheduler_system_at(test.scheduler, 0, &info) && info.exclusive && !info.conditional);
    keel_access access;
    cr_assert(keel_scheduler_access_at(test.scheduler, 1, 0, &access) && access.key == 7 && access.writes);
    cr_assert_str_eq(access.name, "seven");
    cr_assert_not(keel_scheduler_access_at(test.scheduler, 1, 1, &access));
    cr_assert_not(keel_scheduler_access_at(test.scheduler, 2, 0, &access));

    keel_scheduler_profile(test.scheduler, &(keel_profile_desc){.trace_length = 9});
    cr_assert_eq(keel_scheduler_profiling(test.scheduler).trace_length, 9);
    keel_scheduler_profile(test.scheduler, NULL);
    cr_assert_not(keel_scheduler_profiling(test.scheduler).timings);
}
