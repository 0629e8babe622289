/* The cultivator, the swords and the enemies, each painted from the back to the front. `swing`, from -1 to 1,
 * is how far a pose is through a stride or a wingbeat. */
#include "view/art.h"

#include "view/palette.h"

static kit_ink flat(kit_color color)
{
    return (kit_ink){.color = color};
}

static kit_ink outlined(kit_color color, kit_color shade)
{
    return (kit_ink){.color = color, .shade = shade, .outline = INK};
}

static kit_ink halo(kit_color color)
{
    return (kit_ink){.color = WITH_ALPHA(color, 0x90), .blur = 6};
}

static kit_picture paint_sword(kit_atlas *atlas)
{
    kit_sketch sword = kit_atlas_sketch(atlas, (kit_rectangle){-38, -11, 76, 22});
    const kit_ink aura = {.color = WITH_ALPHA(JADE, 0x70), .blur = 9};
    const kit_ink steel = {.color = WHITE, .outline = DEEP_JADE};
    kit_paint_line(&sword, aura, 10, {-8, 0}, {26, 0});
    kit_paint_polygon(&sword, flat(CINNABAR), {-24, 0}, {-30, -2.5f}, {-37, -2}, {-33, 0.5f}, {-36, 3.5f},
                      {-29, 2});
    kit_paint_line(&sword, outlined(DEEP_JADE, 0), 3, {-22, 0}, {-12, 0});
    kit_paint_ellipse(&sword, outlined(GOLD, 0), -23, 0, 2.2f, 2.4f);
    kit_paint_polygon(&sword, steel, {-11, -3}, {22, -2.6f}, {32, 0}, {22, 2.6f}, {-11, 3});
    kit_paint_polygon(&sword, flat(MIST), {-11, 0}, {31, 0}, {22, 2.6f}, {-11, 3});
    kit_paint_polygon(&sword, outlined(GOLD, EMBER), {-13, -3}, {-10, -7}, {-9, -3}, {-7, 0}, {-9, 3},
                      {-10, 7}, {-13, 3});
    return sword.picture;
}

static void paint_cultivator_head(kit_sketch *figure, float swing)
{
    kit_paint_line(figure, flat(JADE), 1.8f, {-3, -38}, {-11, -38 + swing}, {-17, -33 - swing},
                   {-24, -33 + 2 * swing});
    kit_paint_ellipse(figure, outlined(HAIR, 0), 0, -25, 10, 10);
    kit_paint_ellipse(figure, outlined(HAIR, 0), -1, -39, 4, 4.5f);
    kit_paint_line(figure, flat(GOLD), 1.6f, {-8, -39}, {7, -37});
    kit_paint_polygon(figure, flat(GOLD), {-4, -37}, {2.5f, -37}, {3, -34}, {-4, -34});
    kit_paint_ellipse(figure, flat(SKIN), 2, -22.5f, 7.5f, 7.5f);
    kit_paint_polygon(figure, flat(HAIR), {-7, -17}, {-8, -30}, {3, -33}, {10, -27}, {9.5f, -24}, {4, -29},
                      {-3, -24});
    kit_paint_ellipse(figure, flat(INK), 1, -22.5f, 1, 1.6f);
    kit_paint_ellipse(figure, flat(INK), 6.5f, -22.5f, 1, 1.6f);
    kit_paint_ellipse(figure, flat(CINNABAR), 3.8f, -26, 0.7f, 1);
}

static kit_picture paint_cultivator(kit_atlas *atlas, float swing)
{
    kit_sketch figure = kit_atlas_sketch(atlas, (kit_rectangle){-30, -46, 58, 86});
    const kit_ink robe = outlined(SILK, MIST);
    const kit_ink lining = {.color = JADE, .shade = DEEP_JADE};
    const float hem = 2.5f * swing;

    kit_paint_polygon(&figure, outlined(HAIR, 0), {-8, -28}, {-13, -14}, {-19 - hem, 0}, {-9, -5}, {0, -16});
    kit_paint_ellipse(&figure, outlined(HAIR, 0), -4 - 4 * swing, 34, 4.5f, 2.5f);
    kit_paint_ellipse(&figure, outlined(HAIR, 0), 6 + 4 * swing, 34, 4.5f, 2.5f);
    kit_paint_polygon(&figure, robe, {-7, -15}, {8, -15}, {8, 3}, {14 + hem, 31}, {1, 33}, {-17 - hem, 30},
                      {-7, 3});
    kit_paint_polygon(&figure, lining, {2, 4}, {8 + hem, 31.5f}, {-2, 32.5f});
    kit_paint_line(&figure, flat(DEEP_JADE), 2, {-3, -14}, {3, -5}, {7, -14});
    kit_paint_line(&figure, flat(DEEP_JADE), 4.5f, {-5, 2}, {6, 2});
    kit_paint_ellipse(&figure, flat(GOLD), 2, 2, 2.2f, 2.2f);

    /* One sleeve trails; the other hand is raised, with two fingers out to guide the swords. */
    kit_paint_polygon(&figure, robe, {-6, -14}, {-4, -4}, {-11 + hem, 15}, {-21 + hem, 8}, {-12, -8});
    kit_paint_line(&figure, flat(DEEP_JADE), 2, {-12 + hem, 13.5f}, {-19.5f + hem, 8});
    kit_paint_line(&figure, outlined(SKIN, 0), 3, {17, -7}, {20, -10}, {21, -15});
    kit_paint_polygon(&figure, robe, {7, -14}, {18, -9}, {18, 8}, {12, 5}, {7, -4});
    kit_paint_line(&figure, flat(DEEP_JADE), 2, {17.2f, -8}, {17.2f, 6.5f});
    kit_paint_ellipse(&figure, halo(JADE), 21, -18, 3.5f, 3.5f);

    paint_cultivator_head(&figure, swing);
    return figure.picture;
}

