/* From a type to its declaration. */
#include "shape.h"

enum {
    WORD_CAPACITY = 32
};

static const keel_type *scalar_of_kind(keel_kind kind)
{
    size_t index = 0;
    while (word_type_at(index)->kind != kind)
        index++;
    return word_type_at(index);
}

static bool is_zero(const keel_field *field, const unsigned char *value)
{
    const keel_type *type = field->type;
    if (!is_written(field) || type->kind == KEEL_KIND_LIST || type->kind == KEEL_KIND_STRING)
        return true;
    size_t size = type->kind == KEEL_KIND_TEXT ? 1 : keel_field_size(field);
    for (size_t at = 0; at < size; at += type->field_count ? type->size : 1) {
        if (!type->field_count && value[at])
            return false;
        for (uint32_t index = 0; index < type->field_count; index++)
            if (!is_zero(&type->fields[index], value + at + type->fields[index].offset))
                return false;
    }
    return true;
}

static void write_repeated(output *out, const keel_type *type, uint32_t count);

static void write_fields(output *out, const keel_type *type)
{
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        if (is_written(field)) {
            kj_escaped_key(out, field->name, field->name[0] == OPTION);
            write_repeated(out, field->type, field->count ? field->count : 1);
        }
    }
}

static void write_single(output *out, const keel_type *type)
{
    kj_open(out, type->kind == KEEL_KIND_LIST ? '[' : '{', LAYOUT_INLINE);
    if (type->kind == KEEL_KIND_LIST) {
        write_repeated(out, type->element, 1);
    } else if (type->kind == KEEL_KIND_STRUCT) {
        write_fields(out, type);
    } else {
        if (type->enumerator_count > KEEL_JSON_MAX_DECLARED)
            (void)OUTPUT_FAIL(out, LIMIT, "the enum %s has more than %d names", type->name,
                              KEEL_JSON_MAX_DECLARED);
        kj_key(out, "@enum");
        kj_open(out, '{', LAYOUT_INLINE);
        for (uint32_t index = 0; index < type->enumerator_count; index++) {
            kj_key(out, type->enumerators[index].name);
            kj_signed(out, type->enumerators[index].value);
        }
        kj_close(out, '}');
    }
    kj_close(out, type->kind == KEEL_KIND_LIST ? ']' : '}');
}

static void write_word(output *out, const keel_type *type, uint32_t count)
{
    char word[WORD_CAPACITY];
    snprintf(word, sizeof word, count > 1 ? "%s[%u]" : "%s", type->name, (unsigned)count);
    kj_string(out, word);
}

static void write_repeated(output *out, const keel_type *type, uint32_t count)
{
    const keel_type *word = word_type(type->name);
    bool is_word = word && word->kind == type->kind && word->size == type->size;
    bool is_composite =
        type->kind == KEEL_KIND_STRUCT || type->kind == KEEL_KIND_LIST || type->kind == KEEL_KIND_ENUM;
    uint32_t width = width_of(type);
    if (is_word) {
        write_word(out, word, count);
    } else if (!is_composite && (count == 1 || width == 1 || is_run(type))) {
        write_word(out, is_asset(type) ? KEEL_TYPE(keel_asset) : scalar_of_kind(type->kind), count * width);
    } else if (count == 1 && width == 1) {
        write_single(out, type);
    } else {
        kj_open(out, '[', LAYOUT_INLINE);
        if (count > 1)
            write_repeated(out, type, 1);
        else
            write_single(out, type);
        kj_unsigned(out, count > 1 ? count : width);
        kj_close(out, ']');
    }
}

static void write_null(output *out, keel_entity entity)
{
    (void)entity;
    kj_raw(out, "null");
}

void kj_write_shape(output *out, const keel_type *type)
{
    const keel_type *written = written_type(type);
    if (written->kind != KEEL_KIND_STRUCT) {
        write_repeated(out, written, 1);
        return;
    }
    kj_open(out, '{', LAYOUT_INLINE);
    write_fields(out, written);
    if (written->default_value && !is_zero(&(keel_field){.type = written}, written->default_value)) {
        void (*write_entity)(output *, keel_entity) = out->write_entity;
        out->write_entity = write_null;
        kj_key(out, "@default");
        kj_value(out, written, written->default_value, LAYOUT_INLINE);
        out->write_entity = write_entity;
    }
    if (type->flags & KEEL_TYPE_TOGGLEABLE) {
        kj_key(out, "@toggleable");
        kj_bool(out, true);
    }
    kj_close(out, '}');
}
