/* An emblem for each upgrade. */
#include "view/art/brush.h"

static const float RADIUS = 32;
static const float PEN = 3.6f;
static const kit_ink PALE = {.color = WHITE, .shade = 0xc8c8c8ff};
static const kit_ink DARK = {.color = INK};

static void paint_upright_sword(kit_sketch *icon, float x, float size)
{
    kit_paint_polygon(icon, PALE, {x, -30 * size}, {x + 5 * size, -21 * size}, {x + 4 * size, 12 * size},
                      {x - 4 * size, 12 * size}, {x - 5 * size, -21 * size});
    kit_paint_line(icon, PALE, PEN * size, {x - 10 * size, 14 * size}, {x + 10 * size, 14 * size});
    kit_paint_line(icon, PALE, PEN * size, {x, 14 * size}, {x, 28 * size});
}

static void paint_spiral(kit_sketch *icon)
{
    kit_point points[40];
    const size_t count = sizeof points / sizeof points[0];
    for (size_t i = 0; i < count; i++)
        points[i] = polar(2 + 0.64f * (float)i, 0.36f * (float)i);
    kit_paint_line_through(icon, PALE, PEN, points, count);
}

static void paint_snowflake(kit_sketch *icon)
{
    for (int arm = 0; arm < 6; arm++) {
        const float angle = ((float)arm + 0.5f) * GLM_PIf / 3;
        kit_paint_line(icon, PALE, PEN, {0, 0}, polar(28, angle));
        kit_paint_line(icon, PALE, PEN - 1, polar(25, angle - 0.33f), polar(16, angle),
                       polar(25, angle + 0.33f));
    }
}

static void paint_emblem(kit_sketch *icon, UpgradeKind kind)
{
    switch (kind) {
    case UPGRADE_EDGE:
        paint_upright_sword(icon, 0, 1);
        kit_paint_polygon(icon, PALE, {16, -24}, {18, -16}, {26, -14}, {18, -12}, {16, -4}, {14, -12},
                          {8, -14}, {14, -16});
        break;
    case UPGRADE_SWORDS:
        paint_upright_sword(icon, 0, 1);
        icon->symmetric = true;
        paint_upright_sword(icon, 19, 0.68f);
        break;
    case UPGRADE_HASTE:
        icon->symmetric = true;
        kit_paint_polygon(icon, PALE, {-1, -24}, {4, -19}, {5, -12}, {19, -14}, {31, 6}, {17, -3}, {4, 2},
                          {4, 10}, {11, 29}, {-1, 14});
        break;
    case UPGRADE_REACH:
        kit_paint_line(icon, PALE, PEN, {-29, 0}, {-15, -12}, {0, -16}, {15, -12}, {29, 0}, {15, 12}, {0, 16},
                       {-15, 12}, {-29, 0});
        kit_paint_ring(icon, PALE, 0, 0, 10, 6.5f);
        break;
    case UPGRADE_INSIGHT:
        kit_paint_ring(icon, PALE, 0, 0, 21, PEN);
        kit_paint_polygon(icon, PALE, {0, -31}, {5, -5}, {31, 0}, {5, 5}, {0, 31}, {-5, 5}, {-31, 0},
                          {-5, -5});
        break;
    case UPGRADE_SPIRIT:
        paint_spiral(icon);
        break;
    case UPGRADE_VITALITY:
        kit_paint_polygon(icon, PALE, {0, -13}, {7, -22}, {18, -23}, {26, -15}, {25, -1}, {0, 26}, {-25, -1},
                          {-26, -15}, {-18, -23}, {-7, -22});
        break;
    case UPGRADE_RENEWAL:
        kit_paint_line(icon, PALE, PEN, {0, 26}, {0, 4}, {6, -8});
        kit_paint_polygon(icon, PALE, {3, -3}, {5, -18}, {14, -25}, {27, -25}, {25, -12}, {17, -4});
        kit_paint_polygon(icon, PALE, {-1, 9}, {-15, 8}, {-24, 0}, {-26, -11}, {-13, -10}, {-4, -3});
        break;
    case UPGRADE_STRIDE:
        kit_paint_ellipse(icon, PALE, -16, 2, 11, 10);
        kit_paint_ellipse(icon, PALE, 0, -5, 15, 16);
        kit_paint_ellipse(icon, PALE, 17, 2, 12, 10);
        kit_paint_line(icon, PALE, PEN, {-22, 19}, {12, 19});
        break;
    case UPGRADE_LODESTONE:
        icon->symmetric = true;
        kit_paint_line(icon, PALE, 11, {17, -8}, {17, 6}, {12, 16}, {0, 21});
        kit_paint_polygon(icon, PALE, {11.5f, -26}, {22.5f, -26}, {22.5f, -16}, {11.5f, -16});
        break;
    case UPGRADE_MANA:
        icon->symmetric = true;
        kit_paint_polygon(icon, PALE, {5, 20}, {21, 19}, {31, 7}, {21, 7});
        kit_paint_polygon(icon, PALE, {4, 16}, {19, 4}, {23, -15}, {13, -8}, {12, 3});
        kit_paint_polygon(icon, PALE, {-1, -26}, {8, -12}, {8, 2}, {-1, 16});
        break;
    case UPGRADE_STAMINA:
        kit_paint_line(icon, PALE, PEN, {-26, -8}, {8, -8}, {15, -13}, {14, -21}, {6, -23}, {2, -18});
        kit_paint_line(icon, PALE, PEN, {-19, 2}, {21, 2}, {28, -3}, {25, -10});
        kit_paint_line(icon, PALE, PEN, {-26, 12}, {6, 12}, {12, 17}, {10, 24}, {3, 24});
        break;
    case UPGRADE_LIGHTNING:
        kit_paint_polygon(icon, PALE, {11, -31}, {4, -7}, {19, -7}, {-11, 31}, {-3, 5}, {-18, 5});
        break;
    case UPGRADE_METAL:
        icon->symmetric = true;
        kit_paint_polygon(icon, PALE, {1, -31}, {18, 4}, {8, 4}, {1, 16});
        kit_paint_line(icon, PALE, PEN, {17, 14}, {0, 28});
        break;
    case UPGRADE_FIRE:
        kit_paint_polygon(icon, PALE, {2, -31}, {10, -11}, {16, -17}, {21, 4}, {17, 19}, {6, 27}, {9, 14},
                          {0, 0}, {-9, 14}, {-6, 27}, {-17, 19}, {-21, 3}, {-14, -14}, {-9, -6}, {-7, -20});
        break;
    default:
        paint_snowflake(icon);
    }
}

static kit_picture paint_skull(kit_atlas *atlas)
{
    kit_sketch skull = sketch_round(atlas, 12);
    kit_paint_ellipse(&skull, PALE, 0, -2.5f, 10, 9);
    kit_paint_polygon(&skull, PALE, {-6, 3}, {6, 3}, {5, 11}, {-5, 11});
    skull.symmetric = true;
    kit_paint_ellipse(&skull, DARK, 4.2f, -1, 2.8f, 3);
    kit_paint_line(&skull, DARK, 1.2f, {1.8f, 7.5f}, {1.8f, 11});
    return skull.picture;
}

void paint_icons(Art *art, kit_atlas *atlas)
{
    for (UpgradeKind kind = 0; kind < UPGRADE_KINDS; kind++) {
        kit_sketch icon = sketch_round(atlas, RADIUS);
        paint_emblem(&icon, kind);
        art->upgrades[kind] = icon.picture;
    }
    art->skull = paint_skull(atlas);
}
