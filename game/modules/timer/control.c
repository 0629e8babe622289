/* Starting, cancelling, pausing and asking about timers. */
#include "timer.h"

enum {
    GENERATION_SHIFT = 32
};

__attribute__((format(KEEL_M_PRINTF, 3, 4), cold)) static bool
fail(const keel_timers *timers, keel_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_through(timers ? timers->table->game : NULL, timers && timers->open ? timers->call : NULL, code,
                   format, arguments);
    va_end(arguments);
    return false;
}

static bool check_usable(const keel_timers *timers, const char *doing)
{
    if (!timers) {
        fail(NULL, KEEL_ERROR_ARGUMENT, "cannot %s: the timers are NULL", doing);
        return false;
    }
    if (!timers->call)
        return keel_game_check_exclusive(timers->table->game, doing);
    return timers->open ||
           fail(timers, KEEL_ERROR_LIFECYCLE,
                "cannot %s through a parameter of %s, which has returned: use keel_game_timers", doing,
                keel_call_name(timers->call));
}

timer_slot *kg_timer_find(const keel_timer_table *table, keel_timer timer)
{
    uint32_t index = (uint32_t)timer;
    timer_slot *slot = index < table->totals.slots ? &table->slots.items[index] : NULL;
    bool live =
        slot && slot->state.generation == timer >> GENERATION_SHIFT && slot->state.status != KEEL_TIMER_OVER;
    return live ? slot : NULL;
}

static bool reserve_touch(keel_timers *timers)
{
    return !timers->batched || array_reserve(timers->table->allocator, &timers->touched, 1);
}

static void touch(keel_timers *timers, keel_timer timer)
{
    if (timers->batched)
        array_append(&timers->touched, timer);
}

static bool check_desc(const keel_timers *timers, const keel_timer_desc *desc)
{
    if (desc->delay_ns < 0 || desc->interval_ns < 0)
        return fail(timers, KEEL_ERROR_ARGUMENT, "cannot start a timer with a negative %s",
                    desc->delay_ns < 0 ? "delay_ns" : "interval_ns");
    if (desc->repeats > 1 && !desc->interval_ns)
        return fail(timers, KEEL_ERROR_ARGUMENT, "cannot start a timer that has repeats but no interval_ns");
    if (desc->event.data && !desc->event.type)
        return fail(timers, KEEL_ERROR_ARGUMENT,
                    "cannot start a timer whose event has no type: use KEEL_VALUE");
    return true;
}

static bool place_event(const keel_timers *timers, timer_slot *slot, keel_value event)
{
    const keel_timer_table *table = timers->table;
    const keel_type *type = keel_game_type(table->game, event.type);
    if (!type)
        return false;
    if (!kg_timer_event_reserve(table, slot, type))
        return fail(timers, KEEL_ERROR_MEMORY, "out of memory for a timer's event %s", type->name);
    slot->event_type = type;
    if (keel_value_store(type, event_of(slot), event.data, keel_game_heap(table->game)))
        return true;
    slot->event_type = NULL;
    return keel_value_report_uncopied(type, event.data, HANDLER_OF(table->game, timers->call));
}

keel_timer keel_timer_start(keel_timers *timers, const keel_timer_desc *desc)
{
    static const keel_timer_desc next_tick = {0};
    desc = desc ? desc : &next_tick;
    if (!check_usable(timers, "start a timer") || !check_desc(timers, desc))
        return 0;

    keel_timer_table *table = timers->table;
    keel_timer_totals *totals = &table->totals;
    bool reused = totals->first_free != NO_SLOT;
    uint32_t index = reused ? totals->first_free : totals->slots;
    if (!reserve_touch(timers) || !kg_timer_slots_reserve(table, (size_t)index + 1))
        return fail(timers, KEEL_ERROR_MEMORY, "out of memory starting a timer");
    timer_slot *slot = &table->slots.items[index];
    if (desc->event.type && !place_event(timers, slot, desc->event))
        return 0;

    if (reused)
        totals->first_free = slot->state.next_free;
    else
        totals->slots++;
    slot->state = (keel_timer_state){
        .due_ns =
            (uint64_t)table->time->now_ns + (uint64_t)(desc->delay_ns ? desc->delay_ns : desc->interval_ns),
        .interval_ns = (uint64_t)desc->interval_ns,
        .repeats = desc->interval_ns ? desc->repeats : 1,
        .order = totals->started++,
        .generation = slot->state.generation + 1,
        .status = KEEL_TIMER_RUNNING,
        .has_event = desc->event.type != NULL,
    };
    table->live_count++;
    kg_calendar_insert(table, index);

    keel_timer timer = ((keel_timer)slot->state.generation << GENERATION_SHIFT) | index;
    touch(timers, timer);
    return timer;
}

