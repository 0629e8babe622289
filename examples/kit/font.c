/* Laying text out: it is decoded, broken into lines, and drawn as a sprite for each letter. */
#include "kit/font.h"

#include "kit/glyphs.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    TEXT_CAPACITY = 1024,
    USUAL_SIZE = 16,
    ATLAS_SIZE = 2048,
    REPLACEMENT = 0xfffd,
};

static const char ATLAS_KEY[] = "kit.glyphs";
static const float USUAL_LEADING = 1.35f;
static const float SHADOW_EMS = 0.05f;

struct kit_font {
    keel_assets *assets;
    keel_asset usual;
    kit_glyphs *glyphs; /* printing changes it, but whoever prints has the canvas, and so this, to itself */
};

typedef struct line {
    size_t first, end;
    float width;
} line;

typedef struct layout {
    kit_text style;
    const kit_typeface *face;
    uint64_t face_version;
    uint32_t characters[TEXT_CAPACITY]; /* ends with 0 */
    line lines[TEXT_CAPACITY];
    size_t line_count;
    kit_rectangle extent;
} layout;

/* A lead byte has a 1 for each byte of its character, and then a 0. The others start with 10. */
static uint32_t decode(const unsigned char **text)
{
    uint32_t lead = *(*text)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0)
        return REPLACEMENT;
    int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t character = lead & 0x3fu >> more;
    for (; more > 0 && (**text & 0xc0) == 0x80; more--)
        character = character << 6 | (*(*text)++ & 0x3f);
    return more || character < 0x80 ? REPLACEMENT : character;
}

static float own_width(const layout *layout, size_t index)
{
    return layout->face->advance(layout->face, layout->characters[index], 0) * layout->style.size;
}

static float step_after(const layout *layout, size_t index)
{
    const uint32_t *pair = &layout->characters[index];
    return layout->face->advance(layout->face, pair[0], pair[1]) * layout->style.size + layout->style.spacing;
}

/* As many words as fit or, if none does, as many letters, and one at least. */
static line fill_line(const layout *layout, size_t first)
{
    const uint32_t *characters = layout->characters;
    line letters = {first, first, 0};
    line words = letters;
    float pen = 0;
    for (size_t i = first; characters[i] && characters[i] != '\n'; i++) {
        float width = pen + own_width(layout, i);
        if (characters[i] == ' ')
            words = letters;
        else if (layout->style.wrap > 0 && width > layout->style.wrap && letters.end > first)
            return words.end > first ? words : letters;
        else
            letters = (line){first, i + 1, width};
        pen += step_after(layout, i);
    }
    return letters;
}

static void break_lines(layout *layout)
{
    layout->line_count = 0;
    for (size_t next = 0; layout->characters[next];) {
        line line = fill_line(layout, next);
        layout->lines[layout->line_count++] = line;
        for (next = line.end; layout->characters[next] == ' ';)
            next++;
        next += layout->characters[next] == '\n';
    }
}

static float left_of(const kit_text *style, float width)
{
    float overhang = style->alignment == KIT_ALIGN_CENTRE  ? 0.5f
                     : style->alignment == KIT_ALIGN_RIGHT ? 1
                                                           : 0;
    return style->at.x - width * overhang;
}

static kit_rectangle find_extent(const layout *layout)
{
    const kit_text *style = &layout->style;
    float width = 0;
    for (size_t i = 0; i < layout->line_count; i++)
        width = fmaxf(width, layout->lines[i].width);
    float ems = layout->line_count
                    ? layout->face->capital_height + (float)(layout->line_count - 1) * style->leading
                    : 0;
    float height = ems * style->size;
    return (kit_rectangle){left_of(style, width), style->at.y - (style->middle ? height / 2 : 0), width,
                           height};
}

__attribute__((format(printf, 4, 0))) static void
lay_out(layout *layout, const kit_font *font, kit_text style, const char *format, va_list arguments)
{
    style.size = style.size > 0 ? style.size : USUAL_SIZE;
    style.leading = style.leading > 0 ? style.leading : USUAL_LEADING;
    layout->style = style;

    keel_asset typeface = style.typeface ? style.typeface : font->usual;
    const kit_typeface *face = keel_asset_data(font->assets, kit_typeface, typeface);
    layout->face = face ? face : &kit_stroke_typeface;
    layout->face_version = keel_asset_version(font->assets, typeface);

    char text[TEXT_CAPACITY];
    if (vsnprintf(text, sizeof text, format, arguments) < 0)
        text[0] = '\0';
    size_t count = 0;
    for (const unsigned char *rest = (const unsigned char *)text; *rest;)
        layout->characters[count++] = decode(&rest);
    layout->characters[count] = 0;

    break_lines(layout);
    layout->extent = find_extent(layout);
}

