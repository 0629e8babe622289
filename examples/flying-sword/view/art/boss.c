/* The Hollow King: a crowned skull over an empty suit of armour. His hands float free, and are a picture of
 * their own. */
#include "view/art/brush.h"

static void paint_robes(kit_sketch *king)
{
    kit_paint_polygon(king, outlined(DARK_CINNABAR, DUSK), {-62, -78}, {62, -78}, {88, 0}, {98, 62}, {76, 44},
                      {70, 76}, {48, 56}, {0, 70}, {-48, 56}, {-70, 76}, {-76, 44}, {-98, 62}, {-88, 0});
    kit_paint_polygon(king, outlined(DUSK, PLUM), {-30, -10}, {30, -10}, {52, 66}, {34, 56}, {26, 84},
                      {10, 66}, {0, 92}, {-10, 66}, {-26, 84}, {-34, 56}, {-52, 66});
    king->symmetric = true;
    for (int plate = 2; plate >= 0; plate--) {
        const float drop = 15 * (float)plate;
        const float flare = 5 * (float)plate;
        kit_paint_polygon(king, outlined(DARK_STONE, DUSK), {15, drop - 4}, {36 + flare, drop - 9},
                          {46 + flare, drop + 9}, {17, drop + 17});
        kit_paint_line(king, flat(GOLD), 1.6f, {45 + flare, drop + 8}, {18, drop + 15.5f});
    }
    king->symmetric = false;
    kit_paint_polygon(king, outlined(CINNABAR, DARK_CINNABAR), {-12, 0}, {12, 0}, {14, 58}, {0, 72},
                      {-14, 58});
    kit_paint_line(king, flat(GOLD), 1.8f, {0, 16}, {6, 24}, {-6, 32}, {6, 40}, {-6, 48}, {0, 58});
}

static void paint_armour(kit_sketch *king)
{
    kit_paint_polygon(king, outlined(DARK_STONE, DUSK), {-44, -82}, {44, -82}, {42, -42}, {27, -4}, {-27, -4},
                      {-42, -42});
    kit_paint_ellipse(king, outlined(GOLD, BRONZE), 0, -43, 24, 24);
    kit_paint_ellipse(king, flat(INK), 0, -43, 20.5f, 20.5f);
    kit_paint_ellipse(king, ((kit_ink){.color = CURSE, .blur = 16}), 0, -43, 12, 12);
    kit_paint_polygon(king, flat(WHITE), {0, -55}, {4, -43}, {0, -31}, {-4, -43});
    kit_paint_line(king, outlined(GOLD, BRONZE), 8, {-28, -6}, {28, -6});
    kit_paint_polygon(king, outlined(CURSE, DARK_CINNABAR), {0, -15}, {9, -6}, {0, 3}, {-9, -6});

    king->symmetric = true;
    kit_paint_polygon(king, outlined(BONE, STONE), {50, -88}, {63, -122}, {66, -86});
    kit_paint_polygon(king, outlined(BONE, STONE), {68, -84}, {92, -110}, {82, -76});
    for (int plate = 2; plate >= 0; plate--) {
        const float drop = 13 * (float)plate;
        const float in = 5 * (float)plate;
        kit_paint_polygon(king, outlined(DARK_STONE, DUSK), {30 + in, drop - 88}, {58, drop - 96},
                          {82 - in, drop - 84}, {104 - 2 * in, drop - 84}, {88 - in, drop - 66},
                          {38 + in, drop - 68});
        kit_paint_line(king, flat(GOLD), 2, {102 - 2 * in, drop - 83}, {87 - in, drop - 67},
                       {39 + in, drop - 69});
    }
    king->symmetric = false;
}

static void paint_skull(kit_sketch *king)
{
    king->symmetric = true;
    kit_paint_polygon(king, outlined(SILK, ASH), {8, -126}, {25, -120}, {33, -96}, {32, -62}, {24, -76},
                      {19, -66}, {10, -90});
    kit_paint_polygon(king, outlined(BONE, DARK_STONE), {18, -126}, {38, -132}, {46, -146}, {43, -168},
                      {55, -147}, {47, -123}, {20, -112});
    king->symmetric = false;
    kit_paint_polygon(king, outlined(WHITE, STONE), {-19, -126}, {19, -126}, {22, -100}, {13, -91}, {11, -76},
                      {0, -72}, {-11, -76}, {-13, -91}, {-22, -100});
    kit_paint_polygon(king, flat(INK), {0, -100}, {3, -92}, {-3, -92});
    kit_paint_line(king, flat(INK), 2.6f, {-9, -84}, {9, -84});
    kit_paint_polygon(king, outlined(GOLD, BRONZE), {-22, -119}, {-29, -148}, {-16, -135}, {-13, -156},
                      {-6, -138}, {0, -168}, {6, -138}, {13, -156}, {16, -135}, {29, -148}, {22, -119});
    kit_paint_polygon(king, outlined(CURSE, DARK_CINNABAR), {0, -137}, {4.5f, -129}, {0, -122},
                      {-4.5f, -129});

    king->symmetric = true;
    kit_paint_line(king, flat(INK), 1, {2, -88}, {2, -80});
    kit_paint_line(king, flat(INK), 1, {6.5f, -88}, {6.5f, -80});
    kit_paint_polygon(king, flat(INK), {3, -106}, {18, -114}, {17, -102}, {7, -99});
    kit_paint_ellipse(king, halo(CURSE), 11, -105, 6, 5);
    kit_paint_ellipse(king, flat(WHITE), 11, -105, 2, 2);
}

/* With its claws up. */
static kit_picture paint_hand(kit_atlas *atlas)
{
    kit_sketch hand = kit_atlas_sketch(atlas, (kit_rectangle){-36, -48, 68, 86});
    const kit_ink bone = outlined(BONE, STONE);
    for (int finger = 0; finger < 4; finger++) {
        const float x = 8 * (float)finger - 11;
        const float tip = finger == 0 || finger == 3 ? -37 : -45;
        kit_paint_polygon(&hand, bone, {x - 3, -6}, {1.6f * x - 3.5f, -24}, {1.5f * x - 2, tip},
                          {1.6f * x + 3.5f, -25}, {x + 3, -6});
    }
    kit_paint_polygon(&hand, bone, {-10, 10}, {-27, 0}, {-33, -18}, {-22, -5}, {-10, 0});
    kit_paint_polygon(&hand, outlined(DARK_STONE, DUSK), {-16, -10}, {18, -10}, {13, 16}, {-12, 16});
    kit_paint_polygon(&hand, outlined(GOLD, BRONZE), {-13, 14}, {14, 14}, {19, 27}, {0, 34}, {-18, 27});
    kit_paint_ellipse(&hand, halo(CURSE), 1, 2, 8, 8);
    kit_paint_ellipse(&hand, flat(WHITE), 1, 2, 2, 4);
    return hand.picture;
}

void paint_boss(Art *art, kit_atlas *atlas)
{
    kit_sketch king = kit_atlas_sketch(atlas, (kit_rectangle){-108, -172, 216, 268});
    paint_robes(&king);
    paint_armour(&king);
    paint_skull(&king);
    art->boss = king.picture;
    art->boss_hand = paint_hand(atlas);

    kit_sketch bolt = sketch_round(atlas, 14);
    kit_paint_ellipse(&bolt, outlined(CURSE, 0), 0, 0, 13, 13);
    kit_paint_ellipse(&bolt, ((kit_ink){.color = WHITE, .blur = 5}), 0, 0, 8, 8);
    art->bolt = bolt.picture;
}
