/* Scenes into and out of games and worlds. */
#include "fixture.h"

#include <keel/modules/sync_test.h>

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

JSON_SUITE(scene);

static const char first_scene[] = JSON({
    "components": {"Position": {"x": "float", "y": "float"}, "Health": {"hp": "int32"}},
    "entities": [{"name": "ship", "Position": {"x": 1, "y": 2},
                  "children": [{"name": "turret", "Health": {"hp": 30}}]}]
});

static keel_builder *builder_with(const keel_module *module)
{
    keel_game_desc desc = game_desc();
    keel_builder *builder = keel_builder_create(&desc);
    if (module)
        keel_builder_add_module(builder, module);
    return builder;
}

Test(scene, uses_the_programs_types_and_their_defaults)
{
    assert_loads(first_scene);
    cr_assert(GET(at("ship"), Position).x == 1 && GET(at("ship"), Position).y == 2);
    cr_assert(GET(at("ship/turret"), Health).hp == 30 && GET(at("ship/turret"), Health).armour == 1);
    cr_assert_eq(keel_world_count(world), 2);
}

Test(scene, defines_the_types_that_the_program_lacks_as_c_would)
{
    use(builder_with(&keel_hierarchy_module));
    assert_loads(first_scene);
    cr_assert_eq(GET(at("ship"), Position).y, 2);
    int32_t hp = 0;
    cr_assert(keel_entity_get(world, at("ship/turret"), keel_world_find_component(world, "Health"), &hp));
    cr_assert_eq(hp, 30);
}

Test(scene, a_declared_default_goes_over_the_programs)
{
    assert_loads(JSON({"components": {"Health": {"hp": "int32", "@default": {"hp": 77}}},
                       "entities": [{"name": "a", "Health": {}}]}));
    cr_assert(GET(at("a"), Health).hp == 77 && GET(at("a"), Health).armour == 1);
}

Test(scene, a_lists_items_start_from_zero_whether_or_not_the_world_has_met_the_type)
{
    use(builder_with(&keel_hierarchy_module));
    static const char text[] = JSON({"entities": [{"Kit": {"stops": [{}]}}]});
    const keel_type *const types[] = {KEEL_TYPE(Kit)};
    keel_entity first = KEEL_NULL_ENTITY;
    const keel_json_load_desc desc = {.text = text, .types = types, .type_count = 1, .first = &first};
    for (int round = 0; round < 2; round++) {
        cr_assert(keel_json_load_into_game(game, NULL, &desc));
        cr_assert_eq(GET(first, Kit).stops.items[0].weight, 0, "in round %d", round);
    }
}

