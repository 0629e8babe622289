/* Events between systems: writers and readers. */
#include "fixture.h"

TestSuite(event, .fini = tear_down);

KEEL_SYSTEM(send_tick, (event_writer, Hit, hits), (call, call))
{
    keel_send(hits, Hit, (int32_t)keel_game_tick(keel_call_game(call)));
}

KEEL_CONDITION(every_third_tick, (call, call))
{
    return keel_game_tick(keel_call_game(call)) % 3 == 0;
}

Test(event, each_reader_gets_each_event_once_at_its_own_rate)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, note_hits, .name = "before");
    keel_add_system(builder, KEEL_UPDATE, send_tick);
    keel_add_system(builder, KEEL_UPDATE, note_hits, .name = "after");
    keel_add_system(builder, KEEL_UPDATE, note_hits, .name = "slow", .when = KEEL_FUNCTION(every_third_tick));
    start();
    run_ticks(4);
    assert_trace("after:1 before:1 after:2 before:2 after:3 slow:1,2,3 before:3 after:4");
}

Test(event, frames_of_no_ticks_or_three_deliver_each_event_once)
{
    build(keel_event_module);
    keel_add_module(builder, keel_time_module);
    keel_add_system(builder, KEEL_UPDATE, note_hits, .name = "tick");
    keel_add_system(builder, KEEL_RENDER, note_hits, .name = "frame");
    start();
    const int64_t frames[] = {0, 0, 50 * KEEL_MILLISECOND, 0};
    for (int32_t frame = 0; frame < 4; frame++) {
        keel_emit(game, Hit, frame);
        keel_game_advance(game, frames[frame], NULL);
    }
    assert_trace("frame:0 frame:1 tick:0,1,2 frame:2 frame:3");
}

Test(event, an_hours_pause_keeps_the_latest_in_bounded_memory_and_counts_the_rest)
{
    build(keel_event_module);
    keel_add_event(builder, Hit, .capacity = 3);
    keel_add_system(builder, KEEL_UPDATE, note_hits);
    start();
    size_t bytes = 0;
    for (int32_t frame = 0; frame < 3600 * 60; frame++) {
        keel_emit(game, Hit, frame);
        bytes = frame == 60 ? heap.bytes : bytes;
    }
    cr_assert_eq(heap.bytes, bytes);
    run_ticks(1);
    keel_emit(game, Hit, 5);
    run_ticks(1);
    assert_trace("hits+215997:215997,215998,215999 hits:5");
}

Test(event, a_slow_reader_costs_the_others_nothing)
{
    build(keel_event_module);
    keel_add_event(builder, Hit, .capacity = 2);
    keel_add_system(builder, KEEL_UPDATE, send_tick);
    keel_add_system(builder, KEEL_UPDATE, note_hits);
    keel_add_system(builder, KEEL_UPDATE, note_hits, .name = "slow", .when = KEEL_FUNCTION(every_third_tick));
    start();
    run_ticks(3);
    assert_trace("hits:1 hits:2 hits:3 slow+1:2,3");
}

KEEL_CONDITION(on_any_hit, (event_reader, Hit, hits))
{
    return keel_event_count(hits) > 0;
}

Test(event, a_condition_has_a_cursor_of_its_own)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, note_hits, .when = KEEL_FUNCTION(on_any_hit));
    start();
    keel_emit(game, Hit, 1);
    run_ticks(2);
    assert_trace("hits:1");
}

KEEL_SYSTEM(send_all_kinds, (event_writer, Ping, pings), (event_writer, Page, pages),
            (event_writer, Letter, letters), (event_writer, Hit, hits))
{
    for (int number = 1; number <= 2; number++) {
        keel_send(pings, Ping);
        keel_send(letters, Letter, new_number(number));
        keel_send(pages, Page, number);
    }
    keel_send(letters, Letter);
    keel_send(hits, Hit);
}

KEEL_SYSTEM(note_all_kinds, (event_reader, Ping, pings), (event_reader, Page, pages),
            (event_reader, Letter, letters))
{
    note("pings:%zu", keel_event_count(pings));
    KEEL_EVENTS(Page, page, pages)
        note("page:%d@%d", page->number, (int)((uintptr_t)page % _Alignof(Page)));
    KEEL_EVENTS(Letter, letter, letters)
        note("letter:%d", *letter->number);
}

static void hear_page(keel_game *heard_in, const void *page, void *context)
{
    (void)heard_in;
    (void)context;
    note("heard@%d", (int)((uintptr_t)page % _Alignof(Page)));
}

