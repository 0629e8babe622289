#include "snapshot/mirror.h"

#include "query/watch.h"
#include "storage/chunk.h"
#include "storage/row.h"

/* One chunk of the source, and the chunk that is to be the same. Their tables have the same parts and
 * columns, but a table's only chunk may differ in capacity. */
typedef struct pair {
    place from;
    place to;
    uint32_t rows;
    const chunk *live;
} pair;

static pair pair_at(const mirror *mirror, table *from, table *to, uint32_t row)
{
    pair pair = {place_at(from, row), place_at(to, row), 0, NULL};
    pair.rows = chunk_rows(from, pair.from.chunk);
    pair.live = mirror->live == mirror->to ? pair.to.chunk : pair.from.chunk;
    return pair;
}

static bool rows_differ(const mirror *mirror, const pair *pair)
{
    return pair->live->rows_version > mirror->since;
}

static bool part_differs(const mirror *mirror, const pair *pair, uint32_t part)
{
    return rows_differ(mirror, pair) || pair->live->versions[part] > mirror->since;
}

static table *twin_in(const keel_world *world, const table *table)
{
    return map_get(&world->tables_by_signature, table->signature);
}

static bool names_differ(const mirror *mirror)
{
    return !mirror->since || mirror->live->names_version > mirror->since;
}

/* ---- Values that own memory. Their copies wait in the staging area, in the order of this walk. ---- */

typedef enum owned_step {
    OWNED_MEASURE,
    OWNED_COPY,
    OWNED_DISCARD,
    OWNED_STORE,
} owned_step;

static bool visit_owned(mirror *mirror, owned_step step, const pair *pair, uint32_t index, size_t *offset)
{
    const part *part = &pair->to.table->parts[index];
    const keel_type *type = part->component->type;
    for (uint32_t row = 0; row < pair->rows; row++, *offset += type->size) {
        *offset = align_up(*offset, type->alignment);
        if (step == OWNED_MEASURE)
            continue;
        unsigned char *staged = mirror->to->scratch.staging + *offset;
        if (step == OWNED_COPY) {
            value_room room;
            void *original = room_for(&room, type);
            read_value((place){pair->from.table, pair->from.chunk, row}, &pair->from.table->parts[index],
                       original);
            if (!kw_component_copy(mirror->to, part->component, staged, original))
                return false;
            mirror->staged = *offset + type->size;
        } else if (step == OWNED_STORE) {
            write_value((place){pair->to.table, pair->to.chunk, row}, part, staged);
        } else if (*offset < mirror->staged) {
            kw_component_discard(mirror->to, part->component, staged);
        }
    }
    return true;
}

static bool walk_owned(mirror *mirror, owned_step step)
{
    size_t offset = 0;
    for (const match *match = kw_query_matches(mirror->from->everything); match; match = match->next) {
        table *from = match->table;
        for (uint32_t row = 0; from->owns && row < from->count; row += table_full_rows(from)) {
            pair pair = pair_at(mirror, from, twin_in(mirror->to, from), row);
            for (uint32_t index = 0; index < from->part_count; index++)
                if (from->parts[index].owns && part_differs(mirror, &pair, index) &&
                    !visit_owned(mirror, step, &pair, index, &offset))
                    return false;
        }
    }
    return step != OWNED_MEASURE || kw_staging_reserve(mirror->to, offset);
}

/* ---- Preparing ---- */

static bool reserve_tables(const mirror *mirror)
{
    keel_world *world = mirror->to;
    for (const match *match = kw_query_matches(mirror->from->everything); match; match = match->next) {
        const table *from = match->table;
        table *to = kw_table_counterpart(world, from);
        if (!to || (from->count > to->count && !table_reserve(world, to, from->count - to->count)))
            return false;
    }
    size_t ids = larger(mirror->from->chunks.count, world->chunks.count);
    return array_reserve(&world->allocator, &world->chunks, ids - world->chunks.count) ||
           OUT_OF_MEMORY(world, "listing chunks");
}

