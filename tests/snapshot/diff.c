/* A diff finds what the hash covers, and nothing else, and says where. */
#include "fixture.h"

#include <math.h>

typedef float vector[3];
KEEL_SCALARS(vector, KEEL_KIND_FLOAT);
KEEL_ENUM(Mood, CALM, ANGRY);
KEEL_STRUCT(Slot, (uint8_t, item), (int32_t, cache, transient), (int64_t, count));
KEEL_COMPONENT(Pack, (Slot, slots, array(3)), (char, label, array(8)), (vector, aim), (Mood, mood),
               (keel_byte, raw, array(2)), (keel_entity, owner), (double, secret, hidden));
KEEL_COMPONENT(WholeHealth, (int32_t, points), (int32_t, most), struct_layout, named("Health"));
KEEL_COMPONENT(RealHealth, (float, points), named("Health"));

#define FIRST ((keel_entity)1 << 32)

static keel_difference found;

/* Also checks that the diff agrees with the hash, whichever comes first. */
static bool differ(const keel_world *a, const keel_world *b)
{
    memset(&found, 'x', sizeof found);
    bool different = keel_world_diff(a, b, &found);
    cr_assert_eq(different, keel_world_hash(a) != keel_world_hash(b));
    cr_assert_eq(different, keel_world_diff(b, a, NULL));
    cr_assert_eq(different, found.text[0] != '\0');
    return different;
}

#define assert_found(where, component_name, field_path, sentence)                            \
    do {                                                                                     \
        cr_assert_str_eq(found.text, sentence, "it says: %s", found.text);                   \
        cr_assert(found.entity == (where) && strcmp(found.component, component_name) == 0 && \
                  strcmp(found.field, field_path) == 0);                                     \
    } while (0)

/* Compares the world, as the second, with what it was. */
#define assert_after(change, ...)                                \
    do {                                                         \
        cr_assert(keel_world_restore(world, snapshot));          \
        cr_assert(change);                                       \
        cr_assert(differ(keel_snapshot_world(snapshot), world)); \
        assert_found(__VA_ARGS__);                               \
    } while (0)

SNAPSHOT_TEST(diff, follows_a_field_down_to_the_scalar)
{
    keel_spawn(world, KEEL_DEFAULT(Pack), KEEL_DEFAULT(Body));
    cr_assert(keel_world_capture(world, snapshot));
    assert_after(keel_set(world, FIRST, Pack, .slots = {[1] = {.cache = 1}, [2] = {.count = -4}}), FIRST,
                 "Pack", "slots[2].count",
                 "entity 0v1: Pack.slots[2].count is 0 in the first and -4 in the second");
    assert_after(keel_set(world, FIRST, Pack, .label = "ore", .mood = ANGRY), FIRST, "Pack", "label",
                 "entity 0v1: Pack.label is \"\" in the first and \"ore\" in the second");
    assert_after(keel_set(world, FIRST, Pack, .aim = {0, -0.0F}), FIRST, "Pack", "aim[1]",
                 "entity 0v1: Pack.aim[1] is 0 in the first and -0 in the second");
    assert_after(keel_set(world, FIRST, Pack, .mood = ANGRY), FIRST, "Pack", "mood",
                 "entity 0v1: Pack.mood is CALM in the first and ANGRY in the second");
    assert_after(keel_set(world, FIRST, Pack, .raw = {0, 255}), FIRST, "Pack", "raw",
                 "entity 0v1: Pack.raw is <0000> in the first and <00ff> in the second");
    assert_after(keel_set(world, FIRST, Pack, .owner = FIRST), FIRST, "Pack", "owner",
                 "entity 0v1: Pack.owner is null in the first and 0v1 in the second");
    assert_after(keel_set(world, FIRST, Pack, .secret = 0.5), FIRST, "Pack", "secret",
                 "entity 0v1: Pack.secret is 0 in the first and 0.5 in the second");
    assert_after(keel_set(world, FIRST, Body, .layer = 2), FIRST, "Body", "layer",
                 "entity 0v1: Body.layer is 0 in the first and 2 in the second");
}

SNAPSHOT_TEST(diff, ignores_what_the_hash_does)
{
    keel_spawn(world, KEEL_VALUE(Pack, .label = "a\0b", .secret = NAN), KEEL_VALUE(Owned, own(1)));
    cr_assert(keel_world_capture(world, snapshot));
    keel_set(world, FIRST, Pack, .slots = {{.cache = 5}}, .label = "a\0c", .secret = -NAN);
    keel_set(world, FIRST, Owned, own(2));
    keel_add(world, FIRST, Frozen);
    keel_remove(world, FIRST, Frozen);
    keel_changes changes;
    keel_watch_poll(keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Pack), NULL}), &changes);
    keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Pack), "has not looked"});
    cr_assert_not(differ(keel_snapshot_world(snapshot), world));
    cr_assert(!found.entity && !found.component[0] && !found.field[0] && !found.section[0]);
    cr_assert_not(differ(world, world));
}