Test(event, payloads_may_be_tags_defaults_aligned_or_own_memory)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, send_all_kinds);
    keel_add_system(builder, KEEL_UPDATE, note_all_kinds);
    keel_add_system(builder, KEEL_UPDATE, note_hits);
    keel_add_system(builder, KEEL_RENDER, note_all_kinds, .name = "drawn");
    start();
    keel_subscribe(game, Page, hear_page, NULL);
    run_ticks(1);
    assert_trace("pings:2 page:1@0 page:2@0 letter:1 letter:2 letter:0 hits:7 heard@0 heard@0");
    keel_emit(game, Page, 3);
    keel_game_render(game);
    assert_trace("heard@0 pings:2 page:1@0 page:2@0 page:3@0 letter:1 letter:2 letter:0");
}

KEEL_SYSTEM(echo_letters, (game, own_game), (event_reader, Letter, letters))
{
    KEEL_EVENTS(Letter, letter, letters) {
        for (int copy = 0; copy < 100; copy++)
            keel_emit(own_game, Letter, new_number(*letter->number + 10));
        note("%d", *letter->number);
    }
}

Test(event, an_exclusive_system_can_emit_what_it_is_reading)
{
    build(keel_event_module);
    keel_add_event(builder, Letter, .capacity = 2);
    keel_add_system(builder, KEEL_UPDATE, echo_letters);
    start();
    keel_emit(game, Letter, new_number(1));
    keel_emit(game, Letter, new_number(2));
    run_ticks(2);
    assert_trace("1 2 12 12");
}

Test(event, a_type_made_at_run_time_need_not_outlive_the_call)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, note_hits);
    start();
    keel_field fields[] = {{.name = "damage", .type = keel_type_builtin("int32")},
                           {.name = "target", .type = keel_type_builtin("entity")}};
    keel_type made = {.name = "Hit"};
    keel_type_lay_out(&made, fields, 2);
    cr_assert(keel_game_send(game, &made, &(Hit){.damage = 4}));

    made.name = "Novel";
    keel_type *novel = keel_type_copy(&made, NULL, NULL);
    keel_subscribe(game, Hit, hear_hit, NULL);
    keel_game_subscribe(game, novel, hear_hit, "novel");
    cr_assert(keel_game_send(game, novel, &(Hit){.damage = 5}));
    keel_type_destroy(novel);
    run_ticks(1);
    assert_trace("hits:4 heard:4 novel:5");
}

enum {
    CROWD = 100000,
    SENDER_SPACING = 50
};

KEEL_EVENT(Miss, (int32_t, damage));

KEEL_SYSTEM(send_from_batches, (batch, Living, batch), (commands, commands), (event_writer, Hit, hits),
            (event_writer, Miss, misses))
{
    KEEL_ROWS(i, batch) {
        int32_t points = batch.health.points[i];
        if (points % SENDER_SPACING == 0)
            keel_send(hits, Hit, points, keel_cmd_spawn(commands, KEEL_VALUE(Health, -1)));
        if (points % SENDER_SPACING == 1)
            keel_send(misses, Miss, points);
    }
}

typedef struct tally {
    int32_t last;
    size_t in_order;
} tally;

static void count_in_order(keel_game *heard_in, const void *damage, void *context)
{
    (void)heard_in;
    tally *tally = context;
    tally->in_order += *(const int32_t *)damage > tally->last;
    tally->last = *(const int32_t *)damage;
}

KEEL_SYSTEM(count_living_targets, (event_reader, Hit, hits), (lookup, Health, health))
{
    size_t living = 0;
    KEEL_EVENTS(Hit, hit, hits)
        living += keel_lookup_has(health, hit->target);
    note("%zu", living);
}

Test(event, batches_merge_in_order_with_real_handles_on_any_thread_count)
{
    uint64_t first_hash = 0;
    for (uint32_t threads = 1; threads <= 4; threads++) {
        build_on(threads, &keel_core_module);
        keel_add_system(builder, KEEL_UPDATE_FIRST, count_living_targets);
        keel_add_system(builder, KEEL_UPDATE, send_from_batches);
        start();
        spawn_living(CROWD);
        tally tally = {.last = -1};
        keel_subscribe(game, Hit, count_in_order, &tally);
        keel_subscribe(game, Miss, count_in_order, &tally);
        run_ticks(1);
        cr_assert_eq(tally.in_order, 2 * CROWD / SENDER_SPACING);
        run_ticks(1);
        assert_trace("0 2000");
        first_hash = threads == 1 ? keel_game_hash(game) : first_hash;
        cr_assert_eq(keel_game_hash(game), first_hash);
    }
}

