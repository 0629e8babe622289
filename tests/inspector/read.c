/* The routes that look at the present. */
#include "fixture.h"

TestSuite(reading, .init = set_up, .fini = tear_down, .timeout = 300);

Test(reading, the_status_says_where_the_game_is)
{
    run_ticks(3);
    expect("GET status", NULL);
    assert_at("/format", "1");
    assert_at("/title", "harbour");
    assert_at("/tick", "3");
    assert_at("/entities", "3");
    assert_at("/paused", "false");

    expect("GET hash", NULL);
    cr_assert_eq(strtoull(at("/hash"), NULL, 16), keel_game_hash(game));
}

Test(reading, entities_are_found_by_name_handle_and_component)
{
    static const char *const cases[][2] = {
        {"GET entities", "0v1 1v1 2v1"},
        {"GET entities?search=TURR", "1v1"},
        {"GET entities?search=2v1", "2v1"},
        {"GET entities?search=1", "1v1"},
        {"GET entities?search=carg", "0v1"},
        {"GET entities?search=nobody", ""},
        {"GET entities?with=Position&with=Lit", "0v1"},
        {"GET entities?without=keel.parent", "0v1 2v1"},
        {"GET entities?search=t&without=Cargo&without=Handle", "1v1"},
        {"GET entities?parent=0v1", "1v1"},
        {"GET entities?parent=2v1", ""},
        {"GET entities?with=keel.hidden", "3v1"},
        {"GET entities?offset=1&limit=1", "1v1"},
        {"GET entities?offset=9", ""},
    };
    keel_spawn(world, KEEL_DEFAULT(Position), KEEL_DEFAULT(keel_hidden));
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        expect(cases[index][0], NULL);
        cr_assert_str_eq(each("/entities", "entity"), cases[index][1], "%s: %s", cases[index][0], got.body);
    }
    assert_at("/total", "3");
}

Test(reading, a_crowd_comes_a_page_at_a_time)
{
    for (int index = 3; index < 60000; index++) {
        keel_entity entity = keel_spawn(world, index < 30000 ? KEEL_DEFAULT(Shield) : KEEL_DEFAULT(Lit));
        keel_entity_set_name(world, entity, index % 2 ? "odd" : "even");
        if (index < 1000)
            keel_set_parent(game, entity, buoy);
    }
    expect("GET entities?without=Position&without=keel.parent&offset=28999&limit=3", NULL);
    assert_at("/total", "59000");
    assert_each("/entities", "entity", "29999v1 30000v1 30001v1");
    expect("GET entities?search=odd&with=Lit&offset=14998", NULL);
    assert_at("/total", "15000");
    assert_each("/entities", "entity", "59997v1 59999v1");
    expect("GET entities?parent=2v1&offset=900&limit=2", NULL);
    assert_at("/total", "997");
    assert_each("/entities", "entity", "903v1 904v1");
}

Test(reading, an_entity_shows_every_kind_of_field_but_the_hidden)
{
    keel_set_field(world, ship, Cargo, owner, turret);
    expect("GET entity?entity=0v1", NULL);
    assert_each("/values", "type", "Cargo Lit Position keel.children");
    assert_each("/values/0/fields", "kind",
                "uint8 uint64 bool enum entity array text string list bytes double pointer");
    assert_each("/values/0/fields", "value",
                "7 18446744073709551615 false CALM 1v1 null AB tea null ab01 0.1 false");
    assert_at("/values/0/fields/3/options", "[\"CALM\",\"ANGRY\"]");
    assert_at("/values/0/fields/4/target/name", "turret");
    assert_at("/values/0/fields/5/count", "3");
    assert_each("/values/0/fields/8/items/1/fields", "value", "2");
    assert_at("/values/0/fields/10/transient", "true");
    assert_at("/values/1/enabled", "true");
    cr_assert(!strstr(got.body, "secret") && !strstr(got.body, "bribe") && !strstr(got.body, "555"));

    expect("GET entity?entity=0v1&items=1", NULL);
    assert_at("/values/0/fields/8/count", "2");
    assert_at("/values/0/fields/8/items/1", "absent");
}

Test(reading, a_stray_enum_is_a_number_and_long_text_is_cut_between_characters)
{
    char label[5000] = "";
    memset(label, 'a', 4095);
    snprintf(label + 4095, sizeof label - 4095, "\xe5\x89\x91 and more");
    cr_assert(keel_set_field(world, ship, Cargo, label, KEEL_STRING(label)));
    cr_assert(keel_set_field(world, ship, Cargo, mood, (Mood)-7));
    expect("GET entity?entity=0v1", NULL);
    assert_at("/values/0/fields/3/value", "-7");
    assert_at("/values/0/fields/7/cut", "true");
    label[4095] = 0;
    assert_at("/values/0/fields/7/value", label);
}

Test(reading, any_name_is_sound_json)
{
    keel_entity_set_name(world, ship, "</script>\"\\\n\x01 \xe5\x89\x91");
    keel_entity_set_name(world, turret, "caf\xe9 \"");
    expect("GET entities", NULL);
    assert_at("/entities/0/name", "</script>\"\\\n\x01 \xe5\x89\x91");
    assert_at("/entities/1/name", "caf\xc3\xa9 \"");
}

