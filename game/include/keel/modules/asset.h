/* Assets: data that is loaded by key, shared through handles, and unloaded when nothing refers to it.
 *
 * A keel_assets stands for one of two sides, each of which counts its own references to the same assets:
 *
 *   simulation   (assets, name), (assets_read, name), keel_game_assets. Its keys and counts are game state.
 *                It sees only what it holds, and cannot ask whether data has arrived.
 *   view         (view_assets, name), keel_game_view_assets. It is outside snapshots and hashes.
 *                It sees every asset, and how its loading stands.
 *
 * An asset that neither holds is unloaded at the frame's end, unless it is acquired again first. Loaders run
 * on the game's thread with no system beside them, and only from before STARTUP until after SHUTDOWN, when
 * every service is running. References that remain when the game is destroyed are reported by key. */
#ifndef KEEL_MODULES_ASSET_H
#define KEEL_MODULES_ASSET_H

#include <keel/game.h>

/* "keel.asset": both sides. */
KEEL_API const keel_module keel_asset_module;
/* "keel.view_asset": the view alone. It has no store, so a game has the same hash with and without it. */
KEEL_API const keel_module keel_view_asset_module;

/* The stage after RENDER that ends the frame. Place a stage that still draws before it. */
#define KEEL_ASSETS "keel.assets"
/* With no RENDER, a frame ends after this many ticks, not counting those that are re-simulated. */
#define KEEL_MAX_ASSET_FRAME_TICKS 64
/* Of loaders that run inside one another. */
#define KEEL_MAX_ASSET_DEPTH 32

/* Lets T, which may be a typedef of an incomplete struct, be a type of asset. Any reflected type is one. */
#define KEEL_ASSET(T) KEEL_SERVICE(T)

/* It follows from the type's name and the key alone, in every run and on every platform. It can be a field of
 * a component or a state, but is not a reference by itself. 0 is no asset. */
typedef uint64_t keel_asset;
KEEL_M_PLAIN_TYPE(keel_asset, "asset", KEEL_KIND_UINT64);

/* Needs no game, and acquires nothing. 0 if an argument is NULL. */
#define keel_asset_of(T, key) keel_asset_handle(KEEL_TYPE(T), key)
KEEL_API keel_asset keel_asset_handle(const keel_type *type, const char *key);

/* One side's way to the assets. It belongs to the game. */
typedef struct keel_assets keel_assets;

/* `assets` and `assets_read` are refused in RENDER, and `view_assets` in any other stage. Services can be
 * injected with each. Systems that only read overlap, and their batches run in parallel. */
#define KEEL_PARAMETER_assets(name) KEEL_PARAMETER(keel_assets *, name, "assets", NULL, NULL, NULL)
#define KEEL_PARAMETER_assets_read(name) \
    KEEL_PARAMETER(const keel_assets *, name, "assets_read", NULL, NULL, NULL)
#define KEEL_PARAMETER_view_assets(name) KEEL_PARAMETER(keel_assets *, name, "view_assets", NULL, NULL, NULL)

/* The first is for the host between ticks, and for code that has the game to itself; the second for the host
 * alone. NULL, with a report, anywhere else. Both last as long as the game. */
KEEL_API keel_assets *keel_game_assets(keel_game *game);
KEEL_API keel_assets *keel_game_view_assets(keel_game *game);
/* The simulation's side, to read while nothing changes it. NULL, with no report, without keel_asset_module.
 */
KEEL_API const keel_assets *keel_game_assets_read(const keel_game *game);

/* ---- Either side ---- */

/* Adds a reference, and copies the key. The loader runs at once or, for a system that is not exclusive, when
 * its tick or STARTUP ends. A load that fails is reported, and leaves the reference and the handle good. The
 * simulation may hold a type that has no loader, as it does textures in a game without a window.
 *
 * 0 on failure, as when another key in use has the same handle. */
#define keel_acquire(assets, T, key) keel_asset_acquire(KEEL_M_HANDLE(keel_assets, assets), KEEL_TYPE(T), key)
KEEL_API keel_asset keel_asset_acquire(keel_assets *assets, const keel_type *type, const char *key);

/* Add and remove a reference of this side. The simulation can retain only what it holds, and to release what
 * this side does not hold is an error. Both accept 0. */
KEEL_API bool keel_asset_retain(keel_assets *assets, keel_asset asset);
KEEL_API bool keel_asset_release(keel_assets *assets, keel_asset asset);

/* The data, which lasts until the frame's end; NULL if there is none. Another type, or one with no loader, is
 * an error.
 *
 * The simulation gets what it held when the tick began or has since acquired exclusively, and what those
 * assets require. To read one that is still loading is an error there: the result would depend on timing. */
#define keel_asset_data(assets, T, asset) \
    ((const T *)keel_asset_data_of(KEEL_M_CONST_HANDLE(keel_assets, assets), KEEL_TYPE(T), asset))
