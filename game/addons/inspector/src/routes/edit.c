/* The routes that change the game. A value is changed in a copy, which replaces it only if all went well. */
#include "inspector.h"
#include "values/slot.h"

#include <keel/addons/json.h>
#include <keel/modules/replay.h>

typedef bool slot_change(request *request, slot slot);

const keel_links *ki_find_links(const keel_game *game, const keel_type *component)
{
    keel_relation_info relation;
    for (size_t index = 0; keel_game_relation_at(game, index, &relation); index++)
        if (same_text(relation.link->name, component->name))
            return relation.links;
    return NULL;
}

static bool check_unmanaged(request *request, const keel_type *type)
{
    return !(type->flags & KEEL_TYPE_MANAGED) ||
           REFUSE(request, FORBIDDEN, "%.200s is kept by a module, and can only be read", type->name);
}

static bool check_present(request *request, const subject *subject)
{
    return keel_entity_has(keel_game_world(request->game), subject->entity, subject->type) ||
           REFUSE(request, GONE, KEEL_ENTITY_FORMAT " has no %.200s", KEEL_ENTITY_PARTS(subject->entity),
                  subject->type->name);
}

static bool find_living_subject(request *request, subject *subject)
{
    return ki_subject(request, subject) &&
           (!subject->entity || ki_check_alive(request, keel_game_world(request->game), subject->entity));
}

static bool check_editable(request *request, const subject *subject)
{
    const keel_type *type = subject->type;
    if (!subject->entity && subject->data.role != KEEL_DATA_STATE)
        return REFUSE(request, FORBIDDEN, "%.200s is %s", type->name,
                      subject->data.role == KEEL_DATA_INPUT
                          ? "an input, which only the host sets"
                          : "a resource, which is fixed when the game is built");
    if (type->hooks)
        return REFUSE(request, FORBIDDEN,
                      "%.200s owns memory through its hooks, so its fields can only be read", type->name);
    return !subject->entity || check_present(request, subject);
}

static bool link_to(request *request, const subject *subject, const keel_links *links, keel_entity target)
{
    keel_error obstacle = target ? keel_links_obstacle(links, subject->entity, target) : (keel_error){0};
    if (obstacle.message)
        return REFUSE(request, CONFLICT, "cannot link " KEEL_ENTITY_FORMAT " to " KEEL_ENTITY_FORMAT ": %s",
                      KEEL_ENTITY_PARTS(subject->entity), KEEL_ENTITY_PARTS(target), obstacle.message);
    return keel_game_link(request->game, subject->entity, subject->type, target, KEEL_NULL_ENTITY) ||
           GAME_FAILED(request, "change the link");
}

/* A state takes the value's lists over, and leaves its own in their place. */
static bool store(request *request, const subject *subject, unsigned char *value)
{
    const keel_type *type = subject->type;
    if (!subject->entity) {
        unsigned char *state = keel_game_edit_state(request->game, type);
        for (size_t at = 0; state && at < type->size; at++) {
            unsigned char old = state[at];
            state[at] = value[at];
            value[at] = old;
        }
        return state || GAME_FAILED(request, "edit the state");
    }
    const keel_links *links = ki_find_links(request->game, type);
    if (links)
        return link_to(request, subject, links, ((const keel_link_value *)(void *)value)->target);
    return check_unmanaged(request, type) &&
           (keel_entity_set(keel_game_world(request->game), subject->entity, type, value) ||
            GAME_FAILED(request, "store the component"));
}

static bool change_value(request *request, slot_change *change)
{
    subject subject;
    const char *path = ki_required(request, "path");
    if (!path || !find_living_subject(request, &subject) || !check_editable(request, &subject))
        return false;

    const keel_type *type = subject.type;
    buffer *copy = &request->inspector->rooms[1];
    const void *value =
        subject.entity ? ki_read_component(request, 0, keel_game_world(request->game), subject.entity, type)
                       : subject.data.value;
    if (!value || !buffer_reserve(NULL, copy, type->size + 1, type->alignment) ||
        !keel_value_copy(type, copy->bytes, value, keel_game_heap(request->game)))
        return OUT_OF_MEMORY(request);

    slot slot = whole_slot(type, copy->bytes);
    bool changed =
        ki_follow(request, &slot, path) && change(request, slot) && store(request, &subject, copy->bytes);
    keel_value_destroy(type, copy->bytes);
    return changed;
}

/* A game may index by an enum, and follow an entity, so neither gets a value that it could not have had. */
static bool check_leaf(request *request, const keel_type *type, const void *value)
{
    if (type->kind == KEEL_KIND_ENTITY) {
        keel_entity entity = *(const keel_entity *)value;
        return !entity || ki_check_alive(request, keel_game_world(request->game), entity);
    }
    return type->kind != KEEL_KIND_ENUM || enumerator_of(type, *(const int32_t *)value) ||
           REFUSE(request, BAD, "%.200s has no value %" PRId32, type->name, *(const int32_t *)value);
}

/* C code takes such text for a string, so it keeps a zero at its end. */
static bool check_ended(request *request, slot slot, const char *text)
{
    return slot.type->kind != KEEL_KIND_TEXT || slot.size == 1 || !text[slot.size - 1] ||
           REFUSE(request, BAD, "the text has %zu bytes, and the field holds %zu and a closing zero",
                  slot.size, slot.size - 1);
}

