/* Mistakes that every module must meet in the same way, and saves from other programs. */
#include "fixture.h"

#include <keel/modules/object_pool.h>
#include <keel/modules/replay.h>
#include <keel/modules/sync_test.h>

#include <unistd.h>

TestSuite(misuse, .fini = tear_down);

static FILE *printed;

/* Whether one more line has gone to stderr, and says that something is NULL. */
static bool printed_null(void)
{
    static off_t seen;
    char text[512] = "";
    ssize_t size = pread(fileno(printed), text, sizeof text - 1, seen);
    seen += size;
    return size > 0 && strstr(text, "NULL") && strchr(text, '\n') == text + size - 1;
}

#define assert_null_refused(call) cr_expect(!(call) && printed_null(), "%s", #call)

Test(misuse, a_null_owner_is_named_on_standard_error)
{
    printed = tmpfile();
    int usual = dup(STDERR_FILENO);
    cr_assert(printed && dup2(fileno(printed), STDERR_FILENO) >= 0);

    assert_null_refused(keel_batch_list_create(NULL));
    assert_null_refused(keel_batch_list_open(NULL, NULL));
    assert_null_refused(keel_snapshot_load(NULL, "path", NULL));
    assert_null_refused(keel_snapshot_save(NULL, "path"));
    assert_null_refused(keel_game_save(NULL, "path"));
    assert_null_refused(keel_game_set_input(NULL, KEEL_TYPE(Wind), NULL));
    assert_null_refused(keel_game_set_tracer(NULL, NULL));
    assert_null_refused(keel_game_branch(NULL));
    assert_null_refused(keel_game_profile(NULL, NULL));
    assert_null_refused(keel_call_run(NULL));
    assert_null_refused(keel_game_time(NULL));
    assert_null_refused(keel_game_set_time_scale(NULL, 1));
    assert_null_refused(keel_game_single_step(NULL));
    assert_null_refused(keel_timer_start(NULL, NULL));
    assert_null_refused(keel_timer_commands(NULL, 1));
    assert_null_refused(keel_event_writer_send(NULL, KEEL_TYPE(Bell), NULL));
    assert_null_refused(keel_commands_submit(NULL, NULL));
    assert_null_refused(keel_commands_link(NULL, 1, KEEL_TYPE(Follows), 2, 0));
    assert_null_refused(keel_modes_request(NULL, KEEL_TYPE(Light), DAY, false));
    assert_null_refused(keel_game_mode(NULL, KEEL_TYPE(Light)));
    assert_null_refused(keel_game_view_assets(NULL));
    assert_null_refused(keel_asset_acquire(NULL, KEEL_TYPE(Song), "key"));
    assert_null_refused(keel_asset_release(NULL, 1));
    assert_null_refused(keel_game_object_pool(NULL, KEEL_TYPE(Song)));
    assert_null_refused(keel_object_pool_take(NULL, KEEL_TYPE(Song)));
    assert_null_refused(keel_object_pool_put(NULL, &printed));
    assert_null_refused(keel_prefab_define_child(NULL, 1, NULL, NULL, 0));
    assert_null_refused(keel_history_describe(NULL).newest);
    assert_null_refused(keel_sync_test_mismatch(NULL));
    assert_null_refused(keel_recording_start(NULL, "path", NULL));
    assert_null_refused(keel_replay_seek(NULL, NULL, 0, NULL));
    assert_null_refused(keel_replay_feed(NULL, NULL));

    cr_assert(dup2(usual, STDERR_FILENO) >= 0 && close(usual) == 0 && fclose(printed) == 0);
}

enum {
    TRESPASSES = 8
};

static void trespass(const char *system, void *granted)
{
    if (strcmp(system, "listen") == 0)
        *(bool *)granted = keel_game_assets(game) || keel_game_modes(game) || keel_game_timers(game) ||
                           keel_game_predict_events(game) || keel_game_confirm_events(game, 1) ||
                           keel_game_unsubscribe(game, 1) || keel_history_snapshot(game, 0) ||
                           keel_game_random(game, "gifts");
}

