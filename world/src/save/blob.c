/* Holding what a save hook wrote, for a program that lacks the hooks. Each blob carries its allocator, since
 * a restore can take it to a world that outlives the one that loaded it. */
#include "save/format.h"

typedef struct blob {
    keel_allocator allocator;
    size_t size;
    unsigned char bytes[];
} blob;

/* A zeroed value stands for no bytes. */
static const blob *blob_of(const void *value)
{
    static const blob empty = {{0}, 0};
    const blob *held = *(const blob *const *)value;
    return held ? held : &empty;
}

static bool load(void *value, const void *bytes, size_t size, void *context)
{
    const keel_allocator *allocator = context;
    if (!size)
        return true;
    blob *fresh = allocate(allocator, sizeof(blob) + size);
    if (!fresh)
        return false;
    fresh->allocator = allocator ? *allocator : (keel_allocator){0};
    fresh->size = size;
    memcpy(fresh->bytes, bytes, size);
    *(blob **)value = fresh;
    return true;
}

static size_t save(const void *value, void *bytes, size_t capacity, void *context)
{
    (void)context;
    const blob *held = blob_of(value);
    if (held->size && held->size <= capacity)
        memcpy(bytes, held->bytes, held->size);
    return held->size;
}

static bool copy(void *to, const void *from, void *context)
{
    (void)context;
    const blob *held = blob_of(from);
    return load(to, held->bytes, held->size, (void *)&held->allocator);
}

static void destroy(void *value, void *context)
{
    (void)context;
    keel_allocator allocator = blob_of(value)->allocator;
    release(&allocator, *(blob **)value, sizeof(blob) + blob_of(value)->size);
}

static uint64_t hash(const void *value, void *context)
{
    (void)context;
    return keel_hash_values(0, KEEL_TYPE(uint8_t), blob_of(value)->bytes, blob_of(value)->size);
}

keel_type kw_blob_type(const char *name)
{
    static const keel_hooks hooks = {copy, destroy, hash, save, load, NULL};
    static const keel_field field = {.name = "blob", .type = KEEL_TYPE(keel_pointer)};
    return (keel_type){.name = name,
                       .size = sizeof(blob *),
                       .alignment = _Alignof(blob *),
                       .fields = &field,
                       .field_count = 1,
                       .hooks = &hooks};
}

bool kw_blob_load(const keel_type *type, void *value, const void *bytes, size_t size,
                  const keel_allocator *allocator)
{
    memset(value, 0, type->size);
    return type->hooks->load(value, bytes, size,
                             type->hooks->load == load ? (void *)allocator : type->hooks->context);
}
