/* From a declaration to a type, and whether the program's own type agrees with it. */
#include "shape.h"

#include <stdlib.h>

enum {
    WORD_CAPACITY = 32
};

const char *kj_unescape(const char *key)
{
    return key + (key[0] == ESCAPE);
}

static keel_type *new_type(document *doc, const node *from, const keel_type *model, const char *name)
{
    keel_type *type = TAKE(doc, from, 1, keel_type);
    uint64_t *key = type ? TAKE(doc, from, 1, uint64_t) : NULL;
    if (!key)
        return NULL;
    *type = *model;
    type->name = name;
    type->key = key;
    return type;
}

static bool repeat(const document *doc, const node *from, keel_field *field, uint64_t count)
{
    if (!count || count > KEEL_MAX_TYPE_SIZE || count * field->type->size > KEEL_MAX_TYPE_SIZE)
        return REFUSE(doc, from, LIMIT, "an array has at least one item, and at most %u bytes",
                      KEEL_MAX_TYPE_SIZE);
    field->count = (uint32_t)count;
    return true;
}

/* "float" or "float[3]" */
static bool read_word(const document *doc, const node *from, keel_field *field)
{
    char word[WORD_CAPACITY];
    size_t length = strcspn(from->text, "[");
    snprintf(word, sizeof word, "%.*s", (int)length, from->text);
    field->type = word_type(word);
    if (!field->type) {
        guess guess = {.wanted = word};
        for (size_t index = 0; word_type_at(index); index++)
            kj_consider(&guess, word_type_at(index)->name);
        return REFUSE(doc, from, NOT_FOUND, "there is no kind of field " QUOTED "%s", word,
                      same_text(word, "int") ? "; did you mean \"int32\"?" : kj_suggestion(&guess));
    }
    if (!from->text[length])
        return true;
    const char *digits = from->text + length + 1;
    if (!same_text(digits + strspn(digits, "0123456789"), "]"))
        return MISMATCH(doc, from, "a kind with one length, such as \"float[3]\"");
    return repeat(doc, from, field, strtoull(digits, NULL, 10));
}

static bool read_field(document *doc, const node *from, keel_field *field);

/* For where there is room for a type but not for a count. A row of scalars is a type, as vec3 is. */
static const keel_type *read_type(document *doc, const node *from, const char *name)
{
    keel_field field = {.name = name};
    if (!read_field(doc, from, &field))
        return NULL;
    if (field.count <= 1)
        return field.type;
    keel_kind kind = field.type->kind;
    if (kind == KEEL_KIND_STRUCT || kind == KEEL_KIND_LIST || kind == KEEL_KIND_STRING ||
        width_of(field.type) > 1) {
        (void)REFUSE(doc, from, TYPE, "such an array can only be a field; put it in an object");
        return NULL;
    }
    keel_type *row = new_type(doc, from, field.type, field.type->name);
    if (row)
        row->size *= field.count;
    return row;
}

/* [item] is a list, and [item, 3] an array. */
static bool read_sequence(document *doc, const node *from, keel_field *field)
{
    if (from->count != 1 && from->count != 2)
        return REFUSE(doc, from, TYPE, "expected [item] for a list, or [item, length] for an array");
    const keel_type *item = read_type(doc, from->first, field->name);
    if (!item)
        return false;
    if (from->count == 1) {
        const keel_type list = {.kind = KEEL_KIND_LIST,
                                .size = sizeof(keel_list),
                                .alignment = _Alignof(keel_list),
                                .element = item};
        field->type = new_type(doc, from, &list, field->name);
        return field->type;
    }
    if (is_run(item))
        return REFUSE(doc, from, TYPE, "text and bytes make no arrays; use a list, or an array of objects");
    uint32_t count = 0;
    field->type = item;
    return kj_read_integer(doc, from->first->next, KEEL_KIND_UINT32, &count) &&
           repeat(doc, from->first->next, field, count);
}

static bool check_distinct(document *doc, const node *names)
{
    roster seen = {0};
    bool ok = true;
    for (const node *name = names->first; ok && name; name = name->next)
        ok = kj_enrol(doc, &seen, name->text, name->at, name);
    kj_roster_sort(&seen);
    for (size_t index = 1; ok && index < seen.count; index++)
        if (same_text(seen.items[index - 1].name, seen.items[index].name))
            ok = REFUSE(doc, (const node *)seen.items[index].item, DUPLICATE,
                        "the name " QUOTED " is repeated", seen.items[index].name);
    array_release(&doc->allocator, &seen);
    return ok;
}

/* ["CALM", "ANGRY"] or {"CALM": 0, "ASLEEP": -1} */
static bool read_enum(document *doc, const node *from, keel_field *field)
{
    if (from->kind != NODE_ARRAY && from->kind != NODE_OBJECT)
        return MISMATCH(doc, from, "an array of names, or an object of names and numbers");
    if (from->count > KEEL_JSON_MAX_DECLARED)
        return REFUSE(doc, from, LIMIT, "an enum may have at most %d names", KEEL_JSON_MAX_DECLARED);
    keel_enumerator *names = TAKE(doc, from, from->count, keel_enumerator);
    keel_type *type = names ? new_type(doc, from, KEEL_TYPE(int32_t), field->name) : NULL;
    if (!type)
        return false;
    type->kind = KEEL_KIND_ENUM;
    type->enumerators = names;
    field->type = type;

    MEMBERS(member, from) {
        keel_enumerator *name = &names[type->enumerator_count];
        name->value = (int32_t)type->enumerator_count++;
        if (member->key ? !kj_read_integer(doc, member, KEEL_KIND_INT32, &name->value)
                        : !EXPECT(doc, member, NODE_STRING, "a name"))
            return false;
        name->name = member->key ? member->key : member->text;
    }
    return from->kind == NODE_OBJECT || check_distinct(doc, from);
}

