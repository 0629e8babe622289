/* Damage numbers. A late second has hundreds of wounds, so quick wounds to one victim add up to one number,
 * no number starts on top of another, and there are only so many. The player's own always shows. */
#include "view/scene.h"

enum {
    PLAYERS_NUMBER,
    NUMBERS = 12,
};

static const float SECONDS = 0.7f;
static const float ADDING_SECONDS = 0.35f; /* from its start */
static const kit_point ELBOW_ROOM = {58, 44};
static const float CLEAR_METRES = 1.5f;
static const float START_PIXELS = 42; /* above the wound */
static const float RISE_PIXELS = 26;

typedef struct Number {
    Moment born;
    keel_entity victim;
    vec3s position;
    int64_t damage;
    bool critical;
} Number;

typedef struct Numbers {
    Number all[NUMBERS];
} Numbers;
KEEL_SERVICE(Numbers);

/* The number to add this wound to, which may be a fresh one; or NULL. */
static Number *number_for(Numbers *numbers, const Clock *clock, const Wound *wound)
{
    Number *vacant = NULL;
    bool crowded = false;
    for (Number *number = &numbers->all[PLAYERS_NUMBER + 1]; number < numbers->all + NUMBERS; number++) {
        const float age = seconds_since(clock, number->born);
        const kit_point apart = screen_offset(glms_vec3_sub(number->position, wound->position));
        if (age >= SECONDS)
            vacant = number;
        else if (number->victim == wound->victim && age < ADDING_SECONDS)
            return number;
        else
            crowded |= fabsf(apart.x) < ELBOW_ROOM.x && fabsf(apart.y) < ELBOW_ROOM.y;
    }
    if (!vacant || crowded)
        return NULL;
    *vacant = (Number){.born = clock->now, .victim = wound->victim, .position = wound->position};
    return vacant;
}

KEEL_SYSTEM(count_wounds, (event_reader, Wound, wounds), (service_write, Numbers, numbers),
            (service, Camera, camera), (service, Clock, clock))
{
    KEEL_EVENTS(Wound, wound, wounds) {
        if (wound->cause == CAUSE_ENEMY) {
            numbers->all[PLAYERS_NUMBER] =
                (Number){clock->now, wound->victim, wound->position, -wound->damage, true};
            continue;
        }
        const bool hides_player =
            glms_vec3_norm(ground_offset(camera->focus, wound->position)) < CLEAR_METRES;
        if (hides_player || !camera_sees(camera, wound->position, 0))
            continue;
        Number *number = number_for(numbers, clock, wound);
        if (number) {
            number->damage += wound->damage;
            number->critical |= wound->critical;
        }
    }
}

KEEL_SYSTEM(draw_numbers, (service, Numbers, numbers), (service_write, Scene, scene))
{
    for (size_t i = 0; i < NUMBERS; i++) {
        const Number *number = &numbers->all[i];
        const float left = waning(scene->clock, number->born, SECONDS);
        if (left == 0)
            continue;
        kit_text style = {.at = camera_project(scene->camera, number->position),
                          .size = number->critical ? 24 : 17,
                          .alignment = KIT_ALIGN_CENTRE,
                          .color = i == PLAYERS_NUMBER ? CINNABAR
                                   : number->critical  ? GOLD
                                                       : SILK,
                          .fade = 1 - 4 * left,
                          .layer = LAYER_NUMBERS,
                          .depth = INFINITY,
                          .outline = INK};
        style.at.y -= START_PIXELS + RISE_PIXELS * (1 - left * left);
        kit_print(scene->canvas, scene->font, style, "%lld", (long long)number->damage);
    }
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Numbers, .size = sizeof(Numbers));
    keel_add_system(builder, KEEL_RENDER, count_wounds);
    keel_add_system(builder, KEEL_RENDER, draw_numbers, .sets = KEEL_IN_MODE(Phase, PHASE_PLAYING));
}

const keel_module numbers_module = {.name = "view.numbers", .install = install, .needs = "scene"};
