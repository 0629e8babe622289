/* Finding the component or state that a request names, and reading it now or in the past. */
#include "inspector.h"
#include "slot.h"

const keel_type *ki_component(request *request, const char *name)
{
    const keel_type *component =
        name ? keel_world_find_component(keel_game_world(request->game), name) : NULL;
    if (name && !component)
        ki_refuse(request, STATUS_NOT_FOUND, "the game has no component '%.200s'", name);
    return component;
}

bool ki_check_alive(request *request, const keel_world *world, keel_entity entity)
{
    return keel_alive(world, entity) ||
           REFUSE(request, GONE, "the entity " KEEL_ENTITY_FORMAT " is not alive", KEEL_ENTITY_PARTS(entity));
}

bool ki_subject(request *request, subject *subject)
{
    *subject = (struct subject){0};
    const char *state = ki_parameter(request, "state");
    if (!state) {
        if (ki_entity(request, "entity", &subject->entity))
            subject->type = ki_component(request, ki_required(request, "component"));
        return subject->type;
    }
    if (ki_parameter(request, "entity") || ki_parameter(request, "component"))
        return REFUSE(request, BAD, "give 'state', or 'entity' and 'component', but not both");
    for (size_t index = 0; keel_game_data_at(request->game, index, &subject->data); index++) {
        subject->type = subject->data.type;
        if (same_text(subject->type->name, state))
            return true;
    }
    return REFUSE(request, NOT_FOUND, "the game has no state '%.200s'", state);
}

void *ki_read_component(request *request, unsigned room, const keel_world *world, keel_entity entity,
                        const keel_type *component)
{
    buffer *memory = &request->inspector->rooms[room];
    if (!buffer_reserve(NULL, memory, component->size + 1, component->alignment)) {
        request->out.failed = true;
        return NULL;
    }
    bool has = component->size ? keel_entity_get(world, entity, component, memory->bytes)
                               : keel_entity_has(world, entity, component);
    return has ? memory->bytes : NULL;
}
