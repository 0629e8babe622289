/* Loading into a later version of the program. Types that share a `named` are one type at two times. */
#include "sample.h"

KEEL_COMPONENT(Unit1, (int16_t, health), (float, speed), named("game.Unit"));
KEEL_COMPONENT(Unit2, (float, speed), (int32_t, armour), (int16_t, health), named("game.Unit"),
               defaults(1, 25, 100), struct_layout, aligned(256));
KEEL_COMPONENT(Unit3, (int16_t, life), named("game.Unit"), defaults(100));
KEEL_COMPONENT(Unit4, (int8_t, health), (float, speed, transient), named("game.Unit"), defaults(100, 9));
KEEL_COMPONENT(Soldier, (int16_t, life), (float, speed));

static keel_entity spawn_unit(fixture *test)
{
    return keel_spawn(test->saved, KEEL_VALUE(Unit1, -300, 2.5f));
}

SAVE_TEST(evolution, fields_match_by_name_and_a_new_one_gets_its_default)
{
    keel_entity unit = spawn_unit(test);
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Unit2))));
    assert_loaded(test, unit, "game.Unit{speed: 2.5, armour: 25, health: -300}");
}

SAVE_TEST(evolution, each_lost_field_is_reported_and_dropped_only_by_leave)
{
    keel_entity unit = spawn_unit(test);
    for (keel_unknown_data policy = 0; policy <= KEEL_UNKNOWN_KEEP; policy += KEEL_UNKNOWN_KEEP) {
        cr_assert_not(CARRY_OVER(test, TYPES(KEEL_TYPE(Unit3)), .unknown = policy));
        cr_assert_eq(test->errors.count, 2);
        assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "cannot load", "game.Unit.health", "DROP");
        assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "cannot load", "game.Unit.speed", "rename");
        error_log_clear(&test->errors);
        cr_assert_eq(keel_world_count(test->loaded), 0);
    }
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Unit3)), RENAMES({"game.Unit.health", "game.Unit.life"}),
                         .unknown = KEEL_UNKNOWN_DROP));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "dropping data", "game.Unit.speed");
    assert_loaded(test, unit, "game.Unit{life: -300}");
}

SAVE_TEST(evolution, a_field_that_narrows_or_becomes_transient_is_a_loss)
{
    keel_entity unit = spawn_unit(test);
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Unit4)), .unknown = KEEL_UNKNOWN_DROP));
    assert_error_among(&test->errors, KEEL_ERROR_TYPE, "game.Unit.health is int16 in the file and int8");
    assert_error_among(&test->errors, KEEL_ERROR_NOT_FOUND, "game.Unit.speed", "now transient");
    error_log_clear(&test->errors);
    assert_loaded(test, unit, "game.Unit{health: 100, speed: 9}");
}

SAVE_TEST(evolution, a_type_and_its_fields_can_be_renamed_at_once)
{
    keel_entity unit = spawn_unit(test);
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Soldier)),
                         RENAMES({"Soldier.health", "Soldier.life"}, {"game.Unit", "Soldier"})));
    assert_loaded(test, unit, "Soldier{life: -300, speed: 2.5}");
}

KEEL_COMPONENT(Unit5, (int16_t, health), (float, speed), (int16_t, life), named("game.Unit"));

SAVE_TEST(evolution, a_rename_leaves_alone_a_file_that_has_the_new_name)
{
    keel_entity unit = keel_spawn(test->saved, KEEL_VALUE(Unit5, 1, 2, 3));
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Unit5)), RENAMES({"game.Unit.health", "game.Unit.life"})));
    assert_loaded(test, unit, "game.Unit{health: 1, speed: 2, life: 3}");
}

