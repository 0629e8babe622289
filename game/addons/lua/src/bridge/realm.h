/* A realm is one world, or one game with its world, as an interpreter sees it. Scripts hold handles into it.
 *
 * Three rules keep a pointer good from the check at the top of a method to its last use:
 *   - Tables are read raw, so no metamethod runs.
 *   - A finalizer, which may run at any allocation, is refused everything.
 *   - While a constructor, a destructor or a script runs, the realm is pinned, and cannot be closed. */
#ifndef KL_REALM_H
#define KL_REALM_H

#include "object.h"

#include <keel/game.h>

/* The user values of a realm. Nothing of it is in the registry, so its functions may refer to it and it can
 * still be collected. */
typedef enum realm_table {
    TABLE_FUNCTIONS = 1, /* by key, such as "system move"; a reload replaces them */
    TABLE_SCRIPTS,       /* by path: what each has declared */
    TABLE_OBJECTS,       /* what components hold, by the address of its life */
    TABLE_QUERIES,       /* by their terms; weak */
    TABLE_COPIES,        /* by a type's name, the metatable of copies of its values */
    TABLE_LENT,          /* the rows that running systems were given */
    TABLE_COUNT = TABLE_LENT,
} realm_table;

/* One call from Keel into Lua. What it is given works only while it is the innermost. */
typedef struct scope {
    uint64_t serial;
    keel_call *call; /* NULL outside a system */
} scope;

typedef struct realm {
    const object_class *class;
    keel_builder *builder; /* until it is finished */
    keel_game *game;
    keel_world *world;
    keel_allocator allocator;
    keel_type service;             /* which every system of this realm writes, so that no two overlap */
    keel_error_handler last_words; /* the game's, for destructors that run while it is being destroyed */
    lua_State *main_thread;
    bool embedded;   /* the game belongs to a C program */
    bool half_built; /* a script failed after it had declared something */
    bool finalizing;
    bool reaping;
    int pins;

    scope scope; /* zero outside callbacks */
    uint64_t serials;
    lua_Integer lent_rows;
    struct errand *errand; /* the innermost that is inside Keel */

    struct loop *loops; /* the open ones */
    struct query *queries;
    bool has_dead_queries;
    struct keeper *keepers;
    struct listener *listeners;
    ARRAY(keel_type *) types; /* a bare world's enums and structs */
} realm;

/* Pushes one that has neither a world nor a builder yet. */
realm *kl_new_realm(lua_State *L);
/* Raises unless the realm is open, and the caller is no finalizer. */
void kl_check_realm(lua_State *L, const realm *realm);
/* False, having pushed nil, once the collector has found it unreachable. */
bool kl_push_realm(lua_State *L, const realm *realm);
void kl_push_table(lua_State *L, const realm *realm, realm_table table);
/* Pushes what TABLE_FUNCTIONS has under that key. False if that is no function, as when a reload left it out.
 */
bool kl_push_function(lua_State *L, const realm *realm, const char *key);
/* For the world, builder or game of a realm that Lua owns. */
keel_error_handler kl_realm_handler(realm *realm);
/* Ends a world or game that Lua owns. Closing twice is harmless. */
void kl_close_realm(lua_State *L, realm *realm);

static inline bool kl_has_world_to_itself(const realm *realm)
{
    keel_turn turn = keel_game_turn(realm->game);
    return turn == KEEL_TURN_HOST || turn == KEEL_TURN_EXCLUSIVE;
}

/* A world, a query, or a system's argument. Its user value is the realm. */
typedef struct handle {
    const object_class *class;
    realm *realm;
    uint64_t serial; /* of its scope; 0 for the host's, which last */
    void *target;
    const keel_type *type;
    uint64_t timer; /* of a timer's commands */
    bool read_only;
} handle;

handle *kl_new_handle(lua_State *L, const object_class *class, realm *realm, uint64_t serial, void *target);
/* The first argument, which must be usable now. */
handle *kl_check_handle(lua_State *L, const object_class *class);

enum {
    ERRAND_ROOM = 512,
    ERRAND_MESSAGES = 4096
};

/* One method's call to Keel: room for the values that it is given, and the errors that it reports. */
typedef struct errand {
    lua_State *L;
    realm *realm;
    struct errand *outer;
    keel_error_handler outer_catcher;
    int anchors;            /* a stack slot: nil, or a table of what did not fit in `room` */
    struct parcel *parcels; /* Lua values on their way into the world */
    size_t used;
    size_t reported;
    _Alignas(WORD_ALIGNMENT) unsigned char room[ERRAND_ROOM];
    char messages[ERRAND_MESSAGES];
} errand;

/* Pushes its slot. */
void kl_open_errand(errand *errand, lua_State *L, realm *realm);
/* Checks the handle, leaves exactly that many arguments on the stack, and opens the errand. */
handle *kl_enter(errand *errand, lua_State *L, const object_class *class, int arguments);
/* Zeroed memory that lasts until the method returns. */
void *kl_take(errand *errand, size_t size, size_t alignment);
/* Pops a value, and keeps it as long. */
void kl_anchor(errand *errand);

#define TAKE(errand, count, T) ((T *)kl_take(errand, (count) * sizeof(T), _Alignof(T)))

/* Evaluates a call to Keel. Once that has returned, it raises what the call reported, or that it failed. */
#define ATTEMPT(errand, call) (kl_begin_attempt(errand), kl_end_attempt(errand, call))
void kl_begin_attempt(errand *errand);
void kl_end_attempt(errand *errand, bool succeeded);
/* The same for a call that runs systems. It does its work even if some fail, so kl_tidy comes first. */
#define RUN(errand, call) (kl_begin_attempt(errand), kl_end_run(errand, call))
void kl_end_run(errand *errand, bool succeeded);

/* Runs `body` in a scope of its own, protected, with `context` as a light userdata. An error is reported with
 * its traceback: under the system's name or, with no `call`, under `what`. It never raises. */
bool kl_call_back(realm *realm, keel_call *call, const char *what, lua_CFunction body, void *context);
/* lua_call, with the realm pinned. */
void kl_call_pinned(lua_State *L, realm *realm, int arguments, int results);
/* A message handler for lua_pcall. */
int kl_add_traceback(lua_State *L);

/* Before a change that an open loop would refuse: closes those that no script can go on with. */
void kl_unlock(lua_State *L, realm *realm);
/* After a change, and last in its method: frees dead queries and runs the destructors that are due. */
void kl_tidy(lua_State *L, realm *realm);

#endif
