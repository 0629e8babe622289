/* The moments: holding new ones, reusing old ones, and keeping to the limits. */
#include "history.h"

static void destroy_moment(keel_history *history, history_moment *moment)
{
    history->bytes -= moment->bytes;
    keel_snapshot_destroy(moment->snapshot);
    keel_allocator_release(history->allocator, moment->used, 2 * history->set_size, history->set_alignment);
}

void kg_history_release_moments(keel_history *history)
{
    ARRAY_EACH(moment, history->moments)
        destroy_moment(history, moment);
    array_release(history->allocator, &history->moments);
}

void kg_history_weigh(keel_history *history, history_moment *moment)
{
    history->bytes -= moment->bytes;
    moment->bytes = sizeof *moment + (2 * history->set_size) + keel_snapshot_size(moment->snapshot);
    history->bytes += moment->bytes;
}

static bool add_spare(keel_history *history)
{
    history_moment moment = {0};
    if (array_reserve(history->allocator, &history->moments, 1))
        moment.used = allocate(history->allocator, 2 * history->set_size, history->set_alignment);
    if (!moment.used)
        return GAME_FAIL(history->game, MEMORY, "out of memory adding tick %" PRIu64 " to the history",
                         keel_game_tick(history->game));

    moment.wanted = moment.used + history->set_size;
    moment.snapshot = create_game_snapshot(history->game);
    if (!moment.snapshot) {
        destroy_moment(history, &moment);
        return false;
    }
    array_append(&history->moments, moment);
    return true;
}

void kg_history_set_confirmed(keel_history *history, uint64_t tick)
{
    history->confirmed = tick;
    keel_game_confirm_events(history->game, tick);
}

/* The oldest moment becomes a spare. */
static void retire_oldest(keel_history *history)
{
    history_moment *moments = history->moments.items;
    history_moment oldest = moments[0];
    history->held--;
    history->oldest++;
    memmove(moments, moments + 1, history->held * sizeof *moments);
    moments[history->held] = oldest;

    if (history->confirmed >= history->oldest)
        return;
    kg_history_set_confirmed(history, history->oldest);
    if (history->config.predicts)
        (void)GAME_FAIL(history->game, LIMIT,
                        "tick %" PRIu64 " was not confirmed, but can no longer be corrected: the history has "
                        "room for %" PRIu32
                        " ticks and %zu bytes; stall while keel_history_describe says that it "
                        "is full, or raise the limits in keel_history_config",
                        history->oldest, history->config.ticks, history->config.bytes);
}

static bool has_room(const keel_history *history)
{
    if (!history->held || history->moments.count > history->held)
        return true;
    return history->held <= history->config.ticks &&
           history->bytes + history->moments.items[history->held - 1].bytes <= history->config.bytes;
}

/* Snapshots grow with the game, and when they are first reused, so predictions get only half of the bytes. */
bool kg_history_is_full(const keel_history *history)
{
    uint64_t present = keel_game_tick(history->game);
    if (present <= history->confirmed || !moment_at(history, present))
        return false;
    size_t bytes = moment_at(history, present)->bytes;
    for (uint64_t tick = history->confirmed; tick <= present; tick++)
        bytes += moment_at(history, tick)->bytes;
    return present - history->confirmed >= history->config.ticks || bytes > history->config.bytes / 2;
}

void kg_history_trim(keel_history *history)
{
    while (history->bytes > history->config.bytes && history->moments.count > 1) {
        /* After going back to the oldest tick, it is the way forward that must give. */
        if (history->moments.count == history->held && keel_game_tick(history->game) == history->oldest)
            history->held--;
        if (history->moments.count == history->held)
            retire_oldest(history);
        destroy_moment(history, &history->moments.items[--history->moments.count]);
    }
    if (history->held && !moment_at(history, history->confirmed))
        history->confirmed = history->oldest + history->held - 1;

    if (history->bytes > history->config.bytes && !history->reported_size) {
        history->reported_size = true;
        (void)GAME_FAIL(
            history->game, LIMIT,
            "the history cannot go back: one tick takes %zu bytes, and it has room for %zu; raise "
            "`bytes` in keel_history_config",
            history->bytes, history->config.bytes);
    }
}

static void copy_latched(const keel_history *history, unsigned char *set)
{
    ARRAY_EACH(input, history->inputs)
        memcpy(set + input->offset, input->latched, input->type->size);
}

bool kg_history_fill(keel_history *history, history_moment *moment)
{
    bool captured = keel_game_capture(history->game, moment->snapshot);
    kg_history_weigh(history, moment);
    if (captured) {
        copy_latched(history, moment->used);
        copy_latched(history, moment->wanted);
        moment->stale = false;
    }
    return captured;
}

bool kg_history_hold(keel_history *history)
{
    uint64_t tick = keel_game_tick(history->game);
    history->held = tick - history->oldest;
    if (history->held && history->confirmed >= tick)
        history->confirmed = tick - 1;
    if (!has_room(history))
        retire_oldest(history);

    bool ok = (history->moments.count > history->held || add_spare(history)) &&
              kg_history_fill(history, &history->moments.items[history->held]);
    history->held += ok;
    if (ok && !history->config.predicts)
        history->confirmed = tick;
    kg_history_trim(history);
    return ok;
}
