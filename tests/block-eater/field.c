/* The fixture of block-eater's tests. */
#include "field.h"

#include <keel/modules/prefab.h>

KEEL_QUERY(Players, (with, Player));

field *field_open(uint64_t seed, const keel_module *extra)
{
    field *field = calloc(1, sizeof *field);
    cr_assert_not_null(field);
    keel_builder *builder = keel_builder_create(&(keel_game_desc){
        .allocator = test_heap_allocator(&field->heap), .on_error = error_log_handler(&field->errors)});
    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, keel_random_config, .seed = seed);
    keel_add_resource(builder, keel_commands_config, .strict = true);
    keel_add_module(builder, rules_module);
    keel_add_module(builder, autoplay_module);
    if (extra)
        keel_add_module(builder, *extra);
    field->game = keel_builder_finish(builder);
    assert_no_error(&field->errors);
    cr_assert(keel_game_start(field->game));
    field->world = keel_game_world(field->game);
    field->food = keel_query_create(field->world, KEEL_TYPE(Food));
    field->players = keel_query_create(field->world, KEEL_TYPE(Players));
    return field;
}

field *field_open_empty(uint64_t seed, const keel_module *extra)
{
    field *field = field_open(seed, extra);
    field_play(field, 1);
    field_clear(field);
    *keel_edit_state(field->game, Round) = (Round){0};
    return field;
}

void field_close(field *field)
{
    keel_game_destroy(field->game);
    assert_no_error(&field->errors);
    assert_heap_empty(&field->heap);
    free(field);
}

/* Criterion's assertions are slow even when they hold, so the helpers that trials use assert on failure only.
 */
#define REQUIRE(condition)                    \
    do {                                      \
        if (!(condition))                     \
            cr_assert_fail("%s", #condition); \
    } while (0)

void field_play(field *field, int ticks)
{
    for (int tick = 0; tick < ticks; tick++)
        REQUIRE(error_log_explain(&field->errors, keel_game_update(field->game) && field->errors.count == 0));
}

void field_clear(field *field)
{
    square squares[MOST_SQUARES];
    for (size_t i = field_list(field, squares); i-- > 0;)
        REQUIRE(keel_despawn(field->world, squares[i].entity));
}

keel_entity field_add(field *field, float x, float y, float size)
{
    return keel_instantiate(field->game, "square", KEEL_VALUE(Position, x, y), KEEL_VALUE(Size, size),
                            KEEL_WITHOUT(Health));
}

void field_set_health(field *field, keel_entity entity, float health)
{
    REQUIRE(keel_set(field->world, entity, Health, health) && keel_set(field->world, entity, Size, health));
}

void field_bite(field *field, float health, float size)
{
    square player = field_player(field);
    field_set_health(field, player.entity, health);
    keel_entity food = field_add(field, player.at.x, player.at.y, size);
    field_play(field, 1);
    REQUIRE(food && !keel_alive(field->world, food));
}

square field_square(const field *field, keel_entity entity)
{
    square found = {.entity = entity};
    REQUIRE(keel_get(field->world, entity, Position, &found.at));
    REQUIRE(keel_get(field->world, entity, Paint, &found.paint));
    REQUIRE(keel_get_field(field->world, entity, Size, half, &found.size));
    found.has_health = keel_get_field(field->world, entity, Health, points, &found.health);
    return found;
}

square field_player(const field *field)
{
    keel_entity player = 0;
    REQUIRE(keel_query_entities(field->players, &player, 1) == 1);
    return field_square(field, player);
}

size_t field_list(const field *field, square squares[MOST_SQUARES])
{
    keel_entity entities[MOST_SQUARES];
    size_t count = keel_query_entities(field->food, entities, MOST_SQUARES);
    REQUIRE(count <= MOST_SQUARES);
    for (size_t i = 0; i < count; i++)
        squares[i] = field_square(field, entities[i]);
    return count;
}

uint32_t field_score(const field *field)
{
    return keel_state(field->game, Round)->score;
}

bool field_is_over(const field *field)
{
    return keel_mode_of(field->game, Phase)->current == GAME_OVER;
}

char hue_of(uint32_t color)
{
    const uint32_t lead = 60;
    uint32_t red = color >> 24;
    uint32_t green = color >> 16 & 0xff;
    uint32_t blue = color >> 8 & 0xff;
    if (red < lead && green < lead && blue < lead)
        return 'k';
    if (red > green + lead && red > blue + lead)
        return 'r';
    if (green > red + lead && green > blue + lead)
        return 'g';
    return blue > red + lead && blue > green + lead ? 'b' : '?';
}
