/* What a binding for another language needs: types by name, and errors at the call that caused them. */
#include "fixture.h"

KEEL_SYSTEM(place, (query, Placing, placing), (lookup, Shield, shields))
{
}

GAME_TEST(binding, finds_types_by_name)
{
    cr_assert_null(keel_builder_find_type(builder, "Position"));
    keel_register_component(builder, Health);
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, place);

    const keel_type *const types[] = {KEEL_TYPE(Health), KEEL_TYPE(Score), KEEL_TYPE(Position),
                                      KEEL_TYPE(Shield)};
    for (size_t index = 0; index < LENGTH(types); index++)
        cr_assert_eq(keel_type_key(keel_builder_find_type(builder, types[index]->name)),
                     keel_type_key(types[index]));
    keel_game *game = start();
    for (size_t index = 0; index < LENGTH(types); index++)
        cr_assert_eq(keel_type_key(keel_game_find_type(game, types[index]->name)),
                     keel_type_key(types[index]));
    cr_assert_null(keel_game_find_type(game, "Target"));
    cr_assert_null(keel_game_find_type(game, NULL));
}

static error_log caught;

KEEL_SYSTEM(stumble, (call, call), (lookup, Health, healths))
{
    keel_game *game = keel_call_game(call);
    keel_error_handler before = keel_game_catch_errors(game, call, error_log_handler(&caught));
    Position position;
    keel_read(healths, KEEL_NULL_ENTITY, Position, &position);
    keel_game_catch_errors(game, call, before);
    keel_call_fail(call, KEEL_ERROR_CALLBACK, "afterwards");
}

GAME_TEST(binding, catches_a_systems_errors_until_it_lets_go)
{
    for (uint32_t threads = 1; threads <= 2; threads++) {
        keel_add_system(builder_on(threads), KEEL_UPDATE, stumble);
        start();
        tick(1);
        cr_assert_null(strstr(caught.items[0].message, "stumble"));
        assert_error(&caught, KEEL_ERROR_TYPE, "cannot read Position");
        assert_error(&test.errors, KEEL_ERROR_CALLBACK, "system stumble: afterwards");
    }
}

GAME_TEST(binding, catches_the_hosts_errors)
{
    keel_game *game = start();
    keel_error_handler before = keel_game_catch_errors(game, NULL, error_log_handler(&caught));
    cr_assert_not(keel_despawn(test.world, 7));
    keel_game_catch_errors(game, NULL, before);
    assert_error(&caught, KEEL_ERROR_DEAD, "despawn");
}

KEEL_SYSTEM(trespass, (call, call))
{
    keel_error_handler before = keel_game_catch_errors(test.game, call, error_log_handler(&caught));
    keel_spawn(test.world, KEEL_DEFAULT(Health));
    keel_game_catch_errors(test.game, call, before);
}

GAME_TEST(binding, catches_what_a_system_causes_in_the_world)
{
    for (uint32_t threads = 1; threads <= 2; threads++) {
        keel_add_system(builder_on(threads), KEEL_UPDATE, trespass);
        start();
        tick(1);
        assert_error(&caught, KEEL_ERROR_LOCKED, "spawn");
    }
}

typedef struct Relay {
    keel_call *call;
    error_log caught;
} Relay;
KEEL_SERVICE(Relay);

KEEL_SERVICE_INIT(relay_init, Relay, relay, (call, call))
{
    relay->call = call;
    return true;
}

KEEL_SYSTEM(use_relay, (service_write, Relay, relay))
{
    keel_error_handler before =
        keel_game_catch_errors(test.game, relay->call, error_log_handler(&relay->caught));
    keel_call_fail(relay->call, KEEL_ERROR_LIMIT, "mine");
    keel_game_catch_errors(test.game, relay->call, before);
}

GAME_TEST(binding, catches_through_a_services_call)
{
    static Relay relay;
    for (uint32_t threads = 1; threads <= 2; threads++) {
        keel_add_service(builder_on(threads), Relay, .instance = &relay, .init = KEEL_FUNCTION(relay_init));
        keel_add_system(test.builder, KEEL_UPDATE, use_relay);
        start();
        tick(1);
        assert_error(&relay.caught, KEEL_ERROR_LIMIT, "mine");
    }
}
