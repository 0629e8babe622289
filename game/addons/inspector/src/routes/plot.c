/* One number through the whole history, read from its snapshots. */
#include "inspector.h"
#include "support/inspect.h"
#include "values/slot.h"

enum {
    MOST_POINTS = 1024
};

static bool is_number(slot slot)
{
    return ki_shape(slot) == SHAPE_LEAF &&
           (slot.type->kind <= KEEL_KIND_BOOL || slot.type->kind == KEEL_KIND_ENUM);
}

static void write_point(request *request, const keel_snapshot *snapshot, const subject *subject,
                        const char *path)
{
    const keel_world *world = keel_snapshot_world(snapshot);
    if (!path) {
        ki_unsigned(&request->out, NULL, keel_world_count(world));
        return;
    }
    const void *value = subject->entity
                            ? ki_read_component(request, 0, world, subject->entity, subject->type)
                            : captured_data(snapshot, subject->data.role, subject->type->name).values;
    slot slot = whole_slot(subject->type, value);
    if (value && ki_follow(NULL, &slot, path))
        ki_write_leaf(&request->out, NULL, slot, true);
    else
        ki_text(&request->out, NULL, NULL);
}

static bool find_field(request *request, subject *subject, const char **path)
{
    *path = ki_required(request, "path");
    if (!*path || !ki_subject(request, subject))
        return false;
    if (!subject->entity && subject->data.role == KEEL_DATA_RESOURCE)
        return REFUSE(request, BAD, "%.200s is a resource, which never changes", subject->type->name);
    slot any = whole_slot(subject->type, NULL);
    return ki_follow(request, &any, *path) &&
           (is_number(any) || REFUSE(request, BAD, "'%.200s' is not a number, and cannot be plotted", *path));
}

bool ki_get_plot(request *request)
{
    subject subject = {0};
    const char *path = NULL;
    if (request->parameter_count && !find_field(request, &subject, &path))
        return false;

    keel_history_info history = keel_history_describe(request->game);
    uint64_t stride = ((history.newest - history.oldest) / MOST_POINTS) + 1;
    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_unsigned(out, "oldest", history.oldest);
    ki_unsigned(out, "stride", stride);
    ki_open(out, "values", '[');
    const keel_snapshot *snapshot = NULL;
    for (uint64_t tick = history.oldest; (snapshot = keel_history_snapshot(request->game, tick));
         tick += stride)
        write_point(request, snapshot, &subject, path);
    ki_close(out, ']');
    ki_close(out, '}');
    return true;
}
