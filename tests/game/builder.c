/* The builder: its desc, modules, declarations and types, and how it reports problems. */
#include "fixture.h"

#include <stdatomic.h>

#include <criterion/redirect.h>

KEEL_STRUCT(OtherScore, named("Score"), (float, points));
typedef struct Missing Missing;
KEEL_SERVICE(Missing);

GAME_TEST(builder, an_empty_game_runs_with_every_default)
{
    keel_game *game = keel_builder_finish(keel_builder_create(NULL));
    cr_assert(keel_game_start(game) && keel_game_update(game) && keel_game_render(game));
    cr_assert_eq(keel_game_tick(game), 1);
    keel_game_destroy(game);
}

GAME_TEST(builder, a_bad_desc_is_refused)
{
    keel_executor *executor = keel_executor_create(&(keel_executor_desc){.threads = 2});
    assert_fails(builder_with((keel_game_desc){.threads = 2, .executor = executor}), ARGUMENT, "not both");
    keel_executor_destroy(executor);
    assert_fails(builder_with((keel_game_desc){.threads = KEEL_MAX_THREADS + 1}), ARGUMENT, "threads");
}

GAME_TEST(builder, the_game_uses_the_pool_and_allocator_that_it_was_given)
{
    static test_heap pool_heap;
    keel_chunk_pool *pool =
        keel_chunk_pool_create(&(keel_chunk_pool_desc){.allocator = test_heap_allocator(&pool_heap)});
    builder_with((keel_game_desc){.chunk_pool = pool});
    cr_assert_eq(keel_game_allocator(start())->context, &test.heap);
    size_t before = pool_heap.bytes;
    for (int index = 0; index < 10000; index++)
        keel_spawn(test.world, KEEL_DEFAULT(Health));
    cr_assert_gt(pool_heap.bytes, before);
    fixture_end();
    keel_chunk_pool_destroy(pool);
    assert_heap_empty(&pool_heap);
}

GAME_TEST(builder, a_failed_call_makes_finish_fail)
{
    assert_fails(keel_builder_fail(builder, KEEL_ERROR_LIMIT, "too many %s", "ships"), LIMIT,
                 "too many ships");
    cr_assert(keel_add_state(builder, Score));
    cr_assert_null(try_finish());
}

GAME_TEST(builder, an_abandoned_builder_destroys_the_values_that_it_took)
{
    Owned state = owned(1);
    Owned data = owned(2);
    cr_assert(keel_builder_add_state(builder, KEEL_TYPE(Owned), &state));
    cr_assert(keel_add_system(builder, KEEL_UPDATE, say, .data = KEEL_VALUE_FROM(Owned, &data)));
    cr_assert_eq(test.owned, 2);
}

KEEL_SYSTEM(needy, (resource, Config, config), (write, Score, score), (service, Missing, missing),
            (commands, commands))
{
}

static void install_nothing(keel_builder *builder)
{
    (void)builder;
}

GAME_TEST(builder, finish_reports_every_problem_by_name)
{
    keel_builder_add_module(builder, &(keel_module){"lonely", install_nothing, "friend, pet"});
    keel_add_system(builder, KEEL_UPDATE, needy);
    add_plain_speaker("nowhere", "lost");
    add_speaker(KEEL_UPDATE, "hopeful", .after = "nobody");
    add_plain_speaker(KEEL_UPDATE, "twin");
    add_plain_speaker(KEEL_UPDATE_LAST, "twin");
    add_speaker(KEEL_UPDATE_FIRST, "hen", .after = "egg");
    add_speaker(KEEL_UPDATE_FIRST, "egg", .after = "hen");
    cr_assert_null(try_finish());

    assert_among(NOT_FOUND, "lonely needs the module friend");
    assert_among(NOT_FOUND, "lonely needs the module pet");
    assert_among(NOT_FOUND, "system needy", "parameter config", "keel_add_resource");
    assert_among(NOT_FOUND, "system needy", "parameter score", "keel_add_state");
    assert_among(NOT_FOUND, "system needy", "no service Missing");
    assert_among(NOT_FOUND, "system needy", "`commands`", "keel_core_module");
    assert_among(NOT_FOUND, "system lost", "no stage nowhere");
    assert_among(NOT_FOUND, "hopeful", "nobody");
    assert_among(DUPLICATE, "twin");
    assert_among(CYCLE, "hen", "egg");
    assert_error_count(10);
}

GAME_TEST(builder, a_finished_builder_refuses_more)
{
    start();
    assert_refused(keel_add_state(builder, Score), LIFECYCLE, "has consumed the builder");
    assert_refused(keel_add_system(builder, KEEL_UPDATE, say), LIFECYCLE, "has consumed the builder");
    assert_refused(keel_builder_finish(builder), LIFECYCLE, "has consumed the builder");
    keel_builder_destroy(builder);
    assert_reported(LIFECYCLE, "cannot destroy the builder");
    tick(1);
}

Test(builder, null_owners_are_refused_on_standard_error, .init = cr_redirect_stderr)
{
    cr_assert_not(keel_add_state(NULL, Score));
    cr_assert_null(keel_builder_finish(NULL));
    cr_assert_not(keel_game_update(NULL));
    cr_assert_not(keel_game_flush(NULL));
    cr_assert_not(keel_cmd_despawn(NULL, KEEL_NULL_ENTITY));
    cr_assert_not(keel_lookup_read(NULL, KEEL_NULL_ENTITY, KEEL_TYPE(Health), KEEL_WHOLE, NULL));
    cr_assert_not(keel_commands_clear(NULL));
    cr_assert(keel_builder_destroy(NULL) && keel_game_destroy(NULL) && keel_commands_destroy(NULL));

    cr_assert_stderr_eq_str("keel: cannot add a resource, state or input: the builder is NULL\n"
                            "keel: cannot finish: the builder is NULL\n"
                            "keel: cannot update the game: the game is NULL\n"
                            "keel: cannot flush commands: the game is NULL\n"
                            "keel: cannot record a command: `commands` is NULL\n"
                            "keel: cannot read through a lookup: it is NULL\n"
                            "keel: cannot clear a list of commands: it is NULL\n");
}