static kit_picture paint_bat(kit_atlas *atlas, float swing)
{
    kit_sketch bat = kit_atlas_sketch(atlas, (kit_rectangle){-33, -24, 66, 44});
    const float lift = -9 * swing;
    bat.symmetric = true;
    kit_paint_polygon(&bat, outlined(ORCHID, PLUM), {3, -4}, {15, -12 + lift}, {30, -3 + 1.6f * lift},
                      {23, -1 + lift}, {21, 7 + lift}, {15, 3 + lift / 2}, {11, 9 + lift / 3}, {4, 5});
    kit_paint_line(&bat, flat(PLUM), 1, {21, 6 + lift}, {15, -11 + lift}, {11, 8 + lift / 3});
    kit_paint_polygon(&bat, outlined(ORCHID, PLUM), {1, -9}, {7, -17}, {7, -5});
    bat.symmetric = false;
    kit_paint_ellipse(&bat, outlined(PLUM, 0), 0, 4, 5.5f, 8);
    kit_paint_ellipse(&bat, outlined(ORCHID, PLUM), 0, -4, 7.5f, 6.5f);
    bat.symmetric = true;
    kit_paint_polygon(&bat, flat(GOLD), {1.2f, -3.5f}, {5.8f, -6.8f}, {5, -2.6f});
    kit_paint_polygon(&bat, flat(SILK), {1, 0}, {3.4f, 0}, {2.2f, 4});
    return bat.picture;
}

static void paint_puppet_limb(kit_sketch *puppet, kit_point root, kit_point joint, kit_point tip)
{
    kit_paint_line(puppet, outlined(WOOD, DARK_WOOD), 4, root, joint, tip);
    kit_paint_ellipse(puppet, outlined(DARK_WOOD, 0), joint.x, joint.y, 2.2f, 2.2f);
}

/* A jointed wooden soldier under a straw hat, moved by the paper charm on its chest. */
static kit_picture paint_puppet(kit_atlas *atlas, float swing)
{
    kit_sketch puppet = kit_atlas_sketch(atlas, (kit_rectangle){-23, -38, 56, 74});
    const float step = 5 * swing;
    paint_puppet_limb(&puppet, (kit_point){-4, 10}, (kit_point){-4 - step / 2, 21},
                      (kit_point){-6 - step, 30});
    paint_puppet_limb(&puppet, (kit_point){4, 10}, (kit_point){6 + step / 2, 21}, (kit_point){5 + step, 30});
    paint_puppet_limb(&puppet, (kit_point){-8, -7}, (kit_point){-15, 0}, (kit_point){-13 + step, 9});

    kit_paint_polygon(&puppet, outlined(MIST, DARK_STONE), {19, 1 - swing}, {21, -17}, {28, -23}, {27, -10},
                      {22, 1 - swing});
    paint_puppet_limb(&puppet, (kit_point){8, -7}, (kit_point){13, 2}, (kit_point){20, 2 - swing});

    kit_paint_polygon(&puppet, outlined(CINNABAR, DARK_CINNABAR), {-10, -10}, {10, -10}, {7, 5}, {11, 15},
                      {-11, 15}, {-7, 5});
    kit_paint_line(&puppet, flat(INK), 2, {-7, 6}, {7, 6});
    kit_paint_polygon(&puppet, flat(GOLD), {-2, -8}, {4, -8}, {4.5f, 9}, {-1.5f, 9});
    kit_paint_line(&puppet, flat(DARK_CINNABAR), 1, {0, -5}, {2.5f, -3}, {0, 0}, {2.5f, 2}, {1.2f, 7});

    kit_paint_ellipse(&puppet, outlined(DARK_WOOD, WOOD), 1, -17, 7.5f, 7.5f);
    kit_paint_line(&puppet, flat(INK), 4, {-3.5f, -17.5f}, {6, -17.5f});
    kit_paint_ellipse(&puppet, flat(EMBER), -1.5f, -17.5f, 1.6f, 1.4f);
    kit_paint_ellipse(&puppet, flat(EMBER), 4.5f, -17.5f, 1.6f, 1.4f);
    kit_paint_polygon(&puppet, outlined(GOLD, DARK_WOOD), {0, -34}, {18, -22}, {1, -21}, {-17, -22});
    return puppet.picture;
}

