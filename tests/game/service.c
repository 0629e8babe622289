/* Services: where they come from, what they are injected with, their order, and their failures. */
#include "fixture.h"

typedef struct part {
    const char *name;
    const char *fails_at;
} part;

typedef part Engine;
typedef part Fuel;
typedef part Radio;
KEEL_SERVICE(Engine);
KEEL_SERVICE(Fuel);
KEEL_SERVICE(Radio);

static bool step(const part *self, const char *what)
{
    note("%s:%s", what, self->name);
    return !self->fails_at || strcmp(self->fails_at, what) != 0;
}

static bool start_part(void *self)
{
    return step(self, "start");
}

static void stop_part(void *self)
{
    step(self, "stop");
}

static void dispose_part(void *self)
{
    step(self, "dispose");
}

KEEL_SERVICE_INIT(fuel_init, Fuel, self)
{
    return step(self, "init");
}

KEEL_SERVICE_INIT(engine_init, Engine, self, (service, Fuel, fuel))
{
    return step(self, "init");
}

KEEL_SERVICE_INIT(radio_init, Radio, self, (service_write, Engine, engine))
{
    return step(self, "init");
}

KEEL_SERVICE_INIT(circular_fuel_init, Fuel, self, (service, Radio, radio))
{
    return step(self, "init");
}

static part fuel = {.name = "fuel"};
static part engine = {.name = "engine"};
static part radio = {.name = "radio"};

#define add_part(T, object, function)                                                         \
    keel_add_service(test.builder, T, .instance = &(object), .init = KEEL_FUNCTION(function), \
                     .start = start_part, .stop = stop_part, .dispose = dispose_part)

static void add_parts(void)
{
    add_part(Radio, radio, radio_init);
    add_part(Fuel, fuel, fuel_init);
    add_part(Engine, engine, engine_init);
}

GAME_TEST(service, life_follows_dependency_order_around_startup_and_shutdown)
{
    add_parts();
    add_plain_speaker(KEEL_STARTUP, "STARTUP");
    add_plain_speaker(KEEL_SHUTDOWN, "SHUTDOWN");
    finish();
    assert_notes("init:fuel init:engine init:radio");
    start();
    assert_notes("start:fuel start:engine start:radio STARTUP");
    fixture_end();
    assert_notes("SHUTDOWN stop:radio stop:engine stop:fuel dispose:radio dispose:engine dispose:fuel");
}

GAME_TEST(service, one_that_never_started_is_not_stopped_and_one_never_made_is_not_disposed)
{
    add_parts();
    builder_on(1);
    assert_notes("");
    add_part(Fuel, fuel, fuel_init);
    finish();
    fixture_end();
    assert_notes("init:fuel dispose:fuel");
}

GAME_TEST(service, a_failed_init_spares_its_dependants_and_disposes_of_what_exists)
{
    engine.fails_at = "init";
    add_parts();
    assert_fails(try_finish(), CALLBACK, "init of the service Engine failed");
    assert_notes("init:fuel init:engine dispose:engine dispose:fuel");
}

KEEL_SYSTEM(drive, (service, Engine, used))
{
}

GAME_TEST(service, its_failure_is_reported_once_and_not_again_for_each_user)
{
    engine.fails_at = "init";
    add_parts();
    keel_add_system(builder, KEEL_UPDATE, drive);
    assert_fails(try_finish(), CALLBACK, "Engine");
}

GAME_TEST(service, a_failed_start_is_undone_and_can_be_tried_again)
{
    radio.fails_at = "start";
    add_parts();
    add_plain_speaker(KEEL_STARTUP, "STARTUP");
    finish();
    assert_notes("init:fuel init:engine init:radio");
    assert_refused(keel_game_start(test.game), CALLBACK, "Radio failed to start");
    assert_notes("start:fuel start:engine start:radio stop:engine stop:fuel");
    assert_refused(keel_game_update(test.game), LIFECYCLE, "has not started");
    radio.fails_at = NULL;
    start();
    assert_notes("start:fuel start:engine start:radio STARTUP");
}

static bool start_without_memory(void *self)
{
    step(self, "start");
    return keel_error_report(keel_game_error_handler(test.game), KEEL_ERROR_MEMORY, "no room");
}

GAME_TEST(service, after_a_start_that_ran_out_of_memory_another_says_why_it_fails)
{
    keel_add_service(builder, Fuel, .instance = &fuel, .start = start_without_memory);
    cr_assert_not(keel_game_start(finish()));
    assert_error_count(2);
    assert_refused(keel_game_start(test.game), INCOMPLETE, "cannot start the game", "could not finish");
    assert_notes("start:fuel");
}

