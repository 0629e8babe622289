/* When modes change, and what runs in them. */
#include "screens.h"

static void set_up(void)
{
    build_screens(1);
    note_changes(KEEL_TYPE(Screen));
    note_changes(KEEL_TYPE(Play));
}

TestSuite(change, .init = set_up, .fini = tear_down);

#define assert_tick(expected)   \
    do {                        \
        run_ticks(1);           \
        assert_trace(expected); \
    } while (0)

static void begin_playing(void)
{
    start();
    ask(Screen, PLAYING);
    assert_tick("+TITLE -TITLE +PLAYING +RUNNING");
}

Test(change, the_first_mode_is_entered_once_after_startup_and_before_timers)
{
    add_speaker(KEEL_TIMERS, "timers", NULL);
    add_speaker(KEEL_STARTUP, "startup", NULL);
    start();
    assert_trace("startup");
    cr_assert_eq(keel_mode_of(game, Screen)->current, KEEL_NO_MODE);
    assert_tick("+TITLE timers");
    assert_tick("timers");
    cr_assert(keel_game_stop(game));
    assert_trace("");
}

Test(change, a_request_waits_for_the_next_tick)
{
    keel_add_system(builder, KEEL_UPDATE_FIRST, wish, .data = KEEL_VALUE(Wish, DEFEAT));
    add_speaker(KEEL_UPDATE, "title", KEEL_IN_MODE(Screen, TITLE));
    start();
    assert_tick("+TITLE title");
    assert_tick("-TITLE +DEFEAT");
    assert_tick("");
}

Test(change, asking_for_the_current_mode_runs_nothing_unless_it_is_a_restart)
{
    begin();
    ask(Screen, TITLE);
    assert_tick("");
    cr_assert(keel_restart_mode(keel_game_modes(game), Screen, TITLE));
    assert_tick("-TITLE +TITLE");
    cr_assert(keel_restart_mode(keel_game_modes(game), Screen, DEFEAT));
    assert_tick("-TITLE +DEFEAT");
    assert_tick("");
}

Test(change, a_request_from_an_enter_or_exit_system_is_followed_in_the_same_tick)
{
    keel_add_system(builder, KEEL_ON_ENTER(Screen, PLAYING), wish, .data = KEEL_VALUE(Wish, DEFEAT));
    keel_add_system(builder, KEEL_ON_EXIT(Screen, DEFEAT), wish, .name = "again",
                    .data = KEEL_VALUE(Wish, TITLE, true));
    begin();
    ask(Screen, PLAYING);
    assert_tick("-TITLE +PLAYING +RUNNING -RUNNING -PLAYING +DEFEAT");
    ask(Screen, TITLE);
    assert_tick("-DEFEAT +TITLE -TITLE +TITLE");
}

Test(change, an_endless_chain_is_reported_and_goes_on_in_the_next_tick)
{
    keel_add_system(builder, KEEL_ON_ENTER(Screen, TITLE), wish, .data = KEEL_VALUE(Wish, TITLE, true));
    start();
    for (int tick = 0; tick < 2; tick++) {
        run_ticks(1);
        assert_error(&errors, KEEL_ERROR_LIMIT, "modes of Screen after 16 rounds");
        int entries = 0;
        for (const char *letter = take_trace(); *letter; letter++)
            entries += *letter == '+';
        cr_assert_eq(entries, KEEL_MAX_MODE_ROUNDS);
    }
}

Test(change, the_last_request_in_serial_order_wins)
{
    keel_add_system(builder, KEEL_UPDATE, wish, .data = KEEL_VALUE(Wish, DEFEAT), .after = "early");
    keel_add_system(builder, KEEL_UPDATE, wish, .name = "early", .data = KEEL_VALUE(Wish, PLAYING));
    begin();
    assert_tick("-TITLE +DEFEAT");
    ask(Screen, TITLE);
    ask(Screen, DEFEAT);
    assert_tick("");
}

