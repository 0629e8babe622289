/* Inside the asset module.
 *
 * The only state is each entry's `simulation` count and `pins`. All else depends on the view, on loaders and
 * on when frames end, so nothing that the simulation is told may follow from it, nor from whether an entry
 * exists.
 *
 * An ordinary system or a restore only changes counts and queues the entry as `unsettled`. Settling, on the
 * game's thread, runs the loaders and brings `reach` up to date. Entries are freed only at a frame's end. */
#ifndef KEEL_ASSET_ASSET_H
#define KEEL_ASSET_ASSET_H

#include "support/array.h"

#include <keel/modules/asset.h>

enum {
    MESSAGE_CAPACITY = 768
};

/* Prints as Texture "ship". */
#define ENTRY_FORMAT "%s \"%s\""
#define ENTRY_PARTS(entry) (entry)->type_name, (entry)->key

typedef struct keel_asset_loader {
    const keel_type *type;
    keel_loader_desc desc;
} keel_asset_loader;
KEEL_OPAQUE(keel_asset_loader);

/* An entry has a link for each, so joining one cannot fail. */
typedef enum queue_name {
    UNSETTLED,
    RELEASED, /* it may have no holder by the frame's end */
    VISITING, /* during a walk over requirements, which runs no callback */
    QUEUE_COUNT,
} queue_name;

typedef struct asset_entry asset_entry;
struct asset_entry {
    keel_asset handle;
    const keel_asset_loader *loader; /* NULL if its type has none */
    void *data;
    uint64_t version;
    keel_asset_status state;
    bool requested; /* its loader has been called */
    bool in_loader;

    uint64_t simulation; /* one of these is the pins', if there are any */
    uint32_t pins;
    uint64_t view;
    size_t owners;
    ARRAY(asset_entry *) requirements;

    bool admitted; /* the simulation held it when it was last settled */
    size_t reach;  /* `admitted`, plus its owners that have reach. With any, the simulation may read it */

    uint64_t last_walk;
    asset_entry *next[QUEUE_COUNT];
    bool queued[QUEUE_COUNT];

    const char *type_name; /* after the key */
    char key[];
};

typedef struct entry_queue {
    asset_entry *first;
    asset_entry *last;
} entry_queue;

typedef struct asset_slot {
    keel_asset handle;
    asset_entry *entry;
} asset_slot;

typedef struct replaced_data {
    asset_entry *entry;
    void *data;
} replaced_data;

/* A key from a section has no terminator. */
typedef struct asset_name {
    const char *type;
    const char *key;
    size_t key_length;
} asset_name;

typedef enum asset_phase {
    ASSETS_WAITING, /* for the services to start */
    ASSETS_OPEN,
    ASSETS_CLOSED,
} asset_phase;

struct keel_assets {
    struct keel_asset_table *table;
    keel_call *call; /* NULL for the host's and the loaders' */
    bool view;
};

typedef struct keel_asset_table {
    keel_game *game;
    const keel_allocator *allocator;
    const keel_asset_loader *loaders;
    size_t loader_count;
    keel_assets simulation;
    keel_assets view;

    ARRAY(asset_slot) slots; /* by rising handle */
    ARRAY(replaced_data) replaced;
    entry_queue queues[QUEUE_COUNT];
    uint64_t versions;
    uint64_t walks;

    asset_phase phase;
    uint32_t frame_ticks;
    uint32_t depth; /* of loaders' callbacks */
    bool unloading;
    bool starved;   /* a load has lacked memory since the latest restore */
    bool shut_down; /* SHUTDOWN has run, so what is still held has leaked */
} keel_asset_table;
KEEL_SERVICE(keel_asset_table);

static inline bool is_held(const asset_entry *entry)
{
    return entry->simulation || entry->view || entry->owners;
}

/* ---- table.c ---- */

keel_asset kg_asset_handle(asset_name name);
asset_entry *kg_asset_find(const keel_asset_table *table, keel_asset handle);
bool kg_asset_is_named(const asset_entry *entry, asset_name name);
const keel_asset_loader *kg_asset_loader(const keel_asset_table *table, const char *type_name);
/* Its handle must be free. NULL, with no report, for lack of memory. */
asset_entry *kg_asset_create(keel_asset_table *table, asset_name name);
void kg_asset_destroy(keel_asset_table *table, asset_entry *entry);

/* Does nothing to one that is there already. */
void kg_asset_enqueue(keel_asset_table *table, queue_name name, asset_entry *entry);
asset_entry *kg_asset_dequeue(keel_asset_table *table, queue_name name);

/* ---- require.c ---- */

void kg_asset_change_reach(keel_asset_table *table, asset_entry *entry, bool rises);
void kg_asset_drop_requirements(keel_asset_table *table, asset_entry *owner);

/* ---- load.c ---- */

/* Calls its loader, unless that has been done or must wait. */
void kg_asset_load(keel_asset_table *table, asset_entry *entry);
void kg_assets_settle(keel_asset_table *table);
void kg_assets_end_frame(keel_asset_table *table);
/* Unloads everything. Entries that are held stay, to be released or reported. */
void kg_assets_close(keel_asset_table *table);

/* ---- check.c: each reports why it refuses ---- */

bool kg_assets_fail(const keel_assets *assets, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));
bool kg_assets_may_read(const keel_assets *assets, const char *doing);
bool kg_assets_is_view(const keel_assets *assets, const char *doing);
bool kg_assets_may_change(const keel_assets *assets, const char *doing);
/* For a change that could bring an asset or data in. */
bool kg_assets_may_add(const keel_assets *assets, const char *doing);
bool kg_asset_has_type(const keel_assets *assets, const asset_entry *entry, const keel_type *type,
                       const char *doing);

/* ---- reference.c ---- */

/* Finds or makes the entry, without holding it. NULL, with a report, on failure. */
asset_entry *kg_asset_obtain(const keel_assets *assets, const keel_type *type, const char *key);

#endif
