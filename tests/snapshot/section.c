/* Sections: writing records, reading them back, hashing them, and each way that it can go wrong. */
#include "fixture.h"

KEEL_STRUCT(Page, (int32_t, number), aligned(4096));

enum {
    MOST_NUMBERS = 8
};

typedef struct list {
    int32_t numbers[MOST_NUMBERS];
    size_t count;
    int32_t comment; /* unhashed */
    bool in_pieces;
    int reads;
    int refuses_from; /* the first read that fails, and the last */
    int refuses_to;
} list;

static void write_list(const void *owner, keel_section *section)
{
    const list *list = owner;
    keel_write_record(section, "numbers", int32_t, list->numbers, list->in_pieces ? 0 : list->count);
    for (size_t index = 0; list->in_pieces && index < list->count; index++)
        keel_section_extend(section, &list->numbers[index], 1);
    keel_section_write_unhashed(section, "comment", KEEL_TYPE(int32_t), NULL, 0);
    keel_section_extend(section, &list->comment, 1);
}

static bool read_list(void *owner, keel_section *section)
{
    list *list = owner;
    const int32_t *numbers = keel_read_record(section, "numbers", int32_t, &list->count);
    const int32_t *comment = keel_read_record(section, "comment", int32_t, NULL);
    if (!numbers || !comment)
        return false;
    memcpy(list->numbers, numbers, list->count * sizeof *numbers);
    list->comment = *comment;
    list->reads++;
    return list->reads < list->refuses_from || list->reads > list->refuses_to;
}

#define LIST(name, owner) ((keel_section_desc){name, write_list, read_list, owner})

SNAPSHOT_TEST(section, comes_back_by_name_in_any_order)
{
    list odd = {{1, 3, 5}, 3, .comment = 7};
    list even = {{2, 4}, 2, .in_pieces = true};
    const keel_section_desc sections[] = {LIST("odd", &odd), LIST("even", &even), LIST("odd", &odd)};
    uint64_t hash = keel_world_hash_with(world, sections, 2);
    cr_assert(keel_world_capture_with(world, snapshot, sections, 2));
    cr_assert_str_eq(keel_snapshot_section_at(snapshot, 0), "odd");
    cr_assert_str_eq(keel_snapshot_section_at(snapshot, 1), "even");
    cr_assert(!keel_snapshot_section_at(snapshot, 2) && keel_snapshot_hash(snapshot) == hash);

    odd = even = (list){0};
    cr_assert(keel_world_restore_with(world, snapshot, sections + 1, 2));
    cr_assert(odd.count == 3 && odd.numbers[2] == 5 && odd.comment == 7);
    cr_assert(even.count == 2 && even.numbers[1] == 4);
    cr_assert_eq(keel_world_hash_with(world, sections + 1, 2), hash);
}

WORLD_TEST(section, hash_covers_names_and_values_but_not_pieces_or_unhashed_records)
{
    list list = {{1, 2, 3}, .count = 3};
    size_t requests = test->heap.requests;
    uint64_t hash = keel_world_hash_with(world, &LIST("list", &list), 1);
    cr_assert_eq(keel_world_hash_with(world, NULL, 0), keel_world_hash(world));
    cr_assert_neq(keel_world_hash_with(world, &LIST("other", &list), 1), hash);
    list.in_pieces = true;
    list.comment = 9;
    cr_assert_eq(keel_world_hash_with(world, &LIST("list", &list), 1), hash);
    list.count = 4;
    cr_assert_neq(keel_world_hash_with(world, &LIST("list", &list), 1), hash);
    list.count = 3;
    list.numbers[2] = 4;
    cr_assert_neq(keel_world_hash_with(world, &LIST("list", &list), 1), hash);
    cr_assert_eq(test->heap.requests, requests);
}

SNAPSHOT_TEST(section, can_be_read_alone)
{
    list written = {{6}, .count = 1};
    list read = {0};
    cr_assert(keel_world_capture_with(world, snapshot, &LIST("list", &written), 1));
    keel_entity later = keel_spawn(world);
    cr_assert(keel_snapshot_read(snapshot, &(keel_section_desc){"list", NULL, read_list, &read}));
    cr_assert(read.count == 1 && read.numbers[0] == 6 && keel_alive(world, later));
    cr_assert_not(keel_snapshot_read(snapshot, &LIST("other", &read)));
    assert_refused(keel_snapshot_read(snapshot, NULL), ARGUMENT, "a name and `read`");
}

