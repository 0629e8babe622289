/* How a component, state or event holds a Lua value, as far as Keel sees it.
 *
 * Keel calls a type's hooks on any thread, and for as long as a snapshot lasts, so they never touch the
 * interpreter. Plain data is kept as its bytes (plain.h), which never change and so are shared. An object
 * stays in a table of the realm's. Either way the copies of one value share a `life`, and when the last goes
 * that life waits with its keeper until Lua can run the destructor. */
#ifndef KL_CELL_H
#define KL_CELL_H

#include <keel/world.h>

typedef struct blob {
    size_t references;
    size_t size;
    char bytes[];
} blob;

typedef struct life {
    size_t references;
    struct keeper *keeper;
    struct life *next; /* these two once it is over */
    blob *last;
    bool owed; /* a destructor: it was constructed or stored */
} life;

/* One for each such type of a realm. */
typedef struct keeper {
    size_t references; /* the realm's, and one for each life that is not over */
    keel_allocator allocator;
    life *ended; /* the latest first */

    const struct realm *realm; /* the rest is the interpreter's */
    struct keeper *next;
    life *due; /* the earliest first */
    bool holds_objects;
    char name[];
} keeper;

/* Zero is an empty table, or no object. */
typedef struct cell {
    life *life;
    blob *blob;
} cell;

/* Those that make something return NULL if memory runs out. */
keeper *kl_keeper_create(const keel_allocator *allocator, const char *name, bool holds_objects);
void kl_keeper_release(keeper *keeper);
keel_hooks kl_keeper_hooks(keeper *keeper);
/* NULL if the type holds no Lua value. */
keeper *kl_keeper_of(const keel_type *type);
/* Takes the earliest life that is over, for the caller to free; or NULL. */
life *kl_keeper_take_ended(keeper *keeper);

life *kl_life_create(keeper *keeper);
void kl_life_free(life *life);

/* Gives the cell these bytes, and a life if it has none. False, with no change, if memory runs out. */
bool kl_cell_store(cell *cell, keeper *keeper, const void *bytes, size_t size);
void kl_cell_release(cell *cell);
/* Takes NULL too. */
const char *kl_blob_bytes(const blob *blob, size_t *size);

#endif
