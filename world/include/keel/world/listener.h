/* Hearing of changes as they happen. Callbacks are synchronous and read-only: the world refuses every change
 * from inside one, except as `mend` and keel_entity_reserve say. Writes through a query or keel_entity_write
 * raise no notice; a `changed` term sees those. */
#ifndef KEEL_WORLD_LISTENER_H
#define KEEL_WORLD_LISTENER_H

#include <keel/world/type.h>

/* Bits, so that a listener can ask for several. */
typedef enum keel_notice_kind {
    KEEL_NOTICE_ADDED = 1,    /* after the entity gained the component, and every other one of that change */
    KEEL_NOTICE_SET = 2,      /* after a component that it already had was overwritten */
    KEEL_NOTICE_REMOVING = 4, /* before it loses the component, also by despawning */
    KEEL_NOTICE_DESPAWNING = 8, /* before the `removing` notices of a despawn */
} keel_notice_kind;

/* Valid during the callback. */
typedef struct keel_notice {
    keel_notice_kind kind;
    const keel_world *world;
    keel_entity entity;
    const keel_type *component; /* the world's copy; NULL when despawning */
} keel_notice;

/* The entities that go with one that is despawning. Valid during the callback. */
typedef struct keel_dependants keel_dependants;

/* It needs at least one callback. */
typedef struct keel_listener_desc {
    const keel_type *component; /* only this one, or despawns of entities that have it. NULL: all */
    uint32_t on;                /* the keel_notice_kind bits wanted. 0: all */
    void (*notice)(const keel_notice *notice, void *context);
    /* Asked before anything is despawned. The entities that it names despawn first, in that order, and theirs
     * before them, to any depth. Dead ones, repeats and cycles are passed over. */
    void (*dependants)(const keel_world *world, keel_entity entity, keel_dependants *list, void *context);
    /* Called when all have heard of a despawn, just before the entity goes, but not when the whole world is
     * cleared. It may change other entities through keel_entity_manage, and in no other way. */
    void (*mend)(keel_world *world, keel_entity entity, void *context);
    /* For code that relies on what its components hold. Before a load, or a restore of a snapshot that did
     * not last meet this world, it is shown what would come in. To refuse that, report why to the world's
     * handler and return false. */
    bool (*admit)(const keel_world *incoming, void *context);
    /* Called after every restore and load, which raise no notice, for code that keeps an index of the world.
     * It cannot fail, so take any memory that it needs in `admit`. */
    void (*restored)(void *context);
    void *context;
} keel_listener_desc;

typedef struct keel_listener keel_listener;

/* Listeners are called in the order of their creation, and belong to the world. */
KEEL_API keel_listener *keel_listener_create(keel_world *world, const keel_listener_desc *desc);
/* Optional. Refused inside a callback, and the listener then goes on being called. */
KEEL_API bool keel_listener_destroy(keel_listener *listener);

/* For `dependants`: names one. If memory runs out, the despawn fails. */
KEEL_API void keel_dependants_add(keel_dependants *list, keel_entity entity);
/* For `mend`: true if the entity is certain to go later in the same despawn, and so needs no mending. */
KEEL_API bool keel_entity_doomed(const keel_world *world, keel_entity entity);

#endif
