/* Effects are entities of a second world, which this service owns, so that they can come and go at the rate
 * of frames without touching the simulation's. None is ever updated: how it looks follows from its age. */
#include "view/effects/effects.h"

enum {
    MOST_EFFECTS = 700,
    MOST_PARTICLES =
        450,         /* of those, so that there is room left for the ones that tell the player something */
    MOST_BLASTS = 8, /* at once, since light adds up to a white screen */
    LIGHTNING_KINKS = 5,
};

static const float SIGHT_MARGIN = 120;
static const float GRAVITY = 16;
static const float HEAD_START = 0.04f; /* seconds, so that a burst is never one blot */
static const float KINK_METRES = 0.3f;

KEEL_COMPONENT(Birth, (float, seconds), (uint32_t, story), (uint64_t, seed));

KEEL_QUERY(AllEffects, (read, Effect, effect), (read, Birth, birth));

struct Effects {
    keel_world *world;
    keel_query *all;
    const Camera *camera;
    const Clock *clock;
    keel_random random;
    size_t blasts;
};

KEEL_SERVICE_INIT(init_effects, Effects, effects, (service, Camera, camera), (service, Clock, clock))
{
    *effects = (Effects){keel_world_create(NULL), NULL, camera, clock, keel_random_from_seed(1), 0};
    effects->all = effects->world ? keel_query_create(effects->world, KEEL_TYPE(AllEffects)) : NULL;
    return effects->all != NULL;
}

static void dispose_effects(void *effects)
{
    keel_world_destroy(((Effects *)effects)->world);
}

void start_effect(Effects *effects, Effect effect)
{
    if (keel_world_count(effects->world) >= MOST_EFFECTS ||
        !camera_sees(effects->camera, effect.position, SIGHT_MARGIN) ||
        (effect.look == LOOK_BLAST && effects->blasts++ >= MOST_BLASTS))
        return;
    const Moment now = effects->clock->now;
    keel_spawn(effects->world,
               KEEL_VALUE(Effect, effect.look, effect.position, effect.color, effect.metres, effect.seconds,
                          effect.vector),
               KEEL_VALUE(Birth, now.seconds, now.story, keel_random_bits(&effects->random)));
}

void start_burst(Effects *effects, Effect effect, int count, float speed)
{
    const float room = 1 - (float)keel_world_count(effects->world) / MOST_PARTICLES;
    for (int i = 0; (float)i < (float)count * room; i++) {
        vec3s direction = ground_direction(keel_random_range(&effects->random, 0, FULL_TURN));
        direction.y = keel_random_range(&effects->random, 0.2f, 1.2f);
        effect.vector = glms_vec3_scale(direction, speed * keel_random_range(&effects->random, 0.35f, 1));
        start_effect(effects, effect);
    }
}

static void draw_particle(Scene *scene, const Effect *effect, float age, float left, float angle)
{
    const Art *art = scene->art;
    const float flown = age + HEAD_START;
    const float fall = effect->look == LOOK_MOTE ? 0 : GRAVITY * flown;
    vec3s point = add_scaled(effect->position, effect->vector, flown);
    point.y = fmaxf(point.y - fall * flown / 2, 0);

    if (effect->look == LOOK_SHARD) {
        kit_sprite shard = scene_flare(scene, &art->shard, fixed_at(point), effect->metres);
        shard.rotation = angle + 8 * age;
        scene_stain(scene, shard, effect->color, 3 * left);
    } else if (effect->look == LOOK_SPARK) {
        kit_sprite spark = scene_flare(scene, &art->spark, fixed_at(point), effect->metres);
        point_along(&spark, add_scaled(effect->vector, UPWARDS, -fall), 0);
        spark.scale.x = spark.scale.y;
        scene_shine(scene, spark, effect->color, 2 * left);
    } else {
        scene_shine(scene, scene_flare(scene, &art->star, fixed_at(point), effect->metres * left),
                    effect->color, 1);
    }
}

