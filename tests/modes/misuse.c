/* What the mode module refuses, and what it says. */
#include "screens.h"

static void set_up(void)
{
    build_screens(1);
}

TestSuite(misuse, .init = set_up, .fini = tear_down);

#define assert_unfinished(code, ...)                           \
    do {                                                       \
        finish_fails();                                        \
        assert_error(&errors, KEEL_ERROR_##code, __VA_ARGS__); \
        set_up();                                              \
    } while (0)

static void discard_builder(void)
{
    keel_builder_destroy(builder);
}

Test(misuse, an_unknown_name_in_a_systems_sets_is_reported)
{
    add_speaker(KEEL_UPDATE, "move", KEEL_IN_MODE(Screen, TITLE, PLAYNG));
    assert_unfinished(NOT_FOUND, "system move", "PLAYNG, which is not a mode of Screen");
    add_speaker(KEEL_UPDATE, "move", KEEL_NOT_IN_MODE(Screen, PAUSED));
    assert_unfinished(NOT_FOUND, "system move", "PAUSED, which is not a mode of Screen");
    add_speaker(KEEL_UPDATE, "move", KEEL_IN_MODE(Weather, RAIN));
    assert_unfinished(NOT_FOUND, "system move", "Weather", "keel_add_mode");
    add_speaker(KEEL_ON_ENTER(Weather, RAIN), "move", NULL);
    assert_unfinished(NOT_FOUND, "system move", "no stage enter Weather.RAIN", "keel_add_mode");
    add_speaker(KEEL_ON_EXIT(Weather, RAIN), "move", NULL);
    assert_unfinished(NOT_FOUND, "system move", "no stage exit Weather.RAIN", "keel_add_mode");
    discard_builder();
}

Test(misuse, a_missing_comma_beside_a_set_of_modes_is_reported)
{
    const char *const lists[] = {
        "physics" KEEL_IN_MODE(Screen, TITLE),
        KEEL_IN_MODE(Screen, TITLE) "physics",
        KEEL_IN_MODE(Screen, PLAYING) KEEL_IN_MODE(Play, PAUSED),
        "physics" KEEL_IN_MODE(Screen, PLAYING) ", " KEEL_IN_MODE(Play, PAUSED),
    };
    for (size_t index = 0; index < sizeof lists / sizeof *lists; index++) {
        add_speaker(KEEL_UPDATE, "move", lists[index]);
        assert_unfinished(ARGUMENT, "system move", "no comma");
    }
    discard_builder();
}

Test(misuse, a_system_that_could_never_run_is_refused)
{
    const char *const lists[] = {
        KEEL_IN_MODE(Screen, TITLE) ", " KEEL_IN_MODE(Screen, PLAYING),
        KEEL_NOT_IN_MODE(Screen, TITLE, PLAYING, DEFEAT),
        KEEL_IN_MODE(Screen, TITLE) ", " KEEL_IN_MODE(Play, PAUSED),
    };
    for (size_t index = 0; index < sizeof lists / sizeof *lists; index++) {
        add_speaker(KEEL_UPDATE, "move", lists[index]);
        assert_unfinished(ARGUMENT, "system move", "could never run", "Screen", "one KEEL_IN_MODE");
    }
    discard_builder();
}

Test(misuse, within_needs_modes_of_one_earlier_enum)
{
    keel_add_mode(builder, Weather, RAIN, .within = KEEL_IN_MODE(Weather, CLEAR));
    assert_unfinished(NOT_FOUND, "`within` of Weather", "keel_add_mode first");
    keel_add_mode(builder, Weather, RAIN, .within = KEEL_IN_MODE(Screen, PAUSED));
    assert_unfinished(NOT_FOUND, "`within` of Weather", "PAUSED, which is not a mode of Screen");
    keel_add_mode(builder, Weather, RAIN, .within = "PLAYING");
    assert_unfinished(ARGUMENT, "`within` of Weather", "one KEEL_IN_MODE");
    keel_add_mode(builder, Weather, RAIN,
                  .within = KEEL_IN_MODE(Screen, TITLE) ", " KEEL_IN_MODE(Play, PAUSED));
    assert_unfinished(ARGUMENT, "`within` of Weather", "several enums");
    discard_builder();
}

KEEL_MODE(Twins, (LEFT, 1), (RIGHT, 1));
KEEL_MODE(Lowest, (BOTTOM, INT32_MIN));

Test(misuse, an_enum_that_cannot_be_modes_is_refused)
{
    cr_assert_not(keel_builder_add_mode(builder, KEEL_TYPE(Health), 0, NULL));
    assert_unfinished(TYPE, "Health", "not an enum");
    cr_assert_not(keel_builder_add_mode(builder, KEEL_TYPE(Weather), 7, NULL));
    assert_unfinished(ARGUMENT, "Weather", "the first, 7");
    cr_assert_not(keel_add_mode(builder, Twins, LEFT));
    assert_unfinished(DUPLICATE, "RIGHT has the value of LEFT");
    cr_assert_not(keel_add_mode(builder, Lowest, BOTTOM));
    assert_unfinished(DUPLICATE, "BOTTOM has the value of KEEL_NO_MODE");

    cr_assert_not(keel_add_mode(builder, Screen, DEFEAT));
    finish_fails();
    assert_error_among(&errors, KEEL_ERROR_DUPLICATE, "the modes of Screen are added twice");
    error_log_clear(&errors);
}

Test(misuse, an_enum_made_at_run_time_may_have_modes_up_to_the_limit)
{
    char names[KEEL_MAX_MODES + 1][16];
    keel_enumerator modes[KEEL_MAX_MODES + 1];
    for (int place = 0; place <= KEEL_MAX_MODES; place++) {
        snprintf(names[place], sizeof names[place], "L%d", place);
        modes[place] = (keel_enumerator){names[place], place};
    }
    keel_type level = {
        .name = "Level", .kind = KEEL_KIND_ENUM, .size = 4, .alignment = 4, .enumerators = modes};
    level.enumerator_count = KEEL_MAX_MODES + 1;
    cr_assert_not(keel_builder_add_mode(builder, &level, 0, NULL));
    assert_unfinished(LIMIT, "Level", "it has 64, and the limit is 63");

    level.enumerator_count = KEEL_MAX_MODES;
    cr_assert(keel_builder_add_mode(builder, &level, 0, NULL));
    add_speaker(KEEL_UPDATE, "last", "keel.mode, Level is L62, keel.mode");
    start();
    run_ticks(1);
    cr_assert(keel_modes_request(keel_game_modes(game), &level, 62, false));
    run_ticks(1);
    assert_trace("last");
}

KEEL_SYSTEM(forecast, (mode, Weather, weather))
{
}

Test(misuse, parameters_are_checked_in_finish)
{
    keel_add_system(builder, KEEL_UPDATE, forecast);
    assert_unfinished(NOT_FOUND, "system forecast", "Weather", "keel_add_mode");
    keel_add_system(builder, KEEL_RENDER, wish, .data = KEEL_VALUE(Wish, TITLE));
    assert_unfinished(ACCESS, "system wish", "mode requests", "RENDER");
    discard_builder();
}

Test(misuse, a_bad_request_changes_nothing)
{
    begin();
    ask(Screen, DEFEAT);
    uint64_t hash = keel_game_hash(game);
    cr_assert_not(keel_modes_request(keel_game_modes(game), KEEL_TYPE(Screen), 2, false));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "Screen", "2 is not one of them");
    cr_assert_not(keel_request_mode(keel_game_modes(game), Weather, RAIN));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "request a mode of Weather", "keel_add_mode");
    cr_assert_null(keel_mode_of(game, Weather));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "read the mode of Weather", "keel_add_mode");
    cr_assert_eq(keel_game_hash(game), hash);
}

