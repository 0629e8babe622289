/* Files written byte by byte from docs/formats.md, with a good checksum and contents that cannot be. */
#include "sample.h"

enum {
    FILE_CAPACITY = 8192,
    /* No file here is a reason to take more memory than this. */
    MODEST_MEMORY = 64 * 1024,
};

typedef struct draft {
    unsigned char bytes[FILE_CAPACITY];
    size_t size;
    size_t block;
} draft;

static void put(draft *file, uint64_t number, size_t size)
{
    put_little_endian(file->bytes + file->size, number, size);
    file->size += size;
}

/* Words with spaces between them: "TABL" starts a block, "'name" is a text, "b7" is a byte, "w7" has 32 bits
 * and "q7" has 64. */
static void add(draft *file, const char *words)
{
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (words[0] == '\'') {
            memcpy(file->bytes + file->size, words + 1, length - 1);
            file->size += length;
        } else if (words[1] >= '0' && words[1] <= '9') {
            put(file, strtoull(words + 1, NULL, 0), words[0] == 'b' ? 1 : words[0] == 'w' ? 4 : 8);
        } else {
            memcpy(file->bytes + file->size, words, length);
            file->size += length;
            put(file, 0, 8);
            file->block = file->size;
        }
        put_little_endian(file->bytes + file->block - 8, file->size - file->block, 8);
    }
}

static void *allocate_modestly(size_t size, size_t alignment, void *heap)
{
    cr_assert_leq(((test_heap *)heap)->bytes + size, MODEST_MEMORY);
    return test_heap_allocate(size, alignment, heap);
}

static bool load(fixture *test, const char *words)
{
    draft file = {KEEL_SAVE_MAGIC "\1", HEADER_SIZE, 0};
    add(&file, words);
    file.size += CHECKSUM_SIZE;
    put_little_endian(file.bytes + HEADER_SIZE - 8, file.size, 8);
    mend_checksum(file.bytes, file.size);

    keel_snapshot_destroy(test->snapshot);
    test->snapshot = keel_snapshot_create(&(keel_snapshot_desc){
        {allocate_modestly, test_heap_release, &test->heap}, error_log_handler(&test->errors)});
    return keel_snapshot_load_bytes(test->snapshot, file.bytes, file.size,
                                    &(keel_load_desc){.unknown = KEEL_UNKNOWN_KEEP});
}

/* Lamp { bool lit; }, and a tag. */
#define LAMP "TYPE b0 'Lamp b0 w1 'lit b0 w1 'bool b11 w1 b0 "
#define TAG "TYPE b0 'Tag b0 w0 "
/* Sign { string text; list of bool lamps; }, before its default. */
#define SIGN "TYPE b0 'Sign b0 w2 'text b0 w1 'string b17 'lamps b0 w1 'Lamps b18 'bool b11 w1 "
#define NO_SLOTS "SLOT w0 w0 w0 w0 "
#define TWO_SLOTS "SLOT w2 w1 w5 w0 w0 w0 "
#define TWO_LAMPS LAMP TWO_SLOTS "TABL w1 w0 w2 w1 w0 b1 b0 "

SAVE_TEST(crafted, a_file_made_from_the_manual_loads_and_an_optional_block_is_passed_over)
{
    cr_assert(load(test, TWO_LAMPS "note 'hello NAME w1 'porch"));
    const keel_world *world = keel_snapshot_world(test->snapshot);
    cr_assert_str_eq(described(world, (keel_entity)5 << 32 | 1), "\"porch\" Lamp{lit: true}");
    cr_assert_str_eq(described(world, (keel_entity)1 << 32), "Lamp{lit: false}");
}

#define TWO_SIGNS SIGN "' w0 " TWO_SLOTS "TABL w1 w0 w2 w1 w0 "

SAVE_TEST(crafted, values_with_lists_follow_one_another)
{
    cr_assert(load(test, TWO_SIGNS "'inn w2 b1 b0 ' w0"));
    const keel_world *world = keel_snapshot_world(test->snapshot);
    cr_assert_str_eq(described(world, (keel_entity)5 << 32 | 1), "Sign{text: \"inn\", lamps: [true, false]}");
    cr_assert_str_eq(described(world, (keel_entity)1 << 32), "Sign{text: \"\", lamps: []}");
}

