/* The font is painted from pen strokes when the game is built. */
#include "kit/font.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    CHARACTERS = 128,
    LINE_CAPACITY = 128,
    STROKE_CAPACITY = 20,
    GRID_HEIGHT = 8,
    GRID_STEP = 2, /* pixels, as painted */
    SPACE_WIDTH = 2,
    LETTER_GAP = 3,
    MARGIN = 4,
};

static const float PEN_WIDTH = 2.8f;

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
};

struct kit_font {
    kit_picture glyphs[CHARACTERS];
    float advances[CHARACTERS];
};

static int grid_width(const char *glyph)
{
    int width = 0;
    for (const char *point = glyph; *point; point += *point == ' ' ? 1 : 2) {
        if (*point - '0' > width)
            width = *point - '0';
    }
    return width;
}

static void trace(kit_sketch *sketch, const char *glyph, kit_ink ink)
{
    while (*glyph) {
        kit_point points[STROKE_CAPACITY];
        size_t count = 0;
        for (; isdigit((unsigned char)*glyph) && count < STROKE_CAPACITY; glyph += 2)
            points[count++] =
                (kit_point){(float)(glyph[0] - '0') * GRID_STEP, (float)(glyph[1] - '0') * GRID_STEP};
        kit_paint_line_through(sketch, ink, PEN_WIDTH, points, count);
        glyph += strspn(glyph, " ");
    }
}

KEEL_SERVICE_INIT(init_font, kit_font, font, (service_write, kit_canvas, canvas))
{
    const kit_ink edge = {.color = 0x000000ff, .outline = 0x000000a0};
    const kit_ink face = {.color = 0xffffffff};
    for (int character = 0; character < CHARACTERS; character++) {
        const char *glyph = strokes[character];
        int width = glyph ? grid_width(glyph) : SPACE_WIDTH;
        font->advances[character] = (float)((width + LETTER_GAP) * GRID_STEP);
        if (!glyph)
            continue;

        kit_rectangle bounds = {-MARGIN, -MARGIN, (float)(width * GRID_STEP + 2 * MARGIN),
                                GRID_HEIGHT * GRID_STEP + 2 * MARGIN};
        kit_sketch sketch = kit_atlas_sketch(kit_canvas_atlas(canvas), bounds);
        trace(&sketch, glyph, edge);
        trace(&sketch, glyph, face);
        font->glyphs[character] = sketch.picture;
    }
    return true;
}

static int glyph_index(char character)
{
    return (unsigned char)character < CHARACTERS ? toupper(character) : ' ';
}

void kit_print(kit_canvas *canvas, const kit_font *font, kit_text style, const char *format, ...)
{
    char line[LINE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    float scale = style.height / (GRID_HEIGHT * GRID_STEP);
    float width = -LETTER_GAP * GRID_STEP;
    for (const char *character = line; *character; character++)
        width += font->advances[glyph_index(*character)];

    static const float overhang[] = {[KIT_ALIGN_LEFT] = 0, [KIT_ALIGN_CENTRE] = 0.5f, [KIT_ALIGN_RIGHT] = 1};
    kit_point pen = {style.at.x - width * scale * overhang[style.alignment], style.at.y};
    for (const char *character = line; *character; character++) {
        int index = glyph_index(*character);
        if (strokes[index])
            kit_draw(canvas, (kit_sprite){.picture = &font->glyphs[index],
                                          .at = pen,
                                          .scale = {scale, scale},
                                          .tint = style.color,
                                          .fade = style.fade,
                                          .layer = style.layer});
        pen.x += font->advances[index] * scale;
    }
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, kit_font, .size = sizeof(kit_font), .init = KEEL_FUNCTION(init_font));
}

const keel_module kit_font_module = {"kit.font", install, "kit.canvas"};
