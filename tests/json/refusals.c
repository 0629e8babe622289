/* Each part of a scene given as the wrong sort of thing, and what could be written but never loaded again. */
#include "fixture.h"

JSON_SUITE(refusals);

#define DECLARING(field) "{\"components\": {\"A\": {" field "}}}"

Test(refusals, of_parts_of_the_wrong_sort)
{
    assert_refused("{\"format\": \"one\"}", TYPE, "format");
    assert_refused("{\"components\": []}", TYPE, "components");
    assert_refused("{\"states\": 1}", TYPE, "states");
    assert_refused("{\"prefabs\": {\"\": {}}}", TYPE, "a prefab needs a name");
    assert_refused("{\"relations\": {\"R\": {}}}", TYPE, "relations.R");
    assert_refused("{\"relations\": {\"R\": {\"sources\": \"S\", \"acyclic\": 1}}}", TYPE, "true or false");
    assert_refused("{\"entities\": [{\"off\": 1}]}", TYPE, "an array of names of components");
    assert_refused("{\"entities\": [{\"off\": [1]}]}", TYPE, "the name of a component");
}

Test(refusals, of_declarations_of_the_wrong_sort)
{
    assert_refused(DECLARING("\"\": \"float\""), TYPE, "a field needs a name");
    assert_refused(DECLARING("\"x\": 1"), TYPE, "a kind such as");
    assert_refused(DECLARING("\"x\": [\"text\", 2]"), TYPE, "text and bytes make no arrays");
    assert_refused(DECLARING("\"x\": {\"@enum\": 1}"), TYPE, "an array of names");
    assert_refused(DECLARING("\"x\": {\"@enum\": [1]}"), TYPE, "a name");
    assert_refused(DECLARING("\"@toggleable\": 1"), TYPE, "true or false");
}

Test(refusals, of_a_text_in_memory_that_is_too_large_before_any_is_read)
{
    size_t requests = heap.requests;
    const keel_json_load_desc desc = {.text = "{}", .size = KEEL_JSON_MAX_SIZE + 1};
    cr_assert_not(keel_json_load_into_game(game, "huge.json", &desc));
    assert_error(&errors, KEEL_ERROR_LIMIT, "huge.json", "64 MiB");
    cr_assert_eq(heap.requests, requests);
}

Test(refusals, of_a_prefab_of_the_games_that_is_too_deep)
{
    keel_entity part = keel_define_prefab(game, "worm");
    for (int generation = 0; generation < KEEL_JSON_MAX_DEPTH; generation++)
        part = keel_define_child(game, part, NULL);
    assert_refused("{\"entities\": [{\"prefab\": \"worm\"}]}", LIMIT, "deeper than the limit, 256");
}

Test(refusals, to_write_too_many_prefabs)
{
    char name[16];
    for (int index = 0; index <= KEEL_JSON_MAX_DECLARED; index++) {
        snprintf(name, sizeof name, "p%d", index);
        keel_define_prefab(game, name);
    }
    cr_assert_not(keel_json_save_game(game, "many.json", NULL));
    assert_error(&errors, KEEL_ERROR_LIMIT, "many.json", "at most 4096 prefabs");
}

Test(refusals, to_write_too_many_types)
{
    char name[16];
    for (int index = 0; index <= KEEL_JSON_MAX_DECLARED; index++) {
        snprintf(name, sizeof name, "t%d", index);
        keel_spawn(world, (keel_value){.type = &(keel_type){.name = name, .alignment = 1}});
    }
    cr_assert_not(keel_json_save_game(game, "many.json", NULL));
    assert_error(&errors, KEEL_ERROR_LIMIT, "many.json", "at most 4096 components");
}

Test(refusals, to_write_a_name_that_is_not_text)
{
    keel_spawn(world, (keel_value){.type = &(keel_type){.name = "caf\xe9", .alignment = 1}});
    cr_assert_not(keel_json_save_game(game, "odd.json", NULL));
    assert_error(&errors, KEEL_ERROR_FORMAT, "odd.json", "not UTF-8");
}
