/* Dark lacquer with bronze edges, made of rectangles and the round pictures. */
#include "view/interface/widgets.h"

enum {
    SECONDS_PER_MINUTE = 60
};

static const kit_color LACQUER = 0x0e1826f0;
static const float CORNER = 12;
static const kit_point BUTTON_SIZE = {250, 50};
static const float UPGRADE_SPACING = 48;

kit_text aligned(kit_alignment alignment, float x, float y, float size, kit_color color)
{
    return (kit_text){{x, y},        size,          alignment, color, .layer = LAYER_INTERFACE,
                      .shadow = INK, .middle = true};
}

kit_text centred(float x, float y, float size, kit_color color)
{
    return aligned(KIT_ALIGN_CENTRE, x, y, size, color);
}

void draw_duration(Scene *scene, kit_text style, int64_t duration_ns)
{
    const int seconds = (int)(duration_ns / KEEL_SECOND);
    draw_text(scene, style, "%d:%02d", seconds / SECONDS_PER_MINUTE, seconds % SECONDS_PER_MINUTE);
}

void draw_box(Scene *scene, kit_rectangle area, kit_color color)
{
    kit_draw_rectangle(scene->canvas, area, color, LAYER_INTERFACE);
}

/* kit_draw_line has hard edges, which show on a slope. */
void draw_stroke(Scene *scene, kit_point from, kit_point to, float width, kit_color color)
{
    kit_draw(scene->canvas,
             (kit_sprite){.picture = &scene->art->streak,
                          .at = from,
                          .scale = {hypotf(to.x - from.x, to.y - from.y), width / STREAK_WIDTH},
                          .rotation = atan2f(to.y - from.y, to.x - from.x),
                          .tint = color,
                          .layer = LAYER_INTERFACE});
}

static kit_rectangle grown(kit_rectangle area, float by)
{
    return (kit_rectangle){area.x - by, area.y - by, area.width + 2 * by, area.height + 2 * by};
}

static void draw_frame(Scene *scene, kit_rectangle area, kit_color color)
{
    draw_box(scene, (kit_rectangle){area.x, area.y, area.width, 1}, color);
    draw_box(scene, (kit_rectangle){area.x, area.y + area.height - 1, area.width, 1}, color);
    draw_box(scene, (kit_rectangle){area.x, area.y, 1, area.height}, color);
    draw_box(scene, (kit_rectangle){area.x + area.width - 1, area.y, 1, area.height}, color);
}

void draw_panel(Scene *scene, kit_rectangle area, kit_color edge)
{
    draw_box(scene, area, LACQUER);
    draw_frame(scene, area, edge);
    draw_frame(scene, grown(area, -5), WITH_ALPHA(edge, 0x48));
    for (int corner = 0; corner < 4; corner++) {
        const float right = corner & 1 ? 1 : 0;
        const float below = corner & 2 ? 1 : 0;
        const kit_rectangle outer = grown(area, 1);
        draw_box(scene,
                 (kit_rectangle){outer.x + right * (outer.width - CORNER),
                                 outer.y + below * (outer.height - 3), CORNER, 3},
                 edge);
        draw_box(scene,
                 (kit_rectangle){outer.x + right * (outer.width - 3),
                                 outer.y + below * (outer.height - CORNER), 3, CORNER},
                 edge);
    }
}

void draw_bar(Scene *scene, kit_rectangle area, float share, kit_color color)
{
    draw_box(scene, grown(area, 2), LACQUER);
    draw_frame(scene, grown(area, 2), WITH_ALPHA(BRONZE, 0xc0));
    draw_box(scene, area, WITH_ALPHA(color, 0x28));
    area.width *= fminf(share, 1);
    draw_box(scene, area, kit_color_mix(color, INK, 0.18f));
    area.height = floorf(area.height / 2);
    draw_box(scene, area, color);
}

