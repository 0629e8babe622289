/* The types that scenes and scripts name in one word, such as "int32" or "vec3". */
#ifndef KEEL_SUPPORT_WORDS_H
#define KEEL_SUPPORT_WORDS_H

#include "text.h"

#include <keel/game/math.h>
#include <keel/modules/asset.h>

/* NULL past the last. The first of each kind is the single scalar. */
static inline const keel_type *word_type_at(size_t index)
{
    static const keel_type *const types[] = {
        KEEL_TYPE(int8_t),      KEEL_TYPE(int16_t),    KEEL_TYPE(int32_t),   KEEL_TYPE(int64_t),
        KEEL_TYPE(uint8_t),     KEEL_TYPE(uint16_t),   KEEL_TYPE(uint32_t),  KEEL_TYPE(uint64_t),
        KEEL_TYPE(float),       KEEL_TYPE(double),     KEEL_TYPE(bool),      KEEL_TYPE(keel_entity),
        KEEL_TYPE(keel_string), KEEL_TYPE(char),       KEEL_TYPE(keel_byte), KEEL_TYPE(vec2),
        KEEL_TYPE(vec3),        KEEL_TYPE(vec4),       KEEL_TYPE(versor),    KEEL_TYPE(mat2),
        KEEL_TYPE(mat3),        KEEL_TYPE(mat4),       KEEL_TYPE(ivec2),     KEEL_TYPE(ivec3),
        KEEL_TYPE(ivec4),       KEEL_TYPE(keel_asset),
    };
    return index < sizeof types / sizeof types[0] ? types[index] : NULL;
}

/* NULL if there is none. */
static inline const keel_type *word_type(const char *word)
{
    size_t index = 0;
    while (word_type_at(index) && !same_text(word_type_at(index)->name, word))
        index++;
    return word_type_at(index);
}

#endif
