/* A cart carries a crate and drops it, while frames are drawn between ticks. Prints:
 *   the crate is drawn at 2.0, 1.0
 *   the crate is drawn at 3.0, 1.0
 *   the crate is drawn at 5.0, 1.0
 *   the crate is drawn at 7.0, 1.0
 *   the crate is drawn at 8.0, 1.0
 */
#include <keel/game.h>
#include <keel/modules/transform.h>
#include <stdio.h>

KEEL_TAG(Cart);
KEEL_TAG(Crate);
KEEL_QUERY(Carts, (write, keel_transform2, transform), (with, Cart));
KEEL_QUERY(Crates, (read, keel_pose2, pose), (with, Crate));

KEEL_SYSTEM(roll, (batch, Carts, batch))
{
    KEEL_ROWS(i, batch)
        batch.transform.position[i].x += 2;
}

KEEL_SYSTEM(drop, (batch, Crates, batch), (time, time), (commands, commands))
{
    KEEL_ROWS(i, batch)
        if (time->tick == 4)
            keel_commands_reparent_in_place(commands, batch.entities[i], KEEL_NULL_ENTITY);
}

KEEL_SYSTEM(draw, (batch, Crates, batch), (frame, frame))
{
    KEEL_ROWS(i, batch) {
        keel_affine2 pose =
            keel_affine2_blend(batch.pose.previous[i], batch.pose.current[i], frame->fraction);
        printf("the crate is drawn at %.1f, %.1f\n", pose.position.x, pose.position.y);
    }
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_time_module);
    keel_add_module(builder, keel_transform_module);
    keel_add_resource(builder, keel_time_config, .ticks_per_second = 10);
    keel_add_system(builder, KEEL_UPDATE, roll);
    keel_add_system(builder, KEEL_UPDATE, drop);
    keel_add_system(builder, KEEL_RENDER, draw);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_world *world = keel_game_world(game);
    keel_entity cart = keel_spawn(world, KEEL_AT2(0, 0), KEEL_DEFAULT(Cart));
    keel_entity crate = keel_spawn(world, KEEL_AT2(0, 1), KEEL_DEFAULT(Crate));
    keel_set_parent(game, crate, cart);

    /* Every frame falls halfway between two ticks. */
    keel_game_advance(game, 150 * KEEL_MILLISECOND, NULL);
    for (int frame = 0; frame < 4; frame++)
        keel_game_advance(game, 100 * KEEL_MILLISECOND, NULL);
    keel_game_destroy(game);
    return 0;
}
