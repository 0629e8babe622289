/* Lists and strings in commands, events, timers and a game's own data. */
#include "../world/bag.h"
#include "fixture.h"

#include <keel/modules/sync_test.h>

#define TICK_NS (INT64_C(1000000000) / 60)

KEEL_STATE(Diary, (Names, entries), (Counts, sums));
KEEL_STRUCT(Rules, (Counts, prices));
KEEL_EVENT(Sale, (keel_string, what), (Items, items));
KEEL_COMMAND(Engrave, (Names, lines));

GAME_TEST(bag, a_command_copies_them_when_it_is_recorded_and_peek_lends_them)
{
    keel_add_module(builder, keel_commands_module);
    keel_commands *commands = keel_game_commands(start());
    char name[] = "Bo";
    keel_entity full = keel_cmd_spawn(commands, KEEL_VALUE(Bag, FULL_BAG), KEEL_DEFAULT(Sack));
    keel_entity plain = keel_spawn(test.world);
    keel_cmd_set(commands, plain, Bag, FULL_BAG);
    keel_cmd_remove(commands, plain, Bag);
    keel_cmd_set_field(commands, plain, Bag, owner, KEEL_STRING(name));
    keel_cmd_set_field(commands, plain, Bag, pockets, KEEL_ITEMS(Counts, 1), KEEL_ITEMS(Counts, 2));
    name[0] = 'J';

    Bag bag;
    cr_assert_eq(keel_cmd_peek(commands, plain, Bag, &bag), KEEL_RECORDED_PRESENT);
    assert_refused(keel_push(&bag.pockets[1], Counts, 3), ARGUMENT, "only lent");
    bag.gold++;
    cr_assert(keel_cmd_set_from(commands, plain, Bag, &bag));
    flush();
    assert_entity(full, "Bag" FULL_TEXT " Sack" EMPTY_TEXT);
    assert_entity(plain, "Bag{owner: \"Bo\", items: [], pockets: [[1], [2]], gold: 6}");

    cr_assert(keel_get(test.world, full, Bag, &bag) && keel_cmd_set_from(commands, plain, Bag, &bag));
    cr_assert(keel_despawn(test.world, full));
    flush();
    assert_entity(plain, "Bag" FULL_TEXT);
}

GAME_TEST(bag, commands_that_are_never_applied_leak_nothing)
{
    keel_add_module(builder, keel_commands_module);
    keel_commands *commands = keel_game_commands(start());
    keel_entity entity = keel_cmd_spawn(commands, KEEL_VALUE(Bag, FULL_BAG));
    keel_cmd_despawn(commands, entity);
    keel_cmd_set_field(commands, entity, Bag, owner, KEEL_STRING("Bo"));
    flush();
    keel_cmd_set(commands, entity, Sack, FULL_BAG);
    flush();
    cr_assert_eq(keel_game_skipped_commands(test.game), 2);
    keel_cmd_spawn(commands, KEEL_VALUE(Bag, FULL_BAG));
}

static keel_entity to_context(keel_entity entity, void *context)
{
    (void)entity;
    return *(keel_entity *)context;
}

GAME_TEST(bag, each_submission_of_a_detached_list_has_its_own_items_and_entities)
{
    keel_add_module(builder, keel_commands_module);
    keel_commands *list = keel_commands_create(start());
    keel_entity smiths[] = {keel_spawn(test.world), keel_spawn(test.world)};
    keel_entity placeholder = keel_cmd_spawn(list, KEEL_VALUE(Sack, FULL_BAG));
    keel_cmd_set_field(list, placeholder, Bag, items,
                       KEEL_ITEMS(Items, {.maker = placeholder}, {.maker = smiths[0]}));
    cr_assert(keel_commands_submit(keel_game_commands(test.game), list));
    keel_commands_remap(list, to_context, &smiths[1]);
    cr_assert(keel_commands_submit(keel_game_commands(test.game), list));
    keel_commands_destroy(list);
    flush();

    keel_query *bags = keel_query_create(test.world, KEEL_TYPE(Bags));
    cr_assert_eq(keel_query_count(bags), 2);
    KEEL_BATCHES(Bags, batch, bags)
        KEEL_ROWS(i, batch)
            cr_assert(batch.bag.items[i].items[0].maker == batch.entities[i] &&
                      batch.bag.items[i].items[1].maker == smiths[i]);
}

static void note_sale(keel_game *game, const void *event, void *context)
{
    (void)game;
    (void)context;
    note("heard:%s", ((const Sale *)event)->what.text);
}

KEEL_SYSTEM(read_sales, (event_reader, Sale, sales))
{
    KEEL_EVENTS(Sale, sale, sales)
        note("read:%s", sale->what.text);
}

