/* A courtyard by night. The ground is dark and cool, the player's side is pale jade and gold, and whatever is
 * hostile is warm, so that a crowded screen can be read at a glance. */
#ifndef VIEW_PALETTE_H
#define VIEW_PALETTE_H

#define INK 0x0b111bffu
#define GROUT 0x101c26ffu
#define SLATE 0x263f4bffu
#define DARK_SLATE 0x1f3541ffu
#define PALE_SLATE 0x34525effu
#define MOSS 0x3f7a68ffu
#define DARK_MOSS 0x27514cffu
#define BLOSSOM 0xc994b0ffu

#define WHITE 0xffffffffu
#define SILK 0xf4f7f2ffu
#define MIST 0xa3c4d2ffu
#define JADE 0x5cf0d8ffu
#define DEEP_JADE 0x1f8f94ffu
#define GOLD 0xf5c760ffu
#define SKIN 0xf7d7b8ffu
#define HAIR 0x1c2136ffu

#define CINNABAR 0xe5483dffu
#define DARK_CINNABAR 0x8c2433ffu
#define EMBER 0xffa03cffu
#define ORCHID 0xb765d6ffu
#define PLUM 0x5d2d7cffu
#define WOOD 0xd39a5cffu
#define DARK_WOOD 0x8a5634ffu
#define STONE 0xa39184ffu
#define DARK_STONE 0x5e5057ffu

#define WITH_ALPHA(color, alpha) (((color)&0xffffff00u) | (alpha))

#endif
