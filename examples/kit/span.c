/* Four pixels at a time, in the vectors that GCC and Clang offer on every processor. Channels are widened to
 * 16 bits, the even ones in one vector and the odd in another, so that they can be multiplied. */
#include "kit/span.h"

#include <string.h>

enum {
    LANES = 4,
    BYTE = 8, /* bits, of a channel and of a filter's weight */
    WEIGHT_ONE = 1 << BYTE,
    TEXEL_BITS = 32,
    ALPHA_SHIFT = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 3 * BYTE : 0,
};

typedef uint32_t packed __attribute__((vector_size(16)));
typedef uint16_t channels __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

typedef struct wide {
    channels even, odd;
} wide;

#define INLINE static inline __attribute__((always_inline))

INLINE uint32_t bits_of(const kit_pixel *pixel)
{
    uint32_t bits;
    memcpy(&bits, pixel, sizeof bits);
    return bits;
}

INLINE packed repeat(kit_pixel pixel)
{
    return (packed){0} + bits_of(&pixel);
}

INLINE bool is_zero(packed pixels)
{
    return (((halves)pixels)[0] | ((halves)pixels)[1]) == 0;
}

INLINE wide widen(packed pixels)
{
    return (wide){(channels)pixels & KIT_FULL, (channels)pixels >> BYTE};
}

INLINE packed narrow(wide pixels)
{
    return (packed)(pixels.even | pixels.odd << BYTE);
}

/* From a number for each pixel, the same for each of its channels. */
INLINE channels spread(packed numbers)
{
    return (channels)(numbers | numbers << 2 * BYTE);
}

/* As kit_channel_scale, to the bit, with no division. */
INLINE channels scale(channels value, channels factor)
{
    channels product = value * factor + WEIGHT_ONE / 2;
    return (product + (product >> BYTE)) >> BYTE;
}

INLINE channels saturate(channels sum)
{
    return (sum | -(sum >> BYTE)) & KIT_FULL;
}

INLINE packed over(wide above, packed below)
{
    channels clearness = KIT_FULL - spread(narrow(above) >> ALPHA_SHIFT & KIT_FULL);
    wide under = widen(below);
    return narrow((wide){saturate(above.even + scale(under.even, clearness)),
                         saturate(above.odd + scale(under.odd, clearness))});
}

INLINE wide mix(wide from, wide to, channels weight)
{
    return (wide){((from.even << BYTE) + (to.even - from.even) * weight) >> BYTE,
                  ((from.odd << BYTE) + (to.odd - from.odd) * weight) >> BYTE};
}

/* A texel, and the one to its right. */
INLINE uint64_t pair_at(const kit_pixel *texel)
{
    uint64_t bits;
    memcpy(&bits, texel, sizeof bits);
    return bits;
}

/* Of four pairs, the first texels or the second. */
INLINE packed pick(halves front, halves back, int which)
{
    return (packed){((packed)front)[which], ((packed)front)[which + 2], ((packed)back)[which],
                    ((packed)back)[which + 2]};
}

INLINE const kit_pixel *texel_at(const kit_image *texture, kit_walk walk, int steps)
{
    int64_t x = (walk.x + steps * walk.step_x) >> TEXEL_BITS;
    int64_t y = (walk.y + steps * walk.step_y) >> TEXEL_BITS;
    return &texture->pixels[y * texture->width + x];
}

/* The weight is the top of the fraction, which is the low half of a coordinate. */
INLINE channels weights(int64_t start, int64_t step)
{
    uint32_t stride = (uint32_t)step;
    return spread(((packed){0, stride, 2 * stride, 3 * stride} + (uint32_t)start) >> (TEXEL_BITS - BYTE));
}

/* Filters the next four points of a walk that keeps off the last row and column. False if all are clear. */
INLINE bool sample(wide *result, const kit_image *texture, kit_walk walk)
{
    const kit_pixel *at[LANES] = {texel_at(texture, walk, 0), texel_at(texture, walk, 1),
                                  texel_at(texture, walk, 2), texel_at(texture, walk, 3)};
    const int down = texture->width;
    halves upper_front = {pair_at(at[0]), pair_at(at[1])};
    halves upper_back = {pair_at(at[2]), pair_at(at[3])};
    halves lower_front = {pair_at(at[0] + down), pair_at(at[1] + down)};
    halves lower_back = {pair_at(at[2] + down), pair_at(at[3] + down)};
    if (is_zero((packed)(upper_front | upper_back | lower_front | lower_back)))
        return false;

    channels across = weights(walk.x, walk.step_x);
    wide upper =
        mix(widen(pick(upper_front, upper_back, 0)), widen(pick(upper_front, upper_back, 1)), across);
    wide lower =
        mix(widen(pick(lower_front, lower_back, 0)), widen(pick(lower_front, lower_back, 1)), across);
    *result = mix(upper, lower, weights(walk.y, walk.step_y));
    return true;
}

