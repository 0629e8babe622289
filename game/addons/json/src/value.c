/* One value, in or out. A loaded value lives in an arena, which is kept just before it. */
#include "document.h"
#include "file.h"

static void *read_root(document *doc, const keel_type *type, const void *base)
{
    size_t alignment = type->alignment > _Alignof(arena) ? type->alignment : _Alignof(arena);
    size_t offset = align_up(sizeof(arena), alignment);
    unsigned char *block = kj_take(doc, doc->root, 1, offset + type->size, alignment);
    void *value = block ? kj_duplicate(doc, doc->root, type, base) : NULL;
    if (!value || !kj_read_value(doc, doc->root, type, value) ||
        (type->hooks && !kj_own_value(doc, doc->root, type, value)))
        return NULL;

    memcpy(block + offset - sizeof(arena), &doc->values, sizeof(arena));
    doc->values = (arena){0};
    return memcpy(block + offset, value, type->size);
}

void *keel_json_load_value(const keel_type *type, const char *path, const keel_json_value_desc *desc)
{
    desc = desc ? desc : &(const keel_json_value_desc){0};
    if (!keel_type_check(type, &desc->on_error))
        return NULL;
    document doc = {.path = path, .allocator = desc->allocator, .on_error = desc->on_error};
    void *value = kj_document_open(&doc, desc->text, desc->size) ? read_root(&doc, type, desc->base) : NULL;
    kj_document_close(&doc);
    return value;
}

void keel_json_destroy_value(void *value)
{
    if (!value)
        return;
    arena home;
    memcpy(&home, (unsigned char *)value - sizeof home, sizeof home);
    kj_arena_release(&home);
}

bool keel_json_save_value(const keel_type *type, const void *value, const char *path,
                          const keel_json_value_desc *desc)
{
    desc = desc ? desc : &(const keel_json_value_desc){0};
    if (!keel_type_check(type, &desc->on_error))
        return false;
    destination to = {.path = path, .bytes = desc->bytes, .on_error = &desc->on_error};
    output out = kj_save_begin(&to, &desc->allocator);
    if (!value && type->size)
        (void)OUTPUT_FAIL(&out, ARGUMENT, "the value is NULL");
    else
        kj_value(&out, type, value, LAYOUT_LINES);
    return kj_save_end(&to, &out);
}
