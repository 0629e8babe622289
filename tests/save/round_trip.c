/* What is saved is loaded, and goes on as the original does. */
#include "../support/dice.h"
#include "sample.h"

static void assert_saves_as(keel_world *world, const keel_bytes *expected)
{
    keel_bytes bytes = {0};
    cr_assert(keel_world_save_bytes(world, &bytes));
    cr_assert(bytes.size == expected->size && memcmp(bytes.data, expected->data, bytes.size) == 0);
    keel_bytes_destroy(&bytes);
}

SAVE_TEST(round_trip, keeps_every_kind_of_state)
{
    fill_sample(test->saved);
    cr_assert(CARRY_OVER(test, SAMPLE_TYPES));
    assert_same_worlds(test->saved, test->loaded);
    assert_saves_as(test->loaded, &test->bytes);
    assert_sample(test->loaded);
}

SAVE_TEST(round_trip, an_empty_world_empties_the_one_that_loads_it)
{
    fill_sample(test->loaded);
    cr_assert(carry_over(test, NULL));
    assert_same_worlds(test->saved, test->loaded);
    cr_assert_eq(keel_entity_find(test->loaded, "ship"), KEEL_NULL_ENTITY);
}

SAVE_TEST(round_trip, both_worlds_then_give_the_same_handles)
{
    keel_entity spawned[20];
    for (size_t index = 0; index < LENGTH(spawned); index++)
        spawned[index] = keel_spawn(test->saved, KEEL_VALUE(Position, 1, 2));
    for (size_t index = 0; index < 8; index++)
        keel_despawn(test->saved, spawned[index * 7 % LENGTH(spawned)]);
    cr_assert(keel_world_save(test->saved, "world.save"));
    cr_assert(keel_world_register(test->loaded, KEEL_TYPE(Position)));
    cr_assert(keel_world_load(test->loaded, "world.save", NULL));

    for (size_t index = 0; index < 12; index++)
        cr_assert_eq(keel_spawn(test->loaded), keel_spawn(test->saved));
    cr_assert_not(keel_alive(test->loaded, spawned[7]));
}

static void play(keel_world *world, keel_watch *watch, test_dice dice, size_t steps)
{
    static keel_entity entities[4 * SEVERAL_CHUNKS];
    size_t count = keel_world_entities(world, entities, LENGTH(entities));
    cr_assert_leq(count + steps, LENGTH(entities));
    keel_changes changes;
    while (steps-- > 0) {
        keel_entity entity = count ? entities[dice_below(&dice, (uint32_t)count)] : KEEL_NULL_ENTITY;
        int32_t number = (int32_t)dice_below(&dice, 1000);
        switch (keel_alive(world, entity) ? dice_below(&dice, 16) : UINT32_MAX) {
        case 0:
        case 1:
            keel_despawn(world, entity);
            break;
        case 2:
            keel_set(world, entity, Numbers, .i64 = -number, .f64 = number / 7.0);
            break;
        case 3:
            keel_set(world, entity, Kit, .label = "axe", .slots = {{true, (uint16_t)number, 0}},
                     .owner = entity);
            break;
        case 4:
            keel_enable(world, entity, Shield, number % 2);
            break;
        case 5:
            keel_set(world, entity, Story, own(number % 2 ? "long ago" : "now"));
            break;
        case 6:
            keel_entity_set_name(world, entity, number % 2 ? "odd" : NULL);
            break;
        case 7:
            keel_set(world, entity, Position, (float)number, 0);
            cr_assert(number % 16 || keel_watch_poll(watch, &changes));
            break;
        default:
            entities[count++] =
                keel_spawn(world, KEEL_VALUE(Position, (float)number, 1), KEEL_VALUE(Shield, number));
        }
    }
}

SAVE_TEST(round_trip, a_large_world_plays_on_bit_for_bit)
{
    const keel_watch_desc desc = {KEEL_TYPE(Position), "movers"};
    keel_watch *first = keel_watch_create(test->saved, &desc);
    keel_watch *second = keel_watch_create(test->loaded, &desc);
    for (uint64_t round = 0; round < 3; round++) {
        play(test->saved, first, (test_dice){round}, SEVERAL_CHUNKS);
        cr_assert(CARRY_OVER(test, SAMPLE_TYPES));
        play(test->saved, first, (test_dice){round + 10}, 1000);
        play(test->loaded, second, (test_dice){round + 10}, 1000);
        assert_same_worlds(test->saved, test->loaded);
        cr_assert(keel_world_save_bytes(test->saved, &test->bytes));
        assert_saves_as(test->loaded, &test->bytes);
    }
    cr_assert_gt(keel_world_count(test->loaded), SEVERAL_CHUNKS);
}