SNAPSHOT_TEST(diff, names_the_lowest_entity_whose_life_components_toggles_or_name_differ)
{
    keel_spawn_many(world, NULL, 3, KEEL_DEFAULT(Shield));
    cr_assert(keel_world_capture(world, snapshot));
    assert_after(keel_despawn(world, FIRST + 2) && keel_despawn(world, FIRST + 1), FIRST + 1, "", "",
                 "entity 1v1: it is alive only in the first");
    assert_after(keel_spawn(world), FIRST + 3, "", "", "entity 3v1: it is alive only in the second");
    assert_after(keel_entity_reserve(world), FIRST + 3, "", "",
                 "entity 3v1: it is reserved only in the second");
    assert_after(keel_add(world, FIRST + 2, Frozen) && keel_add(world, FIRST + 1, Visible), FIRST + 1,
                 "Visible", "", "entity 1v1: it has Visible only in the second");
    assert_after(keel_remove(world, FIRST, Shield), FIRST, "Shield", "",
                 "entity 0v1: it has Shield only in the first");
    assert_after(keel_enable(world, FIRST, Shield, false), FIRST, "Shield", "",
                 "entity 0v1: Shield is switched off only in the second");
    assert_after(keel_entity_set_name(world, FIRST, "ship"), FIRST, "", "",
                 "entity 0v1: it is named \"\" in the first and \"ship\" in the second");
}

SNAPSHOT_TEST(diff, finds_row_order_free_slots_and_watches)
{
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Health), "doctor"});
    keel_changes changes;
    spawn_numbered(world, 4, NULL);
    keel_despawn_many(world, ((keel_entity[]){FIRST + 3, FIRST + 2}), 2);
    cr_assert(keel_world_capture(world, snapshot));
    assert_after(keel_add(world, FIRST, Frozen) && keel_remove(world, FIRST, Frozen), FIRST, "", "",
                 "entity 0v1: it is in row 0 of its table in the first and row 1 in the second");
    assert_after(keel_despawn(world, keel_spawn(world)), 0, "", "",
                 "the two would give different handles to new entities");
    assert_after(keel_watch_poll(watch, &changes), 0, "", "",
                 "the watch doctor remembers different things in the two");
}

WORLD_TEST(diff, of_another_declaration_follows_the_hash)
{
    keel_world *whole = fixture_world(test, (keel_world_desc){0});
    keel_world *real = fixture_world(test, (keel_world_desc){0});
    keel_spawn(world, KEEL_VALUE(Health, 1, 2));
    keel_spawn(whole, KEEL_VALUE(WholeHealth, 1, 2));
    keel_spawn(real, KEEL_VALUE(RealHealth, 1));
    cr_assert_not(differ(world, whole));
    cr_assert(differ(world, real));
    assert_found(FIRST, "Health", "", "entity 0v1: Health is declared differently in the two");
    keel_world_destroy(whole);
    keel_world_destroy(real);
}

static uint64_t hash_number(const void *value, void *context)
{
    (void)context;
    return (uint64_t) * ((const Owned *)value)->number;
}

static size_t save_number(const void *value, void *bytes, size_t capacity, void *context)
{
    (void)context;
    if (capacity >= sizeof(int32_t))
        memcpy(bytes, ((const Owned *)value)->number, sizeof(int32_t));
    return sizeof(int32_t);
}

static bool load_number(void *value, const void *bytes, size_t size, void *context)
{
    (void)context;
    if (size == sizeof(int32_t))
        ((Owned *)value)->number = memcpy(own(0), bytes, size);
    return size == sizeof(int32_t);
}

SNAPSHOT_TEST(diff, and_watches_go_by_a_hash_hook)
{
    const keel_hooks hooks = {owned_hooks.copy, owned_hooks.destroy, hash_number,
                              save_number,      load_number,         NULL};
    keel_type hashed = *KEEL_TYPE(Owned);
    hashed.hooks = &hooks;
    hashed.key = NULL;
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){&hashed, NULL});
    keel_changes changes;
    keel_entity_spawn(world, &(keel_value){&hashed, &(Owned){own(1), 0}, 0}, 1);
    cr_assert(keel_world_capture(world, snapshot) && keel_watch_poll(watch, &changes));

    keel_entity_set(world, FIRST, &hashed, &(Owned){own(1), 9});
    cr_assert_not(differ(keel_snapshot_world(snapshot), world));
    cr_assert(keel_watch_poll(watch, &changes) && changes.changed_count == 0);
    assert_after(keel_entity_set(world, FIRST, &hashed, &(Owned){own(2), 0}), FIRST, "Owned", "",
                 "entity 0v1: Owned differs, by its hash hook");
    cr_assert(keel_watch_poll(watch, &changes) && changes.changed_count == 1);
}

