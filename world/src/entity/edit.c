/* Several edits as one move: fold them into a change per component, reserve, then commit. */
#include "entity/entity.h"

static bool check_edit(const keel_edit *edit, const keel_error_handler *on_error)
{
    if (!edit || (unsigned)edit->kind > KEEL_EDIT_DISABLE)
        return keel_error_report(on_error, KEEL_ERROR_ARGUMENT, "an edit is NULL, or of no known kind");
    const keel_type *type = edit->component;
    if (!type_key(type))
        return keel_type_check(type, on_error);

    if (edit->kind == KEEL_EDIT_SET_FIELD) {
        if (edit->field >= type->field_count)
            return keel_error_report(on_error, KEEL_ERROR_ARGUMENT,
                                     "cannot set field %u of %s: it has %u fields", edit->field, type->name,
                                     type->field_count);
        const keel_field *field = &type->fields[edit->field];
        if (!edit->value)
            return keel_error_report(on_error, KEEL_ERROR_ARGUMENT, "cannot set %s.%s: the value is NULL",
                                     type->name, field->name);
        if (type->hooks && kw_type_holds(field->type, KEEL_KIND_POINTER))
            return keel_error_report(on_error, KEEL_ERROR_ARGUMENT,
                                     "cannot set %s.%s alone: the component owns what it points to; set the "
                                     "whole value",
                                     type->name, field->name);
    }
    if (edit->kind >= KEEL_EDIT_ENABLE && !(type->flags & KEEL_TYPE_TOGGLEABLE))
        return keel_error_report(on_error, KEEL_ERROR_TYPE,
                                 "cannot switch %s on or off: declare it `toggleable`", type->name);
    return true;
}

bool keel_edit_check(const keel_edit *edit, const keel_error_handler *on_error)
{
    return check_edit(edit, on_error) &&
           (!type_is_managed(edit->component) ||
            keel_error_report(on_error, KEEL_ERROR_ACCESS, "cannot change %s: " MANAGED_REASON,
                              edit->component->name));
}

typedef bool edit_checker(const keel_edit *edit, const keel_error_handler *on_error);

static change *change_for(keel_world *world, const table *from, component *component)
{
    ARRAY_EACH(known, world->scratch.changes)
        if (known->component == component)
            return known;
    const part *had = from ? table_part(from, component->key) : NULL;
    array_append(&world->scratch.changes, ((change){.component = component, .had = had, .present = had}));
    return &world->scratch.changes.items[world->scratch.changes.count - 1];
}

static void start_afresh(change *change, size_t index, const void *value)
{
    change->toggle = change->present ? change->toggle : TOGGLE_ON;
    change->present = change->replaced = true;
    change->has_fields = false;
    change->value = value;
    change->base = index;
}

static void fold_edit(change *change, const keel_edit *edit, size_t index)
{
    switch (edit->kind) {
    case KEEL_EDIT_SET:
        start_afresh(change, index, edit->value);
        break;
    case KEEL_EDIT_SET_FIELD:
    case KEEL_EDIT_ADD:
        if (!change->present)
            start_afresh(change, index, NULL);
        change->has_fields |= edit->kind == KEEL_EDIT_SET_FIELD;
        break;
    case KEEL_EDIT_REMOVE:
        change->present = change->replaced = change->has_fields = false;
        break;
    case KEEL_EDIT_ENABLE:
    case KEEL_EDIT_DISABLE:
        change->toggle = edit->kind == KEEL_EDIT_ENABLE ? TOGGLE_ON : TOGGLE_OFF;
        break;
    }
}

static bool fold(keel_world *world, const table *from, const keel_edit *edits, size_t count,
                 edit_checker *check)
{
    world->scratch.changes.count = 0;
    world->scratch.components.count = 0;
    if (count && !edits)
        return FAIL(world, ARGUMENT, "cannot make %zu edits: the list is NULL", count);
    if (!array_reserve(&world->allocator, &world->scratch.changes, count) ||
        !array_reserve(&world->allocator, &world->scratch.components, count))
        return OUT_OF_MEMORY(world, "editing an entity");

    for (size_t index = 0; index < count; index++) {
        const keel_edit *edit = &edits[index];
        component *component =
            check(edit, &world->on_error) ? kw_component_require(world, edit->component) : NULL;
        if (!component)
            return false;
        fold_edit(change_for(world, from, component), edit, index);
    }
    return true;
}

