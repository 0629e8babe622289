/* Requests, and carrying them out at the start of a tick. */
#include "mode.h"

#include <keel/modules/replay.h>

keel_modes *keel_game_modes(keel_game *game)
{
    if (!keel_game_check_exclusive(game, "request a mode"))
        return NULL;
    keel_mode_table *table = keel_service(game, keel_mode_table);
    if (!table)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_NOT_FOUND,
                          "cannot request a mode: the game has none; add them with keel_add_mode");
    return table ? &table->host : NULL;
}

bool keel_modes_request(keel_modes *modes, const keel_type *type, int32_t mode, bool restart)
{
    if (!modes)
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot request a mode: `modes` is NULL");
    keel_game *game = modes->table->game;
    keel_turn turn = keel_game_turn(game);
    bool declared = modes->call && turn == KEEL_TURN_SYSTEMS;
    if (!declared && !keel_game_check_exclusive(game, "request a mode"))
        return false;

    const keel_error_handler *on_error = HANDLER_OF(game, declared ? modes->call : NULL);
    mode_machine *machine = kg_mode_require(modes->table, type, "request a mode", on_error);
    if (!machine)
        return false;
    if (!has_mode(type, mode))
        return keel_error_report(on_error, KEEL_ERROR_ARGUMENT,
                                 "cannot request a mode of %s: %d is not one of them", type->name, (int)mode);

    /* Asking for what will be so anyway stays out of the state, so a host may do it every frame. */
    bool stays = mode == machine->mode.current && !restart && machine->request.mode == KEEL_NO_MODE;
    if ((stays && turn == KEEL_TURN_HOST) ||
        (mode == machine->request.mode && restart == machine->request.restart))
        return true;

    bool is_edit = turn == KEEL_TURN_HOST && keel_recording_active(game);
    if (is_edit && !keel_game_check_idle(game, "request a mode during a recording"))
        return false;
    machine->request = (mode_request){mode, restart};
    if (is_edit)
        keel_recording_note_edit(game);
    return true;
}

/* A batch of a machine's `mortals`. */
typedef struct mortal_batch {
    keel_batch head;
    const int32_t *modes;
} mortal_batch;

static void despawn_mortals(keel_mode_table *table, const mode_machine *machine)
{
    table->ending.count = 0;
    size_t most = keel_query_count(machine->mortals);
    if (!array_reserve(keel_game_allocator(table->game), &table->ending, most)) {
        keel_error_report(keel_game_error_handler(table->game), KEEL_ERROR_MEMORY,
                          "out of memory ending the entities of a mode of %s", machine->type->name);
        return;
    }
    keel_iterator loop;
    keel_iterator_open(&loop, machine->mortals, NULL);
    for (mortal_batch batch; keel_iterator_next(&loop, &batch);)
        KEEL_ROWS(row, batch.head)
            if (batch.modes[row] == machine->mode.current)
                array_append(&table->ending, batch.head.entities[row]);
    keel_iterator_close(&loop);
    if (table->ending.count)
        keel_despawn_many(keel_game_world(table->game), table->ending.items, table->ending.count);
}

static const mode_stages *current_stages(const mode_machine *machine)
{
    return &machine->stages[place_of(machine->type, machine->mode.current)];
}

/* Either end may be KEEL_NO_MODE. It recurses only as deep as enums are nested. */
static void change(keel_mode_table *table, mode_machine *machine, int32_t next)
{
    keel_game *game = table->game;
    keel_game_flush(game);
    if (machine->mode.current != KEEL_NO_MODE) {
        machine->mode.next = next;
        for (mode_machine *inner = table->last; inner != machine; inner = inner->earlier) {
            if (inner->outer == machine && inner->mode.current != KEEL_NO_MODE) {
                inner->request = NO_REQUEST;
                change(table, inner, KEEL_NO_MODE);
            }
        }
        keel_game_run_stage(game, current_stages(machine)->exit);
        keel_game_flush(game);
        despawn_mortals(table, machine);
        keel_game_flush(game);
    }
    machine->mode.next = KEEL_NO_MODE;
    machine->mode.previous = machine->mode.current;
    set_current(machine, next);
    if (next != KEEL_NO_MODE) {
        keel_game_run_stage(game, current_stages(machine)->enter);
        keel_game_flush(game);
    }
}

static bool may_have_mode(const mode_machine *machine)
{
    return !machine->outer || (machine->outer->bit & machine->outer_modes);
}

/* Whether it has to start or end. After a load, it is the present program that decides. */
static bool is_misplaced(const mode_machine *machine)
{
    return may_have_mode(machine) != (machine->mode.current != KEEL_NO_MODE);
}

static bool wants_change(const mode_machine *machine)
{
    mode_request request = machine->request;
    return is_misplaced(machine) || (may_have_mode(machine) && request.mode != KEEL_NO_MODE &&
                                     (request.restart || request.mode != machine->mode.current));
}

static const mode_machine *find_unsettled(const keel_mode_table *table)
{
    EACH_MACHINE(machine, table)
        if (wants_change(machine))
            return machine;
    return NULL;
}

static void run_round(keel_mode_table *table)
{
    EACH_MACHINE(machine, table) {
        if (is_misplaced(machine)) {
            change(table, machine, may_have_mode(machine) ? machine->first : KEEL_NO_MODE);
        } else if (wants_change(machine)) {
            /* Taken first, so that one made during the change is kept. */
            int32_t next = machine->request.mode;
            machine->request = NO_REQUEST;
            change(table, machine, next);
        }
    }
}

void kg_modes_change(keel_mode_table *table)
{
    for (unsigned round = 0; round < KEEL_MAX_MODE_ROUNDS && find_unsettled(table); round++)
        run_round(table);

    const mode_machine *unsettled = find_unsettled(table);
    if (unsettled)
        keel_error_report(
            keel_game_error_handler(table->game), KEEL_ERROR_LIMIT,
            "enter and exit systems were still requesting modes of %s after %d rounds; the rest "
            "waits for the next tick",
            unsettled->type->name, KEEL_MAX_MODE_ROUNDS);
    else
        EACH_MACHINE(machine, table)
            machine->request = NO_REQUEST;
}
