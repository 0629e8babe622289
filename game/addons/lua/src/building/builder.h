/* keel.Builder, and the scripts that are given one.
 *
 * A script runs once to build, and again at each reload. Then its declarations are only compared with those
 * of the first run, and its functions are set aside until it has finished without an error. */
#ifndef KL_BUILDER_H
#define KL_BUILDER_H

#include "bridge/realm.h"

/* Its user values. */
enum {
    BUILDER_REALM = 1,
    BUILDER_DECLARED,  /* by key, such as "system move": the outline of its arguments */
    BUILDER_EARLIER,   /* at a reload, the same from the first run */
    BUILDER_FUNCTIONS, /* where they go */
};

typedef struct builder {
    const object_class *class;
    realm *realm;
    bool of_script;
    bool reloading;
    bool has_added;
    bool spent;
} builder;

/* Pushes one. */
builder *kl_push_builder(lua_State *L, realm *realm);

/* Makes `builder` the realm's, and adds the modules that scripts use, and the service that ties the realm to
 * its game. */
bool kl_attach_realm(realm *realm, keel_builder *builder, const char *name);

/* With no `text`, these read the file. */
void kl_run_script(lua_State *L, realm *realm, const char *file, const char *text);
void kl_reload_script(lua_State *L, realm *realm, const char *file, const char *text);

#endif
