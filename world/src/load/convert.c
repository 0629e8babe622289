/* Carrying a value in one of the file's types over to the program's, along a route. */
#include "load/load.h"
#include "type/list.h"

typedef struct number_kind {
    uint8_t digits; /* binary, without the sign. 0: not a number */
    bool negative;
    bool real;
} number_kind;

static const number_kind number_kinds[KEEL_KIND_DOUBLE + 1] = {
    [KEEL_KIND_INT8] = {7, true, false},     [KEEL_KIND_INT16] = {15, true, false},
    [KEEL_KIND_INT32] = {31, true, false},   [KEEL_KIND_INT64] = {63, true, false},
    [KEEL_KIND_UINT8] = {8, false, false},   [KEEL_KIND_UINT16] = {16, false, false},
    [KEEL_KIND_UINT32] = {32, false, false}, [KEEL_KIND_UINT64] = {64, false, false},
    [KEEL_KIND_FLOAT] = {24, true, true},    [KEEL_KIND_DOUBLE] = {53, true, true},
};

bool kw_kind_widens(keel_kind from, keel_kind to)
{
    if (from > KEEL_KIND_DOUBLE || to > KEEL_KIND_DOUBLE)
        return false;
    const number_kind *old = &number_kinds[from];
    const number_kind *present = &number_kinds[to];
    return old->digits && present->digits > old->digits && present->negative >= old->negative &&
           present->real >= old->real;
}

/* Anything that widens has at most 32 bits, and so passes through a double unharmed. */
static double read_narrow(keel_kind kind, const void *from)
{
    switch (kind) {
    case KEEL_KIND_INT8:
        return *(const int8_t *)from;
    case KEEL_KIND_INT16:
        return *(const int16_t *)from;
    case KEEL_KIND_INT32:
        return *(const int32_t *)from;
    case KEEL_KIND_UINT8:
        return *(const uint8_t *)from;
    case KEEL_KIND_UINT16:
        return *(const uint16_t *)from;
    case KEEL_KIND_UINT32:
        return *(const uint32_t *)from;
    default:
        return *(const float *)from;
    }
}

/* The program's field may be packed more tightly than its kind asks for, so it is written as bytes. */
static void write_wide(const keel_type *type, void *to, double number)
{
    size_t size = kw_element_size(type);
    if (type->kind == KEEL_KIND_DOUBLE) {
        memcpy(to, &number, size);
    } else if (type->kind == KEEL_KIND_FLOAT) {
        memcpy(to, &(float){(float)number}, size);
    } else {
        unsigned char packed[U64];
        set_number_at(packed, (uint64_t)(int64_t)number, U64);
        copy_little_endian(to, packed, size, size);
    }
}

static bool has_value(const keel_type *type, int32_t value)
{
    for (uint32_t index = 0; index < type->enumerator_count; index++)
        if (type->enumerators[index].value == value)
            return true;
    return false;
}

static void convert_enum(loader *loader, route *route, int32_t value, void *to)
{
    const keel_type *old = route->from.type;
    const char *lost = NULL;
    for (uint32_t index = 0; index < old->enumerator_count; index++) {
        if (old->enumerators[index].value != value)
            continue;
        lost = old->enumerators[index].name;
        if (route->renamed[index]) {
            memcpy(to, &route->renamed[index]->value, sizeof value);
            return;
        }
    }
    /* A number with no name, such as a set of flags, is good for as long as it cannot mean something else. */
    if (!lost && route->keeps_numbers && !has_value(route->to.type, value)) {
        memcpy(to, &value, sizeof value);
        return;
    }

    if (route->migrated || route->reported)
        return;
    route->reported = true;
    char number[16];
    snprintf(number, sizeof number, "%ld", (long)value);
    kw_load_lose(loader, KEEL_ERROR_NOT_FOUND,
                 "%s has the value %s, which the program's %s lacks; declare a rename or a migration",
                 kw_route_name(route).text, lost ? lost : number, route->to.type->name);
}

