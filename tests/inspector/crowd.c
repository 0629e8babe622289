/* An inspected game of any size: inspected-crowd COUNT [TICKS [bare]]
 *
 * Its named entities drift, and the first has a name and fields that look like markup. It runs in real time
 * until it is killed, or runs TICKS as fast as it can, with "bare" leaving the inspector out. */
#include <keel/addons/inspector.h>

#include <stdlib.h>
#include <time.h>

#define MARKUP "<img src=x onerror=alert(1)><b>bold</b>"

KEEL_ENUM(Mood, CALM, ANGRY);
KEEL_LIST(Counts, int32_t);
KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Velocity, (float, x), (float, y));
KEEL_COMPONENT(Sign, (keel_string, text), (Mood, mood), (bool, lit), (uint64_t, serial), (Counts, counts),
               (int32_t, secret, hidden), named("<i>Sign</i>"));
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity));

KEEL_SYSTEM(drift, (batch, Moving, batch))
{
    KEEL_SIMD_ROWS(row, batch) {
        batch.position.x[row] += batch.velocity.x[row];
        batch.position.y[row] += batch.velocity.y[row];
    }
}

static void populate(keel_world *world, unsigned long count)
{
    keel_entity sign =
        keel_spawn(world, KEEL_VALUE(Sign, KEEL_STRING(MARKUP), .counts = KEEL_ITEMS(Counts, 1, 2)));
    keel_entity_set_name(world, sign, MARKUP);
    for (unsigned long number = 1; number < count; number++) {
        char name[sizeof "drifter 18446744073709551615"];
        snprintf(name, sizeof name, "drifter %lu", number);
        keel_entity_set_name(world, keel_spawn(world, KEEL_DEFAULT(Position), KEEL_VALUE(Velocity, 1, 2)),
                             name);
    }
}

int main(int count, char **arguments)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_time_module);
    keel_add_system(builder, KEEL_UPDATE, drift, .name = MARKUP);
    if (count < 4)
        keel_add_module(builder, keel_inspector_module);
    keel_game *game = keel_builder_finish(builder);
    bool running = game && count > 1 && keel_game_start(game);
    if (running)
        populate(keel_game_world(game), strtoul(arguments[1], NULL, 10));

    for (unsigned long ticks = count > 2 ? strtoul(arguments[2], NULL, 10) : 0; running && ticks > 0; ticks--)
        running = keel_game_update(game);
    const long frame_ns = KEEL_SECOND / 60;
    while (running && count == 2) {
        running = keel_game_advance(game, frame_ns, NULL);
        nanosleep(&(struct timespec){.tv_nsec = frame_ns}, NULL);
    }
    keel_game_destroy(game);
    return running ? EXIT_SUCCESS : EXIT_FAILURE;
}