SAVE_TEST(crafted, each_inconsistency_is_named)
{
    static const char *const cases[][2] = {
        {LAMP, "no SLOT block"},
        {NO_SLOTS NO_SLOTS, "SLOT block is out of order"},
        {NO_SLOTS LAMP, "TYPE block is out of order"},
        {NO_SLOTS "b0", "longer than its contents"},
        {NO_SLOTS "A-B!", "no tag"},
        {NO_SLOTS "LIST", "newer version of Keel: it has the unknown block LIST"},

        {"SLOT w0xffffffff w1", "do not fit"},
        {"SLOT w1 w0 w1 w0 w0 w0", "generation 0"},
        {"SLOT w2 w1 w1 w3 w0 w1 w0 w0 w0", "slot 0 twice"},
        {"SLOT w1 w1 w1 w7 w0 w0", "slot 7 and has only 1"},
        {"SLOT w1 w1 w0 w1 w0 w1 w0", "slot 0 twice"},
        {TWO_SLOTS, "neither in use nor free"},

        {TWO_SLOTS "TABL w0 w2 w1 w1", "slot 1 twice"},
        {TWO_SLOTS "TABL w0 w1 w0 TABL w0 w2 w1 w0", "slot 0 twice"},
        {"SLOT w1 w1 w1 w0 w0 w0 TABL w0 w1 w0", "slot 0 twice"},
        {TWO_SLOTS "TABL w0 w0", "no rows"},
        {TWO_SLOTS "TABL w0 w0x7fffffff w0", "do not fit"},
        {TWO_SLOTS "TABL w1 w3 w1 w0", "type 3"},
        {TAG TWO_SLOTS "TABL w2 w0 w0 w2 w0 w1", "Tag twice"},
        {LAMP TWO_SLOTS "TABL w1 w0 w2 w0 w1 b1 b2", "bool in Lamp"},
        {LAMP TWO_SLOTS "TABL w1 w0 w2 w0 w1 b1", "do not fit"},
        {"TYPE b0 'Byte b5 w1 b0 " TWO_SLOTS "TABL w1 w0 w2 w0 w1 b0 b0", "not a struct"},
        {"TYPE b1 'Tag b0 w0 " TWO_SLOTS "TABL w1 w0 w2 w0 w1 b4", "past the end"},
        {"TYPE b0 'Blob b128 " TWO_SLOTS "TABL w1 w0 w2 w0 w1 q0 q0xffffffffffffffff", "do not fit"},

        {TWO_LAMPS "NAME w2 'ghost", "holds no entity"},
        {TWO_LAMPS "NAME w1 'a w1 'b", "repeated"},
        {TWO_LAMPS "NAME w1 b65", "no end"},
        {TWO_LAMPS "WTCH 'eye b1 w2 q0", "never been"},
        {TWO_LAMPS "WTCH 'eye b1 w1 q0 WTCH 'eye b1 w1 q0", "repeated"},

        {NO_SLOTS "SECT 'a SECT 'a", "repeated"},
        {TAG NO_SLOTS "SECT 'a 'tags w0 b0 q0x4000000000000000", "do not fit"},
        {LAMP NO_SLOTS "SECT 'a 'lamps w0 b0 q0xffffffffffffffff b0", "do not fit"},
        {"TYPE b0 'Blob b128 " NO_SLOTS "SECT 'a 'blobs w0 b0 q0xffffffffffffffff q0", "do not fit"},
        {TAG NO_SLOTS "SECT 'a 'tags w0 b2 q0", "unknown flags 0x02"},

        {TWO_SIGNS "'inn w0xffffffff b1 ' w0", "do not fit"},
        {TWO_SIGNS "'inn w1 b2 ' w0", "neither true nor false"},
        {TWO_SIGNS "'a-long-name w0 b65", "no end"},
        {SIGN "'inn w0", "default must be empty"},
        {"TYPE b0 'Tags b18 'Tag b0 w0 w0", "nothing that can be hashed or saved"},
        {"TYPE b0 'Blobs b18 'Blob b128 w0", "have hooks"},
        {"TYPE b0 'A b0 w1 'b b0 w0x1000 'string b17", "with lists or strings"},

        {"TYPE b0 'List b19 w1", "unknown kind 19"},
        {"TYPE b0 'Huge b5 w0x100000 b0", "do not fit"},
        {"TYPE b0 'Huge b8 w0x20000001 q0", "larger than any"},
        {"TYPE b0 'None b5 w0", "malformed"},
        {"TYPE b0 'Mood b13 w1 w0xffffffff", "do not fit"},
        {"TYPE b0 'A b0 w0xffffff", "do not fit"},
        {"TYPE b0 'A b0 w1 'b b0 w0 'uint8 b5 w1", "length of 0"},
        {"TYPE b0 'A b0 w1 'b b0 w0x10000 'B b0 w1 'c b0 w0x10000 'uint8 b5 w1 b0", "larger than the limit"},
        {"TYPE b0 'A b0 w1 'b b0 w0xffffffff 'B b0 w0", "malformed"},
        {"TYPE b0 'A b0 w1 'b b0 w1 'B b128 q0", "has hooks"},
        {"TYPE b0 'A b0 w2 'b b0 w1 'uint8 b5 w1 'b b0 w1 'uint8 b5 w1 b0 b0", "two fields named b"},
    };
    for (size_t index = 0; index < LENGTH(cases); index++) {
        cr_assert_not(load(test, cases[index][0]), "%s", cases[index][0]);
        cr_assert(error_log_take(&test->errors, KEEL_ERROR_FORMAT, ERROR_FRAGMENTS(cases[index][1])), "%s",
                  cases[index][0]);
        cr_assert_null(keel_snapshot_world(test->snapshot));
    }
}

SAVE_TEST(crafted, endless_nesting_is_refused)
{
    char words[FILE_CAPACITY] = "TYPE b0";
    for (int depth = 0; depth < 200; depth++)
        snprintf(words + strlen(words), sizeof words - strlen(words), " 'A b0 w1 'a b0 w1");
    cr_assert_not(load(test, words));
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "nested more than 16 deep");
}
