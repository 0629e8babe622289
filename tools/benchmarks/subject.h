/* What a subject, which is a library or a baseline, gives the benchmark: an entry for each job that it can do
 * on a scene. Other workloads have rigs instead: see rig.hpp. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum bench_job {
    JOB_NONE,             /* ends a list of entries */
    JOB_MOVE,             /* move_one on all */
    JOB_FRAME,            /* gravity, move, bounce, age, hurt, revive, glyph */
    JOB_SPAWN,            /* despawn all in shuffled order; then, timed, spawn them one by one */
    JOB_DESPAWN,          /* the same two steps, with the other one timed */
    JOB_SPAWN_BATCH,      /* despawn all in bulk; then, timed, spawn them in bulk */
    JOB_DESPAWN_BATCH,    /* the same two steps, with the other one timed */
    JOB_GET,              /* read each Pos by handle, in shuffled order, into `fetched` */
    JOB_GET_ARRAY,        /* the same, in one call if there is one */
    JOB_ADD_REMOVE,       /* set full_health on each in shuffled order, then remove it from each */
    JOB_ADD_REMOVE_QUERY, /* the same, in bulk */
    JOB_ADD_REMOVE_CMD,   /* the same one by one, through commands, with a flush after each half */
    JOB_SAVE,             /* disturb_one on all; then, timed, capture into a used snapshot */
    JOB_RESTORE,          /* disturb_one on all; then, timed, restore */
    JOB_SAVE_DELTA,       /* as JOB_SAVE, but only the entities with the first tag are disturbed */
    JOB_HASH,             /* disturb_one on all; then, timed, hash the world */
    JOB_ROLLBACK,         /* in flying-sword: restore, and play the last eight ticks again */
    JOB_ROLLBACK_COPIES,  /* play those ticks; then, timed, capture their end and restore their start */
} bench_job;

/* One subject's copy of a scene. Each C file completes this struct in its own way. */
typedef struct bench_trial bench_trial;

typedef void bench_step(bench_trial *trial);

/* Only `job`, `create` and `run` are required. The subjects must agree after every step. */
typedef struct bench_entry {
    bench_job job;
    const char *form; /* tells apart a subject's entries for one job, of which the fastest counts */
    bench_trial *(*create)(const bench_scene *scene);
    bench_step *prepare; /* before each sample */
    bench_step *run;     /* timed */
    bench_step *undo;    /* timed with `run`, but checked apart, as doing neither would look right */
    bench_step *reveal;  /* at the very end, to bring a result that `read` cannot see into view */
    bench_step *verify;  /* for a job that no other subject has: checks `run` itself, after each sample */
} bench_entry;

/* Subjects with the same name share a column of the report, so one library can span several files. */
typedef struct bench_subject {
    const char *name;
    const char *(*version)(void); /* optional */
    const bench_entry *entries;
    /* These two are not needed if every entry has `verify`. */
    size_t (*count)(bench_trial *trial); /* living entities */
    /* Fills in what the scene's entity `index` has now. `entity` starts as zero. */
    void (*read)(bench_trial *trial, size_t index, bench_entity *entity);
    bench_step *destroy;
    size_t most_entities; /* it sits out larger scenes. 0: no limit */
} bench_subject;

extern const bench_subject subject_keel_world;
extern const bench_subject subject_keel_game;
extern const bench_subject subject_keel_rollback;
extern const bench_subject subject_flat_structs;
extern const bench_subject subject_flat_columns;
extern const bench_subject subject_entt;
extern const bench_subject subject_flecs;

/* Prints the message and ends the program. */
__attribute__((noreturn)) void bench_fail(const char *message);

/* Zeroed, and never NULL. Blocks start on a page, as memcpy is slow between those that almost line up. */
void *bench_allocate(size_t count, size_t size);
void bench_release(void *block);

#ifdef __cplusplus
}
#endif

#endif
