/* A game of block-eater whose squares a test can arrange. */
#ifndef TESTS_BLOCK_EATER_FIELD_H
#define TESTS_BLOCK_EATER_FIELD_H

#include "block-eater/rules.h"
#include "support/errors.h"
#include "support/memory.h"

enum {
    MOST_SQUARES = 64
};

typedef struct field {
    keel_game *game;
    keel_world *world;
    keel_query *food, *players;
    error_log errors;
    test_heap heap;
} field;

typedef struct square {
    keel_entity entity;
    Position at;
    float size;
    Paint paint;
    bool has_health;
    float health;
} square;

/* Started, and before its first tick. `extra` may be NULL. */
field *field_open(uint64_t seed, const keel_module *extra);
/* The same after a tick, with the player alone, in the centre, and no score or flash. */
field *field_open_empty(uint64_t seed, const keel_module *extra);
/* Checks that nothing was reported and nothing leaked. */
void field_close(field *field);

void field_play(field *field, int ticks);
void field_clear(field *field);

/* It has no health. */
keel_entity field_add(field *field, float x, float y, float size);
/* Sets the size too. */
void field_set_health(field *field, keel_entity entity, float health);
/* Plays a tick in which the player, with that health, is over a new square of that size. */
void field_bite(field *field, float health, float size);

square field_square(const field *field, keel_entity entity);
square field_player(const field *field);
/* All but the player. Returns how many. */
size_t field_list(const field *field, square squares[MOST_SQUARES]);
uint32_t field_score(const field *field);
bool field_is_over(const field *field);

/* 'r', 'g' or 'b' for the channel that stands out, 'k' for black, and otherwise '?'. */
char hue_of(uint32_t color);

#endif
