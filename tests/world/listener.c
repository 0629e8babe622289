/* Notices, dependants, and what a callback may do. */
#include "fixture.h"

KEEL_COMPONENT(Children, (keel_entity, entities, array(3)));

/* Notices as text: a sign for the kind, the component, and the entity's index. */
typedef struct diary {
    char text[512];
} diary;

static void write_down(const keel_notice *notice, void *context)
{
    static const char signs[] = {[KEEL_NOTICE_ADDED] = '+',
                                 [KEEL_NOTICE_SET] = '=',
                                 [KEEL_NOTICE_REMOVING] = '-',
                                 [KEEL_NOTICE_DESPAWNING] = '!'};
    diary *diary = context;
    size_t used = strlen(diary->text);
    (void)snprintf(diary->text + used, sizeof diary->text - used, "%s%c%s%u", used ? " " : "",
                   signs[notice->kind], notice->component ? notice->component->name : "",
                   keel_index(notice->entity));
    cr_assert(keel_alive(notice->world, notice->entity));
    cr_assert(!notice->component || keel_entity_has(notice->world, notice->entity, notice->component));
}

static keel_listener *keep_diary(keel_world *world, diary *diary, const keel_type *component, uint32_t kinds)
{
    return keel_listener_create(
        world,
        &(keel_listener_desc){.component = component, .on = kinds, .notice = write_down, .context = diary});
}

static void assert_heard(diary *diary, const char *expected)
{
    cr_assert_str_eq(diary->text, expected, "heard \"%s\", not \"%s\"", diary->text, expected);
    diary->text[0] = '\0';
}

WORLD_TEST(listener, hears_each_change_once_while_the_component_is_there)
{
    static diary diary;
    keep_diary(world, &diary, NULL, 0);
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Shield), KEEL_DEFAULT(Health));
    assert_heard(&diary, "+Health0 +Shield0");
    keel_set(world, entity, Health, 1);
    keel_set_field(world, entity, Health, most, 1);
    keel_set(world, entity, Body, 1);
    keel_remove(world, entity, Body);
    assert_heard(&diary, "=Health0 =Health0 +Body0 -Body0");
    keel_clone(world, entity);
    keel_despawn(world, entity);
    assert_heard(&diary, "+Health1 +Shield1 !0 -Health0 -Shield0");
}

WORLD_TEST(listener, hears_nothing_of_writes_toggles_and_changes_that_change_nothing)
{
    static diary diary;
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Shield), KEEL_DEFAULT(Health));
    keep_diary(world, &diary, NULL, 0);
    keel_add(world, entity, Health);
    keel_remove(world, entity, Body);
    keel_enable(world, entity, Shield, false);
    keel_entity_write(world, entity, KEEL_TYPE(Shield), KEEL_WHOLE, &(Shield){1});
    KEEL_BATCHES(Healing, batch, keel_query_create(world, KEEL_TYPE(Healing)))
        batch.health.points[0] = 1;
    assert_heard(&diary, "");
}

WORLD_TEST(listener, hears_the_net_effect_of_edits)
{
    static diary diary;
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Shield), KEEL_DEFAULT(Health));
    keep_diary(world, &diary, NULL, 0);
    const keel_edit edits[] = {
        {KEEL_EDIT_ADD, 0, KEEL_TYPE(Frozen), NULL},    {KEEL_EDIT_REMOVE, 0, KEEL_TYPE(Frozen), NULL},
        {KEEL_EDIT_REMOVE, 0, KEEL_TYPE(Health), NULL}, {KEEL_EDIT_ADD, 0, KEEL_TYPE(Health), NULL},
        {KEEL_EDIT_SET, 0, KEEL_TYPE(Body), NULL},      {KEEL_EDIT_SET, 0, KEEL_TYPE(Body), NULL},
        {KEEL_EDIT_SET, 0, KEEL_TYPE(Shield), NULL},    {KEEL_EDIT_REMOVE, 0, KEEL_TYPE(Shield), NULL},
    };
    cr_assert(keel_entity_apply(world, entity, edits, LENGTH(edits)));
    assert_heard(&diary, "-Shield0 =Health0 +Body0");
}

