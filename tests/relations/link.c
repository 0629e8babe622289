/* Making, changing and reading links at once. */
#include "family.h"

TestSuite(link, .init = start_family, .fini = tear_down);

static void adopt(keel_entity child, keel_entity parent)
{
    cr_assert(keel_set_parent(game, child, parent));
}

static void place(keel_entity child, keel_entity parent, keel_entity before)
{
    cr_assert(keel_game_link(game, child, KEEL_TYPE(keel_parent), parent, before));
}

Test(link, sources_are_listed_in_the_order_linked)
{
    adopt(d, a);
    adopt(b, a);
    adopt(c, a);
    assert_sources(hierarchy, a, "dbc");
    keel_parent link;
    keel_children list;
    cr_assert(keel_get(world, b, keel_parent, &link) && link.target == a);
    cr_assert(keel_get(world, a, keel_children, &list));
    cr_assert(list.first == d && list.last == c && list.count == 3);
    assert_sources(follows, a, "");
}

Test(link, a_source_can_go_before_any_other)
{
    adopt(b, a);
    place(c, a, b);
    place(d, a, b);
    assert_sources(hierarchy, a, "cdb");
    place(b, a, c);
    assert_sources(hierarchy, a, "bcd");
    place(b, a, d);
    assert_sources(hierarchy, a, "cbd");
    place(b, a, b);
    place(b, a, d);
    assert_sources(hierarchy, a, "cbd");
    adopt(c, a);
    assert_sources(hierarchy, a, "bdc");
}

Test(link, a_new_target_replaces_the_old_and_a_null_one_unlinks)
{
    adopt(b, a);
    adopt(c, a);
    adopt(d, a);
    adopt(c, e);
    assert_sources(hierarchy, a, "bd");
    place(b, e, c);
    assert_sources(hierarchy, e, "bc");
    adopt(d, KEEL_NULL_ENTITY);
    cr_assert(!keel_has(world, d, keel_parent) && !keel_has(world, a, keel_children));
    uint64_t hash = keel_game_hash(game);
    cr_assert(keel_unlink(game, d, keel_parent));
    cr_assert_eq(keel_game_hash(game), hash);
}

Test(link, reading_an_absent_link_gives_nothing)
{
    adopt(b, a);
    keel_despawn(world, a);
    const keel_entity absent[] = {a, b, c, KEEL_NULL_ENTITY};
    for (size_t index = 0; index < 8; index++) {
        const keel_links *links = index < 4 ? hierarchy : NULL;
        keel_entity entity = absent[index % 4];
        cr_assert(!keel_links_target(links, entity) && !keel_links_sources(links, entity).count);
        cr_assert(!keel_links_next(links, entity) && !keel_links_previous(links, entity));
        cr_assert(!keel_links_walk(links, entity, entity));
    }
    cr_assert(keel_links_world(hierarchy) == world && !keel_links_world(NULL));
}

KEEL_QUERY(Roots, (with, keel_children), (without, keel_parent));
KEEL_QUERY(Leaves, (read, keel_parent, parent), (without, keel_children));

Test(link, queries_filter_by_having_a_parent_or_children)
{
    keel_query *roots = keel_query_create(world, KEEL_TYPE(Roots));
    keel_query *leaves = keel_query_create(world, KEEL_TYPE(Leaves));
    adopt(b, a);
    adopt(c, b);
    adopt(d, b);
    cr_assert(keel_query_count(roots) == 1 && keel_query_count(leaves) == 2);
    KEEL_BATCHES(Leaves, batch, leaves)
        KEEL_ROWS(i, batch)
            cr_assert_eq(batch.parent.target[i], b);
    keel_despawn(world, b);
    cr_assert(keel_query_count(roots) == 0 && keel_query_count(leaves) == 0);
}

static size_t table_count(void)
{
    size_t count = 0;
    for (keel_table_info info; keel_world_table_at(world, count, &info);)
        count++;
    return count;
}

