/* For those who write modules, bindings and tools: what the built-in ones use beyond a game's everyday calls.
 * New kinds of system parameter are in parameter.h, and stores in service.h. */
#ifndef KEEL_GAME_EXTEND_H
#define KEEL_GAME_EXTEND_H

#include <keel/game/system.h>

/* For a module that collects things at build time, as keel_add_event does: appends a value to the list of its
 * type, which has no hooks, lists or strings. */
KEEL_API bool keel_builder_declare(keel_builder *builder, keel_value value);
/* That list, as an array in the order declared, or NULL if it is empty. From `finish` on, it lasts as long as
 * the game. */
KEEL_API const void *keel_game_declarations(const keel_game *game, const keel_type *type, size_t *count);

/* Zeroed memory, aligned to 64, that lasts as long as the game. NULL, with a report, if there is none. */
KEEL_API void *keel_builder_allocate(keel_builder *builder, size_t size);
/* Formatted text, likewise. */
KEEL_API const char *keel_builder_text(keel_builder *builder, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 2, 3), nonnull(2)));

/* The game's own copy of a type, made if need be, which lives as long as the game. A module keeps this
 * instead of a descriptor that it was lent. Another shape under a known name is an error. Any thread may call
 * keel_game_type. */
KEEL_API const keel_type *keel_builder_type(keel_builder *builder, const keel_type *type);
KEEL_API const keel_type *keel_game_type(keel_game *game, const keel_type *type);

/* For bindings: the type of that name among the components, the game's own copies and, in a builder, the
 * parameters of the systems added so far. It lives as long as the game. NULL, with no report, if there is
 * none. */
KEEL_API const keel_type *keel_builder_find_type(keel_builder *builder, const char *name);
KEEL_API const keel_type *keel_game_find_type(keel_game *game, const char *name);

/* For the lists and strings of values that a module keeps. This and the next two last as long as the game. */
KEEL_API const keel_heap *keel_game_heap(const keel_game *game);
/* The one in keel_game_desc. */
KEEL_API const keel_allocator *keel_game_allocator(const keel_game *game);
/* Reports to the game's handler, in order with its systems' errors. Any thread may use it. */
KEEL_API const keel_error_handler *keel_game_error_handler(const keel_game *game);

/* For a module that could not finish a change: as after running out of memory in a tick, no tick will run
 * until the game is restored. Any thread may call it. */
KEEL_API void keel_game_invalidate(keel_game *game);

/* Who is running, for modules whose calls are only safe at some times. */
typedef enum keel_turn {
    KEEL_TURN_HOST,      /* no stage is running */
    KEEL_TURN_EXCLUSIVE, /* an exclusive system or a service's callback has the game to itself */
    KEEL_TURN_SYSTEMS,   /* ordinary systems may be running, on any thread */
    KEEL_TURN_RENDER,
} keel_turn;

/* Any thread that is running a system may ask. */
KEEL_API keel_turn keel_game_turn(const keel_game *game);

/* True in KEEL_TURN_HOST and KEEL_TURN_EXCLUSIVE. Otherwise it reports "cannot <doing>", and why. */
KEEL_API bool keel_game_check_exclusive(const keel_game *game, const char *doing);

/* For a module that calls its users' code, from the host or from a system: `run` has the game to itself, as
 * an exclusive system does, and so cannot tick, restore or destroy it. Refused as by
 * keel_game_check_exclusive; otherwise returns the result of `run`. */
KEEL_API bool keel_game_run_exclusive(keel_game *game, const char *doing, bool (*run)(void *context),
                                      void *context);

/* True if a tick could run now: the game is running, needs no restore, and it is the host's turn. Otherwise
 * it reports "cannot <doing>", and why. */
KEEL_API bool keel_game_check_idle(const keel_game *game, const char *doing);

/* For a binding that turns errors into exceptions. What `call` causes from now on goes to `catcher`, at once
 * and without the system's name; a zeroed one ends that. Code that has the game to itself may give NULL for
 * `call`. Other systems' errors, an observer's included, go their usual way. Returns the catcher before, to
 * put back before returning. */
KEEL_API keel_error_handler keel_game_catch_errors(keel_game *game, keel_call *call,
                                                   keel_error_handler catcher);

/* What a tracer is given for a system as each tick opens, once every service's `begin_tick` is done. */
#define KEEL_BEGIN_TICK "keel.begin_tick"

/* Watches a tick from within, to find which system makes a difference. */
typedef struct keel_tracer {
    /* Called as the tick opens, and after each system that ran. It may hash the game and capture it, but only
     * to compare: a snapshot from the middle of a tick is not one to restore. */
    void (*after_system)(keel_game *game, const char *system, void *context);
    void *context;
} keel_tracer;

/* While a game has a tracer, the systems of its ticks run one at a time, in serial order and without being
 * timed; their batches still run in parallel. NULL removes it. For the host, or a service's init. */
KEEL_API bool keel_game_set_tracer(keel_game *game, const keel_tracer *tracer);

/* How many loads have succeeded, counted before services hear of the restore. It lets a module that keeps a
 * record of the past tell a rollback from another story altogether. */
KEEL_API uint64_t keel_game_load_count(const keel_game *game);

#endif
