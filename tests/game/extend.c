/* What a module asks of the game: whose turn it is, a turn of its own, memory, and reports by name. */
#include "fixture.h"

static void note_turn(const keel_call *call)
{
    static const char *const roles[] = {"system", "condition", "init"};
    static const char *const turns[] = {"host", "exclusive", "systems", "render"};
    const keel_game *game = keel_call_game(call);
    note("%s:%s:%d", roles[keel_call_role(call)], turns[keel_game_turn(game)],
         keel_game_check_exclusive(game, "stir"));
}

KEEL_CONDITION(asking, (call, call))
{
    note_turn(call);
    return true;
}

KEEL_SYSTEM(sharing, (call, call))
{
    note_turn(call);
}

KEEL_SYSTEM(owning, (call, call), (game, game))
{
    note_turn(call);
}

typedef struct Probe Probe;
KEEL_SERVICE(Probe);

KEEL_SERVICE_INIT(probe_init, Probe, probe, (call, call))
{
    note_turn(call);
    return true;
}

GAME_TEST(extend, a_call_knows_its_role_and_whether_it_has_the_game_to_itself)
{
    keel_add_service(builder, Probe, .size = 1, .init = KEEL_FUNCTION(probe_init));
    keel_add_system(builder, KEEL_UPDATE, owning, .when = KEEL_FUNCTION(asking));
    keel_add_system(builder, KEEL_RENDER, sharing);
    cr_assert(keel_game_check_exclusive(start(), "stir"));
    tick(1);
    assert_reported(LOCKED, "system owning: cannot stir while systems are running");
    cr_assert(keel_game_render(test.game));
    assert_reported(LOCKED, "system sharing: cannot stir in RENDER");
    assert_notes("init:exclusive:1 condition:systems:0 system:exclusive:1 system:render:0");
}

static bool try_to_tick(void *result)
{
    cr_assert_eq(keel_game_turn(test.game), KEEL_TURN_EXCLUSIVE);
    assert_refused(keel_game_update(test.game), LIFECYCLE, "cannot update the game");
    cr_assert(keel_spawn(test.world, KEEL_DEFAULT(Health)));
    return *(bool *)result;
}

GAME_TEST(extend, an_exclusive_run_may_change_the_world_but_not_tick_and_gives_its_result)
{
    keel_game *game = start();
    cr_assert(keel_game_run_exclusive(game, "stir", try_to_tick, &(bool){true}));
    cr_assert_not(keel_game_run_exclusive(game, "stir", try_to_tick, &(bool){false}));
    cr_assert(keel_world_count(test.world) == 2 && keel_game_turn(game) == KEEL_TURN_HOST);
    assert_refused(keel_game_run_exclusive(game, "stir", NULL, NULL), ARGUMENT, "cannot stir", "NULL");
}

GAME_TEST(extend, the_heap_has_the_games_allocator_and_handler)
{
    const keel_heap *heap = keel_game_heap(start());
    cr_assert_eq(heap->allocator.context, &test.heap);
    keel_error_report(&heap->on_error, KEEL_ERROR_LIMIT, "from a module");
    assert_reported(LIMIT, "from a module");
}

KEEL_SYSTEM(refuse, (commands, commands))
{
    cr_assert_eq(keel_commands_game(commands), test.game);
    cr_assert_not(keel_commands_fail(commands, KEEL_ERROR_LIMIT, "%d is too many", 3));
}

GAME_TEST(extend, a_modules_recording_call_reports_under_its_systems_name)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_system(builder, KEEL_UPDATE, refuse);
    start();
    tick(1);
    assert_reported(LIMIT, "system refuse: 3 is too many");
}