/* Both lists are views. */
static void convert_list(loader *loader, route *items, keel_list from, void *to)
{
    /* One more leaves room to align them, for migrations. */
    unsigned char *converted =
        from.count ? kw_load_allocate(loader, (size_t)from.count + 1, items->to.type->size) : NULL;
    if (converted)
        converted += -(uintptr_t)converted & (items->to.type->alignment - 1);
    for (size_t index = 0; converted && index < from.count; index++)
        kw_load_convert(loader, items, (unsigned char *)from.items + index * items->from.type->size,
                        converted + index * items->to.type->size);
    set_list_at(to, (keel_list){.items = converted, .count = from.count});
}

static void convert_element(loader *loader, route *route, const unsigned char *from, unsigned char *to)
{
    const keel_type *old = route->from.type;
    if (old->kind == KEEL_KIND_STRUCT) {
        for (uint32_t index = 0; index < old->field_count; index++) {
            struct route *member = &route->members[index];
            kw_load_convert(loader, member, from + member->from.offset, to + member->to.offset);
        }
        /* The migration of a whole value waits until its hooks have made it. */
        if (route->outer)
            kw_load_migrate(loader, route, from, to);
    } else if (old->kind == KEEL_KIND_LIST) {
        convert_list(loader, route->members, list_at(from), to);
    } else if (old->kind == KEEL_KIND_ENUM && !route->identical) {
        convert_enum(loader, route, *(const int32_t *)from, to);
    } else if (old->kind == route->to.type->kind) {
        memcpy(to, from, kw_element_size(old));
    } else {
        write_wide(route->to.type, to, read_narrow(old->kind, from));
    }
}

/* A text that is cut keeps its terminator. */
static void convert_text(const char *from, size_t from_size, char *to, size_t to_size)
{
    const char *end = memchr(from, 0, from_size);
    size_t length = end ? (size_t)(end - from) : from_size;
    memset(to, 0, to_size);
    memcpy(to, from, smaller(length, to_size < from_size ? to_size - 1 : to_size));
}

void kw_route_grids(const route *route, grid *from, grid *to)
{
    *from = (grid){field_repeats(&route->from), type_width(route->from.type)};
    *to = (grid){field_repeats(&route->to), type_width(route->to.type)};
    uint32_t from_length = from->rows * from->width;
    uint32_t to_length = to->rows * to->width;
    /* vec3[2] goes into vec4[2] a vector at a time, but vec3 and float[3] are the same. */
    if (from->width == 1 || to->width == 1 || from_length == to_length ||
        route->to.type->kind == KEEL_KIND_TEXT) {
        *from = (grid){1, from_length};
        *to = (grid){1, to_length};
    }
}

void kw_load_convert(loader *loader, route *route, const void *from, void *to)
{
    if (!route->carries)
        return;
    if (route->from.type->kind == KEEL_KIND_TEXT && route->to.type->kind == KEEL_KIND_STRING) {
        size_t size = keel_field_size(&route->from);
        char *text = kw_load_allocate(loader, size + 1, 1);
        *(keel_string *)to = KEEL_STRING(text ? memcpy(text, from, size) : NULL);
        return;
    }
    grid old, present;
    kw_route_grids(route, &old, &present);
    if (route->to.type->kind == KEEL_KIND_TEXT && old.width != present.width) {
        convert_text(from, old.width, to, present.width);
        return;
    }

    size_t from_size = kw_element_size(route->from.type);
    size_t to_size = kw_element_size(route->to.type);
    for (size_t row = 0; row < smaller(old.rows, present.rows); row++)
        for (size_t at = 0; at < smaller(old.width, present.width); at++)
            convert_element(loader, route, (const unsigned char *)from + (row * old.width + at) * from_size,
                            (unsigned char *)to + (row * present.width + at) * to_size);
}

bool kw_load_migrate(loader *loader, const route *route, const void *from, void *to)
{
    const keel_migration *migration = route->migration;
    if (migration && !loader->failed && !migration->migrate(to, route->from.type, from, migration->context))
        kw_load_fail(loader, KEEL_ERROR_CALLBACK, "the migration of %s refused a value", migration->type);
    return !loader->failed;
}
