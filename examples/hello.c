/* The README's program: one system, and one second of ticks. Prints:
 *   0v1 Position{x: 60, y: 120} Velocity{x: 1, y: 2}
 */
#include <keel/game.h>

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Velocity, (float, x), (float, y));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

/* A system's parameters are its access too. This one runs once for each batch of rows, on any thread. */
KEEL_SYSTEM(move, (batch, Moving, batch))
{
    KEEL_SIMD_ROWS(i, batch) {
        batch.position.x[i] += batch.velocity.x[i];
        batch.position.y[i] += batch.velocity.y[i];
    }
}

int main(void)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.threads = 4});
    keel_add_system(builder, KEEL_UPDATE, move);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_world *world = keel_game_world(game);
    keel_entity ship = keel_spawn(world, KEEL_VALUE(Position, 0, 0), KEEL_VALUE(Velocity, 1, 2));
    for (int tick = 0; tick < 60; tick++)
        keel_game_update(game);
    keel_entity_print(world, ship, stdout); /* 0v1 Position{x: 60, y: 120} Velocity{x: 1, y: 2} */
    keel_game_destroy(game);
}
