/* Types made at run time, and what is said about malformed ones. */
#include "fixture.h"

WORLD_TEST(type, made_at_run_time_is_the_same_as_declared)
{
    keel_field fields[] = {{.name = "mass", .type = keel_type_builtin("double")},
                           {.name = "layer", .type = keel_type_builtin("int8")}};
    keel_type body = {.name = "Body", .flags = KEEL_TYPE_STRUCT_LAYOUT};
    keel_type_lay_out(&body, fields, LENGTH(fields));
    cr_assert(body.size == sizeof(Body) && body.alignment == _Alignof(Body) &&
              fields[1].offset == offsetof(Body, layer));

    keel_type frozen = {.name = "Frozen"};
    keel_type_lay_out(&frozen, NULL, 0);
    keel_entity entity =
        keel_spawn(world, (keel_value){&body, &(Body){2, 3}, 0}, (keel_value){.type = &frozen});
    Body stored;
    cr_assert(keel_get(world, entity, Body, &stored) && stored.layer == 3 && keel_has(world, entity, Frozen));
}

Test(type, built_in_ones_are_found_by_name)
{
    const char *const by_kind[] = {NULL,     "int8",   "int16",  "int32", "int64",  "uint8",
                                   "uint16", "uint32", "uint64", "float", "double", "bool",
                                   "entity", NULL,     "text",   "bytes", "pointer"};
    for (size_t kind = 0; kind < LENGTH(by_kind); kind++)
        cr_assert(by_kind[kind] ? keel_type_builtin(by_kind[kind])->kind == kind : !keel_type_builtin(NULL));
    cr_assert_null(keel_type_builtin("long"));
}

WORLD_TEST(type, copies_and_worlds_keep_nothing_of_the_original)
{
    struct {
        char names[4][8];
        keel_enumerator enumerator;
        keel_type choice;
        keel_field field;
        keel_type type;
        int32_t preset;
    } parts = {.names = {"Switch", "state", "State", "ON"}, .preset = 3};
    parts.enumerator = (keel_enumerator){parts.names[3], 3};
    parts.choice = (keel_type){
        parts.names[2],       KEEL_KIND_ENUM, .size = 4, .alignment = 4, .enumerators = &parts.enumerator,
        .enumerator_count = 1};
    parts.field = (keel_field){.name = parts.names[1], .type = &parts.choice};
    parts.type = (keel_type){.name = parts.names[0], .default_value = &parts.preset};
    keel_type_lay_out(&parts.type, &parts.field, 1);

    keel_type *copy = keel_type_copy(&parts.type, keel_world_allocator(world), NULL);
    const keel_type *kept = keel_world_register(world, &parts.type);
    memset(&parts, 'x', sizeof parts);
    cr_assert(keel_type_check(copy, NULL) && keel_type_key(copy) == keel_type_key(kept));
    cr_assert_str_eq(described(world, keel_spawn(world, (keel_value){.type = copy})), "Switch{state: ON}");
    keel_type_destroy(copy);
}

static void assert_malformed(fixture *test, const keel_type *type, const char *fragment)
{
    const keel_error_handler *on_error = keel_world_error_handler(test->world);
    cr_assert_eq(keel_type_key(type), 0, "%s", fragment);
    assert_refused(keel_type_check(type, on_error), TYPE, fragment);
    assert_refused(keel_type_copy(type, NULL, on_error), TYPE, fragment);
    assert_refused(keel_spawn(test->world, (keel_value){.type = type}), TYPE, fragment);
}

/* Spoils a good type of two floats, `type` with `fields`, by one expression. */
#define assert_spoilt(damage, fragment)                                                         \
    do {                                                                                        \
        keel_field fields[] = {KEEL_TYPE(Position)->fields[0], KEEL_TYPE(Position)->fields[1]}; \
        keel_type type = {.name = "Spoilt"};                                                    \
        keel_type_lay_out(&type, fields, LENGTH(fields));                                       \
        (damage);                                                                               \
        assert_malformed(test, &type, fragment);                                                \
    } while (0)

