/* Files whose links cannot be trusted. keel_entity_manage stands in for whatever damaged them. */
#include "family.h"

static keel_bytes save;

static void end_loading(void)
{
    keel_bytes_destroy(&save);
    tear_down();
}

TestSuite(load, .fini = end_loading);

typedef struct order {
    keel_entity next;
    keel_entity previous;
} order;

static void forge(keel_entity entity, const char *component, const void *value)
{
    const keel_edit edit = {value ? KEEL_EDIT_SET : KEEL_EDIT_REMOVE, 0,
                            keel_world_find_component(world, component), value};
    cr_assert(keel_entity_manage(world, entity, &edit, 1));
}

/* a has b, c and d, and d has e. */
static void start_tree(void)
{
    build_family(1);
    begin_family();
    cr_assert(keel_set_parent(game, b, a) && keel_set_parent(game, c, a) && keel_set_parent(game, d, a));
    cr_assert(keel_set_parent(game, e, d));
}

static void expect_refusal(const char *problem)
{
    cr_assert(keel_game_save_bytes(game, &save));
    start_tree();
    uint64_t hash = keel_game_hash(game);
    cr_assert_not(keel_game_load_bytes(game, save.data, save.size, NULL));
    assert_error(&errors, KEEL_ERROR_FORMAT, "cannot load the bytes", "keel.parent is broken", problem);
    cr_assert(keel_game_hash(game) == hash && keel_game_load_count(game) == 0);
    run_ticks(1);
}

Test(load, each_kind_of_broken_link_is_refused_and_changes_nothing)
{
    start_tree();
    forge(d, "keel.parent.order", &(order){b, c});
    expect_refusal("order contradicts itself");
    forge(d, "keel.parent.order", &(order){e, c});
    expect_refusal("lists a source that is not linked to it");
    forge(a, "keel.children", &(keel_sources){b, d, UINT32_MAX});
    expect_refusal("count or end is wrong");
    forge(a, "keel.children", &(keel_sources){b, c, 3});
    expect_refusal("count or end is wrong");
    forge(f, "keel.children", &(keel_sources){0});
    expect_refusal("list that is empty");
    forge(f, "keel.parent", &a);
    expect_refusal("no place in a list");
    forge(f, "keel.parent.order", &(order){0});
    expect_refusal("but no link");
    forge(d, "keel.children", NULL);
    expect_refusal("dead or has no list");
    forge(f, "keel.parent", &a);
    forge(f, "keel.parent.order", &(order){f, f});
    expect_refusal("missing from its target's list");
    forge(a, "keel.parent", &e);
    forge(a, "keel.parent.order", &(order){0});
    forge(e, "keel.children", &(keel_sources){a, a, 1});
    expect_refusal("has a cycle");
    forge(f, "keel.parent", &(keel_entity){UINT64_MAX});
    forge(f, "keel.parent.order", &(order){0});
    keel_add(world, f, keel_hidden);
    expect_refusal("dead or has no list");
}

Test(load, broken_links_find_no_other_way_into_a_game)
{
    start_tree();
    forge(d, "keel.parent.order", &(order){b, c});
    const keel_type *types[] = {KEEL_TYPE(keel_parent), KEEL_TYPE(keel_children),
                                keel_world_find_component(world, "keel.parent.order")};
    keel_snapshot *of_game = keel_snapshot_create(NULL);
    cr_assert(keel_game_save_bytes(game, &save) &&
              keel_snapshot_load_bytes(of_game, save.data, save.size,
                                       &(keel_load_desc){types, 3, .unknown = KEEL_UNKNOWN_KEEP}));

    /* A world alone has no relations, so to it these are values like any others. */
    keel_world *bare = keel_world_create(NULL);
    keel_snapshot *of_bare = keel_snapshot_create(NULL);
    cr_assert(keel_world_capture(world, of_bare) && keel_world_restore(bare, of_bare) &&
              keel_world_capture(bare, of_bare) && keel_world_save_bytes(bare, &save));

    start_tree();
    uint64_t hash = keel_game_hash(game);
    cr_assert_not(keel_world_load_bytes(world, save.data, save.size, NULL));
    assert_error(&errors, KEEL_ERROR_FORMAT, "cannot load the bytes", "keel.parent is broken");
    cr_assert_not(keel_game_restore(game, of_game));
    assert_error(&errors, KEEL_ERROR_FORMAT, "keel.parent is broken");
    cr_assert_not(keel_world_restore(world, of_bare));
    assert_error(&errors, KEEL_ERROR_FORMAT, "keel.parent is broken");
    cr_assert_eq(keel_game_hash(game), hash);

    keel_snapshot_destroy(of_game);
    keel_snapshot_destroy(of_bare);
    keel_world_destroy(bare);
}