GAME_TEST(service, a_cycle_is_reported_with_its_path)
{
    add_part(Radio, radio, radio_init);
    add_part(Engine, engine, engine_init);
    add_part(Fuel, fuel, circular_fuel_init);
    assert_fails(try_finish(), CYCLE, "Radio -> Engine -> Fuel -> Radio");
    assert_notes("");
}

GAME_TEST(service, a_missing_dependency_or_the_wrong_init_is_reported)
{
    add_part(Engine, engine, engine_init);
    assert_fails(try_finish(), NOT_FOUND, "service Engine", "parameter fuel", "no service Fuel");
    builder_on(1);
    add_part(Engine, engine, fuel_init);
    assert_fails(try_finish(), TYPE, "service Engine", "fuel_init is the init of another service");
    assert_notes("dispose:engine dispose:engine");
}

static void *create_part(keel_game *game, void *context)
{
    cr_assert(keel_game_world(game));
    return context;
}

GAME_TEST(service, comes_from_an_instance_zeroed_memory_or_a_factory)
{
    keel_add_service(builder, Fuel, .instance = &fuel);
    keel_add_service(builder, Engine, .size = sizeof(Engine));
    keel_add_service(builder, Radio, .create = create_part, .context = &radio);
    cr_assert_eq(keel_service(finish(), Fuel), &fuel);
    cr_assert_eq(keel_service(test.game, Radio), &radio);
    const Engine *made = keel_service(test.game, Engine);
    cr_assert(!made->name && !made->fails_at && (uintptr_t)made % 64 == 0);
    cr_assert_null(keel_game_service(test.game, KEEL_TYPE(Score)));

    keel_add_service(builder_on(1), Radio, .create = create_part, .dispose = dispose_part);
    assert_fails(try_finish(), CALLBACK, "factory of the service Radio failed");
    assert_notes("");
}

GAME_TEST(service, a_replacement_wins_whether_added_before_or_after)
{
    part fake = {.name = "fake"};
    for (int before = 0; before < 2; before++) {
        builder = builder_on(1);
        cr_assert(before || add_part(Fuel, fuel, fuel_init));
        cr_assert(keel_add_service(builder, Fuel, .instance = &fake, .replace = true));
        cr_assert(!before || add_part(Fuel, fuel, fuel_init));
        cr_assert_eq(keel_service(start(), Fuel), &fake);
        fixture_end();
        assert_notes("");
    }
}

static void write_nothing(const void *service, keel_section *section)
{
    (void)service;
    (void)section;
}

GAME_TEST(service, a_bad_desc_is_refused)
{
    assert_fails(keel_builder_add_service(builder, KEEL_TYPE(Fuel), NULL), ARGUMENT, "Fuel", "exactly one");
    assert_fails(keel_add_service(builder, Fuel, .instance = &fuel, .size = 8), ARGUMENT, "exactly one");
    assert_fails(keel_add_service(builder, Fuel, .size = 8, .store.write = write_nothing), ARGUMENT,
                 "both `write` and `read`");
    assert_fails(keel_add_service(builder, Fuel, .size = 8, .init = KEEL_FUNCTION(say)), TYPE, "say",
                 "KEEL_SERVICE_INIT");
    cr_assert(keel_add_service(builder, Fuel, .size = 8));
    assert_fails(keel_add_service(builder, Fuel, .size = 8), DUPLICATE, "Fuel is added twice", ".replace");
    cr_assert(keel_add_service(builder, Fuel, .size = 8, .replace = true));
    assert_fails(keel_add_service(builder, Fuel, .size = 8, .replace = true), DUPLICATE, "replaced twice");
}

typedef struct Medic {
    const Config *config;
    Score *score;
    keel_lookup *healths;
    keel_query *patients;
    const keel_world *world;
} Medic;
KEEL_SERVICE(Medic);

KEEL_SERVICE_INIT(medic_init, Medic, medic, (resource, Config, config), (write, Score, score),
                  (lookup_write, Health, healths), (query, Healths, patients), (world_read, world))
{
    *medic = (Medic){config, score, healths, patients, world};
    return true;
}

KEEL_SYSTEM(treat, (service, Medic, medic))
{
    KEEL_BATCHES(Healths, batch, medic->patients)
        KEEL_ROWS(row, batch)
            medic->score->points +=
                keel_write_field(medic->healths, batch.entities[row], Health, points, medic->config->speed);
}

static void dispose_medic(void *service)
{
    const Medic *medic = service;
    note("disposed:%zu:%zu:%d", keel_world_count(medic->world), keel_query_count(medic->patients),
         (int)medic->score->points);
}

