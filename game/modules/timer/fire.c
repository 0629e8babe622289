/* Firing a tick's timers, in order of time and then of starting. */
#include "timer.h"

static bool comes_first(const timer_firing *a, const timer_firing *b)
{
    return a->due_ns != b->due_ns ? a->due_ns < b->due_ns : a->order < b->order;
}

static void sift_down(timer_firing *heap, size_t count, size_t place)
{
    timer_firing sinking = heap[place];
    for (size_t child = (2 * place) + 1; child < count; child = (2 * place) + 1) {
        child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &sinking))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = sinking;
}

static bool gather_bucket(keel_timer_table *table, timer_bucket cursors)
{
    for (bool more = true; more;) {
        more = false;
        for (uint32_t *cursor = cursors.chains; cursor < cursors.chains + CHAINS_PER_BUCKET; cursor++) {
            if (*cursor == NO_SLOT)
                continue;
            const timer_slot *slot = &table->slots.items[*cursor];
            __builtin_prefetch(slot->small_event);
            if (slot->state.due_ns <= (uint64_t)table->time->now_ns) {
                if (!array_reserve(table->allocator, &table->firings, 1))
                    return false;
                array_append(&table->firings,
                             ((timer_firing){slot->state.due_ns, slot->state.order, *cursor, 0}));
            }
            *cursor = slot->next;
            more = true;
        }
    }
    return true;
}

/* Looks at one bucket, or at more if the system has been switched off for some ticks. */
static bool gather_due(keel_timer_table *table)
{
    uint64_t tick = table->time->tick;
    uint64_t ticks = tick - table->totals.fired_tick;
    table->firings.count = 0;
    for (uint64_t back = 0; back < ticks && back < table->buckets.count; back++)
        if (!gather_bucket(table, table->buckets.items[(tick - back) & (table->buckets.count - 1)]))
            return GAME_FAIL(table->game, MEMORY, "out of memory firing timers");
    return true;
}

static void send_event(keel_timer_table *table, const timer_slot *slot)
{
    const keel_type *type = slot->event_type;
    if (!type->hooks) {
        keel_game_send(table->game, type, event_of(slot));
        return;
    }
    const keel_error_handler *on_error = keel_game_error_handler(table->game);
    buffer *copy = &table->event_copy;
    if (!buffer_reserve(table->allocator, copy, type->size, type->alignment))
        keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory for a timer's event %s", type->name);
    else if (!keel_value_copy(type, copy->bytes, event_of(slot), NULL))
        keel_value_report_uncopied(type, event_of(slot), on_error);
    else if (!keel_game_send(table->game, type, copy->bytes))
        keel_value_destroy(type, copy->bytes);
}

/* A tiny interval, a long time switched off or a damaged save could otherwise keep a tick from ever ending.
 */
static bool may_fire_again(const keel_timer_table *table, timer_firing *firing)
{
    return ++firing->count < KEEL_MAX_TIMER_FIRINGS ||
           keel_error_report(
               keel_game_error_handler(table->game), KEEL_ERROR_LIMIT,
               "the timer " KEEL_ENTITY_FORMAT " is still due after %d firings in one tick; the "
               "rest wait for the next. Give it a longer interval",
               (unsigned)firing->slot, (unsigned)table->slots.items[firing->slot].state.generation,
               KEEL_MAX_TIMER_FIRINGS);
}

/* Returns whether the timer is to fire again in this tick. */
static bool fire(keel_timer_table *table, timer_firing *firing)
{
    uint32_t index = firing->slot;
    timer_slot *slot = &table->slots.items[index];
    keel_timer_state *state = &slot->state;
    if (state->has_event)
        send_event(table, slot);
    if (state->has_commands)
        keel_commands_submit(keel_game_commands(table->game), slot->commands);

    bool last = state->repeats && --state->repeats == 0;
    state->due_ns += state->interval_ns;
    if (!last && state->due_ns <= (uint64_t)table->time->now_ns && may_fire_again(table, firing))
        return true;
    kg_calendar_remove(table, index);
    if (last)
        kg_timer_slot_free(table, index);
    else
        kg_calendar_insert(table, index);
    return false;
}

void kg_timers_fire(keel_timer_table *table)
{
    if (!gather_due(table))
        return;
    table->totals.fired_tick = table->time->tick;

    timer_firing *heap = table->firings.items;
    size_t count = table->firings.count;
    for (size_t place = count / 2; place-- > 0;)
        sift_down(heap, count, place);
    while (count) {
        if (fire(table, &heap[0]))
            heap[0].due_ns = table->slots.items[heap[0].slot].state.due_ns;
        else
            heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
}
