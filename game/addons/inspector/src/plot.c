/* One number through the whole history, read from its snapshots. */
#include "inspector.h"
#include "slot.h"

enum {
    MOST_POINTS = 1024
};

static bool is_number(slot slot)
{
    return ki_shape(slot) == SHAPE_LEAF &&
           (slot.type->kind <= KEEL_KIND_BOOL || slot.type->kind == KEEL_KIND_ENUM);
}

/* Whether the path leads somewhere in any value of the type, and so is no mistake. An item that is out of
 * range at one tick may be there at another, so only what comes before the first index is judged. */
static bool could_exist(const keel_type *type, const char *path)
{
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        size_t length = strlen(field->name);
        if (!is_shown(field) || strncmp(path, field->name, length) != 0)
            continue;
        if (!path[length] || path[length] == '[' ||
            (path[length] == '.' && could_exist(field->type, path + length + 1)))
            return true;
    }
    return type->kind != KEEL_KIND_STRUCT && (!*path || *path == '[');
}

static bool write_point(request *request, const keel_snapshot *snapshot, const subject *subject,
                        const char *path)
{
    const keel_world *world = keel_snapshot_world(snapshot);
    if (!path) {
        ki_unsigned(&request->out, NULL, keel_world_count(world));
        return true;
    }
    const void *value = subject->entity ? ki_read_component(request, 0, world, subject->entity, subject->type)
                                        : ki_read_past_data(snapshot, &subject->data);
    slot slot = whole_slot(subject->type, value);
    if (!value || !ki_follow(NULL, &slot, path))
        ki_text(&request->out, NULL, NULL);
    else if (is_number(slot))
        ki_write_leaf(&request->out, NULL, slot, true);
    else
        return REFUSE(request, BAD, "'%.200s' is not a number, and cannot be plotted", path);
    return true;
}

static bool find_field(request *request, subject *subject, const char **path)
{
    *path = ki_required(request, "path");
    if (!*path || !ki_subject(request, subject))
        return false;
    if (!subject->entity && subject->data.role == KEEL_DATA_RESOURCE)
        return REFUSE(request, BAD, "%.200s is a resource, which never changes", subject->type->name);
    return could_exist(subject->type, *path) ||
           REFUSE(request, UNKNOWN, "%.200s has no field '%.200s'", subject->type->name, *path);
}

bool ki_get_plot(request *request)
{
    subject subject = {0};
    const char *path = NULL;
    if (request->parameter_count && !find_field(request, &subject, &path))
        return false;

    keel_history_span history = keel_history_range(request->game);
    uint64_t stride = ((history.newest - history.oldest) / MOST_POINTS) + 1;
    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_unsigned(out, "first", history.oldest);
    ki_unsigned(out, "stride", stride);
    ki_open(out, "values", '[');
    const keel_snapshot *snapshot = NULL;
    for (uint64_t tick = history.oldest; (snapshot = keel_history_snapshot(request->game, tick));
         tick += stride)
        if (!write_point(request, snapshot, &subject, path))
            return false;
    ki_close(out, ']');
    ki_close(out, '}');
    return true;
}
