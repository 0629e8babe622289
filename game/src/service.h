/* Services, from being added to being disposed of. */
#ifndef KG_SERVICE_H
#define KG_SERVICE_H

#include "routine.h"

typedef enum service_state {
    SERVICE_ADDED,
    SERVICE_WAITING, /* for those that it depends on */
    SERVICE_FAILED,
    SERVICE_READY,
} service_state;

typedef struct service {
    const keel_type *type;
    keel_service_desc desc;
    void *instance;
    routine init;
    callback callbacks[OCCASION_COUNT];
    service_state state;
    bool has_original;            /* one that is not a replacement was added */
    const struct service *wanted; /* what it is waiting for */
} service;

/* A service that is ready. Otherwise NULL, with a report unless its own failure has had one. */
const service *kg_service_require(keel_binding *binding, const keel_type *type);

void kg_services_create(keel_game *game);
/* On failure, stops those that it started. */
bool kg_services_start(keel_game *game);
/* Stops the first `count`, last first. */
void kg_services_stop(keel_game *game, size_t count);
void kg_services_release(keel_game *game);

#endif
