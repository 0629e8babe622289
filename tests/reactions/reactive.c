/* Reactive systems and their clean-ups. */
#include "../modules/fixture.h"

#include <keel/modules/reaction.h>

KEEL_STATE(Tally, (int32_t, count));
KEEL_TAG(Bar);
KEEL_QUERY(Healing, (write, Health, health));

static keel_world *world;
static keel_entity a, b, c;

static void build_core(void)
{
    build(keel_core_module);
}

static void begin(void)
{
    start();
    world = keel_game_world(game);
    a = keel_spawn(world, KEEL_VALUE(Health, 1));
    b = keel_spawn(world, KEEL_VALUE(Health, 2));
    c = keel_spawn(world);
}

TestSuite(reactive, .init = build_core, .fini = tear_down);

#define assert_tick(expected)   \
    do {                        \
        run_ticks(1);           \
        assert_trace(expected); \
    } while (0)

/* As "+a" for a gain, "=a" for a change and "-a" for a loss. */
static void note_change(const char *prefix, const keel_change *change)
{
    static const char signs[] = {[KEEL_GAINED] = '+', [KEEL_CHANGED] = '=', [KEEL_LOST] = '-'};
    keel_entity entity = change->entity;
    note("%s%c%s", prefix, signs[change->kind],
         entity == a   ? "a"
         : entity == b ? "b"
         : entity == c ? "c"
                       : "?");
}

KEEL_SYSTEM(show, (change, change))
{
    note_change("", change);
}

KEEL_SYSTEM(hide, (change, change))
{
    note_change("undo", change);
}

/* a changes, b loses its health and c gains some. */
static void change_all(void)
{
    cr_assert(keel_set(world, a, Health, 5) && keel_despawn(world, b) && keel_add(world, c, Health));
}

Test(reactive, runs_for_the_lost_then_the_gained_then_the_changed)
{
    keel_add_reactive(builder, KEEL_UPDATE, show, KEEL_TYPE(Health), KEEL_GAINED | KEEL_CHANGED | KEEL_LOST);
    begin();
    assert_tick("+a +b");
    assert_tick("");
    change_all();
    assert_tick("-b +c =a");
    keel_remove(world, c, Health);
    keel_add(world, a, keel_hidden);
    assert_tick("-a -c");
    keel_set(world, a, Health, 6);
    assert_tick("");
}

