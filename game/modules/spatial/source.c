/* From components to bodies: finding the position's fields by name, and reading them at each rebuild. */
#include "spatial.h"

enum {
    COLLIDER_VIEWS = sizeof(keel_fields_of_keel_collider)
};

/* A part of the position component, as far as a path has led. */
typedef struct part {
    const keel_type *type;
    uint32_t size;
    spatial_column column; /* no stride yet: the whole of a component that has a column for each field */
} part;

static part field_of(part whole, const keel_field *field)
{
    part inner = {field->type, keel_field_size(field), whole.column};
    if (whole.column.stride)
        inner.column.offset += field->offset;
    else
        inner.column = (spatial_column){.view = (uint32_t)(field - whole.type->fields), .stride = inner.size};
    return inner;
}

/* Counts every float in it, and keeps the first few. False if it holds anything else. */
static bool collect(keel_spatial_source *source, part whole)
{
    if (whole.type->kind == KEEL_KIND_FLOAT) {
        for (uint32_t used = 0; used < whole.size; used += sizeof(float), source->dimensions++) {
            if (source->dimensions < AXES)
                source->columns[source->dimensions] = whole.column;
            whole.column.offset += sizeof(float);
        }
        return true;
    }
    bool floats = whole.type->field_count && whole.size == whole.type->size;
    for (uint32_t field = 0; floats && field < whole.type->field_count; field++)
        floats = collect(source, field_of(whole, &whole.type->fields[field]));
    return floats;
}

static bool step_into_field(part *at, const char **path)
{
    size_t length = strcspn(*path, ".[, ");
    for (uint32_t index = 0; at->size == at->type->size && index < at->type->field_count; index++) {
        const keel_field *field = &at->type->fields[index];
        if (strlen(field->name) == length && memcmp(field->name, *path, length) == 0) {
            *at = field_of(*at, field);
            *path += length;
            return true;
        }
    }
    return false;
}

static bool step_into_element(part *at, const char **path)
{
    uint32_t size = at->type->kind == KEEL_KIND_FLOAT ? sizeof(float) : at->type->size;
    uint32_t length = size ? at->size / size : 0;
    const char *digit = *path;
    uint32_t element = 0;
    for (; *digit >= '0' && *digit <= '9' && element < length; digit++)
        element = (element * 10) + (uint32_t)(*digit - '0');
    if (digit == *path || *digit != ']' || element >= length)
        return false;
    at->size = size;
    at->column.offset += element * size;
    *path = digit + 1;
    return true;
}

/* Leaves `path` at the end of one item of the list. */
static bool follow(part *at, const char **path)
{
    bool found = step_into_field(at, path);
    while (found && (**path == '.' || **path == '['))
        found = *(*path)++ == '.' ? step_into_field(at, path) : step_into_element(at, path);
    return found && (!**path || **path == ',' || **path == ' ');
}

bool kg_spatial_resolve(keel_builder *builder, const keel_spatial_desc *desc, keel_spatial_source *source)
{
    static const char separators[] = ", ";
    const keel_type *type = keel_builder_type(builder, desc->position);
    if (!type)
        return false;
    *source = (keel_spatial_source){.component = type};
    const part whole = {type, type->size, {.stride = type->flags & KEEL_TYPE_STRUCT_LAYOUT ? type->size : 0}};
    const keel_field *placed = keel_type_find_field(type, "placed");
    if (placed && placed->type->kind == KEEL_KIND_BOOL && keel_field_length(placed) == 1)
        source->placed = field_of(whole, placed).column;

    bool floats = desc->fields || (type->field_count && collect(source, whole));
    for (const char *path = desc->fields; path && path[strspn(path, separators)];) {
        const char *item = path += strspn(path, separators);
        part at = whole;
        if (!follow(&at, &path))
            return keel_builder_fail(builder, KEEL_ERROR_NOT_FOUND,
                                     "cannot add the spatial index: %s has no field %.*s; write `fields` as "
                                     "\"x, y\", \"current.position\" or \"at[0], at[2]\"",
                                     type->name, (int)strcspn(item, separators), item);
        floats &= collect(source, at);
    }
    if (floats && (source->dimensions == 2 || source->dimensions == 3))
        return true;
    return keel_builder_fail(builder, KEEL_ERROR_TYPE,
                             "cannot add the spatial index: the fields of %s (%s) are not two floats or "
                             "three; name those that are in `fields`",
                             type->name, desc->fields ? desc->fields : "all");
}

