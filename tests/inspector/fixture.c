#include "fixture.h"

#include <keel/modules/mode.h>

bool handles_refuse_copies;
error_log errors;
keel_builder *builder;
keel_game *game;
keel_world *world;
keel_entity ship, turret, buoy;
char address[FILENAME_MAX];

static bool copy_handle(void *to, const void *from, void *context)
{
    (void)to;
    (void)from;
    (void)context;
    return !handles_refuse_copies;
}

static void destroy_handle(void *value, void *context)
{
    (void)value;
    (void)context;
}

const keel_hooks handle_hooks = {.copy = copy_handle, .destroy = destroy_handle};

KEEL_MODE(Weather, CLEAR, RAIN);
KEEL_QUERY(Ships, (write, Position, position), (with, Cargo));

KEEL_SYSTEM(sail, (batch, Ships, batch))
{
    KEEL_ROWS(row, batch)
        batch.position.x[row]++;
}

KEEL_SYSTEM(score, (write, Score, score), (event_writer, Moved, moves))
{
    score->points += 10;
    score->cheat++;
    keel_send(moves, Moved, 1);
}

void build_rules(void)
{
    keel_game_destroy(game);
    game = NULL;
    builder = keel_builder_create(&(keel_game_desc){.on_error = error_log_handler(&errors)});
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, keel_hierarchy_module);
    keel_register_component(builder, Shield);
    keel_add_state(builder, Score, .leader = KEEL_STRING("Ada"));
    keel_add_input(builder, Stick);
    keel_add_resource(builder, Rules, 3);
    keel_add_mode(builder, Weather, RAIN);
    keel_add_system(builder, KEEL_UPDATE, sail);
    keel_add_system(builder, KEEL_UPDATE, score, .after = "sail");
}

void build_with(keel_inspector_config config)
{
    build_rules();
    keel_builder_add_resource(builder, KEEL_TYPE(keel_inspector_config), &config);
    keel_add_module(builder, keel_inspector_module);
}

void start(void)
{
    game = keel_builder_finish(builder);
    cr_assert(error_log_explain(&errors, game && keel_game_start(game)));
    snprintf(address, sizeof address, "%s", keel_inspector_url(game) ? keel_inspector_url(game) : "");
    world = keel_game_world(game);
    ship =
        keel_spawn(world, KEEL_DEFAULT(Position), KEEL_DEFAULT(Lit),
                   KEEL_VALUE(Cargo, .crates = 7, .serial = UINT64_MAX, .code = "AB",
                              .label = KEEL_STRING("tea"), .stops = KEEL_ITEMS(Stops, {1, 5551}, {2, 5552}),
                              .key = {0xab, 1}, .secret = 5553, .cached = 0.1));
    turret = keel_spawn(world, KEEL_DEFAULT(Position));
    buoy = keel_spawn(world, KEEL_DEFAULT(Position), KEEL_DEFAULT(Handle));
    keel_entity_set_name(world, ship, "ship");
    keel_entity_set_name(world, turret, "turret");
    keel_set_parent(game, turret, ship);
}

void set_up(void)
{
    build(.title = "harbour");
    start();
}

void tear_down(void)
{
    keel_game_destroy(game);
    game = NULL;
    forget_answer();
    assert_no_error(&errors);
}

void run_ticks(unsigned count)
{
    for (unsigned tick = 0; tick < count; tick++)
        cr_assert(keel_game_update(game));
}

void watch_ticks(unsigned count)
{
    expect("GET status", NULL);
    run_ticks(count);
}

Cargo cargo(void)
{
    Cargo value = {0};
    cr_assert(keel_get(world, ship, Cargo, &value));
    return value;
}
