/* Getting errors to the user's handler on the game's own thread, in serial order.
 *
 * While a stage runs on several threads, each call logs its errors, and the logs are emptied in order when
 * the stage ends. An error from the world or a service names no call, so it goes to the one that is running
 * on its thread. At any other time an error goes straight to the handler. */
#ifndef KG_ERRORS_H
#define KG_ERRORS_H

#include "support/array.h"

#include <keel/game/system.h>

#include <stdarg.h>

enum {
    MESSAGE_CAPACITY = 1024
};

typedef struct error_log {
    buffer entries;             /* for each error, its code in a byte, then its message */
    keel_error_handler catcher; /* hears them at once instead, if it is set */
    bool overflowed;
    bool lock;
} error_log;

static inline void spin_lock(bool *lock)
{
    while (__atomic_test_and_set(lock, __ATOMIC_ACQUIRE))
        continue;
}

static inline void spin_unlock(bool *lock)
{
    __atomic_clear(lock, __ATOMIC_RELEASE);
}

/* Handlers. Their contexts are a game, a call, and a game. */
void kg_report_for_game(const keel_error *error, void *context);
void kg_report_for_call(const keel_error *error, void *context);
void kg_report_for_scheduler(const keel_scheduler_error *error, void *game);

/* Formats `prefix` and the message, and reports them. Returns false. */
bool kg_report_list(const keel_error_handler *handler, keel_error_code code, const char *prefix,
                    const char *format, va_list arguments) __attribute__((format(KEEL_M_PRINTF, 4, 0)));

void kg_errors_deliver(keel_game *game);

#endif
