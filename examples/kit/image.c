/* Images in memory, and as PNG files. */
#include "kit/image.h"

#include <keel/game/math.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_SIDE = 8192
};

kit_rectangle kit_fit(kit_point screen, kit_point window)
{
    float scale = fminf(window.x / screen.x, window.y / screen.y);
    float width = fmaxf(roundf(screen.x * scale), 1);
    float height = fmaxf(roundf(screen.y * scale), 1);
    return (kit_rectangle){floorf((window.x - width) / 2), floorf((window.y - height) / 2), width, height};
}

kit_color kit_color_mix(kit_color from, kit_color to, float fraction)
{
    float share = keel_clampf(fraction, 0, 1);
    kit_color mixed = 0;
    for (unsigned shift = 0; shift < sizeof mixed * CHAR_BIT; shift += CHAR_BIT) {
        float start = (float)(from >> shift & KIT_FULL);
        float end = (float)(to >> shift & KIT_FULL);
        mixed |= (kit_color)lrintf(start + (end - start) * share) << shift;
    }
    return mixed;
}

kit_pixel kit_pixel_from_color(kit_color color, float opacity)
{
    uint8_t alpha = (uint8_t)lrintf((float)(color & KIT_FULL) * opacity);
    return (kit_pixel){kit_channel_scale((color >> 3 * CHAR_BIT) & KIT_FULL, alpha),
                       kit_channel_scale((color >> 2 * CHAR_BIT) & KIT_FULL, alpha),
                       kit_channel_scale((color >> CHAR_BIT) & KIT_FULL, alpha), alpha};
}

bool kit_image_create(kit_image *image, int width, int height)
{
    *image = (kit_image){width, height, calloc((size_t)width * (size_t)height, sizeof(kit_pixel))};
    return image->pixels != NULL;
}

void kit_image_destroy(kit_image *image)
{
    free(image->pixels);
    *image = (kit_image){0};
}

const char *kit_image_decode_png(kit_image *image, const unsigned char *bytes, size_t size)
{
    static const char signature[] = "\x89PNG\r\n\x1a\n";
    int width = 0;
    int height = 0;
    if (size < strlen(signature) || memcmp(bytes, signature, strlen(signature)) != 0)
        return "it does not start as one";
    if (size > INT_MAX || !stbi_info_from_memory(bytes, (int)size, &width, &height, NULL))
        return "its header is damaged";
    if (width > LARGEST_SIDE || height > LARGEST_SIDE)
        return "it is over 8192 pixels wide or high";
    unsigned char *channels =
        stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, sizeof(kit_pixel));
    if (!channels)
        return "its pixels are damaged or cut short";

    bool created = kit_image_create(image, width, height);
    for (int i = 0; created && i < width * height; i++) {
        const unsigned char *from = &channels[(size_t)i * sizeof(kit_pixel)];
        image->pixels[i] =
            (kit_pixel){kit_channel_scale(from[0], from[3]), kit_channel_scale(from[1], from[3]),
                        kit_channel_scale(from[2], from[3]), from[3]};
    }
    stbi_image_free(channels);
    return created ? NULL : "out of memory";
}

static void write_bytes(void *file, void *bytes, int size)
{
    (void)fwrite(bytes, 1, (size_t)size, file); /* NOLINT(cert-err33-c): the caller asks ferror */
}

/* The file is ours to write, because stbi_write_png does not notice a full disk. */
bool kit_image_save_png(const kit_image *image, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool encoded = stbi_write_png_to_func(write_bytes, file, image->width, image->height, sizeof(kit_pixel),
                                          image->pixels, 0);
    if (!encoded)
        errno = ENOMEM;
    bool written = encoded && !ferror(file);
    return fclose(file) == 0 && written;
}
