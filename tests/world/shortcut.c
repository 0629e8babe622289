/* The inline forms of get and enable agree with the exported functions, wherever the entity has been. */
#include "fixture.h"

KEEL_STRUCT(Span, (int8_t, low), (int64_t, high));
KEEL_COMPONENT(Mixed, (bool, flag), (double, weight), (int16_t, marks, array(3)), (Span, span),
               (uint8_t, last));
KEEL_COMPONENT(Wide, (int8_t, a), (int8_t, b), (int8_t, c), (int8_t, d), (int8_t, e), (int32_t, f));

enum {
    FILLERS = 40
};

static Mixed mixed_of(size_t number)
{
    return (Mixed){
        number % 2, (double)number, {1, (int16_t)number, 3}, {4, (int64_t)number}, (uint8_t)number};
}

static keel_entity spawn_mixed(keel_world *world, size_t number)
{
    Mixed mixed = mixed_of(number);
    return keel_spawn(world, KEEL_VALUE_FROM(Mixed, &mixed), KEEL_VALUE(Wide, .e = 5, .f = (int32_t)number),
                      KEEL_VALUE(Body, (double)number, 7), KEEL_DEFAULT(Shield), KEEL_DEFAULT(Visible));
}

static void assert_holds(keel_world *world, keel_entity entity, size_t number)
{
    Mixed mixed, expected = mixed_of(number);
    Wide wide;
    Body body;
    cr_assert(keel_get(world, entity, Mixed, &mixed) && keel_get(world, entity, Wide, &wide) &&
              keel_get(world, entity, Body, &body));
    cr_assert(keel_hash_values(0, KEEL_TYPE(Mixed), &mixed, 1) ==
                  keel_hash_values(0, KEEL_TYPE(Mixed), &expected, 1) &&
              wide.e == 5 && wide.f == (int32_t)number && body.mass == (double)number && body.layer == 7);

    int16_t marks[3];
    int8_t layer;
    int32_t sixth;
    cr_assert(keel_get_field(world, entity, Mixed, marks, &marks) && marks[1] == (int16_t)number &&
              marks[2] == 3 && keel_get_field(world, entity, Body, layer, &layer) && layer == 7 &&
              keel_get_field(world, entity, Wide, f, &sixth) && sixth == (int32_t)number);

    cr_assert(keel_enable(world, entity, Shield, false) && !keel_enabled(world, entity, Shield) &&
              keel_enabled(world, entity, Visible) && keel_enable(world, entity, Shield, true) &&
              keel_enabled(world, entity, Shield));
}

WORLD_TEST(shortcut, follows_a_table_as_it_grows_and_is_trimmed)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    for (size_t index = 0; index < SEVERAL_CHUNKS; index++) {
        entities[index] = spawn_mixed(world, index);
        if (index < 100 || index % 97 == 0)
            assert_holds(world, entities[index - index / 8], index - index / 8);
    }
    cr_assert(keel_despawn_many(world, entities, SEVERAL_CHUNKS - 3));
    keel_world_trim(world);
    assert_holds(world, entities[SEVERAL_CHUNKS - 1], SEVERAL_CHUNKS - 1);
}

WORLD_TEST(shortcut, finds_a_component_among_many_whose_keys_collide)
{
    keel_entity entity = spawn_mixed(world, 9);
    for (int index = 0; index < FILLERS; index++) {
        char name[16];
        snprintf(name, sizeof name, "Filler%d", index);
        keel_type filler = *KEEL_TYPE(Position);
        filler.name = name;
        filler.key = NULL;
        cr_assert(keel_entity_add(world, entity, &filler));
        assert_holds(world, entity, 9);
        cr_assert(!keel_get(world, entity, Position, &(Position){0}));
    }
}

WORLD_TEST(shortcut, knows_no_entity_that_is_dead_reserved_or_made_up)
{
    keel_entity living = spawn_mixed(world, 1), dead = spawn_mixed(world, 2);
    assert_holds(world, dead, 2);
    cr_assert(keel_despawn(world, dead));
    keel_entity strangers[] = {
        dead, keel_entity_reserve(world), KEEL_NULL_ENTITY, living + 511, living + 512, UINT64_MAX};
    for (size_t index = 0; index < LENGTH(strangers); index++) {
        Body body = {-1, -1};
        cr_assert(!keel_get(world, strangers[index], Body, &body) && body.mass == -1);
        cr_assert(!keel_enable(world, strangers[index], Shield, false));
        assert_error(&test->errors, KEEL_ERROR_DEAD, "Shield");
    }
}

/* Built programs have these numbers in their code. To change one is to raise `abi_version`. */
Test(shortcut, has_the_layout_of_this_soname)
{
    cr_assert(KEEL_M_PAGE_SHIFT == 9 && KEEL_M_ROW_BITS == 13 && offsetof(keel_m_page, records) == 8 &&
              offsetof(keel_m_record, location) == 4 && sizeof(keel_m_record) == 8);
    cr_assert(offsetof(keel_m_shortcut, toggles) == 8 && offsetof(keel_m_shortcut, columns) == 12 &&
              sizeof(keel_m_shortcut) == 32 && KEEL_M_NO_SHORTCUT == UINT64_MAX);
    const size_t word = sizeof(void *);
    cr_assert(offsetof(keel_m_chunk, shortcuts) == 2 * word && sizeof(keel_m_chunk) == 4 * word);
    cr_assert(offsetof(keel_m_world, locks) == 8 && offsetof(keel_m_world, chunks) == 16 &&
              offsetof(keel_m_world, pages) == 16 + 3 * word &&
              offsetof(keel_m_world, page_count) == 16 + 4 * word);
}

#ifdef __OPTIMIZE__
/* Every other test would pass if it were never taken. */
WORLD_TEST(shortcut, is_taken)
{
    keel_entity entity = spawn_mixed(world, 1);
    keel_m_place at;
    bool found = keel_m_find(world, entity, KEEL_TYPE(Mixed), &at);
    cr_assert(found && at.row == 0);
}
#endif
