/* flecs's entries, through its C API, with cached queries and creation straight into a table. Timed code
 * writes values through pointers, which spares it the notifications of ecs_set_id. */
#include "../subject.h"

#include <flecs.h>
#include <string.h>

/* Indices into bench_components. */
enum {
    POS,
    VEL,
    AGE,
    HEALTH,
    DAMAGE,
    SPRITE,
};

struct bench_trial {
    const bench_scene *scene;
    ecs_world_t *world;
    ecs_entity_t components[COMPONENT_COUNT];
    ecs_entity_t tags[TAG_COUNT];
    ecs_entity_t *handles;
    ecs_entity_t *shuffled;
    ecs_table_t *movers;
    ecs_query_t *moving;
};

static ecs_term_t reads(const bench_trial *trial, int component)
{
    return (ecs_term_t){.id = trial->components[component], .src.id = EcsSelf, .inout = EcsIn};
}

static ecs_term_t writes(const bench_trial *trial, int component)
{
    return (ecs_term_t){.id = trial->components[component], .src.id = EcsSelf, .inout = EcsInOut};
}

static void register_types(bench_trial *trial)
{
    for (size_t index = 0; index < COMPONENT_COUNT; index++) {
        const keel_type *type = bench_components[index].type;
        ecs_component_desc_t component = {
            .entity = ecs_new_low_id(trial->world),
            .type = {.size = (ecs_size_t)type->size, .alignment = (ecs_size_t)type->alignment},
        };
        trial->components[index] = ecs_component_init(trial->world, &component);
    }
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        trial->tags[tag] = ecs_new_low_id(trial->world);
}

static ecs_table_t *table_for(const bench_trial *trial, uint32_t has, uint32_t tags)
{
    ecs_table_t *table = NULL;
    for (size_t index = 0; index < COMPONENT_COUNT; index++)
        if (has & bench_components[index].bit)
            table = ecs_table_add_id(trial->world, table, trial->components[index]);
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        if (tags & (1U << tag))
            table = ecs_table_add_id(trial->world, table, trial->tags[tag]);
    return table;
}

static ecs_entity_t spawn_entity(const bench_trial *trial, const bench_entity *entity)
{
    ecs_entity_t handle = ecs_new_w_table(trial->world, table_for(trial, entity->has, entity->tags));
    for (size_t index = 0; index < COMPONENT_COUNT; index++) {
        const bench_component *component = &bench_components[index];
        if (entity->has & component->bit)
            ecs_set_id(trial->world, handle, trial->components[index], component->type->size,
                       (const char *)entity + component->offset);
    }
    return handle;
}

static void shuffle_handles(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        trial->shuffled[i] = trial->handles[trial->scene->order[i]];
}

static bench_trial *populate(ecs_world_t *world, const bench_scene *scene)
{
    bench_trial *trial = bench_allocate(1, sizeof *trial);
    trial->scene = scene;
    trial->world = world;
    register_types(trial);

    trial->handles = bench_allocate(scene->count, sizeof *trial->handles);
    trial->shuffled = bench_allocate(scene->count, sizeof *trial->shuffled);
    for (size_t index = 0; index < scene->count; index++)
        trial->handles[index] = spawn_entity(trial, &scene->entities[index]);
    shuffle_handles(trial);
    return trial;
}

static bench_trial *create(const bench_scene *scene)
{
    bench_trial *trial = populate(ecs_mini(), scene);
    trial->movers = table_for(trial, HAS_POS | HAS_VEL, 0);
    ecs_query_desc_t moving = {
        .terms = {writes(trial, POS), reads(trial, VEL)},
        .cache_kind = EcsQueryCacheAll,
    };
    trial->moving = ecs_query_init(trial->world, &moving);
    return trial;
}

/* The world has entities of its own, and all of the scene's have Pos. */
static size_t count_entities(bench_trial *trial)
{
    return (size_t)ecs_count_id(trial->world, trial->components[POS]);
}

static void read_entity(bench_trial *trial, size_t index, bench_entity *entity)
{
    ecs_entity_t handle = trial->handles[index];
    if (!ecs_is_alive(trial->world, handle))
        return;
    for (size_t i = 0; i < COMPONENT_COUNT; i++) {
        const bench_component *component = &bench_components[i];
        const void *value = ecs_get_id(trial->world, handle, trial->components[i]);
        if (value) {
            entity->has |= component->bit;
            memcpy((char *)entity + component->offset, value, component->type->size);
        }
    }
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        if (ecs_has_id(trial->world, handle, trial->tags[tag]))
            entity->tags |= 1U << tag;
}

