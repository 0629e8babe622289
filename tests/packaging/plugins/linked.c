/* Is linked with the spawner and the mover at once, and declares their component a third time. Prints:
 *   3 entities in 1 table, x adds up to 41
 */
#include <keel/world.h>
#include <stdio.h>

/* Each plugin's plugin_run, under the name that it was compiled with. */
void spawner_run(keel_world *world);
void mover_run(keel_world *world);

KEEL_COMPONENT(Position, (float, x), (float, y), defaults(7, 8));
KEEL_QUERY(Placed, (read, Position, position));

int main(void)
{
    keel_world *world = keel_world_create(NULL);
    spawner_run(world);
    mover_run(world);

    float sum = 0;
    int tables = 0;
    KEEL_BATCHES(Placed, batch, keel_query_create(world, KEEL_TYPE(Placed))) {
        tables++;
        KEEL_ROWS(i, batch)
            sum += batch.position.x[i];
    }
    printf("%zu entities in %d table, x adds up to %g\n", keel_world_count(world), tables, sum);
    keel_world_destroy(world);
    return 0;
}
