/* What most modules do: report, find their own service, and make snapshots. On public API alone. */
#ifndef KEEL_SUPPORT_MODULE_H
#define KEEL_SUPPORT_MODULE_H

#include <keel/game.h>

#include <stdarg.h>
#include <stdio.h>

/* Reports to the game, or to stderr if that is NULL, and is false. */
#define GAME_FAIL(game, code, ...) \
    (keel_error_report(keel_game_error_handler(game), KEEL_ERROR_##code, __VA_ARGS__), false)

static inline void report_to_call(const keel_error *error, void *call)
{
    keel_call_fail(call, error->code, "%s", error->message);
}

/* A handler that reports through `call` or, if that is NULL, to the game. It lasts as the block does. */
#define HANDLER_OF(game, call) \
    ((call) ? &(const keel_error_handler){report_to_call, call} : keel_game_error_handler(game))

/* Reports to that handler. Returns false. */
__attribute__((format(KEEL_M_PRINTF, 4, 0))) static inline bool
report_through(const keel_game *game, keel_call *call, keel_error_code code, const char *format,
               va_list arguments)
{
    char message[1024];
    vsnprintf(message, sizeof message, format, arguments);
    return keel_error_report(HANDLER_OF(game, call), code, "%s", message);
}

/* A module's service. Otherwise NULL, and it reports "cannot <doing>", naming the `module` to add. */
static inline void *require_service(const keel_game *game, const keel_type *type, const char *doing,
                                    const char *module)
{
    void *service = keel_game_service(game, type);
    if (!game)
        (void)GAME_FAIL(game, ARGUMENT, "cannot %s: the game is NULL", doing);
    else if (!service)
        (void)GAME_FAIL(game, NOT_FOUND, "cannot %s: add %s to the builder", doing, module);
    return service;
}

/* An empty snapshot on the game's allocator and handler. */
static inline keel_snapshot *create_game_snapshot(const keel_game *game)
{
    return keel_snapshot_create(
        &(keel_snapshot_desc){*keel_game_allocator(game), *keel_game_error_handler(game)});
}

#endif
