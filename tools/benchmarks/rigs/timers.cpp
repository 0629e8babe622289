/* Timers that are due in every tick: among very many that only wait, and alone. */
#include "keel.hpp"

namespace
{

constexpr size_t waiting_for_each_due = 10'000;
constexpr int64_t tick_ns = KEEL_SECOND / 60;
constexpr int64_t seconds_in_day = 86'400;

KEEL_EVENT(Alarm, (uint64_t, number));
KEEL_STATE(Heard, (uint64_t, count), (uint64_t, hash));

KEEL_SYSTEM(hear, (event_reader, Alarm, alarms), (write, Heard, heard))
{
    KEEL_EVENTS(Alarm, alarm, alarms) {
        heard->count++;
        heard->hash = heard->hash * 31 + alarm->number;
    }
}

class KeelTimers : public Rig
{
    size_t due, waiting;
    size_t ticks = 0;
    Game game;

  public:
    /* The due ones are started at even gaps among the others, so that they do not lie together in memory. */
    KeelTimers(size_t due, size_t waiting) : due(due), waiting(waiting)
    {
        keel_builder *builder = new_builder();
        keel_add_state(builder, Heard);
        keel_add_system(builder, KEEL_UPDATE, hear);
        game = start_game(builder);

        keel_timers *timers = keel_game_timers(game.get());
        size_t started = 0;
        for (size_t number = 0; number < due; number++) {
            keel_start_timer(timers, .interval_ns = tick_ns, .event = KEEL_VALUE(Alarm, number));
            for (; started < waiting / due * (number + 1); started++) {
                const int64_t seconds = seconds_in_day + scatter(started, "delay", seconds_in_day);
                const int64_t ticks = seconds * 60 + scatter(started, "tick", 60);
                keel_start_timer(timers, .delay_ns = ticks * tick_ns,
                                 .event = KEEL_VALUE(Alarm, due + started));
            }
        }
    }

    void run() override
    {
        keel_game_update(game.get());
        ticks++;
    }

    uint64_t digest() override
    {
        const Heard heard = *keel_state(game.get(), Heard);
        expect(heard.count == due * ticks, "timers: not every due timer fired once a tick");
        expect(keel_timers_count(keel_game_timers(game.get())) == due + waiting, "timers: some are gone");
        return heard.hash;
    }
};

} // namespace

/* The count is of those that are due. */
Lineup timers_waiting(size_t count)
{
    Lineup lineup;
    lineup.enter<KeelTimers>({keel_name}, count, count * waiting_for_each_due);
    lineup.enter<KeelTimers>({keel_name, {}, "alone"}, count, size_t{0});
    return lineup;
}
