/* The classes of handle that scripts see, and what their files share. library/keel.lua documents each. */
#ifndef KL_CLASSES_H
#define KL_CLASSES_H

#include "values/value.h"

#include <keel/modules/mode.h>

extern const object_class kl_world_class;
extern const object_class kl_game_class;
extern const object_class kl_lookup_class;
extern const object_class kl_commands_class;
extern const object_class kl_timers_class;
extern const object_class kl_event_writer_class;
extern const object_class kl_modes_class;
extern const object_class kl_hierarchy_class;
extern const object_class kl_random_class;
extern const object_class kl_entity_random_class;

/* keel.world, keel.builder and keel.random. */
int kl_new_world(lua_State *L);
int kl_new_builder(lua_State *L);
int kl_new_random(lua_State *L);

/* Pushes the entity's value, or nil. */
int kl_push_component(errand *errand, keel_entity entity, const keel_type *component);
/* Pushes the present mode's name, or nil. */
void kl_push_mode(lua_State *L, const realm *realm, const keel_type *type, const keel_mode *mode);
/* Arguments from `index`: a component, and then a whole value or, with `by_field`, the name of a field
 * and its value. */
keel_edit kl_read_edit(errand *errand, int index, bool by_field);

/* Methods that a world and a game share. The first argument is either. */
int kl_capture(lua_State *L);
int kl_restore(lua_State *L);
int kl_hash(lua_State *L);
int kl_save(lua_State *L);
int kl_load(lua_State *L);
int kl_close(lua_State *L);

/* Methods of a game. */
int kl_game_define_prefab(lua_State *L);
int kl_game_define_child(lua_State *L);
int kl_game_define_variant(lua_State *L);
int kl_game_instantiate(lua_State *L);
int kl_game_set_parent(lua_State *L);
int kl_game_reload(lua_State *L);

/* Seconds, as nanoseconds. A step such as 1/60 is no whole number of those: a timer rounds it down and
 * elapsed time up, so that either way it comes to one tick. */
int64_t kl_check_duration(lua_State *L, int index, const char *what, bool round_up);

#endif
