/* Prefabs that scenes define, and prefabs that they use. */
#include "fixture.h"

JSON_SUITE(prefab);

static keel_entity child(keel_entity parent, const char *path)
{
    keel_entity found = keel_links_find(keel_game_links(game, KEEL_TYPE(keel_parent)), parent, path);
    cr_assert(found, "there is no %s", path);
    return found;
}

Test(prefab, the_program_can_instantiate_what_a_scene_defines)
{
    assert_loads(read_file(SAMPLE));
    keel_entity ship = keel_instantiate(game, "flagship");
    cr_assert(GET(ship, Health).hp == 90 && GET(ship, Aim).at == child(ship, "turret"));
    cr_assert_eq(GET(keel_prefab_find(game, "ship"), Health).hp, 30);
}

Test(prefab, a_scene_can_instantiate_what_the_program_defines_and_override_single_fields)
{
    keel_entity dock = keel_spawn(world);
    keel_entity ship =
        keel_define_prefab(game, "ship", KEEL_VALUE(Health, 30, 5), KEEL_VALUE(Story, own("old")),
                           KEEL_VALUE(Aim, dock), KEEL_VALUE(Shield, 3));
    keel_entity left = keel_define_child(game, ship, "left");
    keel_entity right = keel_define_child(game, ship, "right", KEEL_VALUE(Position, 1, 2));
    Entities near = KEEL_ITEMS(Entities, right);
    keel_set(world, ship, Kit, .stops = KEEL_ITEMS(Stops, {.near = near}));
    cr_assert(keel_link(game, right, Follows, ship) && keel_link(game, left, Follows, ship));
    cr_assert(keel_link(game, ship, Follows, dock) && keel_enable(world, ship, Shield, false));

    assert_loads(JSON({"entities": [
        {"name": "a", "prefab": "ship", "Health": {"hp": 7}, "Kit": {"title": "A"},
         "children": [{"name": "right", "Position": {"y": 9}}]},
        {"name": "b", "prefab": "ship", "Aim": {"at": "left"}, "Follows": null, "Story": null, "off": []}]}));
    keel_entity a = at("a");
    keel_entity b = at("b");
    cr_assert(GET(a, Health).hp == 7 && GET(a, Health).armour == 5 && GET(a, Aim).at == dock);
    cr_assert(GET(at("a/right"), Position).x == 1 && GET(at("a/right"), Position).y == 9);
    cr_assert(GET(a, Kit).stops.items[0].near.items[0] == at("a/right") && GET(a, keel_children).count == 2);
    cr_assert(GET(a, Followers).first == at("a/right") && GET(a, Followers).last == at("a/left"));
    cr_assert(target_of(a, KEEL_TYPE(Follows)) == dock && !keel_enabled(world, a, Shield));
    cr_assert_str_eq(GET(a, Story).text, "old");

    cr_assert(GET(b, Aim).at == at("b/left") && !keel_has(world, b, Follows) && !keel_has(world, b, Story));
    cr_assert(keel_enabled(world, b, Shield) && GET(b, Kit).stops.items[0].near.items[0] == at("b/right"));
    cr_assert(GET(ship, Kit).stops.items[0].near.items[0] == right && GET(ship, Health).hp == 30);
}

Test(prefab, prefabs_nest_and_may_point_at_each_other)
{
    assert_loads(JSON({
        "prefabs": {"big": {"Aim": {"at": {"prefab": "small"}},
                            "children": [{"name": "eye", "prefab": "eye"}, {"name": "eye", "prefab": "eye"}]},
                    "eye": {"children": [{"name": "lid", "Follows": {"prefab": "eye"}}]},
                    "small": {"prefab": "big",
                              "children": [{"name": "eye"}, {"name": "eye", "Frozen": {}}]}},
        "entities": [{"name": "a", "prefab": "big"}, {"name": "b", "prefab": "small"}]
    }));
    cr_assert_eq(GET(at("a"), Aim).at, keel_prefab_find(game, "small"));
    cr_assert_eq(target_of(at("b/eye/lid"), KEEL_TYPE(Follows)), at("b/eye"));
    keel_children eyes = GET(at("b"), keel_children);
    cr_assert(eyes.count == 2 && !keel_has(world, eyes.first, Frozen) && keel_has(world, eyes.last, Frozen));
}

Test(prefab, one_goes_out_and_in_alone)
{
    assert_loads(read_file(SAMPLE));
    const char *text = saved((keel_json_save_desc){.prefab = "flagship"});
    use(usual_builder());
    assert_loads(text);
    cr_assert(keel_world_count(world) == 0 && !keel_prefab_find(game, "ship"));
    keel_entity ship = keel_instantiate(game, "flagship");
    cr_assert(GET(ship, Aim).at == child(ship, "turret") && !GET(child(ship, "turret"), Aim).at);
}

Test(prefab, a_field_that_points_into_a_template_survives)
{
    keel_entity gun = keel_define_child(game, keel_define_prefab(game, "ship"), "gun");
    keel_entity_set_name(world, keel_spawn(world, KEEL_VALUE(Aim, gun)), "editor");
    const char *text = saved_whole();
    use(usual_builder());
    assert_loads(text);
    cr_assert_eq(GET(at("editor"), Aim).at, child(keel_prefab_find(game, "ship"), "gun"));
}