SAVE_TEST(round_trip, the_same_state_gives_the_same_bytes_whatever_its_history)
{
    keel_world *worlds[] = {test->saved, test->loaded};
    keel_world_register(test->loaded, KEEL_TYPE(Shield));
    keel_world_register(test->loaded, KEEL_TYPE(Numbers));
    for (int which = 0; which < 2; which++) {
        /* Padding, transient fields and what follows a text's end all differ. */
        Kit kit;
        memset(&kit, which, sizeof kit);
        kit = (Kit){.handle = which, .sprite = worlds[which], .slots = {{.scratch = which}}};
        memcpy(kit.label, which ? "ab\0junk" : "ab\0more", sizeof kit.label);
        Numbers numbers;
        memset(&numbers, 0, sizeof numbers);
        ((unsigned char *)&numbers)[offsetof(Numbers, i8) + 1] = (unsigned char)which;
        keel_spawn(worlds[which], KEEL_VALUE_FROM(Kit, &kit), KEEL_VALUE_FROM(Numbers, &numbers));

        keel_changes changes;
        for (int order = 0; order < 2; order++) {
            const keel_watch_desc watch = {KEEL_TYPE(Kit), order == which ? "a" : "b"};
            cr_assert(keel_watch_poll(keel_watch_create(worlds[which], &watch), &changes));
        }
    }
    keel_world_trim(test->loaded);
    cr_assert(keel_world_save_bytes(test->saved, &test->bytes));
    assert_saves_as(test->loaded, &test->bytes);
}

SAVE_TEST(round_trip, a_program_without_the_types_saves_the_same_bytes_again)
{
    fill_sample(test->saved);
    cr_assert(CARRY_OVER(test, .unknown = KEEL_UNKNOWN_KEEP));
    cr_assert_str_eq(described(test->loaded, (keel_entity)1 << 32 | 2),
                     "Position{x: 1, y: 0.1} Shield(off){strength: 9}");
    keel_bytes again = {0};
    cr_assert(keel_world_save_bytes(test->loaded, &again));
    cr_assert(again.size == test->bytes.size && memcmp(again.data, test->bytes.data, again.size) == 0);
    keel_bytes_destroy(&again);
}

SAVE_TEST(round_trip, a_snapshot_that_has_met_a_world_can_be_loaded_into_and_used_again)
{
    fill_sample(test->saved);
    cr_assert(keel_world_save(test->saved, "sample.save"));
    keel_spawn(test->loaded, KEEL_VALUE(Position, 7, 7));
    cr_assert(keel_world_capture(test->loaded, test->snapshot));

    cr_assert(keel_snapshot_load(test->snapshot, "sample.save", &(keel_load_desc){SAMPLE_TYPES}));
    cr_assert(keel_world_restore(test->loaded, test->snapshot));
    assert_sample(test->loaded);
    cr_assert(keel_world_capture(test->loaded, test->snapshot));
    assert_same_worlds(test->loaded, keel_snapshot_world(test->snapshot));
}

KEEL_QUERY(Positions, (read, Position, position));

SAVE_TEST(round_trip, is_refused_inside_a_loop)
{
    keel_spawn(test->saved, KEEL_DEFAULT(Position));
    cr_assert(keel_world_save(test->saved, "world.save"));
    keel_query *positions = keel_query_create(test->saved, KEEL_TYPE(Positions));
    int batches = 0;
    KEEL_BATCHES(Positions, batch, positions) {
        cr_assert_not(keel_world_save(test->saved, "other.save"));
        assert_error(&test->errors, KEEL_ERROR_LOCKED, "cannot save the world", "loop");
        cr_assert_not(keel_world_load(test->saved, "world.save", NULL));
        assert_error(&test->errors, KEEL_ERROR_LOCKED, "cannot load the world", "loop");
        batches++;
    }
    cr_assert_eq(batches, 1);
}

SAVE_TEST(round_trip, bad_arguments_are_named)
{
    cr_assert_not(keel_world_save(test->saved, NULL));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "cannot save", "NULL");
    cr_assert_not(keel_world_save_bytes(test->saved, NULL));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "cannot save", "NULL");
    cr_assert_not(keel_world_load(test->saved, "", NULL));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "cannot load", "empty");
    cr_assert_not(keel_snapshot_save(test->snapshot, "empty.save"));
    assert_error(&test->errors, KEEL_ERROR_LIFECYCLE, "nothing has been captured");

    cr_assert_not(CARRY_OVER(test, .type_count = 1));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "the type is NULL");
    cr_assert_not(CARRY_OVER(test, RENAMES({"Position", NULL})));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "`from` and `to`");
    cr_assert_not(CARRY_OVER(test, MIGRATION("Position", NULL, NULL)));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "`type` and `migrate`");
}

static size_t save_ever_more(const void *value, void *bytes, size_t capacity, void *context)
{
    (void)value;
    (void)bytes;
    (void)capacity;
    return ++*(size_t *)context;
}

SAVE_TEST(round_trip, a_save_hook_that_changes_its_mind_is_named_and_the_old_bytes_stay)
{
    cr_assert(keel_world_save_bytes(test->saved, &test->bytes));
    size_t calls = 0;
    keel_hooks hooks = story_hooks;
    hooks.save = save_ever_more;
    hooks.context = &calls;
    keel_type fickle = *KEEL_TYPE(Story);
    fickle.hooks = &hooks;
    keel_entity_spawn(test->loaded, &(keel_value){.type = &fickle}, 1);

    cr_assert_not(keel_world_save_bytes(test->loaded, &test->bytes));
    assert_error(&test->errors, KEEL_ERROR_CALLBACK, "save hook of Story", "two sizes");
    assert_saves_as(test->saved, &test->bytes);
}
