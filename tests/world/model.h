/* A naive world, made of plain arrays, and a real one that is played in step with it. */
#ifndef TESTS_WORLD_MODEL_H
#define TESTS_WORLD_MODEL_H

#include "fixture.h"

/* In the order of their names. A set of them is a mask, which also stands for its table. */
typedef enum model_component {
    ALPHA,  /* in columns, with a default; its link is the entity's dependant */
    BULKY,  /* whole structs, so large that a few dozen fill a chunk */
    FLAG,   /* a toggleable tag */
    GATE,   /* toggleable */
    HOLDER, /* owns memory */
    HIDDEN,
    COMPONENTS,
} model_component;

enum {
    TABLES = 1 << COMPONENTS,
    MOST_SLOTS = 8192,
    MOST_ALIVE = 1024,
    MOST_NOTICES = 8 * MOST_ALIVE,
    QUERIES = 5,
    MOST_TERMS = COMPONENTS + 1,
    BULKY_FILLING = 4000,
};

/* What every component with data holds. */
typedef struct payload {
    int32_t first;
    int32_t second;
    keel_entity link;
} payload;

enum {
    PAYLOAD_FIELDS = 3
};

KEEL_COMPONENT(Alpha, (int32_t, first), (int32_t, second), (keel_entity, link), defaults(7, 8));
KEEL_COMPONENT(Bulky, (int32_t, first), (int32_t, second), (keel_entity, link),
               (keel_byte, filling, array(BULKY_FILLING), transient), struct_layout);
KEEL_TAG(Flag, toggleable);
KEEL_COMPONENT(Gate, (int32_t, first), (int32_t, second), (keel_entity, link), toggleable);
extern const keel_hooks holder_hooks;
KEEL_COMPONENT(Holder, (int32_t, first), (int32_t, second), (keel_entity, link), (int32_t, token, pointer),
               hooks(&holder_hooks));

typedef union any_value {
    payload payload;
    Bulky bulky;
    Holder holder;
} any_value;

typedef struct model_slot {
    keel_entity handle; /* the present one, or the next */
    bool alive;
    bool reserved;
    unsigned has;
    unsigned off;
    payload values[COMPONENTS];
    const char *name;
    unsigned unseen[QUERIES]; /* the components written since each query last handed this entity out */
} model_slot;

typedef struct model_edit {
    keel_edit_kind kind;
    model_component component;
    bool is_default; /* for a set */
    payload value;   /* a field edit sets `second` */
} model_edit;

typedef struct model_notice {
    keel_entity entity;
    uint32_t kind;
    uint32_t component; /* COMPONENTS: none */
} model_notice;

typedef struct notice_list {
    size_t count;
    model_notice items[MOST_NOTICES];
} notice_list;

typedef struct entity_list {
    size_t count;
    keel_entity items[MOST_ALIVE];
} entity_list;

typedef struct model_query {
    keel_query *real;
    size_t term_count;
    struct {
        keel_term_kind kind;
        model_component component;
    } terms[MOST_TERMS];
} model_query;

typedef struct model {
    uint32_t last_generation;
    bool has_dependants;
    model_slot slots[MOST_SLOTS];
    size_t slot_count;
    uint32_t free_slots[MOST_SLOTS];
    size_t free_count;
    entity_list tables[TABLES];
    model_query queries[QUERIES];
    notice_list notices;
} model;

static inline unsigned bit(model_component component)
{
    return 1U << component;
}

const keel_type *type_of(model_component component);
model_component component_of(const keel_type *type);
model_slot *model_slot_of(model *model, keel_entity entity);
bool model_alive(model *model, keel_entity entity);
void model_touch(model_slot *slot, unsigned components);

keel_entity model_reserve(model *model);
void model_release(model *model, keel_entity entity);
/* Brings a reserved entity to life, or changes a living one. */
void model_apply(model *model, keel_entity entity, const model_edit *edits, size_t count);
void model_despawn(model *model, keel_entity entity);
void model_copy(model *model, const entity_list *originals, entity_list *copies);

/* What the query matches, in order; with no query, every entity. */
void model_list(model *model, const model_query *query, entity_list *found);

/* Compares every entity, value, toggle and name, the order of rows, and the count of owned values. */
void compare_entities(model *model, const keel_world *world);
/* Runs a whole loop, comparing its batches, and adds one to `first` wherever it writes. */
void compare_loop(model *model, keel_world *world, size_t query_index);

#endif
