/* The transform module: its queries and its system. */
#include "transform.h"

#define NEW_QUERY(world, ...)                          \
    new_query(world, (const keel_term[]){__VA_ARGS__}, \
              sizeof((const keel_term[]){__VA_ARGS__}) / sizeof(keel_term))

static keel_query *new_query(keel_world *world, const keel_term *terms, size_t count)
{
    return keel_query_create(world,
                             &(keel_query_type){"of the transform module", terms, (uint32_t)count, NULL});
}

static bool create_family(keel_world *world, family *family, const keel_type *transform,
                          const keel_type *pose, bool linked)
{
    const keel_term parent = {linked ? KEEL_TERM_ANY_OF : KEEL_TERM_WITHOUT, KEEL_TYPE(keel_parent)};
    const keel_term children = {linked ? KEEL_TERM_OR : KEEL_TERM_WITHOUT, KEEL_TYPE(keel_children)};
    const keel_term reading[] = {parent,
                                 children,
                                 {KEEL_TERM_READ, transform},
                                 {KEEL_TERM_READ, pose},
                                 {KEEL_TERM_OPTIONAL_READ, KEEL_TYPE(keel_parent)}};
    family->reading = new_query(world, reading, linked ? 5 : 4);
    family->touched =
        NEW_QUERY(world, parent, children, {KEEL_TERM_CHANGED, transform}, {KEEL_TERM_CHANGED, pose});
    keel_query *writing =
        NEW_QUERY(world, parent, children, {KEEL_TERM_WITH, transform}, {KEEL_TERM_WRITE, pose});
    if (!family->reading || !family->touched || !writing)
        return false;
    family->reads = keel_batch_list_create(family->reading);
    family->writes = keel_batch_list_create(writing);
    return family->reads && family->writes;
}

static bool create_space(keel_world *world, space *space, const keel_type *transform, const keel_type *pose)
{
    space->pose = pose;
    space->unposed = NEW_QUERY(world, {KEEL_TERM_WITH, transform}, {KEEL_TERM_WITHOUT, pose});
    space->abandoned = NEW_QUERY(world, {KEEL_TERM_WITH, pose}, {KEEL_TERM_WITHOUT, transform});
    space->relinked[0] =
        NEW_QUERY(world, {KEEL_TERM_WITH, transform}, {KEEL_TERM_CHANGED, KEEL_TYPE(keel_parent)});
    space->relinked[1] =
        NEW_QUERY(world, {KEEL_TERM_WITH, transform}, {KEEL_TERM_WITHOUT, KEEL_TYPE(keel_parent)},
                  {KEEL_TERM_CHANGED, KEEL_TYPE(keel_children)});
    return space->unposed && space->abandoned && space->relinked[0] && space->relinked[1] &&
           create_family(world, &space->loners, transform, pose, false) &&
           create_family(world, &space->linked, transform, pose, true);
}

KEEL_SERVICE_INIT(keeper_init, keel_pose_keeper, keeper, (game, game))
{
    keel_world *world = keel_game_world(game);
    keeper->allocator = keel_game_allocator(game);
    keeper->spaces[1].deep = true;
    return create_space(world, &keeper->spaces[0], KEEL_TYPE(keel_transform2), KEEL_TYPE(keel_pose2)) &&
           create_space(world, &keeper->spaces[1], KEEL_TYPE(keel_transform3), KEEL_TYPE(keel_pose3));
}

static void release_family(const keel_allocator *allocator, family *family)
{
    keel_batch_list_destroy(family->reads);
    keel_batch_list_destroy(family->writes);
    array_release(allocator, &family->views);
}

static void dispose(void *service)
{
    keel_pose_keeper *keeper = service;
    for (space *space = keeper->spaces; space < keeper->spaces + 2; space++) {
        release_family(keeper->allocator, &space->loners);
        release_family(keeper->allocator, &space->linked);
        array_release(keeper->allocator, &space->plan);
    }
    array_release(keeper->allocator, &keeper->marks);
    array_release(keeper->allocator, &keeper->spots);
}

KEEL_SYSTEM(update_poses, (service_write, keel_pose_keeper, keeper), (call, call))
{
    for (space *space = keeper->spaces; space < keeper->spaces + 2; space++) {
        if ((keel_query_count(space->unposed) && !keel_query_add(space->unposed, space->pose)) ||
            (keel_query_count(space->abandoned) && !keel_query_remove(space->abandoned, space->pose)))
            return;
        if (!kg_poses_update(keeper, space))
            keel_call_fail(call, KEEL_ERROR_MEMORY, "out of memory updating poses");
    }
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_hierarchy_module);
    keel_add_service(builder, keel_pose_keeper, .size = sizeof(keel_pose_keeper),
                     .init = KEEL_FUNCTION(keeper_init), .dispose = dispose);
    keel_add_command(builder, reparent_command, kg_reparent_apply, .before_despawns = true);
    keel_add_system(builder, KEEL_UPDATE_POST, update_poses, .name = KEEL_TRANSFORMS, .after = KEEL_FLUSH);
}

const keel_module keel_transform_module = {.name = "keel.transform", .install = install};
