/* The rules. A tick is input, collision, a flush and decay. */
#include "rules.h"

#include <keel/modules/prefab.h>

static const Paint BLUE = {0x4a90e2ff, 0x2559a0ff};
static const Paint BLACK = {0x22242bff, 0x000000ff};
static const Paint GREEN = {0x3cc46eff, 0x1b7a40ff};
static const Paint RED = {0xf0524aff, 0xa3231fff};

static Paint paint_for(float size, bool is_player)
{
    if (is_player)
        return size > 10 ? GREEN : RED;
    return size > LARGEST_SAFE_SIZE ? BLACK : BLUE;
}

/* Squares end with GAME_OVER, not PLAYING, so the last field stays on show until the restart. */
KEEL_SYSTEM(define_square, (game, game))
{
    keel_define_prefab(game, "square", KEEL_DEFAULT(Position), KEEL_DEFAULT(Size), KEEL_DEFAULT(Paint),
                       KEEL_DEFAULT(Health), KEEL_ENDS_WITH(Phase, GAME_OVER));
}

static void spawn_square(keel_commands *commands, keel_random *random, float chance_of_health)
{
    float x = keel_random_range(random, 0, FIELD_WIDTH);
    float y = keel_random_range(random, 0, FIELD_HEIGHT);
    keel_entity square = keel_cmd_instantiate(commands, "square", KEEL_VALUE(Position, x, y));
    if (keel_random_chance(random, chance_of_health))
        return;
    float size = keel_random_range(random, 1, 30);
    Paint paint = paint_for(size, false);
    keel_cmd_remove(commands, square, Health);
    keel_cmd_set(commands, square, Size, size);
    keel_cmd_set_from(commands, square, Paint, &paint);
}

KEEL_SYSTEM(begin_round, (write, Round, round), (random, "squares", random), (commands, commands))
{
    *round = (Round){0};
    keel_cmd_instantiate(commands, "square", KEEL_DEFAULT(Player));
    for (int i = 0; i < 20; i++)
        spawn_square(commands, random, 0.8f);
}

KEEL_QUERY(Steered, (write, Position, at), (with, Player));

KEEL_SYSTEM(input, (batch, Steered, player), (read, Controls, controls))
{
    KEEL_ROWS(i, player) {
        player.at.x[i] = keel_clampf(controls->x, 0, FIELD_WIDTH);
        player.at.y[i] = keel_clampf(controls->y, 0, FIELD_HEIGHT);
    }
}

static keel_entity find_overlap(keel_query *squares, float x, float y, float half, float *size)
{
    KEEL_BATCHES(Food, food, squares) {
        KEEL_ROWS(i, food) {
            *size = food.size.half[i];
            if (fabsf(food.at.x[i] - x) < half + *size && fabsf(food.at.y[i] - y) < half + *size)
                return food.entities[i];
        }
    }
    return 0;
}

static float health_after_bite(float health, float size)
{
    health += keel_maxf(-2, LARGEST_SAFE_SIZE - size);
    if (size < 1.3f && health < 30)
        health += 9;
    if (size > LARGEST_SAFE_SIZE)
        health -= keel_minf(5, size - LARGEST_SAFE_SIZE);
    return health;
}

static void replenish(keel_commands *commands, keel_random *random, uint32_t score)
{
    bool late = score > 100;
    for (int tries = late ? 4 : 3; tries > 0; tries--) {
        if (keel_random_chance(random, 0.8f))
            spawn_square(commands, random, late ? 0.6f : 0.8f);
    }
}

KEEL_QUERY(Eater, (read, Position, at), (read, Size, size), (write, Health, health), (with, Player));

KEEL_SYSTEM(collision, (batch, Eater, player), (query, Food, food), (write, Round, round), (time, time),
            (random, "squares", random), (commands, commands), (event_writer, Bite, bites))
{
    KEEL_ROWS(i, player) {
        float size = 0;
        keel_entity eaten = find_overlap(food, player.at.x[i], player.at.y[i], player.size.half[i], &size);
        if (!eaten)
            continue;
        keel_cmd_despawn(commands, eaten);
        keel_send(bites, Bite, size);
        player.health.points[i] = health_after_bite(player.health.points[i], size);
        round->score++;
        round->flash_ends_ns = time->now_ns + 100 * KEEL_MILLISECOND;
        round->flash_is_bad = size > LARGEST_SAFE_SIZE;

        /* The eaten square counts until the flush, and so stands in for the player. */
        if (keel_query_count(food) < 30)
            replenish(commands, random, round->score);
    }
}

static float loss_at(float health)
{
    return health < 0.7f ? 0.01f : health < 2 ? 0.03f : health < 10 ? 0.07f : health < 20 ? 0.15f : 1;
}

KEEL_QUERY(Living, (write, Health, health), (write, Size, size), (write, Paint, paint),
           (optional_read, Player, player));

KEEL_SYSTEM(decay, (batch, Living, living), (commands, commands), (modes, modes),
            (event_writer, Starved, starved))
{
    KEEL_ROWS(i, living) {
        float health = living.health.points[i] -= loss_at(living.health.points[i]);
        living.size.half[i] = keel_maxf(health, 0);
        living.paint[i] = paint_for(health, living.player != NULL);
        if (health < 0 && living.player) {
            keel_request_mode(modes, Phase, GAME_OVER);
            keel_send(starved, Starved);
        } else if (health < 0) {
            keel_cmd_despawn(commands, living.entities[i]);
        }
    }
}

KEEL_SYSTEM(await_restart, (read, Controls, controls), (modes, modes))
{
    if (controls->restart)
        keel_request_mode(modes, Phase, PLAYING);
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_prefab_module);
    keel_add_mode(builder, Phase, PLAYING);
    keel_add_input(builder, Controls, .x = FIELD_WIDTH / 2, .y = FIELD_HEIGHT / 2);
    keel_add_state(builder, Round);

    keel_add_system(builder, KEEL_STARTUP, define_square);
    keel_add_system(builder, KEEL_ON_ENTER(Phase, PLAYING), begin_round);
    keel_add_system(builder, KEEL_UPDATE, input, .sets = KEEL_IN_MODE(Phase, PLAYING));
    keel_add_system(builder, KEEL_UPDATE, collision, .sets = KEEL_IN_MODE(Phase, PLAYING));
    keel_add_system(builder, KEEL_UPDATE, keel_flush, .name = "flush_bites");
    keel_add_system(builder, KEEL_UPDATE, decay, .sets = KEEL_IN_MODE(Phase, PLAYING));
    keel_add_system(builder, KEEL_UPDATE, await_restart, .sets = KEEL_IN_MODE(Phase, GAME_OVER));
}

const keel_module rules_module = {.name = "rules", .install = install, .needs = "keel.random"};
