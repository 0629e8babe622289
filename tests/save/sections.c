/* Sections in saves, without a game. */
#include "sample.h"

static void write_number(const void *owner, keel_section *section)
{
    keel_write_record(section, "number", int32_t, (const int32_t *)owner, 1);
}

static bool read_number(void *owner, keel_section *section)
{
    const int32_t *number = keel_read_record(section, "number", int32_t, NULL);
    if (number)
        *(int32_t *)owner = *number;
    return number;
}

static keel_section_desc number_section(const char *name, int32_t *number)
{
    return (keel_section_desc){name, write_number, read_number, number};
}

SAVE_TEST(sections, a_snapshot_keeps_them_with_their_unhashed_records)
{
    capture_sample(test->saved, test->snapshot);
    cr_assert(keel_snapshot_save_bytes(test->snapshot, &test->bytes));
    keel_snapshot *loaded = keel_snapshot_create(NULL);
    cr_assert(keel_snapshot_load_bytes(loaded, test->bytes.data, test->bytes.size,
                                       &(keel_load_desc){SAMPLE_TYPES}));
    assert_sample_section(loaded);
    cr_assert_not(keel_snapshot_diff(test->snapshot, loaded, NULL));
    keel_snapshot_destroy(loaded);
}

SAVE_TEST(sections, their_order_does_not_reach_the_file)
{
    const keel_section_desc list[] = {number_section("b", &(int32_t){2}), number_section("a", &(int32_t){1}),
                                      number_section("b", &(int32_t){2})};
    keel_bytes other = {0};
    cr_assert(keel_world_capture_with(test->saved, test->snapshot, list, 2));
    cr_assert(keel_snapshot_save_bytes(test->snapshot, &test->bytes));
    cr_assert(keel_world_capture_with(test->saved, test->snapshot, list + 1, 2));
    cr_assert(keel_snapshot_save_bytes(test->snapshot, &other));
    cr_assert(other.size == test->bytes.size && memcmp(other.data, test->bytes.data, other.size) == 0);
    keel_bytes_destroy(&other);
}

SAVE_TEST(sections, a_world_has_no_place_for_them)
{
    capture_sample(test->saved, test->snapshot);
    cr_assert(keel_snapshot_save(test->snapshot, "sample.save"));
    cr_assert_not(keel_world_load(test->loaded, "sample.save", &(keel_load_desc){SAMPLE_TYPES}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "sample.save", "section \"notes\"", "into a game");
}

SAVE_TEST(sections, a_layer_gets_exactly_its_own_with_initial_values_for_the_missing)
{
    const keel_section_desc old[] = {number_section("kept", &(int32_t){1}),
                                     number_section("before", &(int32_t){2}),
                                     number_section("gone", &(int32_t){3})};
    cr_assert(keel_world_capture_with(test->saved, test->snapshot, old, LENGTH(old)));
    cr_assert(keel_snapshot_save(test->snapshot, "old.save"));

    int32_t numbers[] = {10, 20, 30};
    const keel_section_desc present[] = {number_section("kept", &numbers[0]),
                                         number_section("after", &numbers[1]),
                                         number_section("new", &numbers[2])};
    keel_snapshot *initial = keel_snapshot_create(NULL);
    cr_assert(keel_world_capture_with(test->loaded, initial, present, LENGTH(present)));
    numbers[2] = 99;

    const keel_load_source source = {.path = "old.save", .world = test->loaded, .initial = initial};
    cr_assert_not(keel_snapshot_load_with(
        test->snapshot, &source, &(keel_load_desc){RENAMES({"before", "after"}, {"gone", "after"})}));
    assert_error(&test->errors, KEEL_ERROR_DUPLICATE, "\"after\" twice");
    cr_assert(keel_snapshot_load_with(
        test->snapshot, &source,
        &(keel_load_desc){RENAMES({"before", "after"}), .unknown = KEEL_UNKNOWN_DROP}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "dropping data", "old.save", "\"gone\"");
    cr_assert(keel_world_restore_with(test->loaded, test->snapshot, present, LENGTH(present)));
    cr_assert(numbers[0] == 1 && numbers[1] == 2 && numbers[2] == 30);
    keel_snapshot_destroy(initial);
}