INLINE void lay(kit_pixel *pixels, wide above)
{
    packed result = narrow(above);
    if (!is_zero(~result >> ALPHA_SHIFT & KIT_FULL)) {
        memcpy(&result, pixels, sizeof result);
        result = over(above, result);
    }
    memcpy(pixels, &result, sizeof result);
}

void kit_span_fill(kit_pixel *pixels, int count, kit_pixel color)
{
    const wide above = widen(repeat(color));
    int done = 0;
    for (; done + LANES <= count; done += LANES)
        lay(&pixels[done], above);
    for (; done < count; done++)
        pixels[done] = kit_pixel_over(color, pixels[done]);
}

static kit_walk walk_on(kit_walk walk, int steps)
{
    return (kit_walk){walk.x + steps * walk.step_x, walk.y + steps * walk.step_y, walk.step_x, walk.step_y};
}

/* For whole groups of four, on a walk that stays inside. The texture is a copy, since the compiler must
 * assume that writing a pixel can change anything behind a pointer. */
static void draw_inside(kit_pixel *pixels, int count, kit_image texture, kit_walk walk, kit_pixel tint)
{
    const wide factors = widen(repeat(tint));
    const bool is_tinted = bits_of(&tint) != UINT32_MAX;
    for (int done = 0; done < count; done += LANES, walk = walk_on(walk, LANES)) {
        wide above;
        if (!sample(&above, &texture, walk))
            continue;
        if (is_tinted)
            above = (wide){scale(above.even, factors.even), scale(above.odd, factors.odd)};
        lay(&pixels[done], above);
    }
}

static bool is_inside(const kit_image *texture, kit_walk walk)
{
    return walk.x >= 0 && walk.x < (texture->width - 1) * KIT_TEXEL && walk.y >= 0 &&
           walk.y < (texture->height - 1) * KIT_TEXEL;
}

static int64_t clamp(int64_t value, int64_t highest)
{
    return value < 0 ? 0 : value < highest ? value : highest;
}

/* One pixel, anywhere: the same loop, on a copy of the four texels around it. */
static void draw_at_edge(kit_pixel *pixel, const kit_image *texture, kit_walk walk, kit_pixel tint)
{
    int64_t x = clamp(walk.x, (texture->width - 1) * KIT_TEXEL);
    int64_t y = clamp(walk.y, (texture->height - 1) * KIT_TEXEL);
    const kit_pixel *upper = texel_at(texture, (kit_walk){x, y, 0, 0}, 0);
    const kit_pixel *lower = y % KIT_TEXEL ? upper + texture->width : upper;
    int next = x % KIT_TEXEL != 0;
    kit_pixel around[] = {upper[0], upper[next], lower[0], lower[next]};
    kit_pixel group[LANES] = {*pixel};
    draw_inside(group, LANES, (kit_image){2, 2, around}, (kit_walk){x % KIT_TEXEL, y % KIT_TEXEL, 0, 0},
                tint);
    *pixel = group[0];
}

void kit_span_draw(kit_pixel *pixels, int count, const kit_image *texture, kit_walk walk, kit_pixel tint)
{
    /* The walk is straight, so if its ends are inside then all of it is. */
    for (; count > 0 && !is_inside(texture, walk); count--, walk = walk_on(walk, 1))
        draw_at_edge(pixels++, texture, walk, tint);
    for (; count > 0 && !is_inside(texture, walk_on(walk, count - 1)); count--)
        draw_at_edge(&pixels[count - 1], texture, walk_on(walk, count - 1), tint);

    int whole = count - count % LANES;
    draw_inside(pixels, whole, *texture, walk, tint);
    if (whole < count && is_inside(texture, walk_on(walk, whole + LANES - 1))) {
        kit_pixel group[LANES] = {0};
        size_t size = (size_t)(count - whole) * sizeof(kit_pixel);
        memcpy(group, &pixels[whole], size);
        draw_inside(group, LANES, *texture, walk_on(walk, whole), tint);
        memcpy(&pixels[whole], group, size);
        return;
    }
    for (int i = whole; i < count; i++)
        draw_at_edge(&pixels[i], texture, walk_on(walk, i), tint);
}