static uint64_t hash_with_waiting_events(bool watched, int32_t damage)
{
    build(keel_event_module);
    if (watched) {
        keel_add_event(builder, Ping);
        keel_add_system(builder, KEEL_RENDER, note_all_kinds);
        keel_add_system(builder, KEEL_RENDER, note_hits, .name = "drawn");
    }
    keel_add_system(builder, KEEL_UPDATE_FIRST, note_hits);
    keel_add_system(builder, KEEL_UPDATE, send_all_kinds);
    start();
    if (watched)
        keel_subscribe(game, Hit, hear_hit, NULL);
    run_ticks(2);
    keel_game_render(game);
    run_ticks(1);
    keel_send_event(game, Miss, damage);
    return keel_game_hash(game);
}

Test(event, the_hash_covers_waiting_events_but_not_render_listeners_or_the_order_of_types)
{
    uint64_t hash = hash_with_waiting_events(false, 1);
    cr_assert_eq(hash_with_waiting_events(true, 1), hash);
    cr_assert_neq(hash_with_waiting_events(false, 2), hash);
}

static keel_event_writer *kept_writer;

KEEL_SYSTEM(send_wrongly, (event_writer, Hit, hits))
{
    kept_writer = hits;
    note("%d", keel_send(hits, Ping));
}

KEEL_SYSTEM(read_wrongly, (event_reader, Hit, hits))
{
    KEEL_EVENTS(Page, page, hits)
        note("%d", page->number);
}

Test(event, writers_and_readers_check_their_type_and_their_time)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, send_wrongly);
    keel_add_system(builder, KEEL_RENDER, read_wrongly);
    start();
    keel_emit(game, Hit, 1);
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_TYPE, "send_wrongly", "send Ping through a writer of Hit");
    keel_game_render(game);
    assert_error(&errors, KEEL_ERROR_TYPE, "read_wrongly", "read Page from a reader of Hit");
    assert_trace("0");
    cr_assert_not(keel_send(kept_writer, Hit, 1));
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "send_wrongly, which has returned");

    keel_type impostor = *KEEL_TYPE(Miss);
    impostor.name = "Hit";
    impostor.key = NULL;
    cr_assert_not(keel_game_emit(game, &impostor, NULL));
    assert_error(&errors, KEEL_ERROR_TYPE, "Hit", "two ways");
}

Test(event, a_writer_in_render_or_two_capacities_fail_the_build)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_RENDER, send_tick);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_ACCESS, "send_tick", "event Hit", "RENDER");

    build(keel_event_module);
    keel_add_event(builder, Hit, .capacity = 2);
    keel_add_event(builder, Hit, .capacity = 3);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_DUPLICATE, "Hit", "two capacities");
}

Test(event, a_failed_copy_leaves_the_value_with_the_sender_and_reaches_nobody)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, note_all_kinds);
    keel_add_system(builder, KEEL_RENDER, note_all_kinds, .name = "drawn");
    start();
    Letter letter = {new_number(1)};
    for (int failing = 1; failing <= 2; failing++) {
        letter_copies_until_failure = failing;
        cr_assert_not(keel_game_send(game, KEEL_TYPE(Letter), &letter));
        assert_error(&errors, KEEL_ERROR_CALLBACK, "copy hook", "Letter");
        cr_assert_eq(live_letters, 1);
    }
    cr_assert(keel_game_send(game, KEEL_TYPE(Letter), &letter));
    run_ticks(1);
    keel_game_render(game);
    assert_trace("pings:0 letter:1 pings:0 letter:1");
}

Test(event, tools_can_count_what_was_sent_and_what_waits)
{
    build(keel_event_module);
    keel_add_system(builder, KEEL_UPDATE, send_tick);
    keel_add_system(builder, KEEL_UPDATE, note_hits, .when = KEEL_FUNCTION(every_third_tick));
    start();
    run_ticks(5);
    assert_trace("hits:1,2,3");
    keel_event_info info;
    cr_assert(keel_game_event_at(game, 0, &info));
    cr_assert_str_eq(info.type->name, "Hit");
    cr_assert(info.sent == 5 && info.unread == 2 && info.readers == 1 && info.listeners == 0);
    cr_assert_not(keel_game_event_at(game, 1, &info));
}
