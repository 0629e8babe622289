/* Lets Criterion work under the sanitizers. It is linked into every test program of such a build, and
 * tests/runner/faults.sh shows that a leak or a race still fails the run. */
#include <stdlib.h>

#if defined(KEEL_SANITIZE_THREAD) && defined(__linux__) && defined(__x86_64__)

/* Criterion shares memory with its workers at the address 0x200000000000 + rand_r() * 16 MiB, which is nearly
 * always one that ThreadSanitizer has reserved. These draws land in the gap that it leaves for the program,
 * from 0x550000000000 up to the executable. */
enum {
    FIRST_FREE_SLOT = 0x350000,
    FREE_SLOTS = 0x4000,
};

int rand_r(unsigned *seed)
{
    return FIRST_FREE_SLOT + (int)(++*seed % FREE_SLOTS);
}

#endif

/* Tests run in workers, which have this variable. The process that starts them leaks when one is skipped. */
int __lsan_is_turned_off(void) // NOLINT(bugprone-reserved-identifier): its hook
{
    return getenv("BXFI_MAP") == NULL;
}
