#include "audit.h"

#include <keel/modules/relation.h>

#include <stdlib.h>
#include <string.h>

void audit_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: the audit failed: %s\n", file, line, condition);
    abort();
}

roll call_roll(const keel_world *world)
{
    size_t count = keel_world_entities(world, NULL, 0);
    roll roll = {calloc(count + 1, sizeof(keel_entity)), count};
    AUDIT(roll.entities && keel_world_entities(world, roll.entities, count) == count);
    return roll;
}

bool same_bytes(const keel_bytes *a, const keel_bytes *b)
{
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

static int by_index(const void *a, const void *b)
{
    uint32_t first = keel_index(*(const keel_entity *)a);
    uint32_t second = keel_index(*(const keel_entity *)b);
    return (first > second) - (first < second);
}

static void audit_entity(const keel_world *world, keel_entity entity)
{
    AUDIT(keel_alive(world, entity) && !keel_entity_reserved(world, entity));
    size_t count = 0;
    const keel_type *const *components = keel_entity_components(world, entity, &count);
    for (size_t index = 0; index < count; index++) {
        AUDIT(keel_entity_has(world, entity, components[index]));
        AUDIT(!index || strcmp(components[index - 1]->name, components[index]->name) < 0);
    }

    const char *name = keel_entity_name(world, entity);
    keel_entity namesake = KEEL_NULL_ENTITY;
    while (name && namesake != entity) {
        namesake = keel_entity_next_named(world, name, namesake);
        AUDIT(namesake);
    }
}

void audit_world(const keel_world *world)
{
    roll roll = call_roll(world);
    qsort(roll.entities, roll.count, sizeof(keel_entity), by_index);
    size_t visible = 0;
    for (size_t index = 0; index < roll.count; index++) {
        AUDIT(!index || by_index(&roll.entities[index - 1], &roll.entities[index]) < 0);
        audit_entity(world, roll.entities[index]);
        visible += !keel_has(world, roll.entities[index], keel_hidden);
    }
    free(roll.entities);

    size_t rows = 0;
    keel_table_info table;
    for (size_t index = 0; keel_world_table_at(world, index, &table); index++)
        rows += table.entity_count;
    AUDIT(rows == roll.count && visible == keel_world_count(world) && !keel_world_locked(world));
}

/* Returns how many sources it lists. */
static size_t audit_sources(const keel_links *links, keel_entity target)
{
    keel_sources list = keel_links_sources(links, target);
    keel_entity previous = KEEL_NULL_ENTITY;
    size_t count = 0;
    KEEL_SOURCES(source, links, target) {
        AUDIT(keel_links_target(links, source) == target && keel_links_previous(links, source) == previous);
        previous = source;
        count++;
    }
    AUDIT(count == list.count && previous == list.last);
    return count;
}

void audit_links(const keel_game *game)
{
    roll roll = call_roll(keel_game_world(game));
    keel_relation_info relation;
    for (size_t index = 0; keel_game_relation_at(game, index, &relation); index++) {
        size_t linked = 0;
        size_t listed = 0;
        for (const keel_entity *entity = roll.entities; entity < roll.entities + roll.count; entity++) {
            linked += keel_entity_has(keel_game_world(game), *entity, relation.link);
            listed += audit_sources(relation.links, *entity);
            size_t depth = 0;
            for (keel_entity above = *entity; relation.desc.acyclic && above; depth++) {
                AUDIT(depth < roll.count);
                above = keel_links_target(relation.links, above);
            }
        }
        AUDIT(linked == listed);
    }
    free(roll.entities);
}

void audit_world_copies(keel_world *world)
{
    uint64_t hash = keel_world_hash(world);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    AUDIT(keel_world_capture(world, snapshot) && keel_snapshot_hash(snapshot) == hash);
    AUDIT(!keel_world_diff(world, keel_snapshot_world(snapshot), NULL));

    keel_bytes first = {0};
    keel_bytes second = {0};
    AUDIT(keel_snapshot_save_bytes(snapshot, &first));
    keel_world *other = keel_world_create(NULL);
    AUDIT(keel_world_restore(other, snapshot) && keel_world_hash(other) == hash && keel_world_clear(other));
    AUDIT(keel_world_load_bytes(other, first.data, first.size, NULL) && keel_world_hash(other) == hash);
    AUDIT(keel_world_save_bytes(other, &second) && same_bytes(&first, &second));

    keel_bytes_destroy(&first);
    keel_bytes_destroy(&second);
    keel_world_destroy(other);
    keel_snapshot_destroy(snapshot);
}

void audit_game_copies(keel_game *game)
{
    uint64_t hash = keel_game_hash(game);
    keel_bytes first = {0};
    keel_bytes second = {0};
    AUDIT(keel_game_save_bytes(game, &first));
    AUDIT(keel_game_load_bytes(game, first.data, first.size, NULL) && keel_game_hash(game) == hash);
    AUDIT(keel_game_save_bytes(game, &second) && same_bytes(&first, &second));
    keel_bytes_destroy(&first);
    keel_bytes_destroy(&second);
}
