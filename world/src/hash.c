/* The hash of a whole world. It must see nothing that depends on history: no address, chunk id or version. */
#include "name.h"
#include "row.h"
#include "watch.h"

static uint64_t hash_slots(uint64_t hash, const keel_world *world)
{
    const entity_index *index = &world->index;
    hash = mix(mix(hash, index->slot_count), index->free_head);
    for (uint32_t slot = 0; slot < index->slot_count; slot++) {
        const record *record = index_record(index, slot);
        uint64_t generation = (uint64_t)record->generation << 32;
        hash = mix(hash, generation | (record->location & VACANT ? record->location : 0));

        const name *name = map_get(&world->names_by_entity, generation | slot);
        if (name)
            hash = mix(hash, name->hash);
    }
    return hash;
}

static uint64_t hash_toggles(uint64_t hash, const uint64_t *words, uint32_t rows)
{
    for (uint32_t row = 0; row < rows; row += 64)
        hash = mix(hash,
                   rows - row < 64 ? words[row / 64] & (((uint64_t)1 << (rows - row)) - 1) : words[row / 64]);
    return hash;
}

static uint64_t hash_by_hook(uint64_t hash, place at, const part *part, uint32_t rows)
{
    value_room room;
    void *value = room_for(&room, part->component->type);
    for (; at.row < rows; at.row++) {
        read_value(at, part, value);
        hash = keel_hash_values(hash, part->component->type, value, 1);
    }
    return hash;
}

static uint64_t hash_part(uint64_t hash, place first, const part *part, uint32_t rows)
{
    const keel_type *type = part->component->type;
    if (part->toggles)
        hash = hash_toggles(hash, toggle_words(first.chunk, part), rows);
    if (type->hooks && type->hooks->hash)
        return hash_by_hook(hash, first, part, rows);

    for (uint32_t field = 0; field < type->field_count; field++) {
        size_t stride = part->columns[component_is_whole(part->component) ? 0 : field].size;
        hash = kw_hash_field(hash, &type->fields[field], field_at(first, part, field), stride, rows);
    }
    return hash;
}

static uint64_t hash_table(uint64_t hash, table *table)
{
    hash = mix(mix(hash, table->part_count), table->count);
    for (uint32_t index = 0; index < table->part_count; index++)
        hash = keel_hash_text(hash, table->types[index]->name);

    for (uint32_t row = 0; row < table->count; row += table_full_rows(table)) {
        place first = place_at(table, row);
        uint32_t rows = chunk_rows(table, first.chunk);
        hash = keel_hash_values(hash, KEEL_TYPE(keel_entity), entity_at(first), rows);
        for (uint32_t index = 0; index < table->part_count; index++)
            hash = hash_part(hash, first, &table->parts[index], rows);
    }
    return hash;
}

uint64_t keel_world_hash(const keel_world *world)
{
    if (!world)
        return 0;
    uint64_t hash = hash_slots(kw_watches_hash(world), world);
    for (const match *match = kw_query_matches(world->everything); match; match = match->next)
        hash = hash_table(hash, match->table);
    return hash;
}
