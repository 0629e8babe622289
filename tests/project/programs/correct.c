/* Correct in C and in C++. Each case of macros.sh makes one mistake in it. */
#include <keel/game/data.h>
#include <keel/game/lookup.h>
#include <keel/game/service.h>

typedef struct {
    float mass;
} Body;

typedef struct {
    int lines;
} Log;

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Velocity, (float, x), (float, y, transient));
KEEL_COMPONENT(Body, (float, mass), existing);
KEEL_COMPONENT(Door, (bool, open), (int, key));
KEEL_COMPONENT(Lock, (uint64_t, code));
KEEL_TAG(Frozen, toggleable);
KEEL_ENUM(Mood, CALM);
KEEL_STATE(Score, (int, points));
KEEL_SERVICE(Log);

KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity), (without, Frozen));
KEEL_QUERY(Heavy, (write, Body, body));

KEEL_SYSTEM(move, (query, Moving, moving))
{
    KEEL_BATCHES(Moving, batch, moving) {
        KEEL_SIMD_ROWS(i, batch)
            batch.position.x[i] += batch.velocity.x[i];
    }
}

KEEL_SYSTEM(grow, (batch, Heavy, heavy), (lookup_write, Velocity, velocities), (write, Score, score),
            (service_write, Log, log))
{
    KEEL_ROWS(i, heavy) {
        heavy.body[i].mass += 1;
        keel_write(velocities, heavy.entities[i], Velocity, 0, 0);
    }
    score->points += 1;
    log->lines += 1;
}

KEEL_SYSTEM(edit, (world, world))
{
    keel_entity entity = keel_spawn(world, KEEL_VALUE(Position, 1));
    Position position;
    Velocity velocity = {1, 2};
    keel_set(world, entity, Position, 3, 4);
    keel_set_field(world, entity, Position, y, 4);
    keel_set_from(world, entity, Velocity, &velocity);
    keel_apply(world, entity, KEEL_WITHOUT(Frozen));
    Door door = {false, 7};
    keel_set_from(world, entity, Door, &door);
    Lock lock = {1};
    keel_set_from(world, entity, Lock, &lock);
    keel_set(world, entity, Lock, UINT64_MAX);
    keel_get(world, entity, Position, &position);
    keel_get_field(world, entity, Position, x, &position.x);
}
