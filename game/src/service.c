/* Services: adding them, making them in dependency order, starting, stopping and disposing of them. */
#include "service.h"

static service *find(const keel_game *game, const keel_type *type)
{
    uint64_t key = keel_type_key(type);
    ARRAY_EACH(service, game->services)
        if (*(*service)->type->key == key)
            return *service;
    return NULL;
}

static bool check_desc(keel_game *game, const keel_type *type, const keel_service_desc *desc)
{
    if (!desc || !!desc->instance + !!desc->size + !!desc->create != 1)
        return FAIL(game, ARGUMENT, "the service %s needs exactly one of `instance`, `size` and `create`",
                    type->name);
    if (!desc->store.write != !desc->store.read)
        return FAIL(game, ARGUMENT, "the store of the service %s needs both `write` and `read`", type->name);
    for (const keel_type *const *stored = desc->store.types; stored && *stored; stored++)
        if (!keel_game_type(game, *stored))
            return false;
    return !desc->init || kg_function_check(game, desc->init, KEEL_FUNCTION_INIT, "a service's init");
}

bool keel_builder_add_service(keel_builder *builder, const keel_type *type, const keel_service_desc *desc)
{
    keel_game *game = kg_building(builder, "add a service");
    type = game ? keel_game_type(game, type) : NULL;
    if (!type || !check_desc(game, type, desc))
        return false;

    service *entry = find(game, type);
    if (entry && (desc->replace ? entry->desc.replace : entry->has_original))
        return FAIL(game, DUPLICATE, "the service %s is %s", type->name,
                    desc->replace ? "replaced twice"
                                  : "added twice; to stand in for it, add one with .replace = true");
    if (!entry) {
        entry = RESERVE(game, &game->services) ? kg_allocate(game, sizeof *entry, WORD_ALIGNMENT) : NULL;
        if (!entry)
            return false;
        entry->type = type;
        array_append(&game->services, entry);
    }
    if (!entry->desc.replace)
        entry->desc = *desc;
    entry->has_original |= !desc->replace;
    return true;
}

void *keel_game_service(const keel_game *game, const keel_type *type)
{
    const service *found = game ? find(game, type) : NULL;
    return found ? found->instance : NULL;
}

const service *kg_service_require(keel_binding *binding, const keel_type *type)
{
    const service *found = find(binding->routine->game, type);
    if (!found)
        keel_binding_fail(binding, KEEL_ERROR_NOT_FOUND,
                          "the game has no service %s; add it with keel_add_service", type->name);
    if (found && found->state == SERVICE_READY)
        return found;
    binding->routine->game->failed = true;
    return NULL;
}

static service *dependency(const keel_game *game, const keel_parameter *parameter)
{
    if (strcmp(parameter->kind, "service") == 0 || strcmp(parameter->kind, "service_write") == 0)
        return find(game, parameter->type);
    const keel_parameter_kind *kind = kg_kind_find(game, parameter->kind);
    return kind && kind->service ? find(game, kind->service) : NULL;
}

static void report_cycle(keel_game *game, const service *start)
{
    char path[MESSAGE_CAPACITY] = "";
    size_t length = 0;
    const service *link = start;
    do {
        length += (size_t)snprintf(path + length, sizeof path - length, "%s -> ", link->type->name);
        link = link->wanted;
    } while (link != start && length < sizeof path);
    (void)FAIL(game, CYCLE, "services are injected with each other: %s%s", path, start->type->name);
}

static bool instantiate(keel_game *game, service *service)
{
    const keel_service_desc *desc = &service->desc;
    if (!RESERVE(game, &game->created))
        return false;
    service->instance = desc->instance;
    if (desc->size)
        service->instance = kg_allocate(game, desc->size, CACHE_LINE);
    if (desc->create)
        service->instance = desc->create(game, desc->context);
    if (!service->instance)
        return desc->create &&
               FAIL(game, CALLBACK, "the factory of the service %s failed", service->type->name);
    array_append(&game->created, service);
    if (!desc->init)
        return true;

    routine *init = &service->init;
    *init = (routine){.game = game,
                      .function = desc->init,
                      .name = service->type->name,
                      .context = desc->context,
                      .service = service};
    return kg_routine_bind(init) &&
           (desc->init->run(init->lanes[0], init->lanes[0]->arguments) ||
            FAIL(game, CALLBACK, "the init of the service %s failed", service->type->name));
}

static bool create(keel_game *game, service *service)
{
    if (service->state == SERVICE_WAITING)
        report_cycle(game, service);
    if (service->state != SERVICE_ADDED)
        return service->state == SERVICE_READY;

    service->state = SERVICE_WAITING;
    bool ok = true;
    const keel_function *init = service->desc.init;
    for (size_t index = 0; init && index < init->parameter_count; index++) {
        struct service *needed = dependency(game, &init->parameters[index]);
        service->wanted = needed;
        ok &= !needed || create(game, needed);
    }
    ok = ok && instantiate(game, service);
    service->state = ok ? SERVICE_READY : SERVICE_FAILED;
    return ok;
}

static void prepend_callback(keel_game *game, service *service, occasion occasion,
                             void (*run)(void *instance))
{
    if (!run)
        return;
    service->callbacks[occasion] = (callback){run, service->instance, game->callbacks[occasion]};
    game->callbacks[occasion] = &service->callbacks[occasion];
}

void kg_services_create(keel_game *game)
{
    ARRAY_EACH(service, game->services)
        create(game, *service);
    for (size_t index = game->created.count; index-- > 0;) {
        service *service = game->created.items[index];
        prepend_callback(game, service, OCCASION_BEFORE_TICK, service->desc.before_tick);
        prepend_callback(game, service, OCCASION_BEGIN_TICK, service->desc.begin_tick);
        prepend_callback(game, service, OCCASION_AFTER_TICK, service->desc.after_tick);
        prepend_callback(game, service, OCCASION_AT_REST, service->desc.at_rest);
    }
}

bool kg_services_start(keel_game *game)
{
    for (size_t index = 0; index < game->created.count; index++) {
        const service *service = game->created.items[index];
        if (service->desc.start && !service->desc.start(service->instance)) {
            kg_services_stop(game, index);
            return FAIL(game, CALLBACK, "cannot start the game: the service %s failed to start",
                        service->type->name);
        }
    }
    return true;
}

void kg_services_stop(keel_game *game, size_t count)
{
    while (count-- > 0) {
        const service *service = game->created.items[count];
        if (service->desc.stop)
            service->desc.stop(service->instance);
    }
}

void kg_services_release(keel_game *game)
{
    while (game->created.count) {
        service *service = game->created.items[--game->created.count];
        if (service->desc.dispose)
            service->desc.dispose(service->instance);
        service->instance = NULL;
        kg_routine_release(&service->init);
    }
    array_release(&game->allocator, &game->created);
    array_release(&game->allocator, &game->services);
}
