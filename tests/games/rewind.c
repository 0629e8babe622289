/* Saving, loading and rewinding: the game goes on bit for bit, and the view follows. */
#include "kit/fixtures/program.h"
#include "watched.h"

#include "kit/canvas.h"
#include "kit/notice.h"
#include "kit/quicksave.h"
#include "kit/rewind.h"

#include <unistd.h>

static const kit_save_slot slot = {.path = "game.save"};

TestSuite(rewind, .init = enter_folder, .fini = leave_folder);

static field *open_in_battle(void)
{
    field *field = open_watched((field_desc){.seed = 3});
    play_by_itself(field, 15 * SECOND);
    cr_assert_gt(keel_state(field->game, Progress)->kills, 0);
    return field;
}

static uint64_t hash_after(field *field, int ticks)
{
    play_by_itself(field, ticks);
    return keel_game_hash(field->game);
}

Test(rewind, goes_back_five_seconds_at_most_and_plays_on_as_before)
{
    field *field = open_in_battle();
    uint64_t before = keel_game_hash(field->game);
    uint64_t after = hash_after(field, 5 * SECOND);

    for (int frame = 0; frame < 70; frame++)
        cr_assert(kit_rewind(field->game, KEEL_SECOND / 10));
    cr_assert_str_eq(kit_notice_text(field->game), "Rewinding: 0.0 s left");
    cr_assert_eq(keel_game_hash(field->game), before);
    cr_assert_eq(hash_after(field, 5 * SECOND), after);
    close_field(field);
}

Test(rewind, keeps_the_pace_of_play_in_frames_shorter_than_a_tick)
{
    field *field = open_in_battle();
    uint64_t tick = keel_game_tick(field->game);
    for (int frame = 0; frame < 251; frame++)
        cr_assert(kit_rewind(field->game, 4 * KEEL_MILLISECOND));
    cr_assert_eq(keel_game_tick(field->game), tick - SECOND);
    close_field(field);
}

Test(rewind, stops_at_the_first_tick)
{
    field *field = open_watched((field_desc){0});
    play(field, SECOND);
    cr_assert(kit_rewind(field->game, 3 * KEEL_SECOND));
    cr_assert_eq(keel_game_tick(field->game), 1);
    close_field(field);
}

static uint32_t checksum_of_frame(field *field)
{
    cr_assert(keel_game_render(field->game));
    cr_assert(kit_canvas_save_png(keel_service(field->game, kit_canvas), "frame.png"));
    FILE *file = fopen("frame.png", "rb");
    cr_assert_not_null(file);
    uint32_t checksum = 0;
    char block[TEXT_CAPACITY];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        checksum = keel_checksum(checksum, block, size);
    fclose(file);
    return checksum;
}

/* A rewind does not bring back sparks that have ended, so this stops before the first strike. */
static void play_until_a_sword_flies(field *field)
{
    add_dummy(field, 8, 0);
    while (count_of(field, Hunting) == 0 && keel_game_tick(field->game) < 2 * (uint64_t)SECOND)
        play(field, 1);
    play(field, 5);
    cr_assert_gt(count_of(field, Hunting), 0);
}

static void play_and_draw(field *field, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        play(field, 1);
        cr_assert(keel_game_render(field->game));
    }
}

Test(rewind, shows_the_trails_as_they_were_and_takes_back_later_sparks)
{
    Tuning tuning = waveless_tuning();
    field *field = open_watched((field_desc){.tuning = &tuning});
    play_until_a_sword_flies(field);
    uint32_t frame = checksum_of_frame(field);
    play_and_draw(field, 2 * SECOND);
    cr_assert_neq(checksum_of_frame(field), frame);

    cr_assert(kit_rewind(field->game, 2 * KEEL_SECOND + KEEL_MILLISECOND));
    kit_notify(field->game, 0, "%s", "");
    cr_assert_eq(checksum_of_frame(field), frame);
    close_field(field);
}

Test(rewind, leaves_no_spark_number_shake_or_headline_behind)
{
    Tuning tuning = waveless_tuning();
    field *field = open_watched((field_desc){.tuning = &tuning});
    play_and_draw(field, 10);
    uint32_t frame = checksum_of_frame(field);

    play_and_draw(field, 1);
    cr_assert(keel_emit(field->game, Surge, 1));
    cr_assert(keel_emit(field->game, StanceRefused, STANCE_FOCUS));
    cr_assert(keel_emit(field->game, Wound, .damage = 9, .cause = CAUSE_ENEMY));
    play_and_draw(field, 5);

    cr_assert(kit_rewind(field->game, KEEL_SECOND / 10 + KEEL_MILLISECOND));
    kit_notify(field->game, 0, "%s", "");
    cr_assert_eq(checksum_of_frame(field), frame);
    close_field(field);
}

TestSuite(saves, .init = enter_folder, .fini = leave_folder);

Test(saves, go_on_bit_for_bit_in_the_same_game_and_in_a_fresh_one)
{
    field *first = open_in_battle();
    kit_quicksave(first->game, slot);
    cr_assert_str_eq(kit_notice_text(first->game), "Saved");
    uint64_t later = hash_after(first, 10 * SECOND);

    field *fresh = open_watched((field_desc){.seed = 99});
    kit_quickload(first->game, slot);
    kit_quickload(fresh->game, slot);
    cr_assert_str_eq(kit_notice_text(fresh->game), "Loaded");
    cr_assert_eq(hash_after(first, 10 * SECOND), later);
    cr_assert_eq(hash_after(fresh, 10 * SECOND), later);
    close_field(first);
    close_field(fresh);
}

Test(saves, look_the_same_whatever_was_on_the_screen_before)
{
    field *busy = open_in_battle();
    field *fresh = open_watched((field_desc){0});
    play_and_draw(busy, SECOND);
    kit_quicksave(busy->game, slot);
    kit_quickload(busy->game, slot);
    kit_quickload(fresh->game, slot);
    cr_assert_eq(checksum_of_frame(busy), checksum_of_frame(fresh));
    close_field(busy);
    close_field(fresh);
}

Test(saves, that_are_missing_or_bad_get_a_notice_and_change_nothing)
{
    field *field = open_in_battle();
    uint64_t hash = keel_game_hash(field->game);
    kit_quickload(field->game, slot);
    cr_assert_str_eq(kit_notice_text(field->game), "There is no save yet");
    assert_error(&field->errors, KEEL_ERROR_FILE, "game.save", "No such file");

    kit_quicksave(field->game, slot);
    cr_assert_eq(truncate(slot.path, size_of_file(slot.path) / 2), 0);
    kit_quickload(field->game, slot);
    cr_assert_str_eq(kit_notice_text(field->game), "The save could not be loaded");
    assert_error(&field->errors, KEEL_ERROR_FORMAT, "game.save", "cut");

    kit_quicksave(field->game, (kit_save_slot){.path = "missing/game.save"});
    cr_assert_str_eq(kit_notice_text(field->game), "The game could not be saved");
    assert_error(&field->errors, KEEL_ERROR_FILE, "missing/game.save");
    cr_assert_eq(keel_game_hash(field->game), hash);
    close_field(field);
}

#ifdef __linux__
Test(saves, are_kept_among_the_users_data)
{
    field *field = open_watched((field_desc){0});
    kit_quicksave(field->game, (kit_save_slot){.game_name = "flying-sword"});
    cr_assert_gt(size_of_file("keel/flying-sword/quicksave.save"), 0);
    close_field(field);
}
#endif
