/* Object pools. Their part in threads, rollback and saves is tried with the assets', in state.c. */
#include "../modules/fixture.h"

#include <keel/modules/object_pool.h>

#include <pthread.h>

TestSuite(object_pool, .fini = tear_down);

KEEL_STRUCT(Shell, (int32_t, charge), (int32_t, fuse), aligned(256), defaults(5));

typedef struct Path {
    int *steps;
    int length;
} Path;
KEEL_OPAQUE(Path);

static bool create_path(void *object, void *context)
{
    if (context && *(const bool *)context)
        return false;
    ((Path *)object)->steps = new_number(0);
    return true;
}

static void reset_path(void *object, void *context)
{
    (void)context;
    ((Path *)object)->length = 1;
}

static void destroy_path(void *object, void *context)
{
    (void)context;
    free(((Path *)object)->steps);
    live_letters--;
}

static keel_object_pool *start_paths(size_t keep, bool *create_fails)
{
    build_on(1, NULL);
    keel_add_object_pool(builder, Path, keep, create_path, reset_path, destroy_path, create_fails);
    keel_add_object_pool(builder, Shell);
    start();
    return keel_object_pool_of(game, Path);
}

Test(object_pool, an_object_is_aligned_reused_and_as_if_fresh_even_if_written_while_kept)
{
    start_paths(0, NULL);
    keel_object_pool *shells = keel_object_pool_of(game, Shell);
    Shell *first = keel_take_object(shells, Shell);
    cr_assert((uintptr_t)first % 256 == 0 && first->charge == 5 && first->fuse == 0);
    first->charge = 1;
    cr_assert(keel_object_pool_put(shells, first));
    first->fuse = 2;
    Shell *second = keel_take_object(shells, Shell);
    cr_assert(second == first && second->charge == 5 && second->fuse == 0);
    cr_assert(keel_object_pool_put(shells, second) && keel_object_pool_put(shells, NULL));
}

Test(object_pool, every_object_is_reset_and_only_so_many_are_kept)
{
    keel_object_pool *paths = start_paths(2, NULL);
    Path *taken[5];
    for (int round = 0; round < 2; round++) {
        for (size_t index = 0; index < 5; index++) {
            taken[index] = keel_take_object(paths, Path);
            cr_assert_eq(taken[index]->length++, 1);
        }
        cr_assert_eq(live_letters, 5);
        size_t requests = heap.requests;
        for (size_t index = 0; index < 5; index++)
            cr_assert(keel_object_pool_put(paths, taken[index]));
        cr_assert(live_letters == 2 && heap.requests == requests);
    }
}

Test(object_pool, a_foreign_object_or_a_second_put_is_refused_without_being_read)
{
    keel_object_pool *paths = start_paths(1, NULL);
    Path local;
    cr_assert_not(keel_object_pool_put(paths, &local));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "pool of Path", "did not come from there");

    Path *kept = keel_take_object(paths, Path);
    Path *destroyed = keel_take_object(paths, Path);
    cr_assert_not(keel_object_pool_put(paths, &kept->length));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "did not come from there");
    cr_assert_not(keel_object_pool_put(keel_object_pool_of(game, Shell), kept));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "pool of Shell");

    cr_assert(keel_object_pool_put(paths, kept) && keel_object_pool_put(paths, destroyed));
    cr_assert_not(keel_object_pool_put(paths, kept));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "put back already");
    cr_assert_not(keel_object_pool_put(paths, destroyed));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "put back and destroyed");
    cr_assert_eq(live_letters, 1);
}

Test(object_pool, random_takes_and_puts_never_lose_or_share_an_object)
{
    enum {
        PLACES = 500
    };
    keel_object_pool *paths = start_paths(40, NULL);
    Path *taken[PLACES] = {0};
    keel_random random = keel_random_from_seed(1);
    for (int step = 0; step < 50000; step++) {
        int place = (int)keel_random_below(&random, PLACES);
        if (taken[place]) {
            cr_assert(*taken[place]->steps == place && keel_object_pool_put(paths, taken[place]));
            taken[place] = NULL;
        } else {
            taken[place] = keel_take_object(paths, Path);
            *taken[place]->steps = place;
        }
    }
    for (int place = 0; place < PLACES; place++)
        cr_assert(keel_object_pool_put(paths, taken[place]));
    cr_assert_eq(live_letters, 40);
}

Test(object_pool, a_wrong_type_a_missing_pool_and_a_failed_create_are_reported)
{
    bool fails = true;
    keel_object_pool *paths = start_paths(0, &fails);
    cr_assert_null(keel_take_object(paths, Shell));
    assert_error(&errors, KEEL_ERROR_TYPE, "a Shell from the pool of Path");
    cr_assert_null(keel_object_pool_of(game, Health));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "no pool of Health");
    cr_assert_null(keel_take_object(paths, Path));
    assert_error(&errors, KEEL_ERROR_CALLBACK, "Path", "`create` failed");
}

