/* Random forests, changed in every way, against the reference. */
#include "scene.h"

TestSuite(model, .fini = tear_down);

enum {
    MOST = 10000
};

static keel_entity entities[MOST];
static uint32_t slots;
static test_dice dice;

static keel_entity any(void)
{
    return entities[dice_below(&dice, slots)];
}

static void reparent(keel_entity child, keel_entity parent)
{
    int depth = 0;
    for (keel_entity above = parent; above; above = keel_links_target(hierarchy, above))
        if (above == child || ++depth > 6)
            return;
    keel_set_parent(game, child, keel_alive(world, parent) ? parent : KEEL_NULL_ENTITY);
}

static void flip(keel_entity entity, const keel_type *type)
{
    (keel_entity_has(world, entity, type) ? keel_entity_remove : keel_entity_add)(world, entity, type);
}

static void revive(keel_entity *entity, bool deep)
{
    *entity = keel_spawn(world);
    scramble(&dice, *entity, deep, ANY_SCALE);
    reparent(*entity, any());
}

static void change_one(bool deep)
{
    keel_entity *slot = &entities[dice_below(&dice, slots)];
    keel_entity entity = *slot;
    deep ^= dice_one_in(&dice, 8);
    const keel_type *pose = deep ? KEEL_TYPE(keel_pose3) : KEEL_TYPE(keel_pose2);
    if (!keel_alive(world, entity)) {
        revive(slot, deep);
        return;
    }
    switch (dice_below(&dice, 16)) {
    case 0:
    case 1:
        reparent(entity, any());
        break;
    case 2:
        reparent(entity, KEEL_NULL_ENTITY);
        break;
    case 3:
        keel_despawn(world, entity);
        break;
    case 4:
        flip(entity, KEEL_TYPE(Ping));
        break;
    case 5:
        flip(entity, deep ? KEEL_TYPE(keel_transform3) : KEEL_TYPE(keel_transform2));
        break;
    case 6:
        keel_entity_write(world, entity, pose, KEEL_FIELD(keel_pose2, placed), &(bool){false});
        break;
    case 7:
        if (keel_has(world, entity, keel_hidden) || dice_one_in(&dice, 3))
            flip(entity, KEEL_TYPE(keel_hidden));
        break;
    default:
        scramble(&dice, entity, deep, ANY_SCALE);
    }
}

static bool will_jump(keel_entity entity, bool deep)
{
    for (; is_posed(entity, deep); entity = keel_links_target(hierarchy, entity)) {
        bool placed = false;
        keel_entity_get_field(world, entity, deep ? KEEL_TYPE(keel_pose3) : KEEL_TYPE(keel_pose2),
                              KEEL_FIELD(keel_pose2, placed), &placed);
        if (!placed)
            return true;
    }
    return false;
}

static void tick_and_check(int tick)
{
    static frame before[2][MOST];
    static bool jumps[2][MOST];
    for (int deep = 0; deep < 2; deep++) {
        for (uint32_t slot = 0; slot < slots; slot++) {
            before[deep][slot] = current_of(entities[slot], deep);
            jumps[deep][slot] = will_jump(entities[slot], deep);
        }
    }
    run_ticks(1);
    for (int deep = 0; deep < 2; deep++) {
        for (uint32_t slot = 0; slot < slots; slot++) {
            keel_entity entity = entities[slot];
            if (!is_posed(entity, deep))
                continue;
            frame current = current_of(entity, deep);
            if (gap(current, reference(entity, deep)) > 1e-4)
                cr_assert_fail("at tick %d, the pose of slot %u is wrong", tick, slot);
            if (gap(previous_of(entity, deep), jumps[deep][slot] ? current : before[deep][slot]) != 0)
                cr_assert_fail("at tick %d, the previous pose of slot %u is wrong", tick, slot);
        }
    }
}

/* Most ticks have a change or two, so that a missed one is not made good by another. */
static void play(bool deep, uint32_t count, int ticks)
{
    static keel_entity captured[MOST];
    open_scene();
    slots = count;
    dice = (test_dice){count + deep};
    memset(entities, 0, sizeof entities);
    for (uint32_t slot = 0; slot < slots; slot++)
        revive(&entities[slot], deep);

    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    for (int tick = 0; tick < ticks; tick++) {
        for (uint32_t left = dice_below(&dice, dice_one_in(&dice, 10) ? 30 : 3); left > 0; left--)
            change_one(deep);
        if (tick == 0 || dice_one_in(&dice, 15)) {
            cr_assert(keel_game_capture(game, snapshot));
            memcpy(captured, entities, sizeof entities);
        } else if (dice_one_in(&dice, 15)) {
            cr_assert(keel_game_restore(game, snapshot));
            memcpy(entities, captured, sizeof entities);
        } else if (dice_one_in(&dice, 30)) {
            keel_world_trim(world);
        }
        tick_and_check(tick);
    }
    keel_snapshot_destroy(snapshot);
    assert_no_error(&errors);
}

Test(model, a_handful_whose_tables_fill_and_empty)
{
    play(false, 5, 6000);
    play(true, 8, 6000);
}

Test(model, a_small_forest)
{
    play(false, 60, 1500);
    play(true, 60, 1500);
}

Test(model, a_forest_over_many_chunks)
{
    play(false, MOST, 40);
    play(true, MOST, 40);
}
