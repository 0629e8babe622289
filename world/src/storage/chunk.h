/* The memory behind a table's rows. */
#ifndef KW_CHUNK_H
#define KW_CHUNK_H

#include "world.h"

/* Gives back the room that a table with rows does not need. */
void kw_table_fit(keel_world *world, table *table);

/* Drops the vacant ids at the end of the world's list of chunks, and links up the others. */
void kw_chunk_ids_rebuild(keel_world *world);

#endif