static void assert_sample_is_there(void)
{
    keel_entity duck = at("duck");
    cr_assert(GET(duck, Position).x == 0.1f && signbit(GET(duck, Position).y));
    cr_assert(GET(duck, Shield).strength == 9 && !keel_enabled(world, duck, Shield));
    cr_assert_str_eq(GET(duck, Story).text, "once");
    bool odd = false;
    cr_assert(keel_entity_get(world, duck, keel_world_find_component(world, "name"), &odd) && odd);
    cr_assert(GET(duck, Followers).first == at("first") && GET(duck, Followers).last == at("second"));

    Numbers numbers = GET(at("all"), Numbers);
    uint32_t nan_bits = 0;
    memcpy(&nan_bits, &numbers.f32, sizeof nan_bits);
    cr_assert(numbers.i8 == INT8_MIN && numbers.i16 == INT16_MIN && numbers.i32 == 3 &&
              numbers.i64 == INT64_MIN);
    cr_assert(numbers.u8 == UINT8_MAX && numbers.u16 == UINT16_MAX && numbers.u32 == UINT32_MAX);
    cr_assert(numbers.u64 == UINT64_MAX && nan_bits == 0xffa00123 && numbers.f64 == -INFINITY);

    Kit kit = GET(at("all"), Kit);
    cr_assert(strcmp(kit.label, "sword") == 0 && memcmp(kit.key, "\1\0\xff", 3) == 0 && kit.mood == ASLEEP);
    cr_assert(kit.path[1][2] == 6 && kit.slots[0].full && kit.slots[0].count == 300 && !kit.slots[1].full);
    cr_assert_str_eq(kit.title.text, "a \"line\"\nand \xf0\x9f\x9a\x80");
    cr_assert(kit.blob.count == 2 && kit.blob.items[1] == 0xff && kit.stops.count == 1);
    Entities near = kit.stops.items[0].near;
    cr_assert(near.count == 3 && near.items[1] == duck && !near.items[2] &&
              keel_has(world, near.items[0], keel_hidden));
    cr_assert_str_eq(keel_entity_name(world, near.items[0]), "\xe5\xff");

    const Score *score = keel_state(game, Score);
    cr_assert(score->points == 9007199254740993 && score->leader == duck && score->names.count == 2);
    cr_assert_str_eq(score->names.items[1].text, "剑");

    keel_entity lead = at("lead");
    keel_entity turret = at("lead/turret");
    cr_assert(GET(lead, Health).hp == 90 && GET(lead, Health).armour == 5 &&
              !keel_has(world, lead, Position));
    cr_assert(GET(lead, Aim).at == turret && GET(turret, Aim).at == keel_prefab_find(game, "shot"));
    cr_assert(GET(turret, Health).hp == 10 && GET(turret, Health).armour == 2);
    cr_assert_eq(GET(lead, keel_children).last, at("lead/flag"));
    cr_assert_eq(keel_world_count(world), 7);

    keel_entity look = KEEL_NULL_ENTITY;
    cr_assert(keel_entity_get(world, at("second"), keel_world_find_component(world, "Look"), &look));
    cr_assert_eq(look, turret);
}

Test(scene, version_1_loads)
{
    cr_assert(error_log_explain(&errors, keel_json_load_into_game(game, SAMPLE, NULL)));
    assert_sample_is_there();
}

Test(scene, everything_survives_a_round_trip_and_is_saved_as_the_same_text)
{
    assert_loads(read_file(SAMPLE));
    cr_assert(keel_json_save_game(game, "out.json", NULL));
    use(usual_builder());
    cr_assert(error_log_explain(&errors, keel_json_load_into_game(game, "out.json", NULL)));
    assert_sample_is_there();
    cr_assert_str_eq(saved_whole(), read_file("out.json"));
}

Test(scene, a_tool_without_the_types_or_hooks_carries_everything_along)
{
    assert_loads(read_file(SAMPLE));
    const char *text = saved_whole();
    keel_game_destroy(game);
    keel_game_desc desc = game_desc();
    game = keel_json_create_game(&desc, NULL, &(keel_json_load_desc){.text = text});
    cr_assert(error_log_explain(&errors, game));
    cr_assert_str_eq(saved_whole(), text);
}

Test(scene, every_way_to_declare_a_field_is_written_so_that_it_loads)
{
    const char *text = JSON({
        "components": {"$T": {"a": ["float[3]", 2], "b": [{"@enum": ["X", "Y"]}, 2], "c": [["text[4]"]],
                              "d": [[{"@enum": ["Z"]}, 2]], "$$e": [["int8"], 2], "f": "string[2]",
                              "g": "mat2"}},
        "entities": [{"$$T": {"a": [[1, 2, 3], [4, 5, 6]], "b": ["Y", 9], "c": [["full", ""]],
                              "d": [["Z", "Z"]], "$e": [[1], []], "f": ["p", "q"]}}]
    });
    assert_loads(text);
    text = saved_whole();
    assert_contains(
        text, "\"$$T\": {\"a\": [[1, 2, 3], [4, 5, 6]], \"b\": [\"Y\", 9], \"c\": [[\"full\", \"\"]], "
              "\"d\": [[\"Z\", \"Z\"]], \"$e\": [[1], []], \"f\": [\"p\", \"q\"], \"g\": [0, 0, 0, 0]}");
    assert_loads(text); /* checked against the type that is there now */
    use(usual_builder());
    assert_loads(text);
    cr_assert_str_eq(saved_whole(), text);
}

