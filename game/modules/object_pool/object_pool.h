/* Inside the object pool module.
 *
 * Objects carry no header. Those that are out are known by address, in a hash table, so a wrong pointer is
 * found out without being followed. No callback runs, and nothing is reported, under a shelf's lock. */
#ifndef KEEL_OBJECT_POOL_OBJECT_POOL_H
#define KEEL_OBJECT_POOL_OBJECT_POOL_H

#include "support/array.h"

#include <keel/modules/object_pool.h>

typedef struct loan {
    void *object;      /* NULL in an empty slot */
    const char *taker; /* NULL for the host */
    uint64_t order;
} loan;

/* One user's way to a shelf. */
struct keel_object_pool {
    struct shelf *shelf;
    keel_call *call; /* NULL for the host's */
};

/* The objects of one type. */
typedef struct shelf {
    _Alignas(CACHE_LINE) keel_game *game;
    const keel_type *type;
    keel_object_pool_desc desc;
    keel_object_pool host;

    bool lock;
    ARRAY(void *) kept; /* with room for all that may come back */
    loan *loans;        /* linear probing, at most half full */
    size_t loan_capacity;
    size_t loan_count;
    uint64_t loans_made;
} shelf;

/* Reports the objects that are out, and destroys all. */
void kg_shelf_release(shelf *shelf);

#endif
