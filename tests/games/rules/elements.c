/* Lightning, metal, fire and frost. */
#include "field.h"

#define FAR 20.0f /* beyond the range of any sword */

static field *open_with(UpgradeKind element, int32_t rank, int32_t swords)
{
    Tuning tuning = calm_tuning(swords);
    edit_upgrade(&tuning, element)->first_rank = rank;
    return open_tuned(tuning);
}

Test(elements, each_that_is_learnt_takes_every_fourth_sword_into_its_cuts)
{
    for (int which = 0; which < 4; which++) {
        field *field = open_with((UpgradeKind)(UPGRADE_LIGHTNING + which), 1, 8);
        play(field, 1);
        for (int32_t slot = 0; slot < 8; slot++)
            cr_assert_eq(sword_of(field, sword_in_slot(field, slot)).element,
                         slot % 4 == which ? (Element)(ELEMENT_LIGHTNING + which) : ELEMENT_NONE);

        COUNT_EVENTS(field, Arc, arcs);
        COUNT_EVENTS(field, Explosion, explosions);
        add_dummy(field, 4, 0);
        add_dummy(field, 5, 0);
        play(field, 3 * SECOND);
        cr_assert_eq(arcs > 0, which == 0);
        cr_assert_eq(explosions > 0, which == 2);
        cr_assert_eq(count_of(field, Chilled) > 0, which == 3);
        close_field(field);
    }
}

Test(lightning, jumps_once_to_each_next_enemy_further_and_harder_with_rank)
{
    for (int32_t rank = 1; rank <= 2; rank++) {
        field *field = open_with(UPGRADE_LIGHTNING, rank, 0);
        keel_entity row[6];
        for (int i = 0; i < 6; i++)
            row[i] = add_dummy(field, FAR, 3.0f * (float)i);
        const keel_entity apart = add_dummy(field, FAR, -5);
        strike(field, row[0], CUT, ELEMENT_LIGHTNING);
        play(field, 5);

        cr_assert_eq(harm_to(field, row[0]), CUT);
        for (int i = 1; i < 6; i++)
            cr_assert_eq(harm_to(field, row[i]), i <= field->tuning.lightning.jumps + rank
                                                     ? field->tuning.lightning.damage * rank
                                                     : 0);
        cr_assert_eq(harm_to(field, apart), 0);
        close_field(field);
    }
}

Test(metal, grows_with_each_enemy_that_it_pierces_up_to_a_limit_and_shrinks_again)
{
    enum {
        ROW = 5
    };
    Tuning tuning = calm_tuning(2);
    tuning.upgrades.metal.first_rank = 1;
    tuning.metal = (MetalTuning){.growth = 0.5f, .largest = 2};
    tuning.focus.might_per_mana = 0.1f;
    field *field = open_tuned(tuning);
    keel_entity row[ROW];
    for (int i = 0; i < ROW; i++)
        row[i] = add_dummy(field, 14 + 1.5f * (float)i, 0);
    press(field, .focus = true, .cursor = {{1, 0, 0}});
    play_until(field, SECOND, mode_of(field, Stance) == STANCE_SCATTER);

    /* The other sword is plain. */
    const int32_t plain = 10 * CUT;
    const float sizes[ROW] = {1, 1.5f, 2, 2, 2};
    for (int i = 0; i < ROW; i++)
        assert_near(harm_to(field, row[i]) - plain, plain * sizes[i], 4);
    cr_assert_eq(sword_of(field, sword_in_slot(field, 0)).size, 1);
    for (int i = 0; i < ROW; i++)
        keel_despawn(field->world, row[i]);
    play(field, 3 * SECOND);
    cr_assert_eq(sword_of(field, sword_in_slot(field, 1)).size, 1);
    close_field(field);
}

