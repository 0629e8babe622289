/* Loading a scene. It is first worked out in full, as a plan that touches nothing:
 *
 *   catalogue.c   what each name of a component, relation or state stands for
 *   cast.c        which entities there will be, with instances of prefabs spelled out
 *   parts.c       what each of them has, and the states
 *   links.c       the order of links, and that they make no forbidden cycle
 *
 * and then commit.c carries it out. Until then, an entity field that points into the plan holds a stand-in.
 */
#ifndef KJ_SCENE_H
#define KJ_SCENE_H

#include "read/document.h"

#include <keel/modules/prefab.h>

#define NOBODY UINT32_MAX
#define LAST_IN_ORDER UINT32_MAX

enum {
    /* Of children, and of prefabs made of prefabs. It bounds recursion. */
    MAX_GENERATIONS = KEEL_JSON_MAX_DEPTH / 2
};

typedef struct known {
    const keel_type *type; /* NULL for a relation that the scene declares and the game lacks */
    const void *start;     /* what omitted fields come from. NULL: the type's default */
    bool is_component;
    bool is_state;
    keel_relation_info relation; /* zero unless this is the link of one */
    uint32_t rank;               /* of the relation among the game's */
    const node *declaration;

    /* While an actor's parts are being gathered: 1 + its index if it has this one, and at which place. */
    uint32_t holder;
    uint32_t slot;
    const node *mentioned_in; /* the latest entity to do so */
} known;

/* A component, or a link. */
typedef struct part {
    known *known; /* NULL once it has been taken away */
    void *value;
    bool off;
    keel_entity target;
    uint32_t order; /* among the target's sources */
    const node *source;
} part;

/* The actors that a prefab's template consists of, and which actor copies each in one instance. */
typedef struct instance {
    uint32_t first;
    uint32_t count;
    uint32_t *copies;
} instance;

/* An entity of the plan. Each is followed by its descendants, and templates come before their instances. */
typedef struct actor {
    const node *source; /* what the text says of it, or NULL */
    const node *cause;  /* that, or else the text that brought it about */
    const char *name;
    uint32_t parent;
    uint32_t end; /* past its last descendant */
    uint32_t original;
    const instance *instance; /* in which it copies `original` */
    bool in_template;
    bool borrowed; /* it is part of one of the game's prefabs, and is here only to be copied */

    part *parts;
    uint32_t part_count;
    keel_entity handle;

    /* For links.c, one relation at a time. */
    uint32_t linked_to;
    uint32_t reached_from;
} actor;

typedef struct prefab {
    const char *name;
    const node *source; /* NULL: it is the game's */
    keel_entity handle; /* if it is the game's */
    uint32_t root;      /* NOBODY until it has been cast */
    bool begun;
} prefab;

typedef struct planned_link {
    const part *part;
    uint32_t source;
} planned_link;

typedef struct planned_state {
    const keel_type *type;
    void *value;
    void *stored; /* room for the game's own copy */
} planned_state;

typedef struct scene {
    document *doc;
    const keel_json_load_desc *desc;
    keel_world *world;
    keel_game *game; /* NULL for a bare world */
    const keel_links *hierarchy;
    bool has_prefabs;

    roster catalogue; /* of `known` */
    roster prefabs;
    roster names;    /* numbered by actor */
    roster children; /* the named ones, numbered by parent and then by actor. Made for the first path */
    roster ids;      /* of the actors' sources */
    ARRAY(actor) actors;
    uint32_t first_entity; /* the actors before it are templates */
    uint32_t reading;      /* the actor whose text is being read, or NOBODY */
    ARRAY(planned_link) links;
    planned_state *states;
    size_t state_count;
} scene;

/* No entity's generation is 0. */
static inline keel_entity stand_in_for(uint32_t actor)
{
    return (keel_entity)actor + 1;
}

static inline uint32_t actor_of(keel_entity entity)
{
    return entity && !keel_generation(entity) ? keel_index(entity) - 1 : NOBODY;
}

/* catalogue.c. It works without a world too. */
bool kj_make_catalogue(scene *scene);
/* Reports, and is false, unless the scene is going into a game that `has` the module. */
bool kj_needs(const scene *scene, const node *cause, bool has, const char *module);
/* A member of the root: NULL if there is none, and false if it is of another kind. */
bool kj_section(const document *doc, const char *key, node_kind kind, const node **section);

/* cast.c */
bool kj_cast(scene *scene);
prefab *kj_find_prefab(const scene *scene, const node *name);
/* Returns its index, or NOBODY. It moves the others. */
uint32_t kj_add_actor(scene *scene, const actor *fresh);

/* borrow.c */
bool kj_list_game_prefabs(scene *scene);
bool kj_borrow_prefab(scene *scene, prefab *prefab, const node *cause);

/* refer.c, for document.refer */
bool kj_refer(document *doc, const node *reference, keel_entity *entity);

bool kj_read_parts(scene *scene);
bool kj_read_states(scene *scene);
bool kj_order_links(scene *scene);
bool kj_commit(scene *scene);

#endif
