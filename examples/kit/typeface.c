/* TrueType faces, through stb_truetype. */
#include "kit/typeface.h"

#include "kit/file.h"

#include <stb_truetype.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#ifdef KIT_HAS_TYPEFACE
#include "usual_typeface.h"
#endif

/* A file starts with a directory of its tables. */
enum {
    TABLE_COUNT_AT = 4,
    DIRECTORY_AT = 12,
    ENTRY_SIZE = 16,
    ENTRY_OFFSET_AT = 8,
    ENTRY_LENGTH_AT = 12,
};

typedef struct true_type {
    kit_typeface base;
    stbtt_fontinfo info;
    float em_per_unit;
    unsigned char *file; /* NULL: embedded */
} true_type;

static float advance(const kit_typeface *base, uint32_t character, uint32_t next)
{
    const true_type *face = (const true_type *)base;
    int width = 0;
    stbtt_GetCodepointHMetrics(&face->info, (int)character, &width, NULL);
    if (next)
        width += stbtt_GetCodepointKernAdvance(&face->info, (int)character, (int)next);
    return (float)width * face->em_per_unit;
}

static kit_coverage rasterise(const kit_typeface *base, uint32_t character, float size)
{
    const true_type *face = (const true_type *)base;
    float scale = size * face->em_per_unit;
    int left, top, right, bottom;
    stbtt_GetCodepointBitmapBox(&face->info, (int)character, scale, scale, &left, &top, &right, &bottom);
    kit_coverage coverage = {left, top, right - left, bottom - top, NULL};
    if (coverage.width > 0 && coverage.height > 0)
        coverage.values = calloc((size_t)coverage.width, (size_t)coverage.height);
    if (coverage.values)
        stbtt_MakeCodepointBitmap(&face->info, coverage.values, coverage.width, coverage.height,
                                  coverage.width, scale, scale, (int)character);
    return coverage;
}

static uint32_t read_32(const unsigned char *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* stb_truetype is not told the size, and would read past the end of a file that was cut short. */
static bool has_whole_tables(const unsigned char *bytes, size_t size)
{
    size_t count = read_32(bytes + TABLE_COUNT_AT) >> 16;
    if (DIRECTORY_AT + count * ENTRY_SIZE > size)
        return false;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *entry = bytes + DIRECTORY_AT + i * ENTRY_SIZE;
        if ((uint64_t)read_32(entry + ENTRY_OFFSET_AT) + read_32(entry + ENTRY_LENGTH_AT) > size)
            return false;
    }
    return true;
}

/* NULL, or what is wrong. */
static const char *open_face(true_type *face, const unsigned char *bytes, size_t size)
{
    if (size < DIRECTORY_AT + ENTRY_SIZE || stbtt_GetFontOffsetForIndex(bytes, 0) != 0)
        return "it does not start as one";
    if (!has_whole_tables(bytes, size))
        return "it is cut short";
    int top = 0;
    if (!stbtt_InitFont(&face->info, bytes, 0) ||
        !stbtt_GetCodepointBox(&face->info, 'H', NULL, NULL, NULL, &top))
        return "it lacks a table, or Latin letters";
    face->em_per_unit = stbtt_ScaleForMappingEmToPixels(&face->info, 1);
    face->base = (kit_typeface){(float)top * face->em_per_unit, advance, rasterise};
    return NULL;
}

static keel_asset_status load_true_type(keel_asset_request *request, const unsigned char *bytes, size_t size)
{
    true_type face = {0};
    const char *problem = open_face(&face, bytes, size);
    if (problem)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FORMAT,
                               "it is not a usable TrueType file (%s)", problem);
    request->data = malloc(sizeof face);
    if (!request->data)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_MEMORY, "out of memory");
    memcpy(request->data, &face, sizeof face);
    return KEEL_ASSET_READY;
}

static keel_asset_status load_typeface(keel_asset_request *request)
{
    bool is_usual = strcmp(request->key, KIT_USUAL_TYPEFACE) == 0;
#ifdef KIT_HAS_TYPEFACE
    if (is_usual)
        return load_true_type(request, usual_typeface, usual_typeface_size);
#endif
    if (is_usual || strcmp(request->key, KIT_STROKE_TYPEFACE) == 0) {
        request->data = (void *)&kit_stroke_typeface;
        return KEEL_ASSET_READY;
    }

    size_t size = 0;
    unsigned char *file = kit_read_file(request->key, &size);
    if (!file)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FILE, "%s", strerror(errno));
    keel_asset_status state = load_true_type(request, file, size);
    if (state == KEEL_ASSET_READY)
        ((true_type *)request->data)->file = file;
    else
        free(file);
    return state;
}

static void unload_typeface(const keel_asset_request *request)
{
    if (request->data == &kit_stroke_typeface)
        return;
    free(((true_type *)request->data)->file);
    free(request->data);
}

static void install(keel_builder *builder)
{
    keel_add_loader(builder, kit_typeface, load_typeface, unload_typeface);
}

const keel_module kit_typeface_module = {.name = "kit.typeface", .install = install};
