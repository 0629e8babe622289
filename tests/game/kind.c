/* Kinds of parameter that a user defines. */
#include "fixture.h"

enum {
    BATCHES = 50
};

/* Each lane of a `tally` gathers numbers and handles, which join the Register when the system ends. */
typedef struct Register {
    int32_t numbers[BATCHES];
    keel_entity handles[BATCHES];
    size_t count;
} Register;
KEEL_SERVICE(Register);

typedef struct tally {
    Register own;
    Register *shared;
    keel_call *call;
} tally;

#define KEEL_PARAMETER_tally(label, name) KEEL_PARAMETER(tally *, name, "tally", NULL, NULL, label)

static int bound;
static int disposed;

static bool bind_tally(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    tally *made = keel_binding_allocate(binding, sizeof *made, _Alignof(tally));
    if (!made || !keel_binding_access(binding, KEEL_ACCESS_APPEND, "tally", parameter->text) ||
        !keel_binding_access(binding, KEEL_ACCESS_APPEND, KEEL_ENTITY_HANDLES, NULL))
        return false;
    cr_assert(!made->own.count && !made->shared);
    made->shared = service;
    made->call = keel_binding_call(binding);
    *argument = made;
    bound++;
    return true;
}

static void begin_tally(void *argument)
{
    ((tally *)argument)->own.count = 0;
}

static void end_tally(void *argument)
{
    tally *lane = argument;
    cr_assert_eq(keel_call_has_placeholders(lane->call), lane->own.count > 0);
    for (size_t index = 0; index < lane->own.count; index++) {
        lane->shared->numbers[lane->shared->count] = lane->own.numbers[index];
        lane->shared->handles[lane->shared->count++] =
            keel_call_resolve(lane->call, lane->own.handles[index]);
    }
}

static void dispose_tally(void *argument)
{
    cr_assert(keel_service(keel_call_game(((tally *)argument)->call), Register));
    disposed++;
}

static const keel_parameter_kind tally_kind = {.name = "tally",
                                               .service = KEEL_TYPE(Register),
                                               .per_lane = true,
                                               .bind = bind_tally,
                                               .begin = begin_tally,
                                               .end = end_tally,
                                               .dispose = dispose_tally};

KEEL_SYSTEM(enrol, (tally, "votes", tally), (batch, Healths, batch))
{
    tally->own.numbers[tally->own.count] = batch.health.points[0];
    tally->own.handles[tally->own.count++] = keel_call_reserve(tally->call);
    cr_assert_eq(keel_call_resolve(tally->call, batch.entities[0]), batch.entities[0]);
}

GAME_TEST(kind, what_lanes_gather_merges_in_batch_order)
{
    for (uint32_t threads = 1; threads <= 8; threads *= 2) {
        Register shared = {0};
        builder = builder_on(threads);
        keel_add_system(builder, KEEL_UPDATE, enrol);
        keel_builder_add_parameter_kind(builder, &tally_kind);
        keel_add_service(builder, Register, .instance = &shared);
        start();
        cr_assert_eq(bound > 1, threads > 1);
        spawn_batches(BATCHES, NULL);
        for (int round = 0; round < 2; round++) {
            shared.count = 0;
            tick(1);
            cr_assert_eq(shared.count, BATCHES);
            for (int index = 0; index < BATCHES; index++) {
                cr_assert_eq(shared.numbers[index], index);
                cr_assert(keel_entity_reserved(test.world, shared.handles[index]));
                cr_assert_eq(shared.handles[index], shared.handles[0] + (keel_entity)index);
            }
        }
        fixture_end();
        cr_assert_eq(disposed, bound);
        bound = disposed = 0;
    }
}

GAME_TEST(kind, needs_its_service_and_cannot_append_in_render)
{
    keel_builder_add_parameter_kind(builder, &tally_kind);
    keel_add_system(builder, KEEL_UPDATE, enrol);
    assert_fails(try_finish(), NOT_FOUND, "system enrol", "parameter tally", "no service Register");

    keel_builder_add_parameter_kind(builder_on(1), &tally_kind);
    keel_add_service(test.builder, Register, .size = sizeof(Register));
    keel_add_system(test.builder, KEEL_RENDER, enrol);
    assert_fails(try_finish(), ACCESS, "writes tally votes", "RENDER");
    cr_assert_eq(disposed, 0);
}

