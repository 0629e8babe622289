/* The font's cache: letters that have been rasterised, each at some size, in an atlas of their own. */
#ifndef KIT_GLYPHS_H
#define KIT_GLYPHS_H

#include "kit/paint.h"
#include "kit/typeface.h"

enum {
    KIT_GLYPH_SLOTS = 4096
};

typedef struct kit_glyph_key {
    uint64_t face_version; /* keel_asset_version, which no other data ever has */
    uint32_t character;
    uint16_t size;
    bool swollen; /* to lie behind the letter as its outline */
} kit_glyph_key;

typedef struct kit_glyph {
    kit_glyph_key key;   /* a size of 0: a free slot */
    kit_picture picture; /* white, and anchored at the pen */
} kit_glyph;

typedef struct kit_glyphs {
    kit_atlas atlas;
    size_t count;
    kit_glyph slots[KIT_GLYPH_SLOTS];
} kit_glyphs;

/* The size to rasterise for text of this one. There are few, so text that grows does not fill the cache. */
uint16_t kit_glyph_size(float size);

/* NULL if there is nothing to draw, or no room until kit_glyphs_tidy. */
const kit_picture *kit_glyphs_find(kit_glyphs *glyphs, const kit_typeface *face, kit_glyph_key key);

/* Empties a cache that is nearly full. For between frames, when no sprite points into it. */
void kit_glyphs_tidy(kit_glyphs *glyphs);

#endif
