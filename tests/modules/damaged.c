/* Stores given records that they could not have written, as a damaged file would give them. */
#include "scene.h"

TestSuite(damaged, .fini = tear_down);

enum {
    MOST_SECTIONS = 16,
    MOST_RECORDS = 64,
    MOST_BYTES = 4096
};

/* A section of the original snapshot, to be written again with changes. */
typedef struct section_copy {
    keel_record records[MOST_RECORDS];
    size_t count;
} section_copy;

static section_copy copies[MOST_SECTIONS];
static keel_section_desc sections[MOST_SECTIONS];
static size_t section_count;
static keel_snapshot *original;

static bool read_copy(void *owner, keel_section *section)
{
    section_copy *copy = owner;
    copy->count = 0;
    while (copy->count < MOST_RECORDS && keel_section_next(section, &copy->records[copy->count]))
        copy->count++;
    return true;
}

static void write_copy(const void *owner, keel_section *section)
{
    const section_copy *copy = owner;
    for (const keel_record *record = copy->records; record < copy->records + copy->count; record++)
        keel_section_write(section, record->label, record->type, record->values, record->count);
}

static void capture_scene(void)
{
    build_scene(1, 1);
    start();
    run_ticks(SCENE_PERIOD + 3);
    keel_timer_cancel(keel_game_timers(game), keel_timer_start(keel_game_timers(game), NULL));
    original = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, original));
}

/* The first record with that label, among fresh copies of all sections. */
static keel_record *find_record(const char *label)
{
    keel_record *found = NULL;
    for (section_count = 0; keel_snapshot_section_at(original, section_count); section_count++) {
        section_copy *copy = &copies[section_count];
        sections[section_count] = (keel_section_desc){keel_snapshot_section_at(original, section_count),
                                                      write_copy, read_copy, copy};
        cr_assert(keel_snapshot_read(original, &sections[section_count]));
        for (size_t index = 0; index < copy->count && !found; index++)
            if (strcmp(copy->records[index].label, label) == 0)
                found = &copy->records[index];
    }
    if (!found)
        abort();
    return found;
}

/* Fills a field of the record's first value, or all of that value, with one byte. */
static void overwrite(const char *label, const char *field_name, int byte)
{
    static _Alignas(uint64_t) unsigned char values[MOST_BYTES];
    keel_record *record = find_record(label);
    cr_assert_leq(record->count * record->type->size, sizeof values);
    record->values = memcpy(values, record->values, record->count * record->type->size);
    const keel_field *field = keel_type_find_field(record->type, field_name);
    memset(values + (field ? field->offset : 0), byte, field ? keel_field_size(field) : record->type->size);
}

static void expect_refusal(keel_error_code code, const char *fragment)
{
    keel_snapshot *damaged = keel_snapshot_create(NULL);
    cr_assert(keel_world_capture_with(keel_game_world(game), damaged, sections, section_count));
    cr_assert_not(keel_game_restore(game, damaged), "%s", fragment);
    assert_error(&errors, code, fragment);
    cr_assert_eq(keel_game_hash(game), keel_snapshot_hash(original));
    keel_snapshot_destroy(damaged);
}

static void play_on(void)
{
    keel_snapshot_destroy(original);
    run_ticks(SCENE_PERIOD);
}

Test(damaged, timers_are_checked)
{
    capture_scene();
    overwrite("totals", "slots", 1);
    expect_refusal(KEEL_ERROR_ARGUMENT, "where the totals say");
    overwrite("totals", "first_free", 0);
    expect_refusal(KEEL_ERROR_ARGUMENT, "free timers is broken");
    overwrite("totals", "first_free", 1);
    expect_refusal(KEEL_ERROR_ARGUMENT, "free timers is broken");
    overwrite("timers", "status", 9);
    expect_refusal(KEEL_ERROR_ARGUMENT, "timer 0 is malformed");
    overwrite("timers", "interval_ns", 0);
    expect_refusal(KEEL_ERROR_ARGUMENT, "timer 0 is malformed");
    find_record("timers")->type = KEEL_TYPE(uint64_t);
    expect_refusal(KEEL_ERROR_TYPE, "timers are missing");
    find_record("Page")->count = 0;
    expect_refusal(KEEL_ERROR_ARGUMENT, "event of timer 2 is missing");
    find_record("Ping")->count = 1000;
    expect_refusal(KEEL_ERROR_ARGUMENT, "more events than timers");
    play_on();
}

Test(damaged, events_are_checked)
{
    capture_scene();
    overwrite("reader keep_journal.hits of Hit", NULL, UINT8_MAX);
    expect_refusal(KEEL_ERROR_TYPE, "keep_journal.hits of Hit is malformed");
    find_record("unread Hit")->label = "reader first";
    expect_refusal(KEEL_ERROR_TYPE, "reader first is malformed");
    find_record("unheard Letter")->label = "stray";
    expect_refusal(KEEL_ERROR_TYPE, "\"stray\" holds no events");
    play_on();
}

Test(damaged, streams_are_checked)
{
    capture_scene();
    find_record("fuses")->type = KEEL_TYPE(uint64_t);
    expect_refusal(KEEL_ERROR_TYPE, "stream fuses is not one keel_random");
    find_record("seed")->label = "sown";
    expect_refusal(KEEL_ERROR_ABSENT, "seed");
    play_on();
}
