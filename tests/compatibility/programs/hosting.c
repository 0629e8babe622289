/* A host's view of a game: real time, stages on demand, timers, events, snapshots and saves. Prints:
 *   2 ticks and 0.5 over, now 200 ms; tick 5 ends at 500 ms, and 250 ms falls in tick 3
 *   paused 1, stepped to 3, twice as fast to 5
 *   counted 5, 6 on demand, 6 while disabled; Score is a state 1
 *   1 timer, 150 ms to go; it spawned 1; cancelled 1
 *   heard 7, unsubscribed 1
 *   restored 1, re-simulating 1, after branching 0
 *   loaded 1 and 1, 2 loads
 *   traced count 1, timed it 1
 */
#include <keel/game.h>
#include <stdio.h>
#include <string.h>

KEEL_STATE(Score, (int32_t, points));
KEEL_EVENT(Bell, (int32_t, volume));
KEEL_TAG(Spark);

KEEL_SYSTEM(count, (write, Score, score))
{
    score->points++;
}

static int milliseconds(int64_t nanoseconds)
{
    return (int)(nanoseconds / KEEL_MILLISECOND);
}

static void keep_time(keel_game *game)
{
    const keel_time *time = keel_game_time(game);
    const keel_frame *frame = keel_game_frame(game);
    keel_game_advance(game, 250 * KEEL_MILLISECOND, NULL);
    printf("%u ticks and %g over, now %d ms; tick 5 ends at %d ms, and 250 ms falls in tick %d\n",
           (unsigned)frame->ticks, frame->fraction, milliseconds(time->now_ns),
           milliseconds(keel_time_of_tick(time, 5)), (int)keel_time_to_tick(time, 250 * KEEL_MILLISECOND));

    keel_game_set_paused(game, true);
    keel_game_single_step(game);
    keel_game_advance(game, KEEL_SECOND, NULL);
    printf("paused %d, stepped to %d, ", keel_game_paused(game), (int)keel_game_tick(game));
    keel_game_set_paused(game, false);
    keel_game_set_time_scale(game, 2);
    keel_game_advance(game, 100 * KEEL_MILLISECOND, NULL);
    printf("twice as fast to %d\n", (int)keel_game_tick(game));
}

static void switch_systems(keel_game *game)
{
    const Score *score = keel_state(game, Score);
    printf("counted %d, ", (int)score->points);
    keel_game_run_stage(game, "bonus");
    printf("%d on demand, ", (int)score->points);
    keel_game_enable(game, "count", false);
    keel_game_update(game);
    keel_game_enable(game, "count", true);

    keel_data_info data;
    for (size_t i = 0; keel_game_data_at(game, i, &data); i++) {
        if (data.value == score)
            printf("%d while disabled; %s is a state %d\n", (int)score->points, data.type->name,
                   data.role == KEEL_DATA_STATE);
    }
}

static void use_a_timer(keel_game *game)
{
    keel_timers *timers = keel_game_timers(game);
    keel_timer timer =
        keel_start_timer(timers, .delay_ns = 150 * KEEL_MILLISECOND, .interval_ns = KEEL_SECOND);
    keel_cmd_spawn(keel_timer_commands(timers, timer), KEEL_DEFAULT(Spark));
    keel_timer_set_paused(timers, timer, true);
    keel_game_update(game);

    int64_t remaining = 0;
    keel_timer_pending(timers, timer, &remaining);
    printf("%zu timer, %d ms to go; ", keel_timers_count(timers), milliseconds(remaining));
    keel_timer_set_paused(timers, timer, false);
    keel_game_update(game);
    keel_game_update(game);
    printf("it spawned %zu; cancelled %d\n", keel_world_count(keel_game_world(game)),
           keel_timer_cancel(timers, timer));
}

static void hear(keel_game *game, const void *event, void *context)
{
    (void)game;
    *(int32_t *)context += ((const Bell *)event)->volume;
}

static void send_an_event(keel_game *game)
{
    int32_t heard = 0;
    keel_subscription subscription = keel_subscribe(game, Bell, hear, &heard);
    keel_game_send(game, KEEL_TYPE(Bell), &(Bell){7});
    keel_game_update(game);
    printf("heard %d, unsubscribed %d\n", (int)heard, keel_game_unsubscribe(game, subscription));
}

static void go_back(keel_game *game)
{
    uint64_t hash = keel_game_hash(game);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_bytes bytes = {0};
    keel_game_capture(game, snapshot);
    keel_game_save(game, "game.save");
    keel_game_save_bytes(game, &bytes);

    keel_game_update(game);
    printf("restored %d, ", keel_game_restore(game, snapshot) && keel_game_hash(game) == hash);
    keel_game_update(game);
    printf("re-simulating %d, ", keel_game_resimulating(game));
    keel_game_restore(game, snapshot);
    keel_game_branch(game);
    keel_game_update(game);
    printf("after branching %d\n", keel_game_resimulating(game));

    printf("loaded %d ", keel_game_load(game, "game.save", NULL) && keel_game_hash(game) == hash);
    keel_game_update(game);
    printf("and %d, ",
           keel_game_load_bytes(game, bytes.data, bytes.size, NULL) && keel_game_hash(game) == hash);
    printf("%d loads\n", (int)keel_game_load_count(game));
    keel_bytes_destroy(&bytes);
    keel_snapshot_destroy(snapshot);
}

static void trace(keel_game *game, const char *system, void *context)
{
    (void)game;
    *(int *)context += strcmp(system, "count") == 0;
}

static void look_inside(keel_game *game)
{
    int traced = 0;
    keel_game_set_tracer(game, &(keel_tracer){.after_system = trace, .context = &traced});
    keel_game_update(game);
    keel_game_set_tracer(game, NULL);

    keel_game_profile(game, &(keel_profile_desc){.timings = true});
    keel_game_update(game);
    keel_system_info system;
    for (size_t i = 0; keel_scheduler_system_at(keel_game_scheduler(game), i, &system); i++) {
        if (strcmp(system.name, "count") == 0)
            printf("traced count %d, timed it %d\n", traced, (int)system.runs);
    }
}

int main(void)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){.threads = 2});
    keel_add_module(builder, keel_time_module);
    keel_add_module(builder, keel_event_module);
    keel_add_module(builder, keel_timer_module);
    keel_add_resource(builder, keel_time_config, .ticks_per_second = 10, .max_ticks = 4);
    keel_add_state(builder, Score);
    keel_add_stage(builder, "bonus", .on_demand = true);
    keel_add_system(builder, KEEL_UPDATE, count);
    keel_add_system(builder, "bonus", count, .name = "count_bonus");
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    keep_time(game);
    switch_systems(game);
    use_a_timer(game);
    send_an_event(game);
    go_back(game);
    look_inside(game);
    keel_game_destroy(game);
    return 0;
}
