/* Single values, such as tuning. */
#include "fixture.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

JSON_SUITE(value);

KEEL_STRUCT(Tuning, (float, speed), (Slot, slot), (Mood, mood), (vec2, start), (Stops, stops),
            (keel_string, title), defaults(.speed = 3, .slot = {true, 5}));
KEEL_STRUCT(Page, (int32_t, number), aligned(4096));
KEEL_LIST(Rows, Numbers);

static keel_json_value_desc with_text(const char *text)
{
    return (keel_json_value_desc){
        .text = text, .allocator = test_heap_allocator(&heap), .on_error = error_log_handler(&errors)};
}

static void *load_value(const keel_type *type, const char *text)
{
    keel_json_value_desc desc = with_text(text);
    void *value = keel_json_load_value(type, "t.json", &desc);
    cr_assert(error_log_explain(&errors, value));
    return value;
}

static void *through_a_file(const keel_type *type, const void *value)
{
    keel_json_value_desc desc = with_text(NULL);
    cr_assert(error_log_explain(&errors, keel_json_save_value(type, value, "t.json", &desc)));
    return load_value(type, NULL);
}

Test(value, tuning_becomes_a_resource)
{
    Tuning *tuning = load_value(
        KEEL_TYPE(Tuning), JSON({"slot": {"count": 6}, "mood": "ANGRY", "start": [1, 2],
                                                         "stops": [{"label": "gate"}], "title": "hard"}));
    keel_builder *builder = usual_builder();
    keel_builder_add_resource(builder, KEEL_TYPE(Tuning), tuning);
    keel_json_destroy_value(tuning);
    use(builder);

    const Tuning *kept = keel_resource(game, Tuning);
    cr_assert(kept->speed == 3 && kept->slot.full && kept->slot.count == 6 && kept->mood == ANGRY);
    cr_assert(kept->start[1] == 2 && kept->stops.count == 1 && kept->stops.items[0].weight == 1);
    cr_assert(strcmp(kept->stops.items[0].label.text, "gate") == 0 && strcmp(kept->title.text, "hard") == 0);
}

Test(value, a_second_text_can_go_over_the_first)
{
    Tuning *usual = load_value(KEEL_TYPE(Tuning), JSON({"speed": 5, "stops": [{"label": "gate"}]}));
    keel_json_value_desc desc = with_text(JSON({"speed": 8}));
    desc.base = usual;
    Tuning *hard = keel_json_load_value(KEEL_TYPE(Tuning), NULL, &desc);
    keel_json_destroy_value(usual);
    cr_assert(hard->speed == 8 && strcmp(hard->stops.items[0].label.text, "gate") == 0);
    keel_json_destroy_value(hard);
}

Test(value, a_mistake_gives_null)
{
    keel_json_value_desc desc = with_text(JSON({"at": "duck"}));
    cr_assert_null(keel_json_load_value(KEEL_TYPE(Aim), "t.json", &desc));
    assert_error(&errors, KEEL_ERROR_TYPE, "t.json:1:", "at: expected null or an entity such as \"12v3\"");
    cr_assert_null(keel_json_load_value(NULL, "t.json", &desc));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "the type is NULL");
    cr_assert_not(keel_json_save_value(KEEL_TYPE(Aim), NULL, "t.json", &desc));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "the value is NULL");
}

Test(value, handles_hooks_alignment_and_any_bytes_in_text_survive)
{
    Aim *aim = through_a_file(KEEL_TYPE(Aim), &(Aim){0xffffffff00000003});
    Story *story = through_a_file(KEEL_TYPE(Story), &(Story){"once"});
    Page *page = through_a_file(KEEL_TYPE(Page), &(Page){7});
    cr_assert(aim->at == 0xffffffff00000003 && strcmp(story->text, "once") == 0);
    cr_assert(page->number == 7 && (uintptr_t)page % 4096 == 0);
    keel_json_destroy_value(aim);
    keel_json_destroy_value(story);
    keel_json_destroy_value(page);

    for (int byte = 1; byte < 256; byte++) {
        const char text[] = {'a', (char)byte, 0};
        keel_bytes bytes = {0};
        cr_assert(keel_json_save_value(KEEL_TYPE(keel_string), &KEEL_STRING(text), NULL,
                                       &(keel_json_value_desc){.bytes = &bytes}));
        keel_string *string = load_value(KEEL_TYPE(keel_string), (const char *)bytes.data);
        cr_assert_str_eq(string->text, text);
        keel_json_destroy_value(string);
        keel_bytes_destroy(&bytes);
    }
}