GAME_TEST(bag, events_and_timers_keep_copies)
{
    keel_add_module(builder, keel_core_module);
    keel_add_event(builder, Sale, .capacity = 2);
    keel_add_system(builder, KEEL_UPDATE, read_sales);
    keel_subscribe(start(), Sale, note_sale, NULL);

    char what[] = "a";
    Sale sale = {.what = KEEL_STRING(what)};
    cr_assert(keel_game_emit(test.game, KEEL_TYPE(Sale), &sale));
    what[0] = 'b';
    cr_assert(keel_game_send(test.game, KEEL_TYPE(Sale), &sale));
    what[0] = 'c';
    keel_start_timer(keel_game_timers(test.game), .interval_ns = TICK_NS,
                     .event = KEEL_VALUE_FROM(Sale, &sale));
    what[0] = 'd';
    tick(2);
    assert_notes("heard:a read:b read:c heard:b heard:c read:c heard:c");
}

GAME_TEST(bag, inputs_and_declarations_refuse_them)
{
    assert_fails(keel_add_input(builder, Diary), TYPE, "Diary as an input", "lists or strings");
    assert_fails(keel_builder_declare(builder, KEEL_DEFAULT(Rules)), TYPE, "Rules", "lists or strings");
}

/* ---- A market, which has them in every place ---- */

enum {
    STALLS = 6
};

KEEL_SYSTEM(trade, (batch, Packing, batch), (resource, Rules, rules), (data, Rules, extra),
            (commands, commands), (event_writer, Sale, sales))
{
    KEEL_ROWS(i, batch) {
        Items *items = &batch.bag.items[i];
        keel_entity receipt = keel_cmd_spawn(commands, KEEL_VALUE(Sack, batch.bag.owner[i], *items));
        Items sold = KEEL_ITEMS(Items, {KEEL_STRING("gem"), extra->prices, receipt});
        keel_cmd_set_field(commands, receipt, Sack, items, sold);
        keel_send(sales, Sale, batch.bag.owner[i], sold);
        keel_push(items, Items, KEEL_STRING("coin"), rules->prices, batch.entities[i]);
    }
}

KEEL_SYSTEM(record, (event_reader, Sale, sales), (write, Diary, diary), (local, Rules, seen),
            (lookup_write, Sack, sacks), (commands, commands))
{
    KEEL_EVENTS(Sale, sale, sales) {
        keel_push(&seen->prices, Counts, (int32_t)sale->items.count);
        if (sale->items.count &&
            keel_write_field(sacks, sale->items.items[0].maker, Sack, owner, KEEL_STRING("paid")))
            keel_push(&diary->entries, Names, sale->what);
    }
    keel_push(&diary->sums, Counts, (int32_t)seen->prices.count);
    keel_cmd_custom(commands, Engrave, KEEL_ITEMS(Names, KEEL_STRING("day")));
}

static void engrave(keel_game *game, const void *payload)
{
    const Names *lines = &((const Engrave *)payload)->lines;
    keel_list_splice(KEEL_TYPE(Names), &keel_edit_state(game, Diary)->entries, 0, 0, lines->items,
                     lines->count);
}

KEEL_SYSTEM(open_market, (timers, timers))
{
    keel_timer timer =
        keel_start_timer(timers, .interval_ns = 2 * TICK_NS, .event = KEEL_VALUE(Sale, KEEL_STRING("bell")));
    if (timer)
        keel_cmd_spawn(keel_timer_commands(timers, timer), KEEL_VALUE(Sack, FULL_BAG));
}

KEEL_SYSTEM(show_sales, (event_reader, Sale, sales))
{
    KEEL_EVENTS(Sale, sale, sales)
        cr_assert_gt(strlen(sale->what.text), 0);
}

static void build_market(keel_builder *builder)
{
    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, Rules, KEEL_ITEMS(Counts, 3, 4));
    keel_add_state(builder, Diary, KEEL_ITEMS(Names, KEEL_STRING("opened")));
    keel_add_command(builder, Engrave, engrave);
    keel_add_system(builder, KEEL_STARTUP, open_market);
    keel_add_system(builder, KEEL_UPDATE, record);
    Counts prices = KEEL_ITEMS(Counts, 9);
    keel_add_system(builder, KEEL_UPDATE, trade, .data = KEEL_VALUE(Rules, prices));
    keel_add_system(builder, KEEL_RENDER, show_sales);
}

/* Each stall is a batch of its own. Leaves events unread and commands pending. */
static uint64_t play_market(keel_builder *builder, int ticks)
{
    build_market(builder);
    start();
    keel_entity stalls[STALLS];
    spawn_batches(STALLS, stalls);
    cr_assert(keel_set_many(test.world, stalls, STALLS, KEEL_VALUE(Bag, FULL_BAG)));
    tick(ticks);
    cr_assert(keel_game_render(test.game));
    keel_commands *commands = keel_game_commands(test.game);
    keel_cmd_spawn(commands, KEEL_VALUE(Sack, FULL_BAG));
    keel_cmd_set_field(commands, stalls[0], Bag, pockets, KEEL_ITEMS(Counts, 1), KEEL_ITEMS(Counts, 2));
    keel_cmd_set_field(commands, stalls[1], Bag, owner, KEEL_STRING("Bo"));
    keel_cmd_custom(commands, Engrave, KEEL_ITEMS(Names, KEEL_STRING("later")));
    cr_assert(keel_game_send(test.game, KEEL_TYPE(Sale), KEEL_VALUE(Sale, KEEL_STRING("rumour")).data));
    return keel_game_hash(test.game);
}

