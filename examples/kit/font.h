/* Text, in a font of capitals, digits and a little punctuation. */
#ifndef KIT_FONT_H
#define KIT_FONT_H

#include "kit/canvas.h"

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
    kit_point at; /* on the line through the letters' tops */
    float height;
    kit_alignment alignment;
    kit_color color; /* 0: white */
    float fade;
    int layer;
} kit_text;

/* One line, of up to 127 characters. Those that the font lacks are left blank. */
void kit_print(kit_canvas *canvas, const kit_font *font, kit_text style, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#endif
