/* Watches: which entities have gained or lost a component, or hold another value, since the last look.
 *
 * Unlike a `changed` term, a watch raises no false alarms, and what it remembers is part of the world's
 * state: it is hashed, captured and saved. It reports net effects, however rarely it looks. A value that was
 * written and is the same again has not changed, nor has one that differs only in transient fields: values
 * are compared by their 64-bit hashes. Toggles do not count, and a hidden entity counts as lacking the
 * component. */
#ifndef KEEL_WORLD_WATCH_H
#define KEEL_WORLD_WATCH_H

#include <keel/world/type.h>

typedef struct keel_watch keel_watch;

typedef struct keel_watch_desc {
    const keel_type *component;
    /* Unique in the world; a restore gives the watch what one of that name remembered. With no name it is no
     * part of the world's state, and reports a restore like any other change, as a renderer would want. */
    const char *name;
} keel_watch_desc;

/* It belongs to the world. At its first look, every entity with the component has gained it. */
KEEL_API keel_watch *keel_watch_create(keel_world *world, const keel_watch_desc *desc);
/* Optional. Refused inside a callback. */
KEEL_API bool keel_watch_destroy(keel_watch *watch);

/* The lists are the watch's, and valid until its next look. Handle `lost` first: a slot may be in `gained`
 * again. */
typedef struct keel_changes {
    const keel_entity *lost; /* by index; they may be dead */
    size_t lost_count;
    const keel_entity *gained; /* in iteration order */
    size_t gained_count;
    const keel_entity *changed; /* in iteration order */
    size_t changed_count;
} keel_changes;

/* Takes a look, at the cost of the chunks written since the last. For threads it counts as reading the
 * component, and must not run beside keel_entity_reserve or a hash. It is refused inside a callback. On
 * failure the changes stay due. */
KEEL_API bool keel_watch_poll(keel_watch *watch, keel_changes *changes);

#endif
