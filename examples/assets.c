/* A handle in a component, through a release and a rollback. Prints:
 *   load hello
 *   draw HELLO
 *   unload hello
 *   load hello
 *   draw HELLO
 *   unload hello
 */
#include <ctype.h>
#include <keel/modules/asset.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Banner {
    char text[32];
} Banner;
KEEL_ASSET(Banner);

KEEL_COMPONENT(Sign, (keel_asset, banner));
KEEL_QUERY(Signs, (read, Sign, sign));

static keel_asset_status load_banner(keel_asset_request *request)
{
    printf("load %s\n", request->key);
    Banner *banner = request->data = calloc(1, sizeof *banner);
    if (!banner)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_MEMORY, "out of memory");
    for (size_t i = 0; request->key[i] && i + 1 < sizeof banner->text; i++)
        banner->text[i] = (char)toupper((unsigned char)request->key[i]);
    return KEEL_ASSET_READY;
}

static void unload_banner(const keel_asset_request *request)
{
    printf("unload %s\n", request->key);
    free(request->data);
}

/* The simulation's references are game state. */
KEEL_SYSTEM(put_up, (world, world), (assets, assets))
{
    keel_spawn(world, KEEL_VALUE(Sign, keel_acquire(assets, Banner, "hello")));
}

KEEL_SYSTEM(take_down, (batch, Signs, batch), (assets, assets), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        keel_asset_release(assets, batch.sign.banner[i]);
        keel_cmd_despawn(commands, batch.entities[i]);
    }
}

KEEL_SYSTEM(draw, (batch, Signs, batch), (view_assets, assets))
{
    KEEL_ROWS(i, batch) {
        const Banner *banner = keel_asset_data(assets, Banner, batch.sign.banner[i]);
        printf("draw %s\n", banner ? banner->text : "a placeholder");
    }
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_commands_module);
    keel_add_module(builder, keel_asset_module);
    keel_add_loader(builder, Banner, load_banner, unload_banner);
    keel_add_system(builder, KEEL_STARTUP, put_up);
    keel_add_system(builder, KEEL_UPDATE, take_down);
    keel_add_system(builder, KEEL_RENDER, draw);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_game_capture(game, snapshot);
    for (int round = 0; round < 2; round++) {
        keel_game_restore(game, snapshot); /* the second time, it brings the banner back */
        keel_game_render(game);
        keel_game_update(game);
        keel_game_render(game); /* the release takes effect as this frame ends */
    }
    keel_snapshot_destroy(snapshot);
    keel_game_destroy(game);
    return 0;
}