Test(misuse, an_ordinary_system_that_has_kept_the_game_gets_nothing_of_the_hosts)
{
    bool granted = true;
    start_town((town_plan){.history = 2, .jostle = trespass, .context = &granted});
    cr_assert(play_town(game, 1) && !granted && errors.count == TRESPASSES);
    for (size_t index = 0; index < TRESPASSES; index++)
        cr_assert(errors.items[index].code == KEEL_ERROR_LOCKED &&
                  strstr(errors.items[index].message, "while systems are running"));
    error_log_clear(&errors);
}

/* ---- Saves from a program that had the town's names for other things ---- */

KEEL_COMPONENT(LooseParent, (keel_entity, target), named("keel.parent"));

static void ring(keel_game *in, const void *payload)
{
    (void)payload;
    keel_spawn(keel_game_world(in));
}

KEEL_SYSTEM(idle)
{
}

static keel_game *open_other_game(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_commands_module);
    keel_add_command(builder, Bell, ring);
    keel_add_system(builder, KEEL_UPDATE, idle, .disabled = true);
    keel_game *other = keel_builder_finish(builder);
    cr_assert(keel_game_start(other));
    return other;
}

static bool load_into_town(keel_game *other)
{
    keel_bytes save = {0};
    cr_assert(keel_game_save_bytes(other, &save));
    keel_game_destroy(other);
    start_town((town_plan){.population = 2});
    uint64_t before = keel_game_hash(game);
    bool loaded = keel_game_load_bytes(game, save.data, save.size, NULL);
    cr_assert_eq(keel_game_hash(game) != before, loaded);
    keel_bytes_destroy(&save);
    return loaded;
}

Test(misuse, a_saved_switch_for_a_system_that_has_gone_is_passed_over)
{
    cr_assert(load_into_town(open_other_game()) && play_town(game, 1));
}

Test(misuse, a_saved_command_cannot_change_what_a_module_keeps)
{
    keel_game *other = open_other_game();
    keel_cmd_spawn(keel_game_commands(other), KEEL_VALUE(LooseParent, 1));
    cr_assert_not(load_into_town(other));
    assert_error(&errors, KEEL_ERROR_ACCESS, "a pending command changes keel.parent");
}

/* The game would keep it for ever, and refuse its own saves for having it. */
Test(misuse, a_watch_that_the_game_lacks_cannot_come_in_with_a_world_alone)
{
    keel_world *bare = keel_world_create(NULL);
    keel_watch *watch = keel_watch_create(bare, &(keel_watch_desc){KEEL_TYPE(Age), "elders"});
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_bytes save = {0};
    cr_assert(keel_spawn(bare, KEEL_DEFAULT(Age)) && keel_watch_poll(watch, &(keel_changes){0}) &&
              keel_world_capture(bare, snapshot) && keel_world_save_bytes(bare, &save));

    start_town((town_plan){0});
    cr_assert_not(keel_world_restore(world, snapshot));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "watch \"elders\"");
    cr_assert_not(keel_world_load_bytes(world, save.data, save.size, NULL));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "watch \"elders\"");
    cr_assert(
        keel_world_load_bytes(world, save.data, save.size, &(keel_load_desc){.unknown = KEEL_UNKNOWN_DROP}));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "dropping", "watch \"elders\"");
    audit_game_copies(game);

    keel_bytes_destroy(&save);
    keel_snapshot_destroy(snapshot);
    keel_world_destroy(bare);
}

Test(misuse, a_saved_command_needs_its_handler)
{
    keel_game *other = open_other_game();
    keel_cmd_custom(keel_game_commands(other), Bell, 1);
    cr_assert_not(load_into_town(other));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "Bell has no handler");
}
