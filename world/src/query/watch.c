/* Watches cost the rest of the world nothing: a look finds its news in the stamps that chunks and index pages
 * carry anyway. Losses show in the index, since an entity cannot lose a component without moving; when a
 * whole table moves and leaves the index alone, the watches that it concerns are told to look at it all. */
#include "query/watch.h"

#include "storage/row.h"

static size_t watch_size(const char *name)
{
    return sizeof(keel_watch) + (name ? strlen(name) + 1 : 0);
}

keel_watch *kw_watch_find(const keel_world *world, const char *name)
{
    ARRAY_EACH(watch, world->watches)
        if (name && (*watch)->name && strcmp((*watch)->name, name) == 0)
            return *watch;
    return NULL;
}

static bool grow_watch(keel_watch *watch, size_t page_count)
{
    keel_world *world = watch->world;
    while (watch->pages.count < page_count) {
        shadow_page *fresh = array_reserve(&world->allocator, &watch->pages, 1)
                                 ? allocate(&world->allocator, sizeof *fresh)
                                 : NULL;
        if (!fresh)
            return OUT_OF_MEMORY(world, "growing a watch");
        fresh->version = world_version(world);
        array_append(&watch->pages, fresh);
    }
    return true;
}

keel_watch *kw_watch_require(keel_world *world, const char *name, size_t page_count)
{
    keel_watch *watch = kw_watch_find(world, name);
    if (!watch) {
        watch = array_reserve(&world->allocator, &world->watches, 1)
                    ? allocate(&world->allocator, watch_size(name))
                    : NULL;
        if (!watch) {
            (void)OUT_OF_MEMORY(world, "creating a watch");
            return NULL;
        }
        watch->world = world;
        watch->name = name ? memcpy(watch + 1, name, strlen(name) + 1) : NULL;
        array_append(&world->watches, watch);
    }
    return grow_watch(watch, page_count) ? watch : NULL;
}

keel_watch *keel_watch_create(keel_world *world, const keel_watch_desc *desc)
{
    if (!MAY_WRITE(world, "create a watch"))
        return NULL;
    if (!desc || !desc->component) {
        (void)FAIL(world, ARGUMENT, "cannot create a watch: it needs a component");
        return NULL;
    }
    const keel_watch *namesake = kw_watch_find(world, desc->name);
    if (namesake && namesake->query) {
        (void)FAIL(world, DUPLICATE, "there is already a watch named %s", desc->name);
        return NULL;
    }

    const keel_term term = {KEEL_TERM_WITH, desc->component};
    keel_query *query = keel_query_create(world, &(keel_query_type){"of a watch", &term, 1, NULL});
    keel_watch *watch = query ? kw_watch_require(world, desc->name, 0) : NULL;
    if (!watch) {
        keel_query_destroy(query);
        return NULL;
    }
    watch->query = query;
    watch->key = type_key(desc->component);
    return watch;
}

void keel_watch_set_owner(keel_watch *watch, const char *owner)
{
    if (watch)
        watch->owner = owner;
}

static void release_watch(keel_watch *watch)
{
    const keel_allocator *allocator = &watch->world->allocator;
    ARRAY_EACH(page, watch->pages)
        release(allocator, *page, sizeof **page);
    array_release(allocator, &watch->pages);
    array_release(allocator, &watch->lost);
    array_release(allocator, &watch->gained);
    array_release(allocator, &watch->changed);
    release(allocator, watch, watch_size(watch->name));
}

bool keel_watch_destroy(keel_watch *watch)
{
    if (!watch)
        return true;
    keel_world *world = watch->world;
    if (!kw_check_unowned(world, watch->owner, "the watch") || !MAY_WRITE(world, "destroy a watch"))
        return false;

    array_remove(&world->watches, watch);
    keel_query_destroy(watch->query);
    release_watch(watch);
    return true;
}

void kw_watches_release(keel_world *world)
{
    ARRAY_EACH(watch, world->watches)
        release_watch(*watch);
    array_release(&world->allocator, &world->watches);
}

static bool watches(const keel_watch *watch, const table *table)
{
    return (!table->hidden || watch->query->sees_hidden) && table_part(table, watch->key);
}

void kw_watches_follow_move(keel_world *world, const table *from, const table *to)
{
    ARRAY_EACH(watch, world->watches)
        if ((*watch)->query && watches(*watch, from) && !watches(*watch, to))
            (*watch)->seen = 0;
}

static uint64_t digest_at(place at, const part *part)
{
    value_room room;
    const keel_type *type = part->component->type;
    if (type->hooks && type->hooks->hash) {
        void *value = room_for(&room, type);
        read_value(at, part, value);
        return keel_hash_values(0, type, value, 1);
    }
    uint64_t digest = 0;
    for (uint32_t field = 0; field < type->field_count; field++)
        digest = kw_hash_field(digest, &type->fields[field], field_at(at, part, field), 0, 1);
    return digest;
}