Test(prefab, one_that_the_game_has_is_refused_or_kept)
{
    const char *text =
        JSON({"prefabs": {"ship": {"Health": {"hp": 1}}}, "entities": [{"name": "a", "prefab": "ship"}]});
    keel_define_prefab(game, "ship", KEEL_VALUE(Health, 2));
    assert_refused(text, DUPLICATE, "prefabs.ship", "already has", "keep_prefabs");
    cr_assert(
        keel_json_load_into_game(game, NULL, &(keel_json_load_desc){.text = text, .keep_prefabs = true}));
    cr_assert_eq(GET(at("a"), Health).hp, 2);

    text = JSON({"prefabs": {"ship": {"id": 7}}, "entities": [{"Aim": {"at": 7}}]});
    cr_assert_not(
        keel_json_load_into_game(game, NULL, &(keel_json_load_desc){.text = text, .keep_prefabs = true}));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "no entity has the id 7");
}

Test(prefab, mistakes_are_refused)
{
    assert_refused(JSON({"prefabs": {"a": {"prefab": "b"}, "b": {"children": [{"prefab": "a"}]}}}), CYCLE,
                         "prefabs.b.children[0].prefab", "\"a\" would be made of itself");
    assert_refused(JSON({"prefabs": {"ship": {}}, "entities": [{"prefab": "shop"}]}), NOT_FOUND,
                         "no prefab \"shop\"; did you mean \"ship\"?");
    assert_refused(JSON({"prefabs": {"ship": {}}, "entities": [{"Aim": {"at": "ship"}}]}), NOT_FOUND,
                         "write {\"prefab\": \"ship\"}");
    assert_refused(JSON({"prefabs": {"ship": {"name": "hull"}}, "entities": [{"Aim": {"at": "hull"}}]}),
                         NOT_FOUND, "no entity here is named \"hull\"");
}

KEEL_COMPONENT(Shadow, (int32_t, length), defaults(1), derived, toggleable);

Test(prefab, what_is_derived_is_neither_saved_nor_given_nor_inherited)
{
    keel_entity caster = keel_spawn(world, KEEL_VALUE(Shadow, 9), KEEL_DEFAULT(Health));
    keel_enable(world, caster, Shadow, false);
    cr_assert_null(strstr(saved_whole(), "Shadow"));
    assert_refused(JSON({"entities": [{"Shadow": {}}]}), ACCESS, "Shadow is worked out by a module");
    cr_assert(keel_prefab_adopt(game, "caster", caster));
    assert_loads(JSON({"entities": [{"name": "copy", "prefab": "caster"}]}));
    cr_assert_eq(GET(at("copy"), Shadow).length, 1);
}

Test(prefab, a_scene_is_not_loaded_under_a_template)
{
    keel_entity deck = keel_define_child(game, keel_define_prefab(game, "ship"), "deck");
    uint64_t hash = keel_game_hash(game);
    cr_assert_not(keel_json_load_into_game(
        game, NULL, &(keel_json_load_desc){.text = JSON({"entities": [{}]}), .parent = deck}));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "part of a prefab's template");
    cr_assert_eq(keel_game_hash(game), hash);
}

Test(prefab, paths_lead_into_instances)
{
    assert_loads(JSON({"prefabs": {"ship": {"children": [{"name": "turret", "Aim": {"at": "../hull"}},
                                                         {"name": "hull"}]}},
                       "entities": [{"name": "a", "prefab": "ship"}, {"name": "b", "prefab": "ship"},
                                    {"name": "shot", "Aim": {"at": "b/turret"},
                                     "Follows": "a/turret/../hull"},
                                    {"name": "a/hull", "id": 1}, {"name": "odd", "Aim": {"at": "a/hull"}}]}));
    cr_assert_eq(GET(at("shot"), Aim).at, at("b/turret"));
    cr_assert_eq(target_of(at("shot"), KEEL_TYPE(Follows)), at("a/hull"));
    cr_assert_eq(GET(at("b/turret"), Aim).at, at("b/hull"));
    cr_assert_str_eq(keel_entity_name(world, GET(at("odd"), Aim).at), "a/hull");
}

#define AIMING(path)                                                                                 \
    "{\"entities\": [{\"name\": \"ship\", \"children\": [{\"name\": \"gun\"}, {\"name\": \"gun\"}, " \
    "{\"name\": \"deck\", \"children\": [{\"name\": \"mast\"}]}]}, {\"Aim\": {\"at\": \"" path "\"}}]}"

Test(prefab, a_path_that_leads_nowhere_or_to_two_is_refused)
{
    assert_refused(AIMING("shop/deck"), NOT_FOUND, "named \"shop\"", "did you mean \"ship\"?");
    assert_refused(AIMING("ship/dekc"), NOT_FOUND, "no child \"dekc\"", "did you mean \"deck\"?");
    assert_refused(AIMING("ship/mast"), NOT_FOUND, "no child \"mast\"");
    assert_refused(AIMING("ship/"), NOT_FOUND, "no child \"\"");
    assert_refused(AIMING("ship/.."), NOT_FOUND, "has no parent");
    assert_refused(AIMING("ship/gun"), DUPLICATE, "\"gun\" could be");
}
