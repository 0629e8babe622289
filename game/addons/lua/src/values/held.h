/* Types that hold a Lua value, as the interpreter sees them. cell.h has the other half. */
#ifndef KL_HELD_H
#define KL_HELD_H

#include "bridge/realm.h"
#include "cell.h"

static inline bool kl_is_held(const keel_type *type)
{
    return kl_keeper_of(type);
}

/* Completes a type that has its name. */
void kl_describe_held(errand *errand, keel_type *type, bool holds_objects);

/* Pushes the object, or a copy of the data. */
void kl_push_held(lua_State *L, const realm *realm, const keel_type *type, const cell *from);

/* A cell with the value at `index`. It is the errand's until kl_hand_over, and is freed if that never
 * comes. */
const cell *kl_read_held(errand *errand, int index, const keel_type *type, bool constructing);
void kl_hand_over(errand *errand);

/* For data that a script may change in place: pushes the value, then its bytes, or false for an object. */
void kl_lend_held(lua_State *L, const realm *realm, const keel_type *type, const cell *from);
/* Pops those two, and stores the value if it has changed; without `writable`, that is an error. */
void kl_return_held(lua_State *L, const keel_type *type, cell *to, bool writable);

/* Runs the destructors that are due. If some fail, it raises the first error after the last has run. */
void kl_reap(lua_State *L, realm *realm);
/* The same at the realm's end, also for the objects that only snapshots still hold. */
void kl_dismiss_keepers(lua_State *L, realm *realm);
/* Without the destructors, for when Lua has no memory left to run them. */
void kl_release_keepers(realm *realm);

#endif
