#include "scene.h"

/* Folds in all that the systems see, so that a wrong event or number changes every later hash. */
KEEL_STATE(Journal, (uint64_t, digest), (keel_timer, doomed), (keel_timer, flickering));

KEEL_SYSTEM(light_fuses, (timers, timers), (write, Journal, journal), (commands, commands))
{
    keel_cmd_spawn(commands, KEEL_VALUE(Health, 1));
    keel_start_timer(timers, .interval_ns = 50 * KEEL_MILLISECOND, .event = KEEL_DEFAULT(Letter));
    keel_start_timer(timers, .interval_ns = 100 * KEEL_MILLISECOND, .event = KEEL_DEFAULT(Ping));
    keel_start_timer(timers, .interval_ns = 200 * KEEL_MILLISECOND, .event = KEEL_VALUE(Page, 4));
    journal->flickering =
        keel_start_timer(timers, .interval_ns = 25 * KEEL_MILLISECOND, .event = KEEL_VALUE(Hit, 5));
}

KEEL_SYSTEM(juggle_timers, (timers, timers), (write, Journal, journal), (random, "fuses", random),
            (time, time), (commands, commands))
{
    keel_timer_cancel(timers, journal->doomed);
    journal->doomed = keel_start_timer(timers, .delay_ns = KEEL_SECOND, .event = KEEL_VALUE(Hit, -1));
    keel_timer_set_paused(timers, journal->flickering, time->tick % 2);

    keel_entity spark = keel_cmd_spawn(commands, KEEL_VALUE(Health, 2));
    int32_t damage = (int32_t)keel_random_below(random, 100);
    keel_timer fuse =
        keel_start_timer(timers, .delay_ns = 50 * KEEL_MILLISECOND, .event = KEEL_VALUE(Hit, damage, spark));
    keel_commands *later = fuse ? keel_timer_commands(timers, fuse) : NULL;
    if (later)
        keel_cmd_despawn(later, spark);
}

KEEL_SYSTEM(strike, (batch, Living, batch), (event_writer, Hit, hits), (event_writer, Letter, letters),
            (entity_random, "strikes", source))
{
    KEEL_ROWS(i, batch) {
        keel_random random = keel_random_for(source, batch.entities[i]);
        keel_send(hits, Hit, (int32_t)keel_random_below(&random, 100), batch.entities[i]);
        keel_send(letters, Letter);
    }
}

KEEL_SYSTEM(keep_journal, (event_reader, Hit, hits), (event_reader, Letter, letters),
            (event_reader, Page, pages), (event_reader, Ping, pings), (write, Journal, journal), (time, time))
{
    const uint64_t counts[] = {keel_event_dropped(hits), keel_event_count(letters), keel_event_count(pages),
                               keel_event_count(pings), (uint64_t)time->now_ns};
    journal->digest =
        keel_hash_values(journal->digest, KEEL_TYPE(uint64_t), counts, sizeof counts / sizeof *counts);
    KEEL_EVENTS(Hit, hit, hits)
        journal->digest = keel_hash_values(journal->digest, KEEL_TYPE(Hit), hit, 1);
}

KEEL_CONDITION(every_fourth_tick, (time, time), (event_reader, Hit, hits))
{
    return time->tick % 4 == 0;
}

KEEL_SYSTEM(draw, (event_reader, Letter, letters), (random, "fuses", random))
{
    keel_random_bits(random);
}

void build_scene(uint32_t threads, uint64_t seed)
{
    build_on(threads, &keel_core_module);
    if (!builder)
        return;
    keel_add_resource(builder, keel_random_config, seed);
    keel_add_event(builder, Hit, .capacity = 8);
    keel_add_state(builder, Journal);
    keel_add_system(builder, KEEL_STARTUP, light_fuses);
    keel_add_system(builder, KEEL_UPDATE, juggle_timers);
    keel_add_system(builder, KEEL_UPDATE, keep_journal);
    keel_add_system(builder, KEEL_UPDATE, keep_journal, .name = "slow",
                    .when = KEEL_FUNCTION(every_fourth_tick));
    keel_add_system(builder, KEEL_UPDATE_POST, strike, .after = KEEL_FLUSH);
    keel_add_system(builder, KEEL_RENDER, draw);
}
