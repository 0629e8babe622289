/* Userdata classes, and the checks of arguments that every method shares.
 *
 * Any function here, and any other that takes a lua_State, may raise a Lua error, which is a longjmp. So none
 * holds what Lua's collector cannot free, and none is called from a frame of Keel's but by kl_call_back. */
#ifndef KL_OBJECT_H
#define KL_OBJECT_H

#include "support/array.h"
#include "support/scalar.h"

#include <lauxlib.h>
#include <lua.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Every userdata begins with the address of its class. Scripts cannot reach a class's metatable. */
typedef struct object_class {
    const char *name;
    const luaL_Reg *methods; /* the metamethods among them */
} object_class;

/* Pushes a zeroed one. */
void *kl_new_object(lua_State *L, const object_class *class, size_t size, int user_values);
/* NULL if the value is anything else. */
void *kl_test_object(lua_State *L, int index, const object_class *class);
void *kl_check_object(lua_State *L, int index, const object_class *class);

_Noreturn void kl_fail(lua_State *L, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/* These convert nothing, but for a float that is whole. A text has no zero byte. */
const char *kl_check_text(lua_State *L, int index);
lua_Number kl_check_number(lua_State *L, int index);
lua_Integer kl_check_integer(lua_State *L, int index);
bool kl_check_boolean(lua_State *L, int index);
keel_entity kl_check_entity(lua_State *L, int index);
/* Nil is the null entity. */
keel_entity kl_optional_entity(lua_State *L, int index);
/* Pushes nil for the null entity. Returns 1. */
int kl_push_entity(lua_State *L, keel_entity entity);

static inline bool is_true(lua_State *L, int index)
{
    return lua_isboolean(L, index) && lua_toboolean(L, index);
}

/* Makes an absent table of options an empty one, and refuses keys other than `known`, which is as in "after,
 * before". With `listed`, the table may hold a list too. */
void kl_check_options(lua_State *L, int index, const char *known, bool listed);
/* Pushes an option, which must be of that Lua type or absent. Returns whether it is there. */
bool kl_push_option(lua_State *L, int index, const char *name, int type);
/* These leave the option on the stack, which keeps a text alive. An absent one is NULL, false or zero. */
const char *kl_text_option(lua_State *L, int index, const char *name);
bool kl_flag_option(lua_State *L, int index, const char *name);
lua_Integer kl_integer_option(lua_State *L, int index, const char *name, lua_Integer low, lua_Integer high);

/* Pushes the next word of `*text`, and moves past it. Words end at a space or a comma. NULL, with nothing
 * pushed, at a comma or the end. */
const char *kl_push_word(lua_State *L, const char **text);

#endif
