/* Finding a template by its name. The index is no state: a restore makes it again from the world. */
#include "prefab.h"
#include "support/inspect.h"

/* The index is sorted by hash. This is where those with that one begin. */
static size_t position_of(const keel_prefab_shelf *shelf, uint64_t hash)
{
    size_t low = 0;
    for (size_t high = shelf->index.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (shelf->index.items[middle].name_hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void kg_prefab_enter(keel_prefab_shelf *shelf, const char *name, keel_entity root)
{
    const prefab_entry entry = {keel_hash_text(0, name), root};
    size_t position = position_of(shelf, entry.name_hash);
    prefab_entry *at = shelf->index.items + position;
    memmove(at + 1, at, (shelf->index.count++ - position) * sizeof *at);
    *at = entry;
}

keel_entity kg_prefab_find(const keel_prefab_shelf *shelf, const char *name)
{
    uint64_t hash = keel_hash_text(0, name);
    for (size_t at = position_of(shelf, hash);
         name && at < shelf->index.count && shelf->index.items[at].name_hash == hash; at++) {
        keel_prefab prefab;
        if (keel_get(shelf->world, shelf->index.items[at].root, keel_prefab, &prefab) &&
            strcmp(prefab.name.text, name) == 0)
            return shelf->index.items[at].root;
    }
    return KEEL_NULL_ENTITY;
}

keel_entity keel_prefab_find(const keel_game *game, const char *name)
{
    const keel_prefab_shelf *shelf = keel_service(game, keel_prefab_shelf);
    return shelf ? kg_prefab_find(shelf, name) : KEEL_NULL_ENTITY;
}

bool kg_prefab_reserve_entry(keel_prefab_shelf *shelf, const char *name)
{
    if (shelf->index.count < shelf->index.capacity)
        return true;
    size_t kept = 0;
    ARRAY_EACH(entry, shelf->index)
        if (keel_alive(shelf->world, entry->root))
            shelf->index.items[kept++] = *entry;
    shelf->index.count = kept;
    return array_reserve(shelf->allocator, &shelf->index, 1) ||
           FAIL(shelf, MEMORY, "out of memory for the prefab \"%s\"", name);
}

keel_entity kg_prefab_require(const keel_prefab_shelf *shelf, const char *name)
{
    keel_entity root = shelf ? kg_prefab_find(shelf, name) : KEEL_NULL_ENTITY;
    if (shelf && !root)
        (void)FAIL(shelf, NOT_FOUND, NO_PREFAB, name ? name : "NULL");
    return root;
}

/* The index never shrinks, so it has room already for any earlier state of this world. */
static bool make_room_in_index(const keel_world *incoming, void *context)
{
    keel_prefab_shelf *shelf = context;
    size_t count = count_holders(incoming, KEEL_TYPE(keel_prefab));
    return count <= shelf->index.count ||
           array_reserve(shelf->allocator, &shelf->index, count - shelf->index.count) ||
           FAIL(shelf, MEMORY, "out of memory listing the prefabs");
}

static void rebuild_index(void *context)
{
    keel_prefab_shelf *shelf = context;
    shelf->index.count = 0;
    KEEL_BATCHES(Templates, batch, shelf->templates)
        KEEL_ROWS(row, batch)
            kg_prefab_enter(shelf, batch.prefab.name[row].text, batch.entities[row]);
}

bool kg_prefab_follow_restores(keel_prefab_shelf *shelf)
{
    return keel_listener_create(shelf->world, &(keel_listener_desc){.component = KEEL_TYPE(keel_prefab),
                                                                    .context = shelf,
                                                                    .admit = make_room_in_index,
                                                                    .restored = rebuild_index});
}
