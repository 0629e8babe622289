/* The autopilot backs away from enemies, the nearest most of all, while circling where the run began. It
 * remembers nothing, so it can take over at any tick. */
#include "simulation/autoplay.h"

#include "simulation/controls.h"
#include "simulation/enemies.h"
#include "simulation/motion.h"
#include "simulation/player.h"

static const float FEAR = 3;        /* its urge to leave an enemy that is one metre away */
static const float STROLL = 0.35f;  /* its urge to circle */
static const float TETHER = 0.03f;  /* its urge to go back, for each metre that it has strayed */
static const float CLOSEST = 0.01f; /* that an enemy is taken to be, squared */

KEEL_QUERY(Threats, (with, Enemy), (read, Position, position));

typedef struct Autopilot {
    keel_query *threats;
    const Player *player;
} Autopilot;
KEEL_SERVICE(Autopilot);

KEEL_SERVICE_INIT(init_autopilot, Autopilot, pilot, (query, Threats, threats), (read, Player, player))
{
    *pilot = (Autopilot){threats, player};
    return true;
}

static vec3s choose_move(const Autopilot *pilot)
{
    const vec3s position = pilot->player->position;
    const vec3s home = ground_offset(position, glms_vec3_zero());
    vec3s around = glms_vec3_scale_as((vec3s){{-home.z, 0, home.x}}, STROLL);
    vec3s urge = add_scaled(around, home, TETHER);

    KEEL_BATCHES(Threats, batch, pilot->threats) {
        KEEL_ROWS(i, batch) {
            vec3s away = ground_offset(VECTOR_AT(batch.position, i), position);
            float squared = keel_maxf(glms_vec3_norm2(away), CLOSEST);
            urge = add_scaled(urge, away, FEAR / (squared * squared));
        }
    }
    return urge;
}

void autoplay(keel_game *game)
{
    keel_set_input(game, Controls, .move = choose_move(keel_service(game, Autopilot)), .confirm = true);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Autopilot, .size = sizeof(Autopilot), .init = KEEL_FUNCTION(init_autopilot));
}

const keel_module autoplay_module = {"autoplay", install, "player"};