SNAPSHOT_TEST(section, restoring_needs_exactly_those_captured)
{
    list list = {0};
    const keel_section_desc sections[] = {LIST("a", &list), LIST("b", &list), LIST("c", &list)};
    cr_assert(keel_world_capture_with(world, snapshot, sections, 2));
    keel_spawn(world);
    assert_refused(keel_world_restore_with(world, snapshot, sections, 3), ABSENT, "no section \"c\"");
    assert_refused(keel_world_restore_with(world, snapshot, sections + 1, 2), ABSENT, "no section \"c\"");
    assert_refused(keel_world_restore_with(world, snapshot, sections, 1), NOT_FOUND, "its section \"b\"");
    assert_refused(keel_world_restore(world, snapshot), NOT_FOUND, "its section \"a\"");
    cr_assert_eq(list.reads, 0);
    cr_assert(keel_world_capture(world, snapshot) && !keel_snapshot_section_at(snapshot, 0));
}

SNAPSHOT_TEST(section, each_needs_callbacks_and_a_name_of_its_own)
{
    list list = {0};
    const keel_section_desc sections[] = {LIST("a", &list), LIST("a", &list), LIST("b", &list)};
    assert_refused(keel_world_capture_with(world, snapshot, NULL, 1), ARGUMENT, "list of sections is NULL");
    assert_refused(keel_world_capture_with(world, snapshot, &LIST(NULL, &list), 1), ARGUMENT, "needs a name");
    assert_refused(keel_world_capture_with(world, snapshot, &(keel_section_desc){.name = "a"}, 1), ARGUMENT,
                   "`write` and `read`");
    assert_refused(keel_world_capture_with(world, snapshot, sections, 3), DUPLICATE, "two sections", "\"a\"");
    cr_assert(keel_world_capture_with(world, snapshot, sections + 1, 2));
    assert_refused(keel_world_restore_with(world, snapshot, sections, 2), DUPLICATE, "two sections", "\"a\"");
}

SNAPSHOT_TEST(section, a_refusal_puts_back_those_that_were_read)
{
    list lists[3] = {{.count = 1}, {.count = 1}, {.count = 1}};
    const keel_section_desc sections[] = {LIST("a", &lists[0]), LIST("b", &lists[1]), LIST("c", &lists[2])};
    cr_assert(keel_world_capture_with(world, snapshot, sections, 3));
    keel_spawn(world);
    lists[0].numbers[0] = lists[1].numbers[0] = lists[2].numbers[0] = 5;
    lists[1].refuses_from = lists[1].refuses_to = 1;
    uint64_t hash = keel_world_hash_with(world, sections, 3);
    assert_refused(keel_world_restore_with(world, snapshot, sections, 3), CALLBACK, "\"b\"", "refused");
    cr_assert(lists[0].reads == 2 && lists[1].reads == 2 && lists[2].reads == 0);
    cr_assert_eq(keel_world_hash_with(world, sections, 3), hash);

    lists[1].refuses_to = 4;
    cr_assert_not(keel_world_restore_with(world, snapshot, sections, 3));
    assert_error_among(&test->errors, KEEL_ERROR_INCOMPLETE, "\"b\" could not be put back");
    error_log_clear(&test->errors);
    cr_assert(keel_world_restore_with(world, snapshot, sections, 3));
    cr_assert_eq(keel_world_hash_with(world, sections, 3), keel_snapshot_hash(snapshot));
}

static void write_assortment(const void *owner, keel_section *section)
{
    static const Page pages[] = {{1}, {2}};
    char label[] = "byte";
    keel_write_record(section, label, uint8_t, &(uint8_t){9}, 1);
    label[0] = '\0';
    keel_write_record(section, "pages", Page, pages, 2);
    keel_section_write(section, "tags", KEEL_TYPE(Frozen), NULL, 3);
    keel_section_write_unhashed(section, "owned", owner, &(Owned){&(int32_t){6}, 0}, 1);
}

