/* Laying a file over the built-in tuning, and what is said of a bad one. */
#include "field.h"

#include "data/load_tuning.h"

#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/keel-tuning-XXXXXX";
static error_log errors;

static void make_file(void)
{
    const int file = mkstemp(path);
    cr_assert_geq(file, 0);
    close(file);
}

static void remove_file(void)
{
    unlink(path);
}

TestSuite(tuning, .init = make_file, .fini = remove_file);

static bool load_text(Tuning *tuning, const char *text)
{
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    const keel_error_handler on_error = error_log_handler(&errors);
    return load_tuning(tuning, path, &on_error);
}

Test(tuning, a_file_changes_what_it_names_and_nothing_else)
{
    Tuning tuning;
    cr_assert(
        load_text(&tuning, "{\"swords\": {\"at_first\": 12}, \"enemies\": {\"bat\": {\"health\": 77}}}"));
    const Tuning standard = standard_tuning();
    cr_assert_eq(tuning.swords.at_most, standard.swords.at_most);
    cr_assert_eq(tuning.enemies.bat.speed, standard.enemies.bat.speed);
    cr_assert_str_eq(tuning.upgrades.frost.description, standard.upgrades.frost.description);

    field *field = open_tuned(tuning);
    cr_assert_eq(state_of(field, Arsenal)->swords, 12);
    cr_assert_eq(health_of(field, add_enemy(field, ENEMY_BAT, 9, 9)), 77);
    close_field(field);
}

Test(tuning, the_compiler_and_the_json_add_on_read_the_same_numbers)
{
    const Tuning compiled = standard_tuning();
    Tuning read;
    cr_assert(load_tuning(&read, TUNING_FILE, NULL));
    cr_assert_eq(keel_hash_values(0, KEEL_TYPE(TuningFile), &read, 1),
                 keel_hash_values(0, KEEL_TYPE(TuningFile), &compiled, 1));
}

Test(tuning, a_missing_file_is_named)
{
    Tuning tuning;
    const keel_error_handler on_error = error_log_handler(&errors);
    remove_file();
    cr_assert_not(load_tuning(&tuning, path, &on_error));
    assert_error(&errors, KEEL_ERROR_FILE, path, "No such file");
}

Test(tuning, a_misspelt_name_or_a_value_of_another_kind_is_named)
{
    Tuning tuning;
    cr_assert_not(load_text(&tuning, "{\"player\": {\"sped\": 4}}"));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, path, "did you mean \"speed\"");
    cr_assert_not(load_text(&tuning, "{\"player\": {\"speed\": \"fast\"}}"));
    assert_error(&errors, KEEL_ERROR_TYPE, path, "player.speed");
}

Test(tuning, a_mistake_is_named_with_its_file_and_changes_nothing)
{
    static const struct {
        const char *text, *cause;
    } mistakes[] = {
        {"{\"player\": {\"speed\": 4", ":1:"},
        {"{\"player\": {\"health\": 0}}", "player.health is 0; give a number from 1 to 1000000"},
        {"{\"enemies\": {\"golem\": {\"radius\": -1}}}", "enemies.golem.radius is -1"},
        {"{\"enemies\": {\"bat\": {\"threat\": 0}}}", "enemies.bat.threat is 0"},
        {"{\"waves\": {\"interval_seconds\": 0}}", "waves.interval_seconds is 0"},
        {"{\"waves\": {\"most_enemies\": 900000}}", "waves.most_enemies is 900000"},
        {"{\"waves\": {\"leaving_distance\": 5}}", "cannot exceed waves.leaving_distance, which is 5"},
        {"{\"swords\": {\"at_first\": 82}}", "swords.at_first is 82, but cannot exceed swords.at_most"},
        {"{\"swords\": {\"least_damage\": 99}}", "swords.least_damage is 99"},
        {"{\"focus\": {\"least_mana\": 101}}", "cannot exceed player.mana"},
        {"{\"upgrades\": {\"fire\": {\"name\": \"\"}}}", "upgrades.fire.name must have from 1 to 31 bytes"},
        {"{\"upgrades\": {\"fire\": {\"first_rank\": 9}}}", "upgrades.fire.first_rank is 9"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof mistakes[0]; i++) {
        Tuning tuning = {.player.health = 7};
        cr_assert_not(load_text(&tuning, mistakes[i].text), "%s", mistakes[i].text);
        assert_error(&errors, KEEL_ERROR_FORMAT, path, mistakes[i].cause);
        cr_assert_eq(tuning.player.health, 7);
    }
}

/* Sets each number to the first of `tries` that the check accepts. */
static void push_numbers(Tuning *tuning, const keel_type *type, char *value, const float *tries, size_t count)
{
    const keel_error_handler on_error = error_log_handler(&errors);
    for (const keel_field *member = type->fields; member < type->fields + type->field_count; member++) {
        char *place = value + member->offset;
        const keel_kind kind = member->type->kind;
        if (kind == KEEL_KIND_STRUCT)
            push_numbers(tuning, member->type, place, tries, count);
        for (size_t i = 0; (kind == KEEL_KIND_FLOAT || kind == KEEL_KIND_INT32) && i < count; i++) {
            const Tuning before = *tuning;
            const int32_t whole = (int32_t)tries[i];
            memcpy(place, kind == KEEL_KIND_FLOAT ? (const void *)&tries[i] : &whole, sizeof whole);
            if (check_tuning(tuning, "extreme", &on_error))
                break;
            *tuning = before;
        }
    }
}

Test(tuning, the_least_and_greatest_values_that_pass_the_check_play_without_error)
{
    static const float tries[2][4] = {{0, 0.001f, 0.01f, 1}, {1e6f, 1e3f, 100, 1}};
    for (size_t side = 0; side < 2; side++) {
        Tuning tuning = standard_tuning();
        push_numbers(&tuning, KEEL_TYPE(TuningFile), (char *)&tuning, tries[side], 4);
        tuning.player.unkillable = true;
        tuning.swords.at_first = tuning.swords.at_most = 9;
        tuning.waves.most_enemies = 12;
        tuning.boss.arrival_seconds = 0.5f;
        field *field = open_tuned(tuning);
        for (EnemyKind kind = 0; kind < ENEMY_BOSS; kind++)
            add_enemy(field, kind, 1, 0);
        for (int round = 0; round < 5; round++) {
            press(field, .formation = true);
            press(field, .focus = true);
            press(field, .fusion = true);
            press(field, .recall = true);
            play_by_itself(field, SECOND / 2);
        }
        cr_assert_gt(state_of(field, Run)->ticks, 10);
        close_field(field);
    }
}
