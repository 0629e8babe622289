/* One value, in or out. A loaded value lives in an arena, which is kept just before it. */
#include "file.h"
#include "read/document.h"

typedef struct home {
    arena memory;
    const named_asset *assets;
} home;

static home home_of(const void *value)
{
    home found;
    memcpy(&found, (const unsigned char *)value - sizeof found, sizeof found);
    return found;
}

static void *read_root(document *doc, const keel_type *type, const void *base)
{
    size_t alignment = type->alignment > _Alignof(home) ? type->alignment : _Alignof(home);
    size_t offset = align_up(sizeof(home), alignment);
    unsigned char *block = kj_take(doc, doc->root, 1, offset + type->size, alignment);
    void *value = block ? kj_duplicate(doc, doc->root, type, base) : NULL;
    if (!value || !kj_read_value(doc, doc->root, type, value) ||
        (type->hooks && !kj_own_value(doc, doc->root, type, value)))
        return NULL;

    memcpy(block + offset - sizeof(home), &(home){doc->values, doc->assets}, sizeof(home));
    doc->values = (arena){0};
    return memcpy(block + offset, value, type->size);
}

void *keel_json_load_value(const keel_type *type, const char *path, const keel_json_value_desc *desc)
{
    desc = desc ? desc : &(const keel_json_value_desc){0};
    if (!keel_type_check(type, &desc->on_error))
        return NULL;
    document doc = {
        .path = path, .allocator = desc->allocator, .on_error = desc->on_error, .item_defaults = true};
    void *value = kj_document_open(&doc, desc->text, desc->size) ? read_root(&doc, type, desc->base) : NULL;
    kj_document_close(&doc);
    return value;
}

void keel_json_destroy_value(void *value)
{
    if (!value)
        return;
    arena memory = home_of(value).memory;
    kj_arena_release(&memory);
}

bool keel_json_pin_assets(keel_game *game, const void *value, uint32_t groups)
{
    keel_assets *assets = keel_game_assets(game);
    if (!assets)
        return false;
    if (!value)
        return keel_error_report(keel_game_error_handler(game), KEEL_ERROR_ARGUMENT,
                                 "cannot pin a value's assets: the value is NULL");
    const named_asset *list = home_of(value).assets;
    if (!kj_acquire_assets(assets, list))
        return false;
    kj_pin_assets(assets, list, groups);
    return true;
}

bool keel_json_save_value(const keel_type *type, const void *value, const char *path,
                          const keel_json_value_desc *desc)
{
    desc = desc ? desc : &(const keel_json_value_desc){0};
    if (!keel_type_check(type, &desc->on_error))
        return false;
    destination to = {.path = path, .bytes = desc->bytes, .on_error = &desc->on_error};
    output out = kj_save_begin(&to, &desc->allocator);
    out.assets = keel_game_assets_read(desc->game);
    if (!value && type->size)
        (void)OUTPUT_FAIL(&out, ARGUMENT, "the value is NULL");
    else
        kj_value(&out, type, value, LAYOUT_LINES);
    return kj_save_end(&to, &out);
}