SAVE_TEST(evolution, renames_that_collide_are_refused)
{
    keel_spawn(test->saved, KEEL_DEFAULT(Unit1), KEEL_DEFAULT(Soldier));
    cr_assert_not(CARRY_OVER(test, TYPES(KEEL_TYPE(Soldier)),
                             RENAMES({"game.Unit", "Soldier"}, {"Soldier.health", "Soldier.life"})));
    assert_error(&test->errors, KEEL_ERROR_DUPLICATE, "Soldier twice");
    cr_assert_not(
        CARRY_OVER(test, TYPES(KEEL_TYPE(Soldier), KEEL_TYPE(Unit3)),
                   RENAMES({"game.Unit.health", "game.Unit.life"}, {"game.Unit.speed", "game.Unit.life"})));
    assert_error(&test->errors, KEEL_ERROR_DUPLICATE, "renamed to game.Unit.life");
}

SAVE_TEST(evolution, dropping_a_component_keeps_its_entities_and_joins_their_tables)
{
    static keel_entity spawned[SEVERAL_CHUNKS];
    for (int32_t index = 0; index < SEVERAL_CHUNKS; index++) {
        spawned[index] = keel_spawn(test->saved, KEEL_VALUE(Shield, index));
        keel_enable(test->saved, spawned[index], Shield, index % 5);
        if (index % 3)
            keel_set(test->saved, spawned[index], Story, own("gone"));
    }
    cr_assert_not(CARRY_OVER(test, TYPES(KEEL_TYPE(Shield))));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "component Story", "keel_register_component",
                 "`types`");
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Shield)), .unknown = KEEL_UNKNOWN_DROP));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "dropping data", "component Story");

    cr_assert_null(keel_world_find_component(test->loaded, "Story"));
    for (int32_t index = 0; index < SEVERAL_CHUNKS; index++) {
        Shield shield;
        cr_assert(keel_get(test->loaded, spawned[index], Shield, &shield) && shield.strength == index);
        cr_assert_eq(keel_enabled(test->loaded, spawned[index], Shield), index % 5 != 0);
    }
}

SAVE_TEST(evolution, a_number_changes_kind_silently_only_if_every_value_fits)
{
    const struct {
        const char *kind;
        const void *extreme;
        const char *text;
        const char *widens_to;
    } numbers[] = {
        {"int8", &(int8_t){INT8_MIN}, "-128", " int16 int32 int64 float double "},
        {"int16", &(int16_t){INT16_MIN}, "-32768", " int32 int64 float double "},
        {"int32", &(int32_t){INT32_MIN + 1}, "-2147483647", " int64 double "},
        {"int64", &(int64_t){1}, "", ""},
        {"uint8", &(uint8_t){UINT8_MAX}, "255", " int16 int32 int64 uint16 uint32 uint64 float double "},
        {"uint16", &(uint16_t){UINT16_MAX}, "65535", " int32 int64 uint32 uint64 float double "},
        {"uint32", &(uint32_t){UINT32_MAX}, "4294967295", " int64 uint64 double "},
        {"uint64", &(uint64_t){1}, "", ""},
        {"float", &(float){0.1f}, "0.10000000149011612", " double "},
        {"double", &(double){1}, "", ""},
        {"bool", &(bool){true}, "", ""},
        {"entity", &(keel_entity){1}, "", ""},
    };
    for (size_t from = 0; from < LENGTH(numbers); from++) {
        keel_field field = {.name = "n", .type = keel_type_builtin(numbers[from].kind)};
        keel_type type = {.name = "Number"};
        keel_type_lay_out(&type, &field, 1);
        keel_world *world = keel_world_create(NULL);
        keel_entity entity = keel_entity_spawn(world, &(keel_value){&type, numbers[from].extreme, 0}, 1);
        cr_assert(keel_world_save_bytes(world, &test->bytes));
        keel_world_destroy(world);

        for (size_t to = 0; to < LENGTH(numbers); to++) {
            char text[64];
            snprintf(text, sizeof text, " %s ", numbers[to].kind);
            bool widens = strstr(numbers[from].widens_to, text);
            field.type = keel_type_builtin(numbers[to].kind);
            keel_type_lay_out(&type, &field, 1);
            bool ok = keel_snapshot_load_bytes(test->snapshot, test->bytes.data, test->bytes.size,
                                               &(keel_load_desc){TYPES(&type)});
            cr_assert_eq(ok, widens || from == to, "%s to %s", numbers[from].kind, numbers[to].kind);
            snprintf(text, sizeof text, "Number{n: %s}", numbers[from].text);
            if (widens)
                cr_assert_str_eq(described(keel_snapshot_world(test->snapshot), entity), text);
            if (!ok)
                assert_error(&test->errors, KEEL_ERROR_TYPE, "Number.n", "cannot hold", "migration");
        }
    }
}

