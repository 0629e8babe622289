/* Relations: links from a source to a target, which the target can list in order.
 *
 *   KEEL_RELATION(Follows, Followers);
 *   keel_add_relation(builder, Follows);
 *   keel_link(game, duckling, Follows, duck);
 *
 * A source has one target in each relation. It then has the first component, and a target with sources has
 * the second. Both are `managed`: queries can read them or filter by them, observers and watches see them,
 * and only the calls here change them. Targets make no tables, and a clone has no links. When a source dies
 * it leaves its target's list; when a target dies, its sources lose the link or despawn first.
 *
 * A source also has a third component, named as in "Follows.order", which holds its place in the list.
 * A load refuses a file in which the three disagree, so rename or drop them together. */
#ifndef KEEL_MODULES_RELATION_H
#define KEEL_MODULES_RELATION_H

#include <keel/game.h>

/* The shape of every relation's first component. */
typedef struct keel_link_value {
    keel_entity target;
} keel_link_value;

/* The shape of its second. */
typedef struct keel_sources {
    keel_entity first;
    keel_entity last;
    uint32_t count;
} keel_sources;

/* Declares the component R, for sources, and S, for their targets. */
#define KEEL_RELATION(R, S) KEEL_RELATION_NAMED(R, #R, S, #S)
#define KEEL_RELATION_NAMED(R, r_name, S, s_name)                                                            \
    KEEL_COMPONENT(R, (keel_entity, target), named(r_name), managed);                                        \
    KEEL_COMPONENT(S, (keel_entity, first), (keel_entity, last), (uint32_t, count), named(s_name), managed); \
    KEEL_M_UNUSED static const keel_type *const keel_sources_of_##R = &keel_type_of_##S

typedef struct keel_relation_desc {
    bool despawn_sources; /* with their target, and before it, to any depth */
    bool acyclic;         /* refuse a link that would lead back to its source */
} keel_relation_desc;

/* keel_add_relation(builder, DockedAt, .despawn_sources = true). It adds the commands module too. */
#define keel_add_relation(builder, ...)                                                              \
    KEEL_M_QUIET(keel_builder_add_relation(KEEL_M_HANDLE(keel_builder, builder),                     \
                                           &KEEL_M_JOIN(keel_type_of_, KEEL_M_FIRST(__VA_ARGS__)),   \
                                           KEEL_M_JOIN(keel_sources_of_, KEEL_M_FIRST(__VA_ARGS__)), \
                                           KEEL_M_OPTIONS(keel_relation_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_relation(keel_builder *builder, const keel_type *link,
                                        const keel_type *sources, const keel_relation_desc *desc);

/* Links `source` to `target`, in place of any link that it had; with a null target, it unlinks. The source
 * goes just before `before`, one of the target's sources, or last if that is null. For the host between
 * ticks, and for code that has the game to itself, outside any loop or notice. A dead entity is refused. If
 * memory runs out, the links are as they were or, once the source has left its old target, the game must be
 * restored. */
#define keel_link(game, source, R, target) \
    keel_game_link(KEEL_M_HANDLE(keel_game, game), source, KEEL_TYPE(R), target, KEEL_NULL_ENTITY)
#define keel_unlink(game, source, R) keel_link(game, source, R, KEEL_NULL_ENTITY)
KEEL_API bool keel_game_link(keel_game *game, keel_entity source, const keel_type *relation,
                             keel_entity target, keel_entity before);

/* The same by command. Despawns that were recorded earlier wait for it, so a source that is unlinked in the
 * flush in which its target dies lives on. When it is applied, a dead source is skipped; a dead target acts
 * as if it had died just after; and if `before` is no longer one of the target's sources, the source goes
 * last. */
#define keel_cmd_link(commands, source, R, target) \
    keel_commands_link(KEEL_M_HANDLE(keel_commands, commands), source, KEEL_TYPE(R), target, KEEL_NULL_ENTITY)
#define keel_cmd_unlink(commands, source, R) keel_cmd_link(commands, source, R, KEEL_NULL_ENTITY)
KEEL_API bool keel_commands_link(keel_commands *commands, keel_entity source, const keel_type *relation,
                                 keel_entity target, keel_entity before);

/* One relation's links, to read. They change only while some code has the game to itself, so reading them
 * conflicts with no system. */
typedef struct keel_links keel_links;

/* (links, R, name). Services may be injected with it. */
#define KEEL_PARAMETER_links(R, name) \
    KEEL_PARAMETER(const keel_links *, name, "links", KEEL_TYPE(R), NULL, NULL)

/* It lasts as long as the game. NULL, with a report, if the relation was not added. */
KEEL_API const keel_links *keel_game_links(const keel_game *game, const keel_type *relation);

/* The game's world. */
KEEL_API const keel_world *keel_links_world(const keel_links *links);

/* These give the null entity, or zeros, with no report, where there is no such link or `links` is NULL. */
KEEL_API keel_entity keel_links_target(const keel_links *links, keel_entity source);
KEEL_API keel_sources keel_links_sources(const keel_links *links, keel_entity target);
KEEL_API keel_entity keel_links_next(const keel_links *links, keel_entity source);
KEEL_API keel_entity keel_links_previous(const keel_links *links, keel_entity source);

/* Visits a target's sources in order. The body may unlink or despawn the one that it is visiting, provided
 * that no cascade takes the next with it. */
/* clang-format off */
#define KEEL_SOURCES(source, links, target)                                                                     \
    for (keel_entity source = keel_links_sources(links, target).first, keel_next_##source = KEEL_NULL_ENTITY;   \
         source && (keel_next_##source = keel_links_next(links, source), true); source = keel_next_##source)
/* clang-format on */

/* Walks the tree of `root`'s sources, and theirs, each before its own: gives what follows `entity`, or null
 * at the end. Start with `root` for both. */
KEEL_API keel_entity keel_links_walk(const keel_links *links, keel_entity root, keel_entity entity);

/* A further condition on a relation's links. It returns NULL to allow one, or else the reason, in text that
 * lasts as long as the game. It is asked before a source gets a new target, perhaps more than once, and never
 * about unlinking, reordering, a restore or a load. It may only read the game. A command's target may be
 * dead. */
typedef const char *keel_link_rule(const keel_links *links, keel_entity source, keel_entity target,
                                   void *context);

/* Before or after the relation is added. A link that a rule refuses is a KEEL_ERROR_ARGUMENT, and its command
 * is dropped. Rules are asked in the order added. `context` must outlive the game. */
KEEL_API bool keel_builder_add_link_rule(keel_builder *builder, const keel_type *relation,
                                         keel_link_rule *rule, void *context);

/* The cycle or the rule that would refuse this link, with no report. `message` is NULL if there is none. */
KEEL_API keel_error keel_links_obstacle(const keel_links *links, keel_entity source, keel_entity target);

typedef struct keel_relation_info {
    const keel_type *link;
    const keel_type *sources;
    keel_relation_desc desc;
    const keel_links *links;
} keel_relation_info;

/* Lists relations in the order added. Returns false past the last. What `info` points to lasts as long as the
 * game. */
KEEL_API bool keel_game_relation_at(const keel_game *game, size_t index, keel_relation_info *info);

#endif
