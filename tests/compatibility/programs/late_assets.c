/* Assets whose data comes late or never, and references that the game itself holds. Prints:
 *   Picture "sky" is loading 1, 1 in all, version 0
 *   ready 1, has a version 1, width 64
 *   references 3, then 1, then 0
 *   cannot be read 1
 *   failed 1
 */
#include <keel/modules/asset.h>
#include <keel/modules/mode.h>
#include <keel/modules/object_pool.h>
#include <stdio.h>

KEEL_STRUCT(Picture, (int32_t, width));

static keel_asset_status load_later(keel_asset_request *request)
{
    (void)request;
    return KEEL_ASSET_LOADING;
}

static void print_error(const keel_error *error, void *context)
{
    (void)context;
    printf("cannot be read %d\n", error->code == KEEL_ERROR_FILE);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.on_error = {print_error, NULL}});
    keel_add_module(builder, keel_asset_module);
    keel_add_module(builder, keel_view_asset_module);
    /* Both may be added by name, with nothing yet to do. */
    keel_add_module(builder, keel_mode_module);
    keel_add_module(builder, keel_object_pool_module);
    keel_add_loader(builder, Picture, .load = load_later);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_assets *assets = keel_game_assets(game), *view = keel_game_view_assets(game);
    keel_asset sky = keel_acquire(assets, Picture, "sky");
    printf("%s \"%s\" is loading %d, %zu in all, version %d\n", keel_asset_type_name(view, sky),
           keel_asset_key(view, sky), keel_asset_status_of(view, sky) == KEEL_ASSET_LOADING,
           keel_assets_loading(view), (int)keel_asset_version(view, sky));

    Picture picture = {64};
    if (keel_deliver(view, Picture, sky, &picture))
        printf("ready %d, has a version %d, width %d\n", keel_asset_status_of(view, sky) == KEEL_ASSET_READY,
               keel_asset_version(view, sky) > 0, (int)keel_asset_data(view, Picture, sky)->width);

    const keel_assets *held = keel_game_assets_read(game);
    keel_asset_retain(assets, sky);
    keel_asset_pin(assets, sky, 2);
    printf("references %d, ", (int)keel_asset_references(held, sky));
    keel_asset_release(assets, sky);
    keel_asset_release(assets, sky);
    printf("then %d, ", (int)keel_asset_references(held, sky));
    keel_assets_unpin(assets, 2);
    printf("then %d\n", (int)keel_asset_references(held, sky));

    keel_asset sea = keel_acquire(view, Picture, "sea");
    keel_asset_fail(view, sea, KEEL_ERROR_FILE, "there is no %s", "sea.png");
    printf("failed %d\n", keel_asset_status_of(view, sea) == KEEL_ASSET_FAILED);
    keel_asset_release(view, sea);
    keel_game_destroy(game);
    return 0;
}
