/* Scenes that are good JSON and still wrong. Each is explained, and changes nothing. */
#include "fixture.h"

JSON_SUITE(mistakes);

/* After a good entity, which must not be loaded either. */
#define ENTITY(...) "{\"entities\": [{\"name\": \"duck\", \"Position\": {}}, " #__VA_ARGS__ "]}"
#define DECLARING(...) "{\"components\": " #__VA_ARGS__ "}"

Test(mistakes, a_message_has_the_file_the_place_the_path_and_a_suggestion)
{
    cr_assert_not(load("{\r\n  \"entities\": [{},\r\n    {\"name\": \"剑\", \"Health\": {\"hpp\": 3}}]}"));
    cr_assert_str_eq(
        errors.items[0].message,
        "a.json:3:30: entities[1].Health.hpp: Health has no field \"hpp\"; did you mean \"hp\"?");
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "hpp");
}

Test(mistakes, unknown_names_get_the_nearest)
{
    assert_refused(ENTITY({"Postion": {}}), NOT_FOUND, "\"Postion\"", "did you mean \"Position\"?");
    assert_refused(ENTITY({"HEALTH": {}}), NOT_FOUND, "did you mean \"Health\"?");
    assert_refused(ENTITY({"childern": []}), NOT_FOUND, "did you mean \"children\"?");
    assert_refused(ENTITY({"Kit": {"mood": "ANGY"}}), NOT_FOUND, "did you mean \"ANGRY\"?");
    assert_refused(ENTITY({"Aim": {"at": "dukc"}}), NOT_FOUND, "entities[1].Aim.at",
                          "did you mean \"duck\"?");
    assert_refused(ENTITY({"Follows": "albatross"}), NOT_FOUND, "the nearest is \"duck\"");
    assert_refused(ENTITY({"Aim": {"at": 4}}), NOT_FOUND, "no entity has the id 4");
    assert_refused(ENTITY({"Shield": {}, "off": ["Sheild"]}), NOT_FOUND, "did you mean \"Shield\"?");
    assert_refused(JSON({"entites": []}), NOT_FOUND, "did you mean \"entities\"?");
    assert_refused(JSON({"states": {"Scor": {}}}), NOT_FOUND, "did you mean \"Score\"?");
    assert_refused(DECLARING({"A": {"x": "flaot"}}), NOT_FOUND, "components.A.x", "did you mean \"float\"?");
}

Test(mistakes, an_unknown_component_gets_no_far_fetched_guess)
{
    cr_assert_not(load(ENTITY({"Unmet": {}})));
    cr_assert_null(strstr(errors.items[0].message, ";"), "%s", errors.items[0].message);
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "\"Unmet\"", "keel_register_component");
    assert_refused(ENTITY({"Pos": {}}), NOT_FOUND, "the nearest is \"Position\"");
}

Test(mistakes, values_of_the_wrong_type)
{
    assert_refused(ENTITY({"Health": {"hp": "30"}}), TYPE,
                          "expected a whole number, but found the string \"30\"");
    assert_refused(ENTITY({"Health": {"hp": 1.5}}), TYPE, "expected a whole number, but found 1.5");
    assert_refused(ENTITY({"Health": {"hp": 1.00000000000000000001}}), TYPE, "a whole number");
    assert_refused(ENTITY({"Health": {"hp": NaN}}), TYPE, "a whole number, but found NaN");
    assert_refused(ENTITY({"Health": null}), TYPE, "expected an object, but found null");
    assert_refused(ENTITY({"Position": {"x": true}}), TYPE, "expected a number, but found true");
    assert_refused(ENTITY({"Position": {"x": "nan:00000001"}}), TYPE, "expected a number");
    assert_refused(ENTITY({"Position": [1, 2]}), TYPE, "found an array");
    assert_refused(ENTITY({"Kit": {"slots": [{"full": 1}, {}]}}), TYPE, "slots[0].full", "true or false");
    assert_refused(ENTITY({"Kit": {"path": [[1, 2], [1, 2, 3]]}}), TYPE, "expected 3 items, but found 2");
    assert_refused(ENTITY({"Kit": {"label": "too long!"}}), TYPE, "has 9 bytes, and the field holds 8");
    assert_refused(ENTITY({"Kit": {"key": "0102"}}), TYPE, "expected 3 bytes");
    assert_refused(ENTITY({"Kit": {"blob": "0g"}}), TYPE, "hexadecimal");
    assert_refused(ENTITY({"Kit": {"title": {"hex": "6100"}}}), TYPE, "zero byte");
    assert_refused(ENTITY({"Kit": {"cache": 1}}), ACCESS, "Kit.cache is transient");
    assert_refused(ENTITY({"Story": {"text": "a"}}), TYPE, "saved by its hooks");
    assert_refused(ENTITY({"Story": {"saved": "00"}}), CALLBACK, "the load hook of Story failed");
    assert_refused(ENTITY({"name": 3}), TYPE, "expected a string");
    assert_refused(ENTITY({"children": {}}), TYPE, "expected an array");
    assert_refused(ENTITY({"Aim": {"at": []}}), TYPE, "a name, an id");
    assert_refused(ENTITY(4), TYPE, "expected an entity");
    assert_refused("[]", TYPE, "expected a scene");
}

