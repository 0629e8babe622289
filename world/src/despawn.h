/* An entry of the stack that gathers dependants. */
#ifndef KW_DESPAWN_H
#define KW_DESPAWN_H

#include "support.h"

typedef struct pending {
    keel_entity entity;
    bool asked; /* its dependants are above it */
} pending;

#endif