static bool prepare_names(mirror *mirror)
{
    const map *names = &mirror->from->names_by_entity;
    for (size_t at = 0, made = 0; names_differ(mirror) && at < names->capacity; at++) {
        const name *original = names->entries[at].value;
        if (!original)
            continue;
        name *copy = kw_name_create(mirror->to, original->text, made++);
        if (!copy)
            return false;
        copy->entity = original->entity;
        copy->next = mirror->names;
        mirror->names = copy;
    }
    return true;
}

static bool reserve_watches(const mirror *mirror)
{
    ARRAY_EACH(watch, mirror->from->watches)
        if ((*watch)->name && (*watch)->count &&
            !kw_watch_require(mirror->to, (*watch)->name, (*watch)->pages.count))
            return false;
    return true;
}

bool kw_mirror_prepare(mirror *mirror)
{
    if (reserve_tables(mirror) && kw_index_grow(mirror->to, index_used_pages(&mirror->from->index)) &&
        reserve_watches(mirror) && prepare_names(mirror) && walk_owned(mirror, OWNED_MEASURE) &&
        walk_owned(mirror, OWNED_COPY))
        return true;
    kw_mirror_cancel(mirror);
    return false;
}

void kw_mirror_cancel(mirror *mirror)
{
    if (mirror->staged)
        walk_owned(mirror, OWNED_DISCARD);
    kw_names_discard(mirror->to, mirror->names);
}

/* ---- Committing ---- */

/* Destroys the values of `to` that are about to be overwritten or dropped. */
static void destroy_outgoing(const mirror *mirror, table *to, table *from)
{
    for (uint32_t row = 0; row < to->count; row += table_full_rows(to)) {
        bool stays = from && row < from->count;
        pair pair = stays ? pair_at(mirror, from, to, row) : (struct pair){0};
        for (uint32_t index = 0; index < to->part_count; index++) {
            if (!to->parts[index].owns || (stays && !part_differs(mirror, &pair, index)))
                continue;
            for (place at = place_at(to, row); at.row < chunk_rows(to, at.chunk); at.row++)
                kw_row_destroy_value(mirror->to, at, &to->parts[index], true);
        }
    }
}

static void copy_column(const pair *pair, const column *to, const column *from)
{
    memcpy(cell_at(pair->to, to), cell_at(pair->from, from), (size_t)pair->rows * from->size);
}

static void copy_chunk(const mirror *mirror, const pair *pair)
{
    const table *from = pair->from.table;
    const table *to = pair->to.table;
    uint64_t version = world_version(mirror->to);
    for (uint32_t index = 0; index < from->part_count; index++) {
        const part *source = &from->parts[index];
        const part *target = &to->parts[index];
        if (!part_differs(mirror, pair, index))
            continue;
        for (uint32_t column = 0; !source->owns && column < source->column_count; column++)
            copy_column(pair, &target->columns[column], &source->columns[column]);
        if (source->toggles)
            memcpy(toggle_words(pair->to.chunk, target), toggle_words(pair->from.chunk, source),
                   (pair->rows + 63) / 64 * sizeof(uint64_t));
        pair->to.chunk->versions[index] = version;
    }
    if (rows_differ(mirror, pair)) {
        copy_column(pair, to->columns, from->columns);
        pair->to.chunk->rows_version = version;
    }
}

static void set_count(keel_world *world, table *table, uint32_t count)
{
    if (count == table->count)
        return;
    if (!count || !table->count)
        kw_matches_wake(table);
    table->count = count;
    /* The one spare chunk that stays may have had rows, and other snapshots must see that they are gone. */
    uint32_t used = table_used_chunks(table);
    kw_table_drop_chunks(world, table, used + 1);
    if (table->chunks.count > used)
        table->chunks.items[used]->rows_version = world_version(world);
}

/* Returns whether every chunk already has the id of its source. */
static bool copy_tables(const mirror *mirror)
{
    bool same_ids = true;
    for (const match *match = kw_query_matches(mirror->from->everything); match; match = match->next) {
        table *from = match->table;
        table *to = twin_in(mirror->to, from);
        for (uint32_t row = 0; row < from->count; row += table_full_rows(from)) {
            pair pair = pair_at(mirror, from, to, row);
            copy_chunk(mirror, &pair);
            same_ids &= pair.to.chunk->id == pair.from.chunk->id;
        }
        set_count(mirror->to, to, from->count);
    }
    return same_ids;
}

