/* Each mistake gets a message that names it. */
#include "../modules/fixture.h"

#include <keel/modules/reaction.h>

static void build_core(void)
{
    build(keel_core_module);
}

TestSuite(misuse, .fini = tear_down);

#define assert_unbuildable(call, code, ...)                    \
    do {                                                       \
        build_core();                                          \
        call;                                                  \
        finish_fails();                                        \
        assert_error(&errors, KEEL_ERROR_##code, __VA_ARGS__); \
    } while (0)

#define observe(function, ...) keel_add_observer(builder, function, KEEL_TYPE(Health), __VA_ARGS__)
#define react(function, ...) keel_add_reactive(builder, KEEL_UPDATE, function, __VA_ARGS__)
#define EMPTY_SYSTEM(name, parameter) \
    KEEL_SYSTEM(name, parameter)      \
    {                                 \
        (void)argument;               \
    }

KEEL_QUERY(Healing, (write, Health, health));

EMPTY_SYSTEM(idle, (call, argument))
EMPTY_SYSTEM(batched, (batch, Living, argument))
EMPTY_SYSTEM(worldly, (world, argument))
EMPTY_SYSTEM(gamely, (game, argument))
EMPTY_SYSTEM(writing, (lookup_write, Health, argument))
EMPTY_SYSTEM(looping, (query, Healing, argument))
EMPTY_SYSTEM(watching, (watch, Health, argument))
EMPTY_SYSTEM(noticing, (notice, argument))
EMPTY_SYSTEM(changing, (change, argument))
EMPTY_SYSTEM(keeping_health, (local, Health, argument))
EMPTY_SYSTEM(keeping_hit, (local, Hit, argument))

KEEL_CONDITION(always)
{
    return true;
}

Test(misuse, an_observer_with_parameters_that_it_cannot_have)
{
    assert_unbuildable(observe(batched, KEEL_NOTICE_SET), ACCESS, "batched cannot be an observer", "`batch`");
    assert_unbuildable(observe(worldly, KEEL_NOTICE_SET), ACCESS, "`world`", "read-only", "`commands`");
    assert_unbuildable(observe(gamely, KEEL_NOTICE_SET), ACCESS, "`game`");
    assert_unbuildable(observe(writing, KEEL_NOTICE_SET), ACCESS, "`lookup_write`");
    assert_unbuildable(observe(looping, KEEL_NOTICE_SET), ACCESS, "its query `argument` writes");
    assert_unbuildable(observe(watching, KEEL_NOTICE_SET), ACCESS, "`watch`");
    assert_unbuildable(observe(changing, KEEL_NOTICE_SET), ACCESS, "changing", "keel_add_reactive");
}

Test(misuse, an_observer_with_a_wrong_desc)
{
    assert_unbuildable(observe(idle, 0), ARGUMENT, "the observer idle needs `on`");
    assert_unbuildable(observe(idle, 16), ARGUMENT, "the observer idle needs `on`");
    assert_unbuildable(keel_builder_add_observer(builder, KEEL_FUNCTION(idle), NULL), ARGUMENT, "needs `on`");
    assert_unbuildable(observe(idle, KEEL_NOTICE_SET, {.after = "x"}), ARGUMENT, "in the order added");
    assert_unbuildable(observe(always, KEEL_NOTICE_SET), ARGUMENT, "an observer needs", "KEEL_SYSTEM");
    assert_unbuildable(keel_builder_add_observer(builder, NULL, NULL), ARGUMENT, "KEEL_SYSTEM");
    assert_unbuildable((observe(idle, KEEL_NOTICE_SET), observe(idle, KEEL_NOTICE_ADDED)), DUPLICATE, "idle");
}

Test(misuse, a_wrong_reactive_system)
{
    const keel_type *health = KEEL_TYPE(Health);
    assert_unbuildable(react(idle, NULL), ARGUMENT, "the reactive system idle needs a `component`");
    assert_unbuildable(react(idle, health, 8), ARGUMENT, "in `on` only KEEL_GAINED");
    assert_unbuildable(react(batched, health), ACCESS, "batched cannot be a reactive system", "`lookup`");
    assert_unbuildable(react(idle, health, 0, KEEL_FUNCTION(batched)), ACCESS, "batched", "`batch`");
    assert_unbuildable(react(idle, health, 0, KEEL_FUNCTION(always)), ARGUMENT, "KEEL_SYSTEM");
    assert_unbuildable(react(noticing, health), ACCESS, "noticing", "keel_add_observer");
    assert_unbuildable(react(keeping_health, health, 0, KEEL_FUNCTION(keeping_hit)), DUPLICATE,
                       "the local `argument` of keeping_hit", "rename it");
    assert_unbuildable(keel_add_reactive(builder, "nowhere", idle, health), NOT_FOUND, "nowhere");
    assert_unbuildable(keel_add_reactive(builder, KEEL_RENDER, writing, health), ACCESS, "RENDER");
}

Test(misuse, a_notice_or_a_change_in_an_ordinary_system)
{
    assert_unbuildable((observe(idle, KEEL_NOTICE_SET), keel_add_system(builder, KEEL_UPDATE, noticing)),
                       ACCESS, "only a function added with keel_add_observer");
    assert_unbuildable(keel_add_system(builder, KEEL_UPDATE, changing), NOT_FOUND, "changing", "`change`",
                       "keel_add_reactive");
    assert_unbuildable(keel_add_system(builder, KEEL_UPDATE, noticing), NOT_FOUND, "`notice`",
                       "keel_add_observer");
}

Test(misuse, kinds_of_notice_and_of_change_cannot_be_swapped)
{
    const uint32_t changes[] = {KEEL_GAINED, KEEL_CHANGED, KEEL_LOST};
    for (size_t at = 0; at < 3; at++)
        assert_unbuildable(observe(idle, changes[at]), ARGUMENT, "needs `on`: KEEL_NOTICE_ADDED");
    for (uint32_t notice = KEEL_NOTICE_ADDED; notice <= KEEL_NOTICE_DESPAWNING; notice *= 2)
        assert_unbuildable(react(idle, KEEL_TYPE(Health), notice), ARGUMENT, "in `on` only KEEL_GAINED");
}

Test(misuse, a_parameter_without_its_module_names_what_to_add)
{
    static const char *const cases[][2] = {{"commands", "keel_commands_module"},
                                           {"frame", "keel_time_module"},
                                           {"timers_read", "keel_timer_module"},
                                           {"confirmed_reader", "keel_event_module"},
                                           {"random", "keel_random_module"},
                                           {"assets", "add keel_asset_module"},
                                           {"view_assets", "keel_add_loader"},
                                           {"links", "keel_add_relation"},
                                           {"mode", "keel_add_mode"},
                                           {"object_pool", "keel_add_object_pool"},
                                           {"homemade", "add the one that does"}};
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        keel_function needy = *KEEL_FUNCTION(idle);
        needy.parameters = &(keel_parameter){.kind = cases[at][0], .name = "wanted"};
        build_on(1, NULL);
        keel_builder_add_system(builder, KEEL_UPDATE, &needy, NULL);
        finish_fails();
        assert_error(&errors, KEEL_ERROR_NOT_FOUND, cases[at][0], cases[at][1]);
    }
}

