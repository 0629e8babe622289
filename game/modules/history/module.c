/* The history module: following the game through ticks and restores, and going back. */
#include "history.h"

#include <keel/modules/sync_test.h>

#include <stdio.h>

#define INPUT_SECTION "input "

enum {
    DEFAULT_TICKS = 120,
    DEFAULT_STANDBY_TICKS = 600,
    DEFAULT_BYTES = 256 << 20
};

/* Declared by keel_history_module. */
KEEL_STRUCT(keel_history_demand, (bool, permanent));

static bool start_afresh(keel_history *history)
{
    history->held = 0;
    history->load_count = keel_game_load_count(history->game);
    history->oldest = history->confirmed = keel_game_tick(history->game);
    history->behind = false;
    if (history->config.predicts)
        keel_game_predict_events(history->game);
    return kg_history_hold(history);
}

static bool hold_latest_tick(keel_history *history)
{
    uint64_t tick = keel_game_tick(history->game);
    if (moment_at(history, tick - 1)) {
        history->behind = !kg_history_hold(history);
        return !history->behind;
    }
    if (history->config.predicts)
        (void)GAME_FAIL(history->game, LIMIT,
                        "predicted ticks up to %" PRIu64
                        " can no longer be corrected: the history missed the one before",
                        tick);
    kg_history_set_confirmed(history, tick);
    return start_afresh(history);
}

static bool is_following(const keel_history *history)
{
    return history->awake && !history->steering && !keel_sync_test_checking(history->game);
}

static void after_start(void *service)
{
    keel_history *history = service;
    if (history->awake)
        start_afresh(history);
}

/* These two are apart from their callers, so that a tick on standby only tests a flag. */
__attribute__((noinline)) static void fall_behind(keel_history *history)
{
    history->behind |= is_following(history);
}

__attribute__((noinline)) static void catch_up(keel_history *history)
{
    if (is_following(history))
        hold_latest_tick(history);
}

static void begin_tick(void *service)
{
    keel_history *history = service;
    if (history->awake)
        fall_behind(history);
}

static void after_tick(void *service)
{
    keel_history *history = service;
    if (history->behind)
        catch_up(history);
}

/* Another's restore to a state that is held counts as going there. Any other, or a load, is a new story. */
static void restored(void *service)
{
    keel_history *history = service;
    if (!is_following(history))
        return;
    const history_moment *moment = moment_at(history, keel_game_tick(history->game));
    history->behind = false;
    if (!moment || history->load_count != keel_game_load_count(history->game) ||
        keel_snapshot_hash(moment->snapshot) != keel_game_hash(history->game))
        start_afresh(history);
}

keel_history *kg_history_find(const keel_game *game, const char *doing)
{
    keel_history *history = require_service(game, KEEL_TYPE(keel_history), doing, "keel_history_module");
    if (history && keel_game_turn(game) == KEEL_TURN_SYSTEMS && !keel_game_check_exclusive(game, doing))
        return NULL;
    return history;
}

static keel_history *find_unoccupied(const keel_game *game, const char *doing)
{
    keel_history *history = kg_history_find(game, doing);
    if (history && history->steering) {
        (void)GAME_FAIL(game, LIFECYCLE, "cannot %s from inside keel_history_resimulate or keel_history_seek",
                        doing);
        return NULL;
    }
    return history;
}

keel_history *kg_history_find_idle(keel_game *game, const char *doing)
{
    keel_history *history = keel_game_check_idle(game, doing) ? find_unoccupied(game, doing) : NULL;
    if (history && !history->awake) {
        (void)GAME_FAIL(game, LIFECYCLE,
                        "cannot %s: the history is on standby; add keel_history_module, or wake it", doing);
        return NULL;
    }
    if (!history || (history->behind && !hold_latest_tick(history)))
        return NULL;
    return history->held || start_afresh(history) ? history : NULL;
}

bool keel_history_set_awake(keel_game *game, bool awake)
{
    const char *doing = awake ? "wake the history" : "put the history on standby";
    keel_history *history = keel_game_check_idle(game, doing) ? find_unoccupied(game, doing) : NULL;
    if (!history || history->permanent || history->awake == awake)
        return history;
    history->awake = awake && start_afresh(history);
    if (!history->awake) {
        history->held = 0;
        history->behind = false;
        kg_history_release_moments(history);
    }
    return history->awake == awake;
}

keel_history_info keel_history_describe(const keel_game *game)
{
    const keel_history *history = kg_history_find(game, "get the history's range");
    if (!history)
        return (keel_history_info){0};
    if (!history->awake) {
        uint64_t present = keel_game_tick(game);
        return (keel_history_info){.oldest = present, .newest = present, .confirmed = present};
    }
    return (keel_history_info){
        .oldest = history->oldest,
        .newest = history->oldest + history->held - (history->held > 0),
        .confirmed = history->confirmed,
        .bytes = history->held ? history->bytes : 0,
        .full = kg_history_is_full(history),
    };
}

