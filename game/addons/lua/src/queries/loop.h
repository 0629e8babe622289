/* Loops over a query, row by row.
 *
 * An open loop locks its world, so there are four ways for it to close: at its end; as the closing value of
 * its `for`, on a break, return or error; when its system returns; and when it is collected. */
#ifndef KL_LOOP_H
#define KL_LOOP_H

#include "query.h"
#include "values/row.h"

typedef struct view {
    row *row; /* NULL for a tag, or a type that holds a Lua value */
    const keel_type *type;
    void *first; /* in this batch; NULL where an optional term is absent */
    uint32_t column;
    bool writes;
    bool lent;
} view;

typedef struct loop {
    const object_class *class;
    uint32_t next_row;
    uint32_t quick_rows; /* the batch's count if each view has a row, and otherwise 0 */
    uint32_t view_count;
    keel_batch *batch;

    realm *realm;
    struct loop *next;
    struct loop **link; /* NULL once it is closed */
    lua_State *thread;
    uint64_t serial;
    bool finished;
    keel_iterator iterator;
    view views[];
} loop;

/* Pushes an open loop over the query that is the first argument. */
loop *kl_open_loop(lua_State *L);
/* Points its rows at the next batch. At the end it closes the loop, and is false. */
bool kl_next_batch(loop *loop);

#endif