WORLD_TEST(type, a_malformed_struct_is_explained)
{
    assert_spoilt(type.name = NULL, "no name");
    assert_spoilt(type.name = "", "no name");
    assert_spoilt(type.kind = KEEL_KIND_LIST + 1, "19 is not a kind");
    assert_spoilt(type.kind = KEEL_KIND_FLOAT, "only a struct can have fields");
    assert_spoilt(type.size = 2 * KEEL_MAX_TYPE_SIZE, "larger than the limit");
    assert_spoilt(type.size = 10, "not a multiple of its alignment");
    assert_spoilt(type.size = 0, "keel_type_lay_out");
    assert_spoilt(type.fields = NULL, "keel_type_lay_out");
    assert_spoilt(type.alignment = 0, "not a power of two");
    assert_spoilt(type.alignment = 12, "not a power of two");
    assert_spoilt(type.alignment = 2 * KEEL_MAX_ALIGNMENT, "up to 4096");
    assert_spoilt(type.field_count = KEEL_MAX_FIELDS + 1, "the limit is 256");
    assert_spoilt(type.enumerator_count = 1, "only an enum");
}

WORLD_TEST(type, a_malformed_field_is_explained)
{
    assert_spoilt(fields[1].name = NULL, "Spoilt is malformed: field 1 has no name");
    assert_spoilt(fields[1].name = "x", "two fields named x");
    assert_spoilt(fields[1].type = NULL, "field y has no type");
    assert_spoilt(fields[1].type = KEEL_TYPE(Frozen), "field y is a tag");
    assert_spoilt(fields[1].type = KEEL_TYPE(Owned), "field y has hooks");
    assert_spoilt(fields[0].type = &type, "contains itself");
    assert_spoilt(fields[1].offset = 0, "field y overlaps");
    assert_spoilt(fields[1].offset = 5, "field y is not aligned");
    assert_spoilt(fields[1].count = UINT32_MAX, "field y runs past");
    assert_spoilt((fields[0].count = UINT32_MAX, keel_type_lay_out(&type, fields, 2)),
                  "larger than the limit");
    assert_malformed(test, &(keel_type){"odd", KEEL_KIND_FLOAT, .size = 6, .alignment = 2},
                     "not a multiple of 4");
    assert_malformed(test,
                     &(keel_type){"mute", KEEL_KIND_ENUM, .size = 4, .alignment = 4, .enumerator_count = 1},
                     "enumerator 0 has no name");
}

static uint64_t hash_nothing(const void *value, void *context)
{
    return value == context;
}

WORLD_TEST(type, malformed_hooks_are_explained)
{
    const keel_hooks copy_only = {.copy = owned_hooks.copy};
    const keel_hooks hash_only = {owned_hooks.copy, owned_hooks.destroy, .hash = hash_nothing};
    assert_spoilt(type.hooks = &copy_only, "both copy and destroy");
    assert_spoilt(type.hooks = &hash_only, "all of hash, save and load");
    assert_spoilt((type.hooks = &owned_hooks, type.size = 2 * KEEL_MAX_HOOKED_SIZE), "1 to 4096 bytes");
}

WORLD_TEST(type, an_entity_has_as_many_components_as_the_limit_and_no_more)
{
    static keel_value values[KEEL_MAX_ENTITY_COMPONENTS];
    for (size_t index = 0; index < LENGTH(values); index++) {
        char name[32];
        (void)snprintf(name, sizeof name, "tag%zu", index);
        values[index].type = keel_world_register(world, &(keel_type){.name = name, .alignment = 1});
    }
    keel_entity entity = keel_entity_spawn(world, values, LENGTH(values));
    for (size_t index = 0; index < LENGTH(values); index++)
        cr_assert(keel_entity_has(world, entity, values[index].type));
    assert_refused(keel_add(world, entity, Frozen), LIMIT, "1025 components", "1024");
}

WORLD_TEST(type, of_the_largest_size_is_stored_and_moved)
{
    static unsigned char bytes[KEEL_MAX_TYPE_SIZE];
    keel_field field = {.name = "bytes", .type = KEEL_TYPE(keel_byte), .count = sizeof bytes};
    keel_type huge = {.name = "Huge"};
    keel_type_lay_out(&huge, &field, 1);
    keel_entity entities[3];
    for (size_t index = 0; index < LENGTH(entities); index++) {
        bytes[sizeof bytes - 1] = (unsigned char)index;
        entities[index] = keel_spawn(world, (keel_value){&huge, bytes, 0});
    }
    cr_assert(keel_add(world, entities[0], Frozen) && keel_world_trim(world));
    for (size_t index = 0; index < LENGTH(entities); index++)
        cr_assert(keel_entity_get(world, entities[index], &huge, bytes) && bytes[sizeof bytes - 1] == index);
}