/* A kind that does what its text says. */
#define KEEL_PARAMETER_whim(text, name) KEEL_PARAMETER(keel_call *, name, "whim", NULL, NULL, text)

static bool bind_whim(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    cr_assert_null(service);
    *argument = keel_binding_call(binding);
    if (strcmp(parameter->text, "explain") == 0)
        return keel_binding_fail(binding, KEEL_ERROR_LIMIT, "only %d allowed", 2);
    if (strcmp(parameter->text, "misalign") == 0)
        return keel_binding_allocate(binding, 8, 3);
    if (strcmp(parameter->text, "claim nothing") == 0)
        return keel_binding_access(binding, KEEL_ACCESS_READ, NULL, NULL);
    return strcmp(parameter->text, "reserve") == 0 &&
           keel_binding_access(binding, KEEL_ACCESS_APPEND, KEEL_ENTITY_HANDLES, NULL);
}

static const keel_parameter_kind whim_kind = {
    .name = "whim", .per_lane = true, .injectable = true, .bind = bind_whim};

KEEL_SYSTEM(whimsical, (whim, "explain", a), (whim, "misalign", b), (whim, "claim nothing", c),
            (whim, "sulk", d))
{
}

GAME_TEST(kind, every_refusal_is_reported_even_a_silent_one)
{
    keel_builder_add_parameter_kind(builder, &whim_kind);
    keel_add_system(builder, KEEL_UPDATE, whimsical);
    cr_assert_null(try_finish());
    assert_among(LIMIT, "system whimsical: parameter a: only 2 allowed");
    assert_among(ARGUMENT, "parameter b", "alignment 3");
    assert_among(ARGUMENT, "parameter c", "NULL");
    assert_among(CALLBACK, "parameter d", "whim, refused it");
    assert_error_count(4);
}

GAME_TEST(kind, a_malformed_one_or_a_namesake_is_refused)
{
    assert_fails(keel_builder_add_parameter_kind(builder, &(keel_parameter_kind){.name = "bare"}), ARGUMENT,
                 "`bind`");
    assert_fails(
        keel_builder_add_parameter_kind(builder, &(keel_parameter_kind){.name = "read", .bind = bind_whim}),
        DUPLICATE, "named read");
    cr_assert(keel_builder_add_parameter_kind(builder, &whim_kind));
    assert_fails(keel_builder_add_parameter_kind(builder, &whim_kind), DUPLICATE, "named whim");
}

KEEL_SYSTEM(reserve_each, (batch, Healths, batch), (whim, "reserve", call))
{
    cr_assert_not(keel_call_has_placeholders(call) && keel_call_batch(call) == 0);
    cr_assert(keel_call_reserve(call));
}

GAME_TEST(kind, placeholders_do_not_pile_up_without_an_end_callback)
{
    keel_builder_add_parameter_kind(builder, &whim_kind);
    keel_add_system(builder, KEEL_UPDATE, reserve_each);
    start();
    spawn_batches(2, NULL);
    tick(2);
}

typedef struct Clerk {
    keel_call *call;
} Clerk;
KEEL_SERVICE(Clerk);

KEEL_SERVICE_INIT(clerk_init, Clerk, clerk, (whim, "reserve", call))
{
    clerk->call = call;
    return true;
}

static const keel_call *lanes[BATCHES];

KEEL_SYSTEM(ask_clerk, (batch, Healths, batch), (service, Clerk, clerk), (call, call))
{
    lanes[keel_call_batch(call)] = call;
    cr_assert(keel_call_reserve(clerk->call));
}

GAME_TEST(kind, a_service_appends_without_lanes_so_its_callers_batches_run_in_order)
{
    builder = builder_on(4);
    keel_builder_add_parameter_kind(builder, &whim_kind);
    keel_add_service(builder, Clerk, .size = sizeof(Clerk), .init = KEEL_FUNCTION(clerk_init));
    keel_add_system(builder, KEEL_UPDATE, ask_clerk);
    start();
    spawn_batches(BATCHES, NULL);
    tick(1);
    cr_assert(lanes[0] && lanes[0] == lanes[BATCHES - 1]);
}
