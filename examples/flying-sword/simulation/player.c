/* Spawning the player, and turning the controls into a velocity. */
#include "simulation/player.h"

#include "simulation/combat.h"
#include "simulation/controls.h"
#include "simulation/motion.h"
#include "simulation/run.h"
#include "simulation/simulation.h"
#include "simulation/tuning.h"

KEEL_QUERY(Walking, (write, Walker, walker), (read, Position, position), (write, Velocity, velocity));

KEEL_SYSTEM(spawn_player, (event_reader, RunBegan, beginnings), (write, Player, player),
            (resource, Tuning, tuning), (commands, commands))
{
    KEEL_EVENTS(RunBegan, beginning, beginnings) {
        player->position = (vec3s){{0, tuning->player.height, 0}};
        player->entity = keel_cmd_spawn(commands, STANDING_AT(player->position), KEEL_DEFAULT(Walker),
                                        KEEL_VALUE(Health, .left = tuning->player.health));
    }
}

KEEL_SYSTEM(locate_player, (write, Player, player), (lookup, Position, positions))
{
    Position at;
    if (keel_read(positions, player->entity, Position, &at))
        player->position = (vec3s){{at.x, at.y, at.z}};
}

KEEL_SYSTEM(walk, (batch, Walking, batch), (read, Controls, controls), (resource, Tuning, tuning),
            (time, time))
{
    const float speed = tuning->player.speed;
    const vec3s push = at_most(ground_offset(glms_vec3_zero(), controls->move), 1);
    KEEL_ROWS(i, batch) {
        if (controls->walk_to_cursor) {
            batch.walker.destination[i] = controls->cursor;
            batch.walker.has_destination[i] = true;
        }
        if (glms_vec3_norm2(push) > 0)
            batch.walker.has_destination[i] = false;

        vec3s velocity = glms_vec3_scale(push, speed);
        if (batch.walker.has_destination[i]) {
            vec3s remaining = ground_offset(VECTOR_AT(batch.position, i), batch.walker.destination[i]);
            vec3s in_one_step = glms_vec3_divs(remaining, time->step_seconds);
            velocity = at_most(in_one_step, speed);
            batch.walker.has_destination[i] = glms_vec3_norm(in_one_step) > speed;
        }

        SET_VECTOR_AT(batch.velocity, i, velocity);
        if (glms_vec3_norm2(velocity) > 0)
            batch.walker.facing[i] = glms_vec3_normalize(velocity);
    }
}

KEEL_SYSTEM(lose_run, (event_reader, Death, deaths), (read, Player, player), (write, Run, run),
            (event_writer, RunEnded, endings))
{
    KEEL_EVENTS(Death, death, deaths) {
        if (death->victim == player->entity) {
            run->phase = RUN_DEFEATED;
            keel_send(endings, RunEnded, run->number);
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_component(builder, Walker);
    keel_add_state(builder, Player);
    keel_add_system(builder, STAGE_SET_UP, spawn_player, .after = "begin_run");
    keel_add_system(builder, STAGE_SENSE, locate_player);
    keel_add_system(builder, STAGE_STEER, walk, .when = WHILE_PLAYING);
    keel_add_system(builder, STAGE_RESOLVE, lose_run, .after = "take_hits");
}

const keel_module player_module = {"player", install, "run, motion, combat"};
