/* What modules build on: custom spawns, commands that despawns wait for, dropping, and `managed`. */
#include "fixture.h"

KEEL_COMMAND(Hatch, (keel_string, name));
KEEL_COMMAND(Visit, (keel_entity, entity));
KEEL_COMMAND(Glance, (keel_entity, entity));
KEEL_COMPONENT(Rank, (int32_t, level), managed);

static bool hatch(keel_game *game, const void *payload, keel_entity entity, const keel_edit *edits,
                  size_t count)
{
    const char *name = ((const Hatch *)payload)->name.text;
    note("%s:%zu", name, count);
    if (!*name) {
        keel_game_drop_command(game, entity, KEEL_ERROR_ARGUMENT, "it has no name");
        return false;
    }
    return keel_entity_spawn_reserved(test.world, entity, edits, count) &&
           keel_entity_set_name(test.world, entity, name);
}

static keel_entity record_hatch(keel_commands *commands, const char *name)
{
    return keel_commands_custom_spawn(commands, KEEL_TYPE(Hatch), &(Hatch){KEEL_STRING(name)});
}

static keel_commands *start_hatchery(keel_builder *builder)
{
    keel_add_command(builder, Hatch, .spawn = hatch);
    return keel_game_commands(start());
}

GAME_TEST(custom_spawn, it_gives_a_handle_and_later_commands_merge_into_it)
{
    keel_commands *commands = start_hatchery(builder);
    keel_entity chick = record_hatch(commands, "chick");
    keel_entity unborn = record_hatch(commands, "unborn");
    Owned value = owned(1);
    keel_cmd_set_from(commands, chick, Owned, &value);
    keel_cmd_set_field(commands, chick, Health, points, 5);
    keel_cmd_despawn(commands, unborn);
    cr_assert(keel_entity_reserved(test.world, chick));
    flush();
    assert_notes("chick:2");
    cr_assert(keel_has(test.world, chick, Owned) && keel_remove(test.world, chick, Owned));
    assert_entity(chick, "\"chick\" Health{points: 5, most: 100}");
    cr_assert(!keel_alive(test.world, unborn) && !keel_entity_reserved(test.world, unborn));
}

GAME_TEST(custom_spawn, if_it_refuses_its_edits_are_destroyed_and_the_handle_never_lives)
{
    keel_commands *commands = start_hatchery(builder);
    keel_entity entity = record_hatch(commands, "");
    Owned value = owned(1);
    keel_cmd_set_from(commands, entity, Owned, &value);
    keel_game_flush(test.game);
    assert_reported(ARGUMENT, "the host to spawn by Hatch (entity 0v1): it has no name");
    cr_assert(!keel_alive(test.world, entity) && !keel_entity_reserved(test.world, entity) &&
              test.owned == 0);
    tick(1);
}

KEEL_SYSTEM(lay, (batch, Healths, batch), (commands, commands))
{
    keel_cmd_set(commands, batch.entities[0], Target, record_hatch(commands, "egg"));
}

GAME_TEST(custom_spawn, in_a_batch_it_gives_a_placeholder)
{
    keel_add_system(builder_on(4), KEEL_UPDATE, lay);
    start_hatchery(test.builder);
    keel_entity hens[3];
    spawn_batches(LENGTH(hens), hens);
    tick(1);
    assert_notes("egg:0 egg:0 egg:0");
    Target target;
    cr_assert(keel_get(test.world, hens[2], Target, &target));
    assert_entity(target.entity, "\"egg\"");
}

GAME_TEST(custom_spawn, it_can_wait_in_a_timers_list_and_in_a_save)
{
    keel_add_module(builder, keel_core_module);
    keel_entity pending = record_hatch(start_hatchery(builder), "pending");
    keel_timers *timers = keel_game_timers(test.game);
    keel_commands *list = keel_timer_commands(timers, keel_start_timer(timers, .delay_ns = 1));
    keel_cmd_add(list, record_hatch(list, "timed"), Frozen);
    keel_bytes bytes = {0};
    cr_assert(keel_world_register(test.world, KEEL_TYPE(Frozen)) && keel_game_save_bytes(test.game, &bytes));
    tick(1);
    uint64_t hash = keel_game_hash(test.game);
    cr_assert(error_log_explain(&test.errors, keel_game_load_bytes(test.game, bytes.data, bytes.size, NULL)));
    keel_bytes_destroy(&bytes);
    tick(1);
    assert_notes("pending:0 timed:1 pending:0 timed:1");
    cr_assert(keel_game_hash(test.game) == hash && keel_alive(test.world, pending));
}