static bool read_assortment(void *owner, keel_section *section)
{
    (void)owner;
    keel_record record;
    cr_assert(keel_section_next(section, &record) && strcmp(record.label, "byte") == 0 && !record.unhashed);
    cr_assert(record.type->kind == KEEL_KIND_UINT8 && *(const uint8_t *)record.values == 9);
    size_t count = 0;
    const Page *pages = keel_read_record(section, "pages", Page, &count);
    cr_assert((uintptr_t)pages % _Alignof(Page) == 0 && count == 2 && pages[1].number == 2);
    cr_assert(keel_section_read(section, "tags", KEEL_TYPE(Frozen), &count) && count == 3);
    cr_assert(keel_section_next(section, &record) && record.unhashed);
    cr_assert_eq(*((const Owned *)record.values)->number, 6);
    return !keel_section_next(section, &record);
}

SNAPSHOT_TEST(section, holds_aligned_values_tags_and_copies_of_what_is_owned)
{
    const keel_section_desc section = {"all", write_assortment, read_assortment, (void *)KEEL_TYPE(Owned)};
    for (int round = 0; round < 3; round++) {
        cr_assert(keel_world_capture_with(world, snapshot, &section, 1));
        cr_assert(keel_world_restore_with(world, snapshot, &section, 1) && owned_ledger()->live == 1);
        cr_assert_eq(keel_snapshot_hash(snapshot), keel_world_hash_with(world, &section, 1));
    }
}

SNAPSHOT_TEST(section, uses_the_hooks_that_it_was_last_given)
{
    account accounts[3];
    for (size_t index = 0; index < LENGTH(accounts); index++) {
        open_account(&accounts[index]);
        cr_assert(keel_world_capture_with(
            world, snapshot,
            &(keel_section_desc){"all", write_assortment, read_assortment, &accounts[index].type}, 1));
    }
    cr_assert(accounts[0].balance == 0 && accounts[1].balance == 0 && accounts[2].balance == 1);
    cr_assert(keel_world_capture(world, snapshot));
}

typedef struct mistake {
    keel_error_code code;
    const char *message;
} mistake;

static const mistake writing_mistakes[] = {
    {KEEL_ERROR_ARGUMENT, "a record needs a label"},
    {KEEL_ERROR_ARGUMENT, "a well-formed type"},
    {KEEL_ERROR_ARGUMENT, "record of int32 are NULL"},
    {KEEL_ERROR_LIFECYCLE, "no record to extend"},
    {KEEL_ERROR_LIMIT, "7 is too many"},
};

static void write_wrongly(const void *owner, keel_section *section)
{
    const int32_t number = 7;
    switch ((const mistake *)owner - writing_mistakes) {
    case 0:
        keel_write_record(section, NULL, int32_t, &number, 1);
        break;
    case 1:
        keel_section_write(section, "number", NULL, &number, 1);
        break;
    case 2:
        keel_section_write(section, "number", KEEL_TYPE(int32_t), NULL, 1);
        break;
    case 3:
        keel_section_extend(section, &number, 1);
        break;
    default:
        cr_assert_not(keel_section_fail(section, KEEL_ERROR_LIMIT, "%d is too many", number));
    }
    keel_write_record(section, "ignored", Owned, &(Owned){0}, 1);
    keel_section_fail(section, KEEL_ERROR_TYPE, "only the first failure is reported");
}

SNAPSHOT_TEST(section, a_mistake_in_writing_fails_the_capture)
{
    for (const mistake *each = writing_mistakes; each < writing_mistakes + LENGTH(writing_mistakes); each++) {
        const keel_section_desc section = {"bad", write_wrongly, read_list, (void *)each};
        cr_assert_not(keel_world_capture_with(world, snapshot, &section, 1));
        assert_error(&test->errors, each->code, "cannot capture the section \"bad\"", each->message);
        cr_assert(!keel_snapshot_world(snapshot) && owned_ledger()->copies == 0);
        keel_world_hash_with(world, &section, 1);
        assert_error(&test->errors, each->code, "cannot hash the section \"bad\"", each->message);
    }
}

