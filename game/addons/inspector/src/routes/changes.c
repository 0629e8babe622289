/* What differs between two ticks of the history. One pass over the later tick's entities finds those that
 * were spawned or changed, and one over the earlier tick's those that were despawned. */
#include "inspector.h"
#include "support/inspect.h"
#include "values/slot.h"

enum {
    PATH_CAPACITY = 512,
    MOST_FIELDS = 64, /* that are listed for one component or state */
    PASSES = 2,
};

typedef struct comparison {
    request *request;
    const keel_snapshot *snapshots[2]; /* from, to */
    const keel_world *from, *to;
    const keel_type *only; /* or NULL */
    window window;
} comparison;

/* A walk over two values of one type. */
typedef struct walk {
    writer *out; /* NULL: it stops at the first difference */
    size_t found;
    char path[PATH_CAPACITY];
} walk;

static bool leaves_differ(slot from, slot to)
{
    if (from.type->kind == KEEL_KIND_POINTER) /* each snapshot has its own copy of what hooks own */
        return false;
    if (from.type->kind != KEEL_KIND_TEXT && from.type->kind != KEEL_KIND_STRING)
        // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the slots of a value have its data
        return memcmp(from.data, to.data, from.size) != 0;
    size_t from_length = 0;
    size_t to_length = 0;
    const char *from_text = ki_slot_text(from, &from_length);
    const char *to_text = ki_slot_text(to, &to_length);
    return from_length != to_length || memcmp(from_text, to_text, to_length) != 0;
}

static void write_side(writer *out, const char *key, slot slot)
{
    if (ki_shape(slot) == SHAPE_LEAF)
        ki_write_leaf(out, key, slot, false);
    else
        ki_unsigned(out, key, ki_item_count(slot));
}

static bool wants_more(const walk *walk)
{
    return walk->found < (walk->out ? MOST_FIELDS : 1);
}

static void note_difference(walk *walk, slot from, slot to)
{
    walk->found++;
    if (!walk->out)
        return;
    ki_open(walk->out, NULL, '{');
    ki_text(walk->out, "path", walk->path);
    ki_flag(walk->out, "length", ki_shape(to) == SHAPE_LIST);
    write_side(walk->out, "from", from);
    write_side(walk->out, "to", to);
    ki_close(walk->out, '}');
}

static void compare(walk *walk, slot from, slot to)
{
    shape shape = ki_shape(to);
    size_t length = strlen(walk->path);
    char *end = walk->path + length;
    if (shape == SHAPE_LEAF) {
        if (leaves_differ(from, to))
            note_difference(walk, from, to);
    } else if (shape == SHAPE_STRUCT) {
        for (uint32_t index = 0; index < to.type->field_count && wants_more(walk); index++) {
            const keel_field *field = &to.type->fields[index];
            if (walk->out)
                snprintf(end, PATH_CAPACITY - length, "%s%s", length ? "." : "", field->name);
            if (is_shown(field))
                compare(walk, field_slot(from, field), field_slot(to, field));
        }
    } else {
        if (ki_item_count(from) != ki_item_count(to))
            note_difference(walk, from, to);
        for (size_t index = 0; index < ki_item_count(from) && index < ki_item_count(to) && wants_more(walk);
             index++) {
            if (walk->out)
                snprintf(end, PATH_CAPACITY - length, "[%zu]", index);
            compare(walk, ki_item(from, index), ki_item(to, index));
        }
    }
    *end = 0;
}

/* Returns whether they differ and, unless `out` is NULL, writes how. */
static bool compare_values(writer *out, const keel_type *type, const void *from, const void *to)
{
    if (!out && memcmp(from, to, type->size) == 0)
        return false;
    walk walk;
    walk.out = out;
    walk.found = 0;
    walk.path[0] = 0;
    if (out)
        ki_open(out, "fields", '[');
    compare(&walk, whole_slot(type, from), whole_slot(type, to));
    if (out) {
        ki_close(out, ']');
        ki_flag(out, "cut", !wants_more(&walk));
    }
    return walk.found;
}

static void write_data(const comparison *both)
{
    writer *out = &both->request->out;
    ki_open(out, "data", '[');
    keel_data_info data;
    for (size_t index = 0; !both->only && keel_game_data_at(both->request->game, index, &data); index++) {
        const void *from = captured_data(both->snapshots[0], data.role, data.type->name).values;
        const void *to = captured_data(both->snapshots[1], data.role, data.type->name).values;
        if (!from || !to || !compare_values(NULL, data.type, from, to))
            continue;
        ki_open(out, NULL, '{');
        ki_text(out, "name", data.type->name);
        ki_text(out, "role", role_name(data.role));
        compare_values(out, data.type, from, to);
        ki_close(out, '}');
    }
    ki_close(out, ']');
}

static void count_component(request *request, const keel_type *component)
{
    progress *progress = &request->progress;
    uint64_t key = keel_type_key(component);
    ARRAY_EACH(tally, progress->tallies) {
        if (keel_type_key(tally->component) == key) {
            tally->count++;
            return;
        }
    }
    /* The game's own copy outlasts the snapshot's. */
    component = keel_world_find_component(keel_game_world(request->game), component->name);
    if (!array_reserve(NULL, &progress->tallies, 1))
        request->out.failed = true;
    else if (component)
        array_append(&progress->tallies, ((tally){component, 1}));
}

static bool is_asked_for(const comparison *both, const keel_type *component)
{
    return !both->only || keel_type_key(both->only) == keel_type_key(component);
}

