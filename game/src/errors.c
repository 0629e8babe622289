/* Routing each error to its catcher, its log or the handler, and emptying the logs. */
#include "service.h"
#include "system.h"

static void append(keel_game *game, error_log *log, const keel_error *error)
{
    size_t size = strlen(error->message) + 1;
    spin_lock(&log->lock);
    if (buffer_reserve(&game->allocator, &log->entries, 1 + size, 1)) {
        unsigned char *entry = buffer_append(&log->entries, 1 + size, 1);
        entry[0] = (unsigned char)error->code;
        memcpy(entry + 1, error->message, size);
    } else {
        log->overflowed = true;
    }
    spin_unlock(&log->lock);
    __atomic_store_n(&game->logged, true, __ATOMIC_RELAXED);
}

static void route(keel_game *game, error_log *log, const keel_error *error)
{
    bool simulating = game->turn == KEEL_TURN_EXCLUSIVE || game->turn == KEEL_TURN_SYSTEMS;
    if (game->phase == PHASE_BUILDING)
        game->failed = true;
    else if (error->code == KEEL_ERROR_INCOMPLETE ||
             (error->code == KEEL_ERROR_MEMORY && simulating && game->depth))
        keel_game_invalidate(game);

    if (log->catcher.report)
        log->catcher.report(error, log->catcher.context);
    else if (game->deferring)
        append(game, log, error);
    else if (game->on_error.report)
        game->on_error.report(error, game->on_error.context);
    else
        keel_error_report(NULL, error->code, "%s", error->message);
}

static size_t find_on_this_thread(const routine *routine, keel_call **found)
{
    size_t count = 0;
    for (size_t lane = 0; lane < routine->lane_count; lane++) {
        if (__atomic_load_n(&routine->lanes[lane]->thread, __ATOMIC_RELAXED) == this_thread()) {
            *found = routine->lanes[lane];
            count++;
        }
    }
    return count;
}

/* The call that is causing an error. NULL if this thread is in none or, as with fibres, in several. */
static keel_call *culprit(const keel_game *game)
{
    if (game->current || !game->deferring)
        return game->current;
    keel_call *found = NULL;
    size_t count = 0;
    ARRAY_EACH(system, game->systems) {
        count += find_on_this_thread(&(*system)->body, &found);
        ARRAY_EACH(condition, (*system)->conditions)
            count += find_on_this_thread(condition, &found);
    }
    return count == 1 ? found : NULL;
}

/* Where the errors of `call`, or with NULL of the world, go. A service's take their caller's place in the
 * order. A system's stay its own, even on a thread that another system has lent to one of its jobs. */
static error_log *log_of(keel_game *game, keel_call *call)
{
    keel_call *caller = NULL;
    if (game->current || !call || call->routine->service)
        caller = culprit(game);
    else if (find_on_this_thread(call->routine, &caller) != 1)
        caller = NULL;
    call = caller ? caller : call;
    return call ? &call->log : &game->strays;
}

keel_error_handler keel_game_catch_errors(keel_game *game, keel_call *call, keel_error_handler catcher)
{
    if (!game)
        return (keel_error_handler){0};
    error_log *log = log_of(game, call);
    keel_error_handler previous = log->catcher;
    log->catcher = catcher;
    return previous;
}

void kg_report_for_call(const keel_error *error, void *context)
{
    keel_call *call = context;
    const routine *routine = call->routine;
    char message[MESSAGE_CAPACITY];
    snprintf(message, sizeof message, "%s %s: %s", routine->service ? "service" : "system", routine->name,
             error->message);

    error_log *log = log_of(routine->game, call);
    route(routine->game, log, log->catcher.report ? error : &(keel_error){error->code, message});
}

void kg_report_for_game(const keel_error *error, void *context)
{
    keel_game *game = context;
    keel_call *call = culprit(game);
    if (call)
        kg_report_for_call(error, call);
    else
        route(game, &game->strays, error);
}

void kg_report_for_scheduler(const keel_scheduler_error *error, void *game)
{
    static const keel_error_code codes[] = {
        [KEEL_SCHEDULER_ERROR_ARGUMENT] = KEEL_ERROR_ARGUMENT,
        [KEEL_SCHEDULER_ERROR_MEMORY] = KEEL_ERROR_MEMORY,
        [KEEL_SCHEDULER_ERROR_LIFECYCLE] = KEEL_ERROR_LIFECYCLE,
        [KEEL_SCHEDULER_ERROR_DUPLICATE] = KEEL_ERROR_DUPLICATE,
        [KEEL_SCHEDULER_ERROR_NOT_FOUND] = KEEL_ERROR_NOT_FOUND,
        [KEEL_SCHEDULER_ERROR_CYCLE] = KEEL_ERROR_CYCLE,
        [KEEL_SCHEDULER_ERROR_PARAMETER] = KEEL_ERROR_ARGUMENT,
        [KEEL_SCHEDULER_ERROR_THREAD] = KEEL_ERROR_THREAD,
        [KEEL_SCHEDULER_ERROR_FILE] = KEEL_ERROR_FILE,
    };
    kg_report_for_game(&(keel_error){codes[error->code], error->message}, game);
}

bool kg_report_list(const keel_error_handler *handler, keel_error_code code, const char *prefix,
                    const char *format, va_list arguments)
{
    char message[MESSAGE_CAPACITY];
    vsnprintf(message, sizeof message, format, arguments);
    return keel_error_report(handler, code, "%s%s", prefix, message);
}

static void deliver(keel_game *game, error_log *log)
{
    for (size_t at = 0; at < log->entries.size;) {
        const char *message = (const char *)log->entries.bytes + at + 1;
        keel_error_report(&game->on_error, log->entries.bytes[at], "%s", message);
        at += 1 + strlen(message) + 1;
    }
    if (log->overflowed)
        keel_error_report(&game->on_error, KEEL_ERROR_MEMORY,
                          "out of memory: the messages of some errors were lost");
    log->entries.size = 0;
    log->overflowed = false;
}

static void deliver_routine(keel_game *game, const routine *routine)
{
    for (size_t lane = 0; lane < routine->lane_count; lane++)
        deliver(game, &routine->lanes[lane]->log);
}

void kg_errors_deliver(keel_game *game)
{
    game->logged = false;
    ARRAY_EACH(system, game->systems) {
        ARRAY_EACH(condition, (*system)->conditions)
            deliver_routine(game, condition);
        deliver_routine(game, &(*system)->body);
    }
    ARRAY_EACH(service, game->created)
        deliver_routine(game, &(*service)->init);
    deliver(game, &game->strays);
}

const keel_error_handler *keel_game_error_handler(const keel_game *game)
{
    return game ? &game->router : NULL;
}

bool kg_out_of_memory(keel_game *game)
{
    return FAIL(game, MEMORY, "out of memory %s the game", game->phase == PHASE_BUILDING ? "building" : "in");
}
