/* What becomes of links when entities die. */
#include "family.h"

TestSuite(despawn, .init = start_family, .fini = tear_down);

enum {
    DEPTH = SANITIZED ? 20000 : 1000000,
    SIBLINGS = SANITIZED ? 5000 : 100000,
};

/* a has b and e, and b has c and d. */
static void plant_tree(void)
{
    cr_assert(keel_set_parent(game, b, a) && keel_set_parent(game, e, a));
    cr_assert(keel_set_parent(game, c, b) && keel_set_parent(game, d, b));
}

KEEL_QUERY(Parents, (with, keel_children));

Test(despawn, children_go_first_however_the_despawn_is_made)
{
    for (int way = 0; way < 4; way++) {
        start_family();
        plant_tree();
        if (way == 0)
            cr_assert(keel_despawn(world, a));
        else if (way == 1)
            cr_assert(keel_despawn_many(world, ((keel_entity[]){c, a, b, a}), 4));
        else if (way == 2)
            cr_assert(keel_despawn_all(keel_query_create(world, KEEL_TYPE(Parents))));
        else
            cr_assert(keel_cmd_despawn(keel_game_commands(game), a) && keel_game_flush(game));
        assert_trace("c d b e a");
        cr_assert(keel_world_count(world) == 1 && keel_alive(world, f));
    }
}

Test(despawn, a_source_leaves_its_list_from_any_place)
{
    const keel_entity children[] = {b, c, d, e};
    for (size_t index = 0; index < 4; index++)
        keel_set_parent(game, children[index], a);
    keel_despawn(world, c);
    assert_sources(hierarchy, a, "bde");
    keel_despawn(world, b);
    assert_sources(hierarchy, a, "de");
    keel_despawn(world, e);
    assert_sources(hierarchy, a, "d");
    keel_despawn(world, d);
    cr_assert_not(keel_has(world, a, keel_children));
    keel_despawn(world, a);
    assert_trace("c b e d a");
}

Test(despawn, without_a_cascade_sources_only_lose_the_link)
{
    cr_assert(keel_link(game, b, Follows, a) && keel_link(game, c, Follows, a));
    cr_assert(keel_link(game, d, Follows, b) && keel_link(game, a, Follows, e));
    keel_despawn(world, a);
    assert_trace("a");
    cr_assert(!keel_has(world, b, Follows) && !keel_has(world, c, Follows) && !keel_has(world, e, Followers));
    assert_sources(follows, b, "d");
}

Test(despawn, an_entity_may_be_its_own_target)
{
    cr_assert(keel_link(game, b, Follows, a) && keel_link(game, a, Follows, a));
    cr_assert(keel_link(game, c, Follows, a));
    cr_assert(keel_link(game, a, TiedTo, a) && keel_link(game, d, TiedTo, a));
    keel_despawn(world, a);
    assert_trace("d a");
    cr_assert(!keel_has(world, b, Follows) && !keel_has(world, c, Follows));
    cr_assert(keel_link(game, e, Follows, e) && keel_unlink(game, e, Follows));
    cr_assert(!keel_has(world, e, Follows) && !keel_has(world, e, Followers));
}

Test(despawn, a_cascade_goes_round_a_cycle_once)
{
    cr_assert(keel_link(game, b, TiedTo, a) && keel_link(game, c, TiedTo, b) &&
              keel_link(game, a, TiedTo, c));
    keel_despawn(world, b);
    assert_trace("a c b");
}

Test(despawn, relations_cascade_into_each_other_in_the_order_added)
{
    cr_assert(keel_link(game, b, TiedTo, a) && keel_set_parent(game, c, b) && keel_link(game, a, TiedTo, c));
    cr_assert(keel_set_parent(game, d, a) && keel_link(game, d, TiedTo, c));
    cr_assert(keel_link(game, e, Follows, c) && keel_set_parent(game, b, f));
    keel_despawn(world, a);
    assert_trace("d c b a");
    cr_assert(!keel_has(world, e, Follows) && !keel_has(world, f, keel_children));
}

