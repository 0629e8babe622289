/* Each upgrade that is not an element, taken at a level and measured in play. */
#include "field.h"

#include <strings.h>

/* A game in which that upgrade has been taken, or else one that does nothing. */
static field *open_after(UpgradeKind kind, bool real, int32_t swords)
{
    Tuning tuning = calm_tuning(swords);
    tuning.swords.each_level = 0;
    tuning.recall.spirit_recovery = 1e4f;
    for (UpgradeKind other = 0; other < UPGRADE_KINDS; other++)
        edit_upgrade(&tuning, other)->frequency = other == kind;
    if (!real)
        edit_upgrade(&tuning, kind)->bonus = 0;

    field *field = open_tuned(tuning);
    keel_edit_state(field->game, Progress)->experience = tuning.levels.first_cost;
    play(field, 2);
    press(field, .choice = 1);
    cr_assert_eq(state_of(field, Upgrades)->ranks[kind], 1);
    return field;
}

typedef struct effect {
    double without, with, bonus;
} effect;

static effect effect_of(UpgradeKind kind, int32_t swords, double (*measure)(field *field))
{
    field *plain = open_after(kind, false, swords);
    field *better = open_after(kind, true, swords);
    const effect effect = {measure(plain), measure(better), upgrade_tuning(&better->tuning, kind)->bonus};
    cr_assert_gt(effect.bonus, 0);
    close_field(plain);
    close_field(better);
    return effect;
}

static void assert_scales(effect effect, double margin)
{
    assert_near(effect.with / effect.without, 1 + effect.bonus, margin);
}

static void assert_adds(effect effect, double times)
{
    assert_near(effect.with - effect.without, effect.bonus * times, 0.01);
}

Test(upgrades, are_found_in_the_tuning_by_their_kind)
{
    cr_assert_eq(KEEL_TYPE(UpgradesTuning)->field_count, UPGRADE_KINDS);
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
        cr_assert_eq(strcasecmp(KEEL_TYPE(UpgradeKind)->enumerators[kind].name + strlen("UPGRADE_"),
                                KEEL_TYPE(UpgradesTuning)->fields[kind].name),
                     0);
}

static double mean_cut(field *field)
{
    const keel_entity dummy = add_dummy(field, 4, 0);
    COUNT_EVENTS(field, Wound, wounds);
    play_until(field, 30 * SECOND, wounds >= 1000);
    return harm_to(field, dummy) / (double)wounds;
}

Test(upgrades, edge_cuts_harder)
{
    assert_scales(effect_of(UPGRADE_EDGE, 81, mean_cut), 1e-6);
}

Test(upgrades, insight_makes_some_cuts_critical)
{
    const effect effect = effect_of(UPGRADE_INSIGHT, 81, mean_cut);
    cr_assert_eq(effect.without, CUT);
    assert_near((effect.with / CUT - 1) / (standard_tuning().swords.critical_might - 1), effect.bonus, 0.03);
}

static double swords(field *field)
{
    return (double)count_of(field, Sword);
}

Test(upgrades, swords_adds_swords)
{
    assert_adds(effect_of(UPGRADE_SWORDS, 7, swords), 1);
}

static double early_launches(field *field)
{
    add_dummy(field, 4, 0);
    COUNT_EVENTS(field, SwordLaunched, launches);
    play(field, SECOND / 3);
    return (double)launches;
}

static double top_sword_speed(field *field)
{
    add_dummy(field, 30, 0);
    const keel_entity sword = sword_in_slot(field, 0);
    keel_set(field->world, sword, Hunting, .target = list_of(field, Enemy).items[0], .cuts_left = 1);
    play(field, SECOND * 3 / 4);
    const vec3s before = position_of(field, sword);
    play(field, 1);
    return glms_vec3_distance(before, position_of(field, sword));
}

Test(upgrades, haste_sends_swords_out_sooner_and_faster)
{
    assert_scales(effect_of(UPGRADE_HASTE, 81, early_launches), 0.05);
    assert_scales(effect_of(UPGRADE_HASTE, 1, top_sword_speed), 0.01);
}

static double distance_at_first_launch(field *field)
{
    const keel_entity puppet = add_enemy(field, ENEMY_PUPPET, 13, 0);
    keel_set_field(field->world, puppet, Enemy, speed, 0.3f);
    play_until(field, 20 * SECOND, count_of(field, Hunting) > 0);
    return distance_between(field, puppet, list_of(field, Hunting).items[0]) -
           field->tuning.enemies.puppet.radius;
}

Test(upgrades, reach_finds_enemies_further_off)
{
    assert_scales(effect_of(UPGRADE_REACH, 21, distance_at_first_launch), 0.06);
}

static double rested_spirit(field *field)
{
    press(field, .recall = true);
    play(field, SECOND / 2);
    return sword_of(field, sword_in_slot(field, 0)).spirit;
}

Test(upgrades, spirit_deepens_each_sword)
{
    assert_scales(effect_of(UPGRADE_SPIRIT, 1, rested_spirit), 1e-6);
}

static double health(field *field)
{
    cr_assert_eq(harm_to(field, player_of(field)), 0);
    return health_of(field, player_of(field));
}

Test(upgrades, vitality_gives_health_and_the_room_for_it)
{
    assert_adds(effect_of(UPGRADE_VITALITY, 0, health), 1);
}

static double health_ten_seconds_after_a_wound(field *field)
{
    strike(field, player_of(field), 50, ELEMENT_NONE);
    play(field, 10 * SECOND);
    return health_of(field, player_of(field));
}

Test(upgrades, renewal_heals)
{
    assert_adds(effect_of(UPGRADE_RENEWAL, 0, health_ten_seconds_after_a_wound), 10);
}

static double walk(field *field)
{
    keel_set_input(field->game, Controls, .move = {{1, 0, 0}});
    play(field, SECOND);
    return position_of(field, player_of(field)).x;
}

Test(upgrades, stride_walks_faster)
{
    assert_scales(effect_of(UPGRADE_STRIDE, 0, walk), 1e-4);
}

static double distance_at_attraction(field *field)
{
    strike(field, add_enemy(field, ENEMY_GOLEM, 9, 0), DUMMY_HEALTH, ELEMENT_NONE);
    keel_set_input(field->game, Controls, .move = {{0.5f, 0, 0}});
    play(field, 1);
    const keel_entity orb = list_of(field, Orb).items[0];
    const float x = position_of(field, orb).x;
    play_until(field, 4 * SECOND, position_of(field, orb).x != x);
    return x - state_of(field, Player)->position.x;
}

Test(upgrades, lodestone_draws_orbs_from_further_off)
{
    assert_scales(effect_of(UPGRADE_LODESTONE, 0, distance_at_attraction), 0.03);
}

static double mana_after_a_second(field *field)
{
    keel_edit_state(field->game, Player)->mana = 0;
    play(field, SECOND);
    return state_of(field, Player)->mana;
}

Test(upgrades, mana_returns_sooner)
{
    assert_scales(effect_of(UPGRADE_MANA, 0, mana_after_a_second), 1e-4);
}

static double stamina_after_a_second(field *field)
{
    keel_edit_state(field->game, Player)->stamina = 0;
    play(field, SECOND);
    return state_of(field, Player)->stamina;
}

Test(upgrades, stamina_returns_sooner)
{
    assert_scales(effect_of(UPGRADE_STAMINA, 0, stamina_after_a_second), 1e-4);
}
