/* libworld: entities, components stored in typed columns, and queries over them. It depends on libc alone.
 *
 * Names: keel_<noun>_<verb> is an exported function over plain structs, keel_<verb> is a typed macro over
 * one, and KEEL_* declares or loops.
 *
 * Failure: a call that can fail returns false, NULL or the null entity, changes nothing, and reports to its
 * owner's handler. Asking about something that is absent is not a failure. Nothing ever aborts.
 *
 * Lifetime: descs, types, names and values are read during the call, and what is kept of them is copied. The
 * functions and contexts in them must last as long as what was made from them. Every destroy accepts NULL,
 * and one that can be refused returns false, leaving the object alive.
 *
 * Threads: calls that take a const world, loops, reading a query, and keel_entity_write may run on several
 * threads at once, as long as no component is written by one while another uses it. Every other call needs
 * the world to itself. Callbacks run on the calling thread, and must not leave by longjmp or by throwing. */
#ifndef KEEL_WORLD_H
#define KEEL_WORLD_H

#include <keel/world/base.h>
#include <keel/world/batch.h>
#include <keel/world/bulk.h>
#include <keel/world/declare.h>
#include <keel/world/edit.h>
#include <keel/world/entity.h>
#include <keel/world/inspect.h>
#include <keel/world/layer.h>
#include <keel/world/list.h>
#include <keel/world/listener.h>
#include <keel/world/query.h>
#include <keel/world/save.h>
#include <keel/world/section.h>
#include <keel/world/snapshot.h>
#include <keel/world/storage.h>
#include <keel/world/type.h>
#include <keel/world/value.h>
#include <keel/world/watch.h>

#endif
