/* The steps that need the town. */
#include "calls.h"

#include <keel/modules/timer.h>

static const keel_type *pick_relation(caller *caller)
{
    return pick(caller, 2) ? KEEL_TYPE(keel_parent) : KEEL_TYPE(Follows);
}

static bool record_into(caller *caller, keel_commands *commands)
{
    sample sample;
    keel_edit edit = pick_edit(caller, &sample);
    keel_entity entity = pick_entity(caller);
    keel_entity other = pick_entity(caller);
    switch (pick(caller, 8)) {
    case 0:
        return remember(caller, keel_commands_spawn(commands, &(keel_value){sample.type, sample.data, 0}, 1));
    case 1:
        return keel_cmd_despawn(commands, entity);
    case 2:
        return keel_commands_edit(commands, entity, edit);
    case 3: {
        const keel_type *relation = pick_relation(caller);
        return keel_commands_link(commands, entity, relation, other, pick_entity(caller));
    }
    case 4:
        return remember(caller, keel_commands_instantiate(commands, pick_name(caller), &edit, 1));
    case 5:
        return remember(caller, keel_commands_clone_tree(commands, entity, &edit, other % 2));
    case 6:
        return keel_commands_reparent_in_place(commands, entity, other);
    default:
        return keel_cmd_custom(commands, Gift, entity, 5);
    }
}

static bool record(caller *caller)
{
    return record_into(caller, keel_game_commands(caller->game));
}

static bool start_timer(caller *caller)
{
    static const int64_t spans[] = {0, 5 * KEEL_MILLISECOND, 20 * KEEL_MILLISECOND, KEEL_SECOND, INT64_MAX,
                                    -1};
    sample sample;
    pick_sample(caller, &sample);
    keel_timer_desc desc = {.event = {sample.type, sample.data, 0}};
    desc.delay_ns = spans[pick(caller, LENGTH(spans))];
    desc.interval_ns = spans[pick(caller, LENGTH(spans))];
    desc.repeats = 1 + pick(caller, 3);
    keel_timer timer = keel_timer_start(keel_game_timers(caller->game), &desc);
    caller->timers[pick(caller, TIMER_COUNT)] = timer;
    AUDIT(!timer || keel_timer_pending(keel_game_timers(caller->game), timer, NULL));
    return timer != 0;
}

static bool change_timer(caller *caller)
{
    keel_timers *timers = keel_game_timers(caller->game);
    keel_timer timer = caller->timers[pick(caller, TIMER_COUNT)];
    bool pending = keel_timer_pending(timers, timer, NULL);
    uint8_t choice = pick(caller, 3);
    AUDIT((choice ? keel_timer_set_paused(timers, timer, choice == 1) : keel_timer_cancel(timers, timer)) ==
          pending);
    return true;
}

/* Asking for the list and recording into it are two calls, and only the second may fail here. */
static bool record_for_timer(caller *caller)
{
    keel_commands *list =
        keel_timer_commands(keel_game_timers(caller->game), caller->timers[pick(caller, TIMER_COUNT)]);
    if (list)
        record_into(caller, list);
    return list != NULL;
}

static bool send(caller *caller)
{
    if (pick(caller, 2))
        return keel_emit(caller->game, Birth, pick_entity(caller));
    return keel_game_send(caller->game, KEEL_TYPE(Bell), &(Bell){take_byte(&caller->input)});
}

static bool request_mode(caller *caller)
{
    uint8_t choice = pick(caller, 6);
    return keel_modes_request(keel_game_modes(caller->game), KEEL_TYPE(Light), choice % 3, choice >= 3);
}

static bool switch_system(caller *caller)
{
    static const char *const names[] = {"grow_old",      "listen",    "cheer",           "mourn",
                                        KEEL_FLUSH,      KEEL_TIMERS, KEEL_DISPATCH,     KEEL_SPATIAL,
                                        KEEL_TRANSFORMS, "draw",      KEEL_MODE_CHANGES, "nothing"};
    const char *name = names[pick(caller, LENGTH(names))];
    return keel_game_enable(caller->game, name, pick(caller, 2));
}

