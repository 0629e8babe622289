/* Finding, making and dropping tables. Their chunks are in chunk.c. */
#include "query/query.h"
#include "storage/chunk.h"
#include "storage/shortcut.h"

/* Full chunks hold the largest power of two of rows that fits in the target. Smaller ones cost time in long
 * loops, whose prefetching starts afresh at each, and larger ones make change detection coarser. A batch is
 * less than a chunk so that threads can share a table of a few thousand rows. */
enum {
    CHUNK_TARGET = 512 * 1024,
    BATCHES_IN_CHUNK = 4
};

static uint32_t lookup_capacity(size_t part_count)
{
    uint32_t capacity = 4;
    while (capacity < 4 * part_count)
        capacity *= 2;
    return capacity;
}

static size_t table_size(size_t part_count, size_t column_count, size_t shortcut_capacity)
{
    return sizeof(table) + shortcut_capacity * sizeof(keel_m_shortcut) +
           part_count * (sizeof(part) + sizeof(keel_type *)) + lookup_capacity(part_count) * sizeof(part *) +
           column_count * sizeof(column);
}

static const part no_part;

static table *allocate_table(keel_world *world, size_t part_count, size_t column_count, size_t shortcut_count)
{
    uint32_t shortcut_capacity = kw_shortcut_capacity(shortcut_count);
    table *fresh = allocate(&world->allocator, table_size(part_count, column_count, shortcut_capacity));
    if (!fresh)
        return NULL;
    fresh->part_count = (uint32_t)part_count;
    fresh->column_count = (uint32_t)column_count;
    fresh->shortcut_capacity = shortcut_capacity;
    fresh->lookup_mask = lookup_capacity(part_count) - 1;
    for (uint32_t at = 0; at <= fresh->lookup_mask; at++)
        fresh->lookup[at] = &no_part;
    fresh->shortcuts = (keel_m_shortcut *)(fresh->lookup + fresh->lookup_mask + 1);
    fresh->parts = (part *)(fresh->shortcuts + shortcut_capacity);
    fresh->types = (const keel_type **)(fresh->parts + part_count);
    fresh->columns = (column *)(fresh->types + part_count);
    return fresh;
}

static int compare_types(const void *a, const void *b)
{
    return strcmp((*(const keel_type *const *)a)->name, (*(const keel_type *const *)b)->name);
}

static void describe_columns(const component *component, column *columns)
{
    const keel_type *type = component->type;
    for (uint32_t index = 0; index < component->column_count; index++) {
        const keel_field *field =
            component_is_whole(component) ? &(keel_field){.type = type} : &type->fields[index];
        columns[index] = (column){0, keel_field_size(field), field->offset, field->type->alignment};
    }
}

/* Fills in everything that follows from the table's types. */
static void describe(const keel_world *world, table *table)
{
    kw_sort(table->types, table->part_count, sizeof(keel_type *), compare_types);

    column *next = table->columns;
    *next++ = (column){0, sizeof(keel_entity), 0, _Alignof(keel_entity)};
    size_t row_size = sizeof(keel_entity);
    table->alignment = CACHE_LINE;

    for (uint32_t index = 0; index < table->part_count; index++) {
        const keel_type *type = table->types[index];
        component *component = map_get(&world->components_by_key, type_key(type));
        table->parts[index] = (part){.key = component->key,
                                     .columns = next,
                                     .column_count = component->column_count,
                                     .index = index,
                                     .owns = type_owns(type),
                                     .plain = !type_owns(type) && !type_is_managed(type),
                                     .component = component,
                                     .table = table};
        describe_columns(component, next);
        next += component->column_count;

        uint32_t at = (uint32_t)component->key & table->lookup_mask;
        while (table->lookup[at]->key)
            at = (at + 1) & table->lookup_mask;
        table->lookup[at] = &table->parts[index];

        table->signature += component->key;
        table->hidden |= component->key == type_key(KEEL_TYPE(keel_hidden));
        table->owns |= type_owns(type);
        table->managed |= type_is_managed(type);
        table->toggles |= (type->flags & KEEL_TYPE_TOGGLEABLE) != 0;
        table->alignment = larger(table->alignment, type->alignment);
        row_size += component->portable_size;
    }

    table->all_words = true;
    for (uint32_t index = 1; index < table->column_count; index++)
        table->all_words &= table->columns[index].size == WORD;
    while (table->shift < ROW_BITS && row_size <= (size_t)CHUNK_TARGET >> (table->shift + 1))
        table->shift++;
    table->batch_rows = (uint32_t)larger(table_full_rows(table) / BATCHES_IN_CHUNK, 1);
}

static bool listed(component *const *components, size_t count, const component *wanted)
{
    for (size_t index = 0; index < count; index++)
        if (components[index] == wanted)
            return true;
    return false;
}

static void file_under_components(table *table)
{
    for (part *part = table->parts; part < table->parts + table->part_count; part++) {
        part->next_of_component = part->component->parts;
        part->component->parts = part;
        part->component->table_count++;
    }
}