KEEL_SYSTEM(spawn_hero, (commands, commands))
{
    keel_cmd_spawn(commands, KEEL_VALUE(Health, 1), KEEL_ENDS_WITH(Screen, PLAYING));
}

KEEL_SYSTEM(count, (query, Living, living), (call, call))
{
    note("%s:%zu", keel_call_name(call), keel_query_count(living));
}

Test(change, exit_systems_see_a_modes_entities_and_the_next_enter_systems_do_not)
{
    keel_add_system(builder, KEEL_ON_ENTER(Screen, PLAYING), spawn_hero);
    keel_add_system(builder, KEEL_UPDATE_POST, spawn_hero, .name = "late", .after = KEEL_FLUSH,
                    .sets = KEEL_IN_MODE(Screen, PLAYING));
    keel_add_system(builder, KEEL_ON_EXIT(Screen, PLAYING), spawn_hero, .name = "last");
    keel_add_system(builder, KEEL_ON_EXIT(Screen, PLAYING), count, .name = "exit");
    keel_add_system(builder, KEEL_ON_ENTER(Screen, DEFEAT), count, .name = "enter");
    keel_add_system(builder, KEEL_UPDATE_FIRST, count);
    begin();
    ask(Screen, PLAYING);
    assert_tick("-TITLE +PLAYING +RUNNING count:1");
    ask(Screen, DEFEAT);
    assert_tick("-RUNNING -PLAYING exit:2 +DEFEAT enter:0 count:0");
}

Test(change, only_the_entities_of_the_mode_that_is_left_end)
{
    begin_playing();
    keel_world *world = keel_game_world(game);
    keel_entity hero = keel_spawn(world, KEEL_ENDS_WITH(Screen, PLAYING));
    keel_entity menu = keel_spawn(world, KEEL_ENDS_WITH(Play, PAUSED));
    keel_entity grave = keel_spawn(world, KEEL_ENDS_WITH(Screen, DEFEAT));
    keel_entity model = keel_spawn(world, KEEL_ENDS_WITH(Screen, PLAYING), KEEL_DEFAULT(keel_hidden));
    keel_entity freed = keel_spawn(world, KEEL_ENDS_WITH(Screen, PLAYING));
    cr_assert(keel_remove(world, freed, KEEL_ENDS_WITH_TYPE(Screen)));

    ask(Play, PAUSED);
    assert_tick("-RUNNING +PAUSED");
    cr_assert(keel_alive(world, hero) && keel_alive(world, menu));
    cr_assert(keel_restart_mode(keel_game_modes(game), Screen, PLAYING));
    assert_tick("-PAUSED -PLAYING +PLAYING +RUNNING");
    cr_assert(!keel_alive(world, hero) && !keel_alive(world, menu));
    cr_assert(keel_alive(world, grave) && keel_alive(world, model) && keel_alive(world, freed));
}

Test(change, a_request_for_an_inner_enum_needs_its_outer_mode)
{
    begin();
    ask(Play, PAUSED);
    assert_tick("");
    ask(Screen, PLAYING);
    assert_tick("-TITLE +PLAYING +RUNNING");

    ask(Play, CHOOSING);
    cr_assert(keel_restart_mode(keel_game_modes(game), Screen, PLAYING));
    assert_tick("-RUNNING -PLAYING +PLAYING +RUNNING");
    ask(Screen, TITLE);
    assert_tick("-RUNNING -PLAYING +TITLE");
    cr_assert_eq(keel_mode_of(game, Play)->current, KEEL_NO_MODE);

    ask(Play, CHOOSING);
    ask(Screen, PLAYING);
    assert_tick("-TITLE +PLAYING +RUNNING -RUNNING +CHOOSING");
}

Test(change, enums_nest_to_any_depth_and_end_from_the_inside)
{
    keel_add_mode(builder, Weather, RAIN, .within = KEEL_NOT_IN_MODE(Play, PAUSED));
    note_changes(KEEL_TYPE(Weather));
    begin();
    ask(Screen, PLAYING);
    assert_tick("-TITLE +PLAYING +RUNNING +RAIN");
    ask(Screen, DEFEAT);
    assert_tick("-RAIN -RUNNING -PLAYING +DEFEAT");
}

