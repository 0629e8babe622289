/* The common enemies and the wraith, and what the elements leave on them. */
#include "view/art/brush.h"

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

static void paint_golem_side(kit_sketch *golem, float side, float swing, bool rearing)
{
    const kit_ink rock = outlined(STONE, DARK_STONE);
    const float foot = 44 - fmaxf(5 * swing, 0);
    const float fist = 4 * swing;
    kit_paint_polygon(golem, rock, {side * 4, 14}, {side * 20, 12}, {side * 21, foot - 9}, {side * 25, foot},
                      {side * 5, foot});
    if (rearing) {
        kit_paint_polygon(golem, rock, {side * 34, -34}, {side * 60, -40}, {side * 66, -28},
                          {side * 38, -16});
        kit_paint_polygon(golem, rock, {side * 53, -32}, {side * 48, -58}, {side * 64, -60},
                          {side * 68, -32});
        kit_paint_polygon(golem, outlined(GOLD, CINNABAR), {side * 44, -54}, {side * 39, -68},
                          {side * 46, -79}, {side * 62, -80}, {side * 69, -69}, {side * 65, -55});
        return;
    }

    kit_paint_polygon(golem, rock, {side * 28, -20}, {side * 42, -18}, {side * 43, 8 + fist},
                      {side * 30, 8 + fist});
    kit_paint_polygon(golem, rock, {side * 28, 5 + fist}, {side * 45, 2 + fist}, {side * 50, 17 + fist},
                      {side * 43, 29 + fist}, {side * 29, 27 + fist}, {side * 25, 16 + fist});
}