/* Returns whether it changed, and is asked for. With `out` it writes how; without, it counts. */
static bool compare_component(const comparison *both, writer *out, keel_entity entity,
                              const keel_type *component)
{
    const void *from = ki_read_component(both->request, 0, both->from, entity, component);
    const void *to = ki_read_component(both->request, 1, both->to, entity, component);
    bool kept = from && to;
    bool enabled = kept && keel_entity_enabled(both->to, entity, component);
    bool toggled = kept && (component->flags & KEEL_TYPE_TOGGLEABLE) &&
                   enabled != keel_entity_enabled(both->from, entity, component);
    if (kept && !toggled && !compare_values(NULL, component, from, to))
        return false;

    if (!out) {
        count_component(both->request, component);
    } else if (is_asked_for(both, component)) {
        ki_open(out, NULL, '{');
        ki_text(out, "name", component->name);
        ki_text(out, "change",
                !from      ? "added"
                : !to      ? "removed"
                : !toggled ? "changed"
                : enabled  ? "enabled"
                           : "disabled");
        if (kept)
            compare_values(out, component, from, to);
        ki_close(out, '}');
    }
    return is_asked_for(both, component);
}

static bool compare_components(const comparison *both, writer *out, keel_entity entity)
{
    bool changed = false;
    size_t count = 0;
    const keel_type *const *components = keel_entity_components(both->to, entity, &count);
    for (size_t index = 0; index < count; index++)
        changed |= compare_component(both, out, entity, components[index]);
    components = keel_entity_components(both->from, entity, &count);
    for (size_t index = 0; index < count; index++)
        if (!keel_entity_has(both->to, entity, components[index]))
            changed |= compare_component(both, out, entity, components[index]);
    return changed;
}

static bool was_renamed(const comparison *both, keel_entity entity)
{
    const char *from = keel_entity_name(both->from, entity);
    const char *to = keel_entity_name(both->to, entity);
    return !both->only && !same_text(from ? from : "", to ? to : "");
}

static void visit(const comparison *both, const keel_world *world, keel_entity entity)
{
    progress *progress = &both->request->progress;
    bool is_later = progress->pass == 0;
    bool kept = keel_alive(is_later ? both->from : both->to, entity);
    bool listed = kept ? is_later && (compare_components(both, NULL, entity) || was_renamed(both, entity))
                       : !both->only || keel_entity_has(world, entity, both->only);
    if (!listed)
        return;
    ++*(kept ? &progress->changed : is_later ? &progress->spawned : &progress->despawned);
    const char *change = kept ? "changed" : is_later ? "spawned" : "despawned";
    const char *wanted = ki_parameter(both->request, "change");
    if ((wanted && !same_text(wanted, change)) || !window_holds(both->window, progress->matches++))
        return;

    writer *out = &both->request->out;
    ki_open(out, NULL, '{');
    ki_write_summary(out, world, entity);
    ki_text(out, "change", change);
    ki_flag(out, "renamed", kept && was_renamed(both, entity));
    ki_open(out, "changes", '[');
    if (kept)
        compare_components(both, out, entity);
    ki_close(out, ']');
    ki_close(out, '}');
}

static void visit_entities(const comparison *both)
{
    progress *progress = &both->request->progress;
    for (; progress->pass < PASSES; progress->pass++, progress->table = 0) {
        const keel_world *world = progress->pass == 0 ? both->to : both->from;
        for (keel_table_info table; keel_world_table_at(world, progress->table, &table);
             progress->table++, progress->row = 0) {
            keel_entity batch[SCAN_BATCH];
            for (size_t count; (count = keel_world_table_entities(world, progress->table, progress->row,
                                                                  batch, SCAN_BATCH));) {
                for (size_t index = 0; index < count; index++)
                    visit(both, world, batch[index]);
                progress->row += count;
                if (ki_yield(both->request))
                    return;
            }
        }
    }
}

static void write_totals(writer *out, const progress *progress)
{
    ki_unsigned(out, "total", progress->matches);
    ki_unsigned(out, "spawned", progress->spawned);
    ki_unsigned(out, "despawned", progress->despawned);
    ki_unsigned(out, "changed", progress->changed);
    ki_open(out, "components", '[');
    ARRAY_EACH(tally, progress->tallies) {
        ki_open(out, NULL, '{');
        ki_text(out, "name", tally->component->name);
        ki_unsigned(out, "entities", tally->count);
        ki_close(out, '}');
    }
    ki_close(out, ']');
}

static bool read_comparison(request *request, comparison *both)
{
    *both = (comparison){.request = request, .snapshots = {ki_moment(request, "from")}};
    both->snapshots[1] = both->snapshots[0] ? ki_moment(request, "to") : NULL;
    if (!both->snapshots[1] || !ki_window(request, &both->window))
        return false;
    both->from = keel_snapshot_world(both->snapshots[0]);
    both->to = keel_snapshot_world(both->snapshots[1]);

    const char *change = ki_parameter(request, "change");
    if (change && !same_text(change, "spawned") && !same_text(change, "despawned") &&
        !same_text(change, "changed"))
        return REFUSE(request, BAD, "'change' must be spawned, despawned or changed, not '%.100s'", change);
    const char *only = ki_parameter(request, "component");
    both->only = ki_component(request, only);
    return !only || both->only;
}

bool ki_get_changes(request *request)
{
    comparison both;
    if (!read_comparison(request, &both))
        return false;
    writer *out = &request->out;
    if (!request->progress.begun) {
        request->progress.begun = true;
        ki_open(out, NULL, '{');
        write_data(&both);
        ki_open(out, "entities", '[');
    }
    visit_entities(&both);
    if (request->unfinished)
        return true;
    ki_close(out, ']');
    write_totals(out, &request->progress);
    ki_close(out, '}');
    return true;
}
