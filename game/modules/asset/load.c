/* Data's life: loading, late delivery, replacement, and unloading at the frame's end. */
#include "asset.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct loader_call {
    keel_asset_table *table;
    const keel_loader_desc *desc;
    keel_asset_request request;
    keel_asset_status answer;
} loader_call;

static bool run_loader(void *context)
{
    loader_call *call = context;
    if (call->table->unloading)
        call->desc->unload(&call->request);
    else
        call->answer = call->desc->load(&call->request);
    return true;
}

/* With data it unloads, and with none it loads. */
static loader_call call_loader(keel_asset_table *table, const asset_entry *entry, void *data)
{
    const keel_loader_desc *desc = &entry->loader->desc;
    loader_call call = {
        .table = table,
        .desc = desc,
        .request = {.asset = entry->handle,
                    .key = entry->key,
                    .data = data,
                    .assets = &table->view,
                    .service = desc->service ? keel_game_service(table->game, desc->service) : NULL,
                    .context = desc->context,
                    .allocator = table->allocator},
    };
    table->depth++;
    table->unloading = data;
    /* In the host's turn, a loader could otherwise run, restore or destroy the game. */
    if (keel_game_turn(table->game) == KEEL_TURN_HOST)
        keel_game_run_exclusive(table->game, "run a loader", run_loader, &call);
    else
        run_loader(&call);
    table->unloading = false;
    table->depth--;
    return call;
}

static void install(keel_asset_table *table, asset_entry *entry, void *data)
{
    entry->data = data;
    entry->version = ++table->versions;
    entry->state = KEEL_ASSET_READY;
}

static void fail(const keel_assets *assets, asset_entry *entry, keel_error_code code, const char *reason)
{
    assets->table->starved |= code == KEEL_ERROR_MEMORY;
    if (!entry->data) {
        entry->state = KEEL_ASSET_FAILED;
        kg_asset_drop_requirements(assets->table, entry);
    }
    kg_assets_fail(assets, code, "cannot load " ENTRY_FORMAT ": %s", ENTRY_PARTS(entry), reason);
}

void kg_asset_load(keel_asset_table *table, asset_entry *entry)
{
    if (entry->requested || entry->state != KEEL_ASSET_LOADING || table->phase != ASSETS_OPEN ||
        table->unloading)
        return;
    entry->requested = entry->in_loader = true;
    loader_call call = call_loader(table, entry, NULL);
    entry->in_loader = false;

    if (call.answer == KEEL_ASSET_READY && call.request.data)
        install(table, entry, call.request.data);
    else if (call.answer != KEEL_ASSET_LOADING && entry->state != KEEL_ASSET_FAILED)
        fail(&table->view, entry, KEEL_ERROR_CALLBACK,
             call.answer == KEEL_ASSET_READY ? "its loader said that it was ready, but set no data"
                                             : "its loader failed");
}

void kg_assets_settle(keel_asset_table *table)
{
    for (asset_entry *entry; (entry = kg_asset_dequeue(table, UNSETTLED));) {
        if (entry->admitted != (entry->simulation > 0)) {
            entry->admitted = !entry->admitted;
            kg_asset_change_reach(table, entry, entry->admitted);
        }
        if (is_held(entry))
            kg_asset_load(table, entry);
        else
            kg_asset_enqueue(table, RELEASED, entry);
    }
}

/* There must be room. The new data may itself have been replaced earlier in this frame. */
static void retire(keel_asset_table *table, asset_entry *entry, const void *successor)
{
    ARRAY_EACH(old, table->replaced)
        if (old->entry == entry && old->data == successor) {
            old->data = entry->data;
            return;
        }
    array_append(&table->replaced, ((replaced_data){entry, entry->data}));
}

bool keel_asset_deliver(keel_assets *assets, const keel_type *type, keel_asset asset, void *data)
{
    static const char doing[] = "deliver an asset";
    if (!kg_assets_is_view(assets, doing) || assets->table->phase == ASSETS_CLOSED ||
        !kg_assets_may_add(assets, doing))
        return false;
    keel_asset_table *table = assets->table;
    asset_entry *entry = kg_asset_find(table, asset);
    if (!entry || !kg_asset_has_type(assets, entry, type, "deliver"))
        return false;
    if (!data)
        return kg_assets_fail(assets, KEEL_ERROR_ARGUMENT,
                              "cannot deliver NULL as " ENTRY_FORMAT "; use keel_asset_fail",
                              ENTRY_PARTS(entry));
    if (entry->in_loader || table->phase == ASSETS_WAITING)
        return kg_assets_fail(assets, KEEL_ERROR_LIFECYCLE, "cannot deliver " ENTRY_FORMAT " %s",
                              ENTRY_PARTS(entry),
                              entry->in_loader ? "from inside its loader; set the request's `data`"
                                               : "before every service has started");

    if (entry->data && entry->data != data) {
        if (!array_reserve(table->allocator, &table->replaced, 1))
            return kg_assets_fail(assets, KEEL_ERROR_MEMORY, "out of memory replacing " ENTRY_FORMAT,
                                  ENTRY_PARTS(entry));
        retire(table, entry, data);
    }
    install(table, entry, data);
    return true;
}

keel_asset_status keel_asset_fail(keel_assets *assets, keel_asset asset, keel_error_code code,
                                  const char *format, ...)
{
    static const char doing[] = "fail a load";
    bool allowed = kg_assets_is_view(assets, doing) && assets->table->phase != ASSETS_CLOSED &&
                   kg_assets_may_add(assets, doing);
    asset_entry *entry = allowed ? kg_asset_find(assets->table, asset) : NULL;
    if (entry) {
        char reason[MESSAGE_CAPACITY];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(reason, sizeof reason, format, arguments);
        va_end(arguments);
        fail(assets, entry, code, reason);
    }
    return KEEL_ASSET_FAILED;
}

static void unload(keel_asset_table *table, const asset_entry *entry, void *data)
{
    if (data && entry->loader->desc.unload)
        call_loader(table, entry, data);
}

void kg_assets_end_frame(keel_asset_table *table)
{
    table->frame_ticks = 0;
    kg_assets_settle(table);
    ARRAY_EACH(old, table->replaced)
        unload(table, old->entry, old->data);
    table->replaced.count = 0;

    /* One that still has an owner is queued again when that lets go, so owners are unloaded first. */
    for (asset_entry *entry; (entry = kg_asset_dequeue(table, RELEASED));) {
        if (table->phase == ASSETS_CLOSED ? entry->owners > 0 : is_held(entry))
            continue;
        unload(table, entry, entry->data);
        kg_asset_drop_requirements(table, entry);
        entry->data = NULL;
        entry->version = 0;
        entry->state = KEEL_ASSET_ABSENT;
        if (!is_held(entry) && !entry->queued[RELEASED])
            kg_asset_destroy(table, entry);
    }
}

void kg_assets_close(keel_asset_table *table)
{
    table->phase = ASSETS_CLOSED;
    ARRAY_EACH(slot, table->slots)
        kg_asset_enqueue(table, RELEASED, slot->entry);
    kg_assets_end_frame(table);
}