/* ---- Nested structs and arrays ---- */

typedef float quad[4];
KEEL_SCALARS(quad, KEEL_KIND_FLOAT);
KEEL_STRUCT(Gun1, (uint8_t, heat), (bool, armed), named("Gun"));
KEEL_STRUCT(Gun2, (bool, ready), (int32_t, shots), (double, heat), named("Gun"));
KEEL_COMPONENT(Ship1, (Gun1, guns, array(2)), (char, name, array(4)), (triple, path, array(2)),
               named("Ship"));
KEEL_COMPONENT(Ship2, (Gun2, guns, array(3)), (char, name, array(8)), (quad, path, array(2)), named("Ship"),
               defaults(.guns = {{.shots = 1}, {.shots = 2}, {.shots = 3}}, .name = "unnamed",
                        .path = {{9, 9, 9, 8}, {9, 9, 9, 7}}));
KEEL_COMPONENT(Ship3, (Gun1, guns), (char, name, array(3)), (float, path, array(6)), named("Ship"));

static keel_entity spawn_ship(fixture *test)
{
    return keel_spawn(test->saved, KEEL_VALUE(Ship1, {{10, true}, {20, false}}, {'A', 'r', 'g', 'o'},
                                              {{1, 2, 3}, {4, 5, 6}}));
}

SAVE_TEST(evolution, nested_structs_match_by_name_and_arrays_grow)
{
    keel_entity ship = spawn_ship(test);
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Ship2)), RENAMES({"Gun.armed", "Gun.ready"})));
    assert_loaded(test, ship,
                  "Ship{guns: [{ready: true, shots: 1, heat: 10}, {ready: false, shots: 2, heat: 20}, "
                  "{ready: false, shots: 3, heat: 0}], name: \"Argo\", path: [1, 2, 3, 8, 4, 5, 6, 7]}");
    cr_assert_not(CARRY_OVER(test, .type_count = 0));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "Ship.guns.armed");
}

SAVE_TEST(evolution, an_array_or_text_that_shrinks_is_a_loss_and_keeps_its_start)
{
    keel_entity ship = spawn_ship(test);
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Ship3)), .unknown = KEEL_UNKNOWN_DROP));
    cr_assert_eq(test->errors.count, 2);
    assert_error_among(&test->errors, KEEL_ERROR_TYPE, "Ship.guns is Gun[2] in the file and Gun in",
                       "shorter");
    assert_error_among(&test->errors, KEEL_ERROR_TYPE, "Ship.name is text[4] in the file and text[3]");
    error_log_clear(&test->errors);
    assert_loaded(test, ship, "Ship{guns: {heat: 10, armed: true}, name: \"Ar\", path: [1, 2, 3, 4, 5, 6]}");
}

/* ---- Enums ---- */

static const keel_enumerator later_moods[] = {{"BORED", 0}, {"FURIOUS", 7}, {"CALM", 8}};
static const keel_enumerator more_moods[] = {{"CALM", 0}, {"ANGRY", 1}, {"ASLEEP", -1}, {"BORED", 2}};
KEEL_COMPONENT(Temper, (Mood, mood), defaults(CALM));

