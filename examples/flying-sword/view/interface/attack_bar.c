/* A button for each attack. Its rim fills until the attack is ready, it glows while the attack lasts, and it
 * flashes red if it is asked for too soon. */
#include "simulation/attacks.h"
#include "simulation/player.h"
#include "view/interface/widgets.h"

enum {
    RIM_STROKES = 40
};

static const float SPACING = 88;
static const float CENTRE_Y = 664;
static const float RADIUS = 28;
static const float REFUSAL_SECONDS = 0.4f;

typedef struct Refusals {
    Moment of_stance[STANCE_RECALL + 1];
} Refusals;
KEEL_SERVICE(Refusals);

typedef struct Slot {
    Action action;
    const char *name;
    kit_color color;
    float readiness; /* 1 or more: it can be used */
    bool active;
    Moment refused;
} Slot;

static kit_point around(kit_point centre, float radius, float angle)
{
    return (kit_point){centre.x + radius * cosf(angle), centre.y + radius * sinf(angle)};
}

static void draw_pattern(Scene *scene, kit_point centre, const Tuning *tuning, Pattern pattern,
                         kit_color color)
{
    const float scale = 0.64f * RADIUS / (formation_radius(tuning, pattern) + TINY);
    kit_point from = centre;
    for (int stroke = 0; stroke <= RIM_STROKES; stroke++) {
        const vec3s offset = formation_offset(tuning, pattern, (float)stroke / RIM_STROKES);
        const kit_point to = {centre.x + scale * offset.z, centre.y + scale * offset.x};
        if (stroke > 0)
            draw_stroke(scene, from, to, 2, color);
        from = to;
    }
}

/* Most are the attack itself, in little. */
static void draw_emblem(Scene *scene, Action action, kit_point centre, kit_color tint)
{
    const float rising = -GLM_PI_4f;
    for (int i = -1; i <= 1 && action == ACTION_FOCUS; i++)
        draw_sword_icon(scene, around(centre, 10 * (float)i, GLM_PI_4f), rising, i ? 0.42f : 0.64f, tint);
    for (int i = 0; i < 5 && action == ACTION_FORMATION; i++) {
        const float angle = FULL_TURN * (float)i / 5;
        draw_sword_icon(scene, around(centre, 14, angle), angle + GLM_PI_2f, 0.36f, tint);
    }
    for (int i = -1; i <= 1 && action == ACTION_FUSION; i++) {
        const float angle = 0.48f * (float)i;
        draw_sword_icon(scene, around(around(centre, 22, 0), -22, angle), angle, 0.54f, tint);
    }
    for (int i = -2; i <= 2 && action == ACTION_RECALL; i++) {
        const float angle = 0.42f * (float)i - GLM_PI_2f;
        draw_sword_icon(scene, around(around(centre, 17, GLM_PI_2f), 20, angle), angle, 0.44f, tint);
    }
}

/* Returns its centre. */
static kit_point draw_slot(Scene *scene, Actions *actions, Slot slot)
{
    const kit_point centre = {MIDDLE + SPACING * (float)((int)slot.action - ACTION_PATTERN), CENTRE_Y};
    const kit_rectangle area = {centre.x - SPACING / 2, centre.y - SPACING / 2, SPACING, SPACING};
    const bool hovered = offer_button(actions, slot.action, area);
    const bool ready = slot.readiness >= 1 || slot.active;
    const kit_sprite glow = round_sprite(&scene->art->glow, centre, 2.4f * RADIUS);

    scene_shine(scene, glow, slot.color, slot.active ? 1 : 0);
    draw_medallion(scene, centre, RADIUS, !ready ? SLATE : hovered || slot.active ? SILK : slot.color);
    for (int stroke = 0; !ready && (float)stroke < slot.readiness * RIM_STROKES; stroke++) {
        const float angle = FULL_TURN * (float)stroke / RIM_STROKES - GLM_PI_2f;
        draw_stroke(scene, around(centre, RADIUS - 1, angle),
                    around(centre, RADIUS - 1, angle + FULL_TURN / RIM_STROKES), 2.5f, slot.color);
    }
    draw_emblem(scene, slot.action, centre, ready ? WHITE : PALE_SLATE);
    scene_shine(scene, glow, CINNABAR, waning(scene->clock, slot.refused, REFUSAL_SECONDS));

    kit_text name = centred(centre.x, centre.y - RADIUS - 12, TEXT_SMALL, ready ? SILK : ASH);
    name.outline = INK;
    draw_text(scene, name, "%s", slot.name);
    draw_key(scene, (kit_point){centre.x, centre.y + RADIUS + 9}, action_hint(actions, slot.action));
    return centre;
}

KEEL_SYSTEM(note_refusals, (event_reader, StanceRefused, events), (service_write, Refusals, refusals),
            (service, Clock, clock))
{
    KEEL_EVENTS(StanceRefused, refused, events)
        refusals->of_stance[refused->stance] = clock->now;
}

static float readiness(float held, float needed)
{
    return held >= needed ? 1 : held / needed;
}

KEEL_SYSTEM(draw_attack_bar, (service_write, Scene, scene), (service_write, Actions, actions),
            (service, Refusals, refusals), (read, Player, player), (read, Formation, formation),
            (mode, Stance, stance), (resource, Tuning, tuning))
{
    const Moment *refused = refusals->of_stance;
    const int32_t taken = stance->current;
    kit_sprite shade =
        round_sprite(&scene->art->blot, (kit_point){MIDDLE, SCREEN_HEIGHT - 10}, 4.2f * SPACING);
    shade.scale.y /= 2.9f;
    scene_stain(scene, shade, INK, 0.6f);

    draw_slot(scene, actions,
              (Slot){ACTION_FOCUS, "Focus", AZURE, readiness(player->mana, tuning->focus.least_mana),
                     taken == STANCE_FOCUS, refused[STANCE_FOCUS]});
    draw_slot(scene, actions,
              (Slot){ACTION_FORMATION, "Formation", AZURE,
                     readiness(player->mana, tuning->formation.least_mana), taken == STANCE_FORMATION,
                     refused[STANCE_FORMATION]});
    draw_slot(scene, actions,
              (Slot){ACTION_FUSION, "Fusion", GOLD, readiness(player->stamina, tuning->fusion.least_stamina),
                     taken == STANCE_FUSION, refused[STANCE_FUSION]});
    draw_slot(scene, actions,
              (Slot){ACTION_RECALL, "Recall", JADE, 1, taken == STANCE_RECALL, refused[STANCE_RECALL]});

    const char *name = formation->pattern == PATTERN_LOTUS ? "Lotus" : "Octagon";
    const kit_point centre = draw_slot(scene, actions, (Slot){ACTION_PATTERN, name, BRONZE, .readiness = 1});
    draw_pattern(scene, centre, tuning, formation->pattern, GOLD);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Refusals, .size = sizeof(Refusals));
    keel_add_system(builder, KEEL_RENDER, note_refusals);
    keel_add_system(builder, KEEL_RENDER, draw_attack_bar, .sets = WHILE_PLAYING);
}

const keel_module attack_bar_module = {
    .name = "view.attack_bar", .install = install, .needs = "scene, view.actions"};