static void visit(keel_game *game, const void *payload)
{
    keel_entity entity = *(const keel_entity *)payload;
    note(keel_alive(test.world, entity) ? "alive" : "dead");
    if (!keel_alive(test.world, entity))
        keel_game_drop_command(game, entity, KEEL_ERROR_DEAD, "nobody is there");
}

GAME_TEST(custom_spawn, mixing_up_the_two_kinds_is_explained)
{
    assert_fails(keel_add_command(builder, Hatch, visit, .spawn = hatch), ARGUMENT, "a handler, or else");
    assert_fails(keel_add_command(builder, Hatch, .before_despawns = true, .spawn = hatch), ARGUMENT,
                 "`before_despawns`", "needs a handler");

    keel_add_command(builder_on(1), Visit, visit);
    keel_commands *commands = start_hatchery(test.builder);
    assert_refused(keel_cmd_custom(commands, Hatch, KEEL_STRING("")), TYPE, "use keel_commands_custom_spawn");
    assert_refused(keel_commands_custom_spawn(commands, KEEL_TYPE(Visit), &(Visit){0}), TYPE,
                   "use keel_cmd_custom");
    assert_refused(keel_commands_custom_spawn(commands, KEEL_TYPE(Glance), &(Glance){0}), NOT_FOUND,
                   "no handler");
}

GAME_TEST(before_despawns, earlier_despawns_wait_for_the_last_such_command_of_the_group)
{
    keel_add_command(builder, Visit, visit, .before_despawns = true);
    keel_add_command(builder, Glance, visit);
    keel_commands *commands = keel_game_commands(start());
    keel_entity entities[] = {keel_spawn(test.world), keel_spawn(test.world)};
    note_notices();

    keel_cmd_despawn(commands, entities[0]);
    keel_cmd_custom(commands, Visit, entities[0]);
    keel_cmd_despawn(commands, entities[0]);
    keel_cmd_custom(commands, Visit, entities[0]);
    keel_cmd_custom(commands, Glance, entities[0]);
    keel_cmd_despawn(commands, entities[1]);
    keel_cmd_custom(commands, Glance, entities[1]);
    flush();
    assert_notes("alive alive despawning dead despawning dead");
    cr_assert_eq(keel_game_skipped_commands(test.game), 3, "the second despawn, and both glances");
}

KEEL_SYSTEM(call_on_nobody, (commands, commands))
{
    keel_cmd_custom(commands, Visit, 7);
}

GAME_TEST(drop_command, a_dead_entity_is_an_error_only_in_strict_mode_and_a_handler_must_be_running)
{
    keel_add_resource(builder, keel_commands_config, .strict = true);
    keel_add_command(builder, Visit, visit);
    keel_add_system(builder, KEEL_UPDATE, call_on_nobody);
    start();
    tick(1);
    assert_reported(DEAD, "system call_on_nobody to apply Visit (entity 7v0): nobody is there");
    keel_game_drop_command(test.game, 0, KEEL_ERROR_DEAD, NULL);
    assert_reported(LIFECYCLE, "outside its handler");
    cr_assert_eq(keel_game_skipped_commands(test.game), 1);
}

KEEL_SYSTEM(promote, (lookup_write, Rank, ranks))
{
    (void)ranks;
}

GAME_TEST(managed, commands_and_lookups_cannot_change_it)
{
    keel_add_module(builder, keel_commands_module);
    keel_commands *commands = keel_game_commands(start());
    keel_entity entity = keel_spawn(test.world);
    assert_refused(keel_cmd_spawn(commands, KEEL_DEFAULT(Rank)), ACCESS, "Rank", "kept by a module");
    assert_refused(keel_cmd_set(commands, entity, Rank, 1), ACCESS, "Rank", "kept by a module");
    assert_refused(keel_cmd_remove(commands, entity, Rank), ACCESS, "Rank", "kept by a module");

    keel_add_system(builder_on(1), KEEL_UPDATE, promote);
    assert_fails(try_finish(), ACCESS, "promote", "Rank is kept by a module", "use `lookup`");
}
