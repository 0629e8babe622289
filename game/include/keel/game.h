/* libgame: a world and a scheduler together, with resources, states, services, modules and commands.
 *
 * A builder collects the parts and `finish` makes the game. Its calls are for one thread at a time; systems
 * reach it through their parameters. Optional modules have headers of their own under keel/modules/.
 *
 * Unless it says otherwise, a call that fails returns false, NULL or 0, changes nothing, and reports to the
 * game's handler.
 *
 * "The host" is code outside any system, between ticks, with no loop over the world open. "Code that has the
 * game to itself" is the host, an exclusive system, a custom command, an event listener or a service's
 * callback. "RENDER" is a system of that stage, or of one placed beside it. */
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
