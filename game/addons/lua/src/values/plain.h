/* Plain data: booleans, numbers, strings, and tables of those, as bytes that depend on nothing else.
 *
 * A value is a letter, then what follows it. Numbers are little-endian.
 *
 *   F, T   false, true
 *   I, N   an integer or a float, in 8 bytes; all NaNs are one
 *   S      a length in 4 bytes, then the string
 *   M      a count in 4 bytes, then each key and its value
 *
 * Keys come in this order: false, true, integers rising, other numbers rising, strings by their bytes. */
#ifndef KL_PLAIN_H
#define KL_PLAIN_H

#include "value.h"

#define EMPTY_TABLE "M\0\0\0\0"

/* Pushes an array of the table's keys, in that order, and returns their count. */
size_t kl_push_sorted_keys(lua_State *L, int index, const path *where);

/* Pushes the bytes as a string. A row counts as its copy. What is not plain is an error that says where it
 * is. */
void kl_push_encoded(lua_State *L, int index, const char *name);
/* The same for the `count` values from `index` on, only to compare: whatever is not plain counts as equal. */
void kl_push_outline(lua_State *L, int index, int count, const char *name);
/* Pushes the value of the string at `index`, which may have come from a damaged file. */
void kl_push_decoded(lua_State *L, int index, const char *name);

#endif
