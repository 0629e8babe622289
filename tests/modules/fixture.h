/* A game on a checking heap, with an error log and a trace, for one test at a time. */
#ifndef TESTS_MODULES_FIXTURE_H
#define TESTS_MODULES_FIXTURE_H

#include "../support/dice.h"
#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/game.h>

extern error_log errors;
extern test_heap heap;
extern keel_builder *builder;
extern keel_game *game;

/* A fresh `builder` with that module, or none. The previous `game` is destroyed. */
void build_on(uint32_t threads, const keel_module *module);
#define build(module) build_on(1, &(module))
/* Makes `game`, and starts it. */
void start(void);
/* Expects `finish` to fail. */
void finish_fails(void);
void run_ticks(uint64_t count);
/* Destroys the game, and checks that nothing is left: no memory, no Letter and no unexpected error. */
void tear_down(void);

/* Appends a word to the trace. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The words since the last call, with spaces between. */
const char *take_trace(void);
#define assert_trace(expected)                                                                 \
    do {                                                                                       \
        const char *trace = take_trace();                                                      \
        cr_assert_str_eq(trace, expected, "the trace is \"%s\", not \"%s\"", trace, expected); \
    } while (0)

KEEL_EVENT(Hit, (int32_t, damage), (keel_entity, target), defaults(7));
KEEL_TAG(Ping);
KEEL_EVENT(Page, (int32_t, number), aligned(4096));
KEEL_COMPONENT(Health, (int32_t, points));
KEEL_QUERY(Living, (read, Health, health));

/* Owns a number on the heap. */
extern const keel_hooks letter_hooks;
KEEL_EVENT(Letter, (int, number, pointer), hooks(&letter_hooks));
extern atomic_int live_letters;
/* If positive, the copy hook fails when it has counted down to zero. */
extern int letter_copies_until_failure;
int *new_number(int number);

/* Entities whose points are 0, 1, 2 and so on. */
void spawn_living(int32_t count);

/* These note "hits:3,4" ("+2" first, if two were dropped) and "heard:3". */
KEEL_EXTERN(note_hits);
void hear_hit(keel_game *heard_in, const void *event, void *context);

#endif
