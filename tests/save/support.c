#include "support.h"

#include "sample.h"

#include <ftw.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 8
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void fixture_run(void (*body)(fixture *test))
{
    static fixture test;
    char folder[] = "/tmp/keel-save-XXXXXX";
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    const keel_world_desc desc = {.allocator = test_heap_allocator(&test.heap),
                                  .on_error = error_log_handler(&test.errors),
                                  .last_generation = LAST_GENERATION};
    test.saved = keel_world_create(&desc);
    test.loaded = keel_world_create(&desc);
    test.snapshot = keel_snapshot_create(&(keel_snapshot_desc){desc.allocator, desc.on_error});

    body(&test);

    keel_bytes_destroy(&test.bytes);
    keel_snapshot_destroy(test.snapshot);
    keel_world_destroy(test.saved);
    keel_world_destroy(test.loaded);
    cr_assert(nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0);
    assert_no_error(&test.errors);
    assert_heap_empty(&test.heap);
    cr_assert_eq(sample_ledger()->live, 0);
}

bool carry_over(fixture *test, const keel_load_desc *desc)
{
    cr_assert(keel_world_save_bytes(test->saved, &test->bytes));
    return keel_world_load_bytes(test->loaded, test->bytes.data, test->bytes.size, desc);
}

const char *described(const keel_world *world, keel_entity entity)
{
    static char text[1024];
    keel_entity_format(world, entity, text, sizeof text);
    const char *space = strchr(text, ' ');
    return space ? space + 1 : "";
}

void assert_same_worlds(const keel_world *a, const keel_world *b)
{
    keel_difference difference;
    cr_assert_not(keel_world_diff(a, b, &difference), "%s", difference.text);
    cr_assert_eq(keel_world_hash(a), keel_world_hash(b));
}

void put_little_endian(unsigned char *bytes, uint64_t number, size_t size)
{
    for (size_t at = 0; at < size; at++)
        bytes[at] = (unsigned char)(number >> (8 * at));
}

void mend_checksum(unsigned char *bytes, size_t size)
{
    put_little_endian(bytes + size - CHECKSUM_SIZE, keel_checksum(0, bytes, size - CHECKSUM_SIZE),
                      CHECKSUM_SIZE);
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

unsigned char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    struct stat status = {0};
    cr_assert(file && fstat(fileno(file), &status) == 0, "cannot open %s", path);
    *size = (size_t)status.st_size;
    unsigned char *data = calloc(*size + 1, 1);
    cr_assert(data && fread(data, 1, *size, file) == *size && fclose(file) == 0);
    return data;
}
