#include "colony.h"

enum {
    LIFESPAN = 4,
    KINDS = 8,
};

KEEL_COMPONENT(Cell, (int32_t, age), (int32_t, kind));
KEEL_COMMAND(Birth, (keel_entity, child));
KEEL_QUERY(Cells, (write, Cell, cell), (read, Position, position));
KEEL_QUERY(Drifting, (write, Position, position));
KEEL_QUERY(Following, (read, Target, target), (write, Health, health));

typedef struct Registry {
    Census *census;
} Registry;
KEEL_SERVICE(Registry);

KEEL_SERVICE_INIT(registry_init, Registry, registry, (write, Census, census))
{
    registry->census = census;
    return true;
}

/* The bits of its kind choose its table. */
static keel_entity spawn_cell(keel_commands *commands, Cell cell, Position at, keel_entity target,
                              bool owning)
{
    keel_entity entity =
        keel_cmd_spawn(commands, KEEL_VALUE_FROM(Cell, &cell), KEEL_VALUE_FROM(Position, &at),
                       KEEL_VALUE(Target, target), KEEL_DEFAULT(Health));
    if (cell.kind & 1)
        keel_cmd_add(commands, entity, Frozen);
    if (cell.kind & 2)
        keel_cmd_set_field(commands, entity, Shield, strength, cell.kind);
    if (cell.kind & 4)
        keel_cmd_add(commands, entity, Word);
    if (owning) {
        Owned value = owned(cell.kind);
        if (!keel_cmd_set_from(commands, entity, Owned, &value))
            disown(value);
    }
    return entity;
}

KEEL_SYSTEM(populate, (commands, commands), (resource, Colony, colony))
{
    keel_entity previous = KEEL_NULL_ENTITY;
    for (int32_t index = 0; index < colony->population; index++)
        previous = spawn_cell(commands, (Cell){index / KINDS % LIFESPAN, index % KINDS}, (Position){index, 1},
                              previous, colony->owning);
}

KEEL_SYSTEM(drift, (batch, Drifting, batch), (read, Pad, pad))
{
    KEEL_SIMD_ROWS(row, batch)
        batch.position.x[row] = (batch.position.x[row] * 0.99f) + (0.1f * pad->stick);
}

KEEL_SYSTEM(follow, (batch, Following, batch), (lookup, Position, positions))
{
    KEEL_ROWS(row, batch) {
        Position at = {0};
        keel_read(positions, batch.target.entity[row], Position, &at);
        batch.health.points[row] += (int32_t)at.x;
    }
}

KEEL_SYSTEM(age, (batch, Cells, batch), (commands, commands), (resource, Colony, colony))
{
    keel_entity sibling = KEEL_NULL_ENTITY;
    KEEL_ROWS(row, batch) {
        if (++batch.cell.age[row] < LIFESPAN)
            continue;
        keel_cmd_despawn(commands, batch.entities[row]);
        sibling = spawn_cell(commands, (Cell){0, batch.cell.kind[row]}, (Position){batch.position.x[row], 2},
                             sibling, colony->owning);
    }
    if (keel_commands_peek(commands, sibling, KEEL_TYPE(Cell), NULL) == KEEL_RECORDED_PRESENT)
        keel_cmd_custom(commands, Birth, sibling);
}

static void record_birth(keel_game *game, const void *payload)
{
    keel_entity child = ((const Birth *)payload)->child;
    Census *census = keel_edit_state(game, Census);
    census->births++;
    census->digest = keel_hash_number(census->digest, child);
    keel_cmd_set_field(keel_game_commands(game), child, Health, most, (int32_t)census->births);
}

KEEL_SYSTEM(digest, (batch, Healths, batch), (service, Registry, registry), (local, Pad, visits))
{
    registry->census->digest = keel_hash_values(registry->census->digest + (uint64_t)visits->stick++,
                                                KEEL_TYPE(int32_t), batch.health.points, batch.count);
}

KEEL_SYSTEM(tally, (watch, Shield, watch), (write, Score, score))
{
    keel_changes changes;
    if (keel_watch_poll(watch, &changes))
        score->points += (int32_t)changes.gained_count;
}

KEEL_SYSTEM(survey, (world_read, world), (local, Pad, seen))
{
    seen->stick += (int32_t)keel_world_count(world);
}

static void install(keel_builder *builder)
{
    keel_add_resource(builder, Config);
    keel_add_state(builder, Census);
    keel_add_state(builder, Score);
    keel_add_input(builder, Pad);
    keel_add_service(builder, Registry, .size = sizeof(Registry), .init = KEEL_FUNCTION(registry_init));
    keel_add_command(builder, Birth, record_birth);
    keel_add_stage(builder, "late", .after = KEEL_UPDATE);
    keel_add_set(builder, "motion", .before = "digest");
    keel_add_system(builder, KEEL_STARTUP, populate);
    keel_add_system(builder, KEEL_UPDATE, drift, .sets = "motion");
    keel_add_system(builder, KEEL_UPDATE, follow, .sets = "motion");
    keel_add_system(builder, KEEL_UPDATE, age);
    keel_add_system(builder, KEEL_UPDATE, digest);
    keel_add_system(builder, "late", tally);
    keel_add_system(builder, "late", survey, .when = KEEL_FUNCTION(above));
    keel_add_system(builder, "late", follow, .name = "follow_again");
}

void add_colony(keel_builder *builder, Colony colony)
{
    keel_builder_add_resource(builder, KEEL_TYPE(Colony), &colony);
    keel_builder_add_module(builder, &(keel_module){"colony", install, "keel.commands"});
}

uint64_t play_colony(keel_game *game, int ticks)
{
    uint64_t hash = 0;
    while (ticks-- > 0) {
        if (!keel_set_input(game, Pad, (int32_t)(keel_game_tick(game) % 5)) || !keel_game_update(game))
            return 0;
        hash = keel_hash_number(hash, keel_game_hash(game));
    }
    return hash;
}
