#include "fixture.h"

#include <stdarg.h>

enum {
    TRACE_CAPACITY = 4096
};

error_log errors;
test_heap heap;
keel_builder *builder;
keel_game *game;
atomic_int live_letters;
int letter_copies_until_failure;

static char trace[TRACE_CAPACITY];
static size_t trace_length;

void build_on(uint32_t threads, const keel_module *module)
{
    keel_game_destroy(game);
    game = NULL;
    builder = keel_builder_create(&(keel_game_desc){
        .threads = threads, .allocator = test_heap_allocator(&heap), .on_error = error_log_handler(&errors)});
    if (module)
        keel_builder_add_module(builder, module);
}

void start(void)
{
    game = keel_builder_finish(builder);
    assert_no_error(&errors);
    cr_assert(keel_game_start(game));
}

void finish_fails(void)
{
    game = keel_builder_finish(builder);
    cr_assert_null(game);
}

void run_ticks(uint64_t count)
{
    while (count && keel_game_update(game))
        count--;
    cr_assert(error_log_explain(&errors, count == 0), "a tick failed");
}

void tear_down(void)
{
    keel_game_destroy(game);
    game = NULL;
    assert_no_error(&errors);
    assert_heap_empty(&heap);
    cr_assert_eq(live_letters, 0);
}

static void append(const char *format, va_list arguments)
{
    trace_length += (size_t)vsnprintf(trace + trace_length, sizeof trace - trace_length, format, arguments);
    if (trace_length + 2 > sizeof trace)
        trace_length = sizeof trace - 2;
}

void note(const char *format, ...)
{
    if (trace_length)
        trace[trace_length++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    append(format, arguments);
    va_end(arguments);
}

__attribute__((format(printf, 1, 2))) static void extend_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(format, arguments);
    va_end(arguments);
}

const char *take_trace(void)
{
    trace[trace_length] = 0;
    trace_length = 0;
    return trace;
}

int *new_number(int number)
{
    int *made = malloc(sizeof *made);
    if (!made)
        abort();
    *made = number;
    live_letters++;
    return made;
}

static bool copy_letter(void *to, const void *from, void *context)
{
    (void)context;
    if (letter_copies_until_failure > 0 && --letter_copies_until_failure == 0)
        return false;
    const int *number = ((const Letter *)from)->number;
    ((Letter *)to)->number = new_number(number ? *number : 0);
    return true;
}

static void destroy_letter(void *letter, void *context)
{
    (void)context;
    free(((Letter *)letter)->number);
    ((Letter *)letter)->number = NULL;
    live_letters--;
}

const keel_hooks letter_hooks = {.copy = copy_letter, .destroy = destroy_letter};

void spawn_living(int32_t count)
{
    for (int32_t points = 0; points < count; points++)
        keel_spawn(keel_game_world(game), KEEL_VALUE(Health, points));
}

KEEL_PUBLIC_SYSTEM(note_hits, (event_reader, Hit, hits), (call, call))
{
    if (!keel_event_count(hits))
        return;
    note("%s", strcmp(keel_call_name(call), "note_hits") == 0 ? "hits" : keel_call_name(call));
    if (keel_event_dropped(hits))
        extend_note("+%u", (unsigned)keel_event_dropped(hits));
    char separator = ':';
    KEEL_EVENTS(Hit, hit, hits) {
        extend_note("%c%d", separator, hit->damage);
        separator = ',';
    }
}

void hear_hit(keel_game *heard_in, const void *event, void *context)
{
    (void)heard_in;
    note("%s:%d", context ? (const char *)context : "heard", ((const Hit *)event)->damage);
}
