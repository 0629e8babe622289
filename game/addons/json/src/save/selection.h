/* What a scene that is being saved will hold, in the order of the text. That order follows from the contents
 * and from the indices of the top entities, which a load hands out in the same order; so a scene that is
 * loaded into a new game is saved as the same text. */
#ifndef KJ_SELECTION_H
#define KJ_SELECTION_H

#include "roster.h"
#include "write/output.h"

#include <keel/modules/prefab.h>

typedef struct member {
    keel_entity entity;
    keel_entity prefab_root; /* the root of the prefab that it is in, or null */
    const char *prefab;      /* the name, if it is such a root */
    bool is_root;
    bool has_unique_name;
    uint32_t id; /* 0: nothing refers to it by one */
} member;

typedef struct selection {
    const keel_game *game; /* NULL for a bare world */
    const keel_world *world;
    const keel_links *hierarchy;
    output *out;

    ARRAY(member) members; /* prefabs first, and each followed by its descendants */
    roster by_handle;
    roster states; /* of values, numbered by their place in the game */
} selection;

bool kj_select(selection *chosen, const keel_json_save_desc *desc);
void kj_selection_release(selection *chosen);

#endif
