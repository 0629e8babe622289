/* flying-sword, as the kit's host knows it. */
#ifndef FLYING_SWORD_H
#define FLYING_SWORD_H

#include "kit/host.h"

extern const kit_host_desc flying_sword;

#endif
