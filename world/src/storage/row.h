/* Rows: finding an entity's, copying values in and out, and moving between tables.
 * Nothing here can fail. Callers check and reserve first. */
#ifndef KW_ROW_H
#define KW_ROW_H

#include "query/query.h"

typedef struct place {
    table *table;
    chunk *chunk;
    uint32_t row; /* in the chunk */
} place;

INLINE bool locate(const keel_world *world, keel_entity entity, place *found)
{
    uint32_t location = index_find(&world->index, entity);
    if (UNLIKELY(location & VACANT))
        return false;
    const chunk_entry *entry = &world->chunks.items[location >> ROW_BITS];
    *found = (place){entry->table, entry->chunk, location & (MAX_CHUNK_ROWS - 1)};
    return true;
}

/* For an entity that is known to be alive. */
INLINE place place_of(const keel_world *world, keel_entity entity)
{
    uint32_t location = index_record(&world->index, keel_index(entity))->location;
    const chunk_entry *entry = &world->chunks.items[location >> ROW_BITS];
    return (place){entry->table, entry->chunk, location & (MAX_CHUNK_ROWS - 1)};
}

INLINE place place_at(table *table, uint32_t row)
{
    return (place){table, table->chunks.items[row >> table->shift], row & (table_full_rows(table) - 1)};
}

INLINE uint32_t location_of(place at)
{
    return at.chunk->id << ROW_BITS | at.row;
}

INLINE unsigned char *cell_at(place at, const column *column)
{
    return (unsigned char *)at.chunk + column->offset + (size_t)at.row * column->size;
}

INLINE keel_entity *entity_at(place at)
{
    return (keel_entity *)((unsigned char *)at.chunk + at.table->columns[0].offset) + at.row;
}

/* Covers `size` bytes, which is from one to two times `half`, with two copies that may overlap. */
INLINE void copy_ends(void *to, const void *from, size_t size, size_t half)
{
    unsigned char ends[2][16];
    memcpy(ends[0], from, half);
    memcpy(ends[1], (const char *)from + size - half, half);
    memcpy(to, ends[0], half);
    memcpy((char *)to + size - half, ends[1], half);
}

/* Most cells are small, and a call to memcpy would cost more than all the rest of a move. */
INLINE void copy_cell(void *to, const void *from, uint32_t size)
{
    if (LIKELY(size == WORD))
        *(any_word *)to = *(const any_word *)from;
    else if (size >= 8 && size <= 16)
        copy_ends(to, from, size, 8);
    else if (size == 1)
        *(char *)to = *(const char *)from;
    else
        memmove(to, from, size);
}

INLINE unsigned char *words_at(place at, const part *part)
{
    return (unsigned char *)at.chunk + part->words.first + (size_t)at.row * part->words.pitch;
}

/* `count` is at least 1. */
INLINE void copy_words(void *to, size_t to_stride, const void *from, size_t from_stride, size_t count)
{
#define COPY_WORD(index)                             \
    (*(any_word *)((char *)to + (index)*to_stride) = \
         *(const any_word *)((const char *)from + (index)*from_stride))
    COPY_WORD(0);
    if (count < 2)
        return;
    COPY_WORD(1);
    if (count < 3)
        return;
    COPY_WORD(2);
    for (size_t index = 3; UNLIKELY(index < count); index++) {
        COPY_WORD(index);
        KEEP_SCALAR();
    }
#undef COPY_WORD
}

INLINE void read_words(place at, const part *part, void *value)
{
    copy_words(value, WORD, words_at(at, part), part->words.stride, part->words.count);
}

INLINE void write_words(place at, const part *part, const void *value)
{
    copy_words(words_at(at, part), part->words.stride, value, WORD, part->words.count);
}

/* The same for any component. */
void kw_row_read(place at, const part *part, void *value);
void kw_row_write(place at, const part *part, const void *value);

