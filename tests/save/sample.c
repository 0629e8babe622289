#include "sample.h"

#define HANDLE(index, generation) ((keel_entity)(generation) << 32 | (index))
#define NAN_WITH_PAYLOAD 0xffa00123u

ledger *sample_ledger(void)
{
    static ledger ledger;
    return &ledger;
}

char *own(const char *text)
{
    sample_ledger()->live++;
    return strdup(text);
}

/* Both types begin with their text. */
static bool load_text(void *value, const void *bytes, size_t size, void *context)
{
    (void)context;
    if (++sample_ledger()->calls == sample_ledger()->failing_call)
        return false;
    *(char **)value = size ? strndup(bytes, size) : NULL;
    sample_ledger()->live += size > 0;
    return true;
}

static size_t save_text(const void *value, void *bytes, size_t capacity, void *context)
{
    (void)context;
    const char *text = *(char *const *)value;
    size_t size = text ? strlen(text) : 0;
    if (size && size <= capacity)
        memcpy(bytes, text, size);
    return size;
}

static bool copy_text(void *to, const void *from, void *context)
{
    return load_text(to, *(char *const *)from, save_text(from, NULL, 0, context), context);
}

static void destroy_text(void *value, void *context)
{
    (void)context;
    sample_ledger()->live -= *(char **)value != NULL;
    free(*(char **)value);
}

static uint64_t hash_text(const void *value, void *context)
{
    (void)context;
    return keel_hash_text(0, *(char *const *)value);
}

const keel_hooks story_hooks = {copy_text, destroy_text, hash_text, save_text, load_text, NULL};
const keel_hooks cache_hooks = {.copy = copy_text, .destroy = destroy_text};

static keel_watch *watch_positions(keel_world *world)
{
    return keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Position), "movers"});
}

void fill_sample(keel_world *world)
{
    for (int generation = 1; generation <= LAST_GENERATION; generation++)
        keel_despawn(world, keel_spawn(world));
    keel_entity spawned[4];
    for (size_t index = 0; index < LENGTH(spawned); index++)
        spawned[index] = keel_spawn(world, KEEL_VALUE(Position, (float)index, 0.1f), KEEL_VALUE(Shield, 9));

    Numbers numbers = {INT8_MIN,   INT16_MIN,  INT32_MIN,  INT64_MIN, UINT8_MAX,
                       UINT16_MAX, UINT32_MAX, UINT64_MAX, 0,         0.1};
    memcpy(&numbers.f32, &(uint32_t){NAN_WITH_PAYLOAD}, sizeof(float));
    Kit kit = {"sword",    {1, 0, 255}, ASLEEP, {{1, 2, 3}, {4, 5, -0.0f}}, {{true, 300, 77}, {false, 2, 78}},
               spawned[0], 42,          world};
    keel_entity ship = keel_spawn(world, KEEL_VALUE_FROM(Numbers, &numbers), KEEL_VALUE_FROM(Kit, &kit));
    keel_entity_set_name(world, ship, "ship");
    Rolls rolls = KEEL_ITEMS(Rolls, 6, 300);
    Steps steps = KEEL_ITEMS(Steps, {KEEL_STRING("reef"), true, rolls}, {.done = false});
    keel_set(world, ship, Quest, KEEL_STRING("home"), steps, .spare[1] = KEEL_ITEMS(Rolls, 1));
    keel_spawn(world, KEEL_VALUE(Story, own("once")), KEEL_VALUE(Cache, own("warm"), 3),
               KEEL_DEFAULT(Frozen));
    keel_spawn(world, KEEL_VALUE(Story, own("twice")), KEEL_VALUE(Cache, NULL, 4), KEEL_DEFAULT(Frozen));
    keel_spawn(world, KEEL_DEFAULT(keel_hidden));
    keel_entity_reserve(world);

    keel_changes changes;
    cr_assert(keel_watch_poll(watch_positions(world), &changes));
    keel_despawn(world, spawned[2]);
    keel_despawn(world, spawned[0]);
    keel_enable(world, spawned[1], Shield, false);
    keel_set(world, spawned[3], Position, 30, 0.1f);
}

