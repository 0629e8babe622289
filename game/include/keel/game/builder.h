/* Assembling a game.
 *
 * A builder call that fails reports why, and makes `finish` fail too, so only that result needs checking.
 * Whatever a call is given is copied, except functions, parameter kinds, the descriptors that functions'
 * parameters point to, and what is said to be borrowed: those must outlive the game. */
#ifndef KEEL_GAME_BUILDER_H
#define KEEL_GAME_BUILDER_H

#include <keel/scheduler.h>
#include <keel/world.h>

typedef struct keel_builder keel_builder;
typedef struct keel_game keel_game;

typedef struct keel_game_desc {
    uint32_t threads;        /* the size of a thread pool of its own, the caller included. 0: 1, so none */
    keel_executor *executor; /* borrowed, instead of `threads`. Its own default is every processor */
    keel_chunk_pool *chunk_pool; /* as in keel_world_desc */
    keel_allocator allocator;    /* with more than one thread, it is called from all of them */
    keel_error_handler on_error; /* called on the thread that runs the game */
} keel_game_desc;

/* End it with keel_builder_finish or keel_builder_destroy. NULL, with a report, on failure. */
KEEL_API keel_builder *keel_builder_create(const keel_game_desc *desc);

/* Consumes the builder, whatever the result. Creates and initialises the services, checks the whole, and
 * reports every problem by name. If there was one, it disposes of the services and returns NULL. The game is
 * the caller's, until keel_game_destroy. */
KEEL_API keel_game *keel_builder_finish(keel_builder *builder);

/* For a builder that will not be finished. Refused inside an installer. True for NULL. */
KEEL_API bool keel_builder_destroy(keel_builder *builder);

/* Reports a problem that an installer has found, and makes `finish` fail. Returns false. */
KEEL_API bool keel_builder_fail(keel_builder *builder, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));

/* A module is an installer with a name. A built-in one adds the modules that it stands on, and so does a
 * builder call such as keel_add_event. Use `needs` for those that the game must choose or add itself. */
typedef struct keel_module {
    const char *name;
    void (*install)(keel_builder *builder);
    const char *needs; /* `finish` checks that these were added, by their `name`s: "keel.time, audio" */
} keel_module;

/* Runs the installer now, and is false if any of its calls failed. Adding a module again does nothing. */
#define keel_add_module(builder, module) \
    keel_builder_add_module(KEEL_M_HANDLE(keel_builder, builder), &(module))
KEEL_API bool keel_builder_add_module(keel_builder *builder, const keel_module *module);

/* Stages are known by name. Each tick runs the four UPDATE stages, in this order. */
#define KEEL_STARTUP "startup" /* once, in keel_game_start */
#define KEEL_UPDATE_FIRST "update_first"
#define KEEL_UPDATE "update"
#define KEEL_UPDATE_LAST "update_last"
#define KEEL_UPDATE_POST "update_post" /* where commands are applied and listeners hear events */
#define KEEL_RENDER "render"     /* once a frame, on the calling thread; cannot write simulation state */
#define KEEL_SHUTDOWN "shutdown" /* once, while services still run */

/* Give one of the three. With `after` or `before`, which name a stage that is already there, the new stage
 * runs whenever that one does: each tick, each frame or once. Stages placed at the same spot run in the order
 * added. */
typedef struct keel_stage_desc {
    const char *after;
    const char *before;
    bool on_demand; /* it runs only through keel_game_run_stage */
} keel_stage_desc;

/* keel_add_stage(builder, "physics", .after = KEEL_UPDATE) */
#define keel_add_stage(builder, name, ...)                                          \
    KEEL_M_QUIET(keel_builder_add_stage(KEEL_M_HANDLE(keel_builder, builder), name, \
                                        KEEL_M_LITERAL(keel_stage_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_stage(keel_builder *builder, const char *name, const keel_stage_desc *desc);

/* Registers a component that no system names, so that it can be found by name and loaded from a file. One
 * that is only ever spawned needs this, or a fresh game will refuse the saves and replays that have it. */
#define keel_register_component(builder, T) \
    keel_builder_register(KEEL_M_HANDLE(keel_builder, builder), KEEL_TYPE(T))
KEEL_API bool keel_builder_register(keel_builder *builder, const keel_type *component);

#endif
