/* C's designated values: what they omit is zero, even where the type has defaults. Prints:
 *   {x: 0, y: 2, z: 0}
 *   {x: 0, y: 0, z: 3}
 *   {x: 0, y: 0, z: 0}
 *   {x: 0, y: 7, z: 0}
 *   {at: {x: 0, y: 4, z: 0}, laps: 0}
 *   {at: {x: 5, y: 0, z: 0}, laps: 0}
 *   {at: {x: 0, y: 0, z: 0}, laps: 6}
 */
#include <keel/game.h>
#include <stdio.h>

KEEL_COMPONENT(Position, (float, x), (float, y), (float, z), defaults(.y = 7));
KEEL_COMPONENT(Goal, (Position, at), (int, laps));
KEEL_STATE(Race, (Position, at), (int, laps));

static void show(const keel_type *type, const void *value)
{
    char text[64];
    keel_value_format(type, value, text, sizeof text);
    puts(text);
}

static void show_component(const keel_world *world, keel_entity entity, const keel_type *type)
{
    Goal room;
    if (keel_entity_get(world, entity, type, &room))
        show(type, &room);
}

KEEL_SYSTEM(store, (world, world), (read, Race, race))
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Position, .y = 2));
    show_component(world, entity, KEEL_TYPE(Position));
    keel_set(world, entity, Position, .z = 3);
    show_component(world, entity, KEEL_TYPE(Position));
    keel_set(world, entity, Position, 0);
    show_component(world, entity, KEEL_TYPE(Position));
    show_component(world, keel_spawn(world, KEEL_DEFAULT(Position)), KEEL_TYPE(Position));

    keel_set_field(world, entity, Goal, at, .y = 4);
    show_component(world, entity, KEEL_TYPE(Goal));
    keel_value kept = KEEL_VALUE(Goal, {5});
    show(kept.type, kept.data);
    show(KEEL_TYPE(Race), race);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_state(builder, Race, .laps = 6);
    keel_add_system(builder, KEEL_STARTUP, store, .sets = "early");
    keel_game *game = keel_builder_finish(builder);
    bool started = game && keel_game_start(game);
    keel_game_destroy(game);
    return started ? 0 : 1;
}
