/* A module of the program's own, with a service, declarations and a new kind of parameter. Prints:
 *   bound for stamp: batched 1, renders 0, in set "office"
 *   bound for rush: batched 0, renders 0, in set ""
 *   started at desk 4 with 1 tariff, in the game's own type 1
 *   batch 0 owes 50, in the systems' turn 1
 *   the placeholder became a reserved handle 1
 *   error 14
 *   idle 1, exclusive 1
 *   error 7
 *   error 15
 *   ticks when invalid 0
 *   error 1
 */
#include <keel/game.h>
#include <stdio.h>

KEEL_TAG(Letter);
KEEL_QUERY(Letters, (with, Letter));
KEEL_STRUCT(Tariff, (int32_t, pence));

typedef struct {
    keel_game *game;
    const char *desk;
    const keel_type *tariff_type;
    int32_t pence;
    keel_call *on_demand;
} Office;
KEEL_SERVICE(Office);

typedef struct {
    Office *office;
    keel_call *call;
    keel_entity receipt;
} Till;
#define KEEL_PARAMETER_till(name) KEEL_PARAMETER(Till *, name, "till", NULL, NULL, NULL)

static bool bind_till(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    keel_call *call = keel_binding_call(binding);
    if (keel_call_role(call) != KEEL_FUNCTION_SYSTEM)
        return keel_binding_fail(binding, KEEL_ERROR_NOT_FOUND, "%s is for systems", parameter->name);
    Till *till = keel_binding_allocate(binding, sizeof *till, _Alignof(Till));
    if (!till)
        return false;
    *till = (Till){.office = service, .call = call};
    *argument = till;
    if (!keel_call_is_batched(call))
        till->office->on_demand = call;
    printf("bound for %s: batched %d, renders %d, in set \"%s\"\n", keel_call_name(call),
           keel_call_is_batched(call), keel_call_renders(call), keel_call_sets(call));
    return keel_binding_access(binding, KEEL_ACCESS_APPEND, KEEL_ENTITY_HANDLES, NULL);
}

static void end_till(void *argument)
{
    Till *till = argument;
    if (keel_call_has_placeholders(till->call))
        printf("the placeholder became a reserved handle %d\n",
               keel_entity_reserved(keel_game_world(keel_call_game(till->call)),
                                    keel_call_resolve(till->call, till->receipt)));
}

static void *create_office(keel_game *game, void *context)
{
    ((Office *)context)->game = game;
    return context;
}

static bool start_office(void *service)
{
    Office *office = service;
    size_t count;
    const Tariff *tariffs = keel_game_declarations(office->game, KEEL_TYPE(Tariff), &count);
    office->pence = tariffs[0].pence;
    printf("started at %s with %zu tariff, in the game's own type %d\n", office->desk, count,
           keel_game_type(office->game, KEEL_TYPE(Tariff)) == office->tariff_type);
    return true;
}

static void install_office(keel_builder *builder)
{
    static const keel_parameter_kind till = {
        .name = "till", .service = KEEL_TYPE(Office), .per_lane = true, .bind = bind_till, .end = end_till};
    Office *office = keel_builder_allocate(builder, sizeof *office);
    if (!office)
        return;
    office->desk = keel_builder_text(builder, "desk %d", 4);
    office->tariff_type = keel_builder_type(builder, KEEL_TYPE(Tariff));
    keel_add_service(builder, Office, .create = create_office, .context = office, .start = start_office);
    keel_builder_add_parameter_kind(builder, &till);
}

static const keel_module office_module = {
    .name = "office", .install = install_office, .needs = "keel.commands"};

KEEL_SYSTEM(stamp, (batch, Letters, letters), (till, till))
{
    till->receipt = keel_call_reserve(till->call);
    printf("batch %zu owes %d, in the systems' turn %d\n", keel_call_batch(till->call),
           (int)(letters.count * till->office->pence),
           keel_game_turn(till->office->game) == KEEL_TURN_SYSTEMS);
}

KEEL_SYSTEM(rush, (till, till))
{
    keel_call_fail(till->call, KEEL_ERROR_CALLBACK, "%s", (const char *)keel_call_context(till->call));
}

static bool is_exclusive(void *game)
{
    return keel_game_turn(game) == KEEL_TURN_EXCLUSIVE && keel_game_check_exclusive(game, "sort the post");
}

static void print_code(const keel_error *error, void *context)
{
    (void)context;
    printf("error %d\n", (int)error->code);
}

int main(void)
{
    const keel_game_desc desc = {.on_error = {print_code, NULL}};
    keel_builder *builder = keel_builder_create(&desc);
    keel_add_module(builder, office_module);
    keel_add_module(builder, keel_commands_module);
    keel_builder_declare(builder, KEEL_VALUE(Tariff, 25));
    keel_add_stage(builder, "urgent", .on_demand = true);
    keel_add_system(builder, KEEL_UPDATE, stamp, .sets = "office");
    keel_add_system(builder, "urgent", rush, .context = "hurry");
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keel_spawn_many(keel_game_world(game), NULL, 2, KEEL_DEFAULT(Letter));
    keel_game_update(game);
    keel_call_run(keel_service(game, Office)->on_demand);
    printf("idle %d, exclusive %d\n", keel_game_check_idle(game, "open"),
           keel_game_run_exclusive(game, "sort the post", is_exclusive, game));

    void *sack = keel_allocator_allocate(keel_game_allocator(game), 64, 8);
    keel_allocator_release(&keel_game_heap(game)->allocator, sack, 64, 8);
    keel_error_report(keel_game_error_handler(game), KEEL_ERROR_LIMIT, "the sack is full");
    keel_game_invalidate(game);
    printf("ticks when invalid %d\n", keel_game_update(game));
    keel_game_destroy(game);

    builder = keel_builder_create(&desc);
    keel_builder_fail(builder, KEEL_ERROR_ARGUMENT, "closed on %s", "Sunday");
    keel_builder_destroy(builder);
    return 0;
}