Test(reading, states_resources_and_tables_tell_their_size)
{
    run_ticks(2);
    expect("GET data?role=state", NULL);
    assert_each("/data", "type", "Score");
    assert_each("/data/0/fields", "value", "20 Ada");
    cr_assert_eq(strtoul(at("/data/0/bytes"), NULL, 10), sizeof(Score) + strlen("Ada"));
    assert_each("/modes", "value", "RAIN");
    expect("GET data?role=resource", NULL);
    assert_each("/data", "type", "Rules keel_inspector_config");
    assert_at("/data/1/value", "null");

    expect("GET tables?limit=1", NULL);
    cr_assert(strstr(at("/tables/0/components"), "Cargo"));
    cr_assert_gt(strtoul(at("/tables/0/bytes"), NULL, 10), sizeof(Cargo));
    assert_at("/tables/1", "absent");
    expect("GET components", NULL);
    cr_assert(strstr(got.body, "{\"name\":\"Position\",\"size\":8,\"entities\":3}"));
    cr_assert(strstr(got.body, "\"keel.parent\",\"size\":8,\"entities\":1,\"managed\":true,\"link\":true"));
}

Test(reading, timers_and_events_are_counted)
{
    keel_start_timer(keel_game_timers(game), .interval_ns = KEEL_SECOND, .event = KEEL_VALUE(Moved, 2));
    keel_start_timer(keel_game_timers(game), .delay_ns = 2 * KEEL_SECOND);
    run_ticks(30);
    expect("GET timers", NULL);
    assert_each("/timers", "remaining_ns", "500000000 1500000000");
    assert_each("/timers", "event", "Moved null");
    expect("GET timers?offset=1", NULL);
    assert_each("/timers", "repeats", "1");
    assert_at("/total", "2");
    expect("GET events", NULL);
    assert_each("/events", "name", "Moved");
    assert_each("/events", "sent", "30");
}

Test(reading, systems_come_with_access_constraints_timings_and_a_trace)
{
    watch_ticks(3);
    expect("GET systems", NULL);
    cr_assert(strstr(each("/systems", "name"), "sail score"));
    cr_assert(strstr(each("/systems", "writes"), "component Position"));
    cr_assert(strstr(at("/constraints"), "[\"sail\",\"score\"]"));
    expect("GET timings", NULL);
    assert_each("/samples", "tick", "1 2 3");
    cr_assert(strpbrk(at("/samples/0/ns"), "123456789"));
    run_ticks(1);
    expect("GET timings?since=3", NULL);
    assert_each("/samples", "tick", "4");
    expect("GET trace", NULL);
    cr_assert(strstr(each("/traceEvents", "name"), "sail score"));
    cr_assert(strstr(got.head, "attachment; filename=tick-4.trace.json"));
}

Test(reading, the_games_own_profile_is_left_alone)
{
    keel_game_profile(game, &(keel_profile_desc){.timings = true});
    watch_ticks(2);
    expect("GET timings", NULL);
    assert_each("/samples", "tick", "1 2");
    assert_refused("GET trace", NULL, 409, "keeps no trace");
}

Test(reading, a_game_without_optional_modules_has_empty_lists)
{
    keel_game_destroy(game);
    builder = keel_builder_create(&(keel_game_desc){.on_error = error_log_handler(&errors)});
    keel_add_resource(builder, keel_inspector_config, .quiet = true);
    keel_add_module(builder, keel_inspector_module);
    game = keel_builder_finish(builder);
    cr_assert(keel_game_start(game));
    snprintf(address, FILENAME_MAX, "%s", keel_inspector_url(game));
    static const char *const lists[][2] = {
        {"GET entities", "/entities"},
        {"GET components", "/components"},
        {"GET data", "/modes"},
        {"GET tables", "/tables"},
        {"GET timers", "/timers"},
        {"GET events", "/events"},
        {"GET systems", "/systems"},
        {"GET timings", "/samples"},
        {"GET changes?from=0&to=0", "/entities"},
    };
    for (size_t index = 0; index < sizeof lists / sizeof *lists; index++) {
        expect(lists[index][0], NULL);
        assert_at(lists[index][1], "[]");
    }
}

Test(reading, never_changes_the_game_or_its_future)
{
    static const char *const reads[] = {
        "GET status",
        "GET hash",
        "GET entities?search=s",
        "GET entities?parent=0v1",
        "GET entity?entity=0v1",
        "GET entity?entity=0v1&tick=0",
        "GET components",
        "GET data",
        "GET tables",
        "GET timers",
        "GET events",
        "GET systems",
        "GET timings",
        "GET trace",
        "GET changes?from=0&to=1",
        "GET plot",
        "GET plot?state=Score&path=points",
        "GET plot?entity=0v1&component=Shield&path=points",
        "GET save",
    };
    const unsigned count = sizeof reads / sizeof *reads;
    watch_ticks(1);
    for (unsigned index = 0; index < count; index++) {
        uint64_t hash = keel_game_hash(game);
        expect(reads[index], NULL);
        cr_assert_eq(keel_game_hash(game), hash, "%s", reads[index]);
        run_ticks(1);
    }
    uint64_t inspected = keel_game_hash(game);

    build_rules();
    start();
    run_ticks(1 + count);
    cr_assert_eq(keel_game_hash(game), inspected);
}
