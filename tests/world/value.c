/* Values outside any world: copying, remapping, printing and hashing them. */
#include "fixture.h"

#include <math.h>

typedef float Triple[3];

KEEL_SCALARS(Triple, KEEL_KIND_FLOAT);
KEEL_ENUM(Mood, CALM, ANGRY, (ASLEEP, -1));
KEEL_STRUCT(Integers, (int8_t, a), (int16_t, b), (int32_t, c), (int64_t, d), (uint8_t, e), (uint16_t, f),
            (uint32_t, g), (uint64_t, h));
KEEL_STRUCT(Mixed, (float, single), (double, twice), (bool, flags, array(2)), (Mood, moods, array(2)),
            (char, text, array(4)), (keel_byte, bytes, array(2)), (int, secret, hidden),
            (void, address, pointer));
KEEL_STRUCT(Pair, (Target, targets, array(2)), (uint64_t, number));

#define assert_prints(expected, T, ...)                                                     \
    do {                                                                                    \
        char text[256];                                                                     \
        cr_assert_eq(keel_value_format(KEEL_TYPE(T), &(T){__VA_ARGS__}, text, sizeof text), \
                     strlen(expected), "%s", text);                                         \
        cr_assert_str_eq(text, expected);                                                   \
    } while (0)

#define HASH(T, ...) keel_hash_values(0, KEEL_TYPE(T), &(T){__VA_ARGS__}, 1)

Test(value, what_a_search_did_not_find_does_nothing)
{
    const keel_type *none = keel_type_builtin("integer");
    int32_t from = 1;
    int32_t to = 2;
    cr_assert(!keel_value_copy(none, &to, &from, NULL) && !keel_value_store(none, &to, &from, NULL));
    keel_value_lend(none, &to);
    keel_value_remap(none, &to, NULL, NULL);
    keel_value_destroy(none, &to);
    cr_assert(to == 2 && keel_hash_values(7, none, &from, 1) == 7);

    error_log errors = {0};
    const keel_error_handler on_error = error_log_handler(&errors);
    cr_assert_not(keel_value_report_uncopied(none, &from, &on_error));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "the type is NULL");
    char text[16];
    keel_value_format(none, &from, text, sizeof text);
    cr_assert_str_eq(text, "(no type)");

    const keel_field *field = keel_type_find_field(KEEL_TYPE(Health), "pints");
    cr_assert(keel_field_size(field) == 0 && keel_field_length(field) == 0);

    keel_type tank = {.name = "Tank"};
    keel_field litres = {.name = "litres", .type = none};
    keel_type_lay_out(&tank, &litres, 1);
    cr_assert_not(keel_type_check(&tank, &on_error));
    assert_error(&errors, KEEL_ERROR_TYPE, "its field litres has no type");
}

Test(value, every_kind_prints)
{
    assert_prints("{a: -128, b: -32768, c: -2147483648, d: -9223372036854775808, e: 255, f: 65535, "
                  "g: 4294967295, h: 18446744073709551615}",
                  Integers, INT8_MIN, INT16_MIN, INT32_MIN, INT64_MIN, UINT8_MAX, UINT16_MAX, UINT32_MAX,
                  UINT64_MAX);
    assert_prints("{single: 0.1, twice: 0.3333333333333333, flags: [true, false], moods: [ASLEEP, 7], "
                  "text: \"full\", bytes: <00ff>, address: 0x0}",
                  Mixed, 0.1F, 1.0 / 3, {true, false}, {ASLEEP, (Mood)7}, {'f', 'u', 'l', 'l'}, {0, 255}, 1,
                  NULL);
    assert_prints("12v3", keel_entity, ((keel_entity)3 << 32) | 12);
    assert_prints("16777216", float, 16777216.0F);
}

static const char *printed(keel_value value)
{
    static char text[32];
    keel_value_format(value.type, value.data, text, sizeof text);
    return text;
}

