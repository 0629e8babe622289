/* What the host asks of each plugin. No component is declared here: each plugin declares its own. */
#ifndef PLUGIN_H
#define PLUGIN_H

#include <keel/world.h>

KEEL_API void plugin_run(keel_world *world);

#endif