static void install_score(keel_builder *builder)
{
    note("installed");
    keel_add_state(builder, Score);
}

GAME_TEST(module, is_installed_at_once_and_only_once)
{
    const keel_module module = {"score", install_score, NULL};
    cr_assert(keel_add_module(builder, module));
    assert_notes("installed");
    cr_assert(keel_add_module(builder, module));
    assert_notes("");
    cr_assert_eq(keel_state(finish(), Score)->lives, 3);
}

GAME_TEST(module, may_come_before_what_it_needs_and_its_texts_are_copied)
{
    char name[] = "first";
    char needs[] = " score,keel.commands ";
    keel_builder_add_module(builder, &(keel_module){name, install_nothing, needs});
    name[0] = needs[1] = '?';
    keel_builder_add_module(builder, &(keel_module){"score", install_score, "first"});
    keel_add_module(builder, keel_commands_module);
    finish();
}

GAME_TEST(module, a_malformed_one_or_a_namesake_is_refused)
{
    assert_fails(keel_builder_add_module(builder, NULL), ARGUMENT, "a name and an installer");
    assert_fails(keel_builder_add_module(builder, &(keel_module){.name = "bare"}), ARGUMENT, "installer");
    cr_assert(keel_builder_add_module(builder, &(keel_module){"score", install_score, NULL}),
              "another call's failure is not this module's");
    assert_fails(keel_builder_add_module(builder, &(keel_module){"score", install_nothing, NULL}), DUPLICATE,
                 "two different modules are named score");
    assert_fails(keel_builder_add_module(builder, &(keel_module){"again", install_score, NULL}), DUPLICATE,
                 "Score");
    cr_assert_null(try_finish());
}

static void install_by_ending(keel_builder *builder)
{
    assert_fails(keel_builder_finish(builder), LIFECYCLE, "inside an installer");
    cr_assert_not(keel_builder_destroy(builder));
    assert_reported(LIFECYCLE, "destroy", "inside an installer");
}

GAME_TEST(module, cannot_end_the_builder)
{
    cr_assert_not(keel_builder_add_module(builder, &(keel_module){"rash", install_by_ending, NULL}));
}

GAME_TEST(builder, an_added_component_can_be_found_by_name)
{
    cr_assert(keel_register_component(builder, Shield));
    finish();
    cr_assert(keel_world_find_component(test.world, "Shield"));
    cr_assert_null(keel_world_find_component(test.world, "Health"));
}

GAME_TEST(builder, declarations_are_listed_by_type_in_order)
{
    for (int32_t index = 0; index < 50; index++)
        cr_assert(keel_builder_declare(builder, KEEL_VALUE(Score, index)));
    cr_assert(keel_builder_declare(builder, KEEL_DEFAULT(Config)));

    size_t count = 0;
    const Score *scores = keel_game_declarations(finish(), KEEL_TYPE(Score), &count);
    cr_assert_eq(count, 50);
    for (int32_t index = 0; index < 50; index++)
        cr_assert_eq(scores[index].points, index);
    cr_assert_eq(((const Config *)keel_game_declarations(test.game, KEEL_TYPE(Config), NULL))->speed, 3);
    cr_assert_null(keel_game_declarations(test.game, KEEL_TYPE(Pad), &count));
    cr_assert_eq(count, 0);

    assert_fails(keel_builder_declare(builder_on(1), KEEL_DEFAULT(Owned)), TYPE, "Owned", "hooks");
}

GAME_TEST(builder, a_type_is_copied_once_and_a_namesake_is_refused)
{
    const keel_type *kept = keel_builder_type(builder, KEEL_TYPE(Score));
    cr_assert(kept && kept != KEEL_TYPE(Score));
    cr_assert_eq(keel_game_type(finish(), KEEL_TYPE(Score)), kept);
    assert_refused(keel_game_type(test.game, KEEL_TYPE(OtherScore)), TYPE, "Score is declared in two ways");
    assert_refused(keel_game_type(test.game, &(keel_type){.name = "Odd", .alignment = 3}), TYPE, "Odd");
}

typedef struct {
    _Alignas(KEEL_MAX_ALIGNMENT) unsigned char bytes[1 << 20];
    atomic_size_t used;
} bump_arena;

static void *bump(size_t size, size_t alignment, void *context)
{
    bump_arena *arena = context;
    size_t start = atomic_fetch_add(&arena->used, size + alignment);
    return start + size + alignment > sizeof arena->bytes ? NULL
                                                          : arena->bytes + start + (-start & (alignment - 1));
}

Test(builder, a_game_can_live_in_an_arena_that_releases_nothing)
{
    static bump_arena arena;
    keel_builder *builder = keel_builder_create(
        &(keel_game_desc){.threads = 2, .allocator = {.allocate = bump, .context = &arena}});
    keel_add_module(builder, keel_core_module);
    keel_game *game = keel_builder_finish(builder);
    cr_assert(game && keel_game_start(game) && keel_game_update(game) && keel_game_destroy(game));
    cr_assert_gt(atomic_load(&arena.used), 0);
}