/* Baselines fall on whole pixels and pens on whole texels, which keeps small text from smearing. */
static void draw_letters(kit_canvas *canvas, const kit_font *font, const layout *layout, kit_color color,
                         bool swollen, float offset)
{
    const kit_text *style = &layout->style;
    kit_glyph_key key = {
        .face_version = layout->face_version, .size = kit_glyph_size(style->size), .swollen = swollen};
    float scale = style->size / (float)key.size;
    kit_sprite sprite = {.scale = {scale, scale},
                         .tint = color,
                         .fade = style->fade,
                         .layer = style->layer,
                         .depth = style->depth};
    for (size_t row = 0; row < layout->line_count; row++) {
        const line *line = &layout->lines[row];
        float baseline =
            layout->extent.y + (layout->face->capital_height + (float)row * style->leading) * style->size;
        float pen = left_of(style, line->width);
        for (size_t i = line->first; i < line->end; i++) {
            key.character = layout->characters[i];
            sprite.picture = kit_glyphs_find(font->glyphs, layout->face, key);
            sprite.at =
                (kit_point){roundf(pen * KIT_DENSITY) / KIT_DENSITY + offset, roundf(baseline) + offset};
            if (sprite.picture)
                kit_draw(canvas, sprite);
            pen += step_after(layout, i);
        }
    }
}

kit_rectangle kit_print(kit_canvas *canvas, const kit_font *font, kit_text style, const char *format, ...)
{
    layout layout;
    va_list arguments;
    va_start(arguments, format);
    lay_out(&layout, font, style, format, arguments);
    va_end(arguments);

    /* A pass for each, so that no letter's outline covers its neighbour. */
    if (style.shadow)
        draw_letters(canvas, font, &layout, style.shadow, style.outline != 0,
                     ceilf(layout.style.size * SHADOW_EMS));
    if (style.outline)
        draw_letters(canvas, font, &layout, style.outline, true, 0);
    draw_letters(canvas, font, &layout, style.color, false, 0);
    return layout.extent;
}

kit_rectangle kit_measure(const kit_font *font, kit_text style, const char *format, ...)
{
    layout layout;
    va_list arguments;
    va_start(arguments, format);
    lay_out(&layout, font, style, format, arguments);
    va_end(arguments);
    return layout.extent;
}

KEEL_SERVICE_INIT(init_font, kit_font, font, (view_assets, assets))
{
    kit_atlas *atlas = &font->glyphs->atlas;
    font->assets = assets;
    font->usual = keel_acquire(assets, kit_typeface, KIT_USUAL_TYPEFACE);
    atlas->asset = keel_acquire(assets, kit_texture, ATLAS_KEY);
    return font->usual && atlas->asset && kit_image_create(&atlas->texture.image, ATLAS_SIZE, ATLAS_SIZE);
}

static void dispose_font(void *service)
{
    kit_font *font = service;
    if (font->assets) {
        keel_asset_release(font->assets, font->usual);
        keel_asset_release(font->assets, font->glyphs->atlas.asset);
    }
    kit_image_destroy(&font->glyphs->atlas.texture.image);
}

KEEL_SYSTEM(tidy_glyphs, (service_write, kit_font, font))
{
    kit_glyphs_tidy(font->glyphs);
}

static void install(keel_builder *builder)
{
    kit_font *font = keel_builder_allocate(builder, sizeof *font);
    kit_glyphs *glyphs = keel_builder_allocate(builder, sizeof *glyphs);
    if (!font || !glyphs)
        return;
    font->glyphs = glyphs;
    keel_add_module(builder, kit_canvas_module);
    keel_add_module(builder, kit_typeface_module);
    kit_add_texture(builder, (kit_texture_desc){.key = ATLAS_KEY, .existing = &glyphs->atlas.texture});
    keel_add_service(builder, kit_font, .instance = font, .init = KEEL_FUNCTION(init_font),
                     .dispose = dispose_font);
    keel_add_system(builder, KIT_BEGIN_FRAME, tidy_glyphs);
}

const keel_module kit_font_module = {.name = "kit.font", .install = install};
