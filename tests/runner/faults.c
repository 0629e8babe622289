/* Tests that go wrong on purpose, one way each. faults.sh runs them singly and expects each to be caught. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void *volatile block;
static volatile int counter;

Test(sound, passes)
{
    cr_assert_eq(counter, 0);
}

Test(sound, is_skipped)
{
    cr_skip_test("on purpose");
}

Test(fault, assertion)
{
    cr_assert_eq(counter, 1);
}

Test(fault, crash)
{
    abort();
}

Test(fault, timeout, .timeout = 0.1)
{
    pause();
}

static void fail_afterwards(void)
{
    cr_assert_eq(counter, 0);
}

Test(fault, assertion_in_fini, .fini = fail_afterwards)
{
    counter = 1;
}

Test(fault, crash_in_fini, .fini = abort)
{
    cr_assert_eq(counter, 0);
}

Test(fault, leak, .init = cr_redirect_stderr)
{
    /* Many, since a stale register can keep the last alive. */
    for (int i = 0; i < 100; i++)
        block = malloc(1);
}

Test(fault, use_after_free)
{
    block = calloc(1, sizeof counter);
    free(block);
    counter = *(int *)block; // NOLINT(clang-analyzer-unix.Malloc): the fault to be caught
}

Test(fault, overflow, .init = cr_redirect_stderr)
{
    counter = INT_MAX;
    counter = counter + 1;
}

static void *count(void *unused)
{
    counter = counter + 1;
    return unused;
}

Test(fault, race, .init = cr_redirect_stderr)
{
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, count, NULL), 0);
    /* Two writes in the same instant can escape the sanitizer. Waiting like this does not order them. */
    while (counter == 0)
        continue;
    count(NULL);
    pthread_join(thread, NULL);
}
