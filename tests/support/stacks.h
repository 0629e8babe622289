/* Making threads fail to start, on Linux with glibc: their stacks are made large, and address space scarce.
 */
#ifndef TESTS_SUPPORT_STACKS_H
#define TESTS_SUPPORT_STACKS_H

#include <keel/scheduler.h>

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static inline size_t address_space_in_use(void)
{
    char pages[64] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    cr_assert(file && fgets(pages, sizeof pages, file));
    fclose(file);
    return strtoul(pages, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

/* Leaves room for that many stacks and a half. Returns the RLIMIT_AS to put back. */
static inline struct rlimit leave_room_for_threads(size_t count)
{
    /* ThreadSanitizer starts a thread of its own along with the first, which must not take one of the
     * stacks. */
    keel_executor_destroy(keel_executor_create(&(keel_executor_desc){.threads = 2}));

    const size_t stack_size = (size_t)128 << 20;
    pthread_attr_t large;
    pthread_attr_init(&large);
    cr_assert_eq(pthread_attr_setstacksize(&large, stack_size), 0);
    cr_assert_eq(pthread_setattr_default_np(&large), 0);
    pthread_attr_destroy(&large);

    struct rlimit usual = {0};
    cr_assert_eq(getrlimit(RLIMIT_AS, &usual), 0);
    struct rlimit tight = {address_space_in_use() + (count * stack_size) + (stack_size / 2), usual.rlim_max};
    cr_assert_eq(setrlimit(RLIMIT_AS, &tight), 0);
    return usual;
}

#endif
