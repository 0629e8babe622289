/* The built-in kinds of parameter, and the list that modules add theirs to. */
#include "service.h"

#define BINDER(name)                                                                       \
    static bool name(keel_binding *binding, const keel_parameter *parameter KEEL_M_UNUSED, \
                     void *provider KEEL_M_UNUSED, void **argument)

static bool claim_terms(keel_binding *binding, const keel_query_type *type, bool by_batch)
{
    bool ok = true;
    for (const keel_term *term = type->terms; term && term < type->terms + type->term_count; term++) {
        bool writes = term->kind == KEEL_TERM_WRITE || term->kind == KEEL_TERM_OPTIONAL_WRITE;
        bool reads = term->kind == KEEL_TERM_READ || term->kind == KEEL_TERM_OPTIONAL_READ ||
                     term->kind == KEEL_TERM_CHANGED;
        /* Filters need no access: which entities have what changes only while a system has the game to
         * itself. */
        if (writes || reads)
            ok &= kg_binding_access(binding, writes ? KEEL_ACCESS_WRITE : KEEL_ACCESS_READ,
                                    KEEL_COMPONENT_ACCESS, term->component->name,
                                    (claim){.simulation = true, .component = true, .by_batch = by_batch});
        if (term->kind == KEEL_TERM_CHANGED && !by_batch)
            ok &= keel_binding_access(binding, KEEL_ACCESS_PRIVATE, NULL, NULL);
    }
    return ok;
}

static keel_query *create_query(keel_binding *binding, const keel_query_type *type, bool by_batch)
{
    keel_game *game = binding->routine->game;
    game->current = keel_binding_call(binding);
    keel_query *query = keel_query_create(game->world, type);
    game->current = NULL;
    keel_query_set_owner(query, OWNER);
    keel_query_set_error_handler(query, (keel_error_handler){kg_report_for_call, keel_binding_call(binding)});
    return query && claim_terms(binding, type, by_batch) ? query : NULL;
}

BINDER(bind_query)
{
    *argument = create_query(binding, parameter->query, false);
    return *argument;
}

BINDER(bind_batch)
{
    routine *routine = binding->routine;
    keel_call *call = keel_binding_call(binding);
    if (routine->function->role != KEEL_FUNCTION_SYSTEM)
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "only a system can have a `batch`; use a `query`");
    if (call->batch)
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "a system can have only one `batch`; make the other a `query`");

    if (binding->lane == 0)
        routine->batch_query = create_query(binding, parameter->query, true);
    if (routine->batch_query)
        *argument = call->batch =
            keel_binding_allocate(binding, keel_query_batch_size(routine->batch_query), WORD_ALIGNMENT);
    return call->batch;
}

BINDER(bind_lookup)
{
    return kg_lookup_bind(binding, parameter, KEEL_ACCESS_READ, argument);
}

BINDER(bind_lookup_write)
{
    return kg_lookup_bind(binding, parameter, KEEL_ACCESS_WRITE, argument);
}

static bool has_type(keel_binding *binding)
{
    return keel_type_check(binding->parameter->type,
                           &(keel_error_handler){kg_report_for_call, keel_binding_call(binding)});
}

BINDER(bind_watch)
{
    const routine *routine = binding->routine;
    keel_game *game = routine->game;
    const char *name = kg_text(game, "%s of %s", parameter->name, routine->name);
    if (!name || !has_type(binding))
        return false;

    game->current = keel_binding_call(binding);
    *argument =
        keel_watch_create(game->world, &(keel_watch_desc){parameter->type, routine->renders ? NULL : name});
    keel_watch_set_owner(*argument, OWNER);
    game->current = NULL;
    /* Looking changes what the world's hash covers, so `world_read` must see it as a write. */
    claim component = {.simulation = true, .component = true};
    return *argument &&
           kg_binding_access(binding, KEEL_ACCESS_READ, KEEL_COMPONENT_ACCESS, parameter->type->name,
                             component) &&
           keel_binding_access(binding, KEEL_ACCESS_READ, KEEL_ENTITY_HANDLES, NULL) &&
           (routine->renders || kg_binding_access(binding, KEEL_ACCESS_WRITE, "watch", name, component)) &&
           keel_binding_access(binding, KEEL_ACCESS_PRIVATE, NULL, NULL);
}

