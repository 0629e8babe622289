/* Numbers and inputs as portable bytes. */
#include "format.h"

void kg_encode_bytes(encoder *encoder, const void *bytes, size_t size)
{
    encoder->failed = encoder->failed || !buffer_reserve(encoder->allocator, &encoder->bytes, size, 1);
    if (!encoder->failed && size)
        memcpy(buffer_append(&encoder->bytes, size, 1), bytes, size);
}

void kg_encode_number(encoder *encoder, uint64_t number, size_t size)
{
    unsigned char bytes[sizeof number];
    store_number(bytes, number, sizeof bytes);
    kg_encode_bytes(encoder, bytes, size);
}

static bool is_stored(const keel_field *field)
{
    return !(field->flags & KEEL_FIELD_TRANSIENT) && field->type->kind != KEEL_KIND_POINTER;
}

typedef void scalar_visitor(keel_kind kind, size_t offset, size_t size, void *context);

static void visit_scalars(const keel_field *field, size_t offset, scalar_visitor *visit, void *context)
{
    const keel_type *type = field->type;
    uint32_t length = is_stored(field) ? keel_field_length(field) : 0;
    for (uint32_t index = 0; index < length; index++) {
        size_t size = keel_field_size(field) / length;
        size_t start = offset + field->offset + index * size;
        if (type->kind != KEEL_KIND_STRUCT)
            visit(type->kind, start, size, context);
        for (uint32_t member = 0; member < type->field_count; member++)
            visit_scalars(&type->fields[member], start, visit, context);
    }
}

/* A scalar's bits, in either direction, whatever the machine's byte order. */
typedef union word {
    uint8_t one;
    uint16_t two;
    uint32_t four;
    uint64_t eight;
} word;

typedef struct encoding {
    encoder *encoder;
    const unsigned char *value;
} encoding;

static void encode_scalar(keel_kind kind, size_t offset, size_t size, void *context)
{
    (void)kind;
    const encoding *encoding = context;
    word bits = {.eight = 0};
    memcpy(&bits, encoding->value + offset, size);
    kg_encode_number(encoding->encoder,
                     size == 1   ? bits.one
                     : size == 2 ? bits.two
                     : size == 4 ? bits.four
                                 : bits.eight,
                     size);
}

void kg_encode_input(encoder *encoder, const keel_type *type, const void *value)
{
    visit_scalars(&(keel_field){.type = type}, 0, encode_scalar, &(encoding){encoder, value});
}

typedef struct decoding {
    const unsigned char *bytes;
    unsigned char *value;
} decoding;

static void decode_scalar(keel_kind kind, size_t offset, size_t size, void *context)
{
    decoding *decoding = context;
    uint64_t number = load_number(decoding->bytes, size);
    number = kind == KEEL_KIND_BOOL ? number != 0 : number;
    word bits = size == 1   ? (word){.one = (uint8_t)number}
                : size == 2 ? (word){.two = (uint16_t)number}
                : size == 4 ? (word){.four = (uint32_t)number}
                            : (word){.eight = number};
    memcpy(decoding->value + offset, &bits, size);
    decoding->bytes += size;
}

void kg_decode_input(const unsigned char *bytes, const keel_type *type, void *value)
{
    keel_value_copy(type, value, NULL, NULL);
    visit_scalars(&(keel_field){.type = type}, 0, decode_scalar, &(decoding){bytes, value});
}

static void count_scalar(keel_kind kind, size_t offset, size_t size, void *total)
{
    (void)kind;
    (void)offset;
    *(size_t *)total += size;
}

size_t kg_input_size(const keel_type *type)
{
    size_t size = 0;
    visit_scalars(&(keel_field){.type = type}, 0, count_scalar, &size);
    return size;
}

static void encode_text(encoder *encoder, const char *text)
{
    kg_encode_bytes(encoder, text, strlen(text));
}

static void encode_field_shape(encoder *encoder, const keel_field *field)
{
    static const char *const kinds[] = {
        [KEEL_KIND_STRUCT] = "{",      [KEEL_KIND_INT8] = "int8",       [KEEL_KIND_INT16] = "int16",
        [KEEL_KIND_INT32] = "int32",   [KEEL_KIND_INT64] = "int64",     [KEEL_KIND_UINT8] = "uint8",
        [KEEL_KIND_UINT16] = "uint16", [KEEL_KIND_UINT32] = "uint32",   [KEEL_KIND_UINT64] = "uint64",
        [KEEL_KIND_FLOAT] = "float",   [KEEL_KIND_DOUBLE] = "double",   [KEEL_KIND_BOOL] = "bool",
        [KEEL_KIND_ENTITY] = "entity", [KEEL_KIND_ENUM] = "enum",       [KEEL_KIND_TEXT] = "text",
        [KEEL_KIND_BYTES] = "bytes",   [KEEL_KIND_POINTER] = "pointer",
    };
    const keel_type *type = field->type;
    encode_text(encoder, kinds[type->kind]);

    const char *separator = "";
    for (uint32_t index = 0; index < type->field_count; index++) {
        if (!is_stored(&type->fields[index]))
            continue;
        encode_text(encoder, separator);
        encode_text(encoder, type->fields[index].name);
        encode_text(encoder, ":");
        encode_field_shape(encoder, &type->fields[index]);
        separator = ",";
    }
    encode_text(encoder, type->kind == KEEL_KIND_STRUCT ? "}" : "");

    char length[16] = "";
    if (keel_field_length(field) > 1)
        snprintf(length, sizeof length, "[%u]", (unsigned)keel_field_length(field));
    encode_text(encoder, length);
}

void kg_encode_shape(encoder *encoder, const keel_type *type)
{
    encode_field_shape(encoder, &(keel_field){.type = type});
    kg_encode_number(encoder, 0, 1);
}
