/* Watches, one promise at a time. timelines.c plays them against a naive model. */
#include "fixture.h"

KEEL_COMPONENT(Cached, (int32_t, kept), (int32_t, cache, transient));

enum {
    REPORT_CAPACITY = 256
};

static size_t list(char *text, size_t length, char sign, const keel_entity *entities, size_t count)
{
    for (size_t index = 0; index < count && length < REPORT_CAPACITY; index++)
        length += (size_t)snprintf(text + length, REPORT_CAPACITY - length, "%s%c" KEEL_ENTITY_FORMAT,
                                   length ? " " : "", sign, KEEL_ENTITY_PARTS(entities[index]));
    return length;
}

/* What a look finds, such as "-0v1 +0v2 ~3v1" for lost, gained and changed. */
static const char *look(keel_watch *watch)
{
    static char text[REPORT_CAPACITY];
    keel_changes changes;
    cr_assert(keel_watch_poll(watch, &changes));
    text[0] = '\0';
    size_t length = list(text, 0, '-', changes.lost, changes.lost_count);
    length = list(text, length, '+', changes.gained, changes.gained_count);
    list(text, length, '~', changes.changed, changes.changed_count);
    return text;
}

#define assert_sees(watch, expected)                             \
    do {                                                         \
        const char *seen = look(watch);                          \
        cr_assert_str_eq(seen, expected, "it saw \"%s\"", seen); \
    } while (0)

#define WATCH(world, T, name) keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(T), name})

WORLD_TEST(watch, reports_losses_by_index_and_the_rest_in_iteration_order)
{
    keel_entity crowd[5];
    spawn_numbered(world, LENGTH(crowd), crowd);
    keel_add(world, crowd[4], Frozen);
    keel_watch *watch = WATCH(world, Health, NULL);
    assert_sees(watch, "+4v1 +0v1 +1v1 +2v1 +3v1");
    assert_sees(watch, "");

    keel_remove(world, crowd[2], Health);
    keel_despawn(world, crowd[0]);
    keel_spawn(world, KEEL_DEFAULT(Health));
    keel_set_field(world, crowd[1], Health, most, 1);
    keel_set_field(world, crowd[4], Health, most, 1);
    assert_sees(watch, "-0v1 -2v1 +0v2 ~4v1 ~1v1");
}

WORLD_TEST(watch, reports_net_effects_only)
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Cached, 1, 1));
    keel_watch *watch = WATCH(world, Cached, NULL);
    assert_sees(watch, "+0v1");
    keel_set(world, entity, Cached, 2, 2);
    keel_remove(world, entity, Cached);
    keel_add(world, entity, Frozen);
    keel_set(world, entity, Cached, 1, 3);
    keel_despawn(world, keel_spawn(world, KEEL_DEFAULT(Cached)));
    keel_world_trim(world);
    assert_sees(watch, "");
}

WORLD_TEST(watch, ignores_toggles_and_counts_hiding_as_losing)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Shield), KEEL_DEFAULT(Visible));
    keel_enable(world, entity, Shield, false);
    keel_watch *shields = WATCH(world, Shield, NULL);
    keel_watch *tags = WATCH(world, Visible, NULL);
    keel_watch *hiding = WATCH(world, keel_hidden, NULL);
    assert_sees(shields, "+0v1");
    assert_sees(tags, "+0v1");
    keel_enable(world, entity, Visible, false);
    keel_set(world, entity, Shield, 1);
    assert_sees(shields, "~0v1");
    assert_sees(tags, "");

    keel_add(world, entity, keel_hidden);
    assert_sees(shields, "-0v1");
    assert_sees(hiding, "+0v1");
    keel_remove(world, entity, keel_hidden);
    assert_sees(shields, "+0v1");
    assert_sees(hiding, "-0v1");
    assert_sees(tags, "");
}

WORLD_TEST(watch, sees_writes_made_after_it_looked_from_inside_the_loop)
{
    spawn_numbered(world, 2, NULL);
    keel_watch *watch = WATCH(world, Health, NULL);
    keel_query *healing = keel_query_create(world, KEEL_TYPE(Healing));
    KEEL_BATCHES(Healing, batch, healing) {
        assert_sees(watch, "+0v1 +1v1");
        batch.health.points[1] = 9;
    }
    assert_sees(watch, "~1v1");
}

SNAPSHOT_TEST(watch, with_a_name_is_rewound_and_without_one_reports_the_restore)
{
    keel_entity crowd[3];
    spawn_numbered(world, LENGTH(crowd), crowd);
    keel_watch *named = WATCH(world, Health, "doctor");
    keel_watch *unnamed = WATCH(world, Health, NULL);
    uint64_t hash = keel_world_hash(world);
    cr_assert(*look(unnamed) && keel_world_hash(world) == hash);
    cr_assert(*look(named) && keel_world_hash(world) != hash);
    keel_set(world, crowd[0], Health, 9);
    cr_assert(keel_world_capture(world, snapshot));
    assert_sees(named, "~0v1");
    cr_assert(keel_world_restore(world, snapshot));
    assert_sees(named, "~0v1");

    keel_set(world, crowd[1], Health, 9);
    keel_despawn(world, crowd[2]);
    spawn_numbered(world, 1, NULL);
    assert_sees(named, "-2v1 +2v2 ~1v1");
    assert_sees(unnamed, "-2v1 +2v2 ~0v1 ~1v1");
    cr_assert(keel_world_restore(world, snapshot));
    assert_sees(named, "~0v1");
    assert_sees(unnamed, "-2v2 +2v1 ~1v1");
}

