/* Tuning and a scene from JSON, and one entity back out. A path would do in place of each text. Prints:
 *   tuning.json:1:2: sped: Tuning has no field "sped"; did you mean "speed"?
 *   speed 2.5, 3 waves
 *   turret has 90 hp
 *   {
 *     "kind": "scene",
 *     "format": 1,
 *     "components": {
 *       "Health": {"hp": "int32", "@default": {"hp": 10}}
 *     },
 *     "entities": [
 *       {
 *         "name": "turret",
 *         "Health": {"hp": 90}
 *       }
 *     ]
 *   }
 */
#include <keel/addons/json.h>
#include <keel/modules/prefab.h>
#include <stdio.h>

KEEL_LIST(Waves, int32_t);
KEEL_STRUCT(Tuning, (float, speed), (Waves, waves), defaults(.speed = 1));
KEEL_COMPONENT(Health, (int32_t, hp), defaults(10));

static const char level[] = "{\"prefabs\": {\"ship\": {\"Health\": {}, \"children\": ["
                            "    {\"name\": \"turret\", \"Health\": {\"hp\": 30}}]}},"
                            " \"entities\": [{\"prefab\": \"ship\", \"children\": ["
                            "    {\"name\": \"turret\", \"Health\": {\"hp\": 90}}]}]}";

static void print_error(const keel_error *error, void *context)
{
    (void)context;
    puts(error->message);
}

static Tuning *load_tuning(const char *text)
{
    const keel_json_value_desc desc = {.text = text, .on_error = {print_error, NULL}};
    return keel_json_load_value(KEEL_TYPE(Tuning), "tuning.json", &desc);
}

int main(void)
{
    load_tuning("{\"sped\": 2.5}");
    Tuning *tuning = load_tuning("{\"speed\": 2.5, \"waves\": [4, 8, 16], /* and a comment */}");

    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_prefab_module);
    keel_register_component(builder, Health);
    keel_builder_add_resource(builder, KEEL_TYPE(Tuning), tuning);
    keel_json_destroy_value(tuning); /* the game has its own copy */
    keel_game *game = keel_builder_finish(builder);

    keel_entity ship = KEEL_NULL_ENTITY;
    if (!game ||
        !keel_json_load_into_game(game, "level.json", &(keel_json_load_desc){.text = level, .first = &ship}))
        return 1;
    const Tuning *kept = keel_resource(game, Tuning);
    printf("speed %g, %u waves\n", kept->speed, (unsigned)kept->waves.count);

    keel_entity turret = keel_links_find(keel_game_links(game, KEEL_TYPE(keel_parent)), ship, "turret");
    Health health = {0};
    keel_get(keel_game_world(game), turret, Health, &health);
    printf("turret has %d hp\n", (int)health.hp);

    keel_bytes text = {0};
    if (keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &text, .root = turret}))
        fputs((const char *)text.data, stdout);
    keel_bytes_destroy(&text);
    keel_game_destroy(game);
    return 0;
}