static const mistake reading_mistakes[] = {
    {KEEL_ERROR_ABSENT, "\"numbers\" where \"other\" was expected"},
    {KEEL_ERROR_TYPE, "not this program's float"},
    {KEEL_ERROR_TYPE, "holds 2 values instead of one"},
    {KEEL_ERROR_ARGUMENT, "needs a label"},
    {KEEL_ERROR_LIFECYCLE, "it is being read"},
    {KEEL_ERROR_LIFECYCLE, "it is being read"},
    {KEEL_ERROR_ABSENT, "ends before the record \"more\""},
};

static bool read_wrongly(void *owner, keel_section *section)
{
    size_t count = 1;
    keel_record record;
    switch ((const mistake *)owner - reading_mistakes) {
    case 0:
        cr_assert(!keel_read_record(section, "other", int32_t, &count) && count == 0);
        break;
    case 1:
        cr_assert_null(keel_read_record(section, "numbers", float, &count));
        break;
    case 2:
        cr_assert_null(keel_read_record(section, "numbers", int32_t, NULL));
        break;
    case 3:
        cr_assert_null(keel_read_record(section, NULL, int32_t, NULL));
        break;
    case 4:
        keel_write_record(section, "number", int32_t, &(int32_t){1}, 1);
        break;
    case 5:
        keel_section_extend(section, &(int32_t){1}, 1);
        break;
    default:
        cr_assert(keel_section_next(section, &record) && keel_section_next(section, &record));
        cr_assert_null(keel_read_record(section, "more", int32_t, NULL));
    }
    return true;
}

SNAPSHOT_TEST(section, a_mistake_in_reading_fails_whatever_the_owner_returns)
{
    cr_assert(keel_world_capture_with(world, snapshot, &LIST("list", &(list){.count = 2}), 1));
    for (const mistake *each = reading_mistakes; each < reading_mistakes + LENGTH(reading_mistakes); each++) {
        cr_assert_not(
            keel_snapshot_read(snapshot, &(keel_section_desc){"list", NULL, read_wrongly, (void *)each}));
        assert_error(&test->errors, each->code, "cannot restore the section \"list\"", each->message);
    }
}

/* Reports twice, through a call that knows nothing of sections. */
static void write_malformed_type(const void *owner, keel_section *section)
{
    (void)owner;
    const keel_error_handler *on_error = keel_section_error_handler(section);
    cr_assert_not(keel_type_check(&(keel_type){.name = "Odd", .alignment = 3}, on_error));
    cr_assert_not(keel_type_check(NULL, on_error));
}

static bool read_malformed_type(void *owner, keel_section *section)
{
    write_malformed_type(owner, section);
    return true;
}

SNAPSHOT_TEST(section, its_error_handler_fails_it_once_under_its_name)
{
    list list = {.count = 1};
    const keel_section_desc bad = {"list", write_malformed_type, read_malformed_type, NULL};
    cr_assert_not(keel_world_capture_with(world, snapshot, &bad, 1));
    assert_error(&test->errors, KEEL_ERROR_TYPE, "cannot capture the section \"list\": the type Odd is");
    cr_assert(keel_world_capture_with(world, snapshot, &LIST("list", &list), 1));
    cr_assert_not(keel_snapshot_read(snapshot, &bad));
    assert_error(&test->errors, KEEL_ERROR_TYPE, "cannot restore the section \"list\": the type Odd is");
}

static void write_by_spawning(const void *owner, keel_section *section)
{
    (void)section;
    cr_assert_not(keel_spawn((keel_world *)owner));
}

static bool read_by_spawning(void *owner, keel_section *section)
{
    write_by_spawning(owner, section);
    return true;
}

SNAPSHOT_TEST(section, its_owner_cannot_change_the_world)
{
    const keel_section_desc section = {"meddler", write_by_spawning, read_by_spawning, world};
    cr_assert(keel_world_capture_with(world, snapshot, &section, 1));
    assert_error(&test->errors, KEEL_ERROR_LOCKED, "cannot spawn", "read-only");
    cr_assert(keel_world_restore_with(world, snapshot, &section, 1));
    cr_assert_eq(test->errors.count, 2);
    error_log_clear(&test->errors);
}
