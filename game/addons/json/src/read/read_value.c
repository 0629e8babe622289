/* From a tree to a reflected value. */
#include "document.h"

static bool detach_list(document *doc, const node *cause, const keel_type *type, void *value)
{
    const keel_type *element = type->element;
    keel_list list;
    memcpy(&list, value, sizeof list);
    unsigned char *items = kj_take(doc, cause, list.count, element->size, element->alignment);
    if (!items)
        return false;
    if (list.count)
        memcpy(items, list.items, (size_t)list.count * element->size);
    memcpy(value, &(keel_list){.items = items, .count = list.count}, sizeof list);

    for (size_t index = 0; index < list.count && keel_type_has_lists(element); index++)
        if (!kj_detach_lists(doc, cause, element, items + index * element->size))
            return false;
    return true;
}

static bool set_string(document *doc, const node *cause, keel_string *string, const char *text)
{
    char *copy = TAKE(doc, cause, strlen(text) + 1, char);
    if (copy)
        *string = (keel_string){.text = memcpy(copy, text, strlen(text) + 1)};
    return copy;
}

bool kj_detach_lists(document *doc, const node *cause, const keel_type *type, void *value)
{
    if (type->kind == KEEL_KIND_LIST)
        return detach_list(doc, cause, type, value);
    if (type->kind == KEEL_KIND_STRING) {
        keel_string *string = value;
        return set_string(doc, cause, string, string->text ? string->text : "");
    }
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        size_t size = keel_type_has_lists(field->type) ? keel_field_size(field) : 0;
        for (size_t at = 0; at < size; at += field->type->size)
            if (!kj_detach_lists(doc, cause, field->type, (unsigned char *)value + field->offset + at))
                return false;
    }
    return true;
}

/* `to` is zero, and stays so if `from` is NULL. */
static bool start_from(document *doc, const node *cause, const keel_type *type, void *to, const void *from)
{
    if (from)
        memcpy(to, from, type->size);
    return kj_detach_lists(doc, cause, type, to);
}

void *kj_duplicate(document *doc, const node *cause, const keel_type *type, const void *from)
{
    void *value = kj_take(doc, cause, 1, type->size, type->alignment);
    return value && start_from(doc, cause, type, value, from ? from : type->default_value) ? value : NULL;
}

static int digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return digit >= 'a' && digit <= 'f'   ? digit - 'a' + 10
           : digit >= 'A' && digit <= 'F' ? digit - 'A' + 10
                                          : -1;
}

/* The bytes are followed by a zero. */
static unsigned char *read_hex(document *doc, const node *from, uint32_t *size)
{
    static const char expected[] = "a string of two hexadecimal digits for each byte";
    if (from->kind != NODE_STRING || from->count % 2) {
        kj_report_mismatch(doc, from, expected);
        return NULL;
    }
    *size = from->count / 2;
    unsigned char *bytes = TAKE(doc, from, *size + 1, unsigned char);
    for (size_t index = 0; bytes && index < *size; index++) {
        int high = digit_value(from->text[2 * index]);
        int low = digit_value(from->text[2 * index + 1]);
        if (high < 0 || low < 0) {
            kj_report_mismatch(doc, from, expected);
            return NULL;
        }
        bytes[index] = (unsigned char)(high << 4 | low);
    }
    return bytes;
}

const char *kj_read_text(document *doc, const node *from)
{
    const node *hex = from->count == 1 ? kj_member(from, "hex") : NULL;
    if (!hex)
        return EXPECT(doc, from, NODE_STRING, "a string") ? from->text : NULL;
    uint32_t size = 0;
    const char *text = (const char *)read_hex(doc, hex, &size);
    return text && (strlen(text) == size || REFUSE(doc, hex, TYPE, "text cannot hold a zero byte")) ? text
                                                                                                    : NULL;
}

static bool read_run(document *doc, const node *from, const keel_type *type, void *to, size_t size)
{
    if (type->kind == KEEL_KIND_BYTES) {
        uint32_t given = 0;
        const unsigned char *bytes = read_hex(doc, from, &given);
        if (bytes && given != size)
            return REFUSE(doc, from, TYPE, "expected %zu bytes, but found %u", size, (unsigned)given);
        return bytes && memcpy(to, bytes, size);
    }
    const char *text = kj_read_text(doc, from);
    if (text && strlen(text) > size)
        return REFUSE(doc, from, TYPE, "the text has %zu bytes, and the field holds %zu", strlen(text), size);
    return text && strncpy(to, text, size);
}

static bool check_length(const document *doc, const node *from, uint32_t length)
{
    char expected[sizeof "an array of 4294967295"];
    if (from->kind != NODE_ARRAY) {
        snprintf(expected, sizeof expected, "an array of %u", (unsigned)length);
        return MISMATCH(doc, from, expected);
    }
    return from->count == length || REFUSE(doc, from, TYPE, "expected %u items, but found %u",
                                           (unsigned)length, (unsigned)from->count);
}

static bool read_element(document *doc, const node *from, const keel_type *type, unsigned char *value);