WORLD_TEST(listener, filters_by_component_and_kind_until_it_is_destroyed)
{
    static diary diary;
    keel_listener *first =
        keep_diary(world, &diary, KEEL_TYPE(Health), KEEL_NOTICE_DESPAWNING | KEEL_NOTICE_SET);
    keep_diary(world, &diary, KEEL_TYPE(Frozen), 0);
    keel_entity both = keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Frozen));
    keel_set(world, both, Health, 1);
    keel_despawn(world, keel_spawn(world, KEEL_DEFAULT(Body)));
    assert_heard(&diary, "+Frozen0 =Health0");

    static struct diary later;
    keel_listener_destroy(first);
    keep_diary(world, &later, KEEL_TYPE(Health), KEEL_NOTICE_SET);
    keel_set(world, both, Health, 2);
    keel_despawn(world, both);
    assert_heard(&diary, "!0 -Frozen0");
    assert_heard(&later, "=Health0");
}

static void take_turn(const keel_notice *notice, void *context)
{
    static int expected;
    cr_assert_eq(*(const int *)context, expected++);
    cr_assert(points_of(notice->world, notice->entity) == 5 &&
              keel_has(notice->world, notice->entity, Frozen));
    *(int *)context = -1;
}

WORLD_TEST(listener, older_ones_hear_first_and_all_see_the_whole_change)
{
    int turns[] = {0, 1, 2};
    for (size_t index = 0; index < LENGTH(turns); index++)
        keel_listener_create(world, &(keel_listener_desc){.component = KEEL_TYPE(Body),
                                                          .on = KEEL_NOTICE_ADDED,
                                                          .notice = take_turn,
                                                          .context = &turns[index]});
    keel_spawn(world, KEEL_DEFAULT(Body), KEEL_VALUE(Health, 5), KEEL_DEFAULT(Frozen));
    cr_assert_eq(turns[2], -1);
}

typedef struct meddler {
    fixture *test;
    keel_listener *listener;
    keel_query *healing;
    keel_query *healths;
    size_t calls;
} meddler;

static void meddle(const keel_notice *notice, void *context)
{
    meddler *meddler = context;
    fixture *test = meddler->test;
    keel_world *world = test->world;
    keel_entity entity = notice->entity;
    meddler->calls++;

    cr_assert(keel_world_locked(world));
    assert_refused(keel_despawn(world, entity), LOCKED, "despawn entity 0v1", "inside a notice");
    assert_refused(keel_set(world, entity, Health, 1), LOCKED, "set Health", "inside a notice");
    assert_refused(keel_set_field(world, entity, Health, most, 1), LOCKED, "Health");
    assert_refused(keel_entity_write(world, entity, KEEL_TYPE(Health), 0, &(int32_t){1}), LOCKED,
                   "write Health");
    assert_refused(keel_set_many(world, &entity, 1, KEEL_DEFAULT(Health)), LOCKED, "set Health");
    assert_refused(keel_add(world, entity, Body), LOCKED, "add Body");
    assert_refused(keel_enable(world, entity, Shield, false), LOCKED, "switch Shield");
    assert_refused(keel_entity_set_name(world, entity, "late"), LOCKED, "name");
    assert_refused(keel_world_register(world, KEEL_TYPE(Body)), LOCKED, "start using the component Body");
    assert_refused(keel_world_rebind(world, KEEL_TYPE(Health)), LOCKED, "rebind Health");
    assert_refused(keel_query_create(world, KEEL_TYPE(Healths)), LOCKED, "create a query");
    assert_refused(keep_diary(world, NULL, NULL, 0), LOCKED, "create a listener");
    assert_refused(keel_listener_destroy(meddler->listener), LOCKED, "destroy a listener");
    keel_iterator loop;
    assert_refused(keel_iterator_open(&loop, meddler->healing, NULL), LOCKED, "Healing", "it writes");
    cr_assert_not(keel_world_destroy(world));
    assert_error(&test->errors, KEEL_ERROR_LOCKED, "destroy the world");

    size_t rows = 0;
    KEEL_BATCHES(Healths, batch, meddler->healths)
        rows += batch.count;
    cr_assert(rows == 1 && !keel_has(world, entity, Body));
}

WORLD_TEST(listener, may_read_but_not_change_the_world)
{
    meddler meddler = {test, NULL, keel_query_create(world, KEEL_TYPE(Healing)),
                       keel_query_create(world, KEEL_TYPE(Healths)), 0};
    meddler.listener =
        keel_listener_create(world, &(keel_listener_desc){.notice = meddle, .context = &meddler});
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    cr_assert(keel_set(world, entity, Health, 2) && keel_despawn(world, entity));
    cr_assert_eq(meddler.calls, 4);
    cr_assert_null(keel_world_find_component(world, "Body"));
}

static void destroy_query(const keel_notice *notice, void *context)
{
    (void)notice;
    keel_query_destroy(*(keel_query **)context);
    *(keel_query **)context = NULL;
}

