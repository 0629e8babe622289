/* Loops without the macros, and hearing of changes through listeners and watches. Prints:
 *   3 rows in 1 batch, 3 entities, first has 1
 *   gained 3, lost 0, changed 0
 *   tripled and fused, last has 81
 *   gained 0, lost 0, changed 3
 *   holding
 *   set Health of 0v1
 *   despawning 1v1
 *   mending 1v1, its owner doomed 1
 *   despawning 0v1
 *   gained 0, lost 2, changed 0
 *   refused 2
 */
#include <keel/world.h>
#include <stdio.h>

KEEL_COMPONENT(Health, (int32_t, points));
KEEL_QUERY(Living, (write, Health, health));

static keel_entity crew[3];

static void triple(void *context)
{
    const Living *batch = context;
    KEEL_ROWS(i, *batch)
        batch->health.points[i] *= 3;
}

static void look(keel_watch *watch)
{
    keel_changes changes;
    if (keel_watch_poll(watch, &changes))
        printf("gained %zu, lost %zu, changed %zu\n", changes.gained_count, changes.lost_count,
               changes.changed_count);
}

static void list_batches(keel_query *query)
{
    Living batch;
    keel_batch_list *list = keel_batch_list_create(query);
    if (keel_batch_list_open(list, KEEL_TYPE(Living)) && keel_batch_list_get(list, 0, &batch)) {
        size_t count = keel_batch_list_count(list);
        printf("%zu rows in %zu batch, %zu entities, first has %d\n",
               keel_batch_list_rows_before(list, count), count, keel_query_entities(query, NULL, 0),
               (int)batch.health.points[0]);
    }
    keel_batch_list_close(list);
    keel_batch_list_destroy(list);
}

static void visit_batches(keel_world *world, keel_query *query)
{
    Living first, second;
    keel_visit visits[] = {
        {.query = query, .batch = &first, .visit = triple, .context = &first},
        {keel_query_create(world, KEEL_TYPE(Living)), &second, triple, &second},
    };
    Health health;
    if (keel_query_each(query, &first, triple, &first) && keel_query_each_fused(visits, 2) &&
        keel_get(world, crew[2], Health, &health))
        printf("tripled and fused, last has %d\n", (int)health.points);
}

static void hear(const keel_notice *notice, void *context)
{
    (void)context;
    if (notice->kind == KEEL_NOTICE_SET)
        printf("set %s of " KEEL_ENTITY_FORMAT "\n", notice->component->name,
               KEEL_ENTITY_PARTS(notice->entity));
    else
        printf("despawning " KEEL_ENTITY_FORMAT "\n", KEEL_ENTITY_PARTS(notice->entity));
}

static void name_dependants(const keel_world *world, keel_entity entity, keel_dependants *list, void *context)
{
    (void)world, (void)context;
    if (entity == crew[0])
        keel_dependants_add(list, crew[1]);
}

static void mend(keel_world *world, keel_entity entity, void *context)
{
    (void)context;
    if (entity == crew[1])
        printf("mending " KEEL_ENTITY_FORMAT ", its owner doomed %d\n", KEEL_ENTITY_PARTS(entity),
               keel_entity_doomed(world, crew[0]));
}

static void listen_in(keel_world *world)
{
    keel_listener_desc desc = {.component = KEEL_TYPE(Health),
                               .on = KEEL_NOTICE_SET | KEEL_NOTICE_DESPAWNING,
                               .notice = hear,
                               .dependants = name_dependants,
                               .mend = mend};
    keel_listener *listener = keel_listener_create(world, &desc);
    keel_world_hold_notices(world);
    keel_set(world, crew[0], Health, 0);
    puts("holding");
    keel_world_release_notices(world);
    keel_despawn(world, crew[0]);
    keel_listener_destroy(listener);
}

static void count(const keel_error *error, void *context)
{
    (void)error;
    ++*(int *)context;
}

int main(void)
{
    int refusals = 0;
    keel_error_handler handler = {count, &refusals};
    keel_world *world = keel_world_create(&(keel_world_desc){.on_error = handler});
    Health healths[] = {{1}, {2}, {3}};
    keel_spawn_many(world, crew, 3, KEEL_ARRAY(Health, healths));
    keel_query *query = keel_query_create(world, KEEL_TYPE(Living));
    keel_query_set_error_handler(query, handler);
    keel_watch *watch = keel_watch_create(world, &(keel_watch_desc){.component = KEEL_TYPE(Health)});

    list_batches(query);
    look(watch);
    visit_batches(world, query);
    look(watch);
    listen_in(world);
    look(watch);

    keel_query_set_owner(query, "the editor");
    keel_watch_set_owner(watch, "the editor");
    keel_query_destroy(query);
    keel_watch_destroy(watch);
    printf("refused %d\n", refusals);
    keel_world_destroy(world);
    return 0;
}
