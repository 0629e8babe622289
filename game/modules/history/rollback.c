/* Rollback: correcting past inputs, running their ticks again, and confirming them. */
#include "history.h"

static const history_input *find_input(const keel_history *history, const keel_type *type, const char *doing)
{
    if (!keel_type_check(type, keel_game_error_handler(history->game)))
        return NULL;
    ARRAY_EACH(input, history->inputs)
        if (keel_type_key(input->type) == keel_type_key(type))
            return input;
    (void)GAME_FAIL(history->game, NOT_FOUND, "cannot %s: %s was not added to the builder as an input", doing,
                    type->name);
    return NULL;
}

bool keel_history_get_input(const keel_game *game, uint64_t tick, const keel_type *input, void *out)
{
    const char *doing = "get a past input";
    const keel_history *history = kg_history_find(game, doing);
    const history_input *found = history ? find_input(history, input, doing) : NULL;
    if (found && !out)
        return GAME_FAIL(game, ARGUMENT, "cannot %s: the pointer to the %s is NULL", doing, input->name);
    const history_moment *moment = found ? moment_at(history, tick) : NULL;
    if (moment)
        memcpy(out, moment->wanted + found->offset, found->type->size);
    return moment;
}

static bool check_has_run(const keel_game *game, uint64_t tick, const char *verb)
{
    return tick <= keel_game_tick(game) ||
           GAME_FAIL(game, ARGUMENT, "cannot %s tick %" PRIu64 ": the game is only at tick %" PRIu64, verb,
                     tick, keel_game_tick(game));
}

bool keel_history_set_input(keel_game *game, uint64_t tick, const keel_type *input, const void *value)
{
    const char *doing = "correct an input";
    const keel_history *history = kg_history_find_idle(game, doing);
    const history_input *found = history ? find_input(history, input, doing) : NULL;
    if (!found || !check_has_run(game, tick, "correct"))
        return false;
    if (tick <= history->confirmed)
        return GAME_FAIL(
            game, LIFECYCLE, "cannot correct tick %" PRIu64 ": ticks up to %" PRIu64 " are confirmed%s", tick,
            history->confirmed, history->config.predicts ? "" : "; set `predicts` in keel_history_config");
    return keel_value_copy(found->type, moment_at(history, tick)->wanted + found->offset, value, NULL);
}

/* Hashes leave out padding, which a comparison of bytes would take for a change. */
static bool needs_rerun(const keel_history *history, const history_moment *moment)
{
    ARRAY_EACH(input, history->inputs)
        if (keel_hash_values(0, input->type, moment->used + input->offset, 1) !=
            keel_hash_values(0, input->type, moment->wanted + input->offset, 1))
            return true;
    return moment->stale;
}

/* The earliest prediction up to `last` that must run again, or 0. */
static uint64_t first_to_rerun(const keel_history *history, uint64_t last)
{
    for (uint64_t tick = history->confirmed + 1; tick <= last; tick++)
        if (needs_rerun(history, moment_at(history, tick)))
            return tick;
    return 0;
}

static void set_inputs(const keel_history *history, const unsigned char *set)
{
    ARRAY_EACH(input, history->inputs)
        keel_game_set_input(history->game, input->type, set + input->offset);
}

static bool read_next_input(void *room, keel_section *section)
{
    for (keel_record record; keel_section_next(section, &record);)
        if (strcmp(record.label, "next") == 0)
            return keel_value_copy(record.type, room, record.values, NULL);
    return false;
}

/* Brings the present's snapshot up to date, as the way back from a failure. It is also the one place where
 * the inputs for the next tick can be read. */
static bool keep_present(keel_history *history, history_moment *present)
{
    bool ok = keel_game_capture(history->game, present->snapshot);
    kg_history_weigh(history, present);
    ARRAY_EACH(input, history->inputs)
        ok = ok && keel_snapshot_read(present->snapshot,
                                      &(keel_section_desc){.name = input->section,
                                                           .read = read_next_input,
                                                           .owner = history->pending + input->offset});
    return ok;
}

static bool restore(keel_history *history, uint64_t tick)
{
    history_moment *moment = moment_at(history, tick);
    bool ok = keel_game_restore(history->game, moment->snapshot);
    kg_history_weigh(history, moment);
    return ok;
}

static bool rerun_tick(keel_history *history, uint64_t tick)
{
    history_moment *moment = moment_at(history, tick);
    moment->stale = true;
    set_inputs(history, moment->wanted);
    if (!keel_game_update(history->game))
        return false;
    if (keel_game_tick(history->game) != tick)
        return GAME_FAIL(history->game, LIFECYCLE,
                         "cannot re-simulate: a service moved the game to tick %" PRIu64
                         " after tick %" PRIu64,
                         keel_game_tick(history->game), tick);
    return kg_history_fill(history, moment);
}

static bool rerun(keel_history *history, uint64_t first, uint64_t present)
{
    if (!keep_present(history, moment_at(history, present)) || !restore(history, first - 1))
        return false;
    history->held = present - history->oldest + 1;
    for (uint64_t tick = first; tick <= present; tick++) {
        if (rerun_tick(history, tick))
            continue;
        if (!restore(history, present))
            keel_game_invalidate(history->game);
        return false;
    }
    set_inputs(history, history->pending);
    return true;
}

bool keel_history_resimulate(keel_game *game, uint32_t *ticks)
{
    if (ticks)
        *ticks = 0;
    keel_history *history = kg_history_find_idle(game, "re-simulate");
    uint64_t present = keel_game_tick(game);
    uint64_t first = history ? first_to_rerun(history, present) : 0;
    if (!first)
        return history;

    history->steering = true;
    bool ok = rerun(history, first, present);
    history->steering = false;
    kg_history_trim(history);
    if (ok && ticks)
        *ticks = (uint32_t)(present - first + 1);
    return ok;
}

bool keel_history_confirm(keel_game *game, uint64_t tick)
{
    keel_history *history = kg_history_find_idle(game, "confirm a tick");
    if (!history || !check_has_run(game, tick, "confirm"))
        return false;
    uint64_t waiting = first_to_rerun(history, tick);
    if (waiting)
        return GAME_FAIL(game, LIFECYCLE,
                         "cannot confirm tick %" PRIu64 ": tick %" PRIu64
                         " has been corrected; call keel_history_resimulate first",
                         tick, waiting);
    if (tick > history->confirmed)
        kg_history_set_confirmed(history, tick);
    return true;
}
