/* Failing each allocation, and each copy hook, in turn. */
#include "fixture.h"

JSON_SUITE(memory);

static const char more[] =
    JSON({"entities": [{"prefab": "ship", "Story": {}, "Cache": {}}, {"Story": {"saved": "61"}}]});

static void assert_memory_error_first(void)
{
    cr_assert(error_log_explain(&errors, errors.count && errors.items[0].code == KEEL_ERROR_MEMORY));
    error_log_clear(&errors);
}

/* A game that has prefabs, a state with a list, and an entity that the scene is put under. */
static keel_entity prepare(void)
{
    use(usual_builder());
    assert_loads(JSON({"states": {"Score": {"names": ["old"]}}, "entities": [{"name": "dock"}]}));
    return at("dock");
}

static void fail_each_load(const char *earlier, const char *text)
{
    size_t nth = 1;
    for (;; nth++) {
        keel_json_load_desc desc = {.text = text, .parent = prepare()};
        assert_loads(earlier);
        keel_bytes before = {0};
        keel_bytes after = {0};
        cr_assert(keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &before}));

        test_heap_fail_at(&heap, nth);
        bool loaded = keel_json_load_into_game(game, SAMPLE, &desc);
        bool refused = test_heap_recover(&heap);
        cr_assert(keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &after}));
        bool unchanged = strcmp((const char *)before.data, (const char *)after.data) == 0;
        keel_bytes_destroy(&before);
        keel_bytes_destroy(&after);
        cr_assert_eq(unchanged, !loaded, "at allocation %zu", nth);
        if (!refused)
            break;
        /* A notice that cannot be held is reported and given at once, and the load goes on. */
        assert_memory_error_first();
        cr_assert(loaded || keel_json_load_into_game(game, SAMPLE, &desc));
    }
    cr_assert_gt(nth, 10);
}

Test(memory, a_load_that_runs_out_leaves_the_contents_as_they_were)
{
    fail_each_load("{}", NULL);
    fail_each_load(read_file(SAMPLE), more);
}

Test(memory, a_save_that_runs_out_keeps_the_earlier_bytes)
{
    assert_loads(read_file(SAMPLE));
    keel_bytes bytes = {0};
    cr_assert(keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &bytes, .prefab = "shot"}));
    size_t size = bytes.size;
    for (size_t nth = 1;; nth++) {
        test_heap_fail_at(&heap, nth);
        bool ok = keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &bytes});
        cr_assert_eq(ok, !test_heap_recover(&heap));
        if (ok)
            break;
        assert_error(&errors, KEEL_ERROR_MEMORY, "cannot save", "out of memory");
        cr_assert_eq(bytes.size, size);
    }
    cr_assert_str_eq((const char *)bytes.data, saved_whole());
    keel_bytes_destroy(&bytes);
}

Test(memory, opening_a_scene_or_loading_a_value_leaks_nothing)
{
    const keel_game_desc desc = game_desc();
    keel_game *opened = NULL;
    for (size_t nth = 1; !opened; nth++) {
        test_heap_fail_at(&heap, nth);
        opened = keel_json_create_game(&desc, SAMPLE, NULL);
        if (test_heap_recover(&heap))
            assert_memory_error_first();
        else
            cr_assert(opened);
    }
    keel_game_destroy(opened);

    const keel_json_value_desc value_desc = {.text = repeated("[", "\"name %zu\",", 500, "]"),
                                             .allocator = desc.allocator,
                                             .on_error = desc.on_error};
    Names *names = NULL;
    for (size_t nth = 1; !names; nth++) {
        test_heap_fail_at(&heap, nth);
        names = keel_json_load_value(KEEL_TYPE(Names), NULL, &value_desc);
        cr_assert_eq(!names, test_heap_recover(&heap));
        if (!names)
            assert_error(&errors, KEEL_ERROR_MEMORY, "out of memory");
    }
    cr_assert_str_eq(names->items[499].text, "name 499");
    keel_json_destroy_value(names);
}

Test(memory, a_copy_hook_that_fails_undoes_the_load)
{
    assert_loads(read_file(SAMPLE));
    const char *before = saved_whole();
    for (int nth = 1; nth <= 3; nth++) {
        copies_until_failure = nth;
        cr_assert_not(load(more));
        assert_error(&errors, KEEL_ERROR_CALLBACK, "a.json:1:", "the copy hook of");
        cr_assert_str_eq(saved_whole(), before);
    }
}