INLINE void read_value(place at, const part *part, void *value)
{
    if (LIKELY(part->words.count))
        read_words(at, part, value);
    else
        kw_row_read(at, part, value);
}

/* For the user, who must not be able to change a stored list through the copy. */
INLINE void lend_value(place at, const part *part, void *value)
{
    read_value(at, part, value);
    if (UNLIKELY(part->owns))
        keel_value_lend(part->component->type, value);
}

INLINE void write_value(place at, const part *part, const void *value)
{
    value = value ? value : part->component->type->default_value;
    if (LIKELY(part->words.count))
        write_words(at, part, value);
    else if (part->column_count)
        kw_row_write(at, part, value);
}

INLINE unsigned char *field_at(place at, const part *part, uint32_t field)
{
    if (component_is_whole(part->component))
        return cell_at(at, part->columns) + part->component->type->fields[field].offset;
    return cell_at(at, &part->columns[field]);
}

/* The bytes from one row's field to the next. */
INLINE size_t field_stride(const part *part, uint32_t field)
{
    return part->columns[component_is_whole(part->component) ? 0 : field].size;
}

INLINE void write_field(place at, const part *part, uint32_t field, const void *value)
{
    copy_cell(field_at(at, part, field), value, keel_field_size(&part->component->type->fields[field]));
}

INLINE void stamp(const keel_world *world, place at, const part *part)
{
    at.chunk->versions[part->index] = world_version(world);
}

INLINE uint64_t *toggle_words(const chunk *chunk, const part *part)
{
    return (uint64_t *)((unsigned char *)chunk + part->toggles);
}

INLINE bool is_off(place at, const part *part)
{
    return part->toggles && (toggle_words(at.chunk, part)[at.row / 64] >> (at.row % 64) & 1);
}

INLINE void set_off(place at, const part *part, bool off)
{
    if (!part->toggles)
        return;
    uint64_t *word = &toggle_words(at.chunk, part)[at.row / 64];
    *word = (*word & ~((uint64_t)1 << (at.row % 64))) | (uint64_t)off << (at.row % 64);
}

/* Appends a row for `entity`, with its toggles on and its values not yet written. */
INLINE place push_row(keel_world *world, table *table, keel_entity entity)
{
    uint64_t version = world_version(world);
    place at = place_at(table, table->count);
    if (UNLIKELY(table->count++ == 0))
        kw_matches_wake(table);
    world->visible_count += !table->hidden;
    at.chunk->rows_version = version;
    *entity_at(at) = entity;
    index_place(&world->index, keel_index(entity), location_of(at), version);
    for (uint32_t index = 0; UNLIKELY(table->toggles) && index < table->part_count; index++)
        set_off(at, &table->parts[index], false);
    return at;
}

INLINE void prefetch_rows(const keel_world *world, keel_entity soon, keel_entity later)
{
    if (LIKELY(keel_index(later) >> PAGE_SHIFT < index_page_count(&world->index)))
        __builtin_prefetch(index_record(&world->index, keel_index(later)), 1);
    place at;
    if (!locate(world, soon, &at))
        return;
    for (const column *column = at.table->columns, *end = column + at.table->column_count; column < end;
         column++)
        __builtin_prefetch(cell_at(at, column), 1);
}

/* Removing a row is three steps: take the table's last, copy it into the gap, and finish. */
INLINE place pop_row(keel_world *world, place gap)
{
    uint64_t version = world_version(world);
    place last = place_at(gap.table, --gap.table->count);
    world->visible_count -= !gap.table->hidden;
    gap.chunk->rows_version = version;
    last.chunk->rows_version = version;
    if (LIKELY(gap.chunk != last.chunk || gap.row != last.row)) {
        *entity_at(gap) = *entity_at(last);
        index_place(&world->index, keel_index(*entity_at(last)), location_of(gap), version);
    }
    return last;
}

