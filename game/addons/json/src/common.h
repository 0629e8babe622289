/* What reading and writing have to agree on. */
#ifndef KJ_COMMON_H
#define KJ_COMMON_H

#include "support/array.h"
#include "support/scalar.h"

#include <keel/addons/json.h>
#include <keel/modules/asset.h>

/* Before a key, it says that a name follows, even one that is spelled like a keyword. */
#define ESCAPE '$'
/* In a declaration, it starts every keyword. */
#define OPTION '@'

/* A value that has save hooks is written, and declared, as if it were one of these. A tool that lacks the
 * hooks can therefore carry it along like any other. */
KEEL_LIST(saved_bytes, keel_byte);
KEEL_STRUCT(saved_form, (saved_bytes, saved));

/* A float or a double, and its bits. */
typedef union real {
    float f32;
    double f64;
    uint32_t u32;
    uint64_t u64;
} real;

static inline bool is_entity_keyword(const char *key)
{
    return same_text(key, "name") || same_text(key, "id") || same_text(key, "prefab") ||
           same_text(key, "off") || same_text(key, "children");
}

/* Whether scenes hold its values. Modules make the others again. */
static inline bool is_content(const keel_type *type)
{
    return !(type->flags & (KEEL_TYPE_MANAGED | KEEL_TYPE_DERIVED));
}

static inline bool is_asset(const keel_type *type)
{
    return type->kind == KEEL_KIND_UINT64 && same_text(type->name, KEEL_TYPE(keel_asset)->name);
}

static inline keel_type renamed(const keel_type *model, const char *name)
{
    keel_type type = *model;
    type.name = name;
    type.key = NULL;
    return type;
}

static inline bool saves_itself(const keel_type *type)
{
    return type->hooks && type->hooks->save;
}

static inline const keel_type *written_type(const keel_type *type)
{
    return saves_itself(type) ? KEEL_TYPE(saved_form) : type;
}

static inline bool is_byte_list(const keel_type *type)
{
    return type->kind == KEEL_KIND_LIST && type->element->kind == KEEL_KIND_BYTES && type->element->size == 1;
}

/* Whether a field has anything for a file. */
static inline bool is_written(const keel_field *field)
{
    const keel_type *type = field->type;
    if (field->flags & KEEL_FIELD_TRANSIENT)
        return false;
    while (type->kind == KEEL_KIND_LIST)
        type = type->element;
    for (uint32_t index = 0; index < type->field_count; index++)
        if (is_written(&type->fields[index]))
            return true;
    return type->kind != KEEL_KIND_STRUCT && type->kind != KEEL_KIND_POINTER;
}

/* Of the UTF-8 character that starts here, or 0 if none does. `size` is at least 1. */
static inline size_t character_length(const char *text, size_t size)
{
    static const uint32_t least_codes[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char lead = (unsigned char)text[0];
    if (lead < 0x80)
        return 1;
    size_t length = lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;
    if (!length || length > size)
        return 0;
    uint32_t code = lead & (0x7fu >> length);
    for (size_t at = 1; at < length; at++) {
        if ((text[at] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[at] & 0x3f);
    }
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_codes[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

/* How many bytes from the start are UTF-8. */
static inline size_t utf8_span(const char *text, size_t size)
{
    size_t at = 0;
    for (size_t length = 1; at < size && length; at += length)
        length = character_length(text + at, size - at);
    return at;
}

static inline bool is_utf8(const char *text)
{
    return utf8_span(text, strlen(text)) == strlen(text);
}

#endif
