/* What a game has besides entities and systems: components, data, tables, timers and events. */
#include "inspector.h"
#include "support/inspect.h"
#include "values/slot.h"

#include <keel/modules/mode.h>

#include <stdlib.h>

typedef ARRAY(keel_table_info) table_list;

static bool end_list(writer *out)
{
    ki_close(out, ']');
    ki_close(out, '}');
    return true;
}

bool ki_get_components(request *request)
{
    writer *out = &request->out;
    progress *progress = &request->progress;
    const keel_world *world = keel_game_world(request->game);
    if (!progress->row) {
        ki_open(out, NULL, '{');
        ki_open(out, "components", '[');
    }
    for (const keel_type *component; (component = keel_world_component_at(world, progress->row++));) {
        ki_open(out, NULL, '{');
        ki_text(out, "name", component->name);
        ki_unsigned(out, "size", component->size);
        ki_unsigned(out, "entities", count_holders(world, component));
        ki_flag(out, "managed", component->flags & KEEL_TYPE_MANAGED);
        ki_flag(out, "derived", component->flags & KEEL_TYPE_DERIVED);
        ki_flag(out, "hooks", component->hooks);
        ki_flag(out, "link", ki_find_links(request->game, component));
        ki_close(out, '}');
        if (ki_yield(request))
            return true;
    }
    return end_list(out);
}

/* What the lists and strings in a value hold, outside the value itself. */
static size_t bytes_beyond(slot slot)
{
    size_t bytes = 0;
    shape shape = ki_shape(slot);
    if (!keel_type_has_lists(slot.type))
        return 0;
    if (shape == SHAPE_LEAF) {
        ki_slot_text(slot, &bytes);
    } else if (shape == SHAPE_STRUCT) {
        for (uint32_t index = 0; index < slot.type->field_count; index++)
            bytes += bytes_beyond(field_slot(slot, &slot.type->fields[index]));
    } else {
        size_t count = ki_item_count(slot);
        bytes = shape == SHAPE_LIST ? count * slot.type->element->size : 0;
        for (size_t index = 0; index < count && keel_type_has_lists(ki_item(slot, 0).type); index++)
            bytes += bytes_beyond(ki_item(slot, index));
    }
    return bytes;
}

static void write_modes(writer *out, const keel_game *game)
{
    ki_open(out, "modes", '[');
    const keel_type *type = NULL;
    for (size_t index = 0; (type = keel_game_mode_type_at(game, index)); index++) {
        const keel_mode *mode = keel_game_mode(game, type);
        ki_open(out, NULL, '{');
        ki_write_value(out, NULL, whole_slot(type, &mode->current), 0);
        ki_bool(out, "active", mode->current != KEEL_NO_MODE);
        ki_close(out, '}');
    }
    ki_close(out, ']');
}

bool ki_get_data(request *request)
{
    const char *role = ki_parameter(request, "role");
    size_t items = 0;
    if (role && !same_text(role, "resource") && !same_text(role, "state") && !same_text(role, "input"))
        return REFUSE(request, BAD, "'role' must be resource, state or input, not '%.100s'", role);
    if (!ki_items(request, &items))
        return false;

    writer *out = &request->out;
    progress *progress = &request->progress;
    if (!progress->row) {
        ki_open(out, NULL, '{');
        write_modes(out, request->game);
        ki_open(out, "data", '[');
    }
    for (keel_data_info data; keel_game_data_at(request->game, progress->row++, &data);) {
        if (role && !same_text(role, role_name(data.role)))
            continue;
        slot whole = whole_slot(data.type, data.value);
        ki_open(out, NULL, '{');
        ki_text(out, "role", role_name(data.role));
        ki_unsigned(out, "bytes", data.type->size + bytes_beyond(whole));
        ki_flag(out, "hooks", data.type->hooks);
        ki_write_value(out, keel_game_world(request->game), whole, items);
        ki_close(out, '}');
        if (ki_yield(request))
            return true;
    }
    return end_list(out);
}