Test(scene, a_value_with_only_copy_hooks_is_rebuilt_by_them)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Cache, own("warm"), 4));
    keel_entity copy = KEEL_NULL_ENTITY;
    const char *text = saved((keel_json_save_desc){.root = entity});
    cr_assert(keel_json_load_into_game(game, NULL, &(keel_json_load_desc){.text = text, .first = &copy}));
    cr_assert(GET(copy, Cache).uses == 4 && strcmp(GET(copy, Cache).text, "fresh") == 0);
}

static void check_remapped(const keel_notice *notice, void *heard)
{
    keel_entity aim = GET(notice->entity, Aim).at;
    bool is_turret = keel_has(world, notice->entity, Health);
    cr_assert(is_turret
                  ? !aim
                  : keel_has(world, aim, Health) && target_of(aim, KEEL_TYPE(keel_parent)) == notice->entity);
    ++*(int *)heard;
}

Test(scene, a_subtree_points_inside_before_any_listener_runs_and_outside_becomes_null)
{
    assert_loads(JSON({"entities": [
        {"name": "ship", "Aim": {"at": "turret"}, "Follows": "dock",
         "children": [{"name": "turret", "Aim": {"at": "dock"}, "Health": {}}]},
        {"name": "dock"}]}));
    const char *text = saved((keel_json_save_desc){.root = at("ship")});
    int heard = 0;
    keel_listener_create(world, &(keel_listener_desc){.component = KEEL_TYPE(Aim),
                                                      .on = KEEL_NOTICE_ADDED,
                                                      .notice = check_remapped,
                                                      .context = &heard});
    keel_entity copy = KEEL_NULL_ENTITY;
    cr_assert(keel_json_load_into_game(
        game, NULL, &(keel_json_load_desc){.text = text, .parent = at("dock"), .first = &copy}));
    cr_assert(heard == 2 && copy == at("dock/ship") && !keel_has(world, copy, Follows));
    cr_assert_eq(GET(copy, Aim).at, at("dock/ship/turret"));
}

Test(scene, a_name_means_the_nearest_entity_and_repeated_names_survive)
{
    assert_loads(JSON({"entities": [
        {"name": "a", "Aim": {"at": "gun"}, "children": [{"name": "gun"}]},
        {"name": "b", "children": [{"name": "gun"}, {"name": "eye", "Aim": {"at": "gun"}}]}]}));
    keel_set(world, at("b"), Aim, at("a/gun"));
    const char *text = saved_whole();
    use(usual_builder());
    assert_loads(text);
    cr_assert(GET(at("a"), Aim).at == at("a/gun") && GET(at("b"), Aim).at == at("a/gun"));
    cr_assert_eq(GET(at("b/eye"), Aim).at, at("b/gun"));
}

Test(scene, a_state_goes_out_and_in_alone)
{
    assert_loads(read_file(SAMPLE));
    const char *text = saved((keel_json_save_desc){.state = KEEL_TYPE(Score)});
    size_t count = keel_world_count(world);
    keel_edit_state(game, Score)->points = 1;
    assert_loads(text);
    const Score *score = keel_state(game, Score);
    cr_assert(score->points == 9007199254740993 && !score->leader && keel_world_count(world) == count);
    cr_assert(keel_push(&keel_edit_state(game, Score)->names, Names, KEEL_STRING("more")) &&
              score->names.count == 3);
}

