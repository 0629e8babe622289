/* For a layer above that runs a world on behalf of its users, as libgame does. Programs seldom need these. */
#ifndef KEEL_WORLD_LAYER_H
#define KEEL_WORLD_LAYER_H

#include <keel/world/edit.h>
#include <keel/world/query.h>
#include <keel/world/watch.h>

/* The allocator and the error handler that the world was made with. The pointer lasts as long as it does. */
KEEL_API const keel_heap *keel_world_heap(const keel_world *world);
/* Its allocator. */
KEEL_API const keel_allocator *keel_world_allocator(const keel_world *world);
/* Its error handler. */
KEEL_API const keel_error_handler *keel_world_error_handler(const keel_world *world);

/* For what a layer lends to its users: until `owner` is NULL again, destroying it is refused with a message
 * that names the owner. The text is borrowed. */
KEEL_API void keel_world_set_owner(keel_world *world, const char *owner);
/* The same for a query. */
KEEL_API void keel_query_set_owner(keel_query *query, const char *owner);
/* The same for a watch. */
KEEL_API void keel_watch_set_owner(keel_watch *watch, const char *owner);

/* Sends the errors of this query's loops and reads to `on_error` instead of the world's handler. */
KEEL_API void keel_query_set_error_handler(keel_query *query, keel_error_handler on_error);

/* For while the world is shared among systems. Until the matching unlock, entities change only through write
 * terms and keel_entity_write. Locks nest. Call both from the thread that shares it out. */
KEEL_API void keel_world_lock(keel_world *world);
/* Undoes one lock. With none to undo, it reports an error. */
KEEL_API void keel_world_unlock(keel_world *world);
/* Whether a lock, a loop or a callback forbids structural changes now. */
KEEL_API bool keel_world_locked(const keel_world *world);

/* Marks the start and end of a tick. The layer's own state is unsettled then, so snapshots are refused. */
KEEL_API void keel_world_set_ticking(keel_world *world, bool ticking);

/* For a change in several steps. `added` and `set` notices wait, in order, until the matching release, or
 * until some other notice would overtake them. Snapshots are refused meanwhile. */
KEEL_API void keel_world_hold_notices(keel_world *world);
/* Undoes one hold, and gives the waiting notices if it was the last. */
KEEL_API void keel_world_release_notices(keel_world *world);

/* keel_entity_apply for the module that keeps a `managed` component, which no other call may set, add, remove
 * or write. It may be called from a `mend` callback. Overwriting alone is not structural. */
KEEL_API bool keel_entity_manage(keel_world *world, keel_entity entity, const keel_edit *edits, size_t count);

/* A hint, for a loop that changes scattered entities: starts to fetch the row of one that is a few turns
 * ahead, and the whereabouts of one that is twice as far. Either may be dead. */
KEEL_API void keel_world_prefetch(const keel_world *world, keel_entity soon, keel_entity later);

#endif