Test(value, numbers_are_read_from_all_their_digits)
{
    Numbers *numbers = load_value(KEEL_TYPE(Numbers),
                                  JSON({"i64": -9007199254740993.000, "u64": 1.8446744073709551615e19,
                                                            "u8": -0, "i8": 0e999, "f32": -0,
                                                            "f64": 100000000000000000000000}));
    cr_assert(numbers->i64 == -9007199254740993 && numbers->u64 == UINT64_MAX && !numbers->u8 &&
              !numbers->i8);
    cr_assert(numbers->f32 == 0 && signbit(numbers->f32) && numbers->f64 == 1e23);
    keel_json_destroy_value(numbers);

    numbers = load_value(KEEL_TYPE(Numbers), JSON({"f32": NaN, "f64": -Infinity}));
    cr_assert(isnan(numbers->f32) && numbers->f64 == -INFINITY);
    keel_json_destroy_value(numbers);
}

static void assert_numbers_survive(void)
{
    enum {
        COUNT = 5000
    };
    static Numbers rows[COUNT] = {{.f32 = FLT_MAX, .f64 = DBL_MAX},
                                  {.f32 = FLT_TRUE_MIN, .f64 = DBL_TRUE_MIN},
                                  {.f32 = -0.0f, .f64 = -0.0},
                                  {.f32 = INFINITY, .f64 = NAN},
                                  {.f32 = 7.038531e-26f, .f64 = -INFINITY},
                                  {.f32 = 1.5f, .f64 = 1e22}};
    uint64_t bits = 0;
    for (unsigned char *byte = (unsigned char *)&rows[6]; byte < (unsigned char *)&rows[COUNT]; byte++) {
        bits = keel_hash_number(bits, 1);
        *byte = (unsigned char)bits;
    }
    Rows *read = through_a_file(KEEL_TYPE(Rows), &KEEL_SLICE(Rows, &rows[0], COUNT));
    cr_assert_eq(read->count, COUNT);
    const keel_type *type = KEEL_TYPE(Numbers);
    size_t wrong = 0;
    for (size_t row = 0; row < COUNT; row++)
        for (const keel_field *field = type->fields; field < type->fields + type->field_count; field++)
            wrong += memcmp((char *)&rows[row] + field->offset, (char *)&read->items[row] + field->offset,
                            keel_field_size(field)) != 0;
    cr_assert_eq(wrong, 0);
    assert_contains(read_file("t.json"), "\"f32\": 1.5,");
    keel_json_destroy_value(read);
}

Test(value, every_number_survives_bit_for_bit)
{
    assert_numbers_survive();
}

#ifdef __GLIBC__
/* Few machines have these installed, so each is compiled for the test. */
static void use_locale(const char *name, const char *one_and_a_half)
{
    char folder[PATH_MAX];
    char made[PATH_MAX];
    snprintf(made, sizeof made, "./%s", name);
    const char *const arguments[] = {"localedef", "-i", name, "-f", "UTF-8", made, NULL};
    pid_t child = 0;
    int status = 0;
    cr_assert(posix_spawnp(&child, "localedef", NULL, NULL, (char *const *)arguments, environ) == 0 &&
                  waitpid(child, &status, 0) == child && status == 0,
              "localedef failed; Debian has the sources of locales in the package `locales`");
    cr_assert(getcwd(folder, sizeof folder) && setenv("LOCPATH", folder, 1) == 0 &&
              setlocale(LC_NUMERIC, name));
    unsetenv("LOCPATH");

    char printed[16];
    snprintf(printed, sizeof printed, "%g", 1.5);
    cr_assert_str_eq(printed, one_and_a_half);
}

Test(value, numbers_survive_in_a_locale_with_a_comma)
{
    use_locale("de_DE", "1,5");
    assert_numbers_survive();
}

Test(value, numbers_survive_in_a_locale_whose_point_has_two_bytes)
{
    use_locale("ps_AF", "1\u066b5");
    assert_numbers_survive();
}
#endif