static int compare_sizes(const void *a, const void *b)
{
    const keel_table_info *first = a;
    const keel_table_info *second = b;
    if (first->bytes != second->bytes)
        return first->bytes < second->bytes ? 1 : -1;
    /* Any order that holds still will do. */
    uintptr_t one = (uintptr_t)first->components;
    uintptr_t other = (uintptr_t)second->components;
    return (one > other) - (one < other);
}

static void write_table(writer *out, const keel_table_info *table)
{
    size_t row_bytes = sizeof(keel_entity);
    for (size_t index = 0; index < table->component_count; index++)
        row_bytes += table->components[index]->size;
    ki_open(out, NULL, '{');
    ki_names(out, "components", table->components, table->component_count);
    ki_unsigned(out, "entities", table->entity_count);
    ki_unsigned(out, "row_bytes", row_bytes);
    ki_unsigned(out, "bytes", table->bytes);
    ki_close(out, '}');
}

bool ki_get_tables(request *request)
{
    window window;
    if (!ki_window(request, &window))
        return false;
    table_list tables = {0};
    size_t bytes = 0;
    for (keel_table_info table; keel_world_table_at(keel_game_world(request->game), tables.count, &table);) {
        if (!array_reserve(NULL, &tables, 1)) {
            array_release(NULL, &tables);
            return OUT_OF_MEMORY(request);
        }
        array_append(&tables, table);
        bytes += table.bytes;
    }
    if (tables.items)
        qsort(tables.items, tables.count, sizeof *tables.items, compare_sizes);

    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_unsigned(out, "total", tables.count);
    ki_unsigned(out, "bytes", bytes);
    ki_open(out, "tables", '[');
    ARRAY_EACH(table, tables)
        if (window_holds(window, (uint64_t)(table - tables.items)))
            write_table(out, table);
    array_release(NULL, &tables);
    return end_list(out);
}

static void write_timer(writer *out, const keel_timer_info *timer)
{
    ki_open(out, NULL, '{');
    ki_handle(out, "timer", timer->timer);
    ki_signed(out, "remaining_ns", timer->remaining_ns);
    ki_signed(out, "interval_ns", timer->interval_ns);
    ki_unsigned(out, "repeats", timer->repeats);
    ki_text(out, "event", timer->event ? timer->event->name : NULL);
    ki_bool(out, "has_commands", timer->has_commands);
    ki_bool(out, "paused", timer->paused);
    ki_close(out, '}');
}

bool ki_get_timers(request *request)
{
    window window;
    if (!ki_window(request, &window))
        return false;
    writer *out = &request->out;
    progress *progress = &request->progress;
    if (!progress->matches) {
        ki_open(out, NULL, '{');
        ki_open(out, "timers", '[');
    }
    for (keel_timer_info timer; keel_game_next_timer(request->game, progress->latest, &timer);) {
        progress->latest = timer.timer;
        if (window_holds(window, progress->matches++))
            write_timer(out, &timer);
        if (progress->matches % SCAN_BATCH == 0 && ki_yield(request))
            return true;
    }
    ki_close(out, ']');
    ki_unsigned(out, "total", progress->matches);
    ki_close(out, '}');
    return true;
}

bool ki_get_events(request *request)
{
    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_unsigned(out, "tick", keel_game_tick(request->game));
    ki_open(out, "events", '[');
    keel_event_info event;
    for (size_t index = 0; keel_game_event_at(request->game, index, &event); index++) {
        ki_open(out, NULL, '{');
        ki_text(out, "name", event.type->name);
        ki_unsigned(out, "sent", event.sent);
        ki_unsigned(out, "unread", event.unread);
        ki_unsigned(out, "capacity", event.capacity);
        ki_unsigned(out, "readers", event.readers);
        ki_unsigned(out, "listeners", event.listeners);
        ki_close(out, '}');
    }
    return end_list(out);
}
