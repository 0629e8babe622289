/* What the files of the transform module share.
 *
 * Updating a pose that is up to date changes nothing, so the module may follow `changed` terms, and nothing
 * that it keeps is state. A pose that it writes is such a change too, which brings it back once more, to let
 * `previous` catch up. */
#ifndef KG_TRANSFORM_H
#define KG_TRANSFORM_H

#include "support/array.h"

#include <keel/game.h>
#include <keel/modules/transform.h>

/* A batch of the queries below, in 2D or 3D. */
typedef struct pose_columns {
    void *current;
    void *previous;
    bool *placed;
} pose_columns;

typedef struct read_batch {
    keel_batch head;
    const void *position;
    const void *rotation;
    const void *scale;
    pose_columns pose;
    const keel_entity *parents;
} read_batch;

typedef struct write_batch {
    keel_batch head;
    pose_columns pose;
} write_batch;

typedef struct view {
    read_batch rows;
    pose_columns out; /* taken only once a pose changes, since taking it counts as a write */
    uint32_t first;   /* the number of its first row, among the family's */
    bool touched;
} view;

typedef struct spot {
    uint32_t view;
    uint32_t row;
} spot;

#define NO_VIEW UINT32_MAX

typedef struct step {
    spot self;
    spot parent;
} step;

/* The entities with one sort of transform that are in a hierarchy, or those that are not. The three queries
 * match the same batches. */
typedef struct family {
    keel_query *touched;
    keel_query *reading;
    keel_batch_list *reads;
    keel_batch_list *writes;
    ARRAY(view) views;
} family;

typedef struct space {
    bool deep; /* 3D */
    const keel_type *pose;
    keel_query *unposed;
    keel_query *abandoned; /* poses whose transform has gone */
    family loners;
    family linked;

    /* The linked ones, parents first and otherwise as they lie in memory. */
    ARRAY(step) plan;
    /* Chunks in which a parent or children have changed, or rows have come or gone. */
    keel_query *relinked[2];
    bool planned;
} space;

typedef struct keel_pose_keeper {
    const keel_allocator *allocator;
    space spaces[2];
    ARRAY(uint8_t) marks; /* by row number */
    ARRAY(spot) spots;    /* by entity index, while planning */
} keel_pose_keeper;
KEEL_SERVICE(keel_pose_keeper);

/* These fail only for lack of memory, and do not report. The first needs the views filled. */
bool kg_poses_plan(keel_pose_keeper *keeper, space *space, size_t row_count);
bool kg_poses_update(keel_pose_keeper *keeper, space *space);

KEEL_COMMAND(reparent_command, named("keel.reparent_in_place"), (keel_entity, child), (keel_entity, parent));
void kg_reparent_apply(keel_game *game, const void *payload);

#endif
