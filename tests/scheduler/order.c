/* The serial order, and which systems take their turn in it. */
#include "support.h"

static fixture test;

static void set_up(void)
{
    fixture_open(&test, (keel_scheduler_desc){0});
}

static void tear_down(void)
{
    fixture_close(&test);
}

static void expect_trail(keel_stage stage, const char *expected)
{
    const char *trail = run_trail(&test, stage);
    cr_assert_str_eq(trail, expected, "ran \"%s\" instead of \"%s\"", trail, expected);
}

FIXTURE_TEST(order, systems_run_as_added_and_only_in_their_stage)
{
    keel_stage late = keel_scheduler_add_stage(test.scheduler, "late");
    keel_stage empty = keel_scheduler_add_stage(test.scheduler, "empty");
    ADD(&test, "c");
    ADD(&test, "x", .stage = late);
    ADD(&test, "a");
    ADD(&test, "b");
    PREPARE(&test);
    expect_trail(test.stage, "c a b");
    expect_trail(late, "x");
    expect_trail(empty, "");
    expect_trail(test.stage, "c a b");
}

FIXTURE_TEST(order, a_needed_system_is_pulled_forward_to_just_before_the_one_that_needs_it)
{
    ADD(&test, "a");
    ADD(&test, "b", .after = "d");
    ADD(&test, "c");
    ADD(&test, "d");
    ADD(&test, "e", .before = "c");
    PREPARE(&test);
    expect_trail(test.stage, "a d b e c");
}

FIXTURE_TEST(order, systems_pulled_forward_keep_the_order_they_were_added_in)
{
    ADD(&test, "last", .after = "d, group");
    ADD(&test, "a");
    ADD(&test, "b", .sets = "group");
    ADD(&test, "other");
    ADD(&test, "d", .after = "a");
    ADD(&test, "e", .sets = "group");
    PREPARE(&test);
    expect_trail(test.stage, "a b d e last other");
}

FIXTURE_TEST(order, constraints_of_a_set_apply_to_every_member)
{
    ADD(&test, "draw");
    ADD(&test, "move", .sets = "physics");
    ADD(&test, "collide", .sets = "physics, physics");
    ADD(&test, "keys", .sets = "input");
    ADD(&test, "mouse", .sets = "input");
    ADD_SET(&test, "physics", .after = "input", .before = "draw");
    PREPARE(&test);
    expect_trail(test.stage, "keys mouse move collide draw");
}

FIXTURE_TEST(order, a_set_without_members_still_orders_its_neighbours)
{
    ADD_SET(&test, "anchor");
    ADD(&test, "second", .after = "anchor");
    ADD(&test, "first", .before = "anchor");
    PREPARE(&test);
    expect_trail(test.stage, "first second");
}

FIXTURE_TEST(order, a_set_orders_its_members_in_each_of_its_stages)
{
    keel_stage late = keel_scheduler_add_stage(test.scheduler, "late");
    ADD_SET(&test, "middle", .after = "early", .before = "final");
    ADD(&test, "c", .sets = "final");
    ADD(&test, "b", .sets = "middle");
    ADD(&test, "a", .sets = "early");
    ADD(&test, "z", .stage = late, .sets = "final");
    ADD(&test, "x", .stage = late, .sets = "early");
    PREPARE(&test);
    expect_trail(test.stage, "a b c");
    expect_trail(late, "x z");
}

FIXTURE_TEST(order, an_optional_target_counts_only_if_present)
{
    ADD(&test, "a", .after = " absent? ,\tlater one ? ", .before = "missing?", .sets = " ");
    ADD(&test, "later one", .after = "");
    PREPARE(&test);
    expect_trail(test.stage, "later one a");
}

FIXTURE_TEST(order, names_and_lists_are_copied)
{
    char name[] = "first";
    char list[] = "second";
    ADD(&test, "second");
    ADD(&test, name, .before = list, .run = do_nothing);
    memset(name, 'x', strlen(name));
    memset(list, 'x', strlen(list));
    PREPARE(&test);
    keel_system_info info;
    cr_assert(keel_scheduler_system_at(test.scheduler, 0, &info));
    cr_assert_str_eq(info.name, "first");
}

static bool is_raised(void *flag)
{
    return *(bool *)flag;
}

static void toggle(void *const *arguments, void *flag)
{
    (void)arguments;
    *(bool *)flag = !*(bool *)flag;
}

FIXTURE_TEST(order, a_condition_is_asked_just_before_its_system)
{
    bool flag = false;
    ADD(&test, "early", .condition = {is_raised, &flag});
    ADD(&test, "toggle", .run = toggle, .context = &flag);
    ADD(&test, "late", .condition = {is_raised, &flag});
    PREPARE(&test);
    expect_trail(test.stage, "late");
    expect_trail(test.stage, "early");
}

FIXTURE_TEST(order, systems_and_sets_are_switched_before_and_after_prepare)
{
    ADD(&test, "a", .disabled = true);
    ADD(&test, "b", .sets = "pair");
    ADD(&test, "c", .sets = "pair");
    ADD(&test, "d");
    cr_assert(keel_scheduler_enable(test.scheduler, "d", false));
    PREPARE(&test);
    expect_trail(test.stage, "b c");
    cr_assert(keel_scheduler_enable(test.scheduler, "pair", false));
    cr_assert(keel_scheduler_enable(test.scheduler, "a", true));
    expect_trail(test.stage, "a");
    cr_assert(keel_scheduler_enable(test.scheduler, "c", true));
    expect_trail(test.stage, "a c");
}

static bool count_question(void *count)
{
    ++*(int *)count;
    return true;
}

FIXTURE_TEST(order, a_disabled_system_orders_its_neighbours_and_its_condition_is_not_asked)
{
    int questions = 0;
    ADD(&test, "c", .after = "b");
    ADD(&test, "b", .after = "a", .disabled = true, .condition = {count_question, &questions});
    ADD(&test, "a");
    PREPARE(&test);
    expect_trail(test.stage, "a c");
    cr_assert_eq(questions, 0);
}

static void count_run(void *const *arguments, void *count)
{
    (void)arguments;
    ++*(int *)count;
}

FIXTURE_TEST(order, a_chain_of_a_hundred_thousand_is_ordered_without_recursion)
{
    enum {
        LENGTH = 100000
    };
    int runs = 0;
    bool added = true;
    for (int i = 0; i < LENGTH; i++) {
        char name[NAME_CAPACITY];
        char next[NAME_CAPACITY];
        snprintf(name, sizeof name, "%d", i);
        snprintf(next, sizeof next, "%d?", i + 1);
        added &= TRY_ADD(&test, name, .after = next, .run = count_run, .context = &runs);
    }
    cr_assert(added);
    PREPARE(&test);
    keel_system_info info;
    cr_assert(keel_scheduler_system_at(test.scheduler, 0, &info));
    cr_assert_str_eq(info.name, "99999");
    cr_assert(keel_scheduler_run(test.scheduler, test.stage));
    cr_assert_eq(runs, LENGTH);
}
