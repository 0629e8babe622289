/* What may run at the same time. ThreadSanitizer turns these from checks of results into checks for races. */
#include "fixture.h"

#include <pthread.h>

enum {
    THREADS = 4,
    TURNS = 20,
};

KEEL_QUERY(Pushing, (write, Velocity, velocity), (read, Body, body));
KEEL_QUERY(Weighing, (read, Body, body), (with, Visible));
KEEL_QUERY(Reweighing, (changed, Body));

typedef struct scene {
    fixture *test;
    keel_chunk_pool *pool;
    keel_query *healing;
    keel_query *pushing;
    keel_query *weighing;
    keel_query *reweighing;
    keel_batch_list *list;
    keel_entity entities[SEVERAL_CHUNKS];
    atomic_size_t next;
    atomic_size_t mistakes;
    atomic_size_t rows;
    atomic_bool finished;
} scene;

static scene *set_scene(fixture *test)
{
    static scene only;
    keel_world *world = test->world;
    only.test = test;
    only.healing = keel_query_create(world, KEEL_TYPE(Healing));
    only.pushing = keel_query_create(world, KEEL_TYPE(Pushing));
    only.weighing = keel_query_create(world, KEEL_TYPE(Weighing));
    only.reweighing = keel_query_create(world, KEEL_TYPE(Reweighing));
    keel_spawn_many(world, only.entities, SEVERAL_CHUNKS, KEEL_VALUE(Health, 0), KEEL_VALUE(Body, 1),
                    KEEL_DEFAULT(Velocity), KEEL_DEFAULT(Shield), KEEL_DEFAULT(Visible));
    return &only;
}

typedef void *job(void *scene);

static void run_together(scene *scene, job *const jobs[THREADS])
{
    pthread_t threads[THREADS];
    for (size_t index = 0; index < THREADS; index++)
        cr_assert_eq(pthread_create(&threads[index], NULL, jobs[index], scene), 0);
    for (size_t index = 0; index < THREADS; index++)
        cr_assert_eq(pthread_join(threads[index], NULL), 0);
    cr_assert_eq(scene->mistakes, 0);
}

static void *weigh(void *context)
{
    scene *scene = context;
    double total = 0;
    KEEL_BATCHES(Weighing, batch, scene->weighing)
        KEEL_ROWS(row, batch)
            total += batch.body[row].mass;
    Body body;
    bool read = keel_get(scene->test->world, scene->entities[0], Body, &body) && body.mass == 1;
    scene->mistakes +=
        !read || total != SEVERAL_CHUNKS || keel_query_count(scene->weighing) != SEVERAL_CHUNKS;
    return NULL;
}

static void *weigh_and_hash(void *context)
{
    const keel_world *world = ((scene *)context)->test->world;
    uint64_t hash = keel_world_hash(world);
    weigh(context);
    ((scene *)context)->mistakes += hash != keel_world_hash(world);
    return NULL;
}

WORLD_TEST(threads, readers_share_a_query_whose_tables_have_just_changed)
{
    scene *scene = set_scene(test);
    for (int turn = 0; turn < TURNS; turn++) {
        cr_assert(turn % 2 ? keel_remove(world, scene->entities[0], Frozen)
                           : keel_add(world, scene->entities[0], Frozen));
        run_together(scene, (job *[]){weigh, weigh, weigh_and_hash, weigh_and_hash});
    }
}

static void *heal(void *context)
{
    KEEL_BATCHES(Healing, batch, ((scene *)context)->healing)
        KEEL_ROWS(row, batch)
            batch.health.points[row]++;
    return NULL;
}

static void *push(void *context)
{
    KEEL_BATCHES(Pushing, batch, ((scene *)context)->pushing)
        KEEL_ROWS(row, batch)
            batch.velocity.x[row] += (float)batch.body[row].mass;
    return NULL;
}

static void *write_shields(void *context)
{
    scene *scene = context;
    KEEL_BATCHES(Reweighing, batch, scene->reweighing)
        scene->rows += batch.count;
    for (size_t index = 0; index < SEVERAL_CHUNKS; index++)
        keel_entity_write(scene->test->world, scene->entities[index], KEEL_TYPE(Shield), KEEL_WHOLE,
                          &(Shield){7});
    return NULL;
}