static bool read_field(document *doc, const node *from, const keel_field *field, unsigned char *value)
{
    if (is_run(field->type))
        return read_run(doc, from, field->type, value, keel_field_size(field));
    if (field->count <= 1)
        return read_element(doc, from, field->type, value);
    if (!check_length(doc, from, field->count))
        return false;
    MEMBERS(item, from) {
        if (!read_element(doc, item, field->type, value))
            return false;
        value += field->type->size;
    }
    return true;
}

static bool refuse_field(const document *doc, const node *member, const keel_type *type)
{
    if (keel_type_find_field(type, member->key))
        return REFUSE_KEY(doc, member, ACCESS, "%.100s.%.100s is transient, and so cannot come from a file",
                          type->name, member->key);
    guess guess = {.wanted = member->key};
    for (uint32_t index = 0; index < type->field_count; index++)
        if (is_written(&type->fields[index]))
            kj_consider(&guess, type->fields[index].name);
    return REFUSE_KEY(doc, member, NOT_FOUND, "%.100s has no field " QUOTED "%s", type->name, member->key,
                      kj_suggestion(&guess));
}

static bool read_struct(document *doc, const node *from, const keel_type *type, unsigned char *value)
{
    if (!EXPECT(doc, from, NODE_OBJECT, "an object"))
        return false;
    MEMBERS(member, from) {
        const keel_field *field = keel_type_find_field(type, member->key);
        if (!field || !is_written(field))
            return refuse_field(doc, member, type);
        if (!read_field(doc, member, field, value + field->offset))
            return false;
    }
    return true;
}

/* A list is replaced whole. */
static bool read_list(document *doc, const node *from, const keel_type *type, void *value)
{
    const keel_type *element = type->element;
    keel_list list = {.count = from->count};
    if (is_byte_list(type)) {
        list.items = read_hex(doc, from, &list.count);
        return list.items && memcpy(value, &list, sizeof list);
    }
    if (!EXPECT(doc, from, NODE_ARRAY, "an array"))
        return false;
    unsigned char *next = list.items = kj_take(doc, from, list.count, element->size, element->alignment);
    if (!next)
        return false;
    const void *start = doc->item_defaults ? element->default_value : NULL;
    MEMBERS(item, from) {
        if (!start_from(doc, item, element, next, start) || !read_element(doc, item, element, next))
            return false;
        next += element->size;
    }
    return memcpy(value, &list, sizeof list);
}

static bool read_scalars(document *doc, const node *from, const keel_type *type, unsigned char *value)
{
    uint32_t width = width_of(type);
    if (width == 1)
        return kj_read_scalar(doc, from, type, value);
    if (!check_length(doc, from, width))
        return false;
    MEMBERS(item, from) {
        if (!kj_read_scalar(doc, item, type, value))
            return false;
        value += type->size / width;
    }
    return true;
}

static bool read_element(document *doc, const node *from, const keel_type *type, unsigned char *value)
{
    if (type->kind == KEEL_KIND_STRUCT)
        return read_struct(doc, from, type, value);
    if (type->kind == KEEL_KIND_LIST)
        return read_list(doc, from, type, value);
    if (type->kind == KEEL_KIND_STRING) {
        const char *text = kj_read_text(doc, from);
        return text && set_string(doc, from, (keel_string *)value, text);
    }
    return is_run(type) ? read_run(doc, from, type, value, type->size) : read_scalars(doc, from, type, value);
}

/* Has a hook fill `value` from `saved` or, if that is NULL, from what it held. */
static bool make_owned(document *doc, const node *cause, const keel_type *type, void *value,
                       const saved_bytes *saved)
{
    const keel_hooks *hooks = type->hooks;
    owned_value *owned = TAKE(doc, cause, 1, owned_value);
    void *made = owned ? kj_take(doc, cause, 1, type->size, type->alignment) : NULL;
    if (!made)
        return false;
    if (saved ? !hooks->load(made, saved->items, saved->count, hooks->context)
              : !keel_value_copy(type, made, value, NULL))
        return REFUSE(doc, cause, CALLBACK, "the %s hook of %.100s failed", saved ? "load" : "copy",
                      type->name);
    *owned = (owned_value){doc->values.owned, hooks->destroy, made, hooks->context};
    doc->values.owned = owned;
    return memcpy(value, made, type->size);
}

bool kj_own_value(document *doc, const node *cause, const keel_type *type, void *value)
{
    return make_owned(doc, cause, type, value, NULL);
}

bool kj_read_value(document *doc, const node *from, const keel_type *type, void *value)
{
    if (!saves_itself(type))
        return read_element(doc, from, type, value);
    if (from->kind != NODE_OBJECT || from->count != (kj_member(from, "saved") != NULL))
        return REFUSE(doc, from, TYPE,
                      "%.100s is saved by its hooks, so expected {} or {\"saved\": \"<hex>\"}", type->name);
    saved_form form = {0};
    return !from->count || (read_struct(doc, from, KEEL_TYPE(saved_form), (unsigned char *)&form) &&
                            make_owned(doc, from, type, value, &form.saved));
}