static table *destination(keel_world *world, const table *from)
{
    scratch *scratch = &world->scratch;
    ARRAY_EACH(change, scratch->changes)
        if (change->present && !change->had)
            array_append(&scratch->components, change->component);
    size_t gained = scratch->components.count;
    ARRAY_EACH(change, scratch->changes)
        if (!change->present && change->had)
            array_append(&scratch->components, change->component);
    return kw_table_after(world, from, scratch->components.items, gained, scratch->components.count - gained);
}

/* Whether lists are freed before the new values are written, any of which may be one of their items. */
static bool frees_lists(const keel_world *world)
{
    ARRAY_EACH(change, world->scratch.changes)
        if (change->had && (change->had->key & KEY_HAS_LISTS) &&
            (!change->present || change->replaced || change->has_fields))
            return true;
    return false;
}

static bool needs_staging(const change *change, bool plain_too)
{
    const keel_type *type = change->component->type;
    if ((change->component->key & KEY_HAS_LISTS) || (plain_too && !type->hooks && type->size))
        return change->replaced || change->has_fields;
    return change->replaced && needs_copying(change->component, change->value);
}

/* A value without hooks is put together from views, fields and all, and then copied as a whole. */
static bool stage_value(keel_world *world, place at, const change *change, void *staged,
                        const keel_edit *edits, size_t count)
{
    const keel_type *type = change->component->type;
    if (type->hooks)
        return kw_component_copy(world, change->component, staged, NULL);

    unsigned char *view = staged;
    if (change->replaced)
        memcpy(view, change->value ? change->value : type->default_value, type->size);
    else
        read_value(at, change->had, view);
    for (const keel_edit *edit = edits + change->base; edit < edits + count; edit++)
        if (edit->kind == KEEL_EDIT_SET_FIELD && type_key(edit->component) == change->component->key)
            memcpy(view + type->fields[edit->field].offset, edit->value,
                   keel_field_size(&type->fields[edit->field]));
    return kw_component_copy(world, change->component, staged, view);
}

/* Makes the values that must be copied, since that may fail. */
static bool stage_values(keel_world *world, place at, const keel_edit *edits, size_t count)
{
    bool plain_too = at.table && at.table->owns && frees_lists(world);
    size_t size = 0;
    ARRAY_EACH(change, world->scratch.changes)
        if (needs_staging(change, plain_too))
            size = align_up(size, change->component->type->alignment) + change->component->type->size;
    if (!size)
        return true;
    if (!kw_staging_reserve(world, size))
        return false;

    size_t offset = 0;
    bool ok = true;
    const change *failed = NULL;
    ARRAY_EACH(change, world->scratch.changes) {
        if (ok && needs_staging(change, plain_too)) {
            offset = align_up(offset, change->component->type->alignment);
            ok = stage_value(world, at, change, world->scratch.staging + offset, edits, count);
            offset += change->component->type->size;
            failed = change;
        }
    }

    offset = 0;
    ARRAY_EACH(change, world->scratch.changes) {
        if (!needs_staging(change, plain_too) || (!ok && change >= failed))
            continue;
        offset = align_up(offset, change->component->type->alignment);
        change->value = world->scratch.staging + offset;
        change->replaced = true;
        change->has_fields &= change->component->type->hooks != NULL;
        offset += change->component->type->size;
        if (!ok)
            kw_component_discard(world, change->component, change->value);
    }
    return ok;
}

/* Sets the fields that outlast the whole value, and destroys the whole values that did not win. */
static void replay(keel_world *world, place at, const part *part, const change *change,
                   const keel_edit *edits, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        const keel_edit *edit = &edits[index];
        if (type_key(edit->component) != change->component->key)
            continue;
        if (edit->kind == KEEL_EDIT_SET_FIELD && part && index >= change->base)
            write_field(at, part, edit->field, edit->value);
        if (edit->kind == KEEL_EDIT_SET && edit->value && !(change->replaced && index == change->base))
            kw_component_discard(world, change->component, edit->value);
    }
}