Test(metal, strikes_once_more_in_a_hunt_for_each_rank)
{
    field *field = open_with(UPGRADE_METAL, 2, 2);
    const keel_entity metal = sword_in_slot(field, 1);
    for (int i = 0; i < 9; i++) {
        const int rank = i / 3;
        add_dummy(field, 4 + 1.5f * (float)rank, 1.5f * (float)(i % 3 - 1));
    }
    play_until(field, 3 * SECOND, keel_has(field->world, metal, Returning));
    cr_assert_eq(sword_of(field, metal).spirit, field->tuning.swords.spirit - 3);
    close_field(field);
}

Test(fire, a_mark_explodes_once_when_its_fuse_is_out_and_marks_nothing_else)
{
    field *field = open_with(UPGRADE_FIRE, 2, 0);
    const FireTuning fire = field->tuning.fire;
    const keel_entity bearer = add_dummy(field, FAR, 0);
    const keel_entity near = add_dummy(field, FAR, fire.radius);
    const keel_entity far = add_dummy(field, FAR, -fire.radius - 1);
    COUNT_EVENTS(field, Explosion, explosions);

    strike(field, bearer, CUT, ELEMENT_FIRE);
    play(field, (int)(fire.fuse_seconds * SECOND) - 2);
    cr_assert(keel_has(field->world, bearer, Marked));
    cr_assert_eq(harm_to(field, near), 0);
    strike(field, bearer, CUT, ELEMENT_FIRE);
    play(field, 6);
    cr_assert_eq(harm_to(field, bearer), 2 * CUT + 2 * fire.damage,
                 "a second cut does not lengthen the fuse");
    cr_assert_eq(harm_to(field, near), 2 * fire.damage);
    cr_assert_eq(harm_to(field, far), 0);

    play(field, 2 * SECOND);
    cr_assert_eq(explosions, 1);
    close_field(field);
}

Test(fire, explodes_at_once_if_the_bearer_dies_by_that_cut_or_a_later_one)
{
    for (int later = 0; later < 2; later++) {
        field *field = open_with(UPGRADE_FIRE, 1, 0);
        const keel_entity bearer = add_dummy(field, FAR, 0);
        const keel_entity near = add_dummy(field, FAR, 1.5f);
        if (later) {
            strike(field, bearer, CUT, ELEMENT_FIRE);
            play(field, 2);
        }
        strike(field, bearer, DUMMY_HEALTH, ELEMENT_FIRE);
        play(field, 2);
        cr_assert_eq(harm_to(field, near), field->tuning.fire.damage);
        close_field(field);
    }
}

Test(fire, marks_go_quietly_when_the_run_does)
{
    field *field = open_with(UPGRADE_FIRE, 1, 0);
    COUNT_EVENTS(field, Explosion, explosions);
    strike(field, add_dummy(field, FAR, 0), CUT, ELEMENT_FIRE);
    press(field, .pause = true);
    cr_assert_eq(count_of(field, Marked), 1);
    press(field, .leave = true);
    press(field, .confirm = true);
    cr_assert_eq(explosions, 0);
    close_field(field);
}

static float walked_in_a_second(field *field, keel_entity enemy)
{
    const float before = distance_between(field, enemy, player_of(field));
    play(field, SECOND);
    return before - distance_between(field, enemy, player_of(field));
}

Test(frost, slows_the_enemy_and_those_beside_it_for_a_while)
{
    field *field = open_with(UPGRADE_FROST, 2, 0);
    const float speed = field->tuning.enemies.puppet.speed;
    const keel_entity puppet = add_enemy(field, ENEMY_PUPPET, FAR, 0);
    const keel_entity beside = add_dummy(field, FAR, 1.5f);
    const keel_entity apart = add_dummy(field, FAR, -3);
    strike(field, puppet, 1, ELEMENT_FROST);
    play(field, 1);
    cr_assert(keel_has(field->world, beside, Chilled) && !keel_has(field->world, apart, Chilled));

    const float slowed = walked_in_a_second(field, puppet);
    assert_near(slowed, speed / (1 + 2 * field->tuning.frost.slowing), 0.01);
    play(field, (int)(field->tuning.frost.seconds * SECOND) - SECOND + 1);
    const float thawed = walked_in_a_second(field, puppet);
    assert_near(thawed, speed, 0.01);
    close_field(field);
}
