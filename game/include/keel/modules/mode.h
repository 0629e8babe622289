/* Modes, such as title, playing and paused: systems that run on entering one, on leaving it or only in it,
 * and entities that end with it.
 *
 *   KEEL_MODE(Screen, TITLE, PLAYING, DEFEAT);
 *
 *   keel_add_mode(builder, Screen, TITLE);
 *   keel_add_system(builder, KEEL_ON_ENTER(Screen, PLAYING), start_run);
 *   keel_add_system(builder, KEEL_UPDATE, move, .sets = KEEL_IN_MODE(Screen, PLAYING));
 *
 * Modes change only at the start of a tick, before timers fire. A change flushes commands, runs the exit
 * systems, despawns the mode's entities and runs the enter systems, with a flush after each step. The first
 * tick enters the first modes. Modes and requests are in snapshots, hashes and saves. Restoring, loading and
 * stopping the game run no enter or exit system. */
#ifndef KEEL_MODULES_MODE_H
#define KEEL_MODULES_MODE_H

#include <keel/game.h>
#include <keel/modules/private/mode_macros.h>

/* "keel.mode"; it adds the timer module. keel_add_mode adds it. */
KEEL_API const keel_module keel_mode_module;

/* The stage before KEEL_TIMERS in which modes change, and the name of the system that changes them. */
#define KEEL_MODE_CHANGES "keel.mode_changes"

/* In one enum. */
#define KEEL_MAX_MODES 63
/* A request from an enter or exit system is followed in the same tick, for this many rounds of changes. Past
 * that it is reported, and waits for the next tick. */
#define KEEL_MAX_MODE_ROUNDS 16

/* KEEL_ENUM, and the component that KEEL_ENDS_WITH gives. */
#define KEEL_MODE(T, ...)                               \
    KEEL_ENUM(T, __VA_ARGS__);                          \
    typedef struct {                                    \
        KEEL_M_EACH(KEEL_M_MODE_MEMBER, ~, __VA_ARGS__) \
    } keel_modes_of_##T;                                \
    KEEL_COMPONENT(keel_ends_with_##T, (T, mode), named("EndsWith." #T))

typedef struct keel_mode_desc {
    /* KEEL_IN_MODE or KEEL_NOT_IN_MODE, of an enum that was added earlier. This one then has a mode only
     * while that holds. It leaves its mode whenever the outer enum leaves one, and starts again from its
     * first. */
    const char *within;
} keel_mode_desc;

/* keel_add_mode(builder, Play, RUNNING, .within = KEEL_IN_MODE(Screen, PLAYING)) takes the enum, its first
 * mode, and options. `type` may be any enum whose values differ. */
#define keel_add_mode(builder, T, ...)                                                     \
    KEEL_M_QUIET(keel_builder_add_mode(KEEL_M_HANDLE(keel_builder, builder), KEEL_TYPE(T), \
                                       KEEL_M_MODE(T, KEEL_M_FIRST(__VA_ARGS__)),          \
                                       KEEL_M_OPTIONS(keel_mode_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_mode(keel_builder *builder, const keel_type *type, int32_t first,
                                    const keel_mode_desc *desc);

/* On-demand stages, named "enter Screen.TITLE" and "exit Screen.TITLE". */
#define KEEL_ON_ENTER(T, mode) (&"enter " #T "." KEEL_M_TEXT(mode)[KEEL_M_MODE_CHECK(T, mode)])
#define KEEL_ON_EXIT(T, mode) (&"exit " #T "." KEEL_M_TEXT(mode)[KEEL_M_MODE_CHECK(T, mode)])

/* For a system's `sets`: it runs only in one of the modes listed, or in none of them. These are string
 * literals, so they join others, and all must hold: "physics, " KEEL_IN_MODE(Screen, PLAYING, DEFEAT).
 * `finish` refuses an unknown name, and a system that could never run. The text is "keel.mode, Screen is
 * PLAYING or DEFEAT, keel.mode", or has "is not". */
#define KEEL_IN_MODE(T, ...) KEEL_M_MODE_CLAUSE(#T " is ", __VA_ARGS__)
#define KEEL_NOT_IN_MODE(T, ...) KEEL_M_MODE_CLAUSE(#T " is not ", __VA_ARGS__)

/* A component's value, for a spawn, a command or a prefab: the entity despawns when the game next leaves that
 * mode, unless it is hidden or the enum was never added. The component is named "EndsWith.Screen", and has
 * one field, `mode`. */
#define KEEL_ENDS_WITH(T, mode) KEEL_VALUE(keel_ends_with_##T, KEEL_M_MODE(T, mode))
/* Its type, as in keel_remove(world, entity, KEEL_ENDS_WITH_TYPE(Screen)). */
#define KEEL_ENDS_WITH_TYPE(T) keel_ends_with_##T

/* Before the first tick, and for an inner enum outside its outer modes. */
#define KEEL_NO_MODE INT32_MIN

/* Each is a value of the enum, or KEEL_NO_MODE. */
typedef struct keel_mode {
    int32_t current;
    int32_t previous; /* what `current` was before the latest change */
    int32_t next;     /* while a mode is being left, what follows it */
} keel_mode;

/* (mode, T, name), for systems, conditions, RENDER and services. It conflicts with nothing. */
#define KEEL_PARAMETER_mode(T, name) KEEL_PARAMETER(const keel_mode *, name, "mode", KEEL_TYPE(T), NULL, NULL)

/* The same pointer, which lasts as long as the game. NULL, with a report, if the enum was not added. */
#define keel_mode_of(game, T) keel_game_mode(KEEL_M_CONST_HANDLE(keel_game, game), KEEL_TYPE(T))
KEEL_API const keel_mode *keel_game_mode(const keel_game *game, const keel_type *type);

/* For tools: the enums in the order added. NULL past the last. */
KEEL_API const keel_type *keel_game_mode_type_at(const keel_game *game, size_t index);

/* Where modes are requested. */
typedef struct keel_modes keel_modes;

/* (modes, name), for systems and services that make requests. */
#define KEEL_PARAMETER_modes(name) KEEL_PARAMETER(keel_modes *, name, "modes", NULL, NULL, NULL)

/* For the host between ticks, and for code that has the game to itself. NULL, with a report, anywhere else.
 * It lasts as long as the game. */
KEEL_API keel_modes *keel_game_modes(keel_game *game);

/* Asks for a mode, from the start of the next tick. Of several requests for one enum, the last in serial
 * order wins. If the game is in that mode by then, nothing runs, unless it is a restart: that leaves the mode
 * and enters it again. A request for an inner enum is dropped if the outer one ends it, or does not start it.
 *
 * The macros take a mode's name, and the function its value; one that the enum lacks is refused. A host's
 * request is noted in a replay that is being recorded, at the cost of a keyframe. */
#define keel_request_mode(modes, T, mode) \
    keel_modes_request(KEEL_M_HANDLE(keel_modes, modes), KEEL_TYPE(T), KEEL_M_MODE(T, mode), false)
#define keel_restart_mode(modes, T, mode) \
    keel_modes_request(KEEL_M_HANDLE(keel_modes, modes), KEEL_TYPE(T), KEEL_M_MODE(T, mode), true)
KEEL_API bool keel_modes_request(keel_modes *modes, const keel_type *type, int32_t mode, bool restart);

#endif
