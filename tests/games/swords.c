/* Orbiting, scattering, striking and returning, and what kills earn. */
#include "arena.h"

static arena *open_calm(int32_t swords)
{
    Tuning tuning = calm_tuning();
    tuning.swords.at_first = swords;
    return arena_open((arena_desc){.tuning = &tuning});
}

/* A sword that will fly from one point to another within the next tick. */
static void hurl(arena *arena, keel_entity sword, keel_entity target, vec3s from, vec3s to)
{
    vec3s velocity = glms_vec3_scale(glms_vec3_sub(to, from), SECOND);
    keel_remove(arena->world, sword, Orbiting);
    keel_set(arena->world, sword, Hunting, .target = target);
    keel_set(arena->world, sword, Position, from.x, from.y, from.z);
    keel_set(arena->world, sword, Velocity, velocity.x, velocity.y, velocity.z);
}

Test(swords, circle_the_player_evenly_while_no_enemy_is_in_range)
{
    arena *arena = open_calm(standard_tuning.swords.at_first);
    arena_add_dummy(arena, arena->tuning.swords.range + 0.5f, 0);
    arena_play(arena, 2 * SECOND);

    entity_list swords = arena_list(arena, Orbiting);
    cr_assert_eq(swords.count, 7);
    float side = arena_distance(arena, swords.items[0], swords.items[1]);
    cr_assert_gt(side, 1);
    for (size_t i = 0; i < swords.count; i++) {
        cr_assert_float_eq(arena_distance(arena, swords.items[i], arena_player(arena)), 2, 0.05f);
        cr_assert_float_eq(arena_distance(arena, swords.items[i], swords.items[(i + 1) % 7]), side, 0.01f);
    }

    vec3s before = arena_position(arena, swords.items[0]);
    arena_play(arena, SECOND / 2);
    cr_assert_gt(glms_vec3_distance(before, arena_position(arena, swords.items[0])), 1);
    arena_close(arena);
}

Test(swords, leave_one_after_another)
{
    arena *arena = open_calm(7);
    arena_play(arena, SECOND);
    arena_add_dummy(arena, 8.5f, 0);

    bool has_left[7] = {false};
    int departures = 0;
    int last_departure = -SECOND;
    for (int tick = 0; tick < SECOND; tick++) {
        arena_play(arena, 1);
        entity_list hunters = arena_list(arena, Hunting);
        for (size_t i = 0; i < hunters.count; i++) {
            Sword sword = {0};
            keel_get(arena->world, hunters.items[i], Sword, &sword);
            if (has_left[sword.slot])
                continue;
            cr_assert_geq(tick - last_departure, 7, "a round of 54 ticks has 7 turns");
            has_left[sword.slot] = true;
            last_departure = tick;
            departures++;
        }
    }
    cr_assert_eq(departures, 7);
    arena_close(arena);
}

Test(swords, arc_through_the_air_strike_once_and_come_home)
{
    arena *arena = open_calm(1);
    keel_entity sword = arena_list(arena, Sword).items[0];
    keel_entity dummy = arena_add_dummy(arena, 7, 0);
    const int32_t health = arena_health(arena, dummy);

    float highest = 0;
    for (int tick = 0; tick < 3 * SECOND && !keel_has(arena->world, sword, Returning); tick++) {
        arena_play(arena, 1);
        highest = fmaxf(highest, arena_position(arena, sword).y);
    }
    cr_assert_gt(highest, 2);
    cr_assert_lt(arena_distance(arena, sword, dummy), 1);

    for (int tick = 0; tick < 2 * SECOND && !keel_has(arena->world, sword, Orbiting); tick++) {
        arena_play(arena, 1);
        cr_assert_gt(arena_position(arena, sword).y, 0);
    }
    cr_assert(keel_has(arena->world, sword, Orbiting));
    cr_assert_geq(health - arena_health(arena, dummy), arena->tuning.swords.least_damage);
    cr_assert_leq(health - arena_health(arena, dummy), arena->tuning.swords.most_damage);
    arena_close(arena);
}

