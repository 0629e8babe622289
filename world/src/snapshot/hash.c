/* The hash of a whole world. It must see nothing that depends on history, such as an address or a version,
 * and nothing of how rows are cut into chunks. So it goes through a table a whole field at a time. */
#include "query/watch.h"
#include "storage/name.h"
#include "storage/row.h"

enum {
    LANES = 8,
    ROUND = 2 * LANES, /* words */
    BUFFERED = 32 * ROUND,
};

/* Most of a world is 32-bit numbers. They are dealt to lanes, two at a time, whose steps the processor
 * overlaps. */
typedef struct word_hasher {
    uint64_t lanes[LANES];
    uint64_t total;
    size_t count;
    uint32_t words[BUFFERED];
} word_hasher;

static void begin_words(word_hasher *hasher)
{
    memset(hasher, 0, offsetof(word_hasher, words));
}

static void absorb(word_hasher *hasher)
{
    uint64_t lanes[LANES];
    memcpy(lanes, hasher->lanes, sizeof lanes);
    for (const uint32_t *words = hasher->words; words < hasher->words + hasher->count; words += ROUND) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++) {
            lanes[lane] = mix_wide(lanes[lane], (uint64_t)words[2 * lane + 1] << 32 | words[2 * lane]);
            KEEP_SCALAR();
        }
    }
    memcpy(hasher->lanes, lanes, sizeof lanes);
    hasher->total += hasher->count;
    hasher->count = 0;
}

/* Where to put the next `*count` words, which may come back smaller. */
static uint32_t *next_words(word_hasher *hasher, size_t *count)
{
    if (hasher->count == BUFFERED)
        absorb(hasher);
    *count = smaller(*count, BUFFERED - hasher->count);
    hasher->count += *count;
    return hasher->words + hasher->count - *count;
}

static void add_word(word_hasher *hasher, uint32_t word)
{
    *next_words(hasher, &(size_t){1}) = word;
}

static uint64_t end_words(uint64_t hash, word_hasher *hasher)
{
    memset(hasher->words + hasher->count, 0, (align_up(hasher->count, ROUND) - hasher->count) * WORD);
    absorb(hasher);
    for (size_t lane = 0; lane < LANES; lane++)
        hash = keel_hash_number(hash, hasher->lanes[lane]);
    return mix(hash, hasher->total);
}

static void add_numbers(word_hasher *hasher, const any_word *numbers, size_t left, bool floats)
{
    /* No integer is above this limit. */
    const int32_t limit = floats ? FLOAT_INFINITY : INT32_MAX;
    for (size_t count = left; left; numbers += count, left -= count, count = left) {
        uint32_t *words = next_words(hasher, &count);
#pragma omp simd
        for (size_t index = 0; index < count; index++)
            words[index] =
                (int32_t)(numbers[index] & INT32_MAX) > limit ? CANONICAL_FLOAT_NAN : numbers[index];
    }
}

/* Each slot's generation and whether it is reserved or retired, then the free ones in order. */
static uint64_t hash_slots(uint64_t hash, const keel_world *world)
{
    const entity_index *index = &world->index;
    word_hasher hasher;
    begin_words(&hasher);
    for (uint32_t slot = 0; slot < index->slot_count; slot += BUFFERED / 2) {
        const record *records = index_record(index, slot);
        size_t count = 2 * smaller(index->slot_count - slot, BUFFERED / 2);
        uint32_t *words = next_words(&hasher, &count);
#pragma omp simd
        for (size_t at = 0; at < count / 2; at++) {
            words[2 * at] = records[at].generation;
            words[2 * at + 1] = records[at].location >= (VACANT | RETIRED) ? records[at].location : 0;
        }
    }
    for (free_list rest = index->free; rest.count;)
        add_word(&hasher, free_list_pop(&rest, index));
    return end_words(mix(hash, index->slot_count), &hasher);
}

/* A sum, since the map's order depends on its past. */
static uint64_t hash_names(const keel_world *world)
{
    uint64_t sum = 0;
    for (size_t at = 0; at < world->names_by_entity.capacity; at++) {
        const name *name = world->names_by_entity.entries[at].value;
        sum += name ? keel_hash_number(name->hash, name->entity) : 0;
    }
    return sum;
}

