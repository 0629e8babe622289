/* Adding systems: their order, sets, conditions, switches and data. */
#include "fixture.h"

#include <keel/modules/mode.h>

GAME_TEST(system, runs_in_the_order_added_unless_told_otherwise)
{
    add_plain_speaker(KEEL_UPDATE, "a");
    add_speaker(KEEL_UPDATE, "d", .after = "c, absent?");
    add_plain_speaker(KEEL_UPDATE, "c");
    add_plain_speaker(KEEL_UPDATE, "e");
    add_speaker(KEEL_UPDATE, "b", .before = "c");
    start();
    tick(1);
    assert_notes("a b c d e");
}

GAME_TEST(system, sets_are_ordered_and_switched_as_a_whole)
{
    add_speaker(KEEL_UPDATE, "move", .sets = "physics");
    add_speaker(KEEL_UPDATE, "bounce", .sets = "physics, noisy");
    add_speaker(KEEL_UPDATE, "steer", .sets = "input");
    add_speaker(KEEL_UPDATE, "cheat", .disabled = true);
    cr_assert(keel_add_set(builder, "physics", .after = "input"));
    keel_game *game = start();
    tick(1);
    assert_notes("steer move bounce");
    cr_assert(keel_game_enable(game, "physics", false) && keel_game_enable(game, "cheat", true));
    tick(1);
    assert_notes("steer cheat");
    cr_assert(keel_game_enable(game, "noisy", true));
    tick(1);
    assert_notes("steer bounce cheat");
    assert_refused(keel_game_enable(game, "nothing", true), NOT_FOUND, "nothing");
}

GAME_TEST(system, its_desc_is_copied)
{
    char stage[] = KEEL_UPDATE;
    char name[] = "late";
    char after[] = "early";
    char sets[] = "slow";
    Word word = {"late"};
    keel_add_system(builder, stage, say, .name = name, .after = after, .sets = sets,
                    .data = KEEL_VALUE_FROM(Word, &word));
    stage[0] = name[0] = after[0] = sets[0] = word.text[0] = '!';
    add_plain_speaker(KEEL_UPDATE, "early");
    start();
    tick(1);
    assert_notes("early late");
    cr_assert(keel_game_enable(test.game, "late", false) && keel_game_enable(test.game, "slow", true));
}

KEEL_SYSTEM(count, (local, Health, counter), (data, Config, step), (call, call))
{
    counter->points += step->speed;
    note("%s:%d:%s", keel_call_name(call), (int)counter->points, (const char *)keel_call_context(call));
}

GAME_TEST(system, added_twice_it_has_its_own_name_data_context_and_locals)
{
    keel_add_system(builder, KEEL_UPDATE, count, .data = KEEL_DEFAULT(Config), .context = "x");
    keel_add_system(builder, KEEL_UPDATE, count, .name = "again", .data = KEEL_VALUE(Config, 10),
                    .context = "y");
    start();
    tick(2);
    assert_notes("count:83:x again:90:y count:86:x again:100:y");
}

KEEL_SYSTEM(score_two, (write, Score, score))
{
    score->points += 2;
}

KEEL_CONDITION(every_other, (local, Pad, asked), (data, Word, word))
{
    note("%s?", word->text);
    return ++asked->stick % 2;
}

GAME_TEST(condition, is_asked_just_before_its_system_and_shares_its_data)
{
    keel_add_resource(builder, Config, 3);
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, score_two);
    add_speaker(KEEL_UPDATE, "high", .when = KEEL_FUNCTION(above));
    add_speaker(KEEL_UPDATE, "odd", .when = KEEL_FUNCTION(every_other));
    add_speaker(KEEL_UPDATE, "off", .when = KEEL_FUNCTION(every_other), .disabled = true);
    start();
    tick(3);
    assert_notes("odd? odd high odd? high odd? odd");
}

KEEL_CONDITION(pushy, (write, Score, score), (query, Healing, query), (batch, Healths, batch),
               (commands, commands), (world, world), (watch, Health, watch))
{
    return true;
}

