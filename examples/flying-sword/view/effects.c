/* Sparks and damage numbers. They are entities of a second world, which a service owns, so that they can come
 * and go at the rate of frames without touching the simulation's. */
#include "view/view.h"

#include "kit/font.h"
#include "simulation/combat.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "view/art.h"
#include "view/camera.h"
#include "view/palette.h"

enum {
    MOST_EFFECTS = 2000,
    WOUND_SPARKS = 4,
    DEATH_SPARKS = 12,
};

static const float GRAVITY = 12;
static const float SPARK_SECONDS = 0.45f;
static const float SPARK_SPEED = 5;
static const float SPARK_HEAD_START = 0.08f; /* seconds, so that a burst is never one blot */
static const float NUMBER_SECONDS = 0.55f;
static const float NUMBER_HEIGHT = 13;
static const vec3s NUMBER_START = {{0, 0.6f, 0}};
static const vec3s NUMBER_TOSS = {{0, 5, 0}};

/* Every effect is thrown, and fades as it falls. */
KEEL_COMPONENT(Thrown, (vec3s, position), (vec3s, velocity), (float, age), (float, lifetime),
               (uint32_t, color), struct_layout);
KEEL_COMPONENT(Number, (int32_t, value));

KEEL_QUERY(AllEffects, (write, Thrown, thrown), (optional_read, Number, number));

typedef struct Effects {
    keel_world *world;
    keel_query *all;
    uint64_t tick; /* of the last frame */
    float fraction;
    uint64_t load_count;
} Effects;
KEEL_SERVICE(Effects);

KEEL_SERVICE_INIT(init_effects, Effects, effects)
{
    effects->world = keel_world_create(NULL);
    effects->all = effects->world ? keel_query_create(effects->world, KEEL_TYPE(AllEffects)) : NULL;
    return effects->all != NULL;
}

static void dispose_effects(void *effects)
{
    keel_world_destroy(((Effects *)effects)->world);
}

static bool has_room(const Effects *effects)
{
    return keel_world_count(effects->world) < MOST_EFFECTS;
}

static void throw_sparks(Effects *effects, keel_random *random, vec3s position, int count, kit_color color)
{
    for (int i = 0; i < count && has_room(effects); i++) {
        vec3s direction = ground_direction(keel_random_range(random, 0, FULL_TURN));
        direction.y = keel_random_float(random);
        vec3s velocity = glms_vec3_scale(direction, keel_random_range(random, 1, SPARK_SPEED));
        vec3s start = add_scaled(position, velocity, SPARK_HEAD_START);
        keel_spawn(effects->world, KEEL_VALUE(Thrown, start, velocity, 0, SPARK_SECONDS, color));
    }
}

KEEL_SYSTEM(start_effects, (service_write, Effects, effects), (event_reader, Wound, wounds),
            (event_reader, Death, deaths), (read, Player, player), (random, "sparks", random))
{
    KEEL_EVENTS(Wound, wound, wounds) {
        bool is_player = wound->victim == player->entity;
        throw_sparks(effects, random, wound->position, WOUND_SPARKS, is_player ? CINNABAR : JADE);
        if (has_room(effects))
            keel_spawn(effects->world, KEEL_VALUE(Number, wound->damage),
                       KEEL_VALUE(Thrown, glms_vec3_add(wound->position, NUMBER_START), NUMBER_TOSS, 0,
                                  NUMBER_SECONDS, is_player ? CINNABAR : SILK));
    }
    KEEL_EVENTS(Death, death, deaths)
        throw_sparks(effects, random, death->position, DEATH_SPARKS, EMBER);
}

/* Effects keep the game's time and not the clock's, so they stop for a pause, and in a rewind they fly back
 * to where they began. A load ends them all. */
KEEL_SYSTEM(age_effects, (service_write, Effects, effects), (time, time), (frame, frame), (call, call))
{
    float ticks = (float)(int64_t)(time->tick - effects->tick) + frame->fraction - effects->fraction;
    float step = ticks * time->step_seconds;
    uint64_t load_count = keel_game_load_count(keel_call_game(call));
    bool loaded = load_count != effects->load_count;
    effects->load_count = load_count;
    effects->tick = time->tick;
    effects->fraction = frame->fraction;

    keel_entity spent[MOST_EFFECTS];
    size_t spent_count = 0;
    KEEL_BATCHES(AllEffects, batch, effects->all) {
        KEEL_ROWS(i, batch) {
            Thrown *thrown = &batch.thrown[i];
            thrown->velocity.y -= GRAVITY * step;
            thrown->position = add_scaled(thrown->position, thrown->velocity, step);
            thrown->age += step;
            if (loaded || thrown->age < 0 || thrown->age >= thrown->lifetime)
                spent[spent_count++] = batch.entities[i];
        }
    }
    if (spent_count > 0)
        keel_despawn_many(effects->world, spent, spent_count);
}

KEEL_SYSTEM(draw_effects, (service_write, Effects, effects), (service_write, kit_canvas, canvas),
            (service, Camera, camera), (service, Art, art), (service, kit_font, font))
{
    KEEL_BATCHES(AllEffects, batch, effects->all) {
        KEEL_ROWS(i, batch) {
            const Thrown *thrown = &batch.thrown[i];
            kit_point at = camera_project(camera, thrown->position);
            kit_point heading = screen_offset(thrown->velocity);
            float fade = glm_pow2(thrown->age / thrown->lifetime);
            if (batch.number.value)
                kit_print(canvas, font,
                          (kit_text){at, NUMBER_HEIGHT, KIT_ALIGN_CENTRE, thrown->color, fade * fade,
                                     LAYER_NUMBERS, .outline = INK},
                          "%d", (int)batch.number.value[i]);
            else
                kit_draw(canvas, (kit_sprite){.picture = &art->spark,
                                              .at = at,
                                              .rotation = atan2f(heading.y, heading.x),
                                              .tint = thrown->color,
                                              .fade = fade,
                                              .glows = true,
                                              .layer = LAYER_EFFECTS});
        }
    }
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Effects, .size = sizeof(Effects), .init = KEEL_FUNCTION(init_effects),
                     .dispose = dispose_effects);
    keel_add_system(builder, KEEL_RENDER, age_effects);
    keel_add_system(builder, KEEL_RENDER, start_effects);
    keel_add_system(builder, KEEL_RENDER, draw_effects);
}

const keel_module effects_module = {"effects", install, "camera, art, kit.font"};
