/* The built-in kinds of parameter: what each gives, and what it refuses. */
#include "fixture.h"

static keel_entity subjects[3];

KEEL_SYSTEM(heal_by_batch, (batch, Healing, batch), (call, call))
{
    cr_assert(keel_call_is_batched(call) && !keel_call_renders(call));
    note("batch%zu", keel_call_batch(call));
    KEEL_SIMD_ROWS(row, batch)
        batch.health.points[row] += 10;
}

KEEL_SYSTEM(list_by_query, (query, Healths, query), (call, call))
{
    cr_assert_not(keel_call_is_batched(call));
    note("query");
    KEEL_BATCHES(Healths, batch, query)
        note("%d", (int)batch.health.points[0]);
}

GAME_TEST(parameter, a_batch_system_runs_for_each_batch_and_a_query_system_once)
{
    keel_add_system(builder, KEEL_UPDATE, heal_by_batch);
    keel_add_system(builder, KEEL_UPDATE, list_by_query);
    start();
    tick(1);
    assert_notes("query");
    spawn_batches(3, NULL);
    tick(1);
    assert_notes("batch0 batch1 batch2 query 10 11 12");
}

KEEL_QUERY(Hurt, (read, Health, health), (changed, Health));

KEEL_SYSTEM(mark_changed, (batch, Hurt, batch), (call, call))
{
    ((int *)keel_call_context(call))[batch.health.points[0]]++;
}

GAME_TEST(parameter, a_changed_term_skips_untouched_batches)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        int visits[3] = {0};
        keel_add_system(builder_on(threads), KEEL_UPDATE, mark_changed, .context = visits);
        start();
        spawn_batches(3, subjects);
        tick(2);
        keel_set_field(test.world, subjects[1], Health, most, 5);
        tick(2);
        cr_assert(visits[0] == 1 && visits[1] == 2 && visits[2] == 1);
    }
}

KEEL_SYSTEM(look_up, (lookup, Shield, shields), (lookup_write, Health, healths))
{
    Health health = {0};
    int32_t strength = 0;
    cr_assert(keel_lookup_has(shields, subjects[0]) && !keel_lookup_enabled(shields, subjects[0]));
    cr_assert(keel_lookup_enabled(healths, subjects[0]));
    cr_assert(keel_read_field(shields, subjects[0], Shield, strength, &strength));
    cr_assert(keel_write(healths, subjects[0], Health, 1, 2));
    cr_assert(keel_write_from(healths, subjects[0], Health, (const Health *)NULL));
    cr_assert(keel_read(healths, subjects[0], Health, &health));
    cr_assert_arr_eq(&health, KEEL_TYPE(Health)->default_value, sizeof health);
    cr_assert(keel_write(healths, subjects[0], Health, 1, 2));
    cr_assert(keel_read(healths, subjects[0], Health, &health));
    health.points += strength;
    cr_assert(keel_write_from(healths, subjects[0], Health, &health));
    cr_assert(keel_write_field(healths, subjects[0], Health, most, health.most * 2));

    for (size_t absent = 1; absent < LENGTH(subjects); absent++) {
        cr_assert_not(keel_lookup_has(healths, subjects[absent]) ||
                      keel_lookup_enabled(healths, subjects[absent]));
        cr_assert_not(keel_read(healths, subjects[absent], Health, &health));
        cr_assert_not(keel_write(healths, subjects[absent], Health, 1, 2));
    }
}

GAME_TEST(parameter, a_lookup_reads_and_writes_at_once_and_absence_is_no_error)
{
    keel_add_system(builder, KEEL_UPDATE, look_up);
    start();
    subjects[0] = keel_spawn(test.world, KEEL_DEFAULT(Health), KEEL_VALUE(Shield, 30));
    subjects[1] = keel_spawn(test.world, KEEL_DEFAULT(Frozen));
    subjects[2] = keel_spawn(test.world, KEEL_DEFAULT(Health));
    keel_enable(test.world, subjects[0], Shield, false);
    keel_despawn(test.world, subjects[2]);
    note_notices();
    tick(1);
    assert_notes("");
    Health health = {0};
    cr_assert(keel_get(test.world, subjects[0], Health, &health) && health.points == 31 && health.most == 4);
    assert_entity(subjects[1], "Frozen");
}

KEEL_SYSTEM(misuse_lookup, (lookup, Health, healths), (lookup_write, Owned, owneds))
{
    Position position;
    int32_t *number = NULL;
    keel_read(healths, subjects[0], Position, &position);
    keel_lookup_write((keel_lookup *)healths, subjects[0], KEEL_TYPE(Health), KEEL_WHOLE, &(Health){0});
    keel_lookup_read(healths, subjects[0], KEEL_TYPE(Health), 2, &position);
    keel_lookup_read(healths, subjects[0], KEEL_TYPE(Health), 0, NULL);
    keel_lookup_write(owneds, subjects[0], KEEL_TYPE(Owned), KEEL_FIELD(Owned, number), &number);
    keel_lookup_write(owneds, subjects[0], KEEL_TYPE(Owned), KEEL_FIELD(Owned, number), NULL);
}

