/* Resources, states and inputs. */
#include "fixture.h"

typedef struct Level {
    const char *title;
} Level;
KEEL_RESOURCE(Level);

KEEL_STRUCT(OtherScore, named("Score"), (float, points));

GAME_TEST(data, a_resource_is_copied_or_borrowed)
{
    Config config = {7};
    Level level = {"caves"};
    cr_assert(keel_builder_add_resource(builder, KEEL_TYPE(Config), &config));
    cr_assert(keel_borrow_resource(builder, Level, &level));
    config.speed = 8;
    cr_assert_eq(keel_resource(finish(), Config)->speed, 7);
    cr_assert_eq(keel_resource(test.game, Level), &level);
}

GAME_TEST(data, a_literal_is_whole_and_no_literal_is_the_default)
{
    keel_add_resource(builder, Config);
    keel_add_state(builder, Score, .points = 5);
    keel_add_input(builder, Health);
    cr_assert_eq(keel_resource(finish(), Config)->speed, 3);
    cr_assert(keel_state(test.game, Score)->points == 5 && keel_state(test.game, Score)->lives == 0);
    cr_assert_eq(keel_state(test.game, Health)->most, 100);
}

GAME_TEST(data, the_game_destroys_what_it_owns_but_not_what_it_borrows)
{
    keel_add_state(builder, Owned);
    cr_assert_eq(*keel_state(finish(), Owned)->number, 0);

    builder = builder_on(1);
    Owned lent = owned(4);
    keel_borrow_resource(builder, Owned, &lent);
    keel_game_destroy(finish());
    test.game = NULL;
    cr_assert_eq(*lent.number, 4);
    disown(lent);
}

GAME_TEST(data, asking_for_what_is_absent_is_no_error_but_a_namesake_is)
{
    keel_add_resource(builder, Config);
    keel_add_state(builder, Score);
    cr_assert_null(keel_state(finish(), Config));
    cr_assert_null(keel_resource(test.game, Score));
    cr_assert_null(keel_state(test.game, Pad));
    assert_refused(keel_state(test.game, OtherScore), TYPE, "Score is declared in two ways");
}

GAME_TEST(data, what_cannot_be_added_is_refused)
{
    keel_add_state(builder, Score);
    assert_fails(keel_add_resource(builder, Score), DUPLICATE, "Score as a resource", "already a state");
    assert_fails(keel_add_state(builder, OtherScore), TYPE, "Score is declared in two ways");
    assert_fails(keel_builder_add_state(builder, KEEL_TYPE(Frozen), NULL), TYPE, "Frozen", "no data");
    assert_fails(keel_add_input(builder, Owned), TYPE, "Owned", "no hooks");
    assert_fails(keel_builder_borrow_resource(builder, KEEL_TYPE(Config), NULL), ARGUMENT, "Config", "NULL");
    test.copies_fail = true;
    assert_fails(keel_add_state(builder, Owned), CALLBACK, "copy hook of Owned");
    cr_assert_null(try_finish());
}

KEEL_SYSTEM(steer, (read, Pad, pad), (write, Score, score))
{
    score->points += pad->stick;
}

GAME_TEST(data, each_tick_latches_the_input_that_was_set_last)
{
    keel_add_input(builder, Pad, 1);
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE_FIRST, steer);
    const Pad *pad = keel_state(start(), Pad);
    tick(1);
    cr_assert(keel_set_input(test.game, Pad, 500));
    cr_assert(keel_set_input_from(test.game, Pad, &(Pad){10}));
    cr_assert_eq(pad->stick, 1);
    tick(2);
    cr_assert_eq(pad->stick, 10);
    cr_assert_eq(keel_state(test.game, Score)->points, 21);
}

GAME_TEST(data, only_an_input_can_be_set_and_only_a_state_edited)
{
    keel_add_resource(builder, Config);
    keel_add_input(builder, Pad);
    keel_add_state(builder, Score);
    keel_game *game = start();
    assert_refused(keel_set_input(game, Score, 1), ACCESS, "set Score", "a state, not an input");
    assert_refused(keel_set_input(game, Health, 1), NOT_FOUND, "set Health", "not added");
    assert_refused(keel_edit_state(game, Pad), ACCESS, "edit Pad", "an input, not a state");
    assert_refused(keel_edit_state(game, Config), ACCESS, "edit Config", "a resource");
    assert_refused(keel_edit_state(game, Health), NOT_FOUND, "edit Health");
    cr_assert_eq(keel_edit_state(game, Score), keel_state(game, Score));
}

KEEL_SYSTEM(meddle, (call, call))
{
    assert_fails(keel_edit_state(keel_call_game(call), Score), LOCKED, "system meddle", "edit a state",
                 "exclusive");
    assert_fails(keel_set_input(keel_call_game(call), Pad, 1), LOCKED, "input during a tick");
}

KEEL_SYSTEM(rule, (game, game))
{
    keel_edit_state(game, Score)->points++;
    assert_fails(keel_set_input(game, Pad, 1), LOCKED, "input during a tick");
}

GAME_TEST(data, in_a_tick_an_exclusive_system_edits_states_and_none_sets_inputs)
{
    keel_add_input(builder, Pad);
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, meddle);
    keel_add_system(builder, KEEL_UPDATE, rule);
    start();
    tick(2);
    cr_assert_eq(keel_state(test.game, Score)->points, 2);
    cr_assert_eq(keel_state(test.game, Pad)->stick, 0);
}

GAME_TEST(data, is_listed_in_the_order_added)
{
    keel_add_input(builder, Pad, 9);
    keel_add_resource(builder, Config, 8);
    keel_add_state(builder, Score, 7);
    finish();
    keel_data_info info;
    for (size_t index = 0; keel_game_data_at(test.game, index, &info); index++)
        note("%s:%d:%d", info.type->name, (int)info.role, (int)*(const int32_t *)info.value);
    assert_notes("Pad:2:9 Config:0:8 Score:1:7");
}

typedef struct Map {
    int32_t width;
} Map;
KEEL_RESOURCE(Map, named("editor.Map"));

GAME_TEST(data, a_first_value_can_come_from_a_pointer_and_a_resource_can_have_another_name)
{
    const Score score = {5, 6};
    keel_add_resource_from(builder, Map, &(Map){4});
    keel_add_state_from(builder, Score, &score);
    keel_add_input_from(builder, Pad, &(Pad){7});
    cr_assert_eq(keel_resource(start(), Map)->width, 4);
    cr_assert(keel_game_find_type(test.game, "editor.Map") && !keel_game_find_type(test.game, "Map"));
    cr_assert(keel_edit_state(test.game, Score)->lives == 6 && keel_state(test.game, Pad)->stick == 7);
    cr_assert(keel_set_input(test.game, Pad, 8));
}
