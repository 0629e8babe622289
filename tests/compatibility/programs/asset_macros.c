/* Every macro of assets and object pools, with positional values, in what C11 and C++17 share. Prints:
 *   read 7, scratch 0
 *   drew 9, required 7
 */
#include <keel/modules/asset.h>
#include <keel/modules/object_pool.h>
#include <stdio.h>

typedef struct {
    int size;
} Font;
KEEL_ASSET(Font);

KEEL_STATE(Style, (keel_asset, font), (int, spare));
KEEL_STRUCT(Scratch, (int, used), (int, spare));
KEEL_STRUCT(Spare, (int, used), (int, spare));

static Font small_font = {7};
static Font large_font = {9};

static keel_asset_status load_font(keel_asset_request *request)
{
    request->data = &small_font;
    return KEEL_ASSET_READY;
}

KEEL_SYSTEM(choose, (assets, assets), (write, Style, style))
{
    style->font = keel_acquire(assets, Font, "title");
}

KEEL_SYSTEM(measure, (assets_read, assets), (read, Style, style), (object_pool, Scratch, pool))
{
    Scratch *scratch = keel_take_object(pool, Scratch);
    printf("read %d, scratch %d\n", keel_asset_data(assets, Font, style->font)->size, scratch->used);
    keel_object_pool_put(pool, scratch);
}

KEEL_SYSTEM(draw, (view_assets, assets), (read, Style, style))
{
    keel_asset fallback = keel_require(assets, style->font, Font, "fallback");
    keel_deliver(assets, Font, style->font, &large_font);
    printf("drew %d, required %d\n", keel_asset_data(assets, Font, style->font)->size,
           keel_asset_data(assets, Font, fallback)->size);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_asset_module);
    keel_add_loader(builder, Font, load_font);
    keel_add_object_pool(builder, Scratch, 2);
    keel_add_object_pool(builder, Spare);
    keel_add_state(builder, Style);
    keel_add_system(builder, KEEL_STARTUP, choose);
    keel_add_system(builder, KEEL_UPDATE, measure);
    keel_add_system(builder, KEEL_RENDER, draw);
    keel_game *game = keel_builder_finish(builder);
    bool ok = keel_game_start(game) && keel_game_update(game) && keel_game_render(game) &&
              keel_object_pool_of(game, Spare) &&
              keel_asset_release(keel_game_assets(game), keel_asset_of(Font, "title"));
    keel_game_destroy(game);
    return !ok;
}
