#include "storage/row.h"

void kw_row_read(place at, const part *part, void *value)
{
    for (const column *column = part->columns, *end = column + part->column_count; column < end; column++)
        copy_cell((unsigned char *)value + column->source, cell_at(at, column), column->size);
}

void kw_row_write(place at, const part *part, const void *value)
{
    for (const column *column = part->columns, *end = column + part->column_count; column < end; column++)
        copy_cell(cell_at(at, column), (const unsigned char *)value + column->source, column->size);
}

void kw_row_finish_removal(keel_world *world, table *table, chunk *gap_chunk, uint32_t gap_row)
{
    place last = place_at(table, table->count);
    if (table->toggles)
        kw_row_copy_toggles((place){table, gap_chunk, gap_row}, last);
    if (last.row == 0) {
        /* The chunk that just emptied stays, so that a count wavering at its edge costs nothing. */
        kw_table_drop_chunks(world, table, table_used_chunks(table) + 1);
        if (table->count == 0)
            kw_matches_wake(table);
    }
}

void kw_row_copy_toggles(place to, place from)
{
    for (const part *source = from.table->parts; source < from.table->parts + from.table->part_count;
         source++) {
        const part *target = source->toggles ? table_part(to.table, source->key) : NULL;
        if (target)
            set_off(to, target, is_off(from, source));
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
    remove_row(world, from);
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