static bool read_option(const document *doc, const node *option, keel_type *type)
{
    bool outermost = option->parent->parent->parent == doc->root;
    if (!outermost || (!same_text(option->key, "@default") && !same_text(option->key, "@toggleable")))
        return REFUSE_KEY(doc, option, NOT_FOUND,
                          QUOTED " means nothing here; the outermost object of a declaration may have "
                                 "\"@default\" and \"@toggleable\"",
                          option->key);
    if (same_text(option->key, "@default"))
        return true;
    if (!EXPECT(doc, option, NODE_BOOL, "true or false"))
        return false;
    type->flags |= option->truth ? KEEL_TYPE_TOGGLEABLE : 0;
    return true;
}

static bool read_struct(document *doc, const node *from, keel_field *field)
{
    keel_field *fields = TAKE(doc, from, from->count, keel_field);
    keel_type *type = fields ? new_type(doc, from, &(keel_type){0}, field->name) : NULL;
    if (!type)
        return false;
    uint32_t count = 0;
    MEMBERS(member, from) {
        if (member->key[0] == OPTION) {
            if (!read_option(doc, member, type))
                return false;
            continue;
        }
        fields[count].name = kj_unescape(member->key);
        if (!fields[count].name[0])
            return REFUSE_KEY(doc, member, TYPE, "a field needs a name");
        if (!read_field(doc, member, &fields[count++]))
            return false;
    }
    keel_type_lay_out(type, fields, count);
    field->type = type;
    return count || from->parent->parent == doc->root || REFUSE(doc, from, TYPE, "this object needs a field");
}

/* A type that is made here is named after its field. */
static bool read_field(document *doc, const node *from, keel_field *field)
{
    if (from->kind == NODE_STRING)
        return read_word(doc, from, field);
    if (from->kind == NODE_ARRAY)
        return read_sequence(doc, from, field);
    if (!EXPECT(doc, from, NODE_OBJECT, "a kind such as \"float\", an object or an array"))
        return false;
    const node *names = kj_member(from, "@enum");
    if (!names)
        return read_struct(doc, from, field);
    return kj_only_keys(doc, from, (const char *const[]){"@enum", NULL}) && read_enum(doc, names, field);
}

typedef struct blame {
    const document *doc;
    const node *value;
} blame;

static void report_at_place(const keel_error *error, void *context)
{
    const blame *blame = context;
    kj_report(blame->doc, blame->value->at, blame->value, error->code, "%s", error->message);
}

keel_type *kj_read_shape(document *doc, const node *from, const char *name)
{
    const keel_type *shape = read_type(doc, from, name);
    keel_type *type = shape ? new_type(doc, from, shape, name) : NULL;
    return type && keel_type_check(type, &(keel_error_handler){report_at_place, &(blame){doc, from}}) ? type
                                                                                                      : NULL;
}

static const char *kind_name(keel_kind kind)
{
    for (size_t index = 0; word_type_at(index); index++)
        if (word_type_at(index)->kind == kind)
            return word_type_at(index)->name;
    return kind == KEEL_KIND_STRUCT ? "struct"
           : kind == KEEL_KIND_LIST ? "list"
           : kind == KEEL_KIND_ENUM ? "enum"
                                    : "pointer";
}

static bool check_field(const document *doc, const node *from, const keel_field *declared,
                        const keel_field *own);

static bool check_fields(const document *doc, const node *from, const keel_type *declared,
                         const keel_type *own)
{
    MEMBERS(member, from) {
        if (member->key[0] == OPTION)
            continue;
        const char *name = kj_unescape(member->key);
        const keel_field *field = keel_type_find_field(own, name);
        if (!field || !is_written(field)) {
            guess guess = {.wanted = name};
            for (uint32_t index = 0; index < own->field_count; index++)
                if (is_written(&own->fields[index]))
                    kj_consider(&guess, own->fields[index].name);
            return REFUSE_KEY(doc, member, TYPE, "the program's %.100s has no field " QUOTED "%s", own->name,
                              name, kj_suggestion(&guess));
        }
        if (!check_field(doc, member, keel_type_find_field(declared, name), field))
            return false;
    }
    return true;
}

static bool check_field(const document *doc, const node *from, const keel_field *declared,
                        const keel_field *own)
{
    keel_kind kind = declared->type->kind;
    if (kind != own->type->kind)
        return REFUSE(doc, from, TYPE, "it is declared as %s here, but the program has %s", kind_name(kind),
                      kind_name(own->type->kind));
    uint32_t length = declared->type->size ? keel_field_length(declared) : 1;
    uint32_t own_length = own->type->size ? keel_field_length(own) : 1;
    if (kind == KEEL_KIND_TEXT ? length > own_length : length != own_length)
        return REFUSE(doc, from, TYPE, "its length is %u here, but %u in the program", (unsigned)length,
                      (unsigned)own_length);

    while (from->kind == NODE_ARRAY && from->count == 2)
        from = from->first;
    if (kind == KEEL_KIND_LIST)
        return kj_check_shape(doc, from->first, declared->type->element, own->type->element);
    return kind != KEEL_KIND_STRUCT || check_fields(doc, from, declared->type, own->type);
}

bool kj_check_shape(const document *doc, const node *from, const keel_type *declared, const keel_type *own)
{
    return check_field(doc, from, &(keel_field){.type = declared}, &(keel_field){.type = written_type(own)});
}
