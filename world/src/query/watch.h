/* What a watch remembers: for each slot of the entity index, which entity had the component at the last look,
 * and the hash of its value. It is paged and stamped like the index, so that snapshots can skip most of
 * it. */
#ifndef KW_WATCH_H
#define KW_WATCH_H

#include "world.h"

typedef struct shadow_page {
    uint64_t version;
    uint32_t generations[PAGE_SLOTS]; /* 0 where the slot did not have the component */
    uint64_t digests[PAGE_SLOTS];     /* 0 there too */
} shadow_page;

struct keel_watch {
    keel_world *world;
    const char *name; /* NULL if it is no part of the state */
    ARRAY(shadow_page *) pages;
    size_t count; /* of slots that have the component */

    /* With no query, nobody has created it here: a restore brought it, and it waits to be claimed by name. */
    keel_query *query;
    const char *owner;
    uint64_t key;
    uint64_t seen;
    ARRAY(keel_entity) lost;
    ARRAY(keel_entity) gained;
    ARRAY(keel_entity) changed;
};

keel_watch *kw_watch_find(const keel_world *world, const char *name);

/* Finds or makes the named watch, unclaimed if new, with at least this many pages. Reports failure. */
keel_watch *kw_watch_require(keel_world *world, const char *name, size_t page_count);

/* For rows that change table without their records being written. */
void kw_watches_follow_move(keel_world *world, const table *from, const table *to);

uint64_t kw_watch_hash(const keel_watch *watch);
/* Of all the named watches, in no order. One that remembers nothing counts as absent. */
uint64_t kw_watches_hash(const keel_world *world);

void kw_watches_release(keel_world *world);

#endif
