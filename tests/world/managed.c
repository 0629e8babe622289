/* What a module needs to keep components of its own: `managed`, mending, held notices and hidden names. */
#include "fixture.h"

KEEL_COMPONENT(Link, (keel_entity, to), (keel_string, label), managed, toggleable);
KEEL_TAG(Linked, managed);
KEEL_QUERY(Links, (read, Link, link));
KEEL_QUERY(Linking, (optional_write, Link, link));

#define KEPT "kept by a module"

static bool manage(keel_world *world, keel_entity entity, keel_edit_kind kind, keel_value value)
{
    return keel_entity_manage(world, entity, &(keel_edit){kind, 0, value.type, value.data}, 1);
}

static keel_entity spawn_link(keel_world *world, keel_entity to)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Health, 1, 2));
    cr_assert(manage(world, entity, KEEL_EDIT_SET, KEEL_VALUE(Link, to, KEEL_STRING("rope"))));
    return entity;
}

WORLD_TEST(managed, no_other_call_can_change_it)
{
    keel_entity entity = spawn_link(world, 0);
    keel_query *links = keel_query_create(world, KEEL_TYPE(Links));
    Link link;
    cr_assert(keel_get(world, entity, Link, &link));
    const keel_edit edit = {KEEL_EDIT_REMOVE, 0, KEEL_TYPE(Link), NULL};
    keel_entity reserved = keel_entity_reserve(world);

    assert_refused(keel_spawn(world, KEEL_DEFAULT(Health), KEEL_DEFAULT(Link)), ACCESS, "Link", KEPT);
    assert_refused(keel_set_from(world, entity, Link, &link), ACCESS, "set Link", KEPT);
    assert_refused(keel_set_field(world, entity, Link, to, entity), ACCESS, "Link", KEPT);
    assert_refused(keel_entity_write(world, entity, KEEL_TYPE(Link), KEEL_WHOLE, &link), ACCESS, KEPT);
    assert_refused(keel_add(world, entity, Linked), ACCESS, "add Linked", KEPT);
    assert_refused(keel_remove(world, entity, Link), ACCESS, "remove Link", KEPT);
    assert_refused(keel_enable(world, entity, Link, false), ACCESS, "switch Link", KEPT);
    assert_refused(keel_entity_apply(world, entity, &edit, 1), ACCESS, KEPT);
    assert_refused(keel_entity_spawn_reserved(world, reserved, &edit, 1), ACCESS, KEPT);
    assert_refused(keel_spawn_many(world, NULL, 2, KEEL_DEFAULT(Link)), ACCESS, KEPT);
    assert_refused(keel_set_many(world, &entity, 1, KEEL_DEFAULT(Link)), ACCESS, KEPT);
    assert_refused(keel_add_all(links, Linked), ACCESS, KEPT);
    assert_refused(keel_remove_all(links, Link), ACCESS, KEPT);
    assert_refused(keel_query_create(world, KEEL_TYPE(Linking)), ARGUMENT, KEPT, "use `read`");

    /* A table with room, and nothing that owns memory, is where a spawn takes its short cut. */
    cr_assert(manage(world, keel_spawn(world), KEEL_EDIT_ADD, KEEL_DEFAULT(Linked)));
    assert_refused(keel_spawn(world, KEEL_DEFAULT(Linked)), ACCESS, KEPT);
}

WORLD_TEST(managed, it_is_left_out_of_copies_and_kept_in_snapshots)
{
    keel_entity entity = spawn_link(world, 0);
    cr_assert_str_eq(described(world, keel_clone(world, entity)), "Health{points: 1, most: 2}");

    keel_world *other = fixture_world(test, (keel_world_desc){0});
    keel_entity copy = 0;
    cr_assert(keel_entities_copy(other, world, &entity, 1, &copy) && !keel_has(other, copy, Link));
    keel_bytes bytes = {0};
    cr_assert(keel_world_register(other, KEEL_TYPE(Link)) && keel_world_save_bytes(world, &bytes) &&
              keel_world_load_bytes(other, bytes.data, bytes.size, NULL));
    cr_assert_str_eq(described(other, entity), "Health{points: 1, most: 2} Link{to: null, label: \"rope\"}");
    keel_bytes_destroy(&bytes);
    keel_world_destroy(other);
}

