/* libgame: a world and a scheduler together, with resources, states, services, modules and commands.
 *
 * A builder collects the parts and `finish` makes the game. Its calls are for one thread at a time; systems
 * reach it through their parameters. Optional modules have headers of their own under keel/modules/. */
#ifndef KEEL_GAME_H
#define KEEL_GAME_H

#include <keel/scheduler.h>
#include <keel/world.h>

#include <keel/game/builder.h>
#include <keel/game/data.h>
#include <keel/game/extend.h>
#include <keel/game/lookup.h>
#include <keel/game/math.h>
#include <keel/game/parameter.h>
#include <keel/game/run.h>
#include <keel/game/save.h>
#include <keel/game/service.h>
#include <keel/game/snapshot.h>
#include <keel/game/system.h>

#include <keel/modules/core.h>

#endif