Test(reactive, runs_for_the_kinds_asked_for_and_cleans_up_before_a_change_and_after_a_loss)
{
    static const struct {
        uint32_t on;
        const keel_function *cleanup;
        const char *trace;
    } cases[] = {
        {0, NULL, "+c =a"},
        {KEEL_LOST, NULL, "-b"},
        {KEEL_CHANGED, NULL, "=a"},
        {0, KEEL_FUNCTION(hide), "undo-b +c undo=a =a"},
        {KEEL_GAINED, KEEL_FUNCTION(hide), "undo-b +c"},
        {KEEL_LOST, KEEL_FUNCTION(hide), "undo-b -b"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        if (index)
            build_core();
        keel_add_reactive(builder, KEEL_UPDATE, show, KEEL_TYPE(Health), cases[index].on,
                          cases[index].cleanup);
        begin();
        run_ticks(1);
        take_trace();
        change_all();
        assert_tick(cases[index].trace);
    }
}

KEEL_SYSTEM(heal_to_two, (batch, Healing, batch))
{
    KEEL_ROWS(i, batch)
        batch.health.points[i] = 2;
}

Test(reactive, sees_the_net_effect_of_any_write)
{
    keel_add_reactive(builder, KEEL_UPDATE, show, KEEL_TYPE(Health), KEEL_CHANGED | KEEL_LOST,
                      .system = {.after = "heal_to_two"});
    keel_add_system(builder, KEEL_UPDATE, heal_to_two, .disabled = true);
    begin();
    assert_tick("");
    cr_assert(keel_set(world, a, Health, 7) && keel_set(world, a, Health, 1));
    cr_assert(keel_remove(world, b, Health) && keel_set(world, b, Health, 2) && keel_add(world, b, Bar));
    cr_assert(keel_add(world, c, Health) && keel_remove(world, c, Health));
    assert_tick("");
    keel_game_enable(game, "heal_to_two", true);
    assert_tick("=a");
    assert_tick("");
}

KEEL_CONDITION(counted, (read, Tally, tally))
{
    return tally->count;
}

Test(reactive, changes_wait_while_it_does_not_run_and_each_system_has_its_own)
{
    keel_add_state(builder, Tally);
    keel_add_reactive(builder, KEEL_UPDATE, show, KEEL_TYPE(Health),
                      .system = {.when = KEEL_FUNCTION(counted)});
    keel_add_reactive(builder, KEEL_UPDATE, show, KEEL_TYPE(Health), .system = {.name = "again"});
    begin();
    assert_tick("+a +b");
    change_all();
    assert_tick("+c =a");
    keel_edit_state(game, Tally)->count = 1;
    assert_tick("+a +c");
}

KEEL_SYSTEM(raise_to_three, (change, change), (lookup_write, Health, healths))
{
    Health health = {0};
    note_change("", change);
    if (keel_read(healths, change->entity, Health, &health) && health.points < 3)
        keel_write(healths, change->entity, Health, health.points + 1);
}

Test(reactive, what_it_writes_is_a_change_at_its_next_run)
{
    keel_add_reactive(builder, KEEL_UPDATE, raise_to_three, KEEL_TYPE(Health));
    begin();
    assert_tick("+a +b");
    assert_tick("=a =b");
    assert_tick("=a");
    assert_tick("");
}

KEEL_SYSTEM(add_bar, (change, change), (local, Tally, bars), (commands, commands))
{
    note("%d", ++bars->count);
    keel_cmd_add(commands, change->entity, Bar);
}

KEEL_SYSTEM(remove_bar, (commands, later), (local, Tally, own), (local, Tally, bars), (change, change))
{
    note("%d/%d", --bars->count, ++own->count);
    keel_cmd_remove(later, change->entity, Bar);
}

Test(reactive, a_clean_up_shares_commands_and_locals_of_the_same_name)
{
    keel_add_reactive(builder, KEEL_UPDATE, add_bar, KEEL_TYPE(Health), .cleanup = KEEL_FUNCTION(remove_bar));
    begin();
    assert_tick("1 2");
    cr_assert(keel_set(world, a, Health, 9) && keel_remove(world, b, Health));
    assert_tick("1/1 0/2 1");
    cr_assert(keel_has(world, a, Bar) && !keel_has(world, b, Bar));
}

KEEL_SYSTEM(slay_both, (change, change), (world, own))
{
    note_change(keel_alive(own, change->entity) ? "" : "dead", change);
    if (keel_alive(own, a))
        keel_despawn_many(own, ((keel_entity[]){a, b}), 2);
}

Test(reactive, an_exclusive_one_may_despawn_those_that_it_has_yet_to_run_for)
{
    keel_add_reactive(builder, KEEL_UPDATE, slay_both, KEEL_TYPE(Health), KEEL_GAINED | KEEL_LOST);
    begin();
    assert_tick("+a dead+b");
    assert_tick("dead-a dead-b");
}

Test(reactive, a_restore_is_no_change_in_a_tick_but_is_one_in_render)
{
    keel_add_reactive(builder, KEEL_UPDATE, show, KEEL_TYPE(Health));
    keel_add_reactive(builder, KEEL_RENDER, hide, KEEL_TYPE(Health));
    begin();
    assert_tick("+a +b");
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, snapshot));
    keel_set(world, a, Health, 9);
    assert_tick("=a");
    uint64_t hash = keel_game_hash(game);
    cr_assert(keel_game_render(game) && keel_game_hash(game) == hash);
    assert_trace("undo+a undo+b");
    cr_assert(keel_game_restore(game, snapshot) && keel_game_render(game));
    assert_tick("undo=a");
    keel_snapshot_destroy(snapshot);
}
