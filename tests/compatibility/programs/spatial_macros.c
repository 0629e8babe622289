/* Every macro of the spatial module, with positional values, in what C11 and C++17 have in common. Prints:
 *   overlaps 2, nearest at 2, swept 0.25
 *   began 1, left after clearing 0
 */
#include <keel/game.h>
#include <keel/modules/spatial.h>
#include <stdio.h>

KEEL_COMPONENT(Position, (float, x), (float, y));

KEEL_SYSTEM(ask, (spatial, spatial), (event_reader, keel_contact_began, began))
{
    keel_spatial_hit hits[3];
    size_t overlaps = keel_overlap(spatial, &hits[0], 2, {{0, 0, 0}}, 5);
    keel_nearest(spatial, &hits[1], 1, {{0, 0, 0}}, KEEL_MAX_COORDINATE);
    keel_sweep(spatial, &hits[2], 1, {{0, 0, 0}}, {{8, 0, 0}});
    printf("overlaps %d, nearest at %g, swept %g\n", (int)overlaps, hits[1].distance, hits[2].fraction);
    printf("began %d, ", (int)keel_event_count(began));
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_spatial(builder, KEEL_TYPE(Position), "x, y");
    keel_add_system(builder, KEEL_UPDATE, keel_spatial_rebuild);
    keel_add_system(builder, KEEL_UPDATE, ask);
    keel_add_system(builder, KEEL_UPDATE_LAST, keel_spatial_clear);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_world *world = keel_game_world(game);
    keel_spawn(world, KEEL_VALUE(Position, 3, 0), KEEL_VALUE(keel_collider, 1));
    keel_spawn(world, KEEL_VALUE(Position, 4, 0),
               KEEL_VALUE(keel_collider, 0, {{1, 1, 0}}, {{0, 0, 0}}, 2, 1));
    keel_game_update(game);

    keel_spatial_hit hit;
    printf("left after clearing %d\n", (int)keel_nearest(keel_game_spatial(game), &hit, 1, {{0, 0, 0}}));
    keel_game_destroy(game);
    return 0;
}