/* Chunks with rows take the ids of their sources, and spare ones take what is left. */
static void renumber_chunks(const mirror *mirror)
{
    keel_world *world = mirror->to;
    world->chunks.count = larger(world->chunks.count, mirror->from->chunks.count);
    chunk_entry *entries = memset(world->chunks.items, 0, world->chunks.count * sizeof *entries);
    ARRAY_EACH(to, world->tables) {
        for (uint32_t index = 0; index < table_used_chunks(*to); index++) {
            chunk *chunk = (*to)->chunks.items[index];
            chunk->id = twin_in(mirror->from, *to)->chunks.items[index]->id;
            entries[chunk->id] = entry_for(chunk, *to);
        }
    }
    uint32_t vacant = 0;
    ARRAY_EACH(to, world->tables) {
        for (size_t index = table_used_chunks(*to); index < (*to)->chunks.count; index++) {
            while (entries[vacant].chunk)
                vacant++;
            (*to)->chunks.items[index]->id = vacant;
            entries[vacant] = entry_for((*to)->chunks.items[index], *to);
        }
    }
    kw_chunk_ids_rebuild(world);
    /* An id may now be another table's, and so entities have moved whose pages are unwritten. */
    ARRAY_EACH(watch, world->watches)
        (*watch)->seen = 0;
}

static void copy_index(const mirror *mirror)
{
    entity_index *to = &mirror->to->index;
    const entity_index *from = &mirror->from->index;
    uint64_t version = world_version(mirror->to);
    for (uint32_t index = 0; index < larger(index_used_pages(to), index_used_pages(from)); index++) {
        page *target = to->pages[index];
        const page *source = index < index_used_pages(from) ? from->pages[index] : NULL;
        if (source && (mirror->live == mirror->to ? target : source)->version <= mirror->since)
            continue;
        target->version = version;
        if (source)
            memcpy(target->records, source->records, sizeof target->records);
        for (uint32_t slot = 0; !source && slot < PAGE_SLOTS; slot++)
            target->records[slot] = FRESH_RECORD;
    }
    to->slot_count = from->slot_count;
    to->free = from->free;
}

static void copy_names(mirror *mirror)
{
    if (!names_differ(mirror))
        return;
    kw_names_clear(mirror->to);
    while (mirror->names) {
        name *name = mirror->names;
        mirror->names = name->next;
        kw_name_attach(mirror->to, name->entity, name);
    }
}

static void copy_watch(const mirror *mirror, keel_watch *to, const keel_watch *from)
{
    if (from && !from->count)
        from = NULL;
    for (size_t index = 0; (from || to->count) && index < to->pages.count; index++) {
        shadow_page *target = to->pages.items[index];
        const shadow_page *source = from && index < from->pages.count ? from->pages.items[index] : NULL;
        if (source && (mirror->live == mirror->to ? target : source)->version <= mirror->since)
            continue;
        if (source)
            *target = *source;
        else
            memset(target, 0, sizeof *target);
        target->version = world_version(mirror->to);
    }
    to->count = from ? from->count : 0;
    /* What it now remembers may be older than any stamp, so its next look goes through everything. */
    to->seen = 0;
}

void kw_mirror_commit(mirror *mirror)
{
    keel_world *world = mirror->to;
    for (const match *match = kw_query_matches(world->everything); match; match = match->next) {
        table *from = twin_in(mirror->from, match->table);
        if (match->table->owns)
            destroy_outgoing(mirror, match->table, from);
        if (!from || !from->count)
            set_count(world, match->table, 0);
    }
    if (mirror->staged)
        walk_owned(mirror, OWNED_STORE);
    if (!copy_tables(mirror))
        renumber_chunks(mirror);
    copy_index(mirror);
    copy_names(mirror);
    ARRAY_EACH(watch, world->watches)
        if ((*watch)->name)
            copy_watch(mirror, *watch, kw_watch_find(mirror->from, (*watch)->name));
    /* What a `changed` loop made of a change may be undone, even where the change itself is not. */
    for (keel_query *query = world->queries; query; query = query->next)
        query->seen = 0;
    world->visible_count = mirror->from->visible_count;
}
