/* A texture lives in memory, and reaches a backend when it is first drawn there. */
#include "kit/texture.h"

#include "kit/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLACEHOLDER_SIZE = 64
};

KEEL_OPAQUE(kit_texture_desc);

typedef struct kit_textures {
    const kit_texture_desc *descs;
    size_t count;
} kit_textures;
KEEL_SERVICE(kit_textures);

void kit_add_texture(keel_builder *builder, kit_texture_desc desc)
{
    int sources = (desc.paint != NULL) + (desc.png != NULL) + (desc.existing != NULL);
    if (!desc.key || sources != 1 || (desc.paint && (desc.width <= 0 || desc.height <= 0))) {
        keel_builder_fail(builder, KEEL_ERROR_ARGUMENT,
                          "the texture '%s' needs a key, and one of: paint with a size, png, existing",
                          desc.key ? desc.key : "");
        return;
    }
    keel_add_module(builder, kit_texture_module);
    desc.key = keel_builder_text(builder, "%s", desc.key);
    keel_builder_declare(builder, (keel_value){KEEL_TYPE(kit_texture_desc), &desc, 0});
}

kit_picture kit_texture_picture(const keel_assets *assets, keel_asset texture)
{
    const kit_texture *data = keel_asset_data(assets, kit_texture, texture);
    float width = data ? (float)data->image.width : PLACEHOLDER_SIZE;
    float height = data ? (float)data->image.height : PLACEHOLDER_SIZE;
    return (kit_picture){{0, 0, width, height}, {-width / 2, -height / 2, width, height}, texture};
}

void kit_texture_touch(kit_texture *texture, int top, int bottom)
{
    if (texture->changed_top == texture->changed_bottom || top < texture->changed_top)
        texture->changed_top = top;
    if (bottom > texture->changed_bottom)
        texture->changed_bottom = bottom;
}

static void drop_copy(kit_texture *texture)
{
    if (texture->copy)
        texture->backend->destroy_texture(texture->backend, texture->copy);
    texture->backend = NULL;
    texture->copy = NULL;
}

kit_backend_texture *kit_texture_upload(kit_texture *texture, kit_backend *backend)
{
    if (texture->backend != backend) {
        drop_copy(texture);
        texture->backend = backend;
        texture->copy = backend->make_texture(backend, &texture->image);
    } else if (texture->copy && texture->changed_top < texture->changed_bottom) {
        backend->update_texture(backend, texture->copy, texture->changed_top, texture->changed_bottom);
    }
    texture->changed_top = 0;
    texture->changed_bottom = 0;
    return texture->copy;
}

static const kit_texture_desc *find_desc(const keel_asset_request *request)
{
    const kit_textures *textures = request->service;
    for (size_t i = 0; i < textures->count; i++) {
        if (strcmp(textures->descs[i].key, request->key) == 0)
            return &textures->descs[i];
    }
    return NULL;
}

static keel_asset_status fail_for_memory(const keel_asset_request *request)
{
    return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_MEMORY, "out of memory");
}

static keel_asset_status decode(const keel_asset_request *request, kit_image *image,
                                const unsigned char *bytes, size_t size)
{
    const char *problem = kit_image_decode_png(image, bytes, size);
    return problem ? keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FORMAT,
                                     "it is not a usable PNG file (%s)", problem)
                   : KEEL_ASSET_READY;
}

static keel_asset_status make_image(const keel_asset_request *request, const kit_texture_desc *desc,
                                    kit_image *image)
{
    if (desc && desc->png)
        return decode(request, image, desc->png, desc->png_size);
    if (desc) {
        if (!kit_image_create(image, desc->width, desc->height))
            return fail_for_memory(request);
        desc->paint(image);
        return KEEL_ASSET_READY;
    }

    size_t size = 0;
    unsigned char *bytes = kit_read_file(request->key, &size);
    if (!bytes)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FILE, "%s", strerror(errno));
    keel_asset_status state = decode(request, image, bytes, size);
    free(bytes);
    return state;
}

static keel_asset_status load_texture(keel_asset_request *request)
{
    const kit_texture_desc *desc = find_desc(request);
    if (desc && desc->existing) {
        request->data = desc->existing;
        return KEEL_ASSET_READY;
    }
    kit_texture *texture = calloc(1, sizeof *texture);
    keel_asset_status state = texture ? make_image(request, desc, &texture->image) : fail_for_memory(request);
    if (state == KEEL_ASSET_READY)
        request->data = texture;
    else
        free(texture);
    return state;
}

static void unload_texture(const keel_asset_request *request)
{
    const kit_texture_desc *desc = find_desc(request);
    kit_texture *texture = request->data;
    drop_copy(texture);
    if (desc && desc->existing == texture)
        return;
    kit_image_destroy(&texture->image);
    free(texture);
}

static void *create_textures(keel_game *game, void *memory)
{
    kit_textures *textures = memory;
    textures->descs = keel_game_declarations(game, KEEL_TYPE(kit_texture_desc), &textures->count);
    return textures;
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, kit_textures, .create = create_textures,
                     .context = keel_builder_allocate(builder, sizeof(kit_textures)));
    keel_add_loader(builder, kit_texture, load_texture, unload_texture, .service = KEEL_TYPE(kit_textures));
}

const keel_module kit_texture_module = {.name = "kit.texture", .install = install};
