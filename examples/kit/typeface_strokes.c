/* A typeface of pen strokes, which needs no file. */
#include "kit/typeface.h"

#include "kit/paint.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHARACTERS = 128,
    STROKE_CAPACITY = 20,
    GRID_HEIGHT = 8,
    GRID_EM = 13,
    SPACE_WIDTH = 2,
    LETTER_GAP = 2,
    MARGIN = 2,
};

static const float PEN_WIDTH = 1.2f;

/* Each stroke is a run of points, as digits x and y on a grid that is 8 high. Spaces lift the pen. */
static const char *const strokes[CHARACTERS] = {
    ['A'] = "083068 1656",
    ['B'] = "0444535140000848575544",
    ['C'] = "51402011020617284857",
    ['D'] = "003041525647380800",
    ['E'] = "50000858 0444",
    ['F'] = "500008 0444",
    ['G'] = "514020110206172848575434",
    ['H'] = "0008 5058 0454",
    ['I'] = "0020 1018 0828",
    ['J'] = "4047381807",
    ['K'] = "0008 5005 2358",
    ['L'] = "000858",
    ['M'] = "0800356068",
    ['N'] = "08005850",
    ['O'] = "20405162665748281706021120",
    ['P'] = "08004051534404",
    ['Q'] = "20405162665748281706021120 4668",
    ['R'] = "08004051534404 3458",
    ['S'] = "514010010314445557481807",
    ['T'] = "0060 3038",
    ['U'] = "000718485750",
    ['V'] = "003860",
    ['W'] = "0028426880",
    ['X'] = "0058 5008",
    ['Y'] = "003460 3438",
    ['Z'] = "00500858",
    ['0'] = "104051574818070110",
    ['1'] = "113038 1858",
    ['2'] = "0110405153070858",
    ['3'] = "01104051534424 445557481807",
    ['4'] = "4840050656",
    ['5'] = "500003435457481807",
    ['6'] = "4020020718485754431304",
    ['7'] = "005028",
    ['8'] = "14030110405153441405071848575544",
    ['9'] = "1838565140100104154554",
    [':'] = "02 07",
    ['.'] = "08",
    ['-'] = "0444",
    ['+'] = "0444 2226",
    ['/'] = "0840",
    ['!'] = "0005 08",
    ['?'] = "011030414225 28",
    [','] = "1709",
    [';'] = "12 1709",
    ['\''] = "0002",
    ['('] = "20020628",
    [')'] = "00222608",
    ['%'] = "0850 01 57",
    ['='] = "0343 0545",
    ['_'] = "0848",
};

static const char *strokes_of(uint32_t character)
{
    return character < CHARACTERS ? strokes[toupper((int)character)] : NULL;
}

static int grid_width(const char *glyph)
{
    int width = 0;
    for (const char *point = glyph; *point; point += *point == ' ' ? 1 : 2) {
        if (*point - '0' > width)
            width = *point - '0';
    }
    return width;
}

static void trace(kit_sketch *sketch, const char *glyph, float step)
{
    while (*glyph) {
        kit_point points[STROKE_CAPACITY];
        size_t count = 0;
        for (; isdigit((unsigned char)*glyph) && count < STROKE_CAPACITY; glyph += 2)
            points[count++] =
                (kit_point){(float)(glyph[0] - '0' + 1) * step, (float)(glyph[1] - '0' - GRID_HEIGHT) * step};
        kit_paint_line_through(sketch, (kit_ink){.color = 0xffffffff}, PEN_WIDTH * step, points, count);
        glyph += strspn(glyph, " ");
    }
}

static float advance(const kit_typeface *face, uint32_t character, uint32_t next)
{
    (void)face;
    (void)next;
    const char *glyph = strokes_of(character);
    return (float)((glyph ? grid_width(glyph) : SPACE_WIDTH) + LETTER_GAP) / GRID_EM;
}

static kit_coverage rasterise(const kit_typeface *face, uint32_t character, float size)
{
    const char *glyph = strokes_of(character);
    float step = size / GRID_EM;
    int margin = (int)ceilf(MARGIN * step);
    int height = (int)ceilf(GRID_HEIGHT * step);
    int width = (int)ceilf(advance(face, character, 0) * size);
    kit_coverage coverage = {-margin, -height - margin, width + 2 * margin, height + 2 * margin, NULL};
    kit_image image;
    if (!glyph || !kit_image_create(&image, coverage.width, coverage.height))
        return coverage;

    kit_sketch sketch = kit_image_sketch(&image, (kit_point){(float)-coverage.left, (float)-coverage.top});
    trace(&sketch, glyph, step / KIT_DENSITY);
    size_t count = (size_t)image.width * (size_t)image.height;
    coverage.values = malloc(count);
    for (size_t i = 0; coverage.values && i < count; i++)
        coverage.values[i] = image.pixels[i].alpha;
    kit_image_destroy(&image);
    return coverage;
}

const kit_typeface kit_stroke_typeface = {(float)GRID_HEIGHT / GRID_EM, advance, rasterise};