Test(mistakes, numbers_out_of_range)
{
    assert_refused(ENTITY({"Numbers": {"i8": 128}}), TYPE, "128 is out of range: int8 holds -128 to 127");
    assert_refused(ENTITY({"Numbers": {"u8": -1}}), TYPE, "uint8 holds 0 to 255");
    assert_refused(ENTITY({"Numbers": {"i64": 9223372036854775808}}), TYPE, "out of range");
    assert_refused(ENTITY({"Numbers": {"i64": -9223372036854775809}}), TYPE, "out of range");
    assert_refused(ENTITY({"Numbers": {"u64": 18446744073709551616}}), TYPE, "out of range");
    assert_refused(ENTITY({"Numbers": {"u64": 1e99999999999999999999}}), TYPE, "out of range");
    assert_refused(ENTITY({"Numbers": {"f32": 3.5e38}}), TYPE, "out of range for a float");
    assert_refused(ENTITY({"Numbers": {"f64": 1e309}}), TYPE, "out of range for a double");
}

Test(mistakes, contradictions)
{
    assert_refused(ENTITY({"name": "duck"}, {"Follows": "duck"}), DUPLICATE, "could be the entity on line 1",
                           "\"id\"");
    assert_refused(ENTITY({"id": 1}, {"id": 1}), DUPLICATE, "entities[2].id", "the id 1 is also used");
    assert_refused(ENTITY({"Health": {}, "$Health": {}}), DUPLICATE, "Health is given twice");
    assert_refused(ENTITY({"id": 1, "Follows": 2}, {"id": 2, "Follows": 1}), CYCLE, "entities[1].Follows",
                           "cycle");
    assert_refused(ENTITY({"Health": {}, "off": ["Health"]}), TYPE, "not toggleable");
    assert_refused(ENTITY({"keel.parent": "duck"}), ACCESS, "kept by a module", "\"children\"");
    assert_refused(ENTITY({"Score": {}}), TYPE, "a state goes in \"states\"");
}

Test(mistakes, declarations_are_checked_against_the_program)
{
    assert_refused(DECLARING({"Health": {"hp": "float"}}), TYPE, "components.Health.hp", "as float here",
                             "has int32");
    assert_refused(DECLARING({"Health": {"hq": "int32"}}), TYPE, "the program's Health has no field \"hq\"");
    assert_refused(DECLARING({"Kit": {"path": "vec3"}}), TYPE, "length is 3 here, but 6");
    assert_refused(DECLARING({"Kit": {"stops": [{"near": ["uint64"]}]}}), TYPE, "stops[0].near[0]",
                             "has entity");
    assert_refused(JSON({"relations": {"Aim": {"sources": "Aimers"}}}), TYPE, "no relation");
    assert_loads(DECLARING({"Kit": {"label": "text[4]", "mood": {"@enum": ["ANGRY"]}}}));
}

Test(mistakes, malformed_declarations)
{
    assert_refused(DECLARING({"A": {"x": "float[0]"}}), LIMIT, "at least one item");
    assert_refused(DECLARING({"A": {"x": "double[99999999999999999999]"}}), LIMIT, "at most");
    assert_refused(DECLARING({"A": {"x": "bytes[1000000]", "y": "bytes[1000000]"}}), TYPE,
                             "a.json:1:", "larger than");
    assert_refused(DECLARING({"A": {"x": "float[2][2]"}}), TYPE, "one length");
    assert_refused(DECLARING({"A": {"x": []}}), TYPE, "[item] for a list");
    assert_refused(DECLARING({"A": {"x": {}}}), TYPE, "needs a field");
    assert_refused(DECLARING({"A": {"x": ["string[2]"]}}), TYPE, "put it in an object");
    assert_refused(DECLARING({"A": {"x": {"@enum": ["P", "P"]}}}), DUPLICATE, "\"P\" is repeated");
    assert_refused(DECLARING({"A": {"@togglable": true}}), NOT_FOUND, "\"@toggleable\"");
    assert_refused(DECLARING({"A": {"x": "string", "@default": {"x": "a"}}}), TYPE, "must be empty");
    assert_refused(DECLARING({"A": {"x": "entity", "@default": {"x": 1}}}), TYPE, "refers to no entity");
    assert_refused(DECLARING({"": {}}), TYPE, "needs a name");
    cr_assert_null(keel_world_find_component(world, "A"));
}

Test(mistakes, another_format_or_kind)
{
    assert_refused(JSON({"novelty": 1, "format": 2}), FORMAT, "format 2", "reads up to 1");
    assert_refused(JSON({"format": 0}), FORMAT, "no format 0");
    assert_refused(JSON({"kind": "save", "format": 1}), FORMAT, "the dump of a save");
}

Test(mistakes, calls_that_are_wrong)
{
    cr_assert_not(keel_json_load_into_game(game, "missing.json", NULL));
    assert_error(&errors, KEEL_ERROR_FILE, "cannot load missing.json", "No such file");
    cr_assert_not(keel_json_load_into_game(game, ".", NULL));
    assert_error(&errors, KEEL_ERROR_FILE, "Is a directory");
    cr_assert_not(keel_json_load_into_game(game, NULL, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "neither a path nor a text");
    cr_assert_not(keel_json_save_game(game, NULL, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "neither a path nor `bytes`");
    cr_assert_not(keel_json_save_game(game, "b.json", &(keel_json_save_desc){.state = KEEL_TYPE(Health)}));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "no state Health");

    keel_entity dead = keel_spawn(world);
    keel_despawn(world, dead);
    cr_assert_not(keel_json_save_game(game, "b.json", &(keel_json_save_desc){.root = dead}));
    assert_error(&errors, KEEL_ERROR_DEAD, "the root");
    cr_assert_not(keel_json_load_into_game(game, NULL, &(keel_json_load_desc){.text = "{}", .parent = dead}));
    assert_error(&errors, KEEL_ERROR_DEAD, "the parent");

    keel_world_lock(world);
    assert_refused("{}", LOCKED, "a.json", "a loop is open");
    keel_world_unlock(world);
}