#define CHUNKS_EACH(first, table)                                         \
    for (place first = {table, (table)->chunks.items[0], 0}; first.chunk; \
         first.chunk = next_chunk(table, first.chunk))

static chunk *next_chunk(const table *table, const chunk *current)
{
    uint32_t row = current->first_row + table_full_rows(table);
    return row < table->count ? table->chunks.items[row >> table->shift] : NULL;
}

/* The slots have their generations. */
static uint64_t hash_entities(uint64_t hash, table *table)
{
    word_hasher hasher;
    begin_words(&hasher);
    CHUNKS_EACH(first, table) {
        const keel_entity *entities = entity_at(first);
        for (size_t left = chunk_rows(table, first.chunk), count = left; left;
             entities += count, left -= count, count = left) {
            uint32_t *words = next_words(&hasher, &count);
#pragma omp simd
            for (size_t row = 0; row < count; row++)
                words[row] = keel_index(entities[row]);
        }
    }
    return end_words(hash, &hasher);
}

/* The rows that are switched off. */
static uint64_t hash_toggles(uint64_t hash, table *table, const part *part)
{
    word_hasher hasher;
    begin_words(&hasher);
    CHUNKS_EACH(first, table) {
        uint32_t rows = chunk_rows(table, first.chunk);
        for (uint32_t row = 0; row < rows; row += 64)
            for (uint64_t off = toggle_words(first.chunk, part)[row / 64];
                 off && row + (uint32_t)__builtin_ctzll(off) < rows; off &= off - 1)
                add_word(&hasher, first.chunk->first_row + row + (uint32_t)__builtin_ctzll(off));
    }
    return end_words(hash, &hasher);
}

static uint64_t hash_by_hook(uint64_t hash, table *table, const part *part)
{
    value_room room;
    void *value = room_for(&room, part->component->type);
    for (uint32_t row = 0; row < table->count; row++) {
        read_value(place_at(table, row), part, value);
        hash = keel_hash_values(hash, part->component->type, value, 1);
    }
    return hash;
}

static bool is_words(keel_kind kind)
{
    return kind == KEEL_KIND_INT32 || kind == KEEL_KIND_UINT32 || kind == KEEL_KIND_FLOAT ||
           kind == KEEL_KIND_ENUM;
}

static uint64_t hash_field(uint64_t hash, table *table, const part *part, uint32_t index)
{
    const keel_field *field = &part->component->type->fields[index];
    size_t stride = field_stride(part, index);
    if (field_is_transient(field) || !is_words(field->type->kind)) {
        CHUNKS_EACH(first, table)
            hash = kw_hash_field(hash, field, field_at(first, part, index), stride,
                                 chunk_rows(table, first.chunk));
        return hash;
    }

    word_hasher hasher;
    begin_words(&hasher);
    size_t length = keel_field_length(field);
    CHUNKS_EACH(first, table) {
        size_t rows = chunk_rows(table, first.chunk);
        size_t together = stride == length * WORD ? rows : 1;
        for (size_t row = 0; row < rows; row += together)
            add_numbers(&hasher, (const any_word *)(field_at(first, part, index) + row * stride),
                        together * length, field->type->kind == KEEL_KIND_FLOAT);
    }
    return end_words(hash, &hasher);
}

static uint64_t hash_part(uint64_t hash, table *table, const part *part)
{
    const keel_type *type = part->component->type;
    hash = keel_hash_text(hash, type->name);
    if (part->toggles)
        hash = hash_toggles(hash, table, part);
    if (type->hooks && type->hooks->hash)
        return hash_by_hook(hash, table, part);
    for (uint32_t field = 0; field < type->field_count; field++)
        hash = hash_field(hash, table, part, field);
    return hash;
}

uint64_t keel_world_hash(const keel_world *world)
{
    if (!world)
        return 0;
    uint64_t hash = hash_slots(keel_hash_number(kw_watches_hash(world), hash_names(world)), world);
    for (const match *match = kw_query_matches(world->everything); match; match = match->next) {
        table *table = match->table;
        hash = hash_entities(mix(hash, table->part_count), table);
        for (uint32_t index = 0; index < table->part_count; index++)
            hash = hash_part(hash, table, &table->parts[index]);
    }
    return hash;
}
