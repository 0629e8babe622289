/* Text, in UTF-8, at any size.
 *
 *   kit_print(canvas, font, (kit_text){.at = {20, 20}, .size = 16, .shadow = BLACK}, "Score %d", score);
 */
#ifndef KIT_FONT_H
#define KIT_FONT_H

#include "kit/canvas.h"
#include "kit/typeface.h"

/* "kit.font" */
extern const keel_module kit_font_module;

typedef struct kit_font kit_font;
KEEL_SERVICE(kit_font);

typedef enum kit_alignment {
    KIT_ALIGN_LEFT,
    KIT_ALIGN_CENTRE,
    KIT_ALIGN_RIGHT,
} kit_alignment;

typedef struct kit_text {
    kit_point at; /* on the line through the first capitals' tops */
    float size;   /* pixels to the em, as in CSS; capitals are about 0.7 of it. 13 still reads well. 0: 16 */
    kit_alignment alignment;
    kit_color color; /* 0: white */
    float fade;
    int layer;
    float depth;

    kit_color outline;   /* 0: none */
    kit_color shadow;    /* 0: none */
    bool middle;         /* `at` is half way down the text */
    float wrap;          /* the widest that a line may be. 0: lines end only at '\n' */
    float spacing;       /* more pixels between letters */
    float leading;       /* from line to line, in ems. 0: 1.35 */
    keel_asset typeface; /* 0: KIT_USUAL_TYPEFACE */
} kit_text;

/* Both take up to 1023 bytes, and return the text's extent: across its widest line, and from its first
 * capitals' tops down to its last baseline. */
kit_rectangle kit_print(kit_canvas *canvas, const kit_font *font, kit_text style, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
kit_rectangle kit_measure(const kit_font *font, kit_text style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