Test(link, targets_make_no_tables)
{
    adopt(b, a);
    size_t tables = table_count();
    for (int count = 0; count < 1000; count++) {
        keel_entity parent = keel_spawn(world, KEEL_DEFAULT(Health));
        adopt(keel_spawn(world, KEEL_DEFAULT(Health)), parent);
    }
    cr_assert_eq(table_count(), tables);
}

Test(link, clones_and_copies_have_no_links)
{
    adopt(b, a);
    adopt(c, b);
    keel_entity copies[3] = {keel_clone(world, b)};
    cr_assert(keel_entities_copy(world, world, (keel_entity[]){a, b}, 2, copies + 1));
    for (size_t index = 0; index < 3; index++) {
        size_t count = 0;
        keel_entity_components(world, copies[index], &count);
        cr_assert(count == 1 && keel_has(world, copies[index], Health));
    }
    cr_assert(keel_despawn_many(world, copies, 3));
    assert_sources(hierarchy, a, "b");
    assert_sources(hierarchy, b, "c");
}

static void note_walk(const keel_links *links, keel_entity root)
{
    for (keel_entity entity = root; entity; entity = keel_links_walk(links, root, entity))
        note("%s", keel_entity_name(world, entity));
}

Test(link, a_walk_visits_each_before_its_sources_and_stays_below_its_root)
{
    adopt(b, a);
    adopt(c, b);
    adopt(d, c);
    adopt(e, b);
    adopt(f, a);
    note_walk(hierarchy, a);
    assert_trace("a b c d e f");
    note_walk(hierarchy, b);
    assert_trace("b c d e");
    note_walk(hierarchy, e);
    assert_trace("e");
}

Test(link, a_walk_goes_round_a_cycle_once)
{
    cr_assert(keel_link(game, b, Follows, a) && keel_link(game, c, Follows, b));
    cr_assert(keel_link(game, a, Follows, b) && keel_link(game, d, Follows, b));
    note_walk(follows, a);
    assert_trace("a b c d");
    note_walk(follows, b);
    assert_trace("b c a d");
    cr_assert(keel_link(game, e, Follows, e) && keel_link(game, f, Follows, e));
    assert_sources(follows, e, "ef");
    note_walk(follows, e);
    assert_trace("e f");
}

Test(link, a_loop_over_sources_may_unlink_or_despawn_each)
{
    adopt(b, a);
    adopt(c, a);
    adopt(d, a);
    KEEL_SOURCES(child, hierarchy, a)
        cr_assert(child == c ? keel_despawn(world, child) : keel_unlink(game, child, keel_parent));
    assert_trace("c");
    cr_assert_not(keel_has(world, a, keel_children));
}

Test(link, paths_go_down_by_name_and_up_by_dots)
{
    adopt(b, a);
    adopt(c, a);
    adopt(d, c);
    keel_entity_set_name(world, b, "cc");
    cr_assert_eq(keel_links_find(hierarchy, a, "c/d"), d);
    cr_assert_eq(keel_links_find(hierarchy, d, "../../cc"), b);
    cr_assert_eq(keel_links_find(hierarchy, KEEL_NULL_ENTITY, "/a//c/"), c);
    cr_assert_eq(keel_links_find(hierarchy, a, ""), a);
    const char *const missing[] = {"c", "a/d", "a/ccc", "a/..", "a/../a", "..", "", NULL};
    for (size_t index = 0; index < sizeof missing / sizeof *missing; index++)
        cr_assert_not(keel_links_find(hierarchy, KEEL_NULL_ENTITY, missing[index]), "path %zu", index);
    keel_despawn(world, c);
    cr_assert(!keel_links_find(hierarchy, c, "") && !keel_links_find(NULL, a, "cc"));
}

