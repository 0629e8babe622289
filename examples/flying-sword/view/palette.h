/* A courtyard by night. The ground is dark and cool, the player's side is pale jade and gold, and whatever is
 * hostile is red, brown or purple, so that a crowded screen can be read at a glance. */
#ifndef VIEW_PALETTE_H
#define VIEW_PALETTE_H

#include "kit/image.h"
#include "simulation/combat.h"

#define BLACK 0x000000ffu
#define INK 0x0b111bffu
#define NIGHT 0x14233affu
#define GROUT 0x122130ffu
#define SLATE 0x2b4858ffu
#define DARK_SLATE 0x233c4cffu
#define PALE_SLATE 0x416574ffu
#define MOSS 0x4a8c72ffu
#define DARK_MOSS 0x285a50ffu
#define BLOSSOM 0xf0a8c4ffu

#define WHITE 0xffffffffu
#define SILK 0xf4f7f2ffu
#define MIST 0xa3c4d2ffu
#define ASH 0x6f8494ffu
#define JADE 0x5cf0d8ffu
#define DEEP_JADE 0x1f8f94ffu
#define GOLD 0xf5c760ffu
#define BRONZE 0x9c7438ffu
#define SKIN 0xf7d7b8ffu
#define HAIR 0x1c2136ffu
#define LEAF 0xa4ec6cffu
#define AZURE 0x4f9df5ffu
#define ICE 0x8fd0ffffu
#define VIOLET 0xb99cffffu
#define FLAME 0xff7a30ffu

#define CINNABAR 0xe5483dffu
#define DARK_CINNABAR 0x8c2433ffu
#define CURSE 0xff3d7fffu
#define EMBER 0xffa03cffu
#define ORCHID 0xb765d6ffu
#define PLUM 0x5d2d7cffu
#define DUSK 0x2a1838ffu
#define BONE 0xe9dfc8ffu
#define WOOD 0xd39a5cffu
#define DARK_WOOD 0x8a5634ffu
#define STONE 0xa39184ffu
#define DARK_STONE 0x5e5057ffu

#define WITH_ALPHA(color, alpha) (((color)&0xffffff00u) | (alpha))

#define ELEMENT_KINDS (ELEMENT_FROST + 1)

static inline kit_color element_color(Element element)
{
    static const kit_color colors[ELEMENT_KINDS] = {JADE, VIOLET, GOLD, FLAME, ICE};
    return colors[element];
}

#endif