static void add_medic(void)
{
    keel_add_resource(test.builder, Config, 42);
    keel_add_state(test.builder, Score);
    keel_add_service(test.builder, Medic, .size = sizeof(Medic), .init = KEEL_FUNCTION(medic_init),
                     .dispose = dispose_medic);
    keel_add_system(test.builder, KEEL_UPDATE, treat);
}

GAME_TEST(service, what_is_injected_lasts_as_long_as_the_game)
{
    add_medic();
    start();
    keel_entity patient = keel_spawn(test.world, KEEL_DEFAULT(Health));
    tick(2);
    assert_entity(patient, "Health{points: 42, most: 100}");
    fixture_end();
    assert_notes("disposed:0:0:2");
}

static void read_the_departing(const keel_notice *notice, void *context)
{
    const Medic *medic = context;
    Health health = {0};
    cr_assert(keel_read(medic->healths, notice->entity, Health, &health));
    note("gone:%d:%d", (int)health.points, (int)medic->config->speed);
    cr_assert(keel_cmd_add(keel_game_commands(test.game), notice->entity, Frozen));
}

KEEL_SYSTEM(hoard, (local, Owned, kept))
{
}

static void hash_on_dispose(void *service)
{
    (void)service;
    cr_assert_neq(keel_game_hash(test.game), 0);
}

GAME_TEST(service, listeners_and_services_may_read_the_game_while_it_is_destroyed)
{
    keel_add_service(builder, Fuel, .size = sizeof(Fuel), .dispose = hash_on_dispose);
    keel_add_module(builder, keel_commands_module);
    keel_add_system(builder, KEEL_UPDATE, hoard);
    add_medic();
    keel_listener_desc listener = {
        .on = KEEL_NOTICE_DESPAWNING, .notice = read_the_departing, .context = keel_service(start(), Medic)};
    keel_listener_create(test.world, &listener);
    keel_spawn(test.world, KEEL_VALUE(Health, 1), KEEL_DEFAULT(Owned));
    keel_spawn(test.world, KEEL_VALUE(Health, 2), KEEL_DEFAULT(Owned));
    fixture_end();
    assert_notes("gone:1:42 gone:2:42 disposed:0:0:0");
}

KEEL_SERVICE_INIT(greedy_init, Fuel, self, (local, Score, score), (batch, Healths, batch),
                  (commands, commands))
{
    return true;
}

GAME_TEST(service, cannot_be_injected_with_what_belongs_to_a_system)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_service(builder, Fuel, .size = sizeof(Fuel), .init = KEEL_FUNCTION(greedy_init));
    cr_assert_null(try_finish());
    assert_among(ACCESS, "service Fuel", "injected with `local`");
    assert_among(ACCESS, "service Fuel", "injected with `batch`");
    assert_among(ACCESS, "service Fuel", "injected with `commands`");
    assert_error_count(3);
}

static void begin_tick(void *service)
{
    (void)service;
    note("before:%d:%d", (int)keel_game_tick(test.game), (int)keel_state(test.game, Pad)->stick);
    cr_assert_eq(keel_game_turn(test.game), KEEL_TURN_EXCLUSIVE);
    cr_assert(keel_spawn(test.world, KEEL_DEFAULT(Frozen)));
    assert_fails(keel_game_update(test.game), LIFECYCLE, "a service's callback");
}

static void after_tick(void *service)
{
    (void)service;
    note("after");
    assert_fails(keel_game_stop(test.game), LIFECYCLE, "a service's callback");
    cr_assert_not(keel_game_destroy(test.game));
    assert_reported(LIFECYCLE, "cannot destroy the game");
    if (keel_game_tick(test.game) == 1)
        tick(1);
}

GAME_TEST(service, begin_tick_has_the_game_to_itself_and_after_tick_may_run_ticks)
{
    keel_add_input(builder, Pad);
    keel_add_service(builder, Fuel, .instance = &fuel, .begin_tick = begin_tick, .after_tick = after_tick);
    add_plain_speaker(KEEL_UPDATE_FIRST, "first");
    add_plain_speaker(KEEL_UPDATE_POST, "post");
    keel_set_input(start(), Pad, 7);
    tick(1);
    assert_notes("before:1:7 first post after before:2:7 first post after");
}

typedef struct Cache Cache;
KEEL_SERVICE(Cache, named("ui.Cache"));

GAME_TEST(service, a_given_name_is_its_identity)
{
    int instance = 0;
    keel_add_service(builder, Cache, .instance = &instance);
    cr_assert_eq((void *)keel_service(finish(), Cache), &instance);
    cr_assert_null(keel_game_service(test.game, &(keel_type){.name = "Cache", .alignment = 1}));
    cr_assert_eq(keel_game_service(test.game, &(keel_type){.name = "ui.Cache", .alignment = 1}), &instance);
}
