/* Alignment, how much memory a world holds, and pools. */
#include "fixture.h"

static bool is_aligned(const void *pointer, size_t alignment)
{
    return (uintptr_t)pointer % alignment == 0;
}

static bool copy_aligned(void *to, const void *from, void *context)
{
    (void)context;
    cr_assert(is_aligned(to, 256) && is_aligned(from, 256));
    owned_ledger()->live++;
    return true;
}

static void destroy_aligned(void *value, void *context)
{
    (void)context;
    cr_assert(is_aligned(value, 256));
    owned_ledger()->live--;
}

static const keel_hooks aligned_hooks = {.copy = copy_aligned, .destroy = destroy_aligned};

KEEL_STRUCT(Lane, (float, value), aligned(256));
KEEL_COMPONENT(Lanes, (int8_t, before), (Lane, lane), hooks(&aligned_hooks));
KEEL_COMPONENT(Page, (int32_t, number), aligned(KEEL_MAX_ALIGNMENT), struct_layout);
KEEL_QUERY(Aligned, (read, Lanes, lanes), (read, Page, page));

WORLD_TEST(memory, columns_defaults_and_hooks_get_the_types_alignment)
{
    keel_query *aligned = keel_query_create(world, KEEL_TYPE(Aligned));
    cr_assert(is_aligned(keel_world_find_component(world, "Page")->default_value, KEEL_MAX_ALIGNMENT));
    for (size_t turn = 1; turn <= 8; turn++) {
        keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Owned), KEEL_DEFAULT(Lanes), KEEL_DEFAULT(Page));
        cr_assert(keel_clone(world, entity) && keel_entity_set(world, entity, KEEL_TYPE(Lanes), NULL));
        cr_assert(keel_spawn_many(world, NULL, 10 * turn, KEEL_DEFAULT(Owned), KEEL_DEFAULT(Lanes),
                                  KEEL_DEFAULT(Page)));
        cr_assert(keel_remove(world, entity, Owned) && keel_world_trim(world));
        KEEL_BATCHES(Aligned, batch, aligned)
            cr_assert(is_aligned(batch.lanes.lane, 256) && is_aligned(batch.page, KEEL_MAX_ALIGNMENT));
    }
}

Test(memory, the_default_allocator_aligns)
{
    for (size_t alignment = 1; alignment <= KEEL_MAX_ALIGNMENT; alignment *= 2) {
        void *block = keel_allocator_allocate(NULL, 3, alignment);
        cr_assert(block && is_aligned(block, alignment));
        keel_allocator_release(NULL, block, 3, alignment);
    }
}

WORLD_TEST(memory, an_allocator_is_never_asked_for_nothing)
{
    const keel_allocator *allocator = keel_world_allocator(world);
    keel_allocator_release(allocator, keel_allocator_allocate(allocator, 0, 8), 0, 8);
    keel_allocator_release(allocator, NULL, 8, 8);
    cr_assert_eq(test->heap.misuses, 0);
}

typedef struct arena {
    _Alignas(KEEL_MAX_ALIGNMENT) unsigned char bytes[64 * 1024];
    size_t used;
} arena;

static void *take_from_arena(size_t size, size_t alignment, void *context)
{
    arena *arena = context;
    size_t start = (arena->used + alignment - 1) / alignment * alignment;
    arena->used = start + size;
    return arena->used <= sizeof arena->bytes ? arena->bytes + start : NULL;
}

Test(memory, an_arena_needs_no_release)
{
    static arena arena;
    keel_world *world = keel_world_create(&(keel_world_desc){.allocator = {take_from_arena, NULL, &arena}});
    cr_assert_eq((void *)world, (void *)arena.bytes);
    for (int32_t points = 0; points < 20; points++)
        cr_assert_eq(points_of(world, keel_spawn(world, KEEL_VALUE(Health, points))), points);
    keel_world_destroy(world);
}

/* Aligns as a common malloc does, and never better. */
static void *allocate_askew(size_t size, size_t alignment, void *heap)
{
    (void)alignment;
    return test_heap_allocate(size, 16, heap);
}

static void release_askew(void *block, size_t size, size_t alignment, void *heap)
{
    (void)alignment;
    test_heap_release(block, size, 16, heap);
}

WORLD_TEST(memory, an_allocator_that_ignores_alignment_is_named)
{
    keel_world *askew =
        keel_world_create(&(keel_world_desc){.allocator = {allocate_askew, release_askew, &test->heap},
                                             .on_error = error_log_handler(&test->errors)});
    cr_assert_not(keel_spawn(askew, KEEL_DEFAULT(Position)));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "allocator", "not aligned to 64");
    cr_assert_not(keel_spawn_many(askew, NULL, SEVERAL_CHUNKS, KEEL_DEFAULT(Position)));
    assert_error(&test->errors, KEEL_ERROR_ARGUMENT, "allocator", "not aligned to 64");
    cr_assert_eq(keel_world_count(askew), 0);
    keel_world_destroy(askew);
}

WORLD_TEST(memory, a_small_table_is_small)
{
    keel_spawn(world, KEEL_DEFAULT(Position), KEEL_DEFAULT(Velocity), KEEL_DEFAULT(Frozen));
    keel_table_info table;
    cr_assert(keel_world_table_at(world, 0, &table) && table.component_count == 3 && table.entity_count == 1);
    cr_assert_str_eq(table.components[0]->name, "Frozen");
    cr_assert(table.bytes > 0 && table.bytes <= 256);
}

