/* keel_call_resolve in the shape that the remapping calls take. */
#ifndef KEEL_SUPPORT_PLACEHOLDER_H
#define KEEL_SUPPORT_PLACEHOLDER_H

#include <keel/game/parameter.h>

static inline keel_entity resolve_placeholder(keel_entity entity, void *call)
{
    return keel_call_resolve(call, entity);
}

#endif