static void commit_change(keel_world *world, place at, const change *change, const keel_edit *edits,
                          size_t count)
{
    const part *part = change->present ? table_part(at.table, change->component->key) : NULL;
    if (part && change->replaced)
        write_value(at, part, change->value);
    if (change->has_fields || change->component->type->hooks)
        replay(world, at, part, change, edits, count);
    if (part && (change->replaced || change->has_fields))
        stamp(world, at, part);
    if (part && part->toggles && change->toggle != TOGGLE_KEEP) {
        set_off(at, part, change->toggle == TOGGLE_OFF);
        at.chunk->rows_version = world_version(world);
    }
}

static void let_go(keel_world *world, keel_entity entity, place at)
{
    ARRAY_EACH(change, world->scratch.changes)
        if (change->had && !change->present)
            notify(world, KEEL_NOTICE_REMOVING, entity, change->component);
    ARRAY_EACH(change, world->scratch.changes)
        if (change->had && change->had->owns && (!change->present || change->replaced))
            kw_row_destroy_value(world, at, change->had, true);
}

static void announce(keel_world *world, keel_entity entity)
{
    ARRAY_EACH(change, world->scratch.changes)
        if (change->replaced || change->has_fields)
            kw_notify(world, change->had ? KEEL_NOTICE_SET : KEEL_NOTICE_ADDED, entity, change->component);
}

static inline bool apply(keel_world *world, keel_entity *entity, place at, const keel_edit *edits,
                         size_t count, edit_checker *check)
{
    const table *from = at.table;
    table *to = fold(world, from, edits, count, check) ? destination(world, from) : NULL;
    if (!to || (to != from && !table_reserve(world, to, 1)))
        return false;
    if ((!*entity && !kw_index_reserve(world, 1)) || !stage_values(world, at, edits, count))
        return false;

    if (from) {
        let_go(world, *entity, at);
        at = to == from ? at : kw_row_move(world, at, to);
    } else {
        *entity = *entity ? *entity : index_take(&world->index);
        at = push_row(world, to, *entity);
    }
    ARRAY_EACH(change, world->scratch.changes)
        commit_change(world, at, change, edits, count);

    if (world->listeners.count && from)
        announce(world, *entity);
    else if (world->listeners.count)
        kw_notify_spawn(world, *entity, to);
    return true;
}

bool kw_edit(keel_world *world, keel_entity *entity, place at, const keel_edit *edits, size_t count)
{
    return apply(world, entity, at, edits, count, keel_edit_check);
}

static bool only_overwrites(const table *table, const keel_edit *edits, size_t count)
{
    for (size_t index = 0; edits && index < count; index++)
        if (edits[index].kind == KEEL_EDIT_REMOVE || !table_part(table, type_key(edits[index].component)))
            return false;
    return true;
}

bool keel_entity_manage(keel_world *world, keel_entity entity, const keel_edit *edits, size_t count)
{
    place at;
    bool mending = world && world->mending;
    if (!mending && !MAY_SET(world, "edit", .entity = entity))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "edit", .entity = entity);

    const part *part = count == 1 && edits && edits->kind == KEEL_EDIT_SET
                           ? table_part(at.table, type_key(edits->component))
                           : NULL;
    if (part && !part->owns) {
        overwrite(world, entity, at, part, edits->value);
        return true;
    }
    if (world_loops(world) && !only_overwrites(at.table, edits, count))
        return REFUSE(world, LOCKED, LOOP_REASON, "edit", .entity = entity);
    return apply(world, &entity, at, edits, count, check_edit);
}

bool keel_entity_apply(keel_world *world, keel_entity entity, const keel_edit *edits, size_t count)
{
    place at;
    if (!MAY_RESTRUCTURE(world, "edit", .entity = entity))
        return false;
    if (!locate(world, entity, &at))
        return DEAD(world, "edit", .entity = entity);
    if (count == 1 && edits && edits->kind == KEEL_EDIT_SET)
        return keel_entity_set(world, entity, edits->component, edits->value);
    if (count == 1 && edits && edits->kind == KEEL_EDIT_REMOVE)
        return keel_entity_remove(world, entity, edits->component);
    return kw_edit(world, &entity, at, edits, count);
}

keel_edit keel_edit_from_value(keel_value value)
{
    return (keel_edit){KEEL_EDIT_SET, 0, value.type, value.data};
}
