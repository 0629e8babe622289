/* Timers as state: the totals, every slot, the events in slot order (a record for each run of one type), and
 * then each list of commands. */
#include "timer.h"

void kg_timers_write(const void *service, keel_section *section)
{
    const keel_timer_table *table = service;
    const timer_slot *slots = table->slots.items;
    uint32_t count = table->totals.slots;
    keel_write_record(section, "totals", keel_timer_totals, &table->totals, 1);
    keel_section_write(section, "timers", KEEL_TYPE(keel_timer_state), NULL, 0);
    for (uint32_t index = 0; index < count; index++)
        keel_section_extend(section, &slots[index].state, 1);

    const keel_type *run_type = NULL;
    for (uint32_t index = 0; index < count; index++) {
        const keel_type *type = slots[index].event_type;
        if (!type)
            continue;
        if (type == run_type)
            keel_section_extend(section, event_of(&slots[index]), 1);
        else
            keel_section_write(section, type->name, type, event_of(&slots[index]), 1);
        run_type = type;
    }

    for (uint32_t index = 0; index < count; index++)
        if (slots[index].state.has_commands)
            keel_commands_write(slots[index].commands, section);
}

static bool is_sound(const keel_timer_state *state, const keel_timer_totals *totals)
{
    if (state->status == KEEL_TIMER_OVER)
        return !state->has_event && !state->has_commands;
    bool running = state->status == KEEL_TIMER_RUNNING;
    bool paused = state->status == KEEL_TIMER_PAUSED && state->due_ns <= INT64_MAX;
    return (running || paused) && state->generation && state->order < totals->started &&
           state->interval_ns <= INT64_MAX && (state->interval_ns || state->repeats == 1);
}

static bool check_states(const keel_timer_totals *totals, const keel_timer_state *states, size_t count,
                         keel_section *section)
{
    if (count != totals->slots || count > MAX_SLOTS)
        return keel_section_fail(section, KEEL_ERROR_ARGUMENT,
                                 "there are %zu timers, where the totals say %u", count,
                                 (unsigned)totals->slots);
    for (size_t index = 0; index < count; index++)
        if (!is_sound(&states[index], totals))
            return keel_section_fail(section, KEEL_ERROR_ARGUMENT, "timer %zu is malformed", index);

    size_t visited = 0;
    for (uint32_t index = totals->first_free; index != NO_SLOT; index = states[index].next_free)
        if (index >= count || visited++ == count || states[index].status != KEEL_TIMER_OVER ||
            states[index].generation == UINT32_MAX)
            return keel_section_fail(section, KEEL_ERROR_ARGUMENT, "the list of free timers is broken at %u",
                                     (unsigned)index);
    return true;
}

static bool read_event(const keel_timer_table *table, timer_slot *slot, const keel_type *type,
                       const void *event, keel_section *section)
{
    if (!kg_timer_event_reserve(table, slot, type))
        return keel_section_fail(section, KEEL_ERROR_MEMORY, "out of memory for a timer's event %s",
                                 type->name);
    slot->event_type = type;
    if (keel_value_copy(type, event_of(slot), event, keel_game_heap(table->game)))
        return true;
    slot->event_type = NULL;
    return keel_value_report_uncopied(type, event, keel_section_error_handler(section));
}

static bool read_events(keel_timer_table *table, keel_section *section)
{
    keel_record run = {0};
    const keel_type *type = NULL;
    size_t taken = 0;
    for (uint32_t index = 0; index < table->totals.slots; index++) {
        timer_slot *slot = &table->slots.items[index];
        if (!slot->state.has_event)
            continue;
        if (taken == run.count) {
            if (!keel_section_next(section, &run) || !run.count)
                return keel_section_fail(section, KEEL_ERROR_ARGUMENT, "the event of timer %u is missing",
                                         (unsigned)index);
            type = keel_game_type(table->game, run.type);
            taken = 0;
        }
        if (!type ||
            !read_event(table, slot, type,
                        type->size ? (const char *)run.values + (taken * type->size) : NULL, section))
            return false;
        taken++;
    }
    return taken == run.count ||
           keel_section_fail(section, KEEL_ERROR_ARGUMENT, "there are more events than timers");
}

static bool read_commands(keel_timer_table *table, keel_section *section)
{
    for (uint32_t index = 0; index < table->totals.slots; index++) {
        timer_slot *slot = &table->slots.items[index];
        if (!slot->state.has_commands)
            continue;
        if (!kg_timer_slot_commands(table, slot) || !keel_commands_read(slot->commands, section))
            return false;
    }
    return true;
}

static void forget(keel_timer_table *table)
{
    for (uint32_t index = 0; index < table->totals.slots; index++) {
        kg_timer_slot_empty(&table->slots.items[index]);
        table->slots.items[index].state.generation = 0;
    }
    table->totals = (keel_timer_totals){.first_free = NO_SLOT};
    table->live_count = 0;
}

bool kg_timers_read(void *service, keel_section *section)
{
    keel_timer_table *table = service;
    const keel_timer_totals *totals = keel_read_record(section, "totals", keel_timer_totals, NULL);
    keel_record record;
    if (!totals)
        return false;
    if (!keel_section_next(section, &record) ||
        keel_type_key(record.type) != keel_type_key(KEEL_TYPE(keel_timer_state)))
        return keel_section_fail(section, KEEL_ERROR_TYPE, "the timers are missing");
    const keel_timer_state *states = record.values;
    if (!check_states(totals, states, record.count, section))
        return false;
    if (!kg_timer_slots_reserve(table, record.count))
        return keel_section_fail(section, KEEL_ERROR_MEMORY, "out of memory for %zu timers", record.count);

    forget(table);
    table->totals = *totals;
    for (size_t index = 0; index < record.count; index++) {
        table->slots.items[index].state = states[index];
        table->live_count += states[index].status != KEEL_TIMER_OVER;
    }
    bool complete = read_events(table, section) && read_commands(table, section);
    if (!complete)
        forget(table);
    kg_calendar_rebuild(table);
    return complete;
}