GAME_TEST(bag, placeholders_in_items_are_resolved_and_threads_change_nothing)
{
    uint64_t hash = play_market(builder, 5);
    const Diary *diary = keel_state(test.game, Diary);
    cr_assert_eq(diary->entries.count, 1 + 5 + (4 * STALLS), "a receipt was not found");
    cr_assert_str_eq(formatted(KEEL_TYPE(Counts), &diary->sums), "[0, 7, 13, 20, 26]");
    cr_assert_eq(play_market(builder_on(4), 5), hash);
}

GAME_TEST(bag, the_sync_test_finds_no_mismatch)
{
    uint64_t hash = play_market(builder, 5);
    keel_add_module(builder_on(4), keel_sync_test_module);
    cr_assert_eq(play_market(test.builder, 5), hash);
    cr_assert(keel_sync_test_count(test.game) == 5 && !keel_sync_test_mismatch(test.game));
}

GAME_TEST(bag, a_snapshot_and_a_save_play_on_in_another_game)
{
    play_market(builder, 3);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_bytes bytes = {0};
    cr_assert(keel_game_capture(test.game, snapshot) && keel_snapshot_save_bytes(snapshot, &bytes));
    tick(3);
    uint64_t hash = keel_game_hash(test.game);

    for (int loading = 0; loading < 2; loading++) {
        play_market(builder_on(1), 1);
        cr_assert(error_log_explain(&test.errors,
                                    loading ? keel_game_load_bytes(test.game, bytes.data, bytes.size, NULL)
                                            : keel_game_restore(test.game, snapshot)));
        tick(3);
        cr_assert_eq(keel_game_hash(test.game), hash);
    }
    keel_bytes_destroy(&bytes);
    keel_snapshot_destroy(snapshot);
}

GAME_TEST(bag, a_builder_that_runs_out_of_memory_leaks_nothing)
{
    for (size_t nth = 1; !test.game; nth++) {
        builder_on(1);
        test_heap_fail_at(&test.heap, nth);
        build_market(test.builder);
        try_finish();
        cr_assert_eq(test_heap_recover(&test.heap), !test.game);
        cr_assert(test.game || error_log_has(&test.errors, KEEL_ERROR_MEMORY, ERROR_FRAGMENTS("memory")));
        error_log_clear(&test.errors);
    }
}

GAME_TEST(bag, after_running_out_of_memory_in_a_restore_or_a_tick_a_restore_puts_all_right)
{
    play_market(builder, 1);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(test.game, snapshot));
    tick(1);
    uint64_t hash = keel_game_hash(test.game);

    bool refused = true;
    for (size_t nth = 1; refused; nth++) {
        test_heap_fail_at(&test.heap, nth);
        bool ok = keel_game_restore(test.game, snapshot) && keel_game_update(test.game);
        refused = test_heap_recover(&test.heap);
        cr_assert_eq(refused, error_log_has(&test.errors, KEEL_ERROR_MEMORY, ERROR_FRAGMENTS("memory")),
                     "%zu", nth);
        cr_assert(!ok || keel_game_hash(test.game) == hash, "allocation %zu failed unnoticed", nth);
        error_log_clear(&test.errors);
        cr_assert(keel_game_restore(test.game, snapshot) && keel_game_update(test.game));
        cr_assert_eq(keel_game_hash(test.game), hash);
    }
    keel_snapshot_destroy(snapshot);
}

static bool record_one(keel_commands *commands, keel_entity entity, int which)
{
    if (which == 0)
        return keel_cmd_spawn(commands, KEEL_VALUE(Bag, FULL_BAG), KEEL_VALUE(Sack, FULL_BAG));
    if (which == 1)
        return keel_cmd_set_field(commands, entity, Bag, pockets, KEEL_ITEMS(Counts, 1),
                                  KEEL_ITEMS(Counts, 2));
    if (which == 2)
        return keel_game_send(test.game, KEEL_TYPE(Sale), KEEL_VALUE(Sale, KEEL_STRING("late")).data);
    return keel_start_timer(keel_game_timers(test.game), .event = KEEL_VALUE(Sale, KEEL_STRING("later")));
}

GAME_TEST(bag, recording_that_runs_out_of_memory_records_nothing)
{
    play_market(builder, 1);
    keel_entity entity = keel_spawn(test.world);
    for (int which = 0; which < 4; which++) {
        uint64_t hash = keel_game_hash(test.game);
        size_t nth = 1;
        for (test_heap_fail_at(&test.heap, nth); !record_one(keel_game_commands(test.game), entity, which);
             test_heap_fail_at(&test.heap, ++nth)) {
            assert_reported(MEMORY, "out of memory");
            cr_assert_eq(keel_game_hash(test.game), hash, "%d, at allocation %zu", which, nth);
        }
        test_heap_recover(&test.heap);
        cr_assert_gt(nth, 1);
    }
    tick(1);
}