/* The compiler has a part in this test: none of these may warn. */
Test(value, a_literal_may_be_a_scalar_or_a_row_of_them)
{
    cr_assert_str_eq(printed(KEEL_VALUE(bool, true)), "true");
    cr_assert_str_eq(printed(KEEL_VALUE(int8_t, -3)), "-3");
    cr_assert_str_eq(printed(KEEL_VALUE(double, 0.5)), "0.5");
    cr_assert_str_eq(printed(KEEL_VALUE(Mood, ASLEEP)), "ASLEEP");
    cr_assert_str_eq(printed(KEEL_VALUE(keel_pointer, NULL)), "0x0");
    cr_assert_str_eq(printed(KEEL_VALUE(Triple, 1, 2)), "[1, 2, 0]");
}

Test(value, printing_stops_at_the_capacity)
{
    const char whole[] = "{x: 1, y: 2}";
    for (size_t capacity = 1; capacity <= sizeof whole; capacity++) {
        char text[sizeof whole + 1];
        memset(text, '#', sizeof text);
        cr_assert_eq(keel_value_format(KEEL_TYPE(Position), &(Position){1, 2}, text, capacity),
                     strlen(whole));
        cr_assert(strlen(text) == capacity - 1 && strncmp(text, whole, capacity - 1) == 0 &&
                  text[capacity] == '#');
    }
}

WORLD_TEST(value, a_copy_is_its_own_and_null_is_the_default)
{
    Health health;
    Position position = {1, 1};
    cr_assert(keel_value_copy(KEEL_TYPE(Health), &health, NULL, NULL) && health.most == 100);
    cr_assert(keel_value_copy(KEEL_TYPE(Position), &position, NULL, NULL) && position.y == 0);

    Owned first;
    Owned second;
    cr_assert(keel_value_copy(KEEL_TYPE(Owned), &first, NULL, NULL));
    first.label = *first.number = 5;
    cr_assert(keel_value_copy(KEEL_TYPE(Owned), &second, &first, NULL));
    keel_value_destroy(KEEL_TYPE(Owned), &first);
    cr_assert(*second.number == 5 && second.label == 5);

    owned_ledger()->failing_copy = owned_ledger()->copies + 1;
    cr_assert_not(keel_value_copy(KEEL_TYPE(Owned), &first, &second, NULL));
    keel_value_destroy(KEEL_TYPE(Owned), &second);
}

static keel_entity add_offset(keel_entity entity, void *context)
{
    return entity + *(const keel_entity *)context;
}

Test(value, remapping_reaches_every_entity_but_null)
{
    Pair pair = {{{KEEL_NULL_ENTITY}, {5}}, 5};
    keel_value_remap(KEEL_TYPE(Pair), &pair, add_offset, &(keel_entity){10});
    cr_assert(pair.targets[0].entity == KEEL_NULL_ENTITY && pair.targets[1].entity == 15 && pair.number == 5);
}

Test(value, all_nans_hash_as_one_and_other_numbers_by_their_bits)
{
    cr_assert_eq(HASH(float, NAN), HASH(float, -__builtin_nanf("5")));
    cr_assert_eq(HASH(double, (double)NAN), HASH(double, -__builtin_nan("5")));
    cr_assert_neq(HASH(float, NAN), HASH(float, INFINITY));
    cr_assert_neq(HASH(double, (double)NAN), HASH(double, (double)INFINITY));
    cr_assert_neq(HASH(float, 0.0F), HASH(float, -0.0F));
    cr_assert_neq(HASH(uint32_t, 0x7fc00000), HASH(uint32_t, 0x7fc00001));
    cr_assert_neq(HASH(Position, 1, 2), HASH(Position, 2, 1));
}

Test(value, running_hashes_depend_on_order_and_on_where_texts_end)
{
    cr_assert_neq(keel_hash_number(keel_hash_number(0, 1), 2), keel_hash_number(keel_hash_number(0, 2), 1));
    cr_assert_neq(keel_hash_text(keel_hash_text(0, "ab"), "c"), keel_hash_text(keel_hash_text(0, "a"), "bc"));
}
