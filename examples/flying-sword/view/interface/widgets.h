/* The pieces that the HUD and the screens are made of. All lie in one layer, in the order drawn. */
#ifndef VIEW_WIDGETS_H
#define VIEW_WIDGETS_H

#include "simulation/progression.h"
#include "view/interface/actions.h"
#include "view/scene.h"

#define MIDDLE (SCREEN_WIDTH / 2.0f)

/* Sizes of text. */
enum {
    TEXT_SMALL = 14,
    TEXT_BODY = 18,
    TEXT_LARGE = 24,
    TEXT_HEADING = 36,
    TEXT_TITLE = 72,
};

/* The style of text that is centred on a point, or that starts or ends level with it. */
kit_text centred(float x, float y, float size, kit_color color);
kit_text aligned(kit_alignment alignment, float x, float y, float size, kit_color color);

#define draw_text(scene, ...) kit_print((scene)->canvas, (scene)->font, __VA_ARGS__)

/* As minutes and seconds. */
void draw_duration(Scene *scene, kit_text style, int64_t duration_ns);

void draw_box(Scene *scene, kit_rectangle area, kit_color color);
void draw_stroke(Scene *scene, kit_point from, kit_point to, float width, kit_color color);
void draw_panel(Scene *scene, kit_rectangle area, kit_color edge);
void draw_bar(Scene *scene, kit_rectangle area, float share, kit_color color);
void draw_divider(Scene *scene, kit_point centre, float width, kit_color color);

/* A round picture of that radius. */
kit_sprite round_sprite(const kit_picture *picture, kit_point centre, float radius);
void draw_medallion(Scene *scene, kit_point centre, float radius, kit_color rim);
void draw_sword_icon(Scene *scene, kit_point centre, float angle, float size, kit_color tint);

/* Draws nothing for "". */
void draw_key(Scene *scene, kit_point centre, const char *hint);
void draw_button(Scene *scene, Actions *actions, Action action, kit_point centre, const char *label);

kit_color upgrade_color(UpgradeKind kind);
/* Those that have been learnt, with their ranks, in a row about its centre. */
void draw_upgrades(Scene *scene, const Upgrades *upgrades, kit_point centre);

#endif