static table *create_table(keel_world *world, const table *from, component *const *components, size_t gained,
                           size_t lost)
{
    size_t part_count = (from ? from->part_count : 0) + gained - lost;
    if (part_count > KEEL_MAX_ENTITY_COMPONENTS) {
        (void)FAIL(world, LIMIT, "an entity cannot have %zu components: the limit is %d", part_count,
                   KEEL_MAX_ENTITY_COMPONENTS);
        return NULL;
    }
    size_t column_count = from ? from->column_count : 1;
    size_t shortcut_count = 0;
    for (uint32_t index = 0; from && index < from->part_count; index++)
        shortcut_count += has_shortcut(from->parts[index].component);
    for (size_t index = 0; index < gained; index++) {
        column_count += components[index]->column_count;
        shortcut_count += has_shortcut(components[index]);
    }
    for (size_t index = gained; index < gained + lost; index++) {
        column_count -= components[index]->column_count;
        shortcut_count -= has_shortcut(components[index]);
    }

    bool room = array_reserve(&world->allocator, &world->tables, 1) &&
                kw_map_reserve(&world->allocator, &world->tables_by_signature, 1);
    table *fresh = room ? allocate_table(world, part_count, column_count, shortcut_count) : NULL;
    if (fresh) {
        const keel_type **next = fresh->types;
        for (uint32_t index = 0; from && index < from->part_count; index++)
            if (!listed(components + gained, lost, from->parts[index].component))
                *next++ = from->types[index];
        for (size_t index = 0; index < gained; index++)
            *next++ = components[index]->type;
        describe(world, fresh);

        if (kw_queries_add_table(world, fresh)) {
            kw_map_put(&world->tables_by_signature, fresh->signature, fresh);
            array_append(&world->tables, fresh);
            file_under_components(fresh);
            return fresh;
        }
        kw_table_release(world, fresh);
    }
    (void)OUT_OF_MEMORY(world, "making a table");
    return NULL;
}

table *kw_table_after(keel_world *world, const table *from, component *const *components, size_t gained,
                      size_t lost)
{
    uint64_t signature = from ? from->signature : 0;
    for (size_t index = 0; index < gained + lost; index++)
        signature += index < gained ? components[index]->key : -components[index]->key;
    table *found = map_get(&world->tables_by_signature, signature);
    return LIKELY(found) ? found : create_table(world, from, components, gained, lost);
}

static table *counterpart(keel_world *world, const table *from, bool keep_managed)
{
    table *known =
        keep_managed || !from->managed ? map_get(&world->tables_by_signature, from->signature) : NULL;
    if (known)
        return known;

    scratch *scratch = &world->scratch;
    scratch->components.count = 0;
    if (!array_reserve(&world->allocator, &scratch->components, from->part_count)) {
        (void)OUT_OF_MEMORY(world, "making a table");
        return NULL;
    }
    for (uint32_t index = 0; index < from->part_count; index++) {
        if (!keep_managed && type_is_managed(from->types[index]))
            continue;
        component *component = kw_component_require(world, from->types[index]);
        if (!component)
            return NULL;
        array_append(&scratch->components, component);
    }
    return kw_table_after(world, NULL, scratch->components.items, scratch->components.count, 0);
}

table *kw_table_counterpart(keel_world *world, const table *from)
{
    return counterpart(world, from, true);
}

table *kw_table_for_copies(keel_world *world, const table *from)
{
    return counterpart(world, from, false);
}

bool kw_table_expect(keel_world *world, table *table, size_t count)
{
    if (!table)
        return false;
    if (!table->incoming) {
        if (!array_reserve(&world->allocator, &world->scratch.tables, 1))
            return OUT_OF_MEMORY(world, "planning a bulk change");
        array_append(&world->scratch.tables, table);
    }
    table->incoming += count;
    return true;
}

bool kw_tables_settle(keel_world *world, bool ok)
{
    ARRAY_EACH(table, world->scratch.tables) {
        ok = ok && table_reserve(world, *table, (*table)->incoming);
        (*table)->incoming = 0;
    }
    world->scratch.tables.count = 0;
    return ok;
}

int kw_table_compare(const table *a, const table *b)
{
    for (uint32_t index = 0; index < a->part_count && index < b->part_count; index++)
        if (a->types[index] != b->types[index])
            return strcmp(a->types[index]->name, b->types[index]->name);
    return (a->part_count > b->part_count) - (a->part_count < b->part_count);
}

void kw_table_release(keel_world *world, table *table)
{
    kw_table_drop_chunks(world, table, 0);
    array_release(&world->allocator, &table->chunks);
    release(&world->allocator, table,
            table_size(table->part_count, table->column_count, table->shortcut_capacity));
}

void kw_tables_trim(keel_world *world)
{
    ARRAY_EACH(known, world->components) {
        (*known)->parts = NULL;
        (*known)->table_count = 0;
    }
    size_t kept = 0;
    ARRAY_EACH(table, world->tables) {
        if ((*table)->count) {
            file_under_components(*table);
            kw_table_fit(world, *table);
            world->tables.items[kept++] = *table;
        } else {
            kw_map_remove(&world->tables_by_signature, (*table)->signature);
            kw_table_release(world, *table);
        }
    }
    world->tables.count = kept;
    array_shrink(&world->allocator, &world->tables);
    kw_map_shrink(&world->allocator, &world->tables_by_signature);
    kw_chunk_ids_rebuild(world);
    array_shrink(&world->allocator, &world->chunks);
}
