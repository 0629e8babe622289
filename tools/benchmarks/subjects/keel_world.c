/* Keel's entries that need only libworld, written as a user would write them. */
#include "keel_scene.h"

KEEL_QUERY(Everything, (write, Pos, pos), (write, Vel, vel));
KEEL_QUERY(Tagged, (write, Pos, pos), (write, Vel, vel), (with, Tag0));

struct bench_trial {
    const bench_scene *scene;
    keel_world *world;
    keel_entity *handles;
    keel_entity *shuffled;
    keel_query *moving;
    keel_query *everything;
    keel_query *tagged;
    keel_snapshot *snapshot;
    uint64_t hash;
};

static void shuffle_handles(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        trial->shuffled[i] = trial->handles[trial->scene->order[i]];
}

static bench_trial *create(const bench_scene *scene)
{
    bench_trial *trial = bench_allocate(1, sizeof *trial);
    trial->scene = scene;
    trial->world = keel_world_create(&(keel_world_desc){.on_error.report = fail_on_error});
    trial->handles = spawn_scene(trial->world, scene);
    trial->shuffled = bench_allocate(scene->count, sizeof *trial->shuffled);
    shuffle_handles(trial);
    trial->moving = keel_query_create(trial->world, KEEL_TYPE(Moving));
    return trial;
}

static size_t count_entities(bench_trial *trial)
{
    return keel_world_count(trial->world);
}

static void read_entity(bench_trial *trial, size_t index, bench_entity *entity)
{
    read_handle(trial->world, trial->handles[index], entity);
}

static void destroy(bench_trial *trial)
{
    keel_snapshot_destroy(trial->snapshot);
    keel_world_destroy(trial->world);
    bench_release(trial->shuffled);
    bench_release(trial->handles);
    bench_release(trial);
}

static void move(bench_trial *trial)
{
    move_batches(trial->moving);
}

static void spawn_each(bench_trial *trial)
{
    const bench_scene *scene = trial->scene;
    for (size_t i = 0; i < scene->count; i++)
        trial->handles[i] = keel_spawn(trial->world, KEEL_VALUE_FROM(Pos, &scene->positions[i]),
                                       KEEL_VALUE_FROM(Vel, &scene->velocities[i]));
}

static void despawn_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        keel_despawn(trial->world, trial->shuffled[i]);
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

static void spawn_all(bench_trial *trial)
{
    const bench_scene *scene = trial->scene;
    keel_spawn_many(trial->world, trial->handles, scene->count, KEEL_ARRAY(Pos, scene->positions),
                    KEEL_ARRAY(Vel, scene->velocities));
}

static void despawn_all(bench_trial *trial)
{
    keel_despawn_all(trial->moving);
}

static void refill_at_once(bench_trial *trial)
{
    if (count_entities(trial) == 0)
        spawn_all(trial);
}

static void get_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        keel_get(trial->world, trial->shuffled[i], Pos, &trial->scene->fetched[i]);
}

static void get_array(bench_trial *trial)
{
    keel_get_many(trial->world, trial->shuffled, trial->scene->count, Pos, trial->scene->fetched, NULL);
}

static void add_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        keel_set_from(trial->world, trial->shuffled[i], Health, &full_health);
}

static void remove_each(bench_trial *trial)
{
    for (size_t i = 0; i < trial->scene->count; i++)
        keel_remove(trial->world, trial->shuffled[i], Health);
}

static void add_all(bench_trial *trial)
{
    keel_set_all(trial->moving, KEEL_VALUE_FROM(Health, &full_health));
}

static void remove_all(bench_trial *trial)
{
    keel_remove_all(trial->moving, Health);
}

static void save(bench_trial *trial)
{
    keel_world_capture(trial->world, trial->snapshot);
}

static void restore(bench_trial *trial)
{
    keel_world_restore(trial->world, trial->snapshot);
}

static bench_trial *create_saved(const bench_scene *scene)
{
    bench_trial *trial = create(scene);
    trial->everything = keel_query_create(trial->world, KEEL_TYPE(Everything));
    trial->tagged = keel_query_create(trial->world, KEEL_TYPE(Tagged));
    trial->snapshot = keel_snapshot_create(NULL);
    save(trial);
    return trial;
}

/* For batches of either type. */
#define DISTURB_ROWS(batch)                                           \
    KEEL_SIMD_ROWS(i, batch) {                                        \
        (batch).vel.y[i] = fallen((batch).vel.y[i]);                  \
        (batch).pos.x[i] = moved((batch).pos.x[i], (batch).vel.x[i]); \
        (batch).pos.y[i] = moved((batch).pos.y[i], (batch).vel.y[i]); \
        (batch).pos.z[i] = moved((batch).pos.z[i], (batch).vel.z[i]); \
    }

static void disturb(bench_trial *trial)
{
    KEEL_BATCHES(Everything, batch, trial->everything) {
        DISTURB_ROWS(batch)
    }
}

static void disturb_tagged(bench_trial *trial)
{
    KEEL_BATCHES(Tagged, batch, trial->tagged) {
        DISTURB_ROWS(batch)
    }
}

static void show_saved(bench_trial *trial)
{
    disturb(trial);
    restore(trial);
}

static void hash(bench_trial *trial)
{
    trial->hash = keel_world_hash(trial->world);
}

/* The snapshot is of the world as it was at the last sample. */
static void verify_hash(bench_trial *trial)
{
    if (trial->hash == keel_snapshot_hash(trial->snapshot))
        bench_fail("hash: the values have changed, and the hash has not");
    save(trial);
    if (trial->hash != keel_snapshot_hash(trial->snapshot))
        bench_fail("hash: a copy of the world has another hash");
}

static const bench_entry entries[] = {
    {JOB_MOVE, .create = create, .run = move},
    {JOB_SPAWN, .create = create, .prepare = empty, .run = spawn_each},
    {JOB_DESPAWN, .create = create, .prepare = refill, .run = despawn_each},
    {JOB_SPAWN_BATCH, .create = create, .prepare = despawn_all, .run = spawn_all},
    {JOB_DESPAWN_BATCH, .create = create, .prepare = refill_at_once, .run = despawn_all},
    {JOB_GET, .create = create, .run = get_each},
    {JOB_GET_ARRAY, .create = create, .run = get_array},
    {JOB_ADD_REMOVE, .create = create, .run = add_each, .undo = remove_each},
    {JOB_ADD_REMOVE_QUERY, .create = create, .run = add_all, .undo = remove_all},
    {JOB_SAVE, .create = create_saved, .prepare = disturb, .run = save, .reveal = show_saved},
    {JOB_RESTORE, .create = create_saved, .prepare = disturb, .run = restore},
    {JOB_SAVE_DELTA, .create = create_saved, .prepare = disturb_tagged, .run = save, .reveal = show_saved},
    {JOB_HASH, .create = create_saved, .prepare = disturb, .run = hash, .verify = verify_hash},
    {.job = JOB_NONE},
};

const bench_subject subject_keel_world = {
    .name = "keel",
    .entries = entries,
    .count = count_entities,
    .read = read_entity,
    .destroy = destroy,
};
