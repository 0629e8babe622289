/* A value as a tree of nodes, each of which says what kind it is, so that the page needs no schema. */
#include "inspector.h"
#include "slot.h"

enum {
    DEFAULT_ITEMS = 32,
    MOST_NODES = 4096, /* in one value */
    LONGEST_TEXT = 4096,
    MOST_BYTES = 256,
};

static const char *const kind_names[] = {
    [KEEL_KIND_STRUCT] = "struct", [KEEL_KIND_INT8] = "int8",       [KEEL_KIND_INT16] = "int16",
    [KEEL_KIND_INT32] = "int32",   [KEEL_KIND_INT64] = "int64",     [KEEL_KIND_UINT8] = "uint8",
    [KEEL_KIND_UINT16] = "uint16", [KEEL_KIND_UINT32] = "uint32",   [KEEL_KIND_UINT64] = "uint64",
    [KEEL_KIND_FLOAT] = "float",   [KEEL_KIND_DOUBLE] = "double",   [KEEL_KIND_BOOL] = "bool",
    [KEEL_KIND_ENTITY] = "entity", [KEEL_KIND_ENUM] = "enum",       [KEEL_KIND_TEXT] = "text",
    [KEEL_KIND_BYTES] = "bytes",   [KEEL_KIND_POINTER] = "pointer", [KEEL_KIND_STRING] = "string",
    [KEEL_KIND_LIST] = "list",
};

typedef struct tree {
    writer *out;
    const keel_world *world;
    size_t items;
    size_t nodes_left;
} tree;

bool ki_items(request *request, size_t *items)
{
    uint64_t number = DEFAULT_ITEMS;
    bool valid = ki_optional_number(request, "items", MOST_NODES, &number);
    *items = (size_t)number;
    return valid;
}

bool ki_is_opaque(const keel_type *type)
{
    return type->kind == KEEL_KIND_BYTES && !same_text(type->name, KEEL_TYPE(keel_byte)->name);
}

static int64_t integer_in(slot slot)
{
    return slot.data ? load_integer(slot.type->kind, slot.data) : 0;
}

static void write_text(writer *out, const char *key, slot slot)
{
    size_t length = 0;
    const char *text = ki_slot_text(slot, &length);
    if (length > LONGEST_TEXT) {
        length = LONGEST_TEXT;
        while (length && (text[length] & 0xc0) == 0x80) /* within a UTF-8 character */
            length--;
    }
    char ended[LONGEST_TEXT + 1];
    memcpy(ended, text, length);
    ended[length] = 0;
    ki_text(out, key, ended);
}

/* Or a bool, an enum or an entity. */
static void write_integer(writer *out, const char *key, slot slot, bool as_number)
{
    const keel_kind kind = slot.type->kind;
    const int64_t value = integer_in(slot);
    const keel_enumerator *known =
        kind == KEEL_KIND_ENUM && !as_number ? enumerator_of(slot.type, value) : NULL;
    if (known)
        ki_text(out, key, known->name);
    else if (kind == KEEL_KIND_ENTITY)
        ki_handle(out, key, (keel_entity)value);
    else if (kind == KEEL_KIND_BOOL && !as_number)
        ki_bool(out, key, value);
    else if (kind == KEEL_KIND_UINT64)
        ki_unsigned(out, key, (uint64_t)value);
    else
        ki_signed(out, key, value);
}

void ki_write_leaf(writer *out, const char *key, slot slot, bool as_number)
{
    keel_kind kind = slot.type->kind;
    if (kind == KEEL_KIND_TEXT || kind == KEEL_KIND_STRING) {
        write_text(out, key, slot);
    } else if (kind == KEEL_KIND_FLOAT || kind == KEEL_KIND_DOUBLE) {
        ki_json(out, key, kind == KEEL_KIND_FLOAT ? KEEL_TYPE(float) : KEEL_TYPE(double), slot.data);
    } else if (ki_is_opaque(slot.type)) {
        ki_text(out, key, NULL);
    } else if (kind == KEEL_KIND_BYTES) {
        slot.size = slot.size < MOST_BYTES ? slot.size : MOST_BYTES;
        keel_type type = ki_leaf_type(slot);
        ki_json(out, key, &type, slot.data);
    } else if (kind == KEEL_KIND_POINTER) {
        ki_bool(out, key, slot.data && *(void *const *)(const void *)slot.data);
    } else {
        write_integer(out, key, slot, as_number);
    }
}

static void describe_target(const tree *tree, keel_entity target)
{
    if (!keel_alive(tree->world, target))
        return;
    ki_open(tree->out, "target", '{');
    ki_write_summary(tree->out, tree->world, target);
    ki_close(tree->out, '}');
}

static void describe_leaf(const tree *tree, slot slot)
{
    writer *out = tree->out;
    const keel_type *type = slot.type;
    ki_write_leaf(out, "value", slot, false);
    if (type->kind == KEEL_KIND_ENUM) {
        ki_open(out, "options", '[');
        for (uint32_t index = 0; index < type->enumerator_count; index++)
            ki_text(out, NULL, type->enumerators[index].name);
        ki_close(out, ']');
    } else if (type->kind == KEEL_KIND_ENTITY) {
        describe_target(tree, (keel_entity)integer_in(slot));
    } else if (type->kind == KEEL_KIND_BYTES) {
        ki_unsigned(out, "size", slot.size);
        ki_flag(out, "cut", slot.size > MOST_BYTES);
    } else if (type->kind == KEEL_KIND_TEXT || type->kind == KEEL_KIND_STRING) {
        size_t length = 0;
        ki_slot_text(slot, &length);
        ki_flag(out, "cut", length > LONGEST_TEXT);
    }
}

static void describe(tree *tree, slot slot);

static void describe_fields(tree *tree, slot owner)
{
    ki_open(tree->out, "fields", '[');
    for (uint32_t index = 0; index < owner.type->field_count && tree->nodes_left; index++) {
        const keel_field *field = &owner.type->fields[index];
        if (!is_shown(field))
            continue;
        ki_open(tree->out, NULL, '{');
        ki_text(tree->out, "name", field->name);
        ki_flag(tree->out, "transient", field->flags & KEEL_FIELD_TRANSIENT);
        describe(tree, field_slot(owner, field));
        ki_close(tree->out, '}');
    }
    ki_close(tree->out, ']');
    ki_flag(tree->out, "cut", !tree->nodes_left);
}

static void describe_items(tree *tree, slot owner)
{
    size_t count = ki_item_count(owner);
    ki_unsigned(tree->out, "count", count);
    ki_open(tree->out, "items", '[');
    for (size_t index = 0; index < count && index < tree->items && tree->nodes_left; index++) {
        ki_open(tree->out, NULL, '{');
        describe(tree, ki_item(owner, index));
        ki_close(tree->out, '}');
    }
    ki_close(tree->out, ']');
}

static void describe(tree *tree, slot slot)
{
    shape shape = ki_shape(slot);
    tree->nodes_left--;
    ki_text(tree->out, "kind", shape == SHAPE_ARRAY ? "array" : kind_names[slot.type->kind]);
    ki_text(tree->out, "type", slot.type->name);
    if (shape == SHAPE_LEAF)
        describe_leaf(tree, slot);
    else if (shape == SHAPE_STRUCT)
        describe_fields(tree, slot);
    else
        describe_items(tree, slot);
}

void ki_write_value(writer *out, const keel_world *world, slot slot, size_t items)
{
    describe(&(tree){out, world, items, MOST_NODES}, slot);
}
