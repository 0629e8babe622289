/* The list of stages, and running those of one cadence. */
#include "system.h"

stage *kg_stage_find(const keel_game *game, const char *name)
{
    ARRAY_EACH(stage, game->stages)
        if (name && strcmp(stage->name, name) == 0)
            return stage;
    return NULL;
}

static bool insert(keel_game *game, size_t position, stage fresh)
{
    if (!RESERVE(game, &game->stages))
        return false;
    stage *at = game->stages.items + position;
    memmove(at + 1, at, (game->stages.count++ - position) * sizeof *at);
    *at = fresh;
    return true;
}

bool kg_stages_create(keel_game *game)
{
    static const stage standard[] = {
        {.name = KEEL_STARTUP, .cadence = CADENCE_STARTUP},
        {.name = KEEL_UPDATE_FIRST, .cadence = CADENCE_TICK},
        {.name = KEEL_UPDATE, .cadence = CADENCE_TICK},
        {.name = KEEL_UPDATE_LAST, .cadence = CADENCE_TICK},
        {.name = KEEL_UPDATE_POST, .cadence = CADENCE_TICK},
        {.name = KEEL_RENDER, .cadence = CADENCE_RENDER},
        {.name = KEEL_SHUTDOWN, .cadence = CADENCE_SHUTDOWN},
    };
    bool ok = true;
    for (size_t index = 0; ok && index < sizeof standard / sizeof standard[0]; index++)
        ok = insert(game, index, standard[index]);
    return ok;
}

/* Whether a stage was placed after `anchor`, or after one that was. */
static bool trails(const keel_game *game, const stage *candidate, const stage *anchor)
{
    while (candidate && candidate != anchor)
        candidate = kg_stage_find(game, candidate->follows);
    return candidate;
}

bool keel_builder_add_stage(keel_builder *builder, const char *name, const keel_stage_desc *desc)
{
    keel_game *game = kg_building(builder, "add a stage");
    if (!game)
        return false;
    if (!name || !name[0] || !desc || !!desc->after + !!desc->before + desc->on_demand != 1)
        return FAIL(
            game, ARGUMENT,
            "cannot add the stage %s: it needs a name, and one of `after` and `before`, or `on_demand`",
            name ? name : "NULL");
    if (kg_stage_find(game, name))
        return FAIL(game, DUPLICATE, "there is already a stage named %s", name);
    if (desc->on_demand)
        return kg_keep_text(game, &name) &&
               insert(game, game->stages.count, (stage){.name = name, .cadence = CADENCE_ON_DEMAND});

    const char *anchor_name = desc->after ? desc->after : desc->before;
    const stage *anchor = kg_stage_find(game, anchor_name);
    if (!anchor)
        return FAIL(game, NOT_FOUND, "cannot place the stage %s: there is no stage %s yet", name,
                    anchor_name);

    if (anchor->cadence == CADENCE_ON_DEMAND)
        return FAIL(game, ARGUMENT, "cannot place the stage %s by %s, which runs only on demand", name,
                    anchor_name);

    size_t position = (size_t)(anchor - game->stages.items);
    while (desc->after && position < game->stages.count &&
           trails(game, &game->stages.items[position], anchor))
        position++;
    stage fresh = {
        .name = name, .cadence = anchor->cadence, .follows = desc->after ? anchor->name : anchor->follows};
    return kg_keep_text(game, &fresh.name) && insert(game, position, fresh);
}

/* With threads, errors are delivered after each stage. */
static void run_one_by_one(keel_game *game, cadence cadence)
{
    bool traced = UNLIKELY(game->tracer.after_system) && cadence == CADENCE_TICK;
    if (traced)
        kg_tracer_call(game, KEEL_BEGIN_TICK);
    ARRAY_EACH(stage, game->stages) {
        if (stage->cadence != cadence || !stage->system_count)
            continue;
        game->deferring = game->threaded && cadence != CADENCE_RENDER;
        if (traced)
            kg_systems_trace(game, stage);
        else
            keel_scheduler_run(game->scheduler, stage->id);
        game->deferring = false;
        if (UNLIKELY(game->logged))
            kg_errors_deliver(game);
    }
}

void kg_stages_run(keel_game *game, cadence cadence)
{
    bool renders = cadence == CADENCE_RENDER;
    keel_turn before = game->turn;
    game->turn = renders ? KEEL_TURN_RENDER : KEEL_TURN_SYSTEMS;
    game->fusing = kg_fusion_pays(game);
    keel_world_lock(game->world);
    if (cadence == CADENCE_TICK && !game->threaded && !game->tracer.after_system)
        keel_scheduler_run_stages(game->scheduler, game->first_tick_stage, game->last_tick_stage);
    else
        run_one_by_one(game, cadence);
    keel_world_unlock(game->world);
    game->turn = before;
}
