/* Many instances in one call, of lone templates and of trees. */
#include "fleet.h"

TestSuite(many, .init = open_fleet, .fini = tear_down);

enum {
    COUNT = 300,
    TRAITS = 8
};

/* Each trait but the first two rules out one bulk spawn. */
static void define_with_trait(int trait)
{
    open_fleet();
    keel_entity outsider = keel_spawn(world);
    keel_entity root = keel_define_prefab(game, "thing", KEEL_VALUE(Health, 3), KEEL_DEFAULT(Position),
                                          KEEL_DEFAULT(Ping), KEEL_VALUE(Shield, 2));
    if (trait == 1 || trait == 2)
        keel_set(world, root, Crew, KEEL_STRING("all"),
                 KEEL_ITEMS(Entities, outsider, trait == 2 ? root : outsider));
    if (trait == 3)
        keel_set(world, root, Aim, root);
    if (trait == 4)
        keel_enable(world, root, Shield, false);
    if (trait == 5)
        keel_entity_set_name(world, root, "thing");
    if (trait == 6)
        keel_link(game, root, Guards, outsider);
    if (trait == 7)
        keel_define_child(game, root, "part", KEEL_VALUE(Aim, root));
}

Test(many, it_gives_the_same_world_as_one_at_a_time)
{
    Position positions[COUNT];
    for (int index = 0; index < COUNT; index++)
        positions[index] = (Position){index, -index};
    for (int trait = 0; trait < TRAITS; trait++) {
        keel_entity singly[COUNT];
        keel_entity together[COUNT];
        define_with_trait(trait);
        for (int index = 0; index < COUNT; index++)
            singly[index] =
                keel_instantiate(game, "thing", KEEL_VALUE(Position, index, -index), KEEL_VALUE(Hit, 4));
        uint64_t expected = keel_game_hash(game);

        define_with_trait(trait);
        cr_assert(keel_instantiate_many(game, "thing", together, COUNT, KEEL_ARRAY(Position, positions),
                                        KEEL_VALUE(Hit, 4)));
        cr_assert_eq(keel_game_hash(game), expected, "with trait %d", trait);
        cr_assert_arr_eq(together, singly, sizeof singly);
        cr_assert(is_at(together[9], 9, -9) && points_of(together[9]) == 3);
    }
}

Test(many, each_tree_points_into_itself)
{
    keel_entity base = keel_spawn(world);
    keel_entity ships[3];
    define_ship(base);
    cr_assert(keel_instantiate_many(game, "ship", ships, 3));
    for (int index = 0; index < 3; index++)
        assert_ship(ships[index], base, false);
}

Test(many, values_with_hooks_are_handed_over_once)
{
    keel_define_prefab(game, "lone");
    keel_define_prefab(game, "owner", KEEL_VALUE(Letter, new_number(1)));
    const char *const names[] = {"lone", "owner"};
    for (int index = 0; index < 2; index++) {
        int before = live_letters;
        keel_entity roots[3];
        cr_assert(keel_instantiate_many(game, names[index], NULL, 0, KEEL_VALUE(Letter, new_number(2))));
        cr_assert_eq(live_letters, before);
        cr_assert(keel_instantiate_many(game, names[index], roots, 3, KEEL_VALUE(Letter, new_number(3))));
        cr_assert(number_of(roots[2]) == 3 && live_letters == before + 3);
        const Letter letters[] = {{new_number(4)}, {new_number(5)}};
        cr_assert(keel_instantiate_many(game, names[index], roots, 2, KEEL_ARRAY(Letter, letters)));
        cr_assert(number_of(roots[0]) == 4 && number_of(roots[1]) == 5 && live_letters == before + 5);
    }
}

Test(many, a_failure_in_the_last_takes_back_the_others)
{
    keel_entity post = keel_define_prefab(game, "post");
    keel_define_child(game, post, NULL, KEEL_VALUE(Letter, new_number(1)));
    letter_copies_until_failure = 3;
    cr_assert(!keel_instantiate_many(game, "post", NULL, 3));
    assert_error(&errors, KEEL_ERROR_CALLBACK, "copy hook of Letter");
    cr_assert(keel_world_count(world) == 0 && live_letters == 1);
}

Test(many, a_component_given_twice_is_refused_whatever_the_template)
{
    for (int trait = 0; trait < TRAITS; trait++) {
        define_with_trait(trait);
        cr_assert(
            !keel_instantiate_many(game, "thing", NULL, 2, KEEL_VALUE(Health, 1), KEEL_VALUE(Health, 2)));
        assert_error(&errors, KEEL_ERROR_ARGUMENT, "Health is given twice");
    }
}
