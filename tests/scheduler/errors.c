/* Misuse of a scheduler: each mistake gets its code and a message that names it, and changes nothing. */
#include "support.h"

#include <criterion/redirect.h>

static fixture test;

static void set_up(void)
{
    fixture_open(&test, (keel_scheduler_desc){0});
}

static void tear_down(void)
{
    fixture_close(&test);
}

static void expect_refusal(bool result, keel_scheduler_error_code code, const char *text)
{
    cr_assert_not(result, "accepted, instead of: %s", text);
    expect_error(&test.errors, code, text);
}

static void expect_invalid(bool result, const char *text)
{
    expect_refusal(result, KEEL_SCHEDULER_ERROR_ARGUMENT, text);
}

static void expect_nothing_was_added(void)
{
    PREPARE(&test);
    keel_system_info info;
    cr_assert_not(keel_scheduler_system_at(test.scheduler, 0, &info));
}

FIXTURE_TEST(errors, a_malformed_name_is_refused)
{
    expect_invalid(TRY_ADD(&test, NULL), "its name is missing");
    expect_invalid(TRY_ADD(&test, ""), "its name is missing");
    expect_invalid(TRY_ADD(&test, "a,b"), "system 'a,b': its name must hold no comma or '?'");
    expect_invalid(TRY_ADD(&test, "a "), "must not begin or end with a space");
    expect_invalid(keel_scheduler_add_stage(test.scheduler, NULL), "stage '': its name is missing");
    expect_invalid(keel_scheduler_add_set(test.scheduler, &(keel_scheduler_set_desc){.name = "why?"}),
                   "set 'why?': its name must hold no comma or '?'");
    expect_nothing_was_added();
}

FIXTURE_TEST(errors, a_malformed_list_is_refused)
{
    expect_invalid(TRY_ADD(&test, "a", .after = "b,,c"),
                   "system 'a': its `after` list \"b,,c\" has an empty");
    expect_invalid(TRY_ADD(&test, "a", .before = "b, "), "`before` list \"b, \" has an empty entry");
    expect_invalid(TRY_ADD(&test, "a", .sets = ",b"), "`sets` list \",b\" has an empty entry");
    expect_invalid(TRY_ADD(&test, "a", .after = "?"), "has an empty entry");
    expect_invalid(TRY_ADD(&test, "a", .after = "b? c"), "has a '?' that does not end a name");
    expect_invalid(TRY_ADD(&test, "a", .sets = "b?"), "`sets` list must hold no '?'");
    expect_invalid(keel_scheduler_add_set(test.scheduler, &(keel_scheduler_set_desc){"s", "a,", NULL}),
                   "set 's': its `after` list");
    expect_invalid(keel_scheduler_add_set(test.scheduler, &(keel_scheduler_set_desc){"s", NULL, "a,"}),
                   "set 's': its `before` list");
    expect_nothing_was_added();
}

FIXTURE_TEST(errors, an_incomplete_desc_is_refused)
{
    const void *parameters[] = {"x"};
    keel_scheduler_system_desc without_run = {.name = "a", .stage = test.stage};
    expect_invalid(keel_scheduler_add_system(test.scheduler, &without_run), "system 'a': it has no `run`");
    expect_invalid(keel_scheduler_add_system(test.scheduler, NULL), "add_system: the desc is NULL");
    expect_invalid(keel_scheduler_add_set(test.scheduler, NULL), "add_set: the desc is NULL");
    expect_invalid(TRY_ADD(&test, "a", .access_count = 1), "`access` is NULL");
    expect_invalid(TRY_ADD(&test, "a", .parameter_count = 1), "`parameters` is NULL");
    expect_invalid(TRY_ADD(&test, "a", .parameters = parameters, .parameter_count = 1), "without a provider");
    expect_nothing_was_added();
}

FIXTURE_TEST(errors, an_unknown_stage_is_refused)
{
    keel_scheduler_system_desc without_stage = {.name = "a", .run = do_nothing};
    expect_refusal(keel_scheduler_add_system(test.scheduler, &without_stage), KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "system 'a': there is no stage 0");
    expect_refusal(TRY_ADD(&test, "a", .stage = 2), KEEL_SCHEDULER_ERROR_NOT_FOUND, "there is no stage 2");
    expect_nothing_was_added();
    expect_refusal(keel_scheduler_run(test.scheduler, 0), KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "there is no stage 0");
    expect_refusal(keel_scheduler_run(test.scheduler, 2), KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "there is no stage 2");
    expect_refusal(keel_scheduler_run_stages(test.scheduler, 1, 2), KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "keel_scheduler_run_stages: there is no stage 2");
    expect_refusal(keel_scheduler_run_stages(test.scheduler, 1, 0), KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "there is no stage 0 after the first");
}