GAME_TEST(condition, may_only_read)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_state(builder, Score);
    add_speaker(KEEL_UPDATE, "meek", .when = KEEL_FUNCTION(pushy));
    cr_assert_null(try_finish());
    assert_among(ACCESS, "system meek", "condition pushy writes state Score");
    assert_among(ACCESS, "condition pushy writes component Health");
    assert_among(ACCESS, "parameter batch", "only a system");
    assert_among(ACCESS, "parameter commands", "may only read");
    assert_among(ACCESS, "parameter world", "a condition must not");
    assert_among(ACCESS, "parameter watch", "may only read");
    assert_error_count(6);
}

static bool run_by_hand(keel_call *call, void *const *arguments)
{
    const keel_batch *batch = arguments[0];
    note("%s:%d:%d", keel_call_name(call), (int)*(const int32_t *)keel_batch_column(batch, 0),
         (int)((const Config *)arguments[1])->speed);
    return false;
}

GAME_TEST(system, can_be_described_without_macros)
{
    static const keel_parameter parameters[] = {
        {.kind = "batch", .name = "batch", .query = KEEL_TYPE(Healths)},
        {.kind = "resource", .name = "config", .type = KEEL_TYPE(Config)}};
    static const keel_function function = {"script", KEEL_FUNCTION_SYSTEM, run_by_hand, parameters, 2};
    keel_add_resource(builder, Config);
    keel_builder_add_system(builder, KEEL_UPDATE, &function, NULL);
    start();
    spawn_batches(2, NULL);
    tick(1);
    assert_notes("script:0:3 script:1:3");
}

GAME_TEST(system, a_malformed_one_is_refused)
{
    keel_parameter parameter = {.kind = "read"};
    keel_function function = {"odd", KEEL_FUNCTION_SYSTEM, run_by_hand, &parameter, 1};
    assert_fails(keel_builder_add_system(builder, KEEL_UPDATE, NULL, NULL), ARGUMENT, "needs a function");
    assert_fails(keel_builder_add_system(builder, KEEL_UPDATE, &function, NULL), ARGUMENT,
                 "parameter 1 of odd");
    function.parameter_count = KEEL_MAX_PARAMETERS + 1;
    assert_fails(keel_builder_add_system(builder, KEEL_UPDATE, &function, NULL), LIMIT, "odd has 65");
    assert_fails(keel_add_system(builder, NULL, say), ARGUMENT, "say", "stage is NULL");
    assert_fails(keel_add_system(builder, KEEL_UPDATE, above), TYPE, "above cannot be a system");
    assert_fails(keel_add_system(builder, KEEL_UPDATE, say, .when = KEEL_FUNCTION(say)), TYPE,
                 "say cannot be a condition", "KEEL_CONDITION");
}

GAME_TEST(system, a_parameter_without_its_type_is_refused)
{
    const char *kinds[] = {
        "query", "batch", "lookup",  "lookup_write",  "watch", "resource", "optional_resource",
        "read",  "write", "service", "service_write", "local", "data",     "self"};
    for (size_t index = 0; index < LENGTH(kinds); index++) {
        keel_parameter parameter = {.kind = kinds[index], .name = "bare"};
        keel_function function = {"odd", KEEL_FUNCTION_SYSTEM, run_by_hand, &parameter, 1};
        keel_builder_add_system(builder_on(1), KEEL_UPDATE, &function, NULL);
        cr_assert_null(try_finish());
        cr_assert(strstr(test.errors.items[0].message, "system odd"), "%s", kinds[index]);
        assert_error_count(1);
    }
}

KEEL_MODE(Screen, TITLE, PLAYING);

GAME_TEST(system, a_mode_that_would_not_hold_it_back_is_refused)
{
    add_speaker(KEEL_UPDATE, "a", .sets = KEEL_ON_ENTER(Screen, PLAYING));
    add_speaker(KEEL_UPDATE, "b", .sets = KEEL_IN_MODE(Screen, PLAYING));
    add_plain_speaker(KEEL_IN_MODE(Screen, PLAYING), "c");
    cr_assert_null(try_finish());
    assert_among(ARGUMENT, "system a", "stages, not sets");
    assert_among(ARGUMENT, "system b", "keel_add_mode");
    assert_among(NOT_FOUND, "system c", "KEEL_IN_MODE goes in `.sets`");
    assert_error_count(3);
}