WORLD_TEST(managed, overwriting_alone_is_allowed_in_a_loop)
{
    keel_entity entity = spawn_link(world, 0);
    KEEL_BATCHES(Links, batch, keel_query_create(world, KEEL_TYPE(Links))) {
        cr_assert(manage(world, entity, KEEL_EDIT_SET, KEEL_VALUE(Link, 0, KEEL_STRING("chain"))));
        cr_assert(manage(world, entity, KEEL_EDIT_SET_FIELD, (keel_value){KEEL_TYPE(Link), &entity, 0}));
        cr_assert(batch.link.to[0] == entity && strcmp(batch.link.label[0].text, "chain") == 0);
        assert_refused(manage(world, entity, KEEL_EDIT_ADD, KEEL_DEFAULT(Linked)), LOCKED, "a loop is open");
        assert_refused(manage(world, entity, KEEL_EDIT_REMOVE, KEEL_DEFAULT(Link)), LOCKED, "a loop is open");
    }
    assert_refused(manage(world, entity + 1, KEEL_EDIT_ADD, KEEL_DEFAULT(Linked)), DEAD, "not alive");
    assert_refused(keel_entity_manage(world, entity, NULL, 1), ARGUMENT, "the list is NULL");
}

typedef struct journal {
    fixture *test;
    keel_query *links;
    char text[256];
} journal;

static void jot(journal *journal, const char *word, keel_entity entity)
{
    size_t length = strlen(journal->text);
    (void)snprintf(journal->text + length, sizeof journal->text - length, "%s%s%u", length ? " " : "", word,
                   keel_index(entity));
}

static void jot_notice(const keel_notice *notice, void *context)
{
    static const char *const words[] = {[KEEL_NOTICE_ADDED] = "+",
                                        [KEEL_NOTICE_SET] = "=",
                                        [KEEL_NOTICE_REMOVING] = "-",
                                        [KEEL_NOTICE_DESPAWNING] = "x"};
    jot(context, words[notice->kind], notice->entity);
}

static void assert_journal(journal *journal, const char *expected)
{
    cr_assert_str_eq(journal->text, expected, "\"%s\" is not \"%s\"", journal->text, expected);
    journal->text[0] = '\0';
}

static void unlink_partner(keel_world *world, keel_entity entity, void *context)
{
    Link link;
    cr_assert(keel_get(world, entity, Link, &link));
    bool doomed = keel_entity_doomed(world, link.to);
    jot(context, doomed ? "doomed" : "mend", link.to);
    if (!doomed && keel_alive(world, link.to))
        cr_assert(manage(world, link.to, KEEL_EDIT_REMOVE, KEEL_DEFAULT(Link)));
}

WORLD_TEST(mend, it_comes_after_the_notices_and_may_move_the_dying_entitys_row)
{
    journal journal = {0};
    keel_entity partner = spawn_link(world, 0);
    keel_entity bystander = spawn_link(world, 0);
    keel_entity dying = spawn_link(world, partner);
    keel_listener_create(world,
                         &(keel_listener_desc){KEEL_TYPE(Link), .mend = unlink_partner, .context = &journal});
    keel_listener_create(world,
                         &(keel_listener_desc){KEEL_TYPE(Link), .notice = jot_notice, .context = &journal});

    cr_assert(keel_despawn(world, keel_spawn(world)) && keel_despawn(world, dying));
    assert_journal(&journal, "x2 -2 mend0 -0");
    cr_assert(!keel_alive(world, dying) && !keel_has(world, partner, Link));
    assert_yields(keel_query_create(world, KEEL_TYPE(Links)), bystander);

    cr_assert(keel_world_clear(world));
    assert_journal(&journal, "x1 -1");
}

