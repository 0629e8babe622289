/* Images in memory, and writing them as PNG files. */
#include "kit/image.h"

#include <stb_image_write.h>

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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
