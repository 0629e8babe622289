/* Slots, the memory that they keep, and the calendar that links the running ones. */
#include "timer.h"

enum {
    FEWEST_BUCKETS = 64
};

static uint32_t *chain_of(const keel_timer_table *table, uint32_t index)
{
    timer_bucket *bucket = &table->buckets.items[table->slots.items[index].tick & (table->buckets.count - 1)];
    return &bucket->chains[index % CHAINS_PER_BUCKET];
}

void kg_calendar_insert(keel_timer_table *table, uint32_t index)
{
    timer_slot *slot = &table->slots.items[index];
    uint64_t due_ns = slot->state.due_ns;
    uint64_t tick = keel_time_to_tick(table->time, due_ns < INT64_MAX ? (int64_t)due_ns : INT64_MAX);
    slot->tick = (uint32_t)(tick > table->totals.fired_tick ? tick : table->totals.fired_tick + 1);

    uint32_t *chain = chain_of(table, index);
    slot->previous = NO_SLOT;
    slot->next = *chain;
    if (slot->next != NO_SLOT)
        table->slots.items[slot->next].previous = index;
    *chain = index;
}

void kg_calendar_remove(keel_timer_table *table, uint32_t index)
{
    timer_slot *slots = table->slots.items;
    const timer_slot *slot = &slots[index];
    *(slot->previous == NO_SLOT ? chain_of(table, index) : &slots[slot->previous].next) = slot->next;
    if (slot->next != NO_SLOT)
        slots[slot->next].previous = slot->previous;
}

void kg_calendar_rebuild(keel_timer_table *table)
{
    ARRAY_EACH(bucket, table->buckets)
        for (size_t chain = 0; chain < CHAINS_PER_BUCKET; chain++)
            bucket->chains[chain] = NO_SLOT;
    for (uint32_t index = 0; index < table->totals.slots; index++)
        if (table->slots.items[index].state.status == KEEL_TIMER_RUNNING)
            kg_calendar_insert(table, index);
}

static bool reserve_buckets(keel_timer_table *table, size_t slots)
{
    if (slots <= table->buckets.count)
        return true;
    size_t count = FEWEST_BUCKETS;
    while (count < slots)
        count *= 2;
    if (!array_reserve(table->allocator, &table->buckets, count - table->buckets.count))
        return false;
    table->buckets.count = count;
    kg_calendar_rebuild(table);
    return true;
}

bool kg_timer_slots_reserve(keel_timer_table *table, size_t count)
{
    if (count <= table->slots.count)
        return true;
    if (count > MAX_SLOTS || !array_reserve(table->allocator, &table->slots, count - table->slots.count) ||
        !reserve_buckets(table, count))
        return false;
    while (table->slots.count < count)
        array_append(&table->slots, (timer_slot){0});
    return true;
}

bool kg_timer_event_reserve(const keel_timer_table *table, timer_slot *slot, const keel_type *type)
{
    if (is_small_event(type))
        return true;
    if (!slot->large_event)
        slot->large_event = allocate(table->allocator, sizeof(buffer), WORD_ALIGNMENT);
    return slot->large_event &&
           buffer_reserve(table->allocator, slot->large_event, type->size, type->alignment);
}

void kg_timer_slot_empty(timer_slot *slot)
{
    if (slot->event_type)
        keel_value_destroy(slot->event_type, event_of(slot));
    if (slot->state.has_commands && slot->commands)
        keel_commands_clear(slot->commands);
    slot->event_type = NULL;
    slot->state = (keel_timer_state){.generation = slot->state.generation};
}

void kg_timer_slot_free(keel_timer_table *table, uint32_t index)
{
    timer_slot *slot = &table->slots.items[index];
    kg_timer_slot_empty(slot);
    table->live_count--;
    if (slot->state.generation == UINT32_MAX) /* retired, so that no handle comes twice */
        return;
    slot->state.next_free = table->totals.first_free;
    table->totals.first_free = index;
}

keel_commands *kg_timer_slot_commands(const keel_timer_table *table, timer_slot *slot)
{
    if (!slot->commands)
        slot->commands = keel_commands_create(table->game);
    keel_commands_set_owner(slot->commands, "a timer");
    return slot->commands;
}

void kg_timer_slots_release(keel_timer_table *table)
{
    ARRAY_EACH(slot, table->slots) {
        kg_timer_slot_empty(slot);
        keel_commands_set_owner(slot->commands, NULL);
        keel_commands_destroy(slot->commands);
        if (slot->large_event)
            buffer_release(table->allocator, slot->large_event);
        keel_allocator_release(table->allocator, slot->large_event, sizeof(buffer), WORD_ALIGNMENT);
    }
    array_release(table->allocator, &table->slots);
    array_release(table->allocator, &table->buckets);
}
