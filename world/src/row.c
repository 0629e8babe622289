#include "row.h"

void kw_row_remove(keel_world *world, place at)
{
    table *table = at.table;
    uint64_t version = world_version(world);
    place last = place_at(table, --table->count);
    world->visible_count -= !table->hidden;
    at.chunk->rows_version = version;
    last.chunk->rows_version = version;

    if (at.chunk != last.chunk || at.row != last.row) {
        index_place(&world->index, keel_index(*entity_at(last)), location_of(at), version);
        for (const column *column = table->columns, *end = column + table->column_count; column < end;
             column++)
            copy_cell(cell_at(at, column), cell_at(last, column), column->size);
        for (uint32_t index = 0; UNLIKELY(table->toggles) && index < table->part_count; index++)
            set_off(at, &table->parts[index], is_off(last, &table->parts[index]));
    }

    if (UNLIKELY(last.row == 0)) {
        /* The chunk that just emptied stays, so that a count wavering at its edge costs nothing. */
        kw_table_drop_chunks(world, table, table_used_chunks(table) + 1);
        if (table->count == 0)
            kw_matches_wake(table);
    }
}

static inline void copy_row(place to, place from)
{
    for (const part *source = from.table->parts, *end = source + from.table->part_count; source < end;
         source++) {
        const part *target = table_part(to.table, source->key);
        if (!target)
            continue;
        const column *into = target->columns;
        for (const column *column = source->columns, *last = column + source->column_count; column < last;
             column++)
            copy_cell(cell_at(to, into++), cell_at(from, column), column->size);
        if (UNLIKELY(source->toggles))
            set_off(to, target, is_off(from, source));
    }
}

void kw_row_copy(place to, place from)
{
    copy_row(to, from);
}

place kw_row_move(keel_world *world, place from, table *to)
{
    place at = push_row(world, to, *entity_at(from));
    copy_row(at, from);
    kw_row_remove(world, from);
    return at;
}

void kw_row_destroy_value(keel_world *world, place at, const part *part, bool guarded)
{
    const keel_type *type = part->component->type;
    value_room room;
    void *value = room_for(&room, type);
    read_value(at, part, value);
    if (guarded)
        world->callbacks++;
    keel_value_destroy(type, value);
    if (guarded)
        world->callbacks--;
}

void kw_row_destroy_values(keel_world *world, place at)
{
    for (uint32_t index = 0; index < at.table->part_count; index++)
        if (at.table->parts[index].owns)
            kw_row_destroy_value(world, at, &at.table->parts[index], true);
}

void kw_rows_destroy_values(keel_world *world, table *table)
{
    for (uint32_t row = 0; table->owns && row < table->count; row++)
        kw_row_destroy_values(world, place_at(table, row));
}
