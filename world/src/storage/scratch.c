#include "storage/scratch.h"

#include "world.h"

void kw_scratch_release(keel_world *world)
{
    const keel_allocator *allocator = &world->allocator;
    scratch *scratch = &world->scratch;
    array_release(allocator, &scratch->matched);
    array_release(allocator, &scratch->entities);
    array_release(allocator, &scratch->stack);
    kw_map_release(allocator, &scratch->seen);
    array_release(allocator, &scratch->edits);
    array_release(allocator, &scratch->changes);
    array_release(allocator, &scratch->components);
    array_release(allocator, &scratch->tables);
    array_release(allocator, &scratch->moves);
    array_release(allocator, &scratch->values);
    keel_allocator_release(allocator, scratch->staging, scratch->staging_size, KEEL_MAX_ALIGNMENT);
    *scratch = (struct scratch){0};
}

bool kw_staging_reserve(keel_world *world, size_t size)
{
    scratch *scratch = &world->scratch;
    if (size <= scratch->staging_size)
        return true;
    size = larger(size, 2 * scratch->staging_size);
    unsigned char *staging = keel_allocator_allocate(&world->allocator, size, KEEL_MAX_ALIGNMENT);
    if (!staging)
        return OUT_OF_MEMORY(world, "copying values");
    keel_allocator_release(&world->allocator, scratch->staging, scratch->staging_size, KEEL_MAX_ALIGNMENT);
    scratch->staging = staging;
    scratch->staging_size = size;
    return true;
}
