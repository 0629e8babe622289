/* The builder that tests start from, the journal, and the hooks of Owned. */
#include "fixture.h"

#include <stdarg.h>

enum {
    TEXT_CAPACITY = 2048,
    MOST_BATCHES = 256,
};

fixture test;
static char journal[TEXT_CAPACITY];

keel_builder *builder_with(keel_game_desc desc)
{
    fixture_end();
    desc.allocator = test_heap_allocator(&test.heap);
    desc.on_error = error_log_handler(&test.errors);
    test.builder = keel_builder_create(&desc);
    return test.builder;
}

keel_builder *builder_on(uint32_t threads)
{
    keel_executor *executor =
        threads > 1 ? keel_executor_create(&(keel_executor_desc){.threads = threads, .eager = true}) : NULL;
    cr_assert(builder_with((keel_game_desc){.executor = executor}));
    test.executor = executor;
    return test.builder;
}

keel_game *try_finish(void)
{
    test.game = keel_builder_finish(test.builder);
    test.builder = NULL;
    test.world = keel_game_world(test.game);
    return test.game;
}

keel_game *finish(void)
{
    try_finish();
    assert_no_error(&test.errors);
    cr_assert(test.game);
    return test.game;
}

keel_game *start(void)
{
    cr_assert(keel_game_start(test.builder ? finish() : test.game));
    return test.game;
}

void tick(int count)
{
    while (count-- > 0)
        cr_assert(error_log_explain(&test.errors, keel_game_update(test.game)));
}

void flush(void)
{
    cr_assert(error_log_explain(&test.errors, keel_game_flush(test.game)));
}

void fixture_end(void)
{
    cr_assert(keel_builder_destroy(test.builder) && keel_game_destroy(test.game));
    keel_executor_destroy(test.executor);
    test.builder = NULL;
    test.game = NULL;
    test.world = NULL;
    test.executor = NULL;
    assert_no_error(&test.errors);
    assert_heap_empty(&test.heap);
    cr_assert_eq(test.owned, 0, "%ld more values were made than destroyed", (long)test.owned);
}

void assert_error_count(size_t count)
{
    cr_assert(error_log_explain(&test.errors, test.errors.count == count), "expected %zu errors", count);
    error_log_clear(&test.errors);
}

void note(const char *format, ...)
{
    size_t length = strlen(journal);
    if (length && length < sizeof journal - 1)
        journal[length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(journal + length, sizeof journal - length, format, arguments);
    va_end(arguments);
}

void assert_notes(const char *expected)
{
    cr_assert_str_eq(journal, expected, "the journal has \"%s\", not \"%s\"", journal, expected);
    journal[0] = '\0';
}

static void note_notice(const keel_notice *notice, void *context)
{
    (void)context;
    if (notice->kind == KEEL_NOTICE_DESPAWNING)
        note("despawning");
    else
        note("%s%s",
             notice->kind == KEEL_NOTICE_ADDED ? "+"
             : notice->kind == KEEL_NOTICE_SET ? "="
                                               : "-",
             notice->component->name);
}

void note_notices(void)
{
    cr_assert(keel_listener_create(test.world, &(keel_listener_desc){.notice = note_notice}));
}

Owned owned(int32_t number)
{
    int32_t *block = malloc(sizeof *block);
    if (!block)
        abort();
    *block = number;
    test.owned++;
    return (Owned){block, number};
}

void disown(Owned value)
{
    free(value.number);
    test.owned--;
}

static bool copy_owned(void *to, const void *from, void *context)
{
    (void)context;
    const Owned *original = from;
    if (!test.copies_fail)
        ((Owned *)to)->number = owned(original->number ? *original->number : 0).number;
    return !test.copies_fail;
}

static void destroy_owned(void *value, void *context)
{
    (void)context;
    disown(*(Owned *)value);
}

const keel_hooks owned_hooks = {.copy = copy_owned, .destroy = destroy_owned};

void assert_entity(keel_entity entity, const char *expected)
{
    char text[TEXT_CAPACITY] = " dead";
    if (keel_alive(test.world, entity))
        keel_entity_format(test.world, entity, text, sizeof text);
    const char *space = strchr(text, ' ');
    cr_assert_str_eq(space ? space + 1 : "", expected, "found \"%s\", not \"%s\"", text, expected);
}

/* Each gets a tag of its own, and so a table. Tables come in the order of their components' names. */
void spawn_batches(size_t count, keel_entity *spawned)
{
    cr_assert_leq(count, MOST_BATCHES);
    for (size_t index = 0; index < count; index++) {
        char name[sizeof "Tag000"];
        (void)snprintf(name, sizeof name, "Tag%03u", (unsigned)(index % MOST_BATCHES));
        keel_type tag = {.name = name, .alignment = 1};
        keel_entity entity =
            keel_spawn(test.world, KEEL_VALUE(Health, (int32_t)index), ((keel_value){.type = &tag}));
        cr_assert(entity);
        if (spawned)
            spawned[index] = entity;
    }
}
