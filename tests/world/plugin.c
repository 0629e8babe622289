/* A shared library that uses a world, and is unloaded while the world lives on. */
#include "plugin.h"

static bool count_copy(void *to, const void *from, void *context)
{
    (void)from;
    (void)context;
    ++**(int **)to;
    return true;
}

static void count_destroy(void *value, void *context)
{
    (void)context;
    --**(int **)value;
}

static const keel_hooks counting_hooks = {.copy = count_copy, .destroy = count_destroy};

KEEL_COMPONENT(Counted, (int, count, pointer), hooks(&counting_hooks));

static keel_query *populate(keel_world *world)
{
    keel_world_register(world, KEEL_TYPE(Berry));
    keel_query *fruit = keel_query_create(world, KEEL_TYPE(Fruit));
    plant(world);
    return fruit;
}

KEEL_API const plugin world_plugin;
const plugin world_plugin = {populate, KEEL_TYPE(Counted)};