SNAPSHOT_TEST(watch, takes_up_what_a_restore_brought_under_its_name)
{
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Health));
    uint64_t unwatched = keel_world_hash(world);
    keel_watch *watch = WATCH(world, Health, "doctor");
    assert_sees(watch, "+0v1");
    cr_assert(keel_world_capture(world, snapshot) && keel_watch_destroy(watch));
    cr_assert_eq(keel_world_hash(world), unwatched);

    keel_watch *latecomer = WATCH(world, Health, "nurse");
    assert_sees(latecomer, "+0v1");
    cr_assert(keel_world_restore(world, snapshot) && keel_world_hash(world) == keel_snapshot_hash(snapshot));
    keel_set(world, entity, Health, 1);
    assert_sees(WATCH(world, Health, "doctor"), "~0v1");
    assert_sees(latecomer, "+0v1");
}

SNAPSHOT_TEST(watch, reports_entities_whose_index_pages_are_gone)
{
    cr_assert(keel_world_capture(world, snapshot));
    spawn_numbered(world, SEVERAL_CHUNKS, NULL);
    keel_watch *watch = WATCH(world, Health, NULL);
    keel_changes changes;
    cr_assert(keel_watch_poll(watch, &changes) && changes.gained_count == SEVERAL_CHUNKS);
    cr_assert(keel_world_restore(world, snapshot) && keel_world_trim(world));
    cr_assert(keel_watch_poll(watch, &changes) && changes.lost_count == SEVERAL_CHUNKS);
    assert_sees(watch, "");
}

static void meddle(const keel_notice *notice, void *watch)
{
    keel_changes changes;
    cr_assert(!keel_watch_poll(watch, &changes) && !keel_watch_destroy(watch));
    cr_assert_null(WATCH((keel_world *)notice->world, Health, NULL));
}

WORLD_TEST(watch, misuse_is_refused)
{
    keel_watch *watch = WATCH(world, Health, "doctor");
    assert_refused(WATCH(world, Shield, "doctor"), DUPLICATE, "already a watch named doctor");
    assert_refused(keel_watch_create(world, NULL), ARGUMENT, "needs a component");
    assert_refused(WATCH(world, float, NULL), TYPE, "float cannot be a component");
    assert_refused(keel_watch_poll(watch, NULL), ARGUMENT, "cannot poll a watch", "NULL");
    cr_assert(keel_watch_destroy(NULL));

    keel_listener *listener =
        keel_listener_create(world, &(keel_listener_desc){.notice = meddle, .context = watch});
    keel_spawn(world, KEEL_DEFAULT(Health));
    keel_listener_destroy(listener);
    assert_error_among(&test->errors, KEEL_ERROR_LOCKED, "cannot poll a watch", "inside a notice");
    assert_error_among(&test->errors, KEEL_ERROR_LOCKED, "cannot destroy a watch");
    assert_error_among(&test->errors, KEEL_ERROR_LOCKED, "cannot create a watch");
    error_log_clear(&test->errors);
    assert_sees(watch, "+0v1");
}

WORLD_TEST(watch, changes_stay_due_when_memory_runs_out)
{
    keel_entity crowd[600];
    spawn_numbered(world, LENGTH(crowd), crowd);
    keel_watch *watch = NULL;
    for (size_t nth = 1; !watch; nth++) {
        test_heap_fail_from(&test->heap, nth);
        watch = WATCH(world, Health, "doctor");
        cr_assert_eq(test_heap_recover(&test->heap), !watch);
        if (!watch)
            assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
    }
    look(watch);
    keel_despawn_many(world, crowd, 100);
    keel_set_many(world, crowd + 100, 200, KEEL_VALUE(Health, -1));
    spawn_numbered(world, 1500, NULL);

    keel_changes changes;
    uint64_t hash = keel_world_hash(world);
    size_t failures = 0;
    for (test_heap_fail_from(&test->heap, 1); !keel_watch_poll(watch, &changes); failures++) {
        assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory", "a watch");
        cr_assert(!changes.lost_count && !changes.gained_count && keel_world_hash(world) == hash);
        test_heap_fail_from(&test->heap, 2);
    }
    cr_assert(test_heap_recover(&test->heap) && failures > 3);
    cr_assert(changes.lost_count == 100 && changes.changed_count == 200 && changes.gained_count == 1500);
}
