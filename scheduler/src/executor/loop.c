/* The parallel-for: deciding whether a loop is worth sharing, and cutting it into pieces if so. */
#include "base/report.h"
#include "executor/cost.h"
#include "executor/executor.h"

/* Below this, a sleeping helper would arrive too late to repay its waking. */
#define WORTH_SHARING_NS (UINT64_C(2) * WAKE_NS)

/* More pieces let threads finish closer together, but each costs a contended atomic. */
#define LEAST_PIECE_NS 2000
#define MOST_PIECES_PER_THREAD 64

/* A loop of unknown cost is tried in ranges that grow by this factor, up to this fraction of the whole. The
 * first few microseconds predict nothing, since they are mostly cache misses. */
#define PROBE_GROWTH 8
#define PROBE_FRACTION 4
#define LEAST_PROBE_NS 5000

/* A history holds the calls left until the next measurement, and above them one item's cost in fixed
 * point. */
#define COUNTDOWN_BITS 8
#define COUNTDOWN_MASK ((UINT64_C(1) << COUNTDOWN_BITS) - 1)
#define COST_UNITS_PER_NS 256

typedef struct shared_loop {
    shared_work work;
    keel_executor *executor;
    const keel_parallel_desc *desc;
    size_t first_item;
    size_t piece_count;
    uint64_t busy_ns; /* of all threads together */

    /* The owner takes pieces from the front and guests from the back, so that from one call to the next an
     * item tends to stay with the processor that has it cached. */
    atomic_size_t taken;
    atomic_size_t taken_from_back;
} shared_loop;

static size_t grain_of(const keel_parallel_desc *desc)
{
    return desc->grain > 0 ? desc->grain : 1;
}

static bool can_split(const keel_parallel_desc *desc, size_t items)
{
    return items / 2 >= grain_of(desc);
}

static uint64_t item_cost(uint64_t ns, size_t items)
{
    return larger(ns * COST_UNITS_PER_NS / items, 1);
}

static uint64_t predicted_ns(uint64_t cost, size_t items)
{
    uint64_t units = 0;
    return (__builtin_mul_overflow(cost, items, &units) ? UINT64_MAX : units) / COST_UNITS_PER_NS;
}

static size_t piece_start(const shared_loop *loop, size_t piece)
{
    size_t items = loop->desc->count - loop->first_item;
    size_t longer_pieces = items % loop->piece_count;
    return loop->first_item + piece * (items / loop->piece_count) + (size_t)smaller(piece, longer_pieces);
}

static size_t next_number(atomic_size_t *counter)
{
    return atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

static void take_pieces(shared_work *work, uint32_t lane, bool is_owner)
{
    (void)lane;
    shared_loop *loop = (shared_loop *)work;
    /* Pieces are claimed without the lock, so `unclaimed` is only a bound: each thread takes at least one. */
    work->unclaimed--;
    ks_unlock_and_summon(loop->executor);

    uint64_t start = ks_clock_ns();
    for (size_t turn = 0; next_number(&loop->taken) < loop->piece_count; turn++) {
        size_t piece = is_owner ? turn : loop->piece_count - 1 - next_number(&loop->taken_from_back);
        loop->desc->run(piece_start(loop, piece), piece_start(loop, piece + 1), loop->desc->context);
    }
    uint64_t busy_ns = ks_clock_ns() - start;

    ks_lock(loop->executor);
    loop->busy_ns += busy_ns;
    work->unclaimed = 0;
}

/* This and the next two return how long the items would have taken one thread. */
static uint64_t share_loop(keel_executor *executor, const keel_parallel_desc *desc, size_t first_item,
                           uint64_t expected_ns)
{
    uint64_t most_pieces = smaller((desc->count - first_item) / grain_of(desc),
                                   (uint64_t)executor->desc.threads * MOST_PIECES_PER_THREAD);
    size_t piece_count = (size_t)smaller(expected_ns / LEAST_PIECE_NS, most_pieces);
    shared_loop loop = {
        .work = {.take_part = take_pieces, .unclaimed = piece_count},
        .executor = executor,
        .desc = desc,
        .first_item = first_item,
        .piece_count = piece_count,
    };
    ks_share(executor, &loop.work);
    return loop.busy_ns;
}

static uint64_t run_timed(const keel_parallel_desc *desc)
{
    uint64_t start = ks_clock_ns();
    desc->run(0, desc->count, desc->context);
    return ks_clock_ns() - start;
}

static uint64_t run_probing(keel_executor *executor, const keel_parallel_desc *desc)
{
    size_t grain = grain_of(desc);
    size_t longest = (size_t)larger(desc->count / PROBE_FRACTION, grain);
    uint64_t start = ks_clock_ns();
    uint64_t elapsed = 0;
    size_t length = grain;
    for (size_t done = 0; done < desc->count;) {
        size_t left = desc->count - done;
        if (done > 0 && elapsed >= LEAST_PROBE_NS && can_split(desc, left)) {
            uint64_t expected_ns = predicted_ns(item_cost(elapsed, done), left);
            if (expected_ns >= WORTH_SHARING_NS)
                return elapsed + share_loop(executor, desc, done, expected_ns);
        }
        size_t end = left >= length + grain ? done + length : desc->count;
        desc->run(done, end, desc->context);
        done = end;
        elapsed = ks_clock_ns() - start;
        length = length < longest / PROBE_GROWTH ? length * PROBE_GROWTH : longest;
    }
    return elapsed;
}

static void run_with_history(keel_executor *executor, const keel_parallel_desc *desc)
{
    uint64_t history = *desc->history;
    uint64_t cost = history >> COUNTDOWN_BITS;
    uint64_t expected_ns = predicted_ns(cost, desc->count);
    uint64_t measured_ns = 0;
    if (history == 0) {
        measured_ns = run_probing(executor, desc);
    } else if (expected_ns >= WORTH_SHARING_NS) {
        measured_ns = share_loop(executor, desc, 0, expected_ns);
    } else if ((history & COUNTDOWN_MASK) == 0) {
        measured_ns = run_timed(desc);
    } else {
        *desc->history = history - 1;
        desc->run(0, desc->count, desc->context);
        return;
    }
    cost = remember(cost, item_cost(measured_ns, desc->count));
    *desc->history = cost << COUNTDOWN_BITS | runs_to_skip(predicted_ns(cost, desc->count), 2);
}

static void run_on_executor(keel_executor *executor, const keel_parallel_desc *desc)
{
    atomic_fetch_add_explicit(&executor->loops, 1, memory_order_relaxed);
    if (executor->desc.threads == 1 || !can_split(desc, desc->count))
        desc->run(0, desc->count, desc->context);
    else if (executor->desc.eager)
        share_loop(executor, desc, 0, UINT64_MAX);
    else if (desc->history)
        run_with_history(executor, desc);
    else
        run_probing(executor, desc);
    atomic_fetch_sub_explicit(&executor->loops, 1, memory_order_release);
}

bool keel_executor_parallel_for(keel_executor *executor, const keel_parallel_desc *desc)
{
    if (!desc || !desc->run)
        return ks_report(executor ? &executor->desc.on_error : NULL, KEEL_SCHEDULER_ERROR_ARGUMENT,
                         "keel_executor_parallel_for: it needs a desc with a `run` function");
    if (desc->count == 0)
        return true;

    float_mode mode = ks_float_mode_reset();
    if (executor)
        run_on_executor(executor, desc);
    else
        desc->run(0, desc->count, desc->context);
    ks_float_mode_restore(mode);
    return true;
}
