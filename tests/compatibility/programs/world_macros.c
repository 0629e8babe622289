/* Every macro of libworld, with positional values, in what C11 and C++17 have in common. Prints:
 *   0v1 at 3 0, x 3, mood -1, mass 2.5
 *   alive 1, has 0, enabled 0, destroyed 1
 *   got 3, z is field 2
 *   3 rows in view, last x 8
 *   1 left
 */
#include <keel/world.h>
#include <stdio.h>

typedef struct {
    float mass;
    float drag;
} Body;

typedef struct {
    unsigned char bytes[3];
} Colour;

typedef float Pair[2];

static bool copy_note(void *to, const void *from, void *context)
{
    (void)to, (void)from, (void)context;
    return true;
}

static void count_destroyed(void *value, void *context)
{
    (void)value;
    ++*(int *)context;
}

static int destroyed;
static const keel_hooks note_hooks = {copy_note, count_destroyed, NULL, NULL, NULL, &destroyed};

KEEL_ENUM(Mood, CALM, (ASLEEP, -1));
KEEL_OPAQUE(Colour);
KEEL_SCALARS(Pair, KEEL_KIND_FLOAT);
KEEL_STRUCT(Range, (int, low), (int, high));

KEEL_COMPONENT(Position, (float, x), (float, y), (float, z), named("space.Position"));
KEEL_COMPONENT(Velocity, (float, x), (float, y), defaults(1), aligned(16));
KEEL_COMPONENT(Look, (Mood, mood), (bool, lit), (char, label, array(8)), (Colour, colour, hidden),
               (Pair, size, transient), (Range, range), struct_layout);
KEEL_COMPONENT(Body, (float, mass), (float, drag), existing);
KEEL_COMPONENT(Note, (char, text, pointer), hooks(&note_hooks));
KEEL_TAG(Frozen);
KEEL_TAG(Visible, toggleable);

KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity), (without, Frozen));
KEEL_QUERY(InView, (with, Visible), (changed, Position), (any_of, Velocity, Body),
           (optional_read, Look, look), (optional_write, Body, body));

static void one_at_a_time(keel_world *world)
{
    keel_entity ship = keel_spawn(world, KEEL_VALUE(Position, 1), KEEL_DEFAULT(Visible), KEEL_DEFAULT(Note));
    Body body = {1, 0};
    keel_set(world, ship, Position, 3);
    keel_set(world, ship, Look, ASLEEP, true, "ship");
    keel_set_from(world, ship, Body, &body);
    keel_set_field(world, ship, Body, mass, 2.5f);
    keel_add(world, ship, Frozen);
    keel_remove(world, ship, Note);
    keel_enable(world, ship, Visible, false);
    keel_apply(world, ship, KEEL_VALUE(Velocity, 1), KEEL_WITH_FIELD(Position, x, 3), KEEL_WITHOUT(Velocity));

    Position at;
    Mood mood;
    float x;
    if (keel_get(world, ship, Position, &at) && keel_get_field(world, ship, Position, x, &x) &&
        keel_get_field(world, ship, Look, mood, &mood) && keel_get(world, ship, Body, &body))
        printf(KEEL_ENTITY_FORMAT " at %g %g, x %g, mood %d, mass %g\n", KEEL_ENTITY_PARTS(ship), at.x, at.y,
               x, mood, body.mass);

    keel_entity twin = keel_clone(world, ship);
    if (keel_index(twin) != keel_index(ship) && keel_generation(twin) == keel_generation(ship))
        printf("alive %d, has %d, enabled %d, destroyed %d\n", keel_alive(world, twin),
               keel_has(world, twin, Note), keel_enabled(world, twin, Visible), destroyed);
    keel_despawn(world, twin);
}

static void in_bulk(keel_world *world)
{
    Position places[3] = {{1, 0, 0}, {2, 0, 0}, {3, 0, 0}};
    Body body = {1, 0};
    keel_entity rocks[3];
    keel_spawn_many(world, rocks, 3, KEEL_ARRAY(Position, places), KEEL_VALUE_FROM(Body, &body));
    keel_set_many(world, rocks, 3, KEEL_VALUE(Velocity, 4));
    keel_add_many(world, rocks, 3, Visible);
    keel_remove_many(world, rocks, 3, Body);
    printf("got %zu, z is field %u\n", keel_get_many(world, rocks, 3, Position, places, NULL),
           (unsigned)KEEL_FIELD(Position, z));

    keel_query *moving = keel_query_create(world, KEEL_TYPE(Moving));
    keel_set_all(moving, KEEL_VALUE(Velocity, 5));
    keel_add_all(moving, Look);
    KEEL_BATCHES(Moving, batch, moving) {
        KEEL_SIMD_ROWS(i, batch)
            batch.position.x[i] += batch.velocity.x[i];
    }

    int calm = 0;
    KEEL_BATCHES(InView, batch, keel_query_create(world, KEEL_TYPE(InView))) {
        KEEL_ROWS(i, batch)
            calm += batch.look && !batch.body && batch.look[i].mood == CALM;
    }
    keel_remove_all(moving, Look);
    if (keel_get_all(moving, Position, places, 3) == 3)
        printf("%d rows in view, last x %g\n", calm, places[2].x);

    keel_despawn_many(world, rocks, 1);
    keel_despawn_all(moving);
}

int main(void)
{
    keel_world *world = keel_world_create(NULL);
    one_at_a_time(world);
    in_bulk(world);
    printf("%zu left\n", keel_world_count(world));
    keel_world_destroy(world);
    return 0;
}
