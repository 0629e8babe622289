/* What the hash of a world sees, and what it must not. */
#include "fixture.h"

KEEL_COMPONENT(Cached, (int32_t, kept), (int32_t, scratch, transient), (int32_t, secret, hidden),
               (void, address, pointer), (char, label, array(8)), struct_layout);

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

/* Whether the world's hash is none of those that it had at earlier calls. */
static bool is_new(const keel_world *world)
{
    static uint64_t earlier[32];
    static size_t count;
    cr_assert_lt(count, LENGTH(earlier));
    earlier[count] = keel_world_hash(world);
    size_t first = 0;
    while (earlier[first] != earlier[count])
        first++;
    return first == count++;
}

WORLD_TEST(hash, sees_values_components_toggles_names_and_handles)
{
    cr_assert(is_new(world));
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Cached), KEEL_DEFAULT(Shield));
    cr_assert(is_new(world));
    cr_assert(keel_set_field(world, entity, Cached, kept, 1) && is_new(world));
    cr_assert(keel_set_field(world, entity, Cached, secret, 1) && is_new(world));
    cr_assert(keel_set_field(world, entity, Cached, label, "a") && is_new(world));
    cr_assert(keel_add(world, entity, Frozen) && is_new(world));
    cr_assert(keel_enable(world, entity, Shield, false) && is_new(world));
    cr_assert(keel_entity_set_name(world, entity, "a") && is_new(world));
    cr_assert(keel_entity_set_name(world, entity, "b") && is_new(world));
    cr_assert(keel_despawn(world, entity) && is_new(world));
    entity = keel_entity_reserve(world);
    cr_assert(is_new(world));
    cr_assert(keel_entity_spawn_reserved(world, entity, NULL, 0) && is_new(world));
    cr_assert(keel_despawn(world, entity) && is_new(world));
}

WORLD_TEST(hash, sees_the_order_of_rows)
{
    keel_entity entities[2];
    keel_spawn_many(world, entities, 2, KEEL_DEFAULT(Health));
    cr_assert(is_new(world));
    for (size_t index = 0; index < 2; index++) {
        cr_assert(keel_add(world, entities[index], Frozen) && keel_remove(world, entities[index], Frozen));
        cr_assert_eq(is_new(world), index == 0);
    }
}

WORLD_TEST(hash, sees_the_order_in_which_slots_will_be_reused)
{
    const size_t orders[][3] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}};
    for (size_t order = 0; order < LENGTH(orders); order++) {
        keel_world *trial = fixture_world(test, (keel_world_desc){0});
        keel_entity entities[3];
        keel_spawn_many(trial, entities, 3);
        for (size_t turn = 0; turn < 3; turn++)
            keel_despawn(trial, entities[orders[order][turn]]);
        cr_assert(is_new(trial));
        keel_world_destroy(trial);
    }
}

WORLD_TEST(hash, ignores_padding_transient_fields_pointers_and_what_follows_text)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Cached, .label = "ab"), KEEL_DEFAULT(Owned));
    uint64_t hash = keel_world_hash(world);
    Cached noisy;
    memset(&noisy, 'x', sizeof noisy);
    noisy.kept = noisy.secret = 0;
    memcpy(noisy.label, "ab", sizeof "ab");
    keel_set_from(world, entity, Cached, &noisy);
    keel_set(world, entity, Owned, own(5));
    cr_assert_eq(keel_world_hash(world), hash);
}

WORLD_TEST(hash, ignores_queries_types_empty_tables_and_spare_memory)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Shield));
    uint64_t hash = keel_world_hash(world);
    keel_query_create(world, KEEL_TYPE(Moving));
    keel_add(world, entity, Body);
    keel_remove(world, entity, Body);
    cr_assert_eq(keel_world_hash(world), hash);
    keel_world_trim(world);
    cr_assert_eq(keel_world_hash(world), hash);
}

