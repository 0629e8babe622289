/* Each mistake gets one message, and changes nothing. */
#include "fleet.h"

static keel_entity ship;
static keel_entity instance;
static keel_entity dead;
static uint64_t hash;

static void set_up(void)
{
    open_fleet();
    ship = define_ship(KEEL_NULL_ENTITY);
    instance = keel_instantiate(game, "ship");
    dead = keel_spawn(world);
    keel_despawn(world, dead);
    hash = keel_game_hash(game);
}

TestSuite(misuse, .init = set_up, .fini = tear_down);

#define assert_refused(call, code, ...)                        \
    do {                                                       \
        cr_assert(!(call));                                    \
        assert_error(&errors, KEEL_ERROR_##code, __VA_ARGS__); \
        cr_assert_eq(keel_game_hash(game), hash);              \
    } while (0)

Test(misuse, a_name_must_be_given_and_new)
{
    assert_refused(keel_define_prefab(game, NULL), ARGUMENT, "needs a name");
    assert_refused(keel_define_variant(game, "", "ship"), ARGUMENT, "needs a name");
    assert_refused(keel_define_prefab(game, "ship"), DUPLICATE, "already a prefab named \"ship\"", "despawn");
    assert_refused(keel_define_variant(game, "ship", "ship"), DUPLICATE, "already a prefab");
    assert_refused(keel_prefab_adopt(game, "ship", instance), DUPLICATE, "already a prefab");
}

Test(misuse, an_unknown_prefab_is_named)
{
    assert_refused(keel_instantiate(game, "shop"), NOT_FOUND, "no prefab named \"shop\"");
    assert_refused(keel_instantiate(game, NULL), NOT_FOUND, "no prefab named \"NULL\"");
    assert_refused(keel_instantiate_many(game, "shop", NULL, 2), NOT_FOUND, "\"shop\"");
    assert_refused(keel_define_variant(game, "mall", "shop"), NOT_FOUND, "\"shop\"");
    assert_refused(keel_cmd_instantiate(keel_game_commands(game), "shop"), NOT_FOUND, "\"shop\"");
}

Test(misuse, only_a_part_of_a_template_takes_a_child)
{
    keel_entity lurker = keel_spawn(world, KEEL_DEFAULT(keel_hidden));
    hash = keel_game_hash(game);
    assert_refused(keel_define_child(game, instance, "x"), ARGUMENT, "no part of a prefab",
                   "keel_set_parent");
    assert_refused(keel_define_child(game, dead, "x"), ARGUMENT, "no part of a prefab");
    assert_refused(keel_define_child(game, lurker, "x"), ARGUMENT, "no part of a prefab");
}

Test(misuse, only_a_living_root_is_adopted_or_cloned)
{
    assert_refused(keel_prefab_adopt(game, "x", dead), DEAD, "\"x\"", "not alive");
    assert_refused(keel_prefab_adopt(game, "x", part(instance, "turret")), ARGUMENT, "detach it first");
    assert_refused(keel_prefab_adopt(game, "x", ship), DUPLICATE, "define a variant");
    assert_refused(keel_game_clone_tree(game, dead, NULL, 0), DEAD, "clone the tree", "not alive");
}

Test(misuse, null_lists_are_refused)
{
    assert_refused(keel_prefab_define(game, "x", NULL, 1), ARGUMENT, "`values` is NULL");
    assert_refused(keel_prefab_define_child(game, ship, "x", NULL, 1), ARGUMENT, "`values` is NULL");
    assert_refused(keel_game_instantiate_many(game, "ship", NULL, 1, NULL, 1), ARGUMENT, "`values` is NULL");
    assert_refused(keel_game_instantiate(game, "ship", NULL, 2), ARGUMENT, "2 overrides", "NULL");
    assert_refused(keel_commands_instantiate(keel_game_commands(game), "ship", NULL, 2), ARGUMENT,
                   "2 overrides", "NULL");
    cr_assert(!keel_game_instantiate(NULL, "ship", NULL, 0) &&
              !keel_commands_instantiate(NULL, "ship", NULL, 0));
}

Test(misuse, a_bad_override_is_refused_at_once_and_by_command)
{
    const struct {
        keel_edit edit;
        keel_error_code code;
        const char *fragment;
    } cases[] = {
        {keel_edit_from_value(KEEL_VALUE(keel_parent, instance)), KEEL_ERROR_ACCESS, "keel.parent"},
        {keel_edit_from_value(KEEL_DEFAULT(keel_prefab)), KEEL_ERROR_ACCESS, "keel.prefab"},
        {KEEL_WITH_FIELD(Letter, number, NULL), KEEL_ERROR_ARGUMENT, "Letter.number alone"},
        {{KEEL_EDIT_SET_FIELD, 5, KEEL_TYPE(Health), &hash}, KEEL_ERROR_ARGUMENT, "field 5 of Health"},
        {{KEEL_EDIT_DISABLE, 0, KEEL_TYPE(Health), NULL}, KEEL_ERROR_TYPE, "toggleable"},
        {keel_edit_from_value(KEEL_DEFAULT(float)), KEEL_ERROR_TYPE, "not a struct"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        const keel_edit *edit = &cases[index].edit;
        cr_assert(!keel_game_instantiate(game, "ship", edit, 1));
        assert_error(&errors, cases[index].code, cases[index].fragment);
        cr_assert(!keel_prefab_define_variant(game, "x", "ship", edit, 1));
        assert_error(&errors, cases[index].code, cases[index].fragment);
        cr_assert(!keel_commands_clone_tree(keel_game_commands(game), instance, edit, 1));
        assert_error(&errors, cases[index].code, cases[index].fragment);
        cr_assert_eq(keel_game_hash(game), hash);
    }
    assert_refused(keel_define_prefab(game, "x", KEEL_VALUE(keel_parent, ship)), ACCESS, "keel.parent");
    assert_refused(keel_instantiate_many(game, "ship", NULL, 1, KEEL_DEFAULT(keel_children)), ACCESS,
                   "keel.children");
    run_ticks(1);
}

Test(misuse, an_open_loop_refuses_it)
{
    KEEL_BATCHES(Living, batch, keel_query_create(world, KEEL_TYPE(Living))) {
        cr_assert(!keel_instantiate(game, "ship"));
        assert_error(&errors, KEEL_ERROR_LOCKED, "instantiate a prefab inside a loop", "record a command");
    }
    cr_assert_eq(keel_game_hash(game), hash);
}

KEEL_SYSTEM(meddle, (call, call))
{
    keel_instantiate(keel_call_game(call), "ship");
}

Test(misuse, ordinary_systems_and_render_are_refused)
{
    build_fleet(1);
    keel_add_system(builder, KEEL_UPDATE, meddle);
    keel_add_system(builder, KEEL_RENDER, meddle, .name = "draw");
    start_fleet();
    define_ship(KEEL_NULL_ENTITY);
    run_ticks(1);
    assert_error(&errors, KEEL_ERROR_LOCKED, "instantiate a prefab while systems are running");
    keel_game_render(game);
    assert_error(&errors, KEEL_ERROR_LOCKED, "instantiate a prefab in RENDER");
    cr_assert_eq(keel_world_count(world), 0);
}

Test(misuse, a_game_without_the_module_says_so)
{
    build(keel_hierarchy_module);
    start();
    hash = keel_game_hash(game);
    cr_assert(!keel_prefab_find(game, "ship"));
    assert_refused(keel_define_prefab(game, "ship"), NOT_FOUND, "add keel_prefab_module");
    assert_refused(keel_cmd_instantiate(keel_game_commands(game), "ship"), NOT_FOUND,
                   "add keel_prefab_module");
}
