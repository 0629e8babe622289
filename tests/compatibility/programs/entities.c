/* Names, edits, reserved handles, copies between worlds, and a world's own bookkeeping. Prints:
 *   0v1 "ship" Position{x: 1, y: 5}
 *   found 1, alone 1, ship has 1 component, Position
 *   reserved 1, then alive 1; released 1
 *   0v1 "ship" Position{x: 9, y: 5} Rank{value: 3}
 *   the copy has x 9, and Rank 0
 *   refused: locked 1, owned 1
 *   2 entities, 2 in tables, 0 when cleared
 *   all memory is back 1
 */
#include <keel/world.h>
#include <stdio.h>

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Rank, (int32_t, value), managed);

static size_t bytes_held, bytes_ever;

static void *allocate(size_t size, size_t alignment, void *context)
{
    (void)context;
    bytes_held += size;
    bytes_ever += size;
    return keel_allocator_allocate(NULL, size, alignment);
}

static void release(void *block, size_t size, size_t alignment, void *context)
{
    (void)context;
    bytes_held -= size;
    keel_allocator_release(NULL, block, size, alignment);
}

static int refusals;

static void count_refusal(const keel_error *error, void *context)
{
    (void)error, (void)context;
    refusals++;
}

static keel_entity edit_and_name(keel_world *world)
{
    keel_edit edits[] = {
        {.kind = KEEL_EDIT_SET, .component = KEEL_TYPE(Position), .value = &(Position){1, 2}},
        {KEEL_EDIT_SET_FIELD, KEEL_FIELD(Position, y), KEEL_TYPE(Position), &(float){5}},
    };
    keel_entity ship = keel_spawn(world);
    if (keel_edit_check(&edits[1], keel_world_error_handler(world)))
        keel_entity_apply(world, ship, edits, 2);
    keel_entity_set_name(world, ship, "ship");
    keel_entity_print(world, ship, stdout);

    size_t count;
    const keel_type *const *components = keel_entity_components(world, ship, &count);
    printf("found %d, alone %d, %s has %zu component, %s\n", keel_entity_find(world, "ship") == ship,
           keel_entity_next_named(world, "ship", ship) == KEEL_NULL_ENTITY, keel_entity_name(world, ship),
           count, components[0]->name);

    keel_entity later = keel_entity_reserve(world), never = keel_entity_reserve(world);
    printf("reserved %d, ", keel_entity_reserved(world, later));
    keel_entity_spawn_reserved(world, later, edits, 1);
    printf("then alive %d; released %d\n", keel_alive(world, later), keel_entity_unreserve(world, never));
    return ship;
}

static void write_and_copy(keel_world *world, keel_entity ship, keel_chunk_pool *pool)
{
    char text[80];
    keel_world_prefetch(world, ship, ship);
    keel_entity_write(world, ship, KEEL_TYPE(Position), KEEL_FIELD(Position, x), &(float){9});
    keel_entity_manage(world, ship, &(keel_edit){KEEL_EDIT_SET, 0, KEEL_TYPE(Rank), &(Rank){3}}, 1);
    keel_entity_format(world, ship, text, sizeof text);
    puts(text);

    keel_world *other = keel_world_create(&(keel_world_desc){.chunk_pool = pool, .last_generation = 1000});
    keel_entity copy;
    Position at;
    if (keel_entities_copy(other, world, &ship, 1, &copy) && keel_get(other, copy, Position, &at))
        printf("the copy has x %g, and Rank %d\n", at.x, keel_has(other, copy, Rank));
    keel_world_destroy(other);
}

static void be_refused(keel_world *world)
{
    keel_world_lock(world);
    printf("refused: locked %d, ", keel_world_locked(world) && !keel_spawn(world) && refusals == 1);
    keel_world_unlock(world);

    keel_world_set_owner(world, "the editor");
    keel_world_destroy(world);
    keel_world_set_owner(world, NULL);
    printf("owned %d\n", refusals == 2);
}

int main(void)
{
    keel_allocator allocator = {.allocate = allocate, .release = release, .context = NULL};
    keel_chunk_pool *pool = keel_chunk_pool_create(&(keel_chunk_pool_desc){.allocator = allocator});
    keel_world *world = keel_world_create(
        &(keel_world_desc){.allocator = allocator, .on_error = {count_refusal, NULL}, .chunk_pool = pool});
    if (!world || keel_world_heap(world)->on_error.report != count_refusal)
        return 1;
    write_and_copy(world, edit_and_name(world), pool);
    be_refused(world);

    size_t in_tables = 0;
    keel_table_info table;
    for (size_t i = 0; keel_world_table_at(world, i, &table); i++)
        in_tables += table.entity_count;
    printf("%zu entities, %zu in tables, ", keel_world_entities(world, NULL, 0), in_tables);
    if (keel_world_clear(world) && keel_world_trim(world))
        printf("%zu when cleared\n", keel_world_count(world));

    keel_world_destroy(world);
    keel_chunk_pool_destroy(pool);
    printf("all memory is back %d\n", bytes_ever > 0 && bytes_held == 0);
    return 0;
}
