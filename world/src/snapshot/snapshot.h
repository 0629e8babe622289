/* A snapshot is a world of its own, an archive of sections, and a note of the live world that it last met. */
#ifndef KW_SNAPSHOT_H
#define KW_SNAPSHOT_H

#include "snapshot/section.h"
#include "world.h"

struct keel_snapshot {
    keel_world *world; /* NULL until the first capture */
    archive archives[2];
    archive *sections;
    archive *spare; /* the sections of a capture until it is sure to succeed, or a restore's way back */

    /* The world keeps a list of such snapshots, so that its address is forgotten before it can be reused. */
    keel_world *met;
    uint64_t met_version;
    keel_snapshot *next_met;
    keel_snapshot **link_met;

    keel_allocator counted; /* `allocator`, keeping `size` */
    keel_allocator allocator;
    size_t size;
    keel_error_handler on_error;
};

/* Forgets the world that it last met, so that the next capture or restore copies everything. */
void kw_snapshot_part(keel_snapshot *snapshot);

/* For a world that is being destroyed. */
void kw_snapshots_forget(keel_world *world);

#endif
