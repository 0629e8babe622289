/* Each mistake gets a message, and changes nothing. */
#include "family.h"

TestSuite(misuse, .init = start_family, .fini = tear_down);

KEEL_RELATION(Stranger, Strangers);

#define assert_refused(call, code, ...)                        \
    do {                                                       \
        uint64_t hash = keel_game_hash(game);                  \
        cr_assert_not(call);                                   \
        assert_error(&errors, KEEL_ERROR_##code, __VA_ARGS__); \
        cr_assert_eq(keel_game_hash(game), hash);              \
    } while (0)

Test(misuse, a_cycle_of_parents)
{
    cr_assert(keel_set_parent(game, b, a) && keel_set_parent(game, c, b) && keel_set_parent(game, d, a));
    assert_refused(keel_set_parent(game, a, b), CYCLE, "keel.parent of entity", "cycle");
    assert_refused(keel_set_parent(game, a, c), CYCLE, "descendants");
    assert_refused(keel_set_parent(game, b, c), CYCLE, "descendants");
    assert_refused(keel_set_parent(game, e, e), CYCLE, "the source itself");
    cr_assert(keel_set_parent(game, b, d) && keel_set_parent(game, c, a));
}

Test(misuse, dead_entities_and_a_wrong_place)
{
    const keel_type *parent = KEEL_TYPE(keel_parent);
    keel_despawn(world, f);
    keel_set_parent(game, c, d);
    assert_refused(keel_set_parent(game, f, a), DEAD, "the source is not alive");
    assert_refused(keel_set_parent(game, KEEL_NULL_ENTITY, a), DEAD, "the source is not alive");
    assert_refused(keel_set_parent(game, c, f), DEAD, "the target is not alive");
    assert_refused(keel_game_link(game, b, parent, a, c), ARGUMENT, "`before` is not one of");
    assert_refused(keel_game_link(game, b, parent, a, f), ARGUMENT, "`before` is not one of");
    assert_refused(keel_game_link(game, c, parent, KEEL_NULL_ENTITY, b), ARGUMENT, "`before` is not one of");
}

Test(misuse, a_relation_that_was_not_added)
{
    keel_commands *commands = keel_game_commands(game);
    assert_refused(keel_link(game, b, Stranger, a), NOT_FOUND, "Stranger is not one of", "keel_add_relation");
    assert_refused(keel_cmd_link(commands, b, Stranger, a), NOT_FOUND, "Stranger is not one of");
    assert_refused(keel_link(game, b, Followers, a), NOT_FOUND, "Followers is not one of");
    assert_refused(keel_game_links(game, NULL), NOT_FOUND, "NULL is not one of");
    build(keel_core_module);
    start();
    assert_refused(keel_game_links(game, KEEL_TYPE(keel_parent)), NOT_FOUND, "keel_hierarchy_module");
    assert_refused(keel_cmd_set_parent(keel_game_commands(game), b, a), NOT_FOUND, "keel_hierarchy_module");
    cr_assert_not(keel_game_relation_at(game, 0, &(keel_relation_info){0}));
}

KEEL_QUERY(Meddling, (write, keel_parent, parent));

Test(misuse, changing_the_components_by_other_calls)
{
    keel_commands *commands = keel_game_commands(game);
    keel_set_parent(game, b, a);
    assert_refused(keel_set(world, c, keel_parent, a), ACCESS, "keel.parent", "module");
    assert_refused(keel_set_field(world, b, keel_parent, target, c), ACCESS, "keel.parent");
    assert_refused(keel_add(world, c, keel_children), ACCESS, "keel.children");
    assert_refused(keel_remove(world, a, keel_children), ACCESS, "keel.children");
    assert_refused(keel_remove_many(world, &b, 1, keel_parent), ACCESS, "keel.parent");
    assert_refused(keel_spawn(world, KEEL_VALUE(keel_parent, a)), ACCESS, "keel.parent");
    assert_refused(keel_entity_remove(world, b, keel_world_find_component(world, "keel.parent.order")),
                   ACCESS, "keel.parent.order");
    assert_refused(keel_cmd_remove(commands, b, keel_parent), ACCESS, "keel.parent");
    assert_refused(keel_cmd_spawn(commands, KEEL_VALUE(keel_parent, a)), ACCESS, "keel.parent");
    assert_refused(keel_query_create(world, KEEL_TYPE(Meddling)), ARGUMENT, "keel.parent", "use `read`");
}

Test(misuse, linking_inside_a_loop)
{
    KEEL_BATCHES(Living, batch, keel_query_create(world, KEEL_TYPE(Living)))
        assert_refused(keel_set_parent(game, b, a), LOCKED, "a loop is open", "record a command");
}

KEEL_SYSTEM(link_at_once)
{
    note("%d", keel_set_parent(game, b, a));
}

Test(misuse, linking_at_once_from_a_system_an_observer_or_render)
{
    build_family(1);
    keel_add_system(builder, KEEL_UPDATE, link_at_once);
    keel_add_system(builder, KEEL_RENDER, link_at_once, .name = "drawn");
    keel_add_observer(builder, link_at_once, KEEL_TYPE(Health), KEEL_NOTICE_SET, {.name = "observer"});
    begin_family();
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_LOCKED, "cannot change a link while systems are running");
    keel_game_render(game);
    assert_error(&errors, KEEL_ERROR_LOCKED, "cannot change a link in RENDER");
    keel_set(world, a, Health, 1);
    assert_error(&errors, KEEL_ERROR_LOCKED, "system observer", "cannot change a link");
    assert_trace("0 0 0");
    assert_sources(hierarchy, a, "");
}

KEEL_SYSTEM(read_strangers, (links, Stranger, strangers))
{
    note("%s", sources_of(strangers, a));
}

KEEL_COMPONENT(Loose, (keel_entity, target));

Test(misuse, mistakes_in_building)
{
    build_family(1);
    keel_add_system(builder, KEEL_UPDATE, read_strangers);
    finish_fails();
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "read_strangers", "strangers", "Stranger is not one of");

    const keel_type *const pairs[][2] = {{KEEL_TYPE(Follows), KEEL_TYPE(Strangers)},
                                         {KEEL_TYPE(Stranger), KEEL_TYPE(Followers)},
                                         {KEEL_TYPE(Loose), KEEL_TYPE(Strangers)},
                                         {KEEL_TYPE(Stranger), KEEL_TYPE(Health)}};
    for (size_t index = 0; index < 4; index++) {
        build_family(1);
        keel_builder_add_relation(builder, pairs[index][0], pairs[index][1], NULL);
        finish_fails();
        if (index < 2)
            assert_error(&errors, KEEL_ERROR_DUPLICATE, pairs[index][0]->name, "added twice");
        else
            assert_error(&errors, KEEL_ERROR_TYPE, pairs[index][0]->name, "KEEL_RELATION");
    }
}
