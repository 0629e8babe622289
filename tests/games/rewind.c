/* Saving, loading and rewinding: the game goes on bit for bit, and the view follows. */
#include "arena.h"
#include "program.h"

#include "kit/canvas.h"
#include "kit/notice.h"
#include "kit/quicksave.h"
#include "kit/rewind.h"

#include <unistd.h>

static const kit_save_slot slot = {.path = "game.save"};

TestSuite(rewind, .init = enter_folder, .fini = leave_folder);

static arena *open_in_battle(void)
{
    arena *arena = arena_open((arena_desc){.seed = 3, .with_view = true});
    arena_autoplay(arena, 15 * SECOND);
    cr_assert_gt(keel_state(arena->game, Progress)->kills, 0);
    return arena;
}

static uint64_t hash_after(arena *arena, int ticks)
{
    arena_autoplay(arena, ticks);
    return keel_game_hash(arena->game);
}

Test(rewind, goes_back_five_seconds_at_most_and_plays_on_as_before)
{
    arena *arena = open_in_battle();
    uint64_t before = keel_game_hash(arena->game);
    uint64_t after = hash_after(arena, 5 * SECOND);

    for (int frame = 0; frame < 70; frame++)
        cr_assert(kit_rewind(arena->game, KEEL_SECOND / 10));
    cr_assert_str_eq(kit_notice_text(arena->game), "Rewinding: 0.0 s left");
    cr_assert_eq(keel_game_hash(arena->game), before);
    cr_assert_eq(hash_after(arena, 5 * SECOND), after);
    arena_close(arena);
}

Test(rewind, keeps_the_pace_of_play_in_frames_shorter_than_a_tick)
{
    arena *arena = open_in_battle();
    uint64_t tick = keel_game_tick(arena->game);
    for (int frame = 0; frame < 251; frame++)
        cr_assert(kit_rewind(arena->game, 4 * KEEL_MILLISECOND));
    cr_assert_eq(keel_game_tick(arena->game), tick - SECOND);
    arena_close(arena);
}

Test(rewind, stops_at_the_first_tick)
{
    arena *arena = arena_open((arena_desc){.with_view = true});
    arena_play(arena, SECOND);
    cr_assert(kit_rewind(arena->game, 3 * KEEL_SECOND));
    cr_assert_eq(keel_game_tick(arena->game), 1);
    arena_close(arena);
}

static uint32_t checksum_of_frame(arena *arena)
{
    cr_assert(keel_game_render(arena->game));
    cr_assert(kit_canvas_save_png(keel_service(arena->game, kit_canvas), "frame.png"));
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
static void play_until_a_sword_flies(arena *arena)
{
    arena_add_dummy(arena, 8, 0);
    while (arena_list(arena, Hunting).count == 0 && keel_game_tick(arena->game) < 2 * (uint64_t)SECOND)
        arena_play(arena, 1);
    arena_play(arena, 5);
    cr_assert_gt(arena_list(arena, Hunting).count, 0);
}

static void play_and_draw(arena *arena, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        arena_play(arena, 1);
        cr_assert(keel_game_render(arena->game));
    }
}

Test(rewind, shows_the_trails_as_they_were_and_takes_back_later_sparks)
{
    Tuning tuning = calm_tuning();
    arena *arena = arena_open((arena_desc){.tuning = &tuning, .with_view = true});
    play_until_a_sword_flies(arena);
    uint32_t frame = checksum_of_frame(arena);
    play_and_draw(arena, 2 * SECOND);
    cr_assert_neq(checksum_of_frame(arena), frame);

    cr_assert(kit_rewind(arena->game, 2 * KEEL_SECOND + KEEL_MILLISECOND));
    kit_notify(arena->game, 0, "%s", "");
    cr_assert_eq(checksum_of_frame(arena), frame);
    arena_close(arena);
}

Test(rewind, leaves_no_spark_number_shake_or_headline_behind)
{
    Tuning tuning = calm_tuning();
    arena *arena = arena_open((arena_desc){.tuning = &tuning, .with_view = true});
    play_and_draw(arena, 10);
    uint32_t frame = checksum_of_frame(arena);

    play_and_draw(arena, 1);
    cr_assert(keel_emit(arena->game, Surge, 1));
    cr_assert(keel_emit(arena->game, StanceRefused, STANCE_FOCUS));
    cr_assert(keel_emit(arena->game, Wound, .damage = 9, .cause = CAUSE_ENEMY));
    play_and_draw(arena, 5);

    cr_assert(kit_rewind(arena->game, KEEL_SECOND / 10 + KEEL_MILLISECOND));
    kit_notify(arena->game, 0, "%s", "");
    cr_assert_eq(checksum_of_frame(arena), frame);
    arena_close(arena);
}

TestSuite(saves, .init = enter_folder, .fini = leave_folder);

Test(saves, go_on_bit_for_bit_in_the_same_game_and_in_a_fresh_one)
{
    arena *first = open_in_battle();
    kit_quicksave(first->game, slot);
    cr_assert_str_eq(kit_notice_text(first->game), "Saved");
    uint64_t later = hash_after(first, 10 * SECOND);

    arena *fresh = arena_open((arena_desc){.seed = 99, .with_view = true});
    kit_quickload(first->game, slot);
    kit_quickload(fresh->game, slot);
    cr_assert_str_eq(kit_notice_text(fresh->game), "Loaded");
    cr_assert_eq(hash_after(first, 10 * SECOND), later);
    cr_assert_eq(hash_after(fresh, 10 * SECOND), later);
    arena_close(first);
    arena_close(fresh);
}

Test(saves, look_the_same_whatever_was_on_the_screen_before)
{
    arena *busy = open_in_battle();
    arena *fresh = arena_open((arena_desc){.with_view = true});
    play_and_draw(busy, SECOND);
    kit_quicksave(busy->game, slot);
    kit_quickload(busy->game, slot);
    kit_quickload(fresh->game, slot);
    cr_assert_eq(checksum_of_frame(busy), checksum_of_frame(fresh));
    arena_close(busy);
    arena_close(fresh);
}

Test(saves, that_are_missing_or_bad_get_a_notice_and_change_nothing)
{
    arena *arena = open_in_battle();
    uint64_t hash = keel_game_hash(arena->game);
    kit_quickload(arena->game, slot);
    cr_assert_str_eq(kit_notice_text(arena->game), "There is no save yet");
    assert_error(&arena->errors, KEEL_ERROR_FILE, "game.save", "No such file");

    kit_quicksave(arena->game, slot);
    cr_assert_eq(truncate(slot.path, size_of_file(slot.path) / 2), 0);
    kit_quickload(arena->game, slot);
    cr_assert_str_eq(kit_notice_text(arena->game), "The save could not be loaded");
    assert_error(&arena->errors, KEEL_ERROR_FORMAT, "game.save", "cut");

    kit_quicksave(arena->game, (kit_save_slot){.path = "missing/game.save"});
    cr_assert_str_eq(kit_notice_text(arena->game), "The game could not be saved");
    assert_error(&arena->errors, KEEL_ERROR_FILE, "missing/game.save");
    cr_assert_eq(keel_game_hash(arena->game), hash);
    arena_close(arena);
}

#ifdef __linux__
Test(saves, are_kept_among_the_users_data)
{
    arena *arena = arena_open((arena_desc){.with_view = true});
    kit_quicksave(arena->game, (kit_save_slot){.game_name = "flying-sword"});
    cr_assert_gt(size_of_file("keel/flying-sword/quicksave.save"), 0);
    arena_close(arena);
}
#endif
