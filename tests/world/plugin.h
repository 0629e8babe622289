/* What a test and the library that it loads have in common: two components and one entry point. */
#ifndef TESTS_WORLD_PLUGIN_H
#define TESTS_WORLD_PLUGIN_H

#include <keel/world.h>

KEEL_ENUM(Ripeness, GREEN, RIPE);
KEEL_COMPONENT(Apple, (Ripeness, ripeness), defaults(RIPE));
KEEL_COMPONENT(Berry, (int32_t, count));
KEEL_QUERY(Fruit, (any_of, Apple, Berry));

typedef struct plugin {
    /* Meets Berry before Apple, plants, and returns a query of the fruit. */
    keel_query *(*populate)(keel_world *world);
    /* Its hooks count, in the int that a value points to, how many values there are. */
    const keel_type *counted;
} plugin;

static inline void plant(keel_world *world)
{
    keel_spawn(world, KEEL_VALUE(Berry, 3));
    keel_spawn(world, KEEL_DEFAULT(Apple));
    keel_entity_set_name(world, keel_spawn(world, KEEL_DEFAULT(Berry), KEEL_DEFAULT(Apple)), "both");
}

#endif
