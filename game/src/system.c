#include "system.h"

typedef ARRAY(keel_access) access_list;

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

/* Where nothing runs beside a routine, errors from the world can be put down to it. */
static inline bool run_routine(routine *routine)
{
    keel_game *game = routine->game;
    if (game->deferring)
        return kg_routine_run(routine);
    game->current = routine->lanes[0];
    bool result = kg_routine_run(routine);
    game->current = NULL;
    return result;
}

bool kg_system_is_due(void *system)
{
    if (((system_entry *)system)->had_turn)
        return true;
    ARRAY_EACH(condition, ((system_entry *)system)->conditions)
        if (!run_routine(condition))
            return false;
    return true;
}

static void run_shared(void *const *arguments, void *context)
{
    (void)arguments;
    system_entry *system = context;
    if (UNLIKELY(system->had_turn))
        system->had_turn = false;
    else if (UNLIKELY(system->body.game->fusing) && system->fuses_with)
        kg_fusion_run(system);
    else
        run_routine(&system->body);
}

/* For a batch system whose parameters need no more than to be passed. A small game's tick is
 * mostly these. */
static void run_plain_batches(void *const *arguments, void *context)
{
    routine *body = &((system_entry *)context)->body;
    keel_game *game = body->game;
    if (UNLIKELY(game->fusing || (body->batch_list && !body->was_one_batch))) {
        run_shared(arguments, context);
        return;
    }
    const keel_visit visit = routine_visit(body);
    bool alone = !game->deferring;
    if (alone)
        game->current = visit.context;
    keel_query_each(visit.query, visit.batch, visit.visit, visit.context);
    if (alone)
        game->current = NULL;
    body->was_one_batch = body->lanes[0]->batch_index + 1 <= 1;
}

static void run_exclusive(void *const *arguments, void *system)
{
    (void)arguments;
    routine *body = &((system_entry *)system)->body;
    keel_game *game = body->game;
    game->turn = KEEL_TURN_EXCLUSIVE;
    game->current = body->lanes[0];
    keel_world_unlock(game->world);
    keel_world_set_ticking(game->world, true);
    kg_routine_run(body);
    keel_world_set_ticking(game->world, false);
    keel_world_lock(game->world);
    game->current = NULL;
    game->turn = KEEL_TURN_SYSTEMS;
}

static void run_traced(size_t begin, size_t end, void *context)
{
    (void)begin;
    (void)end;
    system_entry *system = context;
    keel_game *game = system->body.game;
    if (!kg_system_is_due(system))
        return;
    (system->body.exclusive ? run_exclusive : run_shared)(NULL, system);

    game->may_capture = true;
    game->turn = KEEL_TURN_EXCLUSIVE;
    keel_world_unlock(game->world);
    game->tracer.after_system(game, system->desc.name, game->tracer.context);
    keel_world_lock(game->world);
    game->turn = KEEL_TURN_SYSTEMS;
    game->may_capture = false;
}

void kg_systems_trace(keel_game *game, const stage *stage)
{
    /* A loop of one item on no executor runs here, in the floating-point mode that the scheduler would
     * set. */
    ARRAY_EACH(system, game->systems)
        if ((*system)->enabled && strcmp((*system)->stage, stage->name) == 0)
            keel_executor_parallel_for(
                NULL, &(keel_parallel_desc){.count = 1, .run = run_traced, .context = *system});
}

static bool append_access(keel_game *game, access_list *list, const claim *claim, bool writes)
{
    if (!RESERVE(game, list))
        return false;
    array_append(list, ((keel_access){claim->key, writes, claim->name}));
    return true;
}

static bool list_access(keel_game *game, const system_entry *system, access_list *list)
{
    bool ok = true;
    list->count = 0;
    ARRAY_EACH(claim, system->body.claims)
        ok = ok && append_access(game, list, claim, claim->mode != KEEL_ACCESS_READ);
    bool reads_world = system->body.reads_world;
    ARRAY_EACH(condition, system->conditions) {
        reads_world |= condition->reads_world;
        ARRAY_EACH(claim, condition->claims)
            ok = ok && append_access(game, list, claim, false);
    }

    /* Reading the whole world is reading every component that some system writes. */
    if (reads_world)
        ARRAY_EACH(other, game->systems)
            ARRAY_EACH(claim, (*other)->body.claims)
                if (claim->component && claim->mode != KEEL_ACCESS_READ &&
                    strcmp((*other)->stage, system->stage) == 0)
                    ok = ok && append_access(game, list, claim, false);
    return ok;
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

/* KEEL_ON_ENTER and KEEL_ON_EXIT spell stages such as "enter Screen.TITLE". */
static bool is_mode_stage(const char *name)
{
    return (strstr(name, "enter ") == name || strstr(name, "exit ") == name) && strchr(name, '.');
}

static void bind_system(keel_game *game, system_entry *system)
{
    const stage *stage = kg_stage_find(game, system->stage);
    if (!stage)
        (void)FAIL(game, UNKNOWN, "system %s: there is no stage %s; %s", system->desc.name, system->stage,
                   is_mode_stage(system->stage) ? "add its enum with keel_add_mode"
                                                : "add it with keel_add_stage");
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

static void schedule(keel_game *game, system_entry *system, access_list *access)
{
    stage *stage = kg_stage_find(game, system->stage);
    if (!stage || !stage->id || !list_access(game, system, access))
        return;
    stage->system_count++;
    const keel_system_desc *desc = &system->desc;
    const routine *body = &system->body;
    bool plain = body->batch_query && !body->hooks.count && !body->reserves;
    keel_scheduler_add_system(game->scheduler,
                              &(keel_scheduler_system_desc){
                                  .name = desc->name,
                                  .stage = stage->id,
                                  .run = body->exclusive ? run_exclusive
                                         : plain         ? run_plain_batches
                                                         : run_shared,
                                  .context = system,
                                  .access = access->items,
                                  .access_count = access->count,
                                  .sets = desc->sets,
                                  .after = desc->after,
                                  .before = desc->before,
                                  .condition = {system->conditions.count ? kg_system_is_due : NULL, system},
                                  .disabled = desc->disabled,
                                  .exclusive = system->body.exclusive,
                                  .calling_thread = desc->calling_thread || system->body.renders,
                              });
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

    access_list access = {0};
    ARRAY_EACH(system, game->systems)
        schedule(game, *system, &access);
    array_release(&game->allocator, &access);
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