kit_sprite round_sprite(const kit_picture *picture, kit_point centre, float radius)
{
    return (kit_sprite){.picture = picture,
                        .at = centre,
                        .scale = scale_to_radius(picture, radius),
                        .layer = LAYER_INTERFACE};
}

void draw_divider(Scene *scene, kit_point centre, float width, kit_color color)
{
    kit_sprite line = round_sprite(&scene->art->blot, centre, width / 2);
    line.scale.y = scale_to_radius(line.picture, 1).y;
    scene_stain(scene, line, color, 0.8f);
    scene_stain(scene, round_sprite(&scene->art->star, centre, 9), color, 1);
}

void draw_medallion(Scene *scene, kit_point centre, float radius, kit_color rim)
{
    scene_stain(scene, round_sprite(&scene->art->disc, centre, radius), LACQUER, 1);
    scene_stain(scene, round_sprite(&scene->art->ring, centre, radius), rim, 1);
}

void draw_sword_icon(Scene *scene, kit_point centre, float angle, float size, kit_color tint)
{
    kit_draw(scene->canvas, (kit_sprite){.picture = &scene->art->swords[ELEMENT_NONE],
                                         .at = centre,
                                         .scale = {size, size},
                                         .rotation = angle,
                                         .tint = tint,
                                         .layer = LAYER_INTERFACE});
}

void draw_key(Scene *scene, kit_point centre, const char *hint)
{
    if (!hint[0])
        return;
    const kit_text style = centred(centre.x, centre.y, TEXT_SMALL, SILK);
    const float half = ceilf(fmaxf(kit_measure(scene->font, style, "%s", hint).width / 2 + 6, 11));
    const kit_rectangle cap = {centre.x - half, centre.y - 10, 2 * half, 20};
    draw_box(scene, cap, NIGHT);
    draw_frame(scene, cap, ASH);
    draw_text(scene, style, "%s", hint);
}

void draw_button(Scene *scene, Actions *actions, Action action, kit_point centre, const char *label)
{
    const kit_rectangle area = {centre.x - BUTTON_SIZE.x / 2, centre.y - BUTTON_SIZE.y / 2, BUTTON_SIZE.x,
                                BUTTON_SIZE.y};
    const bool selected = offer_button(actions, action, area);
    draw_panel(scene, area, selected ? GOLD : PALE_SLATE);
    draw_text(scene, centred(centre.x, centre.y, TEXT_LARGE, selected ? GOLD : MIST), "%s", label);
    draw_key(scene, (kit_point){centre.x, area.y + area.height + 6},
             action_hint(actions, selected                   ? ACTION_CONFIRM
                                  : action == ACTION_CONFIRM ? ACTION_NONE
                                                             : action));
}

kit_color upgrade_color(UpgradeKind kind)
{
    if (kind >= UPGRADE_LIGHTNING)
        return element_color((Element)(ELEMENT_LIGHTNING + kind - UPGRADE_LIGHTNING));
    if (kind == UPGRADE_VITALITY || kind == UPGRADE_RENEWAL)
        return BLOSSOM;
    return kind == UPGRADE_MANA ? AZURE : kind <= UPGRADE_SPIRIT ? JADE : LEAF;
}

void draw_upgrades(Scene *scene, const Upgrades *upgrades, kit_point centre)
{
    kit_point at = {centre.x + UPGRADE_SPACING / 2, centre.y};
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++)
        at.x -= upgrades->ranks[kind] > 0 ? UPGRADE_SPACING / 2 : 0;
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++) {
        if (upgrades->ranks[kind] == 0)
            continue;
        draw_medallion(scene, at, 20, BRONZE);
        scene_stain(scene, round_sprite(&scene->art->upgrades[kind], at, 14), upgrade_color(kind), 1);
        kit_text rank = centred(at.x + 15, at.y + 16, TEXT_SMALL, SILK);
        rank.outline = INK;
        draw_text(scene, rank, "%d", (int)upgrades->ranks[kind]);
        at.x += UPGRADE_SPACING;
    }
}