Test(change, independent_enums_change_in_the_order_added)
{
    keel_add_mode(builder, Weather, CLEAR);
    note_changes(KEEL_TYPE(Weather));
    begin();
    ask(Weather, RAIN);
    ask(Screen, DEFEAT);
    assert_tick("-TITLE +DEFEAT -CLEAR +RAIN");
}

KEEL_CONDITION(on_odd_ticks, (time, time), (mode, Screen, screen))
{
    return time->tick % 2 && screen->current == PLAYING;
}

Test(change, sets_of_modes_combine_with_each_other_and_with_conditions)
{
    add_speaker(KEEL_UPDATE, "any", KEEL_IN_MODE(Screen, TITLE, DEFEAT));
    add_speaker(KEEL_UPDATE, "unpaused", "other, " KEEL_NOT_IN_MODE(Play, PAUSED, CHOOSING) ", more");
    add_speaker(KEEL_UPDATE, "both", KEEL_NOT_IN_MODE(Screen, TITLE) ", " KEEL_NOT_IN_MODE(Play, RUNNING));
    keel_add_system(builder, KEEL_UPDATE, say, .name = "odd", .sets = KEEL_IN_MODE(Play, PAUSED),
                    .when = KEEL_FUNCTION(on_odd_ticks));
    start();
    assert_tick("+TITLE any unpaused");
    ask(Screen, PLAYING);
    assert_tick("-TITLE +PLAYING +RUNNING unpaused");
    ask(Play, PAUSED);
    assert_tick("-RUNNING +PAUSED both odd");
    assert_tick("both");
    ask(Screen, DEFEAT);
    assert_tick("-PAUSED -PLAYING +DEFEAT any unpaused both");
}

KEEL_SYSTEM(show, (mode, Screen, screen))
{
    note("%d<%d", screen->previous == KEEL_NO_MODE ? 9 : screen->previous, screen->current);
    if (screen->next != KEEL_NO_MODE)
        note(">%d", screen->next);
}

Test(change, systems_and_render_can_tell_where_the_game_came_from_and_is_going)
{
    keel_add_system(builder, KEEL_ON_EXIT(Screen, TITLE), show, .name = "exit");
    keel_add_system(builder, KEEL_ON_ENTER(Screen, DEFEAT), show, .name = "enter");
    keel_add_system(builder, KEEL_RENDER, show, .sets = KEEL_IN_MODE(Screen, DEFEAT));
    begin();
    ask(Screen, DEFEAT);
    cr_assert(keel_game_render(game));
    assert_tick("-TITLE 9<0 >-5 +DEFEAT 0<-5");
    cr_assert(keel_game_render(game));
    assert_trace("0<-5");
}

typedef struct Menu {
    const keel_mode *screen;
    keel_modes *modes;
} Menu;
KEEL_SERVICE(Menu);

KEEL_SERVICE_INIT(menu_init, Menu, menu, (mode, Screen, screen), (modes, modes))
{
    *menu = (Menu){screen, modes};
    return true;
}

KEEL_SYSTEM(choose, (service, Menu, menu))
{
    if (menu->screen->current == TITLE)
        keel_request_mode(menu->modes, Screen, DEFEAT);
}

Test(change, a_service_can_read_and_request_modes)
{
    keel_add_service(builder, Menu, .size = sizeof(Menu), .init = KEEL_FUNCTION(menu_init));
    keel_add_system(builder, KEEL_UPDATE, choose);
    begin();
    assert_tick("-TITLE +DEFEAT");
}

Test(change, tools_can_list_the_enums)
{
    start();
    cr_assert_str_eq(keel_game_mode_type_at(game, 0)->name, "Screen");
    cr_assert_str_eq(keel_game_mode_type_at(game, 1)->name, "Play");
    cr_assert_null(keel_game_mode_type_at(game, 2));
}