static float coordinate_at(const unsigned char *column, size_t stride, size_t row)
{
    float value = 0;
    memcpy(&value, column + (row * stride), sizeof value);
    return value;
}

static const unsigned char *start_of(const keel_batch *batch, spatial_column column)
{
    return (const unsigned char *)keel_batch_column(batch, COLLIDER_VIEWS + column.view) + column.offset;
}

typedef struct rejects {
    size_t count;
    keel_spatial_body first;
} rejects;

static void gather_batch(keel_spatial_index *index, const keel_batch *batch, rejects *rejects)
{
    const float *radii = keel_batch_column(batch, KEEL_FIELD(keel_collider, radius));
    const vec3s *half_sizes = keel_batch_column(batch, KEEL_FIELD(keel_collider, half_size));
    const vec3s *offsets = keel_batch_column(batch, KEEL_FIELD(keel_collider, offset));
    const uint32_t *layers = keel_batch_column(batch, KEEL_FIELD(keel_collider, layers));
    const uint32_t *contacts = keel_batch_column(batch, KEEL_FIELD(keel_collider, contacts));
    const keel_spatial_source source = index->source;
    const unsigned char *columns[AXES] = {0};
    for (size_t axis = 0; axis < source.dimensions; axis++)
        columns[axis] = start_of(batch, source.columns[axis]);
    const unsigned char *placed = source.placed.stride ? start_of(batch, source.placed) : NULL;

    keel_spatial_body *body = index->bodies.items + index->bodies.count;
    for (size_t row = 0, rows = batch->count; row < rows; row++) {
        if (placed && !placed[row * source.placed.stride])
            continue;
        body->entity = batch->entities[row];
        body->radius = radii[row];
        body->layers = layers[row] ? layers[row] : 1;
        EACH_AXIS(axis) {
            const unsigned char *column = columns[axis];
            body->half_size.raw[axis] = column ? half_sizes[row].raw[axis] : 0;
            body->centre.raw[axis] =
                column ? coordinate_at(column, source.columns[axis].stride, row) + offsets[row].raw[axis] : 0;
        }
        if (UNLIKELY(!is_sound(body))) {
            if (!rejects->count++)
                rejects->first = *body;
            continue;
        }
        if (contacts[row])
            array_append(&index->seekers,
                         ((spatial_seeker){(uint32_t)(body - index->bodies.items), contacts[row]}));
        body++;
    }
    index->bodies.count = (size_t)(body - index->bodies.items);
}

static void report(keel_call *call, const rejects *rejects)
{
    const keel_spatial_body *body = &rejects->first;
    keel_call_fail(
        call, KEEL_ERROR_ARGUMENT,
        "entity " KEEL_ENTITY_FORMAT " is left out of the spatial index (%zu in all): it has the "
        "centre (%g, %g, %g), radius %g and half size (%g, %g, %g); keep them within %g, and sizes "
        "at 0 or more",
        KEEL_ENTITY_PARTS(body->entity), rejects->count, body->centre.x, body->centre.y, body->centre.z,
        body->radius, body->half_size.x, body->half_size.y, body->half_size.z, KEEL_MAX_COORDINATE);
}

bool kg_spatial_gather(keel_spatial_index *index, keel_call *call)
{
    size_t count = keel_query_count(index->query);
    kg_spatial_clear(index);
    if (!make_room(index, bodies, count) || !make_room(index, seekers, count))
        return false;

    struct {
        keel_batch batch;
        void *views[COLLIDER_VIEWS + KEEL_MAX_FIELDS];
    } room;
    rejects rejects = {0};
    keel_iterator loop;
    keel_iterator_open(&loop, index->query, NULL);
    while (keel_iterator_next(&loop, &room))
        gather_batch(index, &room.batch, &rejects);
    keel_iterator_close(&loop);
    if (rejects.count)
        report(call, &rejects);
    return true;
}
