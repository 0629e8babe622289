/* The screens that stop a run: the pause, the choice of an upgrade, and its two endings. Each is a system
 * that runs in one mode. They only draw and offer buttons; the simulation decides what a press does. */
#include "simulation/swords.h"
#include "view/interface/widgets.h"

#include <inttypes.h>

static const kit_point CARD_SIZE = {280, 360};
static const float CARD_TOP = 208;
static const float CARD_SPACING = 312;
static const float CARD_LIFT = 10;
static const float BUTTON_SPREAD = 145;

/* What it does, then how: by keyboard and mouse, by touch and by pad, as kit_device has them. */
static const char *const LESSONS[][4] = {
    {"Move; your swords fight by themselves", "WASD or click", "Touch the ground", "Left stick"},
    {"Focus: spend all mana on one piercing throw", "Right click or F", "Tap its button", "RT"},
    {"Formation: swords circle you, draining mana", "Q", "Tap its button", "X"},
    {"Change the formation's pattern", "E", "Tap its button", "Y"},
    {"Fusion: dash unharmed, draining stamina", "Hold Space", "Hold and drag", "Hold LT"},
    {"Recall your swords, and restore their spirit", "R", "Tap its button", "B"},
    {"Rewind time, up to five seconds", "Hold Backspace", "Hold Backspace", "Hold Back"},
    {"Save, load, mute", "F5, F9, M", "F5, F9, M", "F5, F9, M"},
};

static void draw_heading(Scene *scene, float y, float size, const char *text, kit_color color)
{
    kit_sprite glow = round_sprite(&scene->art->glow, (kit_point){MIDDLE, y}, 7 * size);
    glow.scale.y /= 3.5f;
    scene_shine(scene, glow, color, 0.3f);
    kit_text style = centred(MIDDLE, y, size, color);
    style.spacing = size / 24;
    draw_text(scene, style, "%s", text);
    draw_divider(scene, (kit_point){MIDDLE, y + 0.78f * size}, 460, color);
}

static void dim_field(Scene *scene, kit_color color)
{
    draw_box(scene, (kit_rectangle){0, 0, SCREEN_WIDTH, SCREEN_HEIGHT}, color);
}

KEEL_SYSTEM(draw_pause, (service_write, Scene, scene), (service_write, Actions, actions),
            (service, kit_devices, devices), (read, Upgrades, upgrades))
{
    dim_field(scene, WITH_ALPHA(INK, 0xa8));
    draw_heading(scene, 122, 48, "Paused", JADE);
    draw_panel(scene, (kit_rectangle){MIDDLE - 320, 190, 640, 300}, BRONZE);
    for (size_t i = 0; i < sizeof LESSONS / sizeof LESSONS[0]; i++) {
        const float y = 224 + 33 * (float)i;
        draw_text(scene, aligned(KIT_ALIGN_RIGHT, MIDDLE - 140, y, TEXT_BODY, GOLD), "%s",
                  LESSONS[i][1 + devices->latest]);
        draw_text(scene, aligned(KIT_ALIGN_LEFT, MIDDLE - 116, y, TEXT_BODY, SILK), "%s", LESSONS[i][0]);
    }
    draw_button(scene, actions, ACTION_CONFIRM, (kit_point){MIDDLE - BUTTON_SPREAD, 545}, "Go on");
    draw_button(scene, actions, ACTION_LEAVE, (kit_point){MIDDLE + BUTTON_SPREAD, 545}, "Give up");
    draw_upgrades(scene, upgrades, (kit_point){MIDDLE, 664});
}

/* A pip for each rank: those that are held, the one on offer, and those to come. */
static void draw_ranks(Scene *scene, kit_point centre, int32_t held, int32_t last, kit_color color)
{
    const float spacing = fminf(22, 0.8f * CARD_SIZE.x / (float)last);
    for (int32_t rank = 0; rank < last && spacing >= 1; rank++) {
        const kit_point at = {centre.x + spacing * ((float)rank - (float)(last - 1) / 2), centre.y};
        scene_stain(scene, round_sprite(&scene->art->disc, at, 5), rank < held ? color : SLATE, 1);
        if (rank == held)
            scene_stain(scene, round_sprite(&scene->art->star, at, 13), WHITE, 1);
    }
}

static void draw_card(Scene *scene, kit_rectangle card, bool selected, UpgradeKind kind,
                      const UpgradeTuning *upgrade, int32_t rank)
{
    const Art *art = scene->art;
    const kit_color color = upgrade_color(kind);
    const kit_point emblem = {card.x + card.width / 2, card.y + 106};
    draw_panel(scene, card, selected ? GOLD : PALE_SLATE);
    scene_shine(scene, round_sprite(&art->glow, emblem, 135), color, selected ? 0.55f : 0.3f);
    scene_shine(scene, round_sprite(&art->seal, emblem, 80), color, selected ? 0.5f : 0.25f);
    draw_medallion(scene, emblem, 48, color);
    scene_stain(scene, round_sprite(&art->upgrades[kind], emblem, 34), color, 1);

    draw_text(scene, centred(emblem.x, card.y + 214, TEXT_LARGE, selected ? GOLD : SILK), "%s",
              upgrade->name);
    kit_text description = centred(emblem.x, card.y + 244, TEXT_BODY, MIST);
    description.middle = false;
    description.wrap = card.width - 40;
    description.leading = 1.25f;
    draw_text(scene, description, "%s", upgrade->description);
    draw_ranks(scene, (kit_point){emblem.x, card.y + card.height - 32}, rank, upgrade->last_rank, color);
}