Test(misuse, too_many_parameters)
{
    keel_parameter parameters[KEEL_MAX_PARAMETERS];
    for (size_t index = 0; index < KEEL_MAX_PARAMETERS; index++)
        parameters[index] = (keel_parameter){.kind = "call", .name = "call"};
    keel_function crowded = *KEEL_FUNCTION(idle);
    crowded.parameters = parameters;
    crowded.parameter_count = KEEL_MAX_PARAMETERS - 1;
    const keel_reactive_desc desc = {.component = KEEL_TYPE(Health)};
    assert_unbuildable(keel_builder_add_reactive(builder, KEEL_UPDATE, &crowded, &desc), LIMIT, "too many",
                       "62");
    build_core();
    crowded.parameter_count--;
    keel_builder_add_reactive(builder, KEEL_UPDATE, &crowded, &desc);
    start();
    tear_down();
}

KEEL_TAG(Unheard);

KEEL_SYSTEM(meddle, (notice, notice))
{
    keel_world *world = keel_game_world(game);
    note("%d", keel_despawn(world, notice->entity));
    note("%d", keel_set(world, notice->entity, Health, 5));
    note("%d", keel_add(world, notice->entity, Unheard));
    note("%d", keel_game_flush(game));
    note("%d", keel_game_update(game));
}

Test(misuse, changing_the_world_at_once_from_an_observer)
{
    build_core();
    observe(meddle, KEEL_NOTICE_ADDED | KEEL_NOTICE_SET);
    start();
    spawn_living(1);
    assert_trace("0 0 0 0 0");
    cr_assert_eq(errors.count, 5);
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "system meddle", "cannot despawn", "read-only");
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "cannot add Unheard");
    error_log_clear(&errors);
    cr_assert_eq(keel_world_count(keel_game_world(game)), 1);
}

KEEL_SYSTEM(echo, (notice, notice), (commands, commands))
{
    keel_cmd_set(commands, notice->entity, Health, 1);
}

Test(misuse, an_observer_that_feeds_itself_is_cut_short)
{
    build_core();
    observe(echo, KEEL_NOTICE_ADDED | KEEL_NOTICE_SET);
    start();
    spawn_living(1);
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_LIMIT, "after 64 groups");
}

Test(misuse, running_the_stage_of_the_observers)
{
    build_core();
    observe(noticing, KEEL_NOTICE_SET);
    start();
    keel_game_run_stage(game, "keel.observers");
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "system noticing", "runs only for a change");
}
