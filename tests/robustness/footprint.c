/* What must cost nothing is never looked at. The heap here can be fenced off, so the pages of it that a call
 * touches are counted, with no clock. Each test compares with a call that has to touch them. */
#include "fixture.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define ARENA_SIZE ((size_t)256 << 20)

static unsigned char *arena;
static size_t arena_used;
static size_t page_size;
static volatile sig_atomic_t pages_touched;

static void *take(size_t size, size_t alignment, void *context)
{
    (void)context;
    size_t start = (arena_used + alignment - 1) & ~(alignment - 1);
    cr_assert_leq(start + size, ARENA_SIZE);
    arena_used = start + size;
    return arena + start;
}

static const keel_allocator fenced = {.allocate = take};

static void admit(int number, siginfo_t *fault, void *context)
{
    (void)context;
    size_t offset = (uintptr_t)fault->si_addr - (uintptr_t)arena;
    if (offset >= ARENA_SIZE ||
        mprotect(arena + offset - (offset % page_size), page_size, PROT_READ | PROT_WRITE))
        (void)signal(number, SIG_DFL);
    pages_touched++;
}

static void map_arena(void)
{
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    arena = mmap(NULL, ARENA_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(arena != MAP_FAILED);
    const struct sigaction action = {.sa_sigaction = admit, .sa_flags = SA_SIGINFO};
    cr_assert(!sigaction(SIGSEGV, &action, NULL) && !sigaction(SIGBUS, &action, NULL));
}

static void fence(void)
{
    pages_touched = 0;
    cr_assert_not(mprotect(arena, ARENA_SIZE, PROT_NONE));
}

static int lift_fence(void)
{
    cr_assert_not(mprotect(arena, ARENA_SIZE, PROT_READ | PROT_WRITE));
    return pages_touched;
}

#define PAGES_TOUCHED_BY(call) (fence(), (void)(call), lift_fence())

static void assert_far_fewer(int few, int all)
{
    cr_assert(few > 0 && few * 10 < all, "it touched %d pages, where all are %d", few, all);
}

TestSuite(footprint, .init = map_arena, ON_ONE_THREAD);

KEEL_COMPONENT(Speck, (int32_t, weight));
KEEL_QUERY(Specks, (read, Speck, speck));

static size_t count_by_loop(keel_query *query)
{
    size_t rows = 0;
    KEEL_BATCHES(Specks, batch, query)
        rows += batch.count;
    return rows;
}

Test(footprint, a_loop_does_not_look_at_empty_tables)
{
    enum {
        TABLES = 2000
    };
    keel_world *specks = keel_world_create(&(keel_world_desc){.allocator = fenced});
    keel_query *query = keel_query_create(specks, KEEL_TYPE(Specks));
    keel_entity entities[TABLES];
    for (int index = 0; index < TABLES; index++) {
        char name[16];
        (void)snprintf(name, sizeof name, "Tag%d", index);
        const keel_type tag = {.name = name, .alignment = 1};
        entities[index] = keel_spawn(specks, KEEL_DEFAULT(Speck), (keel_value){.type = &tag});
    }
    cr_assert_eq(count_by_loop(query), TABLES);
    int all = PAGES_TOUCHED_BY(count_by_loop(query));

    cr_assert(keel_despawn_many(specks, entities + 1, TABLES - 1));
    cr_assert_eq(count_by_loop(query), 1);
    assert_far_fewer(PAGES_TOUCHED_BY(count_by_loop(query)), all);
    keel_world_destroy(specks);
}

/* Entities without components make the index half of a snapshot. */
Test(footprint, capture_and_restore_pass_over_index_pages_and_chunks_that_are_unwritten)
{
    keel_world *bare = keel_world_create(NULL);
    keel_snapshot *snapshot = keel_snapshot_create(&(keel_snapshot_desc){.allocator = fenced});
    cr_assert(keel_entities_spawn(bare, NULL, 500000, NULL, 0));
    int all = PAGES_TOUCHED_BY(keel_world_capture(bare, snapshot));

    keel_entity kept = keel_entity_reserve(bare);
    assert_far_fewer(PAGES_TOUCHED_BY(keel_world_capture(bare, snapshot)), all);
    keel_entity undone = keel_entity_reserve(bare);
    assert_far_fewer(PAGES_TOUCHED_BY(keel_world_restore(bare, snapshot)), all);
    cr_assert(keel_entity_reserved(bare, kept) && !keel_entity_reserved(bare, undone));
    keel_snapshot_destroy(snapshot);
    keel_world_destroy(bare);
}

Test(footprint, a_tick_does_not_look_at_timers_that_only_wait)
{
    enum {
        WAITING = 100000,
        DUE = 10
    };
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.allocator = fenced});
    keel_add_module(builder, keel_timer_module);
    keel_game *idle = keel_builder_finish(builder);
    cr_assert(keel_game_start(idle));
    keel_timers *timers = keel_game_timers(idle);
    for (int64_t index = 1; index <= WAITING; index++) {
        cr_assert(keel_start_timer(timers, .delay_ns = index * KEEL_SECOND));
        if (index % (WAITING / DUE) == 0)
            cr_assert(keel_start_timer(timers, .interval_ns = KEEL_MILLISECOND, .repeats = 10));
    }
    int all = PAGES_TOUCHED_BY(keel_game_hash(idle));

    assert_far_fewer(PAGES_TOUCHED_BY(keel_game_update(idle)), all);
    cr_assert_eq(keel_timers_count(timers), WAITING);
    keel_game_destroy(idle);
}
