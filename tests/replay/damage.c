/* Files that are cut, corrupt, foreign or too new. */
#include "fixture.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(damage, .init = make_scratch_file, .fini = remove_scratch_file);

enum {
    PREAMBLE_SIZE = 12,
    BLOCK_HEAD_SIZE = 16,
    CHECKSUM_SIZE = 4
};

static size_t payload_size(const unsigned char *head)
{
    return head[4] | (size_t)head[5] << 8 | (size_t)head[6] << 16;
}

static size_t block_size(const unsigned char *head)
{
    return BLOCK_HEAD_SIZE + payload_size(head) + CHECKSUM_SIZE;
}

static uint64_t whole_ticks(const unsigned char *bytes, size_t size)
{
    uint64_t ticks = 0;
    for (size_t at = PREAMBLE_SIZE; at < size && at + block_size(bytes + at) <= size;
         at += block_size(bytes + at))
        ticks += memcmp(bytes + at, "TICK", 4) == 0;
    return ticks;
}

Test(damage, a_killed_game_leaves_every_finished_tick)
{
    keel_game *game = start_game((game_options){.seed = 5});
    pid_t child = fork();
    if (child == 0) {
        keel_recording_start(game, path, NULL);
        for (uint64_t tick = 1; tick <= 17; tick++) {
            Pad pad = scripted(tick, 0);
            keel_set_input_from(game, Pad, &pad);
            keel_game_update(game);
        }
        raise(SIGKILL);
    }
    cr_assert_eq(waitpid(child, NULL, 0), child);

    keel_replay *replay = open_replay();
    cr_assert(replay && !keel_replay_describe(replay).complete);
    keel_replay_destroy(replay);
    play(game, 17, 0);
    assert_plays_to(17, keel_game_hash(game));
    keel_game_destroy(game);
}

Test(damage, a_file_cut_anywhere_opens_to_its_last_whole_tick_or_is_refused)
{
    size_t size = 0;
    record(5, (keel_recording_desc){.keyframe_interval = 3});
    unsigned char *bytes = read_scratch(&size);
    for (size_t cut = 0; cut < size; cut++) {
        write_scratch(bytes, cut);
        keel_replay *replay = open_replay();
        keel_replay_info info = keel_replay_describe(replay);
        if (whole_ticks(bytes, cut) == 0)
            assert_error(&errors, KEEL_ERROR_FORMAT, path, "no whole tick");
        if (!replay != !whole_ticks(bytes, cut) || info.last_tick != whole_ticks(bytes, cut) || info.complete)
            cr_assert_fail("wrong when cut at %zu", cut);
        keel_replay_destroy(replay);
    }
    assert_no_error(&errors);
    free(bytes);
}

Test(damage, a_tail_of_zeros_counts_as_a_cut)
{
    size_t size = 0;
    record(5, (keel_recording_desc){0});
    unsigned char *bytes = read_scratch(&size);
    memset(bytes + size - 46, 0, 116);
    write_scratch(bytes, size + 70);
    keel_replay *replay = open_replay();
    cr_assert(keel_replay_describe(replay).last_tick == 4 && !keel_replay_describe(replay).complete);
    keel_replay_destroy(replay);
    free(bytes);
}

Test(damage, any_changed_byte_is_refused)
{
    size_t size = 0;
    record(3, (keel_recording_desc){0});
    unsigned char *bytes = read_scratch(&size);
    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 0x41;
        write_scratch(bytes, size);
        bytes[at] ^= 0x41;
        if (open_replay())
            cr_assert_fail("opened with byte %zu changed", at);
        assert_error(&errors, KEEL_ERROR_FORMAT, path,
                     at < 8               ? "not a Keel replay"
                     : at < PREAMBLE_SIZE ? "newer"
                                          : "corrupt");
    }
    free(bytes);
}

static void mend_checksum(unsigned char *head)
{
    uint32_t sum = keel_checksum(0, head + BLOCK_HEAD_SIZE, payload_size(head));
    for (size_t at = 0; at < CHECKSUM_SIZE; at++)
        head[BLOCK_HEAD_SIZE + payload_size(head) + at] = (unsigned char)(sum >> (8 * at));
}