/* `roles` has a bit for each role that will do. */
static bool bind_datum(keel_binding *binding, unsigned roles, const char *adder, void **argument)
{
    const keel_parameter *parameter = binding->parameter;
    if (!has_type(binding))
        return false;
    const datum *datum = kg_datum_find(binding->routine->game, parameter->type);
    if (!datum)
        return !adder ||
               keel_binding_fail(binding, KEEL_ERROR_NOT_FOUND, "the game has no %s; add it with %s",
                                 parameter->type->name, adder);
    if (!(roles >> datum->role & 1))
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "`%s` does not apply to %s, which is %s; use `%s`", parameter->kind,
                                 datum->type->name, kg_datum_role_name(datum->role),
                                 datum->role == KEEL_DATA_RESOURCE ? "resource" : "read");
    *argument = datum->value;
    return true;
}

BINDER(bind_resource)
{
    return bind_datum(binding, 1u << KEEL_DATA_RESOURCE, "keel_add_resource", argument);
}

BINDER(bind_optional_resource)
{
    return bind_datum(binding, 1u << KEEL_DATA_RESOURCE, NULL, argument);
}

#define FOR_COMPONENTS " or, if it is a component, use a `query`, `batch` or `lookup`"

BINDER(bind_read)
{
    return bind_datum(binding, 1u << KEEL_DATA_STATE | 1u << KEEL_DATA_INPUT,
                      "keel_add_state or keel_add_input" FOR_COMPONENTS, argument) &&
           keel_binding_access(binding, KEEL_ACCESS_READ, "state", parameter->type->name);
}

BINDER(bind_write)
{
    return bind_datum(binding, 1u << KEEL_DATA_STATE, "keel_add_state" FOR_COMPONENTS, argument) &&
           keel_binding_access(binding, KEEL_ACCESS_WRITE, "state", parameter->type->name);
}

static bool make_exclusive(keel_binding *binding, const char *through)
{
    routine *routine = binding->routine;
    if (routine->renders || routine->function->role == KEEL_FUNCTION_CONDITION)
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "%s can change the whole world, which %s must not; use `world_read`",
                                 through, routine->renders ? "RENDER" : "a condition");
    routine->exclusive = true;
    return true;
}

static bool bind_any_service(keel_binding *binding, keel_access_mode mode, void **argument)
{
    const service *service = has_type(binding) ? kg_service_require(binding, binding->parameter->type) : NULL;
    if (!service)
        return false;
    *argument = service->instance;

    /* A `changed` query is altered by reading it, so a service that has one cannot be shared. */
    const routine *injected = &service->init;
    bool ok = kg_binding_access(binding, injected->in_order ? KEEL_ACCESS_WRITE : mode, "service",
                                service->type->name, (claim){.simulation = service->desc.store.write});
    ARRAY_EACH(claim, injected->claims) {
        ok = ok && kg_binding_claim(binding, *claim);
        /* A service has no lanes to append to. */
        binding->routine->in_order |= claim->mode == KEEL_ACCESS_APPEND;
    }
    binding->routine->reads_world |= injected->reads_world;
    return ok && (!injected->exclusive || make_exclusive(binding, "the service"));
}

BINDER(bind_service)
{
    return bind_any_service(binding, KEEL_ACCESS_READ, argument);
}

BINDER(bind_service_write)
{
    return bind_any_service(binding, KEEL_ACCESS_WRITE, argument);
}

BINDER(bind_self)
{
    const service *service = binding->routine->service;
    if (!service || keel_type_key(service->type) != keel_type_key(parameter->type))
        return keel_binding_fail(binding, KEEL_ERROR_TYPE, "%s is the init of another service",
                                 binding->routine->function->name);
    *argument = service->instance;
    return true;
}

