/* Every way to cut a small save, and to change one of its bytes. */
#include "sample.h"

static void prepare(fixture *test)
{
    capture_sample(test->saved, test->snapshot);
    cr_assert(keel_snapshot_save_bytes(test->snapshot, &test->bytes));
    keel_spawn(test->loaded, KEEL_VALUE(Position, 7, 7));
}

/* From a block of exactly that size, so that a sanitizer sees any read past the end. */
static bool load_copy(fixture *test, size_t size, const keel_load_desc *desc)
{
    unsigned char *copy = malloc(size ? size : 1);
    bool ok = copy && keel_world_load_bytes(test->loaded, memcpy(copy, test->bytes.data, size), size, desc);
    free(copy);
    return ok;
}

SAVE_TEST(damage, a_cut_anywhere_is_named_and_changes_nothing)
{
    prepare(test);
    uint64_t hash = keel_world_hash(test->loaded);
    for (size_t size = 0; size < test->bytes.size; size++) {
        cr_assert_not(load_copy(test, size, &(keel_load_desc){SAMPLE_TYPES}));
        assert_error(&test->errors, KEEL_ERROR_FORMAT, size ? "cut short" : "empty");
        write_file("cut.save", test->bytes.data, size);
        cr_assert_not(keel_world_load(test->loaded, "cut.save", &(keel_load_desc){SAMPLE_TYPES}));
        assert_error(&test->errors, KEEL_ERROR_FORMAT, "cannot load cut.save", size ? "cut short" : "empty");
    }
    cr_assert_eq(keel_world_hash(test->loaded), hash);
}

SAVE_TEST(damage, every_changed_byte_is_noticed)
{
    prepare(test);
    for (size_t at = 0; at < test->bytes.size; at++) {
        const char *cause = at < KEEL_SAVE_MAGIC_SIZE                                  ? "not a Keel save"
                            : at >= HEADER_SIZE - sizeof(uint64_t) && at < HEADER_SIZE ? " bytes"
                                                                                       : "checksum";
        bool noticed = true;
        for (unsigned change = 1; change <= UINT8_MAX; change++) {
            test->bytes.data[at] ^= change;
            noticed &= !keel_snapshot_load_bytes(test->snapshot, test->bytes.data, test->bytes.size, NULL) &&
                       error_log_take(&test->errors, KEEL_ERROR_FORMAT, ERROR_FRAGMENTS(cause));
            test->bytes.data[at] ^= change;
        }
        cr_assert(noticed, "at byte %zu", at);
    }
}

/* A world that was accepted must be sound: it saves, and loads as itself. */
static void assert_sound(const keel_snapshot *snapshot)
{
    keel_bytes bytes = {0};
    keel_snapshot *again = keel_snapshot_create(NULL);
    cr_assert(keel_snapshot_save_bytes(snapshot, &bytes));
    cr_assert(keel_snapshot_load_bytes(again, bytes.data, bytes.size,
                                       &(keel_load_desc){.unknown = KEEL_UNKNOWN_KEEP}));
    assert_same_worlds(keel_snapshot_world(snapshot), keel_snapshot_world(again));
    keel_snapshot_destroy(again);
    keel_bytes_destroy(&bytes);
}

static bool try_mended(fixture *test)
{
    mend_checksum(test->bytes.data, test->bytes.size);
    uint64_t hash = keel_world_hash(test->loaded);
    if (load_copy(test, test->bytes.size, &(keel_load_desc){SAMPLE_TYPES, .unknown = KEEL_UNKNOWN_DROP})) {
        keel_despawn(test->loaded, keel_spawn(test->loaded, KEEL_DEFAULT(Position)));
        cr_assert(keel_world_clear(test->loaded));
    } else {
        cr_assert(test->errors.count && keel_world_hash(test->loaded) == hash);
    }
    cr_assert_not(error_log_has(&test->errors, KEEL_ERROR_MEMORY, ERROR_FRAGMENTS("")));
    error_log_clear(&test->errors);

    bool accepted = keel_snapshot_load_bytes(test->snapshot, test->bytes.data, test->bytes.size,
                                             &(keel_load_desc){.unknown = KEEL_UNKNOWN_KEEP});
    cr_assert_eq(accepted, test->errors.count == 0);
    error_log_clear(&test->errors);
    if (accepted)
        assert_sound(test->snapshot);
    return accepted;
}

SAVE_TEST(damage, with_the_checksum_mended_a_changed_byte_is_refused_or_gives_a_sound_world)
{
    prepare(test);
    size_t accepted = 0;
    size_t tried = 0;
    for (size_t at = 0; at < test->bytes.size - CHECKSUM_SIZE; at++) {
        const unsigned char original = test->bytes.data[at];
        const unsigned char values[] = {
            0, UINT8_MAX, original + 1, original - 1, original ^ 0x80, original ^ 0x08};
        for (size_t index = 0; index < LENGTH(values); index++) {
            test->bytes.data[at] = values[index];
            tried += values[index] != original;
            accepted += values[index] != original && try_mended(test);
        }
        test->bytes.data[at] = original;
    }
    cr_assert(accepted > tried / 10 && accepted < tried - tried / 10, "%zu of %zu", accepted, tried);
}

SAVE_TEST(damage, with_the_frame_mended_a_cut_is_refused_or_gives_a_sound_world)
{
    prepare(test);
    size_t accepted = 0;
    while (--test->bytes.size >= HEADER_SIZE + CHECKSUM_SIZE) {
        put_little_endian(test->bytes.data + HEADER_SIZE - sizeof(uint64_t), test->bytes.size,
                          sizeof(uint64_t));
        accepted += try_mended(test);
    }
    /* Just before the section, the watch and the names. */
    cr_assert_eq(accepted, 3);
}

SAVE_TEST(damage, a_newer_format_is_told_from_corruption)
{
    prepare(test);
    test->bytes.data[KEEL_SAVE_MAGIC_SIZE] = KEEL_SAVE_VERSION + 1;
    mend_checksum(test->bytes.data, test->bytes.size);
    cr_assert_not(load_copy(test, test->bytes.size, NULL));
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "newer version of Keel", "format 2", "up to 1");
}
