/* Loading a table: checking its block, making room, claiming its slots and filling its columns. */
#include "load/load.h"
#include "storage/row.h"

typedef struct saved_part {
    saved_type *saved;
    const unsigned char *off; /* NULL if it is not toggleable */
    value_run values;
    component *component; /* NULL if it is dropped */
} saved_part;

typedef struct saved_table {
    saved_part *parts;
    uint32_t part_count;
    const unsigned char *slots;
    uint32_t rows;

    table *table;
    uint32_t first_row; /* tables become one when the components that told them apart are dropped */
} saved_table;

/* All of the block is checked before any room is made for it. */
static void take_table(loader *loader, saved_table *from)
{
    from->part_count = kw_take_count(loader, U32);
    if (from->part_count > KEEL_MAX_ENTITY_COMPONENTS)
        kw_load_corrupt(loader, "a table has %u components", (unsigned)from->part_count);
    from->parts = kw_load_allocate(loader, from->part_count, sizeof(saved_part));

    const char *previous = "";
    for (uint32_t index = 0; index < from->part_count && !loader->failed; index++) {
        saved_type *saved = from->parts[index].saved = kw_take_type(loader);
        if (!saved)
            return;
        if (saved->type.kind != KEEL_KIND_STRUCT)
            kw_load_corrupt(loader, "the component %s is not a struct", saved->type.name);
        if (strcmp(previous, saved->name) >= 0)
            kw_load_corrupt(loader, "a table has %s twice, or out of order", saved->name);
        previous = saved->name;
    }

    from->rows = kw_take_count(loader, U32);
    from->slots = kw_take_items(loader, from->rows, U32);
    if (!from->rows)
        kw_load_corrupt(loader, "a table has no rows");
    for (uint32_t index = 0; index < from->part_count && !loader->failed; index++) {
        saved_part *part = &from->parts[index];
        const keel_type *type = &part->saved->type;
        part->off = type->flags & KEEL_TYPE_TOGGLEABLE ? kw_take_bitmap(loader, from->rows) : NULL;
        part->values = kw_take_values(loader, type, from->rows);
    }
}

static void gather_component(loader *loader, saved_part *part)
{
    const route *route = kw_load_match(loader, part->saved, true);
    part->component = route ? kw_component_require(loader->world, route->to.type) : NULL;
    if (!route || !load_require(loader, part->component))
        return;

    scratch *scratch = &loader->world->scratch;
    ARRAY_EACH(other, scratch->components)
        if (*other == part->component)
            kw_load_fail(loader, KEEL_ERROR_DUPLICATE, "after renames, an entity would have %s twice",
                         route->to.type->name);
    array_append(&scratch->components, part->component);
}

static void make_room(loader *loader, saved_table *from)
{
    keel_world *world = loader->world;
    scratch *scratch = &world->scratch;
    scratch->components.count = 0;
    if (!array_reserve(&world->allocator, &scratch->components, from->part_count))
        kw_load_fail(loader, KEEL_ERROR_MEMORY, "out of memory");
    for (uint32_t index = 0; index < from->part_count && !loader->failed; index++)
        gather_component(loader, &from->parts[index]);
    if (loader->failed)
        return;

    table *table = kw_table_after(world, NULL, scratch->components.items, scratch->components.count, 0);
    if (table && table_reserve(world, table, from->rows)) {
        from->table = table;
        from->first_row = table->count;
    }
    load_require(loader, from->table);
}

static void push_rows(loader *loader, const saved_table *from)
{
    for (uint32_t row = 0; row < from->rows; row++) {
        uint32_t slot = (uint32_t)number_at(from->slots + (size_t)row * U32, U32);
        const record *record = kw_load_claim_slot(loader, slot);
        if (!record)
            return;
        push_row(loader->world, from->table, make_entity(slot, record->generation));
    }
}

static void fill_toggles(loader *loader, const saved_table *from, const saved_part *source, const part *part)
{
    for (uint32_t row = 0; source->off && row < from->rows && !source->saved->toggles_lost; row++) {
        if (!bit_at(source->off, row))
            continue;
        set_off(place_at(from->table, from->first_row + row), part, true);
        source->saved->toggles_lost = !part->toggles;
        if (!part->toggles)
            kw_load_lose(loader, KEEL_ERROR_TYPE,
                         "it has %s switched off, which the program cannot do; declare it toggleable",
                         part->component->type->name);
    }
}

/* The usual case: plain values in the shape that the program has, which go straight into the columns. */
static void fill_columns(const saved_table *from, const value_run *values, const part *part)
{
    table *table = from->table;
    const keel_type *type = part->component->type;
    if (kw_packed_size(type) != type->size)
        for (uint32_t row = from->first_row; row < table->count; row++)
            write_value(place_at(table, row), part, NULL);

    const unsigned char *packed = values->bytes;
    for (uint32_t field = 0; field < type->field_count; field++) {
        size_t stride = field_stride(part, field);
        for (uint32_t row = from->first_row, rows = 0; row < table->count; row += rows) {
            place at = place_at(table, row);
            rows = chunk_rows(table, at.chunk) - at.row;
            packed = kw_unpack(packed, &type->fields[field], field_at(at, part, field), stride, rows);
        }
    }
}

/* Destroys the values of the first `rows` of the block. */
static void empty_part(loader *loader, const saved_table *from, const saved_part *source, uint32_t rows)
{
    const part *part = source->component ? table_part(from->table, source->component->key) : NULL;
    for (uint32_t row = 0; part && part->owns && row < rows; row++)
        kw_row_destroy_value(loader->world, place_at(from->table, from->first_row + row), part, true);
}

/* On failure it leaves no value behind. */
static bool fill_part(loader *loader, const saved_table *from, saved_part *source)
{
    if (!source->component)
        return true;
    const part *part = table_part(from->table, source->component->key);
    if (!part)
        return kw_load_corrupt(loader, "two sets of components cannot be told apart");
    route *route = source->saved->route;
    fill_toggles(loader, from, source, part);
    if (route->identical && !part->owns) {
        fill_columns(from, &source->values, part);
        return true;
    }

    for (uint32_t row = 0; row < from->rows; row++) {
        const void *value = kw_load_value(loader, &source->values, row, route);
        if (!value) {
            empty_part(loader, from, source, row);
            return false;
        }
        write_value(place_at(from->table, from->first_row + row), part, value);
    }
    return true;
}

void kw_load_table(loader *loader)
{
    saved_table from = {0};
    take_table(loader, &from);
    if (!loader->failed)
        make_room(loader, &from);
    if (!from.table)
        return;

    push_rows(loader, &from);
    uint32_t filled = 0;
    while (!loader->failed && filled < from.part_count && fill_part(loader, &from, &from.parts[filled]))
        filled++;
    if (!loader->failed)
        return;
    /* The world is about to be destroyed, and must not run hooks on rows that were never whole. */
    while (filled > 0)
        empty_part(loader, &from, &from.parts[--filled], from.rows);
    from.table->count = from.first_row;
}
