/* Reading entities. */
#include "entity/entity.h"
#include "type/list.h"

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
    uint64_t key = remembered_key(type);
    if (UNLIKELY(!key || !out || !world || !locate(world, entity, &at)))
        return get_any(world, entity, type, out);
    const part *part = table_probe(at.table, key);
    if (UNLIKELY(!part->words.count))
        return get_any(world, entity, type, out);
    /* The type has the same count, and need not wait for the entity to be found. */
    copy_words(out, WORD, words_at(at, part), part->words.stride, type->size / WORD);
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

enum {
    GET_BLOCK = 128
};

/* Finds the first words of up to a block of entities, for as long as they are alive and in one table, and
 * starts to fetch them. The loop is short, so that the processor has many of its loads under way at once. */
INLINE size_t find_first_words(const keel_world *world, const keel_entity *entities, size_t count,
                               const part *part, size_t width, const char **firsts)
{
    const size_t slot_limit = (size_t)index_page_count(&world->index) << PAGE_SHIFT;
    page *const *pages = index_pages(&world->index);
    const chunk_entry *chunks = world->chunks.items;
    const table *table = part->table;
    const word_grid words = part->words;
    record records[GET_BLOCK];
    size_t known = 0;
    for (; known < count && keel_index(entities[known]) < slot_limit; known++) {
        size_t slot = keel_index(entities[known]);
        const record *stored = &pages[slot >> PAGE_SHIFT]->records[slot & (PAGE_SLOTS - 1)];
        records[known] = (record){stored->generation, __atomic_load_n(&stored->location, __ATOMIC_RELAXED)};
    }
    for (size_t index = 0; index < known; index++) {
        uint32_t location = records[index].location;
        if (UNLIKELY(records[index].generation != keel_generation(entities[index]) || (location & VACANT) ||
                     chunks[location >> ROW_BITS].table != table))
            return index;
        const char *first = (const char *)chunks[location >> ROW_BITS].chunk + words.first +
                            (size_t)(location & (MAX_CHUNK_ROWS - 1)) * words.pitch;
        firsts[index] = first;
        for (size_t word = 0; word < width; word++)
            __builtin_prefetch(first + word * words.stride);
    }
    return known;
}

/* For a component of `width` words. A block begins small, in case the run ends at once. */
INLINE size_t get_run(const keel_world *world, const keel_entity *entities, size_t count, const part *part,
                      unsigned char *out, size_t width)
{
    const size_t stride = part->words.stride;
    size_t done = 0;
    for (size_t wanted = 2, found = 0; done < count; wanted = smaller(2 * wanted, GET_BLOCK)) {
        const char *firsts[GET_BLOCK];
        found = find_first_words(world, entities + done, smaller(wanted, count - done), part, width, firsts);
        for (size_t index = 0; index < found; index++)
            copy_words(out + (done + index) * width * WORD, WORD, firsts[index], stride, width);
        done += found;
        if (found < wanted)
            break;
    }
    return done;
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
        return get_run(world, entities, count, part, out, 2);
    case 3:
        return get_run(world, entities, count, part, out, 3);
    default:
        return get_run(world, entities, count, part, out, part->words.count);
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