/* A section is a list of records, ending with one that has no label. */
static void write_records(const void *owner, keel_section *section)
{
    for (const keel_record *record = owner; record->label; record++)
        (record->unhashed ? keel_section_write_unhashed : keel_section_write)(
            section, record->label, record->type, record->values, record->count);
}

static bool read_records(void *owner, keel_section *section)
{
    return owner && section;
}

#define SECTION(name, ...) \
    (&(keel_section_desc){name, write_records, read_records, (keel_record[]){__VA_ARGS__, {0}}})
#define SLOTS(label, count, ...)                                    \
    {                                                               \
        label, KEEL_TYPE(Slot), (Slot[]){__VA_ARGS__}, count, false \
    }

static bool differ_with(fixture *test, const keel_snapshot *first, const keel_section_desc *section)
{
    keel_snapshot *second = fixture_snapshot(test);
    cr_assert(keel_world_capture_with(test->world, second, section, section != NULL));
    bool different = keel_snapshot_diff(first, second, &found);
    cr_assert_eq(different, keel_snapshot_hash(first) != keel_snapshot_hash(second));
    cr_assert_eq(different, keel_snapshot_diff(second, first, NULL));
    keel_snapshot_destroy(second);
    return different;
}

SNAPSHOT_TEST(diff, names_the_section_record_and_field)
{
    const keel_record slots = SLOTS("slots", 2, {1, 0, 0}, {2, 0, 0});
    const keel_record aside = {"aside", KEEL_TYPE(char), "hello", 5, true};
    cr_assert(keel_world_capture_with(world, snapshot, SECTION("bag", slots), 1));
    cr_assert_not(
        differ_with(test, snapshot, SECTION("bag", aside, SLOTS("slots", 2, {1, 7, 0}, {2, 7, 0}))));

    cr_assert(differ_with(test, snapshot, SECTION("bag", SLOTS("slots", 2, {1, 0, 0}, {3, 0, 0}))));
    assert_found(0, "Slot", "item", "bag: in \"slots\"[1], Slot.item is 2 in the first and 3 in the second");
    cr_assert_str_eq(found.section, "bag");
    cr_assert(differ_with(test, snapshot, SECTION("bag", SLOTS("slots", 1, {1, 0, 0}))));
    assert_found(0, "Slot", "", "bag: \"slots\" has 2 values in the first and 1 in the second");
    cr_assert(differ_with(test, snapshot, SECTION("bag", SLOTS("spots", 1, {1, 0, 0}))));
    assert_found(0, "", "",
                 "bag: the first has the record \"slots\" of Slot where the second has \"spots\" of Slot");
    cr_assert(
        differ_with(test, snapshot, SECTION("bag", slots, {"tags", KEEL_TYPE(Frozen), NULL, 0, false})));
    assert_found(0, "", "", "bag: only the second has the record \"tags\"");
    cr_assert(differ_with(test, snapshot, NULL));
    assert_found(0, "", "", "bag: only the first has it");
    cr_assert_str_eq(found.section, "bag");
}

SNAPSHOT_TEST(diff, takes_entities_then_sections_then_order)
{
    spawn_numbered(world, 2, NULL);
    cr_assert(keel_world_capture_with(world, snapshot, SECTION("bag", SLOTS("slots", 1, {1, 0, 0})), 1));
    keel_add(world, FIRST, Frozen);
    cr_assert(differ_with(test, snapshot, NULL) && found.entity == FIRST && !found.section[0]);
    keel_remove(world, FIRST, Frozen);
    cr_assert(differ_with(test, snapshot, NULL) && !found.entity && found.section[0]);
    cr_assert(differ_with(test, snapshot, SECTION("bag", SLOTS("slots", 1, {1, 0, 0}))));
    cr_assert(strstr(found.text, "entity 0v1: it is in row 0") == found.text && !found.section[0]);
}

SNAPSHOT_TEST(diff, tells_nothing_from_something)
{
    cr_assert(!differ(NULL, NULL) && differ(world, NULL));
    assert_found(0, "", "", "the second is NULL or empty");
    cr_assert(differ_with(test, snapshot, NULL) && !keel_snapshot_diff(snapshot, NULL, NULL));
}
