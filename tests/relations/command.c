/* Links made by command. */
#include "family.h"

static keel_commands *host;

static void start_commanding(void)
{
    start_family();
    host = keel_game_commands(game);
}

TestSuite(command, .init = start_commanding, .fini = tear_down);

static void flush(void)
{
    cr_assert(keel_game_flush(game));
}

Test(command, links_wait_for_the_flush_and_apply_in_order)
{
    keel_cmd_set_parent(host, b, a);
    keel_cmd_set_parent(host, c, a);
    keel_commands_link(host, d, KEEL_TYPE(keel_parent), a, c);
    keel_cmd_set_parent(host, keel_cmd_spawn(host), a);
    keel_cmd_unlink(host, b, keel_parent);
    assert_sources(hierarchy, a, "");
    flush();
    assert_sources(hierarchy, a, "dc?");
}

Test(command, a_child_that_is_detached_as_its_parent_dies_lives_in_either_order)
{
    cr_assert(keel_set_parent(game, b, a) && keel_set_parent(game, c, a));
    cr_assert(keel_set_parent(game, d, a) && keel_set_parent(game, e, a));
    keel_cmd_unlink(host, b, keel_parent);
    keel_cmd_despawn(host, a);
    keel_cmd_unlink(host, c, keel_parent);
    keel_cmd_set_parent(host, d, f);
    flush();
    assert_trace("e a");
    cr_assert(!keel_has(world, b, keel_parent) && !keel_has(world, c, keel_parent));
    assert_sources(hierarchy, f, "d");
}

Test(command, a_child_and_then_its_parent_can_die_in_one_flush)
{
    cr_assert(keel_set_parent(game, a, f) && keel_set_parent(game, b, a) && keel_set_parent(game, c, a));
    keel_cmd_despawn(host, c);
    keel_cmd_despawn(host, a);
    flush();
    assert_trace("c b a");
    cr_assert(!keel_has(world, f, keel_children) && keel_game_skipped_commands(game) == 0);
}

Test(command, a_dead_target_acts_as_if_it_had_died_just_after)
{
    for (int earlier = 0; earlier < 2; earlier++) {
        start_commanding();
        cr_assert(keel_set_parent(game, b, e) && keel_link(game, c, Follows, e) &&
                  keel_set_parent(game, d, b));
        cr_assert(earlier ? keel_despawn(world, a) : keel_cmd_despawn(host, a));
        keel_cmd_set_parent(host, b, a);
        keel_cmd_link(host, c, Follows, a);
        flush();
        assert_trace(earlier ? "a d b" : "d b a");
        cr_assert(keel_alive(world, c) && !keel_has(world, c, Follows));
        cr_assert(!keel_has(world, e, keel_children) && !keel_has(world, e, Followers));
    }
}

Test(command, a_dead_source_is_skipped_and_counted)
{
    keel_cmd_set_parent(host, b, a);
    keel_despawn(world, b);
    flush();
    cr_assert(keel_game_skipped_commands(game) == 1 && !keel_has(world, a, keel_children));
}

Test(command, a_source_goes_last_if_its_place_has_gone)
{
    cr_assert(keel_set_parent(game, b, a) && keel_set_parent(game, c, a) && keel_set_parent(game, d, a));
    keel_commands_link(host, e, KEEL_TYPE(keel_parent), a, b);
    keel_commands_link(host, f, KEEL_TYPE(keel_parent), a, c);
    keel_commands_link(host, c, KEEL_TYPE(keel_parent), KEEL_NULL_ENTITY, a);
    cr_assert(keel_despawn(world, b) && keel_set_parent(game, c, d));
    flush();
    assert_sources(hierarchy, a, "def");
    assert_sources(hierarchy, d, "");
}

KEEL_SYSTEM(marry, (commands, commands))
{
    keel_cmd_set_parent(commands, a, b);
    keel_cmd_set_parent(commands, b, a);
    keel_cmd_set_parent(commands, c, a);
}

Test(command, one_that_would_make_a_cycle_is_dropped_alone)
{
    build_family(1);
    keel_add_system(builder, KEEL_UPDATE, marry);
    begin_family();
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_CYCLE, "system marry", "keel.link", "cycle");
    assert_sources(hierarchy, b, "a");
    assert_sources(hierarchy, a, "c");
}

Test(command, in_strict_mode_a_dead_source_names_the_system)
{
    build_family(1);
    keel_add_resource(builder, keel_commands_config, .strict = true);
    keel_add_system(builder, KEEL_UPDATE, marry);
    begin_family();
    keel_despawn(world, c);
    run_ticks(1);
    assert_error_among(&errors, KEEL_ERROR_DEAD, "system marry", "keel.link", "not alive");
    error_log_clear(&errors);
}

KEEL_COMPONENT(Born, (keel_entity, from));
KEEL_QUERY(Offspring, (read, Born, born));

KEEL_SYSTEM(breed, (batch, Living, batch), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        keel_entity child = keel_cmd_spawn(commands, KEEL_VALUE(Born, batch.entities[i]));
        keel_entity elder = keel_cmd_spawn(commands);
        keel_cmd_set_parent(commands, child, batch.entities[i]);
        keel_commands_link(commands, elder, KEEL_TYPE(keel_parent), batch.entities[i], child);
        keel_cmd_link(commands, elder, Follows, child);
    }
}

Test(command, parallel_batches_link_their_placeholders)
{
    enum {
        CROWD = 20000
    };
    build_family(4);
    keel_add_system(builder, KEEL_UPDATE, breed);
    begin();
    spawn_living(CROWD);
    run_ticks(1);
    size_t right = 0;
    KEEL_BATCHES(Offspring, batch, keel_query_create(world, KEEL_TYPE(Offspring)))
        KEEL_ROWS(i, batch) {
            const keel_sources list = keel_links_sources(hierarchy, batch.born.from[i]);
            right += list.count == 2 && list.last == batch.entities[i] &&
                     keel_links_target(follows, list.first) == list.last;
        }
    cr_assert_eq(right, CROWD);
}

Test(command, each_firing_of_a_timer_links_its_own_spawns)
{
    keel_timers *timers = keel_game_timers(game);
    keel_commands *later =
        keel_timer_commands(timers, keel_start_timer(timers, .interval_ns = KEEL_SECOND, .repeats = 3));
    keel_entity child = keel_cmd_spawn(later);
    keel_cmd_set_parent(later, child, a);
    keel_cmd_link(later, keel_cmd_spawn(later), TiedTo, child);
    run_ticks(130);
    assert_sources(hierarchy, a, "??");
    KEEL_SOURCES(source, hierarchy, a)
        assert_sources(ties, source, "?");
    keel_despawn(world, a);
    run_ticks(60);
    cr_assert(keel_world_count(world) == 5 && !keel_timers_count(timers), "the last pair dies with a");
}
