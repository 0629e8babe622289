/* What the tests of saves start from: two worlds whose errors and memory are watched, and a folder to work
 * in. */
#ifndef TESTS_SAVE_SUPPORT_H
#define TESTS_SAVE_SUPPORT_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/world.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Members of a keel_load_desc. */
#define TYPES(...)                                    \
    .types = (const keel_type *const[]){__VA_ARGS__}, \
    .type_count = LENGTH(((const keel_type *[]){__VA_ARGS__}))
#define RENAMES(...) \
    .renames = (const keel_rename[]){__VA_ARGS__}, .rename_count = LENGTH(((keel_rename[]){__VA_ARGS__}))
#define MIGRATION(type, function, context) \
    .migrations = &(const keel_migration){type, function, context}, .migration_count = 1

enum {
    HEADER_SIZE = 20,
    CHECKSUM_SIZE = 4,
    SEVERAL_CHUNKS = 20000,
    /* Slots retire early, so that a test can get there. */
    LAST_GENERATION = 3,
};

typedef struct fixture {
    error_log errors;
    test_heap heap;
    keel_world *saved;
    keel_world *loaded;
    keel_snapshot *snapshot;
    keel_bytes bytes;
} fixture;

/* The body runs in an empty folder. Afterwards no error may have gone unexpected, and nothing may have
 * leaked. */
void fixture_run(void (*body)(fixture *test));

#define SAVE_TEST(suite, name)                 \
    static void suite##_##name(fixture *test); \
    Test(suite, name)                          \
    {                                          \
        fixture_run(suite##_##name);           \
    }                                          \
    static void suite##_##name(fixture *test)

/* Saves `saved` into `bytes`, and loads those into `loaded`. */
bool carry_over(fixture *test, const keel_load_desc *desc);
#define CARRY_OVER(test, ...) carry_over(test, &(keel_load_desc){__VA_ARGS__})

/* The entity's printed form, after its handle. */
const char *described(const keel_world *world, keel_entity entity);
#define assert_loaded(test, entity, text) cr_assert_str_eq(described((test)->loaded, entity), text)

/* Both the hashes and the values. */
void assert_same_worlds(const keel_world *a, const keel_world *b);

void put_little_endian(unsigned char *bytes, uint64_t number, size_t size);
void mend_checksum(unsigned char *bytes, size_t size);

void write_file(const char *path, const void *data, size_t size);
/* The caller frees it. A zero follows the contents. */
unsigned char *read_file(const char *path, size_t *size);

/* Where a committed save is. These never change. */
#define COMMITTED(name) SAVES_FOLDER "/" name

#endif
