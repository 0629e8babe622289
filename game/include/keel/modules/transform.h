/* Transforms, in 2D and 3D: from where an entity is within its parent to where it is in the world.
 *
 * You write the transform. Each tick, after the flush, the module gives every entity that has one a pose,
 * parents first, with the same bits on every platform. A pose is written only if it has changed, so a
 * `changed` term on it skips what stands still. An entity that loses its transform loses its pose. Hidden
 * entities are passed over, and one whose parent is hidden, or has no transform of its own sort, counts as a
 * root. */
#ifndef KEEL_MODULES_TRANSFORM_H
#define KEEL_MODULES_TRANSFORM_H

#include <keel/game/math.h>
#include <keel/modules/hierarchy.h>

/* "keel.transform"; it adds the hierarchy module. */
KEEL_API const keel_module keel_transform_module;

/* The name of the system in UPDATE_POST that updates the poses. */
#define KEEL_TRANSFORMS "keel.transforms"

/* Scale comes first, then rotation, then position. A literal that omits the scale has a scale of zero, so
 * start from KEEL_DEFAULT, KEEL_AT2 or KEEL_AT3. A 2D rotation is in radians from x towards y; a 3D one is a
 * unit quaternion. */
/* clang-format off */
KEEL_COMPONENT(keel_transform2, (vec2s, position), (float, rotation), (vec2s, scale), named("keel.transform2"),
               defaults({{0, 0}}, 0, {{1, 1}}));
KEEL_COMPONENT(keel_transform3, (vec3s, position), (versors, rotation), (vec3s, scale), named("keel.transform3"),
               defaults({{0, 0, 0}}, {{0, 0, 0, 1}}, {{1, 1, 1}}));

/* A transform's value: at that position, unturned, with a scale of one. */
#define KEEL_AT2(x, y) KEEL_VALUE(keel_transform2, {{x, y}}, 0, {{1, 1}})
#define KEEL_AT3(x, y, z) KEEL_VALUE(keel_transform3, {{x, y, z}}, {{0, 0, 0, 1}}, {{1, 1, 1}})
/* clang-format on */

/* Where an entity's own axes point in the world, and where its origin is. */
KEEL_STRUCT(keel_affine2, (vec2s, x), (vec2s, y), (vec2s, position), named("keel.affine2"));
KEEL_STRUCT(keel_affine3, (vec3s, x), (vec3s, y), (vec3s, z), (vec3s, position), named("keel.affine3"));

/* After this tick and after the one before. Spawning with the default saves a move between tables. To jump
 * without interpolation, descendants included, clear `placed`. Until the module sets that, the pose means
 * nothing. */
KEEL_COMPONENT(keel_pose2, (keel_affine2, current), (keel_affine2, previous), (bool, placed),
               named("keel.pose2"), derived);
KEEL_COMPONENT(keel_pose3, (keel_affine3, current), (keel_affine3, previous), (bool, placed),
               named("keel.pose3"), derived);

/* For RENDER, with keel_frame's fraction. Axes keep their length as they turn. */
KEEL_API keel_affine2 keel_affine2_blend(keel_affine2 previous, keel_affine2 current, float fraction);
KEEL_API keel_affine3 keel_affine3_blend(keel_affine3 previous, keel_affine3 current, float fraction);

/* From a point in the entity's own space to the world. */
KEEL_API vec2s keel_affine2_apply(keel_affine2 affine, vec2s point);
KEEL_API vec3s keel_affine3_apply(keel_affine3 affine, vec3s point);

/* Fills a cglm mat4, which needs no more alignment than a float here. */
KEEL_API void keel_affine3_matrix(keel_affine3 affine, float matrix[4][4]);

/* keel_set_parent and keel_cmd_set_parent, which also change the child's transform so that it stays where it
 * is, by the transforms as they are then. A transform cannot shear, so under a parent that is stretched and
 * turned only the position is exact, as it is for a child with a scale of zero. A parent with a scale of
 * zero, or under one, is refused, and nothing changes. */
KEEL_API bool keel_game_reparent_in_place(keel_game *game, keel_entity child, keel_entity parent);
KEEL_API bool keel_commands_reparent_in_place(keel_commands *commands, keel_entity child, keel_entity parent);

#endif
