/* Instances and clones by command. */
#include "fleet.h"

static keel_commands *host;

static void open_with_ship(void)
{
    start_fleet();
    define_ship(KEEL_NULL_ENTITY);
    host = keel_game_commands(game);
}

static void set_up(void)
{
    build_fleet(1);
    open_with_ship();
}

TestSuite(command, .init = set_up, .fini = tear_down);

Test(command, the_handle_lives_from_the_flush_which_reads_the_template)
{
    keel_entity ship = keel_cmd_instantiate(host, "ship", KEEL_WITH_FIELD(Position, x, 5));
    cr_assert(ship && !keel_alive(world, ship));
    keel_set(world, keel_prefab_find(game, "ship"), Health, 31);
    run_ticks(1);
    assert_ship(ship, KEEL_NULL_ENTITY, false);
    cr_assert(is_at(ship, 5, 2) && points_of(ship) == 31);
}

Test(command, later_commands_are_further_overrides_even_past_a_link)
{
    keel_entity carrier = keel_cmd_spawn(host);
    keel_entity ship =
        keel_cmd_instantiate(host, "ship", KEEL_VALUE(Position, 3, 4), KEEL_VALUE(Letter, new_number(1)));
    keel_cmd_set_field(host, ship, Position, y, 9);
    keel_cmd_set(host, ship, Letter, new_number(2));
    keel_cmd_set_parent(host, ship, carrier);
    keel_cmd_remove(host, ship, Health);
    run_ticks(1);
    assert_ship(ship, KEEL_NULL_ENTITY, false);
    cr_assert(is_at(ship, 3, 9) && number_of(ship) == 2 && live_letters == 1 &&
              !keel_has(world, ship, Health));
    cr_assert_eq(keel_links_target(hierarchy, ship), carrier);
}

Test(command, an_overriding_list_is_copied_when_recorded)
{
    char motto[] = "first";
    keel_entity ship = keel_cmd_instantiate(host, "ship", KEEL_VALUE(Crew, KEEL_STRING(motto)));
    motto[0] = 'w';
    run_ticks(1);
    Crew crew;
    cr_assert(keel_get(world, ship, Crew, &crew) && crew.members.count == 0);
    cr_assert_str_eq(crew.motto.text, "first");
}

Test(command, an_instance_that_is_despawned_in_the_same_flush_never_lives)
{
    keel_cmd_despawn(host, keel_cmd_instantiate(host, "ship", KEEL_VALUE(Letter, new_number(1))));
    run_ticks(1);
    cr_assert(keel_world_count(world) == 0 && live_letters == 0);
}

Test(command, a_copy_of_what_has_died_is_skipped_and_counted)
{
    keel_entity source = keel_instantiate(game, "ship");
    keel_cmd_despawn(host, keel_prefab_find(game, "ship"));
    keel_entity ship = keel_cmd_instantiate(host, "ship", KEEL_VALUE(Letter, new_number(1)));
    keel_entity clone = keel_cmd_clone_tree(host, source, KEEL_VALUE(Letter, new_number(2)));
    keel_despawn(world, source);
    run_ticks(1);
    cr_assert(keel_world_count(world) == 0 && live_letters == 0 && keel_game_skipped_commands(game) == 2);
    cr_assert(!keel_entity_reserved(world, ship) && !keel_entity_reserved(world, clone));
}

KEEL_SYSTEM(launch, (commands, commands))
{
    keel_cmd_instantiate(commands, "ship");
}

Test(command, in_strict_mode_the_skip_names_the_system)
{
    build_fleet(1);
    keel_add_resource(builder, keel_commands_config, .strict = true);
    keel_add_system(builder, KEEL_UPDATE, launch);
    open_with_ship();
    keel_cmd_despawn(host, keel_prefab_find(game, "ship"));
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_DEAD, "launch", "what it copies is not alive");
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "launch", "no prefab named \"ship\"");
}

Test(command, a_clone_sees_the_commands_before_it_and_none_after)
{
    keel_entity source = keel_cmd_instantiate(host, "ship");
    keel_cmd_set(host, source, Health, 15);
    keel_entity first = keel_commands_clone_tree(host, source, NULL, 0);
    keel_cmd_set(host, source, Health, 7);
    keel_entity second = keel_commands_clone_tree(host, source, NULL, 0);
    keel_cmd_set_field(host, second, Position, x, 4);
    keel_cmd_despawn(host, source);
    run_ticks(1);
    cr_assert(points_of(first) == 15 && points_of(second) == 7 && is_at(second, 4, 2) &&
              !keel_alive(world, source));
    assert_ship(second, KEEL_NULL_ENTITY, false);
}

Test(command, a_timer_makes_a_new_instance_at_each_firing)
{
    keel_timers *timers = keel_game_timers(game);
    keel_commands *later =
        keel_timer_commands(timers, keel_start_timer(timers, .interval_ns = KEEL_SECOND / 10, .repeats = 3));
    keel_entity base = keel_spawn(world);
    keel_entity ship = keel_cmd_instantiate(later, "ship", KEEL_VALUE(Letter, new_number(8)));
    keel_cmd_set_parent(later, ship, base);
    keel_commands_clone_tree(later, ship, NULL, 0);
    run_ticks(30);
    cr_assert(keel_links_sources(hierarchy, base).count == 6 && live_letters == 6);
    KEEL_SOURCES(child, hierarchy, base) {
        assert_ship(child, KEEL_NULL_ENTITY, false);
        cr_assert_eq(number_of(child), 8);
    }
}

KEEL_COMPONENT(Order, (int32_t, points));
KEEL_QUERY(Yards, (read, Order, order));

KEEL_SYSTEM(build_ships, (batch, Yards, batch), (commands, commands), (call, call))
{
    if (!keel_prefab_find(keel_call_game(call), "ship"))
        return;
    KEEL_ROWS(i, batch) {
        keel_entity ship =
            keel_cmd_instantiate(commands, "ship", KEEL_WITH_FIELD(Health, points, batch.order.points[i]));
        keel_entity escort = keel_cmd_clone_tree(commands, ship, KEEL_VALUE(Aim, ship));
        keel_cmd_set(commands, batch.entities[i], Aim, escort);
    }
}

Test(command, placeholders_from_parallel_batches_become_the_instances)
{
    enum {
        YARDS = 6000
    };
    static keel_entity yards[YARDS];
    build_fleet(4);
    keel_add_system(builder, KEEL_UPDATE, build_ships);
    open_with_ship();
    for (int index = 0; index < YARDS; index++)
        yards[index] = keel_spawn(world, KEEL_VALUE(Order, index));
    run_ticks(1);
    cr_assert_eq(keel_world_count(world), (size_t)YARDS * 9);
    for (int index = 0; index < YARDS; index += 97) {
        Aim escort;
        Aim ship;
        cr_assert(keel_get(world, yards[index], Aim, &escort) && keel_get(world, escort.at, Aim, &ship));
        cr_assert(ship.at != escort.at && points_of(ship.at) == index && points_of(escort.at) == index);
        assert_ship(escort.at, KEEL_NULL_ENTITY, false);
    }
}

KEEL_SYSTEM(replace_losses, (commands, commands))
{
    keel_cmd_instantiate(commands, "ship");
}

Test(command, an_observer_can_instantiate_within_the_flush)
{
    build_fleet(1);
    keel_add_observer(builder, replace_losses, KEEL_TYPE(Ping), KEEL_NOTICE_ADDED);
    open_with_ship();
    keel_cmd_instantiate(host, "ship", KEEL_DEFAULT(Ping));
    run_ticks(1);
    cr_assert_eq(keel_world_count(world), 8);
}