Test(scene, a_bare_world_takes_entities_and_says_what_needs_a_game)
{
    keel_world *bare = keel_world_create(
        &(keel_world_desc){.allocator = test_heap_allocator(&heap), .on_error = error_log_handler(&errors)});
    keel_json_load_desc desc = {.text = JSON({"entities": [{"name": "a", "Aim": {"at": "a"}}]}),
                                              .types = &(const keel_type *){KEEL_TYPE(Aim)}, .type_count = 1};
    cr_assert(keel_json_load_into_world(bare, NULL, &desc) && keel_json_save_world(bare, "bare.json", NULL));
    assert_contains(read_file("bare.json"), "\"Aim\": {\"at\": \"a\"}");

    const char *const texts[] = {
        first_scene, JSON({"prefabs": {"a": {}}}),
                          JSON({"states": {"Score": {}}}),
                               JSON({"relations": {"R": {"sources": "S"}}, "entities": [{"R": null}]})};
    for (size_t index = 0; index < LENGTH(texts); index++) {
        cr_assert_not(keel_json_load_into_world(bare, NULL, &(keel_json_load_desc){.text = texts[index]}));
        assert_error(&errors, KEEL_ERROR_ACCESS, "<text>:1:", "a bare world cannot",
                     "keel_json_load_into_game");
    }
    cr_assert_eq(keel_world_count(bare), 1);
    keel_world_destroy(bare);

    assert_loads(first_scene);
    cr_assert_not(keel_json_save_world(world, "x.json", NULL));
    assert_error(&errors, KEEL_ERROR_ACCESS, "cannot save x.json", "use keel_json_save_game");
}

Test(scene, a_game_is_told_which_module_it_lacks)
{
    use(builder_with(NULL));
    assert_refused(first_scene, NOT_FOUND, "entities[0].children", "needs keel_hierarchy_module");
    use(builder_with(&keel_hierarchy_module));
    assert_refused(JSON({"entities": [{"prefab": "a"}]}), NOT_FOUND, "needs keel_prefab_module");
    assert_refused(JSON({"relations": {"R": {"sources": "S"}}, "entities": [{"R": null}]}), NOT_FOUND,
                         "entities[0].R", "keel_add_relation");
}

Test(scene, saving_replaces_a_file_whole_or_not_at_all)
{
    write_file("real.json", "old", 3);
    cr_assert(chmod("real.json", 0600) == 0 && symlink("real.json", "link.json") == 0);
    cr_assert_not(keel_json_save_game(game, "link.json", &(keel_json_save_desc){.prefab = "none"}));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "cannot save link.json: there is no prefab \"none\"");
    cr_assert_str_eq(read_file("real.json"), "old");

    struct stat status;
    cr_assert(keel_json_save_game(game, "link.json", NULL));
    cr_assert_str_eq(read_file("real.json"), saved_whole());
    cr_assert(stat("real.json", &status) == 0 && (status.st_mode & 0777) == 0600);
    cr_assert_not(keel_json_save_game(game, "missing/a.json", NULL));
    assert_error(&errors, KEEL_ERROR_FILE, "missing/a.json", "No such file");
    cr_assert_not(keel_json_save_game(game, ".", NULL));
    assert_error(&errors, KEEL_ERROR_FILE, "not a regular file");
}

KEEL_QUERY(Hurt, (write, Health, health));

KEEL_SYSTEM(wear, (batch, Hurt, batch))
{
    KEEL_ROWS(i, batch)
        batch.health.hp[i]--;
}

KEEL_SYSTEM(reinforce, (game, running))
{
    const keel_json_load_desc desc = {
        .text = JSON({"states": {"Score": {"names": ["late"]}},
                                                    "entities": [{"prefab": "flagship"}]})};
    cr_assert(keel_json_load_into_game(running, NULL, &desc));
}

Test(scene, a_game_that_loads_scenes_passes_the_sync_test)
{
    keel_builder *builder = usual_builder();
    keel_add_module(builder, keel_sync_test_module);
    keel_add_system(builder, KEEL_UPDATE, wear);
    keel_add_system(builder, KEEL_UPDATE, reinforce);
    use(builder);
    assert_loads(read_file(SAMPLE));
    cr_assert(keel_game_start(game));
    for (int tick = 0; tick < 10; tick++)
        cr_assert(keel_game_update(game));
    cr_assert(!keel_sync_test_mismatch(game) && keel_sync_test_count(game) == 10);
    cr_assert(GET(at("lead"), Health).hp == 80 && keel_world_count(world) == 27);
}