static void destroy(bench_trial *trial)
{
    if (trial->moving)
        ecs_query_fini(trial->moving);
    ecs_fini(trial->world);
    bench_release(trial->shuffled);
    bench_release(trial->handles);
    bench_release(trial);
}

static void gravity(ecs_iter_t *rows)
{
    Vel *vel = ecs_field(rows, Vel, 0);
    for (int i = 0, count = rows->count; i < count; i++)
        vel[i].y = fallen(vel[i].y);
}

static void move(ecs_iter_t *rows)
{
    Pos *restrict pos = ecs_field(rows, Pos, 0);
    const Vel *restrict vel = ecs_field(rows, Vel, 1);
    for (int i = 0, count = rows->count; i < count; i++)
        move_one(&pos[i], &vel[i]);
}

static void bounce(ecs_iter_t *rows)
{
    Pos *restrict pos = ecs_field(rows, Pos, 0);
    Vel *restrict vel = ecs_field(rows, Vel, 1);
    for (int i = 0, count = rows->count; i < count; i++)
        bounce_one(&pos[i], &vel[i]);
}

static void age(ecs_iter_t *rows)
{
    Age *ages = ecs_field(rows, Age, 0);
    for (int i = 0, count = rows->count; i < count; i++)
        age_one(&ages[i]);
}

static void hurt(ecs_iter_t *rows)
{
    Health *restrict health = ecs_field(rows, Health, 0);
    const Damage *restrict damage = ecs_field(rows, Damage, 1);
    for (int i = 0, count = rows->count; i < count; i++)
        health[i].hp = wounded(health[i].hp, damage[i].attack, damage[i].defence);
}

static void revive(ecs_iter_t *rows)
{
    Health *health = ecs_field(rows, Health, 0);
    for (int i = 0, count = rows->count; i < count; i++)
        health[i].hp = revived(health[i].hp, health[i].max);
}

static void glyph(ecs_iter_t *rows)
{
    Sprite *restrict sprite = ecs_field(rows, Sprite, 0);
    const Health *restrict health = ecs_field(rows, Health, 1);
    const Pos *restrict pos = ecs_field(rows, Pos, 2);
    for (int i = 0, count = rows->count; i < count; i++)
        sprite[i].glyph = glyph_for(health[i].hp, health[i].max, pos[i].y);
}

static bench_trial *create_frame(const bench_scene *scene)
{
    bench_trial *trial = populate(ecs_init(), scene);
    ecs_system_desc_t systems[] = {
        {.callback = gravity, .query.terms = {writes(trial, VEL)}},
        {.callback = move, .query.terms = {writes(trial, POS), reads(trial, VEL)}},
        {.callback = bounce, .query.terms = {writes(trial, POS), writes(trial, VEL)}},
        {.callback = age, .query.terms = {writes(trial, AGE)}},
        {.callback = hurt, .query.terms = {writes(trial, HEALTH), reads(trial, DAMAGE)}},
        {.callback = revive, .query.terms = {writes(trial, HEALTH)}},
        {.callback = glyph, .query.terms = {writes(trial, SPRITE), reads(trial, HEALTH), reads(trial, POS)}},
    };
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        systems[i].entity = ecs_new_w_pair(trial->world, EcsDependsOn, EcsOnUpdate);
        systems[i].query.cache_kind = EcsQueryCacheAll;
        ecs_system_init(trial->world, &systems[i]);
    }
    return trial;
}

static void frame(bench_trial *trial)
{
    ecs_progress(trial->world, TIME_STEP);
}

static void move_all(bench_trial *trial)
{
    ecs_iter_t rows = ecs_query_iter(trial->world, trial->moving);
    while (ecs_query_next(&rows))
        move(&rows);
}

