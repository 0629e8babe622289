/* Events: typed messages from systems to systems, and to listeners.
 *
 * A reader gets each event exactly once, however often it runs: in the same tick if it runs after the writer,
 * otherwise the next time that it runs. Events wait until every reader has had them, up to a capacity; past
 * that the oldest are dropped and counted. Sending a value hands it over, unless the call fails. No value,
 * or NULL, sends a tag or the type's default.
 *
 * Events of all types have one order, so systems that have writers never overlap; their batches do. Readers
 * in RENDER get copies outside the game's state, and none from a tick that is keel_game_resimulating.
 *
 * Calls that take the game are for the host between ticks, and for code that has the game to itself, as
 * listeners do. */
#ifndef KEEL_MODULES_EVENT_H
#define KEEL_MODULES_EVENT_H

#include <keel/game/data.h>
#include <keel/game/system.h>

/* "keel.event" */
KEEL_API const keel_module keel_event_module;

/* A tag can be an event too. A type needs no registration, and may be made at run time. */
#define KEEL_EVENT(T, ...) KEEL_STRUCT(T, __VA_ARGS__)

#define KEEL_DEFAULT_EVENT_CAPACITY 65536

typedef struct keel_event_desc {
    size_t capacity; /* how many of the latest events wait for a reader. 0: the default */
} keel_event_desc;

