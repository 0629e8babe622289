/* Pixels in memory, and the geometry of the screen: x runs right and y runs down. */
#ifndef KIT_IMAGE_H
#define KIT_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIT_FULL 255 /* of a colour channel */

typedef struct kit_point {
    float x, y;
} kit_point;

typedef struct kit_rectangle {
    float x, y, width, height;
} kit_rectangle;

/* 0xRRGGBBAA, as an artist would write it. */
typedef uint32_t kit_color;

/* Colour already multiplied by alpha. Such pixels filter without dark fringes, and one with colour but no
 * alpha adds light, so glows need no blend mode of their own. */
typedef struct kit_pixel {
    uint8_t red, green, blue, alpha;
} kit_pixel;

typedef struct kit_image {
    int width, height;
    kit_pixel *pixels; /* row by row, from the top */
} kit_image;

/* Where a screen of one size is shown in a window of another: in the middle, as large as its shape allows, on
 * whole pixels. */
kit_rectangle kit_fit(kit_point screen, kit_point window);

/* From `from`, at 0, to `to`, at 1. */
kit_color kit_color_mix(kit_color from, kit_color to, float fraction);

/* `opacity`, from 0 to 1, scales the colour's own. */
kit_pixel kit_pixel_from_color(kit_color color, float opacity);

/* Multiplies two channels, rounding to the nearest. */
static inline uint8_t kit_channel_scale(unsigned channel, unsigned factor)
{
    return (uint8_t)((channel * factor + KIT_FULL / 2) / KIT_FULL);
}

static inline uint8_t kit_channel_over(unsigned above, unsigned below, unsigned alpha)
{
    unsigned sum = above + kit_channel_scale(below, KIT_FULL - alpha);
    return (uint8_t)(sum < KIT_FULL ? sum : KIT_FULL);
}

static inline kit_pixel kit_pixel_over(kit_pixel above, kit_pixel below)
{
    return (kit_pixel){kit_channel_over(above.red, below.red, above.alpha),
                       kit_channel_over(above.green, below.green, above.alpha),
                       kit_channel_over(above.blue, below.blue, above.alpha),
                       kit_channel_over(above.alpha, below.alpha, above.alpha)};
}

/* It starts transparent. False if memory has run out. */
bool kit_image_create(kit_image *image, int width, int height);
void kit_image_destroy(kit_image *image);

/* Creates the image from a file's bytes. Returns NULL, or what is wrong with them. */
const char *kit_image_decode_png(kit_image *image, const unsigned char *bytes, size_t size);

/* For an opaque image. On failure, errno says why. */
bool kit_image_save_png(const kit_image *image, const char *path);

#endif
