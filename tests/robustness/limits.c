/* Limits, from both sides. "Quick" is judged by what a refusal allocates, since a clock would be flaky. The
 * limits of one module are mostly tested with that module. */
#include "fixture.h"

#ifdef WITH_JSON
#include <keel/addons/json.h>
#endif

enum {
    LITTLE = 1 << 16, /* bytes */
    REASONABLE = 64 << 20,
    MOST_CHUNKS = 1 << 18,
    NAME_CAPACITY = 16,
    MANY_TYPES = 10000,
    MANY_SYSTEMS = 2000,
};

/* A limit that is not noticed must fail its test, and not take the machine's memory. */
static void *allocate_within_reason(size_t size, size_t alignment, void *context)
{
    return size < REASONABLE && heap.bytes < REASONABLE ? test_heap_allocate(size, alignment, context) : NULL;
}

static void start_empty_town(void)
{
    keel_game_desc desc = watched_desc();
    desc.allocator.allocate = allocate_within_reason;
    game = open_town(desc, (town_plan){0});
    world = keel_game_world(game);
    cr_assert(keel_game_flush(game));
}

TestSuite(limits, .init = start_empty_town, .fini = tear_down);

#define assert_quickly_refused(call, code, ...)                                  \
    do {                                                                         \
        uint64_t hash = keel_game_hash(game);                                    \
        size_t bytes = heap.bytes;                                               \
        size_t requests = heap.requests;                                         \
        cr_assert_not(call);                                                     \
        assert_error(&errors, KEEL_ERROR_##code, __VA_ARGS__);                   \
        cr_assert(keel_game_hash(game) == hash && heap.bytes < bytes + LITTLE && \
                  heap.requests < requests + 32);                                \
    } while (0)

Test(limits, entities_are_counted_before_any_is_made)
{
    cr_assert(keel_spawn(world));
    assert_quickly_refused(keel_spawn_many(world, NULL, KEEL_MAX_ENTITIES, KEEL_DEFAULT(Deed)), LIMIT,
                           "at most 2147418112");
    assert_quickly_refused(keel_spawn_many(world, NULL, SIZE_MAX, KEEL_DEFAULT(Diary)), LIMIT, "at most");
    assert_quickly_refused(keel_instantiate_many(game, "cart", NULL, KEEL_MAX_ENTITIES / 2), LIMIT,
                           "2 entities each", "at most 2147418112");
    assert_quickly_refused(keel_instantiate_many(game, "cart", NULL, SIZE_MAX), LIMIT, "at most");
}

static bool survives_a_save(const keel_type *type)
{
    keel_world *alone = keel_world_create(NULL);
    bool stored = keel_spawn(alone, (keel_value){.type = type});
    audit_world_copies(alone);
    keel_world_destroy(alone);
    return stored;
}

Test(limits, a_struct_has_as_many_fields_as_the_limit_and_no_more)
{
    static char names[KEEL_MAX_FIELDS + 1][NAME_CAPACITY];
    static keel_field fields[KEEL_MAX_FIELDS + 1];
    for (size_t index = 0; index < LENGTH(fields); index++) {
        snprintf(names[index], NAME_CAPACITY, "f%zu", index);
        fields[index] = (keel_field){.name = names[index], .type = KEEL_TYPE(int32_t)};
    }
    keel_type wide = {.name = "Wide"};
    keel_type_lay_out(&wide, fields, LENGTH(fields));
    assert_quickly_refused(keel_world_register(world, &wide), TYPE, "257 fields", "the limit is 256");

    keel_type_lay_out(&wide, fields, KEEL_MAX_FIELDS);
    const uint32_t last = KEEL_MAX_FIELDS - 1;
    keel_entity entity = keel_spawn(world);
    int32_t value = 7;
    cr_assert(keel_commands_edit(keel_game_commands(game), entity,
                                 (keel_edit){KEEL_EDIT_SET_FIELD, last, &wide, &value}));
    value = 0;
    cr_assert(keel_game_flush(game) && keel_entity_get_field(world, entity, &wide, last, &value) &&
              value == 7);
    cr_assert(survives_a_save(&wide));
}

Test(limits, types_nest_as_deep_as_the_limit_and_no_deeper)
{
    keel_type levels[KEEL_MAX_NESTING + 1];
    keel_field fields[KEEL_MAX_NESTING + 1];
    for (size_t level = 0; level < LENGTH(levels); level++) {
        fields[level] = (keel_field){.name = "inner", .type = level ? &levels[level - 1] : KEEL_TYPE(float)};
        levels[level] = (keel_type){.name = "Nest"};
        keel_type_lay_out(&levels[level], &fields[level], 1);
    }
    assert_quickly_refused(keel_world_register(world, &levels[KEEL_MAX_NESTING]), TYPE, "more than 16 deep");
    cr_assert(survives_a_save(&levels[KEEL_MAX_NESTING - 1]));
}

Test(limits, a_struct_that_hides_most_of_its_size_cannot_make_a_huge_chunk)
{
    const keel_field listed = {.name = "first", .type = KEEL_TYPE(uint8_t)};
    const keel_type iceberg = {.name = "Iceberg",
                               .flags = KEEL_TYPE_STRUCT_LAYOUT,
                               .size = KEEL_MAX_TYPE_SIZE,
                               .alignment = 1,
                               .fields = &listed,
                               .field_count = 1};
    cr_assert(keel_world_register(world, &iceberg));
    assert_quickly_refused(keel_spawn(world, (keel_value){.type = &iceberg}), LIMIT, "over 2 GiB");
}

KEEL_COMPONENT(Large, (keel_byte, bytes, array(KEEL_MAX_TYPE_SIZE)));

/* A chunk holds one of these. */
Test(limits, chunks_are_counted_before_any_is_made)
{
    cr_assert(keel_world_register(world, KEEL_TYPE(Large)) && keel_spawn(world));
    assert_quickly_refused(keel_spawn_many(world, NULL, 2000000000, KEEL_DEFAULT(Large)), LIMIT,
                           "at most 262144 chunks, too few");
    assert_quickly_refused(keel_spawn_many(world, NULL, MOST_CHUNKS, KEEL_DEFAULT(Large)), LIMIT,
                           "at most 262144 chunks; trim");
}

KEEL_LIST(Marks, uint8_t);
KEEL_LIST(Pages, Marks);
KEEL_COMPONENT(Ledger, (Pages, read), (Pages, unread));

/* As a count of -1 gives. It lies inside a list, and after one that is copied. */
Test(limits, a_list_that_is_too_long_is_not_taken_for_a_lack_of_memory)
{
    uint8_t mark = 0;
    const Marks pages[] = {KEEL_SLICE(Marks, &mark, 1), KEEL_SLICE(Marks, &mark, -1)};
    const Ledger ledger = {KEEL_SLICE(Pages, pages, 1), KEEL_SLICE(Pages, pages, 2)};
    keel_commands *commands = keel_game_commands(game);
    keel_entity entity = keel_spawn(world, KEEL_DEFAULT(Ledger));
    const char *limit = "longer than 2147483647";

    assert_quickly_refused(keel_spawn(world, KEEL_VALUE_FROM(Ledger, &ledger)), LIMIT, "Ledger", limit);
    assert_quickly_refused(keel_set_from(world, entity, Ledger, &ledger), LIMIT, "Ledger", limit);
    assert_quickly_refused(keel_set_field(world, entity, Ledger, read, ledger.unread), LIMIT, limit);
    assert_quickly_refused(keel_cmd_set_from(commands, entity, Ledger, &ledger), LIMIT, "Ledger", limit);
    assert_quickly_refused(keel_cmd_set_field(commands, entity, Ledger, read, ledger.unread), LIMIT, limit);
}

Test(limits, commands_are_measured_before_any_is_recorded)
{
    static keel_value values[4096];
    for (size_t index = 0; index < LENGTH(values); index++)
        values[index].type = KEEL_TYPE(Large);
    assert_quickly_refused(keel_commands_spawn(keel_game_commands(game), values, LENGTH(values)), LIMIT,
                           "4 GiB");
}

static void count_event(keel_game *heard_in, const void *event, void *count)
{
    (void)heard_in;
    (void)event;
    ++*(uint64_t *)count;
}

Test(limits, a_timer_that_is_due_too_often_is_cut_short_and_loses_no_firing)
{
    uint64_t count = 0;
    keel_subscribe(game, North, count_event, &count);
    keel_start_timer(keel_game_timers(game), .interval_ns = 1,
                     .repeats = 2 * (uint64_t)KEEL_MAX_TIMER_FIRINGS, .event = KEEL_DEFAULT(North));
    cr_assert(play_town(game, 1) && count == KEEL_MAX_TIMER_FIRINGS);
    assert_error(&errors, KEEL_ERROR_LIMIT, "timer 1v1", "65536 firings", "longer interval");
    cr_assert(play_town(game, 2) && count == 2 * (uint64_t)KEEL_MAX_TIMER_FIRINGS);
}

Test(limits, a_game_has_as_many_threads_as_the_limit_and_no_more)
{
    keel_game_desc desc = watched_desc();
    desc.threads = KEEL_MAX_THREADS + 1;
    assert_quickly_refused(open_town(desc, (town_plan){0}), ARGUMENT, "the limit is 256");
    desc.threads = KEEL_MAX_THREADS;
    keel_game *crowded = open_town(desc, (town_plan){0});
    cr_assert(play_town(crowded, 1) && play_town(game, 1) && keel_game_hash(crowded) == keel_game_hash(game));
    keel_game_destroy(crowded);
}

Test(limits, a_long_message_is_cut)
{
    keel_error_report(keel_game_error_handler(game), KEEL_ERROR_ARGUMENT, "%5000s", "end");
    cr_assert_eq(strlen(errors.items[0].message), 1023);
    error_log_clear(&errors);
}

#ifdef WITH_JSON
/* The text is `opening`, that many members, and the braces that close it. */
static bool load_members(const char *opening, const char *value, size_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    fputs(opening, stream);
    for (size_t index = 0; index < count; index++) {
        fprintf(stream, "\"m%zu\": ", index);
        fprintf(stream, value, index);
    }
    for (const char *brace = opening; brace; brace = strchr(brace + 1, '{'))
        fputc('}', stream);
    fclose(stream);
    keel_game_desc desc = watched_desc();
    keel_game *opened = keel_json_create_game(&desc, NULL, &(keel_json_load_desc){.text = text});
    keel_game_destroy(opened);
    free(text);
    return opened != NULL;
}

Test(limits, a_scene_declares_as_many_relations_and_enumerators_as_the_limits_and_no_more)
{
    const char *relations = "{\"relations\": {";
    cr_assert(load_members(relations, "{\"sources\": \"s%zu\"},", KEEL_JSON_MAX_RELATIONS));
    cr_assert_not(load_members(relations, "{\"sources\": \"s%zu\"},", KEEL_JSON_MAX_RELATIONS + 1));
    assert_error(&errors, KEEL_ERROR_LIMIT, "at most 256 relations");

    const char *names = "{\"components\": {\"A\": {\"e\": {\"@enum\": {";
    cr_assert(load_members(names, "%zu,", KEEL_JSON_MAX_DECLARED));
    cr_assert_not(load_members(names, "%zu,", KEEL_JSON_MAX_DECLARED + 1));
    assert_error(&errors, KEEL_ERROR_LIMIT, "at most 4096 names");
}
#endif

/* ---- What has no limit, in numbers that no program is likely to reach ---- */

Test(limits, there_is_none_on_types)
{
    keel_world *alone = keel_world_create(NULL);
    char name[NAME_CAPACITY];
    bool ok = true;
    for (int index = 0; index < MANY_TYPES; index++) {
        snprintf(name, sizeof name, "tag%d", index);
        ok &= keel_spawn(alone, (keel_value){.type = &(keel_type){.name = name, .alignment = 1}}) != 0;
    }
    cr_assert(ok && keel_world_component_at(alone, MANY_TYPES - 1) && keel_world_find_component(alone, name));
    audit_world_copies(alone);
    keel_world_destroy(alone);
}

KEEL_SYSTEM(count_a_night, (write, Census, census), (local, uint64_t, runs))
{
    census->nights += ++*runs;
}

Test(limits, there_is_none_on_systems)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_state(builder, Census);
    for (int index = 0; index < MANY_SYSTEMS; index++)
        keel_add_system(builder, KEEL_UPDATE, count_a_night,
                        .name = keel_builder_text(builder, "count%d", index));
    keel_game *busy = keel_builder_finish(builder);
    cr_assert(keel_game_start(busy) && keel_game_update(busy));
    audit_game_copies(busy);
    cr_assert(keel_game_update(busy) && keel_state(busy, Census)->nights == 3 * (uint64_t)MANY_SYSTEMS);
    keel_game_destroy(busy);
}
