/* A ship flies past a coin and a rock, and its radar and its gun ask the spatial index. Prints:
 *   tick 1: the nearest is coin, 2.5 away
 *   tick 4: ship touches coin
 *   tick 5: ship has lost touch
 *   the shot hits rock after 8.5
 */
#include <keel/game.h>
#include <keel/modules/spatial.h>
#include <stdio.h>

enum {
    SHIPS = 1,
    COINS = 2,
    ROCKS = 4
};

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_TAG(Ship);
KEEL_QUERY(Ships, (write, Position, position), (with, Ship));

KEEL_SYSTEM(fly, (batch, Ships, batch), (spatial, spatial), (world_read, world), (time, time))
{
    KEEL_ROWS(i, batch) {
        keel_spatial_hit hit;
        vec3s here = {.x = batch.position.x[i]++, .y = batch.position.y[i]};
        if (time->tick == 1 && keel_nearest(spatial, &hit, 1, .point = here, .ignore = batch.entities[i]))
            printf("tick 1: the nearest is %s, %g away\n", keel_entity_name(world, hit.entity), hit.distance);
    }
}

/* The coin is despawned, which ends the contact at the next rebuild. */
KEEL_SYSTEM(collect, (event_reader, keel_contact_began, began), (event_reader, keel_contact_ended, ended),
            (world_read, world), (time, time), (commands, commands))
{
    KEEL_EVENTS(keel_contact_began, contact, began) {
        printf("tick %d: %s touches %s\n", (int)time->tick, keel_entity_name(world, contact->entity),
               keel_entity_name(world, contact->other));
        keel_cmd_despawn(commands, contact->other);
    }
    KEEL_EVENTS(keel_contact_ended, contact, ended)
        printf("tick %d: %s has lost touch\n", (int)time->tick, keel_entity_name(world, contact->entity));
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_core_module);
    keel_add_spatial(builder, .position = KEEL_TYPE(Position));
    keel_add_system(builder, KEEL_UPDATE, fly);
    keel_add_system(builder, KEEL_UPDATE, collect);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_world *world = keel_game_world(game);
    keel_entity ship =
        keel_spawn(world, KEEL_VALUE(Position, 0, 0), KEEL_DEFAULT(Ship),
                   KEEL_VALUE(keel_collider, .radius = 0.25f, .layers = SHIPS, .contacts = COINS));
    keel_entity coin = keel_spawn(world, KEEL_VALUE(Position, 3, 0),
                                  KEEL_VALUE(keel_collider, .radius = 0.5f, .layers = COINS));
    keel_entity rock = keel_spawn(world, KEEL_VALUE(Position, 15, 1),
                                  KEEL_VALUE(keel_collider, .half_size = {{1, 2}}, .layers = ROCKS));
    keel_entity_set_name(world, ship, "ship");
    keel_entity_set_name(world, coin, "coin");
    keel_entity_set_name(world, rock, "rock");
    for (int tick = 0; tick < 5; tick++)
        keel_game_update(game);

    keel_spatial_hit hit;
    if (keel_sweep(keel_game_spatial(game), &hit, 1, .from = {{5, 0}}, .to = {{100, 0}}, .radius = 0.5f,
                   .layers = ROCKS))
        printf("the shot hits %s after %g\n", keel_entity_name(world, hit.entity), hit.distance);
    keel_game_destroy(game);
    return 0;
}
