/* Typefaces, as counted assets of the view: the shapes of letters, which font.h lays out and draws.
 *
 * A key other than the two below is the path of a TrueType file. One that cannot be loaded is reported, and
 * its text is drawn in strokes. stb_truetype trusts what is inside a file's tables, so load only your own. */
#ifndef KIT_TYPEFACE_H
#define KIT_TYPEFACE_H

#include <keel/modules/asset.h>

/* The face that the build embedded or, if it found none, the next. */
#define KIT_USUAL_TYPEFACE "kit.usual"
/* Capitals, digits and a little punctuation, in pen strokes. */
#define KIT_STROKE_TYPEFACE "kit.strokes"

/* "kit.typeface" */
extern const keel_module kit_typeface_module;

/* How much of each texel a letter covers. */
typedef struct kit_coverage {
    int left, top; /* from the pen, which is on the baseline */
    int width, height;
    uint8_t *values;
} kit_coverage;

/* Lengths are in ems, and characters are Unicode's. */
typedef struct kit_typeface kit_typeface;
struct kit_typeface {
    float capital_height;
    /* With the kerning before `next`, which may be 0. */
    float (*advance)(const kit_typeface *face, uint32_t character, uint32_t next);
    /* At that many texels to the em. Free the values, which are NULL if there is nothing to draw. */
    kit_coverage (*rasterise)(const kit_typeface *face, uint32_t character, float size);
};
KEEL_ASSET(kit_typeface);

extern const kit_typeface kit_stroke_typeface;

#endif
