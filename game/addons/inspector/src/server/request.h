/* One request, from its first header to its answer.
 *
 * The network's thread fills it in and queues it. From then until `answered` it is the game's thread's. */
#ifndef KI_REQUEST_H
#define KI_REQUEST_H

#include "support/text.h"
#include "writer.h"

#include <keel/game.h>

#include <inttypes.h>
#include <stdatomic.h>

enum {
    MOST_PARAMETERS = 32,
    LARGEST_BODY = 64 << 10,
    DEFAULT_PAGE = 100,
    LARGEST_PAGE = 500,
    SCAN_BATCH = 256,
};

typedef enum status {
    STATUS_OK = 200,
    STATUS_REDIRECT = 308,
    STATUS_BAD = 400,
    STATUS_FORBIDDEN = 403,
    STATUS_NOT_FOUND = 404,
    STATUS_WRONG_METHOD = 405,
    STATUS_CONFLICT = 409,
    STATUS_GONE = 410,
    STATUS_TOO_LARGE = 413,
    STATUS_FAILED = 500,
    STATUS_STOPPED = 503,
} status;

typedef struct request request;

typedef struct route {
    const char *method;
    const char *name;
    /* Runs on the game's thread. Returns false after ki_refuse. */
    bool (*answer)(request *request);
    const char *parameters; /* that it takes, with a space on both sides of each */
    enum {
        ROUTE_EDITS = 1,
        ROUTE_HAS_BODY = 2,
    } flags;
} route;

typedef struct parameter {
    const char *name;
    const char *value;
} parameter;

typedef struct tally {
    const keel_type *component;
    uint64_t count;
} tally;

/* How far a walk over entities has got. One that outlasts a turn's budget goes on from here in the next. */
typedef struct progress {
    bool begun;
    unsigned pass;
    size_t table;
    size_t row;
    uint64_t latest; /* child or timer */
    uint64_t matches;

    ARRAY(keel_entity) first; /* matches, as far as they might be sorted */
    ARRAY(keel_entity) page;
    uint64_t spawned, despawned, changed;
    ARRAY(tally) tallies;
} progress;

struct request {
    struct request *next; /* in the queue */
    struct MHD_Connection *connection;
    const route *route;
    parameter parameters[MOST_PARAMETERS]; /* the texts are the connection's */
    size_t parameter_count;
    buffer body;
    bool oversized;

    struct keel_inspector *inspector;
    keel_game *game;
    int64_t deadline_ns; /* of this turn */
    bool unfinished;     /* the route wants another */
    progress progress;

    status status;
    writer out;
    const char *content_type;                      /* NULL: JSON */
    char allowed[sizeof "GET, PUT, POST, DELETE"]; /* with STATUS_WRONG_METHOD */
    char disposition[sizeof "attachment; filename=tick-18446744073709551615.trace.json"];
    atomic_bool answered;
};

typedef struct window {
    uint64_t offset;
    uint64_t limit;
} window;

static inline bool window_holds(window window, uint64_t index)
{
    return index >= window.offset && index - window.offset < window.limit;
}

/* Replaces the answer with {"error": message}. */
void ki_refuse(request *request, status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define REFUSE(request, status, ...) (ki_refuse(request, STATUS_##status, __VA_ARGS__), false)
#define OUT_OF_MEMORY(request) REFUSE(request, FAILED, "out of memory")
/* For a call that has told the game's own handler why it failed. */
#define GAME_FAILED(request, doing) REFUSE(request, FAILED, "could not " doing "; the game's log says why")
/* Refuses the request with whatever is reported. */
keel_error_handler ki_refusing_handler(request *request);

/* Has the browser save the answer, under a name that tells the tick. */
void ki_attach(request *request, const char *extension);

int64_t ki_now_ns(void);
/* If the turn's budget is spent, asks for another turn and returns true. */
bool ki_yield(request *request);

/* NULL if it was not given. */
const char *ki_parameter(const request *request, const char *name);
/* The rest refuse the request if the parameter is malformed, or missing where there is no default. */
const char *ki_required(request *request, const char *name);
/* Leaves `number` alone if it was not given. */
bool ki_optional_number(request *request, const char *name, uint64_t most, uint64_t *number);
bool ki_number(request *request, const char *name, uint64_t *number);
bool ki_window(request *request, window *window);
bool ki_entity(request *request, const char *name, keel_entity *entity);
/* The body as a value, for keel_json_destroy_value. `name` is for messages. */
void *ki_body(request *request, const keel_type *type, const char *name);
/* The body as true or false. */
bool ki_switch(request *request, bool *enabled);

void ki_request_destroy(request *request);

#endif
