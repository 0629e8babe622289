/* An aura is a component that wears off unless it is renewed. So a neighbour weakens whether it strays or the
 * wraith dies, and neither has to keep track of the other. */
#include "simulation/enemies.h"

#include "simulation/flow.h"
#include "simulation/motion.h"
#include "simulation/simulation.h"

static const float PULSES_LASTED = 1.5f;

KEEL_QUERY(Wraiths, (write, Aura, aura), (read, Position, position));
KEEL_QUERY(Fading, (write, Empowered, empowered));

KEEL_SYSTEM(define_wraith, (game, game))
{
    keel_add(keel_game_world(game), keel_prefab_find(game, enemy_prefab(ENEMY_WRAITH)), Aura);
}

typedef struct Pulse {
    keel_commands *commands;
    float seconds;
} Pulse;

static bool empower(const keel_spatial_hit *enemy, void *context)
{
    const Pulse *pulse = context;
    return keel_cmd_set(pulse->commands, enemy->entity, Empowered, pulse->seconds);
}

KEEL_SYSTEM(pulse_auras, (batch, Wraiths, batch), (spatial, spatial), (resource, Tuning, tuning),
            (time, time), (event_writer, AuraPulsed, pulses), (commands, commands))
{
    Pulse pulse = {commands, tuning->aura.pulse_seconds * PULSES_LASTED};
    KEEL_ROWS(i, batch) {
        batch.aura.seconds[i] -= time->step_seconds;
        if (batch.aura.seconds[i] > 0)
            continue;
        batch.aura.seconds[i] = tuning->aura.pulse_seconds;
        const keel_overlap_desc aura = {.centre = VECTOR_AT(batch.position, i),
                                        .radius = tuning->aura.radius,
                                        .layers = COMMON_ENEMIES,
                                        .ignore = batch.entities[i]};
        keel_spatial_visit(spatial, &aura, empower, &pulse);
        keel_send(pulses, AuraPulsed, aura.centre, aura.radius);
    }
}

KEEL_SYSTEM(fade_power, (batch, Fading, batch), (time, time), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        batch.empowered.seconds[i] -= time->step_seconds;
        if (batch.empowered.seconds[i] <= 0)
            keel_cmd_remove(commands, batch.entities[i], Empowered);
    }
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_STARTUP, define_wraith, .after = "define_enemies");
    keel_add_system(builder, STAGE_SENSE, fade_power, .sets = WHILE_PLAYING);
    keel_add_system(builder, STAGE_STEER, pulse_auras, .sets = WHILE_PLAYING);
}

const keel_module wraith_module = {.name = "wraith", .install = install, .needs = "enemies"};
