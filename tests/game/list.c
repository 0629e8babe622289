/* Detached lists of commands. */
#include "fixture.h"

KEEL_QUERY(Targets, (read, Target, target));

typedef keel_commands *Script;
KEEL_SERVICE(Script);

/* Spawns a leader that owns memory, and a follower that points to it. */
static keel_commands *create_pair_list(void)
{
    keel_commands *list = keel_commands_create(test.game);
    Owned value = owned(5);
    keel_entity leader = keel_cmd_spawn(list, KEEL_VALUE_FROM(Owned, &value));
    keel_entity follower = keel_cmd_spawn(list);
    cr_assert(keel_cmd_set_field(list, follower, Target, entity, leader));
    cr_assert_not(keel_alive(test.world, leader) || keel_entity_reserved(test.world, leader));
    return list;
}

static keel_commands *start_with_pair_list(void)
{
    keel_add_module(test.builder, keel_commands_module);
    start();
    return create_pair_list();
}

static void assert_pairs(size_t count)
{
    keel_query *query = keel_query_create(test.world, KEEL_TYPE(Targets));
    cr_assert_eq(keel_query_count(query), count);
    keel_entity previous = KEEL_NULL_ENTITY;
    KEEL_BATCHES(Targets, batch, query) {
        KEEL_ROWS(row, batch) {
            Owned value = {0};
            cr_assert(keel_get(test.world, batch.target.entity[row], Owned, &value) && *value.number == 5);
            cr_assert_gt(batch.target.entity[row], previous);
            previous = batch.target.entity[row];
        }
    }
}

GAME_TEST(list, each_submission_makes_new_entities_and_copies_of_the_values)
{
    keel_commands *list = start_with_pair_list();
    tick(1);
    assert_pairs(0);
    for (int round = 0; round < 3; round++)
        cr_assert(keel_commands_submit(keel_game_commands(test.game), list));
    keel_commands_destroy(list);
    tick(1);
    assert_pairs(3);
    cr_assert_eq(test.owned, 3);
}

KEEL_SYSTEM(submit_by_batch, (batch, Healths, batch), (commands, commands), (call, call))
{
    cr_assert(keel_commands_submit(commands, *(keel_commands **)keel_call_context(call)));
}

GAME_TEST(list, can_be_submitted_to_another_and_by_parallel_batches)
{
    keel_commands *twice = NULL;
    keel_add_system(builder_on(4), KEEL_UPDATE, submit_by_batch, .context = &twice);
    keel_commands *list = start_with_pair_list();
    twice = create_pair_list();
    cr_assert(keel_commands_submit(twice, list));
    spawn_batches(50, NULL);
    tick(1);
    assert_pairs(100);
    keel_commands_destroy(list);
    cr_assert(keel_commands_destroy(twice));
}

GAME_TEST(list, clearing_destroys_its_values_and_starts_again)
{
    keel_commands *list = start_with_pair_list();
    cr_assert(keel_commands_clear(list));
    cr_assert_eq(test.owned, 0);
    uint64_t hash = keel_game_hash(test.game);
    cr_assert(keel_commands_submit(keel_game_commands(test.game), list));
    cr_assert_eq(keel_game_hash(test.game), hash);
    keel_commands_destroy(list);
}

static keel_entity swap_or_forget(keel_entity entity, void *context)
{
    const keel_entity *pair = context;
    return entity == pair[0] ? pair[1] : KEEL_NULL_ENTITY;
}

GAME_TEST(list, remapping_replaces_the_worlds_entities_and_spares_its_own_spawns)
{
    keel_commands *list = start_with_pair_list();
    keel_entity pair[] = {keel_spawn(test.world), keel_spawn(test.world)};
    keel_cmd_add(list, pair[0], Frozen);
    cr_assert_eq(keel_commands_peek(list, pair[0], KEEL_TYPE(Frozen), NULL), KEEL_RECORDED_PRESENT);
    cr_assert(keel_commands_remap(list, swap_or_forget, pair));
    cr_assert_eq(keel_commands_peek(list, pair[1], KEEL_TYPE(Frozen), NULL), KEEL_RECORDED_PRESENT);
    keel_commands_submit(keel_game_commands(test.game), list);
    flush();
    assert_entity(pair[0], "");
    assert_entity(pair[1], "Frozen");
    assert_pairs(1);
    keel_commands_destroy(list);
}

GAME_TEST(list, another_game_refuses_it)
{
    keel_commands *list = start_with_pair_list();
    keel_game *own = test.game;
    test.game = NULL;
    keel_builder *other = keel_builder_create(&(keel_game_desc){.on_error = error_log_handler(&test.errors)});
    keel_add_module(other, keel_commands_module);
    test.game = keel_builder_finish(other);
    assert_refused(keel_commands_submit(keel_game_commands(test.game), list), ARGUMENT, "of another game");
    cr_assert(keel_commands_destroy(list) && keel_game_destroy(own));
}

GAME_TEST(list, misuse_is_refused)
{
    keel_commands *list = start_with_pair_list();
    keel_commands *hosts = keel_game_commands(test.game);
    assert_refused(keel_commands_submit(list, list), ARGUMENT, "to itself");
    assert_refused(keel_commands_submit(list, hosts), ARGUMENT, "cannot submit", "keel_commands_create");
    assert_refused(keel_commands_submit(hosts, NULL), ARGUMENT, "cannot submit", "NULL");
    cr_assert_not(keel_commands_clear(hosts));
    assert_reported(ARGUMENT, "cannot clear");
    cr_assert_not(keel_commands_destroy(hosts));
    assert_reported(ARGUMENT, "cannot destroy");
    cr_assert_not(keel_commands_remap(list, NULL, NULL));
    assert_reported(ARGUMENT, "cannot remap", "NULL");
    test.copies_fail = true;
    assert_refused(keel_commands_submit(hosts, list), CALLBACK, "copy hook of Owned");
    keel_commands_destroy(list);
}

static void write_script(const void *service, keel_section *section)
{
    keel_commands_write(*(const Script *)service, section);
}

static bool read_script(void *service, keel_section *section)
{
    return keel_commands_read(*(Script *)service, section);
}

KEEL_SERVICE_INIT(script_init, Script, script, (game, game))
{
    *script = keel_commands_create(game);
    return *script;
}

static void dispose_script(void *service)
{
    keel_commands_destroy(*(Script *)service);
}

GAME_TEST(list, a_store_can_keep_one)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_service(builder, Script, .size = sizeof(Script), .init = KEEL_FUNCTION(script_init),
                     .dispose = dispose_script, .store = {write_script, read_script, NULL});
    keel_commands *pair = start_with_pair_list();
    Script *script = keel_service(test.game, Script);
    keel_commands *list = *script;
    keel_commands_submit(list, pair);
    keel_commands_destroy(pair);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(test.game, snapshot));
    keel_cmd_spawn(list, KEEL_DEFAULT(Target));
    cr_assert_neq(keel_game_hash(test.game), keel_snapshot_hash(snapshot));

    cr_assert(keel_game_restore(test.game, snapshot));
    cr_assert_eq(keel_game_hash(test.game), keel_snapshot_hash(snapshot));
    keel_commands_submit(keel_game_commands(test.game), list);
    flush();
    assert_pairs(1);

    *script = NULL;
    assert_fails(keel_game_capture(test.game, snapshot), ARGUMENT, "Script", "list of commands is NULL");
    *script = list;
    keel_snapshot_destroy(snapshot);
}