WORLD_TEST(threads, writers_of_different_components_run_beside_readers)
{
    scene *scene = set_scene(test);
    for (int turn = 0; turn < TURNS; turn++)
        run_together(scene, (job *[]){heal, push, write_shields, weigh});
    cr_assert_eq(scene->rows, SEVERAL_CHUNKS);
    for (size_t index = 0; index < SEVERAL_CHUNKS; index += 97)
        cr_assert_str_eq(described(world, scene->entities[index]),
                         "Body{mass: 1, layer: 0} Health{points: 20, most: 0} Shield{strength: 7} "
                         "Velocity{x: 20, y: 0} Visible");
}

static void *heal_listed(void *context)
{
    scene *scene = context;
    for (Healing batch; keel_batch_list_get(scene->list, scene->next++, &batch);)
        KEEL_ROWS(row, batch)
            batch.health.points[row]++;
    return NULL;
}

WORLD_TEST(threads, share_out_the_batches_of_a_list)
{
    scene *scene = set_scene(test);
    scene->list = keel_batch_list_create(scene->healing);
    for (int turn = 0; turn < TURNS; turn++) {
        scene->next = 0;
        cr_assert(keel_batch_list_open(scene->list, KEEL_TYPE(Healing)));
        run_together(scene, (job *[]){heal_listed, heal_listed, heal_listed, heal_listed});
        keel_batch_list_close(scene->list);
    }
    keel_batch_list_destroy(scene->list);
    for (size_t index = 0; index < SEVERAL_CHUNKS; index++)
        cr_assert_eq(points_of(world, scene->entities[index]), TURNS);
}

static void *reserve_many(void *context)
{
    scene *scene = context;
    for (size_t turn = 0; turn < (size_t)TURNS * SEVERAL_CHUNKS; turn++)
        scene->mistakes += !keel_entity_reserved(scene->test->world, keel_entity_reserve(scene->test->world));
    scene->finished = true;
    return NULL;
}

static void *look_up(void *context)
{
    scene *scene = context;
    for (size_t turn = 0; turn < SEVERAL_CHUNKS || !scene->finished; turn++) {
        keel_entity unborn =
            ((keel_entity)1 << 32) | (SEVERAL_CHUNKS + (turn % ((size_t)TURNS * SEVERAL_CHUNKS)));
        scene->mistakes += keel_alive(scene->test->world, unborn) ||
                           !keel_has(scene->test->world, scene->entities[turn % SEVERAL_CHUNKS], Body);
    }
    return NULL;
}

WORLD_TEST(threads, one_reserves_while_others_read_and_write)
{
    scene *scene = set_scene(test);
    keel_despawn(world, keel_spawn(world));
    run_together(scene, (job *[]){look_up, reserve_many, heal, weigh});
}

WORLD_TEST(threads, a_query_destroyed_in_a_loop_is_freed_once_whichever_thread_closes_last)
{
    scene *scene = set_scene(test);
    size_t blocks = test->heap.blocks;
    for (int turn = 0; turn < TURNS; turn++) {
        pthread_t reader;
        keel_world_lock(world);
        keel_query_destroy(keel_query_create(world, KEEL_TYPE(Weighing)));
        cr_assert_eq(pthread_create(&reader, NULL, weigh, scene), 0);
        weigh(scene);
        keel_world_unlock(world);
        weigh(scene);
        cr_assert_eq(pthread_join(reader, NULL), 0);
        cr_assert_eq(test->heap.blocks, blocks);
    }
}

static void *fill_own_world(void *context)
{
    scene *scene = context;
    int32_t mark = (int32_t)scene->next++;
    for (int turn = 0; turn < TURNS; turn++) {
        keel_world *world = fixture_world(scene->test, (keel_world_desc){.chunk_pool = scene->pool});
        keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
        scene->mistakes += !keel_spawn_many(world, NULL, SEVERAL_CHUNKS, KEEL_VALUE(Health, mark));
        if (turn % 8 == 0)
            keel_world_trim(world);
        KEEL_BATCHES(Healths, batch, healths)
            scene->mistakes += batch.health.points[0] != mark || batch.health.points[batch.count - 1] != mark;
        keel_world_destroy(world);
    }
    return NULL;
}

WORLD_TEST(threads, worlds_on_several_share_a_pool)
{
    scene *scene = set_scene(test);
    scene->pool =
        keel_chunk_pool_create(&(keel_chunk_pool_desc){.allocator = test_heap_allocator(&test->heap)});
    run_together(scene, (job *[]){fill_own_world, fill_own_world, fill_own_world, fill_own_world});
    keel_chunk_pool_destroy(scene->pool);
}