static bool set_leaf(request *request, slot slot)
{
    const char *path = ki_parameter(request, "path");
    if (ki_shape(slot) != SHAPE_LEAF)
        return REFUSE(request, BAD, "'%.200s' has several parts; name one of its fields or items", path);
    if (slot.type->kind == KEEL_KIND_POINTER || ki_is_opaque(slot.type))
        return REFUSE(request, FORBIDDEN, "'%.200s' is a pointer or is opaque, and can only be read", path);

    keel_type type = ki_leaf_type(slot);
    void *value = ki_body(request, &type, path);
    bool valid = value && check_leaf(request, &type, value) && check_ended(request, slot, value);
    if (valid && type.kind == KEEL_KIND_STRING)
        valid = keel_string_set((keel_string *)(void *)slot.data, ((const keel_string *)value)->text) ||
                OUT_OF_MEMORY(request);
    else if (valid)
        memcpy(slot.data, value, slot.size);
    keel_json_destroy_value(value);
    return valid;
}

static bool check_list(request *request, slot slot)
{
    return ki_shape(slot) == SHAPE_LIST ||
           REFUSE(request, BAD, "'%.200s' is not a list", ki_parameter(request, "path"));
}

static bool append_item(request *request, slot slot)
{
    return check_list(request, slot) && (keel_list_splice(slot.type, slot.data, KEEL_END, 0, NULL, 1) ||
                                         GAME_FAILED(request, "add the item"));
}

static bool remove_item(request *request, slot slot)
{
    uint64_t index = 0;
    if (!check_list(request, slot) || !ki_number(request, "index", &index))
        return false;
    if (index >= ki_item_count(slot))
        return REFUSE(request, GONE, "the list has no item %" PRIu64 "; it holds %zu", index,
                      ki_item_count(slot));
    return keel_list_splice(slot.type, slot.data, (size_t)index, 1, NULL, 0) ||
           GAME_FAILED(request, "remove the item");
}

bool ki_put_field(request *request)
{
    return change_value(request, set_leaf);
}

bool ki_post_item(request *request)
{
    return change_value(request, append_item);
}

bool ki_delete_item(request *request)
{
    return change_value(request, remove_item);
}

bool ki_put_component(request *request)
{
    keel_world *world = keel_game_world(request->game);
    subject subject;
    if (!find_living_subject(request, &subject) || !check_unmanaged(request, subject.type))
        return false;
    if (keel_entity_has(world, subject.entity, subject.type))
        return REFUSE(request, CONFLICT, KEEL_ENTITY_FORMAT " has %.200s already",
                      KEEL_ENTITY_PARTS(subject.entity), subject.type->name);
    return keel_entity_add(world, subject.entity, subject.type) || GAME_FAILED(request, "add the component");
}

bool ki_delete_component(request *request)
{
    subject subject;
    if (!find_living_subject(request, &subject) || !check_present(request, &subject))
        return false;
    const keel_links *links = ki_find_links(request->game, subject.type);
    if (links)
        return link_to(request, &subject, links, KEEL_NULL_ENTITY);
    return check_unmanaged(request, subject.type) &&
           (keel_entity_remove(keel_game_world(request->game), subject.entity, subject.type) ||
            GAME_FAILED(request, "remove the component"));
}

static bool enable_component(request *request)
{
    subject subject;
    bool enabled = false;
    if (!find_living_subject(request, &subject) || !check_present(request, &subject) ||
        !check_unmanaged(request, subject.type) || !ki_switch(request, &enabled))
        return false;
    if (!(subject.type->flags & KEEL_TYPE_TOGGLEABLE))
        return REFUSE(request, BAD, "%.200s is not toggleable", subject.type->name);
    return keel_entity_enable(keel_game_world(request->game), subject.entity, subject.type, enabled) ||
           GAME_FAILED(request, "switch the component");
}

static bool enable_system(request *request, const char *name)
{
    if (ki_parameter(request, "entity") || ki_parameter(request, "component"))
        return REFUSE(request, BAD, "give 'system', or 'entity' and 'component', but not both");
    bool enabled = false;
    if (!ki_switch(request, &enabled))
        return false;
    keel_system_info system;
    for (size_t index = 0; keel_scheduler_system_at(keel_game_scheduler(request->game), index, &system);
         index++)
        if (same_text(system.name, name))
            return keel_game_enable(request->game, name, enabled) ||
                   GAME_FAILED(request, "switch the system");
    return REFUSE(request, NOT_FOUND, "the game has no system '%.200s'", name);
}

bool ki_put_enabled(request *request)
{
    const char *system = ki_parameter(request, "system");
    return system ? enable_system(request, system) : enable_component(request);
}

bool ki_edit(request *request)
{
    keel_game *game = request->game;
    uint64_t meant = keel_game_tick(game);
    if (request->inspector->config.read_only)
        return REFUSE(request, FORBIDDEN, "this game's inspector is read-only");
    if (!ki_optional_number(request, "at", UINT64_MAX, &meant))
        return false;
    if (meant != keel_game_tick(game))
        return REFUSE(request, CONFLICT,
                      "the edit was meant for tick %" PRIu64 ", but the game is at tick %" PRIu64, meant,
                      keel_game_tick(game));
    if (!request->route->answer(request))
        return false;

    bool recorded = keel_recording_note_edit(game);
    bool captured = !ki_has_history(game) || keel_history_capture(game);
    if (!recorded || !captured)
        return GAME_FAILED(request, "record the edit, which has been made");
    return ki_get_status(request);
}