static void name_target(const keel_world *world, keel_entity entity, keel_dependants *list, void *context)
{
    (void)context;
    Target target;
    cr_assert(keel_get(world, entity, Target, &target) && !keel_entity_doomed(world, entity));
    keel_dependants_add(list, target.entity);
}

WORLD_TEST(mend, an_entity_that_goes_later_in_the_same_despawn_is_doomed)
{
    journal journal = {0};
    keel_entity parent = spawn_link(world, spawn_link(world, 0));
    keel_set(world, parent, Target, spawn_link(world, parent));
    keel_listener_create(world,
                         &(keel_listener_desc){KEEL_TYPE(Link), .mend = unlink_partner, .context = &journal});
    keel_listener_create(world, &(keel_listener_desc){KEEL_TYPE(Target), .dependants = name_target});
    cr_assert(keel_despawn(world, parent) && keel_world_count(world) == 1);
    assert_journal(&journal, "doomed1 mend0");
}

static void overreach(keel_world *world, keel_entity entity, void *context)
{
    journal *journal = context;
    fixture *test = journal->test;
    Link link;
    cr_assert(keel_get(world, entity, Link, &link));
    assert_refused(keel_set(world, link.to, Health, 9), LOCKED, "read-only");
    assert_refused(keel_despawn(world, link.to), LOCKED, "read-only");
    assert_refused(keel_entity_reserve(world), LOCKED, "read-only");
    KEEL_BATCHES(Links, batch, journal->links)
        assert_refused(manage(world, link.to, KEEL_EDIT_REMOVE, KEEL_DEFAULT(Link)), LOCKED,
                       "a loop is open");
    cr_assert(manage(world, link.to, KEEL_EDIT_ADD, KEEL_DEFAULT(Linked)));
}

static void manage_from_notice(const keel_notice *notice, void *context)
{
    fixture *test = ((journal *)context)->test;
    assert_refused(manage(test->world, notice->entity, KEEL_EDIT_REMOVE, KEEL_DEFAULT(Linked)), LOCKED,
                   "read-only");
    jot_notice(notice, context);
}

WORLD_TEST(mend, it_may_do_nothing_else_and_the_notices_that_it_raises_may_not_even_manage)
{
    journal journal = {test, keel_query_create(world, KEEL_TYPE(Links)), ""};
    keel_entity dying = spawn_link(world, spawn_link(world, 0));
    keel_listener_create(world,
                         &(keel_listener_desc){KEEL_TYPE(Link), .mend = overreach, .context = &journal});
    keel_listener_create(world, &(keel_listener_desc){KEEL_TYPE(Linked), KEEL_NOTICE_ADDED,
                                                      manage_from_notice, .context = &journal});
    cr_assert(keel_despawn(world, dying));
    assert_journal(&journal, "+0");
}

WORLD_TEST(hold, notices_wait_in_order_for_the_matching_release_or_for_one_that_would_overtake_them)
{
    journal journal = {0};
    keel_listener_create(world, &(keel_listener_desc){.notice = jot_notice, .context = &journal});
    keel_world_hold_notices(world);
    keel_world_hold_notices(world);
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    keel_set(world, entity, Health, 1);
    keel_world_release_notices(world);
    assert_journal(&journal, "");
    keel_remove(world, entity, Health);
    assert_journal(&journal, "+0 =0 -0");
    keel_spawn(world, KEEL_DEFAULT(Health));
    keel_despawn(world, entity);
    assert_journal(&journal, "+1 x0");
    keel_spawn(world, KEEL_DEFAULT(Health));
    assert_journal(&journal, "");
    keel_world_release_notices(world);
    assert_journal(&journal, "+0");

    keel_world_release_notices(world);
    assert_error(&test->errors, KEEL_ERROR_LIFECYCLE, "they are not held");
    keel_world_clear(world);
}

