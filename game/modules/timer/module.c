/* The timer module: its service, its kinds of parameter and its stage. */
#include "timer.h"

#include "support/placeholder.h"

keel_timers *keel_game_timers(keel_game *game)
{
    if (!keel_game_check_exclusive(game, "use the host's timers"))
        return NULL;
    keel_timer_table *table =
        require_service(game, KEEL_TYPE(keel_timer_table), "use timers", "keel_timer_module");
    return table ? &table->host : NULL;
}

static bool bind_writing(keel_binding *binding, const keel_parameter *parameter, void *service,
                         void **argument)
{
    (void)parameter;
    if (!keel_binding_access(binding, KEEL_ACCESS_WRITE, "timers", NULL))
        return false;
    keel_timers *timers = keel_binding_allocate(binding, sizeof *timers, WORD_ALIGNMENT);
    if (!timers)
        return false;
    keel_call *call = keel_binding_call(binding);
    *timers = (keel_timers){.table = service, .call = call, .batched = keel_call_is_batched(call)};
    *argument = timers;
    return true;
}

static bool bind_reading(keel_binding *binding, const keel_parameter *parameter, void *service,
                         void **argument)
{
    (void)parameter;
    *argument = &((keel_timer_table *)service)->host;
    return keel_binding_access(binding, KEEL_ACCESS_READ, "timers", NULL);
}

static void begin(void *argument)
{
    ((keel_timers *)argument)->open = true;
}

static void resolve_placeholders(const keel_timers *timers)
{
    ARRAY_EACH(timer, timers->touched) {
        const timer_slot *slot = kg_timer_find(timers->table, *timer);
        if (slot && slot->state.has_event)
            keel_value_remap(slot->event_type, event_of(slot), resolve_placeholder, timers->call);
        if (slot && slot->state.has_commands)
            keel_commands_remap(slot->commands, resolve_placeholder, timers->call);
    }
}

static void end(void *argument)
{
    keel_timers *timers = argument;
    if (keel_call_has_placeholders(timers->call))
        resolve_placeholders(timers);
    timers->touched.count = 0;
    timers->open = false;
}

static void dispose_parameter(void *argument)
{
    keel_timers *timers = argument;
    array_release(timers->table->allocator, &timers->touched);
}

static const keel_parameter_kind writing_kind = {
    .name = "timers",
    .service = KEEL_TYPE(keel_timer_table),
    .bind = bind_writing,
    .begin = begin,
    .end = end,
    .dispose = dispose_parameter,
};

static const keel_parameter_kind reading_kind = {
    .name = "timers_read",
    .service = KEEL_TYPE(keel_timer_table),
    .bind = bind_reading,
};

KEEL_SERVICE_INIT(keel_timer_table_init, keel_timer_table, table, (time, time), (call, call))
{
    table->game = keel_call_game(call);
    table->allocator = keel_game_allocator(table->game);
    table->time = time;
    table->host.table = table;
    table->totals.first_free = NO_SLOT;
    return true;
}

static void dispose(void *service)
{
    keel_timer_table *table = service;
    kg_timer_slots_release(table);
    array_release(table->allocator, &table->firings);
    buffer_release(table->allocator, &table->event_copy);
}

KEEL_SYSTEM(keel_fire_timers, (game, game), (service_write, keel_timer_table, table))
{
    kg_timers_fire(table);
}

static void install(keel_builder *builder)
{
    static const keel_type *const stored_types[] = {KEEL_TYPE(keel_timer_totals), KEEL_TYPE(keel_timer_state),
                                                    NULL};

    /* Added first, their services outlive this one and its lists of commands. */
    keel_add_module(builder, keel_commands_module);
    keel_add_module(builder, keel_time_module);
    keel_add_module(builder, keel_event_module);

    keel_add_service(builder, keel_timer_table, .size = sizeof(keel_timer_table),
                     .init = KEEL_FUNCTION(keel_timer_table_init), .dispose = dispose,
                     .store = {kg_timers_write, kg_timers_read, stored_types});
    keel_builder_add_parameter_kind(builder, &writing_kind);
    keel_builder_add_parameter_kind(builder, &reading_kind);
    keel_add_stage(builder, KEEL_TIMERS, .before = KEEL_UPDATE_FIRST);
    keel_add_system(builder, KEEL_TIMERS, keel_fire_timers, .name = KEEL_TIMERS);
}

const keel_module keel_timer_module = {.name = "keel.timer", .install = install};
