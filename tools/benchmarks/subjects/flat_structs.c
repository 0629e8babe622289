/* The limit for work on single entities and for snapshots: an array of structs for each component.
 *
 * A handle is an index, nothing is checked, and nothing moves. Every scene given to it has Pos and Vel. */
#include "../subject.h"

#include <string.h>

struct bench_trial {
    const bench_scene *scene;
    size_t tagged; /* the scene's first entities */
    uint8_t *has;
    Pos *pos;
    Vel *vel;
    Health *health;
    Pos *saved_pos;
    Vel *saved_vel;
};

static void spawn_each(bench_trial *trial)
{
    const bench_trial arrays = *trial;
    const bench_scene scene = *trial->scene;
    for (size_t i = 0; i < scene.count; i++) {
        arrays.has[i] = HAS_POS | HAS_VEL;
        arrays.pos[i] = scene.positions[i];
        arrays.vel[i] = scene.velocities[i];
    }
}

static bench_trial *create(const bench_scene *scene)
{
    bench_trial *trial = bench_allocate(1, sizeof *trial);
    trial->scene = scene;
    trial->has = bench_allocate(scene->count, sizeof *trial->has);
    trial->pos = bench_allocate(scene->count, sizeof *trial->pos);
    trial->vel = bench_allocate(scene->count, sizeof *trial->vel);
    trial->health = bench_allocate(scene->count, sizeof *trial->health);
    spawn_each(trial);
    return trial;
}

static size_t count_entities(bench_trial *trial)
{
    size_t living = 0;
    for (size_t i = 0; i < trial->scene->count; i++)
        living += trial->has[i] != 0;
    return living;
}

static void read_entity(bench_trial *trial, size_t index, bench_entity *entity)
{
    entity->has = trial->has[index];
    if (!entity->has)
        return;
    entity->tags = trial->scene->entities[index].tags;
    entity->pos = trial->pos[index];
    entity->vel = trial->vel[index];
    if (entity->has & HAS_HEALTH)
        entity->health = trial->health[index];
}

static void destroy(bench_trial *trial)
{
    bench_release(trial->has);
    bench_release(trial->pos);
    bench_release(trial->vel);
    bench_release(trial->health);
    bench_release(trial->saved_pos);
    bench_release(trial->saved_vel);
    bench_release(trial);
}

/* All three axes get the same treatment, so this is one loop over two arrays of floats. */
static void move(bench_trial *trial)
{
    float *pos = (float *)trial->pos;
    const float *vel = (const float *)trial->vel;
    size_t count = trial->scene->count * (sizeof(Pos) / sizeof(float));
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        pos[i] = moved(pos[i], vel[i]);
}

static void despawn_each(bench_trial *trial)
{
    uint8_t *has = trial->has;
    const bench_scene scene = *trial->scene;
    for (size_t i = 0; i < scene.count; i++)
        has[scene.order[i]] = 0;
}

static void spawn_all(bench_trial *trial)
{
    const bench_scene *scene = trial->scene;
    memset(trial->has, HAS_POS | HAS_VEL, scene->count);
    memcpy(trial->pos, scene->positions, scene->count * sizeof(Pos));
    memcpy(trial->vel, scene->velocities, scene->count * sizeof(Vel));
}

static void despawn_all(bench_trial *trial)
{
    memset(trial->has, 0, trial->scene->count);
}

static void get_each(bench_trial *trial)
{
    const Pos *pos = trial->pos;
    const bench_scene scene = *trial->scene;
    for (size_t i = 0; i < scene.count; i++)
        scene.fetched[i] = pos[scene.order[i]];
}

static void add_each(bench_trial *trial)
{
    const bench_trial arrays = *trial;
    const bench_scene scene = *trial->scene;
    for (size_t i = 0; i < scene.count; i++) {
        arrays.has[scene.order[i]] |= HAS_HEALTH;
        arrays.health[scene.order[i]] = full_health;
    }
}

static void remove_each(bench_trial *trial)
{
    uint8_t *has = trial->has;
    const bench_scene scene = *trial->scene;
    for (size_t i = 0; i < scene.count; i++)
        has[scene.order[i]] &= ~HAS_HEALTH;
}

static void add_all(bench_trial *trial)
{
    const bench_trial arrays = *trial;
    size_t count = trial->scene->count;
    for (size_t i = 0; i < count; i++) {
        arrays.has[i] |= HAS_HEALTH;
        arrays.health[i] = full_health;
    }
}

static void remove_all(bench_trial *trial)
{
    uint8_t *has = trial->has;
    size_t count = trial->scene->count;
    for (size_t i = 0; i < count; i++)
        has[i] &= ~HAS_HEALTH;
}

static void save_first(bench_trial *trial, size_t count)
{
    memcpy(trial->saved_pos, trial->pos, count * sizeof(Pos));
    memcpy(trial->saved_vel, trial->vel, count * sizeof(Vel));
}

static void save(bench_trial *trial)
{
    save_first(trial, trial->scene->count);
}

static void save_tagged(bench_trial *trial)
{
    save_first(trial, trial->tagged);
}

static void restore(bench_trial *trial)
{
    memcpy(trial->pos, trial->saved_pos, trial->scene->count * sizeof(Pos));
    memcpy(trial->vel, trial->saved_vel, trial->scene->count * sizeof(Vel));
}

static bench_trial *create_saved(const bench_scene *scene)
{
    bench_trial *trial = create(scene);
    while (trial->tagged < scene->count && scene->entities[trial->tagged].tags)
        trial->tagged++;
    trial->saved_pos = bench_allocate(scene->count, sizeof *trial->saved_pos);
    trial->saved_vel = bench_allocate(scene->count, sizeof *trial->saved_vel);
    save(trial);
    return trial;
}

static void disturb(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        disturb_one(&trial->pos[i], &trial->vel[i]);
}

static void disturb_tagged(bench_trial *trial)
{
    for (size_t i = 0; i < trial->tagged; i++)
        disturb_one(&trial->pos[i], &trial->vel[i]);
}

static void show_saved(bench_trial *trial)
{
    disturb(trial);
    restore(trial);
}

static const bench_entry entries[] = {
    {JOB_MOVE, "structs", .create = create, .run = move},
    {JOB_SPAWN, .create = create, .prepare = despawn_each, .run = spawn_each},
    {JOB_DESPAWN, .create = create, .prepare = spawn_each, .run = despawn_each},
    {JOB_SPAWN_BATCH, .create = create, .prepare = despawn_all, .run = spawn_all},
    {JOB_DESPAWN_BATCH, .create = create, .prepare = spawn_all, .run = despawn_all},
    {JOB_GET, .create = create, .run = get_each},
    {JOB_GET_ARRAY, .create = create, .run = get_each},
    {JOB_ADD_REMOVE, .create = create, .run = add_each, .undo = remove_each},
    {JOB_ADD_REMOVE_QUERY, .create = create, .run = add_all, .undo = remove_all},
    {JOB_ADD_REMOVE_CMD, .create = create, .run = add_each, .undo = remove_each},
    {JOB_SAVE, .create = create_saved, .prepare = disturb, .run = save, .reveal = show_saved},
    {JOB_RESTORE, .create = create_saved, .prepare = disturb, .run = restore},
    {JOB_SAVE_DELTA, .create = create_saved, .prepare = disturb_tagged, .run = save_tagged,
     .reveal = show_saved},
    {.job = JOB_NONE},
};

const bench_subject subject_flat_structs = {
    .name = "flat",
    .entries = entries,
    .count = count_entities,
    .read = read_entity,
    .destroy = destroy,
};
