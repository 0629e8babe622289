/* Making one world the same as another, which is all that capturing and restoring are: a snapshot keeps a
 * world of its own.
 *
 * One of the two is the live world. Whatever it has not stamped since `since`, the last time that the two
 * were made the same, is skipped. Chunks take their ids from the source too, so index pages are copied as
 * they are. */
#ifndef KW_MIRROR_H
#define KW_MIRROR_H

#include "storage/name.h"

typedef struct mirror {
    keel_world *to;
    const keel_world *from;
    const keel_world *live;
    uint64_t since; /* 0: copy everything */

    name *names;   /* made for `to`, and not yet attached */
    size_t staged; /* bytes of values made by copy hooks */
} mirror;

/* Does all that can fail, and changes nothing that `to`'s users can see. Reports to `to`'s handler. */
bool kw_mirror_prepare(mirror *mirror);

/* One of these must follow, with no other change to either world in between. */
void kw_mirror_commit(mirror *mirror);
void kw_mirror_cancel(mirror *mirror);

#endif
