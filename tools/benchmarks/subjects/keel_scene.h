/* Putting a scene into a Keel world and reading it back. None of this is timed. */
#ifndef BENCH_KEEL_SCENE_H
#define BENCH_KEEL_SCENE_H

#include "../subject.h"

KEEL_TAG(Tag0);

KEEL_QUERY(Moving, (write, Pos, pos), (read, Vel, vel));

#ifdef __cplusplus
extern "C" {
#endif

/* An error handler that ends the program. */
void fail_on_error(const keel_error *error, void *context);

/* Returns the handles, for bench_release. */
keel_entity *spawn_scene(keel_world *world, const bench_scene *scene);

void read_handle(const keel_world *world, keel_entity handle, bench_entity *entity);

#ifdef __cplusplus
}
#endif

#endif