static void draw_lightning(Scene *scene, const Effect *effect, float left, keel_random *random)
{
    vec3s from = effect->position;
    for (int kink = 1; kink <= LIGHTNING_KINKS; kink++) {
        vec3s to = add_scaled(effect->position, effect->vector, (float)kink / LIGHTNING_KINKS);
        for (int axis = 0; axis < 3 && kink < LIGHTNING_KINKS; axis++)
            to.raw[axis] += keel_random_range(random, -KINK_METRES, KINK_METRES);
        scene_shine(scene, scene_streak(scene, from, to, 8, LAYER_EFFECTS), effect->color, 0.45f * left);
        scene_shine(scene, scene_streak(scene, from, to, 2, LAYER_EFFECTS),
                    kit_color_mix(effect->color, WHITE, 0.6f), 1.5f * left);
        from = to;
    }
}

static void draw_effect(Scene *scene, const Effect *effect, float age, keel_random random)
{
    const Art *art = scene->art;
    const Place place = fixed_at(effect->position);
    const float left = 1 - age / effect->seconds;
    const float grown = effect->metres * (1 - 0.7f * left * left * left);
    const float angle = keel_random_range(&random, 0, FULL_TURN);
    kit_sprite sprite;
    switch (effect->look) {
    case LOOK_SLASH:
        sprite = scene_flare(scene, &art->slash, place, grown);
        sprite.rotation = angle;
        scene_shine(scene, sprite, kit_color_mix(effect->color, WHITE, left), 2 * left);
        break;
    case LOOK_FLASH:
        scene_shine(scene, scene_flare(scene, &art->glow, place, effect->metres), effect->color, left);
        break;
    case LOOK_BLAST:
        scene_shine(scene, scene_decal(scene, &art->shock, place, grown), effect->color, 0.8f * left);
        scene_shine(scene, scene_flare(scene, &art->glow, place, 0.9f * grown), effect->color, 0.5f * left);
        sprite = scene_flare(scene, &art->fireball, place, 0.45f * grown);
        sprite.layer = LAYER_TRAILS;
        sprite.rotation = angle;
        scene_stain(scene, sprite, WHITE, 2.2f * left - 0.6f);
        break;
    case LOOK_WAVE:
        scene_shine(scene, scene_decal(scene, &art->shock, place, grown), effect->color, left);
        break;
    case LOOK_PILLAR:
        sprite = scene_flare(scene, &art->glow, shifted(place, glms_vec3_scale(UPWARDS, grown / 3)), grown);
        sprite.scale.x *= 0.3f * left;
        scene_shine(scene, sprite, effect->color, 1);
        break;
    case LOOK_LIGHTNING:
        draw_lightning(scene, effect, left, &random);
        break;
    default:
        draw_particle(scene, effect, age, left, angle);
    }
}

KEEL_SYSTEM(draw_effects, (service_write, Effects, effects), (service_write, Scene, scene))
{
    keel_entity spent[MOST_EFFECTS];
    size_t spent_count = 0;
    effects->blasts = 0;
    KEEL_BATCHES(AllEffects, batch, effects->all) {
        KEEL_ROWS(i, batch) {
            const float age =
                seconds_since(scene->clock, (Moment){batch.birth.seconds[i], batch.birth.story[i]});
            if (age >= batch.effect[i].seconds) {
                spent[spent_count++] = batch.entities[i];
                continue;
            }
            effects->blasts += batch.effect[i].look == LOOK_BLAST;
            draw_effect(scene, &batch.effect[i], age, keel_random_from_seed(batch.birth.seed[i]));
        }
    }
    if (spent_count > 0)
        keel_despawn_many(effects->world, spent, spent_count);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Effects, .size = sizeof(Effects), .init = KEEL_FUNCTION(init_effects),
                     .dispose = dispose_effects);
    keel_add_system(builder, KEEL_RENDER, draw_effects, .after = "impacts", .sets = DURING_RUN);
}

const keel_module effects_module = {.name = "view.effects", .install = install, .needs = "scene"};
