#include "fixture.h"

fixture test;

void open_builder(uint32_t threads, const keel_lua_desc *desc)
{
    fixture_end();
    if (threads > 1)
        test.executor = keel_executor_create(&(keel_executor_desc){.threads = threads, .eager = true});
    test.builder = keel_builder_create(&(keel_game_desc){.executor = test.executor,
                                                         .allocator = test_heap_allocator(&test.heap),
                                                         .on_error = error_log_handler(&test.errors)});
    keel_register_component(test.builder, Position);
    keel_add_state(test.builder, Score);
    test.lua = keel_builder_add_lua(test.builder, desc);
}

void add_script(const char *text)
{
    bool added = keel_lua_add_script(test.lua, "rules", text);
    assert_no_error(&test.errors);
    cr_assert(added);
}

void start(void)
{
    test.game = keel_builder_finish(test.builder);
    test.builder = NULL;
    test.world = keel_game_world(test.game);
    bool started = test.game && keel_game_start(test.game);
    assert_no_error(&test.errors);
    cr_assert(started);
}

void tick(int count)
{
    while (count-- > 0)
        cr_assert(keel_game_update(test.game));
}

void fixture_end(void)
{
    keel_builder_destroy(test.builder);
    keel_game_destroy(test.game);
    keel_executor_destroy(test.executor);
    test.builder = NULL;
    test.game = NULL;
    test.executor = NULL;
    assert_no_error(&test.errors);
    assert_heap_empty(&test.heap);
}
