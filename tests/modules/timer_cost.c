/* What a tick's timers cost, counted in the pages of memory that it touches. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the standard way to ask for mprotect and sigaction */

#include "fixture.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

TestSuite(timer_cost, .fini = tear_down);

enum {
    WAITING = 200000,
    DUE = 10,
    TICKS = 10,
    MOST_TOUCHED = 8 * DUE, /* pages, of thousands */
    LARGE = 1 << 16,
    MOST_BLOCKS = 32
};

/* The game's large blocks, each on pages of its own. */
static struct {
    void *start;
    size_t size;
} blocks[MOST_BLOCKS];
static size_t page_size;
static volatile sig_atomic_t touched_pages;

static void *allocate_pages(size_t size, size_t alignment, void *context)
{
    if (size < LARGE)
        return test_heap_allocate(size, alignment, context);
    for (size_t index = 0; index < MOST_BLOCKS; index++) {
        if (!blocks[index].start) {
            blocks[index].size = (size + page_size - 1) / page_size * page_size;
            return blocks[index].start = aligned_alloc(page_size, blocks[index].size);
        }
    }
    return NULL;
}

static void release_pages(void *block, size_t size, size_t alignment, void *context)
{
    if (size < LARGE) {
        test_heap_release(block, size, alignment, context);
        return;
    }
    for (size_t index = 0; index < MOST_BLOCKS; index++)
        if (blocks[index].start == block)
            blocks[index].start = NULL;
    free(block);
}

/* Returns how many pages there are. */
static size_t protect_blocks(int access)
{
    size_t pages = 0;
    for (size_t index = 0; index < MOST_BLOCKS; index++) {
        if (blocks[index].start) {
            cr_assert_eq(mprotect(blocks[index].start, blocks[index].size, access), 0);
            pages += blocks[index].size / page_size;
        }
    }
    return pages;
}

static void open_page(int number, siginfo_t *fault, void *context)
{
    (void)context;
    for (size_t index = 0; index < MOST_BLOCKS; index++) {
        size_t offset = (uintptr_t)fault->si_addr - (uintptr_t)blocks[index].start;
        if (blocks[index].start && offset < blocks[index].size) {
            mprotect((char *)blocks[index].start + (offset / page_size * page_size), page_size,
                     PROT_READ | PROT_WRITE);
            touched_pages++;
            return;
        }
    }
    signal(number, SIG_DFL); /* a real crash, which now happens again */
}

static void count_firing(keel_game *heard_in, const void *event, void *count)
{
    (void)heard_in;
    (void)event;
    ++*(int *)count;
}

Test(timer_cost, a_tick_leaves_the_memory_of_waiting_timers_alone)
{
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    builder = keel_builder_create(&(keel_game_desc){.threads = 1,
                                                    .allocator = {allocate_pages, release_pages, &heap},
                                                    .on_error = error_log_handler(&errors)});
    keel_add_module(builder, keel_timer_module);
    keel_add_resource(builder, keel_time_config, .step_ns = 10 * KEEL_MILLISECOND);
    start();
    int firings = 0;
    keel_subscribe(game, Ping, count_firing, &firings);
    keel_timers *timers = keel_game_timers(game);
    for (int64_t index = 0; index < WAITING; index++) {
        keel_start_timer(timers, .delay_ns = (index + 1) * KEEL_SECOND, .event = KEEL_DEFAULT(Ping));
        if (index % (WAITING / DUE) == 0)
            keel_start_timer(timers, .interval_ns = 10 * KEEL_MILLISECOND, .event = KEEL_DEFAULT(Ping));
    }

    struct sigaction before;
    cr_assert_eq(
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_page, .sa_flags = SA_SIGINFO}, &before),
        0);
    size_t pages = protect_blocks(PROT_NONE);
    run_ticks(TICKS);
    protect_blocks(PROT_READ | PROT_WRITE);
    sigaction(SIGSEGV, &before, NULL);

    cr_assert_eq(firings, DUE * TICKS);
    cr_assert(touched_pages >= DUE && touched_pages <= MOST_TOUCHED && pages / 2 > MOST_TOUCHED,
              "%d ticks touched %d pages of %zu", TICKS, (int)touched_pages, pages);
}
