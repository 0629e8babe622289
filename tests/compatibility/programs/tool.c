/* What a debugging tool asks of a game that it did not write. Prints:
 *   at least 1.0: 1 1
 *   found Score 1 1, and the mode Screen
 *   earn writes Score; earn comes before ring; timed 0
 *   1 table with rows, which starts with the coin 1
 *   1 Bell sent; a timer with 1000 ms to go 1
 *   caught the mistake 1
 *   awake from tick 1 to 2; recording from tick 2
 */
#include <keel/game.h>
#include <keel/modules/history.h>
#include <keel/modules/mode.h>
#include <keel/modules/replay.h>
#include <stdio.h>
#include <string.h>

KEEL_STATE(Score, (int32_t, points));
KEEL_EVENT(Bell, (int32_t, volume));
KEEL_TAG(Coin);
KEEL_MODE(Screen, TITLE, PLAYING);

KEEL_SYSTEM(earn, (write, Score, score))
{
    score->points++;
}

KEEL_SYSTEM(ring, (event_writer, Bell, bells))
{
    keel_send(bells, Bell, 1);
}

static void print_order(const keel_constraint *pair, void *context)
{
    (void)context;
    if (strcmp(pair->first, "earn") == 0)
        printf("%s comes before %s; ", pair->first, pair->second);
}

static void list_systems(const keel_scheduler *scheduler)
{
    keel_system_info system;
    keel_access access;
    for (size_t i = 0; keel_scheduler_system_at(scheduler, i, &system); i++) {
        for (size_t k = 0; keel_scheduler_access_at(scheduler, i, k, &access); k++) {
            if (access.writes && access.name && strstr(access.name, "Score"))
                printf("%s writes Score; ", system.name);
        }
    }
    keel_scheduler_constraints(scheduler, print_order, NULL);
    printf("timed %d\n", keel_scheduler_profiling(scheduler).timings);
}

static void list_tables(keel_world *world)
{
    keel_entity coin = keel_spawn(world, KEEL_DEFAULT(Coin)), first = KEEL_NULL_ENTITY;
    size_t occupied = 0;
    keel_table_info table;
    for (size_t i = 0; keel_world_table_at(world, i, &table); i++)
        occupied += keel_world_table_entities(world, i, 0, &first, 1);
    printf("%zu table with rows, which starts with the coin %d\n", occupied, first == coin);
}

static void list_pending(keel_game *game)
{
    keel_event_info event;
    for (size_t i = 0; keel_game_event_at(game, i, &event); i++)
        printf("%d %s sent; ", (int)event.sent, event.type->name);

    keel_timer started = keel_start_timer(keel_game_timers(game), .delay_ns = KEEL_SECOND);
    for (keel_timer_info info = {0}; keel_game_next_timer(game, info.timer, &info);)
        printf("a timer with %d ms to go %d\n", (int)(info.remaining_ns / KEEL_MILLISECOND),
               info.timer == started);
}

static void keep_code(const keel_error *error, void *code)
{
    *(keel_error_code *)code = error->code;
}

static void catch_a_mistake(keel_game *game)
{
    keel_error_code code = KEEL_ERROR_ARGUMENT;
    keel_error_handler before = keel_game_catch_errors(game, NULL, (keel_error_handler){keep_code, &code});
    keel_game_enable(game, "nobody", false);
    keel_game_catch_errors(game, NULL, before);
    printf("caught the mistake %d\n", code == KEEL_ERROR_NOT_FOUND);
}

static void keep_the_past(keel_game *game)
{
    keel_history_set_awake(game, true);
    keel_game_update(game);
    keel_history_info held = keel_history_describe(game);
    keel_recording_start(game, "tool.replay", NULL);
    printf("awake from tick %d to %d; recording from tick %d\n", (int)held.oldest, (int)held.newest,
           (int)keel_recording_first_tick(game));
}

int main(void)
{
    printf("at least 1.0: %d %d\n", keel_version() >= 10000 && keel_version() >= KEEL_VERSION,
           keel_scheduler_version() >= 10000 && keel_scheduler_version() >= KEEL_SCHEDULER_VERSION);

    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, keel_standby_history_module);
    keel_add_module(builder, keel_replay_module);
    keel_add_mode(builder, Screen, TITLE);
    keel_add_state(builder, Score);
    keel_add_system(builder, KEEL_UPDATE, ring, .after = "earn");
    keel_add_system(builder, KEEL_UPDATE, earn);
    printf("found Score %d ", keel_builder_find_type(builder, "Score") != NULL);

    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game) || !keel_game_update(game))
        return 1;
    printf("%d, and the mode %s\n", keel_game_find_type(game, "Score") != NULL,
           keel_game_mode_type_at(game, 0)->name);

    list_systems(keel_game_scheduler(game));
    list_tables(keel_game_world(game));
    list_pending(game);
    catch_a_mistake(game);
    keep_the_past(game);
    keel_game_destroy(game);
    return 0;
}