static bool load_with_moods(fixture *test, const keel_enumerator *moods, uint32_t count, keel_load_desc desc)
{
    keel_type mood = *KEEL_TYPE(Mood);
    mood.key = NULL;
    mood.enumerators = moods;
    mood.enumerator_count = count;
    keel_type temper = {.name = "Temper"};
    keel_type_lay_out(&temper, &(keel_field){.name = "mood", .type = &mood}, 1);
    desc.types = &(const keel_type *){&temper};
    desc.type_count = 1;
    return carry_over(test, &desc);
}

SAVE_TEST(evolution, enums_match_by_name_and_only_a_lost_name_in_use_is_a_loss)
{
    keel_entity calm = keel_spawn(test->saved, KEEL_VALUE(Temper, CALM));
    keel_entity angry = keel_spawn(test->saved, KEEL_VALUE(Temper, ANGRY));
    keel_spawn(test->saved, KEEL_VALUE(Temper, ANGRY));
    cr_assert_not(load_with_moods(test, later_moods, 3, (keel_load_desc){0}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "Temper.mood has the value ANGRY");

    cr_assert(
        load_with_moods(test, later_moods, 3, (keel_load_desc){RENAMES({"Mood.ANGRY", "Mood.FURIOUS"})}));
    assert_loaded(test, calm, "Temper{mood: CALM}");
    assert_loaded(test, angry, "Temper{mood: FURIOUS}");
}

SAVE_TEST(evolution, an_enum_value_with_no_name_is_kept_unless_it_could_mean_something_else)
{
    keel_entity odd = keel_spawn(test->saved, KEEL_VALUE(Temper, (Mood)40));
    cr_assert_not(load_with_moods(test, later_moods, 3, (keel_load_desc){0}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "Temper.mood has the value 40");
    cr_assert(load_with_moods(test, more_moods, 4, (keel_load_desc){0}));
    assert_loaded(test, odd, "Temper{mood: 40}");

    keel_set(test->saved, odd, Temper, (Mood)2);
    cr_assert_not(load_with_moods(test, more_moods, 4, (keel_load_desc){0}));
    assert_error(&test->errors, KEEL_ERROR_NOT_FOUND, "Temper.mood has the value 2");
}

/* ---- Toggles and tags ---- */

KEEL_COMPONENT(FixedShield, (int32_t, strength), named("Shield"));
KEEL_COMPONENT(Ice, (float, depth), named("Frozen"), defaults(0.5f), toggleable);

SAVE_TEST(evolution, a_toggle_that_has_gone_is_a_loss_only_where_it_was_off)
{
    keel_entity entity = keel_spawn(test->saved, KEEL_VALUE(Shield, 4), KEEL_DEFAULT(Frozen));
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(FixedShield), KEEL_TYPE(Ice))));
    assert_loaded(test, entity, "Frozen{depth: 0.5} Shield{strength: 4}");
    keel_enable(test->saved, entity, Shield, false);
    cr_assert_not(carry_over(test, NULL));
    assert_error(&test->errors, KEEL_ERROR_TYPE, "Shield switched off", "toggleable");
}

/* ---- Migrations ---- */

static const void *old_field(const keel_type *type, const void *value, const char *name)
{
    return (const char *)value + keel_type_find_field(type, name)->offset;
}

static bool life_from_speed(void *value, const keel_type *old_type, const void *old_value, void *context)
{
    float speed = *(const float *)old_field(old_type, old_value, "speed");
    ((Unit3 *)value)->life = (int16_t)(((Unit3 *)value)->life + (int)(2 * speed));
    return --*(int *)context >= 0;
}

