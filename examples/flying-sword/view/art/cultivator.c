/* The cultivator, the swords, and what they gather. */
#include "view/art/brush.h"

/* With no `light`, it is a drained one. */
static kit_picture paint_sword(kit_atlas *atlas, kit_color light)
{
    kit_sketch sword = kit_atlas_sketch(atlas, (kit_rectangle){-38, -11, 76, 22});
    const kit_ink aura = {.color = WITH_ALPHA(light, 0x88), .blur = 9};
    const kit_ink steel = {.color = light ? WHITE : MIST,
                           .outline = kit_color_mix(light | KIT_FULL, INK, 0.55f)};
    const kit_color fittings = light ? GOLD : STONE;
    if (light) {
        kit_paint_line(&sword, aura, 11, {-6, 0}, {26, 0});
        kit_paint_polygon(&sword, flat(light), {-24, 0}, {-30, -2}, {-37, -1.5f}, {-33, 0.5f}, {-36, 3},
                          {-29, 1.6f});
    }
    kit_paint_line(&sword, outlined(light ? DARK_CINNABAR : NIGHT, 0), 2.8f, {-22, 0}, {-12, 0});
    kit_paint_ellipse(&sword, outlined(fittings, 0), -23, 0, 1.8f, 2);
    kit_paint_polygon(&sword, steel, {-12, -3.3f}, {22, -3}, {33, 0}, {22, 3}, {-12, 3.3f});
    kit_paint_polygon(&sword, flat(light ? light : ASH), {-12, 0}, {32, 0}, {22, 3}, {-12, 3.3f});
    kit_paint_polygon(&sword, outlined(fittings, 0), {-14, -2.5f}, {-11.5f, -7}, {-11, -2.5f}, {-9, 0},
                      {-11, 2.5f}, {-11.5f, 7}, {-14, 2.5f});
    return sword.picture;
}

static void paint_head(kit_sketch *figure, float swing)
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

static void paint_sleeves(kit_sketch *figure, Gesture gesture, float hem)
{
    const kit_ink robe = outlined(SILK, MIST);
    const kit_ink cuff = flat(DEEP_JADE);
    const kit_ink hand = outlined(SKIN, 0);
    if (gesture == GESTURE_GUIDING || gesture == GESTURE_THRUSTING) {
        kit_paint_polygon(figure, robe, {-6, -14}, {-4, -4}, {-11 + hem, 15}, {-21 + hem, 8}, {-12, -8});
        kit_paint_line(figure, cuff, 2, {-12 + hem, 13.5f}, {-19.5f + hem, 8});
    }
    switch (gesture) {
    case GESTURE_GUIDING:
        kit_paint_line(figure, hand, 3, {17, -7}, {20, -10}, {21, -15});
        kit_paint_polygon(figure, robe, {7, -14}, {18, -9}, {18, 8}, {12, 5}, {7, -4});
        kit_paint_line(figure, cuff, 2, {17.2f, -8}, {17.2f, 6.5f});
        kit_paint_ellipse(figure, halo(JADE), 21, -18, 3.5f, 3.5f);
        break;
    case GESTURE_THRUSTING:
        kit_paint_line(figure, hand, 3, {22, -12}, {31, -13});
        kit_paint_polygon(figure, robe, {6, -15}, {24, -15}, {20, 3}, {12, 0}, {6, -6});
        kit_paint_line(figure, cuff, 2, {23, -14}, {19.5f, 1.5f});
        kit_paint_ellipse(figure, halo(JADE), 33, -13, 4.5f, 4.5f);
        break;
    case GESTURE_PRAYING:
        figure->symmetric = true;
        kit_paint_polygon(figure, robe, {7, -15}, {18, -4}, {15, 14}, {3, 9}, {3, -6});
        kit_paint_line(figure, cuff, 2, {4, -5}, {4, 8.5f});
        figure->symmetric = false;
        kit_paint_ellipse(figure, halo(GOLD), 0, -8, 7, 7);
        kit_paint_polygon(figure, hand, {-2.5f, -3}, {0, -13}, {2.5f, -3});
        break;
    default:
        figure->symmetric = true;
        kit_paint_line(figure, hand, 3, {21, -20}, {26, -27});
        kit_paint_polygon(figure, robe, {6, -15}, {21, -23}, {26, 0}, {16, 1}, {7, -4});
        kit_paint_line(figure, cuff, 2, {20.5f, -21}, {25, -1});
        kit_paint_ellipse(figure, halo(JADE), 27, -30, 4, 4);
        figure->symmetric = false;
    }
}