Test(misuse, a_game_without_modes_says_so)
{
    discard_builder();
    build(keel_core_module);
    start();
    cr_assert_null(keel_game_modes(game));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_add_mode");
    cr_assert_null(keel_mode_of(game, Screen));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "Screen", "keel_add_mode");
}

KEEL_SYSTEM(smuggle, (call, call))
{
    keel_request_mode(*(keel_modes **)keel_call_context(call), Screen, DEFEAT);
}

Test(misuse, the_hosts_handle_is_refused_in_ordinary_systems_and_in_render)
{
    keel_modes *kept = NULL;
    keel_add_system(builder, KEEL_UPDATE, smuggle, .context = (void *)&kept);
    keel_add_system(builder, KEEL_RENDER, smuggle, .name = "draw", .context = (void *)&kept);
    start();
    kept = keel_game_modes(game);
    for (int tick = 0; tick < 2; tick++) {
        run_ticks(1);
        assert_error(&errors, KEEL_ERROR_LOCKED, "system smuggle", "request a mode", "parameter");
        cr_assert(keel_game_render(game));
        assert_error(&errors, KEEL_ERROR_LOCKED, "system draw", "request a mode in RENDER");
    }
    cr_assert_eq(keel_mode_of(game, Screen)->current, TITLE);
}
