/* Comparing and scanning text, for the add-ons and tools. */
#ifndef KEEL_SUPPORT_TEXT_H
#define KEEL_SUPPORT_TEXT_H

#include <keel/world.h>

#include <string.h>

static inline bool same_text(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* Reads a decimal number of at most `most`, and moves past it. */
static inline bool scan_decimal(const char **text, uint64_t most, uint64_t *number)
{
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **text - '0', number))
            return false;
    return *text > start && *number <= most;
}

/* The reverse of KEEL_ENTITY_FORMAT. Unless the text is a handle such as 12v3, it gives the null entity, and
 * is false. */
static inline bool parse_handle(const char *text, keel_entity *entity)
{
    uint64_t index = 0;
    uint64_t generation = 0;
    bool is_handle = scan_decimal(&text, UINT32_MAX, &index) && *text++ == 'v' &&
                     scan_decimal(&text, UINT32_MAX, &generation) && !*text;
    *entity = is_handle ? generation << 32 | index : KEEL_NULL_ENTITY;
    return is_handle;
}

#endif
