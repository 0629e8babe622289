/* What the files of the relation module share.
 *
 * A target's sources are a doubly linked list that runs through a third component, which each source has
 * beside its link. So all of a relation is in the world's tables, every change takes constant time, and a
 * sibling's coming and going leaves the link itself untouched for observers and watches. */
#ifndef KG_RELATION_H
#define KG_RELATION_H

#include "support/array.h"

#include <keel/game.h>
#include <keel/modules/hierarchy.h>

/* The shape of that component, which each relation has under a name of its own. */
KEEL_COMPONENT(siblings, (keel_entity, next, hidden), (keel_entity, previous, hidden), managed);

typedef struct declared_link_rule {
    const keel_type *relation;
    keel_link_rule *ask;
    void *context;
} declared_link_rule;

struct keel_links {
    keel_game *game;
    keel_world *world;
    const keel_type *link;
    const keel_type *sources;
    const keel_type *order;
    keel_relation_desc desc;
    uint64_t id;                     /* the hash of the link's name, which is how commands know it */
    const declared_link_rule *rules; /* of every relation */
    size_t rule_count;
};

/* Makes a link that has no obstacle; `before` is null or a source of the target. Reports failure. */
bool kg_link(const keel_links *links, keel_entity source, keel_entity target, keel_entity before);

/* Has the world tell the relation of despawns. Reports failure. */
bool kg_links_listen(keel_links *links);

/* Whether the relation's components in `world`, which may have come from a file, agree with each other.
 * Reports the first that does not. */
bool kg_links_admit(const keel_world *world, void *links);

#endif