WORLD_TEST(listener, may_destroy_the_query_whose_entities_are_going)
{
    static keel_query *healths;
    spawn_numbered(world, 3, NULL);
    keel_listener_create(world, &(keel_listener_desc){.notice = destroy_query, .context = (void *)&healths});
    healths = keel_query_create(world, KEEL_TYPE(Healths));
    cr_assert(keel_despawn_all(healths) && keel_world_count(world) == 0);
}

WORLD_TEST(listener, needs_a_callback)
{
    assert_refused(keel_listener_create(world, NULL), ARGUMENT, "no notice or dependants");
    assert_refused(keel_listener_create(world, &(keel_listener_desc){0}), ARGUMENT,
                   "no notice or dependants");
    assert_refused(keep_diary(world, NULL, KEEL_TYPE(float), 0), TYPE, "float cannot be a component");
}

static void name_children(const keel_world *world, keel_entity entity, keel_dependants *list, void *context)
{
    (void)context;
    Children children;
    cr_assert(keel_get(world, entity, Children, &children) && keel_world_locked(world));
    for (size_t index = 0; index < LENGTH(children.entities); index++)
        keel_dependants_add(list, children.entities[index]);
}

static void children_go_first(keel_world *world)
{
    keel_listener_create(
        world, &(keel_listener_desc){.component = KEEL_TYPE(Children), .dependants = name_children});
}

WORLD_TEST(listener, dependants_go_first_in_order_past_repeats_cycles_and_the_dead)
{
    static diary diary;
    keel_entity family[7];
    spawn_numbered(world, LENGTH(family), family);
    keel_despawn(world, family[5]);
    keel_set(world, family[0], Children, {family[2], family[5], family[1]});
    keel_set(world, family[2], Children, {family[4], family[0], family[3]});
    keel_set(world, family[1], Children, {family[3], family[1]});
    children_go_first(world);
    keep_diary(world, &diary, NULL, KEEL_NOTICE_DESPAWNING);

    cr_assert(keel_despawn_many(world, family, 2));
    assert_heard(&diary, "!4 !3 !2 !1 !0");
    cr_assert(keel_alive(world, family[6]));
}

static void read_the_target(const keel_notice *notice, void *context)
{
    Target target;
    cr_assert(keel_get(notice->world, notice->entity, Target, &target));
    *(int32_t *)context += number_of(notice->world, target.entity);
}

WORLD_TEST(listener, a_departing_child_can_read_its_parent)
{
    keel_entity parent = keel_spawn(world, KEEL_VALUE(Owned, own(7)));
    keel_entity child = keel_spawn(world, KEEL_VALUE(Target, parent));
    keel_set(world, parent, Children, {child});
    int32_t sum = 0;
    children_go_first(world);
    keel_listener_create(world, &(keel_listener_desc){.component = KEEL_TYPE(Target),
                                                      .on = KEEL_NOTICE_REMOVING,
                                                      .notice = read_the_target,
                                                      .context = &sum});
    cr_assert(keel_despawn(world, parent));
    cr_assert(sum == 7 && !keel_alive(world, child));
}

WORLD_TEST(listener, a_chain_a_million_deep_despawns_from_its_root)
{
    enum {
        DEPTH = 1000000
    };
    keel_entity root = KEEL_NULL_ENTITY;
    for (size_t level = 0; level < DEPTH; level++)
        root = keel_spawn(world, KEEL_VALUE(Children, {root}));
    cr_assert_eq(keel_world_count(world), DEPTH);
    children_go_first(world);
    cr_assert(keel_despawn(world, root));
    cr_assert_eq(keel_world_count(world), 0);
}

WORLD_TEST(listener, hears_of_every_entity_of_a_dying_world_while_all_are_readable)
{
    keel_world *dying = fixture_world(test, (keel_world_desc){0});
    keel_entity first = keel_spawn(dying, KEEL_VALUE(Owned, own(1)));
    keel_entity second =
        keel_spawn(dying, KEEL_VALUE(Owned, own(10)), KEEL_VALUE(Target, first), KEEL_DEFAULT(keel_hidden));
    keel_set(dying, first, Target, second);
    int32_t sum = 0;
    keel_listener_create(
        dying,
        &(keel_listener_desc){.component = KEEL_TYPE(Target), .notice = read_the_target, .context = &sum});
    cr_assert(keel_world_destroy(dying));
    cr_assert_eq(sum, 2 * 11, "each is read when the other is despawning, and when it loses its Target");
}