const keel_snapshot *keel_history_snapshot(const keel_game *game, uint64_t tick)
{
    const keel_history *history = kg_history_find(game, "get a past tick");
    const history_moment *moment = history ? moment_at(history, tick) : NULL;
    return moment ? moment->snapshot : NULL;
}

bool keel_history_capture(keel_game *game)
{
    keel_history *history = kg_history_find_idle(game, "capture the game for its history");
    if (!history)
        return false;
    uint64_t tick = keel_game_tick(game);
    history_moment *moment = moment_at(history, tick);
    bool captured = keel_game_capture(game, moment->snapshot);
    if (captured)
        history->held = tick - history->oldest + 1;
    kg_history_weigh(history, moment);
    kg_history_trim(history);
    return captured;
}

bool keel_history_seek(keel_game *game, uint64_t tick)
{
    keel_history *history = find_unoccupied(game, "go to another tick");
    if (!history)
        return false;
    history_moment *moment = moment_at(history, tick);
    if (!history->held)
        return GAME_FAIL(game, ABSENT, "cannot go to tick %" PRIu64 ": the history holds nothing yet", tick);
    if (!moment)
        return GAME_FAIL(game, ABSENT,
                         "cannot go to tick %" PRIu64 ": the history holds ticks %" PRIu64 " to %" PRIu64,
                         tick, history->oldest, history->oldest + history->held - 1);

    history->steering = true;
    bool ok = keel_game_restore(game, moment->snapshot);
    history->steering = false;
    kg_history_weigh(history, moment);
    if (!ok)
        return false;
    history->behind = false;
    kg_history_trim(history);
    return keel_game_branch(game);
}

static size_t section_size(const keel_type *input)
{
    return sizeof INPUT_SECTION + strlen(input->name);
}

static bool add_input(keel_history *history, const keel_data_info *data)
{
    const keel_type *type = data->type;
    char *section = array_reserve(history->allocator, &history->inputs, 1)
                        ? allocate(history->allocator, section_size(type), 1)
                        : NULL;
    if (!section)
        return false;
    snprintf(section, section_size(type), INPUT_SECTION "%s", type->name);
    size_t offset = align_up(history->set_size, type->alignment);
    array_append(&history->inputs, ((history_input){type, data->value, offset, section}));
    history->set_size = offset + type->size;
    if (type->alignment > history->set_alignment)
        history->set_alignment = type->alignment;
    return true;
}

static bool lay_out_inputs(keel_history *history)
{
    history->set_alignment = WORD_ALIGNMENT;
    keel_data_info data;
    for (size_t index = 0; keel_game_data_at(history->game, index, &data); index++)
        if (data.role == KEEL_DATA_INPUT && !add_input(history, &data))
            return false;
    history->set_size = align_up(history->set_size ? history->set_size : 1, history->set_alignment);
    history->pending = allocate(history->allocator, history->set_size, history->set_alignment);
    return history->pending;
}

KEEL_SERVICE_INIT(keel_history_init, keel_history, history, (optional_resource, keel_history_config, given),
                  (call, call))
{
    history->game = keel_call_game(call);
    history->allocator = keel_game_allocator(history->game);
    history->config = given ? *given : (keel_history_config){0};
    size_t demands = 0;
    keel_game_declarations(history->game, KEEL_TYPE(keel_history_demand), &demands);
    history->awake = history->permanent = demands > 0;
    if (history->config.predicts && !history->permanent)
        return keel_call_fail(call, KEEL_ERROR_ARGUMENT,
                              "a standby history cannot predict: add keel_history_module");
    if (!history->config.ticks)
        history->config.ticks = history->permanent ? DEFAULT_TICKS : DEFAULT_STANDBY_TICKS;
    history->config.bytes = history->config.bytes ? history->config.bytes : DEFAULT_BYTES;
    return lay_out_inputs(history) ||
           keel_call_fail(call, KEEL_ERROR_MEMORY, "out of memory listing the inputs");
}

static void dispose(void *service)
{
    keel_history *history = service;
    kg_history_release_moments(history);
    keel_allocator_release(history->allocator, history->pending, history->set_size, history->set_alignment);
    ARRAY_EACH(input, history->inputs)
        keel_allocator_release(history->allocator, input->section, section_size(input->type), 1);
    array_release(history->allocator, &history->inputs);
}

static void install_standby(keel_builder *builder)
{
    keel_add_service(builder, keel_history, .size = sizeof(keel_history),
                     .init = KEEL_FUNCTION(keel_history_init), .after_start = after_start, .dispose = dispose,
                     .begin_tick = begin_tick, .after_tick = after_tick, .restored = restored);
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_standby_history_module);
    keel_builder_declare(builder, KEEL_VALUE(keel_history_demand, true));
}

const keel_module keel_standby_history_module = {.name = "keel.standby_history", .install = install_standby};
const keel_module keel_history_module = {.name = "keel.history", .install = install};
