/* The view's module: the table as a service, its loaders, and the moments at which they run. */
#include "support/module.h"
#include "asset.h"

#include <inttypes.h>

#define OPENING_STAGE "keel.assets.open"
#define STARTED_STAGE "keel.assets.started"
#define CLOSING_STAGE "keel.assets.close"

bool keel_builder_add_loader(keel_builder *builder, const keel_type *type, const keel_loader_desc *desc)
{
    type = keel_add_module(builder, keel_view_asset_module) ? keel_builder_type(builder, type) : NULL;
    if (!type)
        return false;
    if (!desc || !desc->load)
        return keel_builder_fail(builder, KEEL_ERROR_ARGUMENT, "the loader of %s needs a `load` callback",
                                 type->name);
    keel_asset_loader loader = {type, *desc};
    if (desc->service)
        loader.desc.service = keel_builder_type(builder, desc->service);
    return (!desc->service || loader.desc.service) &&
           keel_builder_declare(builder, KEEL_VALUE_FROM(keel_asset_loader, &loader));
}

keel_assets *keel_game_view_assets(keel_game *game)
{
    keel_asset_table *table =
        require_service(game, KEEL_TYPE(keel_asset_table), "use the view's assets", "keel_view_asset_module");
    bool allowed =
        table && (keel_game_turn(game) == KEEL_TURN_HOST ||
                  GAME_FAIL(game, ACCESS,
                            "only the host can ask for the view's assets; RENDER and services declare "
                            "`view_assets`, and the simulation has keel_game_assets"));
    return allowed ? &table->view : NULL;
}

static bool bind_view(keel_binding *binding, const keel_parameter *parameter, void *table, void **argument)
{
    (void)parameter;
    keel_call *call = keel_binding_call(binding);
    if (keel_call_role(call) != KEEL_FUNCTION_INIT && !keel_call_renders(call))
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "`view_assets` is for RENDER and services; use `assets` or `assets_read`");
    keel_assets *assets = keel_binding_allocate(binding, sizeof *assets, WORD_ALIGNMENT);
    if (!assets)
        return false;
    *assets = (keel_assets){.table = table, .call = call, .view = true};
    *argument = assets;
    /* For a tick that reads through a service. The view's changes come only while no such system runs. */
    return keel_binding_access(binding, KEEL_ACCESS_READ, "assets", NULL);
}

/* Systems are bound after every service has been made, which is when the loaders can be checked. */
static bool bind_loaders(keel_binding *binding, const keel_parameter *parameter, void *service,
                         void **argument)
{
    (void)binding;
    (void)parameter;
    keel_asset_table *table = *argument = service;
    const keel_error_handler *on_error = keel_game_error_handler(table->game);
    bool ok = true;
    for (size_t index = 0; index < table->loader_count; index++) {
        const keel_asset_loader *loader = &table->loaders[index];
        if (kg_asset_loader(table, loader->type->name) != loader)
            ok = keel_error_report(on_error, KEEL_ERROR_DUPLICATE, "%s has two loaders", loader->type->name);
        if (loader->desc.service && !keel_game_service(table->game, loader->desc.service))
            ok = keel_error_report(on_error, KEEL_ERROR_NOT_FOUND,
                                   "the loader of %s needs the service %s; add it with keel_add_service",
                                   loader->type->name, loader->desc.service->name);
    }
    return ok;
}

#define KEEL_PARAMETER_loaders(name) \
    KEEL_PARAMETER(keel_asset_table *, name, "keel.loaders", NULL, NULL, NULL)

KEEL_SYSTEM(keel_open_assets, (game, game), (loaders, table))
{
    table->phase = ASSETS_OPEN;
    ARRAY_EACH(slot, table->slots)
        kg_asset_enqueue(table, UNSETTLED, slot->entry);
    kg_assets_settle(table);
}

KEEL_SYSTEM(keel_settle_assets, (game, game), (service_write, keel_asset_table, table))
{
    kg_assets_settle(table);
}

KEEL_SYSTEM(keel_end_frame, (service_write, keel_asset_table, table))
{
    kg_assets_end_frame(table);
}

/* Services stop in an order that knows nothing of loaders, so the data goes before any of them does. */
KEEL_SYSTEM(keel_close_assets, (game, game), (service_write, keel_asset_table, table))
{
    kg_assets_close(table);
    table->shut_down = true;
}

