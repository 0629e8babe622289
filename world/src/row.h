/* Rows: finding an entity's, copying values in and out, and moving between tables.
 * Nothing here can fail. Callers check and reserve first. */
#ifndef KW_ROW_H
#define KW_ROW_H

#include "query.h"

typedef struct place {
    table *table;
    chunk *chunk;
    uint32_t row; /* in the chunk */
} place;

static inline bool locate(const keel_world *world, keel_entity entity, place *found)
{
    uint32_t location = index_find(&world->index, entity);
    if (UNLIKELY(location & VACANT))
        return false;
    const chunk_entry *entry = &world->chunks.items[location >> ROW_BITS];
    *found = (place){entry->table, entry->chunk, location & (MAX_CHUNK_ROWS - 1)};
    return true;
}

/* For an entity that is known to be alive. */
static inline place place_of(const keel_world *world, keel_entity entity)
{
    uint32_t location = index_record(&world->index, keel_index(entity))->location;
    const chunk_entry *entry = &world->chunks.items[location >> ROW_BITS];
    return (place){entry->table, entry->chunk, location & (MAX_CHUNK_ROWS - 1)};
}

static inline place place_at(table *table, uint32_t row)
{
    return (place){table, table->chunks.items[row >> table->shift], row & (table_full_rows(table) - 1)};
}

static inline uint32_t location_of(place at)
{
    return at.chunk->id << ROW_BITS | at.row;
}

static inline unsigned char *cell_at(place at, const column *column)
{
    return (unsigned char *)at.chunk + column->offset + (size_t)at.row * column->size;
}

static inline keel_entity *entity_at(place at)
{
    return (keel_entity *)((unsigned char *)at.chunk + at.table->columns[0].offset) + at.row;
}

/* Most cells are a word, and a call to memcpy would cost more than all the rest of a move. */
static inline void copy_cell(void *to, const void *from, uint32_t size)
{
    if (LIKELY(size == 4))
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memmove(to, from, size);
}

static inline void read_value(place at, const part *part, void *value)
{
    for (const column *column = part->columns, *end = column + part->column_count; column < end; column++)
        copy_cell((unsigned char *)value + column->source, cell_at(at, column), column->size);
}

/* For the user, who must not be able to change a stored list through the copy. */
static inline void lend_value(place at, const part *part, void *value)
{
    read_value(at, part, value);
    if (UNLIKELY(part->owns))
        keel_value_lend(part->component->type, value);
}

static inline void write_value(place at, const part *part, const void *value)
{
    value = value ? value : part->component->type->default_value;
    for (const column *column = part->columns, *end = column + part->column_count; column < end; column++)
        copy_cell(cell_at(at, column), (const unsigned char *)value + column->source, column->size);
}

static inline unsigned char *field_at(place at, const part *part, uint32_t field)
{
    if (component_is_whole(part->component))
        return cell_at(at, part->columns) + part->component->type->fields[field].offset;
    return cell_at(at, &part->columns[field]);
}

static inline void write_field(place at, const part *part, uint32_t field, const void *value)
{
    copy_cell(field_at(at, part, field), value, keel_field_size(&part->component->type->fields[field]));
}

static inline void stamp(const keel_world *world, place at, const part *part)
{
    at.chunk->versions[part->index] = world_version(world);
}

static inline uint64_t *toggle_words(const chunk *chunk, const part *part)
{
    return (uint64_t *)((unsigned char *)chunk + part->toggles);
}

static inline bool is_off(place at, const part *part)
{
    return part->toggles && (toggle_words(at.chunk, part)[at.row / 64] >> (at.row % 64) & 1);
}

static inline void set_off(place at, const part *part, bool off)
{
    if (!part->toggles)
        return;
    uint64_t *word = &toggle_words(at.chunk, part)[at.row / 64];
    *word = (*word & ~((uint64_t)1 << (at.row % 64))) | (uint64_t)off << (at.row % 64);
}

/* Appends a row for `entity`, with its toggles on and its values not yet written. */
static inline place push_row(keel_world *world, table *table, keel_entity entity)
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

/* Fills the row with the table's last. Its values must have been moved or destroyed. */
void kw_row_remove(keel_world *world, place at);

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
