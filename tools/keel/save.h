/* Save files, read without the program that wrote them. These also serve a kind of file that has saves
 * inside. */
#ifndef KEEL_TOOL_SAVE_H
#define KEEL_TOOL_SAVE_H

#include "command.h"
#include "write/output.h"

/* The caller destroys it. NULL after a complaint about `name`. */
keel_snapshot *save_open(const char *name, const void *data, size_t size);

/* Prints its entities, components, watches and sections in short. */
void save_summarise(const keel_snapshot *save);

/* The part of that which any world has. Without `all`, it leaves out the unused and the managed. */
void summarise_components(const keel_world *world, bool all);

/* Adds all that it holds to an open object. False after a complaint. */
bool save_write_members(output *out, const keel_snapshot *save);

#endif
