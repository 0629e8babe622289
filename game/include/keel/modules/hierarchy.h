/* Parents and children: the relation keel_parent, which refuses cycles and despawns children before their
 * parent.
 *
 * In a query, (with, keel_parent) means "has a parent" and (with, keel_children) "has children". All of
 * keel/modules/relation.h applies: KEEL_SOURCES visits children in order, keel_links_walk visits descendants,
 * and keel_game_link can put a child before a sibling. To reparent without moving, see
 * keel/modules/transform.h. */
#ifndef KEEL_MODULES_HIERARCHY_H
#define KEEL_MODULES_HIERARCHY_H

#include <keel/modules/relation.h>

/* "keel.hierarchy" */
KEEL_API const keel_module keel_hierarchy_module;

KEEL_RELATION_NAMED(keel_parent, "keel.parent", keel_children, "keel.children");

/* keel_link and keel_cmd_link for parents. A null parent detaches the child. */
#define keel_set_parent(game, child, parent) keel_link(game, child, keel_parent, parent)
#define keel_cmd_set_parent(commands, child, parent) keel_cmd_link(commands, child, keel_parent, parent)

/* In bytes, of the root that a path begins with. */
#define KEEL_MAX_PATH_NAME 255

/* Follows a path of names such as "turret/barrel" down from `start`; ".." goes up. With a null `start`, the
 * path begins among the visible entities that have no parent. Where a name is repeated, it takes the first
 * child, or the root with the lowest index. The null entity, with no report, if there is no such path. */
KEEL_API keel_entity keel_links_find(const keel_links *hierarchy, keel_entity start, const char *path);

#endif