static bool use_asset(caller *caller)
{
    keel_assets *assets = keel_game_assets(caller->game);
    const char *key = pick_name(caller);
    switch (pick(caller, 4)) {
    case 0:
        return keel_acquire(assets, Song, key) != 0;
    case 1:
        return keel_asset_release(assets, keel_asset_of(Song, key));
    case 2:
        return keel_asset_pin(assets, keel_asset_of(Song, key), pick(caller, 4));
    default:
        return keel_assets_unpin(assets, pick(caller, 4));
    }
}

static bool correct_the_past(caller *caller)
{
    uint64_t tick = keel_game_tick(caller->game) - pick(caller, 6);
    return pick(caller, 3) ? keel_correct_input(caller->game, tick, Wind, .push = 9)
                           : keel_history_confirm(caller->game, tick);
}

static bool go_back(caller *caller)
{
    uint64_t tick = keel_game_tick(caller->game) + 2 - pick(caller, 8);
    const keel_snapshot *held = keel_history_snapshot(caller->game, tick);
    uint64_t hash = keel_snapshot_hash(held);
    bool done = keel_history_seek(caller->game, tick);
    AUDIT(!done || (held && keel_game_hash(caller->game) == hash));
    return done;
}

static call_step *const steps[] = {record, record,       start_timer,   change_timer, record_for_timer,
                                   send,   request_mode, switch_system, use_asset,    correct_the_past,
                                   go_back};

const call_list game_calls = {steps, LENGTH(steps)};

/* ---- Those of several stages ---- */

static bool link_now(caller *caller)
{
    const keel_type *relation = pick_relation(caller);
    keel_entity source = pick_entity(caller);
    keel_entity target = pick_entity(caller);
    keel_entity before = pick(caller, 4) ? KEEL_NULL_ENTITY : pick_entity(caller);
    bool done = keel_game_link(caller->game, source, relation, target, before);
    AUDIT(!done || keel_links_target(keel_game_links(caller->game, relation), source) == target);
    return done;
}

static bool reparent(caller *caller)
{
    keel_entity child = pick_entity(caller);
    return keel_game_reparent_in_place(caller->game, child, pick_entity(caller));
}

static bool use_prefab(caller *caller)
{
    keel_game *game = caller->game;
    sample sample;
    keel_edit edit = pick_edit(caller, &sample);
    const keel_value value = {sample.type, sample.data, 0};
    const char *name = pick_name(caller);
    keel_entity entity = pick_entity(caller);
    switch (pick(caller, 7)) {
    case 0:
        return remember(caller, keel_prefab_define(game, name, &value, 1));
    case 1:
        return remember(caller, keel_prefab_define_child(game, entity, name, &value, 1));
    case 2:
        return remember(caller, keel_prefab_define_variant(game, name, "cart", &edit, 1));
    case 3:
        return keel_prefab_adopt(game, name, entity);
    case 4:
        return remember(caller, keel_game_instantiate(game, name, &edit, 1));
    case 5:
        return keel_game_instantiate_many(game, name, NULL, 3, &value, 1);
    default:
        return remember(caller, keel_game_clone_tree(game, entity, &edit, pick(caller, 2)));
    }
}

static bool play(caller *caller)
{
    switch (pick(caller, 4)) {
    case 0:
        return keel_game_flush(caller->game);
    case 1:
        return keel_game_advance(caller->game, pick(caller, 70) * KEEL_MILLISECOND, NULL);
    default:
        return play_town(caller->game, 1);
    }
}

static bool resimulate(caller *caller)
{
    uint64_t tick = keel_game_tick(caller->game);
    bool done =
        pick(caller, 4) ? keel_history_resimulate(caller->game, NULL) : keel_history_capture(caller->game);
    AUDIT(!done || keel_game_tick(caller->game) == tick);
    return done;
}

static call_step *const long_steps[] = {link_now,   link_now, reparent, use_prefab,
                                        use_prefab, play,     play,     resimulate};

const call_list long_game_calls = {long_steps, LENGTH(long_steps)};