/* Boulders, held together by the fire that shows through their cracks. */
static kit_picture paint_golem(kit_atlas *atlas, float swing, bool rearing)
{
    kit_sketch golem = kit_atlas_sketch(atlas, rearing ? (kit_rectangle){-72, -83, 144, 131}
                                                       : (kit_rectangle){-53, -54, 106, 102});
    const kit_ink rock = outlined(STONE, DARK_STONE);
    const kit_ink heart = {.color = SILK, .shade = EMBER, .outline = CINNABAR};
    paint_golem_side(&golem, -1, swing, rearing);
    paint_golem_side(&golem, 1, -swing, rearing);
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

/* A white mask in a tattered shroud, between two corpse lights. */
static kit_picture paint_wraith(kit_atlas *atlas, float swing)
{
    kit_sketch wraith = kit_atlas_sketch(atlas, (kit_rectangle){-50, -60, 100, 112});
    const kit_ink shroud = {.color = PLUM, .shade = WITH_ALPHA(CURSE, 0xb0), .outline = INK};
    const kit_ink flame = {.color = CURSE, .shade = SILK};
    const float sway = 3 * swing;
    kit_paint_ellipse(&wraith, ((kit_ink){.color = WITH_ALPHA(CURSE, 0x48), .blur = 26}), 0, -6, 30, 38);
    kit_paint_polygon(&wraith, shroud, {-12, -26}, {12, -26}, {19, 8}, {17 - sway, 36}, {9, 24},
                      {2 - sway, 48}, {-5, 27}, {-16 - 2 * sway, 43}, {-15, 21}, {-25 - sway, 28}, {-18, 2});

    wraith.symmetric = true;
    kit_paint_polygon(&wraith, shroud, {9, -26}, {31, -16 + swing}, {33, 14 + sway}, {26, 4}, {22, 15 - sway},
                      {12, -6});
    for (int claw = 0; claw < 3; claw++)
        kit_paint_line(&wraith, outlined(BONE, 0), 1.6f, {31, -14 + swing},
                       {38, -17 + swing + 4 * (float)claw}, {41, -13 + swing + 5 * (float)claw});
    kit_paint_ellipse(&wraith, halo(CURSE), 38, -31 - sway, 7, 8);
    kit_paint_polygon(&wraith, flame, {38 + swing, -44 - sway}, {42.5f, -30 - sway}, {38, -25 - sway},
                      {33.5f, -30 - sway});
    kit_paint_polygon(&wraith, outlined(BONE, STONE), {5, -44}, {13, -48}, {15, -58}, {18, -46}, {11, -37});
    wraith.symmetric = false;

    kit_paint_polygon(&wraith, outlined(PLUM, DUSK), {0, -51}, {12, -43}, {16, -22}, {0, -10}, {-16, -22},
                      {-12, -43});
    kit_paint_ellipse(&wraith, outlined(WHITE, BONE), 0, -30, 9, 12);
    kit_paint_ellipse(&wraith, flat(INK), 0, -23, 2.2f, 3.4f);
    wraith.symmetric = true;
    kit_paint_polygon(&wraith, flat(INK), {1.5f, -31}, {7.5f, -36}, {6.5f, -29});
    kit_paint_line(&wraith, flat(CURSE), 1.3f, {5, -32}, {5, -24});
    return wraith.picture;
}

static void paint_afflictions(Art *art, kit_atlas *atlas)
{
    kit_sketch mark = sketch_round(atlas, 15);
    kit_paint_ellipse(&mark, halo(FLAME), 0, 2, 10, 11);
    kit_paint_polygon(&mark, outlined(CINNABAR, EMBER), {1, -14}, {4, -5}, {7, -8}, {8.5f, 3}, {4, 10},
                      {-4, 10}, {-8.5f, 3}, {-6, -6}, {-3.5f, -2});
    kit_paint_polygon(&mark, ((kit_ink){.color = GOLD, .shade = WHITE}), {0, -2}, {4, 5}, {0, 9}, {-4, 5});
    art->fire_mark = mark.picture;

    kit_sketch fireball = sketch_round(atlas, 40);
    static const kit_color flames[] = {CINNABAR, FLAME, GOLD, SILK};
    for (int layer = 0; layer < 4; layer++) {
        const float reach = 26 - 7.5f * (float)layer;
        for (int puff = 0; puff < 7; puff++) {
            const kit_point at = polar(reach * (puff % 2 ? 0.8f : 1), 0.9f * (float)puff + (float)layer);
            const float radius = 13 - 1.7f * (float)layer;
            kit_paint_ellipse(&fireball, ((kit_ink){.color = flames[layer], .blur = 2}), at.x, at.y, radius,
                              radius);
        }
    }
    art->fireball = fireball.picture;

    kit_sketch ice = sketch_round(atlas, 26);
    const kit_ink crystal = {
        .color = WHITE, .shade = WITH_ALPHA(AZURE, 0xc0), .outline = WITH_ALPHA(NIGHT, 0x90)};
    kit_paint_polygon(&ice, crystal, {-19, 3}, {-25, -13}, {-11, 1});
    kit_paint_polygon(&ice, crystal, {11, 1}, {24, -16}, {19, 4});
    kit_paint_polygon(&ice, crystal, {-13, 7}, {-13, -17}, {-4, 7});
    kit_paint_polygon(&ice, crystal, {4, 8}, {12, -12}, {13, 7});
    kit_paint_polygon(&ice, crystal, {-4, 9}, {0, -5}, {4, 9});
    art->ice = ice.picture;
}

void paint_enemies(Art *art, kit_atlas *atlas)
{
    art->rearing_golem = paint_golem(atlas, 0, true);
    for (size_t pose = 0; pose < POSES; pose++) {
        art->enemies[ENEMY_WRAITH][pose] = paint_wraith(atlas, swing_of(pose));
        art->enemies[ENEMY_GOLEM][pose] = paint_golem(atlas, swing_of(pose), false);
        art->enemies[ENEMY_PUPPET][pose] = paint_puppet(atlas, swing_of(pose));
        art->enemies[ENEMY_BAT][pose] = paint_bat(atlas, swing_of(pose));
    }
    paint_afflictions(art, atlas);
}