INLINE void fill_gap(place gap, place last, const column *column, const struct column *end)
{
    if (LIKELY(gap.table->all_words)) {
        unsigned char *to = (unsigned char *)gap.chunk + (size_t)gap.row * WORD;
        const unsigned char *from = (unsigned char *)last.chunk + (size_t)last.row * WORD;
        for (; column < end; column++) {
            size_t offset = column->offset;
            *(any_word *)(to + offset) = *(const any_word *)(from + offset);
            KEEP_SCALAR();
        }
    } else {
        for (; column < end; column++)
            copy_cell(cell_at(gap, column), cell_at(last, column), column->size);
    }
}

void kw_row_finish_removal(keel_world *world, table *table, chunk *gap_chunk, uint32_t gap_row);

INLINE void finish_removal(keel_world *world, place gap, place last)
{
    if (UNLIKELY(gap.table->toggles || last.row == 0))
        kw_row_finish_removal(world, gap.table, gap.chunk, gap.row);
}

/* Its values must have been moved or destroyed. */
INLINE void remove_row(keel_world *world, place at)
{
    place last = pop_row(world, at);
    fill_gap(at, last, at.table->columns + 1, at.table->columns + at.table->column_count);
    finish_removal(world, at, last);
}

/* Carries `count` columns to the entity's new row, and fills the gap behind it. */
INLINE void carry(place to, const column *target, place from, place last, const column *source, size_t count)
{
    const column *end = source + count;
    if (LIKELY(from.table->all_words)) {
        unsigned char *fresh = (unsigned char *)to.chunk + (size_t)to.row * WORD;
        unsigned char *gap = (unsigned char *)from.chunk + (size_t)from.row * WORD;
        const unsigned char *filler = (unsigned char *)last.chunk + (size_t)last.row * WORD;
        for (; source < end; source++, target++) {
            size_t offset = source->offset;
            *(any_word *)(fresh + target->offset) = *(const any_word *)(gap + offset);
            *(any_word *)(gap + offset) = *(const any_word *)(filler + offset);
            KEEP_SCALAR();
        }
    } else {
        for (; source < end; source++, target++) {
            copy_cell(cell_at(to, target), cell_at(from, source), source->size);
            copy_cell(cell_at(from, source), cell_at(last, source), source->size);
        }
    }
}

void kw_row_copy_toggles(place to, place from);

/* Moves an entity between two tables that differ by one component, which is `part` of the larger. Their
 * columns are the same but for that one run, so nothing has to be matched up. */
INLINE place shift_row(keel_world *world, keel_entity entity, place from, table *to, const part *part,
                       bool gains)
{
    place at = push_row(world, to, entity);
    if (UNLIKELY(from.table->toggles))
        kw_row_copy_toggles(at, from);
    place last = pop_row(world, from);

    const column *source = from.table->columns;
    const column *target = to->columns;
    size_t before = (size_t)(part->columns - (gains ? target : source));
    size_t skipped = part->column_count;
    size_t after = (gains ? from.table : to)->column_count - before;
    carry(at, target + 1, from, last, source + 1, before - 1);
    if (!gains)
        fill_gap(from, last, source + before, source + before + skipped);
    carry(at, target + before + (gains ? skipped : 0), from, last, source + before + (gains ? 0 : skipped),
          after);
    finish_removal(world, from, last);
    return at;
}

/* Copies the values and toggles of the components that both tables have, byte for byte. */
void kw_row_copy(place to, place from);

/* Moves an entity with the components that both tables have. */
place kw_row_move(keel_world *world, place from, table *to);

/* Destroys a stored value. `guarded` makes the world read-only meanwhile, which only a thread
 * that has the world to itself may ask for. */
void kw_row_destroy_value(keel_world *world, place at, const part *part, bool guarded);

/* The same, for every value in a row, or in a table. */
void kw_row_destroy_values(keel_world *world, place at);
void kw_rows_destroy_values(keel_world *world, table *table);

#endif