KEEL_SERVICE_INIT(keel_asset_table_init, keel_asset_table, table, (call, call))
{
    table->game = keel_call_game(call);
    table->allocator = keel_game_allocator(table->game);
    table->loaders = keel_game_declarations(table->game, KEEL_TYPE(keel_asset_loader), &table->loader_count);
    table->simulation = (keel_assets){.table = table};
    table->view = (keel_assets){.table = table, .view = true};
    return true;
}

static void settle(void *table)
{
    kg_assets_settle(table);
}

static void begin_tick(void *service)
{
    keel_asset_table *table = service;
    if (keel_game_resimulating(table->game))
        return;
    if (table->frame_ticks == KEEL_MAX_ASSET_FRAME_TICKS)
        kg_assets_end_frame(table);
    table->frame_ticks++;
}

static void restored(void *service)
{
    keel_asset_table *table = service;
    for (size_t index = 0; table->starved && index < table->slots.count; index++) {
        asset_entry *entry = table->slots.items[index].entry;
        if (entry->loader && entry->state == KEEL_ASSET_FAILED) {
            entry->state = KEEL_ASSET_LOADING;
            entry->requested = false;
            kg_asset_enqueue(table, UNSETTLED, entry);
        }
    }
    table->starved = false;
    kg_assets_settle(table);
}

/* After a STARTUP that could not finish, there is no SHUTDOWN. */
static void stop(void *service)
{
    keel_asset_table *table = service;
    if (table->phase == ASSETS_OPEN)
        kg_assets_close(table);
}

static void dispose(void *service)
{
    keel_asset_table *table = service;
    ARRAY_EACH(slot, table->slots) {
        slot->entry->simulation -= slot->entry->pins != 0;
        if (table->shut_down && is_held(slot->entry))
            kg_assets_fail(&table->view, KEEL_ERROR_LIFECYCLE,
                           ENTRY_FORMAT " has leaked: the simulation still holds %" PRIu64
                                        " and the view %" PRIu64
                                        "; release references in SHUTDOWN or a service's `stop`",
                           ENTRY_PARTS(slot->entry), slot->entry->simulation, slot->entry->view);
    }
    while (table->slots.count)
        kg_asset_destroy(table, table->slots.items[table->slots.count - 1].entry);
    array_release(table->allocator, &table->slots);
    array_release(table->allocator, &table->replaced);
}

static void install(keel_builder *builder)
{
    static const keel_parameter_kind view_kind = {
        .name = "view_assets",
        .service = KEEL_TYPE(keel_asset_table),
        .per_lane = true,
        .injectable = true,
        .bind = bind_view,
    };
    static const keel_parameter_kind loaders_kind = {
        .name = "keel.loaders", .service = KEEL_TYPE(keel_asset_table), .bind = bind_loaders};

    keel_add_service(builder, keel_asset_table, .size = sizeof(keel_asset_table),
                     .init = KEEL_FUNCTION(keel_asset_table_init), .stop = stop, .dispose = dispose,
                     .after_start = settle, .before_tick = settle, .begin_tick = begin_tick,
                     .after_tick = settle, .restored = restored);
    keel_builder_add_parameter_kind(builder, &view_kind);
    keel_builder_add_parameter_kind(builder, &loaders_kind);

    keel_add_stage(builder, OPENING_STAGE, .before = KEEL_STARTUP);
    keel_add_stage(builder, STARTED_STAGE, .after = KEEL_STARTUP);
    keel_add_stage(builder, KEEL_ASSETS, .after = KEEL_RENDER);
    keel_add_stage(builder, CLOSING_STAGE, .after = KEEL_SHUTDOWN);
    keel_add_system(builder, OPENING_STAGE, keel_open_assets, .name = OPENING_STAGE);
    keel_add_system(builder, STARTED_STAGE, keel_settle_assets, .name = STARTED_STAGE);
    keel_add_system(builder, KEEL_ASSETS, keel_end_frame, .name = KEEL_ASSETS);
    keel_add_system(builder, CLOSING_STAGE, keel_close_assets, .name = CLOSING_STAGE);
}

const keel_module keel_view_asset_module = {.name = "keel.view_asset", .install = install};