#define NOTE(watch, list, entity)                                    \
    (array_reserve(&(watch)->world->allocator, &(watch)->list, 1) && \
     (array_append(&(watch)->list, entity), true))

static bool find_lost(keel_watch *watch)
{
    const keel_world *world = watch->world;
    for (uint32_t index = 0; watch->count && index < watch->pages.count; index++) {
        uint32_t first = index << PAGE_SHIFT;
        if (index < world->index.page_count && index_pages(&world->index)[index]->version <= watch->seen)
            continue;
        const shadow_page *page = watch->pages.items[index];
        for (uint32_t slot = 0; slot < PAGE_SLOTS; slot++) {
            keel_entity entity = make_entity(first + slot, page->generations[slot]);
            place at;
            if (page->generations[slot] && !(locate(world, entity, &at) && watches(watch, at.table)) &&
                !NOTE(watch, lost, entity))
                return false;
        }
    }
    return true;
}

static bool find_in_chunk(keel_watch *watch, place at, const part *part)
{
    for (uint32_t rows = chunk_rows(at.table, at.chunk); at.row < rows; at.row++) {
        keel_entity entity = *entity_at(at);
        const shadow_page *page = watch->pages.items[keel_index(entity) >> PAGE_SHIFT];
        uint32_t slot = keel_index(entity) & (PAGE_SLOTS - 1);
        if (page->generations[slot] != keel_generation(entity)) {
            if (!NOTE(watch, gained, entity))
                return false;
        } else if (page->digests[slot] != digest_at(at, part) && !NOTE(watch, changed, entity)) {
            return false;
        }
    }
    return true;
}

static bool find_gained_and_changed(keel_watch *watch)
{
    for (const match *match = kw_query_matches(watch->query); match; match = match->next) {
        const part *part = match->parts[0];
        for (uint32_t row = 0; row < match->table->count; row += table_full_rows(match->table)) {
            place at = place_at(match->table, row);
            bool written =
                at.chunk->rows_version > watch->seen || at.chunk->versions[part->index] > watch->seen;
            if (written && !find_in_chunk(watch, at, part))
                return false;
        }
    }
    return true;
}

static void remember(keel_watch *watch, keel_entity entity, bool present)
{
    shadow_page *page = watch->pages.items[keel_index(entity) >> PAGE_SHIFT];
    uint32_t slot = keel_index(entity) & (PAGE_SLOTS - 1);
    page->version = world_version(watch->world);
    page->generations[slot] = present ? keel_generation(entity) : 0;
    page->digests[slot] = 0;
    if (present) {
        place at = place_of(watch->world, entity);
        page->digests[slot] = digest_at(at, table_part(at.table, watch->key));
    }
}

bool keel_watch_poll(keel_watch *watch, keel_changes *changes)
{
    if (changes)
        *changes = (keel_changes){0};
    if (!watch || !changes)
        return keel_error_report(watch ? &watch->world->on_error : NULL, KEEL_ERROR_ARGUMENT,
                                 "cannot poll a watch: it or `changes` is NULL");
    keel_world *world = watch->world;
    if (!MAY_WRITE(world, "poll a watch") || !grow_watch(watch, index_used_pages(&world->index)))
        return false;

    watch->lost.count = watch->gained.count = watch->changed.count = 0;
    if (!find_lost(watch) || !find_gained_and_changed(watch))
        return OUT_OF_MEMORY(world, "polling a watch");

    ARRAY_EACH(entity, watch->lost)
        remember(watch, *entity, false);
    ARRAY_EACH(entity, watch->gained)
        remember(watch, *entity, true);
    ARRAY_EACH(entity, watch->changed)
        remember(watch, *entity, true);
    watch->count += watch->gained.count - watch->lost.count;
    watch->seen = world_mark(world);
    *changes = (keel_changes){watch->lost.items,   watch->lost.count,    watch->gained.items,
                              watch->gained.count, watch->changed.items, watch->changed.count};
    return true;
}

uint64_t kw_watch_hash(const keel_watch *watch)
{
    if (!watch || !watch->name || !watch->count)
        return 0;
    uint64_t hash = keel_hash_text(0, watch->name);
    for (size_t index = 0; index < watch->pages.count; index++) {
        const shadow_page *page = watch->pages.items[index];
        for (uint32_t slot = 0; slot < PAGE_SLOTS; slot++)
            if (page->generations[slot])
                hash = mix(mix(hash, (uint64_t)page->generations[slot] << 32 | (index << PAGE_SHIFT | slot)),
                           page->digests[slot]);
    }
    return hash;
}

uint64_t kw_watches_hash(const keel_world *world)
{
    uint64_t sum = 0;
    ARRAY_EACH(watch, world->watches)
        sum += kw_watch_hash(*watch);
    return sum;
}
