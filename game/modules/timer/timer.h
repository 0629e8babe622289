/* Inside the timer module.
 *
 * A handle is a slot and its generation, as an entity is. The slots and the order of the free ones are state.
 * The calendar that finds due timers is not: it is a hash table keyed by tick, with a bucket for each slot,
 * so starting, cancelling and finding a timer take constant time however many wait. A tick's timers then go
 * through a small heap, whose order is total, so that the calendar's layout never shows. */
#ifndef KEEL_TIMER_TIMER_H
#define KEEL_TIMER_TIMER_H

#include "support/array.h"
#include "support/module.h"

#include <keel/game.h>

#define NO_SLOT UINT32_MAX
#define MAX_SLOTS (UINT32_C(1) << 31)

KEEL_ENUM(keel_timer_status, KEEL_TIMER_OVER, KEEL_TIMER_RUNNING, KEEL_TIMER_PAUSED);

/* A slot that is over is all zero but for `generation` and `next_free`. */
KEEL_STRUCT(keel_timer_state,
            (uint64_t, due_ns), /* while paused, the time that was left. It may pass INT64_MAX */
            (uint64_t, interval_ns), (uint64_t, repeats), /* firings left. 0: endless */
            (uint64_t, order),                            /* of starting */
            (uint32_t, generation), (uint32_t, next_free), (keel_timer_status, status), (bool, has_event),
            (bool, has_commands));

KEEL_STRUCT(keel_timer_totals, (uint64_t, started), (uint64_t, fired_tick), (uint32_t, slots),
            (uint32_t, first_free));

enum {
    SMALL_EVENT_WORDS = 2,
    CHAINS_PER_BUCKET = 4
};

/* The block for a large event and the list of commands stay with the slot, for its next timer. */
typedef struct timer_slot {
    uint32_t next; /* in its chain */
    uint32_t previous;
    keel_timer_state state;
    uint32_t tick; /* the low bits of the one that it is filed under */
    const keel_type *event_type;
    uint64_t small_event[SMALL_EVENT_WORDS];
    buffer *large_event;
    keel_commands *commands;
} timer_slot;

/* Slots are dealt among several chains, so that a walk can wait for that many cache misses at once. */
typedef struct timer_bucket {
    uint32_t chains[CHAINS_PER_BUCKET];
} timer_bucket;

typedef struct timer_firing {
    uint64_t due_ns;
    uint64_t order;
    uint32_t slot;
    uint32_t count; /* in this tick */
} timer_firing;

struct keel_timers {
    struct keel_timer_table *table;
    keel_call *call; /* NULL for the host's */
    bool open;
    bool batched;
    ARRAY(keel_timer) touched; /* by a batch system in this run, so they may hold its placeholders */
};

typedef struct keel_timer_table {
    keel_game *game;
    const keel_allocator *allocator;
    const keel_time *time;
    keel_timers host;

    keel_timer_totals totals;
    size_t live_count;
    ARRAY(timer_slot) slots;     /* those past totals.slots are spare, after a restore */
    ARRAY(timer_bucket) buckets; /* a power of two of them */
    ARRAY(timer_firing) firings;
    buffer event_copy;
} keel_timer_table;
KEEL_SERVICE(keel_timer_table);

static inline bool is_small_event(const keel_type *type)
{
    return type->size <= SMALL_EVENT_WORDS * sizeof(uint64_t) && type->alignment <= _Alignof(uint64_t);
}

static inline void *event_of(const timer_slot *slot)
{
    return is_small_event(slot->event_type) ? (void *)slot->small_event : slot->large_event->bytes;
}

/* NULL if the timer is over. */
timer_slot *kg_timer_find(const keel_timer_table *table, keel_timer timer);

/* Makes sure that this many slots exist. These two fail, with no report, for lack of memory. */
bool kg_timer_slots_reserve(keel_timer_table *table, size_t count);
bool kg_timer_event_reserve(const keel_timer_table *table, timer_slot *slot, const keel_type *type);
/* Destroys its event and commands. */
void kg_timer_slot_empty(timer_slot *slot);
/* Ends a timer that is not in the calendar. */
void kg_timer_slot_free(keel_timer_table *table, uint32_t index);
/* The slot's list, which is made at its first use. Reports failure. */
keel_commands *kg_timer_slot_commands(const keel_timer_table *table, timer_slot *slot);
void kg_timer_slots_release(keel_timer_table *table);

/* A timer is in the calendar exactly while it is running. */
void kg_calendar_rebuild(keel_timer_table *table);
void kg_calendar_insert(keel_timer_table *table, uint32_t index);
void kg_calendar_remove(keel_timer_table *table, uint32_t index);

void kg_timers_fire(keel_timer_table *table);
void kg_timers_write(const void *service, keel_section *section);
bool kg_timers_read(void *service, keel_section *section);

#endif
