/* Reading entities. */
#include "entity.h"
#include "list.h"

bool keel_entity_alive(const keel_world *world, keel_entity entity)
{
    return world && !(index_find(&world->index, entity) & VACANT);
}

bool keel_entity_has(const keel_world *world, keel_entity entity, const keel_type *type)
{
    place at;
    return find_part(world, entity, type, &at);
}

bool keel_entity_enabled(const keel_world *world, keel_entity entity, const keel_type *type)
{
    place at;
    const part *part = find_part(world, entity, type, &at);
    return part && !is_off(at, part);
}

const keel_type *const *keel_entity_components(const keel_world *world, keel_entity entity, size_t *count)
{
    place at;
    bool alive = world && locate(world, entity, &at);
    if (count)
        *count = alive ? at.table->part_count : 0;
    return alive ? at.table->types : NULL;
}

OUT_OF_LINE bool get_any(const keel_world *world, keel_entity entity, const keel_type *type, void *out)
{
    place at;
    const part *part = find_part(world, entity, type, &at);
    if (UNLIKELY(!part))
        return false;
    if (UNLIKELY(!out) && part->column_count)
        return REFUSE(world, ARGUMENT, "`out` is NULL", "get", type, "from", entity);
    lend_value(at, part, out);
    return true;
}

bool keel_entity_get(const keel_world *world, keel_entity entity, const keel_type *type, void *out)
{
    place at;
    const part *part = find_known_part(world, entity, type, &at);
    if (UNLIKELY(!part || !part->words.count || !out))
        return get_any(world, entity, type, out);
    read_words(at, part, out);
    return true;
}

bool keel_entity_get_field(const keel_world *world, keel_entity entity, const keel_type *type, uint32_t field,
                           void *out)
{
    if (field == KEEL_WHOLE)
        return keel_entity_get(world, entity, type, out);
    place at;
    const part *part = find_part(world, entity, type, &at);
    if (!part)
        return false;
    if (field >= type->field_count || !out)
        return REFUSE(world, ARGUMENT, out ? "it has no such field" : "`out` is NULL", "get a field of", type,
                      "from", entity);
    copy_cell(out, field_at(at, part, field), keel_field_size(&type->fields[field]));
    if (UNLIKELY(part->owns))
        kw_lists_lend(type->fields[field].type, out, field_repeats(&type->fields[field]));
    return true;
}

/* Reads for as long as the entities are alive and in one table, where the component is `width` words. Returns
 * how many that was. The loop is short, so that the processor has many of its loads under way at once. */
INLINE size_t get_run(const keel_world *world, const keel_entity *entities, size_t count, const table *table,
                      const part *part, unsigned char *out, size_t width)
{
    enum {
        AHEAD = 24
    };
    const size_t slot_limit = (size_t)index_page_count(&world->index) << PAGE_SHIFT;
    page *const *pages = index_pages(&world->index);
    const chunk_entry *chunks = world->chunks.items;
    const word_grid words = part->words;
    size_t index = 0;
    for (; index < count; index++, out += width * WORD) {
        size_t later = index + AHEAD < count ? keel_index(entities[index + AHEAD]) : SIZE_MAX;
        if (LIKELY(later < slot_limit))
            __builtin_prefetch(&pages[later >> PAGE_SHIFT]->records[later & (PAGE_SLOTS - 1)]);

        size_t slot = keel_index(entities[index]);
        if (UNLIKELY(slot >= slot_limit))
            break;
        const record *record = &pages[slot >> PAGE_SHIFT]->records[slot & (PAGE_SLOTS - 1)];
        uint32_t location = __atomic_load_n(&record->location, __ATOMIC_RELAXED);
        if (UNLIKELY(record->generation != keel_generation(entities[index]) || (location & VACANT) ||
                     chunks[location >> ROW_BITS].table != table))
            break;
        const char *first = (const char *)chunks[location >> ROW_BITS].chunk + words.first +
                            (size_t)(location & (MAX_CHUNK_ROWS - 1)) * words.pitch;
        copy_words(out, WORD, first, words.stride, width);
    }
    return index;
}

/* At least the first, which is at `at`. */
static size_t get_some(const keel_world *world, const keel_entity *entities, size_t count, place at,
                       const part *part, unsigned char *out)
{
    switch (part->words.count) {
    case 0:
        lend_value(at, part, out);
        return 1;
    case 2:
        return get_run(world, entities, count, at.table, part, out, 2);
    case 3:
        return get_run(world, entities, count, at.table, part, out, 3);
    default:
        return get_run(world, entities, count, at.table, part, out, part->words.count);
    }
}

size_t keel_entities_get(const keel_world *world, const keel_entity *entities, size_t count,
                         const keel_type *type, void *out, bool *found)
{
    if (!world || !type_is_usable(world, type))
        return 0;
    if (count && (!entities || (!out && type->size)))
        return REFUSE(world, ARGUMENT, "`entities` or `out` is NULL", "get", type);

    uint64_t key = type_key(type);
    size_t total = 0;
    for (size_t index = 0; index < count;) {
        place at;
        const part *part = locate(world, entities[index], &at) ? table_part(at.table, key) : NULL;
        size_t run = part && out ? get_some(world, entities + index, count - index, at, part,
                                            (unsigned char *)out + index * type->size)
                                 : 1;
        if (found)
            memset(found + index, part != NULL, run);
        total += part ? run : 0;
        index += run;
    }
    return total;
}

void keel_world_prefetch(const keel_world *world, keel_entity soon, keel_entity later)
{
    if (world)
        prefetch_rows(world, soon, later);
}
