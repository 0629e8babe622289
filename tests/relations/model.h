/* A naive model of links, cascades, commands and what observers hear, in plain arrays. It calls nothing of
 * Keel's, and knows entities by number, from 1. */
#ifndef TESTS_RELATIONS_MODEL_H
#define TESTS_RELATIONS_MODEL_H

#include <keel/world/listener.h>

enum {
    MOST_ACTORS = 128,
    MOST_LINES = 512,
    MOST_HEARD = 4096,
};

typedef enum relation {
    PARENT,
    FOLLOWS,
    TIED,
    RELATIONS,
} relation;

/* What a notice is about. A relation's link is LINK + relation, and its list is LIST + relation. */
enum {
    LINK = 0,
    LIST = RELATIONS,
    HEALTH = 2 * RELATIONS,
    ENTITY,
};

typedef enum verb {
    SPAWN,
    SET,
    REMOVE,
    DESPAWN,
    RELINK,
} verb;

typedef struct line {
    verb verb;
    relation relation;
    int actor;
    int target;
    int before;
    int32_t points;
} line;

typedef struct ends {
    int target;
    bool has_list;
    int count;
    uint8_t sources[MOST_ACTORS];
} ends;

typedef struct actor {
    keel_entity handle;
    bool alive;
    bool has_health;
    int32_t points;
    ends ends[RELATIONS];
} actor;

/* All that a restore brings back. */
typedef struct model {
    actor actors[MOST_ACTORS];
    int actor_count;
    line pending[MOST_LINES];
    int pending_count;
} model;

typedef struct heard {
    keel_notice_kind kind;
    int subject;
    keel_entity entity;
} heard;

typedef struct hearing {
    heard items[MOST_HEARD];
    int count;
} hearing;

extern model now;
extern hearing predicted;
extern size_t predicted_cycles;
extern uint64_t predicted_skips;

/* Whether the game must accept the line as an immediate call. */
bool model_allows(line line);
/* An observer answers each new link of FOLLOWS by recording a Health of -1 for its source. */
void model_apply(line line);
void model_despawn(const int *actors, int count);
void model_record(line line);
void model_flush(void);

#endif
