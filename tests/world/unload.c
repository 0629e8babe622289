/* Components that come from a shared library, which is then unloaded. */
#include "fixture.h"
#include "plugin.h"

#include <dlfcn.h>

static const plugin *load(void **library)
{
    *library = dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_LOCAL);
    cr_assert(*library, "cannot load %s", PLUGIN_PATH);
    return dlsym(*library, "world_plugin");
}

static void unload(void *library)
{
    cr_assert_eq(dlclose(library), 0);
#ifdef __GLIBC__
    /* Other C libraries are free to keep it mapped. */
    cr_assert_null(dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_NOLOAD));
#endif
}

WORLD_TEST(unload, a_world_filled_by_a_library_equals_one_filled_here_and_outlives_it)
{
    keel_world *local = fixture_world(test, (keel_world_desc){0});
    keel_world_register(local, KEEL_TYPE(Apple));
    plant(local);
    keel_entity order[3];
    cr_assert_eq(keel_world_entities(local, order, LENGTH(order)), 3);

    void *library = NULL;
    keel_query *fruit = load(&library)->populate(world);
    unload(library);

    assert_yields(fruit, order[0], order[1], order[2]);
    cr_assert_eq(keel_world_hash(world), keel_world_hash(local));
    cr_assert_str_eq(described(world, order[1]), "\"both\" Apple{ripeness: RIPE} Berry{count: 0}");
    cr_assert_str_eq(described(world, keel_spawn(world, KEEL_DEFAULT(Apple))), "Apple{ripeness: RIPE}");
    size_t rows = 0;
    KEEL_BATCHES(Fruit, batch, fruit)
        rows += batch.count;
    cr_assert_eq(rows, 4);
    keel_iterator loop;
    assert_refused(keel_iterator_open(&loop, fruit, KEEL_TYPE(Healths)), TYPE, "query Fruit");
    keel_world_destroy(local);
}

static bool count_copy_by_tens(void *to, const void *from, void *context)
{
    (void)from;
    (void)context;
    **(int **)to += 10;
    return true;
}

static void count_destroy_by_tens(void *value, void *context)
{
    (void)context;
    **(int **)value -= 10;
}

static const keel_hooks local_hooks = {.copy = count_copy_by_tens, .destroy = count_destroy_by_tens};

KEEL_COMPONENT(Counted, (int, count, pointer), hooks(&local_hooks));

WORLD_TEST(unload, hooks_are_rebound_afterwards)
{
    int count = 1;
    int *value = &count;
    void *library = NULL;
    keel_entity entity = keel_spawn(world, (keel_value){load(&library)->counted, (const void *)&value, 0});
    cr_assert(keel_despawn(world, keel_clone(world, entity)) && count == 1);
    unload(library);

    cr_assert(keel_world_rebind(world, KEEL_TYPE(Counted)));
    keel_entity clone = keel_clone(world, entity);
    cr_assert_eq(count, 11);
    cr_assert(keel_despawn(world, clone) && keel_despawn(world, entity) && count == -9);
}