Test(despawn, hidden_children_go_too_unheard)
{
    plant_tree();
    keel_add(world, b, keel_hidden);
    keel_despawn(world, a);
    assert_trace("c d e a");
    cr_assert_not(keel_alive(world, b));
}

KEEL_SYSTEM(note_parent, (notice, notice), (links, keel_parent, links), (lookup, Health, healths))
{
    Health health = {-1};
    keel_read(healths, keel_links_target(links, notice->entity), Health, &health);
    note("%s^%d", keel_entity_name(notice->world, notice->entity), health.points);
}

static void start_noting_parents(const keel_type *component)
{
    build_family(1);
    keel_add_observer(builder, note_parent, component, KEEL_NOTICE_REMOVING);
    begin_family();
    plant_tree();
}

Test(despawn, a_childs_removal_observer_can_read_its_parent)
{
    start_noting_parents(KEEL_TYPE(Health));
    keel_despawn(world, a);
    assert_trace("c^1 d^1 b^0 e^0 a^-1");
    start_noting_parents(KEEL_TYPE(keel_parent));
    keel_unlink(game, d, keel_parent);
    keel_despawn(world, a);
    assert_trace("d^1 c^1 b^0 e^0");
}

Test(despawn, links_stay_readable_while_the_world_is_cleared_or_the_game_ends)
{
    start_noting_parents(KEEL_TYPE(keel_parent));
    cr_assert(keel_world_clear(world));
    assert_trace("b^0 e^0 c^1 d^1");
    keel_entity parent = keel_spawn(world, KEEL_VALUE(Health, 7));
    keel_entity child = keel_spawn(world);
    cr_assert(keel_entity_set_name(world, child, "z") && keel_set_parent(game, child, parent));
    assert_sources(hierarchy, parent, "z");
    tear_down();
    assert_trace("z^7");
}

static void despawn_chain(bool from_the_root)
{
    build_family(1);
    begin();
    keel_entity first = keel_spawn(world);
    keel_entity last = first;
    bool linked = true;
    for (int depth = 1; depth < DEPTH; depth++) {
        keel_entity next = keel_spawn(world);
        linked &= from_the_root ? keel_set_parent(game, next, last) : keel_set_parent(game, last, next);
        last = next;
    }
    cr_assert(linked && keel_world_count(world) == DEPTH);
    keel_entity root = from_the_root ? first : last;
    cr_assert_not(keel_set_parent(game, root, from_the_root ? last : first));
    assert_error(&errors, KEEL_ERROR_CYCLE, "cycle");
    cr_assert(keel_despawn(world, root));
    cr_assert_eq(keel_world_count(world), 0);
}

Test(despawn, a_very_deep_chain_built_from_its_root)
{
    despawn_chain(true);
}

Test(despawn, a_very_deep_chain_built_from_its_leaf)
{
    despawn_chain(false);
}

Test(despawn, many_siblings_in_random_order)
{
    static keel_entity children[SIBLINGS];
    bool ok = keel_spawn_many(world, children, SIBLINGS, KEEL_DEFAULT(Health));
    for (size_t index = 0; index < SIBLINGS; index++)
        ok &= keel_set_parent(game, children[index], a);

    test_dice dice = {11};
    for (uint32_t left = SIBLINGS; left; left--) {
        keel_entity *chosen = &children[dice_below(&dice, left)];
        keel_entity previous = keel_links_previous(hierarchy, *chosen);
        keel_entity next = keel_links_next(hierarchy, *chosen);
        ok &= keel_despawn(world, *chosen);
        *chosen = children[left - 1];
        const keel_sources list = keel_links_sources(hierarchy, a);
        ok &=
            list.count == left - 1 && (previous ? keel_links_next(hierarchy, previous) : list.first) == next;
        ok &= (next ? keel_links_previous(hierarchy, next) : list.last) == previous;
    }
    cr_assert(ok && !keel_has(world, a, keel_children));
}
