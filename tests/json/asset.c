/* Assets by type and key, and who holds them. */
#include "fixture.h"

#include <inttypes.h>
#include <keel/modules/asset.h>

typedef struct Texture Texture;
KEEL_ASSET(Texture);
KEEL_COMPONENT(Sprite, (keel_asset, texture));

#define TEXTURE(key) "{\"type\": \"Texture\", \"key\": \"" key "\"}"
#define SPRITE(key) "{\"name\": \"" key "\", \"Sprite\": {\"texture\": " TEXTURE(key) "}}"
#define SCENE(entities) "{\"entities\": [" entities "]}"

static keel_assets *assets;
static int pixels;

static keel_asset_status load_texture(keel_asset_request *request)
{
    request->data = &pixels;
    return KEEL_ASSET_READY;
}

static void use_assets(void)
{
    keel_builder *builder = usual_builder();
    keel_add_module(builder, keel_asset_module);
    keel_add_loader(builder, Texture, load_texture);
    keel_register_component(builder, Sprite);
    use(builder);
    cr_assert(keel_game_start(game));
    assets = keel_game_assets(game);
}

static uint64_t references(const char *key)
{
    return keel_asset_references(assets, keel_asset_of(Texture, key));
}

/* tear_down would hear of a leak. */
JSON_SUITE(asset);

Test(asset, a_saved_handle_works_in_a_fresh_game)
{
    use_assets();
    keel_asset held = keel_acquire(assets, Texture, "ship");
    keel_entity_set_name(world, keel_spawn(world, KEEL_VALUE(Sprite, held)), "ship");
    keel_spawn(world, KEEL_DEFAULT(Sprite));
    keel_spawn(world, KEEL_VALUE(Sprite, 77));
    const char *text = saved_whole();
    assert_contains(text, "{\"texture\": \"asset\"}");
    assert_contains(text, TEXTURE("ship"));
    assert_contains(text, "{\"texture\": null}");
    assert_contains(text, "{\"texture\": 77}");
    keel_asset_release(assets, held);

    use_assets();
    assert_loads(text);
    cr_assert_eq((const void *)keel_asset_data(assets, Texture, GET(at("ship"), Sprite).texture), &pixels);
    cr_assert_str_eq(saved_whole(), text);

    keel_game *tool = keel_json_create_game(NULL, NULL, &(keel_json_load_desc){.text = text});
    cr_assert(keel_json_save_game(tool, "again.json", NULL));
    keel_game_destroy(tool);
    cr_assert_str_eq(read_file("again.json"), text);
}

Test(asset, the_game_holds_it_once_until_its_groups_are_unpinned)
{
    use_assets();
    assert_loads(SCENE(SPRITE("both") "," SPRITE("both") "," SPRITE("first")));
    cr_assert(keel_json_load_into_game(
        game, NULL, &(keel_json_load_desc){.text = SCENE(SPRITE("both")), .asset_groups = 2}));
    cr_assert(references("both") == 1 && references("first") == 1);
    cr_assert_not(keel_asset_release(assets, keel_asset_of(Texture, "both")));
    assert_error(&errors, KEEL_ERROR_ACCESS, "Texture \"both\"", "keel_assets_unpin");
    cr_assert_not(keel_assets_unpin(keel_game_view_assets(game), 0));
    assert_error(&errors, KEEL_ERROR_ACCESS, "for the view");
    cr_assert_not(keel_asset_pin(assets, 77, 0));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "cannot pin", "acquire it");

    uint64_t hash = keel_game_hash(game);
    cr_assert(keel_game_save(game, "a.save"));
    use_assets();
    cr_assert(keel_game_load(game, "a.save", NULL) && keel_game_hash(game) == hash);
    cr_assert(keel_assets_unpin(assets, 0) && references("both") == 1 && references("first") == 0);
    cr_assert(keel_assets_unpin(assets, 2) && references("both") == 0);
}

Test(asset, a_load_that_fails_holds_nothing)
{
    use_assets();
    assert_refused(SCENE(SPRITE("a") ", {\"Sprite\": {\"texture\": \"b\"}}"), TYPE,
                   "an asset such as {\"type\"");
    assert_refused(SCENE(SPRITE("")), TYPE, "Sprite.texture.key", "not empty");
    assert_refused(SCENE(JSON({"Sprite": {"texture": {"key": "a"}}})), TYPE, "needs a \"type\"");
    assert_refused(SCENE(JSON({"Sprite": {"texture": {"kye": "a"}}})), NOT_FOUND, "did you mean \"key\"?");
    copies_until_failure = 1;
    cr_assert_not(load(SCENE(SPRITE("a") ", {\"Cache\": {}}")));
    assert_error(&errors, KEEL_ERROR_CALLBACK, "copy hook");
    cr_assert_eq(references("a"), 0);
}

Test(asset, a_game_needs_the_module_and_a_bare_world_gets_only_handles)
{
    keel_world_register(world, KEEL_TYPE(Sprite));
    assert_refused(SCENE(SPRITE("a")), NOT_FOUND, "entities[0].Sprite.texture", "keel_asset_module");

    keel_world *bare = keel_world_create(NULL);
    keel_world_register(bare, KEEL_TYPE(Sprite));
    cr_assert(keel_json_load_into_world(bare, NULL, &(keel_json_load_desc){.text = SCENE(SPRITE("a"))}));
    cr_assert(keel_json_save_world(bare, "bare.json", NULL));
    keel_world_destroy(bare);
    char number[32];
    snprintf(number, sizeof number, ": %" PRIu64 "}", keel_asset_of(Texture, "a"));
    assert_contains(read_file("bare.json"), number);
}

Test(asset, a_value_names_them_before_there_is_a_game)
{
    Sprite *tuning = keel_json_load_value(
        KEEL_TYPE(Sprite), NULL, &(keel_json_value_desc){.text = "{\"texture\": " TEXTURE("sky") "}"});
    cr_assert(tuning && tuning->texture == keel_asset_of(Texture, "sky"));
    use_assets();
    cr_assert(keel_json_pin_assets(game, tuning, 0));
    cr_assert_eq((const void *)keel_asset_data(assets, Texture, tuning->texture), &pixels);
    cr_assert(
        keel_json_save_value(KEEL_TYPE(Sprite), tuning, "out.json", &(keel_json_value_desc){.game = game}));
    assert_contains(read_file("out.json"), TEXTURE("sky"));
    keel_json_destroy_value(tuning);
}
