/* The autopilot makes for the nearest blue square, at a hand's pace and blind to black ones on the way. */
#include "rules.h"

#include <cglm/struct.h>

static const float PIXELS_PER_TICK = 7;
static const uint64_t TICKS_BETWEEN_CLICKS = 180;

typedef struct Autopilot {
    keel_query *food;
} Autopilot;
KEEL_SERVICE(Autopilot);

KEEL_SERVICE_INIT(init_autopilot, Autopilot, pilot, (query, Food, food))
{
    pilot->food = food;
    return true;
}

void autoplay(keel_game *game)
{
    const Controls *hand = keel_state(game, Controls);
    vec2s way = {{0, 0}};
    float nearest = INFINITY;
    KEEL_BATCHES(Food, food, keel_service(game, Autopilot)->food) {
        KEEL_ROWS(i, food) {
            vec2s offset = {{food.at.x[i] - hand->x, food.at.y[i] - hand->y}};
            if (food.size.half[i] <= LARGEST_SAFE_SIZE && glms_vec2_norm(offset) < nearest) {
                way = offset;
                nearest = glms_vec2_norm(offset);
            }
        }
    }
    way = glms_vec2_scale_as(way, keel_minf(nearest, PIXELS_PER_TICK));
    keel_set_input(game, Controls, hand->x + way.x, hand->y + way.y,
                   .restart = keel_game_tick(game) % TICKS_BETWEEN_CLICKS == 0);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Autopilot, .size = sizeof(Autopilot), .init = KEEL_FUNCTION(init_autopilot));
}

const keel_module autoplay_module = {.name = "autoplay", .install = install, .needs = "rules"};