KEEL_SYSTEM(draw_offers, (service_write, Scene, scene), (service_write, Actions, actions),
            (read, Offers, offers), (read, Upgrades, upgrades), (read, Progress, progress),
            (resource, Tuning, tuning))
{
    dim_field(scene, WITH_ALPHA(INK, 0xa8));
    draw_heading(scene, 112, 48, "Breakthrough", GOLD);
    draw_text(scene, centred(MIDDLE, 174, TEXT_BODY, SILK), "You have reached level %d. Choose an art.",
              (int)progress->level);
    for (int32_t i = 0; i < offers->count; i++) {
        const Action action = (Action)(ACTION_FIRST_OFFER + i);
        const UpgradeKind kind = offers->kinds[i];
        const float x = MIDDLE + CARD_SPACING * ((float)i - (float)(offers->count - 1) / 2);
        kit_rectangle card = {x - CARD_SIZE.x / 2, CARD_TOP + CARD_LIFT, CARD_SIZE.x, CARD_SIZE.y};
        const bool selected = offer_button(actions, action, card);
        card.y -= selected ? CARD_LIFT : 0;
        draw_card(scene, card, selected, kind, upgrade_tuning(tuning, kind), upgrades->ranks[kind]);
        draw_key(scene, (kit_point){x, card.y + card.height}, action_hint(actions, action));
    }
    draw_upgrades(scene, upgrades, (kit_point){MIDDLE, 664});
}

/* Draws a column's name, and gives the style of its figure. */
static kit_text summary_column(Scene *scene, int column, const char *name)
{
    const float x = MIDDLE + 150 * (float)(column - 2);
    draw_text(scene, centred(x, 462, TEXT_SMALL, MIST), "%s", name);
    return centred(x, 492, 32, SILK);
}

KEEL_SYSTEM(draw_ending, (service_write, Scene, scene), (service_write, Actions, actions),
            (mode, Phase, phase), (read, Run, run), (read, Progress, progress), (read, Arsenal, arsenal),
            (read, Upgrades, upgrades), (resource, Tuning, tuning), (service, kit_devices, devices))
{
    const bool won = phase->current == PHASE_VICTORY;
    const kit_color color = won ? GOLD : CINNABAR;
    dim_field(scene, won ? WITH_ALPHA(INK, 0xd4) : 0x12070cd8);
    draw_heading(scene, 120, TEXT_TITLE, won ? "Victory" : "Defeat", color);
    if (won)
        draw_text(scene, centred(MIDDLE, 208, TEXT_BODY, SILK), "%s has fallen, and the night is over.",
                  tuning->enemies.boss.name);
    else
        draw_text(scene, centred(MIDDLE, 208, TEXT_BODY, SILK), "Hold %s to turn back time, and try again.",
                  devices->latest == KIT_GAMEPAD ? "Back" : "Backspace");

    const kit_point centre = {MIDDLE, 330};
    scene_shine(scene, round_sprite(&scene->art->glow, centre, 220), color, 0.45f);
    for (int i = -4; i <= 4; i++) {
        const float angle = 0.36f * (float)i - GLM_PI_2f;
        const kit_point fanned = {centre.x + 76 * cosf(angle), centre.y + 14 + 76 * sinf(angle)};
        const kit_point planted = {centre.x + 34 * (float)i, centre.y + 26 + 9 * (float)(i * i % 3)};
        draw_sword_icon(scene, won ? fanned : planted, won ? angle : GLM_PI_2f + 0.12f * (float)(i * 5 % 3),
                        1, won ? WHITE : MIST);
    }
    kit_draw(scene->canvas,
             (kit_sprite){.picture = &scene->art->cultivator[won ? GESTURE_CALLING : GESTURE_GUIDING][0],
                          .at = {centre.x, centre.y + (won ? 30 : 62)},
                          .scale = {1.5f, 1.5f},
                          .rotation = won ? 0 : -GLM_PI_2f,
                          .layer = LAYER_INTERFACE});

    draw_panel(scene, (kit_rectangle){MIDDLE - 410, 436, 820, 150}, won ? GOLD : DARK_CINNABAR);
    draw_duration(scene, summary_column(scene, 0, "Time"), run->elapsed_ns);
    draw_text(scene, summary_column(scene, 1, "Level"), "%d", (int)progress->level);
    draw_text(scene, summary_column(scene, 2, "Kills"), "%" PRIu32, progress->kills);
    draw_text(scene, summary_column(scene, 3, "Swords"), "%d", (int)arsenal->swords);
    const bool is_best = run->number > 1 && progress->score > progress->best_score;
    draw_text(scene, summary_column(scene, 4, is_best ? "Best score yet" : "Score"), "%" PRIu64,
              progress->score);
    draw_upgrades(scene, upgrades, (kit_point){MIDDLE, 546});

    draw_button(scene, actions, ACTION_CONFIRM, (kit_point){MIDDLE - BUTTON_SPREAD, 642}, "Begin again");
    draw_button(scene, actions, ACTION_LEAVE, (kit_point){MIDDLE + BUTTON_SPREAD, 642}, "To the title");
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_pause, .sets = KEEL_IN_MODE(Phase, PHASE_PAUSED));
    keel_add_system(builder, KEEL_RENDER, draw_offers, .sets = KEEL_IN_MODE(Phase, PHASE_CHOOSING));
    keel_add_system(builder, KEEL_RENDER, draw_ending,
                    .sets = KEEL_IN_MODE(Phase, PHASE_VICTORY, PHASE_DEFEAT));
}

const keel_module screens_module = {
    .name = "view.screens", .install = install, .needs = "scene, view.actions"};
