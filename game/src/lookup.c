/* The lookup parameter, which holds a system to the one component that it declared. */
#include "routine.h"

struct keel_lookup {
    keel_world *world;
    const keel_type *component;
    keel_call *call;
    bool writes;
};

bool kg_lookup_bind(keel_binding *binding, const keel_parameter *parameter, keel_access_mode mode,
                    void **argument)
{
    keel_game *game = binding->routine->game;
    game->current = keel_binding_call(binding);
    const keel_type *component = keel_world_register(game->world, parameter->type);
    game->current = NULL;

    if (component && mode == KEEL_ACCESS_WRITE && (component->flags & KEEL_TYPE_MANAGED))
        return keel_binding_fail(
            binding, KEEL_ERROR_ACCESS,
            "%s is kept by a module, and only that module's calls can change it; use `lookup`",
            component->name);
    keel_lookup *lookup = component ? keel_binding_allocate(binding, sizeof *lookup, WORD_ALIGNMENT) : NULL;
    if (!lookup)
        return false;
    *lookup = (keel_lookup){game->world, component, keel_binding_call(binding), mode == KEEL_ACCESS_WRITE};
    *argument = lookup;
    return kg_binding_access(binding, mode, KEEL_COMPONENT_ACCESS, component->name,
                             (claim){.simulation = true, .component = true});
}

/* The world cannot know which component was declared. */
static bool check(const keel_lookup *lookup, const keel_type *type, uint32_t field, bool has_value,
                  const char *verb)
{
    if (UNLIKELY(!lookup))
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot %s through a lookup: it is NULL", verb);
    if (UNLIKELY(keel_type_key(type) != *lookup->component->key))
        return keel_call_fail(lookup->call, KEEL_ERROR_TYPE,
                              "cannot %s %s through a lookup of %s; declare a lookup for each component",
                              verb, type && type->name ? type->name : "NULL", lookup->component->name);
    if (UNLIKELY(field != KEEL_WHOLE && field >= type->field_count))
        return keel_call_fail(lookup->call, KEEL_ERROR_ARGUMENT, "cannot %s field %u of %s: it has %u fields",
                              verb, field, type->name, type->field_count);
    return LIKELY(has_value) || !type->size ||
           keel_call_fail(lookup->call, KEEL_ERROR_ARGUMENT, "cannot %s %s: the pointer to the value is NULL",
                          verb, type->name);
}

bool keel_lookup_has(const keel_lookup *lookup, keel_entity entity)
{
    return lookup && keel_entity_has(lookup->world, entity, lookup->component);
}

bool keel_lookup_enabled(const keel_lookup *lookup, keel_entity entity)
{
    return lookup && keel_entity_enabled(lookup->world, entity, lookup->component);
}

bool keel_lookup_read(const keel_lookup *lookup, keel_entity entity, const keel_type *component,
                      uint32_t field, void *out)
{
    return check(lookup, component, field, out, "read") &&
           keel_entity_get_field(lookup->world, entity, lookup->component, field, out);
}

bool keel_lookup_write(keel_lookup *lookup, keel_entity entity, const keel_type *component, uint32_t field,
                       const void *value)
{
    if (!check(lookup, component, field, value || field == KEEL_WHOLE, "write"))
        return false;
    if (!lookup->writes)
        return keel_call_fail(lookup->call, KEEL_ERROR_ACCESS,
                              "cannot write %s through a `lookup`; declare a `lookup_write`",
                              component->name);
    if (UNLIKELY(lookup->component->hooks) && field != KEEL_WHOLE &&
        !keel_edit_check(&(keel_edit){KEEL_EDIT_SET_FIELD, field, lookup->component, value},
                         &(keel_error_handler){kg_report_for_call, lookup->call}))
        return false;
    return keel_entity_write(lookup->world, entity, lookup->component, field, value);
}
