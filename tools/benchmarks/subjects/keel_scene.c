/* Putting a scene into a Keel world and reading it back. */
#include "keel_scene.h"

KEEL_TAG(Tag1);
KEEL_TAG(Tag2);
KEEL_TAG(Tag3);
KEEL_TAG(Tag4);
KEEL_TAG(Tag5);
KEEL_TAG(Tag6);
KEEL_TAG(Tag7);
KEEL_TAG(Tag8);
KEEL_TAG(Tag9);

static const keel_type *const tags[TAG_COUNT] = {
    KEEL_TYPE(Tag0), KEEL_TYPE(Tag1), KEEL_TYPE(Tag2), KEEL_TYPE(Tag3), KEEL_TYPE(Tag4),
    KEEL_TYPE(Tag5), KEEL_TYPE(Tag6), KEEL_TYPE(Tag7), KEEL_TYPE(Tag8), KEEL_TYPE(Tag9),
};

void fail_on_error(const keel_error *error, void *context)
{
    (void)context;
    bench_fail(error->message);
}

static keel_entity spawn_entity(keel_world *world, const bench_entity *entity)
{
    keel_value values[COMPONENT_COUNT + TAG_COUNT];
    size_t count = 0;
    for (size_t index = 0; index < COMPONENT_COUNT; index++) {
        const bench_component *component = &bench_components[index];
        if (entity->has & component->bit)
            values[count++] = (keel_value){component->type, (const char *)entity + component->offset, 0};
    }
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        if (entity->tags & (1U << tag))
            values[count++] = (keel_value){.type = tags[tag]};
    return keel_entity_spawn(world, values, count);
}

keel_entity *spawn_scene(keel_world *world, const bench_scene *scene)
{
    keel_entity *handles = bench_allocate(scene->count, sizeof *handles);
    for (size_t index = 0; index < scene->count; index++)
        handles[index] = spawn_entity(world, &scene->entities[index]);
    return handles;
}

void read_handle(const keel_world *world, keel_entity handle, bench_entity *entity)
{
    for (size_t index = 0; index < COMPONENT_COUNT; index++) {
        const bench_component *component = &bench_components[index];
        if (keel_entity_get(world, handle, component->type, (char *)entity + component->offset))
            entity->has |= component->bit;
    }
    for (size_t tag = 0; tag < TAG_COUNT; tag++)
        if (keel_entity_has(world, handle, tags[tag]))
            entity->tags |= 1U << tag;
}