GAME_TEST(parameter, a_misused_lookup_names_its_system_on_any_number_of_threads)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        keel_add_system(builder_on(threads), KEEL_UPDATE, misuse_lookup);
        start();
        subjects[0] = keel_spawn(test.world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Owned));
        uint64_t hash = keel_world_hash(test.world);
        tick(1);
        assert_among(TYPE, "read Position through a lookup of Health");
        assert_among(ACCESS, "write Health", "`lookup_write`");
        assert_among(ARGUMENT, "field 2", "Health");
        assert_among(ARGUMENT, "read Health", "NULL");
        assert_among(ARGUMENT, "Owned.number");
        assert_among(ARGUMENT, "write Owned", "NULL");
        for (size_t index = 0; index < test.errors.count; index++)
            cr_assert(strstr(test.errors.items[index].message, "system misuse_lookup"));
        assert_error_count(6);
        cr_assert_eq(keel_world_hash(test.world), hash);
    }
}

KEEL_SYSTEM(observe, (watch, Health, watch))
{
    keel_changes changes;
    cr_assert(keel_watch_poll(watch, &changes));
    note("+%zu=%zu-%zu", changes.gained_count, changes.changed_count, changes.lost_count);
}

GAME_TEST(parameter, each_watch_hears_of_each_change_once)
{
    keel_add_system(builder, KEEL_UPDATE, observe);
    keel_add_system(builder, KEEL_UPDATE, observe, .name = "rare", .disabled = true);
    start();
    spawn_batches(3, subjects);
    tick(1);
    keel_set(test.world, subjects[0], Health, 9);
    keel_despawn(test.world, subjects[1]);
    keel_game_enable(test.game, "rare", true);
    tick(2);
    assert_notes("+3=0-0 +0=1-1 +2=0-0 +0=0-0 +0=0-0");
}

KEEL_SYSTEM(optional, (optional_resource, Config, config), (optional_resource, Word, word))
{
    note("%d:%s", config ? (int)config->speed : -1, word ? word->text : "none");
}

GAME_TEST(parameter, an_optional_resource_may_be_null)
{
    keel_add_resource(builder, Config);
    keel_add_system(builder, KEEL_STARTUP, optional);
    start();
    assert_notes("3:none");
}

KEEL_SYSTEM(confused, (resource, Score, a), (optional_resource, Pad, b), (read, Config, c), (write, Pad, d),
            (data, Word, e), (batch, Healths, f), (batch, Placing, g))
{
}

GAME_TEST(parameter, the_wrong_kind_for_a_type_says_which_is_right)
{
    keel_add_resource(builder, Config);
    keel_add_state(builder, Score);
    keel_add_input(builder, Pad);
    keel_add_system(builder, KEEL_UPDATE, confused, .data = KEEL_DEFAULT(Score));
    keel_add_system(builder, KEEL_UPDATE, say);
    cr_assert_null(try_finish());
    assert_among(ACCESS, "parameter a", "Score, which is a state; use `read`");
    assert_among(ACCESS, "parameter b", "Pad, which is an input");
    assert_among(ACCESS, "parameter c", "a resource; use `resource`");
    assert_among(ACCESS, "parameter d", "`write` does not apply to Pad");
    assert_among(TYPE, "parameter e", "with Score as its data", "KEEL_VALUE(Word");
    assert_among(ACCESS, "parameter g", "only one `batch`");
    assert_among(TYPE, "system say", "with nothing as its data");
    assert_error_count(7);
}

KEEL_COMPONENT(OtherHealth, named("Health"), (float, points));

KEEL_SYSTEM(clash, (query, Healths, query), (lookup, OtherHealth, lookup))
{
}

GAME_TEST(parameter, a_namesake_component_is_refused)
{
    keel_add_system(builder, KEEL_UPDATE, clash);
    assert_fails(try_finish(), TYPE, "system clash", "Health");
}

KEEL_SYSTEM(create, (world, world))
{
    cr_assert_eq(keel_game_turn(test.game), KEEL_TURN_EXCLUSIVE);
    cr_assert(keel_alive(world, keel_spawn(world, KEEL_DEFAULT(Health))));
}

KEEL_SYSTEM(census, (world_read, world), (resimulating, again))
{
    note("%zu:%d", keel_world_count(world), *again);
    assert_fails(keel_spawn(test.world, KEEL_DEFAULT(Health)), LOCKED, "system census", "spawn");
}

GAME_TEST(parameter, only_an_exclusive_system_changes_the_world_at_once)
{
    keel_add_system(builder, KEEL_UPDATE, create);
    keel_add_system(builder, KEEL_UPDATE, census);
    start();
    tick(2);
    assert_notes("1:0 2:0");
}

KEEL_SYSTEM(keep, (local, Owned, kept), (data, Owned, given))
{
    *kept->number += *given->number;
    note("%d", (int)*kept->number);
}

GAME_TEST(parameter, locals_and_data_may_own_memory)
{
    Owned given = owned(5);
    keel_add_system(builder, KEEL_UPDATE, keep, .data = KEEL_VALUE_FROM(Owned, &given));
    start();
    tick(2);
    assert_notes("5 10");
}
