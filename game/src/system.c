/* Adding systems and sets, binding them, and switching them on and off. */
#include "system.h"

static bool keep_desc(keel_game *game, keel_system_desc *desc)
{
    if (!kg_keep_text(game, &desc->name) || !kg_keep_text(game, &desc->after) ||
        !kg_keep_text(game, &desc->before) || !kg_keep_text(game, &desc->sets))
        return false;
    if (!desc->data.type)
        return true;
    desc->data.type = keel_game_type(game, desc->data.type);
    desc->data.data = desc->data.type ? kg_keep_value(game, desc->data.type, desc->data.data) : NULL;
    return desc->data.data;
}

bool keel_builder_add_system(keel_builder *builder, const char *stage, const keel_function *function,
                             const keel_system_desc *given)
{
    keel_game *game = kg_building(builder, "add a system");
    if (!game || !kg_function_check(game, function, KEEL_FUNCTION_SYSTEM, "a system"))
        return false;
    keel_system_desc desc = given ? *given : (keel_system_desc){0};
    desc.name = desc.name ? desc.name : function->name;
    if (!stage)
        return FAIL(game, ARGUMENT, "cannot add the system %s: its stage is NULL", desc.name);
    if (desc.when && !kg_function_check(game, desc.when, KEEL_FUNCTION_CONDITION, "a condition"))
        return false;

    system_entry *system =
        RESERVE(game, &game->systems) ? kg_allocate(game, sizeof *system, WORD_ALIGNMENT) : NULL;
    if (!system || !kg_keep_text(game, &stage) || !keep_desc(game, &desc))
        return false;
    system->stage = stage;
    system->desc = desc;
    system->enabled = !desc.disabled;
    system->body = (routine){.game = game, .name = desc.name, .context = desc.context, .data = desc.data};
    system->body.system = system;
    system->body.function = function;
    system->body.in_order = desc.calling_thread;
    array_append(&game->systems, system);
    return true;
}

bool keel_builder_add_set(keel_builder *builder, const char *name, const keel_set_desc *desc)
{
    keel_game *game = kg_building(builder, "add a set");
    desc = desc ? desc : &(const keel_set_desc){0};
    if (!game ||
        (desc->when && !kg_function_check(game, desc->when, KEEL_FUNCTION_CONDITION, "a condition")) ||
        !keel_scheduler_add_set(game->scheduler, &(keel_scheduler_set_desc){name, desc->after, desc->before}))
        return false;
    if (!desc->when)
        return true;
    if (!kg_keep_text(game, &name) || !RESERVE(game, &game->gated_sets))
        return false;
    array_append(&game->gated_sets, ((gated_set){name, desc->when, desc->context}));
    return true;
}

static bool is_member(const system_entry *system, const char *set)
{
    size_t length = 0;
    for (const char *name = system->desc.sets; (name = kg_list_next(name, &length)); name += length)
        if (strlen(set) == length && memcmp(name, set, length) == 0)
            return true;
    return false;
}

static void add_condition(system_entry *system, routine condition)
{
    condition.game = system->body.game;
    condition.system = system;
    condition.name = system->body.name;
    condition.renders = system->body.renders;
    if (RESERVE(condition.game, &system->conditions))
        array_append(&system->conditions, condition);
}

static void bind_system(keel_game *game, system_entry *system)
{
    const stage *stage = kg_stage_find(game, system->stage);
    if (!stage)
        (void)FAIL(game, NOT_FOUND, "system %s: there is no stage %s; %s", system->desc.name, system->stage,
                   kg_advice_for_stage(system->stage));
    const char *advice = kg_advice_for_sets(game, system->desc.sets);
    if (advice)
        (void)FAIL(game, ARGUMENT, "system %s: %s", system->desc.name, advice);

    system->on_demand = stage && stage->cadence == CADENCE_ON_DEMAND;
    system->body.renders = stage && stage->cadence == CADENCE_RENDER;
    system->body.in_order |= system->on_demand;
    kg_routine_bind(&system->body);

    const keel_system_desc *desc = &system->desc;
    ARRAY_EACH(set, game->gated_sets)
        if (is_member(system, set->name))
            add_condition(system,
                          (routine){.function = set->when, .context = set->context, .set = set->name});
    if (desc->when)
        add_condition(system,
                      (routine){.function = desc->when, .context = desc->context, .data = desc->data});
    /* A bound routine must not move. */
    ARRAY_EACH(condition, system->conditions)
        kg_routine_bind(condition);
}

/* Takes the serial order, and which systems are enabled, from the scheduler. */
static void follow_scheduler(keel_game *game)
{
    keel_system_info info;
    for (size_t index = 0; keel_scheduler_system_at(game->scheduler, index, &info); index++) {
        game->systems.items[index] = info.context;
        game->systems.items[index]->enabled = info.enabled;
    }
}

void kg_systems_prepare(keel_game *game)
{
    ARRAY_EACH(stage, game->stages) {
        stage->id = keel_scheduler_add_stage(game->scheduler, stage->name);
        if (stage->cadence == CADENCE_TICK) {
            game->first_tick_stage = game->first_tick_stage ? game->first_tick_stage : stage->id;
            game->last_tick_stage = stage->id;
        }
    }
    ARRAY_EACH(system, game->systems)
        bind_system(game, *system);

    kg_systems_schedule(game);
    if (keel_scheduler_prepare(game->scheduler) && !game->failed) {
        follow_scheduler(game);
        kg_fusion_plan(game);
    }
}

bool keel_game_enable(keel_game *game, const char *name, bool enabled)
{
    if (!kg_check_host(game, "switch a system") || !keel_scheduler_enable(game->scheduler, name, enabled))
        return false;
    follow_scheduler(game);
    return true;
}

void kg_systems_release(keel_game *game)
{
    ARRAY_EACH(system, game->systems) {
        keel_value data = (*system)->desc.data;
        kg_routine_release(&(*system)->body);
        ARRAY_EACH(condition, (*system)->conditions)
            kg_routine_release(condition);
        array_release(&game->allocator, &(*system)->conditions);
        if (data.type)
            keel_value_destroy(data.type, (void *)data.data);
    }
    array_release(&game->allocator, &game->systems);
}
