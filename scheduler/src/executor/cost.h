/* What stages and loops have in common when they judge, from measured time, whether sharing will pay. The
 * judgement decides only where work runs, never its result. */
#ifndef KS_COST_H
#define KS_COST_H

#include <stdint.h>

#define CLOCK_READ_NS 30
#define WAKE_NS 15000

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* A remembered cost rises at once and falls by halves. Sharing small work by mistake loses microseconds, but
 * keeping large work loses milliseconds, and work may well be large only now and then. */
static inline uint64_t remember(uint64_t remembered, uint64_t measured)
{
    return larger(measured, remembered / 2);
}

/* Work is measured on every run if the clock's share is negligible, and otherwise once in a period, which is
 * prime so as not to fall into step with work that is large on every second or fourth run. */
static inline uint32_t runs_to_skip(uint64_t work_ns, uint64_t clock_reads)
{
    enum {
        NEGLIGIBLE_RATIO = 100,
        PERIOD = 13,
    };
    return work_ns / NEGLIGIBLE_RATIO >= clock_reads * CLOCK_READ_NS ? 0 : PERIOD - 1;
}

#endif