WORLD_TEST(memory, a_table_lists_its_entities_from_any_row)
{
    keel_entity last = KEEL_NULL_ENTITY;
    for (int i = 0; i < SEVERAL_CHUNKS; i++)
        last = keel_spawn(world, KEEL_DEFAULT(Position));
    keel_entity listed[3];
    cr_assert_eq(keel_world_table_entities(world, 0, 0, listed, 3), 3);
    cr_assert_eq(keel_world_table_entities(world, 0, SEVERAL_CHUNKS - 2, listed, 3), 2);
    cr_assert_eq(listed[1], last);
    cr_assert_eq(keel_world_table_entities(world, 0, SIZE_MAX, listed, 3), 0);
    cr_assert_eq(keel_world_table_entities(world, 1, 0, listed, 3), 0);
}

static void name_target(const keel_world *world, keel_entity entity, keel_dependants *list, void *context)
{
    (void)context;
    Target target;
    if (keel_get(world, entity, Target, &target))
        keel_dependants_add(list, target.entity);
}

static void churn(keel_world *world, keel_query *healths, keel_batch_list *list)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    const keel_edit edit = {KEEL_EDIT_ADD, 0, KEEL_TYPE(Owned), NULL};
    cr_assert(keel_spawn_many(world, entities, SEVERAL_CHUNKS, KEEL_DEFAULT(Health)));
    cr_assert(keel_add_many(world, entities, SEVERAL_CHUNKS / 2, Shield));
    cr_assert(keel_entity_apply(world, entities[0], &edit, 1) &&
              keel_set(world, entities[1], Target, entities[2]));
    cr_assert(keel_clone(world, entities[0]) && keel_spawn(world, KEEL_DEFAULT(Health)));
    cr_assert(keel_entity_unreserve(world, keel_entity_reserve(world)));
    cr_assert(keel_batch_list_open(list, NULL) && keel_world_hash(world));
    keel_batch_list_close(list);
    cr_assert(keel_remove_all(healths, Shield) && keel_despawn_all(healths));
}

WORLD_TEST(memory, a_steady_workload_allocates_nothing)
{
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    keel_batch_list *list = keel_batch_list_create(healths);
    keel_listener_create(world, &(keel_listener_desc){.dependants = name_target});
    churn(world, healths, list);
    churn(world, healths, list);

    size_t requests = test->heap.requests;
    for (int turn = 0; turn < 30; turn++)
        churn(world, healths, list);
    cr_assert_eq(test->heap.requests, requests);
    keel_batch_list_destroy(list);
}

WORLD_TEST(memory, ten_thousand_emptied_tables_come_back_with_a_trim)
{
    enum {
        TABLES = 10000,
        TAGS = 14,
        /* The index keeps eight bytes for each slot ever used. */
        KEPT_PER_ENTITY = 9,
    };
    keel_value tags[TAGS];
    for (size_t tag = 0; tag < TAGS; tag++) {
        const char name[] = {(char)('a' + tag), '\0'};
        tags[tag] =
            (keel_value){.type = keel_world_register(world, &(keel_type){.name = name, .alignment = 1})};
    }
    keel_query *healths = keel_query_create(world, KEEL_TYPE(Healths));
    size_t before = test->heap.bytes;

    for (size_t set = 0; set < TABLES; set++) {
        keel_value values[TAGS + 1] = {KEEL_DEFAULT(Health)};
        size_t count = 1;
        for (size_t tag = 0; tag < TAGS; tag++)
            if (set >> tag & 1)
                values[count++] = tags[tag];
        cr_assert(keel_entity_set_name(world, keel_entity_spawn(world, values, count), "tenant"));
    }
    keel_table_info table;
    cr_assert(keel_despawn_all(healths) && keel_world_table_at(world, TABLES - 1, &table));
    cr_assert(keel_world_trim(world) && !keel_world_table_at(world, 0, &table));
    cr_assert_leq(test->heap.bytes, before + ((size_t)TABLES * KEPT_PER_ENTITY));
}

WORLD_TEST(memory, a_trim_shrinks_a_table_to_its_rows)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    spawn_numbered(world, SEVERAL_CHUNKS, entities);
    keel_despawn_many(world, entities, SEVERAL_CHUNKS - 1);
    keel_table_info table;
    cr_assert(keel_world_trim(world) && keel_world_table_at(world, 0, &table));
    cr_assert_leq(table.bytes, 256);
    cr_assert_eq(points_of(world, entities[SEVERAL_CHUNKS - 1]), SEVERAL_CHUNKS - 1);
}

WORLD_TEST(memory, a_pool_passes_chunks_between_worlds_and_lasts_as_long_as_they_do)
{
    static test_heap chunks;
    keel_chunk_pool *pool =
        keel_chunk_pool_create(&(keel_chunk_pool_desc){.allocator = test_heap_allocator(&chunks)});
    keel_world *first = fixture_world(test, (keel_world_desc){.chunk_pool = pool});
    keel_world *second = fixture_world(test, (keel_world_desc){.chunk_pool = pool});
    keel_chunk_pool_destroy(pool);

    keel_spawn_many(first, NULL, SEVERAL_CHUNKS, KEEL_DEFAULT(Position));
    size_t requests = chunks.requests;
    cr_assert_gt(requests, 2);
    keel_world_destroy(first);
    keel_spawn_many(second, NULL, SEVERAL_CHUNKS, KEEL_DEFAULT(Health));
    cr_assert_eq(chunks.requests, requests);

    keel_despawn_all(keel_query_create(second, KEEL_TYPE(Healths)));
    keel_world_trim(second);
    cr_assert_eq(chunks.blocks, 1, "only the pool itself is left");
    keel_world_destroy(second);
    assert_heap_empty(&chunks);
}