keel_commands *keel_timer_commands(keel_timers *timers, keel_timer timer)
{
    if (!check_usable(timers, "record a timer's commands"))
        return NULL;
    timer_slot *slot = kg_timer_find(timers->table, timer);
    if (!slot) {
        fail(timers, KEEL_ERROR_DEAD,
             "cannot record commands for the timer " KEEL_ENTITY_FORMAT ": it is over",
             KEEL_ENTITY_PARTS(timer));
        return NULL;
    }
    if (!reserve_touch(timers)) {
        fail(timers, KEEL_ERROR_MEMORY, "out of memory for a timer's commands");
        return NULL;
    }
    if (!kg_timer_slot_commands(timers->table, slot))
        return NULL;

    /* The slot's last owner may have gone on recording after its timer was over. */
    if (!slot->state.has_commands)
        keel_commands_clear(slot->commands);
    slot->state.has_commands = true;
    touch(timers, timer);
    return slot->commands;
}

bool keel_timer_cancel(keel_timers *timers, keel_timer timer)
{
    const timer_slot *slot =
        check_usable(timers, "cancel a timer") ? kg_timer_find(timers->table, timer) : NULL;
    if (!slot)
        return false;
    if (slot->state.status == KEEL_TIMER_RUNNING)
        kg_calendar_remove(timers->table, (uint32_t)timer);
    kg_timer_slot_free(timers->table, (uint32_t)timer);
    return true;
}

static uint64_t time_left(const keel_timer_table *table, const keel_timer_state *state)
{
    uint64_t now_ns = state->status == KEEL_TIMER_PAUSED ? 0 : (uint64_t)table->time->now_ns;
    return state->due_ns > now_ns ? state->due_ns - now_ns : 0;
}

bool keel_timer_set_paused(keel_timers *timers, keel_timer timer, bool paused)
{
    timer_slot *slot =
        check_usable(timers, "pause or resume a timer") ? kg_timer_find(timers->table, timer) : NULL;
    if (!slot)
        return false;
    keel_timer_table *table = timers->table;
    keel_timer_state *state = &slot->state;
    if (paused && state->status == KEEL_TIMER_RUNNING) {
        kg_calendar_remove(table, (uint32_t)timer);
        state->due_ns = time_left(table, state);
        state->status = KEEL_TIMER_PAUSED;
    } else if (!paused && state->status == KEEL_TIMER_PAUSED) {
        state->due_ns += (uint64_t)table->time->now_ns;
        state->status = KEEL_TIMER_RUNNING;
        kg_calendar_insert(table, (uint32_t)timer);
    }
    return true;
}

bool keel_timer_pending(const keel_timers *timers, keel_timer timer, int64_t *remaining_ns)
{
    const timer_slot *slot = timers ? kg_timer_find(timers->table, timer) : NULL;
    if (slot && remaining_ns)
        *remaining_ns = (int64_t)time_left(timers->table, &slot->state);
    return slot != NULL;
}

size_t keel_timers_count(const keel_timers *timers)
{
    return timers ? timers->table->live_count : 0;
}

bool keel_game_next_timer(const keel_game *game, keel_timer after, keel_timer_info *info)
{
    const keel_timer_table *table = info ? keel_service(game, keel_timer_table) : NULL;
    for (uint64_t index = after ? (uint32_t)after + UINT64_C(1) : 0; table && index < table->totals.slots;
         index++) {
        const timer_slot *slot = &table->slots.items[index];
        const keel_timer_state *state = &slot->state;
        if (state->status == KEEL_TIMER_OVER)
            continue;
        *info = (keel_timer_info){
            .timer = ((keel_timer)state->generation << GENERATION_SHIFT) | index,
            .remaining_ns = (int64_t)time_left(table, state),
            .interval_ns = (int64_t)state->interval_ns,
            .repeats = state->repeats,
            .paused = state->status == KEEL_TIMER_PAUSED,
            .has_commands = state->has_commands,
            .event = slot->event_type,
        };
        return true;
    }
    return false;
}
