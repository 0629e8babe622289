/* Copying a type descriptor, with all that it points to, into one block. */
#include "type/list.h"

typedef struct type_block {
    keel_type type;
    keel_allocator allocator;
    size_t size;
    size_t alignment;
    uint64_t key;
} type_block;

/* The copy is made twice: first with no block, which only measures. */
typedef struct packer {
    unsigned char *block;
    size_t used;
} packer;

static void *pack(packer *packer, const void *source, size_t size, size_t alignment)
{
    if (!source || !size)
        return NULL;
    size_t offset = align_up(packer->used, alignment);
    packer->used = offset + size;
    return packer->block ? memcpy(packer->block + offset, source, size) : NULL;
}

static const char *pack_text(packer *packer, const char *text)
{
    return pack(packer, text, strlen(text) + 1, 1);
}

/* Only the outermost type keeps a default and hooks: those of nested types have no effect. */
static keel_type pack_shape(packer *packer, const keel_type *type)
{
    keel_type copy = *type;
    copy.name = pack_text(packer, type->name);
    copy.default_value = NULL;
    copy.key = NULL;

    keel_field *fields = pack(packer, type->fields, type->field_count * sizeof *fields, WORD_ALIGNMENT);
    for (uint32_t index = 0; index < type->field_count; index++) {
        keel_field field = type->fields[index];
        keel_type nested = pack_shape(packer, field.type);
        field.type = pack(packer, &nested, sizeof nested, WORD_ALIGNMENT);
        field.name = pack_text(packer, field.name);
        if (fields)
            fields[index] = field;
    }
    copy.fields = fields;
    if (type->element) {
        keel_type element = pack_shape(packer, type->element);
        copy.element = pack(packer, &element, sizeof element, WORD_ALIGNMENT);
    }

    keel_enumerator *names =
        pack(packer, type->enumerators, type->enumerator_count * sizeof *names, WORD_ALIGNMENT);
    for (uint32_t index = 0; index < type->enumerator_count; index++) {
        const char *name = pack_text(packer, type->enumerators[index].name);
        if (names)
            names[index].name = name;
    }
    copy.enumerators = names;
    return copy;
}

static keel_type pack_type(packer *packer, const keel_type *type)
{
    keel_type copy = pack_shape(packer, type);
    copy.hooks = pack(packer, type->hooks, sizeof *type->hooks, WORD_ALIGNMENT);

    /* A copy always has a default, so that its users need no case for zero. The block starts zeroed. */
    size_t offset = align_up(packer->used, type->alignment);
    pack(packer, type->default_value, type->size, type->alignment);
    packer->used = offset + type->size;
    copy.default_value = packer->block ? packer->block + offset : NULL;
    return copy;
}

keel_type *keel_type_copy(const keel_type *type, const keel_allocator *allocator,
                          const keel_error_handler *on_error)
{
    if (!keel_type_check(type, on_error))
        return NULL;

    packer measure = {NULL, sizeof(type_block)};
    pack_type(&measure, type);
    size_t alignment = larger(type->alignment, WORD_ALIGNMENT);
    type_block *block = keel_allocator_allocate(allocator, measure.used, alignment);
    if (!block) {
        keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory copying the type %s", type->name);
        return NULL;
    }

    memset(block, 0, measure.used);
    block->type = pack_type(&(packer){(unsigned char *)block, sizeof(type_block)}, type);
    kw_lists_clear(&block->type, (void *)block->type.default_value);
    block->type.key = &block->key;
    block->key = type_key(type);
    block->allocator = allocator ? *allocator : (keel_allocator){0};
    block->size = measure.used;
    block->alignment = alignment;
    return &block->type;
}

void keel_type_destroy(keel_type *copy)
{
    if (!copy)
        return;
    type_block block = *(type_block *)copy;
    keel_allocator_release(&block.allocator, copy, block.size, block.alignment);
}