static void assert_ship(const keel_world *world)
{
    keel_entity ship = keel_entity_find(world, "ship");
    cr_assert_eq(ship, HANDLE(5, 1));
    Numbers numbers;
    Kit kit;
    cr_assert(keel_get(world, ship, Numbers, &numbers) && keel_get(world, ship, Kit, &kit));
    cr_assert(numbers.i8 == INT8_MIN && numbers.i16 == INT16_MIN && numbers.i32 == INT32_MIN &&
              numbers.i64 == INT64_MIN && numbers.u8 == UINT8_MAX && numbers.u16 == UINT16_MAX &&
              numbers.u32 == UINT32_MAX && numbers.u64 == UINT64_MAX && numbers.f64 == 0.1);
    uint32_t bits = 0;
    memcpy(&bits, &numbers.f32, sizeof bits);
    cr_assert_eq(bits, NAN_WITH_PAYLOAD);

    char text[512];
    keel_value_format(KEEL_TYPE(Kit), &kit, text, sizeof text);
    cr_assert_str_eq(text,
                     "{label: \"sword\", key: <0100ff>, mood: ASLEEP, path: [1, 2, 3, 4, 5, -0], "
                     "slots: [{full: true, count: 300, scratch: 5}, {full: false, count: 2, scratch: 6}], "
                     "handle: -1, sprite: 0x0}");
    cr_assert_eq(kit.owner, HANDLE(1, 1));

    Quest quest;
    cr_assert(keel_get(world, ship, Quest, &quest));
    keel_value_format(KEEL_TYPE(Quest), &quest, text, sizeof text);
    cr_assert_str_eq(text, "{title: \"home\", steps: [{place: \"reef\", done: true, rolls: [6, 300]}, "
                           "{place: \"\", done: false, rolls: []}], spare: [[], [1]]}");
}

void assert_sample(keel_world *world)
{
    const keel_entity order[] = {HANDLE(6, 1), HANDLE(7, 1), HANDLE(5, 1),
                                 HANDLE(4, 1), HANDLE(2, 1), HANDLE(8, 1)};
    keel_entity entities[LENGTH(order)];
    cr_assert_eq(keel_world_entities(world, entities, LENGTH(entities)), LENGTH(order));
    cr_assert_arr_eq(entities, order, sizeof order);
    cr_assert_eq(keel_world_count(world), LENGTH(order) - 1);
    cr_assert_str_eq(described(world, HANDLE(2, 1)), "Position{x: 1, y: 0.1} Shield(off){strength: 9}");
    cr_assert_str_eq(described(world, HANDLE(4, 1)), "Position{x: 30, y: 0.1} Shield{strength: 9}");
    assert_ship(world);

    Story story;
    Cache cache;
    cr_assert(keel_get(world, HANDLE(6, 1), Story, &story) && keel_get(world, HANDLE(6, 1), Cache, &cache));
    cr_assert_str_eq(story.text, "once");
    cr_assert(!cache.text && cache.uses == 3 && keel_has(world, HANDLE(6, 1), Frozen));

    keel_changes changes;
    cr_assert(keel_watch_poll(watch_positions(world), &changes));
    cr_assert(changes.lost_count == 2 && changes.lost[0] == HANDLE(1, 1) && changes.lost[1] == HANDLE(3, 1));
    cr_assert(changes.changed_count == 1 && changes.changed[0] == HANDLE(4, 1) && changes.gained_count == 0);

    /* Slot 0 is retired, and slot 9 reserved. */
    cr_assert(keel_entity_reserved(world, HANDLE(9, 1)));
    cr_assert_eq(keel_spawn(world), HANDLE(1, 2));
    cr_assert_eq(keel_spawn(world), HANDLE(3, 2));
    cr_assert_eq(keel_spawn(world), HANDLE(10, 1));
}

static void write_notes(const void *owner, keel_section *section)
{
    (void)owner;
    keel_write_record(section, "title", char, "dawn", 4);
    keel_section_write(section, "marks", KEEL_TYPE(Frozen), NULL, 2);
    keel_section_write_unhashed(section, "trail", KEEL_TYPE(Position), (Position[]){{1, 2}, {3, 4}}, 2);
    keel_write_record(section, "story", Story, &(Story){"end"}, 1);
    keel_write_record(section, "mood", Mood, &(Mood){ANGRY}, 1);
    keel_write_record(section, "rolls", Rolls, &KEEL_ITEMS(Rolls, 2, 5), 1);
}

static bool check_notes(void *owner, keel_section *section)
{
    (void)owner;
    size_t count = 0;
    const char *title = keel_read_record(section, "title", char, &count);
    cr_assert(count == 4 && memcmp(title, "dawn", 4) == 0);
    keel_section_read(section, "marks", KEEL_TYPE(Frozen), &count);
    cr_assert_eq(count, 2);
    keel_record trail;
    cr_assert(keel_section_next(section, &trail) && trail.unhashed && trail.count == 2);
    cr_assert(((const Position *)trail.values)[0].y == 2 && ((const Position *)trail.values)[1].x == 3);
    cr_assert_str_eq(keel_read_record(section, "story", Story, NULL)->text, "end");
    cr_assert_eq(*keel_read_record(section, "mood", Mood, NULL), ANGRY);
    const Rolls *rolls = keel_read_record(section, "rolls", Rolls, NULL);
    cr_assert(rolls->count == 2 && rolls->items[1] == 5);
    return !keel_section_next(section, &trail);
}

static const keel_section_desc notes = {"notes", write_notes, check_notes, NULL};

void capture_sample(keel_world *world, keel_snapshot *snapshot)
{
    fill_sample(world);
    cr_assert(keel_world_capture_with(world, snapshot, &notes, 1));
}

void assert_sample_section(const keel_snapshot *snapshot)
{
    cr_assert(keel_snapshot_read(snapshot, &notes));
}