static void paint_golem_side(kit_sketch *golem, float side, float swing)
{
    const kit_ink rock = outlined(STONE, DARK_STONE);
    const float foot = 44 - fmaxf(5 * swing, 0);
    const float fist = 4 * swing;
    kit_paint_polygon(golem, rock, {side * 4, 14}, {side * 20, 12}, {side * 21, foot - 9}, {side * 25, foot},
                      {side * 5, foot});
    kit_paint_polygon(golem, rock, {side * 28, -20}, {side * 42, -18}, {side * 43, 8 + fist},
                      {side * 30, 8 + fist});
    kit_paint_polygon(golem, rock, {side * 28, 5 + fist}, {side * 45, 2 + fist}, {side * 50, 17 + fist},
                      {side * 43, 29 + fist}, {side * 29, 27 + fist}, {side * 25, 16 + fist});
}

/* Boulders, held together by the fire that shows through their cracks. */
static kit_picture paint_golem(kit_atlas *atlas, float swing)
{
    kit_sketch golem = kit_atlas_sketch(atlas, (kit_rectangle){-53, -54, 106, 102});
    const kit_ink rock = outlined(STONE, DARK_STONE);
    const kit_ink heart = {.color = SILK, .shade = EMBER, .outline = CINNABAR};
    paint_golem_side(&golem, -1, swing);
    paint_golem_side(&golem, 1, -swing);
    kit_paint_polygon(&golem, rock, {-18, -37}, {18, -37}, {30, -20}, {24, 4}, {15, 22}, {-15, 22}, {-24, 4},
                      {-30, -20});

    golem.symmetric = true;
    kit_paint_polygon(&golem, rock, {20, -33}, {31, -42}, {44, -35}, {47, -19}, {35, -12}, {23, -18});
    kit_paint_polygon(&golem, flat(MOSS), {22, -33}, {31, -41}, {43, -34.5f}, {36, -31}, {31, -35},
                      {27, -30});
    kit_paint_line(&golem, flat(EMBER), 1.5f, {0, -6}, {10, -12}, {14, -10}, {20, -16});
    kit_paint_line(&golem, flat(EMBER), 1.5f, {0, -6}, {7, 4}, {5, 10}, {11, 17});
    golem.symmetric = false;
    kit_paint_ellipse(&golem, halo(EMBER), 0, -5, 11, 11);
    kit_paint_polygon(&golem, heart, {0, -13}, {6, -5}, {0, 3}, {-6, -5});

    kit_paint_polygon(&golem, rock, {-8, -50}, {10, -51}, {15, -41}, {12, -26}, {-8, -26}, {-12, -40});
    kit_paint_line(&golem, flat(INK), 6, {-6, -38}, {10, -38});
    kit_paint_line(&golem, flat(EMBER), 2.4f, {-6, -39}, {-2, -37.5f});
    kit_paint_line(&golem, flat(EMBER), 2.4f, {6, -37.5f}, {10, -39});
    return golem.picture;
}

void paint_figures(Art *art, kit_atlas *atlas)
{
    static const float swings[POSES] = {0, 1, 0, -1};
    art->sword = paint_sword(atlas);
    for (size_t pose = 0; pose < POSES; pose++) {
        art->cultivator[pose] = paint_cultivator(atlas, swings[pose]);
        art->enemies[ENEMY_BAT][pose] = paint_bat(atlas, swings[pose]);
        art->enemies[ENEMY_PUPPET][pose] = paint_puppet(atlas, swings[pose]);
        art->enemies[ENEMY_GOLEM][pose] = paint_golem(atlas, swings[pose]);
        art->enemies[ENEMY_WRAITH][pose] = art->enemies[ENEMY_PUPPET][pose];
        art->enemies[ENEMY_BOSS][pose] = art->enemies[ENEMY_GOLEM][pose];
    }
}