FIXTURE_TEST(errors, switching_an_unknown_name_is_refused)
{
    ADD(&test, "a", .after = "mentioned?");
    expect_refusal(keel_scheduler_enable(test.scheduler, "b", false), KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "no system or set is named 'b'");
    expect_refusal(keel_scheduler_enable(test.scheduler, "mentioned", false), KEEL_SCHEDULER_ERROR_NOT_FOUND,
                   "no system or set is named 'mentioned'");
    expect_invalid(keel_scheduler_enable(test.scheduler, NULL, false), "the name is NULL");
}

FIXTURE_TEST(errors, stage_names_are_unique_among_stages_only)
{
    expect_refusal(keel_scheduler_add_stage(test.scheduler, "main"), KEEL_SCHEDULER_ERROR_DUPLICATE,
                   "stage 'main': another stage has that name");
    cr_assert_eq(keel_scheduler_add_stage(test.scheduler, "next"), 2);
    ADD(&test, "main");
    PREPARE(&test);
}

FIXTURE_TEST(errors, prepare_reports_every_duplicate_unknown_target_and_cycle)
{
    keel_stage late = keel_scheduler_add_stage(test.scheduler, "late");
    ADD_SET(&test, "twice");
    ADD_SET(&test, "twice", .before = "nowhere");
    ADD(&test, "a", .after = "nobody", .sets = "both");
    ADD(&test, "both");
    ADD(&test, "a", .stage = late);
    ADD(&test, "x", .stage = late, .after = "x");
    cr_assert_not(keel_scheduler_prepare(test.scheduler));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_DUPLICATE, "set 'twice': another set has that name");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_NOT_FOUND, "set 'twice' is before 'nowhere', but no");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                 "system 'a' is after 'nobody', but no system or set has that name; write 'nobody?'");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_DUPLICATE, "system 'both': a set has that name");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_DUPLICATE, "system 'a': another system has that name");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_CYCLE, "stage 'late' has a cycle");
}

FIXTURE_TEST(errors, each_cycle_is_reported_with_its_path)
{
    ADD(&test, "bystander", .before = "a");
    ADD(&test, "a", .before = "b");
    ADD(&test, "b", .before = "c, x");
    ADD(&test, "c", .before = "a");
    ADD(&test, "x", .sets = "group", .after = "y");
    ADD(&test, "y", .after = "group");
    ADD(&test, "self", .before = "self");
    cr_assert_not(keel_scheduler_prepare(test.scheduler));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_CYCLE, ": a -> b -> c -> a;");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_CYCLE, ": x -> end of group -> y -> x;");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_CYCLE, ": self -> self;");
}

FIXTURE_TEST(errors, a_long_cycle_is_printed_whole)
{
    enum {
        LENGTH = 400
    };
    for (int i = 0; i < LENGTH; i++) {
        char name[NAME_CAPACITY];
        char next[NAME_CAPACITY];
        snprintf(name, sizeof name, "s%d", i);
        snprintf(next, sizeof next, "s%d", (i + 1) % LENGTH);
        ADD(&test, name, .before = next, .run = do_nothing);
    }
    expect_refusal(keel_scheduler_prepare(test.scheduler), KEEL_SCHEDULER_ERROR_CYCLE, "s398 -> s399 -> s0;");
}

FIXTURE_TEST(errors, a_target_in_another_stage_is_refused_even_if_optional)
{
    keel_stage late = keel_scheduler_add_stage(test.scheduler, "late");
    ADD_SET(&test, "here", .before = "there");
    ADD(&test, "a", .sets = "here", .after = "x?", .before = "there");
    ADD(&test, "x", .stage = late, .sets = "there");
    cr_assert_not(keel_scheduler_prepare(test.scheduler));
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                 "set 'here' in stage 'main' is before 'there', which is in stage 'late'");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                 "system 'a' in stage 'main' is after 'x', which is in stage 'late'");
    expect_error(&test.errors, KEEL_SCHEDULER_ERROR_NOT_FOUND,
                 "system 'a' in stage 'main' is before 'there'");
}