static void spawn_each(bench_trial *trial)
{
    const bench_scene *scene = trial->scene;
    for (size_t i = 0; i < scene->count; i++) {
        ecs_entity_t handle = ecs_new_w_table(trial->world, trial->movers);
        *(Pos *)ecs_get_mut_id(trial->world, handle, trial->components[POS]) = scene->positions[i];
        *(Vel *)ecs_get_mut_id(trial->world, handle, trial->components[VEL]) = scene->velocities[i];
        trial->handles[i] = handle;
    }
}

static void despawn_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        ecs_delete(trial->world, trial->shuffled[i]);
}

static void empty(bench_trial *trial)
{
    shuffle_handles(trial);
    despawn_each(trial);
}

static void refill(bench_trial *trial)
{
    if (count_entities(trial) == 0)
        spawn_each(trial);
    shuffle_handles(trial);
}

/* The handles that it returns are only lent. */
static void spawn_all(bench_trial *trial)
{
    const bench_scene *scene = trial->scene;
    ecs_bulk_desc_t bulk = {
        .count = (int32_t)scene->count,
        .ids = {trial->components[POS], trial->components[VEL]},
        .data = (void *[]){(void *)scene->positions, (void *)scene->velocities},
    };
    memcpy(trial->handles, ecs_bulk_init(trial->world, &bulk), scene->count * sizeof *trial->handles);
}

static void despawn_all(bench_trial *trial)
{
    ecs_delete_with(trial->world, trial->components[VEL]);
}

/* The one table that the query matches. This keeps its memory, for the next ecs_bulk_init. */
static void clear_table(bench_trial *trial)
{
    ecs_table_clear_entities(trial->world, trial->movers);
}

static void refill_at_once(bench_trial *trial)
{
    if (count_entities(trial) == 0)
        spawn_all(trial);
}

static void get_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        trial->scene->fetched[i] =
            *(const Pos *)ecs_get_id(trial->world, trial->shuffled[i], trial->components[POS]);
}

static void add_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        *(Health *)ecs_emplace_id(trial->world, trial->shuffled[i], trial->components[HEALTH], sizeof(Health),
                                  NULL) = full_health;
}

static void remove_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        ecs_remove_id(trial->world, trial->shuffled[i], trial->components[HEALTH]);
}

static void add_deferred(bench_trial *trial)
{
    ecs_defer_begin(trial->world);
    for (size_t i = 0; i < trial->scene->count; i++)
        ecs_set_id(trial->world, trial->shuffled[i], trial->components[HEALTH], sizeof(Health), &full_health);
    ecs_defer_end(trial->world);
}

static void emplace_deferred(bench_trial *trial)
{
    ecs_defer_begin(trial->world);
    add_each(trial);
    ecs_defer_end(trial->world);
}

static void remove_deferred(bench_trial *trial)
{
    ecs_defer_begin(trial->world);
    remove_each(trial);
    ecs_defer_end(trial->world);
}

static const char *version(void)
{
    if (ecs_get_build_info()->debug)
        return FLECS_VERSION ", a debug build, so its times mean little";
    return FLECS_VERSION ", with the flags that it was installed with";
}

static const bench_entry entries[] = {
    {JOB_MOVE, .create = create, .run = move_all},
    {JOB_FRAME, .create = create_frame, .run = frame},
    {JOB_SPAWN, .create = create, .prepare = empty, .run = spawn_each},
    {JOB_DESPAWN, .create = create, .prepare = refill, .run = despawn_each},
    {JOB_SPAWN_BATCH, .create = create, .prepare = clear_table, .run = spawn_all},
    {JOB_DESPAWN_BATCH, "delete_with", .create = create, .prepare = refill_at_once, .run = despawn_all},
    {JOB_DESPAWN_BATCH, "clear table", .create = create, .prepare = refill_at_once, .run = clear_table},
    {JOB_GET, .create = create, .run = get_each},
    {JOB_GET_ARRAY, .create = create, .run = get_each},
    {JOB_ADD_REMOVE, .create = create, .run = add_each, .undo = remove_each},
    {JOB_ADD_REMOVE_CMD, "set", .create = create, .run = add_deferred, .undo = remove_deferred},
    {JOB_ADD_REMOVE_CMD, "emplace", .create = create, .run = emplace_deferred, .undo = remove_deferred},
    {.job = JOB_NONE},
};

const bench_subject subject_flecs = {
    .name = "flecs",
    .version = version,
    .entries = entries,
    .count = count_entities,
    .read = read_entity,
    .destroy = destroy,
};