WORLD_TEST(hash, lets_a_hook_stand_for_the_whole_value)
{
    const keel_hooks hooks = {owned_hooks.copy, owned_hooks.destroy, hash_number,
                              save_number,      load_number,         NULL};
    keel_type saved = *KEEL_TYPE(Owned);
    saved.hooks = &hooks;
    saved.key = NULL;
    keel_entity entity = keel_spawn(world, (keel_value){&saved, &(Owned){own(1), 1}, 0});
    cr_assert(is_new(world));
    cr_assert(keel_entity_set(world, entity, &saved, &(Owned){own(1), 2}) && !is_new(world));
    cr_assert(keel_entity_set(world, entity, &saved, &(Owned){own(2), 2}) && is_new(world));
}

/* Replays and peers compare hashes across machines, so this number must be the same on all of them. */
WORLD_TEST(hash, is_the_same_on_every_platform)
{
    keel_entity entities[3];
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    keel_spawn_many(world, entities, 3, KEEL_VALUE(Body, 0.1, -3), KEEL_VALUE(Position, 1.5F, -2),
                    KEEL_VALUE(Cached, .label = "keel"), KEEL_DEFAULT(Visible));
    keel_enable(world, entities[1], Visible, false);
    keel_entity_set_name(world, entities[2], "golden");
    keel_despawn(world, entities[0]);
    uint64_t hash = keel_world_hash(world);
    cr_assert_eq(hash, UINT64_C(0x492ffccfc74103fb), "the hash is %#llx", (unsigned long long)hash);
}

typedef struct sheet {
    const char *label;
    Health values[3];
    size_t first_piece;
    int32_t aside;
} sheet;

static void write_sheet(const void *owner, keel_section *section)
{
    const sheet *sheet = owner;
    keel_write_record(section, sheet->label, Health, sheet->values, sheet->first_piece);
    keel_section_extend(section, sheet->values + sheet->first_piece,
                        LENGTH(sheet->values) - sheet->first_piece);
    keel_section_write_unhashed(section, "aside", KEEL_TYPE(int32_t), &sheet->aside, 1);
}

static uint64_t hash_with(const keel_world *world, sheet sheet)
{
    return keel_world_hash_with(world, &(keel_section_desc){"sheet", write_sheet, NULL, &sheet}, 1);
}

WORLD_TEST(hash, sees_a_sections_labels_and_values_however_they_are_pieced)
{
    uint64_t hash = hash_with(world, (sheet){"a", {{1, 2}}, 3, 0});
    cr_assert_eq(hash, hash_with(world, (sheet){"a", {{1, 2}}, 1, 9}));
    cr_assert_neq(hash, hash_with(world, (sheet){"b", {{1, 2}}, 3, 0}));
    cr_assert_neq(hash, hash_with(world, (sheet){"a", {{1, 3}}, 3, 0}));
    keel_spawn(world);
    cr_assert_neq(hash, hash_with(world, (sheet){"a", {{1, 2}}, 3, 0}));
}

WORLD_TEST(hash, ignores_the_order_of_sections)
{
    sheet sheets[] = {{.label = "a"}, {.label = "b"}};
    const keel_section_desc first = {"first", write_sheet, NULL, &sheets[0]};
    const keel_section_desc second = {"second", write_sheet, NULL, &sheets[1]};
    cr_assert_eq(keel_world_hash_with(world, (keel_section_desc[]){first, second}, 2),
                 keel_world_hash_with(world, (keel_section_desc[]){second, first}, 2));
    cr_assert_eq(keel_world_hash_with(world, NULL, 0), keel_world_hash(world));
}

KEEL_COMPONENT(Single, (float, value));
KEEL_COMPONENT(Double, (double, value));

/* The second change of each pair is the one that would cancel the first after a single step of the hash. */
WORLD_TEST(hash, a_change_of_sign_is_not_cancelled_by_a_later_change)
{
    keel_entity entities[32];
    keel_spawn_many(world, entities, LENGTH(entities), KEEL_VALUE(Single, 1), KEEL_VALUE(Double, 1));
    uint64_t hash = keel_world_hash(world);
    keel_set(world, entities[1], Single, -1);
    keel_set(world, entities[17], Single, -0x1.000008p0F);
    cr_assert_neq(keel_world_hash(world), hash);

    hash = keel_world_hash(world);
    keel_set(world, entities[1], Double, -1);
    keel_set(world, entities[2], Double, -0x1.00004p0);
    cr_assert_neq(keel_world_hash(world), hash);
}
