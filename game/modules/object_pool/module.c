/* The object pool module: declaring pools, and finding them. */
#include "object_pool.h"

enum {
    DEFAULT_KEEP = 64
};

#define NO_POOL "the game has no pool of %s; add one with keel_add_object_pool"

typedef struct keel_object_pool_plan {
    const keel_type *type;
    keel_object_pool_desc desc;
} keel_object_pool_plan;
KEEL_OPAQUE(keel_object_pool_plan);

typedef struct keel_object_shelves {
    const keel_allocator *allocator;
    shelf *items;
    size_t count;
} keel_object_shelves;
KEEL_SERVICE(keel_object_shelves);

bool keel_builder_add_object_pool(keel_builder *builder, const keel_type *type,
                                  const keel_object_pool_desc *desc)
{
    type = keel_add_module(builder, keel_object_pool_module) ? keel_builder_type(builder, type) : NULL;
    if (!type)
        return false;
    keel_object_pool_plan plan = {type, desc ? *desc : (keel_object_pool_desc){0}};
    if (!type->size)
        return keel_builder_fail(builder, KEEL_ERROR_TYPE,
                                 "cannot pool %s: it has no size; declare a whole struct with KEEL_OPAQUE",
                                 type->name);
    if (type->hooks || keel_type_has_lists(type))
        return keel_builder_fail(builder, KEEL_ERROR_TYPE,
                                 "cannot pool %s: it owns memory through its type; declare it with "
                                 "KEEL_OPAQUE, and give the pool `create`, `reset` and `destroy`",
                                 type->name);
    if ((plan.desc.create || plan.desc.destroy) && !plan.desc.reset)
        return keel_builder_fail(builder, KEEL_ERROR_ARGUMENT,
                                 "the pool of %s has `create` or `destroy`, and so needs `reset` too",
                                 type->name);
    plan.desc.keep = plan.desc.keep ? plan.desc.keep : DEFAULT_KEEP;
    return keel_builder_declare(builder, KEEL_VALUE_FROM(keel_object_pool_plan, &plan));
}

static shelf *find_shelf(const keel_object_shelves *shelves, const keel_type *type)
{
    uint64_t key = keel_type_key(type);
    for (size_t index = 0; shelves && index < shelves->count; index++)
        if (keel_type_key(shelves->items[index].type) == key)
            return &shelves->items[index];
    return NULL;
}

static const char *name_of(const keel_type *type)
{
    return keel_type_key(type) ? type->name : "a malformed type";
}

keel_object_pool *keel_game_object_pool(keel_game *game, const keel_type *type)
{
    shelf *found = find_shelf(keel_service(game, keel_object_shelves), type);
    if (!game)
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot find an object pool: the game is NULL");
    else if (!found)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_NOT_FOUND, NO_POOL, name_of(type));
    return found ? &found->host : NULL;
}

static bool bind_pool(keel_binding *binding, const keel_parameter *parameter, void *shelves, void **argument)
{
    shelf *found = find_shelf(shelves, parameter->type);
    if (!found)
        return keel_binding_fail(binding, KEEL_ERROR_NOT_FOUND, NO_POOL, name_of(parameter->type));
    keel_object_pool *pool = keel_binding_allocate(binding, sizeof *pool, WORD_ALIGNMENT);
    if (!pool)
        return false;
    *pool = (keel_object_pool){found, keel_binding_call(binding)};
    *argument = pool;
    return true;
}

KEEL_SERVICE_INIT(keel_object_shelves_init, keel_object_shelves, shelves, (call, call))
{
    keel_game *game = keel_call_game(call);
    size_t count = 0;
    const keel_object_pool_plan *plans =
        keel_game_declarations(game, KEEL_TYPE(keel_object_pool_plan), &count);
    if (!count)
        return true;
    shelves->allocator = keel_game_allocator(game);
    shelves->items = allocate(shelves->allocator, count * sizeof(shelf), CACHE_LINE);
    if (!shelves->items)
        return keel_call_fail(call, KEEL_ERROR_MEMORY, "out of memory for %zu object pools", count);

    for (size_t index = 0; index < count; index++) {
        const keel_object_pool_plan *plan = &plans[index];
        if (find_shelf(shelves, plan->type))
            keel_call_fail(call, KEEL_ERROR_DUPLICATE, "%s has two object pools", plan->type->name);
        shelf *fresh = &shelves->items[shelves->count++];
        *fresh = (shelf){.game = game, .type = plan->type, .desc = plan->desc, .host = {.shelf = fresh}};
    }
    return true;
}

static void dispose(void *service)
{
    keel_object_shelves *shelves = service;
    for (size_t index = 0; index < shelves->count; index++)
        kg_shelf_release(&shelves->items[index]);
    keel_allocator_release(shelves->allocator, shelves->items, shelves->count * sizeof(shelf), CACHE_LINE);
}

static void install(keel_builder *builder)
{
    static const keel_parameter_kind kind = {.name = "object_pool",
                                             .service = KEEL_TYPE(keel_object_shelves),
                                             .per_lane = true,
                                             .injectable = true,
                                             .bind = bind_pool};
    keel_add_service(builder, keel_object_shelves, .size = sizeof(keel_object_shelves),
                     .init = KEEL_FUNCTION(keel_object_shelves_init), .dispose = dispose);
    keel_builder_add_parameter_kind(builder, &kind);
}

const keel_module keel_object_pool_module = {.name = "keel.object_pool", .install = install};