static kit_picture paint_pose(kit_atlas *atlas, Gesture gesture, float swing)
{
    kit_sketch figure = kit_atlas_sketch(atlas, (kit_rectangle){-36, -46, 78, 86});
    const kit_ink lining = {.color = JADE, .shade = DEEP_JADE};
    const float hem = 2.5f * swing;

    kit_paint_polygon(&figure, outlined(HAIR, 0), {-8, -28}, {-13, -14}, {-19 - hem, 0}, {-9, -5}, {0, -16});
    kit_paint_ellipse(&figure, outlined(HAIR, 0), -4 - 4 * swing, 34, 4.5f, 2.5f);
    kit_paint_ellipse(&figure, outlined(HAIR, 0), 6 + 4 * swing, 34, 4.5f, 2.5f);
    kit_paint_polygon(&figure, outlined(SILK, MIST), {-7, -15}, {8, -15}, {8, 3}, {14 + hem, 31}, {1, 33},
                      {-17 - hem, 30}, {-7, 3});
    kit_paint_polygon(&figure, lining, {2, 4}, {8 + hem, 31.5f}, {-2, 32.5f});
    kit_paint_line(&figure, flat(DEEP_JADE), 2, {-3, -14}, {3, -5}, {7, -14});
    kit_paint_line(&figure, flat(DEEP_JADE), 4.5f, {-5, 2}, {6, 2});
    kit_paint_ellipse(&figure, flat(GOLD), 2, 2, 2.2f, 2.2f);
    paint_head(&figure, swing);
    paint_sleeves(&figure, gesture, hem);
    return figure.picture;
}

static void paint_orbs(Art *art, kit_atlas *atlas)
{
    kit_sketch gem = sketch_round(atlas, 10);
    kit_paint_ellipse(&gem, ((kit_ink){.color = WITH_ALPHA(LEAF, 0x50), .blur = 8}), 0, 0, 7, 7);
    kit_paint_polygon(&gem, outlined(LEAF, MOSS), {0, -6.5f}, {4, 0}, {0, 6.5f}, {-4, 0});
    kit_paint_polygon(&gem, flat(WITH_ALPHA(WHITE, 0xc0)), {0, -6}, {0, 0}, {-3.6f, 0});
    art->gem = gem.picture;

    kit_sketch peach = sketch_round(atlas, 16);
    kit_paint_ellipse(&peach, halo(BLOSSOM), 0, 0, 14, 14);
    kit_paint_polygon(&peach, outlined(CURSE, BLOSSOM), {1, -13}, {7, -5}, {-6, -5});
    kit_paint_ellipse(&peach, outlined(BLOSSOM, SKIN), 0, 0, 9.5f, 9);
    kit_paint_line(&peach, flat(CURSE), 1, {1, -10}, {3.5f, -3}, {2, 5});
    peach.symmetric = true;
    kit_paint_polygon(&peach, outlined(LEAF, MOSS), {0, 9}, {6, 5.5f}, {13, 8}, {6, 12});
    art->peach = peach.picture;
}

void paint_cultivator(Art *art, kit_atlas *atlas)
{
    for (Gesture gesture = 0; gesture < GESTURES; gesture++) {
        for (size_t pose = 0; pose < POSES; pose++)
            art->cultivator[gesture][pose] = paint_pose(atlas, gesture, swing_of(pose));
    }
    for (Element element = 0; element < ELEMENT_KINDS; element++)
        art->swords[element] = paint_sword(atlas, element_color(element));
    art->drained_sword = paint_sword(atlas, 0);
    paint_orbs(art, atlas);
}
