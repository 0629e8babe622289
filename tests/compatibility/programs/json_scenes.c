/* The JSON add-on: a scene into a world, a game and a tool, and a value there and back. Prints:
 *   a world has 0v1 "ship" Health{points: 30}
 *   a game has 0v1 "ship" Health{points: 30}
 *   a tool has 0v1 "ship" Health{points: 30}
 *   speed 2.5, lives 3; the same again 1; pinned 1
 */
#include <keel/addons/json.h>
#include <keel/modules/asset.h>
#include <stdio.h>

KEEL_COMPONENT(Health, (int32_t, points));
KEEL_STRUCT(Tuning, (float, speed), (int32_t, lives));

static void show(const char *label, const keel_world *world, keel_entity entity)
{
    printf("%s has ", label);
    keel_entity_print(world, entity, stdout);
}

static void pass_a_scene_on(keel_game *game)
{
    keel_entity first = KEEL_NULL_ENTITY;
    const keel_type *types[] = {KEEL_TYPE(Health)};
    keel_json_load_desc desc = {.types = types, .type_count = 1, .first = &first};

    keel_world *world = keel_world_create(NULL);
    desc.text = "{\"entities\": [{\"name\": \"ship\", \"Health\": {\"points\": 30}}]}";
    keel_json_load_into_world(world, "scene.json", &desc);
    show("a world", world, first);
    keel_json_save_world(world, "scene.json", NULL);
    keel_world_destroy(world);

    desc.text = NULL;
    keel_json_load_into_game(game, "scene.json", &desc);
    show("a game", keel_game_world(game), first);

    keel_bytes text = {0};
    keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &text, .root = first});
    desc = (keel_json_load_desc){.text = (const char *)text.data, .size = text.size, .first = &first};
    keel_game *tool = keel_json_create_game(NULL, NULL, &desc);
    show("a tool", keel_game_world(tool), first);
    keel_game_destroy(tool);
    keel_bytes_destroy(&text);
}

static void keep_a_value(keel_game *game)
{
    const keel_type *type = KEEL_TYPE(Tuning);
    Tuning *tuning = keel_json_load_value(
        type, NULL, &(keel_json_value_desc){.text = "{\"speed\": 2.5}", .base = &(Tuning){1, 3}});
    keel_json_save_value(type, tuning, "tuning.json", NULL);
    Tuning *again = keel_json_load_value(type, "tuning.json", NULL);
    if (tuning && again)
        printf("speed %g, lives %d; the same again %d; pinned %d\n", tuning->speed, (int)tuning->lives,
               again->speed == tuning->speed && again->lives == tuning->lives,
               keel_json_pin_assets(game, again, 1));
    keel_json_destroy_value(tuning);
    keel_json_destroy_value(again);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_asset_module);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;
    pass_a_scene_on(game);
    keep_a_value(game);
    keel_game_destroy(game);
    return 0;
}