KEEL_API const void *keel_asset_data_of(const keel_assets *assets, const keel_type *type, keel_asset asset);

/* These last until the frame's end. NULL if this side does not see the asset. */
KEEL_API const char *keel_asset_key(const keel_assets *assets, keel_asset asset);
KEEL_API const char *keel_asset_type_name(const keel_assets *assets, keel_asset asset);
/* How many this side holds. */
KEEL_API uint64_t keel_asset_references(const keel_assets *assets, keel_asset asset);

/* ---- The simulation only ---- */

/* Has the game itself hold an asset that could be retained, as it does those that scenes name. `groups` has a
 * bit for each of 32 groups, and 0 counts as 1. While it is pinned in any, however often, the asset has one
 * more reference, which keel_asset_release cannot take and which is no leak. Pins are game state. */
KEEL_API bool keel_asset_pin(keel_assets *assets, keel_asset asset, uint32_t groups);
/* Takes every asset out of those groups, where 0 again counts as 1. */
KEEL_API bool keel_assets_unpin(keel_assets *assets, uint32_t groups);

/* ---- The view only, on the game's thread ---- */

typedef enum keel_asset_status {
    KEEL_ASSET_ABSENT, /* never acquired, or unloaded */
    KEEL_ASSET_LOADING,
    KEEL_ASSET_READY,
    KEEL_ASSET_FAILED, /* or its type has no loader */
} keel_asset_status;

/* Asked of the simulation's side, this and the next two are errors. */
KEEL_API keel_asset_status keel_asset_status_of(const keel_assets *assets, keel_asset asset);
/* 0 without data. It rises whenever data arrives, and never repeats, even if the asset is loaded anew. */
KEEL_API uint64_t keel_asset_version(const keel_assets *assets, keel_asset asset);
/* How many of the assets that are held are still loading: for a progress bar, or to stall the ticks. */
KEEL_API size_t keel_assets_loading(const keel_assets *assets);

/* Hands over data that is late, or that replaces the present data, which is then unloaded at the frame's end.
 * The same pointer again only raises the version. On false the caller keeps the data; there is no report if
 * the asset has merely been unloaded meanwhile. */
#define keel_deliver(assets, T, asset, data) \
    keel_asset_deliver(KEEL_M_HANDLE(keel_assets, assets), KEEL_TYPE(T), asset, KEEL_M_OUT(T, data))
KEEL_API bool keel_asset_deliver(keel_assets *assets, const keel_type *type, keel_asset asset, void *data);

/* Reports, under its type and key, why a load failed. An asset that has data keeps it. After a
 * KEEL_ERROR_MEMORY, the next restore tries failed loads again. Returns KEEL_ASSET_FAILED, for loaders. */
KEEL_API keel_asset_status keel_asset_fail(keel_assets *assets, keel_asset asset, keel_error_code code,
                                           const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 4, 5)));

/* Acquires an asset for `owner`, which holds it until its own load has failed or it has been unloaded. Again
 * does nothing. 0 on failure, as for a cycle. */
#define keel_require(assets, owner, T, key) \
    keel_asset_require(KEEL_M_HANDLE(keel_assets, assets), owner, KEEL_TYPE(T), key)
KEEL_API keel_asset keel_asset_require(keel_assets *assets, keel_asset owner, const keel_type *type,
                                       const char *key);

/* ---- Loaders ---- */

/* It and its key are valid during the callback. */
typedef struct keel_asset_request {
    keel_asset asset;
    const char *key;
    void *data;          /* `load` sets it, and `unload` frees it */
    keel_assets *assets; /* the view */
    void *service;
    void *context;
    const keel_allocator *allocator; /* the game's */
} keel_asset_request;

/* When and whether these run depends on the view, so they must leave the simulation alone. */
typedef struct keel_loader_desc {
    /* Returns KEEL_ASSET_READY with `data` set, KEEL_ASSET_LOADING to deliver or fail later, or the result of
     * keel_asset_fail. */
    keel_asset_status (*load)(keel_asset_request *request);
    /* Optional. It runs before the assets that this one requires are unloaded, and may only read and release.
     * If STARTUP could not finish, `service` may have been stopped by then, but not disposed of. */
    void (*unload)(const keel_asset_request *request);
    const keel_type *service; /* optional: KEEL_TYPE of the service that requests carry */
    void *context;            /* it must outlive the game */
} keel_loader_desc;

/* keel_add_loader(builder, Texture, load_texture, free_texture, .service = KEEL_TYPE(Backend)). It adds
 * keel_view_asset_module. A type has at most one loader. */
#define keel_add_loader(builder, T, ...)                                                     \
    KEEL_M_QUIET(keel_builder_add_loader(KEEL_M_HANDLE(keel_builder, builder), KEEL_TYPE(T), \
                                         KEEL_M_LITERAL(keel_loader_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_loader(keel_builder *builder, const keel_type *type,
                                      const keel_loader_desc *desc);

#endif