Test(swords, hit_the_first_enemy_on_their_path_however_fast_they_fly)
{
    arena *arena = open_calm(1);
    keel_entity beside = arena_add_dummy(arena, 14, 1);
    keel_entity second = arena_add_dummy(arena, 20, 0);
    keel_entity first = arena_add_dummy(arena, 17, 0);
    keel_entity behind = arena_add_dummy(arena, 9, 0);
    const int32_t health = arena_health(arena, first);
    const float height = arena_position(arena, first).y;

    hurl(arena, arena_list(arena, Sword).items[0], second, (vec3s){{10, height, 0}},
         (vec3s){{30, height, 0}});
    arena_play(arena, 1);
    cr_assert_lt(arena_health(arena, first), health);
    cr_assert_eq(arena_health(arena, second), health);
    cr_assert_eq(arena_health(arena, beside), health);
    cr_assert_eq(arena_health(arena, behind), health);
    arena_close(arena);
}

Test(swords, pass_over_an_enemy_that_is_below_them)
{
    arena *arena = open_calm(1);
    keel_entity sword = arena_list(arena, Sword).items[0];
    keel_entity dummy = arena_add_dummy(arena, 17, 0);
    const int32_t health = arena_health(arena, dummy);

    hurl(arena, sword, dummy, (vec3s){{10, 2, 0}}, (vec3s){{30, 2, 0}});
    arena_play(arena, 1);
    cr_assert_gt(arena_position(arena, sword).x, 17);
    cr_assert_eq(arena_health(arena, dummy), health);
    arena_close(arena);
}

Test(swords, whose_target_is_gone_take_another_nearby_or_return)
{
    arena *arena = open_calm(2);
    entity_list swords = arena_list(arena, Sword);
    keel_entity gone = arena_add_dummy(arena, 20, 20);
    keel_entity other = arena_add_dummy(arena, 17, 0);
    hurl(arena, swords.items[0], gone, (vec3s){{15, 3, 0}}, (vec3s){{15, 3, 0}});
    hurl(arena, swords.items[1], gone, (vec3s){{-15, 3, 0}}, (vec3s){{-15, 3, 0}});
    keel_despawn(arena->world, gone);
    arena_play(arena, 1);

    Hunting hunting = {0};
    cr_assert(keel_get(arena->world, swords.items[0], Hunting, &hunting));
    cr_assert_eq(hunting.target, other);
    cr_assert(keel_has(arena->world, swords.items[1], Returning));
    arena_close(arena);
}

Test(progress, counts_a_kill_once_when_two_swords_make_it_together)
{
    arena *arena = open_calm(2);
    entity_list swords = arena_list(arena, Sword);
    keel_entity puppet = arena_add_enemy(arena, ENEMY_PUPPET, 15, 0);
    keel_set_field(arena->world, puppet, Health, left, 1);
    for (size_t i = 0; i < swords.count; i++)
        hurl(arena, swords.items[i], puppet, (vec3s){{13, 1, 0}}, (vec3s){{17, 1, 0}});
    arena_play(arena, 1);

    cr_assert_eq(arena_list(arena, Returning).count, 2);
    cr_assert_not(keel_alive(arena->world, puppet));
    cr_assert_eq(keel_state(arena->game, Progress)->kills, 1);
    cr_assert_eq(keel_state(arena->game, Progress)->score, 20);
    arena_close(arena);
}

Test(progress, earns_a_sword_for_as_many_kills_as_there_are_swords_up_to_the_limit)
{
    Tuning tuning = calm_tuning();
    tuning.swords.at_most = 9;
    tuning.enemies[ENEMY_BAT].speed = 0;
    arena *arena = arena_open((arena_desc){.tuning = &tuning});

    for (uint32_t kills = 1; kills <= 7 + 8 + 9; kills++) {
        arena_add_enemy(arena, ENEMY_BAT, 5, 0);
        arena_play(arena, 2 * SECOND);
        cr_assert_eq(keel_state(arena->game, Progress)->kills, kills);
        cr_assert_eq(arena_list(arena, Sword).count, 7u + (kills >= 7) + (kills >= 7 + 8));
    }
    arena_close(arena);
}