WORLD_TEST(hold, snapshots_are_refused_meanwhile)
{
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    cr_assert(keel_world_capture(world, snapshot));
    keel_world_hold_notices(world);
    assert_refused(keel_world_capture(world, snapshot), LOCKED, "notices are held");
    assert_refused(keel_world_restore(world, snapshot), LOCKED, "notices are held");
    keel_world_release_notices(world);
    cr_assert(keel_world_restore(world, snapshot));
    keel_snapshot_destroy(snapshot);
}

WORLD_TEST(hold, a_notice_is_neither_lost_for_want_of_memory_nor_given_once_it_is_stale)
{
    journal journal = {0};
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    const keel_listener_desc desc = {.notice = jot_notice, .context = &journal};
    keel_listener *listener = keel_listener_create(world, &desc);
    keel_world_hold_notices(world);
    test_heap_fail_at(&test->heap, 1);
    cr_assert(keel_set(world, entity, Health, 1));
    assert_error(&test->errors, KEEL_ERROR_MEMORY, "given at once");
    assert_journal(&journal, "=0");

    cr_assert(keel_set(world, entity, Health, 2) && keel_listener_destroy(listener));
    cr_assert(keel_despawn(world, entity) && keel_listener_create(world, &desc));
    keel_world_release_notices(world);
    assert_journal(&journal, "");
}

static void reserve_one(const keel_notice *notice, void *context)
{
    keel_world *world = ((fixture *)context)->world;
    keel_entity handle = keel_entity_reserve(world);
    cr_assert(keel_entity_reserved(world, handle) && keel_alive(world, notice->entity));
}

WORLD_TEST(reserve, a_notice_may_reserve_in_the_middle_of_bulk_calls)
{
    static keel_entity entities[SEVERAL_CHUNKS];
    keel_listener *listener =
        keel_listener_create(world, &(keel_listener_desc){.notice = reserve_one, .context = test});
    cr_assert(keel_spawn_many(world, entities, LENGTH(entities), KEEL_VALUE(Health, 7)));
    cr_assert(keel_entities_copy(world, world, entities, LENGTH(entities), NULL));
    cr_assert(keel_despawn_many(world, entities, LENGTH(entities)));
    cr_assert_eq(
        keel_query_entities(keel_query_create(world, KEEL_TYPE(Healths)), entities, LENGTH(entities)),
        LENGTH(entities));
    cr_assert(points_of(world, entities[SEVERAL_CHUNKS - 1]) == 7 && keel_listener_destroy(listener));
}

WORLD_TEST(named, find_passes_over_hidden_entities_and_stepping_meets_all)
{
    keel_entity entities[] = {keel_spawn(world, KEEL_DEFAULT(keel_hidden)), keel_spawn(world),
                              keel_spawn(world)};
    for (size_t index = 0; index < LENGTH(entities); index++)
        keel_entity_set_name(world, entities[index], "orc");
    keel_entity_set_name(world, keel_spawn(world), "elf");
    cr_assert_eq(keel_entity_find(world, "orc"), entities[1]);

    unsigned met = 0;
    for (keel_entity at = 0; (at = keel_entity_next_named(world, "orc", at));)
        met += 1u << (4 * keel_index(at));
    cr_assert_eq(met, 0x111);

    keel_despawn_many(world, entities + 1, 2);
    cr_assert(!keel_entity_find(world, "orc") && keel_entity_next_named(world, "orc", 0) == entities[0]);
    cr_assert(!keel_entity_next_named(world, "orc", entities[1]) && !keel_entity_next_named(world, "imp", 0));
    cr_assert(!keel_entity_next_named(world, NULL, 0) && !keel_entity_next_named(NULL, "orc", 0));
}
