/* What Keel's entries share: moving, the frame's game, and putting a scene into a world and reading it back.
 */
#ifndef BENCH_KEEL_SCENE_H
#define BENCH_KEEL_SCENE_H

#include "../subject.h"

#include <keel/game.h>

KEEL_TAG(Tag0);

KEEL_QUERY(Moving, (write, Pos, pos), (read, Vel, vel));

#ifdef __cplusplus
extern "C" {
#endif

static inline void move_batches(keel_query *moving)
{
    KEEL_BATCHES(Moving, batch, moving) {
        KEEL_SIMD_ROWS(i, batch) {
            batch.pos.x[i] = moved(batch.pos.x[i], batch.vel.x[i]);
            batch.pos.y[i] = moved(batch.pos.y[i], batch.vel.y[i]);
            batch.pos.z[i] = moved(batch.pos.z[i], batch.vel.z[i]);
        }
    }
}

/* An error handler that ends the program. */
void fail_on_error(const keel_error *error, void *context);

/* With the frame's seven systems and no entities. `executor` may be NULL. */
keel_game *start_frame_game(keel_executor *executor);

/* Returns the handles, for bench_release. */
keel_entity *spawn_scene(keel_world *world, const bench_scene *scene);

void read_handle(const keel_world *world, keel_entity handle, bench_entity *entity);

#ifdef __cplusplus
}
#endif

#endif