KEEL_SYSTEM(hoard, (object_pool, Path, paths))
{
    keel_take_object(paths, Path);
}

Test(object_pool, finish_names_each_faulty_pool)
{
    build_on(1, NULL);
    keel_add_object_pool(builder, Path, .create = create_path);
    keel_add_object_pool(builder, Letter);
    keel_add_object_pool(builder, Ping);
    keel_add_object_pool(builder, Shell);
    keel_add_object_pool(builder, Shell);
    keel_add_system(builder, KEEL_UPDATE, hoard);
    finish_fails();
    assert_error_among(&errors, KEEL_ERROR_ARGUMENT, "Path", "needs `reset`");
    assert_error_among(&errors, KEEL_ERROR_TYPE, "Letter", "owns memory");
    assert_error_among(&errors, KEEL_ERROR_TYPE, "Ping", "no size");
    assert_error_among(&errors, KEEL_ERROR_DUPLICATE, "Shell has two");
    assert_error_among(&errors, KEEL_ERROR_NOT_FOUND, "hoard", "no pool of Path");
    error_log_clear(&errors);
}

Test(object_pool, objects_still_out_are_reported_and_destroyed)
{
    build_on(1, NULL);
    keel_add_object_pool(builder, Path, 0, create_path, reset_path, destroy_path);
    keel_add_system(builder, KEEL_RENDER, hoard);
    start();
    cr_assert(keel_game_render(game) && keel_take_object(keel_object_pool_of(game, Path), Path));
    keel_game_destroy(game);
    game = NULL;
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "pool of Path still has 2 out", "taken by hoard");
}

typedef struct Guide {
    keel_object_pool *paths;
    Path *path;
} Guide;
KEEL_SERVICE(Guide);

KEEL_SERVICE_INIT(guide_init, Guide, guide, (object_pool, Path, paths))
{
    *guide = (Guide){paths, keel_take_object(paths, Path)};
    return guide->path;
}

static void dispose_guide(void *service)
{
    Guide *guide = service;
    note("%d", keel_object_pool_put(guide->paths, guide->path));
}

Test(object_pool, a_service_may_keep_an_object_for_life_and_no_hash_shows_it)
{
    build_on(1, NULL);
    start();
    uint64_t plain = keel_game_hash(game);
    build_on(1, NULL);
    keel_add_service(builder, Guide, .size = sizeof(Guide), .init = KEEL_FUNCTION(guide_init),
                     .dispose = dispose_guide);
    keel_add_object_pool(builder, Path, 0, create_path, reset_path, destroy_path);
    start();
    cr_assert_eq(keel_game_hash(game), plain);
    tear_down();
    assert_trace("1");
}

static void *churn(void *paths)
{
    for (int step = 0; step < 5000; step++) {
        Path *first = keel_take_object(paths, Path);
        Path *second = keel_take_object(paths, Path);
        bool fresh = first->length++ == 1 && second->length++ == 1;
        if (!keel_object_pool_put(paths, first) || !keel_object_pool_put(paths, second) || !fresh)
            return NULL;
    }
    return paths;
}

Test(object_pool, threads_share_a_pool)
{
    keel_object_pool *paths = start_paths(3, NULL);
    pthread_t threads[4];
    for (size_t index = 0; index < 4; index++)
        cr_assert_eq(pthread_create(&threads[index], NULL, churn, paths), 0);
    for (size_t index = 0; index < 4; index++) {
        void *result = NULL;
        pthread_join(threads[index], &result);
        cr_assert_eq(result, paths);
    }
}

Test(object_pool, each_failure_to_allocate_is_reported_and_loses_nothing)
{
    enum {
        COUNT = 20
    };
    size_t failures = 0;
    for (bool refused = true; refused; failures += refused) {
        keel_object_pool *paths = start_paths(0, NULL);
        Path *taken[COUNT];
        test_heap_fail_at(&heap, failures + 1);
        for (size_t index = 0; index < COUNT; index++)
            taken[index] = keel_take_object(paths, Path);
        refused = test_heap_recover(&heap);
        if (refused)
            assert_error(&errors, KEEL_ERROR_MEMORY, "taking a Path");
        cr_assert_eq(live_letters, COUNT - refused);
        for (size_t index = 0; index < COUNT; index++)
            cr_assert(keel_object_pool_put(paths, taken[index]));
        tear_down();
    }
    cr_assert_gt(failures, COUNT);
}