Test(link, a_repeated_name_means_the_first_child_or_the_lowest_visible_root)
{
    const keel_entity twins[] = {f, e, d, c, b, a};
    for (size_t index = 0; index < 6; index++)
        keel_entity_set_name(world, twins[index], "twin");
    adopt(d, e);
    adopt(a, e);
    keel_add(world, b, keel_hidden);
    cr_assert_eq(keel_links_find(hierarchy, e, "twin"), d);
    cr_assert_eq(keel_links_find(hierarchy, KEEL_NULL_ENTITY, "twin"), c);
}

Test(link, the_name_of_a_root_has_a_limit)
{
    char name[KEEL_MAX_PATH_NAME + 2] = "";
    memset(name, 'x', KEEL_MAX_PATH_NAME + 1);
    cr_assert(keel_entity_set_name(world, a, name) && keel_entity_set_name(world, b, name + 1));
    cr_assert_not(keel_links_find(hierarchy, KEEL_NULL_ENTITY, name));
    cr_assert_eq(keel_links_find(hierarchy, KEEL_NULL_ENTITY, name + 1), b);
}

Test(link, relations_are_listed_in_the_order_added)
{
    keel_relation_info info;
    for (size_t index = 0; keel_game_relation_at(game, index, &info); index++) {
        note("%s,%s,%d%d", info.link->name, info.sources->name, info.desc.despawn_sources, info.desc.acyclic);
        cr_assert_eq(info.links, keel_game_links(game, info.link));
    }
    assert_trace("keel.parent,keel.children,11 Follows,Followers,00 TiedTo,Ties,10");
}

Test(link, a_watch_on_the_link_does_not_see_siblings_come_and_go)
{
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){.component = KEEL_TYPE(keel_parent)});
    keel_changes changes;
    adopt(b, a);
    adopt(c, a);
    adopt(d, a);
    cr_assert(keel_watch_poll(watch, &changes) && changes.gained_count == 3);
    adopt(c, e);
    place(d, a, b);
    cr_assert(keel_watch_poll(watch, &changes) && changes.changed_count == 1 && changes.changed[0] == c);
}

KEEL_SYSTEM(note_lists, (notice, notice))
{
    note("%s", notice->kind == KEEL_NOTICE_REMOVING ? "removing" : "set");
    note("a:%s", sources_of(hierarchy, a));
    note("d:%s", sources_of(hierarchy, d));
}

Test(link, observers_see_both_lists_whole_when_an_only_child_moves)
{
    build_family(1);
    keel_add_observer(builder, note_lists, KEEL_TYPE(keel_parent), KEEL_NOTICE_SET);
    keel_add_observer(builder, note_lists, KEEL_TYPE(keel_children), KEEL_NOTICE_REMOVING, {.name = "again"});
    begin_family();
    adopt(b, a);
    adopt(c, d);
    place(b, d, c);
    assert_trace("set a: d:bc removing a: d:bc");
}

typedef struct Census {
    const keel_links *links;
} Census;
KEEL_SERVICE(Census);

KEEL_SERVICE_INIT(census_init, Census, census, (links, Follows, links))
{
    census->links = links;
    return true;
}

KEEL_SYSTEM(note_followers, (links, Follows, links), (service, Census, census))
{
    note("%s", links == census->links ? sources_of(links, a) : "other links");
}

Test(link, systems_and_services_are_given_the_links)
{
    build_on(1, NULL);
    keel_add_service(builder, Census, .size = sizeof(Census), .init = KEEL_FUNCTION(census_init));
    keel_add_system(builder, KEEL_UPDATE, note_followers);
    keel_add_system(builder, KEEL_RENDER, note_followers, .name = "drawn");
    keel_add_relation(builder, TiedTo);
    keel_add_relation(builder, Follows);
    keel_add_module(builder, keel_hierarchy_module);
    begin_family();
    keel_link(game, b, Follows, a);
    keel_cmd_link(keel_game_commands(game), c, Follows, a);
    run_ticks(1);
    keel_game_render(game);
    assert_trace("b bc");
}