/* Optional: keel_add_event(builder, Hit, .capacity = 256). */
#define keel_add_event(builder, ...)                                                            \
    KEEL_M_QUIET(keel_builder_add_event(KEEL_M_HANDLE(keel_builder, builder),                   \
                                        &KEEL_M_JOIN(keel_type_of_, KEEL_M_FIRST(__VA_ARGS__)), \
                                        KEEL_M_OPTIONS(keel_event_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_event(keel_builder *builder, const keel_type *type,
                                     const keel_event_desc *desc);

typedef struct keel_event_writer keel_event_writer;
typedef struct keel_event_reader keel_event_reader;

/* (event_writer, T, name) and (event_reader, T, name). */
#define KEEL_PARAMETER_event_writer(T, name) \
    KEEL_PARAMETER(keel_event_writer *, name, "event_writer", KEEL_TYPE(T), NULL, NULL)
#define KEEL_PARAMETER_event_reader(T, name) \
    KEEL_PARAMETER(const keel_event_reader *, name, "event_reader", KEEL_TYPE(T), NULL, NULL)

/* (confirmed_reader, T, name), in RENDER only, for what must never be taken back, such as a victory. It gets
 * a tick's events once that tick is confirmed (keel/modules/history.h), from its final run. The host's events
 * count as the latest tick's, and those that wait count towards the capacity. In a game that does not predict
 * it is like any reader. */
#define KEEL_PARAMETER_confirmed_reader(T, name) \
    KEEL_PARAMETER(const keel_event_reader *, name, "confirmed_reader", KEEL_TYPE(T), NULL, NULL)

/* keel_send(hits, Hit, .damage = 3). Readers see it once the writing system has finished. */
#define keel_send(writer, ...) \
    KEEL_M_ADD(keel_event_writer_send, KEEL_M_HANDLE(keel_event_writer, writer), __VA_ARGS__)
#define keel_send_from(writer, T, ...)                                             \
    keel_event_writer_send(KEEL_M_HANDLE(keel_event_writer, writer), KEEL_TYPE(T), \
                           KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_event_writer_send(keel_event_writer *writer, const keel_type *type, const void *event);

/* A run of a system is shown the events that have come since its last run, whether or not it looks, and every
 * batch is shown the same. They are valid until the system returns. A tag has no values to loop over: use
 * keel_event_count.
 *
 *   KEEL_EVENTS(Hit, hit, hits)
 *       total += hit->damage; */
/* clang-format off */
#define KEEL_EVENTS(T, event, reader)                                                           \
    for (const T *event = (const T *)keel_event_first(KEEL_M_CONST_HANDLE(keel_event_reader, reader), KEEL_TYPE(T)),                    \
                 *keel_end_##event = event ? event + keel_event_count(KEEL_M_CONST_HANDLE(keel_event_reader, reader)) : NULL;           \
         event != keel_end_##event; event++)
/* clang-format on */
/* How many events this run is shown. */
KEEL_API size_t keel_event_count(const keel_event_reader *reader);
/* The first of an array. NULL for a tag, if there are none or, with a report, if the reader is of another
 * type. */
KEEL_API const void *keel_event_first(const keel_event_reader *reader, const keel_type *type);
/* How many this reader missed since its last run, because of the capacity. */
KEEL_API uint64_t keel_event_dropped(const keel_event_reader *reader);

/* The name of the system in UPDATE_POST, before the flush, in which listeners hear what writers have sent. */
#define KEEL_DISPATCH "keel.dispatch"

/* Listeners may emit and send. An emit nested deeper than this is refused. What they send is heard in the
 * same dispatch, for up to this many rounds; then it reports an error and leaves the rest for the next. */
#define KEEL_MAX_EVENT_DEPTH 64

/* Listeners hear it at once, and readers at their next run. */
#define keel_emit(game, ...) KEEL_M_ADD(keel_game_emit, KEEL_M_HANDLE(keel_game, game), __VA_ARGS__)
#define keel_emit_from(game, T, ...) \
    keel_game_emit(KEEL_M_HANDLE(keel_game, game), KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_game_emit(keel_game *game, const keel_type *type, const void *event);

/* Queues it as a writer would: listeners hear it in UPDATE_POST. They never miss one, so the host is refused
 * once as many events wait for a tick as the type's capacity, or the default if that is more. */
#define keel_send_event(game, ...) KEEL_M_ADD(keel_game_send, KEEL_M_HANDLE(keel_game, game), __VA_ARGS__)
#define keel_send_event_from(game, T, ...) \
    keel_game_send(KEEL_M_HANDLE(keel_game, game), KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)))
KEEL_API bool keel_game_send(keel_game *game, const keel_type *type, const void *event);

/* For a module that predicts, as the history does. Makes the ticks to come predictions, and discards the
 * events of earlier ones. Without this module it does nothing. */
KEEL_API bool keel_game_predict_events(keel_game *game);
/* Likewise: releases the events of the predictions up to that tick to the confirmed readers. */
KEEL_API bool keel_game_confirm_events(keel_game *game, uint64_t tick);

/* Never 0, and never reused. */
typedef uint64_t keel_subscription;
/* `event` is lent for the call, and NULL for a tag. */
typedef void keel_event_listener(keel_game *game, const void *event, void *context);

/* Listeners are called in the order that they subscribed. One added during a dispatch hears later events
 * only, and one removed hears no more. Subscriptions are code, not state: a restore leaves them as they
 * are. `context` is borrowed until the subscription ends. 0 on failure. */
#define keel_subscribe(game, T, listener, context) \
    keel_game_subscribe(KEEL_M_HANDLE(keel_game, game), KEEL_TYPE(T), listener, context)
KEEL_API keel_subscription keel_game_subscribe(keel_game *game, const keel_type *type,
                                               keel_event_listener *listener, void *context);
/* False, with no report, if it has ended already. */
KEEL_API bool keel_game_unsubscribe(keel_game *game, keel_subscription subscription);

typedef struct keel_event_info {
    const keel_type *type;
    uint64_t sent; /* so far, re-simulated ticks included. A diagnostic, outside snapshots and hashes */
    size_t unread; /* that wait for some reader in the simulation */
    size_t capacity;
    size_t readers;
    size_t listeners;
} keel_event_info;

/* For tools, between ticks: lists the types of event that the game has met, by name. Returns false past the
 * last, and without the module. */
KEEL_API bool keel_game_event_at(const keel_game *game, size_t index, keel_event_info *info);

#endif
