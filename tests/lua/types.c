/* Types that one language declares and the other uses. */
#include "fixture.h"

#include <keel/game/math.h>
#include <keel/modules/commands.h>

#include <lua.h>

KEEL_ENUM(Mood, CALM, (ASLEEP, -1));
KEEL_STRUCT(Point, (int16_t, x), (int16_t, y));
KEEL_LIST(Points, Point);
KEEL_COMPONENT(Unit, (uint8_t, level), (uint64_t, seed), (double, mass), (bool, alert), (keel_entity, target),
               (Mood, mood), (char, label, array(8)), (keel_byte, key, array(2)), (vec3, facing),
               (Point, home), (keel_string, name), (Points, route), (int, cursor, pointer),
               named("game.Unit"));
KEEL_COMPONENT(Wide, (float, value), aligned(256), struct_layout, defaults(2));

LUA_TEST(types, every_kind_of_field_of_a_c_component_is_read_and_written)
{
    open_builder(1, NULL);
    keel_register_component(test.builder, Unit);
    keel_register_component(test.builder, Wide);
    add_script(
        SCRIPT("builder:system('edit', { 'query write game.Unit, read Wide', 'commands' }, function(q, c)\n"
               "  for entity, u, wide in q:each() do\n"
               "    assert(u.mood == 'CALM' and u.label == 'ab' and type(u.cursor) == 'userdata')\n"
               "    u.level, u.seed, u.mass, u.alert = u.level + 1, ~u.seed, wide.value, not u.alert\n"
               "    u.target, u.mood, u.label, u.key = entity, 'ASLEEP', u.label .. 'c', '\\1\\2'\n"
               "    u.facing[3], u.home.y, u.name = u.facing[1], u.route[1].x, u.name .. ' II'\n"
               "    u.route[2], u.cursor = u.home, false\n"
               "    c:set(entity, 'Wide', { 5 })\n"
               "  end\n"
               "end)"));
    start();
    int cursor = 0;
    keel_entity entity =
        keel_spawn(test.world, KEEL_DEFAULT(Wide),
                   KEEL_VALUE(Unit, .level = 1, .label = "ab", .facing = {4}, .name = KEEL_STRING("Ada"),
                              .route = KEEL_ITEMS(Points, {7, 8}), .cursor = &cursor));
    tick(1);
    Unit unit;
    Wide wide;
    cr_assert(keel_get(test.world, entity, Unit, &unit) && keel_get(test.world, entity, Wide, &wide));
    cr_assert(unit.level == 2 && unit.seed == UINT64_MAX && unit.mass == 2 && unit.alert && wide.value == 5);
    cr_assert(unit.target == entity && unit.mood == ASLEEP && unit.key[1] == 2 && unit.facing[2] == 4);
    cr_assert(unit.home.y == 7 && unit.route.count == 2 && unit.route.items[1].y == 7 && !unit.cursor);
    cr_assert_str_eq(unit.label, "abc");
    cr_assert_str_eq(unit.name.text, "Ada II");
}

KEEL_COMPONENT(Fuel, (float, litres), (vec2, tank), (keel_string, grade), toggleable);

LUA_TEST(types, a_lua_component_is_the_c_type_of_that_name_and_shape)
{
    open_builder(1, NULL);
    add_script(
        SCRIPT("builder:component('Fuel', { 'float litres', 'vec2 tank', 'string grade', toggleable = true })"
               "builder:system('fill', { 'world', stage = 'startup' }, function(world)"
               "  world:set_name(world:spawn { Fuel = { 3, { 1, 2 }, 'best' } }, 'car') end)"));
    start();
    cr_assert_str_eq(keel_world_find_component(test.world, "Fuel")->fields[1].name, "tank");
    Fuel fuel;
    cr_assert(keel_get(test.world, keel_entity_find(test.world, "car"), Fuel, &fuel));
    cr_assert(fuel.litres == 3 && fuel.tank[1] == 2 && strcmp(fuel.grade.text, "best") == 0);
}

static bool copy_nothing(void *to, const void *from, void *context)
{
    return to && from && !context;
}

static void destroy_nothing(void *value, void *context)
{
    cr_assert(value && !context);
}

static const keel_hooks buffer_hooks = {.copy = copy_nothing, .destroy = destroy_nothing};
KEEL_COMPONENT(Buffer, (char, bytes, pointer), (int32_t, size), hooks(&buffer_hooks));

LUA_TEST(types, a_script_cannot_change_what_hooks_own)
{
    open_builder(1, NULL);
    keel_register_component(test.builder, Buffer);
    add_script(
        SCRIPT("builder:system('pry', { 'world', 'lookup_write Buffer' }, function(world, buffers)\n"
               "  local function refused(...) assert(select(2, pcall(...)):find('through hooks')) end\n"
               "  local entity = world:spawn { Buffer = true }\n"
               "  assert(world:get(entity, 'Buffer').size == 0)\n"
               "  refused(world.set, world, entity, 'Buffer', { size = 9 })\n"
               "  refused(world.set_field, world, entity, 'Buffer', 'size', 9)\n"
               "  refused(world.each, world, 'write Buffer')\n"
               "  refused(buffers.set, buffers, entity)\n"
               "end)"));
    start();
    tick(1);
    cr_assert_eq(keel_world_count(test.world), 1);
}

static int destroyed;

static int count_destruction(lua_State *L)
{
    destroyed += lua_istable(L, 1);
    return 0;
}

static void add_counter(lua_State *L, void *context)
{
    (void)context;
    lua_register(L, "count", count_destruction);
}

KEEL_SYSTEM(cull, (batch, Placing, batch), (commands, commands))
{
    KEEL_ROWS(i, batch)
        keel_cmd_despawn(commands, batch.entities[i]);
}

LUA_TEST(types, lua_values_are_destroyed_when_c_lets_go_and_snapshots_outlive_the_interpreter)
{
    open_builder(2, &(keel_lua_desc){.prepare = add_counter});
    keel_add_system(test.builder, KEEL_UPDATE, cull);
    add_script(SCRIPT("builder:component('Bag', { holds = 'data', destroy = count })"
                      "builder:component('Pet', { holds = 'object', destroy = count })"
                      "builder:system('make', { 'world', stage = 'startup' }, function(world)"
                      "  world:spawn { Position = true, Bag = {}, Pet = {} }"
                      "  world:spawn { Bag = { gold = 3 }, Pet = {} } end)"));
    start();
    tick(1);
    cr_assert_eq(destroyed, 2);

    keel_snapshot *kept = keel_snapshot_create(NULL);
    uint64_t hash = keel_game_hash(test.game);
    cr_assert(keel_game_capture(test.game, kept));
    keel_game_destroy(test.game);
    test.game = NULL;
    cr_assert_eq(destroyed, 3);
    keel_bytes bytes = {0};
    cr_assert(keel_snapshot_hash(kept) == hash && keel_snapshot_save_bytes(kept, &bytes));
    keel_bytes_destroy(&bytes);
    keel_snapshot_destroy(kept);
}
