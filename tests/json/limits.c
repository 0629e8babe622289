/* The stated limits, and sizes at which anything quadratic would not finish. */
#include "fixture.h"

#include <unistd.h>

JSON_SUITE(limits);

enum {
    MANY = 100000,
    DEEPEST_GENERATION = (KEEL_JSON_MAX_DEPTH - 2) / 2
};

Test(limits, a_file_that_is_too_large_is_not_read)
{
    write_file("huge.json", "{}", 2);
    cr_assert_eq(truncate("huge.json", KEEL_JSON_MAX_SIZE + 1), 0);
    size_t requests = heap.requests;
    cr_assert_not(keel_json_load_into_game(game, "huge.json", NULL));
    assert_error(&errors, KEEL_ERROR_LIMIT, "huge.json", "larger than the limit, 64 MiB");
    cr_assert_eq(heap.requests, requests);
}

Test(limits, a_text_that_would_be_too_large_is_not_written)
{
    unsigned char *bytes = calloc(KEEL_JSON_MAX_SIZE / 2, 1);
    Blob blob = {.items = bytes, .count = KEEL_JSON_MAX_SIZE / 2};
    cr_assert_not(keel_json_save_value(KEEL_TYPE(Blob), &blob, "huge.json",
                                       &(keel_json_value_desc){.on_error = error_log_handler(&errors)}));
    assert_error(&errors, KEEL_ERROR_LIMIT, "over 64 MiB");
    cr_assert_neq(access("huge.json", F_OK), 0);
    free(bytes);
}

Test(limits, deep_nesting_is_refused_where_it_passes_the_limit)
{
    assert_refused(repeated("", "[", MANY, ""), LIMIT, "a.json:1:513: ...[0]", "deeper than the limit, 512");
    assert_refused(repeated("{\"a\": ", "1", 2000, "}"), LIMIT, "a number may have at most");
}

static keel_entity add_generations(keel_entity last, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        keel_entity next = keel_spawn(world, KEEL_DEFAULT(Frozen));
        keel_set_parent(game, next, last);
        last = next;
    }
    return last;
}

Test(limits, a_deep_hierarchy_loads_again_or_is_not_written)
{
    keel_entity last = add_generations(KEEL_NULL_ENTITY, DEEPEST_GENERATION);
    const char *text = saved_whole();
    const size_t more[] = {1, MANY};
    for (size_t index = 0; index < LENGTH(more); index++) {
        last = add_generations(last, more[index]);
        cr_assert_not(keel_json_save_game(game, "deep.json", NULL));
        assert_error(&errors, KEEL_ERROR_LIMIT, "cannot save deep.json", "more than 512 deep");
    }
    use(usual_builder());
    assert_loads(text);
    cr_assert_eq(keel_world_count(world), DEEPEST_GENERATION);
}

Test(limits, prefabs_cannot_multiply_or_nest_without_end)
{
    assert_refused(
        repeated("{\"prefabs\": {",
                 "\"p%1$zu\": {\"children\": [{\"prefab\": \"p%2$zu\"}, {\"prefab\": \"p%2$zu\"}]},", 40,
                 "\"p40\": {}}}"),
        LIMIT, "more than the limit of 1048576 entities");
    assert_refused(repeated("{\"prefabs\": {", "\"p%zu\": {\"prefab\": \"p%zu\"},", 1000, "\"p1000\": {}}}"),
                   LIMIT, "nested deeper than the limit, 256");
}

Test(limits, a_short_text_cannot_ask_for_any_amount_of_memory)
{
    const char *start = "{\"components\": {\"A\": {\"list\": [{\"x\": \"bytes[1000000]\"}]}}, \"entities\": "
                        "[{\"A\": {\"list\": [";
    assert_refused(repeated(start, "{},", 2000, "]}}]}"), LIMIT, "entities[0].A.list", "1024 MiB");
}

Test(limits, declarations_and_components_are_counted)
{
    assert_refused(repeated("{\"components\": {", "\"c%zu\": {},", MANY, "}}"), LIMIT,
                   "at most 4096 components");
    assert_refused(repeated("{\"prefabs\": {", "\"p%zu\": {},", 5000, "}}"), LIMIT, "at most 4096 prefabs");
    const char *start = repeated("{\"components\": {", "\"c%zu\": {},", 1025, "}, \"entities\": [{");
    assert_refused(repeated(start, "\"c%zu\": {},", 1025, "}]}"), LIMIT, "at most 1024 components");
}

Test(limits, many_entities_with_one_name_in_one_long_chain_go_in_and_out)
{
    assert_loads(repeated("{\"entities\": [", "{\"name\": \"bat\", \"id\": %zu, \"Follows\": %zu},", MANY,
                          "{\"id\": 100000}]}"));
    cr_assert_eq(keel_world_count(world), MANY + 1);
    assert_contains(saved_whole(), "\"Follows\": 100000");
}

Test(limits, many_children_are_overridden)
{
    const char *start =
        repeated("{\"prefabs\": {\"flock\": {\"children\": [", "{\"name\": \"bat\"},", MANY / 2,
                 "]}}, \"entities\": [{\"name\": \"a\", \"prefab\": \"flock\", \"children\": [");
    assert_loads(repeated(start, "{\"name\": \"bat\", \"Health\": {\"hp\": %zu}},", MANY / 2, "]}]}"));
    cr_assert_eq(GET(GET(at("a"), keel_children).last, Health).hp, MANY / 2 - 1);
}