FIXTURE_TEST(errors, a_failed_prepare_can_be_mended_and_repeated)
{
    ADD(&test, "b", .after = "a", WRITES(1, "one"));
    expect_refusal(keel_scheduler_prepare(test.scheduler), KEEL_SCHEDULER_ERROR_NOT_FOUND, "after 'a'");
    expect_refusal(keel_scheduler_run(test.scheduler, test.stage), KEEL_SCHEDULER_ERROR_LIFECYCLE,
                   "not prepared");
    ADD(&test, "a", WRITES(1, "one"));
    PREPARE(&test);
    cr_assert_str_eq(run_trail(&test, test.stage), "a b");
}

FIXTURE_TEST(errors, calls_out_of_order_are_refused)
{
    const keel_scheduler_error_code code = KEEL_SCHEDULER_ERROR_LIFECYCLE;
    keel_system_info info;
    ADD(&test, "a");
    expect_refusal(keel_scheduler_run(test.scheduler, test.stage), code, "call keel_scheduler_prepare first");
    expect_refusal(keel_scheduler_system_at(test.scheduler, 0, &info), code, "not prepared");
    expect_refusal(keel_scheduler_print_plan(test.scheduler, KEEL_PLAN_TEXT, stdout), code, "not prepared");
    PREPARE(&test);
    expect_refusal(keel_scheduler_prepare(test.scheduler), code, "already prepared");
    expect_refusal(TRY_ADD(&test, "b"), code, "system 'b': the scheduler is already prepared");
    expect_refusal(keel_scheduler_add_stage(test.scheduler, "late"), code, "stage 'late': the scheduler is");
    expect_refusal(keel_scheduler_add_set(test.scheduler, &(keel_scheduler_set_desc){.name = "s"}), code,
                   "set 's': the scheduler is already prepared");
    cr_assert_str_eq(run_trail(&test, test.stage), "a");
}

static void reenter(void *const *arguments, void *accepted)
{
    (void)arguments;
    keel_system_info info;
    cr_assert_not(keel_scheduler_destroy(test.scheduler));
    *(bool *)accepted = keel_scheduler_run(test.scheduler, test.stage) ||
                        keel_scheduler_enable(test.scheduler, "after", false) ||
                        keel_scheduler_prepare(test.scheduler) || TRY_ADD(&test, "new") ||
                        keel_scheduler_profile(test.scheduler, NULL) ||
                        keel_scheduler_system_at(test.scheduler, 0, &info);
}

FIXTURE_TEST(errors, calls_from_inside_a_system_are_refused_and_the_run_goes_on)
{
    bool accepted = true;
    ADD(&test, "reenter", .run = reenter, .context = &accepted);
    ADD(&test, "after");
    PREPARE(&test);
    cr_assert_str_eq(run_trail(&test, test.stage), "after");
    cr_assert_not(accepted);
    const char *calls[] = {"destroy", "run", "enable", "prepare", "add_system", "profile", "system_at"};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        char message[TEXT_CAPACITY];
        snprintf(message, sizeof message, "keel_scheduler_%s: refused while a stage is running", calls[i]);
        expect_error(&test.errors, KEEL_SCHEDULER_ERROR_LIFECYCLE, message);
    }
}

FIXTURE_TEST(errors, without_an_owner_or_a_handler_errors_go_to_stderr)
{
    cr_redirect_stderr();
    cr_assert(keel_scheduler_destroy(NULL));
    cr_assert(keel_executor_destroy(NULL));
    cr_assert_eq(keel_scheduler_add_stage(NULL, "a"), 0);
    cr_assert_not(keel_scheduler_run(NULL, 1));
    cr_assert_not(keel_scheduler_print_trace(NULL, stdout));
    cr_assert_null(keel_resolver_system(NULL));
    cr_assert_not(keel_executor_parallel_for(NULL, NULL));
    keel_scheduler *plain = keel_scheduler_create(NULL);
    cr_assert_not(keel_scheduler_enable(plain, "a", true));
    cr_assert(keel_scheduler_destroy(plain));
    char printed[TEXT_CAPACITY] = "";
    fclose(stderr);
    cr_assert_gt(fread(printed, 1, sizeof printed - 1, cr_get_redirected_stderr()), 0);
    cr_assert_str_eq(printed, "keel: keel_scheduler_add_stage: the scheduler is NULL\n"
                              "keel: keel_scheduler_run: the scheduler is NULL\n"
                              "keel: keel_scheduler_print_trace: the scheduler is NULL\n"
                              "keel: keel_resolver_system: the resolver is NULL\n"
                              "keel: keel_executor_parallel_for: it needs a desc with a `run` function\n"
                              "keel: keel_scheduler_enable: no system or set is named 'a'\n");
}