BINDER(bind_local)
{
    routine *routine = binding->routine;
    const keel_type *type = has_type(binding) ? keel_game_type(routine->game, parameter->type) : NULL;
    *argument =
        type && RESERVE(routine->game, &routine->locals) ? kg_keep_value(routine->game, type, NULL) : NULL;
    if (!*argument)
        return false;
    array_append(&routine->locals, ((local){parameter->name, type, *argument, &routine->game->heap}));
    return keel_binding_access(binding, KEEL_ACCESS_PRIVATE, NULL, NULL);
}

BINDER(bind_data)
{
    keel_value data = binding->routine->data;
    if (!has_type(binding))
        return false;
    if (keel_type_key(data.type) != keel_type_key(parameter->type))
        return keel_binding_fail(
            binding, KEEL_ERROR_TYPE,
            "the system was added with %s as its data; add it with .data = KEEL_VALUE(%s, ...)",
            data.type ? data.type->name : "nothing", parameter->type->name);
    *argument = (void *)data.data;
    return true;
}

BINDER(bind_world_read)
{
    binding->routine->reads_world = true;
    *argument = binding->routine->game->world;
    return keel_binding_access(binding, KEEL_ACCESS_READ, KEEL_ENTITY_HANDLES, NULL);
}

BINDER(bind_world)
{
    *argument = binding->routine->game->world;
    return make_exclusive(binding, "it");
}

BINDER(bind_game)
{
    *argument = binding->routine->game;
    return make_exclusive(binding, "it");
}

BINDER(bind_resimulating)
{
    *argument = &binding->routine->game->resimulating;
    return true;
}

BINDER(bind_call)
{
    *argument = keel_binding_call(binding);
    return true;
}

static const keel_parameter_kind built_in[] = {
    {.name = "query", .bind = bind_query, .injectable = true},
    {.name = "batch", .passive = true, .bind = bind_batch, .per_lane = true},
    {.name = "lookup", .bind = bind_lookup, .injectable = true, .per_lane = true},
    {.name = "lookup_write", .bind = bind_lookup_write, .injectable = true},
    {.name = "watch", .bind = bind_watch},
    {.name = "resource", .passive = true, .bind = bind_resource, .injectable = true},
    {.name = "optional_resource", .passive = true, .bind = bind_optional_resource, .injectable = true},
    {.name = "read", .passive = true, .bind = bind_read, .injectable = true},
    {.name = "write", .bind = bind_write, .injectable = true},
    {.name = "service", .bind = bind_service, .injectable = true},
    {.name = "service_write", .bind = bind_service_write, .injectable = true},
    {.name = "self", .bind = bind_self, .injectable = true},
    {.name = "local", .bind = bind_local},
    {.name = "data", .passive = true, .bind = bind_data},
    {.name = "world_read", .bind = bind_world_read, .injectable = true},
    {.name = "world", .bind = bind_world, .injectable = true},
    {.name = "game", .bind = bind_game, .injectable = true},
    {.name = "resimulating", .bind = bind_resimulating, .injectable = true},
    {.name = "call", .bind = bind_call, .injectable = true, .per_lane = true},
};

const keel_parameter_kind *kg_kind_find(const keel_game *game, const char *name)
{
    for (size_t index = 0; index < sizeof built_in / sizeof built_in[0]; index++)
        if (strcmp(built_in[index].name, name) == 0)
            return &built_in[index];
    ARRAY_EACH(kind, game->kinds)
        if (strcmp((*kind)->name, name) == 0)
            return *kind;
    return NULL;
}

bool keel_builder_add_parameter_kind(keel_builder *builder, const keel_parameter_kind *kind)
{
    keel_game *game = kg_building(builder, "add a kind of parameter");
    if (!game)
        return false;
    if (!kind || !kind->name || !kind->bind)
        return FAIL(game, ARGUMENT, "a kind of parameter needs a name and a `bind` callback");
    if (kg_kind_find(game, kind->name))
        return FAIL(game, DUPLICATE, "there is already a kind of parameter named %s", kind->name);
    if ((kind->service && !keel_type_check(kind->service, &game->router)) || !RESERVE(game, &game->kinds))
        return false;
    array_append(&game->kinds, kind);
    return true;
}
