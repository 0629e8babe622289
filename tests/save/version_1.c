/* Every release must load the committed file. */
#include "sample.h"

SAVE_TEST(version_1, the_committed_world_loads_with_every_value)
{
    capture_sample(test->saved, test->snapshot);
    uint64_t hash = keel_snapshot_hash(test->snapshot);
    cr_assert(keel_snapshot_save_bytes(test->snapshot, &test->bytes));

    size_t size = 0;
    unsigned char *committed = read_file(COMMITTED("world-1.save"), &size);
    cr_assert_eq(keel_save_version(committed, size), 1);
    bool same = size == test->bytes.size && memcmp(committed, test->bytes.data, size) == 0;
    free(committed);
    cr_assert(same || KEEL_SAVE_VERSION > 1, "the format has changed, and its version has not");

    cr_assert(keel_snapshot_load(test->snapshot, COMMITTED("world-1.save"), &(keel_load_desc){SAMPLE_TYPES}));
    cr_assert_eq(keel_snapshot_hash(test->snapshot), hash);
    assert_sample_section(test->snapshot);

    cr_assert(keel_world_load(test->loaded, COMMITTED("world-1.save"),
                              &(keel_load_desc){SAMPLE_TYPES, .unknown = KEEL_UNKNOWN_DROP}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "dropping", "section \"notes\"");
    assert_sample(test->loaded);
}

Test(version_1, the_checksum_is_crc_32)
{
    cr_assert_eq(keel_checksum(0, "123456789", 9), 0xcbf43926);
    cr_assert_eq(keel_checksum(0, NULL, 0), 0);

    /* Long inputs take another path than the single bytes that they are checked against. */
    unsigned char bytes[2051];
    uint32_t piecewise = 0;
    for (size_t at = 0; at < sizeof bytes; at++) {
        bytes[at] = (unsigned char)(at * at / 7);
        piecewise = keel_checksum(piecewise, &bytes[at], 1);
    }
    cr_assert_eq(keel_checksum(keel_checksum(0, bytes, 1), bytes + 1, sizeof bytes - 1), piecewise);
}
