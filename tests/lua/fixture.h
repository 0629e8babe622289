/* A C game with an interpreter, whose errors and memory are watched. */
#ifndef TESTS_LUA_FIXTURE_H
#define TESTS_LUA_FIXTURE_H

#include "../support/errors.h"
#include "../support/memory.h"

#include <keel/addons/lua.h>

/* Scripts are written in C strings, and all begin so. */
#define SCRIPT(text) "local builder = ... " text

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_QUERY(Placing, (write, Position, position));
KEEL_STATE(Score, (int32_t, points));

/* One for each test, since each runs in a process of its own. */
typedef struct fixture {
    error_log errors;
    test_heap heap;
    keel_executor *executor;
    keel_builder *builder;
    keel_lua *lua;
    keel_game *game;
    keel_world *world;
} fixture;

extern fixture test;

/* A builder with Position, Score and an interpreter. Several threads share even the smallest work. */
void open_builder(uint32_t threads, const keel_lua_desc *desc);
/* Each asserts that it worked. */
void add_script(const char *text);
void start(void);
void tick(int count);

/* Destroys what is open, and checks that no error went unexpected and that no block is left. */
void fixture_end(void);

#define LUA_TEST(suite, name) Test(suite, name, .fini = fixture_end)

#endif
