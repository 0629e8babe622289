/* The game's side of the inspector: its service, and what answers each route. All of it runs on the game's
 * thread, while the game is at rest.
 *
 * A route checks all that it was given before it calls the game, so that a mistake is the request's to hear
 * of, and never reaches the game's error handler. */
#ifndef KI_INSPECTOR_H
#define KI_INSPECTOR_H

#include "server/server.h"

#include <keel/addons/inspector.h>
#include <keel/modules/history.h>
#include <keel/modules/relation.h>

/* The time that each system took in each of the latest ticks. */
typedef struct timings {
    bool profiling; /* the inspector has switched the scheduler's profile on, and so will switch it off */
    size_t system_count;
    uint64_t sampled_tick;
    uint64_t sample_count;  /* so far */
    ARRAY(uint64_t) totals; /* each system's, at the latest sample */
    ARRAY(uint64_t) ring;   /* a sample is its tick, and then nanoseconds for each system */
} timings;

typedef struct keel_inspector {
    server server;
    keel_game *game;
    keel_inspector_config config;

    bool attended;         /* someone has asked lately, so timings are being kept */
    bool history_borrowed; /* the game had it awake already, so it is left awake */
    bool history_optional; /* it did not start by itself, and the page offers a switch */
    int64_t asked_ns;
    timings timings;
    buffer rooms[2]; /* for components' values */
} keel_inspector;
KEEL_SERVICE(keel_inspector);

/* catalogue.c */
bool ki_get_components(request *request);
bool ki_get_data(request *request);
bool ki_get_tables(request *request);
bool ki_get_timers(request *request);
bool ki_get_events(request *request);

/* changes.c */
bool ki_get_changes(request *request);

/* edit.c */
bool ki_put_field(request *request);
bool ki_post_item(request *request);
bool ki_delete_item(request *request);
bool ki_put_component(request *request);
bool ki_delete_component(request *request);
bool ki_put_enabled(request *request);
/* NULL unless the component is the link of a relation. */
const keel_links *ki_find_links(const keel_game *game, const keel_type *component);
/* Runs a route that edits, and has the history and any recording take the result. */
bool ki_edit(request *request);

/* entities.c */
bool ki_get_entities(request *request);
bool ki_get_entity(request *request);
/* The members that tell one entity from another. */
void ki_write_summary(writer *out, const keel_world *world, keel_entity entity);

/* plot.c */
bool ki_get_plot(request *request);

/* systems.c */
bool ki_get_systems(request *request);

/* timings.c */
bool ki_get_timings(request *request);
bool ki_get_trace(request *request);
/* Keeps the profile on, and samples it if a tick has run. */
void ki_timings_follow(timings *timings, keel_game *game);
void ki_timings_stop(timings *timings, keel_game *game);
void ki_timings_release(timings *timings);

/* time.c */
bool ki_get_status(request *request);
bool ki_get_hash(request *request);
bool ki_get_save(request *request);
bool ki_post_pause(request *request);
bool ki_post_resume(request *request);
bool ki_post_step(request *request);
bool ki_post_seek(request *request);
bool ki_put_history(request *request);
bool ki_has_history(const keel_game *game);
/* The end of the tick that a parameter names. Refuses the request if the history does not hold it. */
const keel_snapshot *ki_moment(request *request, const char *name);

#endif
