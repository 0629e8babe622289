/* Writing many rows at once, for the calls by array and by query. */
#ifndef KW_ROWS_H
#define KW_ROWS_H

#include "storage/row.h"

/* Writes one component in `count` rows of a chunk, the first of which is the call's entity `first`. */
void kw_rows_fill(place at, size_t count, const part *part, keel_value value, size_t first);

/* Appends `count` rows, which must fit in one chunk, with their toggles on and nothing else written. */
place kw_rows_push(keel_world *world, table *table, size_t count);

/* Moves every row to a table that has room, with the components that both have. */
void kw_rows_move_all(keel_world *world, table *from, table *to);

/* Despawns every row, without telling listeners. */
void kw_rows_despawn_all(keel_world *world, table *table);

#endif
