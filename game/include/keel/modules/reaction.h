/* Reactions: systems that run because something changed.
 *
 * An observer runs at the change itself, for every add, set, removal and despawn, and may read the world and
 * record commands. A reactive system runs in its stage, once for each entity, for the net effect of writes of
 * any kind, and may do what any system does.
 *
 * Both are written with KEEL_SYSTEM. Neither hears of hidden entities, except for an observer of keel_hidden
 * itself. There is no module to add. */
#ifndef KEEL_MODULES_REACTION_H
#define KEEL_MODULES_REACTION_H

#include <keel/game.h>

/* An observer runs inside the world's notice (keel/world/listener.h), whoever made the change: so after a
 * whole move between tables, and before a value that is being removed has gone. The observers of one notice
 * run in the order added. The world is read-only meanwhile. States, services, events and timers can be
 * written, and commands join the flush that is in progress, as its next group, or else wait for the next.
 *
 * They hear from `finish` on, and of the despawns that end the game. They hear nothing of a restore or a
 * load. */
typedef struct keel_observer_desc {
    const keel_type *component; /* only this one, or despawns of entities that have it. NULL: all */
    uint32_t on;                /* keel_notice_kind bits, at least one */
    keel_system_desc system;    /* without `after` and `before` */
} keel_observer_desc;

/* (notice, name), in an observer. */
#define KEEL_PARAMETER_notice(name) KEEL_PARAMETER(const keel_notice *, name, "notice", NULL, NULL, NULL)

/* keel_add_observer(builder, drop_loot, KEEL_TYPE(Enemy), KEEL_NOTICE_DESPAWNING). `function` must outlive
 * the game, as one from KEEL_SYSTEM does. Refused if it has a `batch`, `world`, `game`, `lookup_write` or
 * `watch`, or a query that writes. */
#define keel_add_observer(builder, function, ...)                                \
    KEEL_M_QUIET(keel_builder_add_observer(KEEL_M_HANDLE(keel_builder, builder), \
                                           &keel_function_of_##function,         \
                                           KEEL_M_LITERAL(keel_observer_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_observer(keel_builder *builder, const keel_function *function,
                                        const keel_observer_desc *desc);

/* No bit is one of keel_notice_kind's, so the builder refuses either in place of the other. */
typedef enum keel_change_kind {
    KEEL_GAINED = 16,
    KEEL_CHANGED = 32, /* its value is not what it was at the system's last run */
    KEEL_LOST = 64,    /* the entity may be dead */
} keel_change_kind;

/* It is valid during the call. */
typedef struct keel_change {
    keel_change_kind kind;
    keel_entity entity;
} keel_change;

/* A reactive system has a watch (keel/world/watch.h), and runs for those that lost the component, by index,
 * and then for those that gained it and those that changed, in iteration order. What it writes to that
 * component itself is a change at its next run. */
typedef struct keel_reactive_desc {
    const keel_type *component;
    uint32_t on; /* keel_change_kind bits. 0: KEEL_GAINED | KEEL_CHANGED */
    /* Another KEEL_SYSTEM, which undoes what the first did: it runs for an entity that has lost the
     * component, and just before the first runs for a change. Parameters that the two declare alike, such as
     * a local of the same name, are one. */
    const keel_function *cleanup;
    keel_system_desc system;
} keel_reactive_desc;

/* (change, name), in a reactive system or its clean-up. */
#define KEEL_PARAMETER_change(name) KEEL_PARAMETER(const keel_change *, name, "change", NULL, NULL, NULL)

/* keel_add_reactive(builder, KEEL_UPDATE, show_bar, KEEL_TYPE(Health), .cleanup = KEEL_FUNCTION(hide_bar)).
 * Both functions must outlive the game. Refused if either has a `batch`. */
#define keel_add_reactive(builder, stage, function, ...)                                \
    KEEL_M_QUIET(keel_builder_add_reactive(KEEL_M_HANDLE(keel_builder, builder), stage, \
                                           &keel_function_of_##function,                \
                                           KEEL_M_LITERAL(keel_reactive_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_reactive(keel_builder *builder, const char *stage,
                                        const keel_function *function, const keel_reactive_desc *desc);

#endif