Test(damage, a_change_behind_a_good_checksum_is_refused_or_plays_or_differs)
{
    size_t size = 0;
    size_t outcomes[KEEL_PLAYBACK_FAILED + 1] = {0};
    record(2, (keel_recording_desc){0});
    unsigned char *bytes = read_scratch(&size);
    keel_game *game = start_game((game_options){0});
    for (unsigned char *head = bytes + PREAMBLE_SIZE; head < bytes + size; head += block_size(head)) {
        for (size_t at = 0; at < payload_size(head) && at < 120; at++) {
            head[BLOCK_HEAD_SIZE + at] ^= 0x81;
            mend_checksum(head);
            write_scratch(bytes, size);
            head[BLOCK_HEAD_SIZE + at] ^= 0x81;
            mend_checksum(head);

            keel_replay *replay = open_replay();
            if (replay)
                play_back(replay, game);
            outcomes[keel_replay_playback(replay)]++;
            cr_assert_eq(errors.count == 0, keel_replay_playback(replay) == KEEL_PLAYBACK_ENDED);
            error_log_clear(&errors);
            keel_replay_destroy(replay);
        }
    }
    cr_assert(!outcomes[KEEL_PLAYBACK_RUNNING] && outcomes[KEEL_PLAYBACK_DIFFERS] &&
              outcomes[KEEL_PLAYBACK_FAILED]);
    keel_game_destroy(game);
    free(bytes);
}

/* With a hash that agrees, it would send playback round and round. */
Test(damage, an_edit_that_holds_the_state_of_an_earlier_tick_ends_playback, .timeout = 60)
{
    size_t size = 0;
    record(3, (keel_recording_desc){0});
    unsigned char *bytes = read_scratch(&size);
    const unsigned char *start = bytes + PREAMBLE_SIZE + block_size(bytes + PREAMBLE_SIZE);
    const unsigned char *first_tick = start + block_size(start);
    size_t cut = (size_t)(first_tick - bytes) + block_size(first_tick);

    unsigned char *forged = malloc(size + block_size(start));
    memcpy(forged, bytes, cut);
    unsigned char *edit = memcpy(forged + cut, start, block_size(start));
    memcpy(edit + block_size(start), bytes + cut, size - cut);
    edit[BLOCK_HEAD_SIZE] = 1;                    /* its tick */
    edit[BLOCK_HEAD_SIZE + sizeof(uint64_t)] = 1; /* its flags */
    mend_checksum(edit);
    write_scratch(forged, size + block_size(start));

    keel_game *game = start_game((game_options){0});
    keel_replay *replay = open_replay();
    cr_assert(replay && !keel_replay_seek(replay, game, 3, NULL));
    assert_error(&errors, KEEL_ERROR_FORMAT, path, "its state for tick 1 is of tick 0");
    cr_assert_eq(keel_replay_playback(replay), KEEL_PLAYBACK_FAILED);
    keel_replay_destroy(replay);
    keel_game_destroy(game);
    free(forged);
    free(bytes);
}

Test(damage, other_files_are_refused_by_cause)
{
    size_t size = 0;
    record(0, (keel_recording_desc){0});
    cr_assert_null(open_replay());
    assert_error(&errors, KEEL_ERROR_FORMAT, "no whole tick");

    record(2, (keel_recording_desc){0});
    unsigned char *bytes = read_scratch(&size);
    bytes[size] = 'x';
    write_scratch(bytes, size + 1);
    cr_assert_null(open_replay());
    assert_error(&errors, KEEL_ERROR_FORMAT, "after its end");
    free(bytes);

    const keel_replay_desc desc = {.on_error = error_log_handler(&errors)};
    cr_assert_null(keel_replay_load("/no/such/file", &desc));
    assert_error(&errors, KEEL_ERROR_FILE, "/no/such/file", "No such file");
    cr_assert_null(keel_replay_load("/tmp", &desc));
    assert_error(&errors, KEEL_ERROR_FILE, "directory");
    cr_assert_null(keel_replay_load(NULL, &desc));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "NULL");
}

Test(damage, each_allocation_of_a_reader_may_fail)
{
    record(9, (keel_recording_desc){.keyframe_interval = 2});
    keel_game *game = start_game((game_options){0});
    for (size_t nth = 1, refused = 1; refused; nth++) {
        test_heap heap = {0};
        test_heap_fail_at(&heap, nth);
        keel_replay *replay = keel_replay_load(
            path, &(keel_replay_desc){test_heap_allocator(&heap), error_log_handler(&errors)});
        bool ok = replay && keel_replay_seek(replay, game, 9, NULL);
        refused = test_heap_recover(&heap);
        cr_assert(ok != refused);
        if (refused)
            assert_error(&errors, KEEL_ERROR_MEMORY, path, "out of memory");
        keel_replay_destroy(replay);
        assert_heap_empty(&heap);
    }
    keel_game_destroy(game);
}
