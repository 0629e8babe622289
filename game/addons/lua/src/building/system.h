/* Lua functions as a game's systems, observers and listeners. Each is found by its key when it is due, so a
 * reload need only change the realm's table of functions. */
#ifndef KL_SYSTEM_H
#define KL_SYSTEM_H

#include "bridge/realm.h"

typedef enum system_sort {
    SYSTEM_PLAIN,
    SYSTEM_REACTIVE,
    SYSTEM_OBSERVER,
} system_sort;

/* Adds the system whose name and options are arguments 2 and 3. Its function has that key. */
void kl_add_system(errand *errand, system_sort sort, const char *key);
/* Puts its condition and its clean-up, if it has them, in the table on top of the stack. */
void kl_note_system_functions(lua_State *L, const char *key);

/* An option of argument 3, such as "Screen is PLAYING", as KEEL_IN_MODE would spell it; or NULL. */
const char *kl_mode_option(lua_State *L, const char *name);

/* Adds a listener, which subscribes when the game starts. */
void kl_add_listener(errand *errand, const keel_type *event, const char *key);
bool kl_subscribe_listeners(realm *realm);

/* A system's parameter, as a script declares it. */
typedef struct parameter {
    const struct parameter_kind *kind;
    const keel_type *type;
    struct query *query;
} parameter;

/* Reads "read Score" or "query write Position, read Velocity". What it points to is the game's. */
parameter kl_read_parameter(errand *errand, const char *text, keel_parameter *declared);
/* Pushes the argument, and then its bytes if it is data to take back when the system returns, or else
 * false. */
void kl_push_argument(lua_State *L, realm *realm, const parameter *parameter, void *argument);
/* Pops those two. */
void kl_return_argument(lua_State *L, const parameter *parameter, void *argument);

/* Memory and text of the game's. */
void *kl_keep_memory(errand *errand, size_t size);
const char *kl_keep_text(errand *errand, const char *text);

#endif