SAVE_TEST(evolution, a_migration_runs_after_matching_and_answers_for_what_is_lost)
{
    keel_entity unit = spawn_unit(test);
    int allowed = 1;
    const keel_load_desc desc = {TYPES(KEEL_TYPE(Unit3)), RENAMES({"game.Unit.health", "game.Unit.life"}),
                                 MIGRATION("game.Unit", life_from_speed, &allowed)};
    cr_assert(carry_over(test, &desc));
    assert_loaded(test, unit, "game.Unit{life: -295}");
    cr_assert_not(carry_over(test, &desc));
    assert_error(&test->errors, KEEL_ERROR_CALLBACK, "migration of game.Unit refused");

    /* A file in the present shape is not migrated again. */
    cr_assert(keel_world_save(test->loaded, "new.save") && keel_world_load(test->loaded, "new.save", &desc));
    assert_loaded(test, unit, "game.Unit{life: -295}");
}

static bool ready_if_armed(void *value, const keel_type *old_type, const void *old_value, void *context)
{
    ((Gun2 *)value)->ready = *(const bool *)old_field(old_type, old_value, "armed");
    ((Gun2 *)value)->heat /= 10;
    cr_assert_eq(keel_spawn((keel_world *)context), KEEL_NULL_ENTITY);
    return true;
}

SAVE_TEST(evolution, a_migration_serves_a_nested_struct_and_cannot_change_the_world)
{
    keel_entity ship = spawn_ship(test);
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(Ship2)), MIGRATION("Gun", ready_if_armed, test->loaded)));
    cr_assert_eq(test->errors.count, 2);
    assert_error_among(&test->errors, KEEL_ERROR_LOCKED, "cannot spawn");
    error_log_clear(&test->errors);
    Ship2 loaded;
    cr_assert(keel_get(test->loaded, ship, Ship2, &loaded));
    cr_assert(loaded.guns[0].ready && loaded.guns[0].heat == 1 && !loaded.guns[1].ready &&
              loaded.guns[1].heat == 2);
}

KEEL_COMPONENT(ShortStory, (char, text, array(8)), named("Story"));

static bool text_from_hooks(void *value, const keel_type *old_type, const void *old_value, void *context)
{
    (void)context;
    size_t capacity = sizeof(ShortStory) - 1;
    return old_type->hooks->save(old_value, value, capacity, old_type->hooks->context) <= capacity;
}

static bool text_for_hooks(void *value, const keel_type *old_type, const void *old_value, void *context)
{
    (void)context;
    ((Story *)value)->text = own(old_field(old_type, old_value, "text"));
    return true;
}

SAVE_TEST(evolution, going_between_fields_and_save_hooks_takes_a_migration)
{
    keel_entity entity = keel_spawn(test->saved, KEEL_VALUE(Story, own("once")));
    cr_assert_not(CARRY_OVER(test, TYPES(KEEL_TYPE(ShortStory))));
    assert_error(&test->errors, KEEL_ERROR_TYPE, "Story is saved by hooks in the file", "migration");
    cr_assert(CARRY_OVER(test, TYPES(KEEL_TYPE(ShortStory)), MIGRATION("Story", text_from_hooks, NULL)));
    assert_loaded(test, entity, "Story{text: \"once\"}");

    cr_assert(keel_world_save(test->loaded, "short.save") && keel_world_clear(test->saved));
    cr_assert(keel_world_load(test->saved, "short.save",
                              &(keel_load_desc){MIGRATION("Story", text_for_hooks, NULL)}));
    Story story;
    cr_assert(keel_get(test->saved, entity, Story, &story));
    cr_assert_str_eq(story.text, "once");
}

SAVE_TEST(evolution, a_watch_can_be_renamed)
{
    keel_changes changes;
    spawn_unit(test);
    cr_assert(keel_watch_poll(keel_watch_create(test->saved, &(keel_watch_desc){KEEL_TYPE(Unit1), "old"}),
                              &changes));
    keel_entity late = spawn_unit(test);
    keel_watch *watch = keel_watch_create(test->loaded, &(keel_watch_desc){KEEL_TYPE(Unit1), "new"});
    cr_assert(CARRY_OVER(test, RENAMES({"watch.old", "watch.new"})) && keel_watch_poll(watch, &changes));
    cr_assert(changes.gained_count == 1 && changes.gained[0] == late);
}
