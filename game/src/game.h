/* The game's own struct. A builder is a game that is not finished yet.
 * Symbols that the library's files share are prefixed kg_. */
#ifndef KG_GAME_H
#define KG_GAME_H

#include "errors.h"

#include "support/module.h"

#include <keel/game.h>

typedef enum phase {
    PHASE_BUILDING,
    PHASE_BUILT,
    PHASE_RUNNING,
    PHASE_STOPPED,
} phase;

/* When a stage runs. */
typedef enum cadence {
    CADENCE_STARTUP,
    CADENCE_TICK,
    CADENCE_RENDER,
    CADENCE_SHUTDOWN,
    CADENCE_ON_DEMAND,
} cadence;

typedef struct stage {
    const char *name;
    cadence cadence;
    const char *follows; /* the stage that it was placed after, if any */
    keel_stage id;
    size_t system_count;
} stage;

/* A set that has a condition. */
typedef struct gated_set {
    const char *name;
    const keel_function *when;
    void *context;
} gated_set;

typedef struct datum {
    keel_data_role role;
    const keel_type *type;
    void *value;
    void *pending; /* an input's next value */
    const keel_heap *heap;
    bool borrowed;
} datum;

typedef struct declarations {
    const keel_type *type;
    buffer values;
    size_t count;
} declarations;

typedef struct block {
    void *memory;
    size_t size;
    size_t alignment;
} block;

/* The points in a tick or a frame at which services are called. */
typedef enum occasion {
    OCCASION_BEFORE_TICK,
    OCCASION_BEGIN_TICK,
    OCCASION_AFTER_TICK,
    OCCASION_AT_REST,
    OCCASION_COUNT,
} occasion;

/* One service's callback. Each occasion lists its own, so a service costs nothing where it has none. */
typedef struct callback {
    void (*run)(void *instance);
    void *instance;
    const struct callback *next;
} callback;

struct keel_game {
    keel_world *world;
    keel_scheduler *scheduler;
    keel_executor *executor;
    bool owns_executor;
    bool threaded;

    phase phase;
    keel_turn turn;
    uint32_t depth; /* lifecycle calls in progress; more than one only under an after_tick */
    uint64_t tick;
    uint64_t frontier; /* the latest tick that has run, which a restore leaves alone */
    bool resimulating;
    keel_tracer tracer;
    bool fusing;      /* in this tick or frame */
    bool may_capture; /* though it is not the host's turn: a tracer or a `restored` callback is running */
    bool failed;      /* building */
    bool broken;      /* until a restore; atomic */

    ARRAY(keel_module) modules;
    ARRAY(stage) stages;
    keel_stage first_tick_stage; /* those of one cadence are neighbours */
    keel_stage last_tick_stage;
    ARRAY(gated_set) gated_sets;
    ARRAY(datum) data;
    ARRAY(declarations) declarations;
    ARRAY(const keel_parameter_kind *) kinds;
    ARRAY(struct service *) services;
    ARRAY(struct service *) created;           /* in dependency order */
    ARRAY(struct system *) systems;            /* in serial order, once finished */
    const callback *callbacks[OCCASION_COUNT]; /* in the order of `created` */
    ARRAY(keel_section_desc) sections;
    keel_snapshot *initial; /* the sections as they were built, for a save that lacks some */
    uint64_t load_count;
    ARRAY(block) blocks;
    ARRAY(keel_type *) types;
    bool types_lock;

    keel_call *current; /* the call that is known to be the only one running */
    bool deferring;     /* errors wait in logs for the end of the stage */
    bool logged;        /* some log has one; atomic */
    error_log strays;   /* errors that no call can claim */
    keel_error_handler on_error;
    union {
        keel_heap heap;
        struct {
            keel_allocator allocator;
            keel_error_handler router;
        };
    };
};

struct keel_builder {
    keel_game game;
};

/* Of the world, and of the queries and watches that are parameters. */
#define OWNER "the game"

#define FAIL GAME_FAIL

/* Makes room for one more item, or reports. */
#define RESERVE(game, array) (array_reserve(&(game)->allocator, array, 1) || (kg_out_of_memory(game), false))

bool kg_out_of_memory(keel_game *game);

/* These last as long as the game, and report failure. Memory is zeroed. */
void *kg_allocate(keel_game *game, size_t size, size_t alignment);
char *kg_text(keel_game *game, const char *format, ...) __attribute__((format(KEEL_M_PRINTF, 2, 3), nonnull));
/* Replaces `*text` with such a copy, unless it is NULL. */
bool kg_keep_text(keel_game *game, const char **text);
/* Takes over `value`, or makes the default. The caller must see that it is destroyed. */
void *kg_keep_value(keel_game *game, const keel_type *type, const void *value);

/* The game behind a builder that is still open, or NULL with a report. */
keel_game *kg_building(keel_builder *builder, const char *doing);

/* The next name of a list such as "a, b", whose length it gives. NULL at the end. */
const char *kg_list_next(const char *rest, size_t *length);

/* Frees a game in any phase but running. */
void kg_game_release(keel_game *game);

/* advice.c. What to do about a kind of parameter or a stage that the game lacks. */
const char *kg_advice_for_kind(const char *kind);
const char *kg_advice_for_stage(const char *name);
/* NULL, unless these sets were meant to make a system run in some modes only, and would not. */
const char *kg_advice_for_sets(const keel_game *game, const char *sets);

/* data.c */
const datum *kg_datum_find(const keel_game *game, const keel_type *type);
const char *kg_datum_role_name(keel_data_role role);
void kg_inputs_latch(keel_game *game);
void kg_data_release(keel_game *game);

/* run.c. Each reports "cannot <doing>" unless it is the host's turn, and for the second, the game is
 * running. */
bool kg_check_host(const keel_game *game, const char *doing);
bool kg_check_running(const keel_game *game, const char *doing);

/* stage.c */
bool kg_stages_create(keel_game *game);
stage *kg_stage_find(const keel_game *game, const char *name);
void kg_stages_run(keel_game *game, cadence cadence);

/* sections.c */
void kg_sections_create(keel_game *game);

/* snapshot.c. The two halves of a restore, for the host's turn. */
bool kg_restore_state(keel_game *game, keel_snapshot *snapshot);
bool kg_restore_announce(keel_game *game);

/* save.c */
void kg_initial_state_capture(keel_game *game);

/* module.c */
void kg_modules_check(keel_game *game);

/* types.c */
void kg_types_release(keel_game *game);

/* keep.c */
void kg_kept_release(keel_game *game);

#endif
