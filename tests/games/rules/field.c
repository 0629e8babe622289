/* The fixture of the rules' tests. */
#include "field.h"

#include "data/load_tuning.h"
#include "simulation/simulation.h"

#include <stdlib.h>

Tuning standard_tuning(void)
{
    Tuning tuning;
    cr_assert(load_tuning(&tuning, NULL, NULL));
    return tuning;
}

Tuning calm_tuning(int32_t swords)
{
    Tuning tuning = standard_tuning();
    tuning.waves.first_threat = tuning.waves.threat_growth = 0;
    tuning.swords.at_first = swords;
    tuning.swords.reserve_share = 0;
    tuning.swords.spirit = 1000;
    tuning.swords.least_damage = tuning.swords.most_damage = CUT;
    tuning.enemies.bat.experience = tuning.enemies.puppet.experience = 0;
    return tuning;
}

UpgradeTuning *edit_upgrade(Tuning *tuning, UpgradeKind kind)
{
    return (UpgradeTuning *)upgrade_tuning(tuning, kind);
}

Tuning hurried_tuning(void)
{
    Tuning tuning = standard_tuning();
    tuning.player.unkillable = true;
    tuning.player.speed = 2;
    tuning.swords.spirit = 2;
    tuning.waves.first_threat = 24;
    tuning.waves.most_enemies = 120;
    tuning.waves.surge_every = 10;
    tuning.waves.arrival_distance = 10;
    tuning.enemies.golem.first_wave = tuning.enemies.wraith.first_wave = 1;
    tuning.enemies.wraith.frequency = 20;
    tuning.enemies.boss.health = 9000;
    tuning.boss.arrival_seconds = 40;
    tuning.boss.rest_seconds = 1;
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
        edit_upgrade(&tuning, kind)->first_rank = 1;
    return tuning;
}

field *open_field(field_desc desc)
{
    field *field = calloc(1, sizeof *field);
    cr_assert_not_null(field);
    field->tuning = desc.tuning ? *desc.tuning : standard_tuning();

    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.executor = desc.executor,
                                              .allocator = desc.allocator,
                                              .on_error = error_log_handler(&field->errors)});
    if (desc.module)
        keel_add_module(builder, *desc.module);
    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, keel_random_config, .seed = desc.seed);
    keel_borrow_resource(builder, Tuning, &field->tuning);
    keel_add_module(builder, simulation_module);
    if (desc.view)
        keel_add_module(builder, *desc.view);
    field->game = keel_builder_finish(builder);
    assert_no_error(&field->errors);
    cr_assert(keel_game_start(field->game));
    field->world = keel_game_world(field->game);
    if (!desc.at_title)
        press(field, .confirm = true);
    return field;
}

field *open_tuned(Tuning tuning)
{
    return open_field((field_desc){.tuning = &tuning});
}

void close_field(field *field)
{
    keel_game_destroy(field->game);
    assert_no_error(&field->errors);
    free(field);
}

void play(field *field, int ticks)
{
    bool played = true;
    for (int tick = 0; played && tick < ticks; tick++)
        played = keel_game_update(field->game);
    if (!played || field->errors.count > 0) {
        assert_no_error(&field->errors);
        cr_assert_fail("a tick failed");
    }
}

void play_by_itself(field *field, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        autoplay(field->game);
        play(field, 1);
    }
}

void press_controls(field *field, Controls controls)
{
    keel_set_input_from(field->game, Controls, &controls);
    play(field, 1);
    keel_set_input(field->game, Controls, .choice = 0);
    play(field, 1);
}

keel_entity add_enemy(field *field, EnemyKind kind, float x, float z)
{
    keel_entity enemy =
        spawn_enemy(keel_game_commands(field->game), &field->tuning, kind, 1, (vec3s){{x, 0, z}});
    cr_assert(keel_game_flush(field->game));
    return enemy;
}

void make_dummy(field *field, keel_entity enemy)
{
    cr_assert(keel_set_field(field->world, enemy, Enemy, speed, 0));
    cr_assert(keel_set(field->world, enemy, Health, .left = DUMMY_HEALTH, .full = DUMMY_HEALTH));
}

keel_entity add_dummy(field *field, float x, float z)
{
    keel_entity dummy = add_enemy(field, ENEMY_PUPPET, x, z);
    make_dummy(field, dummy);
    return dummy;
}

void strike(field *field, keel_entity victim, float damage, Element element)
{
    const Hit hit = {.victim = victim, .damage = damage, .element = element};
    cr_assert(keel_game_send(field->game, KEEL_TYPE(Hit), &hit));
}

keel_entity player_of(const field *field)
{
    return state_of(field, Player)->entity;
}

vec3s position_of(const field *field, keel_entity entity)
{
    Position at = {0};
    if (!keel_get(field->world, entity, Position, &at))
        cr_assert_fail("it has no position");
    return (vec3s){{at.x, at.y, at.z}};
}

float distance_between(const field *field, keel_entity one, keel_entity other)
{
    return glms_vec3_norm(ground_offset(position_of(field, one), position_of(field, other)));
}

static Health read_health(const field *field, keel_entity entity)
{
    Health health = {0};
    if (!keel_get(field->world, entity, Health, &health))
        cr_assert_fail("it has no health");
    return health;
}

int32_t health_of(const field *field, keel_entity entity)
{
    return read_health(field, entity).left;
}

int32_t harm_to(const field *field, keel_entity entity)
{
    const Health health = read_health(field, entity);
    return health.full - health.left;
}

Sword sword_of(const field *field, keel_entity entity)
{
    Sword sword = {0};
    if (!keel_get(field->world, entity, Sword, &sword))
        cr_assert_fail("it is no sword");
    return sword;
}

keel_entity sword_in_slot(const field *field, int32_t slot)
{
    const entity_list swords = list_of(field, Sword);
    for (size_t i = 0; i < swords.count; i++) {
        if (sword_of(field, swords.items[i]).slot == slot &&
            !keel_has(field->world, swords.items[i], Reserve))
            return swords.items[i];
    }
    return KEEL_NULL_ENTITY;
}

static keel_query *query_with(const field *field, const keel_type *component)
{
    const keel_term term = {KEEL_TERM_WITH, component};
    return keel_query_create(field->world,
                             &(keel_query_type){.name = "list", .terms = &term, .term_count = 1});
}

entity_list list_with(const field *field, const keel_type *component)
{
    keel_query *query = query_with(field, component);
    entity_list list = {0};
    list.count = keel_query_entities(query, list.items, MOST_LISTED);
    keel_query_destroy(query);
    if (list.count > MOST_LISTED)
        cr_assert_fail("there are too many to list");
    return list;
}

size_t count_with(const field *field, const keel_type *component)
{
    keel_query *query = query_with(field, component);
    size_t count = keel_query_count(query);
    keel_query_destroy(query);
    return count;
}

void count_event(keel_game *game, const void *event, void *count)
{
    (void)game;
    (void)event;
    ++*(size_t *)count;
}