Test(load, random_damage_is_refused_unless_it_changed_nothing)
{
    static const char *const components[] = {"keel.parent", "keel.parent.order", "keel.children"};
    test_dice dice = {3};
    size_t refusals = 0;
    for (int round = 0; round < 300; round++) {
        start_tree();
        const keel_entity choices[] = {a, b, c, d, e, f, KEEL_NULL_ENTITY, UINT64_MAX};
        uint64_t hash = keel_game_hash(game);
        keel_sources value = {.count = dice_below(&dice, 4)};
        value.first = choices[dice_below(&dice, 8)];
        value.last = choices[dice_below(&dice, 8)];
        keel_entity victim = choices[dice_below(&dice, 6)];
        forge(victim, components[dice_below(&dice, 3)], dice_one_in(&dice, 5) ? NULL : &value);
        bool whole = keel_game_hash(game) == hash;
        cr_assert(keel_game_save_bytes(game, &save));
        cr_assert_eq(keel_game_load_bytes(game, save.data, save.size, NULL), whole, "round %d", round);
        if (!whole)
            assert_error(&errors, KEEL_ERROR_FORMAT, "keel.parent is broken");
        refusals += !whole;
    }
    cr_assert(refusals > 200 && refusals < 300);
}

KEEL_RELATION(Chases, Chasers);

/* From a program that had Chases, where this one has Follows. */
static void save_chase(bool pending)
{
    build_family(1);
    keel_add_relation(builder, Chases);
    begin_family();
    cr_assert(keel_link(game, b, Chases, a) && keel_link(game, c, Chases, a) &&
              keel_link(game, a, Chases, c));
    if (pending)
        keel_cmd_link(keel_game_commands(game), d, Chases, a);
    cr_assert(keel_game_save_bytes(game, &save));
}

Test(load, a_relation_must_be_renamed_or_dropped_as_a_whole)
{
    const keel_rename all[] = {
        {"Chases", "Follows"}, {"Chasers", "Followers"}, {"Chases.order", "Follows.order"}};
    save_chase(false);
    for (unsigned chosen = 0; chosen < 8; chosen++) {
        keel_rename renames[3];
        keel_load_desc desc = {.renames = renames, .unknown = KEEL_UNKNOWN_DROP};
        for (unsigned index = 0; index < 3; index++)
            if (chosen >> index & 1)
                renames[desc.rename_count++] = all[index];
        build_family(1);
        begin();
        bool loaded = keel_game_load_bytes(game, save.data, save.size, &desc);
        cr_assert(error_log_explain(&errors, loaded == (chosen == 0 || chosen == 7)), "renames %u", chosen);
        if (!loaded)
            assert_error_among(&errors, KEEL_ERROR_FORMAT, "Follows, Followers and Follows.order",
                               "together");
        error_log_clear(&errors);
        assert_sources(follows, a, chosen == 7 ? "bc" : "");
    }
}

Test(load, a_cycle_is_refused_once_the_relation_forbids_them)
{
    save_chase(false);
    build_family(1);
    keel_add_relation(builder, Chases, .acyclic = true);
    begin();
    cr_assert_not(keel_game_load_bytes(game, save.data, save.size, NULL));
    assert_error(&errors, KEEL_ERROR_FORMAT, "Chases is broken", "has a cycle");
}

Test(load, a_pending_link_of_a_relation_that_the_game_lacks_is_dropped)
{
    save_chase(true);
    build_family(1);
    begin();
    cr_assert(
        keel_game_load_bytes(game, save.data, save.size, &(keel_load_desc){.unknown = KEEL_UNKNOWN_DROP}));
    error_log_clear(&errors);
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel.link", "lacks its relation");
}

Test(load, a_deep_chain_and_a_wide_family_are_checked_without_recursion)
{
    enum {
        COUNT = SANITIZED ? 5000 : 200000
    };
    start_tree();
    keel_entity last = f;
    bool linked = true;
    for (int count = 0; count < COUNT; count++) {
        keel_entity next = keel_spawn(world);
        linked &= keel_set_parent(game, next, last) && keel_link(game, next, Follows, f);
        last = next;
    }
    uint64_t hash = keel_game_hash(game);
    cr_assert(linked && keel_game_save_bytes(game, &save));
    start_tree();
    cr_assert(keel_game_load_bytes(game, save.data, save.size, NULL));
    cr_assert_eq(keel_game_hash(game), hash);
}
